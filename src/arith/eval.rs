//! Evaluating a term.
//!
//! Small expressions are evaluated by recursion on a fixed budget. What is left when that runs out goes to a loop
//! with its own stack, which remembers values so that sharing costs nothing and a cycle is found.
//! Arguments are evaluated last to first, before their function is looked up, which decides the error raised.

use dashu_int::ops::BitTest;
use rustc_hash::FxHashMap;

use super::functions::Body;
use super::{Context, Function, Rounding};
use crate::atom::known;
use crate::error::{Datum, Error, Result};
use crate::number::Number;
use crate::term::{Cell, Compound, Heap, View};

/// How many compounds of one expression are evaluated by recursion.
const RECURSION_BUDGET: usize = 64;
/// How many compounds the loop evaluates before it starts to remember their values.
const FORGETFUL_STEPS: usize = 10_000;

enum Task {
    Evaluate(Cell),
    /// The values of the term's arguments are on top of the stack, the first one uppermost.
    Apply(Cell, Compound),
    Restore(Rounding),
}

impl Context {
    #[inline]
    pub fn eval(&mut self, heap: &Heap, term: Cell) -> Result<Number> {
        self.eval_within(heap, term, &mut { RECURSION_BUDGET })
    }

    #[inline(always)]
    fn eval_within(&mut self, heap: &Heap, term: Cell, budget: &mut usize) -> Result<Number> {
        let term = heap.deref(term);
        term.as_small().map_or_else(|| self.eval_term(heap, term, budget), |value| Ok(Number::Int(value)))
    }

    fn eval_term(&mut self, heap: &Heap, term: Cell, budget: &mut usize) -> Result<Number> {
        let Some(compound) = operation(heap, term) else { return self.eval_leaf(heap, term) };
        match self.function(compound.name, compound.arity) {
            Some(function) if *budget > 0 && compound.arity == 2 => {
                *budget -= 1;
                let y = self.eval_within(heap, heap.at(compound.first + 1), budget)?;
                if compound.name == known::BIT_AND
                    && let Some(bits) = masked_bits(heap, heap.at(compound.first), &y)
                {
                    return Ok(bits);
                }
                let x = self.eval_within(heap, heap.at(compound.first), budget)?;
                self.apply(function, &[x, y])
            }
            Some(function) if *budget > 0 && compound.arity == 1 => {
                *budget -= 1;
                let x = self.eval_within(heap, heap.at(compound.first), budget)?;
                self.apply(function, &[x])
            }
            _ => {
                let rounding = self.floats.rounding;
                let value = self.eval_in_loop(heap, term);
                self.floats.rounding = rounding;
                value
            }
        }
    }

    #[cold]
    fn eval_in_loop(&mut self, heap: &Heap, whole: Cell) -> Result<Number> {
        let (mut tasks, mut values) = (vec![Task::Evaluate(whole)], Vec::new());
        // `None` marks a term whose evaluation has begun.
        let mut seen: FxHashMap<(Cell, Rounding), Option<Number>> = FxHashMap::default();
        let (mut steps, mut bytes_held) = (0, 0);
        while let Some(task) = tasks.pop() {
            let value = match task {
                Task::Evaluate(term) => match operation(heap, term) {
                    None => self.eval_leaf(heap, term)?,
                    Some(compound) => {
                        steps += 1;
                        let key = (term, self.floats.rounding);
                        match (steps > FORGETFUL_STEPS).then(|| seen.get(&key)) {
                            Some(Some(Some(value))) => value.clone(),
                            Some(Some(None)) => {
                                return Err(Error::wrong_type("expression", whole).with_message("cyclic term"));
                            }
                            unseen => {
                                if unseen.is_some() {
                                    seen.insert(key, None);
                                }
                                self.plan(heap, term, compound, &mut tasks)?;
                                continue;
                            }
                        }
                    }
                },
                Task::Apply(term, compound) => {
                    let value = match self.lookup(compound.name, compound.arity) {
                        Some(function) => self.apply_to_top(function, &mut values, &mut bytes_held)?,
                        None => return Err(not_evaluable(term, compound)),
                    };
                    if let Some(slot) = seen.get_mut(&(term, self.floats.rounding)) {
                        bytes_held += value.extra_bytes();
                        *slot = Some(value.clone());
                    }
                    value
                }
                Task::Restore(rounding) => {
                    self.floats.rounding = rounding;
                    continue;
                }
            };
            bytes_held += value.extra_bytes();
            if bytes_held > self.max_bytes {
                return Err(Error::out_of_memory());
            }
            values.push(value);
        }
        values.pop().ok_or_else(Error::instantiation)
    }

