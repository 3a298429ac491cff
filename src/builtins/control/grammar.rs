//! Grammar rules: their translation to clauses, and phrase/2,3.

use crate::atom::{Atom, known};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap, View};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("phrase(:Body, ?List)", "The grammar Body describes the whole List.", |m| phrase(m, Cell::NIL))
        .control(),
    Builtin::new("phrase(:Body, ?List, ?Rest)", "The grammar Body describes List up to Rest.", |m| phrase(m, m.arg(2)))
        .control(),
    Builtin::new("call_dcg(:Body, ?State0, ?State)", "Like phrase/3, for states that need not be lists.", |m| {
        call_body(m, m.arg(2))
    })
    .control(),
    Builtin::new("dcg_translate_rule(+Rule, -Clause)", "Clause is what the grammar Rule stands for.", |m| {
        let Some([head, body]) = m.heap.args_of(m.heap.bound(m.arg(0))?, known::GRAMMAR_ARROW) else {
            return Ok(false);
        };
        let clause = translate_rule(&mut m.heap, head, body, false)?;
        m.unify(m.arg(1), clause)
    }),
];

fn phrase(m: &mut Machine, rest: Cell) -> Result<bool> {
    match [m.arg(1), rest].into_iter().find(|&list| !list.is_var() && !list.is_cons() && list != Cell::NIL) {
        Some(other) => Err(Error::wrong_type("list", other).at(other)),
        None => call_body(m, rest),
    }
}

fn call_body(m: &mut Machine, rest: Cell) -> Result<bool> {
    let (module, body) = m.heap.strip_module(m.arg(0), m.context_module());
    let (body, start) = (m.heap.bound(body)?, m.arg(1));
    let goal = translate_body(&mut m.heap, body, start, rest)?;
    m.call_instead(module, goal)
}

/// With `indexable`, terminals at the start of the body go into the head.
pub fn translate_rule(heap: &mut Heap, head: Cell, mut body: Cell, indexable: bool) -> Result<Cell> {
    let (mut start, end) = (heap.new_var(), heap.new_var());
    let (head, pushback) =
        heap.args_of(head, known::COMMA).map_or((head, None), |[head, pushback]| (head, Some(pushback)));
    let (mut whole, parsed) = (start, if pushback.is_some() { heap.new_var() } else { end });
    let [first, rest] = heap.args_of(body, known::COMMA).unwrap_or([body, Cell::NIL]);
    let mut goal = None;
    if indexable && is_terminals(heap, first) {
        start = if rest == Cell::NIL { parsed } else { start };
        (whole, body) = (terminals(heap, first, start)?, rest);
        goal = (rest == Cell::NIL).then_some(Cell::TRUE);
    }
    let mut goal = goal.map_or_else(|| translate_body(heap, body, start, parsed), Ok)?;
    if let Some(pushback) = pushback {
        let pushing = translate_body(heap, pushback, end, parsed)?;
        goal = heap.new_compound(known::COMMA, &[goal, pushing]);
    }
    let (module, plain) = heap.strip_module(head, known::NIL);
    if is_terminals(heap, plain) {
        return Err(Error::permission("define", "dcg_nonterminal", plain));
    }
    let head = extend(heap, plain, whole, end)?;
    let head = if module == known::NIL { head } else { heap.qualify(module, head) };
    Ok(heap.new_compound(known::NECK, &[head, goal]))
}

fn is_terminals(heap: &Heap, body: Cell) -> bool {
    let body = heap.deref(body);
    body == Cell::NIL || body.is_string() || heap.is_list(body)
}

/// The terminals of a list or string, followed by `tail`.
fn terminals(heap: &mut Heap, body: Cell, tail: Cell) -> Result<Cell> {
    let elements = match heap.view(body) {
        View::String(text) => text.chars().map(|char| Cell::small(char as i64)).collect(),
        _ => heap.list(body)?,
    };
    Ok(heap.new_partial_list(elements, tail))
}

fn extend(heap: &mut Heap, nonterminal: Cell, start: Cell, end: Cell) -> Result<Cell> {
    let nonterminal = heap.callable(nonterminal)?;
    let goal = heap.begin_compound(nonterminal.name, nonterminal.arity + 2);
    (0..nonterminal.arity).for_each(|position| heap.push(heap.arg(nonterminal, position)));
    heap.extend([start, end].into_iter());
    Ok(goal)
}

/// Fills in the goal from the outside in. Each pending part names the cell that is to hold its translation.
fn translate_body(heap: &mut Heap, body: Cell, start: Cell, end: Cell) -> Result<Cell> {
    let root = heap.new_var().index();
    let mut pending = vec![(root, body, start, end)];
    // A body with more parts than the heap has cells is cyclic, or too shared to spell out.
    for _ in 0..root + 16 {
        let Some((hole, part, start, end)) = pending.pop() else { return Ok(heap.at(root)) };
        let part = heap.deref(part);
        let unchanged = |heap: &mut Heap, goal| {
            let unification = heap.new_compound(known::UNIFY, &[end, start]);
            heap.new_compound(known::COMMA, &[goal, unification])
        };
        let mut construct = |heap: &mut Heap, name: Atom, parts: &[(Cell, Cell, Cell)]| {
            let goal = heap.new_skeleton(name, parts.len());
            pending.extend((goal.index() + 1..).zip(parts).map(|(hole, &(part, start, end))| (hole, part, start, end)));
            goal
        };
        let compound = heap.as_callable(part);
        let [first, second] =
            [0, 1].map(|position| compound.filter(|c| position < c.arity).map_or(Cell::NIL, |c| heap.arg(c, position)));
        let goal = match compound.map(|compound| (compound.name, compound.arity)) {
            _ if part.is_var() => heap.new_named("phrase", &[part, start, end]),
            _ if is_terminals(heap, part) => {
                let list = terminals(heap, part, end)?;
                heap.new_compound(known::UNIFY, &[start, list])
            }
            _ if part.is_cons() && heap.skip_list(part).1.is_var() => {
                heap.new_named("$append_terminals", &[part, end, start])
            }
            _ if part.is_cons() => return Err(Error::wrong_type("list_or_partial_list", part)),
            Some((name @ (known::COMMA | known::ARROW | known::SOFT_ARROW), 2)) => {
                let middle = heap.new_var();
                construct(heap, name, &[(first, start, middle), (second, middle, end)])
            }
            Some((known::SEMICOLON | known::BAR, 2)) => {
                construct(heap, known::SEMICOLON, &[(first, start, end), (second, start, end)])
            }
            Some((known::NOT_PROVABLE, 1)) => {
                let ignored = heap.new_var();
                let negation = construct(heap, known::NOT_PROVABLE, &[(first, start, ignored)]);
                unchanged(heap, negation)
            }
            Some((known::COLON, 2)) => {
                let goal = heap.new_compound(known::COLON, &[first, Cell::NIL]);
                pending.push((goal.index() + 2, second, start, end));
                goal
            }
            Some((known::CURLY, 1)) => unchanged(heap, first),
            Some((known::CURLY, 0)) => heap.new_compound(known::UNIFY, &[start, end]),
            Some((known::CUT, 0)) => unchanged(heap, part),
            _ => extend(heap, part, start, end)?,
        };
        heap.set(hole, goal);
    }
    Err(Error::representation("acyclic_term"))
}
