% Runs a goal in the sandbox, and says how it ended as a ground term that the writers render.
%
% An explanation is explanation(QueryText, Result). Result is success(Bindings, Proof, Omitted),
% failure(Conflict, Furthest, Completeness), halted(Status), or declined(Name/Arity) if the goal needs the real world.
% Budgets count inferences, so a program gets the same explanation on any machine.

:- module('$explanation', [explanation/3]).

:- use_module(library(explain/conflict)).
:- use_module(library(explain/furthest)).
:- use_module(library(explain/interpreter)).
:- use_module(library(explain/proof)).
:- use_module(library(explain/sandbox)).
:- use_module(library(explain/values)).

% What the option time(Seconds) takes one second to be.
inferences_per_second(20_000_000).

% Query is query(Goal, Place, Names).
explanation(Query, Options, explanation(Text, Result)) :-
    Query = query(Goal, _, Names),
    strip_module(Goal, Module, Plain),
    goal_text(Plain, Module, Names, 100, Text),
    statistics(inferences, Before),
    try([], Goal, unlimited, Outcome),
    statistics(inferences, After),
    Cost is After - Before,
    findall(Found, once(result(Outcome, Query, Cost, Options, Found)), [Result]).

result(halted(Status), _, _, _, halted(Status)).
result(refused(Effect), _, _, _, declined(Effect)).
result(succeeded(_), Query, Cost, Options, Result) :-
    option(depth(Depth), Options, 8),
    observing_budget(Cost, Options, Budget),
    (   member(Levels, [Depth, 2, 1]),
        Levels =< Depth,
        try(Found, proved(Query, Levels, Options, Found), Budget, succeeded(Result))
    ->  true
    ;   Query = query(Goal, _, _),
        try(Bindings, ( Goal, bindings(Query, Bindings) ), unlimited, succeeded(Shown))
    ->  Result = success(Shown, [], all)
    ;   Result = success([], [], all)
    ).
result(failed, query(Goal, Place, Names), Cost, Options, failure(Conflict, Furthest, Completeness)) :-
    retry_budgets(Cost, Options, Each, Whole),
    conflict(Goal, Place, Names, Each, Whole, Conflict),
    observing_budget(Cost, Options, Budget),
    furthest(Goal, Place, Names, Budget, Furthest, Completeness).

proved(Query, Levels, Options, success(Bindings, Proof, Omitted)) :-
    Query = query(Goal, Place, Names),
    option(lines(Lines), Options, 40),
    run_observed(Goal, Place, Names, record_to_depth(Levels), Root),
    !,
    bindings(Query, Bindings),
    proof_of(Root, Lines, Proof, Omitted).

bindings(query(Goal, _, Names), Bindings) :-
    strip_module(Goal, Module, _),
    findall(Name = Text,
            ( member(Name = Value, Names),
              \+ sub_atom(Name, 0, _, _, '_'),
              '$show'(Value, Module, Names, 200, Text),
              \+ atom_string(Name, Text)
            ),
            Bindings).

% Budgets grow with what the goal itself took. An observed run makes many times the inferences of a plain one.
observing_budget(Cost, Options, Budget) :-
    ( given_budget(Options, Budget) -> true ; Budget is 20_000_000 + min(100 * Cost, 100_000_000) ).

retry_budgets(Cost, Options, Each, Whole) :-
    (   given_budget(Options, Whole)
    ->  Each is Whole // 4
    ;   Each is min(3_000_000 + 20 * Cost, 20_000_000 + 3 * Cost),
        Whole is 100_000_000 + min(40 * Cost, 600_000_000 + 10 * Cost)
    ).

given_budget(Options, Budget) :-
    option(time(Seconds), Options),
    inferences_per_second(Rate),
    Budget is ceiling(Seconds * Rate).
