//! The predicates that make, read and change dicts.

use std::cmp::Ordering;

use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, Dict, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("is_dict(@Term)", "Term is a dict.", |m| Ok(m.heap.as_dict(m.arg(0)).is_some())),
    Builtin::new("is_dict(@Term, ?Tag)", "Term is a dict with this Tag.", |m| {
        let [term, tag] = m.args();
        m.heap.as_dict(term).map_or(Ok(false), |dict| m.unify(tag, m.heap.dict_tag(dict)))
    }),
    Builtin::new("get_dict(?Key, +Dict, ?Value)", "Key has this Value in Dict.", |m| {
        let [key, dict, value] = m.args();
        let dict = m.heap.dict(dict)?;
        if !key.is_var() {
            return unify_value(m, dict, key, value);
        }
        m.each(0..dict.size, |m, position| {
            let [key, dict, value] = m.args();
            let entry = m.heap.dict_entry(m.heap.dict(dict)?, position);
            Ok(m.unify(key, entry.0)? && m.unify(value, entry.1)?)
        })
    }),
    Builtin::new(
        "get_dict(+Key, +Dict, ?Value, -NewDict, +NewValue)",
        "Key has Value in Dict, and NewValue in its copy NewDict.",
        |m| {
            let [key, dict, value, new_dict, new_value] = m.args();
            let dict = from_data(&mut m.heap, dict)?;
            Ok(unify_value(m, dict, key, value)? && unify_changed(m, dict, key, Some(new_value), new_dict)?)
        },
    ),
    Builtin::new("put_dict(+Key, +Dict, +Value, -NewDict)", "NewDict is Dict with Value at Key.", |m| {
        let [key, dict, value, new_dict] = m.args();
        let dict = from_data(&mut m.heap, dict)?;
        unify_changed(m, dict, key, Some(value), new_dict)
    }),
    Builtin::new("put_dict(+New, +Dict, -NewDict)", "NewDict is Dict with the keys and values of New.", |m| {
        let [new, dict, new_dict] = m.args();
        let (new, old) = (from_data(&mut m.heap, new)?, from_data(&mut m.heap, dict)?);
        let entries = side_by_side(&m.heap, new, old).into_iter();
        let entries: Vec<_> = entries.filter_map(|(key, new, old)| Some((key, new.or(old)?))).collect();
        let merged = m.heap.new_dict(m.heap.dict_tag(old), &entries);
        m.unify(new_dict, merged)
    }),
    Builtin::new("del_dict(+Key, +Dict, ?Value, -Rest)", "Key has Value in Dict, and Rest is Dict without it.", |m| {
        let [key, dict, value, rest] = m.args();
        let dict = from_data(&mut m.heap, dict)?;
        Ok(unify_value(m, dict, key, value)? && unify_changed(m, dict, key, None, rest)?)
    }),
    Builtin::new(
        "dict_create(-Dict, +Tag, +Data)",
        "Dict has this Tag and the entries of a list of Key-Value, Key=Value, Key:Value or Key(Value).",
        |m| {
            let [dict, tag, data] = m.args();
            let made =
                if m.heap.as_dict(data).is_some() { data } else { from_list(&mut m.heap, tag, data, any_entry)? };
            m.unify(dict, made)
        },
    ),
    Builtin::new("dict_pairs(?Dict, ?Tag, ?Pairs)", "Dict has this Tag, and these Key-Value pairs in order.", |m| {
        let [dict, tag, pairs] = m.args();
        if dict.is_var() {
            let pair = |heap: &Heap, pair| heap.args_of(pair, known::MINUS).ok_or_else(|| heap.expected("pair", pair));
            let made = from_list(&mut m.heap, tag, pairs, pair)?;
            return m.unify(dict, made);
        }
        let dict = from_data(&mut m.heap, dict)?;
        let list = m.heap.map_to_list(0..dict.size, |heap, position| {
            heap.new_compound(known::MINUS, &<[Cell; 2]>::from(heap.dict_entry(dict, position)))
        });
        Ok(m.unify(tag, m.heap.dict_tag(dict))? && m.unify(pairs, list)?)
    }),
    Builtin::new(":<(+Select, +From)", "The tags unify, and each key of Select has its value in From.", |m| {
        Ok(unify_common(m, true)?.is_some())
    }),
    Builtin::new(">:<(+Dict1, +Dict2)", "The tags unify, and so do the values of the keys that both have.", |m| {
        Ok(unify_common(m, false)?.is_some())
    }),
    Builtin::new("select_dict(+Select, +From, -Rest)", "Select :< From, and Rest has the other keys of From.", |m| {
        let Some((select, from)) = unify_common(m, true)? else { return Ok(false) };
        let others: Vec<_> =
            m.heap.dict_entries(from).filter(|entry| m.heap.dict_search(select, entry.0).is_err()).collect();
        let tag = m.heap.new_var();
        let rest = m.heap.new_dict(tag, &others);
        m.unify(m.arg(2), rest)
    }),
    Builtin::new("b_set_dict(+Key, !Dict, +Value)", "Replaces the value at Key, as setarg/3 does.", |m| {
        set_by(m, "setarg")
    }),
    Builtin::new("nb_set_dict(+Key, !Dict, +Value)", "Replaces the value at Key, as nb_setarg/3 does.", |m| {
        set_by(m, "nb_setarg")
    }),
    Builtin::new("nb_link_dict(+Key, !Dict, +Value)", "Replaces the value at Key, as nb_linkarg/3 does.", |m| {
        set_by(m, "nb_linkarg")
    }),
    Builtin::new(
        "'.'(+Dict, +Function, -Value)",
        "Value is Dict.Function, for a key, get/1, get/2, put/1, put/2 or a function defined with :=.",
        evaluate,
    ),
];

