% A step is a goal that the observed interpreter is about to run. Only this file knows how one is laid out.
%
% A scope is what the goals of one clause body share.

:- module('$step',
          [ new_step/5, step_kind/2, step_goal/2, step_place/2, step_scope/2, step_clause/2, step_note/2,
            step_children/2, set_children/2, step_module/2, step_names/2, step_parent/2, step_depth/2
          ]).

new_step(Kind, Goal, Place, Scope, step(Kind, Goal, Place, Scope, _, _, [])).

step_kind(step(Kind, _, _, _, _, _, _), Kind).
step_goal(step(_, Goal, _, _, _, _, _), Goal).
step_place(step(_, _, Place, _, _, _, _), Place).
step_scope(step(_, _, _, Scope, _, _, _), Scope).

% The place of the clause that is being tried.
step_clause(step(_, _, _, _, Clause, _, _), Clause).

% The note starts unbound and the children as []. Both are the observer's.
step_note(step(_, _, _, _, _, Note, _), Note).
step_children(step(_, _, _, _, _, _, Children), Children).
set_children(Step, Children) :- setarg(7, Step, Children).

step_module(step(_, _, _, scope(Module, _, _, _, _, _), _, _, _), Module).
step_names(step(_, _, _, scope(_, _, Names, _, _, _), _, _, _), Names).
step_parent(step(_, _, _, scope(_, _, _, Parent, _, _), _, _, _), Parent).
step_depth(step(_, _, _, scope(_, _, _, _, Depth, _), _, _, _), Depth).
