//! The top level: reads queries from a terminal or a pipe, runs them, and prints their answers.
//!
//! Answers go to standard output and errors to standard error, wherever a query has sent its own output.

mod answer;
mod colour;
mod complete;
mod editor;
mod json;
mod pager;
pub mod progress;
mod wrap;

use std::num::NonZeroUsize;
use std::rc::Rc;

use crate::atom::known;
use crate::builtins::dicts::notation::expand_goal;
use crate::builtins::flags::flag;
use crate::builtins::io::stream::{read_clause_text, reading};
use crate::diagnostics::{Diagnostic, syntax_error, uncaught_in};
use crate::engine::{Machine, Outcome, Query};
use crate::error::{Datum, Error, Result};
use crate::explain::{Queries, earlier};
use crate::os;
use crate::source::{SourceId, Span};
use crate::stream::Streams;
use crate::syntax::{Read, ReadOptions, read_term};
use crate::term::{Cell, Stored};
use answer::{Answer, full_stop};
use editor::{Editor, Typed};
use pager::Wish;

/// How deep an answer is shown when the whole of its text would pass the memory limit.
const PARTIAL_DEPTH: usize = 10;

/// How answers are printed.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub limit: Option<NonZeroUsize>,
    pub is_json: bool,
}

/// What is done with a query.
#[derive(Clone, Default)]
pub enum Purpose {
    #[default]
    Answer,
    Explain,
    /// Its search tree is written to this file, and then it is answered.
    Draw(String),
}

/// How a query ended. The number is the exit status that stands for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Answered = 0,
    NoAnswer = 1,
    Raised = 2,
}

/// Its methods return an error only to end the program.
pub struct TopLevel<'m> {
    m: &'m mut Machine,
    style: Style,
    /// Present when a person is at the terminal.
    editor: Option<Editor>,
    purpose: Purpose,
    has_mentioned_why: bool,
    /// Where the query that `why.` would run again is written.
    last_place: Option<(SourceId, Span)>,
}

impl<'m> TopLevel<'m> {
    pub fn new(m: &'m mut Machine, style: Style) -> Self {
        Self { m, style, editor: None, purpose: Purpose::Answer, has_mentioned_why: false, last_place: None }
    }

    /// Answers the queries that a person types, until Ctrl-D.
    pub fn converse(&mut self) -> Result<()> {
        self.editor = Editor::new().ok();
        // Without the handler Ctrl-C ends the program, which is no reason not to start.
        let _ = os::catch_interrupts(&self.m.limits.interrupt);
        loop {
            self.start_line()?;
            self.m.streams.flush(Streams::OUTPUT)?;
            let predicates = complete::predicates(self.m);
            let prompt = if self.m.is_diverting() { "[trace] ?- " } else { "?- " };
            let Some(editor) = &mut self.editor else { return self.answer_input() };
            let typed = editor.read(self.m, prompt, predicates);
            self.m.streams.console.assume_new_line();
            self.m.limits.interrupt.store(false, std::sync::atomic::Ordering::Relaxed);
            match typed {
                Typed::Text(text) => drop(self.answer_each(&text, true)?),
                Typed::Abandoned => {}
                Typed::End => return Ok(()),
            }
            self.skip_blank_input()?;
        }
    }

    /// Answers the queries on standard input, with no prompt, until its end.
    pub fn answer_input(&mut self) -> Result<()> {
        loop {
            let dialect = self.m.read_options(self.m.source_module).dialect;
            let (text, _) = read_clause_text(self.m, self.m.streams.user(Streams::INPUT), dialect)?;
            if crate::syntax::Lexer::new(&text, 0).next().is_none() {
                if self.style.is_json {
                    return self.start_line();
                }
                // `swipl` ends in this way too, and a program's output must be the same under both.
                return self.print(if self.m.streams.column(Streams::OUTPUT) == 0 { "\n" } else { "\n\n" });
            }
            self.skip_blank_input()?;
            self.answer_each(&text, true)?;
        }
    }

    /// Answers a query from the command line.
    pub fn answer(&mut self, text: &str, purpose: Purpose) -> Result<Verdict> {
        self.purpose = purpose;
        self.answer_each(text, false)
    }

