//! Asking which predicates, clauses and modules exist, and what they are like.

use smallvec::SmallVec;

use super::clauses::referenced;
use super::declarations::is_protected;
use crate::atom::{Atom, known};
use crate::db::code::PredId;
use crate::db::{Definition, Form, Origin, head_of};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Result};
use crate::source::SourceId;
use crate::term::Cell;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "current_predicate(:Indicator)",
        "Name/Arity is a predicate that is defined. Nothing is autoloaded.",
        current_predicate,
    ),
    Builtin::new(
        "$predicate_properties(:Head, ?Names, -Properties)",
        "Head is defined, and has Properties with these Names, or any.",
        |m| {
            let (module, _, head) = head_of(&m.heap, m.arg(0), m.context_module())?;
            let Some(id) = m.lookup(module, head.functor())? else { return Ok(false) };
            let properties = predicate_properties(m, id, module, m.arg(1));
            unify_list(m, &properties)
        },
    ),
    Builtin::new("$clause_properties(+Reference, -Properties)", "Properties are all those of a clause.", |m| {
        let Some((id, position)) = referenced(m, m.arg(0))? else { return unify_list(m, &["erased".into()]) };
        let (pred, source) = (m.db.pred(id), &m.db.pred(id).clauses.get(position).source);
        let mut properties = source.origin.map_or(Vec::new(), |origin| place(m, origin));
        properties.extend(source.origin.map(|origin| property("source", file_name(m, origin.source))));
        properties.extend((source.form == Form::Fact).then(|| "fact".into()));
        properties.push(property(
            "predicate",
            Datum::Compound(":", vec![pred.module.into(), Datum::indicator(pred.name, pred.arity)]),
        ));
        properties.push(property("module", pred.module));
        unify_list(m, &properties)
    }),
    Builtin::new("current_module(?Module)", "Module exists.", |m| {
        let wanted = m.arg(0);
        if !wanted.is_var() {
            return Ok(wanted.as_atom().is_some_and(|name| m.db.modules.contains_key(&name)));
        }
        let is_listed = |&name: &Atom| !m.heap.atoms.name(name).starts_with('$');
        m.each(m.db.modules.keys().copied().filter(is_listed).collect::<Vec<_>>(), |m, name| m.unify(m.arg(0), name))
    }),
    Builtin::new("$module_properties(+Module, -Properties)", "Properties are all those of a module.", |m| {
        let name = m.heap.atom(m.arg(0))?;
        let Some(module) = m.db.modules.get(&name) else { return Ok(false) };
        let class = if name == known::SYSTEM {
            "system"
        } else if module.is_library {
            "library"
        } else {
            "user"
        };
        let mut properties = vec![property("class", class)];
        properties.extend(module.file.map(|file| property("file", file_name(m, file))));
        let (exports, ops) = (module.exports.clone(), module.exported_ops.clone());
        properties.push(property(
            "exports",
            m.heap.map_to_list(exports, |heap, functor| heap.new_indicator(functor.name(), functor.arity())),
        ));
        if !ops.is_empty() {
            properties
                .push(property("exported_operators", m.heap.map_to_list(ops, |heap, op| heap.new_named("op", &op))));
        }
        unify_list(m, &properties)
    }),
];

fn property(name: &'static str, value: impl Into<Datum>) -> Datum {
    Datum::Compound(name, vec![value.into()])
}

fn unify_list(m: &mut Machine, properties: &[Datum]) -> Result<bool> {
    let list = m.heap.map_to_list(properties, |heap, property| heap.make(property));
    m.unify(m.arg(m.arity() - 1), list)
}

/// The absolute path of a source, or its name if it is not a file.
pub fn file_name(m: &Machine, source: SourceId) -> String {
    let source = m.sources.get(source);
    source.path.as_ref().map_or_else(|| source.name.clone(), |path| path.to_string_lossy().into_owned())
}

fn place(m: &Machine, origin: Origin) -> Vec<Datum> {
    let line = m.sources.get(origin.source).line(origin.offset);
    vec![property("file", file_name(m, origin.source)), property("line_count", line as i64)]
}

