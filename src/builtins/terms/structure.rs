//! Taking terms apart, building and copying them, and changing their arguments.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, Compound, Heap, View};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("functor(?Term, ?Name, ?Arity)", "Term has this Name and number of arguments.", |m| {
        let [term, name, arity] = m.args();
        if !term.is_var() {
            let (own, count) =
                name_and_args(&m.heap, term)?.map_or((term, 0), |term| (Cell::atom(term.name), term.arity));
            return Ok(m.unify(name, own)? && m.unify(arity, count)?);
        } else if !m.heap.bound(name)?.is_atomic() {
            return Err(Error::wrong_type("atomic", name));
        }
        let made = if count(&m.heap, arity)? == 0 { name } else { skeleton(m, name, arity)? };
        m.unify(term, made)
    }),
    Builtin::new(
        "functor(?Term, ?Name, ?Arity, ?Type)",
        "Like functor/3. Type is atom, compound, callable or atomic.",
        |m| {
            let [term, name, arity, kind] = m.args();
            let wanted = if kind.is_var() { None } else { Some(m.heap.atoms.text(m.heap.atom(kind)?).clone()) };
            if term.is_var() {
                let is_compound =
                    count(&m.heap, arity)? > 0 || &**wanted.as_ref().ok_or_else(Error::instantiation)? == "compound";
                let made = if is_compound { skeleton(m, name, arity)? } else { m.heap.bound(name)? };
                m.heap.bind(term, made);
            }
            let term = m.heap.deref(term);
            let (own, count) = m.heap.as_compound(term).map_or((term, 0), |term| (Cell::atom(term.name), term.arity));
            let kinds: &[&str] = if term.is_compound() {
                &["compound", "callable"]
            } else if term.is_atom() {
                &["atom", "callable", "atomic"]
            } else {
                &["atomic"]
            };
            let fits = wanted.map_or_else(|| m.unify(kind, kinds[0]), |wanted| Ok(kinds.contains(&&*wanted)))?;
            Ok(fits && m.unify(name, own)? && m.unify(arity, count)?)
        },
    ),
    Builtin::new(
        "compound_name_arity(?Compound, ?Name, ?Arity)",
        "Like functor/3, for compounds only, f() included.",
        |m| {
            let [term, name, arity] = m.args();
            if term.is_var() {
                let made = skeleton(m, name, arity)?;
                return m.unify(term, made);
            }
            let compound = m.heap.compound(term)?;
            Ok(m.unify(name, compound.name)? && m.unify(arity, compound.arity)?)
        },
    ),
    Builtin::new(
        "compound_name_arguments(?Compound, ?Name, ?Arguments)",
        "Compound has this Name and list of Arguments.",
        |m| {
            let [term, name, args] = m.args();
            if term.is_var() {
                let made = m.heap.new_compound(m.heap.atom(name)?, &m.heap.list(args)?);
                return m.unify(term, made);
            }
            let compound = m.heap.compound(term)?;
            let list = argument_list(&mut m.heap, compound);
            Ok(m.unify(name, compound.name)? && m.unify(args, list)?)
        },
    ),
    Builtin::new("=..(?Term, ?List)", "List is the name of Term followed by its arguments.", univ),
    Builtin::new("arg(?N, +Term, ?Argument)", "Argument is the Nth argument of Term, counted from 1.", |m| {
        let [position, term, _] = m.args();
        let arity = m.heap.compound(term)?.arity;
        let positions = match position.is_var() {
            true => 1..arity + 1,
            false => count(&m.heap, position).map(|position| position.max(1)..position.min(arity) + 1)?,
        };
        m.each(positions, |m, index| {
            let [position, term, arg] = m.args();
            let value = m.heap.arg(m.heap.compound(term)?, index - 1);
            Ok(m.unify(arg, value)? && m.unify(position, index)?)
        })
    }),
    Builtin::new("setarg(+N, +Term, +Value)", "Replaces the Nth argument of Term until backtracking.", |m| {
        let Some(index) = argument_place(m)? else { return Ok(false) };
        let (old, value) = (m.heap.deref(m.heap.at(index)), m.arg(2));
        // An unbound argument is bound, so that its other occurrences change too.
        if old.is_var() && !old.is_attributed() {
            return m.unify(old, value);
        }
        m.heap.note_overwrite(index);
        m.heap.assign(index, value);
        Ok(true)
    }),
    Builtin::new(
        "nb_setarg(+N, +Term, +Value)",
        "Replaces the Nth argument of Term by a copy of Value, for good.",
        |m| set_for_good(m, true),
    ),
    Builtin::new("nb_linkarg(+N, +Term, +Value)", "Like nb_setarg/3, without copying Value.", |m| {
        set_for_good(m, false)
    }),
    Builtin::new("copy_term(+Term, -Copy)", "Copy is Term with new variables, which have the same constraints.", |m| {
        let copy = m.copy(m.arg(0), true)?;
        m.unify(m.arg(1), copy)
    }),
    Builtin::new("copy_term_nat(+Term, -Copy)", "Like copy_term/2, without attributes and constraints.", |m| {
        let copy = m.heap.copy_plain(m.arg(0));
        m.unify(m.arg(1), copy)
    }),
    Builtin::new("duplicate_term(+Term, -Copy)", "Like copy_term/2, but ground parts are copied too.", |m| {
        let copy = m.copy(m.arg(0), false)?;
        m.unify(m.arg(1), copy)
    }),
    Builtin::new(
        "term_variables(+Term, -Variables)",
        "Variables are those of Term, in order of first occurrence.",
        |m| {
            let list = m.heap.new_list(m.heap.variables(m.arg(0)));
            m.unify(m.arg(1), list)
        },
    ),
    Builtin::new(
        "term_variables(+Term, -Variables, ?Tail)",
        "Like term_variables/2, with a list that ends in Tail.",
        |m| {
            let list = m.heap.new_partial_list(m.heap.variables(m.arg(0)), m.arg(2));
            m.unify(m.arg(1), list)
        },
    ),
    Builtin::new("term_singletons(+Term, -Variables)", "Variables are those that occur once in Term.", |m| {
        let list = m.heap.new_list(singletons(&m.heap, m.arg(0)));
        m.unify(m.arg(1), list)
    }),
    Builtin::new(
        "term_size(@Term, -Cells)",
        "Cells counts the names and arguments in Term, a shared part once.",
        |m| {
            let (mut seen, mut cells) = (FxHashSet::default(), 0);
            preorder(&m.heap, m.arg(0), usize::MAX, |cell, _| {
                m.heap
                    .as_compound(cell)
                    .filter(|_| seen.insert(cell))
                    .map(|compound| cells += compound.arity + 1)
                    .is_some()
            });
            m.unify(m.arg(1), cells)
        },
    )
    .in_library("terms"),
    Builtin::new("nonground(@Term, -Variable)", "Variable is the first one in Term.", |m| {
        let mut first = None;
        m.heap.any_variable(m.arg(0), |var| first.replace(var).is_none());
        first.map_or(Ok(false), |var| m.unify(m.arg(1), var))
    }),
    Builtin::new("numbervars(+Term)", "Binds the variables of Term to '$VAR'(0), '$VAR'(1) and so on.", |m| {
        number_variables(m, 0, Cell::NIL).map(|_| true)
    }),
    Builtin::new(
        "numbervars(+Term, +Start, -End)",
        "Binds the variables of Term to '$VAR'(N), with N from Start.",
        |m| {
            let end = number_variables(m, m.heap.int(m.arg(1))?, Cell::NIL)?;
            m.unify(m.arg(2), end)
        },
    ),
    Builtin::new(
        "numbervars(+Term, +Start, -End, +Options)",
        "Takes the options functor_name, attvar and singletons.",
        |m| {
            let end = number_variables(m, m.heap.int(m.arg(1))?, m.arg(3))?;
            m.unify(m.arg(2), end)
        },
    ),
    Builtin::new("var_number(@Term, -N)", "Term is '$VAR'(N).", |m| {
        m.heap.args_of(m.arg(0), known::DOLLAR_VAR).map_or(Ok(false), |[number]| m.unify(m.arg(1), number))
    }),
    Builtin::new(
        "term_hash(+Term, -Hash)",
        "Hash is a 24-bit integer for a ground Term, and unbound for any other.",
        |m| {
            if m.heap.is_ground(m.arg(0)) {
                m.unify(m.arg(1), hash(&m.heap, m.arg(0), usize::MAX).0 >> 40)
            } else {
                Ok(true)
            }
        },
    ),
    Builtin::new(
        "term_hash(+Term, +Depth, +Range, -Hash)",
        "Hash is below Range, and covers Term down to Depth.",
        |m| {
            let [term, depth, range, result] = m.args();
            let range = m.heap.natural(range)? as u64;
            let (hash, is_ground) = hash(&m.heap, term, m.heap.natural(depth)?);
            let hash = (hash >> 8).checked_rem(range).ok_or_else(|| Error::domain("not_less_than_one", 0))?;
            if is_ground { m.unify(result, hash) } else { Ok(true) }
        },
    ),
    Builtin::new(
        "variant_hash(+Term, -Hash)",
        "Hash is a 24-bit integer, the same for terms that are variants.",
        |m| m.unify(m.arg(1), hash(&m.heap, m.arg(0), usize::MAX).0 >> 40),
    ),
];

