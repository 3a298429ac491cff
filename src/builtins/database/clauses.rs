//! Adding, removing and reading clauses.

use super::declarations::{indicator, is_protected, make_dynamic, not_modifiable};
use crate::atom::{Atom, Constant, known};
use crate::db::code::PredId;
use crate::db::{Definition, Form, NewClause, head_of};
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
use crate::number::{BigInt, Number};
use crate::term::{Cell, HandleKind};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("assert(:Clause)", "The same as assertz/1.", |m| assert(m, false)),
    Builtin::new("assertz(:Clause)", "Adds Clause as the last of its dynamic predicate.", |m| assert(m, false)),
    Builtin::new("asserta(:Clause)", "Adds Clause as the first of its dynamic predicate.", |m| assert(m, true)),
    Builtin::new("assert(:Clause, -Reference)", "The same as assertz/2.", |m| assert(m, false)),
    Builtin::new("assertz(:Clause, -Reference)", "Like assertz/1, with a Reference for erase/1.", |m| assert(m, false)),
    Builtin::new("asserta(:Clause, -Reference)", "Like asserta/1, with a Reference for erase/1.", |m| assert(m, true)),
    Builtin::new(
        "retract(:Clause)",
        "Removes a clause that unifies with Clause, and the next one on backtracking.",
        |m| {
            let (module, clause) = m.heap.strip_module(m.arg(0), m.context_module());
            let [head, body] = m.heap.args_of(clause, known::NECK).unwrap_or([clause, Cell::TRUE]);
            let (module, head, parts) = head_of(&m.heap, head, module)?;
            let Some(pred) = existing_dynamic(m, module, parts.functor())? else { return Ok(false) };
            m.scan_clauses(pred, head, &[body], |m, pred, position| {
                // A clause that was there when the call began is an answer, even if it has been removed since.
                let found = unify_clause(m, pred, position);
                if found && m.db.pred(pred).clauses.get(position).is_alive() {
                    m.db.erase(pred, position);
                }
                Ok(found)
            })
        },
    ),
    Builtin::new(
        "retractall(:Head)",
        "Removes every clause whose head unifies with Head. A new predicate becomes dynamic.",
        |m| {
            let (module, head, parts) = head_of(&m.heap, m.arg(0), m.context_module())?;
            let pred = match existing_dynamic(m, module, parts.functor()) {
                Ok(Some(pred)) => pred,
                _ => dynamic_for_change(m, module, parts.name, parts.arity)?,
            };
            m.erase_matching(pred, head);
            Ok(true)
        },
    ),
    Builtin::new("abolish(:Indicator)", "Removes all the clauses of Name/Arity, which becomes undefined.", |m| {
        abolish(m, m.arg(0))
    }),
    Builtin::new("abolish(:Name, +Arity)", "The same as abolish(Name/Arity).", |m| {
        let indicator = m.heap.new_compound(known::SLASH, &m.args::<2>());
        abolish(m, indicator)
    }),
    Builtin::new("clause(:Head, ?Body)", "Head :- Body is a clause. The body of a fact is `true`.", |m| {
        clause(m, false)
    }),
    Builtin::new("$clause(:Head, ?Body)", "Like clause/2, for Hopple's own predicates too.", |m| clause(m, true)),
    Builtin::new("clause(:Head, ?Body, ?Reference)", "Like clause/2, with the clause's Reference.", |m| {
        if m.arg(2).is_var() {
            return clause(m, false);
        }
        let Some((pred, position)) = referenced(m, m.arg(2))? else { return Ok(false) };
        let [head, body] = clause_parts(m, pred, position);
        let (module, wanted) = m.heap.strip_module(m.arg(0), m.context_module());
        let own = m.db.pred(pred).module;
        let is_qualified = m.heap.args_of::<2>(wanted, known::COLON).is_some() || (wanted.is_var() && module != own);
        let head = if is_qualified { m.heap.qualify(own, head) } else { head };
        Ok(m.unify(wanted, head)? && m.unify(m.arg(1), body)?)
    }),
    Builtin::new(
        "nth_clause(?Head, ?N, ?Reference)",
        "Reference is that of the Nth clause of Head's predicate.",
        nth_clause,
    ),
    // A predicate in Prolog with no arguments cannot tell which module called it.
    Builtin::new("db_detach", "Detaches the calling module's journal, and removes its persistent facts.", |m| {
        let what = m.heap.make("detach");
        let (what, library) = (m.heap.qualify(m.context_module(), what), m.heap.atoms.intern("persistency"));
        let goal = m.heap.new_named("db_sync", &[what]);
        m.call_instead(library, goal)
    })
    .in_library("persistency"),
    Builtin::new("$erase_clause(+Reference)", "Removes a clause.", |m| {
        let Some((pred, position)) = referenced(m, m.arg(0))? else { return Ok(false) };
        if !m.db.pred(pred).dynamic {
            return Err(not_modifiable(m, pred));
        }
        m.db.erase(pred, position);
        m.sweep_if_due(pred);
        Ok(true)
    }),
    Builtin::new(
        "$stored_clause(+Reference, -Module, -Clause)",
        "Clause is the whole rule or fact, as it was given.",
        |m| {
            let Some((pred, position)) = referenced(m, m.arg(0))? else { return Ok(false) };
            let source = m.db.pred(pred).clauses.get(position).source.clone();
            let mut clause = m.heap.import(&source.cells);
            if let (Form::Match, Some([head, guard, body])) = (source.form, m.heap.args_of(clause, known::MATCH_ARROW))
            {
                let head = if guard == Cell::TRUE { head } else { m.heap.new_compound(known::COMMA, &[head, guard]) };
                clause = m.heap.new_compound(known::MATCH_ARROW, &[head, body]);
            }
            Ok(m.unify(m.arg(1), m.db.pred(pred).module)? && m.unify(m.arg(2), clause)?)
        },
    ),
];

