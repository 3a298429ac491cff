//! Builds the decision tree that picks a small static predicate's clauses by the principal functors of its arguments.

use rustc_hash::FxHashMap;

use super::block::Block;
use super::code::{
    Alt, AltId, Case, Cases, Code, Dispatch, FIRST_ARG, Node, NodeId, Other, Pat, PredId, Rule, Slot, Switch,
};
use super::guard::Guard;
use crate::term::Cell;

/// How many arguments one call may switch on, bound or not.
const DEPTH: usize = 4;
/// Bounds the size of the tree when many clauses have variables in their heads.
const BUDGET: usize = 4096;

/// How many of the first arguments are looked at.
const WIDTH: usize = 8;

/// A clause, and the keys that a call must have to match it: for each argument its own, then that of its first argument.
pub(super) struct Candidate {
    alt: Alt,
    keys: Vec<Option<Cell>>,
    /// If the body starts with a cut, and the head cannot fail once some arguments are known to have its keys:
    /// those keys' positions as bits, and the node after the cut.
    commits: Option<(u32, NodeId)>,
}

impl Candidate {
    pub fn new(code: &Code, rule: &Rule) -> Self {
        let block = Block(&rule.source.cells);
        let key = |term: Cell| (!term.is_var()).then(|| block.key(term));
        let keys = rule.source.called_args().into_iter().take(WIDTH).flat_map(|arg| {
            [
                key(arg),
                block
                    .callable(arg)
                    .filter(|compound| compound.arity > 0)
                    .and_then(|compound| key(block.0[compound.first])),
            ]
        });
        let commits = rule.alt.head.iter().map(deciding_key).sum::<Option<u32>>().zip(code.after_cut(rule.alt.body));
        Self { alt: rule.alt.clone(), keys: keys.collect(), commits }
    }

    /// The clause with its cut taken, if a call with the `bound` keys is sure to get that far.
    fn committed(&self, bound: u32) -> Option<Alt> {
        let (_, body) = self.commits.filter(|(needed, _)| needed & !bound == 0)?;
        Some(Alt { next: 0, body, ..self.for_keys(bound) })
    }

    /// The clause without the constants that the `bound` keys have matched already.
    fn for_keys(&self, bound: u32) -> Alt {
        let is_matched = |part: &(Slot, Pat)| {
            matches!(part.1, Pat::Const(_)) && deciding_key(part).is_some_and(|key| key & bound != 0)
        };
        let mut alt = self.alt.clone();
        if alt.head.iter().any(is_matched) {
            alt.head = alt.head.iter().filter(|part| !is_matched(part)).cloned().collect();
        }
        alt
    }
}

/// The bit of the key that, once a call is known to have it, makes this part of the head sure to match.
fn deciding_key((slot, pat): &(Slot, Pat)) -> Option<u32> {
    1u32.checked_shl(2 * u32::from(slot - FIRST_ARG)).filter(|_| pat.is_decided_by_key())
}

struct Builder<'a> {
    code: &'a mut Code,
    pred: PredId,
    candidates: &'a [Candidate],
    links: FxHashMap<(usize, AltId), AltId>,
    spent: usize,
    bindings_wake_goals: bool,
}

pub(super) fn build(code: &mut Code, pred: PredId, candidates: &[Candidate], bindings_wake_goals: bool) -> Dispatch {
    let all: Vec<usize> = (0..candidates.len()).collect();
    Builder { code, pred, candidates, links: FxHashMap::default(), spent: 0, bindings_wake_goals }
        .select(&all, 0, 0, DEPTH)
}

