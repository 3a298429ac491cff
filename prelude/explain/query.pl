% Finds a running goal in the text that it came from, for its place and the names of its variables.

:- module('$query', [query_goal/4, as_typed/4, written_goal/5]).

% Goal is the `current` or the `last` query of the top level.
query_goal(Which, Module:Goal, GoalPlace, Names) :-
    '$placed_query'(Which, Module:Query, Place, Names),
    (   nonvar(Query),
        ( Query = (?- Goal) ; Query = (:- Goal) )
    ->  '$part_place'(Place, 1, GoalPlace)
    ;   Goal-GoalPlace = Query-Place
    ).

% Finds Goal in the current query, as written_goal/5 does.
as_typed(Goal, Position, Place, Names) :-
    (   '$placed_query'(current, _:Query, QueryPlace, Names),
        written_goal(Query, QueryPlace, Goal, Position, Place)
    ->  true
    ;   Place-Names = none-[]
    ).

% Goal is an instance of a goal of Body if Position is 0, or else of that argument of one. The two are unified.
written_goal(Body, BodyPlace, Qualified, Position, Place) :-
    strip_module(Qualified, _, Goal),
    conjunct(Body, BodyPlace, Call, CallPlace),
    (   Position =:= 0
    ->  Written-Place = Call-CallPlace
    ;   compound(Call),
        arg(Position, Call, Written),
        '$part_place'(CallPlace, Position, Place)
    ),
    nonvar(Written),
    subsumes_term(Written, Goal),
    Written = Goal.

conjunct(Goal, Place, Goal, Place).
conjunct(Query, Place, Goal, GoalPlace) :-
    subsumes_term((_, _), Query),
    between(1, 2, Position),
    arg(Position, Query, Part),
    '$part_place'(Place, Position, PartPlace),
    conjunct(Part, PartPlace, Goal, GoalPlace).
