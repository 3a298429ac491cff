//! The whole program as it is written, read again from its sources for the checks.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::atom::Atom;
use crate::db::code::PredId;
use crate::diagnostics::written::{Clause, Goal, Key, Neck, Written, is_provided};
use crate::engine::Machine;
use crate::source::SourceId;
use crate::syntax::{Read, ReadOptions, read_term};

/// A larger source holds data, and is left out.
const LARGEST_SOURCE: usize = 1 << 20;
/// So is all that comes after this many bytes.
const LARGEST_PROGRAM: usize = 4 << 20;
/// A longer clause is not checked, since some checks compare each goal with every other.
const LONGEST_CLAUSE: usize = 10_000;

/// What findings in the query itself are about.
pub const QUERY: Key = ("?-", 1);

pub struct Predicate<'a> {
    pub clauses: Vec<&'a Clause<'a>>,
    /// Its text is all there is to it: it is not dynamic, multifile or tabled, and no clause was made by expansion.
    pub is_closed: bool,
}

pub struct Program<'a> {
    pub m: &'a Machine,
    /// The clauses that were loaded as they are written, and the query.
    pub clauses: Vec<&'a Clause<'a>>,
    pub predicates: IndexMap<Key<'a>, Predicate<'a>, FxBuildHasher>,
    /// Those, the directives, and the terms that an expansion has replaced.
    pub terms: &'a [Clause<'a>],
    /// How often each name is written, other than as the name of a head.
    mentions: FxHashMap<&'a str, usize>,
    /// The program's predicates in the database.
    defined: FxHashSet<Key<'a>>,
    query: Option<&'a Clause<'a>>,
    /// Nothing was left out.
    pub is_whole: bool,
}

pub fn with_program<T>(m: &mut Machine, query: Option<&str>, work: impl FnOnce(&Program) -> T) -> T {
    let mut owners = FxHashMap::<(SourceId, u32), PredId>::default();
    let mut sources = IndexMap::<SourceId, Atom, FxBuildHasher>::default();
    let mut is_whole = true;
    for (id, pred) in m.db.preds().filter(|(_, pred)| !m.db.is_library(pred.module)) {
        for origin in pred.clauses.positions().filter_map(|at| pred.clauses.get(at).source.origin) {
            let source = m.sources.get(origin.source);
            if source.text.len() > LARGEST_SOURCE {
                is_whole = false;
            } else if !source.name.starts_with("library(") {
                owners.insert((origin.source, origin.offset), id);
                sources.entry(origin.source).or_insert(pred.module);
            }
        }
    }
    sources.sort_keys();
    let query = query.map(|text| m.sources.add("query", None, text.into()));
    let (top, mut allowance) = (m.heap.top(), LARGEST_PROGRAM);
    let mut reads: Vec<(SourceId, Read)> = Vec::new();
    for (source, module) in sources.into_iter().chain(query.map(|source| (source, m.source_module))) {
        let text = m.sources.get(source).text.clone();
        let Some(left) = allowance.checked_sub(text.len()) else {
            is_whole = false;
            continue;
        };
        let options = ReadOptions { positions: true, full_stop_optional: true, ..m.read_options(module) };
        let mut offset = 0;
        while let Some(result) = read_term(&mut m.heap, &m.ops, &text, offset, &options).transpose() {
            offset = result.as_ref().map_or_else(|error| error.resume, |read| read.next);
            is_whole &= result.is_ok();
            reads.extend(result.ok().map(|read| (source, read)));
        }
        allowance = left;
    }
    let result = {
        let m = &*m;
        let written: Vec<Written> = reads
            .iter()
            .map(|(source, read)| Written { m, source: *source, text: &m.sources.get(*source).text, read })
            .collect();
        let clause_of = |written| {
            let root = Written::root(written);
            if Some(written.source) == query { Clause::query(root, root) } else { Clause::new(root) }
        };
        let terms: Vec<Clause> = written.iter().map(clause_of).collect();
        work(&Program::new(m, &terms, &owners, query, is_whole))
    };
    m.heap.truncate(top);
    result
}

