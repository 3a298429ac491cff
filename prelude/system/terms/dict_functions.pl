% The functions on dicts that '.'/3 leaves to Prolog: paths, unbound keys, and those that a program defines.

:- module('$dict_functions', ['$dict_function'/3]).

:- use_module(library(error), [must_be/2, type_error/2]).

'$dict_function'(Dict, Function, Value) :-
    (   is_dict(Dict, Tag)
    ->  (   var(Function)
        ->  get_dict(Function, Dict, Value)
        ;   compound(Function)
        ->  function(Function, Tag, Dict, Value)
        ;   type_error(callable, Function)
        )
    ;   is_list(Dict)
    ->  dict_create(FromList, _, Dict),
        '.'(FromList, Function, Value)
    ;   must_be(dict, Dict)
    ).

function(get(Path), _, Dict, Value) :- !,
    at_path(Path, Dict, Value).
function(get(Path, Default), _, Dict, Value) :- !,
    ( at_path(Path, Dict, Found) *-> Value = Found ; Value = Default ).
function(put(New), _, Dict, Value) :- !,
    put_dict(New, Dict, Value).
function(put(Path, New), _, Dict, Value) :- !,
    path_keys(Path, Keys, []),
    put_at(Keys, Dict, New, Value).
function(Function, Tag, Dict, Value) :-
    (   atom(Tag)
    ->  compound_name_arguments(Function, Name, Arguments),
        Closure =.. [Name|Arguments],
        call(Tag:Closure, Dict, Value)
    ;   throw(error(existence_error(dict_function, Function, Dict), _))
    ).

at_path(Path, Dict, Value) :-
    (   nonvar(Path),
        Path = Outer/Inner
    ->  at_path(Outer, Dict, Part),
        at_path(Inner, Part, Value)
    ;   get_dict(Path, Dict, Value)
    ).

path_keys(Path, Keys, Rest) :-
    (   nonvar(Path),
        Path = Outer/Key
    ->  path_keys(Outer, Keys, [Key|Rest])
    ;   Keys = [Path|Rest]
    ).

% A dict is made for each step of the path that does not lead to one.
put_at([], _, New, New).
put_at([Key|Keys], Dict, New, Result) :-
    ( nonvar(Key), get_dict(Key, Dict, Part), is_dict(Part) -> true ; Part = _{} ),
    put_at(Keys, Part, New, Changed),
    put_dict(Key, Dict, Changed, Result).
