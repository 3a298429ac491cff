% Professor Popalop keeps one creature in each of nine boxes, set out three by three. There are three kinds: a hopple
% (h), a bungo (b), and a third kind (p) that is happy anywhere. A hopple needs another hopple beside it. A bungo needs
% a p beside it and will not live beside a hopple. Boxes that meet only at a corner are not beside each other.
% Given the creature in the top left box, fill the others so that there are as many bungos as possible.
%
% The puzzle is from the post "Solving Professor Popalop's puzzles in Prolog".
%
%     ?- challenge_best_solns(h, N, Cs).

% Creatures, row by row, is a happy filling that starts with First and has Most bungos, which no filling beats.
challenge_best_solns(First, Most, Creatures) :-
    once(( between(0, 9, Others),
           Most is 9 - Others,
           challenge(First, Most, _)
         )),
    challenge(First, Most, Creatures).

challenge(First, Bungos, Creatures) :-
    Creatures = [First|_],
    neighbours(Creatures, Neighbours),
    fill(Creatures, Bungos),
    maplist(happy, Creatures, Neighbours).

neighbours([A, B, C,
            D, E, F,
            G, H, I],
           [[B, D],    [A, C, E],    [B, F],
            [A, E, G], [B, D, F, H], [C, E, I],
            [D, H],    [E, G, I],    [F, H]]).

fill([], 0).
fill([Creature|Creatures], Bungos) :-
    member(Creature-Count, [p-0, h-0, b-1]),
    Left is Bungos - Count,
    Left >= 0,
    fill(Creatures, Left).

happy(p, _).
happy(h, Neighbours) :-
    memberchk(h, Neighbours).
happy(b, Neighbours) :-
    memberchk(p, Neighbours),
    \+ memberchk(h, Neighbours).
