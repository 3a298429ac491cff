//! Finds the goal in the user's text that an error belongs to, and pairs each of its parts with the value that it had.

use std::rc::Rc;

use super::super::ClauseText;
use super::super::calls::{Call, calls};
use crate::atom::known;
use crate::db::{Block, Definition, Origin};
use crate::engine::Machine;
use crate::source::{SourceId, Span};
use crate::term::{Cell, Heap};

const UNKNOWN: Cell = Cell::atom(known::ELLIPSIS);

/// A written term and its value.
#[derive(Clone, Copy)]
pub struct Part {
    pub position: usize,
    pub span: Span,
    pub value: Cell,
    pub is_variable: bool,
}

pub struct Site {
    pub text: Rc<ClauseText>,
    /// Which step of the backtrace it is, unless it is in a directive or a query.
    pub step: Option<usize>,
    pub goal: Part,
    /// The terms inside the goal, in the order of the text.
    pub parts: Vec<Part>,
    /// The goal is the very call that raised the error.
    pub is_direct: bool,
}

impl Site {
    /// The goal at a position, whose value was `value`, or the goal inside it that made the call that `raised`.
    pub fn new(heap: &Heap, text: ClauseText, position: usize, value: Cell, raised: Option<Cell>) -> Self {
        let mut site = Self::exactly(heap, Rc::new(text), position, value);
        let Some(raised) = raised else { return site };
        let block = site.text.block();
        let mut all = std::iter::once(&site.goal).chain(&site.parts).filter(|part| !part.is_variable);
        let is_raised = |part: &&Part| {
            fits(heap, block, part.position, raised) && (part.position == position || is_like(heap, part.value, raised))
        };
        if let Some(&part) = all.find(is_raised) {
            site = Self { is_direct: true, ..Self::exactly(heap, site.text, part.position, raised) };
        }
        site
    }

    fn exactly(heap: &Heap, text: Rc<ClauseText>, position: usize, value: Cell) -> Self {
        let block = text.block();
        let value = if heap.key(value) == block.key(block.get(position)) { value } else { UNKNOWN };
        let goal = Part { position, span: text.goal_span(position), value, is_variable: false };
        let (mut parts, mut pending) = (Vec::new(), vec![(position, value)]);
        while let Some((position, value)) = pending.pop() {
            let written = block.get(position);
            let is_qualified = block.key(written) == Cell::functor(known::COLON, 2);
            let value = if is_qualified { value } else { heap.strip_module(value, known::USER).1 };
            let Some(span) = text.span_at(position) else { continue };
            if position != goal.position {
                let value = if written.is_atomic() { written } else { value };
                parts.push(Part { position, span, value, is_variable: written.is_var() });
            }
            if let Some(stored) = block.callable(written) {
                let actual = heap.as_compound(value).filter(|actual| actual.functor() == stored.functor());
                let argument = |n| (stored.first + n, actual.map_or(UNKNOWN, |actual| heap.arg(actual, n)));
                pending.extend((0..stored.arity).rev().map(argument));
            }
        }
        Self { text, step: None, goal, parts, is_direct: false }
    }

    /// A directive or a query has no frame, so its goal is told by its shape. `None` if that leaves any doubt.
    pub fn in_query(m: &mut Machine, place: (SourceId, Span), raised: Cell, culprit: Option<Cell>) -> Option<Self> {
        let module = m.source_module;
        let text = ClauseText::read_term(m, Origin { source: place.0, offset: place.1.start }, module).map(Rc::new)?;
        let block = text.block();
        let is_prefixed =
            [known::NECK, known::QUERY].map(|name| Cell::functor(name, 1)).contains(&block.key(block.get(0)));
        let all = calls(m, block, if is_prefixed { text.descend(0, [0])? } else { 0 }, module);
        let alike: Vec<&Call> = all.iter().filter(|call| fits(&m.heap, block, call.position, raised)).collect();
        let is_first_mention = |call: &&&Call| {
            let site = Self::exactly(&m.heap, Rc::clone(&text), call.position, raised);
            site.parts.iter().any(|part| Some(part.value) == culprit && site.is_new(part))
        };
        let direct = match alike[..] {
            [only] => Some(only),
            _ => alike.iter().take(16).find(is_first_mention).copied(),
        };
        if let Some(call) = direct {
            return Some(Self { is_direct: true, ..Self::exactly(&m.heap, text, call.position, raised) });
        }
        let may_hide_it = |call: &&Call| {
            let definition = call.pred.map(|pred| m.db.pred(pred));
            !call.is_nested
                && definition.is_some_and(|pred| match pred.definition {
                    Definition::Builtin(_) => m.heap.atoms.name(pred.name).starts_with("phrase"),
                    _ => pred.clauses.rule_count() > 0 || pred.definition == Definition::Call,
                })
        };
        let [only] = all.iter().filter(may_hide_it).collect::<Vec<_>>()[..] else { return None };
        // What earlier goals have bound is not known.
        let (base, start) = (m.heap.top(), text.goal_span(only.position).start);
        m.heap.extend(block.0.iter().map(|cell| cell.shifted(base)));
        for (variable, _) in text.variables() {
            if text.first_mention(variable).is_some_and(|first| first.start < start) {
                m.heap.set(base + variable, UNKNOWN);
            }
        }
        let value = m.heap.deref(m.heap.at(base + only.position));
        alike.is_empty().then(|| Self::exactly(&m.heap, text, only.position, value))
    }