/// A count or position, which may not be negative.
pub fn count(heap: &Heap, cell: Cell) -> Result<usize> {
    crate::error::as_count(heap.clamped_int(cell)?).map_err(|_| Error::domain("not_less_than_zero", cell).at(cell))
}

/// The parts of a compound that functor/3 and =../2 accept, or `None` for an atomic term.
fn name_and_args(heap: &Heap, term: Cell) -> Result<Option<Compound>> {
    match heap.as_compound(term) {
        Some(Compound { arity: 0, .. }) => Err(Error::domain("compound_non_zero_arity", term)),
        compound => Ok(compound),
    }
}

fn skeleton(m: &mut Machine, name: Cell, arity: Cell) -> Result<Cell> {
    let (name, arity) = (m.heap.atom(name)?, count(&m.heap, arity)?);
    m.reserve_cells(if arity > Cell::MAX_ARITY { usize::MAX } else { arity })?;
    Ok(m.heap.new_skeleton(name, arity))
}

fn argument_list(heap: &mut Heap, compound: Compound) -> Cell {
    let args: smallvec::SmallVec<[Cell; 8]> = heap.args(compound).into();
    heap.new_list(args)
}

fn univ(m: &mut Machine) -> Result<bool> {
    let [term, list] = m.args();
    if !list.is_var() && !list.is_cons() && list != Cell::NIL {
        return Err(Error::wrong_type("list", list));
    }
    if !term.is_var() {
        let (name, args) = match name_and_args(&m.heap, term)? {
            Some(compound) => (Cell::atom(compound.name), argument_list(&mut m.heap, compound)),
            None => (term, Cell::NIL),
        };
        let parts = m.heap.new_cons(name, args);
        return m.unify(list, parts);
    }
    let made = match &m.heap.list(list)?[..] {
        [] => return Err(Error::domain("non_empty_list", list)),
        &[only] if only.is_atomic() => only,
        &[only] => return Err(m.heap.expected("atomic", only)),
        [name, args @ ..] => m.heap.new_compound(m.heap.atom(*name)?, args),
    };
    m.unify(term, made)
}

