% Bryan, Tony and Sean are 6, 8 and 10 years old, in some order, and each has his own favourite among Batman, Superman
% and Spiderman. Bryan's is Spiderman. Tony's is not Superman. The youngest likes Spiderman, and the Superman fan is 8.
% How old is each boy, and whom does he like? This version deals out ages and heroes, then tests the clues.
%
% The puzzle is from the post "Solving a Logic Puzzle with Prolog".
%
%     ?- fans(BryanAge, TonyAge, SeanAge, BryanHero, TonyHero, SeanHero).

fans(BryanAge, TonyAge, SeanAge, BryanHero, TonyHero, SeanHero) :-
    permutation([6, 8, 10], [BryanAge, TonyAge, SeanAge]),
    permutation([batman, superman, spiderman], [BryanHero, TonyHero, SeanHero]),
    Boys = [BryanAge-BryanHero, TonyAge-TonyHero, SeanAge-SeanHero],
    BryanHero == spiderman,
    TonyHero \== superman,
    memberchk(6-spiderman, Boys),
    memberchk(8-superman, Boys).
