% Records the steps of an answer, and cuts the tree of them down to what can be read.
%
% Steps are tied to their parents with setarg/3, so backtracking takes those that were undone away. Calls below the
% depth that can be shown run at full speed. A proof is a list of proved(Citation, Values, Proof, Omitted), where
% Omitted counts the steps left out at the end of Proof, or is `all`.

:- module('$proof', [record_to_depth/2, proof_of/4]).

:- use_module(library(explain/interpreter)).
:- use_module(library(explain/kinds)).
:- use_module(library(explain/step)).
:- use_module(library(explain/values)).

% The observer that records the steps down to the depth Deepest.
record_to_depth(Deepest, Step) :-
    step_depth(Step, Depth),
    step_parent(Step, Parent),
    (   \+ is_call(Step)
    ->  step_into(Step)
    ;   Depth > Deepest
    ->  set_children(Parent, hidden),
        step_over(Step)
    ;   step_children(Parent, Earlier),
        set_children(Parent, [Step|Earlier]),
        ( keeps_its_steps(Step) -> step_into(Step) ; step_over(Step) )
    ).

keeps_its_steps(Step) :- step_kind(Step, program(_, _, _)).
keeps_its_steps(Step) :- step_kind(Step, meta(_)), step_goal(Step, Goal), is_transparent(Goal).

% Proof has as many whole levels of the steps below Root as fit in Lines.
proof_of(Root, Lines, Proof, Omitted) :-
    children(Root, Lines, Top, _),
    length(Top, Count),
    levels_that_fit(Top, Lines, Count, 1, Levels),
    proofs(Root, Lines, Levels, Proof, Omitted).

% The first two levels are shown whatever their size, since they are the answer's own clause.
levels_that_fit(Steps, Lines, Used, Levels, Fitting) :-
    foldl(add_children(Lines), Steps, Below, []),
    length(Below, Count),
    Total is Used + Count,
    (   Count > 0,
        ( Total =< Lines ; Levels < 2 )
    ->  More is Levels + 1,
        levels_that_fit(Below, Lines, Total, More, Fitting)
    ;   Fitting = Levels
    ).

add_children(Lines, Step, Steps, Rest) :-
    children(Step, Lines, Children, _),
    append(Children, Rest, Steps).

% A library call is one line, but for the first few of the program's own predicates that it calls.
children(Step, Lines, Shown, Omitted) :-
    step_kind(Step, Kind),
    step_children(Step, Backwards),
    (   Backwards == hidden
    ->  Shown = [],
        ( Kind = meta(_) -> Omitted = 0 ; Omitted = all )
    ;   reverse(Backwards, Steps),
        (   Kind = meta(_)
        ->  phrase(program_steps(Steps), Children),
            Most is max(3, Lines // 10)
        ;   Children-Most = Steps-Lines
        ),
        length(Children, Count),
        Taken is min(Count, Most),
        Omitted is Count - Taken,
        length(Shown, Taken),
        append(Shown, _, Children)
    ).

program_steps([]) --> [].
program_steps([Step|Steps]) -->
    (   { step_kind(Step, program(_, _, _)) }
    ->  [Step]
    ;   { step_children(Step, Backwards), is_list(Backwards) }
    ->  { reverse(Backwards, Inner) },
        program_steps(Inner)
    ;   []
    ),
    program_steps(Steps).

proofs(Step, Lines, Levels, Proof, Omitted) :-
    children(Step, Lines, Children, Rest),
    (   Levels =:= 0,
        Children \== []
    ->  Proof-Omitted = []-all
    ;   Omitted = Rest,
        Below is Levels - 1,
        maplist(proof(Lines, Below), Children, Proof)
    ).

proof(Lines, Levels, Step, proved(Citation, Values, Proof, Omitted)) :-
    step_goal(Step, Goal),
    step_clause(Step, Clause),
    (   \+ step_kind(Step, program(_, _, _))
    ->  step_citation(Step, Citation)
    ;   '$citation'(Clause, head, Citation)
    ->  true
    ;   step_text(Step, Goal, 72, Text),
        Citation = cite(none, none, Text, Text, none)
    ),
    step_text(Step, Goal, 72, Values),
    proofs(Step, Lines, Levels, Proof, Omitted).
