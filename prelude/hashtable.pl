% Hash tables that are changed in place. Backtracking undoes the changes.
%
% A table is ht(Size, Capacity, Buckets), and each bucket is a list of Key-Value pairs.

:- module(hashtable,
          [ ht_new/1, ht_is_hashtable/1, ht_size/2, ht_get/3, ht_gen/3,
            ht_put/3, ht_put/5, ht_put_new/3, ht_update/4, ht_del/3, ht_keys/2, ht_pairs/2
          ]).

%!  ht_new(-Table) is det.
%   Table is a new, empty table.
ht_new(ht(0, 8, Buckets)) :-
    empty_buckets(8, Buckets).

empty_buckets(Capacity, Buckets) :-
    findall([], between(1, Capacity, _), Empty),
    compound_name_arguments(Buckets, buckets, Empty).

%!  ht_is_hashtable(@Term) is semidet.
%   Term is a table.
ht_is_hashtable(Term) :-
    nonvar(Term),
    Term = ht(Size, Capacity, Buckets),
    integer(Size),
    compound(Buckets),
    compound_name_arity(Buckets, buckets, Capacity).

%!  ht_size(+Table, -Size) is det.
%   Table has Size keys.
ht_size(ht(Size, _, _), Size).

%!  ht_get(+Table, +Key, -Value) is semidet.
%   Table maps Key to Value.
ht_get(Table, Key, Value) :-
    bucket(Table, Key, _, _, Pairs),
    value_in(Pairs, Key, Value).

bucket(ht(_, Capacity, Buckets), Key, Buckets, Slot, Pairs) :-
    (   var(Key)
    ->  instantiation_error(Key)
    ;   variant_hash(Key, Hash),
        Slot is Hash mod Capacity + 1,
        arg(Slot, Buckets, Pairs)
    ).

value_in([Here-Found|Pairs], Key, Value) :-
    (   Here == Key
    ->  Value = Found
    ;   value_in(Pairs, Key, Value)
    ).

take_pair([Pair|Pairs], Key, Value, Others) :-
    Pair = Here-Found,
    (   Here == Key
    ->  Value = Found,
        Others = Pairs
    ;   Others = [Pair|More],
        take_pair(Pairs, Key, Value, More)
    ).

%!  ht_gen(+Table, ?Key, ?Value) is nondet.
%   Table maps Key to Value. Keys come in no particular order.
ht_gen(ht(_, _, Buckets), Key, Value) :-
    arg(_, Buckets, Pairs),
    member(Key-Value, Pairs).

%!  ht_put(+Table, +Key, +Value) is det.
%   Makes Table map Key to Value.
ht_put(Table, Key, Value) :-
    ht_put(Table, Key, Value, _, _).

%!  ht_put(+Table, +Key, +Value, +Default, -Old) is det.
%   Like ht_put/3. Old is the value that Key had, or Default if Key is new.
ht_put(Table, Key, Value, Default, Old) :-
    bucket(Table, Key, Buckets, Slot, Pairs),
    (   take_pair(Pairs, Key, Found, Others)
    ->  Old = Found,
        setarg(Slot, Buckets, [Key-Value|Others])
    ;   Old = Default,
        setarg(Slot, Buckets, [Key-Value|Pairs]),
        count_new_key(Table)
    ).

count_new_key(Table) :-
    Table = ht(Size0, Capacity, _),
    Size is Size0 + 1,
    setarg(1, Table, Size),
    (   Size > Capacity
    ->  all_pairs(Table, Pairs),
        Larger is Capacity * 4,
        empty_buckets(Larger, Buckets),
        setarg(2, Table, Larger),
        setarg(3, Table, Buckets),
        maplist(place_pair(Table), Pairs)
    ;   true
    ).

place_pair(Table, Pair) :-
    Pair = Key-_,
    bucket(Table, Key, Buckets, Slot, Pairs),
    setarg(Slot, Buckets, [Pair|Pairs]).

all_pairs(ht(_, _, Buckets), Pairs) :-
    compound_name_arguments(Buckets, _, Lists),
    append(Lists, Pairs).

%!  ht_put_new(+Table, +Key, +Value) is semidet.
%   Like ht_put/3, but fails if Table has Key already.
ht_put_new(Table, Key, Value) :-
    bucket(Table, Key, Buckets, Slot, Pairs),
    \+ value_in(Pairs, Key, _),
    setarg(Slot, Buckets, [Key-Value|Pairs]),
    count_new_key(Table).

%!  ht_update(+Table, +Key, ?Old, +New) is semidet.
%   Table mapped Key to Old, and now maps it to New.
ht_update(Table, Key, Old, New) :-
    bucket(Table, Key, Buckets, Slot, Pairs),
    take_pair(Pairs, Key, Old, Others),
    setarg(Slot, Buckets, [Key-New|Others]).

%!  ht_del(+Table, +Key, -Value) is semidet.
%   Table mapped Key to Value, and now lacks Key.
ht_del(Table, Key, Value) :-
    bucket(Table, Key, Buckets, Slot, Pairs),
    take_pair(Pairs, Key, Value, Others),
    setarg(Slot, Buckets, Others),
    ht_size(Table, Size0),
    Size is Size0 - 1,
    setarg(1, Table, Size).

%!  ht_keys(+Table, -Keys) is det.
%   Keys holds the keys of Table, in ascending order.
ht_keys(Table, Keys) :-
    ht_pairs(Table, Pairs),
    pairs_keys(Pairs, Keys).

%!  ht_pairs(?Table, ?Pairs) is det.
%   Pairs holds the Key-Value pairs of Table, sorted by key. An unbound Table is made from Pairs.
ht_pairs(Table, Pairs) :-
    (   ht_is_hashtable(Table)
    ->  all_pairs(Table, Unsorted),
        keysort(Unsorted, Pairs)
    ;   must_be(list(pair), Pairs),
        ht_new(Table),
        maplist(put_pair(Table), Pairs)
    ).

put_pair(Table, Key-Value) :-
    ht_put(Table, Key, Value).
