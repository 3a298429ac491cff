% The steps of `hopple --test`. Each is a query of its own, so that a test which halts or cannot be stopped ends no other.

:- module('$test_steps', ['$test_plan'/2, '$begin_unit'/2, '$end_unit'/1, '$run_test'/3, '$test_result'/1]).

:- use_module(library(explain/explanation)).
:- use_module(library(explain/findings)).
:- use_module(library(explain/text)).
:- use_module(library(plunit)).

:- dynamic explained/1.

% Plan is a list of Unit-Tests. A test is test(Number, Name, File, Line, Seconds, Expected).
'$test_plan'(Default, Plan) :-
    set_test_options([silent(true)]),
    findall(Unit-Tests, ( current_test_unit(Unit, _), findall(Test, planned(Unit, Default, Test), Tests) ), Plan).

planned(Unit, Default, test(Number, Text, File, Line, Seconds, Expected)) :-
    plunit:unit(Unit, Module, Inherited),
    plunit:unit_test(Module, Name, File:Line, Options, 'unit body'(Number, _)),
    format(string(Text), '~w', [Name]),
    ( ( member(timeout(Seconds), Options) ; member(timeout(Seconds), Inherited) ), Seconds > 0 -> true ; Seconds = Default ),
    expected(Options, Expected).

expected(Options, Text) :-
    (   memberchk(fail, Options)
    ->  Text = "false"
    ;   memberchk(throws(Ball), Options)
    ->  text(Ball, Text)
    ;   member(Option, Options),
        memberchk(Option, [true(Check), all(Check), set(Check)]),
        plunit:comparison(Check, _, _, Value)
    ->  text(Value, Text)
    ;   Text = "true"
    ).

text(Term, Text) :-
    copy_term_nat(Term, Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    format(string(Text), '~W', [Copy, [quoted(true), numbervars(true), spacing(next_argument), max_depth(200)]]).

% State is `ready`, or the outcome that all the unit's tests have.
'$begin_unit'(Unit, State) :-
    plunit:unit(Unit, Module, Options),
    start_afresh,
    (   memberchk(blocked(_), Options)
    ->  State = blocked
    ;   plunit:fixture(condition, unit(Unit), Module, Options),
        plunit:fixture(setup, unit(Unit), Module, Options)
    ->  State = ready
    ;   plunit:outcome(failed, _)
    ->  State = error
    ;   State = skipped
    ).

'$end_unit'(Unit) :-
    plunit:unit(Unit, Module, Options),
    ignore(plunit:fixture(cleanup, unit(Unit), Module, Options)).

start_afresh :-
    plunit:forget_outcomes,
    retractall(plunit:running(_)),
    retractall(explained(_)).

'$run_test'(Unit, Number, Seconds) :-
    start_afresh,
    plunit:unit(Unit, Module, Inherited),
    Body = 'unit body'(Number, _),
    once(plunit:unit_test(Module, Name, Place, Options, Body)),
    append(Inherited, [timeout(Seconds), on_verdict('$test_steps':explain)], Defaults),
    plunit:run_instances(test(Unit, Name, Place, _), Module, Options, Defaults, Body).

% Asks why the body fails, or why it does not give the answer that was expected.
explain(Verdict, Module, Options-Body) :-
    \+ explained(_),
    \+ memberchk(fixme(_), Options),
    (   Verdict == failed
    ;   Verdict = wrong_answer(Operator, _, _),
        memberchk(Operator, [=, ==, =:=, =@=]),
        member(true(Check), Options),
        Check =.. [Operator, Actual, Expected],
        var(Actual),
        ( Operator == (=:=) -> number(Expected) ; true ),
        Actual = Expected
    ),
    !,
    catch(explanation(query(Module:Body, none, []), [time(0.25)], Explanation), error(_, _), fail),
    arg(2, Explanation, Result),
    functor(Result, failure, _),
    without_edits_of_test(Explanation, Trimmed),
    mapsubterms(renamed, Trimmed, Shown),
    clause(Module:Body, Goals),
    findings(Module:Goals, Explanation, Findings),
    with_output_to(string(Text),
                   (   ( Verdict == failed -> true ; format("With the expected answer in its place:~n") ),
                       write_explanation(Shown),
                       write_findings(Findings)
                   )),
    assertz(explained(Text)).

% A test says what is right, so no change to it is suggested.
without_edits_of_test(explanation(Query, Result), explanation(Query, Trimmed)) :-
    Result =.. [failure, suspects(_, Kind, Suspects, State)|Rest],
    Trimmed =.. [failure, suspects(weak, Kind, Suspects, State)|Rest].

renamed(Text, "the test") :- string(Text), sub_string(Text, 0, _, _, "'unit body'").

% How the latest test did. Got is `none` if it gave what was expected, and Why if there is no explanation.
'$test_result'(result(Outcome, Got, Why)) :-
    ( explained(Why) -> true ; Why = none ),
    (   plunit:outcome(failed, _),
        plunit:verdict_given(Verdict),
        bad(Verdict, Outcome, Value)
    ->  text(Value, Got)
    ;   Got = none,
        (   member(Kind, [fixme(_, _), blocked, passed]),
            plunit:outcome(Kind, _)
        ->  functor(Kind, Outcome, _)
        ;   Outcome = skipped
        )
    ).

bad(failed, failed, false).
bad(succeeded, failed, true).
bad(assertion_failed, failed, assertion_failed).
bad(check_failed(Check), failed, \+ Check).
bad(wrong_answer(_, _, Actual), failed, Actual).
bad(no_exception(_), failed, true).
bad(wrong_exception(_, Ball), Outcome, Ball) :- ( Ball == time_limit_exceeded -> Outcome = timeout ; Outcome = failed ).
bad(raised(Ball), Outcome, Ball) :- ( Ball == time_limit_exceeded -> Outcome = timeout ; Outcome = error ).
