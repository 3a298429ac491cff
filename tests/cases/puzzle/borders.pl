% Map colouring, with facts that forall/2 tests.
border(a, b).
border(a, c).
border(b, c).
border(c, d).
border(b, d).

colouring([a-red, b-green, c-C, d-D]) :-
    member(C, [red, green, blue]),
    member(D, [red, green, blue]),
    Map = [a-red, b-green, c-C, d-D],
    forall(border(X, Y), ( memberchk(X-One, Map), memberchk(Y-Other, Map), One \== Other )).
