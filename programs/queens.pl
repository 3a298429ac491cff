% Place N queens on an N by N board so that no two share a row, a column or a diagonal.
% Queens holds the row of the queen in each column.
%
%     ?- queens(8, Queens), draw(Queens).

:- use_module(library(clpfd)).

queens(N, Queens) :-
    length(Queens, N),
    Queens ins 1..N,
    all_different(Queens),
    no_diagonals(Queens),
    labeling([ff], Queens).

no_diagonals([]).
no_diagonals([Queen|Others]) :-
    foldl(off_diagonal(Queen), Others, 1, _),
    no_diagonals(Others).

off_diagonal(Queen, Other, Distance, Further) :-
    abs(Queen - Other) #\= Distance,
    Further is Distance + 1.

draw(Queens) :-
    forall(nth1(Row, Queens, _),
           ( maplist(square(Row), Queens, Squares),
             atomic_list_concat(Squares, ' ', Line),
             writeln(Line)
           )).

square(Row, Queen, Square) :-
    (   Queen =:= Row
    ->  Square = 'Q'
    ;   Square = '.'
    ).
