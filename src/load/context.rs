//! What a program can ask about its own loading and its source text.

use super::Loading;
use crate::atom::known;
use crate::builtins::database::clauses::{clause_parts, referenced};
use crate::builtins::database::predicates::file_name;
use crate::db::{Form, head_of};
use crate::diagnostics::{ClauseText, Reports};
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
        "$declared_meta(:Goal, -Head)",
        "Head is the meta_predicate declaration for Goal, defined or not.",
        |m| {
            let (module, _, goal) = head_of(&m.heap, m.arg(0), m.context_module())?;
            let id = m.lookup(module, goal.functor())?.or_else(|| m.db.find(module, goal.functor()));
            let Some(specifiers) = id.and_then(|id| m.db.pred(id).meta.clone()) else { return Ok(false) };
            let head = m.heap.new_callable(goal.name, &specifiers);
            m.unify(m.arg(1), head)
        },
    ),
    Builtin::new(
        "$clause_variable_names(+Reference, -Head, -Body, -Names)",
        "A clause, with the Name=Var pairs of its source.",
        |m| {
            let Some((pred, position)) = referenced(m, m.arg(0))? else { return Ok(false) };
            let [head, body] = clause_parts(m, pred, position);
            let (clause, module) = (m.db.pred(pred).clauses.get(position).source.clone(), m.db.pred(pred).module);
            let term = if clause.form == Form::Fact { head } else { m.heap.new_compound(known::NECK, &[head, body]) };
            let (text, base) = (ClauseText::read(m, &clause, module), m.heap.top());
            let copy = m.heap.import(&clause.cells);
            let text = text.filter(|_| m.heap.is_variant(copy, term) && m.heap.unify(copy, term));
            let names = m.heap.map_to_list(text.iter().flat_map(ClauseText::variables), |heap, (position, name)| {
                let name = heap.make(name);
                heap.new_compound(known::UNIFY, &[name, Cell::reference(base + position)])
            });
            Ok(m.unify(m.arg(1), head)? && m.unify(m.arg(2), body)? && m.unify(m.arg(3), names)?)
        },
    ),
    Builtin::new(
        "$clause_source(+Reference, -Text)",
        "Text is a clause as it was written, without its full stop.",
        |m| {
            let Some((pred, position)) = referenced(m, m.arg(0))? else { return Ok(false) };
            let (clause, module) = (m.db.pred(pred).clauses.get(position).source.clone(), m.db.pred(pred).module);
            let Some(text) = ClauseText::read(m, &clause, module) else { return Ok(false) };
            let text = m.heap.new_string(text.text(text.span));
            m.unify(m.arg(1), text)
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
        "directory" => crate::host::name_text(m.sources.get(source).path.as_ref()?.parent()?),
        _ => {
            return read_again(m, source, span.start, m.source_module)
                .map(|(term, names)| if key == "term" { term } else { names });
        }
    };
    Some(m.heap.make(&*text))
}
