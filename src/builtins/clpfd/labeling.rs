//! Labeling: hands each solution of the solver's search to the engine.
//!
//! The search runs inside the solver and touches the heap only at a solution. If it fixes a variable that has other
//! attributes it stops there, so that their goals run, and a new labeling finishes that branch.

use super::bridge::{bind_settled, integer, integer_term, owner_cell};
use super::options::Options;
use super::settings::Settings;
use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::{Cause, Datum, Error, Result};
use crate::fd::{Best, Int, Minimiser, Outcome, Progress, Scalar, Search, Solver, Stop, Var};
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
        "$fd_least(+Options, +Vars, +Sense, ?Cost, -Result)",
        "Result is least(Cost, Values) for the cheapest labeling, late(Values) at the deadline, with `none` for no \
         values, or `coroutines` if Prolog goals must run to find it.",
        least_cost,
    ),
    Builtin::new("$fd_best(+Objective, +Values)", "Notes the best solution so far, for progress reports.", |m| {
        let [objective, values] = m.args();
        let values = m.heap.list(values)?.into_iter().filter_map(|value| integer(&m.heap, value).ok()).collect();
        m.solver().1.best = Some(Best { objective: integer(&m.heap, objective)?, values });
        Ok(true)
    }),
    Builtin::new("$fd_clock(-Microseconds)", "The time on the clock that deadlines go by.", |m| {
        let [now] = m.args();
        m.unify(now, microseconds(m))
    }),
    Builtin::new("$fd_forget_best", "Notes that an optimisation has its answer.", |m| {
        m.solver().1.best = None;
        Ok(true)
    }),
];

/// Gives the running builtin's options and variables.
type Arguments = fn(&mut Machine) -> (Cell, Cell);

fn label(m: &mut Machine, arguments: Arguments) -> Result<bool> {
    let (option_list, list) = arguments(m);
    m.heap.list_length(option_list)?;
    let vars = finite_vars(m, list)?;
    let options = Options::read(&m.heap, option_list)?;
    if !options.objectives.is_empty() || options.time_limit.is_some() {
        let [objectives, others] = [options.objectives, options.others].map(|list| m.heap.new_list(list));
        return match options.time_limit {
            Some([seconds, status]) => call_library(m, "within_time", &[seconds, status, objectives, others, list]),
            None => call_library(m, "optimise", &[objectives, others, list]),
        };
    }
    if vars.is_empty() {
        return options.count.map_or(Ok(true), |count| m.unify(count, 1_i64));
    }
    let labeling = Labeling { search: begin(m, &options, list, vars)?, deadline: deadline(m, &options), arguments };
    labeling.next_solution(m)
}

fn begin(m: &mut Machine, options: &Options, list: Cell, vars: Vec<Var>) -> Result<Search> {
    let mut strategy = options.strategy;
    // The values of one variable keep their order, which `indomain/1` and the library rely on.
    strategy.is_order_free |= vars.len() > 1 && m.state::<Settings>().is_order_free;
    let mut guide = Vec::new();
    if let Some(values) = options.guide.filter(|_| strategy.is_order_free) {
        let pairs = m.heap.elements(list).zip(m.heap.elements(values)).filter(|(cell, _)| cell.is_var());
        guide = pairs.map_while(|(_, value)| integer(&m.heap, value).ok()).collect();
    }
    Ok(Search::new(m.solver_to_change().1, vars, strategy).guided_by(guide))
}

fn deadline(m: &mut Machine, options: &Options) -> Option<i64> {
    options.deadline.and_then(|[stamp, _]| m.heap.deref(stamp).as_small())
}

fn call_library(m: &mut Machine, name: &str, args: &[Cell]) -> Result<bool> {
    let (module, goal) = (m.heap.atoms.intern("clpfd"), m.heap.new_named(name, args));
    m.call_instead(module, goal)
}

fn has_other_attributes(heap: &Heap, owner: u32) -> bool {
    heap.attributes(owner_cell(owner)) != Cell::NIL
}

/// Where a search stopped.
enum Reached {
    Solution,
    Coroutine,
    Deadline,
    /// The query must pause. The search goes on as an alternative.
    Pause,
    End,
}

/// Runs a search for as long as the query may run. It is given the test for variables that have goals waiting.
fn advance(
    m: &mut Machine,
    deadline: Option<i64>,
    mut search: impl FnMut(&mut Solver, &dyn Fn(u32) -> bool) -> Outcome<Progress>,
) -> Result<Reached> {
    let is_late = |m: &Machine| deadline.is_some_and(|deadline| microseconds(m) >= deadline);
    loop {
        let (heap, solver) = m.solver();
        let (outcome, is_at_rest) =
            (search(solver, &|owner| has_other_attributes(heap, owner)), !solver.is_propagating());
        m.count_solver_work();
        match outcome {
            Ok(Progress::Solved) => return Ok(Reached::Solution),
            Ok(Progress::Noticed) | Err(Stop::Paused) if is_late(m) => return Ok(Reached::Deadline),
            Ok(Progress::Noticed) => return Ok(Reached::Coroutine),
            Err(Stop::Failed) => return Ok(Reached::End),
            Err(Stop::TooBig) => return Err(stopped(m, Error::out_of_memory())),
            Err(Stop::Paused) => m.poll().map_err(|error| stopped(m, error))?,
        }
        if is_at_rest && m.is_pause_due() {
            return Ok(Reached::Pause);
        }
    }
}

