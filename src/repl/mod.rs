//! The top level: reads queries from a terminal or a pipe, runs them, and prints their answers.
//!
//! Answers go to standard output and errors to standard error, wherever a query has sent its own output.

mod colour;
mod complete;
mod editor;
mod pager;
pub mod progress;
mod wrap;

use std::num::NonZeroUsize;

use crate::atom::known;
use crate::builtins::io::stream::{read_clause_text, reading};
use crate::diagnostics::{Diagnostic, uncaught_in};
use crate::engine::{Machine, Outcome};
use crate::error::{Datum, Error, Result};
use crate::explain::Queries;
use crate::host::real;
use crate::query::{Audience, Question, Running, Script, full_stop};
use crate::source::{SourceId, Span};
use crate::stream::Streams;
use crate::term::{Cell, Stored};
use editor::{Editor, Typed};
use pager::Reply;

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
    /// This tool of library(puzzle) reports on it.
    Report(&'static str),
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
    /// Whether the query that `why.` would run again has asserted or retracted anything.
    has_changed_clauses: bool,
    catches_interrupts: bool,
    /// Where the query that `why.` would run again is written.
    last_place: Option<(SourceId, Span)>,
}

impl<'m> TopLevel<'m> {
    pub fn new(m: &'m mut Machine, style: Style) -> Self {
        Self {
            m,
            style,
            editor: None,
            purpose: Purpose::Answer,
            has_mentioned_why: false,
            has_changed_clauses: false,
            catches_interrupts: false,
            last_place: None,
        }
    }

    /// Answers the queries that a person types, until Ctrl-D.
    pub fn converse(&mut self) -> Result<()> {
        self.editor = Editor::new(self.m).ok();
        // Without the handler Ctrl-C ends the program, which is no reason not to start.
        let _ = real::catch_interrupts(&self.m.limits.interrupt);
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
        let (mut script, mut worst) = (Script::new("query", &text[blank..]), Verdict::Answered);
        let audience = if self.style.is_json { Audience::Json } else { Audience::Person };
        while let Some(reading) = script.read(self.m, audience) {
            worst = worst.max(match reading {
                Ok(question) => self.solve(&mut script, question)?,
                Err(fault) => self.complain(*fault)?,
            });
            if adds_blank_lines && !self.style.is_json {
                self.print("\n")?;
            }
        }
        Ok(worst)
    }

    fn solve(&mut self, script: &mut Script, mut question: Question) -> Result<Verdict> {
        let m = &mut *self.m;
        if question.goal == Cell::atom(known::END_OF_FILE) {
            question.goal = m.heap.make("halt");
        }
        let is_tool = question.asks_tool(m);
        // An error in `why.` is one of the query that it runs again.
        let earlier_place = self.last_place.filter(|_| is_tool && question.goal.is_atom());
        let place = *self.last_place.insert(earlier_place.unwrap_or((script.source(m), question.span)));
        script.make_current(m, &question);
        if earlier_place.is_some() && self.has_changed_clauses && !self.style.is_json {
            self.print("% The last query changed the database, so this explains what it would do now.\n")?;
        }
        let (generation, running) = (self.m.db.generation, question.start(self.m));
        let verdict = self.serve(&running, place);
        running.stop(self.m);
        if !is_tool {
            let db = &self.m.db;
            let mut own = db.preds().filter(|(_, pred)| pred.dynamic && !db.is_library(pred.module));
            self.has_changed_clauses =
                db.generation > generation && own.any(|(_, pred)| pred.clauses.has_changed_since(generation));
        }
        let queries = self.m.state::<Queries>();
        queries.last = queries.current.take().filter(|_| !is_tool).or(queries.last);
        verdict
    }

