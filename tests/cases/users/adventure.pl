/* A text adventure in the style of an old textbook. Commands are Prolog terms. */

:- dynamic i_am_at/1, at/2, holding/1, alive/1.
:- retractall(at(_, _)), retractall(i_am_at(_)), retractall(alive(_)).

i_am_at(meadow).
alive(spider).

path(meadow, n, hut).
path(hut, s, meadow).
path(meadow, d, cave) :- holding(lamp).
path(meadow, d, cave) :- write('It is too dark down there.'), nl, !, fail.
path(cave, u, meadow).

at(lamp, hut).
at('rusty sword', hut).
at(ruby, cave).

do(take(X)) :- holding(X), write('You''re already holding it!'), nl, !.
do(take(ruby)) :- alive(spider), i_am_at(cave), !, writef('The %w will not let you.\n', [spider]).
do(take(X)) :-
        i_am_at(Place), retract(at(X, Place)), assert(holding(X)),
        write('OK.'), nl, !.
do(take(_)) :- !, write('I don''t see it here.'), nl.
do(go(Direction)) :-
        i_am_at(Here), path(Here, Direction, There),
        retract(i_am_at(Here)), asserta(i_am_at(There)), !, do(look).
do(go(_)) :- !, write('You can''t go that way.'), nl.
do(look) :- !,
        i_am_at(Place), concat_atom(['You are in the ', Place, '.'], Text), write_ln(Text),
        notice(Place).
do(kill) :- i_am_at(cave), holding(Weapon), name(Weapon, Cs), append(_, `sword`, Cs), !,
        retract(alive(spider)), write('It is dead.'), nl.
do(i) :- !, ( setof(X, holding(X), Xs) -> number_items(Xs, 1) ; write(nothing), nl ).
do(X) :- write('I do not know how to '), writeq(X), put(0'.), nl.

notice(Place) :- at(X, Place), tab(2), write('There is a '), write(X), write(' here.'), nl, fail.
notice(_).

number_items([], _).
number_items([X|Xs], N) :- writef('%3r. %w\n', [N, X]), M is N+1, number_items(Xs, M).

finished(end_of_file) :- write('Bye.'), nl.
finished(_) :- holding(ruby), i_am_at(meadow), write('You have won!'), nl.

start :-
        prompt(_, ''), do(look),
        repeat,
        write('> '), ttyflush, read(Command),
        ( Command == end_of_file -> true ; do(Command) -> true ),
        finished(Command), !,
        listing(holding/1).