/// The common cases. The library does the rest.
fn evaluate(m: &mut Machine) -> Result<bool> {
    let [term, function, value] = m.args();
    if let Some(dict) = m.heap.as_dict(term) {
        if function.is_key() {
            let found = m.heap.dict_value(dict, function).ok_or_else(|| Error::missing_key(function, term))?;
            return m.unify(value, found);
        }
        if let Some([key]) = m.heap.args_of(function, known::GET).filter(|[key]| key.is_key()) {
            return unify_value(m, dict, key, value);
        }
        if let Some([key, default]) = m.heap.args_of(function, known::GET).filter(|[key, _]| key.is_key()) {
            return m.unify(value, m.heap.dict_value(dict, key).unwrap_or(default));
        }
        if let Some([key, new]) = m.heap.args_of(function, known::PUT).filter(|[key, _]| key.is_key()) {
            return unify_changed(m, dict, key, Some(new), value);
        }
    }
    m.run_instead("$dict_function", &[term, function, value])
}

fn unify_value(m: &mut Machine, dict: Dict, key: Cell, value: Cell) -> Result<bool> {
    m.heap.dict_value(dict, m.heap.dict_key(key)?).map_or(Ok(false), |found| m.unify(value, found))
}

fn unify_changed(m: &mut Machine, dict: Dict, key: Cell, value: Option<Cell>, result: Cell) -> Result<bool> {
    let changed = m.heap.dict_with(dict, m.heap.dict_key(key)?, value);
    m.unify(result, changed)
}

/// Unifies the tags of the first two arguments and the values of their common keys, and gives the two as dicts.
fn unify_common(m: &mut Machine, needs_every_key: bool) -> Result<Option<(Dict, Dict)>> {
    let [first, second] = m.args();
    let (first, second) = (from_data(&mut m.heap, first)?, from_data(&mut m.heap, second)?);
    for position in 0..first.size {
        let (key, value) = m.heap.dict_entry(first, position);
        if !m.heap.dict_value(second, key).map_or(Ok(!needs_every_key), |other| m.unify(value, other))? {
            return Ok(None);
        }
    }
    Ok(m.unify(m.heap.dict_tag(first), m.heap.dict_tag(second))?.then_some((first, second)))
}

fn set_by(m: &mut Machine, setter: &'static str) -> Result<bool> {
    let [key, dict, value] = m.args();
    let found = m.heap.dict_search(m.heap.dict(dict)?, m.heap.dict_key(key)?);
    let argument = m.heap.make(Dict::argument_of(found.map_err(|_| Error::missing_key(key, dict))?));
    m.run_instead(setter, &[argument, dict, value])
}

/// The keys of two dicts in order, each with its value in the first and in the second.
fn side_by_side(heap: &Heap, left: Dict, right: Dict) -> Vec<(Cell, Option<Cell>, Option<Cell>)> {
    let (mut lefts, mut rights) = (heap.dict_entries(left).peekable(), heap.dict_entries(right).peekable());
    let mut rows = Vec::with_capacity(left.size.max(right.size));
    loop {
        let order = lefts.peek().zip(rights.peek()).map_or(Ordering::Equal, |(a, b)| heap.compare(a.0, b.0));
        let (left, right) = (lefts.next_if(|_| order.is_le()), rights.next_if(|_| order.is_ge()));
        let Some((key, _)) = left.or(right) else { return rows };
        rows.push((key, left.map(|entry| entry.1), right.map(|entry| entry.1)));
    }
}

/// A dict, or the one that a list of entries stands for.
fn from_data(heap: &mut Heap, data: Cell) -> Result<Dict> {
    if let Some(dict) = heap.as_dict(data) {
        return Ok(dict);
    }
    let tag = heap.new_var();
    let made = from_list(heap, tag, data, any_entry)?;
    heap.dict(made)
}

fn from_list(heap: &mut Heap, tag: Cell, list: Cell, entry: fn(&Heap, Cell) -> Result<[Cell; 2]>) -> Result<Cell> {
    if !heap.is_list(list) {
        return Err(heap.expected(if list.is_cons() { "list" } else { "dict-data" }, list));
    }
    let checked = |element| entry(heap, element).and_then(|[key, value]| Ok((heap.dict_key(key)?, value)));
    let mut entries = heap.elements(list).map(checked).collect::<Result<Vec<_>>>()?;
    heap.sort_entries(&mut entries, |entry| entry.0).map_err(Error::duplicate_key)?;
    Ok(heap.new_dict(tag, &entries))
}

fn any_entry(heap: &Heap, term: Cell) -> Result<[Cell; 2]> {
    match heap.as_compound(term).map(|parts| (parts, parts.name, parts.arity)) {
        Some((parts, known::MINUS | known::UNIFY | known::COLON, 2)) => Ok([heap.arg(parts, 0), heap.arg(parts, 1)]),
        Some((parts, name, 1)) if name != known::DICT => Ok([Cell::atom(name), heap.arg(parts, 0)]),
        _ => Err(heap.expected("key-value", term)),
    }
}
