//! Read, run, answer: what the top level, the command line and the Rust interface all do with the text of a query.
//!
//! Prints nothing, and knows nothing of terminals.

mod answer;
mod effort;
mod json;

use std::rc::Rc;

use answer::Answer;
pub use answer::full_stop;
pub use effort::Effort;

use crate::atom::known;
use crate::builtins::dicts::notation::expand_goal;
use crate::builtins::flags::flag;
use crate::diagnostics::{Diagnostic, syntax_error};
use crate::engine::{Machine, Query};
use crate::error::{Error, Result};
use crate::explain::{Queries, earlier};
use crate::source::{SourceId, Span};
use crate::syntax::{ReadOptions, read_term};
use crate::term::Cell;

/// How deep an answer is shown when the whole of its text would pass the memory limit.
const PARTIAL_DEPTH: usize = 10;

/// Who reads the answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// A person at a top level, where `$Name` is an earlier answer and `portray/1` has a say.
    Person,
    /// The same top level, with its answers as JSON.
    Json,
    /// Rust code, which gets every variable.
    Program,
}

/// Text that holds queries.
pub struct Script {
    name: &'static str,
    text: Rc<str>,
    /// It is added to the machine's sources only when something has to point into it.
    source: Option<SourceId>,
    /// Where the next query starts.
    offset: usize,
}

/// A query that has been read. It is valid until the heap moves.
pub struct Question {
    pub goal: Cell,
    pub span: Span,
    pub variables: Vec<(String, Cell)>,
    pub audience: Audience,
    offset: usize,
}

/// A query that has been started. It must be given back to `stop`.
pub struct Running {
    pub query: Query,
    pub names: Vec<String>,
}

impl Script {
    pub fn new(name: &'static str, text: &str) -> Self {
        Self { name, text: text.into(), source: None, offset: 0 }
    }

    pub fn source(&mut self, m: &mut Machine) -> SourceId {
        *self.source.get_or_insert_with(|| m.sources.add(self.name, None, Rc::clone(&self.text)))
    }

    pub fn is_at_end(&self) -> bool {
        crate::syntax::Lexer::new(&self.text, self.offset).next().is_none()
    }

    /// Reads the next query, whose full stop is optional at the end of the text.
    pub fn read(&mut self, m: &mut Machine, audience: Audience) -> Option<Result<Question, Box<Diagnostic>>> {
        let (top, offset) = (m.heap.top(), self.offset);
        let options = ReadOptions { full_stop_optional: true, ..m.read_options(m.source_module) };
        let read = match read_term(&mut m.heap, &m.ops, &self.text, offset, &options) {
            Ok(read) => read?,
            Err(error) => {
                self.offset = error.resume;
                m.heap.truncate(top);
                let source = self.source(m);
                return Some(Err(syntax_error(m, source, &error, &options).into()));
            }
        };
        self.offset = read.next;
        if audience != Audience::Program
            && let Err(name) = earlier::recall(m, &read, &self.text)
        {
            let message = format!("`${0}` has no value, as no earlier answer has bound `{0}`", name.of(&self.text));
            return Some(Err(Diagnostic::error(message).at(self.source(m), name).into()));
        }
        let prefixed = [known::QUERY, known::NECK].into_iter().find_map(|prefix| m.heap.args_of(read.term, prefix));
        let mut goal = prefixed.map_or(read.term, |[goal]| goal);
        let necks = [known::NECK, known::GRAMMAR_ARROW, known::MATCH_ARROW];
        if audience != Audience::Program && necks.iter().any(|&neck| m.heap.args_of::<2>(goal, neck).is_some()) {
            let help = "to add it, enter `[user].`, then the rule, then Ctrl-D; or put it in a file and load that with `[file].`";
            let error = Diagnostic::error("this is a rule, and the top level takes queries").help(help);
            return Some(Err(error.at(self.source(m), read.span).into()));
        }
        if read.has_dots {
            // A goal that cannot be expanded raises its error when it is called.
            goal = expand_goal(m, goal, m.source_module).unwrap_or(goal);
        }
        if self.text[offset..self.offset].contains(">>") {
            goal = m.db.with_own_parameters(&mut m.heap, m.source_module, goal);
        }
        let shows_all = audience == Audience::Program
            || flag(m, "toplevel_print_anon", known::USER) != Some(Cell::atom(known::FALSE));
        let named = read.variables.iter().map(|variable| (variable.name.of(&self.text).to_owned(), variable.cell));
        let variables = named.filter(|(name, _)| shows_all || !name.starts_with('_')).collect();
        Some(Ok(Question { goal, span: read.span, variables, audience, offset }))
    }

