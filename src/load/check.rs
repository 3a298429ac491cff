//! The check mode: a load that obeys declarations, runs nothing else, and then looks for mistakes.

use crate::atom::{Atom, known};
use crate::builtins::io::write::append_term;
use crate::db::Origin;
use crate::diagnostics::{Diagnostic, Reports, Severity, Summary, findings_for, program_mistakes, undefined_calls};
use crate::engine::{Builtin, Extension, Machine};
use crate::error::{Datum, Result};
use crate::syntax::WriteOptions;
use crate::term::Cell;

/// Directives that decide how the rest is read, or what is defined.
const DECLARATIONS: &[&str] = &[
    "[|]",
    "autoload",
    "begin_tests",
    "char_conversion",
    "consult",
    "create_prolog_flag",
    "discontiguous",
    "dynamic",
    "end_tests",
    "ensure_loaded",
    "export",
    "import",
    "load_files",
    "meta_predicate",
    "multifile",
    "module_transparent",
    "op",
    "persistent",
    "record",
    "reexport",
    "set_module",
    "set_prolog_flag",
    "style_check",
    "table",
    "thread_local",
    "use_module",
];

#[derive(Clone, Default)]
pub struct Checking {
    pub is_on: bool,
    /// The directives that were met, each with its module.
    directives: Vec<(Origin, Atom)>,
}

impl Extension for Checking {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// What is to be run of a directive: all of it, unless the program is only being checked.
pub(super) fn part_to_run(m: &mut Machine, directive: Cell, module: Atom) -> Cell {
    if !m.state::<Checking>().is_on {
        return directive;
    }
    let place = m.state::<Reports>().loading;
    m.state::<Checking>()
        .directives
        .extend(place.map(|(source, span)| (Origin { source, offset: span.start }, module)));
    let (mut kept, mut pending) = (Cell::TRUE, vec![directive]);
    // Expansion can make a cyclic directive.
    for _ in 0..m.heap.top() {
        let Some(goal) = pending.pop() else { break };
        let plain = m.heap.strip_module(goal, module).1;
        if let Some(goals) = m.heap.args_of::<2>(goal, known::COMMA) {
            pending.extend(goals);
        } else if m.heap.as_compound(plain).is_some_and(|goal| DECLARATIONS.contains(&m.heap.atoms.name(goal.name))) {
            kept = m.heap.new_compound(known::COMMA, &[goal, kept]);
        }
    }
    kept
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("list_undefined", "Warns of each predicate that the program calls and does not define.", |m| {
        let found = undefined_calls(m);
        warn(m, found)
    })
    .in_library("check"),
    Builtin::new("check", "Warns of all that `hopple --check` would find in the clauses that are loaded.", |m| {
        let found = program_mistakes(m, &[]);
        warn(m, found)
    })
    .in_library("check"),
    Builtin::new(
        "$findings(:Goal, -Findings)",
        "Each finding(File, Line, Message, Advice, Mended) that bears on Goal. Mended is a line of text, or `none`.",
        |m| {
            let options =
                WriteOptions { module: m.source_module, max_depth: 20, spacing: true, ..WriteOptions::writeq() };
            let mut query = String::new();
            append_term(m, m.heap.strip_module(m.arg(0), m.context_module()).1, options, &mut query)?;
            let findings = findings_for(m, &query).into_iter().filter_map(|found| as_term(m, found));
            let findings: Vec<Datum> = findings.collect();
            let findings = m.heap.map_to_list(&findings, |heap, finding| heap.make(finding));
            m.unify(m.arg(1), findings)
        },
    ),
];

fn warn(m: &mut Machine, found: Vec<Diagnostic>) -> Result<bool> {
    found.into_iter().try_for_each(|found| m.report(Diagnostic { severity: Severity::Warning, ..found })).map(|()| true)
}

fn as_term(m: &Machine, found: Diagnostic) -> Option<Datum> {
    let Summary { extent, message, notes, helps, .. } = found.summary(&m.sources);
    let (extent, advice) = (extent?, notes.into_iter().chain(helps).rev().map(Datum::String));
    let advice = advice.fold(Cell::NIL.into(), |rest, first| Datum::Compound("[|]", vec![first, rest]));
    // A query has been written out again, so its line is not the user's own.
    let mended = found.mended_line(&m.sources).filter(|_| extent.file != "query").map_or("none".into(), Datum::String);
    let parts =
        vec![Datum::String(extent.file), (extent.start.0 as i64).into(), Datum::String(message), advice, mended];
    Some(Datum::Compound("finding", parts))
}

/// Ends the check mode, and gives the mistakes in what has been loaded.
pub fn finish_check(m: &mut Machine) -> Vec<Diagnostic> {
    let mut directives = std::mem::take(m.state::<Checking>()).directives;
    directives.dedup();
    program_mistakes(m, &directives)
}
