% Fill a nine by nine grid so that each row, each column and each three by three box has the digits 1 to 9.
% The grid below is Arto Inkala's, made to be hard.
%
%     ?- puzzle(Rows), sudoku(Rows), maplist(writeln, Rows).

:- use_module(library(clpfd)).

puzzle([[8, _, _, _, _, _, _, _, _],
        [_, _, 3, 6, _, _, _, _, _],
        [_, 7, _, _, 9, _, 2, _, _],
        [_, 5, _, _, _, 7, _, _, _],
        [_, _, _, _, 4, 5, 7, _, _],
        [_, _, _, 1, _, _, _, 3, _],
        [_, _, 1, _, _, _, _, 6, 8],
        [_, _, 8, 5, _, _, _, 1, _],
        [_, 9, _, _, _, _, 4, _, _]]).

sudoku(Rows) :-
    append(Rows, Cells),
    Cells ins 1..9,
    transpose(Rows, Columns),
    threes(Rows, Bands),
    maplist(band_boxes, Bands, Boxes),
    append([Rows, Columns|Boxes], Groups),
    maplist(all_distinct, Groups),
    labeling([ff], Cells).

band_boxes(Band, Boxes) :-
    transpose(Band, Columns),
    threes(Columns, Blocks),
    maplist(append, Blocks, Boxes).

threes([], []).
threes([A, B, C|Items], [[A, B, C]|Threes]) :-
    threes(Items, Threes).
