//! Finds the closures in a clause, and gives each lambda among them parameters of its own.

use rustc_hash::FxHashMap;

use super::block::Block;
use super::{Db, Definition};
use crate::atom::{Atom, Atoms, known};
use crate::term::{Cell, Compound, Heap, tag};

pub(super) const LAMBDA: Cell = Cell::functor(known::LAMBDA, 2);

/// For a library predicate that only calls a goal argument: its position, and the number of arguments added to it.
pub(super) fn goal_argument(name: &str, arity: usize) -> Option<(usize, usize)> {
    Some(match (name, arity) {
        ("maplist" | "call", 2..=7) | ("foldl" | "scanl", 4..=7) => (0, arity - 1),
        ("include" | "exclude", 3) | ("partition", 4) | ("map_assoc", 2) => (0, 1),
        ("convlist" | "map_list_to_pairs" | "max_member" | "min_member" | "map_assoc" | "mapargs", 3) => (0, 2),
        ("partition", 6) => (0, 2),
        ("predsort", 3) => (0, 3),
        ("aggregate_all" | "aggregate" | "bagof" | "setof", 3) | ("limit" | "call_with_time_limit", 2) => (1, 0),
        ("time", 1) => (0, 0),
        _ => return None,
    })
}

impl Db {
    /// The number of arguments that a `meta_predicate` declaration says are added to an argument of a goal.
    pub(super) fn declared_extra(&self, module: Atom, goal: Compound, position: usize) -> Option<usize> {
        let specifiers = self.pred(self.visible(module, goal.functor())?).meta.as_ref()?;
        usize::try_from(specifiers.get(position)?.as_small()?).ok()
    }

    /// Whether the module has loaded one of the libraries with which SWI-Prolog compiles its lambdas.
    pub(super) fn compiles_lambdas(&self, atoms: &Atoms, module: Atom) -> bool {
        [(">>", 2), ("#=", 2), ("sat", 1)].into_iter().any(|(name, arity)| {
            let entry = atoms.find(name).and_then(|name| self.find(module, Cell::functor(name, arity)));
            entry.is_some_and(|id| matches!(self.pred(id).definition, Definition::Imported(_)))
        })
    }

    /// A clause or a query in which the parameters of each lambda that a goal calls occur nowhere else.
    ///
    /// A variable inside a parameter, as in `[Key-_]>>true`, is renamed only where SWI-Prolog compiles lambdas.
    /// Elsewhere programs rely on its binding to select elements.
    pub fn with_own_parameters(&self, heap: &mut Heap, module: Atom, term: Cell) -> Cell {
        let variables = heap.new_list(heap.variables(term));
        let mut cells = vec![heap.new_cons(variables, term)];
        if heap.export_as_tree(&mut cells).shared {
            return term;
        }
        let lambdas = self.called_lambdas(&heap.atoms, module, Block(&cells));
        if lambdas.is_empty() {
            return term;
        }
        // With every variable's own cell outside the term, an occurrence can be changed by itself.
        let all: Vec<usize> = (0..cells.len()).filter(|&position| cells[position].is_var()).collect();
        rename(&mut cells, &all);
        let renames_patterns = self.compiles_lambdas(&heap.atoms, module);
        for lambda in lambdas {
            let own = parameters(Block(&cells), lambda, renames_patterns);
            let mut occurrences = variable_positions(Block(&cells), lambda);
            occurrences.retain(|&position| own.contains(&cells[position]));
            rename(&mut cells, &occurrences);
        }
        let copy = heap.import(&cells);
        let [copied_variables, copy] = heap.pair(copy.index());
        heap.unify_unchecked(copied_variables, variables);
        copy
    }

    /// The positions of the lambdas that are closures of goals, outermost first.
    fn called_lambdas(&self, atoms: &Atoms, module: Atom, block: Block) -> Vec<usize> {
        let goals = block.0.iter().filter(|cell| cell.tag() == tag::STRUCT).filter_map(|&cell| block.callable(cell));
        let arguments = goals.flat_map(|goal| (0..goal.arity).map(move |position| (goal, position)));
        let called = arguments.filter(|&(goal, position)| {
            block.key(block.0[goal.first + position]) == LAMBDA
                && (goal_argument(atoms.name(goal.name), goal.arity).is_some_and(|(known, _)| known == position)
                    || self.declared_extra(module, goal, position).is_some())
        });
        called.map(|(goal, position)| goal.first + position).collect()
    }
}

/// The variables among the parameters of the lambda at a position, unless it lists them as free.
fn parameters(block: Block, lambda: usize, looks_inside: bool) -> Vec<Cell> {
    let (mut list, mut free) = (block.0[lambda].index() + 1, Vec::new());
    if block.key(block.0[list]) == Cell::functor(known::SLASH, 2) {
        let first = block.0[list].index() + 1;
        block.each_variable(block.0[first], |var| free.push(var));
        list = first + 1;
    }
    let mut own = Vec::new();
    while block.0[list].is_cons() {
        let parameter = block.0[block.0[list].index()];
        if looks_inside || parameter.is_var() {
            block.each_variable(parameter, |var| own.extend(Some(var).filter(|var| !free.contains(var))));
        }
        list = block.0[list].index() + 1;
    }
    own
}

fn variable_positions(block: Block, start: usize) -> Vec<usize> {
    let (mut pending, mut found) = (vec![start], Vec::new());
    while let Some(position) = pending.pop() {
        match block.callable(block.0[position]) {
            Some(compound) => pending.extend(compound.first..compound.first + compound.arity),
            None => found.extend(block.0[position].is_var().then_some(position)),
        }
    }
    found
}

/// Replaces the variables at these positions by new ones.
fn rename(cells: &mut Vec<Cell>, positions: &[usize]) {
    let mut renamed = FxHashMap::default();
    for &position in positions {
        cells[position] =
            *renamed.entry(cells[position]).or_insert_with(|| *cells.push_mut(Cell::reference(cells.len())));
    }
}
