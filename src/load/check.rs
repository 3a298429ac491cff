//! The check mode: a load that obeys declarations, runs nothing else, and then looks for calls of what is not defined.

use crate::atom::{Atom, known};
use crate::db::Origin;
use crate::diagnostics::{Reports, undefined_calls};
use crate::engine::{Extension, Machine};
use crate::error::Result;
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
    "op",
    "reexport",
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

/// Reports the undefined predicates of what has been loaded, and says whether the whole check found nothing.
pub fn finish_check(m: &mut Machine) -> Result<bool> {
    let mut directives = std::mem::take(&mut m.state::<Checking>().directives);
    directives.dedup();
    undefined_calls(m, &directives).into_iter().try_for_each(|message| m.report(message))?;
    let reports = m.state::<Reports>();
    Ok(reports.errors + reports.warnings == 0)
}
