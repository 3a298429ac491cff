% Directed graphs without weights. A graph is an ordered list of Vertex-Neighbours pairs,
% where Neighbours is an ordered set.

:- module(ugraphs,
          [ vertices_edges_to_ugraph/3, vertices/2, edges/2, neighbours/3, neighbors/3,
            add_vertices/3, del_vertices/3, add_edges/3, del_edges/3,
            transpose_ugraph/2, complement/2, compose/3, ugraph_union/3, connect_ugraph/3,
            reachable/3, transitive_closure/2, top_sort/2, top_sort/3
          ]).

%!  vertices_edges_to_ugraph(+Vertices, +Edges, -Graph) is det.
%   Graph has the From-To pairs of Edges, their ends, and Vertices.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, SortedEdges),
    pairs_keys_values(SortedEdges, Froms, Tos),
    append([Vertices, Froms, Tos], Mentioned),
    sort(Mentioned, AllVertices),
    group_pairs_by_key(SortedEdges, Groups),
    with_neighbours(AllVertices, Groups, Graph).

with_neighbours([], _, []).
with_neighbours([Vertex|Vertices], Groups, [Vertex-Neighbours|Graph]) :-
    (   Groups = [From-Tos|Later], From == Vertex
    ->  Neighbours = Tos,
        with_neighbours(Vertices, Later, Graph)
    ;   Neighbours = [],
        with_neighbours(Vertices, Groups, Graph)
    ).

%!  vertices(+Graph, -Vertices) is det.
%   Vertices is the ordered set of the vertices of Graph.
vertices(Graph, Vertices) :-
    pairs_keys(Graph, Vertices).

%!  edges(+Graph, -Edges) is det.
%   Edges is the ordered set of the From-To edges of Graph.
edges(Graph, Edges) :-
    foldl(edges_from, Graph, Edges, []).

edges_from(From-Tos, Edges, Tail) :-
    foldl(edge(From), Tos, Edges, Tail).

edge(From, To, [From-To|Tail], Tail).

%!  neighbours(+Vertex, +Graph, -Neighbours) is semidet.
%   Neighbours are the vertices that Vertex has an edge to.
neighbours(Vertex, [From-Tos|Graph], Neighbours) :-
    (   From == Vertex
    ->  Neighbours = Tos
    ;   neighbours(Vertex, Graph, Neighbours)
    ).

%!  neighbors(+Vertex, +Graph, -Neighbours) is semidet.
%   The same as neighbours/3.
neighbors(Vertex, Graph, Neighbours) :-
    neighbours(Vertex, Graph, Neighbours).

%!  add_vertices(+Graph0, +Vertices, -Graph) is det.
%   Graph is Graph0 with Vertices.
add_vertices(Graph0, Vertices, Graph) :-
    vertices_edges_to_ugraph(Vertices, [], Added),
    ugraph_union(Graph0, Added, Graph).

%!  del_vertices(+Graph0, +Vertices, -Graph) is det.
%   Graph is Graph0 without Vertices and the edges that touch them.
del_vertices(Graph0, Vertices, Graph) :-
    vertices_edges_to_ugraph(Vertices, [], Unwanted),
    ord_list_to_assoc(Unwanted, Gone),
    convlist(remaining_vertex(Gone), Graph0, Graph).

remaining_vertex(Gone, Vertex-Neighbours0, Vertex-Neighbours) :-
    \+ is_key(Gone, Vertex),
    exclude(is_key(Gone), Neighbours0, Neighbours).

is_key(Assoc, Key) :-
    get_assoc(Key, Assoc, _).

%!  add_edges(+Graph0, +Edges, -Graph) is det.
%   Graph is Graph0 with Edges and their ends.
add_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph0, Added, Graph).

%!  del_edges(+Graph0, +Edges, -Graph) is det.
%   Graph is Graph0 without Edges. It keeps every vertex.
del_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Unwanted),
    ord_list_to_assoc(Unwanted, Gone),
    maplist(remaining_edges(Gone), Graph0, Graph).

remaining_edges(Gone, Vertex-Neighbours0, Vertex-Neighbours) :-
    successors(Gone, Vertex, Unwanted),
    ord_subtract(Neighbours0, Unwanted, Neighbours).

successors(Index, Vertex, Neighbours) :-
    (   get_assoc(Vertex, Index, Found)
    ->  Neighbours = Found
    ;   Neighbours = []
    ).

%!  ugraph_union(+Graph1, +Graph2, -Graph) is det.
%   Graph has the vertices and edges of both graphs.
ugraph_union(Graph1, Graph2, Graph) :-
    (   Graph1 = [V1-Ns1|Rest1], Graph2 = [V2-Ns2|Rest2]
    ->  (   V1 @< V2
        ->  Graph = [V1-Ns1|More],
            ugraph_union(Rest1, Graph2, More)
        ;   V1 @> V2
        ->  Graph = [V2-Ns2|More],
            ugraph_union(Graph1, Rest2, More)
        ;   ord_union(Ns1, Ns2, Ns),
            Graph = [V1-Ns|More],
            ugraph_union(Rest1, Rest2, More)
        )
    ;   Graph1 == []
    ->  Graph = Graph2
    ;   Graph2 == [],
        Graph = Graph1
    ).

