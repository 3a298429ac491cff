% Clues as the elements of a list: a four by four kenken.
:- use_module(library(clpfd)).

cages([ plus(3, [1/1, 1/2]),
        times(12, [1/3, 1/4]),
        plus(5, [2/1, 3/1]),
        times(4, [2/2, 2/3]),
        minus(1, [2/4, 3/4]),
        plus(7, [3/2, 3/3]),
        minus(3, [4/1, 4/2]),
        times(6, [4/3, 4/4]),
        plus(1, [1/1])
      ]).

kenken(Rows) :-
    length(Rows, 4),
    maplist(same_length(Rows), Rows),
    append(Rows, Cells),
    Cells ins 1..4,
    maplist(all_distinct, Rows),
    transpose(Rows, Columns),
    maplist(all_distinct, Columns),
    cages(Cages),
    maplist(cage(Rows), Cages),
    label(Cells).

cage(Rows, plus(Total, Places)) :- maplist(cell(Rows), Places, Cells), sum(Cells, #=, Total).
cage(Rows, times(Total, Places)) :- maplist(cell(Rows), Places, [A, B]), A * B #= Total.
cage(Rows, minus(Gap, Places)) :- maplist(cell(Rows), Places, [A, B]), abs(A - B) #= Gap.

cell(Rows, Row/Column, Cell) :- nth1(Row, Rows, Line), nth1(Column, Line, Cell).
