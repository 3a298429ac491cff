% Put the digits 1 to 9 in a row so that each is one more than the one before. The constraints leave one value for each
% place, so there is nothing to search. Compare sequence_permutation.pl.
%
% The puzzle is from the post "Solving a Logic Puzzle with Prolog".
%
%     ?- time(findall(Digits, main(Digits), _)).

:- use_module(library(clpfd)).

main(Digits) :-
    length(Digits, 9),
    Digits ins 1..9,
    Digits = [First|Others],
    foldl(follows, Others, First, _),
    writeln(Digits).

follows(Digit, Previous, Digit) :-
    Digit #= Previous + 1.
