% Sets that are changed in place and keep their elements on backtracking.
% Elements are copies, and variants count as the same element.
%
% A set is nb_set(Buckets, Size).

:- module(nb_set,
          [ empty_nb_set/1, add_nb_set/2, add_nb_set/3, gen_nb_set/2, size_nb_set/2,
            nb_set_to_list/2
          ]).

%!  empty_nb_set(?Set) is semidet.
%   Set is a new set, or one with no elements.
empty_nb_set(Set) :-
    (   var(Set)
    ->  empty_buckets(31, Buckets),
        Set = nb_set(Buckets, 0)
    ;   size_nb_set(Set, 0)
    ).

empty_buckets(Capacity, Buckets) :-
    findall([], between(1, Capacity, _), Empty),
    compound_name_arguments(Buckets, buckets, Empty).

%!  add_nb_set(+Element, +Set) is det.
%   Adds Element to Set.
add_nb_set(Element, Set) :-
    add_nb_set(Element, Set, _).

%!  add_nb_set(+Element, +Set, ?New) is semidet.
%   Adds Element to Set. New is `true` if it was not there, and otherwise `false`.
add_nb_set(Element, Set, New) :-
    Set = nb_set(Buckets, Size0),
    functor(Buckets, _, Capacity),
    bucket(Buckets, Capacity, Element, Slot, Elements),
    (   has_variant(Elements, Element)
    ->  New = false
    ;   New = true,
        nb_setarg(Slot, Buckets, [Element|Elements]),
        Size is Size0 + 1,
        nb_setarg(2, Set, Size),
        (   Size > Capacity
        ->  grow(Set, Capacity)
        ;   true
        )
    ).

bucket(Buckets, Capacity, Element, Slot, Elements) :-
    variant_hash(Element, Hash),
    Slot is Hash mod Capacity + 1,
    arg(Slot, Buckets, Elements).

has_variant([First|Rest], Element) :-
    (   First =@= Element
    ->  true
    ;   has_variant(Rest, Element)
    ).

grow(Set, Capacity) :-
    elements(Set, Elements),
    Larger is Capacity * 4 + 1,
    empty_buckets(Larger, Buckets),
    maplist(place(Buckets, Larger), Elements),
    nb_setarg(1, Set, Buckets).

place(Buckets, Capacity, Element) :-
    bucket(Buckets, Capacity, Element, Slot, Elements),
    setarg(Slot, Buckets, [Element|Elements]).

elements(nb_set(Buckets, _), Elements) :-
    compound_name_arguments(Buckets, _, Lists),
    append(Lists, Elements).

%!  size_nb_set(+Set, -Size) is det.
%   Set has Size elements.
size_nb_set(nb_set(_, Size), Size).

%!  nb_set_to_list(+Set, -List) is det.
%   List holds the elements of Set, in the standard order of terms.
nb_set_to_list(Set, List) :-
    elements(Set, Elements),
    sort(Elements, List).

%!  gen_nb_set(+Set, ?Element) is nondet.
%   Element is in Set. Elements come in the standard order of terms.
gen_nb_set(Set, Element) :-
    nb_set_to_list(Set, List),
    member(Element, List).
