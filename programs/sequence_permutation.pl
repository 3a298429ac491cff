% Put the digits 1 to 9 in a row so that each is one more than the one before. This version tests each of the 362,880
% orders in turn; sequence_clpfd.pl needs to test none.
%
% The puzzle is from the post "Solving a Logic Puzzle with Prolog".
%
%     ?- time(findall(Digits, main(Digits), _)).

main(Digits) :-
    numlist(1, 9, All),
    permutation(All, Digits),
    counts_up(Digits),
    writeln(Digits).

counts_up([_]).
counts_up([Digit, Next|Digits]) :-
    Next =:= Digit + 1,
    counts_up([Next|Digits]).
