% Sets as lists without duplicates, sorted in the standard order of terms.

:- module(ordsets,
          [ is_ordset/1, list_to_ord_set/2, ord_empty/1, ord_seteq/2, ord_memberchk/2,
            ord_add_element/3, ord_insert/3, ord_del_element/3, ord_selectchk/3,
            ord_subset/2, ord_disjoint/2, ord_intersect/2, ord_intersect/3,
            ord_intersection/2, ord_intersection/3, ord_intersection/4,
            ord_subtract/3, ord_symdiff/3, ord_union/2, ord_union/3, ord_union/4
          ]).

%!  is_ordset(@Term) is semidet.
%   Term is a list in strictly ascending order.
is_ordset(Term) :-
    is_list(Term),
    (   Term = [First|Rest]
    ->  all_above(Rest, First)
    ;   true
    ).

all_above([], _).
all_above([X|Xs], Previous) :-
    Previous @< X,
    all_above(Xs, X).

%!  list_to_ord_set(+List, -Set) is det.
%   Set holds the elements of List.
list_to_ord_set(List, Set) :-
    sort(List, Set).

%!  ord_empty(?Set) is semidet.
%   Set has no elements.
ord_empty([]).

%!  ord_seteq(+Set1, +Set2) is semidet.
%   The two sets have the same elements.
ord_seteq(Set1, Set2) :-
    Set1 == Set2.

%!  ord_memberchk(+Element, +Set) is semidet.
%   Element is identical to a member of Set.
ord_memberchk(Element, [A|AfterA]) :-
    (   AfterA = [B, C, D|AfterD]
    ->  (   Element @> D
        ->  ord_memberchk(Element, AfterD)
        ;   Element @> B
        ->  ( Element == D -> true ; Element == C )
        ;   ( Element == B -> true ; Element == A )
        )
    ;   AfterA = [B|AfterB]
    ->  (   Element @> B
        ->  ord_memberchk(Element, AfterB)
        ;   ( Element == B -> true ; Element == A )
        )
    ;   Element == A
    ).

%!  ord_add_element(+Set0, +Element, -Set) is det.
%   Set is Set0 with Element.
ord_add_element([], Element, [Element]).
ord_add_element([X|Xs], Element, Set) :-
    (   X @< Element
    ->  Set = [X|More],
        ord_add_element(Xs, Element, More)
    ;   X == Element
    ->  Set = [X|Xs]
    ;   Set = [Element, X|Xs]
    ).

%!  ord_insert(+Set0, +Element, -Set) is det.
%   The same as ord_add_element/3.
ord_insert(Set0, Element, Set) :-
    ord_add_element(Set0, Element, Set).

%!  ord_del_element(+Set0, +Element, -Set) is det.
%   Set is Set0 without Element.
ord_del_element([], _, []).
ord_del_element([X|Xs], Element, Set) :-
    (   X @< Element
    ->  Set = [X|More],
        ord_del_element(Xs, Element, More)
    ;   X == Element
    ->  Set = Xs
    ;   Set = [X|Xs]
    ).

%!  ord_selectchk(+Element, ?Set, ?Others) is semidet.
%   Set is Others with Element, which Others lacks. One set must be known. Element may hold variables.
ord_selectchk(Element, Set, Others) :-
    (   is_list(Set)
    ->  take_in_order(Set, Element, Others)
    ;   must_be(list, Others),
        \+ ord_memberchk(Element, Others),
        ord_add_element(Others, Element, Set)
    ).

take_in_order([X|Xs], Element, Others) :-
    (   X @< Element
    ->  Others = [X|More],
        take_in_order(Xs, Element, More)
    ;   X = Element,
        Others = Xs
    ).

%!  ord_subset(+Part, +Whole) is semidet.
%   Every element of Part is in Whole.
ord_subset([], _).
ord_subset([X|Xs], [Y|Ys]) :-
    (   Y @< X
    ->  ord_subset([X|Xs], Ys)
    ;   X == Y,
        ord_subset(Xs, Ys)
    ).

%!  ord_intersect(+Set1, +Set2) is semidet.
%   The two sets have an element in common.
ord_intersect([X|Xs], [Y|Ys]) :-
    overlap(X, Xs, Y, Ys).

overlap(X, Xs, Y, Ys) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Xs = [Next|Rest],
        overlap(Next, Rest, Y, Ys)
    ;   Order == (>)
    ->  Ys = [Next|Rest],
        overlap(X, Xs, Next, Rest)
    ;   true
    ).

