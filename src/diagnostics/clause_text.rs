//! Ties a stored clause to its text: where each goal and argument was written, and what the variables were called.
//!
//! The text is read again on demand, so loading records only where a clause starts. A part that translation or
//! expansion made up has no span. A `ClauseText` holds no heap cells and stays valid when the heap moves.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::atom::{Atom, known};
use crate::db::{Block, Form, Origin, Source};
use crate::engine::Machine;
use crate::source::{SourceId, Span};
use crate::syntax::{Read, ReadOptions, read_term};
use crate::term::{Cell, Compound, Heap};

/// How many written goals an expansion may have removed before the one that a stored goal comes from.
const LOOKAHEAD: usize = 8;

pub struct ClauseText {
    pub source: SourceId,
    /// The clause without its full stop.
    pub span: Span,
    pub head: Span,
    /// It was written with `-->`, so its head and its nonterminals have two arguments that the text does not show.
    pub is_grammar_rule: bool,
    text: Rc<str>,
    cells: Rc<[Cell]>,
    /// By the position of a cell in the stored clause.
    spans: FxHashMap<usize, Span>,
    /// By the position of a variable's own cell in the stored clause.
    names: FxHashMap<usize, Span>,
}

impl ClauseText {
    /// `None` for a clause that was asserted, or whose text no longer reads with the operators of `module`.
    pub fn read(m: &mut Machine, clause: &Source, module: Atom) -> Option<Self> {
        Self::tie(m, clause.origin?, module, Some(clause))
    }

    /// A directive or a query, which is stored nowhere. Position 0 is the whole term, as it is written.
    pub fn read_term(m: &mut Machine, origin: Origin, module: Atom) -> Option<Self> {
        Self::tie(m, origin, module, None)
    }

    fn tie(m: &mut Machine, origin: Origin, module: Atom, clause: Option<&Source>) -> Option<Self> {
        let (text, top) = (m.sources.get(origin.source).text.clone(), m.heap.top());
        let options = ReadOptions { positions: true, full_stop_optional: true, ..m.read_options(module) };
        let read = read_term(&mut m.heap, &m.ops, &text, origin.offset as usize, &options).ok().flatten();
        let tied = read.map(|read| {
            let cells = clause.map_or_else(|| m.heap.store(read.term).cells.into(), |clause| clause.cells.clone());
            let mut tied = Self {
                source: origin.source,
                span: read.span,
                head: read.span,
                is_grammar_rule: false,
                text,
                cells: Rc::clone(&cells),
                spans: FxHashMap::default(),
                names: FxHashMap::default(),
            };
            let lookups = if read.has_dots { dict_lookups(Block(&cells)) } else { FxHashMap::default() };
            let mut aligner = Aligner { heap: &m.heap, read: &read, block: Block(&cells), lookups, tied: &mut tied };
            match clause {
                Some(clause) => aligner.clause(clause),
                None => aligner.term(0, Written { term: read.term, span: read.span }),
            }
            tied
        });
        m.heap.truncate(top);
        tied
    }

    /// The stored form.
    pub fn block(&self) -> Block<'_> {
        Block(&self.cells)
    }

    /// Where the term at a position of the stored clause was written.
    pub fn span_at(&self, position: usize) -> Option<Span> {
        self.spans.get(&position).copied()
    }

    /// Where the goal at a position was written, or else the head.
    pub fn goal_span(&self, position: usize) -> Span {
        self.span_at(position).unwrap_or(self.head)
    }

    /// Whether the goal at a position has the two hidden arguments of a grammar rule.
    pub fn is_nonterminal(&self, position: usize) -> bool {
        let goal = self.cells.get(position).and_then(|&goal| self.block().callable(goal));
        self.is_grammar_rule
            && goal.is_some_and(|goal| goal.arity >= 2 && self.span_at(goal.first + goal.arity - 2).is_none())
    }

    /// The position that a path of argument numbers, counted from 0, leads to from `position`. The clause is at 0.
    pub fn descend(&self, position: usize, path: impl IntoIterator<Item = usize>) -> Option<usize> {
        let block = Block(&self.cells);
        path.into_iter().try_fold(position, |position, argument| {
            let parts = block.callable(*self.cells.get(position)?)?;
            (argument < parts.arity).then_some(parts.first + argument)
        })
    }

    /// The name of the variable that is at a position.
    pub fn name_at(&self, position: usize) -> Option<&str> {
        self.first_mention(position).map(|span| self.text(span))
    }

    /// The named variables, in the order of the text, each with the position of its own cell.
    /// In a copy that `Heap::import` made at `base`, the variable is `Cell::reference(base + position)`.
    pub fn variables(&self) -> Vec<(usize, &str)> {
        let mut variables: Vec<(usize, Span)> = self.names.iter().map(|(&position, &span)| (position, span)).collect();
        variables.sort_unstable_by_key(|&(position, span)| (span.start, position));
        variables.into_iter().map(|(position, span)| (position, self.text(span))).collect()
    }

    /// Where the variable that is at a position is first written.
    pub fn first_mention(&self, position: usize) -> Option<Span> {
        self.names.get(&self.cells.get(position).filter(|cell| cell.is_var())?.index()).copied()
    }

    pub fn text(&self, span: Span) -> &str {
        span.of(&self.text)
    }
}

