//! Labeling: reads the options, and hands each solution of the solver's search to the engine.
//!
//! The search runs inside the solver and touches the heap only at a solution. If it fixes a variable that has other
//! attributes it stops there, so that their goals run, and a new labeling finishes that branch.

use super::bridge::{bind_settled, complete, integer, owner_cell};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::fd::{Branching, Int, Order, Progress, Scalar, Search, Selection, Strategy, Var};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "label(+Vars)",
        "Gives each of Vars a value, trying the leftmost variable and low values first.",
        |m| label(m, |m| (Cell::NIL, m.arg(0))),
    )
    .in_library("clpfd"),
    Builtin::new("labeling(+Options, +Vars)", "Gives each of Vars a value, in the order that Options ask for.", |m| {
        label(m, |m| (m.arg(0), m.arg(1)))
    })
    .in_library("clpfd"),
    Builtin::new("indomain(?Var)", "Gives Var each of its values, from the lowest up.", |m| {
        label(m, |m| (Cell::NIL, m.heap.new_cons(m.arg(0), Cell::NIL)))
    })
    .in_library("clpfd"),
    Builtin::new(
        "$fd_least(+Options, +Vars, +Sense, ?Cost, -Least)",
        "Least is the least Cost of any labeling, or `coroutines` if Prolog goals must run to find it.",
        least_cost,
    ),
];

/// Gives the running builtin's options and variables.
type Arguments = fn(&mut Machine) -> (Cell, Cell);

fn label(m: &mut Machine, arguments: Arguments) -> Result<bool> {
    let (option_list, list) = arguments(m);
    m.heap.list_length(option_list)?;
    let vars = finite_vars(m, list)?;
    let options = Options::read(&m.heap, option_list)?;
    if !options.counts.into_iter().all(|count| m.heap.unify(count, Cell::small(1))) {
        return Ok(false);
    }
    if !options.objectives.is_empty() {
        let [objectives, others] = [options.objectives, options.others].map(|list| m.heap.new_list(list));
        return call_library(m, "optimise", &[objectives, others, list]);
    }
    if vars.is_empty() {
        return Ok(true);
    }
    let search = m.solver_to_change().1.search(vars, options.strategy);
    next_solution(m, search, arguments)
}

fn call_library(m: &mut Machine, name: &str, args: &[Cell]) -> Result<bool> {
    let (module, goal) = (m.heap.atoms.intern("clpfd"), m.heap.new_named(name, args));
    m.call_instead(module, goal)
}

fn has_other_attributes(heap: &Heap, owner: u32) -> bool {
    heap.attributes(owner_cell(owner)) != Cell::NIL
}

fn next_solution(m: &mut Machine, search: Search, arguments: Arguments) -> Result<bool> {
    let progress = complete(m, |heap, solver| solver.resume(&search, |owner| has_other_attributes(heap, owner)))?;
    let Some(progress) = progress else { return Ok(false) };
    if search.has_alternatives() {
        m.on_backtrack(move |m| next_solution(m, search, arguments));
    }
    bind_settled(m);
    if progress == Progress::Solved {
        return Ok(true);
    }
    let (options, vars) = arguments(m);
    call_library(m, "labeling", &[options, vars])
}

fn least_cost(m: &mut Machine) -> Result<bool> {
    let [options, list, sense, cost, least] = m.args();
    let is_negated = m.heap.atom_name(sense) == Some("max");
    let (vars, strategy) = (finite_vars(m, list)?, Options::read(&m.heap, options)?.strategy);
    let known_cost = if cost.is_var() { None } else { Some(integer(&m.heap, cost)?) };
    let (heap, solver) = m.solver_to_change();
    let (Some(cost_var), None) = (heap.constraint(cost).map(Var), known_cost) else { return m.unify(least, cost) };
    let level = solver.push_level();
    let (search, mut best) = (solver.search(vars, strategy), Int::PosInf);
    let progress = loop {
        let is_watched = has_other_attributes;
        match complete(m, |heap, solver| solver.improve(&search, cost_var, &best, |owner| is_watched(heap, owner)))? {
            Some(Progress::Solved) => {
                let solver = m.solver().1;
                best = solver.value(cost_var).ok_or_else(open_objective)?;
                solver.best = Some(if is_negated { best.negated() } else { best.clone() });
            }
            other => break other,
        }
    };
    m.solver().1.undo_to(level);
    match progress {
        Some(_) => m.unify(least, "coroutines"),
        None if best == Int::PosInf => Ok(false),
        None => m.unify(least, best.big()),
    }
}

