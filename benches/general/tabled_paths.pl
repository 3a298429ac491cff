% The cheapest way through a grid, memoised over 100,000 subgoals, then reachability by left recursion.
% skip: gprolog gplc (no tabling)
:- table cheapest/3, reaches/2.

cheapest(0, 0, 0) :- !.
cheapest(X, Y, Cost) :-
    findall(Before, ( ( X > 0, U is X - 1, V = Y ; Y > 0, V is Y - 1, U = X ), cheapest(U, V, Before) ), Costs),
    min_list(Costs, Least),
    Cost is Least + (X * 31 + Y * 17) mod 10.

link(A, B) :- B is (A * 7 + 1) mod 50021.
link(A, B) :- B is (A + 13) mod 50021.

reaches(A, C) :- reaches(A, B), link(B, C).
reaches(A, B) :- link(A, B).

main :-
    cheapest(316, 316, Cost),
    aggregate_all(count, reaches(0, _), Count),
    writeln(Cost-Count).
