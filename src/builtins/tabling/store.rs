//! The tables that are being filled, and the order in which they are worked on.
//!
//! Incomplete tables form a stack, oldest first, which is cut into groups: the strongly connected components of the
//! calls made so far. A call to an incomplete table merges every group from that table's up, so the table that is
//! being worked for is always in the top group.
//!
//! Terms here are in variant form, so they are equal exactly if they are variants. Knows nothing of the heap.

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::calls::{Calls, State, TableId, Token};
use crate::atom::Marks;
use crate::term::{Cell, Stored};

pub enum Status {
    New(TableId),
    Incomplete(TableId),
    Answered(Rc<[Stored]>),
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
    target_token: Token,
    seen: usize,
    /// It is in its group's queue, or running.
    awake: bool,
}

struct Filling {
    token: Token,
    is_incremental: bool,
    /// The incremental table that its first caller works for.
    caller: Option<Token>,
    /// It can take no more answers: its call is ground and has been proved, or it has reached its `max_answers`.
    is_closed: bool,
    answers: Answers,
    consumers: Vec<Consumer>,
    /// It was abolished while incomplete: its callers still get the answers, but they are not kept.
    abolished: bool,
    bytes: usize,
}

impl Filling {
    fn as_reader(&self) -> Option<Token> {
        self.is_incremental.then_some(self.token)
    }
}

struct Group {
    leader: TableId,
    /// First in, first out, which keeps aggregation such as shortest paths polynomial.
    awake: VecDeque<ConsumerId>,
}

#[derive(Default)]
pub struct Tables {
    pub calls: Calls,
    filling: Vec<Filling>,
    groups: Vec<Group>,
    /// What the incomplete tables hold.
    bytes: usize,
    /// The flag `table_space`, if it has been set.
    pub space: Option<usize>,
    /// Reused for the variant forms of calls and answers.
    pub scratch: Vec<Cell>,
}

impl Tables {
    /// A copy without the tables that are being filled.
    pub fn complete_ones(&self) -> Self {
        let mut calls = self.calls.clone();
        self.filling.iter().for_each(|filling| calls.complete(filling.token, Rc::new([])));
        calls.remove(self.filling.iter().map(|filling| filling.token).collect(), |_| {});
        Self { calls, space: self.space, ..Self::default() }
    }

    pub fn used(&self) -> usize {
        self.bytes + self.calls.bytes()
    }

    /// Finds the table of a call, or starts one. `caller` is the incremental table that the call works for.
    pub fn call(&mut self, call: &[Cell], is_incremental: bool, caller: Option<Token>) -> Status {
        let (token, status) = match self.calls.find(call) {
            Some((token, State::Complete(answers))) => (token, Status::Answered(answers.clone())),
            Some((token, &State::Filling(table))) => (token, self.depend_on(table)),
            None => {
                let (table, bytes) = (self.filling.len(), size_of::<Filling>() + size_of::<Group>());
                let token = self.calls.insert(call, table);
                self.bytes += bytes;
                self.filling.push(Filling {
                    token,
                    is_incremental,
                    caller,
                    is_closed: false,
                    answers: Answers::All(IndexSet::default()),
                    consumers: Vec::new(),
                    abolished: false,
                    bytes,
                });
                self.groups.push(Group { leader: table, awake: VecDeque::new() });
                (token, Status::New(table))
            }
        };
        if let Some(caller) = caller.filter(|&caller| is_incremental && caller != token) {
            self.calls.depend(caller, token);
        }
        status
    }

    /// Who reads the database while the clauses of a table run, and who did before.
    pub fn readers(&self, table: TableId) -> (Option<Token>, Option<Token>) {
        self.filling.get(table).map_or((None, None), |filling| (filling.as_reader(), filling.caller))
    }

    fn depend_on(&mut self, table: TableId) -> Status {
        if let Filling { is_closed: true, answers: Answers::All(set), .. } = &self.filling[table] {
            return Status::Answered(set.iter().cloned().collect());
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

    /// Adds an answer unless the table has it, and says whether the table can take no more.
    pub fn add(&mut self, table: TableId, answer: &[Cell]) -> bool {
        let filling = &mut self.filling[table];
        if let (Answers::All(set), false) = (&mut filling.answers, filling.is_closed) {
            filling.is_closed = answer == [Cell::NIL];
            if !set.contains(answer) {
                let answer = Stored { cells: answer.into() };
                let bytes = answer.bytes();
                set.insert(answer);
                self.answered(table, bytes);
            }
        }
        self.filling[table].is_closed
    }

    /// Whether this answer would be one more than `most`.
    pub fn is_too_many(&self, table: TableId, answer: &[Cell], most: usize) -> bool {
        matches!(&self.filling[table].answers, Answers::All(set) if set.len() >= most && !set.contains(answer))
    }

    pub fn close(&mut self, table: TableId) {
        self.filling[table].is_closed = true;
    }

    /// The best answer so far for these values of the arguments that are not aggregated.
    pub fn best(&self, table: TableId, keys: &[Cell]) -> Option<&Stored> {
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
        let target_token = self.filling[target].token;
        let filling = &mut self.filling[source];
        let (awake, bytes) = (filling.answers.len() > 0, continuation.bytes() + size_of::<Consumer>());
        if awake && let Some(group) = self.groups.last_mut() {
            group.awake.push_back(ConsumerId { source, index: filling.consumers.len() });
        }
        filling.consumers.push(Consumer { continuation: Rc::new(continuation), target, target_token, seen: 0, awake });
        filling.bytes += bytes;
        self.bytes += bytes;
    }

    pub fn has_work(&self, leader: TableId) -> bool {
        self.groups.last().is_some_and(|group| group.leader == leader && !group.awake.is_empty())
    }

    /// The next consumer with answers to see, for as long as `leader` leads the top group, and its reader.
    pub fn next_consumer(&mut self, leader: TableId) -> Option<(ConsumerId, Rc<Stored>, Option<Token>)> {
        let group = self.groups.last_mut().filter(|group| group.leader == leader)?;
        std::iter::from_fn(|| group.awake.pop_front()).find_map(|id| {
            let consumer = self.filling.get(id.source)?.consumers.get(id.index)?;
            let target = self.filling.get(consumer.target).filter(|target| target.token == consumer.target_token)?;
            (!target.is_closed).then(|| (id, consumer.continuation.clone(), target.as_reader()))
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
            self.bytes -= filling.bytes;
            status = Status::Answered(answers.clone());
            self.calls.complete(filling.token, answers);
            if filling.abolished {
                self.abolish(vec![filling.token]);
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
            self.calls.complete(filling.token, Rc::new([]));
            self.abolish(vec![filling.token]);
        }
    }

    /// Drops tables, and the incremental ones that have used them. Incomplete ones go when they complete.
    pub fn abolish(&mut self, tokens: Vec<Token>) {
        self.calls.remove(tokens, |table| self.filling[table].abolished = true);
    }

    pub fn mark_all_atoms(&self, marks: &mut Marks) {
        self.calls.mark_atoms(marks);
        // The keys of aggregated answers are parts of those answers.
        for Filling { answers, consumers, .. } in &self.filling {
            (0..answers.len()).filter_map(|place| answers.get(place)).for_each(|answer| answer.mark_atoms(marks));
            consumers.iter().for_each(|consumer| consumer.continuation.mark_atoms(marks));
        }
    }
}
