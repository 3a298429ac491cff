% An exercise with its tests in the same file.
:- module(poker, [best_hands/2]).
:- use_module(library(apply), [maplist/3, include/3]).
:- use_module(library(error)).

card(Text, Rank-Suit) :-
    sub_string(Text, 0, _, 1, R), sub_string(Text, _, 1, 0, Suit),
    (   nth1(I, ["J", "Q", "K", "A"], R) -> Rank is 10 + I
    ;   number_string(Rank, R) -> must_be(between(2, 10), Rank)
    ;   domain_error(card, Text)
    ).

score(Hand, Class-Ranks) :-
    split_string(Hand, " ", "", Texts),
    maplist(card, Texts, Cards),
    pairs_keys_values(Cards, Rs, Suits),
    msort(Rs, Sorted), clumped(Sorted, Runs),
    predsort([O, R1-N1, R2-N2]>>compare(O, N2-R2, N1-R1), Runs, Ordered),
    pairs_keys_values(Ordered, Ranks0, Shape),
    ( Ranks0 == [14, 5, 4, 3, 2] -> Ranks = [5, 4, 3, 2, 1] ; Ranks = Ranks0 ),
    once(class(Shape, Ranks, Suits, Class)).

straight(Ranks) :- length(Ranks, 5), forall(nextto(A, B, Ranks), A =:= B + 1).
flush(Suits) :- list_to_set(Suits, [_]).

class(_, Rs, Ss, 8) :- straight(Rs), flush(Ss).
class([4, 1], _, _, 7).
class([3, 2], _, _, 6).
class(_, _, Ss, 5) :- flush(Ss).
class(_, Rs, _, 4) :- straight(Rs).
class(Shape, _, _, C) :- nth0(C, [[1, 1, 1, 1, 1], [2, 1, 1, 1], [2, 2, 1], [3, 1, 1]], Shape).

best_hands(Hands, Best) :-
    map_list_to_pairs(score, Hands, Scored),
    keysort(Scored, Sorted), group_pairs_by_key(Sorted, Groups),
    last(Groups, _-Best).

pending :- current_prolog_flag(argv, ['--all'|_]).

:- begin_tests(poker).

test(high_card, true(B == ["3S 4S 5D 6H JH"])) :- best_hands(["4D 5S 6S 8D 3C", "3S 4S 5D 6H JH"], B).
test(tie, [true(N =:= 2)]) :- best_hands(["3S 4S 5D 6H JH", "3H 4H 5C 6C JD"], B), length(B, N).
test(low_ace) :- best_hands(["2H 3C 4D 5D 6H", "4S AH 3S 2D 5H"], ["2H 3C 4D 5D 6H"]).
test(classes, forall(member(H-C, ["2S 4S 5S 6S 7S"-5, "4S 5H 4C 5D 4H"-6, "10D JD QD KD AD"-8]))) :-
    score(H, C-_).
test(bad_rank, error(type_error(_, 11))) :- card("11S", _).
test(bad_card, throws(error(domain_error(card, _), _))) :- card("XS", _).
test(no_hands, fail) :- best_hands([], _).
test(suits, all(S == ["S", "H"])) :- member(T, ["2S", "AH"]), card(T, _-S).
test(later, condition(pending)) :- fail.

:- end_tests(poker).
