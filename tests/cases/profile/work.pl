% Programs that waste their time in known ways.

:- use_module(library(clpfd)).

count(0) :- !.
count(N) :- colour(_), Next is N - 1, count(Next), !.

colour(red).
colour(green).

pick :- colour(Colour), Colour == green.

:- dynamic pair/2.

scan :-
    forall(between(1, 500, N), assertz(pair(f(N, X, X), N))),
    forall(between(1, 100, _), \+ pair(f(_, a, b), _)).

pigeons(Holes) :-
    length(Holes, 6),
    Holes ins 1..5,
    all_different(Holes),
    label(Holes).
