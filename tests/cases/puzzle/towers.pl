% Skyscrapers: the clues are numbers in lists that go in step with the rows.
:- use_module(library(clpfd)).

towers(Rows) :-
    length(Rows, 4),
    maplist([Row]>>length(Row, 4), Rows),
    append(Rows, Cells),
    Cells ins 1..4,
    transpose(Rows, Columns),
    maplist(all_distinct, Rows),
    maplist(all_distinct, Columns),
    maplist(sees, [4, 2, 2, 1], Rows),
    maplist(sees, [4, 2, 2, 1], Columns),
    label(Cells).

sees(Count, Heights) :- foldl(taller, Heights, 0-0, _-Seen), Seen #= Count.

taller(Height, Tallest-Seen, Now-More) :-
    Now #= max(Height, Tallest),
    Shows #<==> Height #> Tallest,
    More #= Seen + Shows.
