//! The builtins through which `prelude/system/tabling.pl` reaches the tables.

mod store;

use store::{ConsumerId, Status, TableId, Tables};

use crate::atom::{Marks, known};
use crate::builtins::terms::variant::variant_form;
use crate::engine::{Builtin, Extension, Machine, Retry};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap, Stored};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "$table_call(+Call, ?Answer, -Status)",
        "Status is new(Table), incomplete(Table), or `answered` for each Answer of a complete table.",
        |m| {
            let call = variant_form(m, m.arg(0))?;
            let status = m.state::<Tables>().call(call);
            report(m, status)
        },
    ),
    Builtin::new(
        "$table_finish(+Table, ?Answer, -Status)",
        "Completes Table if it depends on no older one. Status is as for a call.",
        |m| {
            let table = table(m, 0)?;
            let status = m.state::<Tables>().finish(table);
            report(m, status)
        },
    ),
    Builtin::new("$table_abandon(+Table)", "Drops an incomplete table and the newer ones.", |m| {
        let table = m.heap.natural(m.arg(0))?;
        m.state::<Tables>().abandon(table);
        Ok(true)
    }),
    Builtin::new("$table_add(+Table, +Answer)", "Adds Answer to Table. Fails if it is there already.", |m| {
        let (table, answer) = (table(m, 0)?, variant_form(m, m.arg(1))?);
        Ok(m.state::<Tables>().add(table, answer))
    }),
    Builtin::new("$table_best(+Table, +Keys, -Answer)", "Answer is the aggregated answer for Keys so far.", |m| {
        let (table, keys, answer) = (table(m, 0)?, variant_form(m, m.arg(1))?, m.arg(2));
        let (tables, heap) = m.state_and_heap::<Tables>();
        Ok(tables.best(table, &keys).is_some_and(|best| unify_stored(heap, answer, best)))
    }),
    Builtin::new("$table_replace(+Table, +Keys, +Answer)", "Makes Answer the aggregated answer for Keys.", |m| {
        let (table, keys, answer) = (table(m, 0)?, variant_form(m, m.arg(1))?, variant_form(m, m.arg(2))?);
        m.state::<Tables>().replace(table, keys, answer);
        Ok(true)
    }),
    Builtin::new(
        "$table_suspend(+Source, +Target, +Consumer)",
        "Keeps Consumer, which works for Target, to be resumed with the answers of Source.",
        |m| {
            let (source, target, consumer) = (table(m, 0)?, table(m, 1)?, m.store(m.arg(2)));
            m.reserve(consumer.bytes())?;
            m.state::<Tables>().suspend(source, target, consumer);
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
                let Some((id, stored)) = m.state::<Tables>().next_consumer(leader) else {
                    return Ok(Retry::Last(false));
                };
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
        let call = variant_form(m, m.arg(0))?;
        Ok(m.state::<Tables>().contains(&call))
    }),
    Builtin::new("$table_abolish(+Pattern)", "Drops the tables of the calls that unify with Pattern.", |m| {
        let pattern = m.arg(0);
        let (tables, heap) = m.state_and_heap::<Tables>();
        tables.abolish(|call| {
            pattern.is_var() || {
                let snapshot = heap.snapshot();
                let matches = unify_stored(heap, pattern, call);
                heap.restore(snapshot);
                matches
            }
        });
        Ok(true)
    }),
    Builtin::new(
        "$table_outdated",
        "Clauses have changed since this last succeeded, and no table is being filled.",
        |m| {
            let generation = m.db.generation;
            Ok(m.state::<Tables>().is_idle() && std::mem::replace(&mut m.state::<Seen>().0, generation) != generation)
        },
    ),
];

/// The generation of the database that incremental tables were computed from.
#[derive(Default)]
struct Seen(u64);

impl Extension for Seen {}

/// The bytes that the tables take.
pub(super) fn space_used(m: &mut Machine) -> usize {
    Extension::bytes(m.state::<Tables>())
}

impl Extension for Tables {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.complete_ones()))
    }

    fn mark_atoms(&self, marks: &mut Marks) {
        self.for_each_term(|term| term.mark_atoms(marks));
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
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
            return m.each(0..answers.len(), move |m, place| {
                let [_, answer, status] = m.args();
                Ok(unify_stored(&mut m.heap, answer, &answers[place]) && m.unify(status, known::ANSWERED)?)
            });
        }
    };
    let status = m.heap.new_compound(name, &[Cell::small(table as i64)]);
    m.unify(m.arg(2), status)
}

pub fn abandon_incomplete_tables(m: &mut Machine) {
    m.state::<Tables>().abandon(0);
}
