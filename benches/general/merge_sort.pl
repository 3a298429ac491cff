% A merge sort of a million numbers: deep recursion and collection with a large live heap.
randoms(0, _, []) :- !.
randoms(N, Seed, [X|Xs]) :- X is (Seed * 48271) mod 2147483647, M is N - 1, randoms(M, X, Xs).

halve([], [], []).
halve([X|Xs], [X|Left], Right) :- halve(Xs, Right, Left).

merged([], Ys, Ys).
merged([X|Xs], Ys, Zs) :- merged(Ys, X, Xs, Zs).

merged([], X, Xs, [X|Xs]).
merged([Y|Ys], X, Xs, [Z|Zs]) :-
    (   X =< Y
    ->  Z = X, merged(Xs, Y, Ys, Zs)
    ;   Z = Y, merged(Ys, X, Xs, Zs)
    ).

sorted([], []) :- !.
sorted([X], [X]) :- !.
sorted(List, Sorted) :- halve(List, Left, Right), sorted(Left, A), sorted(Right, B), merged(A, B, Sorted).

hash([], Sum, Sum).
hash([X|Xs], Sum0, Sum) :- Sum1 is (Sum0 * 3 + X) mod 1000003, hash(Xs, Sum1, Sum).

main :- randoms(1000000, 1, List), sorted(List, Sorted), hash(Sorted, 0, Sum), write(Sum), nl.