    /// Adds the tasks that evaluate a compound.
    fn plan(&mut self, heap: &Heap, term: Cell, compound: Compound, tasks: &mut Vec<Task>) -> Result<()> {
        tasks.push(Task::Apply(term, compound));
        if let Some(Body::RoundToward) = self.lookup(compound.name, compound.arity).map(Function::body) {
            let mode = heap.arg(compound, 1);
            let rounding = Rounding::named(heap.atoms.name(heap.atom(mode)?));
            tasks.extend([Task::Restore(self.floats.rounding), Task::Evaluate(heap.arg(compound, 0))]);
            self.floats.rounding = rounding.ok_or_else(|| Error::domain("round", mode))?;
        } else {
            tasks.extend(heap.args(compound).iter().map(|&arg| Task::Evaluate(heap.deref(arg))));
        }
        Ok(())
    }

    /// Takes the function's arguments off the stack and gives its value.
    fn apply_to_top(&mut self, function: Function, values: &mut Vec<Number>, bytes_held: &mut usize) -> Result<Number> {
        let only_rounds = matches!(function.body(), Body::RoundToward);
        let first = values.len() - if only_rounds { 1 } else { function.arity() };
        let args = &mut values[first..];
        args.reverse();
        *bytes_held -= args.iter().map(Number::extra_bytes).sum::<usize>();
        let value = if only_rounds { Ok(args[0].clone()) } else { self.apply(function, args) };
        values.truncate(first);
        value
    }

    fn eval_leaf(&mut self, heap: &Heap, term: Cell) -> Result<Number> {
        match heap.view(term) {
            View::Int(value) => Ok(Number::Int(value)),
            View::Float(value) => Ok(Number::Float(value)),
            View::Big(_) | View::Ratio(_) => heap.number(term),
            View::Atom(name) if name != known::NIL => match self.function(name, 0) {
                Some(function) => self.apply(function, &[]),
                None => Err(not_evaluable(term, Compound { name, arity: 0, first: 0 })),
            },
            View::String(text) => only_code(text).ok_or_else(|| not_one_character(term)),
            View::Compound(list) if heap.arg(list, 1) == Cell::NIL => {
                let element = heap.arg(list, 0);
                let code = element.as_small().filter(|code| (0..=char::MAX as i64).contains(code)).map(Number::Int);
                code.or_else(|| only_code(heap.atom_name(element)?)).ok_or_else(|| heap.expected("character", element))
            }
            View::Compound(_) => Err(not_one_character(term)),
            View::Var | View::Atom(_) | View::Handle(..) => Err(heap.expected("evaluable", term)),
        }
    }
}

/// The term as a function applied to arguments. A list is not one: it stands for a character code.
#[inline(always)]
fn operation(heap: &Heap, term: Cell) -> Option<Compound> {
    if term.is_cons() { None } else { heap.as_compound(term) }
}

/// The value of `Big >> Distance /\ Mask` for a small mask, without the rest of the shifted number.
fn masked_bits(heap: &Heap, shifted: Cell, mask: &Number) -> Option<Number> {
    let [big, distance] = heap.args_named(shifted, ">>")?;
    let (View::Big(big), &Number::Int(mask @ 0..)) = (heap.view(big), mask) else { return None };
    let (big, lowest) = (big.as_ubig()?, usize::try_from(distance.as_small()?).ok()?);
    let is_set = |bit: &usize| mask >> bit & 1 == 1 && big.bit(lowest.saturating_add(*bit));
    Some(Number::Int((0..mask.bit_len()).filter(is_set).map(|bit| 1 << bit).sum()))
}

fn only_code(text: &str) -> Option<Number> {
    let mut chars = text.chars();
    chars.next().filter(|_| chars.as_str().is_empty()).map(|char| Number::Int(char as i64))
}

fn not_evaluable(term: Cell, compound: Compound) -> Error {
    Error::wrong_type("evaluable", Datum::indicator(compound.name, compound.arity)).at(term)
}

fn not_one_character(term: Cell) -> Error {
    Error::compound("type_error", [Cell::NIL.into(), term.into()])
        .with_message("a list or string in arithmetic must hold one character")
        .at(term)
}
