//! Unification, comparison and type tests.

use crate::db::code::{Accept, TypeTest};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, OccursCheck, View};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("=(?A, ?B)", "Unifies A and B.", |m| m.unify(m.arg(0), m.arg(1))),
    Builtin::new("\\=(@A, @B)", "A and B do not unify.", |m| {
        let [left, right] = m.args();
        match m.heap.can_unify(left, right) {
            Some(unifies) => Ok(!unifies),
            None => m.run_instead("$not_unifiable", &[left, right]),
        }
    }),
    Builtin::new("unify_with_occurs_check(?A, ?B)", "Unifies A and B unless that makes a cyclic term.", |m| {
        Ok(m.heap.unify_checked(m.arg(0), m.arg(1), OccursCheck::Fail))
    }),
    Builtin::new("subsumes_term(@General, @Specific)", "Specific is an instance of General.", |m| {
        let [general, specific] = m.args();
        match m.heap.subsumes(general, specific) {
            true if m.heap.can_unify(general, specific).is_none() => {
                m.run_instead("$subsumes_woken", &[general, specific])
            }
            subsumes => Ok(subsumes),
        }
    }),
    Builtin::new("$subsumes(@General, @Specific)", "Like subsumes_term/2, with no regard for attributes.", |m| {
        Ok(m.heap.subsumes(m.arg(0), m.arg(1)))
    }),
    Builtin::new("unifiable(@A, @B, -Bindings)", "Bindings are the Var=Value pairs that would unify A and B.", |m| {
        let [left, right, bindings] = m.args();
        let snapshot = m.heap.snapshot();
        let unifies = m.heap.unify(left, right);
        let bound: Vec<[Cell; 2]> = m.heap.bound_since(&snapshot).map(|var| [var, m.heap.at(var.index())]).collect();
        m.heap.restore(snapshot);
        let list =
            m.heap.map_to_list(bound.iter().rev(), |heap, pair| heap.new_compound(crate::atom::known::UNIFY, pair));
        Ok(unifies && m.unify(bindings, list)?)
    }),
    Builtin::new("==(@A, @B)", "A and B are the same term.", |m| Ok(m.heap.equal(m.arg(0), m.arg(1)))),
    Builtin::new("\\==(@A, @B)", "A and B are not the same term.", |m| Ok(!m.heap.equal(m.arg(0), m.arg(1)))),
    Builtin::new("@<(@A, @B)", "A comes before B in the standard order of terms.", |m| ordered(m, 0b001)),
    Builtin::new("@=<(@A, @B)", "A comes before B in the standard order, or is the same.", |m| ordered(m, 0b011)),
    Builtin::new("@>(@A, @B)", "A comes after B in the standard order of terms.", |m| ordered(m, 0b100)),
    Builtin::new("@>=(@A, @B)", "A comes after B in the standard order, or is the same.", |m| ordered(m, 0b110)),
    Builtin::new("compare(?Order, @A, @B)", "Order is <, = or >, as A stands to B in the standard order.", |m| {
        let [order, left, right] = m.args();
        if !order.is_var() && !matches!(m.heap.atoms.name(m.heap.atom(order)?), "<" | "=" | ">") {
            return Err(Error::domain("order", order));
        }
        m.unify(order, Cell::order(m.heap.compare(left, right)))
    }),
    Builtin::new("=@=(@A, @B)", "A and B are the same but for the names of their variables.", |m| Ok(are_variants(m))),
    Builtin::new("\\=@=(@A, @B)", "A and B differ in more than the names of their variables.", |m| {
        Ok(!are_variants(m))
    }),
    Builtin::new("same_term(@A, @B)", "A and B are one term in memory, so setarg/3 on one changes both.", |m| {
        Ok(m.arg(0) == m.arg(1))
    }),
    Builtin::new("var(@Term)", "Term is an unbound variable.", |m| is(m, TypeTest::Var)),
    Builtin::new("nonvar(@Term)", "Term is not an unbound variable.", |m| is(m, TypeTest::NonVar)),
    Builtin::new("atom(@Term)", "Term is an atom.", |m| is(m, TypeTest::Atom)),
    Builtin::new("number(@Term)", "Term is an integer, a rational or a float.", |m| is(m, TypeTest::Number)),
    Builtin::new("integer(@Term)", "Term is an integer.", |m| is(m, TypeTest::Integer)),
    Builtin::new("rational(@Term)", "Term is an integer or a fraction such as 1r3.", |m| Ok(m.arg(0).is_rational())),
    Builtin::new("float(@Term)", "Term is a float.", |m| is(m, TypeTest::Float)),
    Builtin::new("atomic(@Term)", "Term is bound and is not compound.", |m| is(m, TypeTest::Atomic)),
    Builtin::new("compound(@Term)", "Term is a compound, such as f(x) or a list that is not empty.", |m| {
        is(m, TypeTest::Compound)
    }),
    Builtin::new("callable(@Term)", "Term is an atom, or a compound that is not a dict.", |m| {
        is(m, TypeTest::Callable)
    }),
    Builtin::new("string(@Term)", "Term is a string.", |m| is(m, TypeTest::String)),
    Builtin::new("is_list(@Term)", "Term is a list that ends in [].", |m| Ok(m.heap.is_list(m.arg(0)))),
    Builtin::new("ground(@Term)", "Term has no unbound variables.", |m| Ok(m.heap.is_ground(m.arg(0)))),
    Builtin::new("cyclic_term(@Term)", "Term contains itself.", |m| Ok(m.heap.is_cyclic(m.arg(0)))),
    Builtin::new("acyclic_term(@Term)", "Term is finite.", |m| Ok(!m.heap.is_cyclic(m.arg(0)))),
    Builtin::new("blob(@Term, ?Type)", "Term is an atom (Type is text), [], or a handle such as a stream.", |m| {
        let kind = match m.heap.view(m.arg(0)) {
            View::Atom(_) if m.arg(0) == Cell::NIL => "reserved_symbol",
            View::Atom(_) => "text",
            View::Handle(kind, _) => kind.name(),
            _ => return Ok(false),
        };
        m.unify(m.arg(1), kind)
    }),
];

fn are_variants(m: &mut Machine) -> bool {
    let [left, right] = m.args();
    let is_constrained = |m: &Machine, term| m.heap.any_variable(term, |var| m.heap.constraint(var).is_some());
    m.heap.is_variant(left, right)
        && (!is_constrained(m, left) && !is_constrained(m, right) || {
            let [left, right] = [left, right].map(|term| m.with_constraints(term));
            m.heap.is_variant(left, right)
        })
}

fn ordered(m: &mut Machine, accept: u8) -> Result<bool> {
    Ok(Accept(accept).holds(m.heap.compare(m.arg(0), m.arg(1))))
}

fn is(m: &mut Machine, test: TypeTest) -> Result<bool> {
    Ok(test.holds(&m.heap, m.arg(0)))
}
