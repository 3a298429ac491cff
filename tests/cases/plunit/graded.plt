:- begin_tests(graded).

test(wrong, N == 2) :- len([a, b], N), writeln(noise).
test(false) :- len([], 0).
test(loops, timeout(0.2)) :- spin.
test(catches, timeout(0.2)) :- stubborn.
test(fills) :- length(_, 100000000).
test(halts) :- halt.
test(raises) :- product(3, _).
test(later, blocked(unwritten)) :- fail.
test(right, all(X == [1, 2])) :- member(X, [1, 2]).

:- end_tests(graded).
