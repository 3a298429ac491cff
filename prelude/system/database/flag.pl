% flag/3, over get_flag/2 and set_flag/2.

:- module('$flag', [flag/3]).

%!  flag(+Key, -Old, +New) is semidet.
%   Old is the value of the flag Key, which starts as 0. It becomes New: an atom, or an expression that may use Old.
flag(Key, Old, New) :-
    get_flag(Key, Old),
    (   atom(New)
    ->  set_flag(Key, New)
    ;   Value is New,
        set_flag(Key, Value)
    ).