/// Whether a library exports this only in Hopple, so that programs take its name to be free.
fn gives_way(m: &Machine, id: PredId) -> bool {
    let (pred, atoms) = (m.db.pred(id), &m.heap.atoms);
    matches!(
        (atoms.name(pred.module), atoms.name(pred.name), pred.arity),
        ("clpfd", "connected", 2) | ("clpfd", "subcircuit", 1)
    )
}

/// The dynamic predicate that a new clause in this module goes to. It is made if there is none.
#[inline]
fn dynamic_for_change(m: &mut Machine, module: Atom, name: Atom, arity: usize) -> Result<PredId> {
    let own = m.db.intern(&mut m.heap.atoms, module, name, arity);
    let id = if let Definition::Imported(_) = m.db.pred(own).definition { m.db.home(own) } else { own };
    let id = if !m.db.pred(id).dynamic && gives_way(m, id) { own } else { id };
    let pred = m.db.pred(id);
    if !pred.dynamic {
        if m.db.has_clauses(id) || matches!(pred.definition, Definition::Builtin(_) | Definition::Call) {
            return Err(not_modifiable(m, id));
        }
        make_dynamic(m, id)?;
    }
    Ok(id)
}

#[inline]
fn existing_dynamic(m: &mut Machine, module: Atom, functor: Cell) -> Result<Option<PredId>> {
    match m.db.find(module, functor).filter(|&own| m.db.pred(own).dynamic).or_else(|| m.db.visible(module, functor)) {
        Some(pred) if m.db.pred(pred).dynamic => Ok(Some(pred)),
        Some(pred) if gives_way(m, pred) => Ok(None),
        Some(pred) if m.db.pred(pred).definition != Definition::Clauses || m.db.has_clauses(pred) => {
            Err(not_modifiable(m, pred))
        }
        _ => Ok(None),
    }
}

fn assert(m: &mut Machine, at_front: bool) -> Result<bool> {
    let (term, module) = (m.arg(0), m.context_module());
    let clause = NewClause::new(&mut m.heap, term, module)?;
    let reference = (m.arity() == 2).then(|| m.arg(1));
    if let Some(reference) = reference.filter(|reference| !reference.is_var()) {
        return Err(Error::uninstantiation(reference));
    }
    let pred = dynamic_for_change(m, clause.module, clause.head.name, clause.head.arity)?;
    m.check_database_limit()?;
    let born = m.db.add_clause(&mut m.heap, pred, &clause, None, at_front)?;
    reference.map_or(Ok(true), |reference| unify_reference(m, reference, pred, born))
}

fn abolish(m: &mut Machine, term: Cell) -> Result<bool> {
    let (module, name, arity) = indicator(&m.heap, term, m.context_module())?;
    let id = m.db.intern(&mut m.heap.atoms, module, name, arity);
    if is_protected(m, name, arity) || m.db.is_library(module) {
        return Err(Error::permission("modify", "static_procedure", Datum::indicator(name, arity)));
    }
    m.erase_clauses(id, |_| true);
    let pred = m.db.pred_mut(id);
    (pred.definition, pred.dynamic) = (Definition::None, false);
    Ok(true)
}

