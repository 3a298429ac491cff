//! Gives a clause's variables their slots, and turns its terms into patterns, arguments and expressions.

use crate::arith::Function;
use crate::atom::Atoms;
use crate::db::block::Block;
use crate::db::code::{Arg, Chain, Expr, Operation, Operator, Pat, Shape, Slot, Template};
use crate::term::{Cell, tag};

/// Patterns and expressions are matched, and dropped, by recursion.
const PATTERN_DEPTH: usize = 5 * LEVEL;
const EXPRESSION_DEPTH: usize = 24;
/// The depth that a compound takes. A list cell that starts with a variable takes one, as puzzles have long rows of them.
const LEVEL: usize = 4;

#[derive(Clone, Copy, Default)]
struct Variable {
    /// 0 until it has one.
    slot: Slot,
    occurrences: u32,
    /// Occurrences in goals that have not been analysed yet.
    remaining: u32,
    /// Its slot is written on the path to the goal being analysed.
    seen: bool,
}

pub(super) struct Terms<'a> {
    pub block: Block<'a>,
    /// Indexed by the position of the variable's own cell.
    variables: Vec<Variable>,
    /// The variables now seen, in order, so that a branch can be undone.
    seen: Vec<Cell>,
    pub size: Slot,
    ignored: Option<Slot>,
}

impl<'a> Terms<'a> {
    pub fn new(block: Block<'a>, size: Slot) -> Self {
        let mut variables = vec![Variable::default(); block.0.len()];
        for cell in block.0.iter().filter(|cell| cell.is_var()) {
            variables[cell.index()].occurrences += 1;
            variables[cell.index()].remaining += 1;
        }
        Self { block, variables, seen: Vec::new(), size, ignored: None }
    }

    pub fn new_slot(&mut self) -> Slot {
        self.size += 1;
        self.size - 1
    }

    /// A slot for values that nothing reads.
    pub fn ignored_slot(&mut self) -> Slot {
        let slot = self.ignored.unwrap_or_else(|| self.new_slot());
        *self.ignored.insert(slot)
    }

    pub fn is_void(&self, cell: Cell) -> bool {
        cell.is_var() && self.variables[cell.index()].occurrences == 1
    }

    /// The slot of a variable that already has its value.
    pub fn known_slot(&self, cell: Cell) -> Option<Slot> {
        cell.is_var().then(|| self.variables[cell.index()]).filter(|var| var.seen).map(|var| var.slot)
    }

    pub fn is_new(&self, cell: Cell) -> bool {
        cell.is_var() && self.known_slot(cell).is_none()
    }

    /// Whether every variable of the term that occurs again has its value.
    pub fn is_known(&self, term: Cell) -> bool {
        let mut known = true;
        self.block.each_variable(term, |var| known &= !self.is_new(var) || self.is_void(var));
        known
    }

    /// Makes an argument slot the home of a variable.
    pub fn adopt(&mut self, var: Cell, slot: Slot) {
        self.variables[var.index()].slot = slot;
        self.meet(var);
    }

    /// The slot of a variable, and whether this is its first occurrence on the path.
    pub fn meet(&mut self, var: Cell) -> (Slot, bool) {
        if self.variables[var.index()].slot == 0 {
            self.variables[var.index()].slot = if self.is_void(var) { self.ignored_slot() } else { self.new_slot() };
        }
        let variable = &mut self.variables[var.index()];
        let first = !std::mem::replace(&mut variable.seen, true);
        self.seen.extend(first.then_some(var));
        (variable.slot, first)
    }

    pub fn checkpoint(&self) -> usize {
        self.seen.len()
    }

    /// Forgets the variables seen since a checkpoint, and returns them.
    pub fn undo(&mut self, checkpoint: usize) -> Vec<Cell> {
        let undone = self.seen.split_off(checkpoint);
        undone.iter().for_each(|var| self.variables[var.index()].seen = false);
        undone
    }

    /// Notes that a term has been analysed.
    pub fn pass(&mut self, term: Cell) {
        self.block.each_variable(term, |var| self.variables[var.index()].remaining -= 1);
    }

    pub fn occurs_later(&self, var: Cell) -> bool {
        self.variables[var.index()].remaining > 0
    }

    pub fn arg(&mut self, term: Cell) -> Arg {
        if term.is_atomic() {
            Arg::Const(term)
        } else if term.is_compound() {
            Arg::Build(Box::new(self.template(term)))
        } else if self.is_void(term) {
            Arg::Void
        } else {
            let (slot, first) = self.meet(term);
            if first { Arg::Fresh(slot) } else { Arg::Slot(slot) }
        }
    }

    /// Copies a compound breadth first, with the copy as its own queue.
    fn template(&mut self, term: Cell) -> Template {
        let mut cells = Vec::new();
        let root = self.append(term, &mut cells);
        let mut position = 0;
        while let Some(&cell) = cells.get(position) {
            if cell.is_compound() {
                cells[position] = self.append(cell, &mut cells);
            } else if self.is_void(cell) {
                cells[position] = Cell::reference(position);
            } else if cell.is_var() {
                let (slot, first) = self.meet(cell);
                cells[position] = Template::hole(slot, first);
            }
            position += 1;
        }
        Template { root, cells: cells.into() }
    }

    fn append(&self, compound: Cell, cells: &mut Vec<Cell>) -> Cell {
        let size = if compound.is_cons() { 2 } else { self.block.key(compound).arity() + 1 };
        cells.extend_from_slice(&self.block.0[compound.index()..][..size]);
        Cell::pointer(compound.tag(), cells.len() - size)
    }

