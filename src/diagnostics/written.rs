//! A clause as its author wrote it: its parts with their places, and its goals.
//!
//! These are views of a term that has just been read, so they are valid until the heap moves. If it was read without
//! positions, every part has the place of the whole clause.

use smallvec::{SmallVec, smallvec};

use super::{Diagnostic, Severity, excerpt};
use crate::atom::known;
use crate::engine::Machine;
use crate::source::{SourceId, Span};
use crate::syntax::{Place, Read};
use crate::term::Cell;

/// The name of a predicate, and its number of arguments.
pub type Key<'a> = (&'a str, usize);

/// The relations that evaluate both sides.
pub const COMPARISONS: &[&str] = &["<", ">", "=<", ">=", "=:=", "=\\="];

pub struct Written<'a> {
    pub m: &'a Machine,
    pub source: SourceId,
    pub text: &'a str,
    pub read: &'a Read,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub of: &'a Written<'a>,
    pub cell: Cell,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Neck {
    Fact,
    /// `:-` or `=>`.
    Rule,
    Grammar,
    /// A directive or a query, whose `head` is `true`.
    Directive,
}

pub struct Clause<'a> {
    pub whole: Part<'a>,
    pub neck: Neck,
    pub head: Part<'a>,
    /// In the order of the text, with those inside control constructs and the common meta-predicates.
    pub goals: Vec<Goal<'a>>,
}

#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub part: Part<'a>,
    /// Goals with the same number are joined by commas alone. The body itself is 0.
    pub branch: usize,
    /// It is in a grammar rule, outside braces.
    pub is_nonterminal: bool,
    /// It is under `\+` or `catch/3`, where it may be meant to go wrong.
    pub is_tried: bool,
    /// It is a whole argument of a meta-predicate, so more goals in its place would need brackets.
    pub is_argument: bool,
}

impl<'a> Written<'a> {
    pub fn root(&'a self) -> Part<'a> {
        Part { of: self, cell: self.m.heap.deref(self.read.term), place: self.read.positions.root }
    }

    /// The column of an offset, counted from 0, if only layout comes before it on its line.
    pub fn indent_at(&self, offset: u32) -> Option<usize> {
        let before = self.text.get(..offset as usize)?;
        let line = before.trim_end_matches([' ', '\t']);
        let width = |c| if c == '\t' { 4 } else { 1 };
        (line.is_empty() || line.ends_with('\n')).then(|| before[line.len()..].chars().map(width).sum())
    }

    /// A name for a new variable, made from `stem`, that the clause does not have.
    pub fn new_name(&self, stem: &str) -> String {
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_free = |name: &String| self.read.variables.iter().all(|variable| variable.name.of(self.text) != name);
        let numbered = (1..).map(|number| format!("{stem}{number}"));
        std::iter::once(stem.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
    }
}

impl<'a> Part<'a> {
    /// Empty unless it is an atom or a compound.
    pub fn name(self) -> &'a str {
        let heap = &self.of.m.heap;
        heap.as_callable(self.cell).map_or("", |term| heap.atoms.name(term.name))
    }

    pub fn arity(self) -> usize {
        self.of.m.heap.as_compound(self.cell).map_or(0, |term| term.arity)
    }

    pub fn key(self) -> Key<'a> {
        (self.name(), self.arity())
    }

    /// Counted from 0. A part that has no such argument gives itself.
    pub fn arg(self, index: usize) -> Self {
        let heap = &self.of.m.heap;
        let Some(term) = heap.as_compound(self.cell).filter(|term| index < term.arity) else { return self };
        let place = self.of.read.positions.at(term.first + index).unwrap_or(self.place);
        Self { of: self.of, cell: heap.arg(term, index), place }
    }

