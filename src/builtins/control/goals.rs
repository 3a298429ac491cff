//! Control: calling goals, cutting, throwing, continuations, and limits on a goal.
//!
//! In a clause body the control constructs are analysed in place. These entries serve goals built at run time.

use std::time::{Duration, Instant};

use crate::atom::known;
use crate::db::{head_of, to_body};
use crate::engine::{Builtin, Machine, Retry};
use crate::error::{Error, Result};
use crate::term::Cell;

/// The engine runs `call/N` itself, so this body is never reached.
const fn call(signature: &'static str) -> Builtin {
    Builtin::new(signature, "Calls Goal with any further arguments added. A cut in it is local.", |_| Ok(false))
}

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("true", "Succeeds.", |_| Ok(true)),
    Builtin::new("otherwise", "Succeeds.", |_| Ok(true)),
    Builtin::new("fail", "Fails.", |_| Ok(false)),
    Builtin::new("false", "Fails.", |_| Ok(false)),
    Builtin::new("!", "Commits to this clause and to the choices made since it was entered.", |_| Ok(true)),
    Builtin::new("','(:First, :Second)", "Calls First, then Second.", control_construct).control(),
    Builtin::new(";(:Either, :Or)", "Calls Either, and Or on backtracking.", control_construct).control(),
    Builtin::new("'|'(:Either, :Or)", "The same as ;/2.", control_construct).control(),
    Builtin::new(
        "->(:If, :Then)",
        "Calls Then after the first answer of If. `;` adds an else branch.",
        control_construct,
    )
    .control(),
    Builtin::new("*->(:If, :Then)", "Calls Then after each answer of If. `;` adds an else branch.", control_construct)
        .control(),
    Builtin::new("\\+(:Goal)", "Succeeds if Goal has no answer.", control_construct).control(),
    Builtin::new(":(+Module, :Goal)", "Calls Goal in Module.", |m| {
        let [module, goal] = m.args();
        m.call_instead(m.heap.atom(module)?, goal)
    })
    .control(),
    call("call(:Goal)"),
    call("call(:Goal, ?A)"),
    call("call(:Goal, ?A, ?B)"),
    call("call(:Goal, ?A, ?B, ?C)"),
    call("call(:Goal, ?A, ?B, ?C, ?D)"),
    call("call(:Goal, ?A, ?B, ?C, ?D, ?E)"),
    call("call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F)"),
    call("call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G)"),
    call("call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H)"),
    call("call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I)"),
    call("call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I, ?J)"),
    Builtin::new("apply(:Goal, +Arguments)", "Calls Goal with the list of Arguments added.", |m| {
        let [goal, extra] = m.args();
        let extra = m.heap.list(extra)?;
        call_with(m, goal, &extra)
    })
    .control(),
    Builtin::new("repeat", "Succeeds again and again on backtracking.", |m| m.retry(|_| Ok(Retry::More(true)))),
    Builtin::new("throw(+Ball)", "Unwinds to the nearest catch/3 whose catcher unifies with a copy of Ball.", |m| {
        Err(Error::ball(m.heap.bound(m.arg(0))?))
    }),
    Builtin::new("abort", "Abandons the running query.", |_| Err(Error::aborted())),
    Builtin::new("$caught(-Ball)", "In a handler, Ball is the exception. Fails if there is none.", |m| {
        m.take_ball().map_or(Ok(false), |ball| m.unify(m.arg(0), ball))
    }),
    Builtin::new("$no_matching_rule(+Goal)", "Raises the error for a call that no => rule matches.", |m| {
        let goal =
            if m.context_module() == known::USER { m.arg(0) } else { m.heap.qualify(m.context_module(), m.arg(0)) };
        Err(Error::existence("matching_rule", goal))
    }),
    Builtin::new("$must_be_goal(:Goal)", "Raises an error unless Goal can be called.", |m| {
        head_of(&m.heap, m.arg(0), m.context_module()).map(|_| true)
    }),
    Builtin::new(
        "$body(+Goal, -Body)",
        "Body is Goal as call/1 runs it: checked, with each variable goal called.",
        |m| {
            let goal = m.heap.bound(m.arg(0))?;
            let body = to_body(&mut m.heap, goal)?;
            m.unify(m.arg(1), body)
        },
    ),
    Builtin::new("prolog_current_choice(-Choice)", "Choice stands for the newest choicepoint.", |m| {
        m.unify(m.arg(0), m.choice_height())
    }),
    Builtin::new("prolog_cut_to(+Choice)", "Removes the choicepoints made after Choice.", |m| {
        m.cut_to(m.heap.natural(m.arg(0))?);
        Ok(true)
    }),
    Builtin::new(
        "shift(+Ball)",
        "Returns from the nearest reset/3 whose ball unifies, with the rest as a goal.",
        shift,
    ),
    Builtin::new("shift_for_copy(+Ball)", "The same as shift/1, whose continuations can always be copied.", shift),
    Builtin::new("call_continuation(+Frames)", "Goes on with a continuation that shift/1 captured.", |m| {
        m.resume_frames(m.arg(0))
    })
    .control(),
    Builtin::new("strip_module(+Term, -Module, -Plain)", "Plain is Term without `Module:` in front.", |m| {
        let [term, module, plain] = m.args();
        let (name, rest) = m.heap.strip_module(term, m.context_module());
        Ok(m.unify(module, name)? && m.unify(plain, rest)?)
    }),
    Builtin::new("context_module(-Module)", "Module is the one that this goal is called in.", |m| {
        m.unify(m.arg(0), m.context_module())
    }),
    Builtin::new("garbage_collect", "Frees the memory that nothing refers to.", collect),
    Builtin::new("garbage_collect_atoms", "The same as garbage_collect/0.", collect),
    Builtin::new("garbage_collect_clauses", "The same as garbage_collect/0.", collect),
    Builtin::new("trim_heap", "The same as garbage_collect/0.", collect),
    Builtin::new("trim_stacks", "The same as garbage_collect/0.", collect),
    Builtin::new(
        "$shield(+Boolean)",
        "Starts or ends a setup or cleanup, which interrupts and limits wait for.",
        |m| {
            m.shield(m.arg(0) == Cell::TRUE);
            Ok(true)
        },
    ),
    Builtin::new(
        "$set_alarm(+Seconds, -Id)",
        "Throws time_limit_exceeded after Seconds. Fails if that is not above 0.",
        |m| {
            let seconds = m.heap.number(m.arg(0))?.to_f64();
            if seconds.is_nan() || seconds <= 0.0 {
                return Err(Error::ball("time_limit_exceeded"));
            }
            let id = m.inferences();
            m.limits.alarms.push((id, Instant::now() + Duration::from_secs_f64(seconds.min(1e9))));
            m.unify(m.arg(1), id)
        },
    ),
    Builtin::new("$remove_alarm(+Id)", "Cancels an alarm.", |m| {
        let id = m.heap.int(m.arg(0))? as u64;
        m.limits.alarms.retain(|alarm| alarm.0 != id);
        Ok(true)
    }),
    Builtin::new(
        "$limit_inferences(+Count, -Old)",
        "Stops the goal after Count more inferences, or at the Old limit.",
        |m| {
            // Leaving call_with_inference_limit/3 takes a few inferences of its own.
            let limit = m.inferences().saturating_add(m.heap.natural(m.arg(0))? as u64 + 3);
            let old = m.set_inference_limit(limit);
            m.set_inference_limit(limit.min(old));
            m.unify(m.arg(1), old.min(1 << 59))
        },
    ),
    Builtin::new("$restore_inference_limit(+Old)", "Goes back to an outer limit.", |m| {
        m.set_inference_limit(m.heap.natural(m.arg(0))? as u64);
        Ok(true)
    }),
    Builtin::new(
        "halt",
        "Ends the program with status 0, or 1 if the on_error or on_warning flag asks for that.",
        |m| {
            let status = crate::builtins::flags::default_exit_status(m);
            halt(m, status)
        },
    ),
    Builtin::new("halt(+Status)", "Runs the at_halt/1 goals and ends the program.", |m| {
        halt(m, m.heap.int(m.arg(0))? as i32)
    }),
];

