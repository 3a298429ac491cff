% Maps from keys to values, as AVL trees ordered by the standard order of terms.
%
% A tree is `t` or t(Key, Value, Lean, Left, Right). Lean is < if Left is the deeper side,
% > if Right is, and - if they are equally deep. Lookup, insertion and deletion are builtins.

:- module(assoc,
          [ empty_assoc/1, is_assoc/1, list_to_assoc/2, ord_list_to_assoc/2,
            get_assoc/3, get_assoc/5, gen_assoc/3, min_assoc/3, max_assoc/3,
            put_assoc/4, del_assoc/4, del_min_assoc/4, del_max_assoc/4,
            assoc_to_list/2, assoc_to_keys/2, assoc_to_values/2, map_assoc/2, map_assoc/3
          ]).

:- meta_predicate
    map_assoc(1, ?),
    map_assoc(2, ?, ?).

%!  empty_assoc(?Assoc) is semidet.
%   Assoc has no keys.
empty_assoc(t).

%!  is_assoc(@Term) is semidet.
%   Term is an assoc: ordered and balanced.
is_assoc(Term) :-
    acyclic_term(Term),
    balanced_depth(Term, _),
    assoc_to_keys(Term, Keys),
    is_ordset(Keys).

balanced_depth(Tree, Depth) :-
    (   Tree == t
    ->  Depth = 0
    ;   nonvar(Tree),
        Tree = t(_, _, Lean, Left, Right),
        balanced_depth(Left, LeftDepth),
        balanced_depth(Right, RightDepth),
        abs(LeftDepth - RightDepth) =< 1,
        lean(LeftDepth, RightDepth, Lean, Depth)
    ).

lean(LeftDepth, RightDepth, Lean, Depth) :-
    Depth is max(LeftDepth, RightDepth) + 1,
    (   LeftDepth > RightDepth
    ->  Lean = (<)
    ;   LeftDepth < RightDepth
    ->  Lean = (>)
    ;   Lean = (-)
    ).

%!  list_to_assoc(+Pairs, -Assoc) is det.
%   Assoc holds the Key-Value pairs of Pairs. No key may occur twice.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    (   keys_ascend(Sorted)
    ->  from_sorted(Sorted, Assoc)
    ;   domain_error(unique_key_pairs, Pairs)
    ).

%!  ord_list_to_assoc(+Pairs, -Assoc) is det.
%   Like list_to_assoc/2, for pairs whose keys are in ascending order.
ord_list_to_assoc(Pairs, Assoc) :-
    must_be(list, Pairs),
    (   keys_ascend(Pairs)
    ->  from_sorted(Pairs, Assoc)
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

keys_ascend([]).
keys_ascend([Key-_|Pairs]) :-
    keys_above(Pairs, Key).

keys_above([], _).
keys_above([Key-_|Pairs], Previous) :-
    Previous @< Key,
    keys_above(Pairs, Key).

from_sorted(Pairs, Assoc) :-
    length(Pairs, Count),
    build(Count, Pairs, [], _, Assoc).

build(Count, Pairs, Rest, Depth, Tree) :-
    (   Count =:= 0
    ->  Rest = Pairs,
        Depth = 0,
        Tree = t
    ;   LeftCount is Count // 2,
        RightCount is Count - LeftCount - 1,
        Tree = t(Key, Value, Lean, Left, Right),
        build(LeftCount, Pairs, [Key-Value|Later], LeftDepth, Left),
        build(RightCount, Later, Rest, RightDepth, Right),
        lean(LeftDepth, RightDepth, Lean, Depth)
    ).

%!  get_assoc(+Key, +Assoc0, ?Old, -Assoc, ?New) is semidet.
%   Assoc0 maps Key to Old, and Assoc is the same but maps it to New.
get_assoc(Key, Assoc0, Old, Assoc, New) :-
    get_assoc(Key, Assoc0, Old),
    put_assoc(Key, Assoc0, New, Assoc).

%!  gen_assoc(?Key, +Assoc, ?Value) is nondet.
%   Assoc maps Key to Value. Keys come in ascending order.
gen_assoc(Key, Assoc, Value) :-
    (   ground(Key)
    ->  get_assoc(Key, Assoc, Value)
    ;   entry(Assoc, Key, Value)
    ).

entry(t, _, _) => fail.
entry(t(Here, Found, _, Left, Right), Key, Value) =>
    (   entry(Left, Key, Value)
    ;   Key = Here,
        Value = Found
    ;   entry(Right, Key, Value)
    ).

%!  min_assoc(+Assoc, -Key, -Value) is semidet.
%   Key is the smallest key of Assoc, and Value its value.
min_assoc(t, _, _) => fail.
min_assoc(t(Here, Found, _, Left, _), Key, Value) =>
    (   Left == t
    ->  Key = Here,
        Value = Found
    ;   min_assoc(Left, Key, Value)
    ).

%!  max_assoc(+Assoc, -Key, -Value) is semidet.
%   Key is the largest key of Assoc, and Value its value.
max_assoc(t, _, _) => fail.
max_assoc(t(Here, Found, _, _, Right), Key, Value) =>
    (   Right == t
    ->  Key = Here,
        Value = Found
    ;   max_assoc(Right, Key, Value)
    ).

%!  assoc_to_list(+Assoc, -Pairs) is det.
%   Pairs holds the Key-Value pairs of Assoc, in ascending order of key.
assoc_to_list(Assoc, Pairs) :-
    must_be(nonvar, Assoc),
    pairs(Assoc, Pairs, []).

pairs(t, Tail, Tail).
pairs(t(Key, Value, _, Left, Right), Pairs, Tail) :-
    pairs(Left, Pairs, [Key-Value|Later]),
    pairs(Right, Later, Tail).

%!  assoc_to_keys(+Assoc, -Keys) is det.
%   Keys holds the keys of Assoc, in ascending order.
assoc_to_keys(Assoc, Keys) :-
    must_be(nonvar, Assoc),
    keys(Assoc, Keys, []).

keys(t, Tail, Tail).
keys(t(Key, _, _, Left, Right), Keys, Tail) :-
    keys(Left, Keys, [Key|Later]),
    keys(Right, Later, Tail).

%!  assoc_to_values(+Assoc, -Values) is det.
%   Values holds the values of Assoc, in ascending order of key.
assoc_to_values(Assoc, Values) :-
    must_be(nonvar, Assoc),
    values(Assoc, Values, []).

values(t, Tail, Tail).
values(t(_, Value, _, Left, Right), Values, Tail) :-
    values(Left, Values, [Value|Later]),
    values(Right, Later, Tail).

%!  map_assoc(:Goal, +Assoc) is nondet.
%   Goal holds for each value of Assoc.
map_assoc(_, t) => true.
map_assoc(Goal, t(_, Value, _, Left, Right)) =>
    map_assoc(Goal, Left),
    call(Goal, Value),
    map_assoc(Goal, Right).

%!  map_assoc(:Goal, +Assoc0, ?Assoc) is nondet.
%   Assoc has the keys of Assoc0, with each value mapped by Goal.
map_assoc(_, t, Assoc) => Assoc = t.
map_assoc(Goal, t(Key, Value0, Lean, Left0, Right0), Assoc) =>
    Assoc = t(Key, Value, Lean, Left, Right),
    map_assoc(Goal, Left0, Left),
    call(Goal, Value0, Value),
    map_assoc(Goal, Right0, Right).
