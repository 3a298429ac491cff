% Fresh atoms, numbered from 1 for each prefix.

:- module(gensym, [gensym/2, reset_gensym/0, reset_gensym/1]).

:- dynamic last_number/2.

%!  gensym(+Prefix, -Atom) is det.
%   Atom is Prefix followed by the next number for it.
gensym(Prefix, Atom) :-
    atom_concat(Prefix, '', Key),
    (   retract(last_number(Key, Last))
    ->  Number is Last + 1
    ;   Number = 1
    ),
    assertz(last_number(Key, Number)),
    atom_concat(Key, Number, Atom).

%!  reset_gensym is det.
%   Starts the numbers for every prefix again.
reset_gensym :-
    retractall(last_number(_, _)).

%!  reset_gensym(+Prefix) is det.
%   Starts the numbers for Prefix again.
reset_gensym(Prefix) :-
    atom_concat(Prefix, '', Key),
    retractall(last_number(Key, _)).
