//! Control: calling goals, cutting, throwing, continuations and halting.
//!
//! In a clause body the control constructs are analysed in place. These entries serve goals built at run time.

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
    Builtin::new("$is_external", "The ball that this cleanup has caught was thrown after its goal exited.", |m| {
        Ok(m.is_ball_external())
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
    Builtin::new("$resume(+Part)", "Goes on with one part of a continuation.", |m| m.resume_part(m.arg(0))).control(),
    Builtin::new("$new_generator(?Template, +Goal, -Name)", "Name stands for the answers of Goal, to come.", |m| {
        let name = m.new_generator(m.arg(0), m.arg(1));
        m.unify(m.arg(2), name)
    }),
    Builtin::new("$next_answer(+Name, -Answer)", "Runs a generator to its next Answer, for good.", |m| {
        m.next_of_generator(m.heap.atom(m.arg(0))?)
    }),
    Builtin::new("$in_context(+Home, +Context, -Module)", "Module calls the predicates of Home from Context.", |m| {
        let (home, context) = (m.heap.atom(m.arg(0))?, m.heap.atom(m.arg(1))?);
        let module = m.db.in_context(&mut m.heap.atoms, home, context);
        m.unify(m.arg(2), module)
    }),
    Builtin::new("strip_module(+Term, -Module, -Plain)", "Plain is Term without `Module:` in front.", |m| {
        let [term, module, plain] = m.args();
        let (name, rest) = m.heap.strip_module(term, m.context_module());
        Ok(m.unify(module, name)? && m.unify(plain, rest)?)
    }),
    Builtin::new("context_module(-Module)", "Module is the one that this goal is called in.", |m| {
        m.unify(m.arg(0), m.context_module())
    }),
    Builtin::new("garbage_collect", "Frees the memory that nothing refers to.", collect),
    Builtin::new("garbage_collect_atoms", "Like garbage_collect/0, for atoms, strings and numbers too.", |m| {
        m.request_atom_collection();
        Ok(true)
    }),
    Builtin::new("garbage_collect_clauses", "The same as garbage_collect/0.", collect),
    Builtin::new("trim_heap", "The same as garbage_collect/0.", collect),
    Builtin::new("trim_stacks", "The same as garbage_collect/0.", collect),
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
    m.shift(m.arg(0))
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
