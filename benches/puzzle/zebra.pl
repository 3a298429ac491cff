% The zebra puzzle in plain Prolog: five houses, each h(Colour, Owner, Pet, Drink, Smoke).
zebra(Houses) :-
    length(Houses, 5),
    member(h(red, english, _, _, _), Houses),
    member(h(_, spaniard, dog, _, _), Houses),
    member(h(green, _, _, coffee, _), Houses),
    member(h(_, ukrainian, _, tea, _), Houses),
    nextto(h(ivory, _, _, _, _), h(green, _, _, _, _), Houses),
    member(h(_, _, snails, _, old_gold), Houses),
    member(h(yellow, _, _, _, kools), Houses),
    nth1(3, Houses, h(_, _, _, milk, _)),
    nth1(1, Houses, h(_, norwegian, _, _, _)),
    beside(h(_, _, _, _, chesterfields), h(_, _, fox, _, _), Houses),
    beside(h(_, _, _, _, kools), h(_, _, horse, _, _), Houses),
    member(h(_, _, _, juice, lucky_strike), Houses),
    member(h(_, japanese, _, _, parliaments), Houses),
    beside(h(_, norwegian, _, _, _), h(blue, _, _, _, _), Houses),
    member(h(_, _, zebra, _, _), Houses),
    member(h(_, _, _, water, _), Houses).

beside(One, Other, Houses) :- ( nextto(One, Other, Houses) ; nextto(Other, One, Houses) ).
