% call_with_depth_limit/3, as an observer, so that the engine need not count depth.
%
% Gauge is gauge(Limit, Deepest), where Deepest survives backtracking. A goal at level Limit + 1 fails.

:- module('$depth_limit', [call_with_depth_limit/3]).

:- use_module(library(explain/interpreter)).
:- use_module(library(explain/step)).
:- autoload(library(system/control/control), ['$construct'/2]).

:- meta_predicate call_with_depth_limit(0, +, -).

%!  call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%   Runs Goal at most Limit calls deep. Result is the depth used, or `depth_limit_exceeded` if the limit made it fail.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    Gauge = gauge(Limit, 0),
    (   call_cleanup(run_observed(Goal, none, none, observe(Gauge, 1), _), Finished = true),
        arg(2, Gauge, Deepest),
        nb_setarg(2, Gauge, 0),
        ( Finished == true -> ! ; true ),
        Result is max(1, Deepest)
    ;   arg(2, Gauge, Deepest),
        Deepest > Limit,
        Result = depth_limit_exceeded
    ).

observe(Gauge, Level, Step) :-
    step_kind(Step, Kind),
    step_goal(Step, Goal),
    observe(Kind, Goal, Gauge, Level, Step).

% call/N takes a level, and so does a control construct that is made at run time.
observe(closure(part(Called, _)), Goal, Gauge, Level, Step) :- !,
    ( Goal \== Called, functor(Goal, call, _, _) -> descend(Gauge, Level, Inside) ; Inside = Level ),
    strip_module(Called, _, Plain),
    ( '$construct'(Plain, call), \+ is_in_line(Plain) -> Below = Inside ; descend(Gauge, Inside, Below) ),
    at_level(Gauge, Below, Step, Inner),
    step_into(Inner).
observe(Kind, Goal, _, _, Step) :- ( Kind == negation ; \+ is_call(Step) ; is_in_line(Goal) ), !, step_into(Step).
observe(Kind, Goal, Gauge, Level, Step) :-
    descend(Gauge, Level, Below),
    at_level(Gauge, Below, Step, Inner),
    step_module(Step, Module),
    (   Kind \= program(_, _, _),
        '$library_clauses'(Module, Goal, Definition)
    ->  try_clauses(Definition, Inner, no_interest)
    ;   step_into(Inner)
    ).

no_interest(_).

at_level(Gauge, Level, Step, Inner) :- observed_by('$depth_limit':observe(Gauge, Level), Step, Inner).

descend(Gauge, Level, Below) :-
    Gauge = gauge(Limit, Deepest),
    ( Level > Deepest -> nb_setarg(2, Gauge, Level) ; true ),
    Level =< Limit,
    Below is Level + 1.

% SWI-Prolog compiles these into the clause that calls them, where they take no level.
is_in_line(true).
is_in_line(fail).
is_in_line(_ = _).
is_in_line(_ == _).
is_in_line(_ \== _).
is_in_line(var(_)).
is_in_line(nonvar(_)).
