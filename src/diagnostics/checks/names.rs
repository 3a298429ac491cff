//! Names that are written only once, and are one slip from a name that the program uses more.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::program::{Predicate, Program, subject};
use super::{Finding, owned};
use crate::diagnostics::words::{indicator, is_one_slip};
use crate::diagnostics::written::{Clause, Key, Neck, Part};

/// With more rare names than this, the program is full of data, and a rare name means nothing.
const MOST_RARE: usize = 1000;

/// Predicates whose atoms are text for people or options, and not the program's own names.
const SPEAKING: &[&str] =
    &["write", "writeln", "print", "format", "writeq", "atomic_list_concat", "atom_concat", "throw"];

pub fn check(program: &Program) -> Vec<Finding> {
    if program.is_whole {
        misspelt_heads(program).into_iter().chain(misspelt_atoms(program)).collect()
    } else {
        Vec::new()
    }
}

/// Whether `name` is more likely a slip for `meant` than a name of the same family, such as `room_a` and `room_b`.
fn is_slip(name: &str, meant: &str) -> bool {
    if !is_one_slip(name, meant) {
        return false;
    }
    let (letters, others): (Vec<char>, Vec<char>) = (name.chars().collect(), meant.chars().collect());
    let same = letters.iter().zip(&others).take_while(|(a, b)| a == b).count();
    let differing = || letters.get(same).into_iter().chain(others.get(same));
    let is_doubled = same > 0 && letters.len() != others.len() && differing().any(|&c| c == letters[same - 1]);
    let is_swap = letters.len() == others.len() && letters.get(same + 1) != others.get(same + 1);
    let is_at_end = same + 1 >= letters.len().max(others.len());
    let starts_word = same == 0 || letters.get(same - 1) == Some(&'_');
    let shortest = if is_swap || is_doubled {
        3
    } else if letters.len() == others.len() {
        5
    } else {
        4
    };
    others.len() >= shortest
        && !differing().any(char::is_ascii_digit)
        && (is_swap || is_doubled && !(is_at_end && letters.last() == Some(&'s')) || !is_at_end && !starts_word)
}

/// Whether two names have the same letters, as when two are swapped or one is doubled.
fn is_garbled(name: &str, meant: &str) -> bool {
    name.len() >= meant.len().max(4)
        && name.chars().all(|c| meant.contains(c))
        && meant.chars().all(|c| name.contains(c))
}

/// A clause for a predicate that nothing calls, beside the clauses of one whose name it was meant to have.
fn misspelt_heads<'a>(program: &Program<'a>) -> Vec<Finding> {
    let lone =
        program.predicates.iter().filter(|(key, found)| found.clauses.len() == 1 && program.mentions(key.0) == 0);
    let found = lone.take(MOST_RARE).filter_map(|(&(name, arity), predicate)| {
        let clause = predicate.clauses[0];
        let is_meant = |(key, other): &(&Key, &Predicate<'a>)| {
            key.1 == arity
                && is_slip(name, key.0)
                && other.clauses.len() + program.mentions(key.0) > 1
                && other.clauses.iter().any(|other| program.are_neighbours(clause, other))
        };
        let (&meant, _) = program.predicates.iter().find(is_meant)?;
        let (head, source) = (clause.head, clause.head.of.source);
        let message = format!("this is the only clause for `{}`, and nothing calls it", indicator(name, arity));
        let warning = head.warning(message).at(source, head.place.name).help(format!("did you mean `{}`?", meant.0));
        let found = Finding::new(warning.edit(source, head.place.name, meant.0), meant).also_about((name, arity));
        Some(Finding { explains: vec![owned(meant)], ..found })
    });
    found.collect()
}

/// Where an atom stands: the name of the term around it, and its position there. The elements of a list share one.
type Slot<'a> = (Key<'a>, usize);

fn misspelt_atoms(program: &Program) -> Vec<Finding> {
    let mut uses: Vec<(Part, Slot, &Clause)> = Vec::new();
    for clause in program.terms {
        let goals = clause.goals.iter().map(|goal| goal.part).filter(|goal| !SPEAKING.contains(&goal.name()));
        let is_goal = |part: &Part| {
            clause.goals.iter().any(|goal| goal.part.span() == part.span()) || part.sides(&[",", ";", "->"]).is_some()
        };
        for call in goals.chain((clause.neck != Neck::Directive).then_some(clause.head)) {
            let mut pending = vec![(call, (call.key(), 0))];
            while let Some((part, slot)) = pending.pop() {
                if part.cell.is_atom() && part.span() != call.span() && part.text().starts_with(char::is_lowercase) {
                    uses.push((part, slot, clause));
                }
                let inner = part.args().enumerate().filter(|(_, argument)| !is_goal(argument));
                pending.extend(
                    inner.map(|(index, argument)| (argument, if part.is_list() { slot } else { (part.key(), index) })),
                );
            }
        }
    }
    let is_rare = |part: &Part| program.mentions(part.name()) == 1;
    // For each slot, how many atoms stand there, and how many of them are rare.
    let (mut slots, mut common) = (FxHashMap::<Slot, (usize, usize)>::default(), IndexMap::<&str, Vec<Slot>>::new());
    for (part, slot, _) in &uses {
        let counts = slots.entry(*slot).or_default();
        *counts = (counts.0 + 1, counts.1 + usize::from(is_rare(part)));
        if !is_rare(part) {
            common.entry(part.name()).or_default().push(*slot);
        }
    }
    let rare: Vec<_> = uses.iter().filter(|(part, ..)| is_rare(part)).collect();
    if rare.len() > MOST_RARE {
        return Vec::new();
    }
    let found = rare.into_iter().filter_map(|&(part, slot, clause)| {
        let (name, (all, rare)) = (part.name(), slots[&slot]);
        // Among names that are each written once, such as a list of words, one more is no surprise.
        let is_among_rare = rare > 2 && 3 * rare > all;
        if program.predicates.keys().any(|key| key.0 == name) {
            return None;
        }
        let near = common.iter().filter(|(meant, _)| {
            is_slip(name, meant) && (!is_among_rare || program.mentions(meant) > 2 || is_garbled(name, meant))
        });
        let (&meant, _) = near.max_by_key(|(_, slots)| (slots.contains(&slot), slots.len()))?;
        let stands_beside = clause.whole.parts().any(|whole| {
            whole.cell.is_cons()
                && [name, meant].iter().all(|wanted| {
                    whole.parts().filter(|cell| cell.cell.is_cons()).any(|cell| cell.arg(0).name() == *wanted)
                })
                && whole.parts().all(|inner| inner.arity() == 0 || inner.is_list())
        });
        let message = format!("`{name}` is written only here, and `{meant}` {} times", program.mentions(meant));
        let warning = part.warning(message).help(format!("did you mean `{meant}`?"));
        (!stands_beside || rare == 1)
            .then(|| Finding::new(warning.edit(part.of.source, part.span(), meant), subject(clause)))
    });
    found.collect()
}
