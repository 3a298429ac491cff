% Searches that repeat themselves.

parent(bob, pat).
parent(pat, jim).

ancestor(A, D) :- parent(A, D).
ancestor(A, D) :- parent(A, X), ancestor(X, D).

married(ann, bob).
married(X, Y) :- married(Y, X).

natural(0).
natural(s(N)) :- natural(N).

:- dynamic item/1.
item(1).
item(2).

drain :- retract(item(_)), !, drain.
drain.
