//! Lambda expressions: `Free/Parameters>>Body`.

use smallvec::SmallVec;

use super::goals::call_with;
use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::Cell;

const fn lambda(signature: &'static str) -> Builtin {
    let description = "Calls a copy of Body with its Parameters bound to the arguments. `Free/Parameters` shares Free.";
    Builtin::new(signature, description, call_lambda).in_library("yall").control()
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "$copy_unless_ground(-IsGround, +Free, +Term, -Copy)",
        "Copies what a lifted lambda shares with its clause, but for the variables of Free.",
        |m| {
            let [is_ground, free, term, result] = m.args();
            if m.heap.is_ground(term) {
                return Ok(m.unify(is_ground, true)? && m.unify(result, term)?);
            }
            let copy = m.heap.copy_plain_except(term, &m.heap.variables(free));
            m.unify(result, copy)
        },
    ),
    lambda(">>(+Parameters, :Body)"),
    lambda(">>(+Parameters, :Body, ?A)"),
    lambda(">>(+Parameters, :Body, ?A, ?B)"),
    lambda(">>(+Parameters, :Body, ?A, ?B, ?C)"),
    lambda(">>(+Parameters, :Body, ?A, ?B, ?C, ?D)"),
    lambda(">>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E)"),
    lambda(">>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F)"),
    lambda(">>(+Parameters, :Body, ?A, ?B, ?C, ?D, ?E, ?F, ?G)"),
];

fn call_lambda(m: &mut Machine) -> Result<bool> {
    let [parameters, body] = m.args();
    let (free, parameters) = match m.heap.args_of(parameters, known::SLASH) {
        Some([free, parameters]) => (free, parameters),
        None => (Cell::NIL, parameters),
    };
    let count = m.heap.list_length(parameters)?;
    let args: SmallVec<[Cell; 8]> = (2..m.arity()).map(|position| m.arg(position)).collect();
    if count > args.len() {
        let lambda = m.heap.new_compound(m.name(), &[m.arg(0), body]);
        return Err(Error::domain("lambda_parameters", lambda));
    }
    let lambda = m.heap.new_cons(parameters, body);
    let copy = m.heap.copy_plain_except(lambda, &m.heap.variables(free));
    let ([mut parameters, body], mut bound) = (m.heap.pair(copy.index()), true);
    for &arg in &args[..count] {
        let Some((parameter, rest)) = m.heap.as_cons(parameters) else { break };
        bound = bound && m.heap.unify(parameter, arg);
        parameters = rest;
    }
    Ok(bound && call_with(m, body, &args[count..])?)
}
