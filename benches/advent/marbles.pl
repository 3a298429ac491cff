% Games of coloured marbles: re_foldl/6 with typed captures, dicts as counters, and lambdas.
% skip: gprolog gplc (no dicts or pcre)
:- use_module(library(pcre)).
:- include('common.inc').

game(Number) :-
    format("Game ~d:", [Number]),
    forall(between(1, 6, _), ( random_below(16, N), random_pick([red, green, blue], Colour), format(" ~d ~w;", [N, Colour]) )).

most(Match, Bag0, Bag) :-
    Most is max(Bag0.get(Match.colour, 0), Match.count),
    Bag = Bag0.put(Match.colour, Most).

parsed(Line, game{id: Id, bag: Bag}) :-
    re_matchsub("^Game (?<id_I>\\d+):", Line, Header),
    Id = Header.id,
    re_foldl(most, "(?<count_I>\\d+) (?<colour_A>red|green|blue)", Line, bag{}, Bag, []).

is_possible(Game) :- forall(get_dict(Colour, Game.bag, Count), Count =< _{red: 12, green: 13, blue: 14}.Colour).

power(Game, Power) :- Power is Game.bag.get(red, 0) * Game.bag.get(green, 0) * Game.bag.get(blue, 0).

main :-
    input_lines(20000, game, Lines),
    maplist(parsed, Lines, Games),
    include(is_possible, Games, Possible),
    foldl([Game, Sum0, Sum]>>( get_dict(id, Game, Id), Sum is Sum0 + Id ), Possible, 0, Part1),
    maplist(power, Games, Powers),
    sum_list(Powers, Part2),
    writeln(Part1-Part2).
