//! What a program can ask about its own loading and its source text.

use super::Loading;
use crate::atom::known;
use crate::builtins::database::clauses::{clause_parts, referenced};
use crate::builtins::database::predicates::file_name;
use crate::diagnostics::Reports;
use crate::engine::{Builtin, Machine};
use crate::source::SourceId;
use crate::syntax::read_term;
use crate::term::Cell;

const KEYS: [&str; 7] = ["module", "file", "source", "directory", "dialect", "term", "variable_names"];

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "prolog_load_context(?Key, ?Value)",
        "While loading: the module, file, source, directory, term or variable_names.",
        |m| {
            let wanted = m.arg(0);
            let keys: Vec<&str> =
                KEYS.into_iter().filter(|&key| wanted.is_var() || m.heap.atom_name(wanted) == Some(key)).collect();
            m.each(keys, |m, key| {
                load_context(m, key).map_or(Ok(false), |value| Ok(m.unify(m.arg(0), key)? && m.unify(m.arg(1), value)?))
            })
        },
    ),
    Builtin::new("source_location(-File, -Line)", "The term that is being loaded starts at this Line of File.", |m| {
        let Some((source, span)) = m.state::<Reports>().loading else { return Ok(false) };
        let (file, line) = (file_name(m, source), m.sources.get(source).line(span.start));
        Ok(m.unify(m.arg(0), &*file)? && m.unify(m.arg(1), line)?)
    }),
    Builtin::new(
        "$clause_variable_names(+Reference, -Head, -Body, -Names)",
        "A clause, with the Name=Var pairs of its source.",
        |m| {
            let Some((pred, position)) = referenced(m, m.arg(0))? else { return Ok(false) };
            let [head, body] = clause_parts(m, pred, position);
            let origin = m.db.pred(pred).clauses.get(position).source.origin;
            let module = m.db.pred(pred).module;
            let clause = if body == Cell::TRUE { head } else { m.heap.new_compound(known::NECK, &[head, body]) };
            let written = origin.and_then(|origin| read_again(m, origin.source, origin.offset, module));
            let names = written
                .filter(|&(term, _)| m.heap.is_variant(term, clause) && m.heap.unify(term, clause))
                .map_or(Cell::NIL, |(_, names)| names);
            Ok(m.unify(m.arg(1), head)? && m.unify(m.arg(2), body)? && m.unify(m.arg(3), names)?)
        },
    ),
];

/// The term at an offset of a source, and its `Name=Var` list.
fn read_again(m: &mut Machine, source: SourceId, offset: u32, module: crate::atom::Atom) -> Option<(Cell, Cell)> {
    let (text, options) = (m.sources.get(source).text.clone(), m.read_options(module));
    let read = read_term(&mut m.heap, &m.ops, &text, offset as usize, &options).ok()??;
    let names = m.heap.map_to_list(&read.variables, |heap, variable| {
        let name = heap.make(variable.name.of(&text));
        heap.new_compound(known::UNIFY, &[name, variable.cell])
    });
    Some((read.term, names))
}

fn load_context(m: &mut Machine, key: &str) -> Option<Cell> {
    match key {
        "module" => return Some(Cell::atom(m.source_module)),
        "dialect" => return Some(m.heap.make("swi")),
        _ => {}
    }
    let (source, span) = m.state::<Reports>().loading?;
    let loading = m.state::<Loading>();
    let main = loading.loads.last().map_or(source, |load| loading.files[load.file].sources[0]);
    let text = match key {
        "file" => file_name(m, source),
        "source" => file_name(m, main),
        "directory" => m.sources.get(source).path.as_ref()?.parent()?.to_string_lossy().into_owned(),
        _ => {
            return read_again(m, source, span.start, m.source_module)
                .map(|(term, names)| if key == "term" { term } else { names });
        }
    };
    Some(m.heap.make(&*text))
}
