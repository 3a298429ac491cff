% Sorting by a comparison that the program supplies.

:- module(sort, [predsort/3, locale_sort/2]).

:- meta_predicate predsort(3, +, -).

%!  predsort(:Compare, +List, -Sorted) is semidet.
%   Sorts List by call(Compare, Order, A, B). Of two elements that are `=`, the later is dropped.
predsort(Compare, List, Sorted) :-
    must_be(list, List),
    length(List, Count),
    sort_first(Count, Compare, List, _, Result),
    Sorted = Result.

sort_first(Count, Compare, List, Rest, Sorted) :-
    (   Count > 2
    ->  Half is Count // 2,
        OtherHalf is Count - Half,
        sort_first(Half, Compare, List, Later, Front),
        sort_first(OtherHalf, Compare, Later, Rest, Back),
        merge(Front, Back, Compare, Sorted)
    ;   Count =:= 2
    ->  List = [A, B|Rest],
        call(Compare, Order, A, B),
        ordered_pair(Order, A, B, Sorted)
    ;   Count =:= 1
    ->  List = [A|Rest],
        Sorted = [A]
    ;   Sorted = []
    ).

ordered_pair(<, A, B, [A, B]).
ordered_pair(=, A, _, [A]).
ordered_pair(>, A, B, [B, A]).

merge(Front, Back, Compare, Merged) :-
    (   Front = [A|As], Back = [B|Bs]
    ->  call(Compare, Order, A, B),
        !,
        (   Order == (<)
        ->  Merged = [A|More],
            merge(As, Back, Compare, More)
        ;   Order == (=)
        ->  Merged = [A|More],
            merge(As, Bs, Compare, More)
        ;   Order = (>),
            Merged = [B|More],
            merge(Front, Bs, Compare, More)
        )
    ;   Front == []
    ->  Merged = Back
    ;   Merged = Front
    ).

%!  locale_sort(+Texts, -Sorted) is det.
%   Sorts Texts by their character codes, as the C locale does, keeping duplicates.
locale_sort(Texts, Sorted) :-
    map_list_to_pairs(atom_string, Texts, Pairs),
    keysort(Pairs, SortedPairs),
    pairs_values(SortedPairs, Sorted).
