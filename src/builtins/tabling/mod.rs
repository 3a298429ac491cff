//! The builtins through which `prelude/system/tabling.pl` reaches the tables.

mod arguments;
mod calls;
mod store;

use calls::TableId;
use smallvec::SmallVec;
use store::{ConsumerId, Status, Tables};

use crate::atom::{Marks, known};
use crate::builtins::terms::variant::{variant_form, write_variant_form};
use crate::db::Block;
use crate::engine::{Builtin, DEFAULT_MEMORY_LIMIT, Extension, Machine, Retry, Scope};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap, Stored};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "$table_call(+Call, -Answer, -Status, +Incremental, +Aggregated)",
        "Status is new(Table), incomplete(Table), or `answered` for each Answer of a complete table. It is `false` \
         if the Aggregated arguments are not variables of their own.",
        |m| with_call(m, call),
    ),
    Builtin::new(
        "$table_finish(+Table, ?Answer, -Status)",
        "Completes Table if it depends on no older one. Status is as for a call.",
        |m| {
            let table = table(m, 0)?;
            m.take_scope(|scope| scope.is_opaque && scope.value == table as u64);
            let tables = m.state::<Tables>();
            let ((_, caller), status) = (tables.readers(table), tables.finish(table));
            m.db.watches.reader = caller;
            report(m, status)
        },
    ),
    Builtin::new("$table_add(+Table, +Answer)", "Adds Answer to Table. Succeeds if that can take no more.", |m| {
        let table = table(m, 0)?;
        with_variant_form(m, m.arg(1), |m, answer| Ok(with_room(m)?.add(table, answer)))
    }),
    Builtin::new("$table_overflows(+Table, +Answer, +Most)", "Answer would be one more than Most.", |m| {
        let (table, most) = (table(m, 0)?, m.heap.natural(m.arg(2))?);
        with_variant_form(m, m.arg(1), |m, answer| Ok(m.state::<Tables>().is_too_many(table, answer, most)))
    }),
    Builtin::new("$table_close(+Table, +Answer)", "Adds Answer to Table as its last.", |m| {
        let table = table(m, 0)?;
        with_variant_form(m, m.arg(1), |m, answer| {
            let tables = m.state::<Tables>();
            tables.add(table, answer);
            tables.close(table);
            Ok(true)
        })
    }),
    Builtin::new("$has_more_compounds(+Term, +Most)", "Term is made of more compounds than Most.", |m| {
        Ok(arguments::is_larger(&m.heap, m.arg(0), m.heap.natural(m.arg(1))?.min(m.limits.memory()), usize::MAX))
    }),
    Builtin::new("$table_best(+Table, +Keys, -Answer)", "Answer is the aggregated answer for Keys so far.", |m| {
        let (table, answer) = (table(m, 0)?, m.arg(2));
        with_variant_form(m, m.arg(1), |m, keys| {
            let (tables, heap) = m.state_and_heap::<Tables>();
            Ok(tables.best(table, keys).is_some_and(|best| unify_stored(heap, answer, best)))
        })
    }),
    Builtin::new("$table_replace(+Table, +Keys, +Answer)", "Makes Answer the aggregated answer for Keys.", |m| {
        let (table, keys, answer) = (table(m, 0)?, variant_form(m, m.arg(1))?, variant_form(m, m.arg(2))?);
        with_room(m)?.replace(table, keys, answer);
        Ok(true)
    }),
    Builtin::new(
        "$table_suspend(+Source, +Target, +Consumer)",
        "Keeps Consumer, which works for Target, to be resumed with the answers of Source.",
        |m| {
            let (source, target, consumer) = (table(m, 0)?, table(m, 1)?, m.store(m.arg(2)));
            m.reserve(consumer.bytes())?;
            with_room(m)?.suspend(source, target, consumer);
            Ok(true)
        },
    ),
    Builtin::new(
        "$table_next_consumer(+Leader, -Id, -Consumer)",
        "Each consumer that has answers to see, for as long as Leader leads its group.",
        |m| {
            let leader = table(m, 0)?;
            if !m.state::<Tables>().has_work(leader) {
                return Ok(false);
            }
            m.retry(move |m| {
                let Some((id, stored, reader)) = m.state::<Tables>().next_consumer(leader) else {
                    return Ok(Retry::Last(false));
                };
                m.db.watches.reader = reader;
                let consumer = m.load(&stored);
                let id = m.heap.new_compound(known::MINUS, &[id.source, id.index].map(|n| Cell::small(n as i64)));
                Ok(Retry::More(m.unify(m.arg(1), id)? && m.unify(m.arg(2), consumer)?))
            })
        },
    ),
    Builtin::new(
        "$table_next_answer(+Id, -Answer)",
        "Each answer that a consumer has not seen, including those added meanwhile.",
        |m| {
            let Some([source, index]) = m.heap.args_of(m.arg(0), known::MINUS) else { return Ok(false) };
            let id = ConsumerId { source: m.heap.natural(source)?, index: m.heap.natural(index)? };
            m.retry(move |m| {
                let answer = m.arg(1);
                let (tables, heap) = m.state_and_heap::<Tables>();
                Ok(tables
                    .next_answer(id)
                    .map_or(Retry::Last(false), |next| Retry::More(unify_stored(heap, answer, next))))
            })
        },
    ),
    Builtin::new("$table_exists(+Call)", "A variant of Call has a table.", |m| {
        with_call(m, |m, _, call, _| Ok(m.state::<Tables>().calls.find(call).is_some()))
    }),
    Builtin::new("$table_abolish(+Pattern)", "Drops the tables of the calls that unify with Pattern.", |m| {
        let pattern = m.arg(0);
        let (tables, heap) = m.state_and_heap::<Tables>();
        let mut doomed = tables.calls.candidates(Block(heap.slice(0, heap.top())), pattern);
        doomed.retain(|&token| {
            pattern.is_var() || tables.calls.call_of(token).is_some_and(|call| matches(heap, tables, pattern, call))
        });
        tables.abolish(doomed);
        Ok(true)
    }),
];

