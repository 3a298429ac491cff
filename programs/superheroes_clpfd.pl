% Bryan, Tony and Sean are 6, 8 and 10 years old, in some order, and each has his own favourite among Batman, Superman
% and Spiderman. Bryan's is Spiderman. Tony's is not Superman. The youngest likes Spiderman, and the Superman fan is 8.
% How old is each boy, and whom does he like? Here each age and each hero is a variable that names a boy by his number,
% and the constraints settle them all with no search.
%
% The puzzle is from the post "Solving a Logic Puzzle with Prolog".
%
%     ?- main.

:- use_module(library(clpfd)).

boy(bryan, 1).
boy(tony, 2).
boy(sean, 3).

% Writes the boys who are 6, 8 and 10, and then the fans of Batman, Superman and Spiderman.
main :-
    Groups = [[AgedSix, AgedEight, _AgedTen], [_BatmanFan, SupermanFan, SpidermanFan]],
    maplist(one_boy_each, Groups),
    boy(bryan, Bryan),
    boy(tony, Tony),
    SpidermanFan #= Bryan,
    SupermanFan #\= Tony,
    SpidermanFan #= AgedSix,
    SupermanFan #= AgedEight,
    maplist(writeln, Groups).

one_boy_each(Group) :-
    Group ins 1..3,
    all_distinct(Group).
