//! Constraints that follow from several of a model's own together, and prune more than those do one by one.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::copy::Model;
use crate::fd::agenda::flag;
use crate::fd::propagators::Tour;
use crate::fd::{Constraint, Int, Linear, Outcome, Relation, Rows, Scalar, Set, Solver, Strength, Sum, Var};

/// Only weights and values below this magnitude are looked at.
const LARGEST: i64 = 1 << 24;

fn small(value: &Int) -> Option<i64> {
    value.inline().filter(|value| value.abs() < LARGEST)
}

impl Model {
    /// Posts the implied constraints, at a fixpoint.
    pub fn strengthen(&mut self) -> Outcome {
        let solver = &mut self.solver;
        let required = (0..).zip(&solver.constraints).filter_map(|(id, constraint)| match constraint {
            Constraint::Linear(linear @ Linear { truth: None, .. })
                if linear.relation != Relation::NotZero && !solver.store.agenda.has(id, flag::DEAD) =>
            {
                Some((solver.simplified(linear.sum()), linear.relation))
            }
            _ => None,
        });
        let sums: Vec<(Sum, Relation)> = required.filter(|(sum, _)| sum.terms.len() > 1).collect();
        for (sum, relation) in &sums {
            solver.work += 20 * sum.terms.len() as u64;
            if *relation == Relation::Zero {
                list_combinations(solver, sum)?;
            }
            bound_tour(solver, sum, *relation)?;
        }
        fill_bins(solver, &sums)
    }
}

fn constraints_on(solver: &Solver, var: Var) -> impl Iterator<Item = &Constraint> {
    /// Those of a variable in very many constraints are not all looked at.
    const MOST: usize = 200;
    solver.attached(var).take(MOST).map(|id| &solver.constraints[id as usize])
}

/// For a sum of distinct variables, as in kakuro: the values that they take are one of the sets with that total.
fn list_combinations(solver: &mut Solver, sum: &Sum) -> Outcome {
    const MOST_VALUES: usize = 12;
    let (vars, weight): (Vec<Var>, _) = (sum.terms.iter().map(|term| term.1).collect(), &sum.terms[0].0);
    let is_plain = |term: &(Int, Var)| term.0 == *weight && solver.store.count(term.1) <= MOST_VALUES as u64;
    let has_all =
        |it: &Constraint| matches!(it, Constraint::Distinct(it) if vars.iter().all(|var| it.vars.contains(var)));
    if !(3..MOST_VALUES).contains(&vars.len())
        || !sum.terms.iter().all(is_plain)
        || !constraints_on(solver, vars[0]).any(has_all)
    {
        return Ok(());
    }
    let values: Vec<Int> =
        vars.iter().fold(Set::default(), |all, &var| all.union(solver.values(var))).members().collect();
    if values.len() > MOST_VALUES {
        return Ok(());
    }
    let row = |set: u32| (0..values.len()).map(|at| Int::Small((set >> at & 1).into())).collect::<Vec<Int>>();
    let total =
        |row: &[Int]| row.iter().zip(&values).fold(Int::ZERO, |total, (bit, value)| total.plus(&bit.times(value)));
    let sets = (0..1 << values.len()).filter(|set: &u32| set.count_ones() as usize == vars.len());
    let rows: Vec<Vec<Int>> = sets.map(row).filter(|row| total(row).times(weight) == sum.constant.negated()).collect();
    let is_used: Vec<Var> = values.iter().map(|_| solver.new_var(None)).collect();
    solver.work += 4 << values.len();
    solver.post_cardinality(vars, values.into_iter().zip(is_used.iter().copied()).collect(), false)?;
    solver.post_table(is_used, Rc::new(Rows::new(rows)))
}

/// A variable whose value picks that of `leg` from a list of integers, and the pairs of their values.
fn picker_of(solver: &Solver, leg: Var) -> Option<(Var, Vec<(i64, i64)>)> {
    constraints_on(solver, leg).find_map(|constraint| match constraint {
        Constraint::Element(element) if element.value == leg => {
            let pairs = (1..).zip(&element.items).map(|(at, &item)| Some((at, small(&solver.value(item)?)?)));
            Some((element.index, pairs.collect::<Option<_>>()?))
        }
        Constraint::Table(table) => {
            let open: Vec<usize> = (0..table.vars.len()).filter(|&at| !solver.store.is_fixed(table.vars[at])).collect();
            let &[first, second] = &open[..] else { return None };
            let (key, value) = if table.vars[second] == leg { (first, second) } else { (second, first) };
            let pairs = solver.possible_rows(table).into_iter().map(|row| small(&row[key]).zip(small(&row[value])));
            Some((table.vars[key], pairs.collect::<Option<_>>()?))
        }
        _ => None,
    })
}

