% What kind of call a goal is, and what it calls in its turn. Control constructs are told apart by '$construct'/2.

:- module('$kinds', [call_kind/3, is_goal_mode/1, is_transparent/1, extended_goal/3, grammar_goal/4, clause_parts/6]).

% Kind is program(Home, Neck, Modes), tabled, library, or meta(Modes) for a library predicate that calls some of its
% arguments before it returns.
call_kind(Goal, Module, Kind) :-
    '$definition'(Module, Goal, Definition),
    (   Definition = library(Declared)
    ->  ( goal_modes(Goal, Declared, Modes) -> Kind = meta(Modes) ; Kind = (library) )
    ;   Definition == undefined
    ->  Kind = (library)
    ;   Kind = Definition
    ).

goal_modes(Goal, Declared, Modes) :-
    functor(Goal, Name, Arity),
    (   special_modes(Name, Arity, Special)
    ->  Modes = Special
    ;   member(Mode, Declared),
        is_goal_mode(Mode)
    ->  \+ keeps_its_goal(Name),
        Modes = Declared
    ).

special_modes(phrase, 2, [//, ?]).
special_modes(phrase, 3, [//, ?, ?]).
special_modes(>>, Arity, [?, Count|Rest]) :- Count is Arity - 2, findall(?, between(1, Count, _), Rest).
% A cleanup may run long after the call has returned.
special_modes(call_cleanup, 2, [0, ?]).
special_modes(call_cleanup, 3, [0, ?, ?]).
special_modes(setup_call_cleanup, 3, [?, 0, ?]).
special_modes(setup_call_catcher_cleanup, 4, [?, 0, ?, ?]).

is_goal_mode(Mode) :- ( integer(Mode) ; Mode == (^) ; Mode == (//) ), !.

% These run their goal later, look at it, or measure it.
keeps_its_goal(Name) :-
    memberchk(Name, [ freeze, when, at_halt, initialization, reset, call_with_depth_limit, call_with_inference_limit,
                      tnot, not_exists, tabled_call, lazy_list, lazy_findall, lazy_list_iterator, assertion, why,
                      search_tree, @, $, call_residue_vars, notrace, distinct, reduced, foreach, profile
                    ]).

% The goals that this library Goal calls are part of its answer, and their failure is its own.
is_transparent(Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [maplist, foldl, once, time, phrase, catch, >>, limit, call_cleanup, setup_call_cleanup]).

% Goal is what call/N makes of Closure and the Extra arguments.
extended_goal(Closure, [], Closure) :- !.
extended_goal(Closure, Extra, Goal) :-
    must_be(callable, Closure),
    (   Closure = Module:Inner
    ->  Goal = Module:Extended,
        extended_goal(Inner, Extra, Extended)
    ;   ( compound(Closure) -> compound_name_arguments(Closure, Name, Own) ; Name = Closure, Own = [] ),
        append(Own, Extra, Arguments),
        compound_name_arguments(Goal, Name, Arguments)
    ).

% Goal is what phrase(Body, List, Rest) calls.
grammar_goal(Body, List, Rest, Goal) :-
    must_be(nonvar, Body),
    dcg_translate_rule((start --> Body), (start(Before, After) :- Goal)),
    Before-After = List-Rest.

% The parts of a clause, with their places and the names of its variables. The Body of a => rule is
% '$guarded'(Guard, Rest). Fails if the clause has been removed.
clause_parts(Reference, Head, Body, Place, BodyPlace, Names) :-
    '$placed_clause'(Reference, Form, Clause, Place, Names),
    clause_form(Form, Clause, Stored, Body, Place, BodyPlace),
    ( compound(Stored), compound_name_arity(Stored, Name, 0) -> Head = Name ; Head = Stored ).

clause_form(fact, Head, Head, true, Place, Place).
clause_form(rule, (Head :- Body), Head, Body, Place, BodyPlace) :- '$part_place'(Place, 2, BodyPlace).
clause_form(match, =>(Head, Guard, Body), Head, '$guarded'(Guard, Body), Place, Place).
