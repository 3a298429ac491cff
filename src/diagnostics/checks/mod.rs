//! Finds what reads well but is unlikely to mean what its author wanted.
//!
//! Loading runs the checks of one clause, which report only what is almost surely wrong. `--check`, `why` and the
//! messages for errors also run the checks of the whole program, which may guess.

mod arithmetic;
mod grammar;
mod layout;
mod names;
mod program;
mod recursion;
mod singletons;
mod types;
mod variables;

use rustc_hash::FxHashSet;

use super::written::{Clause, Key, Neck, Written};
use super::{Diagnostic, Reports};
use crate::atom::known;
use crate::engine::Machine;
use crate::source::SourceId;
use crate::syntax::{Read, ReadOptions, read_term};
use program::{Program, with_program};

/// A predicate's name and arity.
pub type Indicator = (String, usize);

/// What a check has found, and the predicates that it bears on.
pub struct Finding {
    pub diagnostic: Diagnostic,
    pub about: Vec<Indicator>,
    /// The predicates that seem to be undefined only because of this mistake.
    pub explains: Vec<Indicator>,
}

impl Finding {
    fn new(diagnostic: Diagnostic, about: Key) -> Self {
        Self { diagnostic, about: vec![owned(about)], explains: Vec::new() }
    }

    fn also_about(mut self, key: Key) -> Self {
        self.about.push(owned(key));
        self
    }
}

fn owned((name, arity): Key) -> Indicator {
    (name.to_owned(), arity)
}

/// The warnings for a clause that is being loaded. A clean one costs one look at each of its variables and goals.
pub fn check_clause(
    m: &mut Machine,
    source: SourceId,
    read: &Read,
    options: &ReadOptions,
    allows_singletons: bool,
) -> Vec<Diagnostic> {
    let text = m.sources.get(source).text.clone();
    let is_rule =
        m.heap.as_compound(read.term).is_some_and(|term| matches!(term.name, known::NECK | known::GRAMMAR_ARROW));
    let is_plain_fact = !is_rule && read.variables.is_empty() && !read.span.of(&text).starts_with("not(");
    let check = |m: &Machine, read: &Read| {
        let written = Written { m, source, text: &text, read };
        sure_findings(&Clause::new(written.root()), allows_singletons)
    };
    if is_plain_fact || check(m, read).is_empty() && !layout::may_swallow(read.span.of(&text)) {
        return Vec::new();
    }
    // Only now is it worth knowing where each part is.
    let options = ReadOptions { positions: true, ..*options };
    let placed = read_term(&mut m.heap, &m.ops, &text, read.span.start as usize, &options).ok().flatten();
    let Some(placed) = placed.filter(|placed| placed.variables.len() == read.variables.len()) else {
        return Vec::new();
    };
    let written = Written { m, source, text: &text, read: &placed };
    let stray_end = layout::early_full_stop(&Clause::new(written.root())).map(|found| found.1);
    if let Some(end) = stray_end {
        m.state::<Reports>().explained = Some((source, end));
    }
    check(m, &placed)
}

fn sure_findings(clause: &Clause, allows_singletons: bool) -> Vec<Diagnostic> {
    if clause.is_headless() {
        return Vec::new();
    }
    // A clause that ends in the wrong place has singletons too, and they would only mislead.
    if let Some(found) = layout::early_full_stop(clause).map(|found| found.0).or_else(|| layout::swallowed(clause)) {
        return vec![found];
    }
    let singletons = if allows_singletons { None } else { singletons::check(clause) };
    let others = clause.goals.iter().filter(|goal| !goal.is_tried && !goal.is_nonterminal);
    let others = others.filter_map(|goal| {
        variables::update(goal)
            .or_else(|| types::swapped_template(goal))
            .or_else(|| arithmetic::reversed_comparison(goal))
    });
    singletons.into_iter().chain(layout::negated_head(clause)).chain(others.take(1)).collect()
}

fn guesses(program: &Program) -> Vec<Finding> {
    let checks = [grammar::check, names::check, types::check, arithmetic::check, variables::check, recursion::check];
    let mut all: Vec<Finding> = checks.into_iter().flat_map(|check| check(program)).collect();
    // One mistake may trip several checks. The first has the most to say.
    let mut places = FxHashSet::default();
    all.retain(|found| places.insert(found.diagnostic.place.map(|(source, span)| (source, span.start))));
    let explained: FxHashSet<Indicator> = all.iter().flat_map(|found| found.explains.clone()).collect();
    all.retain(|found| found.diagnostic.edit.is_some() || !found.about.iter().all(|about| explained.contains(about)));
    all.sort_by_key(|found| found.diagnostic.place.map(|(source, span)| (source, span.start)));
    all
}

/// What the checks of the whole program find, in the order of its text.
pub fn program_findings(m: &mut Machine) -> Vec<Finding> {
    with_program(m, None, guesses)
}

/// What any check finds in the predicates that a query can reach, or in the query itself.
pub fn findings_for(m: &mut Machine, query: &str) -> Vec<Diagnostic> {
    with_program(m, Some(query), |program| {
        let reached = program.reached_from_query();
        let clauses =
            program.clauses.iter().filter(|clause| clause.neck != Neck::Directive && reached.contains(&clause.key()));
        let sure = clauses.flat_map(|clause| sure_findings(clause, true));
        let bears =
            |found: &Finding| found.about.iter().any(|(name, arity)| reached.contains(&(name.as_str(), *arity)));
        sure.chain(guesses(program).into_iter().filter(bears).map(|found| found.diagnostic)).collect()
    })
}
