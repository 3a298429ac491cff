% A four by four sudoku whose blanks are zeros, with a main/0 that prints the first answer.
:- use_module(library(clpfd)).

start([[1, 0, 0, 0],
       [0, 0, 3, 0],
       [0, 4, 0, 0],
       [0, 0, 0, 2]]).

solve(Start, Rows) :-
    Rows = [[A, B, C, D], [E, F, G, H], [I, J, K, L], [M, N, O, P]],
    maplist(maplist(copied), Start, Rows),
    append(Rows, Cells),
    Cells ins 1..4,
    transpose(Rows, Columns),
    maplist(all_different, Rows),
    maplist(all_different, Columns),
    maplist(all_different, [[A, B, E, F], [C, D, G, H], [I, J, M, N], [K, L, O, P]]),
    label(Cells).

copied(0, _) :- !.
copied(Digit, Digit).

main :- start(Start), ( solve(Start, Rows) -> maplist(writeln, Rows) ; writeln(none) ).
