//! The solve loop: walks nodes, enters predicates, matches heads and backtracks.
//!
//! It borrows the code and the frame stack. Whatever must change either leaves through an `Exit`, for the driver.
//! A copy that is `WATCHED` also makes the occurs check and counts depth, and one that is `PROFILED` takes a profile.
//! Every variable added to the loop costs a register: measure after each change.

use super::choice::{Control, Kind, Tops};
use super::closures::{qualify, spread_closure};
use super::frame::{Frame, Word, pack_continuation, unpack_continuation};
use super::inspection::run_inspection;
use super::profile::Profile;
use crate::arith;
use crate::db::code::{
    Accept, BARRIER, Branch, CONTINUATION, Call, Code, Dispatch, ENTER, FAIL, Node, NodeId, Other, PredId, Switch,
};
use crate::term::{Cell, Heap, OccursCheck, tag};

/// Why the loop stopped. `Control` has the frame, and the node or predicate where one is meant.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    Builtin(u32),
    Indexed(PredId),
    Unresolved,
    /// `call/N` met a goal that has no entry yet, has several qualifiers, or is not callable.
    UnknownGoal,
    /// The fuel ran out on entering the predicate.
    Poll,
    /// The fuel ran out on a step of counting, before the node.
    Tick,
    /// The profiler wants a sample, before the node.
    Sample,
    /// Woken goals must run before the node.
    Wake,
    /// The node needs a larger frame stack.
    Grow,
    /// A cut to this height removes cleanup handlers, which must run before the node.
    Cut(u32),
    /// The goal of the newest choicepoint's cleanup handler is done.
    Finished,
    /// Backtracking reached a choicepoint that the driver handles.
    Backtrack,
    /// The occurs check has refused a unification, and that is an error.
    Cycle,
    Answer,
}