/// Whether a module holds what SWI-Prolog has built in, as opposed to a library.
fn is_system(m: &Machine, module: Atom) -> bool {
    module == known::SYSTEM || (m.db.is_library(module) && m.heap.atoms.name(module).starts_with('$'))
}

/// Meta-interpreters ask for one property of every goal, so those that are not in `names` are not worked out.
fn predicate_properties(m: &mut Machine, id: PredId, asked_in: Atom, names: Cell) -> Vec<Datum> {
    let wanted: SmallVec<[&str; 8]> =
        m.heap.elements(names).take(8).filter_map(|name| m.heap.atom_name(name)).collect();
    let wants = |name: &str| names.is_var() || wanted.contains(&name);
    let pred = m.db.pred(id);
    let (has_clauses, built_in) = (pred.definition == Definition::Clauses, is_system(m, pred.module) && !pred.dynamic);
    let is_exported =
        wants("exported") && m.db.modules[&pred.module].exports.contains(&Cell::functor(pred.name, pred.arity));
    let flags = [
        ("interpreted", has_clauses),
        ("visible", true),
        ("built_in", built_in),
        ("system", built_in),
        ("foreign", !has_clauses),
        ("iso", built_in && wants("iso") && is_protected(m, pred.name, pred.arity)),
        ("dynamic", pred.dynamic),
        ("static", !pred.dynamic),
        ("exported", is_exported && pred.module == asked_in),
        ("discontiguous", pred.discontiguous),
        ("multifile", pred.multifile),
        ("ssu", pred.single_sided),
        ("tabled", pred.is_tabled()),
        ("incremental", pred.incremental && !pred.monotonic),
        ("monotonic", pred.monotonic),
        ("det", pred.det),
        ("transparent", pred.transparent || pred.meta_mask() != 0),
        ("defined", true),
    ];
    let mut properties: Vec<Datum> =
        flags.into_iter().filter(|flag| flag.1 && wants(flag.0)).map(|flag| flag.0.into()).collect();
    properties
        .extend((pred.module != asked_in && wants("imported_from")).then(|| property("imported_from", pred.module)));
    properties.extend(wants("implementation_module").then(|| property("implementation_module", pred.module)));
    if has_clauses && !built_in {
        if wants("file") || wants("line_count") {
            let mut sources = pred.clauses.positions().map(|position| &pred.clauses.get(position).source);
            properties
                .extend(sources.next().and_then(|source| source.origin).map_or(Vec::new(), |origin| place(m, origin)));
        }
        let counts = [("number_of_clauses", pred.clauses.count()), ("number_of_rules", pred.clauses.rule_count())];
        properties.extend(
            counts.into_iter().filter(|count| wants(count.0)).map(|(name, count)| property(name, count as i64)),
        );
    }
    if !wants("meta_predicate") {
        return properties;
    }
    drop(wanted);
    let name = pred.name;
    let meta = match pred.definition {
        Definition::Call => {
            Some((0..pred.arity).map(|arg| if arg == 0 { pred.arity.to_string() } else { "?".to_owned() }).collect())
        }
        Definition::Builtin(builtin) => meta_of_signature(m.builtins[builtin as usize].signature),
        _ => None,
    };
    let declared = pred.meta.as_deref().map(<[Cell]>::to_vec);
    let specifier = |m: &mut Machine, text: &String| match text.parse::<i64>() {
        Ok(count) => Cell::small((count - 1).max(0)),
        Err(_) => m.heap.make(text.as_str()),
    };
    if let Some(specifiers) =
        declared.or_else(|| meta.map(|meta: Vec<String>| meta.iter().map(|text| specifier(m, text)).collect()))
    {
        properties.push(property("meta_predicate", m.heap.new_compound(name, &specifiers)));
    }
    properties
}

