//! Domains as terms: setting them, looking at them, and their form as FD sets.

use smallvec::{SmallVec, smallvec};

use super::bridge::{Posted, Refusal, as_integer, integer, integer_term, post};
use super::fold::{Grammar, Reading, fold};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::fd::{Int, Scalar, Set, Solver, Var};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("in(?Var, +Domain)", "Var is an integer in Domain, such as `1..9` or `inf..0 \\/ 5`.", |m| {
        let [var, domain] = m.args();
        if m.heap.deref(var).is_cons() {
            return Err(m.heap.expected("integer", var).with_help("`ins` gives a domain to each variable of a list"));
        }
        restrict(m, &[var], domain, Notation::Domain)
    })
    .in_library("clpfd"),
    Builtin::new("ins(+Vars, +Domain)", "Each of Vars is an integer in Domain.", |m| {
        let [vars, domain] = m.args();
        let vars = m.heap.list(vars).map_err(|error| match m.heap.deref(vars).is_cons() {
            true => error,
            false => error.with_help("`ins` needs a list of known length; `in` gives a domain to one variable"),
        })?;
        restrict(m, &vars, domain, Notation::Domain)
    })
    .in_library("clpfd"),
    Builtin::new("in_set(?Var, +Set)", "Var is an integer in the FD set Set.", |m| {
        let [var, set] = m.args();
        restrict(m, &[var], set, Notation::FdSet)
    })
    .in_library("clpfd"),
    Builtin::new("fd_var(@Term)", "Term is a variable that clpfd constrains.", |m| {
        let [term] = m.args();
        Ok(m.heap.constraint(m.heap.deref(term)).is_some())
    })
    .in_library("clpfd"),
    Builtin::new("fd_inf(?Var, -Low)", "Low is the least value left to Var, or `inf`.", |m| {
        measure(m, |solver, var| solver.bounds(var).0, |heap, set| integer_term(heap, set.min()))
    })
    .in_library("clpfd"),
    Builtin::new("fd_sup(?Var, -High)", "High is the greatest value left to Var, or `sup`.", |m| {
        measure(m, |solver, var| solver.bounds(var).1, |heap, set| integer_term(heap, set.max()))
    })
    .in_library("clpfd"),
    Builtin::new("fd_size(?Var, -Size)", "Size is the number of values left to Var, or `sup`.", |m| {
        measure(m, Solver::size, |heap, set| integer_term(heap, &set.size()))
    })
    .in_library("clpfd"),
    Builtin::new("fd_dom(?Var, -Domain)", "Domain holds the values left to Var.", |m| {
        reflect(m, |heap, set| match set.ranges() {
            [(low, high)] => range_term(heap, low, high),
            _ => domain_term(heap, set),
        })
    })
    .in_library("clpfd"),
    Builtin::new("fd_set(?Var, -Set)", "Set is the FD set of the values left to Var.", |m| {
        reflect(m, |heap, set| fdset_term(heap, set.ranges()))
    })
    .in_library("clpfd"),
    Builtin::new("fd_degree(?Var, -Degree)", "Degree is the number of constraints posted on Var.", |m| {
        let [var, degree] = m.args();
        let (heap, solver) = m.solver_to_change();
        solver.recount();
        let count = heap.constraint(heap.deref(var)).map_or(0, |id| solver.degree(Var(id)));
        m.unify(degree, count)
    })
    .in_library("clpfd"),
    Builtin::new("range_to_fdset(+Domain, -Set)", "Set is the FD set of the integers in Domain.", |m| {
        convert(m, Notation::Domain, |heap, set| fdset_term(heap, set.ranges()))
    })
    .in_library("clpfd"),
    Builtin::new("fdset_to_range(+Set, -Domain)", "Domain holds the members of the FD set Set.", |m| {
        convert(m, Notation::FdSet, domain_term)
    })
    .in_library("clpfd"),
];

/// About what the solver and the heap need for a new variable.
const VARIABLE_BYTES: usize = 128;