%!  transpose_ugraph(+Graph, -Transposed) is det.
%   Transposed is Graph with every edge turned round.
transpose_ugraph(Graph, Transposed) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges),
    transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Transposed).

%!  complement(+Graph, -Complement) is det.
%   Complement has an edge between two different vertices just where Graph has none.
complement(Graph, Complement) :-
    vertices(Graph, Vertices),
    maplist(missing_edges(Vertices), Graph, Complement).

missing_edges(Vertices, Vertex-Neighbours, Vertex-Missing) :-
    ord_add_element(Neighbours, Vertex, Present),
    ord_subtract(Vertices, Present, Missing).

%!  compose(+Graph1, +Graph2, -Graph) is det.
%   Graph has an edge for each edge of Graph1 followed by one of Graph2.
compose(Graph1, Graph2, Graph) :-
    vertices(Graph2, Vertices2),
    add_vertices(Graph1, Vertices2, First),
    list_to_assoc(Graph2, Second),
    maplist(two_steps(Second), First, Graph).

two_steps(Second, Vertex-Middles, Vertex-Ends) :-
    maplist(successors(Second), Middles, Sets),
    ord_union(Sets, Ends).

%!  connect_ugraph(+Graph0, -Start, -Graph) is det.
%   Graph is Graph0 with a new first vertex, Start, that has an edge to every other.
connect_ugraph([], 0, []).
connect_ugraph([First-Neighbours|Rest], Start, [Start-Vertices, First-Neighbours|Rest]) :-
    vertices([First-Neighbours|Rest], Vertices),
    (   number(First)
    ->  Start is First - 1
    ;   Start = 0
    ).

%!  reachable(+Vertex, +Graph, -Vertices) is semidet.
%   Vertices is the ordered set of Vertex and all that paths from it reach.
reachable(Vertex, Graph, Vertices) :-
    list_to_assoc(Graph, Index),
    explore([Vertex], neighbours_in(Index), t, Seen),
    assoc_to_keys(Seen, Vertices).

neighbours_in(Index, Vertex, Neighbours) :-
    get_assoc(Vertex, Index, Neighbours).

explore([], _, Seen, Seen).
explore([Vertex|Waiting], Step, Seen0, Seen) :-
    (   is_key(Seen0, Vertex)
    ->  explore(Waiting, Step, Seen0, Seen)
    ;   call(Step, Vertex, Neighbours),
        put_assoc(Vertex, Seen0, seen, Seen1),
        append(Neighbours, Waiting, Next),
        explore(Next, Step, Seen1, Seen)
    ).

%!  transitive_closure(+Graph, -Closure) is det.
%   Closure has an edge wherever Graph has a path.
transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Index),
    maplist(path_ends(Index), Graph, Closure).

path_ends(Index, Vertex-Neighbours, Vertex-Ends) :-
    explore(Neighbours, successors(Index), t, Seen),
    assoc_to_keys(Seen, Ends).

%!  top_sort(+Graph, -Sorted) is semidet.
%   Sorted lists the vertices so that every edge points forward. Fails if Graph has a cycle.
top_sort(Graph, Sorted) :-
    top_sort(Graph, [], Sorted).

%!  top_sort(+Graph, ?Tail, -Sorted) is semidet.
%   Like top_sort/2, with Sorted ending in Tail.
top_sort(Graph, Tail, Sorted) :-
    transpose_ugraph(Graph, Incoming),
    same_length(Graph, Incoming),
    maplist(in_degree, Incoming, Degrees),
    convlist(is_source, Degrees, Sources),
    list_to_assoc(Graph, Index),
    ord_list_to_assoc(Degrees, Waiting),
    emit(Sources, Index, Waiting, Order),
    same_length(Graph, Order),
    append(Order, Tail, Sorted).

in_degree(Vertex-Predecessors, Vertex-Degree) :-
    length(Predecessors, Degree).

is_source(Vertex-0, Vertex).

emit([], _, _, []).
emit([Vertex|Ready0], Index, Waiting0, [Vertex|Order]) :-
    get_assoc(Vertex, Index, Neighbours),
    foldl(release, Neighbours, Ready0-Waiting0, Ready-Waiting),
    emit(Ready, Index, Waiting, Order).

release(Vertex, Ready0-Waiting0, Ready-Waiting) :-
    get_assoc(Vertex, Waiting0, Degree0),
    Degree is Degree0 - 1,
    put_assoc(Vertex, Waiting0, Degree, Waiting),
    (   Degree =:= 0
    ->  Ready = [Vertex|Ready0]
    ;   Ready = Ready0
    ).