/// For a sum of the legs of a circuit: it is at least what the shortest tour can be.
fn bound_tour(solver: &mut Solver, sum: &Sum, relation: Relation) -> Outcome {
    let circuit = sum.terms.iter().take(3).find_map(|term| {
        constraints_on(solver, picker_of(solver, term.1)?.0).find_map(|constraint| match constraint {
            Constraint::Distinct(it) if it.strength == Strength::Circuit => Some((it.vars.clone(), term.0.sign())),
            _ => None,
        })
    });
    let Some((successors, sign)) = circuit.filter(|(vars, _)| Tour::SIZES.contains(&vars.len())) else { return Ok(()) };
    let sum = if relation == Relation::Zero { sum.clone().scaled(&sign.into()) } else { sum.clone() };
    let (count, mut rest) = (successors.len(), Sum::from(sum.constant.clone()));
    let (mut costs, mut is_costed) = (vec![0; count * count], vec![false; count]);
    for (weight, leg) in &sum.terms {
        let picker = picker_of(solver, *leg).zip(small(weight).filter(|weight| weight.abs() < 1 << 10));
        let node = picker.as_ref().and_then(|((picker, _), _)| successors.iter().position(|var| var == picker));
        let (Some(node), Some(((_, pairs), weight))) = (node.filter(|&node| !is_costed[node]), picker) else {
            rest.terms.push((weight.clone(), *leg));
            continue;
        };
        is_costed[node] = true;
        let mut pairs: Vec<(i64, i64)> = pairs.into_iter().map(|(to, value)| (to, weight * value)).collect();
        // Of several costs for one successor, the least is written last.
        pairs.sort_unstable_by_key(|pair| -pair.1);
        for (to, cost) in pairs.into_iter().filter(|pair| (1..=count as i64).contains(&pair.0)) {
            costs[node * count + to as usize - 1] = cost;
        }
    }
    if 2 * rest.terms.len() > sum.terms.len() {
        return Ok(());
    }
    let (length, most) = (solver.new_var(None), costs.chunks(count).flat_map(|row| row.iter().max()).sum::<i64>());
    solver.store.remove_above(length, most)?;
    solver.add(Constraint::Tour(Tour::new(successors, costs, length)));
    solver.post_linear(rest.plus(length.into()), Relation::AtMostZero, None)
}

/// For items that each go into one of several bins: the loads add up to the weight of all the items, so that no bin
/// can be emptier than the spare room in all of them allows.
fn fill_bins(solver: &mut Solver, sums: &[(Sum, Relation)]) -> Outcome {
    let mut flags = FxHashMap::default();
    for constraint in &solver.constraints {
        if let Constraint::Equals(equals) = constraint
            && equals.truth.is_positive
        {
            flags.insert(equals.truth.var, (equals.var, equals.value));
        }
    }
    // Each bin is a sum of flags that all test for one value, with perhaps a variable for its load.
    let mut bins: FxHashMap<i64, (Sum, Int)> = FxHashMap::default();
    for (sum, relation) in sums {
        let sign = sum.terms.iter().find(|term| flags.contains_key(&term.1)).map_or(0, |term| term.0.sign());
        let sum = if *relation == Relation::Zero { sum.clone().scaled(&sign.into()) } else { sum.clone() };
        let (items, others): (Vec<_>, Vec<_>) = sum.terms.into_iter().partition(|term| flags.contains_key(&term.1));
        let tested: FxHashSet<i64> = items.iter().map(|term| flags[&term.1].1).collect();
        if tested.len() == 1 && others.len() <= 1 && items.iter().all(|term| term.0.sign() > 0) {
            let least = |(weight, var): &(Int, Var)| {
                weight.times(&solver.bounds(*var).0).min(weight.times(&solver.bounds(*var).1))
            };
            let room = others.iter().map(least).fold(sum.constant, |total, term| total.plus(&term)).negated();
            bins.entry(flags[&items[0].1].1).or_insert((Sum { terms: items.into(), constant: Int::ZERO }, room));
        }
    }
    let mut weights: FxHashMap<Var, FxHashMap<i64, Int>> = FxHashMap::default();
    for (weight, flag) in bins.values().flat_map(|(load, _)| &load.terms) {
        weights.entry(flags[flag].0).or_default().insert(flags[flag].1, weight.clone());
    }
    let least_weight = |(&item, by_bin): (&Var, &FxHashMap<i64, Int>)| {
        let possible: Vec<&Int> = by_bin.iter().filter(|it| solver.store.holds(item, *it.0)).map(|it| it.1).collect();
        let must_be_packed = possible.len() as u64 == solver.store.count(item);
        possible.into_iter().min().filter(|_| must_be_packed).cloned()
    };
    let total = weights.iter().filter_map(least_weight).fold(Int::ZERO, |total, weight| total.plus(&weight));
    let spare = bins.values().fold(total.negated(), |spare, (_, room)| spare.plus(room));
    let mut bins: Vec<_> = bins.into_iter().filter(|(_, (_, room))| !spare.is_infinite() && *room > spare).collect();
    bins.sort_unstable_by_key(|bin| bin.0);
    bins.into_iter().try_for_each(|(_, (load, room))| {
        let relation = if spare == Int::ZERO { Relation::Zero } else { Relation::AtMostZero };
        solver.post_linear(load.negated().offset(&room.minus(&spare)), relation, None)
    })
}
