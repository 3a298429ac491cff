//! What loading does to the clauses that are there already: those of an earlier load, of other files, and asserted ones.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Loading, current, messages::tell};
use crate::db::code::PredId;
use crate::db::{Definition, Source};
use crate::diagnostics::{Diagnostic, Reports};
use crate::engine::Machine;
use crate::error::{Datum, Result};
use crate::source::SourceId;

/// Predicates that any file may add to without declaring them multifile.
const HOOKS: [(&str, usize); 8] = [
    ("term_expansion", 2),
    ("term_expansion", 4),
    ("goal_expansion", 2),
    ("goal_expansion", 4),
    ("portray", 1),
    ("message_hook", 3),
    ("file_search_path", 2),
    ("library_directory", 1),
];

/// Where a file's clauses stood in a predicate that has others too.
#[derive(Clone)]
pub(super) struct Gap {
    pred: PredId,
    /// The clauses before them, each by the generation of its birth.
    before: Vec<u64>,
}

fn is_from(clause: &Source, sources: &[SourceId]) -> bool {
    clause.origin.is_some_and(|origin| sources.contains(&origin.source))
}

/// Removes the clauses that an earlier load of a file added.
pub(super) fn unload(m: &mut Machine, key: &Path) -> Vec<Gap> {
    let Some(file) = m.state::<Loading>().files.get_mut(key) else { return Vec::new() };
    file.is_whole = false;
    let (sources, mut gaps) = (file.sources.clone(), Vec::new());
    m.state::<Reports>().forget(&sources);
    sources.iter().for_each(|&source| m.sources.replace(source));
    let defined =
        m.db.preds().filter(|(_, pred)| pred.file.is_some() && (pred.multifile || !m.db.is_library(pred.module)));
    for id in defined.map(|(id, _)| id).collect::<Vec<_>>() {
        let clauses = &m.db.pred(id).clauses;
        let others = clauses.positions().map(|at| clauses.get(at));
        let before: Vec<u64> =
            others.take_while(|clause| !is_from(&clause.source, &sources)).map(|clause| clause.born).collect();
        let had_any = before.len() < clauses.count();
        m.erase_clauses(id, |clause| is_from(clause, &sources));
        let pred = m.db.pred(id);
        let (is_owner, is_empty) = (pred.file == sources.first().copied(), pred.clauses.count() == 0);
        gaps.extend((had_any && !is_empty).then_some(Gap { pred: id, before }));
        if is_owner && !pred.multifile {
            let pred = m.db.pred_mut(id);
            (pred.file, pred.discontiguous) = (None, false);
            if is_empty && !pred.dynamic {
                (pred.definition, pred.wrapper, pred.meta) = (Definition::None, None, None);
                (pred.det, pred.transparent) = (false, false);
            }
        }
    }
    gaps
}

/// Moves the new clauses of a reloaded file to where its old ones stood.
///
/// An asserted clause before them that the file repeats gives way, so saved facts that are loaded again are not doubled.
pub(super) fn close_gaps(m: &mut Machine, gaps: &[Gap], sources: &[SourceId]) {
    for gap in gaps {
        let clauses = &m.db.pred(gap.pred).clauses;
        let own: Vec<usize> = clauses.positions().filter(|&at| is_from(&clauses.get(at).source, sources)).collect();
        let mut unmatched = FxHashMap::<_, usize>::default();
        own.iter().for_each(|&at| *unmatched.entry(&*clauses.get(at).source.cells).or_default() += 1);
        let before = gap.before.iter().filter_map(|&born| clauses.find(born)).filter(|&at| clauses.get(at).is_alive());
        let (repeated, before): (Vec<usize>, Vec<usize>) = before.partition(|&at| {
            let clause = &clauses.get(at).source;
            let count = unmatched.get_mut(&*clause.cells).filter(|count| **count > 0 && clause.origin.is_none());
            count.map(|count| *count -= 1).is_some()
        });
        repeated.into_iter().for_each(|at| m.db.erase(gap.pred, at));
        let wanted = [before, own].concat();
        if !m.db.pred(gap.pred).clauses.positions().take(wanted.len()).eq(wanted.iter().copied()) {
            wanted.into_iter().rev().for_each(|at| m.db.move_to_front(gap.pred, at));
        }
        m.sweep_if_due(gap.pred);
    }
}

/// Notes that the file being loaded declares a predicate dynamic, which lets it keep the clauses asserted so far.
pub(super) fn claim(m: &mut Machine, id: PredId) -> Result<()> {
    let (load, id) = (current(m)?.file, m.db.home(id));
    current(m)?.dynamic.push(id);
    if m.db.pred(id).file.is_none() && !m.db.is_library(m.db.pred(id).module) {
        m.db.pred_mut(id).file = Some(m.state::<Loading>().files[load].sources[0]);
    }
    Ok(())
}

/// A file replaces the predicates that are not its own, and is expected to keep each of its own together.
pub(super) fn start_run_of_clauses(m: &mut Machine, id: PredId, previous: Option<PredId>) -> Result<()> {
    let (file, is_declared) = current(m).map(|load| (load.file, load.dynamic.contains(&id)))?;
    let (style, place) = (m.state::<Loading>().style, m.state::<Reports>().loading);
    let source = m.state::<Loading>().files[file].sources[0];
    let pred = m.db.pred(id);
    let first = pred.clauses.positions().next().map(|first| pred.clauses.get(first).source.origin);
    let name = m.heap.atoms.name(pred.name);
    let is_shared = pred.multifile
        || pred.module != m.source_module && pred.dynamic
        || name.starts_with('$')
        || name.starts_with("__aux")
        || HOOKS.contains(&(name, pred.arity));
    if let Some(first) = first.filter(|_| !is_shared) {
        let (name, indicator) = (format!("{name}/{}", pred.arity), pred.indicator());
        let line = first.map(|origin| m.sources.get(origin.source).cite(origin.offset));
        let (warning, term) = if pred.file != Some(source) {
            let warning = match line {
                Some(line) => Diagnostic::warning(format!("this replaces the definition of `{name}` at {line}")),
                None => Diagnostic::warning(format!("this replaces the clauses of `{name}` that were asserted")),
            };
            m.erase_clauses(id, |_| true);
            m.db.pred_mut(id).dynamic &= is_declared;
            let help = format!("to keep both, add `:- multifile {name}.` to each file");
            (warning.help(help), Datum::Compound("redefine_procedure", vec!["static".into(), indicator]))
        } else if pred.dynamic
            || pred.discontiguous
            || style.allows_scattered_clauses
            || first.map(|origin| (origin.source, origin.offset)) == place.map(|(source, span)| (source, span.start))
        {
            return Ok(());
        } else {
            // Once is enough for each predicate.
            m.db.pred_mut(id).discontiguous = true;
            let warning = Diagnostic::warning(format!("the clauses of `{name}` are not together"))
                .note(format!("the first is at {}", line.unwrap_or_default()))
                .help(format!("check the name and the number of arguments, or add `:- discontiguous {name}.`"));
            (warning, Datum::Compound("discontiguous", vec![indicator, m.db.pred(previous.unwrap_or(id)).indicator()]))
        };
        tell(m, Diagnostic { place, ..warning }, Some(term))?;
    }
    if m.db.pred(id).file != Some(source) {
        m.db.pred_mut(id).file = Some(source);
    }
    Ok(())
}
