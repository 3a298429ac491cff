% Checking the fields of tickets: re_split/3, re_replace/4, re_match/2, dict_pairs/3 and :</2.
% skip: gprolog gplc (no dicts or pcre)
:- use_module(library(pcre)).
:- include('common.inc').

field(year) :- random_below(130, N), Year is 1900 + N, format("year:~d", [Year]).
field(height) :- random_below(150, N), Height is 50 + N, random_pick([cm, in, ''], Unit), format("height:~d~w", [Height, Unit]).
field(hair) :- random_below(30000, N), Code is N * 559, format("hair:#~16r", [Code]).
field(eyes) :- random_pick([amber, blue, brown, grey, laser], Colour), format("eyes:~w", [Colour]).

ticket(_) :-
    forall(( member(Name, [hair, year, eyes, height]), random_below(12, N), N > 0 ), ( field(Name), write('   ') )).

parsed(Line, Ticket) :-
    re_replace("\\s+$", "", Line, Trimmed),
    re_split("\\s+", Trimmed, Parts),
    convlist([Part, Key-Value]>>( split_string(Part, ":", "", [Name, Value]), atom_string(Key, Name) ), Parts, Pairs),
    dict_pairs(Ticket, ticket, Pairs).

is_complete(Ticket) :- _{year: _, height: _, hair: _, eyes: _} :< Ticket.

is_valid(Ticket) :-
    number_string(Year, Ticket.year),
    between(1920, 2002, Year),
    re_matchsub("^(?<size_I>\\d+)(?<unit_A>cm|in)$", Ticket.height, Height),
    Low-High = _{cm: 150-193, in: 59-76}.get(Height.unit),
    between(Low, High, Height.size),
    re_match("^#[0-9a-f]{6}$", Ticket.hair),
    re_match("^(?!laser)[a-z]+$", Ticket.eyes).

main :-
    input_lines(20000, ticket, Lines),
    maplist(parsed, Lines, Tickets),
    include(is_complete, Tickets, Complete),
    include(is_valid, Complete, Valid),
    maplist(length, [Complete, Valid], Counts),
    writeln(Counts).