/// The bytes that the tables take.
pub(super) fn space_used(m: &mut Machine) -> usize {
    m.state::<Tables>().used()
}

/// Gives the tables a limit of their own, so that they no longer count towards that of the stacks.
pub(super) fn set_space(m: &mut Machine, bytes: usize) {
    m.state::<Tables>().space = Some(bytes);
}

impl Extension for Tables {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.complete_ones()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.mark_all_atoms(marks);
    }

    fn bytes(&self) -> usize {
        if self.space.is_some() { 0 } else { self.used() }
    }
}

/// The tables, if they may grow.
fn with_room(m: &mut Machine) -> Result<&mut Tables> {
    let tables = m.state::<Tables>();
    if tables.used() > tables.space.unwrap_or(DEFAULT_MEMORY_LIMIT) {
        return Err(Error::resource("private_table_space").with_help("the flag `table_space` sets the limit"));
    }
    Ok(tables)
}

/// Gives `work` the call in the first argument, with handles for its large arguments: as a term, and in variant form.
/// Unless `work` takes the handles, they are released.
fn with_call(
    m: &mut Machine,
    work: impl FnOnce(&mut Machine, Cell, &[Cell], &mut arguments::Found) -> Result<bool>,
) -> Result<bool> {
    if !m.db.watches.outdated.is_empty() {
        let outdated = std::mem::take(&mut m.db.watches.outdated);
        m.state::<Tables>().abolish(outdated);
    }
    let Some([module, head]) = m.heap.args_of(m.arg(0), known::COLON) else { return Ok(false) };
    let mut large = arguments::Found::new();
    let result = arguments::with_handles(m, head, &mut large, large_arguments).and_then(|head| {
        let call = if large.is_empty() { m.arg(0) } else { m.heap.new_compound(known::COLON, &[module, head]) };
        with_variant_form(m, call, |m, cells| work(m, call, cells, &mut large))
    });
    m.state::<Tables>().calls.large.release(large.iter().map(|&[_, handle]| handle));
    result
}

/// Lends `work` the variant form of a term. Most are only looked up, so none is allocated.
#[inline]
fn with_variant_form(
    m: &mut Machine,
    term: Cell,
    work: impl FnOnce(&mut Machine, &[Cell]) -> Result<bool>,
) -> Result<bool> {
    let mut cells = std::mem::take(&mut m.state::<Tables>().scratch);
    let result = write_variant_form(m, term, &mut cells).and_then(|()| work(m, &cells));
    if cells.capacity() <= 1 << 12 {
        m.state::<Tables>().scratch = cells;
    }
    result
}

