//! The tables of a machine, and the order in which incomplete ones are worked on.
//!
//! Incomplete tables form a stack, oldest first, which is cut into groups: the strongly connected components of the
//! calls made so far. A call to an incomplete table merges every group from that table's up, so the table that is
//! being worked for is always in the top group.
//!
//! Terms here are in variant form, so they are equal exactly if they are variants. Knows nothing of the heap.

use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use indexmap::map::Entry;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::term::{Cell, Stored};

/// The place of an incomplete table in the stack.
pub type TableId = usize;

/// What a table costs beyond its terms.
const TABLE_BYTES: usize = 64;

pub enum Status {
    New(TableId),
    Incomplete(TableId),
    Answered(Rc<[Stored]>),
}

#[derive(Clone)]
enum State {
    Filling(TableId),
    Complete(Rc<[Stored]>),
}

enum Answers {
    All(IndexSet<Stored, FxBuildHasher>),
    /// Each improvement is appended, so that consumers see it, and leaves a gap where the answer it beat was.
    Best {
        log: Vec<Option<Stored>>,
        places: FxHashMap<Stored, usize>,
    },
}

impl Answers {
    fn len(&self) -> usize {
        match self {
            Self::All(set) => set.len(),
            Self::Best { log, .. } => log.len(),
        }
    }

    fn get(&self, place: usize) -> Option<&Stored> {
        match self {
            Self::All(set) => set.get_index(place),
            Self::Best { log, .. } => log.get(place)?.as_ref(),
        }
    }

    /// Whether the call has no variables and is known to hold, so that nothing more can be learnt about it.
    fn proved(&self) -> bool {
        self.get(0).is_some_and(|answer| *answer.cells == [Cell::NIL])
    }

