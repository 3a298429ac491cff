% Lists of Key-Value pairs.

:- module(pairs,
          [ pairs_keys_values/3, pairs_keys/2, pairs_values/2,
            group_pairs_by_key/2, transpose_pairs/2, map_list_to_pairs/3
          ]).

:- meta_predicate map_list_to_pairs(2, +, -).

%!  pairs_keys_values(?Pairs, ?Keys, ?Values) is det.
%   Pairs has the keys Keys and the values Values. One of the three should be a list.
pairs_keys_values(Pairs, Keys, Values) :-
    (   nonvar(Pairs)
    ->  unzip(Pairs, Keys, Values)
    ;   nonvar(Keys)
    ->  zip_by_keys(Keys, Values, Pairs)
    ;   zip_by_values(Values, Keys, Pairs)
    ).

unzip([], [], []).
unzip([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    unzip(Pairs, Keys, Values).

zip_by_keys([], [], []).
zip_by_keys([Key|Keys], [Value|Values], [Key-Value|Pairs]) :-
    zip_by_keys(Keys, Values, Pairs).

zip_by_values([], [], []).
zip_by_values([Value|Values], [Key|Keys], [Key-Value|Pairs]) :-
    zip_by_values(Values, Keys, Pairs).

%!  pairs_keys(?Pairs, ?Keys) is det.
%   Keys holds the key of each pair.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :-
    pairs_keys(Pairs, Keys).

%!  pairs_values(?Pairs, ?Values) is det.
%   Values holds the value of each pair.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :-
    pairs_values(Pairs, Values).

%!  group_pairs_by_key(+Pairs, -Groups) is det.
%   Groups has a Key-Values pair for each run of neighbours with identical keys.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    values_of_run(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

values_of_run(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|More], Next == Key, Values = [Value|Later]
    ->  values_of_run(More, Key, Later, Rest)
    ;   Values = [],
        Rest = Pairs
    ).

%!  transpose_pairs(+Pairs, -Transposed) is det.
%   Transposed has each pair turned round, sorted by the new keys.
transpose_pairs(Pairs, Transposed) :-
    turn_round(Pairs, Turned),
    keysort(Turned, Transposed).

turn_round([], []).
turn_round([Key-Value|Pairs], [Value-Key|Turned]) :-
    turn_round(Pairs, Turned).

%!  map_list_to_pairs(:KeyOf, +List, -Pairs) is nondet.
%   Pairs has Key-Element for each element of List, where call(KeyOf, Element, Key).
map_list_to_pairs(KeyOf, List, Pairs) :-
    with_keys(List, KeyOf, Pairs).

with_keys([], _, []).
with_keys([Element|Rest], KeyOf, [Key-Element|Pairs]) :-
    call(KeyOf, Element, Key),
    with_keys(Rest, KeyOf, Pairs).
