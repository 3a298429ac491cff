% A meta-interpreter that deepens its search and prints proofs, and a rewriter for formulas.
:- op(200, fy, ~).
:- op(720, xfy, &).
:- op(730, xfy, v).
:- op(740, xfy, ==>).
:- dynamic above/2, on/2, nat/1, add/3.

on(a, b).  on(b, c).  on(c, table).
above(X, Z) :- above(X, Y), on(Y, Z).
above(X, Y) :- on(X, Y).

nat(0).
nat(s(N)) :- nat(N).
add(0, N, N) :- nat(N).
add(s(M), N, s(K)) :- add(M, N, K).

prove(true, _) --> !.
prove((A, B), D) --> !, prove(A, D), prove(B, D).
prove(G, _) --> { predicate_property(G, built_in) }, !, { G }, [G-[]].
prove(G, D) --> { succ(D1, D), clause(G, Body), phrase(prove(Body, D1), Sub) }, [G-Sub].

deepen(G, Proof) :- between(1, 6, D), phrase(prove(G, D), [Proof]).

show(Indent, G-Subs) :-
    format("~*c~p~n", [Indent, 0' , G]),
    Deeper is Indent + 2,
    maplist(show(Deeper), Subs).

step(A ==> B, R) => R = (~A v B).
step(~ ~A, R) => R = A.
step(~(A & B), R) => R = (~A v ~B).
step(~(A v B), R) => R = (~A & ~B).
step(A v (B & C), R) => R = ((A v B) & (A v C)).
step((A & B) v C, R) => R = ((A v C) & (B v C)).
step(_, _) => fail.

cnf(F, C) :- mapsubterms(step, F, G), ( F == G -> C = F ; cnf(G, C) ).

main :-
    once(deepen(above(a, table), Proof)), show(0, Proof),
    forall(distinct(X-Y, deepen(add(X, Y, s(s(0))), _)), (print(X+Y), nl)),
    F = (((p ==> q) ==> r & ~s) v ~(p v q)),
    cnf(F, C), writeq(C), nl, write_canonical(F), nl,
    setof(A, (sub_term(A, C), atom(A)), Atoms),
    forall(member(A, Atoms), (occurrences_of_term(A, C, N), format("~a~t~6|~d~n", [A, N]))),
    clause(add(s(P), Q, R), Body), portray_clause((add(s(P), Q, R) :- Body)).
