//! The options of labeling.

use crate::error::{Error, Result};
use crate::fd::{Branching, Order, Selection, Strategy};
use crate::term::{Cell, Heap};

#[derive(Default)]
pub struct Options {
    pub strategy: Strategy,
    pub objectives: Vec<Cell>,
    /// The options that are neither objectives nor `time_limit/2`.
    pub others: Vec<Cell>,
    /// The argument of `upto_in/1`: how many ground solutions an answer stands for.
    pub count: Option<Cell>,
    /// The arguments of `time_limit/2`.
    pub time_limit: Option<[Cell; 2]>,
    /// From `'$deadline'(Stamp, Ball)`, which the library makes of a time limit: when to throw what.
    pub deadline: Option<[Cell; 2]>,
    /// From `'$guide'(Values)`: a solution that the library knows of, to try first if the order is free.
    pub guide: Option<Cell>,
}

impl Options {
    pub fn read(heap: &Heap, list: Cell) -> Result<Self> {
        let mut options = Self::default();
        // The options given for the selection, the order, the branching, the depth, any order and the time.
        let mut given: [Option<Cell>; 6] = [None; 6];
        for option in heap.elements(list) {
            let unknown = || Error::domain("labeling_option", option).at(option);
            let term = heap.as_callable(heap.bound(option)?).ok_or_else(unknown)?;
            let Strategy { selection, order, branching, is_order_free, skips_free_vars } = &mut options.strategy;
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
                ("upto_ground", []) => 3,
                ("upto_in", count @ ([] | [_])) => {
                    options.count = count.first().copied();
                    choose(skips_free_vars, true, 3)
                }
                ("any_order", []) => choose(is_order_free, true, 4),
                ("time_limit", &[seconds, status]) => choose(&mut options.time_limit, Some([seconds, status]), 5),
                ("$deadline", &[stamp, ball]) => choose(&mut options.deadline, Some([stamp, ball]), 5),
                ("$guide", &[values]) => {
                    options.guide = Some(values);
                    continue;
                }
                _ => return Err(unknown()),
            };
            if let Some(earlier) = given[kind].replace(option) {
                let is_repeated = heap.equal(earlier, option);
                let domain = if is_repeated { "nonrepeating_labeling_options" } else { "consistent_labeling_options" };
                return Err(Error::domain(domain, list).at(option));
            }
            if heap.args_named::<2>(option, "time_limit").is_none() {
                options.others.push(option);
            }
        }
        if options.strategy.is_order_free && given[0].is_none() {
            options.strategy.selection = Selection::FewestValues;
        }
        Ok(options)
    }
}

/// Makes a choice, and gives its kind.
fn choose<T>(place: &mut T, choice: T, kind: usize) -> usize {
    *place = choice;
    kind
}
