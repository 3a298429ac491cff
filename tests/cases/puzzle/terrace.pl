% Clues of several goals, in sections, under a main/0 that prints every answer.
main :- street(Houses), report(Houses), fail.
main.

street(Houses) :-
    Houses = [h(1, _, _), h(2, _, _), h(3, _, _)],
    owners(Houses),
    pets(Houses).

owners(Houses) :-
    % Una lives left of Vic.
    member(h(U, una, _), Houses), member(h(V, vic, _), Houses), U < V,
    % Wes lives in the first house.
    member(h(1, wes, _), Houses),
    % Una has the cat.
    member(h(_, una, cat), Houses).

pets(Houses) :-
    % The dog lives just right of the cat.
    member(h(D, _, dog), Houses), member(h(C, _, cat), Houses), D =:= C + 1,
    % Someone has a newt.
    member(h(_, _, newt), Houses),
    % Vic has no newt.
    \+ member(h(_, vic, newt), Houses).

report(Houses) :- forall(member(House, Houses), writeln(House)).
