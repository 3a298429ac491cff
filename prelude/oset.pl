% Old names for operations on ordered sets. New programs use library(ordsets).

:- module(oset,
          [ oset_is/1, oset_union/3, oset_int/3, oset_diff/3, oset_dunion/2, oset_dint/2,
            oset_addel/3, oset_delel/3, oset_power/2
          ]).

%!  oset_is(@Term) is semidet.
%   The same as is_ordset/1.
oset_is(Term) :- is_ordset(Term).

%!  oset_union(+Set1, +Set2, -Union) is det.
%   The same as ord_union/3.
oset_union(Set1, Set2, Union) :- ord_union(Set1, Set2, Union).

%!  oset_int(+Set1, +Set2, -Common) is det.
%   The same as ord_intersection/3.
oset_int(Set1, Set2, Common) :- ord_intersection(Set1, Set2, Common).

%!  oset_diff(+Set, +Unwanted, -Others) is det.
%   The same as ord_subtract/3.
oset_diff(Set, Unwanted, Others) :- ord_subtract(Set, Unwanted, Others).

%!  oset_dunion(+Sets, -Union) is det.
%   The same as ord_union/2.
oset_dunion(Sets, Union) :- ord_union(Sets, Union).

%!  oset_dint(+Sets, -Common) is semidet.
%   The same as ord_intersection/2.
oset_dint(Sets, Common) :- ord_intersection(Sets, Common).

%!  oset_addel(+Set0, +Element, -Set) is det.
%   The same as ord_add_element/3.
oset_addel(Set0, Element, Set) :- ord_add_element(Set0, Element, Set).

%!  oset_delel(+Set0, +Element, -Set) is det.
%   The same as ord_del_element/3.
oset_delel(Set0, Element, Set) :- ord_del_element(Set0, Element, Set).

%!  oset_power(+Set, -Subsets) is det.
%   Subsets is the ordered set of all subsets of Set.
oset_power(Set, [[]|NonEmpty]) :-
    non_empty_subsets(Set, NonEmpty).

non_empty_subsets([], []).
non_empty_subsets([X|Xs], Subsets) :-
    non_empty_subsets(Xs, Without),
    foldl(add_with(X), [[]|Without], Subsets, Without).

add_with(X, Subset, [[X|Subset]|Tail], Tail).