    pub fn pat(&mut self, term: Cell) -> Pat {
        self.pat_within(term, PATTERN_DEPTH)
    }

    fn pat_within(&mut self, term: Cell, depth: usize) -> Pat {
        if term.is_atomic() {
            return Pat::Const(term);
        }
        let Some(compound) = self.block.callable(term) else {
            return match self.arg(term) {
                Arg::Fresh(slot) => Pat::First(slot),
                Arg::Slot(slot) => Pat::Val(slot),
                _ => Pat::Void,
            };
        };
        let args = &self.block.0[compound.first..][..compound.arity];
        if term.is_cons() && args[0].is_var() && self.is_new(args[1]) && args[0] != args[1] {
            let ((head, new), (tail, _)) = (self.meet(args[0]), self.meet(args[1]));
            return if new { Pat::ListNew(head, tail) } else { Pat::ListOnto(head, tail) };
        }
        if let (true, &[head, tail]) = (term.is_cons(), args)
            && let (Some(head), Some(tail)) = (self.known_slot(head), self.known_slot(tail))
        {
            return Pat::ListOf(head, tail);
        }
        let checkpoint = self.checkpoint();
        let template = self.template(term);
        let Some(depth) = depth.checked_sub(if term.is_cons() && args[0].is_var() { 1 } else { LEVEL }) else {
            return Pat::Build(Box::new(template));
        };
        self.undo(checkpoint);
        let (mut new, mut others) = (Vec::new(), Vec::new());
        for (position, &arg) in (0..).zip(args) {
            match self.pat_within(arg, depth) {
                Pat::Void => {}
                Pat::First(slot) => new.push((position, slot)),
                other => others.push((position, other)),
            }
        }
        // Constants are the cheapest to match and the likeliest to fail.
        others.sort_by_key(|(_, pat)| !matches!(pat, Pat::Const(_)));
        Pat::Compound(Box::new(Shape {
            functor: self.block.key(term),
            new: new.into(),
            others: others.into(),
            template,
        }))
    }

    /// A small integer, or a known variable that may hold one.
    pub fn integer(&self, term: Cell) -> Option<Expr> {
        term.as_small().map(constant).or_else(|| Some(Expr { slot: self.known_slot(term)?, ..Expr::default() }))
    }

    /// An expression over known variables. With `constraint`, only what clpfd evaluates as `is/2` does.
    pub fn expr(&self, atoms: &Atoms, term: Cell, constraint: bool) -> Option<Expr> {
        self.expr_within(atoms, term, constraint, EXPRESSION_DEPTH)
    }

    fn expr_within(&self, atoms: &Atoms, term: Cell, constraint: bool, depth: usize) -> Option<Expr> {
        match term.tag() {
            tag::REF | tag::INT => return self.integer(term),
            tag::FLOAT => return term.as_small_float().map(float),
            _ => {}
        }
        let compound = self.block.callable(term).filter(|_| depth > 0)?;
        let name = atoms.name(compound.name);
        let operator = match (name, compound.arity) {
            ("+", 2) => Operator::Add,
            ("-", 2) => Operator::Subtract,
            ("*", 2) => Operator::Multiply,
            ("//", 2) => Operator::Quotient,
            ("div", 2) => Operator::FloorQuotient,
            ("mod", 2) => Operator::Modulo,
            ("rem", 2) => Operator::Remainder,
            ("min", 2) => Operator::Min,
            ("max", 2) => Operator::Max,
            ("^", 2) => Operator::Power,
            ("-", 1) => Operator::Negate,
            ("abs", 1) => Operator::Abs,
            ("/\\", 2) => Operator::And,
            ("\\/", 2) => Operator::Or,
            ("xor", 2) => Operator::Xor,
            ("<<", 2) => Operator::ShiftLeft,
            (">>", 2) => Operator::ShiftRight,
            ("**", 2) if !constraint => Operator::Power,
            ("/", 2) if !constraint => Operator::Divide,
            ("sqrt", 1) if !constraint => Operator::SquareRoot,
            ("pi", 0) if !constraint => return Some(float(std::f64::consts::PI)),
            (_, 1 | 2) if !constraint => Operator::Other,
            _ => return None,
        };
        let function = Function::repeatable(name, compound.arity)?;
        let operand =
            |position| self.expr_within(atoms, self.block.0[compound.first + position], constraint, depth - 1);
        let (left, right) = (operand(0)?, if compound.arity == 2 { operand(1)? } else { constant(0) });
        let is_variable = left.slot != 0 && left.offset == 0;
        let is_constant = right.slot == 0 && right.chain.is_none() && right.offset != 0;
        Some(match operator {
            Operator::Add if is_variable && is_constant => Expr { offset: right.offset, ..left },
            Operator::Subtract if is_variable && is_constant => Expr { offset: -right.offset, ..left },
            Operator::Add | Operator::Multiply if left.chain.is_none() && right.chain.is_some() => {
                apply(right, Operation { operator, function: Some(function), right: left })
            }
            _ => apply(left, Operation { operator, function: Some(function), right }),
        })
    }
}

pub(super) fn constant(offset: i64) -> Expr {
    Expr { offset, ..Expr::default() }
}

fn float(value: f64) -> Expr {
    apply(constant(value.to_bits() as i64), Operation { operator: Operator::Float, function: None, right: constant(0) })
}

fn apply(mut left: Expr, operation: Operation) -> Expr {
    let mut chain = left.chain.take().unwrap_or_else(|| Box::new(Chain::new(left)));
    chain.push(operation);
    Expr { chain: Some(chain), ..Expr::default() }
}
