% A meta-interpreter with a depth bound, running list programs through clause/2.

:- dynamic(join/3).
:- dynamic(flip/2).
:- dynamic(ordered/1).
:- dynamic(take/3).
:- dynamic(shuffle/2).

join([], Ys, Ys).
join([X|Xs], Ys, [X|Zs]) :- join(Xs, Ys, Zs).

flip([], []).
flip([X|Xs], Flipped) :- flip(Xs, Rest), join(Rest, [X], Flipped).

take(X, [X|Xs], Xs).
take(X, [Y|Ys], [Y|Zs]) :- take(X, Ys, Zs).

shuffle([], []).
shuffle(List, [X|Xs]) :- take(X, List, Rest), shuffle(Rest, Xs).

ordered([_]).
ordered([A, B|Rest]) :- A =< B, ordered([B|Rest]).

prove(true, _) :- !.
prove((A, B), Depth) :- !, prove(A, Depth), prove(B, Depth).
prove(A =< B, _) :- !, A =< B.
prove(Goal, Depth) :- Depth > 0, Next is Depth - 1, clause(Goal, Body), prove(Body, Next).

main :-
    numlist(1, 60, List),
    forall(between(1, 400, _), prove(flip(List, _), 1000)),
    prove((shuffle([8, 7, 6, 5, 4, 3, 2, 1], Sorted), ordered(Sorted)), 1000),
    write(Sorted), nl.