    pub fn args(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..self.arity()).map(move |index| self.arg(index))
    }

    /// Its two arguments, if it has one of these names.
    pub fn sides(self, names: &[&str]) -> Option<[Self; 2]> {
        (self.arity() == 2 && names.contains(&self.name())).then(|| [self.arg(0), self.arg(1)])
    }

    /// Itself and all that is inside it, in the order of the text.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let mut pending: SmallVec<[Self; 8]> = smallvec![self];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            pending.extend(part.args().rev());
            Some(part)
        })
    }

    pub fn mentions(self, variable: Self) -> bool {
        self.of.m.heap.any_variable(self.cell, |other| other == variable.cell)
    }

    pub fn is_var(self) -> bool {
        self.cell.is_var()
    }

    pub fn is_list(self) -> bool {
        self.cell.is_cons() || self.cell == Cell::NIL
    }

    pub fn is_function(self) -> bool {
        let m = self.of.m;
        m.heap.as_callable(self.cell).is_some_and(|term| m.arith.function(term.name, term.arity).is_some())
    }

    /// How often a variable is written in its clause.
    pub fn occurrences(self) -> u32 {
        self.of.read.variables.iter().find(|variable| variable.cell == self.cell).map_or(1, |found| found.occurrences)
    }

    pub fn span(self) -> Span {
        self.place.span
    }

    pub fn text(self) -> &'a str {
        self.place.span.of(self.of.text)
    }

    /// Its text, short enough to quote in a sentence.
    pub fn shown(self) -> String {
        excerpt(self.text())
    }

    pub fn unqualified(mut self) -> Self {
        while let Some([_, inner]) = self.sides(&[":"]).filter(|[module, _]| module.cell.is_atom() || module.is_var()) {
            self = inner;
        }
        self
    }

    pub fn warning(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, message).at(self.of.source, self.place.span)
    }
}

impl<'a> Goal<'a> {
    pub fn key(&self) -> Key<'a> {
        (self.part.name(), self.part.arity() + if self.is_nonterminal { 2 } else { 0 })
    }

    /// The arguments that it evaluates as arithmetic.
    pub fn evaluated(&self) -> impl Iterator<Item = Part<'a>> + use<'a> {
        let first = match self.key() {
            ("is", 2) => 1,
            (name, 2) if COMPARISONS.contains(&name) => 0,
            _ => usize::MAX,
        };
        self.part.args().skip(first)
    }

    /// The text that runs `first`, and then `second` in this goal's place.
    pub fn preceded_by(&self, first: &str, second: &str) -> String {
        match self.is_argument && self.part.place.bracketed == self.part.span() {
            _ if self.is_nonterminal => format!("{{ {first} }}, {second}"),
            true => format!("({first}, {second})"),
            false => format!("{first}, {second}"),
        }
    }
}

/// The stretch from one part to the other, and its text with the two in each other's places.
pub fn swapped(one: Part, other: Part) -> (Span, String) {
    let mut spans = [one, other].map(|part| part.place.bracketed);
    spans.sort_by_key(|span| span.start);
    let [first, second] = spans;
    (
        first.to(second),
        [second, Span { start: first.end, end: second.start }, first].map(|span| span.of(one.of.text)).concat(),
    )
}

/// The arguments of a common meta-predicate that are goals.
pub fn goal_arguments(key: Key) -> &'static [usize] {
    match key {
        ("\\+" | "not" | "once" | "ignore" | "call" | "time" | "initialization" | "assertion", 1) => &[0],
        ("forall", 2) => &[0, 1],
        ("findall" | "bagof" | "setof" | "aggregate_all", 3) | ("findall", 4) => &[1],
        ("^" | "freeze" | "limit" | "with_output_to" | "call_with_time_limit", 2) => &[1],
        ("catch", 3) => &[0, 2],
        _ => &[],
    }
}