    /// Skips the end of a line that has been read up to its full stop, so that the next read starts on a new one.
    fn skip_blank_input(&mut self) -> Result<()> {
        reading(self.m, self.m.streams.user(Streams::INPUT), |reader| {
            while reader.has_pending() && reader.peek_char()?.is_some_and(char::is_whitespace) {
                if reader.get_char()? == Some('\n') {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Answers each query in `text`, and gives the worst of their verdicts.
    fn answer_each(&mut self, text: &str, adds_blank_lines: bool) -> Result<Verdict> {
        // A `;` on a line of its own is typed out of habit, for an answer that has been shown already.
        let blank = text.split_inclusive('\n').take_while(|line| matches!(line.trim(), "" | ";")).map(str::len).sum();
        let text: Rc<str> = text[blank..].into();
        let source = self.m.sources.add("query", None, Rc::clone(&text));
        let (mut offset, mut worst) = (0, Verdict::Answered);
        loop {
            let top = self.m.heap.top();
            let options = ReadOptions { full_stop_optional: true, ..self.m.read_options(self.m.source_module) };
            let start = offset;
            let verdict = match read_term(&mut self.m.heap, &self.m.ops, &text, offset, &options) {
                Ok(None) => return Ok(worst),
                Ok(Some(read)) => {
                    offset = read.next;
                    let is_why = self
                        .m
                        .heap
                        .as_callable(read.term)
                        .is_some_and(|goal| self.m.heap.atoms.name(goal.name) == "why");
                    self.m.state::<Queries>().current = Some((source, start));
                    let verdict = self.solve(source, &read)?;
                    let queries = self.m.state::<Queries>();
                    queries.last = queries.current.take().filter(|_| !is_why).or(queries.last);
                    verdict
                }
                Err(error) => {
                    offset = error.resume;
                    self.m.heap.truncate(top);
                    self.complain(syntax_error(&self.m.sources, source, &error))?
                }
            };
            worst = worst.max(verdict);
            if adds_blank_lines && !self.style.is_json {
                self.print("\n")?;
            }
        }
    }

    fn solve(&mut self, source: SourceId, read: &Read) -> Result<Verdict> {
        let m = &mut *self.m;
        let text = m.sources.get(source).text.clone();
        if let Err(name) = earlier::recall(m, read, &text) {
            let message = format!("`${0}` has no value, as no earlier answer has bound `{0}`", name.of(&text));
            return self.complain(Diagnostic::error(message).at(source, name));
        }
        let prefixed = [known::QUERY, known::NECK].into_iter().find_map(|prefix| m.heap.args_of(read.term, prefix));
        let goal = prefixed.map_or(read.term, |[goal]| goal);
        let goal = if goal == Cell::atom(known::END_OF_FILE) { m.heap.make("halt") } else { goal };
        if [known::NECK, known::GRAMMAR_ARROW, known::MATCH_ARROW]
            .iter()
            .any(|&neck| m.heap.args_of::<2>(goal, neck).is_some())
        {
            let help = "to add it, enter `[user].`, then the rule, then Ctrl-D; or put it in a file and load that with `[file].`";
            return self.complain(
                Diagnostic::error("this is a rule, and the top level takes queries").at(source, read.span).help(help),
            );
        }

        let goal = if read.has_dots { expand_goal(m, goal, m.source_module)? } else { goal };
        let shows_all = flag(m, "toplevel_print_anon", known::USER) != Some(Cell::atom(known::FALSE));
        let named = read.variables.iter().map(|variable| (variable.name.of(&text).to_owned(), variable.cell));
        let (names, values): (Vec<String>, Vec<Cell>) =
            named.filter(|(name, _)| shows_all || !name.starts_with('_')).unzip();
        let style = m.heap.make(if self.style.is_json { "json" } else { "text" });
        let args = [m.heap.qualify(m.source_module, goal), style, m.heap.new_list(values), m.heap.new_var()];
        // An error in `why.` is one of the query that it runs again.
        let place = self.last_place.filter(|_| m.heap.atom_name(goal) == Some("why")).unwrap_or((source, read.span));
        self.last_place = Some(place);
        let goal = m.heap.new_named("$answer", &args);

        let query = m.start(goal);
        let verdict = self.serve(&query, &names, place);
        self.m.stop(query);
        verdict
    }

    fn serve(&mut self, query: &Query, names: &[String], place: (SourceId, Span)) -> Result<Verdict> {
        match self.purpose.clone() {
            Purpose::Answer => self.print_answers(query, names, place),
            Purpose::Explain => {
                let format = if self.style.is_json { "json" } else { "text" };
                self.run_tool(&Datum::Compound("$explain_query", vec![format.into()]), place)
            }
            Purpose::Draw(file) => {
                let answers = self.style.limit.map_or(0, |limit| i64::try_from(limit.get()).unwrap_or(0));
                let drawn = self.run_tool(&Datum::Compound("$draw_query", vec![file.into(), answers.into()]), place)?;
                Ok(drawn.max(self.print_answers(query, names, place)?))
            }
        }
    }

    fn run_tool(&mut self, goal: &Datum, place: (SourceId, Span)) -> Result<Verdict> {
        let goal = self.m.heap.make(goal);
        match self.m.once(goal) {
            Outcome::Answer { .. } => Ok(Verdict::Answered),
            Outcome::Failure => Ok(Verdict::NoAnswer),
            Outcome::Exception(ball) => self.raised(&ball, place),
            Outcome::Halt(status) => Err(Error::halt(status)),
        }
    }

    fn print_answers(&mut self, query: &Query, names: &[String], place: (SourceId, Span)) -> Result<Verdict> {
        let (mut count, mut wish) = (0, Wish::Next);
        loop {
            let (columns, _) = self.screen();
            let more = match progress::watching(self.m, columns, |m| m.next(query)) {
                Outcome::Answer { more } => more,
                Outcome::Failure => {
                    self.print_false()?;
                    if count == 0 && self.editor.is_some() && !std::mem::replace(&mut self.has_mentioned_why, true) {
                        self.print("% To see the reason, enter `why.`\n")?;
                    }
                    return Ok(if count == 0 { Verdict::NoAnswer } else { Verdict::Answered });
                }
                Outcome::Exception(ball) => return self.raised(&ball, place),
                Outcome::Halt(status) => return Err(Error::halt(status)),
            };
            count += 1;
            let is_last = !more || self.style.limit.is_some_and(|limit| count >= limit.get());
            let text = match self.answer_text(query, names) {
                Ok(text) => text,
                Err(_) => {
                    return self.complain(Diagnostic::error("the text of this answer would pass the memory limit"));
                }
            };
            self.start_line()?;
            if self.style.is_json {
                self.print(&(text + "\n"))?;
            } else if self.editor.is_some() {
                let known_wish = if is_last { Some(Wish::Stop) } else { Some(wish).filter(|&wish| wish == Wish::All) };
                let screen = self.screen();
                wish = pager::show(&mut self.m.streams, &text, screen, known_wish)?;
            } else {
                self.print(&text)?;
                self.print(if is_last { full_stop(&text) } else { " ;" })?;
                self.print("\n")?;
            }
            if is_last || wish == Wish::Stop {
                return Ok(Verdict::Answered);
            }
        }
    }

    fn answer_text(&mut self, query: &Query, names: &[String]) -> Result<String> {
        let m = &mut *self.m;
        let result = m.heap.arg(m.heap.compound(m.goal_of(query))?, 3);
        let [values, residuals] = m.heap.args_of(result, known::MINUS).ok_or_else(Error::instantiation)?;
        let mut answer = Answer::new(m, names, values, residuals);
        for (name, value) in answer.bindings.iter().take(names.len()).filter(|binding| !binding.1.is_var()) {
            earlier::remember(m, name, *value);
        }
        if self.style.is_json {
            return json::object(&m.heap, &m.ops, &mut answer);
        }
        answer.follow_flag(m);
        answer.text(&m.heap, &m.ops).or_else(|_| {
            answer.options.max_depth = PARTIAL_DEPTH;
            answer.text(&m.heap, &m.ops)
        })
    }

    fn print_false(&mut self) -> Result<()> {
        if self.style.is_json {
            return Ok(());
        }
        self.start_line()?;
        let has_colour = self.editor.is_some() && self.m.streams.shows_colour(Streams::OUTPUT);
        let text = colour::paint(has_colour, colour::BOLD_RED, "false.");
        self.print(&(text + "\n"))
    }

    fn raised(&mut self, ball: &Stored, place: (SourceId, Span)) -> Result<Verdict> {
        let term = self.m.heap.load(ball);
        if self.editor.is_some() && self.m.heap.atom_name(term) == Some("$aborted") {
            // The terminal has echoed `^C`.
            self.print("\n")?;
        }
        let diagnostic = uncaught_in(self.m, ball, Some(place));
        if crate::load::is_taken_by_hook(self.m, term)? {
            return Ok(Verdict::Raised);
        }
        self.complain(diagnostic)
    }

    fn complain(&mut self, diagnostic: Diagnostic) -> Result<Verdict> {
        self.start_line()?;
        self.m.report(diagnostic).map(|()| Verdict::Raised)
    }

    /// The columns and rows of the terminal, or the usual ones.
    fn screen(&mut self) -> (usize, usize) {
        self.editor.as_mut().and_then(Editor::screen).unwrap_or((80, 24))
    }

    fn start_line(&mut self) -> Result<()> {
        if self.m.streams.console.output_ends_line() { Ok(()) } else { self.print("\n") }
    }

    fn print(&mut self, text: &str) -> Result<()> {
        Ok(self.m.streams.write(Streams::OUTPUT, text)?)
    }
}