    /// Like `make_current`, and the query before becomes the last one. A query that asks about the last is left out.
    pub fn take_turn(&mut self, m: &mut Machine, question: &Question) {
        let queries = m.state::<Queries>();
        queries.last = queries.current.take().or(queries.last);
        if !question.asks_tool(m) {
            self.make_current(m, question);
        }
    }

    /// Makes a query of this script the one that the explaining tools are asked about.
    pub fn make_current(&mut self, m: &mut Machine, question: &Question) {
        m.state::<Queries>().current = Some((self.source(m), question.offset));
    }
}

impl Question {
    /// Whether it asks one of Hopple's own tools about another query.
    pub fn asks_tool(&self, m: &mut Machine) -> bool {
        let names = ["why", "clues", "steps", "show"];
        let Some(goal) = m.heap.as_callable(self.goal).filter(|goal| names.contains(&m.heap.atoms.name(goal.name)))
        else {
            return false;
        };
        m.lookup(m.source_module, goal.functor()).ok().flatten().is_some_and(|id| m.db.is_library(m.db.pred(id).module))
    }

    pub fn start(self, m: &mut Machine) -> Running {
        let (names, values): (Vec<String>, Vec<Cell>) = self.variables.into_iter().unzip();
        let style = m.heap.make(if self.audience == Audience::Person { "text" } else { "data" });
        let args = [m.heap.qualify(m.source_module, self.goal), style, m.heap.new_list(values), m.heap.new_var()];
        let goal = m.heap.new_named("$answer", &args);
        Running { query: m.start(goal), names }
    }
}

impl Running {
    /// `Values-Residuals` for the present answer: a list as long as `names`, and a list of goals.
    pub fn result(&self, m: &Machine) -> Result<Cell> {
        m.heap.bound(m.heap.arg(m.heap.compound(m.goal_of(&self.query))?, 3))
    }

    /// The present answer as the top level shows it, without what ends it.
    pub fn text(&self, m: &mut Machine) -> Result<String> {
        let mut answer = self.answer(m)?;
        answer.follow_flag(m);
        answer.text(&m.heap, &m.ops).or_else(|_| {
            answer.options.max_depth = PARTIAL_DEPTH;
            answer.text(&m.heap, &m.ops)
        })
    }

    pub fn json(&self, m: &mut Machine) -> Result<String> {
        let mut answer = self.answer(m)?;
        json::object(&m.heap, &m.ops, &mut answer)
    }

    /// Keeps the values of the present answer for `$Name`.
    pub fn remember(&self, m: &mut Machine) -> Result<()> {
        let values: Vec<Cell> = m.heap.elements(self.parts(m)?[0]).collect();
        let bound = self.names.iter().zip(values).filter(|(_, value)| !value.is_var());
        bound.for_each(|(name, value)| earlier::remember(m, name, value));
        Ok(())
    }

    pub fn stop(self, m: &mut Machine) {
        m.stop(self.query);
    }

    fn parts(&self, m: &Machine) -> Result<[Cell; 2]> {
        m.heap.args_of(self.result(m)?, known::MINUS).ok_or_else(Error::instantiation)
    }

    fn answer(&self, m: &mut Machine) -> Result<Answer> {
        let [values, residuals] = self.parts(m)?;
        Ok(Answer::new(m, &self.names, values, residuals))
    }
}
