% Records the steps of an answer, and cuts the tree of them down to what can be read.
%
% Steps are tied to their parents with setarg/3, so backtracking takes those that were undone away. Calls below the
% depth that can be shown run at full speed. A proof is a list of proved(Citation, Values, Proof, Omitted), where
% Omitted counts the steps left out at the end of Proof, or is `all`.

:- module('$proof', ['$proof_observer'/2, '$record_step'/1, '$proof_of'/4]).

%!  '$proof_observer'(+Depth, -Observer) is det.
%   Observer records the steps down to Depth.
'$proof_observer'(Depth, '$proof':observe(Depth)).

observe(Deepest, Step) :-
    Step = step(Kind, Goal, _, scope(_, _, _, Parent, Depth, _), _, _, _),
    (   \+ is_call(Kind)
    ->  '$step_into'(Step)
    ;   Depth > Deepest
    ->  setarg(7, Parent, hidden),
        '$step_over'(Step)
    ;   '$record_step'(Step),
        ( keeps_its_steps(Kind, Goal) -> '$step_into'(Step) ; '$step_over'(Step) )
    ).

is_call(Kind) :- functor(Kind, Name, _), memberchk(Name, [program, library, tabled, meta, negation]).

keeps_its_steps(program(_, _, _), _).
keeps_its_steps(meta(_), Goal) :- '$is_transparent'(Goal).

%!  '$record_step'(+Step) is det.
%   Adds a call to the children of its parent.
'$record_step'(Step) :-
    Step = step(Kind, _, _, scope(_, _, _, Parent, _, _), _, _, _),
    (   is_call(Kind)
    ->  arg(7, Parent, Earlier),
        setarg(7, Parent, [Step|Earlier])
    ;   true
    ).

%!  '$proof_of'(+Root, +Lines, -Proof, -Omitted) is det.
%   Proof has as many whole levels of the steps below Root as fit in Lines.
'$proof_of'(Root, Lines, Proof, Omitted) :-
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
children(step(Kind, _, _, _, _, _, Backwards), Lines, Shown, Omitted) :-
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
    (   { Step = step(program(_, _, _), _, _, _, _, _, _) }
    ->  [Step]
    ;   { arg(7, Step, Backwards), is_list(Backwards) }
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
    Step = step(Kind, Goal, _, _, Clause, _, _),
    (   Kind \= program(_, _, _)
    ->  '$step_citation'(Step, Citation)
    ;   '$citation'(Clause, head, Citation)
    ->  true
    ;   '$step_text'(Step, Goal, 72, Text),
        Citation = cite(none, none, Text, Text, none)
    ),
    '$step_text'(Step, Goal, 72, Values),
    proofs(Step, Lines, Levels, Proof, Omitted).
