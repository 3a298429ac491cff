% A breadth-first search of the 8-puzzle that keeps its visited states in the database and counts in a global variable.
% skip: gprolog gplc (no nb_setval/2)
:- dynamic(seen/1).

slide(Board, Next) :-
    nth0(Hole, Board, 0), !,
    member(Step, [-3, 3, -1, 1]),
    Place is Hole + Step, Place >= 0, Place < 9,
    ( abs(Step) =:= 1 -> Place // 3 =:= Hole // 3 ; true ),
    nth0(Place, Board, Tile),
    maplist(swapped(Tile), Board, Next).

swapped(Tile, Old, New) :- ( Old == 0 -> New = Tile ; Old == Tile -> New = 0 ; New = Old ).

number_of(Board, Number) :- foldl([Tile, A, B]>>(B is A * 9 + Tile), Board, 0, Number).

visit(Board) :-
    number_of(Board, Number),
    \+ seen(Number),
    assertz(seen(Number)),
    nb_getval(count, Count), More is Count + 1, nb_setval(count, More).

search([], Depth, Depth) :- !.
search(_, 21, 21) :- !.
search(Boards, Depth, Deepest) :-
    findall(Next, ( member(Board, Boards), slide(Board, Next), visit(Next) ), Frontier),
    Deeper is Depth + 1,
    search(Frontier, Deeper, Deepest).

main :- nb_setval(count, 0), search([[0, 1, 2, 3, 4, 5, 6, 7, 8]], 0, Depth), nb_getval(count, Count), writeln(Depth-Count).