    fn serve(&mut self, running: &Running, place: (SourceId, Span)) -> Result<Verdict> {
        let format = if self.style.is_json { "json" } else { "text" };
        let answers = self.style.limit.map_or(0, |limit| i64::try_from(limit.get()).unwrap_or(0));
        match self.purpose.clone() {
            Purpose::Answer => self.print_answers(running, place),
            Purpose::Explain => self.run_tool(&Datum::Compound("$explain_query", vec![format.into()]), place),
            Purpose::Report(tool) => {
                let goal = Datum::Compound("$report_query", vec![tool.into(), format.into(), answers.into()]);
                self.run_tool(&goal, place)
            }
            Purpose::Draw(file) => self.draw(file, answers, running, place),
        }
    }

    /// Draws the search, then prints its answers. Of a search that loops, it prints those before the loop.
    fn draw(&mut self, file: String, answers: i64, running: &Running, place: (SourceId, Span)) -> Result<Verdict> {
        let goal = self.m.heap.make(&Datum::Compound("$draw_query", vec![file.into(), answers.into()]));
        let outcome = self.m.once(goal);
        let ball = if let Outcome::Exception(ball) = &outcome { self.m.heap.load(ball) } else { Cell::NIL };
        let name = self.m.heap.atoms.intern("$loops");
        let Some([found, repeated]) = self.m.heap.args_of(ball, name) else {
            return Ok(self.conclude(outcome, place)?.max(self.print_answers(running, place)?));
        };
        let message =
            format!("the query loops: `{}` calls itself with the same arguments", &*self.m.heap.text(repeated)?);
        if let limit @ Some(_) = NonZeroUsize::new(self.m.heap.natural(found)?) {
            let usual = std::mem::replace(&mut self.style.limit, limit);
            let printed = self.print_answers(running, place);
            self.style.limit = usual;
            printed?;
        }
        self.complain(Diagnostic::error(message).at(place.0, place.1).note("the picture shows the search up to there"))
    }

    /// Ctrl-C makes a tool say what it knows so far.
    fn run_tool(&mut self, goal: &Datum, place: (SourceId, Span)) -> Result<Verdict> {
        let goal = self.m.heap.make(goal);
        if !std::mem::replace(&mut self.catches_interrupts, true) {
            let _ = real::catch_interrupts(&self.m.limits.interrupt);
        }
        let (columns, _) = self.screen();
        let outcome = progress::watching(self.m, columns, |m| m.once(goal));
        self.conclude(outcome, place)
    }

    fn conclude(&mut self, outcome: Outcome, place: (SourceId, Span)) -> Result<Verdict> {
        match outcome {
            Outcome::Answer { .. } => Ok(Verdict::Answered),
            Outcome::Failure => Ok(Verdict::NoAnswer),
            Outcome::Exception(ball) => self.raised(&ball, place),
            Outcome::Halt(status) => Err(Error::halt(status)),
        }
    }

    fn print_answers(&mut self, running: &Running, place: (SourceId, Span)) -> Result<Verdict> {
        let (mut count, mut reply) = (0, Reply::Next);
        loop {
            let (columns, _) = self.screen();
            let more = match progress::watching(self.m, columns, |m| m.next(&running.query)) {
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
            running.remember(self.m)?;
            let text = match if self.style.is_json { running.json(self.m) } else { running.text(self.m) } {
                Ok(text) => text,
                Err(_) => {
                    return self.complain(Diagnostic::error("the text of this answer would pass the memory limit"));
                }
            };
            self.start_line()?;
            if self.style.is_json {
                self.print(&(text + "\n"))?;
            } else if self.editor.is_some() {
                let known_reply =
                    if is_last { Some(Reply::Stop) } else { Some(reply).filter(|&reply| reply == Reply::All) };
                let screen = self.screen();
                reply = pager::show(&mut self.m.streams, &text, screen, known_reply)?;
            } else {
                self.print(&text)?;
                self.print(if is_last { full_stop(&text) } else { " ;" })?;
                self.print("\n")?;
            }
            if is_last || reply == Reply::Stop {
                return Ok(Verdict::Answered);
            }
        }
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