fn call(m: &mut Machine, call: Cell, cells: &[Cell], large: &mut arguments::Found) -> Result<bool> {
    let variables = m.heap.variables(call);
    let answer = match m.arg(4) {
        Cell::NIL => m.heap.new_list(variables),
        aggregated => {
            let Some(keys) = without(&m.heap, variables, aggregated, call) else {
                return m.unify(m.arg(2), known::FALSE);
            };
            let keys = m.heap.new_list(keys);
            m.heap.new_compound(known::MINUS, &[keys, aggregated])
        }
    };
    if !m.unify(m.arg(1), answer)? {
        return Ok(false);
    }
    let (is_incremental, caller) = (m.arg(3) == Cell::TRUE, m.db.watches.reader);
    let tables = m.state::<Tables>();
    let status = tables.call(cells, is_incremental, caller);
    if let Status::New(table) = status {
        large.clear();
        m.db.watches.reader = tables.readers(table).0;
        m.begin_scope(Scope { height: m.choice_height(), is_opaque: true, undo: abandon, value: table as u64 });
        with_room(m)?;
        if is_incremental {
            let mut watches = std::mem::take(&mut m.db.watches);
            let calls = &m.state::<Tables>().calls;
            watches.prune(|token| calls.exists(token));
            m.db.watches = watches;
        }
    }
    report(m, status)
}

/// The variables of a call other than the aggregated arguments, if those are variables that occur once.
fn without(heap: &Heap, mut variables: Vec<Cell>, aggregated: Cell, call: Cell) -> Option<Vec<Cell>> {
    let aggregated: SmallVec<[Cell; 4]> = heap.elements(aggregated).take(variables.len() + 1).collect();
    let (all, mut occurrences) = (variables.len(), 0);
    heap.any_variable(call, |var| {
        occurrences += usize::from(aggregated.contains(&var));
        false
    });
    variables.retain(|var| !aggregated.contains(var));
    (occurrences == aggregated.len() && variables.len() + occurrences == all).then_some(variables)
}

/// Takes down the scope of a new table that an exception has left.
fn abandon(m: &mut Machine, table: u64) {
    let tables = m.state::<Tables>();
    let (_, caller) = tables.readers(table as TableId);
    tables.abandon(table as TableId);
    m.db.watches.reader = caller;
}

/// Whether a pattern unifies with the call of a table.
fn matches(heap: &mut Heap, tables: &Tables, pattern: Cell, call: &Stored) -> bool {
    let (snapshot, base) = (heap.snapshot(), heap.top());
    let copy = heap.load(call);
    for (index, &cell) in (base..).zip(&call.cells) {
        if let Some(large) = tables.calls.large.get(cell) {
            let argument = heap.import(large);
            heap.set(index, argument);
        }
    }
    let unifies = heap.unify(pattern, copy);
    heap.restore(snapshot);
    unifies
}

/// The incomplete table that an argument names.
fn table(m: &mut Machine, position: usize) -> Result<TableId> {
    let id = m.heap.natural(m.arg(position))?;
    if m.state::<Tables>().is_filling(id) { Ok(id) } else { Err(Error::existence("table", m.arg(position))) }
}

fn unify_stored(heap: &mut Heap, term: Cell, stored: &Stored) -> bool {
    let copy = heap.load(stored);
    heap.unify(term, copy)
}

/// Gives the answers, in the second argument, and the status, in the third.
fn report(m: &mut Machine, status: Status) -> Result<bool> {
    let (name, table) = match status {
        Status::New(table) => (known::NEW, table),
        Status::Incomplete(table) => (known::INCOMPLETE, table),
        Status::Answered(answers) => {
            return Ok(m.unify(m.arg(2), known::ANSWERED)?
                && m.each(0..answers.len(), move |m, place| {
                    let answer = m.arg(1);
                    Ok(unify_stored(&mut m.heap, answer, &answers[place]))
                })?);
        }
    };
    let status = m.heap.new_compound(name, &[Cell::small(table as i64)]);
    m.unify(m.arg(2), status)
}

fn large_arguments(m: &mut Machine) -> (&mut arguments::LargeArguments, &mut Heap) {
    let (tables, heap) = m.state_and_heap::<Tables>();
    (&mut tables.calls.large, heap)
}
