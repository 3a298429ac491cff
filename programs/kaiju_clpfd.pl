% Four monsters, Chaosus, Gargatax, Stovore and Wazilla, are each attacking a city: Caracas, Glasgow, Santiago or
% Washington. They measure 350, 400, 450 and 500 feet, and look like an ant, a gorilla, a scorpion and a worm, in some
% order. The clues are beside the constraints below. Each size, city and shape is a variable that names a monster by
% its number.
%
% The puzzle is from the post "Solving a Logic Puzzle with Prolog".
%
%     ?- fans.

:- use_module(library(clpfd)).

% Writes the monsters by size, by city and by shape, in the orders given above.
fans :-
    [Chaosus, Gargatax, Stovore, Wazilla] = [1, 2, 3, 4],
    Groups = [ [Feet350, Feet400, Feet450, Feet500],
               [Caracas, Glasgow, Santiago, Washington],
               [Ant, Gorilla, Scorpion, Worm]
             ],
    maplist(one_monster_each, Groups),
    % The monster in Washington is the only one whose name and shape begin alike.
    only(Washington, [Gargatax-Gorilla, Stovore-Scorpion, Wazilla-Worm]),
    % The smallest monster is the only one whose name and city begin alike.
    only(Feet350, [Chaosus-Caracas, Gargatax-Glasgow, Stovore-Santiago, Wazilla-Washington]),
    Ant #= Chaosus #\/ Ant #= Feet400,              % The ant is Chaosus, or measures 400 feet.
    Glasgow #\= Feet350,                            % The smallest is not in Glasgow.
    Scorpion #= Caracas #\/ Scorpion #= Glasgow,    % The scorpion is in Caracas or Glasgow.
    Worm #= Feet350 #\/ Worm #= Feet450,            % The worm measures 350 or 450 feet.
    Caracas #= Stovore #\/ Worm #= Stovore,         % Stovore is in Caracas, or is the worm.
    Santiago #\= Gargatax,                          % Gargatax is not in Santiago,
    Feet500 #\= Gargatax,                           % and is not the largest.
    Scorpion #= Chaosus #\/ Scorpion #= Stovore,    % The scorpion is Chaosus or Stovore.
    append(Groups, Variables),
    label(Variables),
    maplist(writeln, Groups).

one_monster_each(Group) :-
    Group ins 1..4,
    all_distinct(Group).

% Of the pairs Monster-Trait, exactly one has a monster with its trait, and that monster is Chosen.
only(Chosen, Pairs) :-
    maplist(matches_if(Chosen), Pairs, Matches),
    sum(Matches, #=, 1).

matches_if(Chosen, Monster-Trait, Matches) :-
    Matches #<==> Trait #= Monster,
    Matches #<==> Chosen #= Monster.
