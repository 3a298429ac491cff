:- begin_tests(options).
test(each, [forall(member(X-Y, [1-2, 2-4])), true(Double =:= Y)]) :- Double is X * 2, writeln(X).
test(variant, Term =@= f(_, _)) :- functor(Term, f, 2).
test(unifies, all(X = [_, b])) :- member(X, [a, b]).
test(context, error(type_error(_, _), _)) :- atom_length(f(x), _).
test(old_name, exception(ball)) :- throw(ball).
test(known_bug, fixme(later)) :- fail.
test(module) :- context_module(Module), writeln(Module).
test(rule) => helper(1).
:- end_tests(options).

:- begin_tests(wrong).
test(sum, Sum == 4) :-
    Sum is 1 + 2.
:- end_tests(wrong).

:- begin_tests(assertions).
test(goes_on) :- assertion(1 == 2), writeln(after).
:- end_tests(assertions).

:- begin_tests(skipped, [blocked(not_yet)]).
test(never) :- writeln(never).
:- end_tests(skipped).

:- begin_tests(own_helper).
helper(2).
test(shadows, X == 2) :- helper(X).
:- end_tests(own_helper).

helper(1).
