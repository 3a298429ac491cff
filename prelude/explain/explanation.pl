% Runs a goal in the sandbox, and says how it ended as a ground term that the writers render.
%
% An explanation is explanation(QueryText, Result). Result is success(Bindings, Proof, Omitted),
% failure(Suspects, Conflict, Data, Furthest, Completeness), `interrupted` if Ctrl-C stopped the search for a conflict,
% halted(Status), or declined(Name/Arity) if the goal needs the real world.
% Budgets count inferences, so a program gets the same explanation on any machine.

:- module('$explanation', [explanation/3]).

:- use_module(library(explain/conflict)).
:- use_module(library(explain/furthest)).
:- use_module(library(explain/interpreter)).
:- use_module(library(explain/proof)).
:- use_module(library(explain/sandbox)).
:- use_module(library(explain/values)).
:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/suspects)).
:- use_module(library(puzzle/variants)).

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
result(failed, Query, Cost, Options, Result) :-
    Query = query(Goal, Place, Names),
    retry_budgets(Cost, Options, Each, Whole),
    observing_budget(Cost, Options, Budget),
    unless_interrupted(( conflict(Goal, Place, Names, Each, Whole, Conflict),
                         furthest(Goal, Place, Names, Budget, Furthest, Completeness)
                       ),
                       Conflict = interrupted),
    (   Conflict == interrupted
    ->  Result = interrupted
    ;   findall(Blame, ( conflict_blame(Conflict, 0, Blame) ; furthest_blame(Furthest, Blame) ), Blamed),
        model(Query, Model),
        editing_budget(Model, Cost, Whole, Editing),
        new_job(Model, Each, Editing, Job),
        conflicting_data(Job, Blamed, Data),
        suspects(Job, Blamed, Suspects),
        ( is_too_early(Suspects, Citation), only(Citation, Conflict, Shown) -> true ; Shown = Conflict ),
        Result = failure(Suspects, Shown, Data, Furthest, Completeness)
    ).

% A `\=` on constrained variables fails because they have no values yet, whatever the other constraints say.
is_too_early(suspects(_, _, [suspect(Citation, _, [edit(constraint, _, _, _)|_])|_], _), Citation).

only(cite(File, Line, Text, _, _), Entries, [Entry]) :-
    (   Entry = entry(cite(File, Line, Text, _, _), _, _, _),
        memberchk(Entry, Entries)
    ->  true
    ;   Entries = [entry(Call, Role, Doubt, inside(Values, [clause(Head, Inner)], 0))],
        only(cite(File, Line, Text, _, _), Inner, Kept),
        Entry = entry(Call, Role, Doubt, inside(Values, [clause(Head, Kept)], 0))
    ).

% Citation-Weight for the lines that a report points to. The deeper in the conflict, the nearer to the cause.
conflict_blame(Entries, Depth, Blame) :-
    member(entry(Citation, Role, _, Inside), Entries),
    (   Inside = inside(_, Clauses, _)
    ->  Deeper is Depth + 1,
        ( Blame = Citation-0.1 ; member(clause(_, Inner), Clauses), conflict_blame(Inner, Deeper, Blame) )
    ;   ( Role == clue -> Weight is min(0.9, 0.3 + Depth / 10) ; Weight = 0.1 ),
        Blame = Citation-Weight
    ).

furthest_blame(finding(Citation, _, _, _, _), Citation-0.6).
furthest_blame(finding(_, _, nearest(Head, _, _), _, _), Head-1).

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

editing_budget(Model, Cost, Retrying, Budget) :-
    ( is_puzzle(Model) -> Wanted is 30_000_000 + 20 * Cost ; Wanted is 3_000_000 + 3 * Cost ),
    Budget is min(Wanted, Retrying // 2).

given_budget(Options, Budget) :-
    option(time(Seconds), Options),
    inferences_per_second(Rate),
    Budget is ceiling(Seconds * Rate).