/// A term as it was read.
#[derive(Clone, Copy)]
struct Written {
    term: Cell,
    span: Span,
}

struct Aligner<'a> {
    heap: &'a Heap,
    read: &'a Read,
    block: Block<'a>,
    /// The position of the call of `'.'/3` that binds each variable which stands for a `Dict.Function`.
    lookups: FxHashMap<Cell, usize>,
    tied: &'a mut ClauseText,
}

fn dict_lookups(block: Block) -> FxHashMap<Cell, usize> {
    let lookup = |(position, &cell)| {
        let call = block.callable(cell).filter(|call| call.functor() == Cell::functor(known::DOT, 3))?;
        Some((block.get(call.first + 2), position))
    };
    block.0.iter().enumerate().filter_map(lookup).collect()
}

fn is_control(parts: Compound) -> bool {
    let joins = matches!(parts.name, known::COMMA | known::SEMICOLON | known::BAR | known::ARROW | known::SOFT_ARROW);
    (joins && parts.arity == 2) || (parts.name == known::NOT_PROVABLE && parts.arity == 1)
}

impl Aligner<'_> {
    fn argument(&self, of: Written, parts: Compound, index: usize) -> Written {
        let span = self.read.positions.at(parts.first + index).map_or(of.span, |place| place.span);
        Written { term: self.heap.arg(parts, index), span }
    }

    fn sides(&self, written: Written, name: Atom) -> Option<[Written; 2]> {
        let parts = self.heap.as_compound(written.term).filter(|parts| parts.name == name && parts.arity == 2)?;
        Some([0, 1].map(|index| self.argument(written, parts, index)))
    }

    fn unqualified(&self, mut written: Written) -> Written {
        while let Some([_, inner]) = self.sides(written, known::COLON).filter(|[module, _]| module.term.is_atom()) {
            written = inner;
        }
        written
    }

    fn stored_unqualified(&self, mut position: usize) -> usize {
        while let Some(parts) = self.block.callable(self.block.0[position])
            && parts.functor() == Cell::functor(known::COLON, 2)
            && self.block.0[parts.first].is_atom()
        {
            position = parts.first + 1;
        }
        position
    }

    /// Passes over the calls of `'.'/3` that were put before a goal.
    fn past_lookups(&self, mut position: usize) -> usize {
        while let Some(both) = self.block.callable(self.block.0[position]).filter(|_| !self.lookups.is_empty())
            && both.functor() == Cell::functor(known::COMMA, 2)
            && self.block.key(self.block.0[both.first]) == Cell::functor(known::DOT, 3)
        {
            position = both.first + 1;
        }
        position
    }

    fn clause(&mut self, clause: &Source) {
        let whole = self.unqualified(Written { term: self.read.term, span: self.read.span });
        self.tied.spans.insert(0, whole.span);
        self.tied.is_grammar_rule = self.sides(whole, known::GRAMMAR_ARROW).is_some();
        let necks = [known::NECK, known::GRAMMAR_ARROW, known::MATCH_ARROW];
        let sides = necks.into_iter().find_map(|neck| self.sides(whole, neck));
        let left = sides.map_or(whole, |[left, _]| left);
        let guarded = sides.and(self.sides(left, known::COMMA));
        let head = self.unqualified(guarded.map_or(left, |[head, _]| head));
        self.tied.head = head.span;
        self.tied.spans.insert(clause.head_position(), head.span);
        if self.is_same_goal(clause.head_position(), head) {
            self.goal(clause.head_position(), head);
        }
        if let (Form::Match, Some([_, guard])) = (clause.form, guarded) {
            self.body(clause.body_position() - 1, guard);
        }
        if let (Form::Rule | Form::Match, Some([_, body])) = (clause.form, sides) {
            self.body(clause.body_position(), body);
        }
    }

    /// Follows the control constructs for as long as both forms have the same ones.
    fn body(&mut self, position: usize, written: Written) {
        let mut pending = vec![(position, written)];
        while let Some((position, written)) = pending.pop() {
            self.tied.spans.insert(position, written.span);
            let (position, written) = (self.stored_unqualified(self.past_lookups(position)), self.unqualified(written));
            self.tied.spans.insert(position, written.span);
            match self.block.callable(self.block.0[position]).zip(self.heap.as_compound(written.term)) {
                Some((stored, parts))
                    if is_control(stored) && stored.functor() == parts.functor() && !self.tied.is_grammar_rule =>
                {
                    pending.extend((0..parts.arity).map(|n| (stored.first + n, self.argument(written, parts, n))));
                }
                _ => self.goals_in_order(position, written),
            }
        }
    }

    /// Pairs the goals of two bodies of different shapes by their order and their names.
    fn goals_in_order(&mut self, position: usize, whole: Written) {
        let written = self.written_goals(whole);
        let mut rest = &written[..];
        for position in self.stored_goals(position) {
            if let Some(found) = rest.iter().take(LOOKAHEAD).position(|&goal| self.is_same_goal(position, goal)) {
                self.goal(position, rest[found]);
                rest = &rest[found + 1..];
            } else if let [only] = written[..] {
                self.tied.spans.entry(position).or_insert(only.span);
            }
        }
    }

    fn written_goals(&self, body: Written) -> Vec<Written> {
        let (mut goals, mut pending) = (Vec::new(), vec![body]);
        while let Some(goal) = pending.pop().map(|goal| self.unqualified(goal)) {
            let is_braces = |parts: Compound| self.tied.is_grammar_rule && parts.name == known::CURLY;
            match self.heap.as_compound(goal.term).filter(|&parts| is_control(parts) || is_braces(parts)) {
                Some(parts) => pending.extend((0..parts.arity).rev().map(|n| self.argument(goal, parts, n))),
                None => goals.push(goal),
            }
        }
        goals
    }

    fn stored_goals(&self, body: usize) -> Vec<usize> {
        let (mut goals, mut pending) = (Vec::new(), vec![body]);
        // A body with shared parts may stand for more goals than it has cells.
        for _ in 0..self.block.0.len() {
            let Some(position) = pending.pop().map(|position| self.stored_unqualified(position)) else { break };
            match self.block.callable(self.block.0[position]).filter(|&parts| is_control(parts)) {
                Some(parts) => pending.extend((parts.first..parts.first + parts.arity).rev()),
                None => goals.push(position),
            }
        }
        goals
    }

    fn is_same_goal(&self, position: usize, written: Written) -> bool {
        let Some(stored) = self.block.callable(self.block.0[position]) else { return false };
        let is_grammar = self.tied.is_grammar_rule;
        if written.term.is_var() {
            return matches!(self.heap.atoms.name(stored.name), "call" | "phrase");
        }
        if is_grammar && (written.term.is_cons() || written.term.is_string() || written.term == Cell::NIL) {
            let is_unification = stored.functor() == Cell::functor(known::UNIFY, 2);
            return match written.term {
                Cell::NIL => self.is_state_link(stored),
                _ => is_unification && self.block.0[stored.first + 1].is_cons(),
            };
        }
        self.heap.as_callable(written.term).is_some_and(|parts| {
            let is_made_up = is_grammar && self.is_state_link(stored) && parts.arity == 2 && {
                (0..2).any(|n| !self.heap.arg(parts, n).is_var())
            };
            parts.name == stored.name
                && !is_made_up
                && (parts.arity == stored.arity || (is_grammar && parts.arity + 2 == stored.arity))
        })
    }

    /// Whether a goal is `S = S0`, as the translation of a grammar rule puts after `{}`, `!` and `\+`.
    fn is_state_link(&self, stored: Compound) -> bool {
        stored.functor() == Cell::functor(known::UNIFY, 2)
            && self.block.0[stored.first..][..2].iter().all(|side| side.is_var())
    }

    fn goal(&mut self, position: usize, written: Written) {
        self.tied.spans.insert(position, written.span);
        let Some(stored) = self.block.callable(self.block.0[position]) else { return };
        match self.heap.as_callable(written.term) {
            Some(parts) if parts.name == stored.name => {
                (0..parts.arity).for_each(|n| self.term(stored.first + n, self.argument(written, parts, n)));
            }
            _ if written.term.is_var() && stored.arity > 0 => self.term(stored.first, written),
            _ if written.term.is_cons() => self.term(stored.first + 1, written),
            _ => {}
        }
    }

    fn term(&mut self, position: usize, written: Written) {
        let mut pending = vec![(position, written)];
        while let Some((position, written)) = pending.pop() {
            self.tied.spans.insert(position, written.span);
            let position = self.past_lookups(position);
            self.tied.spans.insert(position, written.span);
            let cell = self.block.0[position];
            if let Some((&call, [dict, function])) = self.lookups.get(&cell).zip(self.sides(written, known::DOT)) {
                self.tied.spans.insert(call, written.span);
                self.tied.names.insert(cell.index(), written.span);
                pending.extend(
                    self.block
                        .callable(self.block.0[call])
                        .into_iter()
                        .flat_map(|call| [(call.first, dict), (call.first + 1, function)]),
                );
            } else if cell.is_var() && written.term.is_var() && self.tied.text(written.span) != "_" {
                let first = self.tied.names.entry(cell.index()).or_insert(written.span);
                *first = std::cmp::min_by_key(*first, written.span, |span| span.start);
            } else if let Some((stored, parts)) = self.block.callable(cell).zip(self.heap.as_compound(written.term))
                && stored.functor() == parts.functor()
            {
                pending.extend((0..parts.arity).map(|n| (stored.first + n, self.argument(written, parts, n))));
            }
        }
    }
}
