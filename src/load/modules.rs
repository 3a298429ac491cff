//! Exports and imports between modules.

use super::Loading;
use super::messages::tell;
use crate::atom::Atom;
use crate::builtins::database::declarations::indicator;
use crate::builtins::io::operators::declare_operators;
use crate::db::Definition;
use crate::diagnostics::{Diagnostic, Reports};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Result};
use crate::term::Cell;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "$import(+From, +Into, +Selection, +Reexport)",
        "Imports all, a list, or except(List) of From's exports.",
        |m| {
            let [from, into, selection, reexport] = m.args();
            let selection = (m.heap.atom_name(selection) != Some("all")).then_some(selection);
            import(m, m.heap.atom(from)?, m.heap.atom(into)?, selection, m.heap.boolean(reexport)?).map(|()| true)
        },
    ),
    Builtin::new("import(+Module:Indicator)", "Makes a predicate of another module visible in this one.", |m| {
        let (from, name, arity) = indicator(&m.heap, m.arg(0), m.context_module())?;
        link(m, from, Cell::functor(name, arity), m.context_module(), name).map(|()| true)
    }),
    Builtin::new("$check_exports", "Reports what the module being loaded exports and does not define.", |m| {
        let file = super::current(m)?.file;
        let Some(module) = m.state::<Loading>().files[file].module else { return Ok(true) };
        for export in m.db.module(&mut m.heap.atoms, module).exports.clone() {
            let is_imported = |id| matches!(m.db.pred(id).definition, Definition::Imported(_));
            if !m.db.find(module, export).is_some_and(is_imported) && m.lookup(module, export)?.is_none() {
                let [owner, name] = [module, export.name()].map(|name| m.heap.atoms.name(name));
                let message =
                    format!("the module `{owner}` exports `{name}/{}`, and does not define it", export.arity());
                let term = vec![module.into(), Datum::indicator(export.name(), export.arity())];
                let place = m.state::<Loading>().files[file].header;
                tell(
                    m,
                    Diagnostic { place, ..Diagnostic::error(message) },
                    Some(Datum::Compound("undefined_export", term)),
                )?;
            }
        }
        Ok(true)
    }),
    Builtin::new("export(:Indicator)", "Adds a predicate to its module's exports.", |m| {
        let (module, item) = m.heap.strip_module(m.arg(0), m.context_module());
        let list = m.heap.new_list([item]);
        export_all(m, module, list).map(|()| true)
    }),
    Builtin::new("module(+Module)", "Makes Module the one that queries and new clauses belong to.", |m| {
        set_source_module(m, m.arg(0))
    }),
    Builtin::new("$set_source_module(-Old, +New)", "Changes the module that clauses are loaded into.", |m| {
        Ok(m.unify(m.arg(0), m.source_module)? && set_source_module(m, m.arg(1))?)
    }),
    Builtin::new(
        "add_import_module(+Module, +Default, +Place)",
        "Module also looks in Default, at the start or the end.",
        |m| {
            let [module, default, place] = m.args();
            let (module, default, is_first) =
                (m.heap.atom(module)?, m.heap.atom(default)?, m.heap.atom_name(place) == Some("start"));
            m.db.module(&mut m.heap.atoms, default);
            let defaults = &mut m.db.module(&mut m.heap.atoms, module).defaults;
            if !defaults.contains(&default) {
                defaults.insert(if is_first { 0 } else { defaults.len() }, default);
            }
            m.ops.inherit(module, defaults[0]);
            Ok(true)
        },
    ),
    Builtin::new("delete_import_module(+Module, +Default)", "Module no longer looks in Default.", |m| {
        let (module, default) = (m.heap.atom(m.arg(0))?, m.heap.atom(m.arg(1))?);
        let defaults = &mut m.db.module(&mut m.heap.atoms, module).defaults;
        Ok(defaults.extract_if(.., |other| *other == default).count() > 0)
    }),
    Builtin::new("import_module(+Module, -Default)", "Module looks in Default for what it does not define.", |m| {
        let module = m.heap.atom(m.arg(0))?;
        let defaults = m.db.module(&mut m.heap.atoms, module).defaults.clone();
        m.each(defaults, |m, default| m.unify(m.arg(1), default))
    }),
];

fn set_source_module(m: &mut Machine, module: Cell) -> Result<bool> {
    m.source_module = m.heap.atom(module)?;
    m.db.module(&mut m.heap.atoms, m.source_module);
    Ok(true)
}

