% Checks that a goal has exactly one answer and leaves no choicepoint.

:- module('$determinism', [($)/0, ($)/1, det/1, '$deterministic'/3, '$checked_rest'/1]).

:- meta_predicate $(0), det(:), '$deterministic'(0, +, +), '$checked_rest'(0).

%!  $ is det.
%   A cut that also checks, as $/1 does, that the goals after it are deterministic.
$ .

'$checked_rest'(Rest) :- '$deterministic'(Rest, _, guard).

%!  $(:Goal) is det.
%   Calls Goal, and raises a determinism error if it fails or leaves a choicepoint.
$(Goal) :-
    strip_module(Goal, _, Plain),
    '$deterministic'(Goal, Plain, goal).

%!  det(:Predicates) is det.
%   Makes it a determinism error for a call of the Predicates to fail or to leave a choicepoint.
det(Qualified) :-
    strip_module(Qualified, Module, Predicates),
    must_be(nonvar, Predicates),
    (   is_list(Predicates)
    ->  forall(member(Each, Predicates), det(Module:Each))
    ;   Predicates = (First, Rest)
    ->  det(Module:First),
        det(Module:Rest)
    ;   '$declare_det'(Module:Predicates, Head, Indicator),
        '$wrap'(Head, '$determinism':'$deterministic'(Clauses, Indicator, property), Clauses)
    ).

% The error names Culprit or, if that is unbound, the predicate that is running.
'$deterministic'(Goal, Culprit, Check) :-
    prolog_current_choice(Start),
    (   prolog_current_choice(Before),
        call(Goal),
        prolog_current_choice(After),
        ( After == Before -> prolog_cut_to(Start) ; not_deterministic(Culprit, nondet, Check) )
    ;   not_deterministic(Culprit, fail, Check)
    ).

not_deterministic(Culprit, Found, Check) :-
    ( var(Culprit) -> ignore('$calling_predicate'(Culprit)) ; true ),
    ( Check-Found == guard-nondet -> Named = guard_in_caller ; Named = Check ),
    Error = error(determinism_error(Culprit, det, Found, Named), _),
    current_prolog_flag(determinism_error, Action),
    ( Action == error -> throw(Error) ; print_message(Action, Error), Found \== fail ).