/// The heap index of the argument that a setarg/3 names, if there is one.
fn argument_place(m: &Machine) -> Result<Option<usize>> {
    let (position, compound) = (count(&m.heap, m.arg(0))?, m.heap.as_compound(m.heap.bound(m.arg(1))?));
    Ok(compound
        .filter(|compound| (1..=compound.arity).contains(&position))
        .map(|compound| compound.first + position - 1))
}

fn set_for_good(m: &mut Machine, copy: bool) -> Result<bool> {
    let Some(index) = argument_place(m)? else { return Ok(false) };
    let value = m.keep(m.arg(2), copy)?;
    let old = m.heap.deref(m.heap.at(index));
    if old.is_var() && !old.is_attributed() && old != value && old != Cell::reference(index) {
        m.heap.bind(old, value);
    }
    m.overwrite(index, value);
    Ok(true)
}

/// Shows the subterms to `visit` with their depths, depth first, for at most a number of steps.
fn preorder(heap: &Heap, term: Cell, steps: usize, mut visit: impl FnMut(Cell, usize) -> bool) {
    let mut pending: smallvec::SmallVec<[(Cell, usize); 32]> = smallvec::smallvec![(term, 0)];
    for _ in 0..steps {
        let Some((cell, depth)) = pending.pop() else { return };
        if visit(heap.deref(cell), depth)
            && pending.len() < steps
            && let Some(compound) = heap.as_compound(cell)
        {
            pending.extend(heap.args(compound).iter().rev().map(|&arg| (arg, depth + 1)));
        }
    }
}

