% Goals that change things, read, or never end.

:- dynamic seen/1, count/1.
count(0).

busy :-
    retract(count(N)), Next is N + 1, assertz(count(Next)),
    assertz(fresh(1)),
    nb_setval(old, changed), nb_setval(new, made),
    flag(turns, _, 5), recorda(key, value),
    op(700, xfx, ===>), set_prolog_flag(double_quotes, codes),
    tell('out.txt'), write(text), told,
    assertz(seen(a)),
    seen(b).

ask :- read(Reply), Reply == yes.

guarded :- catch(read(_), _, fail).

climb(N, _, N).
climb(From, Limit, N) :- From \== Limit, catch(next(From, Next), _, Next = From), climb(Next, Limit, N).
next(From, Next) :- numlist(1, 100, _), Next is From + 1.

stubborn :-
    Limit = 3,
    climb(0, Limit, N),
    N < 0.

:- table counted/1.
counted(N) :- count(N).
recount(N) :- assertz(count(7)), findall(Each, counted(Each), All), length(All, N).
