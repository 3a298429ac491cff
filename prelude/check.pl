% Looks for mistakes in the program that is loaded.

:- module(check, [check/0, list_undefined/0, list_undefined/1]).

%!  list_undefined(+Options) is det.
%   The same as list_undefined/0. The options choose among modules of the system, which are never at fault.
list_undefined(Options) :-
    must_be(list, Options),
    list_undefined.
