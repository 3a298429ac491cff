% The cheapest way through a cave, with the grid and the costs in dicts that have integer keys.
% skip: gprolog gplc (no dicts or pcre)
:- use_module(library(pcre)).
:- include('common.inc').

side(200).

row(_) :- side(Side), forall(between(1, Side, _), ( random_below(9, N), Risk is N + 1, write(Risk) )).

cell(Match, [Place-Match.risk|Cells], Cells) :- Match.at = Place-_.

% A line is one longer than a side, so no step leaves the grid at one edge and enters it at the other.
neighbour(Place, Next) :- side(Side), member(Step, [1, -1, Side + 1, -Side - 1]), Next is Place + Step.

search(Heap0, Cave, Cost) :-
    get_from_heap(Heap0, Spent, Place, Heap1),
    (   Place == Cave.exit
    ->  Cost = Spent
    ;   findall(Total-Next,
                ( neighbour(Place, Next), Total is Spent + Cave.risks.get(Next), Total < Cave.best.Next,
                  nb_set_dict(Next, Cave.best, Total)
                ),
                Steps),
        foldl([T-N, H0, H]>>add_to_heap(H0, T, N, H), Steps, Heap1, Heap),
        search(Heap, Cave, Cost)
    ).

main :-
    side(Side),
    input(Side, row, Text),
    re_foldl(cell, "(?<at_R>(?<risk_I>\\d))", Text, Cells, [], []),
    dict_pairs(Risks, risks, Cells),
    maplist([Place-_, Place-1000000]>>true, Cells, Unreached),
    dict_pairs(Best, best, Unreached),
    last(Cells, Exit-_),
    singleton_heap(Heap, 0, 0),
    search(Heap, cave{risks: Risks, best: Best, exit: Exit}, Cost),
    writeln(Cost).