pub(super) fn export_all(m: &mut Machine, module: Atom, items: Cell) -> Result<()> {
    for item in m.heap.list(items)? {
        if let Some([priority, kind, names]) = m.heap.args_named(item, "op") {
            declare_operators(m, module, [priority, kind, names])?;
            let names = if names.is_cons() { m.heap.list(names)? } else { vec![names] };
            m.db.module(&mut m.heap.atoms, module)
                .exported_ops
                .extend(names.into_iter().map(|name| [priority, kind, name]));
        } else {
            let (_, name, arity) = indicator(&m.heap, item, module)?;
            add_export(m, module, Cell::functor(name, arity));
        }
    }
    Ok(())
}

fn add_export(m: &mut Machine, module: Atom, functor: Cell) {
    let exports = &mut m.db.module(&mut m.heap.atoms, module).exports;
    if !exports.contains(&functor) {
        exports.push(functor);
    }
}

/// Imports a module's exports: all of them, those in a list, or all but those in `except(List)`.
/// An item of a list may be `Indicator as Name`, or an `op/3` pattern.
pub(super) fn import(m: &mut Machine, from: Atom, into: Atom, selection: Option<Cell>, reexport: bool) -> Result<()> {
    let excepted = selection.and_then(|selection| m.heap.args_named(selection, "except")).map(|[list]| list);
    let takes_rest = selection.is_none() || excepted.is_some();
    let module = m.db.module(&mut m.heap.atoms, from);
    let (exports, ops) = (module.exports.clone(), module.exported_ops.clone());
    let (mut named, mut chosen, mut op_patterns) = (Vec::new(), Vec::new(), Vec::new());
    for item in m.heap.list(excepted.or(selection).unwrap_or(Cell::NIL))? {
        if m.heap.args_named::<3>(item, "op").is_some() {
            op_patterns.push(item);
            continue;
        }
        let renamed = m.heap.args_named::<2>(item, "as");
        let (_, name, arity) = indicator(&m.heap, renamed.map_or(item, |[item, _]| item), from)?;
        named.push(Cell::functor(name, arity));
        match renamed {
            Some([_, alias]) => chosen.push((Cell::functor(name, arity), m.heap.atom(alias)?)),
            None => chosen.extend((!takes_rest).then_some((Cell::functor(name, arity), name))),
        }
    }
    chosen.extend(
        exports
            .into_iter()
            .filter(|export| takes_rest && !named.contains(export))
            .map(|export| (export, export.name())),
    );
    for (functor, alias) in chosen {
        link(m, from, functor, into, alias)?;
        if reexport {
            add_export(m, into, Cell::functor(alias, functor.arity()));
        }
    }
    for op in ops {
        let term = m.heap.new_named("op", &op);
        if op_patterns.iter().any(|&pattern| m.heap.subsumes(pattern, term)) != takes_rest {
            declare_operators(m, into, op)?;
            m.db.module(&mut m.heap.atoms, into).exported_ops.extend(reexport.then_some(op));
        }
    }
    Ok(())
}

/// A module's own definition wins over an import, and so does an earlier import from the program.
fn link(m: &mut Machine, from: Atom, functor: Cell, into: Atom, alias: Atom) -> Result<()> {
    let source = m.db.intern(&mut m.heap.atoms, from, functor.name(), functor.arity());
    let target = m.db.intern(&mut m.heap.atoms, into, alias, functor.arity());
    let is_free = match m.db.pred(target).definition {
        Definition::None | Definition::Inherited(_) => true,
        Definition::Imported(old) => m.db.is_library(m.db.pred(old).module) && !m.db.is_library(from),
        _ => false,
    };
    if let Definition::Inherited(_) = m.db.pred(source).definition {
        m.db.pred_mut(source).definition = Definition::None;
    }
    let leads_to = |&id: &u32| match m.db.pred(id).definition {
        Definition::Imported(next) | Definition::Inherited(next) => Some(next),
        _ => None,
    };
    if is_free && !std::iter::successors(Some(source), leads_to).any(|id| id == target) {
        m.db.pred_mut(target).definition = Definition::Imported(source);
    } else if let Definition::Imported(old) = m.db.pred(target).definition
        && m.db.home(old) != m.db.home(source)
        && !m.db.is_library(m.db.pred(m.db.home(source)).module)
    {
        let [name, from, kept] = [alias, from, m.db.pred(old).module].map(|name| m.heap.atoms.name(name));
        let shown = format!("{name}/{}", functor.arity());
        let clash = Diagnostic::error(format!("`{shown}` of `{from}` is not imported, as that of `{kept}` already is"))
            .help(format!("leave one out with `use_module(File, except([{shown}]))`, or rename it with `as`"));
        let place = m.state::<Reports>().loading;
        tell(m, Diagnostic { place, ..clash }, None)?;
    }
    Ok(())
}