fn clause(m: &mut Machine, sees_all: bool) -> Result<bool> {
    let (module, head, parts) = head_of(&m.heap, m.arg(0), m.context_module())?;
    let Some(mut pred) = m.lookup(module, parts.functor())? else { return Ok(false) };
    if let Definition::ClausesOf(wrapped) = m.db.pred(pred).definition {
        pred = wrapped;
    }
    let is_system = m.heap.atoms.name(m.db.pred(pred).module).starts_with('$') && !m.db.pred(pred).dynamic;
    let is_barred_by_iso = m.arith.iso && !m.db.pred(pred).dynamic && !m.db.is_library(m.context_module());
    if m.db.pred(pred).definition != Definition::Clauses || (is_system && !sees_all) || is_barred_by_iso {
        return Err(Error::permission("access", "private_procedure", Datum::indicator(parts.name, parts.arity)));
    }
    let extra = [m.arg(1), if m.arity() == 3 { m.arg(2) } else { Cell::NIL }];
    m.scan_clauses(pred, head, &extra, |m, pred, position| {
        let (reference, born) = (m.arg(m.db.pred(pred).arity + 1), m.db.pred(pred).clauses.get(position).born);
        Ok(unify_clause(m, pred, position) && (reference == Cell::NIL || unify_reference(m, reference, pred, born)?))
    })
}

/// During a scan, unifies the head's arguments and the body that follows them with a clause.
#[inline]
fn unify_clause(m: &mut Machine, pred: PredId, position: usize) -> bool {
    let (wanted, form) = (m.arg(m.db.pred(pred).arity), m.db.pred(pred).clauses.get(position).source.form);
    if form != Form::Fact && wanted == Cell::TRUE {
        return false;
    }
    m.unify_head(pred, position).is_some_and(|base| {
        let body = body_at(m, base, form);
        m.heap.unify(wanted, body)
    })
}

/// The body of a clause that has been copied to the heap at `base`. That of a `=>` rule starts with its guard and a cut.
fn body_at(m: &mut Machine, base: usize, form: Form) -> Cell {
    match form {
        Form::Fact => Cell::TRUE,
        Form::Rule => m.heap.at(base + 3),
        Form::Match => {
            let [guard, body] = m.heap.pair(base + 3);
            let committed = m.heap.new_compound(known::COMMA, &[Cell::atom(known::CUT), body]);
            if guard == Cell::TRUE { committed } else { m.heap.new_compound(known::COMMA, &[guard, committed]) }
        }
    }
}

/// A copy of a clause's head and body.
pub fn clause_parts(m: &mut Machine, pred: PredId, position: usize) -> [Cell; 2] {
    let (source, base) = (m.db.pred(pred).clauses.get(position).source.clone(), m.heap.top());
    m.heap.import(&source.cells);
    [source.cells[source.head_position()].shifted(base), body_at(m, base, source.form)]
}

/// A reference interns the clause's predicate and generation as one number, so it never dangles.
fn unify_reference(m: &mut Machine, reference: Cell, pred: PredId, born: u64) -> Result<bool> {
    let id = m.heap.atoms.intern_number(BigInt::from(1 << 96 | u128::from(pred) << 64 | u128::from(born)).into());
    m.unify(reference, Cell::handle(HandleKind::Clause, id))
}

/// The predicate and position of a referenced clause, unless it has been removed.
pub fn referenced(m: &Machine, reference: Cell) -> Result<Option<(PredId, usize)>> {
    let handle = reference.as_handle().filter(|handle| handle.0 == HandleKind::Clause);
    let parts = handle.and_then(|(_, id)| match m.heap.atoms.get(id) {
        Constant::Number(Number::Big(packed)) => u128::try_from(&**packed).ok(),
        _ => None,
    });
    let parts = parts.map(|packed| ((packed >> 64) as PredId, packed as u64));
    // The Rust interface can bring in a reference from another machine.
    let parts = parts.filter(|&(pred, _)| (pred as usize) < m.db.code.entries.len());
    let (pred, born) = parts.ok_or_else(|| m.heap.expected("db_reference", reference))?;
    let clauses = &m.db.pred(pred).clauses;
    Ok(clauses.find(born).filter(|&position| clauses.get(position).is_alive()).map(|position| (pred, position)))
}

fn nth_clause(m: &mut Machine) -> Result<bool> {
    let [head, _, reference] = m.args();
    let pred = if reference.is_var() {
        let (module, _, parts) = head_of(&m.heap, head, m.context_module())?;
        m.lookup(module, parts.functor())?
    } else {
        referenced(m, reference)?.map(|(pred, _)| pred)
    };
    let Some(pred) = pred else { return Ok(false) };
    let (name, arity, clauses) = (m.db.pred(pred).name, m.db.pred(pred).arity, &m.db.pred(pred).clauses);
    let all = (1..).zip(clauses.positions().map(|position| clauses.get(position).born));
    let numbered: Vec<(i64, u64)> = match m.heap.int_or_var(m.arg(1))? {
        Some(wanted) => all.filter(|&(number, _)| number == wanted).take(1).collect(),
        None => all.collect(),
    };
    let general = if arity == 0 { Cell::atom(name) } else { m.heap.new_skeleton(name, arity) };
    Ok(m.unify(m.heap.strip_module(head, known::USER).1, general)?
        && m.each(numbered, move |m, (number, born)| {
            Ok(m.unify(m.arg(1), number)? && unify_reference(m, m.arg(2), pred, born)?)
        })?)
}
