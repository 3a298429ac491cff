//! Lifts goal arguments out of a clause into hidden predicates, so that they are analysed once like any other body.
//!
//! A lambda given to `maplist/3`, or a conjunction given to `aggregate_all/3`, would otherwise be copied or interpreted
//! at every call. The stored clause is left as it was written; only the analyser sees the replacement.

use rustc_hash::{FxHashMap, FxHashSet};

use super::block::Block;
use super::body::NewClause;
use super::code::PredId;
use super::lambdas::{LAMBDA, goal_argument};
use super::source::{Form, Source};
use super::{Db, Definition};
use crate::atom::{Atom, known};
use crate::term::{Cell, Compound, Heap, Stored, tag};

/// A goal with more variables than this is left to be interpreted.
const MOST_VARIABLES: usize = 64;

struct Lifter<'a> {
    db: &'a mut Db,
    heap: &'a mut Heap,
    module: Atom,
    /// The clause's cells, with replacements appended.
    cells: Vec<Cell>,
    /// Where a copy of the clause starts on the heap.
    base: usize,
    /// The variables that the clause may bind: those that occur outside lambdas, or are free in one.
    bindable: FxHashSet<Cell>,
}

impl Db {
    /// The clause with its goal arguments replaced, if it has any. Every goal keeps its position.
    pub(super) fn lift_goal_arguments(&mut self, heap: &mut Heap, module: Atom, source: &Source) -> Option<Source> {
        let arguments = self.goal_arguments(heap, module, source);
        if arguments.is_empty() {
            return None;
        }
        let base = heap.top();
        heap.import(&source.cells);
        let bindable = bindable_variables(heap, base, &arguments);
        let mut lifter = Lifter { db: self, heap, module, cells: source.cells.to_vec(), base, bindable };
        for (position, extra) in arguments {
            if extra == 0 {
                lifter.lift_body(position)
            } else {
                lifter.lift_lambda(position, extra)
            };
        }
        let cells = lifter.cells.into();
        heap.truncate(base);
        Some(Source { cells, ..source.clone() })
    }

    /// Adds a predicate of one clause. It goes into a library module, so that messages point at the user's goal and not
    /// at a clause with no text.
    pub(super) fn add_hidden(&mut self, heap: &mut Heap, args: &[Cell], body: Cell) -> Option<PredId> {
        // A file that is loaded again finds the hidden predicates of the last time.
        let parts = heap.new_partial_list(args.iter().copied(), body);
        let mut cells = vec![parts];
        heap.export_as_tree(&mut cells);
        let key = Stored { cells: cells.into() };
        if let Some(&id) = self.lifted.get(&key) {
            return Some(id);
        }
        let name = heap.atoms.intern(&format!("$goal{}", self.code.entries.len()));
        let head = heap.new_callable(name, args);
        let clause = heap.new_compound(known::NECK, &[head, body]);
        let clause = NewClause::new(heap, clause, known::LIFTED).ok()?;
        self.make_library(&mut heap.atoms, known::LIFTED);
        let id = self.intern(&mut heap.atoms, known::LIFTED, name, args.len());
        self.pred_mut(id).definition = Definition::Clauses;
        self.add_clause(heap, id, &clause, None, false).ok()?;
        self.bytes += key.bytes();
        self.lifted.insert(key, id);
        Some(id)
    }

    /// The position of each goal argument, and the number of arguments that its caller adds.
    fn goal_arguments(&self, heap: &Heap, module: Atom, source: &Source) -> Vec<(usize, usize)> {
        let (block, mut found) = (Block(&source.cells), Vec::new());
        let mut pending = if source.form == Form::Fact { vec![] } else { vec![source.body_position()] };
        while let Some(position) = pending.pop() {
            let Some(goal) = block.callable(block.0[position]) else { continue };
            let name = heap.atoms.name(goal.name);
            match (name, goal.arity) {
                ("," | ";" | "->" | "*->", 2) | ("\\+" | "once", 1) => {
                    pending.extend(goal.first..goal.first + goal.arity)
                }
                ("findall", 3) => pending.push(goal.first + 1),
                ("forall", 2) if !self.is_redefined(module, goal.functor()) => {
                    pending.extend([goal.first, goal.first + 1])
                }
                _ if let Some((position, extra)) = goal_argument(name, goal.arity)
                    && !self.is_redefined(module, goal.functor()) =>
                {
                    found.push((goal.first + position, extra))
                }
                _ => {
                    let is_lambda = |&position: &usize| block.key(block.0[goal.first + position]) == LAMBDA;
                    let lambdas =
                        (0..goal.arity).filter(is_lambda).filter(|_| self.compiles_lambdas(&heap.atoms, module));
                    found.extend(lambdas.filter_map(|position| {
                        Some((
                            goal.first + position,
                            self.declared_extra(module, goal, position).filter(|&extra| extra > 0)?,
                        ))
                    }));
                }
            }
        }
        found
    }
}