fn restrict(m: &mut Machine, vars: &[Cell], set: Cell, notation: Notation) -> Result<bool> {
    let interval = small_interval(&m.heap, set).filter(|_| notation == Notation::Domain);
    if let Some((low, high)) = interval
        && vars.iter().all(|&var| m.heap.deref(var).as_small().is_some_and(|value| low <= value && value <= high))
    {
        return Ok(true);
    }
    vars.iter().filter(|&&var| !m.heap.deref(var).is_var()).try_for_each(|&var| integer(&m.heap, var).map(drop))?;
    m.reserve(vars.iter().filter(|&&var| m.heap.constraint(m.heap.deref(var)).is_none()).count() * VARIABLE_BYTES)?;
    post(m, |bridge| {
        let set = match interval {
            Some((low, high)) => Set::range(low.into(), high.into()),
            None => read_set(bridge.heap, set, notation)?,
        };
        for &var in vars {
            match as_integer(bridge.heap, var) {
                Some(value) if set.contains(&value) => {}
                _ => {
                    let var = bridge.var(var)?;
                    bridge.solver.restrict(var, &set)?;
                }
            }
        }
        Ok(())
    })
}

/// The bounds of a domain that is one range of small integers, as most are.
fn small_interval(heap: &Heap, domain: Cell) -> Option<(i64, i64)> {
    let [low, high] = heap.args_named(domain, "..")?;
    Some((heap.deref(low).as_small()?, heap.deref(high).as_small()?))
}

/// As `reflect`, for a number that the solver can give for its own variables without listing their values.
fn measure(m: &mut Machine, read: fn(&Solver, Var) -> Int, describe: fn(&mut Heap, &Set) -> Cell) -> Result<bool> {
    let [var, answer] = m.args();
    let (heap, solver) = m.solver();
    let Some(id) = heap.constraint(heap.deref(var)) else { return reflect(m, describe) };
    let number = integer_term(heap, &read(solver, Var(id)));
    m.unify(answer, number)
}

/// Unifies the second argument with a description of the values left to the first.
fn reflect(m: &mut Machine, describe: fn(&mut Heap, &Set) -> Cell) -> Result<bool> {
    let [var, answer] = m.args();
    let (heap, solver) = m.solver();
    let var = heap.deref(var);
    let values = match heap.constraint(var) {
        Some(id) => solver.values(Var(id)),
        None if var.is_var() => Set::range(Int::NegInf, Int::PosInf),
        None => Set::single(integer(heap, var)?),
    };
    let description = describe(heap, &values);
    m.unify(answer, description)
}

fn convert(m: &mut Machine, from: Notation, write: fn(&mut Heap, &Set) -> Cell) -> Result<bool> {
    let [source, target] = m.args();
    let converted = match read_set(&m.heap, source, from) {
        Ok(set) => write(&mut m.heap, &set),
        Err(Refusal::Error(error)) => return Err(error),
        Err(Refusal::Stop(_)) => return Ok(false),
    };
    m.unify(target, converted)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// Integers and `Low..High`, joined by `\/`; `\ Domain`; and `{A, B}`.
    Domain,
    /// `empty`, `from_to(Low, High)` and `split(Gap, Below, Above)`, with each finite bound in `n/1`.
    FdSet,
}

pub fn read_set(heap: &Heap, root: Cell, notation: Notation) -> Posted<Set> {
    Ok(fold(&mut Ranges { heap, root, notation }, root)?.into_iter().collect())
}

struct Ranges<'a> {
    heap: &'a Heap,
    root: Cell,
    notation: Notation,
}

enum SetOperator {
    Union,
    /// The complement of the union.
    Neither,
}

impl Ranges<'_> {
    /// An integer, or the infinity that may stand at this end.
    fn bound(&self, term: Cell, name: &str, infinity: Int) -> Result<Int> {
        let term = self.heap.bound(term)?;
        let number = match self.notation {
            Notation::Domain => Some(term),
            Notation::FdSet => self.heap.args_named(term, "n").map(|[number]| number),
        };
        let bound = number.and_then(|number| as_integer(self.heap, number));
        bound.or((self.heap.atom_name(term) == Some(name)).then_some(infinity)).ok_or_else(|| {
            match term.is_compound() {
                true => {
                    self.malformed().with_help("the bounds of a domain are not evaluated; compute them first with `is`")
                }
                false => self.malformed(),
            }
        })
    }

    fn malformed(&self) -> Error {
        let error = Error::domain(if self.notation == Notation::Domain { Self::NAME } else { "fdset" }, self.root)
            .at(self.root);
        match self.heap.as_compound(self.root).map(|compound| self.heap.atoms.name(compound.name)) {
            Some("+" | "-" | "*" | "//") => {
                error.with_help("the bounds of a domain are not evaluated; compute them first with `is`")
            }
            Some("[|]") => error.with_help("a domain lists its values with `\\/`, as in `1 \\/ 3 \\/ 5..7`"),
            _ => error,
        }
    }
}

