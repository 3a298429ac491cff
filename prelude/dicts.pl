% Lists of dicts, taken as the rows of a table.

:- module(dicts,
          [ dict_size/2, dict_keys/2, dicts_same_tag/2, dicts_same_keys/2, dicts_to_same_keys/3, dict_fill/4,
            dict_no_fill/3, dicts_join/3, dicts_join/4, dicts_slice/3, dicts_to_compounds/4
          ]).

:- use_module(library(apply), [convlist/3, foldl/4, maplist/2, maplist/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(ordsets), [ord_subtract/3, ord_union/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, map_list_to_pairs/3, pairs_keys/2, pairs_keys_values/3]).

:- meta_predicate dicts_to_same_keys(+, 3, -), dicts_to_compounds(?, +, 3, ?).

%!  dict_size(+Dict, -Count) is det.
%   Dict has Count keys.
dict_size(Dict, Count) :-
    must_be(dict, Dict),
    compound_name_arity(Dict, _, Arity),
    Count is Arity // 2.

%!  dict_keys(+Dict, -Keys) is det.
%   Keys is the ordered set of the keys of Dict.
dict_keys(Dict, Keys) :-
    dict_pairs(Dict, _, Pairs),
    pairs_keys(Pairs, Keys).

%!  dicts_same_tag(+Dicts, ?Tag) is semidet.
%   Each of Dicts has this Tag.
dicts_same_tag(Dicts, Tag) :- maplist(has_tag(Tag), Dicts).

has_tag(Tag, Dict) :- is_dict(Dict, Tag).

%!  dicts_same_keys(+Dicts, ?Keys) is semidet.
%   Each of Dicts has just the ordered set Keys.
dicts_same_keys(Dicts, Keys) :- maplist(has_keys(Keys), Dicts).

has_keys(Keys, Dict) :- dict_keys(Dict, Keys).

%!  dicts_to_same_keys(+Dicts, :OnEmpty, -Filled) is det.
%   Each of Filled has every key that one of Dicts has. call(OnEmpty, Key, Dict, Value) gives the missing values.
dicts_to_same_keys(Dicts, OnEmpty, Filled) :-
    maplist(dict_keys, Dicts, KeySets),
    ord_union(KeySets, Keys),
    maplist(filled(Keys, OnEmpty), Dicts, Filled).

filled(Keys, OnEmpty, Dict, Filled) :-
    dict_keys(Dict, Present),
    ord_subtract(Keys, Present, Missing),
    maplist(value_or(OnEmpty, Dict), Missing, Values),
    pairs_keys_values(Pairs, Missing, Values),
    put_dict(Pairs, Dict, Filled).

value_or(OnEmpty, Dict, Key, Value) :-
    ( get_dict(Key, Dict, Found) -> Value = Found ; call(OnEmpty, Key, Dict, Value) ).

%!  dict_fill(+Filler, +Key, +Dict, -Value) is det.
%   For OnEmpty: Value is a copy of Filler.
dict_fill(Filler, _, _, Value) :- copy_term(Filler, Value).

%!  dict_no_fill(+Key, +Dict, -Value) is det.
%   For OnEmpty: a missing key is an error.
dict_no_fill(Key, Dict, Value) :- '.'(Dict, Key, Value).

%!  dicts_join(+Key, +Dicts, -Joined) is semidet.
%   Merges the Dicts that have one value at Key. Fails if they disagree on another key.
dicts_join(Key, Dicts, Joined) :-
    by_key(Key, Dicts, Pairs),
    group_pairs_by_key(Pairs, Groups),
    maplist(merged_group, Groups, Joined).

by_key(Key, Dicts, Sorted) :-
    map_list_to_pairs(dict_no_fill(Key), Dicts, Pairs),
    keysort(Pairs, Sorted).

merged_group(_-[First|Others], Merged) :- foldl(merged, Others, First, Merged).

merged(Left, Right, Merged) :-
    Left >:< Right,
    put_dict(Left, Right, Merged).

%!  dicts_join(+Key, +Lefts, +Rights, -Joined) is semidet.
%   Merges each of Lefts with one of Rights that has its value at Key. Those with no partner stay as they are.
dicts_join(Key, Lefts, Rights, Joined) :-
    by_key(Key, Lefts, LeftPairs),
    by_key(Key, Rights, RightPairs),
    join(LeftPairs, RightPairs, Joined).

join([], Pairs, Dicts) :- !, pairs_keys_values(Pairs, _, Dicts).
join(Pairs, [], Dicts) :- !, pairs_keys_values(Pairs, _, Dicts).
join([LeftKey-Left|Lefts], [RightKey-Right|Rights], [Dict|Dicts]) :-
    (   LeftKey == RightKey
    ->  merged(Left, Right, Dict),
        join(Lefts, Rights, Dicts)
    ;   LeftKey @< RightKey
    ->  Dict = Left,
        join(Lefts, [RightKey-Right|Rights], Dicts)
    ;   Dict = Right,
        join([LeftKey-Left|Lefts], Rights, Dicts)
    ).

%!  dicts_slice(+Keys, +Dicts, -Slices) is det.
%   Slices are Dicts with only those Keys.
dicts_slice(Keys, Dicts, Slices) :-
    sort(Keys, Distinct),
    maplist(slice(Distinct), Dicts, Slices).

slice(Keys, Dict, Slice) :-
    must_be(dict, Dict),
    is_dict(Dict, Tag),
    convlist(entry(Dict), Keys, Pairs),
    dict_pairs(Slice, Tag, Pairs).

entry(Dict, Key, Key-Value) :- get_dict(Key, Dict, Value).

%!  dicts_to_compounds(?Dicts, +Keys, :OnEmpty, ?Compounds) is semidet.
%   Each compound has a dict's values at Keys, and its tag, or else `row`, as its name.
dicts_to_compounds(Dicts, Keys, OnEmpty, Compounds) :-
    maplist(dict_compound(Keys, OnEmpty), Dicts, Compounds).

dict_compound(Keys, OnEmpty, Dict, Compound) :-
    (   is_dict(Dict, Tag)
    ->  ( var(Tag) -> Name = row ; Name = Tag ),
        maplist(value_or(OnEmpty, Dict), Keys, Values),
        compound_name_arguments(Compound, Name, Values)
    ;   compound_name_arguments(Compound, Tag, Values),
        pairs_keys_values(Pairs, Keys, Values),
        dict_pairs(Dict, Tag, Pairs)
    ).