impl Builder<'_> {
    /// `bound` has a bit for each key that the call is known to have.
    fn select(&mut self, clauses: &[usize], bound: u32, from: usize, depth: usize) -> Dispatch {
        let Some((&first, rest)) = clauses.split_first() else { return Dispatch::Other(Other::Fail) };
        let candidates = self.candidates;
        if let Some(alt) = candidates[first].committed(bound) {
            return Dispatch::Try(alt);
        }
        self.spent += clauses.len();
        let tells_apart =
            |&arg: &usize| rest.iter().any(|&other| candidates[other].keys[arg] != candidates[first].keys[arg]);
        // A few clauses that each cut leave no choicepoint, and a further switch would mostly meet an output.
        let is_settled =
            bound != 0 && rest.len() <= 2 && clauses[..rest.len()].iter().all(|&clause| candidates[clause].alt.commits);
        let may_switch = depth > 0 && self.spent < BUDGET && !is_settled;
        let arg = (from..candidates[first].keys.len()).find(tells_apart).filter(|_| may_switch);
        let Some(arg) = arg else { return Dispatch::Try(self.chain(first, rest, bound)) };
        let mut keys: Vec<Cell> = clauses.iter().filter_map(|&clause| candidates[clause].keys[arg]).collect();
        keys.retain(|&key| key != Cell::CONS);
        keys.sort_unstable_by_key(|key| key.0);
        keys.dedup();
        let mut branch = |key: Option<Cell>| {
            let matches = |&clause: &usize| candidates[clause].keys[arg].is_none_or(|own| Some(own) == key);
            self.select(
                &clauses.iter().copied().filter(matches).collect::<Vec<_>>(),
                bound | 1 << arg,
                arg + 1,
                depth - 1,
            )
        };
        let (slot, is_inside) = (FIRST_ARG + arg as Slot / 2, arg % 2 == 1);
        let (mut list, other) = (branch(Some(Cell::CONS)), branch(None));
        let case = |key: Cell| {
            let mut target = branch(Some(key));
            let split = match take_split(&mut target, slot, is_inside) {
                Some(Pat::Compound(shape)) => shape.new,
                _ => Box::default(),
            };
            Case { key, split, target }
        };
        let cases = Cases::new(keys.into_iter().map(case).collect());
        let unbound = self.select(clauses, bound, arg + 1, depth - 1);
        let split = match take_split(&mut list, slot, is_inside) {
            Some(Pat::ListNew(head, tail)) => Some([head, tail]),
            _ => None,
        };
        let copies_to = split.filter(|_| depth == DEPTH).and_then(|split| self.copies_to(&list, slot, split));
        let switch = Box::new(Switch { slot, unbound, list, split, copies_to, cases, other });
        if is_inside { Dispatch::Other(Other::SwitchInside(switch)) } else { Dispatch::Switch(switch) }
    }

    /// The slot of the second list, if a list chooses only a clause like `p([H|T], [H|R]) :- p(T, R)`.
    fn copies_to(&self, list: &Dispatch, from: Slot, [head, tail]: [Slot; 2]) -> Option<Slot> {
        let Dispatch::Try(Alt { head: patterns, body, next: 0, .. }) = list else { return None };
        let (&[(to, Pat::ListOnto(element, rest))], Node::Last(call, moves)) =
            (&patterns[..], &self.code.nodes[*body as usize])
        else {
            return None;
        };
        let passes_tails =
            [[(from, tail), (to, rest)], [(to, rest), (from, tail)]].iter().any(|copies| copies == moves.copies());
        (element == head && call.pred == self.pred && moves.made.is_empty() && passes_tails).then_some(to)
    }

    /// Tries clauses in turn.
    fn chain(&mut self, first: usize, rest: &[usize], bound: u32) -> Alt {
        if let Some(alt) = self.candidates[first].committed(bound) {
            return alt;
        }
        let next = rest.iter().rev().fold(0, |next, &clause| self.link(clause, next));
        let alt = Alt { next, ..self.candidates[first].for_keys(bound) };
        if let [second, others @ ..] = rest
            && self.spent < BUDGET
            && let Some(guard) =
                Guard::find(self.code, &alt, |part| deciding_key(part).is_some_and(|key| key & bound != 0))
            && !(self.bindings_wake_goals && guard.skips_bindings())
        {
            self.spent += rest.len();
            let otherwise = self.chain(*second, others, bound);
            return guard.install(self.code, self.pred, alt, otherwise);
        }
        alt
    }

    fn link(&mut self, clause: usize, next: AltId) -> AltId {
        *self.links.entry((clause, next)).or_insert_with(|| {
            self.code.add_selector_alt(self.pred, Alt { next, ..self.candidates[clause].alt.clone() })
        })
    }
}

/// Takes a compound of new variables out of the head of the clause that a switch selects, as the switch has found the
/// term already and can take it apart.
fn take_split(dispatch: &mut Dispatch, slot: Slot, is_inside: bool) -> Option<Pat> {
    let Dispatch::Try(alt) = dispatch else { return None };
    let pat = alt.head.iter().find(|part| part.0 == slot && !is_inside).map(|part| &part.1).filter(|pat| match pat {
        Pat::Compound(shape) => shape.functor != Cell::CONS && shape.others.is_empty(),
        pat => matches!(pat, Pat::ListNew(..)),
    });
    let pat = pat?.clone();
    alt.head = alt.head.iter().filter(|part| part.0 != slot).cloned().collect();
    Some(pat)
}
