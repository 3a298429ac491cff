% The simplex method on exact numbers, for library(simplex). Unknowns are numbered, and none may be negative.
%
% dictionary(Free, Gain, Rows): the unknowns listed in Free are zero. Each row(Unknown, [Value|Rates]) says that Unknown
% is Value, plus each of Rates times the free unknown in its place. Gain is such a row for what is to be maximised.

:- module('$dictionary', [optimum/2, whole_optimum/3, unknown_value/3]).

% After this many pivots that gain nothing, Bland's rule chooses, since it cannot cycle.
patience(20).

% Fails if the rows cannot all hold, or if the gain has no limit.
optimum(dictionary(Free0, Gain0, Rows0), Best) :-
    Gain0 = row(gain, [_|Rates]),
    % The dual method needs a gain that no free unknown raises. The true one comes along as a row.
    maplist([Rate, Capped]>>(Capped is min(Rate, 0)), Rates, Costs),
    feasible(dictionary(Free0, row(cost, [0|Costs]), [Gain0|Rows0]), 0, dictionary(Free, _, [Gain|Rows])),
    climb(dictionary(Free, Gain, Rows), 0, Best).

% The primal method: raises a free unknown that adds to the gain, until some row reaches zero.
climb(Dictionary, Stalls, Best) :-
    Dictionary = dictionary(Free, row(_, [_|Rates]), Rows),
    findall(Rank-Position,
            ( nth_pair(Free, Rates, 1, Position, Unknown, Rate), Rate > 0, Loss is -Rate, rank(Stalls, Loss, Unknown, Rank) ),
            Rising),
    (   min_member(_-Column, Rising)
    ->  convlist(room(Column), Rows, Rooms),
        min_member(_-Row, Rooms),
        pivot(Row, Column, Dictionary, Stalls, Next, NextStalls),
        climb(Next, NextStalls, Best)
    ;   Best = Dictionary
    ).

room(Column, Row, Room-Unknown-Row) :-
    Row = row(Unknown, [Value|Rates]),
    nth1(Column, Rates, Rate),
    Rate < 0,
    Room is Value rdiv -Rate.

% The dual method: brings a negative row up to zero, at the least loss.
feasible(Dictionary, Stalls, Feasible) :-
    Dictionary = dictionary(Free, row(_, [_|Gains]), Rows),
    convlist(negative(Stalls), Rows, Negative),
    (   min_member(_-Row, Negative)
    ->  Row = row(_, [_|Rates]),
        prices(Free, Rates, Gains, 1, Prices),
        min_member(_-Column, Prices),
        pivot(Row, Column, Dictionary, Stalls, Next, NextStalls),
        feasible(Next, NextStalls, Feasible)
    ;   Feasible = Dictionary
    ).

negative(Stalls, Row, Rank-Row) :-
    Row = row(Unknown, [Value|_]),
    Value < 0,
    Unknown \== gain,
    rank(Stalls, Value, Unknown, Rank).

prices([], [], [], _, []).
prices([Unknown|Free], [Rate|Rates], [Gain|Gains], Position, Prices) :-
    ( Rate > 0 -> Price is -Gain rdiv Rate, Prices = [Price-Unknown-Position|Later] ; Prices = Later ),
    Next is Position + 1,
    prices(Free, Rates, Gains, Next, Later).

rank(Stalls, Measure, Unknown, Rank) :-
    patience(Most),
    ( Stalls > Most -> Rank = Unknown ; Rank = Measure-Unknown ).

nth_pair([Left|Lefts], [Right|Rights], Start, Position, A, B) :-
    (   Position-A-B = Start-Left-Right
    ;   Next is Start + 1,
        nth_pair(Lefts, Rights, Next, Position, A, B)
    ).

% The unknown of the row becomes free, in place of the one in Column.
pivot(row(Leaving, [Value|Rates]), Column, dictionary(Free0, Gain0, Rows0), Stalls0, dictionary(Free, Gain, Rows), Stalls) :-
    replaced(Column, Free0, Entering, Leaving, Free),
    replaced(Column, Rates, Pivot, -1, Others),
    maplist([Old, New]>>(New is Old rdiv -Pivot), [Value|Others], Solved),
    maplist(rewritten(Leaving, Column, row(Entering, Solved)), [Gain0|Rows0], [Gain|Rows]),
    ( Gain0 = row(_, [Same|_]), Gain = row(_, [Same|_]) -> Stalls is Stalls0 + 1 ; Stalls = 0 ).

replaced(Position, List0, Old, New, List) :-
    nth1(Position, List0, Old, Rest),
    nth1(Position, List, New, Rest).

rewritten(Leaving, Column, Solved, Row0, Row) :-
    Row0 = row(Unknown, Numbers0),
    nth0(Column, Numbers0, Factor),
    (   Unknown == Leaving
    ->  Row = Solved
    ;   Factor =:= 0
    ->  Row = Row0
    ;   Solved = row(_, Added),
        add_times(Numbers0, Added, Factor, Column, Numbers),
        Row = row(Unknown, Numbers)
    ).

% Adds Factor times the second list to the first, whose number at Column, counted from 0, is dropped.
add_times([], [], _, _, []).
add_times([Old|Olds], [Added|Addeds], Factor, Column, [New|News]) :-
    (   Column =:= 0
    ->  New is Factor * Added
    ;   Added == 0
    ->  New = Old
    ;   New is Old + Factor * Added
    ),
    Later is Column - 1,
    add_times(Olds, Addeds, Factor, Later, News).

unknown_value(dictionary(_, _, Rows), Unknown, Value) :-
    ( memberchk(row(Unknown, [Found|_]), Rows) -> Value = Found ; Value = 0 ).

% Branch and bound from an optimum, to the best dictionary in which the unknowns Wholes are integers.
whole_optimum(Wholes, Optimum, Best) :-
    branch(Optimum, Wholes, none, Best),
    Best \== none.

branch(Dictionary, Wholes, Best0, Best) :-
    Dictionary = dictionary(_, row(_, [Gain|_]), Rows),
    (   Best0 = dictionary(_, row(_, [Known|_]), _),
        Gain =< Known
    ->  Best = Best0
    ;   member(Unknown, Wholes),
        memberchk(row(Unknown, [Value|Rates]), Rows),
        \+ integer(Value)
    ->  Over is Value - ceiling(Value),
        Under is floor(Value) - Value,
        maplist([Rate, Opposite]>>(Opposite is -Rate), Rates, Opposites),
        foldl(bounded(Dictionary, Wholes), [[Under|Opposites], [Over|Rates]], Best0, Best)
    ;   Best = Dictionary
    ).

bounded(dictionary(Free, Gain, Rows), Wholes, Bound, Best0, Best) :-
    length(Free, Columns),
    length(Rows, Count),
    Slack is Columns + Count + 1,
    (   feasible(dictionary(Free, Gain, [row(Slack, Bound)|Rows]), 0, Optimum)
    ->  branch(Optimum, Wholes, Best0, Best)
    ;   Best = Best0
    ).
