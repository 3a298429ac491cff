% Reduced, ordered binary decision diagrams, for library(clpb).
%
% A diagram is the ground term bdd(Root, Nodes). References 0 and 1 are false and true, and R > 1 is argument R-1 of
% Nodes: n(Index, Low, High), which tests a variable. Indexes grow towards the leaves, and children come before parents.
% Each operation makes a whole new diagram, with tables that last only as long as it does.

:- module('$bdd',
          [ '$bdd_constant'/2, '$bdd_variable'/2, '$bdd_combine'/4, '$bdd_restrict'/3, '$bdd_exists'/3, '$bdd_forall'/3,
            '$bdd_cardinality'/3, '$bdd_rename'/3, '$bdd_fold'/5, '$bdd_fold'/6
          ]).

:- meta_predicate '$bdd_fold'(4, +, +, +, -), '$bdd_fold'(4, +, +, +, -, -).

:- dynamic made/3, known/2.

% Diagram is always Truth, 0 or 1.
'$bdd_constant'(Truth, bdd(Truth, nodes)).

% Diagram is true when the variable is.
'$bdd_variable'(Index, bdd(2, nodes(n(Index, 0, 1)))).

build(Goal, bdd(Root, Nodes)) :-
    forget,
    call(Goal, Root, 2, _),
    findall(Node, made(_, Node, _), List),
    forget,
    Nodes =.. [nodes|List].

forget :-
    retractall(made(_, _, _)),
    retractall(known(_, _)).

node(Index, Low, High, Node, Free0, Free) :-
    (   Low =:= High
    ->  Node = Low, Free = Free0
    ;   Hash is ((Index * 1000003 + Low) * 1000003 + High) /\ 0xFFFFFFFFFFFF,
        (   made(Hash, n(Index, Low, High), Old)
        ->  Node = Old, Free = Free0
        ;   assertz(made(Hash, n(Index, Low, High), Free0)),
            Node = Free0, Free is Free0 + 1
        )
    ).

% Applies the connective whose value for L and R is bit 2*L+R of Table.
'$bdd_combine'(Table, bdd(Left, Lefts), bdd(Right, Rights), Diagram) :-
    build(combine(Table, Lefts, Rights, Left, Right), Diagram).

combine(Table, Lefts, Rights, Left, Right, Node, Free0, Free) :-
    Key is Left << 28 + Right,
    (   decided(Table, Left, Right, Truth)
    ->  Node = Truth, Free = Free0
    ;   known(Key, Old)
    ->  Node = Old, Free = Free0
    ;   top(Left, Lefts, LeftIndex, LeftLow0, LeftHigh0),
        top(Right, Rights, RightIndex, RightLow0, RightHigh0),
        Index is min(LeftIndex, RightIndex),
        ( LeftIndex =:= Index -> LeftLow = LeftLow0, LeftHigh = LeftHigh0 ; LeftLow = Left, LeftHigh = Left ),
        ( RightIndex =:= Index -> RightLow = RightLow0, RightHigh = RightHigh0 ; RightLow = Right, RightHigh = Right ),
        combine(Table, Lefts, Rights, LeftLow, RightLow, Low, Free0, Free1),
        combine(Table, Lefts, Rights, LeftHigh, RightHigh, High, Free1, Free2),
        node(Index, Low, High, Node, Free2, Free),
        assertz(known(Key, Node))
    ).

decided(Table, Left, Right, Truth) :-
    (   Left < 2
    ->  ( Right < 2 -> Truth is Table >> (2*Left + Right) /\ 1
        ; Truth is Table >> (2*Left) /\ 1, Truth =:= Table >> (2*Left + 1) /\ 1
        )
    ;   Right < 2,
        Truth is Table >> Right /\ 1,
        Truth =:= Table >> (2 + Right) /\ 1
    ).

% A leaf comes after every variable.
top(Node, Nodes, Index, Low, High) :-
    (   Node < 2
    ->  Index = 0xFFFFFFFFFFFF
    ;   Position is Node - 1,
        arg(Position, Nodes, n(Index, Low, High))
    ).