impl<'a> Clause<'a> {
    pub fn new(whole: Part<'a>) -> Self {
        let plain = whole.unqualified();
        let (neck, left, body) = match plain.key() {
            (":-" | "=>", 2) => (Neck::Rule, plain.arg(0), Some(plain.arg(1))),
            ("-->", 2) => (Neck::Grammar, plain.arg(0), Some(plain.arg(1))),
            (":-" | "?-", 1) => return Self::query(whole, plain.arg(0)),
            _ => (Neck::Fact, plain, None),
        };
        // Before `-->` a comma brings in pushback, and before `=>` a guard.
        let guarded = left.sides(&[","]).filter(|_| matches!(plain.name(), "-->" | "=>"));
        let head = guarded.map_or(left, |[head, _]| head).unqualified();
        let mut clause = Self { whole, neck, head, goals: Vec::new() };
        let guard = guarded.filter(|_| neck == Neck::Rule).map(|[_, guard]| guard);
        guard.into_iter().chain(body).for_each(|goals| clause.add_goals(goals));
        clause
    }

    pub fn query(whole: Part<'a>, body: Part<'a>) -> Self {
        let head = Part { cell: Cell::TRUE, ..whole };
        let mut clause = Self { whole, neck: Neck::Directive, head, goals: Vec::new() };
        clause.add_goals(body);
        clause
    }

    fn add_goals(&mut self, body: Part<'a>) {
        let is_nonterminal = self.neck == Neck::Grammar;
        let first = Goal { part: body, branch: 0, is_nonterminal, is_tried: false, is_argument: false };
        let (mut pending, mut branches): (SmallVec<[Goal; 8]>, usize) = (smallvec![first], 0);
        while let Some(goal) = pending.pop() {
            let (part, inner) = (goal.part, |part| Goal { part, is_argument: false, ..goal });
            let mut new_branch = || {
                branches += 1;
                branches
            };
            match part.of.m.heap.as_compound(part.cell).map(|term| (term.name, term.arity)) {
                Some((known::COMMA, 2)) => pending.extend(part.args().rev().map(inner)),
                Some((known::ARROW | known::SOFT_ARROW | known::SEMICOLON | known::BAR, 2)) => {
                    pending.extend(part.args().rev().map(|side| Goal { branch: new_branch(), ..inner(side) }));
                }
                Some((known::CURLY, 1)) if goal.is_nonterminal => {
                    pending.push(Goal { is_nonterminal: false, ..inner(part.arg(0)) });
                }
                name => {
                    let is_negation = name == Some((known::NOT_PROVABLE, 1));
                    let arguments = if goal.is_nonterminal && !is_negation { &[] } else { goal_arguments(part.key()) };
                    pending.extend(arguments.iter().rev().map(|&index| Goal {
                        branch: new_branch(),
                        is_tried: goal.is_tried || is_negation || matches!(part.name(), "catch" | "not"),
                        is_argument: true,
                        ..inner(part.arg(index))
                    }));
                    self.goals.extend((!is_negation).then_some(goal));
                }
            }
        }
    }

    pub fn key(&self) -> Key<'a> {
        (self.head.name(), self.head.arity() + if self.neck == Neck::Grammar { 2 } else { 0 })
    }

    /// Whether what stands for the head is a control construct or a comparison, which no program can define.
    pub fn is_headless(&self) -> bool {
        let is_control = self.head.sides(&[",", ";", "|", "->", "*->", ":", "=", "==", "is"]).is_some();
        is_control || self.head.key() == ("\\+", 1) || !self.head.cell.is_callable()
    }

    /// The goals that every call of the clause runs.
    pub fn sure_goals(&self) -> impl Iterator<Item = &Goal<'a>> + Clone {
        self.goals.iter().filter(|goal| goal.branch == 0)
    }
}

/// Whether Hopple has this predicate, built in or in a library.
pub fn is_provided(m: &Machine, (name, arity): Key) -> bool {
    let functor = m.heap.atoms.find(name).map(|name| Cell::functor(name, arity));
    functor.is_some_and(|functor| m.db.visible(known::SYSTEM, functor).is_some())
        || (m.autoloader.exports)().any(|export| (export.0, export.1) == (name, arity))
}
