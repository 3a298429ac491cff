% Cheapest ways across a grid read from standard input: by a heap, and by a moded table.
:- dynamic cell/3.
:- table cost(_, min).

load(Y) :-
    read_line_to_string(user_input, Line),
    (   Line == end_of_file
    ->  true
    ;   string_chars(Line, Cs),
        forall(nth0(X, Cs, C), (atom_number(C, N), assertz(cell(X, Y, N)))),
        succ(Y, Y1),
        load(Y1)
    ).

next(X-Y, U-V, N) :-
    member(DX-DY, [1-0, 0-1, -1-0, 0- -1]),
    plus(X, DX, U), plus(Y, DY, V),
    cell(U, V, N).

cost(0-0, 0).
cost(P, C) :- cost(Q, C0), next(Q, P, N), C is C0 + N.

dijkstra(Heap0, Seen0, Goal, Cost, Path) :-
    get_from_heap(Heap0, C, [P|Ps], Heap1),
    (   P == Goal
    ->  Cost = C, reverse([P|Ps], Path)
    ;   rb_insert_new(Seen0, P, C, Seen)
    ->  findall(D-[Q, P|Ps], (next(P, Q, N), \+ rb_lookup(Q, _, Seen), D is C + N), New),
        list_to_heap(New, More),
        merge_heaps(Heap1, More, Heap),
        dijkstra(Heap, Seen, Goal, Cost, Path)
    ;   dijkstra(Heap1, Seen0, Goal, Cost, Path)
    ).

basin(P, Set) :-
    add_nb_set(P, Set, true),
    forall((next(P, Q, N), N < 8), ignore(basin(Q, Set))).

main :-
    prompt(_, ''),
    load(0),
    aggregate_all(max(X), cell(X, _, _), W),
    aggregate_all(max(Y), cell(_, Y, _), H),
    singleton_heap(Heap, 0, [0-0]), rb_empty(Seen),
    dijkstra(Heap, Seen, W-H, Cost, Path),
    cost(W-H, Tabled),
    print(Cost = Tabled), nl,
    list_to_ord_set(Path, On),
    forall(between(0, H, Y),
           ( forall(cell(X, Y, N), (ord_memberchk(X-Y, On) -> write(N) ; put_char('.'))), nl )),
    empty_nb_set(Set), basin(0-0, Set), size_nb_set(Set, Size),
    findall(N, cell(_, _, N), Ns), msort(Ns, Sorted), clumped(Sorted, Counts),
    transpose_pairs(Counts, ByCount), last(ByCount, Times-Commonest),
    format("basin of ~w; ~w occurs ~w times~n", [Size, Commonest, Times]).
