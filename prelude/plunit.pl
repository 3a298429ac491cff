% Unit tests: collects the test/1,2 clauses between begin_tests/1 and end_tests/1, runs them and reports.
%
% A unit is a module, plunit_<Unit>, that sees the module around it. Each test becomes a clause of
% 'unit test'(Name, File:Line, Options, Body) and one of 'unit body'/2 there, so reloading the file replaces them.

:- module(plunit, [
    begin_tests/1, begin_tests/2, end_tests/1, run_tests/0, run_tests/1, run_tests/2, running_tests/0,
    set_test_options/1, load_test_files/1, current_test/5, current_test_unit/2, test_report/1
]).

:- autoload(library(plunit/files), ['$load_as_tested'/1, '$test_file'/1]).
:- autoload(library(plunit/report), ['$test_message'//1]).
:- autoload(library(system/io/messages), ['$report_unless_hooked'/3]).

:- meta_predicate begin_tests(:), begin_tests(:, +).

:- multifile system:term_expansion/2, prolog:assertion_failed/2, prolog:message//1.

:- dynamic
    unit/3,         % unit(Unit, Module, Options)
    open_unit/4,    % open_unit(Unit, Module, OuterModule, File), innermost first
    setting/1,
    running/1,      % running(Test), where Test is test(Unit, Name, Place, ForallBindings)
    verdict_given/1,
    outcome/2.      % outcome(Kind, Test)

%!  begin_tests(+Unit) is det.
%   Starts a unit: the test/1 and test/2 clauses up to end_tests/1 are its tests.
begin_tests(Unit) :-
    begin_tests(Unit, []).

%!  begin_tests(+Unit, +Options) is det.
%   As begin_tests/1, with the options setup(Goal), cleanup(Goal), condition(Goal) and blocked(Reason).
begin_tests(Qualified, Options) :-
    strip_module(Qualified, Outer, Unit),
    must_be(atom, Unit),
    must_be(list, Options),
    maplist(check_option(unit), Options),
    atom_concat(plunit_, Unit, Module),
    retractall(unit(Unit, _, _)),
    retractall(open_unit(Unit, _, _, _)),
    assertz(unit(Unit, Module, Options)),
    '$set_source_module'(Previous, Module),
    add_import_module(Module, Outer, start),
    loading_file(File),
    asserta(open_unit(Unit, Module, Previous, File)).

%!  end_tests(+Unit) is det.
%   Ends the unit that begin_tests/1 started.
end_tests(Unit) :-
    (   retract(open_unit(Open, _, Outer, _))
    ->  '$set_source_module'(_, Outer),
        (   Open == Unit
        ->  true
        ;   print_message(error, plunit(wrong_end(Unit, Open)))
        )
    ;   print_message(error, plunit(not_begun(Unit)))
    ).

loading_file(File) :-
    (   prolog_load_context(source, Source)
    ->  File = Source
    ;   File = user
    ).

system:term_expansion(Term, Clauses) :-
    open_unit(_, Module, _, _),
    nonvar(Term),
    prolog_load_context(module, Module),
    !,
    expand(Term, Module, Clauses).

expand(end_of_file, Module, _) :-
    !,
    loading_file(File),
    retract(open_unit(Unit, Module, Outer, File)),
    '$set_source_module'(_, Outer),
    print_message(warning, plunit(not_ended(Unit))),
    fail.
expand(Term, _, Clauses) :-
    test_clause(Term, Name, Given, Body),
    !,
    (   \+ tests_are_loaded
    ->  Clauses = []
    ;   test_options(Given, Options),
        (   source_location(File, Line)
        ->  Place = File:Line
        ;   Place = user:0
        ),
        flag('$plunit_tests', Number, Number + 1),
        shared_variables(Options, Body, Shared),
        Head = 'unit body'(Number, Shared),
        Clauses = [ (:- discontiguous(('unit test'/4, 'unit body'/2))),
                    'unit test'(Name, Place, Options, Head),
                    (Head :- Body)
                  ]
    ).

test_clause((Head :- Body), Name, Options, Body) :- nonvar(Head), test_head(Head, Name, Options).
test_clause((Head => Body), Name, Options, Body) :- nonvar(Head), test_head(Head, Name, Options).
test_clause(Head, Name, Options, true) :- test_head(Head, Name, Options).

test_head(test(Name), Name, []).
test_head(test(Name, Options), Name, Options).

tests_are_loaded :-
    \+ setting(load(never)),
    \+ ( setting(load(normal)), current_prolog_flag(optimise, true) ).

shared_variables(Options, Body, Shared) :-
    term_variables(Options, InOptions),
    term_variables(Body, InBody),
    include(occurs_among(InBody), InOptions, Both),
    Shared =.. [vars|Both].

occurs_among(Vars, Var) :-
    member(Other, Vars),
    Other == Var,
    !.

test_options(Given, Options) :-
    (   is_list(Given)
    ->  Listed = Given
    ;   Listed = [Given]
    ),
    maplist(standard_option, Listed, Options),
    include(expectation, Options, Expectations),
    (   Expectations = [_, _|_],
        member(Other, Expectations),
        Other \= true(_)
    ->  domain_error(compatible_test_options, Expectations)
    ;   true
    ).

standard_option(Given, Option) :-
    must_be(nonvar, Given),
    (   abbreviation(Given, Full)
    ->  Option = Full
    ;   check_option(test, Given),
        Option = Given
    ).

abbreviation(true, true(true)).
abbreviation(false, fail).
abbreviation(exception(Ball), throws(Ball)).
abbreviation(error(Formal), throws(error(Formal, _))).
abbreviation(error(Formal, Context), throws(error(Formal, Context))).
abbreviation(Comparison, true(Comparison)) :- comparison(Comparison, _, _, _).

comparison(Comparison, Operator, Actual, Expected) :-
    compound(Comparison),
    compound_name_arguments(Comparison, Operator, [Actual, Expected]),
    memberchk(Operator, [=, ==, =:=, =@=, \=, \==, =\=, \=@=, <, >, =<, >=, @<, @>, @=<, @>=]).

check_option(Where, Option) :-
    must_be(nonvar, Option),
    (   known_option(Where, Option)
    ->  true
    ;   atom_concat(Where, '_option', Domain),
        domain_error(Domain, Option)
    ).

known_option(_, setup(_)).
known_option(_, cleanup(_)).
known_option(_, condition(_)).
known_option(_, blocked(_)).
known_option(_, sto(_)).
known_option(_, timeout(_)).
known_option(_, occurs_check(_)).
known_option(unit, concurrent(_)).
known_option(test, nondet).
known_option(test, fixme(_)).
known_option(test, forall(_)).
known_option(test, Option) :- expectation(Option).

expectation(true(_)).
expectation(fail).
expectation(throws(_)).
expectation(all(Comparison)) :- compound(Comparison), functor(Comparison, _, 2).
expectation(set(Comparison)) :- compound(Comparison), functor(Comparison, _, 2).

%!  set_test_options(+Options) is det.
%   Sets load(always|never|normal), silent(Boolean) and timeout(Seconds). Other options are accepted.
set_test_options(Options) :-
    must_be(list(compound), Options),
    forall(member(Option, Options),
           ( functor(Option, Name, Arity),
             functor(Old, Name, Arity),
             retractall(setting(Old)),
             assertz(setting(Option))
           )).

%!  load_test_files(+Options) is det.
%   Loads the `.plt` file beside each loaded source file, into the module of that file.
load_test_files(_) :-
    forall('$test_file'(File), '$load_as_tested'(File)).

%!  current_test_unit(?Unit, ?Options) is nondet.
%   Unit is a loaded unit, begun with Options.
current_test_unit(Unit, Options) :-
    unit(Unit, _, Options).

%!  current_test(?Unit, ?Test, ?Line, ?Body, ?Options) is nondet.
%   Test is a loaded test of Unit.
current_test(Unit, Test, Line, Module:Body, Options) :-
    unit(Unit, Module, _),
    unit_test(Module, Test, _:Line, Options, Body).

unit_test(Module, Name, Place, Options, Body) :-
    current_predicate(Module:'unit test'/4),
    \+ predicate_property(Module:'unit test'(_, _, _, _), imported_from(_)),
    Module:'unit test'(Name, Place, Options, Body).

%!  run_tests is semidet.
%   Runs every unit and reports. Fails if a test fails.
run_tests :-
    findall(Unit, unit(Unit, _, _), Units),
    run_tests(Units).

%!  run_tests(+Tests) is semidet.
%   Runs Tests, which is a unit, Unit:Test, Unit:ListOfTests or a list of these.
run_tests(Tests) :-
    run_tests(Tests, []).

%!  run_tests(+Tests, +Options) is semidet.
%   As run_tests/1, where Options such as timeout(Seconds) apply to each test that does not give its own.
run_tests(Tests, Options) :-
    findall(Setting, setting(Setting), Settings),
    append(Options, Settings, Defaults),
    forget_outcomes,
    run_selected(Tests, Defaults),
    findall(Kind, ( outcome(Outcome, _), functor(Outcome, Kind, _) ), Kinds),
    msort(Kinds, Sorted),
    clumped(Sorted, Counts),
    (   memberchk(failed-_, Counts)
    ->  print_message(information, plunit(summary(Counts))),
        fail
    ;   progress(summary(Counts))
    ).

forget_outcomes :-
    retractall(outcome(_, _)),
    retractall(verdict_given(_)).

run_selected(Tests, Defaults) :-
    must_be(nonvar, Tests),
    (   is_list(Tests)
    ->  forall(member(Each, Tests), run_selected(Each, Defaults))
    ;   Tests = Unit:Names
    ->  run_unit(Unit, Names, Defaults)
    ;   run_unit(Tests, _, Defaults)
    ).

run_unit(Unit, Names, Defaults) :-
    (   unit(Unit, Module, Options)
    ->  append(Options, Defaults, Inherited),
        when_ready(unit(Unit), Module, Options, run_unit_tests(Unit, Module, Names, Inherited))
    ;   existence_error(unit_test, Unit)
    ).

run_unit_tests(Unit, Module, Names, Inherited) :-
    progress(unit(Unit)),
    forall(( selected(Names, Name), unit_test(Module, Name, Place, Options, Body) ),
           run_instances(test(Unit, Name, Place, _), Module, Options, Inherited, Body)).

selected(Names, Name) :-
    (   is_list(Names)
    ->  member(Name, Names)
    ;   Name = Names
    ).

run_instances(Test, Module, Options, Inherited, Body) :-
    Test = test(_, _, _, Bindings),
    Run = when_ready(Test, Module, Options, run_test(Test, Module, Options, Inherited, Body)),
    (   memberchk(forall(Generator), Options),
        \+ memberchk(blocked(_), Options)
    ->  term_variables(Generator, Bindings),
        guarded(forall(Module:Generator, Run), Ball, conclude(Test, Options, raised(Ball)))
    ;   Bindings = [],
        call(Run)
    ).

% Runs Goal between the setup and the cleanup of a unit or a test, unless that is blocked or its condition fails.
when_ready(Subject, Module, Options, Goal) :-
    (   memberchk(blocked(Reason), Options)
    ->  assertz(outcome(blocked, Subject)),
        progress(blocked(Subject, Reason))
    ;   fixture(condition, Subject, Module, Options),
        fixture(setup, Subject, Module, Options)
    ->  call_cleanup(once(Goal), ignore(fixture(cleanup, Subject, Module, Options)))
    ;   true
    ).

fixture(Name, Subject, Module, Options) :-
    Option =.. [Name, Goal],
    (   memberchk(Option, Options)
    ->  (   guarded(Module:Goal, Ball, true)
        ->  (   var(Ball)
            ->  true
            ;   fixture_problem(Name, Subject, raised(Ball))
            )
        ;   Name \== condition,
            fixture_problem(Name, Subject, failed)
        )
    ;   true
    ).

fixture_problem(Name, Subject, Problem) :-
    (   Name == cleanup
    ->  Kind = warning
    ;   Kind = error
    ),
    print_message(Kind, plunit(fixture(Name, Subject, Problem))),
    ( Kind == error -> assertz(outcome(failed, Subject)), assertz(verdict_given(Problem)) ; true ),
    fail.

% As catch/3, but a request to stop the program is not a test's own exception.
guarded(Goal, Ball, Recovery) :-
    catch(Goal, Ball, ( ( Ball == '$aborted' ; Ball = unwind(_) ) -> throw(Ball) ; Recovery )).

run_test(Test, Module, Options, Inherited, Body) :-
    append(Options, Inherited, All),
    copy_term(Options-Body, Unrun),
    setup_call_cleanup(asserta(running(Test)),
                       verdict(Options, All, Module, Module:Body, Verdict0),
                       once(retract(running(_)))),
    (   retract(outcome(assertion, _))
    ->  retractall(outcome(assertion, _)),
        Verdict = assertion_failed
    ;   Verdict = Verdict0
    ),
    conclude(Test, Options, Verdict),
    ( memberchk(on_verdict(Hook), Inherited) -> ignore(call(Hook, Verdict, Module, Unrun)) ; true ).

limited(Options, Body, Goal) :-
    (   memberchk(timeout(Seconds), Options),
        Seconds > 0
    ->  Timed = call_with_time_limit(Seconds, Body)
    ;   Timed = Body
    ),
    (   memberchk(occurs_check(Mode), Options)
    ->  current_prolog_flag(occurs_check, Old),
        Goal = setup_call_cleanup(set_prolog_flag(occurs_check, Mode), Timed, set_prolog_flag(occurs_check, Old))
    ;   Goal = Timed
    ).

% The limits are around the whole judgement, which may need every answer of the body.
verdict(Options, Limits, Module, Body, Verdict) :-
    limited(Limits, once(judge(Options, Module, Body, Verdict)), Goal),
    guarded(Goal, Ball, judge_exception(Options, Ball, Verdict)),
    !.

judge(Options, Module, Goal, Verdict) :-
    ( memberchk(all(Comparison), Options), Order = (=) ; memberchk(set(Comparison), Options), Order = sort ),
    !,
    Comparison =.. [Operator, Template, Listed],
    findall(Template, Goal, Found),
    call(Order, Found, Actual),
    call(Order, Listed, Expected),
    (   call(Module:Operator, Actual, Expected)
    ->  Verdict = passed
    ;   Verdict = wrong_answer(Operator, Expected, Actual)
    ).
judge(Options, Module, Goal, Verdict) :-
    call_cleanup(Goal, Finished = true),
    (   var(Finished)
    ->  Success = left_choice_point
    ;   Success = passed
    ),
    !,
    (   memberchk(fail, Options)
    ->  Verdict = succeeded
    ;   memberchk(throws(Expected), Options)
    ->  Verdict = no_exception(Expected)
    ;   member(true(Check), Options),
        \+ Module:Check
    ->  (   comparison(Check, Operator, Actual, Expected)
        ->  Verdict = wrong_answer(Operator, Expected, Actual)
        ;   Verdict = check_failed(Check)
        )
    ;   memberchk(nondet, Options)
    ->  Verdict = passed
    ;   Verdict = Success
    ).
judge(Options, _, _, Verdict) :-
    (   memberchk(fail, Options)
    ->  Verdict = passed
    ;   Verdict = failed
    ).

judge_exception(Options, Ball, Verdict) :-
    (   memberchk(throws(Expected), Options)
    ->  (   subsumes_term(Expected, Ball)
        ->  Verdict = passed
        ;   Verdict = wrong_exception(Expected, Ball)
        )
    ;   Verdict = raised(Ball)
    ).

conclude(Test, Options, Verdict) :-
    assertz(verdict_given(Verdict)),
    (   memberchk(fixme(Reason), Options)
    ->  assertz(outcome(fixme(Reason, Verdict), Test))
    ;   Verdict == passed
    ->  assertz(outcome(passed, Test))
    ;   Verdict == left_choice_point
    ->  assertz(outcome(passed, Test)),
        print_message(warning, plunit(verdict(Test, Verdict)))
    ;   assertz(outcome(failed, Test)),
        report_failure(Test, Verdict)
    ).

report_failure(_, assertion_failed) :- !.
report_failure(Test, raised(Ball)) :-
    ( subsumes_term(error(_, _), Ball) ; Ball == time_limit_exceeded ),
    !,
    message_to_string(plunit(ended(Test)), Title),
    '$report_unless_hooked'(error, plunit(verdict(Test, raised(Ball))), '$report_in_test'(Ball, Title)).
report_failure(Test, Verdict) :-
    print_message(error, plunit(verdict(Test, Verdict))).

% Inside a test a false assertion is reported, and the body goes on to its next one.
prolog:assertion_failed(Reason, Qualified) :-
    running(Test),
    !,
    strip_module(Qualified, _, Goal),
    assertz(outcome(assertion, Test)),
    print_message(error, plunit(verdict(Test, assertion(Reason, Goal)))).

progress(Message) :-
    (   setting(silent(true))
    ->  print_message(silent, plunit(Message))
    ;   print_message(informational, plunit(Message))
    ).

%!  running_tests is det.
%   Prints which test is running.
running_tests :-
    forall(running(Test), print_message(information, plunit(verdict(Test, running)))).

%!  test_report(+What) is det.
%   With `fixme`, prints how each test with that option did in the last run.
test_report(What) :-
    must_be(oneof([fixme]), What),
    forall(outcome(fixme(Reason, Verdict), Test), print_message(information, plunit(fixme(Test, Reason, Verdict)))).

prolog:message(plunit(Message)) --> '$test_message'(Message).