fn open_objective() -> Error {
    Error::instantiation()
        .with_help("the objective has no value after labeling; label the variables that it depends on")
}

/// The solver variables of a list of integers and variables with finite domains.
fn finite_vars(m: &mut Machine, list: Cell) -> Result<Vec<Var>> {
    let (heap, solver) = m.solver();
    let mut vars = Vec::with_capacity(heap.list_length(list)?);
    let mut infinite = None;
    for cell in heap.elements(list).filter(|cell| !cell.is_integer()) {
        match heap.constraint(cell).map(Var) {
            Some(var) if solver.is_finite(var) => vars.push(var),
            _ if cell.is_cons() => {
                return Err(heap
                    .expected("integer", cell)
                    .with_help("join the lists of variables first, with append/2"));
            }
            _ if !cell.is_var() => return Err(heap.expected("integer", cell)),
            _ => {
                infinite = Some(cell);
                break;
            }
        }
    }
    let Some(cell) = infinite else { return Ok(vars) };
    let help = "labeling needs a finite domain: give it both bounds, with `in` or `ins`";
    Err(Error::instantiation().at(cell).with_help(help))
}

#[derive(Default)]
struct Options {
    strategy: Strategy,
    objectives: Vec<Cell>,
    /// The options that are not objectives.
    others: Vec<Cell>,
    /// The arguments of `upto_in/1`: how many ground solutions an answer stands for, which here is always one.
    counts: Vec<Cell>,
}

impl Options {
    fn read(heap: &Heap, list: Cell) -> Result<Self> {
        let mut options = Self::default();
        // The options given for the selection, the order, the branching and the depth.
        let mut given: [Option<Cell>; 4] = [None; 4];
        for option in heap.elements(list) {
            let unknown = || Error::domain("labeling_option", option).at(option);
            let term = heap.as_callable(heap.bound(option)?).ok_or_else(unknown)?;
            let Strategy { selection, order, branching } = &mut options.strategy;
            let seed = |seed: Cell| heap.clamped_int(seed).map(|seed| seed as u64);
            let kind = match (heap.atoms.name(term.name), heap.args(term)) {
                ("min" | "max", [_]) => {
                    options.objectives.push(option);
                    continue;
                }
                ("leftmost", []) => choose(selection, Selection::Leftmost, 0),
                ("ff", []) => choose(selection, Selection::FewestValues, 0),
                ("ffc", []) => choose(selection, Selection::MostConstrained, 0),
                ("min", []) => choose(selection, Selection::LowestMin, 0),
                ("max", []) => choose(selection, Selection::HighestMax, 0),
                ("random_variable", &[number]) => choose(selection, Selection::Random(seed(number)?), 0),
                ("up", []) => choose(order, Order::Up, 1),
                ("down", []) => choose(order, Order::Down, 1),
                ("random_value", &[number]) => choose(order, Order::Random(seed(number)?), 1),
                ("step", []) => choose(branching, Branching::Step, 2),
                ("enum", []) => choose(branching, Branching::Enumerate, 2),
                ("bisect", []) => choose(branching, Branching::Bisect, 2),
                ("upto_ground", []) | ("upto_in", [] | [_]) => {
                    options.counts.extend(heap.args(term));
                    3
                }
                _ => return Err(unknown()),
            };
            if let Some(earlier) = given[kind].replace(option) {
                let is_repeated = heap.equal(earlier, option);
                let domain = if is_repeated { "nonrepeating_labeling_options" } else { "consistent_labeling_options" };
                return Err(Error::domain(domain, list).at(option));
            }
            options.others.push(option);
        }
        Ok(options)
    }
}

/// Makes a choice, and gives its kind.
fn choose<T>(place: &mut T, choice: T, kind: usize) -> usize {
    *place = choice;
    kind
}
