% Reads one JSON value from a stream, and no character after it. library(json) describes the Mapping.

:- module('$json_reader', [read_json/4]).

read_json(In, Mapping, AtEnd, Value) :-
    token(In, First),
    (   First =\= -1
    ->  value(First, In, Mapping, Value)
    ;   AtEnd == error
    ->  refuse(In, unexpected_end_of_file)
    ;   Value = AtEnd
    ).

% Code is the next character that is not white space.
token(In, Code) :-
    get_code(In, Next),
    ( is_space(Next) -> token(In, Code) ; Code = Next ).

is_space(0'\s).
is_space(0'\n).
is_space(0'\t).
is_space(0'\r).

refuse(In, Fault) :-
    line_count(In, Line),
    line_position(In, Column),
    character_count(In, Offset),
    throw(error(syntax_error(json(Fault)), stream(In, Line, Column, Offset))).

value(0'", In, mapping(_, Type, _), Value) :- !,
    text(In, String),
    ( Type == string -> Value = String ; atom_string(Value, String) ).
value(0'[, In, Mapping, Values) :- !,
    token(In, First),
    elements(First, In, Mapping, Values).
value(0'{, In, Mapping, Object) :- !,
    token(In, First),
    members(First, In, Mapping, Members),
    Mapping = mapping(_, _, Objects),
    object(Objects, Members, Object).
value(0't, In, Mapping, Value) :- !, constant(true, In, Mapping, Value).
value(0'f, In, Mapping, Value) :- !, constant(false, In, Mapping, Value).
value(0'n, In, Mapping, Value) :- !, constant(null, In, Mapping, Value).
value(First, In, _, Number) :-
    (   ( First =:= 0'- ; is_digit(First) )
    ->  number_rest(In, Rest),
        ( catch(number_codes(Number, [First|Rest]), error(syntax_error(_), _), fail) -> true ; refuse(In, illegal_number) )
    ;   refuse(In, illegal_json)
    ).

constant(Name, In, mapping(Constants, _, _), Value) :-
    atom_codes(Name, [_|Rest]),
    ( maplist(get_code(In), Rest) -> memberchk(Name-Value, Constants) ; refuse(In, json_expected(Name)) ).

is_digit(Code) :- Code >= 0'0, Code =< 0'9.

number_rest(In, Codes) :-
    peek_code(In, Code),
    (   ( is_digit(Code) -> true ; is_number_mark(Code) )
    ->  get_code(In, _),
        Codes = [Code|Rest],
        number_rest(In, Rest)
    ;   Codes = []
    ).

is_number_mark(0'.).
is_number_mark(0'e).
is_number_mark(0'E).
is_number_mark(0'+).
is_number_mark(0'-).

% Here and in an object, a comma may come before the closing bracket.
elements(0'], _, _, []) :- !.
elements(First, In, Mapping, [Value|Values]) :-
    value(First, In, Mapping, Value),
    after_item(In, 0'], illegal_array, Next),
    elements(Next, In, Mapping, Values).

members(0'}, _, _, []) :- !.
members(First, In, Mapping, [Name = Value|Members]) :-
    ( First =:= 0'" -> text(In, String), atom_string(Name, String) ; refuse(In, illegal_json) ),
    ( token(In, 0':) -> true ; refuse(In, illegal_json) ),
    token(In, Start),
    value(Start, In, Mapping, Value),
    after_item(In, 0'}, illegal_object, Next),
    members(Next, In, Mapping, Members).

after_item(In, Close, Fault, Next) :-
    token(In, Mark),
    (   Mark =:= 0',
    ->  token(In, Next)
    ;   Mark =:= Close
    ->  Next = Close
    ;   refuse(In, Fault)
    ).

object(term, Members, json(Members)).
object(dict(TagName, Default), Members, Dict) :-
    (   TagName \== '',
        selectchk(TagName = Text, Members, Others),
        ( string(Text) ; atom(Text) )
    ->  atom_string(Tag, Text),
        dict_create(Dict, Tag, Others)
    ;   copy_term(Default, Tag),
        dict_create(Dict, Tag, Members)
    ).

% What follows an opening quote.
text(In, String) :-
    pieces(In, Pieces),
    ( Pieces = [String] -> true ; atomics_to_string(Pieces, String) ).

pieces(In, [Plain|Pieces]) :-
    read_string(In, "\"\\", "", Stop, Plain),
    (   Stop =:= 0'"
    ->  Pieces = []
    ;   Stop =:= -1
    ->  refuse(In, eof_in_string)
    ;   get_char(In, Letter),
        escaped(Letter, In, Char)
    ->  Pieces = [Char|Later],
        pieces(In, Later)
    ;   refuse(In, illegal_string_escape)
    ).

escaped('"', _, '"').
escaped(\, _, \).
escaped(/, _, /).
escaped(b, _, '\b').
escaped(f, _, '\f').
escaped(n, _, '\n').
escaped(r, _, '\r').
escaped(t, _, '\t').
escaped(u, In, Char) :-
    code_unit(In, First),
    (   between(0xD800, 0xDFFF, First)
    ->  First < 0xDC00,
        read_string(In, 2, "\\u"),
        code_unit(In, Second),
        between(0xDC00, 0xDFFF, Second),
        Code is 0x10000 + (First - 0xD800) << 10 + Second - 0xDC00
    ;   Code = First
    ),
    char_code(Char, Code).

code_unit(In, Unit) :-
    read_string(In, 4, String),
    string_chars(String, [A, B, C, D]),
    foldl([Digit, Before, After]>>( char_type(Digit, xdigit(Weight)), After is 16 * Before + Weight ), [A, B, C, D], 0, Unit).
