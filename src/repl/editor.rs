//! Typing a query at a terminal: editing over several lines, history, completion and colours.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Context, Helper};

use super::colour::{self, paint};
use super::complete::completions;
use crate::builtins::io::stream::LineEditor;
use crate::engine::Machine;
use crate::host::real::{self, System};
use crate::host::{self, Direction, Host, Standard};
use crate::stream::{NextLine, Streams};
use crate::syntax::ClauseEnd;

const HISTORY_ENTRIES: usize = 2000;

pub enum Typed {
    Text(String),
    /// Ctrl-C.
    Abandoned,
    /// Ctrl-D, or the terminal has gone.
    End,
}

type Lines = rustyline::Editor<Assistant, FileHistory>;

pub struct Editor {
    editor: Rc<RefCell<Lines>>,
    history: Option<PathBuf>,
}

impl Editor {
    /// It also serves the lines that the program reads from standard input.
    pub fn new(m: &mut Machine) -> rustyline::Result<Self> {
        let config = Config::builder().max_history_size(HISTORY_ENTRIES)?.completion_type(CompletionType::List).build();
        let mut editor = rustyline::Editor::with_config(config)?;
        let history = history_file();
        if let Some(file) = &history {
            // There is none on the first run, and the top level works without one.
            let _ = editor.load_history(file);
        }
        let editor = Rc::new(RefCell::new(editor));
        if can_edit() && m.streams.is_terminal(Streams::OUTPUT) {
            let shared = Rc::clone(&editor);
            m.state::<LineEditor>().0 = Some(Rc::new(move |m| read_for_program(m, &mut shared.borrow_mut())));
            m.streams.console.next_line = NextLine::Editor;
        }
        Ok(Self { editor, history })
    }

    /// Reads one entry, which is whole lines up to a full stop. `predicates` are sorted, for completion.
    pub fn read(&mut self, m: &mut Machine, prompt: &str, predicates: Vec<String>) -> Typed {
        m.streams.secure_output();
        let entry = if can_edit() {
            let has_colour = m.streams.shows_colour(Streams::OUTPUT);
            self.editor.borrow_mut().set_helper(Some(Assistant { predicates, has_colour, is_final: false.into() }));
            self.editor.borrow_mut().readline(prompt)
        } else {
            self.read_plainly(m, prompt)
        };
        match entry {
            Ok(text) => {
                let text = without_prompts(&text);
                if self.editor.borrow_mut().add_history_entry(text.trim_end()).unwrap_or(false)
                    && let Some(file) = &self.history
                {
                    // At once, as the query may never return.
                    let _ = file.parent().map(real::make_private_folder);
                    let _ = self.editor.borrow_mut().append_history(file);
                }
                Typed::Text(text)
            }
            Err(ReadlineError::Interrupted) => Typed::Abandoned,
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => Typed::Abandoned,
            Err(_) => Typed::End,
        }
    }

    /// Reads an entry from a terminal that does its own editing, where Ctrl-C is a signal and not a key.
    fn read_plainly(&mut self, m: &Machine, prompt: &str) -> rustyline::Result<String> {
        System.standard(Standard::Output).write(prompt.as_bytes())?;
        let mut text = String::new();
        while text.is_empty() || !is_complete(&text) {
            let has_line = System.standard(Standard::Input).is_ready(Direction::In, Duration::from_millis(50));
            if m.limits.interrupt.swap(false, Ordering::Relaxed) {
                System.standard(Standard::Output).write(b"\n")?;
                return Err(ReadlineError::Interrupted);
            } else if has_line {
                text += &(self.editor.borrow_mut().readline("")? + "\n");
            }
        }
        Ok(text)
    }

    /// The columns and rows of the screen.
    pub fn screen(&mut self) -> Option<(usize, usize)> {
        // A terminal that does not know its size is said to have every row.
        let known = self.editor.borrow_mut().dimensions().filter(|&(_, rows)| rows < u16::MAX);
        known.map(|(columns, rows)| (columns.into(), rows.into()))
    }
}

/// Reads a line for `read/1` or its like. What the program has written on the line is the prompt.
fn read_for_program(m: &mut Machine, editor: &mut Lines) {
    let prompt = m.streams.console.open_line.clone();
    let fits = editor.dimensions().is_none_or(|(columns, _)| prompt.len() < columns.into());
    // Nothing can stop the editor while it waits, so a time limit could not be kept.
    if !fits || !m.limits.alarms.is_empty() {
        m.streams.console.next_line = NextLine::DeviceOnce;
        return;
    }
    m.streams.secure_output();
    editor.set_helper(None);
    match editor.readline(&prompt) {
        Ok(line) => m.streams.console.next_line = NextLine::Typed(line + "\n"),
        Err(ReadlineError::Interrupted) => m.limits.interrupt.store(true, Ordering::Relaxed),
        Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {}
        Err(_) => {
            m.streams.console.next_line = NextLine::Typed(String::new());
        }
    }
}

/// Whether the terminal is one that rustyline can draw on.
fn can_edit() -> bool {
    System.variable("TERM").is_none_or(|term| !["dumb", "cons25", "emacs"].contains(&term.to_lowercase().as_str()))
}

fn history_file() -> Option<PathBuf> {
    let named = |name| System.variable(name).map(|path| host::native(&path)).filter(|path| path.is_absolute());
    let state = named("XDG_STATE_HOME").or_else(|| named("LOCALAPPDATA"));
    Some(state.or_else(|| Some(real::home_folder()?.join(".local/state")))?.join("hopple/history"))
}

/// Takes out the prompts of a query that was copied from a transcript.
fn without_prompts(text: &str) -> String {
    match text.trim_start().strip_prefix("?-") {
        Some(query) => query.trim_start().replace("\n|    ", "\n   "),
        None => text.to_owned(),
    }
}

/// Whether every clause of `text` has its full stop.
fn is_complete(text: &str) -> bool {
    let mut rest = text;
    loop {
        let mut search = ClauseEnd::default();
        match search.find(rest) {
            Some(end) => rest = &rest[end..],
            None => return search.is_blank() || rest.trim() == ";",
        }
    }
}

struct Assistant {
    predicates: Vec<String>,
    has_colour: bool,
    /// The entry is being drawn for the last time, so no bracket is marked.
    is_final: std::cell::Cell<bool>,
}

impl Helper for Assistant {}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        Ok(if is_complete(context.input()) { ValidationResult::Valid(None) } else { ValidationResult::Incomplete })
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (start, words) = completions(&line[..cursor], &self.predicates);
        let pair = |word: String| {
            let name = word.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1);
            Pair { display: word[name..].to_owned(), replacement: word }
        };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

/// Shown after the cursor, and never inserted.
struct Reminder(&'static str);

impl Hint for Reminder {
    fn display(&self) -> &str {
        self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Reminder;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Reminder> {
        let is_waiting = cursor == line.len() && line.ends_with('\n') && !is_complete(line);
        is_waiting.then_some(Reminder("   (end with a full stop, or press Ctrl-C to start again)"))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        if self.has_colour {
            colour::highlight(line, Some(cursor).filter(|_| !self.is_final.get())).into()
        } else {
            line.into()
        }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        paint(self.has_colour, colour::DIM, hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh);
        self.has_colour
    }
}
