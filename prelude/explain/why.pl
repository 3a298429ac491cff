% why/0,1,2: runs a goal in the sandbox, and explains how it ended.
%
% An explanation is explanation(QueryText, Result). Result is success(Bindings, Proof, Omitted),
% failure(Conflict, Furthest, Completeness) or halted(Status).

:- module('$why', [why/0, why/1, why/2, '$explain_query'/1]).

:- meta_predicate why(0), why(0, +).

%!  why is det.
%   Explains the last query of the top level: the proof of its answer, or the reason why it is false.
why :-
    (   '$query_goal'(last, Goal, Place, Names)
    ->  explain(Goal, Place, Names, [], _)
    ;   format("There is no query to explain yet. Use why(Goal).~n")
    ).

%!  why(:Goal) is det.
%   Prints the proof of the first answer of Goal, or the goals that conflict and where the search got furthest.
why(Goal) :- why(Goal, []).

%!  why(:Goal, +Options) is det.
%   Like why/1. Options are depth(Levels) and lines(Count) of a proof, time(Seconds) for retries, and format(json).
why(Goal, Options) :-
    must_be(list, Options),
    '$must_be_goal'(Goal),
    '$as_typed'(Goal, 1, Place, Names),
    explain(Goal, Place, Names, Options, _).

%!  '$explain_query'(+Format) is semidet.
%   Explains the current query, for `--why`, and succeeds if that does.
'$explain_query'(Format) :-
    '$query_goal'(current, Goal, Place, Names),
    explain(Goal, Place, Names, [format(Format)], Result),
    ( Result = halted(Status) -> halt(Status) ; Result = success(_, _, _) ).

explain(Goal, Place, Names, Options, Result) :-
    maplist(check_option, Options),
    strip_module(Goal, Module, Plain),
    '$goal_text'(Plain, Module, Names, 100, Text),
    measured('$try'([], Goal, unlimited, Outcome), Cost),
    findall(Found, once(result(Outcome, query(Goal, Place, Names), Cost, Options, Found)), [Result]),
    (   option(format(json), Options)
    ->  '$write_explanation_json'(explanation(Text, Result))
    ;   '$write_explanation'(explanation(Text, Result))
    ).

check_option(Option) :-
    must_be(nonvar, Option),
    (   memberchk(Option-Type, [ depth(Value)-positive_integer, lines(Value)-positive_integer,
                                 time(Value)-between(0.0, 1.0e6), format(Value)-oneof([text, json])
                               ])
    ->  must_be(Type, Value)
    ;   domain_error(why_option, Option)
    ).

measured(Goal, cost(Inferences, Seconds)) :-
    statistics(inferences, Before),
    get_time(Start),
    call(Goal),
    statistics(inferences, After),
    get_time(End),
    Inferences is After - Before,
    Seconds is max(0, End - Start).

result(halted(Status), _, _, _, halted(Status)).
result(succeeded(_), Query, Cost, Options, Result) :-
    option(depth(Depth), Options, 8),
    observing_budget(Cost, Options, Budget),
    (   member(Levels, [Depth, 2, 1]),
        Levels =< Depth,
        '$proof_observer'(Levels, Observer),
        '$try'(Found, proved(Query, Observer, Options, Found), Budget, succeeded(Result))
    ->  true
    ;   Query = query(Goal, _, _),
        '$try'(Bindings, ( Goal, bindings(Query, Bindings) ), unlimited, succeeded(Shown))
    ->  Result = success(Shown, [], all)
    ;   Result = success([], [], all)
    ).
result(failed, Query, Cost, Options, failure(Conflict, Furthest, Completeness)) :-
    conflict(Query, Cost, Options, Conflict),
    Query = query(Goal, Place, Names),
    '$furthest_observer'(Observer, Best),
    observing_budget(Cost, Options, Budget),
    '$try'([], '$observe'(Goal, Place, Names, Observer, _), Budget, Outcome),
    ( Outcome == failed -> Completeness = complete ; Completeness = partial ),
    arg(4, Best, Furthest).
% A goal that reads input or runs a command is run for real, and so only once, with both observers.
result(refused, Query, Cost, Options, Result) :-
    '$furthest_observer'(Observer, Best),
    (   proved(Query, '$why':recording(Observer), Options, Result)
    ->  true
    ;   conflict(Query, Cost, Options, Conflict),
        arg(4, Best, Furthest),
        Result = failure(Conflict, Furthest, complete)
    ).

recording(Observer, Step) :-
    '$record_step'(Step),
    call(Observer, Step).

proved(Query, Observer, Options, success(Bindings, Proof, Omitted)) :-
    Query = query(Goal, Place, Names),
    option(lines(Lines), Options, 40),
    '$observe'(Goal, Place, Names, Observer, Root),
    !,
    bindings(Query, Bindings),
    '$proof_of'(Root, Lines, Proof, Omitted).

bindings(query(Goal, _, Names), Bindings) :-
    strip_module(Goal, Module, _),
    findall(Name = Text,
            ( member(Name = Value, Names),
              \+ sub_atom(Name, 0, _, _, '_'),
              '$show'(Value, Module, Names, 200, Text),
              \+ atom_string(Name, Text)
            ),
            Bindings).

% Budgets grow with what the goal itself took. An observed run is many times slower than a plain one.
observing_budget(cost(Inferences, Seconds), Options, budget(Calls, Milliseconds)) :-
    Calls is 20_000_000 + 1000 * Inferences,
    Default is 2 + min(5 * Seconds, 20),
    option(time(Allowed), Options, Default),
    Milliseconds is ceiling(1000 * Allowed).

conflict(query(Goal, Place, Names), cost(Inferences, Seconds), Options, Conflict) :-
    (   option(time(Whole), Options)
    ->  Each is Whole / 4,
        Calls is ceiling(Each * 1.0e8)
    ;   Each is 1 + 3 * Seconds,
        Whole is 5 + min(40 * Seconds, 30 + 10 * Seconds),
        Calls is 3_000_000 + 20 * Inferences
    ),
    Milliseconds is ceiling(1000 * Each),
    get_time(Now),
    Deadline is Now + Whole,
    '$conflict'(Goal, Place, Names, budget(Calls, Milliseconds), Deadline, Conflict).
