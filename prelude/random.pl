% Random numbers, and random choices from lists. set_random/1 makes them repeatable.

:- module(random,
          [ random/1, random/3, random_between/3, maybe/0, maybe/1, maybe/2,
            random_member/2, random_select/3, random_permutation/2, random_perm2/4,
            random_subseq/3, random_numlist/4, randseq/3, randset/3,
            getrand/1, setrand/1
          ]).

%!  random(-Float) is det.
%   Float is a random number strictly between 0 and 1.
random(Float) :-
    Float is random_float.

%!  random(+Low, +High, -X) is det.
%   X is a random number from Low up to, but not including, High: an integer if both are.
random(Low, High, X) :-
    (   integer(Low), integer(High)
    ->  X is Low + random(High - Low)
    ;   must_be(number, Low),
        must_be(number, High),
        X is Low + (High - Low) * random_float
    ).

%!  random_between(+Low, +High, -X) is semidet.
%   X is a random integer from Low to High. Fails if High < Low.
random_between(Low, High, X) :-
    (   integer(Low), integer(High)
    ->  High >= Low,
        X is Low + random(High + 1 - Low)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

%!  maybe is semidet.
%   Succeeds half of the time.
maybe :-
    random(2) =:= 0.

%!  maybe(+Probability) is semidet.
%   Succeeds with that Probability.
maybe(Probability) :-
    must_be_probability(Probability),
    random_float < Probability.

must_be_probability(Probability) :-
    (   number(Probability), Probability >= 0, Probability =< 1
    ->  true
    ;   var(Probability)
    ->  instantiation_error(Probability)
    ;   type_error(between(0.0, 1.0), Probability)
    ).

%!  maybe(+K, +N) is semidet.
%   Succeeds K times out of N.
maybe(K, N) :-
    must_be(nonneg, K),
    must_be(nonneg, N),
    (   K =< N
    ->  random(N) < K
    ;   domain_error(not_less_than_zero, N-K)
    ).

%!  random_member(-X, +List) is semidet.
%   X is a random element of List. Fails if List is empty.
random_member(X, List) :-
    must_be(list, List),
    length(List, Length),
    Length > 0,
    Index is random(Length),
    nth0(Index, List, X).

%!  random_select(?X, ?List, ?Rest) is semidet.
%   X is a random element of List and Rest holds the others; or List is Rest with X put in at random.
random_select(X, List, Rest) :-
    (   is_list(List)
    ->  length(List, Places)
    ;   is_list(Rest)
    ->  length([X|Rest], Places)
    ;   must_be(list_or_partial_list, List),
        must_be(list, Rest)
    ),
    Places > 0,
    Index is random(Places),
    nth0(Index, List, X, Rest).

%!  random_permutation(?List, ?Shuffled) is det.
%   Shuffled holds the elements of List in a random order. Either list may be the known one.
random_permutation(List, Shuffled) :-
    (   is_list(List)
    ->  shuffle(List, Shuffled)
    ;   must_be(list_or_partial_list, List),
        must_be(list, Shuffled),
        shuffle(Shuffled, List)
    ).

shuffle(List, Shuffled) :-
    with_random_keys(List, Keyed),
    keysort(Keyed, Sorted),
    pairs_values(Sorted, Shuffled).

with_random_keys([], []).
with_random_keys([X|Xs], [Key-X|Keyed]) :-
    Key is random_float,
    with_random_keys(Xs, Keyed).

%!  random_perm2(?A, ?B, ?X, ?Y) is semidet.
%   X and Y are A and B in a random order.
random_perm2(A, B, X, Y) :-
    (   maybe
    ->  X = A, Y = B
    ;   X = B, Y = A
    ).

%!  random_subseq(?List, ?Chosen, ?Rest) is det.
%   Deals each element of List at random to Chosen or Rest; or merges those two at random into List.
random_subseq(List, Chosen, Rest) :-
    (   is_list(List)
    ->  deal(List, Dealt, Others),
        Chosen = Dealt,
        Rest = Others
    ;   length(Chosen, ChosenCount),
        length(Rest, RestCount),
        merge_at_random(ChosenCount, RestCount, Chosen, Rest, List)
    ).

deal([], [], []).
deal([X|Xs], Chosen, Rest) :-
    (   maybe
    ->  Chosen = [X|MoreChosen], deal(Xs, MoreChosen, Rest)
    ;   Rest = [X|MoreRest], deal(Xs, Chosen, MoreRest)
    ).

merge_at_random(XCount, YCount, Xs, Ys, List) :-
    (   XCount =:= 0
    ->  List = Ys
    ;   random(XCount + YCount) < XCount
    ->  Xs = [X|MoreXs], List = [X|More], Left is XCount - 1,
        merge_at_random(Left, YCount, MoreXs, Ys, More)
    ;   Ys = [Y|MoreYs], List = [Y|More], Left is YCount - 1,
        merge_at_random(XCount, Left, Xs, MoreYs, More)
    ).

%!  random_numlist(+Probability, +Low, +High, -List) is det.
%   List holds each integer from Low to High with that Probability, in order.
random_numlist(Probability, Low, High, List) :-
    must_be_probability(Probability),
    findall(N, ( between(Low, High, N), random_float < Probability ), List).

%!  randset(+K, +N, -Set) is semidet.
%   Set is an ordered list of K different random integers from 1 to N. Fails if K > N.
randset(K, N, Set) :-
    must_be(nonneg, K),
    must_be(integer, N),
    K =< N,
    (   K * 4 < N
    ->  draw_until_distinct(K, N, [], Set)
    ;   sweep(K, N, [], Set)
    ).

% When few are wanted, repeats are rare, so few rounds are needed.
draw_until_distinct(K, N, Drawn, Set) :-
    length(Drawn, Count),
    (   Count =:= K
    ->  Set = Drawn
    ;   Missing is K - Count,
        findall(X, ( between(1, Missing, _), X is 1 + random(N) ), All, Drawn),
        sort(All, Distinct),
        draw_until_distinct(K, N, Distinct, Set)
    ).

sweep(K, N, Drawn, Set) :-
    Below is N - 1,
    (   K =:= 0
    ->  Set = Drawn
    ;   random(N) < K
    ->  Left is K - 1,
        sweep(Left, Below, [N|Drawn], Set)
    ;   sweep(K, Below, Drawn, Set)
    ).

%!  randseq(+K, +N, -List) is semidet.
%   List holds K different random integers from 1 to N, in a random order. Fails if K > N.
randseq(K, N, List) :-
    randset(K, N, Set),
    shuffle(Set, List).

%!  getrand(-State) is det.
%   State is the state of the random number generator.
getrand(State) :-
    random_property(state(State)).

%!  setrand(+State) is det.
%   Returns the random number generator to a State from getrand/1.
setrand(State) :-
    set_random(state(State)).