#[inline(never)]
pub(super) fn solve<const WATCHED: bool, const PROFILED: bool>(
    code: &Code,
    heap: &mut Heap,
    control: &mut Control,
    stack: &[Word],
    arith: &mut arith::Context,
    mut profile: Option<&mut Profile>,
) -> Exit {
    let (mut base, mut node) = (control.frame, control.node);
    let Some(mut frame) = Frame::at(stack, base) else { return Exit::Grow };
    let (nodes, entries) = (&code.nodes[..], &code.entries[..]);

    macro_rules! leave {
        ($exit:expr) => {{
            (control.frame, control.node) = (base, node);
            return $exit;
        }};
    }
    macro_rules! move_to {
        ($base:expr) => {{
            base = $base as usize;
            frame = Frame::at(stack, base).expect("a frame in use has its window");
        }};
    }
    macro_rules! unifies {
        ($unification:expr) => {{
            let check = (WATCHED && heap.occurs_check != OccursCheck::Off).then(|| heap.begin_occurs_check());
            let unified = $unification;
            check.map_or(unified, |check| heap.end_occurs_check(check, unified))
        }};
    }

    // A macro, so that each way of failing is a jump and not a value to test.
    macro_rules! integer {
        ($expr:expr, $otherwise:expr) => {
            if $expr.slot != 0 {
                let cell = frame.get($expr.slot);
                let value = match cell.as_small() {
                    Some(value) => value,
                    None if let Some(value) = heap.small_integer(cell) => value,
                    None => $otherwise,
                };
                value.wrapping_add($expr.offset)
            } else if let Some(chain) = &$expr.chain {
                let Some(value) = frame.chain(heap, chain) else { $otherwise };
                value
            } else {
                $expr.offset
            }
        };
    }
    macro_rules! profiled {
        ($profile:ident => $count:expr) => {
            if PROFILED && let Some($profile) = &mut profile {
                $count
            }
        };
    }

    if WATCHED && heap.has_refused_cycle() {
        return Exit::Cycle;
    }
    'run: loop {
        // After a unification, woken goals run before anything else, cuts and tests included.
        macro_rules! go_on {
            ($next:expr) => {{
                node = $next;
                if !heap.woken.is_empty() {
                    leave!(Exit::Wake);
                }
                continue 'run;
            }};
        }
        macro_rules! jump {
            ($next:expr) => {{
                node = $next;
                continue 'run;
            }};
        }
        macro_rules! push_frame {
            ($call:expr, $continuation:expr) => {{
                let call: &Call = $call;
                let callee_base = control.stack_top.max(base + usize::from(call.size));
                let Some(callee) = Frame::at(stack, callee_base) else { leave!(Exit::Grow) };
                callee.set(CONTINUATION, $continuation);
                frame.pass(heap, &call.args, callee);
                (base, frame) = (callee_base, callee);
            }};
        }

        'fail: {
            let mut alt = 'chosen: {
                let caller = base;
                profiled!(profile => if profile.is_due() { leave!(Exit::Sample) });
                // Only a call has a depth.
                if WATCHED
                    && control.depth.gauge.is_some()
                    && let Some(slow) = nodes[node as usize].slow_exit()
                {
                    jump!(slow)
                }
                let mut entry = match &nodes[node as usize] {
                    Node::Call(call) => {
                        push_frame!(call, pack_continuation(base, call.next));
                        &entries[call.pred as usize]
                    }
                    Node::Last(call, in_place) => {
                        let entry = &entries[call.pred as usize];
                        if base >= control.stack_top && !entry.keeps_caller {
                            frame.pass(heap, in_place, frame);
                        } else {
                            push_frame!(
                                call,
                                if entry.keeps_caller {
                                    pack_continuation(base, call.next)
                                } else {
                                    frame.continuation()
                                }
                            );
                        }
                        entry
                    }
                    Node::Proceed => {
                        let (caller, next) = unpack_continuation(frame.continuation());
                        move_to!(caller);
                        jump!(next)
                    }
                    Node::Fail => break 'fail,
                    Node::Jump(next) => jump!(*next),
                    Node::Let { slot, next, value } => {
                        frame.set(*slot, frame.make(heap, value));
                        jump!(*next)
                    }
                    Node::Unify { slot, next, pat } => {
                        if !unifies!(frame.unify(heap, pat, frame.get(*slot))) {
                            break 'fail;
                        }
                        go_on!(*next)
                    }
                    Node::Match { slot, next, pat } => {
                        if !frame.matches(heap, pat, frame.get(*slot)) {
                            break 'fail;
                        }
                        jump!(*next)
                    }
                    Node::Is { slot, first, floats, next, slow, expr } => {
                        let value = 'value: {
                            'integer: {
                                let Some(value) = Cell::try_small(integer!(expr, break 'integer)) else { jump!(*slow) };
                                break 'value value;
                            }
                            match floats.then(|| frame.number(heap, arith, expr)) {
                                Some(Some(value)) => value,
                                _ => jump!(*slow),
                            }
                        };
                        if *first {
                            frame.set(*slot, value);
                            jump!(*next)
                        }
                        let result = heap.deref(frame.get(*slot));
                        if result.is_var() {
                            heap.bind(result, value);
                            go_on!(*next)
                        } else if result == value {
                            jump!(*next)
                        } else if result.tag() == tag::INT {
                            break 'fail;
                        }
                        jump!(*slow)
                    }
                    comparison @ Node::Compare { accept, yes, no, left, right, .. } => {
                        'integers: {
                            let (left, right) = (integer!(left, break 'integers), integer!(right, break 'integers));
                            jump!(branch(accept.holds(left.cmp(&right)), yes, no))
                        }
                        jump!(compare_numbers(frame, heap, arith, comparison))
                    }
                    Node::Test { test, slot, yes, no } => {
                        jump!(branch(test.holds(heap, heap.deref(frame.get(*slot))), yes, no))
                    }
                    Node::Order { accept, yes, no, left, right } => {
                        let (left, right) = (frame.make(heap, left), frame.make(heap, right));
                        let holds = match *accept {
                            Accept::EQUAL => heap.equal(left, right),
                            Accept::DIFFERENT => !heap.equal(left, right),
                            _ => accept.holds(heap.compare(left, right)),
                        };
                        jump!(branch(holds, yes, no))
                    }
                    Node::Probe { slot, same, differ, slow, other } => {
                        let other = frame.make(heap, other);
                        let (term, other) = (heap.deref(frame.get(*slot)), heap.deref(other));
                        if term == other {
                            jump!(*same)
                        }
                        jump!(branch(
                            term.is_var() || other.is_var() || heap.key(term) == heap.key(other),
                            slow,
                            differ
                        ))
                    }
                    Node::ArgOf { term, result, first, next, slow, position } => {
                        let position = integer!(position, jump!(*slow));
                        let Some(compound) = heap.as_compound(frame.get(*term)) else { jump!(*slow) };
                        let position = (position as usize).wrapping_sub(1);
                        if position >= compound.arity {
                            jump!(*slow)
                        }
                        let arg = heap.at(compound.first + position);
                        if *first {
                            frame.set(*result, arg);
                            jump!(*next)
                        } else if !unifies!(heap.unify_unchecked(frame.get(*result), arg)) {
                            break 'fail;
                        }
                        go_on!(*next)
                    }
                    Node::Inspect { next, slow, inspect } => match run_inspection(frame, heap, inspect) {
                        Some(true) => go_on!(*next),
                        Some(false) => break 'fail,
                        None => jump!(*slow),
                    },
                    Node::Or { branch, mark, size, next, alternative } => {
                        frame.set(*mark, Cell::small(control.choices.len() as i64));
                        let kind = match branch {
                            Branch::Plain => Kind::Or,
                            Branch::Catch => Kind::Catch,
                            Branch::Cleanup => {
                                control.begin_cleanup();
                                Kind::Cleanup
                            }
                        };
                        control.push(heap, kind, *alternative, base, control.stack_top.max(base + usize::from(*size)));
                        jump!(*next)
                    }
                    Node::Count { counter, limit, size, next } => {
                        let (value, limit) = (frame.get(*counter).successor(), frame.get(*limit));
                        if (value.0 as i64) < limit.0 as i64 {
                            control.push(heap, Kind::Or, node, base, control.stack_top.max(base + usize::from(*size)));
                        } else if value != limit {
                            break 'fail;
                        }
                        frame.set(*counter, value);
                        node = *next;
                        if control.fuel <= 1 {
                            leave!(Exit::Tick);
                        }
                        control.fuel -= 1;
                        continue 'run;
                    }
                    Node::Cut { mark, next } => {
                        let height = frame.get(*mark).index();
                        node = *next;
                        if height < control.cleanup_height {
                            leave!(Exit::Cut(height as u32));
                        }
                        control.truncate(heap, height);
                        continue 'run;
                    }
                    Node::SoftCut { mark, next } => {
                        soft_cut(control, heap, frame.get(*mark).index(), base);
                        jump!(*next)
                    }
                    Node::Leave { mark, next } => {
                        node = *next;
                        let newest = control.newest();
                        if frame.get(*mark).index() + 1 == control.choices.len() && newest.frame as usize == base {
                            if newest.kind == Kind::Cleanup {
                                leave!(Exit::Finished);
                            }
                            control.pop(heap);
                        }
                        continue 'run;
                    }
                    Node::Stop => leave!(Exit::Answer),
                    Node::Enter => &entries[control.pred as usize],
                    Node::Try => match code.rule(control.rule) {
                        Some(rule) => break 'chosen &rule.alt,
                        None => break 'fail,
                    },
                    Node::Clauses(alt) => break 'chosen alt,
                };

                macro_rules! leave_call {
                    ($exit:expr) => {{
                        (control.frame, control.pred, control.node) = (base, entry.id, ENTER);
                        return $exit;
                    }};
                }
                if WATCHED && node != ENTER {
                    control.depth.is_call_written = !entry.is_internal;
                    let levels = if entry.is_internal { 0 } else { 1 + code.place(node).nesting };
                    if !control.depth.descend(caller, base, levels) {
                        break 'fail;
                    }
                }
                control.fuel = control.fuel.wrapping_sub(1);
                if control.fuel == 0 {
                    leave_call!(Exit::Poll);
                }
                frame.set(BARRIER, Cell::small(control.choices.len() as i64));
                macro_rules! choose_if_known {
                    ($dispatch:expr) => {
                        if let Dispatch::Try(alt) = $dispatch {
                            profiled!(profile => profile.call(entry.id, control.choices.len()));
                            break 'chosen alt;
                        }
                    };
                }
                let mut dispatch = &entry.dispatch;
                loop {
                    choose_if_known!(dispatch);
                    while let Dispatch::Switch(switch) = dispatch {
                        if !WATCHED && let Some(to) = switch.copies_to {
                            let calls = frame.copy_list(heap, switch.slot, to, control.fuel - 1);
                            control.fuel -= calls;
                            profiled!(profile => profile.add_calls(entry.id, calls));
                        }
                        dispatch = select(switch, frame, heap, frame.get(switch.slot));
                        choose_if_known!(dispatch);
                    }
                    let Dispatch::Other(other) = dispatch else { continue };
                    profiled!(profile => if matches!(other, Other::Fail | Other::Builtin(_) | Other::Indexed(_)) {
                        profile.call(entry.id, control.choices.len());
                    });
                    let target = match other {
                        Other::Fail => break 'fail,
                        Other::Builtin(builtin) => leave_call!(Exit::Builtin(*builtin)),
                        Other::Indexed(home) => leave_call!(Exit::Indexed(*home)),
                        Other::Unresolved => leave_call!(Exit::Unresolved),
                        Other::Qualify(mask, then) => {
                            qualify(frame, heap, *mask, entry.module);
                            dispatch = then;
                            continue;
                        }
                        Other::SwitchInside(switch) => {
                            dispatch = select_inside(switch, frame, heap);
                            continue;
                        }
                        Other::Link(target) => *target,
                        Other::Call => match spread_closure(code, frame, heap, entry) {
                            Some(_)
                                if WATCHED
                                    && !std::mem::take(&mut control.depth.is_call_written)
                                    && !control.depth.descend(base, base, 1) =>
                            {
                                break 'fail;
                            }
                            Some(target) => target,
                            None => leave_call!(Exit::UnknownGoal),
                        },
                    };
                    entry = &entries[target as usize];
                    dispatch = &entry.dispatch;
                }
            };
            // A head is tried before its choicepoint is made, so one that fails, or that a cut follows, costs none.
            while !WATCHED && alt.next != 0 {
                let (tops, boundary) = (Tops::of(heap), heap.boundary());
                heap.protect_all();
                if frame.unify_head(heap, &alt.head) {
                    if alt.commits
                        && heap.woken.is_empty()
                        && let Some(next) = code.after_cut(alt.body)
                    {
                        heap.set_boundary(boundary);
                        jump!(next)
                    }
                    control.push_at(tops, Kind::Clause, alt.next, base, base + usize::from(alt.end));
                    go_on!(alt.body)
                }
                if Tops::of(heap) != tops {
                    heap.rewind(tops.heap_top as usize, tops.trail_top as usize);
                    heap.woken.clear();
                }
                heap.set_boundary(boundary);
                alt = &code.alts[alt.next as usize];
                profiled!(profile => profile.miss_and_redo());
            }
            if WATCHED && alt.next != 0 {
                control.push(heap, Kind::Clause, alt.next, base, base + usize::from(alt.end));
            }
            if unifies!(frame.unify_head(heap, &alt.head)) {
                go_on!(alt.body)
            }
            profiled!(profile => profile.miss());
        }

        loop {
            if WATCHED && heap.has_refused_cycle() {
                node = FAIL;
                leave!(Exit::Cycle);
            }
            let choice = control.choices.last_mut().expect("the bottom choicepoint stays");
            heap.rewind(choice.heap_top as usize, choice.trail_top as usize);
            heap.woken.clear();
            if choice.kind == Kind::Clause {
                move_to!(choice.frame);
                let alt = &code.alts[choice.target as usize];
                choice.target = alt.next;
                profiled!(profile => code.rule(alt.rule).into_iter().for_each(|rule| profile.redo(rule.pred)));
                if alt.next == 0 {
                    control.pop(heap);
                }
                if unifies!(frame.unify_head(heap, &alt.head)) {
                    go_on!(alt.body)
                }
                profiled!(profile => profile.miss());
            } else if choice.kind == Kind::Or {
                move_to!(choice.frame);
                node = choice.target;
                control.pop(heap);
                continue 'run;
            } else {
                return Exit::Backtrack;
            }
        }
    }
}

