% Priority queues, as pairing heaps. The least priority in the standard order comes out first.
%
% A heap is heap(Tree, Size), and a tree is `nil` or t(Key, Priority, Children).

:- module(heaps,
          [ empty_heap/1, singleton_heap/3, is_heap/1, heap_size/2,
            add_to_heap/4, get_from_heap/4, delete_from_heap/4, merge_heaps/3,
            min_of_heap/3, min_of_heap/5, list_to_heap/2, heap_to_list/2
          ]).

%!  empty_heap(?Heap) is semidet.
%   Heap has no entries.
empty_heap(heap(nil, 0)).

%!  singleton_heap(?Heap, ?Priority, ?Key) is semidet.
%   Heap has the one entry Key, with Priority.
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%!  is_heap(@Term) is semidet.
%   Term is a heap in which no entry comes before its parent.
is_heap(Term) :-
    nonvar(Term),
    acyclic_term(Term),
    Term = heap(Tree, Size),
    (   Tree == nil
    ->  Size == 0
    ;   integer(Size),
        Size > 0,
        nonvar(Tree),
        Tree = t(_, Priority, _),
        is_tree_from(Priority, Tree)
    ).

is_tree_from(Least, Tree) :-
    nonvar(Tree),
    Tree = t(_, Priority, Children),
    Least @=< Priority,
    is_list(Children),
    maplist(is_tree_from(Priority), Children).

%!  heap_size(+Heap, -Size) is det.
%   Heap has Size entries.
heap_size(heap(_, Size), Size).

%!  add_to_heap(+Heap0, +Priority, ?Key, -Heap) is det.
%   Heap is Heap0 with the entry Key at Priority.
add_to_heap(heap(Tree0, Size0), Priority, Key, heap(Tree, Size)) :-
    meld(Tree0, t(Key, Priority, []), Tree),
    Size is Size0 + 1.

%!  merge_heaps(+Heap1, +Heap2, -Heap) is det.
%   Heap has the entries of both heaps.
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    meld(Tree1, Tree2, Tree),
    Size is Size1 + Size2.

meld(Tree1, Tree2, Tree) :-
    (   Tree1 = nil
    ->  Tree = Tree2
    ;   Tree2 = nil
    ->  Tree = Tree1
    ;   Tree1 = t(Key1, Priority1, Children1),
        Tree2 = t(Key2, Priority2, Children2),
        (   Priority1 @< Priority2
        ->  Tree = t(Key1, Priority1, [Tree2|Children1])
        ;   Tree = t(Key2, Priority2, [Tree1|Children2])
        )
    ).

%!  get_from_heap(+Heap0, ?Priority, ?Key, -Heap) is semidet.
%   Key has the least Priority in Heap0, and Heap is the rest.
get_from_heap(heap(t(Key, Priority, Children), Size0), Priority, Key, heap(Tree, Size)) :-
    meld_in_pairs(Children, Tree),
    Size is Size0 - 1.

meld_in_pairs([], nil).
meld_in_pairs([First|Others], Tree) :-
    (   Others = [Second|Rest]
    ->  meld(First, Second, Pair),
        meld_in_pairs(Rest, Later),
        meld(Pair, Later, Tree)
    ;   Tree = First
    ).

%!  delete_from_heap(+Heap0, ?Priority, +Key, -Heap) is semidet.
%   Heap is Heap0 without its first entry that matches Key and Priority.
delete_from_heap(Heap0, Priority, Key, Heap) :-
    get_from_heap(Heap0, Least, First, Rest0),
    (   Least-First = Priority-Key
    ->  Heap = Rest0
    ;   delete_from_heap(Rest0, Priority, Key, Rest),
        add_to_heap(Rest, Least, First, Heap)
    ).

%!  min_of_heap(+Heap, ?Priority, ?Key) is semidet.
%   Key has the least Priority in Heap.
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

%!  min_of_heap(+Heap, ?Priority1, ?Key1, ?Priority2, ?Key2) is semidet.
%   Key1 and Key2 are the first two entries of Heap.
min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%!  list_to_heap(+Pairs, -Heap) is det.
%   Heap has an entry for each Priority-Key in Pairs.
list_to_heap(Pairs, Heap) :-
    is_list(Pairs),
    foldl(add_pair, Pairs, heap(nil, 0), Heap).

add_pair(Priority-Key, Heap0, Heap) :-
    add_to_heap(Heap0, Priority, Key, Heap).

%!  heap_to_list(+Heap, -Pairs) is det.
%   Pairs holds the entries of Heap as Priority-Key, least priority first.
heap_to_list(Heap, Pairs) :-
    (   empty_heap(Heap)
    ->  Pairs = []
    ;   get_from_heap(Heap, Priority, Key, Rest),
        Pairs = [Priority-Key|More],
        heap_to_list(Rest, More)
    ).
