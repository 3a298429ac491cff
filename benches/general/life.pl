% Conway's Life on a set of live cells: findall/3, msort/2, clumped/2, ordsets, and lambdas.
% skip: gprolog gplc (no yall or ordsets)
neighbour(X-Y, U-V) :-
    between(-1, 1, DX), between(-1, 1, DY), \+ ( DX =:= 0, DY =:= 0 ),
    U is X + DX, V is Y + DY.

lives(_, _-3) :- !.
lives(Cells, Cell-2) :- ord_memberchk(Cell, Cells).

step(_, Cells, Next) :-
    findall(Near, ( member(Cell, Cells), neighbour(Cell, Near) ), All),
    msort(All, Sorted),
    clumped(Sorted, Counts),
    include(lives(Cells), Counts, Kept),
    maplist([Place-_, Place]>>true, Kept, Next).

main :-
    numlist(1, 800, Steps),
    foldl(step, Steps, [0-1, 1-0, 1-1, 1-2, 2-0], Cells),
    foldl([X-Y, Sum0, Sum]>>(Sum is Sum0 + X * Y), Cells, 0, Checksum),
    length(Cells, Count),
    writeln(Count-Checksum).