/// The specifiers that a builtin's modes imply: control constructs take goals, and phrase/2,3 a grammar body.
fn meta_of_signature(signature: &str) -> Option<Vec<String>> {
    let modes = signature.rsplit_once('(')?.1.trim_end_matches(')').split(", ");
    let specifier = |mode: &str| match mode {
        ":First" | ":Second" | ":Either" | ":Or" | ":If" | ":Then" | ":Goal" => "0",
        ":Body" if !signature.starts_with(">>") => "//",
        _ if mode.starts_with(':') => ":",
        _ => "?",
    };
    Some(modes.map(|mode| specifier(mode).to_owned()).collect::<Vec<_>>())
        .filter(|all| all.iter().any(|specifier| specifier != "?"))
}

/// The variable module, if any, and the name and arity cells of a predicate indicator, and its hidden arguments.
fn indicator_parts(m: &mut Machine) -> Result<(Cell, Cell, Cell, usize)> {
    let split = |m: &Machine, term, module: Cell| {
        let (name, term) = m.heap.strip_module(term, known::NIL);
        let module = if name == known::NIL { module } else { Cell::atom(name) };
        m.heap.args_of(term, known::COLON).filter(|[module, _]| module.is_var()).unwrap_or([module, term])
    };
    let [module, term] = split(m, m.arg(0), Cell::atom(m.context_module()));
    if term.is_var() {
        let general = m.heap.new_skeleton(known::SLASH, 2);
        m.heap.bind(term, general);
    }
    let plain = m.heap.args_of(term, known::SLASH).map(|parts| (parts, 0));
    let parts = plain.or_else(|| m.heap.args_of(term, known::DOUBLE_SLASH).map(|parts| (parts, 2)));
    let ([name, arity], hidden) = parts.ok_or_else(|| m.heap.expected("predicate_indicator", term))?;
    let [module, name] = split(m, name, module);
    if !(name.is_var() || name.is_atom()) || !(arity.is_var() || arity.is_integer()) {
        return Err(m.heap.expected("predicate_indicator", term));
    }
    Ok((module, name, arity, hidden))
}

fn current_predicate(m: &mut Machine) -> Result<bool> {
    let (module, name, arity, hidden) = indicator_parts(m)?;
    let arity = m.heap.int_or_var(arity)?.map(|arity| (arity as usize).saturating_add(hidden).min(Cell::MAX_ARITY));
    let is_defined = |m: &Machine, id| {
        let pred = m.db.pred(id);
        let is_declared = pred.dynamic || pred.multifile || pred.discontiguous;
        pred.definition != Definition::None
            && (pred.definition != Definition::Clauses || is_declared || m.db.has_clauses(id))
    };
    if let (Some(module), Some(name), Some(arity)) = (module.as_atom(), name.as_atom(), arity) {
        let functor = Cell::functor(name, arity);
        return Ok(match m.db.visible(module, functor) {
            Some(id) => is_defined(m, id),
            None => m.lookup(module, functor)?.is_some_and(|id| is_system(m, m.db.pred(id).module)),
        });
    }
    let named = m.db.preds().filter(|(_, pred)| name.as_atom().is_none_or(|name| name == pred.name));
    let found = named.filter(|&(id, pred)| {
        let is_own = match pred.definition {
            Definition::Inherited(_) => false,
            Definition::Imported(_) => !module.is_var() && !m.db.is_library(m.db.pred(m.db.home(id)).module),
            _ => true,
        };
        is_own
            && module.as_atom().map_or(!m.heap.atoms.name(pred.module).starts_with('$'), |module| module == pred.module)
            && (name.is_atom() || !m.heap.atoms.name(pred.name).starts_with('$'))
            && arity.map_or(pred.arity >= hidden, |arity| arity == pred.arity)
            && is_defined(m, m.db.home(id))
    });
    m.each(found.map(|(id, _)| id).collect::<Vec<_>>(), |m, id| {
        let (module, name, arity, hidden) = indicator_parts(m)?;
        let pred = m.db.pred(id);
        let (own_module, own_name, own_arity) = (pred.module, pred.name, pred.arity);
        Ok(m.unify(module, own_module)? && m.unify(name, own_name)? && m.unify(arity, own_arity - hidden)?)
    })
}
