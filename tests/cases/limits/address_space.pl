% Each goal takes more and more memory.

:- dynamic kept/1.

large(List) :- length(List, 1000000).

asserted :- large(List), repeat, assertz(kept(List)), fail.
facts :- between(1, inf, N), assertz(kept(f(N))), fail.
copied :- large(List), hoard(copy_term(List)).
collected :- large(List), findall(List, repeat, _).
recorded :- large(List), repeat, recordz(key, List), fail.
called :- large(List), assertz(kept(List)), hoard(kept).
sorted :- numlist(1, 2000000, List), hoard(msort(List)).
deep :- hoard(=(x)).

hoard(Maker) :- call(Maker, Term), hoard(Maker), nonvar(Term).