fn bindable_variables(heap: &Heap, base: usize, arguments: &[(usize, usize)]) -> FxHashSet<Cell> {
    let (clause, mut counts) = (Block(heap.slice(0, heap.top())), FxHashMap::<Cell, usize>::default());
    clause.each_variable(heap.at(base), |var| *counts.entry(var).or_default() += 1);
    for [head, body] in arguments.iter().filter_map(|&(position, _)| heap.args_named(heap.at(base + position), ">>")) {
        let [_, parameters] = heap.args_of(head, known::SLASH).unwrap_or([Cell::NIL, head]);
        // Parameters that are not a list yet may turn out to name free variables.
        for copied in [parameters, body].into_iter().filter(|_| heap.is_list(parameters)) {
            clause.each_variable(copied, |var| *counts.entry(var).or_default() -= 1);
        }
    }
    counts.into_iter().filter(|&(_, count)| count > 0).map(|(var, _)| var).collect()
}

impl Lifter<'_> {
    /// `Vars^(A, B)` becomes `Vars^hidden(AllVariables...)`.
    fn lift_body(&mut self, mut position: usize) -> Option<()> {
        let mut goal = self.heap.as_compound(self.term(position))?;
        while goal.functor() == Cell::functor(known::CARET, 2) {
            position = goal.first + 1 - self.base;
            goal = self.heap.as_compound(self.term(position))?;
        }
        let is_control =
            matches!(goal, Compound { name: known::COMMA | known::SEMICOLON | known::ARROW, arity: 2, .. });
        let body = Some(self.term(position)).filter(|&body| is_control && self.is_fixed(body))?;
        let variables = self.heap.variables(body);
        self.cells[position] = self.define(&variables, &[], body)?;
        Some(())
    }

    /// A lambda is copied before each call. Variables that occur only in it are new in the hidden clause anyway, so
    /// only those that it shares with the rest of the clause are copied, and only until they are found ground.
    fn lift_lambda(&mut self, position: usize, extra: usize) -> Option<()> {
        let [head, body] = self.heap.args_named(self.term(position), ">>")?;
        let [free, parameters] = self.heap.args_of(head, known::SLASH).unwrap_or([Cell::NIL, head]);
        let parameters = self.heap.list(parameters).ok().filter(|parameters| parameters.len() == extra)?;
        let free = Some(self.heap.variables(free)).filter(|_| self.is_fixed(body))?;
        let mut shared = self.heap.variables(self.term(position));
        shared.retain(|var| self.bindable.contains(var) && !free.contains(var));
        if shared.is_empty() {
            self.cells[position] = self.define(&free, &parameters, body)?;
            return Some(());
        }
        if free.len() + shared.len() > MOST_VARIABLES {
            return None;
        }
        let [is_ground, given] = [self.heap.new_var(), self.heap.new_var()];
        let own = self.heap.new_compound(known::CALL, &shared);
        let (test, same) =
            (self.heap.new_named("nonvar", &[is_ground]), self.heap.new_compound(known::UNIFY, &[given, own]));
        let kept = self.heap.new_list(free.iter().copied());
        let branches = [
            self.heap.new_compound(known::ARROW, &[test, same]),
            self.heap.new_named("$copy_unless_ground", &[is_ground, kept, given, own]),
        ];
        let prologue = self.heap.new_compound(known::SEMICOLON, &branches);
        let name = self.add_hidden(&[&[is_ground, given], &free[..], &parameters[..]].concat(), prologue, body)?;
        let captured = self.append(known::CALL, &self.in_block(&shared));
        let new_var = Cell::reference(self.cells.len() + 1);
        self.cells[position] = self.closure(name, &[&[new_var, captured], &self.in_block(&free)[..]].concat());
        Some(())
    }

    fn is_fixed(&self, body: Cell) -> bool {
        Block(self.heap.slice(0, self.heap.top())).is_fixed_goal(body)
    }

    fn term(&self, position: usize) -> Cell {
        self.heap.at(self.base + position)
    }

    /// Adds a hidden predicate whose first arguments are variables of the clause, and gives the closure that calls it.
    fn define(&mut self, variables: &[Cell], parameters: &[Cell], body: Cell) -> Option<Cell> {
        let head = (variables.len() <= MOST_VARIABLES).then(|| [variables, parameters].concat())?;
        let name = self.add_hidden(&head, Cell::TRUE, body)?;
        Some(self.closure(name, &self.in_block(variables)))
    }

    fn add_hidden(&mut self, args: &[Cell], prologue: Cell, body: Cell) -> Option<Atom> {
        let body = self.heap.qualify(self.module, body);
        let body = self.heap.new_compound(known::COMMA, &[prologue, body]);
        self.db.add_hidden(self.heap, args, body).map(|id| self.db.pred(id).name)
    }

    fn in_block(&self, variables: &[Cell]) -> Vec<Cell> {
        variables.iter().map(|var| Cell::reference(var.index() - self.base)).collect()
    }

    fn closure(&mut self, name: Atom, args: &[Cell]) -> Cell {
        let goal = if args.is_empty() { Cell::atom(name) } else { self.append(name, args) };
        self.append(known::COLON, &[Cell::atom(known::LIFTED), goal])
    }

    fn append(&mut self, name: Atom, args: &[Cell]) -> Cell {
        self.cells.push(Cell::functor(name, args.len()));
        self.cells.extend_from_slice(args);
        Cell::pointer(tag::STRUCT, self.cells.len() - args.len() - 1)
    }
}