    /// The part at a path of argument numbers from the goal.
    pub fn argument(&self, path: impl IntoIterator<Item = usize>) -> Option<Part> {
        let position = self.text.descend(self.goal.position, path)?;
        self.parts.iter().find(|part| part.position == position).copied()
    }

    /// Every call that the clause, directive or query makes.
    pub fn all_calls(&self, m: &mut Machine) -> Vec<Call> {
        let (block, module) = (self.text.block(), m.source_module);
        let Some(root) = block.callable(block.get(0)) else { return Vec::new() };
        let has_neck = root.arity > 0 && matches!(root.name, known::NECK | known::MATCH_ARROW | known::QUERY);
        calls(m, block, if has_neck { root.first + root.arity - 1 } else { 0 }, module)
    }

    /// Whether a variable is written here for the first time.
    pub fn is_new(&self, part: &Part) -> bool {
        part.is_variable
            && self.text.first_mention(part.position).is_none_or(|first| first.start >= self.goal.span.start)
    }

    /// The part whose value is `term`, or else the variable whose value holds it.
    pub fn find(&self, heap: &Heap, term: Cell) -> Option<Part> {
        let same = self.parts.iter().find(|part| is_same(heap, part.value, term));
        same.or_else(|| self.parts.iter().find(|part| part.is_variable && holds(heap, part.value, term))).copied()
    }
}

/// Whether the stored goal, with some values for its variables, could be `value`.
fn fits(heap: &Heap, block: Block, position: usize, value: Cell) -> bool {
    let mut pending = vec![(position, value)];
    while let Some((at, value)) = pending.pop() {
        let written = block.get(at);
        let is_qualified = at == position || block.key(written) == Cell::functor(known::COLON, 2);
        let value = if is_qualified { value } else { heap.strip_module(value, known::USER).1 };
        if at != position && (written.is_var() || value == UNKNOWN) {
            continue;
        } else if block.key(written) != heap.key(value) {
            return false;
        } else if let Some((stored, actual)) = block.callable(written).zip(heap.as_compound(value)) {
            pending.extend((0..stored.arity).map(|n| (stored.first + n, heap.arg(actual, n))));
        }
    }
    true
}

/// Whether two terms agree wherever both are known. One of them is abbreviated, so the walk ends.
fn agrees(heap: &Heap, left: Cell, right: Cell, variables_agree: fn(Cell, Cell) -> bool) -> bool {
    let mut pending = vec![(heap.deref(left), heap.deref(right))];
    while let Some((left, right)) = pending.pop() {
        match heap.as_compound(left).zip(heap.as_compound(right)) {
            Some((left, right)) if left.functor() == right.functor() => {
                pending.extend((0..left.arity).map(|n| (heap.arg(left, n), heap.arg(right, n))));
            }
            _ if left == right || left == UNKNOWN || right == UNKNOWN || variables_agree(left, right) => {}
            _ => return false,
        }
    }
    true
}

fn is_like(heap: &Heap, left: Cell, right: Cell) -> bool {
    agrees(heap, left, right, |left, right| left.is_var() || right.is_var())
}

/// An error term holds a copy of its culprit, so the variables inside a compound may differ.
pub fn is_same(heap: &Heap, value: Cell, term: Cell) -> bool {
    let both_compound = value.is_compound() && term.is_compound();
    value == term || (both_compound && agrees(heap, value, term, |left, right| left.is_var() && right.is_var()))
}

fn holds(heap: &Heap, value: Cell, term: Cell) -> bool {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        if is_same(heap, value, term) {
            return true;
        }
        pending.extend(heap.as_compound(value).iter().flat_map(|&parts| heap.args(parts)).map(|&arg| heap.deref(arg)));
    }
    false
}
