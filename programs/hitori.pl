% Hitori. Shade some cells so that no number is left twice in a row or a column. No two shaded cells share a side,
% and the cells that are left form one region.
%
%     ?- hitori(Rows), show(Rows).

:- use_module(library(clpfd)).

grid([[5, 4, 7, 5, 7, 6, 2],
      [6, 5, 4, 2, 5, 2, 5],
      [7, 3, 5, 2, 7, 4, 1],
      [2, 2, 1, 2, 3, 2, 4],
      [7, 2, 6, 4, 7, 5, 3],
      [4, 6, 3, 7, 7, 1, 1],
      [3, 7, 3, 1, 4, 3, 6]]).

% A cell is Number-Kept, where Kept is 0 if it is shaded.
hitori(Rows) :-
    grid(Grid),
    maplist(pairs_keys_values, Rows, Grid, Flags),
    transpose(Rows, Columns),
    maplist(line, Rows),
    maplist(line, Columns),
    append(Flags, Kept),
    length(Grid, Size),
    findall(Edge, edge(Size, Edge), Edges),
    connected(Kept, Edges),
    label(Kept).

line([_]).
line([Cell, Next|Cells]) :-
    not_both_shaded(Cell, Next),
    maplist(no_repeat(Cell), [Next|Cells]),
    line([Next|Cells]).

not_both_shaded(_-A, _-B) :- A #\/ B.

no_repeat(Number-A, Other-B) :-
    ( Number =:= Other -> #\ A #\/ #\ B ; true ).

% The cells count row by row from 1.
edge(Size, From-To) :-
    Last is Size * Size,
    between(1, Last, From),
    ( From mod Size > 0, To is From + 1 ; To is From + Size, To =< Last ).

show(Rows) :-
    forall(member(Row, Rows), ( maplist(symbol, Row, Symbols), atomic_list_concat(Symbols, ' ', Line), writeln(Line) )).

symbol(_-0, #).
symbol(Number-1, Number).