% Fixes the variables of the ordered Index-Truth pairs.
'$bdd_restrict'(Values, bdd(Root, Nodes), Diagram) :-
    build(restrict(Values, Nodes, Root), Diagram).

restrict(Values0, Nodes, Old, Node, Free0, Free) :-
    (   Old < 2
    ->  Node = Old, Free = Free0
    ;   known(Old, Earlier)
    ->  Node = Earlier, Free = Free0
    ;   top(Old, Nodes, Index, Low0, High0),
        from_index(Values0, Index, Values),
        (   Values = [Index-Truth|_]
        ->  ( Truth =:= 0 -> Child = Low0 ; Child = High0 ),
            restrict(Values, Nodes, Child, Node, Free0, Free)
        ;   restrict(Values, Nodes, Low0, Low, Free0, Free1),
            restrict(Values, Nodes, High0, High, Free1, Free2),
            node(Index, Low, High, Node, Free2, Free)
        ),
        assertz(known(Old, Node))
    ).

from_index(Pairs0, Index, Pairs) :-
    ( Pairs0 = [First-_|Rest], First < Index -> from_index(Rest, Index, Pairs) ; Pairs = Pairs0 ).

% Diagram holds where Diagram0 does for some value of the variable.
'$bdd_exists'(Index, Diagram0, Diagram) :-
    quantify(0b1110, Index, Diagram0, Diagram).

% Diagram holds where Diagram0 does for both values of the variable.
'$bdd_forall'(Index, Diagram0, Diagram) :-
    quantify(0b1000, Index, Diagram0, Diagram).

quantify(Table, Index, Diagram0, Diagram) :-
    '$bdd_restrict'([Index-0], Diagram0, Low),
    '$bdd_restrict'([Index-1], Diagram0, High),
    '$bdd_combine'(Table, Low, High, Diagram).

% The number of true variables among the ordered Indexes is in one of the From-To Ranges.
'$bdd_cardinality'(Ranges, Indexes, Diagram) :-
    pairs_values(Ranges, Limits),
    max_list([0|Limits], Most),
    build(count(Ranges, Most, Indexes, 0), Diagram).

count(Ranges, Most, Indexes, Count, Node, Free0, Free) :-
    (   Count > Most
    ->  Node = 0, Free = Free0
    ;   Indexes = [Index|Rest]
    ->  Key is Index << 20 + Count,
        (   known(Key, Old)
        ->  Node = Old, Free = Free0
        ;   More is Count + 1,
            count(Ranges, Most, Rest, Count, Low, Free0, Free1),
            count(Ranges, Most, Rest, More, High, Free1, Free2),
            node(Index, Low, High, Node, Free2, Free),
            assertz(known(Key, Node))
        )
    ;   Free = Free0,
        ( member(From-To, Ranges), between(From, To, Count) -> Node = 1 ; Node = 0 )
    ).

% Replaces the indexes by an assoc that keeps their order.
'$bdd_rename'(Renaming, bdd(Root, Nodes0), bdd(Root, Nodes)) :-
    Nodes0 =.. [Name|List0],
    maplist(renamed(Renaming), List0, List),
    Nodes =.. [Name|List].

renamed(Renaming, n(Old, Low, High), n(New, Low, High)) :-
    get_assoc(Old, Renaming, New).

% Value is that of the root, where call(Step, Index, LowValue, HighValue, NodeValue) gives that of a node.
'$bdd_fold'(Step, False, True, Diagram, Value) :-
    '$bdd_fold'(Step, False, True, Diagram, Value, _).

% Like '$bdd_fold'/5, with the Values of all the nodes.
'$bdd_fold'(Step, False, True, bdd(Root, Nodes), Value, Values) :-
    Nodes =.. [_|List],
    same_length(List, Values),
    Table =.. [values, False, True|Values],
    maplist(fold_node(Step, Table), List, Values),
    value(Root, Table, Value).

fold_node(Step, Table, n(Index, Low, High), Value) :-
    value(Low, Table, LowValue),
    value(High, Table, HighValue),
    call(Step, Index, LowValue, HighValue, Value).

value(Node, Table, Value) :-
    Position is Node + 1,
    arg(Position, Table, Value).
