% The part of a program that a query can reach: its clauses, how often each predicate is called, and what kinds of
% library goal each goal leads to.
%
% A Program is an assoc from Module:Name/Arity to predicate(Clauses, Callees, Classes, Calls). Each of the Clauses is
% clause(Number, Term, Place, Names). There are none if the predicate cannot be changed, or has too many.

:- module('$program', [program/2, reached/4, classes/3, callee/5, matching_clauses/3, clause_sides/4, inner_goal/2]).

:- use_module(library(explain/goals)).
:- use_module(library(explain/kinds)).

most_clauses(1000).

program(Goal, Program) :-
    direct(Goal, Callees, _),
    empty_assoc(Empty),
    visit(Callees, Empty, Program).

visit([], Program, Program).
visit([Indicator|Pending], Before, Program) :-
    (   get_assoc(Indicator, Before, predicate(Clauses, Callees, Classes, Earlier))
    ->  Calls is Earlier + 1,
        Next = Pending
    ;   definition(Indicator, Clauses, Callees, Classes),
        Calls = 1,
        append(Callees, Pending, Next)
    ),
    put_assoc(Indicator, Before, predicate(Clauses, Callees, Classes, Calls), After),
    visit(Next, After, Program).

definition(Home:Name/Arity, Clauses, Callees, Classes) :-
    functor(Head, Name, Arity),
    most_clauses(Most),
    (   '$definition'(Home, Head, program(_, :-, _)),
        predicate_property(Home:Head, number_of_clauses(Count)),
        Count =< Most
    ->  findall(Reference, clause(Home:Head, _, Reference), References),
        foldl(numbered_clause, References, Clauses, 1, _)
    ;   Clauses = []
    ),
    (   predicate_property(Home:Head, number_of_rules(0))
    ->  Bodies = []
    ;   findall(Home:Body, limit(Most, clause(Home:Head, Body)), Bodies)
    ),
    maplist(direct, Bodies, CalleeLists, ClassLists),
    append(CalleeLists, Callees),
    ord_union(ClassLists, Classes).

numbered_clause(Reference, clause(Number, Term, Place, Names), Number, Next) :-
    '$placed_clause'(Reference, _, Term, Place, Names),
    Next is Number + 1.

% The predicates of the program that Goal calls itself, once for each call, and the classes of its library goals.
direct(Goal, Callees, Classes) :-
    findall(Found, ( inner_goal(Goal, Inner), finding(Inner, Found) ), Findings),
    partition(atom, Findings, Found, Callees),
    sort(Found, Classes).

finding(Module:Goal, Found) :-
    ( var(Goal) -> Found = other ; indicator(Module:Goal, Indicator) -> Found = Indicator ; class(Goal, Found) ).

indicator(Module:Goal, Home:Name/Arity) :-
    '$definition'(Module, Goal, Definition),
    ( Definition = program(Home, _, _) -> true ; Definition == tabled ),
    ( var(Home) -> predicate_property(Module:Goal, implementation_module(Home)) ; true ),
    functor(Goal, Name, Arity, _).

% Control constructs have no class.
class(Goal, Class) :-
    functor(Goal, Name, _, _),
    \+ memberchk(Name, [',', ;, ->, *->, true, !, maplist, call, once, time, >>]),
    (   named_class(Found, Names),
        memberchk(Name, Names)
    ->  Class = Found
    ;   is_constraint(Goal)
    ->  Class = constraint
    ;   library_class(Goal, Found),
        memberchk(Found, [search, silent, test, writes])
    ->  Class = Found
    ;   Class = other
    ).

named_class(domain, [in, ins]).
named_class(distinct, [all_different, all_distinct]).
named_class(permutation, [permutation]).
named_class(shape, [length, same_length, between, is_set]).

% Inner is Goal, or a goal that it passes to a control construct or a library predicate.
inner_goal(Qualified, Inner) :-
    strip_module(Qualified, Module, Goal),
    (   var(Goal)
    ->  Inner = Module:Goal
    ;   callable(Goal),
        (   Inner = Module:Goal
        ;   passed_goal(Goal, Module, Passed),
            inner_goal(Module:Passed, Inner)
        )
    ).

passed_goal(Goal, Module, Passed) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, Arguments),
    (   memberchk(Name, [',', ;, ->, *->, \+])
    ->  member(Passed, Arguments)
    ;   Name == (>>)
    ->  Arguments = [_, Passed|_]
    ;   Name == call
    ->  Arguments = [Closure|Extra],
        length(Extra, Count),
        called_as(Count, Closure, Passed)
    ;   call_kind(Goal, Module, meta(Modes)),
        nth1(Position, Modes, Mode),
        nth1(Position, Arguments, Closure),
        called_as(Mode, Closure, Passed)
    ).

called_as(Mode, Closure, Goal) :-
    is_goal_mode(Mode),
    (   var(Closure)
    ->  true
    ;   Mode == (^)
    ->  ( Closure = _^Inner -> called_as(^, Inner, Goal) ; Goal = Closure )
    ;   Mode == (//)
    ->  catch(grammar_goal(Closure, _, _, Goal), error(_, _), fail)
    ;   length(Extra, Mode),
        catch(extended_goal(Closure, Extra, Goal), error(_, _), fail)
    ).

% Goal leads to these predicates, the nearest first, and to library goals of these Classes.
reached(Program, Goal, Indicators, Classes) :-
    direct(Goal, Callees, Own),
    reach(Callees, Program, [], Backwards, Own, Classes),
    reverse(Backwards, Indicators).

reach([], _, Seen, Seen, Classes, Classes).
reach([Indicator|Pending], Program, Seen, All, Before, Classes) :-
    (   \+ memberchk(Indicator, Seen),
        get_assoc(Indicator, Program, predicate(_, Callees, Own, _))
    ->  ord_union(Before, Own, After),
        append(Pending, Callees, Next),
        reach(Next, Program, [Indicator|Seen], All, After, Classes)
    ;   reach(Pending, Program, Seen, All, Before, Classes)
    ).

classes(Program, Goal, Classes) :- reached(Program, Goal, _, Classes).

% Goal is a call of a predicate with these Clauses, which the program calls in so many places.
callee(Program, Module:Goal, Indicator, Clauses, Calls) :-
    callable(Goal),
    indicator(Module:Goal, Indicator),
    get_assoc(Indicator, Program, predicate(Clauses, _, _, Calls)).

matching_clauses(Goal, Clauses, Matching) :- include(may_match(Goal), Clauses, Matching).

may_match(Goal, clause(_, Term, _, _)) :-
    clause_sides(Term, Head, _, _),
    ( functor(Goal, _, 0, _) -> true ; \+ Goal \= Head ).

clause_sides(Term, Head, HeadPath, Body) :-
    ( Term = (Head :- Body) -> HeadPath = [1] ; Head-HeadPath-Body = Term-[]-true ).
