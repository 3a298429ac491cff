//! The libraries embedded in the binary. Each is parsed when it is first needed.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::deferred::{Deferred, Passage, next_clause};
use super::{modules, reading};
use crate::atom::{Atom, known};
use crate::builtins::database::declarations::declare;
use crate::builtins::io::operators::declare_operators;
use crate::db::Definition;
use crate::db::code::PredId;
use crate::engine::{Autoloader, Export, Extension, Machine};
use crate::error::{Error, Result};
use crate::source::SourceId;
use crate::term::Cell;

pub struct Library {
    /// Its path under `prelude/`, without the extension.
    pub name: &'static str,
    pub module: &'static str,
    pub text: &'static str,
}

/// The libraries that are loaded, with their modules.
#[derive(Default)]
struct Loaded(Vec<(&'static str, Atom)>);

impl Extension for Loaded {
    // A library stays loaded when a sandbox ends.
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

// Defines `LIBRARIES`, and `EXPORTS`: the start and end of a name in `EXPORT_NAMES`, an arity and a library, sorted.
include!(concat!(env!("OUT_DIR"), "/prelude.rs"));

/// These bring operators, or common names such as `sum/3` and `sat/1`, so a program has to ask for them.
const NOT_AUTOLOADED: &[&str] = &["clpb", "clpfd", "clpq", "clpr", "coinduction", "persistency", "record", "simplex"];

pub const AUTOLOADER: Autoloader = Autoloader { by_export, by_module, exports: || Box::new(exports()) };

fn export_name(export: &[u16; 4]) -> &'static str {
    &EXPORT_NAMES[export[0].into()..export[1].into()]
}

fn exports() -> impl Iterator<Item = Export> {
    EXPORTS.iter().map(|export| (export_name(export), export[2].into(), LIBRARIES[usize::from(export[3])].name))
}

fn by_export(m: &mut Machine, functor: Cell) -> Result<Option<PredId>> {
    let name = m.heap.atoms.text(functor.name()).clone();
    let key = |export: &[u16; 4]| (export_name(export), usize::from(export[2]));
    let first = EXPORTS.partition_point(|export| key(export) < (&name, functor.arity()));
    for export in EXPORTS[first..].iter().take_while(|export| key(export) == (&name, functor.arity())) {
        let library = &LIBRARIES[usize::from(export[3])];
        if !NOT_AUTOLOADED.contains(&library.name) {
            let module = load(m, library)?;
            if let Some(pred) = m.db.visible(module, functor) {
                return Ok(Some(pred));
            }
        }
    }
    Ok(None)
}

fn by_module(m: &mut Machine, module: Atom, functor: Cell) -> Result<()> {
    let name = m.heap.atoms.name(module);
    let is_taken = m.db.modules.get(&module).is_some_and(|module| module.file.is_some());
    if !is_taken && let Some(library) = LIBRARIES.iter().find(|library| library.module == name) {
        load(m, library)?;
    }
    let (deferred, heap) = m.state_and_heap::<Deferred>();
    let passage = deferred.0.get_mut(&module).and_then(|names| names.remove(heap.atoms.name(functor.name())));
    let Some(Passage { source, text, ranges }) = passage else { return Ok(()) };
    ranges.into_iter().try_for_each(|range| read_clauses(m, module, source, text, range, &mut FxHashSet::default()))
}

pub fn find(name: &str) -> Option<&'static Library> {
    LIBRARIES.iter().find(|library| library.name == name.trim_end_matches(".pl"))
}

/// Loads a library unless it is loaded, and gives its module. No Prolog runs, so this may happen in any call.
pub fn load(m: &mut Machine, library: &'static Library) -> Result<Atom> {
    if let Some(&(_, module)) = m.state::<Loaded>().0.iter().find(|loaded| loaded.0 == library.name) {
        return Ok(module);
    }
    // A program's own module may have the same name.
    let mut module = m.heap.atoms.intern(library.module);
    if m.db.modules.get(&module).is_some_and(|module| module.file.is_some()) {
        module = m.heap.atoms.intern(&format!("library({})", library.name));
    }
    m.state::<Loaded>().0.push((library.name, module));
    let source = m.sources.add(&format!("library({})", library.name), None, library.text.into());
    m.db.make_library(&mut m.heap.atoms, module).file = Some(source);
    m.define_library(library.module, module);
    m.ops.isolate(module);
    let (text, mut offset, mut declared) = (library.text, 0, FxHashSet::default());
    let mut deferred = FxHashMap::default();
    while let Some((name, range)) = next_clause(text, offset) {
        offset = range.end;
        match name
            .filter(|name| declared.is_empty() || m.heap.atoms.find(name).is_none_or(|name| !declared.contains(&name)))
        {
            Some(name) => {
                deferred.entry(name).or_insert(Passage { source, text, ranges: Vec::new() }).ranges.push(range)
            }
            None => read_clauses(m, module, source, text, range, &mut declared)?,
        }
    }
    for functor in m.db.modules[&module].exports.clone() {
        let is_defined = m.db.find(module, functor).is_some_and(|id| m.db.pred(id).definition != Definition::None);
        if !is_defined && deferred.contains_key(m.heap.atoms.name(functor.name())) {
            m.db.define(&mut m.heap.atoms, module, functor, Definition::Clauses);
        }
    }
    m.state::<Deferred>().0.insert(module, deferred);
    Ok(module)
}

/// Reads a part of a library. The names that it declares dynamic or multifile are added to `declared`.
fn read_clauses(
    m: &mut Machine,
    module: Atom,
    source: SourceId,
    text: &str,
    Range { start: mut offset, end }: Range<usize>,
    declared: &mut FxHashSet<Atom>,
) -> Result<()> {
    let (options, top) = (m.read_options(module), m.heap.top());
    while offset + 1 < end {
        let read = match crate::syntax::read_term(&mut m.heap, &m.ops, &text[..end], offset, &options) {
            Ok(Some(read)) => read,
            Ok(None) => break,
            Err(error) => return m.report(crate::diagnostics::syntax_fault(text, &error).at(source, error.span)),
        };
        if let Some([directive]) = m.heap.args_of(read.term, known::NECK) {
            if ["dynamic", "multifile"].iter().any(|how| m.heap.args_named::<1>(directive, how).is_some()) {
                declared.extend(m.heap.slice(top, m.heap.top() - top).iter().filter_map(|cell| cell.as_atom()));
            }
            apply_directive(m, directive, module)?;
        } else {
            reading::add_library_clause(m, read.term, module, source, read.span.start)?;
        }
        m.heap.truncate(top);
        offset = read.next;
    }
    Ok(())
}

/// The directives that a library may use.
fn apply_directive(m: &mut Machine, directive: Cell, module: Atom) -> Result<()> {
    let parts = m.heap.callable(directive)?;
    let args: Vec<Cell> = (0..parts.arity).map(|position| m.heap.arg(parts, position)).collect();
    match (m.heap.atoms.text(parts.name).clone().as_str(), &args[..]) {
        ("module", &[_, exports]) => modules::export_all(m, module, exports),
        ("op", &[priority, kind, name]) => declare_operators(m, module, [priority, kind, name]),
        ("dynamic" | "multifile" | "discontiguous" | "meta_predicate", &[items]) => {
            declare(m, parts.name, items, module)
        }
        // This only states a dependency. The predicates are found at their first call.
        ("autoload", &[_, _]) => Ok(()),
        (how @ ("use_module" | "reexport"), &[spec, ref selection @ ..]) => {
            let name = m.heap.args_named(spec, "library").map(|[name]| super::path_text(&m.heap, name)).transpose()?;
            let library = name.as_deref().and_then(find).ok_or_else(|| Error::existence("source_sink", spec))?;
            let from = load(m, library)?;
            modules::import(m, from, module, selection.first().copied(), how == "reexport")
        }
        _ => Err(Error::domain("library_directive", directive)),
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn every_clause_of_every_library_can_be_read_by_itself() {
        let mut m = crate::load::new_machine(Rc::new(crate::host::Memory::new(Default::default)), &[]);
        for library in LIBRARIES {
            let (module, mut offset) = (load(&mut m, library).expect(library.name), 0);
            while let Some((_, range)) = next_clause(library.text, offset) {
                let (text, options) = (&library.text[..range.end], m.read_options(module));
                let read = crate::syntax::read_term(&mut m.heap, &m.ops, text, range.start, &options);
                assert!(matches!(read, Ok(Some(_))), "{}: {}", library.name, &text[range.start..]);
                offset = range.end;
            }
        }
    }
}
