//! Ties Prolog's variables to the solver's: makes them, binds the ones that become fixed, and follows unification.

use smallvec::SmallVec;

use crate::engine::Machine;
use crate::error::{Error, Result};
use crate::fd::{Int, Outcome, Solver, Stop, Var};
use crate::term::{Cell, Heap, View, tag};

/// Why posting a constraint did not succeed.
pub enum Refusal {
    Stop(Stop),
    Error(Error),
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub type Posted<T = ()> = std::result::Result<T, Refusal>;

pub struct Bridge<'a> {
    pub heap: &'a mut Heap,
    pub solver: &'a mut Solver,
    /// Terms that were found equal, to be unified after propagation.
    equal: SmallVec<[(Cell, Cell); 1]>,
}

/// Posts constraints, propagates, and binds the variables that this fixed.
#[inline]
pub fn post(m: &mut Machine, constrain: impl FnOnce(&mut Bridge) -> Posted) -> Result<bool> {
    let (heap, solver) = m.solver_to_change();
    let before = solver.bytes();
    let mut bridge = Bridge { heap, solver, equal: SmallVec::new() };
    let posted = constrain(&mut bridge);
    let (growth, is_at_rest) = (bridge.solver.bytes().saturating_sub(before), bridge.solver.is_at_rest());
    let equal = bridge.equal;
    m.reserve(growth)?;
    match posted {
        Ok(()) => Ok((is_at_rest || settle(m)?) && equal.into_iter().all(|(left, right)| m.heap.unify(left, right))),
        Err(Refusal::Stop(Stop::TooBig)) => Err(Error::out_of_memory()),
        Err(Refusal::Stop(_)) => Ok(false),
        Err(Refusal::Error(error)) => Err(error),
    }
}

fn settle(m: &mut Machine) -> Result<bool> {
    let is_consistent = complete(m, |_, solver| solver.propagate())?.is_some();
    if is_consistent {
        bind_settled(m);
    }
    Ok(is_consistent)
}

/// Sees a piece of the solver's work through its pauses. `None` if the constraints fail.
#[inline]
pub fn complete<T>(m: &mut Machine, mut work: impl FnMut(&Heap, &mut Solver) -> Outcome<T>) -> Result<Option<T>> {
    loop {
        let (heap, solver) = m.solver();
        let outcome = work(heap, solver);
        m.count_solver_work();
        match outcome {
            Ok(done) => return Ok(Some(done)),
            Err(Stop::Failed) => return Ok(None),
            Err(Stop::TooBig) => return Err(Error::out_of_memory()),
            Err(Stop::Paused) => m.poll()?,
        }
    }
}

/// Binds the variables that the solver has fixed.
pub fn bind_settled(m: &mut Machine) {
    let (heap, solver) = m.solver();
    while let Some((owner, value)) = solver.next_settled() {
        let var = owner_cell(owner);
        if heap.at(var.index()) == var {
            let value = integer_term(heap, &value);
            heap.bind_settled(var, value);
        }
    }
}

/// Tells the solver of constrained variables that a unification has bound.
pub fn follow_bindings(m: &mut Machine, vars: &[Cell]) -> Result<bool> {
    post(m, |bridge| {
        for &cell in vars {
            let Some(var) = bridge.heap.constraint(cell).map(Var) else { continue };
            let value = bridge.heap.deref(cell);
            if value.is_var() {
                let kept = bridge.constrained(value);
                bridge.solver.merge(var, kept)?;
            } else {
                bridge.solver.fix(var, &integer(bridge.heap, value)?)?;
            }
        }
        Ok(())
    })
}

pub fn owner_cell(owner: u32) -> Cell {
    Cell::pointer(tag::ATTRIBUTED, owner as usize)
}

#[inline]
pub fn as_integer(heap: &Heap, cell: Cell) -> Option<Int> {
    if let Some(value) = cell.as_small() {
        return Some(Int::Small(value));
    }
    match heap.view(cell) {
        View::Int(value) => Some(Int::Small(value)),
        View::Big(value) => Some(value.clone().into()),
        _ => None,
    }
}

pub fn integer(heap: &Heap, cell: Cell) -> Result<Int> {
    as_integer(heap, cell).ok_or_else(|| heap.expected("integer", cell))
}

/// An integer, `inf` or `sup`.
#[inline]
pub fn integer_term(heap: &mut Heap, value: &Int) -> Cell {
    match value {
        Int::Small(value) => heap.make(*value),
        Int::NegInf => heap.make("inf"),
        Int::PosInf => heap.make("sup"),
        big => heap.make(big.big()),
    }
}

impl Bridge<'_> {
    /// The solver variable of a dereferenced unbound variable, made if need be.
    #[inline]
    pub fn constrained(&mut self, cell: Cell) -> Var {
        if let Some(id) = self.heap.constraint(cell) {
            return Var(id);
        }
        let cell = self.heap.make_attributed(cell);
        let var = self.solver.new_var(Some(cell.index() as u32));
        self.heap.constrain(cell, var.0);
        var
    }

    /// The solver variable for a variable or an integer.
    #[inline]
    pub fn var(&mut self, cell: Cell) -> Posted<Var> {
        let cell = self.heap.deref(cell);
        if cell.is_var() { Ok(self.constrained(cell)) } else { Ok(self.solver.constant(&integer(self.heap, cell)?)?) }
    }

    pub fn vars(&mut self, list: Cell) -> Posted<Vec<Var>> {
        self.heap.list(list)?.into_iter().map(|cell| self.var(cell)).collect()
    }

    pub fn unify_later(&mut self, left: Cell, right: Cell) {
        self.equal.push((left, right));
    }

    /// Makes two variables one, if the solver found that it should.
    pub fn equate(&mut self, pair: Option<(Var, Var)>) -> Posted {
        let Some((left, right)) = pair else { return Ok(()) };
        match (self.solver.owner(left), self.solver.owner(right)) {
            (Some(left), Some(right)) => self.unify_later(owner_cell(left), owner_cell(right)),
            (None, _) => self.solver.merge(left, right)?,
            (_, None) => self.solver.merge(right, left)?,
        }
        Ok(())
    }
}