impl Grammar for Ranges<'_> {
    type Value = SmallVec<[(Int, Int); 1]>;
    type Operator = SetOperator;
    const NAME: &'static str = "clpfd_domain";

    fn heap(&self) -> &Heap {
        self.heap
    }

    fn read(&mut self, term: Cell) -> Posted<Reading<Self::Value, SetOperator>> {
        let heap = self.heap;
        if let (Notation::Domain, Some(value)) = (self.notation, as_integer(heap, heap.bound(term)?)) {
            return Ok(Reading::Leaf(smallvec![(value.clone(), value)]));
        }
        let compound = heap.as_callable(term).ok_or_else(|| self.malformed())?;
        Ok(match (self.notation, heap.atoms.name(compound.name), heap.args(compound)) {
            (Notation::Domain, "..", &[low, high]) | (Notation::FdSet, "from_to", &[low, high]) => {
                heap.bound(high)?;
                Reading::Leaf(smallvec![(self.bound(low, "inf", Int::NegInf)?, self.bound(high, "sup", Int::PosInf)?)])
            }
            (Notation::Domain, "\\/", &[left, right]) | (Notation::FdSet, "split", &[_, left, right]) => {
                Reading::Branch(SetOperator::Union, left, right)
            }
            (Notation::Domain, ",", &[left, right]) if heap.args_named::<2>(self.root, ",").is_none() => {
                Reading::Branch(SetOperator::Union, left, right)
            }
            (Notation::Domain, "{}", &[members]) => Reading::Branch(SetOperator::Union, members, members),
            (Notation::Domain, "\\", &[domain]) => Reading::Branch(SetOperator::Neither, domain, domain),
            (Notation::FdSet, "empty", []) => Reading::Leaf(SmallVec::new()),
            _ => return Err(self.malformed().into()),
        })
    }

    fn combine(&mut self, operator: SetOperator, left: Self::Value, right: Self::Value) -> Posted<Self::Value> {
        let (mut ranges, fewer) = if left.len() < right.len() { (right, left) } else { (left, right) };
        ranges.extend(fewer);
        Ok(match operator {
            SetOperator::Union => ranges,
            SetOperator::Neither => ranges.into_iter().collect::<Set>().complement().ranges().into(),
        })
    }

    fn share(&mut self, ranges: Self::Value) -> Posted<Self::Value> {
        Ok(ranges.into_iter().collect::<Set>().ranges().into())
    }
}

fn range_term(heap: &mut Heap, low: &Int, high: &Int) -> Cell {
    let bounds = [integer_term(heap, low), integer_term(heap, high)];
    heap.new_named("..", &bounds)
}

pub fn domain_term(heap: &mut Heap, set: &Set) -> Cell {
    let mut domain = None;
    for (low, high) in set.ranges() {
        let range = if low == high { integer_term(heap, low) } else { range_term(heap, low, high) };
        domain = Some(domain.map_or(range, |domain| heap.new_named("\\/", &[domain, range])));
    }
    domain.unwrap_or_else(|| range_term(heap, &Int::ONE, &Int::ZERO))
}

/// A balanced tree, so the recursion is shallow.
fn fdset_term(heap: &mut Heap, ranges: &[(Int, Int)]) -> Cell {
    match ranges {
        [] => heap.make("empty"),
        [(low, high)] => {
            let bounds = [low, high].map(|bound| {
                let term = integer_term(heap, bound);
                if bound.is_infinite() { term } else { heap.new_named("n", &[term]) }
            });
            heap.new_named("from_to", &bounds)
        }
        _ => {
            let (below, above) = ranges.split_at(ranges.len() / 2);
            let parts = [integer_term(heap, &above[0].0.previous()), fdset_term(heap, below), fdset_term(heap, above)];
            heap.new_named("split", &parts)
        }
    }
}
