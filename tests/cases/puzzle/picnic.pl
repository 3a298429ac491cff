% Generate and test, with a predicate for each clue.
picnic(Table) :-
    Table = [[ava, A1, D1], [bo, A2, D2], [cy, A3, D3]],
    permutation([7, 8, 9], [A1, A2, A3]),
    permutation([cola, milk, tea], [D1, D2, D3]),
    clue(1, Table),
    clue(2, Table),
    clue(3, Table),
    clue(4, Table).

% The child with milk is younger than Ava.
clue(1, Table) :- member([_, Age, milk], Table), member([ava, Own, _], Table), Age < Own.
% Bo does not drink tea.
clue(2, Table) :- \+ member([bo, _, tea], Table).
% Cy is 9.
clue(3, Table) :- member([cy, 9, _], Table).
% The child who is 8 has cola.
clue(4, Table) :- member([_, 8, cola], Table).