/// Calls a closure with more arguments in place of the running builtin.
pub fn call_with(m: &mut Machine, closure: Cell, extra: &[Cell]) -> Result<bool> {
    let (module, mut goal, head) = head_of(&m.heap, closure, m.context_module())?;
    if !extra.is_empty() {
        goal = m.heap.new_compound(head.name, &[m.heap.args(head), extra].concat());
    }
    m.call_instead(module, goal)
}

fn control_construct(m: &mut Machine) -> Result<bool> {
    let args = [m.arg(0), m.arg(m.arity() - 1)];
    let goal = m.heap.new_compound(m.name(), &args[..m.arity()]);
    m.run_construct(goal)
}

fn shift(m: &mut Machine) -> Result<bool> {
    let [ball] = m.args();
    m.shift(ball).ok_or_else(|| Error::existence("reset", ball).with_message("No matching reset/3 call"))
}

fn collect(m: &mut Machine) -> Result<bool> {
    m.request_collection();
    Ok(true)
}

fn halt(m: &mut Machine, status: i32) -> Result<bool> {
    let hooks = m.heap.atoms.find("$halt_hook").and_then(|name| m.db.find(known::SYSTEM, Cell::functor(name, 1)));
    if m.sandbox_depth() == 0 && hooks.is_some_and(|hooks| m.db.pred(hooks).clauses.count() > 0) {
        return m.run_instead("$halt_after_hooks", &[Cell::small(status.into())]);
    }
    Err(Error::halt(status))
}
