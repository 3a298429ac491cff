//! The text of a profile: predicates by time, constraints by work, and what looks wasteful.

use std::cmp::Reverse;
use std::time::Duration;

use indexmap::IndexMap;

use crate::atom::known;
use crate::db::code::PredId;
use crate::diagnostics::{ClauseText, excerpt, grouped, indicator};
use crate::engine::{Machine, Posting, Profile, Usage};

/// A library's predicate that took no time is left out if it had fewer calls.
const FEW_CALLS: u64 = 100;
const CONSTRAINT_ROWS: usize = 10;
/// A predicate is said to scan if it tries this many clauses in vain for each call, and `MANY_MISSES` in all.
const MISSES_PER_CALL: u64 = 10;
const MANY_MISSES: u64 = 10_000;
const MANY_CHOICEPOINTS: usize = 1000;

/// A predicate's name and where it is defined.
type Label = (String, String);

pub(super) fn render(m: &mut Machine, profile: &Profile, rows: usize) -> String {
    let mut merged: IndexMap<Label, Usage> = IndexMap::new();
    for (pred, usage) in (0..).zip(&profile.usage).filter(|(_, usage)| usage.calls > 0 || !usage.time.is_zero()) {
        let is_slight =
            usage.time.is_zero() && usage.calls < FEW_CALLS && m.db.is_library(m.db.pred(m.db.home(pred)).module);
        let Some(label) = label(m, pred).filter(|_| !is_slight) else { continue };
        let sum = merged.entry(label).or_default();
        *sum = Usage {
            calls: sum.calls + usage.calls,
            redos: sum.redos + usage.redos,
            misses: sum.misses + usage.misses,
            time: sum.time + usage.time,
            choicepoints: sum.choicepoints + usage.choicepoints,
        };
    }
    merged.sort_by_cached_key(|_, usage| Reverse((usage.time, usage.calls)));
    let (time, calls): (Duration, u64) =
        (merged.values().map(|usage| usage.time).sum(), merged.values().map(|usage| usage.calls).sum());

    let mut text = format!("Profile: {:.3} seconds, {} calls\n\n", time.as_secs_f64(), grouped(calls));
    let lines = merged.iter().take(rows).map(|((name, place), usage)| {
        let percent = 100.0 * usage.time.as_secs_f64() / time.as_secs_f64().max(f64::MIN_POSITIVE);
        [format!("{percent:.1}%"), grouped(usage.calls), grouped(usage.redos), name.clone(), place.clone()]
    });
    text += &table(["Time", "Calls", "Redos", "Predicate", "Defined at"], lines.collect());
    text += &constraints(m, &profile.postings);
    for ((name, place), usage) in &merged {
        advice(usage).for_each(|advice| text += &format!("\n{name} ({place}) {advice}\n"));
    }
    text
}

/// `None` for the profiler itself.
fn label(m: &Machine, id: PredId) -> Option<Label> {
    let pred = m.db.pred(m.db.home(id));
    let (name, module) = (m.heap.atoms.name(pred.name), m.heap.atoms.name(pred.module));
    if module == "prolog_profile" || ["$start_profile", "$finish_profile"].contains(&name) {
        return None;
    } else if pred.module == known::LIFTED {
        return Some(("(lambdas and control constructs)".to_owned(), String::new()));
    }
    let name = indicator(name, pred.arity);
    if m.db.is_library(pred.module) {
        let is_built_in = pred.module == known::SYSTEM || module.starts_with('$');
        return Some((name, if is_built_in { "built in".to_owned() } else { format!("library({module})") }));
    }
    let origin = pred.clauses.positions().next().and_then(|position| pred.clauses.get(position).source.origin);
    let place = origin.map_or("asserted".to_owned(), |origin| m.sources.get(origin.source).cite(origin.offset));
    Some((if pred.module == known::USER { name } else { format!("{module}:{name}") }, place))
}

fn constraints(m: &mut Machine, postings: &[Posting]) -> String {
    let mut busy: Vec<&Posting> = postings.iter().filter(|posting| posting.share.runs > 0).collect();
    busy.sort_by_key(|posting| Reverse((posting.share.runs, posting.share.failures)));
    let most_failing = busy.iter().skip(CONSTRAINT_ROWS).copied().max_by_key(|posting| posting.share.failures);
    busy.truncate(CONSTRAINT_ROWS);
    let least = busy.iter().map(|posting| posting.share.failures).min().unwrap_or(0);
    busy.extend(most_failing.filter(|posting| posting.share.failures > least));
    let lines: Vec<_> = busy
        .into_iter()
        .filter_map(|posting| {
            let clause = ClauseText::read(m, &posting.source, m.db.pred(posting.pred).module)?;
            let (span, share) = (clause.goal_span(posting.goal), posting.share);
            let (goal, place) = (excerpt(clause.text(span)), m.sources.get(clause.source).cite(span.start));
            Some([grouped(share.runs), grouped(share.failures), grouped(share.posted), goal, place])
        })
        .collect();
    if lines.is_empty() {
        return String::new();
    }
    format!("\n{}", table(["Runs", "Failures", "Constraints", "Posted by", "At"], lines))
}

fn advice(usage: &Usage) -> impl Iterator<Item = String> {
    let per_call = usage.misses / usage.calls.max(1);
    let scans = (usage.misses >= MANY_MISSES && per_call >= MISSES_PER_CALL).then(|| {
        format!(
            "tries {} clauses in vain for each call.\n  Call it with an argument that tells its clauses apart.",
            grouped(per_call)
        )
    });
    let piles = (usage.choicepoints >= MANY_CHOICEPOINTS).then(|| {
        format!(
            "leaves choicepoints that pile up: {} at one time.\n  If it has one answer, a cut or an if-then-else frees them.",
            grouped(usage.choicepoints as u64)
        )
    });
    scans.into_iter().chain(piles)
}

/// Three columns of numbers, then two of text.
fn table(titles: [&str; 5], mut lines: Vec<[String; 5]>) -> String {
    lines.insert(0, titles.map(str::to_owned));
    let [first, second, third, fourth] =
        [0, 1, 2, 3].map(|column| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0));
    let rows =
        lines.iter().map(|[a, b, c, d, e]| format!("  {a:>first$}  {b:>second$}  {c:>third$}  {d:fourth$}  {e}"));
    rows.map(|row| format!("{}\n", row.trim_end())).collect()
}
