% Small programs that fail for everyday reasons.

same(X, Y) :-
    member(X, [a]),
    member(Y, [a]),
    member(_, [1, 2]),
    X \= Y.

too_early(X, Y) :-
    X \= Y,
    member(X, [a, b]),
    member(Y, [a, b]).

len([], 0).
len([_|Tail], N) :- len(Tail, M), N = M + 1.

positive([]).
positive([Head|Tail]) :-
    Head > 0,
    positive(Tail).

first_large(X) :-
    member(X, [1, 2, 3]),
    !,
    X > 1.

size(N, small) :- N < 10, !, N > 5.
size(_, small).

likes(mary, chocolate).
likes(john, wine).

small(X) :- X < 3.
all_small(List) :- maplist(small, List).
each_small(List) :- forall(member(X, List), small(X)).

greeting --> "hello ", name.
name --> "world".

fee(Age, Fee) :-
    (   Age < 18
    ->  Fee = free
    ;   Age >= 65,
        Fee = reduced,
        Age < 120
    ).

larger(X, Y, Z), X >= Y => Z = X.
larger(_, Y, Z) => Z = Y.

:- table reaches/2.
reaches(X, Y) :- link(X, Y).
reaches(X, Z) :- reaches(X, Y), link(Y, Z).
link(a, b).
link(b, a).

fib(0, 0).
fib(1, 1).
fib(N, F) :- N > 1, A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB.

nothing() :- 1 > 2.

among(X, [X|_]).
among(X, [_|Rest]) :- among(X, Rest).
stocked(Item) :- among(Item, [tea, jam]).

report :- ( first_large(X) -> print(X) ; writeln(none), fail ).