    fn finish(self) -> Rc<[Stored]> {
        match self {
            Self::All(set) => set.into_iter().collect(),
            Self::Best { log, .. } => log.into_iter().flatten().collect(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct ConsumerId {
    pub source: TableId,
    pub index: usize,
}

/// A suspended call, which is resumed once for each answer of its source.
struct Consumer {
    continuation: Rc<Stored>,
    /// The table that it works for.
    target: TableId,
    target_serial: u64,
    seen: usize,
    /// It is in its group's queue, or running.
    awake: bool,
}

struct Filling {
    /// Its place in `Tables::calls`.
    call: usize,
    /// Tells it from an abandoned table that had the same id.
    serial: u64,
    answers: Answers,
    consumers: Vec<Consumer>,
    /// It was abolished while incomplete: its callers still get the answers, but they are not kept.
    abolished: bool,
    bytes: usize,
}

struct Group {
    leader: TableId,
    /// First in, first out, which keeps aggregation such as shortest paths polynomial.
    awake: VecDeque<ConsumerId>,
}

#[derive(Default)]
pub struct Tables {
    calls: IndexMap<Stored, State, FxBuildHasher>,
    filling: Vec<Filling>,
    groups: Vec<Group>,
    /// Answers of dropped tables that a choicepoint may still be going through.
    retired: Vec<Weak<[Stored]>>,
    serial: u64,
    pub bytes: usize,
}

impl Tables {
    /// A copy without the tables that are being filled.
    pub fn complete_ones(&self) -> Self {
        let mut calls = self.calls.clone();
        calls.retain(|_, state| matches!(state, State::Complete(_)));
        Self { calls, serial: self.serial, bytes: self.bytes, ..Self::default() }
    }

    /// Finds the table of a call, or starts one.
    pub fn call(&mut self, call: Stored) -> Status {
        match self.calls.entry(call) {
            Entry::Occupied(entry) => match entry.get() {
                State::Complete(answers) => Status::Answered(answers.clone()),
                &State::Filling(table) => self.depend_on(table),
            },
            Entry::Vacant(entry) => {
                let (table, bytes) = (self.filling.len(), size_of::<Filling>() + size_of::<Group>());
                self.bytes += entry.key().bytes() + TABLE_BYTES + bytes;
                self.serial += 1;
                self.filling.push(Filling {
                    call: entry.index(),
                    serial: self.serial,
                    answers: Answers::All(IndexSet::default()),
                    consumers: Vec::new(),
                    abolished: false,
                    bytes,
                });
                self.groups.push(Group { leader: table, awake: VecDeque::new() });
                entry.insert(State::Filling(table));
                Status::New(table)
            }
        }
    }

    fn depend_on(&mut self, table: TableId) -> Status {
        if self.filling[table].answers.proved() {
            return Status::Answered(Rc::new([Stored { cells: Box::new([Cell::NIL]) }]));
        }
        while let Some(mut newer) = self.groups.pop_if(|group| group.leader > table) {
            let Some(older) = self.groups.last_mut() else { break };
            if older.awake.len() < newer.awake.len() {
                std::mem::swap(&mut older.awake, &mut newer.awake);
            }
            older.awake.append(&mut newer.awake);
        }
        Status::Incomplete(table)
    }

    pub fn is_filling(&self, table: TableId) -> bool {
        table < self.filling.len()
    }

    pub fn is_idle(&self) -> bool {
        self.filling.is_empty()
    }

    pub fn contains(&self, call: &Stored) -> bool {
        self.calls.contains_key(call)
    }

    /// False if the table has this answer already.
    pub fn add(&mut self, table: TableId, answer: Stored) -> bool {
        let bytes = answer.bytes();
        let Answers::All(set) = &mut self.filling[table].answers else { return false };
        let added = set.insert(answer);
        if added {
            self.answered(table, bytes);
        }
        added
    }

    /// The best answer so far for these values of the arguments that are not aggregated.
    pub fn best(&self, table: TableId, keys: &Stored) -> Option<&Stored> {
        let Answers::Best { log, places } = &self.filling[table].answers else { return None };
        log[*places.get(keys)?].as_ref()
    }

    /// Makes `answer` the best one for `keys`.
    pub fn replace(&mut self, table: TableId, keys: Stored, answer: Stored) {
        let filling = &mut self.filling[table];
        if let Answers::All(_) = filling.answers {
            filling.answers = Answers::Best { log: Vec::new(), places: FxHashMap::default() };
        }
        let Answers::Best { log, places } = &mut filling.answers else { return };
        let (mut added, mut freed) = (answer.bytes() + size_of::<Stored>(), 0);
        match places.get_mut(&keys) {
            Some(place) if log[*place].as_ref() == Some(&answer) => return,
            Some(place) => {
                freed = log[*place].take().map_or(0, |old| old.bytes());
                *place = log.len();
            }
            None => {
                added += keys.bytes();
                places.insert(keys, log.len());
            }
        }
        log.push(Some(answer));
        filling.bytes -= freed;
        self.bytes -= freed;
        self.answered(table, added);
    }

    /// Counts a new answer and wakes the consumers of its table.
    fn answered(&mut self, source: TableId, bytes: usize) {
        let filling = &mut self.filling[source];
        filling.bytes += bytes;
        self.bytes += bytes;
        let Some(group) = self.groups.last_mut() else { return };
        for (index, consumer) in filling.consumers.iter_mut().enumerate() {
            if !std::mem::replace(&mut consumer.awake, true) {
                group.awake.push_back(ConsumerId { source, index });
            }
        }
    }

    /// Keeps a continuation that needs the answers of `source` to find answers for `target`.
    pub fn suspend(&mut self, source: TableId, target: TableId, continuation: Stored) {
        let target_serial = self.filling[target].serial;
        let filling = &mut self.filling[source];
        let (awake, bytes) = (filling.answers.len() > 0, continuation.bytes() + size_of::<Consumer>());
        if awake && let Some(group) = self.groups.last_mut() {
            group.awake.push_back(ConsumerId { source, index: filling.consumers.len() });
        }
        filling.consumers.push(Consumer { continuation: Rc::new(continuation), target, target_serial, seen: 0, awake });
        filling.bytes += bytes;
        self.bytes += bytes;
    }

    pub fn has_work(&self, leader: TableId) -> bool {
        self.groups.last().is_some_and(|group| group.leader == leader && !group.awake.is_empty())
    }

    /// The next consumer with answers to see, for as long as `leader` leads the top group.
    pub fn next_consumer(&mut self, leader: TableId) -> Option<(ConsumerId, Rc<Stored>)> {
        let group = self.groups.last_mut().filter(|group| group.leader == leader)?;
        std::iter::from_fn(|| group.awake.pop_front()).find_map(|id| {
            let consumer = self.filling.get(id.source)?.consumers.get(id.index)?;
            let target = self.filling.get(consumer.target).filter(|target| target.serial == consumer.target_serial)?;
            (!target.answers.proved()).then(|| (id, consumer.continuation.clone()))
        })
    }

    /// The next answer that the consumer has not seen. If there is none, it sleeps until one is added.
    pub fn next_answer(&mut self, id: ConsumerId) -> Option<&Stored> {
        let Filling { answers, consumers, .. } = self.filling.get_mut(id.source)?;
        let consumer = consumers.get_mut(id.index)?;
        while consumer.seen < answers.len() {
            consumer.seen += 1;
            if let Some(answer) = answers.get(consumer.seen - 1) {
                return Some(answer);
            }
        }
        consumer.awake = false;
        None
    }

    /// Called when a new table has run out of work. If it leads its group, the whole group is complete.
    pub fn finish(&mut self, table: TableId) -> Status {
        if self.groups.pop_if(|group| group.leader == table).is_none() {
            return self.depend_on(table);
        }
        let mut status = Status::Incomplete(table);
        while self.filling.len() > table
            && let Some(filling) = self.filling.pop()
        {
            let answers = filling.answers.finish();
            self.bytes = self.bytes - filling.bytes + total_bytes(&answers);
            status = Status::Answered(answers.clone());
            self.calls[filling.call] = State::Complete(answers);
            if filling.abolished {
                self.remove(filling.call);
            }
        }
        status
    }

    /// Drops a table whose evaluation was cut short, and the incomplete tables that it started.
    pub fn abandon(&mut self, table: TableId) {
        while self.groups.pop_if(|group| group.leader >= table).is_some() {}
        while self.filling.len() > table
            && let Some(filling) = self.filling.pop()
        {
            self.bytes -= filling.bytes;
            self.remove(filling.call);
        }
    }

    /// Drops the tables of the calls that pass the test. Incomplete ones go when they complete.
    pub fn abolish(&mut self, mut test: impl FnMut(&Stored) -> bool) {
        self.retired.retain(|answers| answers.strong_count() > 0);
        for place in (0..self.calls.len()).rev() {
            match self.calls.get_index(place).filter(|(call, _)| test(call)) {
                Some((_, &State::Filling(table))) => self.filling[table].abolished = true,
                Some(_) => self.remove(place),
                None => {}
            }
        }
        if self.calls.is_empty() {
            self.calls.shrink_to_fit();
        }
    }

    fn remove(&mut self, place: usize) {
        let Some((call, state)) = self.calls.swap_remove_index(place) else { return };
        self.bytes -= call.bytes() + TABLE_BYTES;
        if let State::Complete(answers) = state {
            self.bytes -= total_bytes(&answers);
            if Rc::strong_count(&answers) > 1 {
                self.retired.push(Rc::downgrade(&answers));
            }
        }
        if let Some((_, &State::Filling(moved))) = self.calls.get_index(place) {
            self.filling[moved].call = place;
        }
    }

    pub fn for_each_term(&self, mut visit: impl FnMut(&Stored)) {
        for (call, state) in &self.calls {
            visit(call);
            if let State::Complete(answers) = state {
                answers.iter().for_each(&mut visit);
            }
        }
        // The keys of aggregated answers are parts of those answers.
        for Filling { answers, consumers, .. } in &self.filling {
            (0..answers.len()).filter_map(|place| answers.get(place)).for_each(&mut visit);
            consumers.iter().for_each(|consumer| visit(&consumer.continuation));
        }
        for answers in self.retired.iter().filter_map(Weak::upgrade) {
            answers.iter().for_each(&mut visit);
        }
    }
}

fn total_bytes(answers: &[Stored]) -> usize {
    answers.iter().map(Stored::bytes).sum()
}