/// Picks an exit by a real branch, which the processor can predict and run ahead of.
#[inline(always)]
fn branch(holds: bool, yes: &NodeId, no: &NodeId) -> NodeId {
    if holds {
        *yes
    } else {
        std::hint::cold_path();
        *no
    }
}

/// The exit of a comparison that small integers could not do.
#[inline(never)]
fn compare_numbers(frame: Frame, heap: &Heap, arith: &mut arith::Context, comparison: &Node) -> NodeId {
    let &Node::Compare { accept, floats, yes, no, slow, ref left, ref right } = comparison else { return FAIL };
    let order = floats.then(|| frame.order(heap, arith, left, right)).flatten();
    order.map_or(slow, |order| if accept.holds(order) { yes } else { no })
}

#[inline(always)]
fn select<'a>(switch: &'a Switch, frame: Frame, heap: &Heap, term: Cell) -> &'a Dispatch {
    let term = heap.deref(term);
    if term.is_cons() {
        if let Some([head, tail]) = switch.split {
            let [first, rest] = heap.pair(term.index());
            frame.set(head, first);
            frame.set(tail, rest);
        }
        &switch.list
    } else if term.is_atomic() {
        switch.cases.find(term).map_or(&switch.other, |case| &case.target)
    } else if term.is_var() {
        &switch.unbound
    } else {
        let Some(case) = switch.cases.find(heap.at(term.index())) else { return &switch.other };
        for &(position, slot) in &case.split {
            frame.set(slot, heap.at(term.index() + 1 + position as usize));
        }
        &case.target
    }
}

#[inline(never)]
fn select_inside<'a>(switch: &'a Switch, frame: Frame, heap: &Heap) -> &'a Dispatch {
    let term = frame.get(switch.slot);
    // A term with no inside stands for itself: whichever clauses it selects, those that can match are among them.
    let inside = heap.as_compound(term).filter(|compound| compound.arity > 0).map(|compound| heap.at(compound.first));
    select(switch, frame, heap, inside.unwrap_or(term))
}

#[inline(never)]
fn soft_cut(control: &mut Control, heap: &mut Heap, index: usize, base: usize) {
    // In a resumed continuation the mark names no choicepoint of this frame.
    if let Some(choice) = control.choices.get_mut(index).filter(|choice| choice.frame as usize == base) {
        choice.kind = Kind::Dead;
        if index + 1 == control.choices.len() {
            control.pop(heap);
        }
    }
}