%!  ord_disjoint(+Set1, +Set2) is semidet.
%   The two sets have no element in common.
ord_disjoint(Set1, Set2) :-
    \+ ord_intersect(Set1, Set2).

%!  ord_intersect(+Set1, +Set2, -Common) is det.
%   The same as ord_intersection/3.
ord_intersect(Set1, Set2, Common) :-
    ord_intersection(Set1, Set2, Common).

%!  ord_intersection(+Sets, -Common) is semidet.
%   Common holds the elements that are in all of Sets. Fails if there are no sets.
ord_intersection(Sets, Common) :-
    must_be(list, Sets),
    Sets = [First|Rest],
    foldl(ord_intersection, Rest, First, Common).

%!  ord_intersection(+Set1, +Set2, -Common) is det.
%   Common holds the elements that are in both sets.
ord_intersection([], _, []).
ord_intersection([X|Xs], Set2, Common) :-
    common(Set2, X, Xs, Common).

common([], _, _, []).
common([Y|Ys], X, Xs, Common) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  common(Xs, Y, Ys, Common)
    ;   Order == (>)
    ->  common(Ys, X, Xs, Common)
    ;   Common = [X|More],
        ord_intersection(Xs, Ys, More)
    ).

%!  ord_intersection(+Set1, +Set2, -Common, -Only2) is det.
%   Common holds the elements of Set2 that are in Set1, and Only2 the others.
ord_intersection(Set1, Set2, Common, Only2) :-
    ord_intersection(Set1, Set2, Common),
    ord_subtract(Set2, Set1, Only2).

%!  ord_subtract(+Set, +Unwanted, -Others) is det.
%   Others holds the elements of Set that are not in Unwanted.
ord_subtract([], _, Others) => Others = [].
ord_subtract([X|Xs], Unwanted, Others) => without(Unwanted, X, Xs, Others).

without([], X, Xs, Others) => Others = [X|Xs].
without(Unwanted, X, Xs, Others), Unwanted = [Y|Ys] =>
    compare(Order, X, Y),
    (   Order == (<)
    ->  Others = [X|More],
        ord_subtract(Xs, Unwanted, More)
    ;   Order == (>)
    ->  without(Ys, X, Xs, Others)
    ;   ord_subtract(Xs, Ys, Others)
    ).

%!  ord_symdiff(+Set1, +Set2, -Difference) is det.
%   Difference holds the elements that are in just one of the two sets.
ord_symdiff(Set1, Set2, Difference) :-
    ord_subtract(Set1, Set2, Only1),
    ord_subtract(Set2, Set1, Only2),
    ord_union(Only1, Only2, Difference).

%!  ord_union(+Sets, -Union) is det.
%   Union holds the elements that are in any of Sets.
ord_union([], Union) => Union = [].
ord_union([Set], Union) => Union = Set.
ord_union([Set1, Set2|Sets], Union) =>
    unite_neighbours([Set1, Set2|Sets], Fewer),
    ord_union(Fewer, Union).

unite_neighbours([Set1, Set2|Sets], Fewer) =>
    Fewer = [Union|More],
    ord_union(Set1, Set2, Union),
    unite_neighbours(Sets, More).
unite_neighbours(Sets, Fewer) =>
    must_be(list, Sets),
    Fewer = Sets.

%!  ord_union(+Set1, +Set2, -Union) is det.
%   Union holds the elements that are in either set.
ord_union([], Set2, Union) => Union = Set2.
ord_union([X|Xs], Set2, Union) => unite(Set2, X, Xs, Union).

unite([], X, Xs, Union) => Union = [X|Xs].
unite([Y|Ys], X, Xs, Union) =>
    compare(Order, X, Y),
    (   Order == (<)
    ->  Union = [X|More],
        unite(Xs, Y, Ys, More)
    ;   Order == (>)
    ->  Union = [Y|More],
        unite(Ys, X, Xs, More)
    ;   Union = [X|More],
        ord_union(Xs, Ys, More)
    ).

%!  ord_union(+Set1, +Set2, -Union, -New) is det.
%   Union holds the elements of either set, and New those that only Set2 has.
ord_union(Set1, Set2, Union, New) :-
    ord_union(Set1, Set2, Union),
    ord_subtract(Set2, Set1, New).