fn microseconds(m: &Machine) -> i64 {
    m.host.uptime().as_micros() as i64
}

/// Only the message about an interrupt has a use for the best solution of a search that has been stopped.
fn stopped(m: &mut Machine, error: Error) -> Error {
    if !matches!(error.0.cause, Cause::Ball(Datum::Cell(ball)) if ball.as_atom() == Some(known::ABORTED)) {
        m.solver().1.best = None;
    }
    error
}

struct Labeling {
    search: Search,
    deadline: Option<i64>,
    arguments: Arguments,
}

impl Labeling {
    fn next_solution(mut self, m: &mut Machine) -> Result<bool> {
        let reached = advance(m, self.deadline, |solver, is_watched| self.search.resume(solver, is_watched))?;
        let (arguments, skips_free_vars) = (self.arguments, self.search.strategy().skips_free_vars);
        let is_found = matches!(reached, Reached::Solution | Reached::Coroutine);
        if matches!(reached, Reached::Pause) || (is_found && self.search.has_alternatives()) {
            m.on_backtrack(move |m| self.next_solution(m));
        }
        if is_found {
            bind_settled(m);
        }
        let name = match reached {
            Reached::End | Reached::Pause => return Ok(false),
            Reached::Solution if !skips_free_vars => return Ok(true),
            Reached::Solution => "count_solutions",
            Reached::Coroutine => "labeling",
            Reached::Deadline => {
                let (options, _) = arguments(m);
                let deadline = Options::read(&m.heap, options)?.deadline;
                return Err(Error::ball(deadline.map_or(Cell::NIL, |[_, ball]| ball)));
            }
        };
        let (options, vars) = arguments(m);
        call_library(m, name, &[options, vars])
    }
}

fn least_cost(m: &mut Machine) -> Result<bool> {
    let [options, list, _, cost, result] = m.args();
    let (vars, mut options) = (finite_vars(m, list)?, Options::read(&m.heap, options)?);
    let Some(cost) = m.heap.constraint(cost).map(Var) else {
        let least = m.heap.new_named("least", &[cost, options.guide.unwrap_or(Cell::NIL)]);
        return m.unify(result, least);
    };
    options.strategy.skips_free_vars = false;
    let level = m.solver_to_change().1.push_level();
    let search = begin(m, &options, list, vars)?;
    let minimiser = Minimiser::new(m.solver().1, search, cost);
    Optimisation { minimiser, cost, level, deadline: deadline(m, &options), best: None }.finish(m)
}

/// Nothing is collected while this lives, since no predicate is called.
struct Optimisation {
    minimiser: Minimiser,
    cost: Var,
    /// The solver's level to go back to at the end.
    level: usize,
    deadline: Option<i64>,
    /// The least cost so far, and the values that go with it.
    best: Option<(Int, Vec<Int>)>,
}

impl Optimisation {
    fn finish(mut self, m: &mut Machine) -> Result<bool> {
        let reached = loop {
            match advance(m, self.deadline, |solver, is_watched| self.minimiser.improve(solver, is_watched))? {
                Reached::Solution => self.keep_solution(m)?,
                Reached::Pause => {
                    m.on_backtrack(move |m| self.finish(m));
                    return Ok(false);
                }
                reached => break reached,
            }
        };
        let [_, _, _, _, result] = m.args();
        let (heap, solver) = m.solver();
        solver.undo_to(self.level);
        let best = self.best.map(|(cost, values)| {
            let values: Vec<Cell> = values.iter().map(|value| integer_term(heap, value)).collect();
            [integer_term(heap, &cost), heap.new_list(values)]
        });
        let found = match (reached, best) {
            (Reached::Coroutine, _) => heap.make("coroutines"),
            (Reached::Deadline, best) => {
                let values = best.map_or_else(|| heap.make("none"), |[_, values]| values);
                heap.new_named("late", &[values])
            }
            (_, Some(best)) => heap.new_named("least", &best),
            (_, None) => return Ok(false),
        };
        m.unify(result, found)
    }

    fn keep_solution(&mut self, m: &mut Machine) -> Result<()> {
        let [_, list, sense, _, _] = m.args();
        let (heap, solver) = m.solver();
        let cost = solver.value(self.cost).ok_or_else(open_objective)?;
        let value =
            |cell: Cell| heap.constraint(cell).map_or_else(|| integer(heap, cell), |var| Ok(solver.bounds(Var(var)).0));
        let values: Vec<Int> = heap.elements(list).map(value).collect::<Result<_>>()?;
        let objective = if heap.atom_name(sense) == Some("max") { cost.negated() } else { cost.clone() };
        solver.best = Some(Best { objective, values: values.clone() });
        self.best = Some((cost, values));
        Ok(())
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
