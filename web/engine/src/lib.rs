//! Hopple's Rust interface, for JavaScript. Anything with parts crosses as JSON, whose types are in `src/protocol.ts`.

use std::time::Duration;

use hopple::{Error, Machine, Step, Tool};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// docs/browser.md states this.
const MEMORY_LIMIT: usize = 256 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date)]
    fn now() -> f64;

    #[wasm_bindgen(js_namespace = console)]
    fn error(text: &str);
}

/// A panic ends the module with no word of its cause, so that goes to the console first.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| error(&panic.to_string())));
}

/// A machine in memory.
#[wasm_bindgen]
pub struct Engine {
    machine: Machine,
    is_using_tool: bool,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self { machine: Machine::in_memory(MEMORY_LIMIT, || Duration::from_millis(now() as u64)), is_using_tool: false }
    }

    /// Starts a query, or a tool on it. Gives a `Step`: `busy`, or else an `error`.
    pub fn start(&mut self, query: &str, tool: Option<String>) -> String {
        let tool = tool.and_then(|name| tool_named(&name));
        self.is_using_tool = tool.is_some();
        let started = match tool {
            Some(tool) => self.machine.start_tool(tool, query),
            None => self.machine.start(query),
        };
        started.map_or_else(ending, |()| json!({"kind": "busy"})).to_string()
    }

    /// Gives the next `Step`.
    pub fn resume(&mut self, fuel: u32) -> String {
        self.machine.resume(fuel.into()).and_then(|step| self.describe(step)).unwrap_or_else(ending).to_string()
    }

    pub fn stop(&mut self) {
        self.machine.stop();
    }

    pub fn status(&self) -> Option<String> {
        self.machine.status()
    }

    #[wasm_bindgen(js_name = takeOutput)]
    pub fn take_output(&mut self) -> String {
        self.machine.take_output()
    }

    #[wasm_bindgen(js_name = takeMessages)]
    pub fn take_messages(&mut self) -> String {
        self.machine.take_error_output()
    }

    #[wasm_bindgen(js_name = giveInput)]
    pub fn give_input(&mut self, text: Option<String>) {
        self.machine.give_input(text.as_deref());
    }

    #[wasm_bindgen(js_name = writeFile)]
    pub fn write_file(&mut self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.machine.write_file(name, bytes)?)
    }

    /// Gives nothing for a folder.
    #[wasm_bindgen(js_name = readFile)]
    pub fn read_file(&mut self, name: &str) -> Option<Vec<u8>> {
        self.machine.read_file(name).ok()
    }

    #[wasm_bindgen(js_name = fileNames)]
    pub fn file_names(&self) -> Vec<String> {
        self.machine.file_names().unwrap_or_default()
    }

    /// Gives each `Finding` of `--check`.
    pub fn check(&mut self, name: &str, text: &str) -> Result<Vec<String>, JsError> {
        Ok(self.machine.check_text(name, text)?.iter().map(hopple::Diagnostic::to_json).collect())
    }

    /// Gives an array with every `Topic`.
    pub fn reference(&self) -> String {
        let topics = self.machine.reference().into_iter().map(|topic| {
            json!({"name": topic.name, "signature": topic.signature, "description": topic.description,
                   "library": topic.library, "isFunction": topic.is_function})
        });
        Value::from_iter(topics).to_string()
    }
}

impl Engine {
    fn describe(&mut self, step: Step) -> hopple::Result<Value> {
        Ok(match step {
            Step::Answer { .. } if self.is_using_tool => {
                let report = self.machine.explanation()?.ok_or(Error::Interrupted)?;
                json!({"kind": "report", "text": report.to_string(), "json": report.json()})
            }
            Step::Answer { more } => match self.machine.answer_text() {
                Some(text) => json!({"kind": "answer", "text": text, "more": more}),
                None => json!({"kind": "error", "text": "The text of this answer would pass the memory limit."}),
            },
            Step::Done => json!({"kind": "done"}),
            Step::OutOfFuel => json!({"kind": "busy"}),
            Step::NeedsInput => json!({"kind": "input"}),
        })
    }
}

fn tool_named(name: &str) -> Option<Tool> {
    match name {
        "why" => Some(Tool::Why),
        "tree" => Some(Tool::Tree),
        "clues" => Some(Tool::Clues),
        "steps" => Some(Tool::Steps),
        "show" => Some(Tool::Show),
        _ => None,
    }
}

fn ending(error: Error) -> Value {
    match error {
        Error::Halted(status) => json!({"kind": "halted", "status": status}),
        Error::Interrupted => json!({"kind": "stopped"}),
        _ => json!({"kind": "error", "text": error.to_string()}),
    }
}