impl<'a> Program<'a> {
    fn new(
        m: &'a Machine,
        terms: &'a [Clause<'a>],
        owners: &FxHashMap<(SourceId, u32), PredId>,
        query: Option<SourceId>,
        is_whole: bool,
    ) -> Self {
        let own = m.db.preds().filter(|(_, pred)| !m.db.is_library(pred.module));
        let own = own.filter(|(_, pred)| pred.definition == crate::db::Definition::Clauses);
        let mut program = Self {
            m,
            clauses: Vec::new(),
            predicates: IndexMap::default(),
            terms,
            mentions: FxHashMap::default(),
            defined: own.map(|(_, pred)| (m.heap.atoms.name(pred.name), pred.arity)).collect(),
            query: terms.last().filter(|last| Some(last.whole.of.source) == query),
            is_whole,
        };
        let mut counts = FxHashMap::<Key, usize>::default();
        for clause in terms {
            let written = clause.whole.of;
            let is_mention = |part: &crate::diagnostics::written::Part| {
                part.cell.is_callable() && (part.span() != clause.head.span() || clause.neck == Neck::Directive)
            };
            clause
                .whole
                .parts()
                .filter(is_mention)
                .for_each(|part| *program.mentions.entry(part.name()).or_default() += 1);
            let Some(pred) = owners.get(&(written.source, written.read.span.start)).map(|&id| m.db.pred(id)) else {
                continue;
            };
            if (m.heap.atoms.name(pred.name), pred.arity) == clause.key()
                && written.read.span.range().len() <= LONGEST_CLAUSE
            {
                let is_closed = !pred.dynamic && !pred.multifile && !pred.is_tabled();
                let entry =
                    program.predicates.entry(clause.key()).or_insert(Predicate { clauses: Vec::new(), is_closed });
                entry.clauses.push(clause);
                counts.insert(clause.key(), pred.clauses.count());
                program.clauses.extend((!written.read.has_dots).then_some(clause));
            }
        }
        for (key, predicate) in &mut program.predicates {
            predicate.is_closed &= counts.get(key) == Some(&predicate.clauses.len());
        }
        program.clauses.extend(program.query.filter(|query| !query.whole.of.read.has_dots));
        program
    }

    pub fn mentions(&self, name: &str) -> usize {
        self.mentions.get(name).copied().unwrap_or(0)
    }

    pub fn defines(&self, key: Key) -> bool {
        let defined: &FxHashSet<Key> = &self.defined;
        defined.contains(&key)
    }

    /// Whether a call would find a predicate.
    pub fn has(&self, key: Key) -> bool {
        self.defines(key) || is_provided(self.m, key)
    }

    pub fn are_neighbours(&self, one: &Clause<'a>, other: &Clause<'a>) -> bool {
        let position = |clause| self.terms.element_offset(clause);
        position(one).zip(position(other)).is_some_and(|(one, other)| one.abs_diff(other) == 1)
    }

    pub fn closed(&self, key: Key<'a>) -> Option<&[&'a Clause<'a>]> {
        self.predicates.get(&key).filter(|predicate| predicate.is_closed).map(|predicate| &predicate.clauses[..])
    }

    /// Each goal that is meant to succeed, with its clause.
    pub fn goals(&self) -> impl Iterator<Item = (&'a Clause<'a>, &'a Goal<'a>)> {
        let all = self.clauses.iter().flat_map(|&clause| clause.goals.iter().map(move |goal| (clause, goal)));
        all.filter(|(_, goal)| !goal.is_tried)
    }

    /// The predicates whose names the query mentions, those that their clauses mention, and so on.
    pub fn reached_from_query(&self) -> FxHashSet<Key<'a>> {
        let mut by_name = FxHashMap::<&str, Vec<Key>>::default();
        self.predicates.keys().for_each(|&key| by_name.entry(key.0).or_default().push(key));
        let (mut reached, mut pending) = (FxHashSet::from_iter([QUERY]), Vec::from_iter(self.query));
        while let Some(clause) = pending.pop() {
            reached.extend(clause.goals.iter().map(Goal::key));
            for key in clause.whole.parts().filter_map(|part| by_name.remove(part.name())).flatten() {
                reached.insert(key);
                pending.extend(&self.predicates[&key].clauses);
            }
        }
        reached
    }
}

/// What a finding in this clause is about.
pub fn subject<'a>(clause: &Clause<'a>) -> Key<'a> {
    if clause.neck == Neck::Directive { QUERY } else { clause.key() }
}
