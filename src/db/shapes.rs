//! Gives control constructs that are built at run time the speed of clause bodies.
//!
//! The shape of `(foo(X, 1), Y is X * 2)` is `(foo(_, _), _ is _ * _)`. Each shape gets a hidden predicate with that body,
//! and a construct is run by calling it on the terms that fill the gaps.

use rustc_hash::FxHashMap;

use super::Db;
use super::code::PredId;
use crate::atom::{Atom, known};
use crate::term::{Cell, Heap};

/// Shapes are walked by recursion, so they are kept small.
const MOST_CELLS: usize = 256;
/// Hidden predicates are never freed. Constructs of any further shape are interpreted.
const MOST_SHAPES: usize = 2048;
const GAP: Cell = Cell::reference(0);

#[derive(Default)]
pub(super) struct Shapes {
    known: FxHashMap<Box<[Cell]>, PredId>,
    /// The shape of the latest construct: its functors, atoms and gaps in prefix order.
    latest: Vec<Cell>,
}

impl Db {
    /// The predicate that runs `goal` in `module` when it is called on what this adds to `args`.
    /// `None` if the goal is to be interpreted, which is also how its faults are found.
    pub fn shaped_call(&mut self, heap: &mut Heap, module: Atom, goal: Cell, args: &mut Vec<Cell>) -> Option<PredId> {
        let Shapes { known, latest } = &mut self.shapes;
        latest.clear();
        latest.extend([Cell::functor(known::COLON, 2), Cell::atom(module)]);
        Walk { heap, shape: latest, args }.goal(goal)?;
        if let Some(&id) = known.get(&latest[..]) {
            return Some(id);
        } else if known.len() >= MOST_SHAPES {
            return None;
        }
        let (shape, mut gaps): (Box<[Cell]>, _) = (latest[..].into(), Vec::new());
        let body = build(heap, &mut shape.iter().copied(), &mut gaps)?;
        let id = self.add_hidden(heap, &gaps, body)?;
        self.shapes.known.insert(shape, id);
        Some(id)
    }
}

struct Walk<'a> {
    heap: &'a Heap,
    shape: &'a mut Vec<Cell>,
    args: &'a mut Vec<Cell>,
}

impl Walk<'_> {
    fn goal(&mut self, goal: Cell) -> Option<()> {
        let goal = self.heap.deref(goal);
        let Some(called) = self.heap.as_compound(goal) else {
            // The tracer has to see the goals after `trace`, and it does not see those that run in a clause's frame.
            match goal.as_atom() {
                Some(known::NIL | known::TRACE) => return None,
                Some(_) => self.shape.push(goal),
                None => self.gap(Some(goal).filter(|goal| goal.is_var())?),
            }
            return Some(());
        };
        if self.shape.len() + called.arity > MOST_CELLS {
            return None;
        }
        self.shape.push(called.functor());
        match (called.name, self.heap.args(called)) {
            (known::COMMA | known::SEMICOLON | known::BAR | known::ARROW | known::SOFT_ARROW, &[first, second])
            | (known::FORALL, &[first, second]) => {
                self.goal(first)?;
                self.goal(second)?;
            }
            (known::NOT_PROVABLE, &[inner]) => self.goal(inner)?,
            (known::COLON, &[module, inner]) if self.heap.deref(module).is_atom() => {
                self.shape.push(self.heap.deref(module));
                self.goal(inner)?;
            }
            (known::FINDALL, &[template, inner, list]) => {
                self.gap(template);
                self.goal(inner)?;
                self.gap(list);
            }
            (known::IS | known::LESS | known::GREATER | known::AT_MOST | known::AT_LEAST, &[left, right])
            | (known::EQUAL | known::UNEQUAL, &[left, right]) => {
                self.expression(left);
                self.expression(right);
            }
            (_, args) => args.iter().for_each(|&arg| self.gap(arg)),
        }
        Some(())
    }

    fn expression(&mut self, term: Cell) {
        let operation = self.heap.as_compound(term).filter(|_| self.shape.len() < MOST_CELLS);
        match operation.map(|operation| (operation.name, self.heap.args(operation))) {
            Some((
                name @ (known::PLUS | known::MINUS | known::STAR | known::DOUBLE_SLASH | known::MOD),
                &[left, right],
            )) => {
                self.shape.push(Cell::functor(name, 2));
                self.expression(left);
                self.expression(right);
            }
            _ => self.gap(term),
        }
    }

    #[inline]
    fn gap(&mut self, term: Cell) {
        self.shape.push(GAP);
        self.args.push(term);
    }
}

/// The term of a shape, with a new variable in each gap.
fn build(heap: &mut Heap, shape: &mut impl Iterator<Item = Cell>, gaps: &mut Vec<Cell>) -> Option<Cell> {
    Some(match shape.next()? {
        GAP => *gaps.push_mut(heap.new_var()),
        atom if atom.is_atom() => atom,
        functor => {
            let args: Option<Vec<Cell>> = (0..functor.arity()).map(|_| build(heap, shape, gaps)).collect();
            heap.new_compound(functor.name(), &args?)
        }
    })
}
