% Text predicates that are special cases of others.

:- module('$text', [atom_prefix/2, atomic_concat/3, collation_key/2]).

%!  atom_prefix(+Text, ?Prefix) is nondet.
%   Text starts with Prefix.
atom_prefix(Text, Prefix) :-
    sub_atom(Text, 0, _, _, Prefix).

%!  atomic_concat(+Start, +End, -Whole) is det.
%   The atom Whole is Start followed by End, each an atom, a string or a number.
atomic_concat(Start, End, Whole) :-
    must_be(nonvar, Start),
    must_be(nonvar, End),
    atom_concat(Start, End, Whole).

%!  collation_key(+Text, -Key) is det.
%   Key is a string by which to sort Text. There are no locales, so it is the same text.
collation_key(Text, Key) :-
    atom_string(Text, Key).
