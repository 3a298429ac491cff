% Plans a build from facts that a term expansion turns into edges.
:- discontiguous needs/2, takes/2.

term_expansion(job(Name, Time, Deps), [takes(Name, Time)|Edges]) :-
    findall(needs(Name, D), member(D, Deps), Edges).

job(fetch, 2, []).
job(configure, 1, [fetch]).
job(library, 7, [configure]).
job(tool, 3, [configure]).
job(manual, 4, [fetch, tool]).
job(tests, 5, [library, tool]).
job(package, 1, [tests, manual]).

:- table finish/2.
finish(Job, T) :-
    takes(Job, Own),
    ( aggregate_all(max(F), (needs(Job, D), finish(D, F)), Start) -> true ; Start = 0 ),
    T is Start + Own.

critical(Job, [Job|Path]) :-
    aggregate(max(F, D), (needs(Job, D), finish(D, F)), max(_, Slowest)), !,
    critical(Slowest, Path).
critical(Job, [Job]).

graph(G) :- findall(D-J, needs(J, D), Es), vertices_edges_to_ugraph([], Es, G).

order(G, Order) :- top_sort(G, Order), !.
order(G, _) :-
    transitive_closure(G, C),
    findall(V, (member(V-Ns, C), ord_memberchk(V, Ns)), Cycle),
    throw(cycle(Cycle)).

main :-
    graph(G), order(G, Order),
    forall(member(J, Order),
           ( finish(J, End), takes(J, T), Start is End - T,
             format("~w~t~10|~*c~*c~n", [J, Start, 0'., T, 0'#]) )),
    critical(package, Back), reverse(Back, Path), print(Path), nl,
    reachable(tool, G, Dirty), ord_subtract(Dirty, [tool], Again), print(Again), nl,
    add_edges(G, [tests-configure], Bad),
    catch(order(Bad, _), cycle(Jobs), format("cycle through ~w~n", [Jobs])),
    scanl([J, A, B]>>(takes(J, T), B is A + T), Order, 0, Serial), print(Serial), nl.
:- initialization(main).
