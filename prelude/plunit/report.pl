% The wording of what library(plunit) reports.

:- module('$test_report', ['$test_message'//1]).

%!  '$test_message'(+Message)// is semidet.
%   The lines of the message plunit(Message).
'$test_message'(unit(Unit)) -->
    ['Testing ~q'-[Unit]].
'$test_message'(verdict(Test, Verdict)) -->
    subject(Test), [' '], verdict(Verdict), place(Test).
'$test_message'(ended(Test)) -->
    { Test = test(_, _, Place, _) },
    ['this ended '], subject(Test), [', '], at(Place).
'$test_message'(fixme(Test, Reason, Verdict)) -->
    subject(Test), [' (to fix: ~w) '-[Reason]], verdict(Verdict), place(Test).
'$test_message'(fixture(Name, Subject, Problem)) -->
    ['the ~w of '-[Name]], subject(Subject), [' '], verdict(Problem), place(Subject).
'$test_message'(blocked(Subject, Reason)) -->
    subject(Subject), [' is blocked: ~w'-[Reason]].
'$test_message'(summary([])) -->
    ['No tests to run'].
'$test_message'(summary([passed-Count])) -->
    !,
    (   { Count == 1 }
    ->  ['The test passed']
    ;   ['All ~D tests passed'-[Count]]
    ).
'$test_message'(summary([First|Others])) -->
    ['Tests: '], counts([First|Others]).
'$test_message'(wrong_end(Unit, Open)) -->
    ['end_tests(~q) does not match begin_tests(~q)'-[Unit, Open]].
'$test_message'(not_begun(Unit)) -->
    ['end_tests(~q) has no begin_tests(~q) before it'-[Unit, Unit]].
'$test_message'(not_ended(Unit)) -->
    ['begin_tests(~q) has no end_tests(~q) after it'-[Unit, Unit]].

subject(unit(Unit)) -->
    ['unit ~q'-[Unit]].
subject(test(Unit, Name, _, Bindings)) -->
    ['test ~q:~q'-[Unit, Name]],
    (   { Bindings == [] }
    ->  []
    ;   [' for '], value(Bindings)
    ).

place(unit(_)) --> [].
place(test(_, _, Place, _)) --> [nl, '  '], at(Place).

at(File:Line) -->
    { working_directory(Folder, Folder), ( atom_concat(Folder, Shown, File) -> true ; Shown = File ) },
    ['at ~w:~w'-[Shown, Line]].

verdict(passed) --> [passed].
verdict(running) --> ['is running'].
verdict(failed) --> [failed].
verdict(assertion_failed) --> ['made a false assertion'].
verdict(succeeded) --> ['succeeded, but should fail'].
verdict(left_choice_point) --> ['passed, but left a choice point; add the option `nondet` if that is intended'].
verdict(raised(Ball)) --> ['raised an exception'], exception(Ball).
verdict(check_failed(Check)) --> ['gave a wrong answer'], labelled(false, Check).
verdict(wrong_answer(Operator, Expected, Actual)) -->
    ['gave a wrong answer (compared with ~w)'-[Operator]], labelled(expected, Expected), labelled(actual, Actual).
verdict(no_exception(Expected)) -->
    ['succeeded, but should raise an exception'], labelled(expected, Expected).
verdict(wrong_exception(Expected, Ball)) -->
    ['raised the wrong exception'], labelled(expected, Expected), labelled(actual, Ball).
verdict(assertion(Reason, Goal)) -->
    verdict(assertion_failed), labelled(goal, Goal),
    (   { Reason == fail }
    ->  []
    ;   exception(Reason)
    ).

exception(Ball) -->
    (   { subsumes_term(error(_, _), Ball) }
    ->  { message_to_string(Ball, Text) },
        [nl, '  ~w'-[Text]]
    ;   labelled(ball, Ball)
    ).

labelled(Label, Value) -->
    { format(atom(Column), "  ~w:~t~12|", [Label]) },
    [nl, '~w'-[Column]],
    value(Value).

value(Term) -->
    { copy_term_nat(Term, Copy),
      numbervars(Copy, 0, _, [singletons(true)])
    },
    ['~W'-[Copy, [quoted(true), numbervars(true), portray(true), spacing(next_argument)]]].

counts([Kind-Count|Others]) -->
    (   { Kind == fixme }
    ->  ['~D to fix'-[Count]]
    ;   ['~D ~w'-[Count, Kind]]
    ),
    (   { Others == [] }
    ->  []
    ;   [', '], counts(Others)
    ).
