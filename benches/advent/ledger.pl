% Adding up the numbers of a JSON document, and solving claw machines with rationals.
% skip: gprolog gplc (no dicts, JSON or pcre)
:- use_module(library(http/json)).
:- use_module(library(pcre)).
:- include('common.inc').

made(Depth, Value) :-
    random_below(8, Kind),
    (   Depth > 0, Kind < 6
    ->  Less is Depth - 1,
        length(Values, 4),
        maplist(made(Less), Values),
        ( Kind < 3 -> Value = Values ; pairs_keys_values(Pairs, [a, b, c, d], Values), dict_pairs(Value, _, Pairs) )
    ;   Kind =:= 7
    ->  random_pick(["red", "green", "blue", "violet"], Value)
    ;   random_below(200, N), Value is N - 50
    ).

total(Dict, Total), is_dict(Dict) =>
    findall(Value, get_dict(_, Dict, Value), Values),
    ( memberchk("red", Values) -> Total = 0 ; total(Values, Total) ).
total(List, Total), is_list(List) => foldl([Item, Sum0, Sum]>>( total(Item, Part), Sum is Sum0 + Part ), List, 0, Total).
total(Value, Total) => ( number(Value) -> Total = Value ; Total = 0 ).

machine(_) :-
    length(Numbers, 6),
    maplist([N]>>( random_below(9, R), N is R + 1 ), Numbers),
    format("A: X+~d, Y+~d B: X+~d, Y+~d Prize: X=~d00, Y=~d00", Numbers).

tokens(Line, Tokens) :-
    re_matchsub("X\\+(?<ax_I>\\d+), Y\\+(?<ay_I>\\d+).*?X\\+(?<bx_I>\\d+), Y\\+(?<by_I>\\d+).*?X=(?<x_I>\\d+), Y=(?<y_I>\\d+)", Line, M),
    Determinant is M.ax * M.by - M.ay * M.bx,
    Determinant =\= 0,
    A is (M.x * M.by - M.y * M.bx) rdiv Determinant,
    B is (M.ax * M.y - M.ay * M.x) rdiv Determinant,
    maplist([Presses]>>( integer(Presses), Presses >= 0 ), [A, B]),
    Tokens is 3 * A + B.

main :-
    length(Entries, 20),
    maplist(made(7), Entries),
    atom_json_dict(Text, Entries, [as(string), width(0)]),
    re_foldl([Match, Sum0, Sum]>>( get_dict(0, Match, N), Sum is Sum0 + N ), "-?\\d+"/t, Text, 0, All, []),
    atom_json_dict(Text, Document, []),
    total(Document, WithoutRed),
    input_lines(10000, machine, Lines),
    convlist(tokens, Lines, Costs),
    sum_list(Costs, Tokens),
    writeln([All, WithoutRed, Tokens]).
