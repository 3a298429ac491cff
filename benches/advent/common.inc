% The input is made here, the same on every system.
random_below(Limit, N) :-
    flag(seed, Old, (Old * 1103515245 + 12345) mod 2147483648),
    N is Old // 65536 mod Limit.

random_pick(Items, Item) :- length(Items, Count), random_below(Count, Index), nth0(Index, Items, Item).

% Text has a line for each of 1..Count, which call(Writer, Number) prints.
input(Count, Writer, Text) :-
    with_output_to(string(Text), forall(between(1, Count, Number), ( call(Writer, Number), nl ))).

input_lines(Count, Writer, Lines) :- input(Count, Writer, Text), string_lines(Text, Lines).
