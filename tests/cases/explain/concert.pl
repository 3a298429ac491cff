:- use_module(library(clpfd)).

% Who plays what? Each variable is a place on the stage.
band(Players) :-
    Players = [Ada, Bo, Cy],
    Instruments = [Drums, Flute, Harp],
    Groups = [Players, Instruments],

    % The harpist sits at one end,
    % as the harp needs room.
    (   Harp #= 1, Flute #\= 1, Drums #\= 1
    ;   Harp #= 3, Flute #\= 3, Drums #\= 3
    ),

    % Ada plays the harp, and sits left of Bo.
    Ada #= Harp,
    Ada #< Bo,

    Bo #\= Flute,   % Bo does not play the flute.
    Cy #< Ada,      % Cy sits left of Ada.

    append(Groups, Places),
    Places ins 1..3,
    maplist(all_distinct, Groups),
    search(Places).

search(Places) :- labeling([ff], Places).

% Ann comes first.
first(Row) :- nth1(1, Row, ann).
% Bob is in the row.
present(Row) :- member(bob, Row).
% Ann comes last, and only once.
final(Row) :- Row = [Front, _, ann], dif(Front, ann).

row(Row) :-
    length(Row, 3),
    first(Row),
    present(Row),
    final(Row).
