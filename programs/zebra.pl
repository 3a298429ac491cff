% Five houses stand in a row. Each has its own colour, and its owner has a nationality, a pet, a drink and a brand of
% cigarettes that no other has. The clues are below. Who drinks water, and who owns the zebra?
% Each variable is the number of a house, from the left.
%
%     ?- zebra(WaterDrinker, ZebraOwner).

:- use_module(library(clpfd)).

zebra(WaterDrinker, ZebraOwner) :-
    Owners = [English, Spaniard, Ukrainian, Norwegian, Japanese],
    Groups = [ Owners,
               [Red, Green, Ivory, Yellow, Blue],
               [Dog, Snails, Fox, Horse, Zebra],
               [Coffee, Tea, Milk, Juice, Water],
               [OldGold, Kools, Chesterfields, LuckyStrike, Parliaments]
             ],
    append(Groups, Houses),
    Houses ins 1..5,
    maplist(all_different, Groups),
    English #= Red,
    Spaniard #= Dog,
    Coffee #= Green,
    Ukrainian #= Tea,
    Green #= Ivory + 1,     % The green house is just right of the ivory one.
    OldGold #= Snails,
    Kools #= Yellow,
    Milk #= 3,
    Norwegian #= 1,
    next_to(Chesterfields, Fox),
    next_to(Kools, Horse),
    LuckyStrike #= Juice,
    Japanese #= Parliaments,
    next_to(Norwegian, Blue),
    label(Houses),
    pairs_keys_values(Names, Owners, [english, spaniard, ukrainian, norwegian, japanese]),
    memberchk(Water-WaterDrinker, Names),
    memberchk(Zebra-ZebraOwner, Names).

next_to(House, Other) :-
    abs(House - Other) #= 1.