fn singletons(heap: &Heap, term: Cell) -> Vec<Cell> {
    // A shared part is entered twice, which is enough to see that its variables repeat.
    let mut counts: FxHashMap<Cell, u8> = FxHashMap::default();
    preorder(heap, term, usize::MAX, |cell, _| {
        !cell.is_atomic() && *counts.entry(cell).and_modify(|count| *count = (*count + 1).min(3)).or_insert(1) < 3
    });
    heap.variables(term).into_iter().filter(|var| counts.get(var) == Some(&1)).collect()
}

fn number_variables(m: &mut Machine, mut next: i64, options: Cell) -> Result<i64> {
    let (mut name, mut attributed, mut lone) = (known::DOLLAR_VAR, "error".to_owned(), FxHashSet::default());
    for (option, value) in m.heap.options(options)? {
        match option.as_str() {
            "functor_name" => name = m.heap.atom(value)?,
            "attvar" => attributed = m.heap.atoms.name(m.heap.atom(value)?).to_owned(),
            "singletons" if m.heap.boolean(value)? => lone.extend(singletons(&m.heap, m.arg(0))),
            _ => {}
        }
    }
    for var in m.heap.variables(m.arg(0)) {
        if var.is_attributed() && attributed == "skip" {
            continue;
        } else if var.is_attributed() && attributed != "bind" {
            return Err(Error::wrong_type("free_of_attvar", m.arg(0)));
        }
        let label = if lone.contains(&var) {
            m.heap.make("_")
        } else {
            next = next.checked_add(1).ok_or_else(|| Error::representation("int64_t"))?;
            m.heap.make(next - 1)
        };
        let numbered = m.heap.new_compound(name, &[label]);
        m.heap.assign(var.index(), numbered);
    }
    Ok(next)
}

/// A hash that is the same in every run, and whether the part hashed is ground. It covers the start of a huge term.
fn hash(heap: &Heap, term: Cell, depth: usize) -> (u64, bool) {
    let (mut hasher, mut variables) = (FxHasher::default(), FxHashMap::default());
    preorder(heap, term, 1 << 16, |cell, level| {
        let count = variables.len();
        match heap.view(cell) {
            _ if level >= depth => return false,
            View::Var => (0u8, *variables.entry(cell).or_insert(count)).hash(&mut hasher),
            View::Atom(atom) => heap.atoms.name(atom).hash(&mut hasher),
            View::Int(value) => value.hash(&mut hasher),
            View::Big(value) => value.hash(&mut hasher),
            View::Ratio(value) => value.hash(&mut hasher),
            View::Float(value) => value.to_bits().hash(&mut hasher),
            View::String(text) => (1u8, text.as_str()).hash(&mut hasher),
            View::Handle(_, id) => id.hash(&mut hasher),
            View::Compound(compound) => (compound.arity, heap.atoms.name(compound.name)).hash(&mut hasher),
        }
        true
    });
    (hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15), variables.is_empty())
}
