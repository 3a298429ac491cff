% Tabled execution. The tables are in Rust; this file runs the clauses that fill them.
%
% A new call runs its clauses to exhaustion. A call that meets a table still being filled is suspended: its
% continuation is kept as a consumer and resumed once for each answer. The oldest table of a group that depend on one
% another, the leader, resumes consumers until none has an answer left to see, and then completes the whole group.
%
% An answer is the list of the variables of the call, or Keys-Values when the predicate has aggregated arguments.
% A Goal here is filling(Table, Modes, Answer): the table that a running clause works for.

:- module('$tabling', [
    (table)/1, untable/1, tnot/1, not_exists/1, abolish_all_tables/0, abolish_private_tables/0,
    abolish_module_tables/1, abolish_table_subgoals/1, current_table/2, tabled_call/1, '$table_modes'/2
]).

:- meta_predicate
    table(:), untable(:), tnot(0), not_exists(0), tabled_call(0), abolish_table_subgoals(:), current_table(:, -).

:- dynamic
    tabled/3,       % tabled(Head, Module, Modes): Modes has an entry for each aggregated argument
    incremental/2.  % incremental(Head, Module)

%!  table(:Predicates) is det.
%   Remembers the answers of Predicates, given as Name/Arity, Name//Arity or a head of modes such as path(_, _, min).
table(Module:Specs) :-
    each_spec(Specs, Module, [], declare).

%!  untable(:Predicates) is det.
%   Makes Predicates ordinary again and drops their tables.
untable(Module:Specs) :-
    each_spec(Specs, Module, [], undeclare).

each_spec(Spec, _, _, _) :- var(Spec), !, instantiation_error(Spec).
each_spec(Module:Spec, _, Options, Action) :- !, must_be(atom, Module), each_spec(Spec, Module, Options, Action).
each_spec([], _, _, _) :- !.
each_spec([Spec|Specs], Module, Options, Action) :- !, each_spec((Spec, Specs), Module, Options, Action).
each_spec((Spec, Specs), Module, Options, Action) :-
    !,
    each_spec(Spec, Module, Options, Action),
    each_spec(Specs, Module, Options, Action).
each_spec(Spec as Given, Module, Options0, Action) :-
    !,
    table_options(Given, Options, Options0),
    each_spec(Spec, Module, Options, Action).
each_spec(Spec, Module, Options, Action) :-
    spec_pattern(Spec, Pattern),
    call(Action, Module, Pattern, Options).

spec_pattern(Name/Arity, Pattern) :- !, must_be(atom, Name), functor(Pattern, Name, Arity).
spec_pattern(Name//Visible, Pattern) :-
    !,
    must_be(nonneg, Visible),
    Arity is Visible + 2,
    spec_pattern(Name/Arity, Pattern).
spec_pattern(Pattern, Pattern) :- callable(Pattern), !.
spec_pattern(Spec, _) :- type_error(table_declaration, Spec).

table_options(Option) --> { var(Option) }, !, { instantiation_error(Option) }.
table_options((First, Second)) --> !, table_options(First), table_options(Second).
table_options(Option) --> { table_option(Option) }, !, [Option].
table_options(Option) --> { domain_error(table_option, Option) }.

table_option(Option) :-
    memberchk(Option, [ variant, subsumptive, incremental, opaque, monotonic, lazy, dynamic, shared, private,
                        max_answers(_), subgoal_abstract(_), answer_abstract(_)
                      ]).

declare(Module, Pattern, Options) :-
    Pattern =.. [Name|Declared],
    split_arguments(Declared, Module, Arguments, Keys, Values, Modes),
    Head =.. [Name|Arguments],
    undeclare(Module, Pattern, Options),
    (   memberchk(dynamic, Options)
    ->  functor(Head, Name, Arity),
        dynamic(Module:Name/Arity)
    ;   true
    ),
    (   Modes == []
    ->  Wrapper = call_tabled(Module:Head, Clauses)
    ;   split_arguments(Declared, Module, Opened, Keys, Free, _),
        General =.. [Name|Opened],
        Wrapper = call_moded(Module:Head, Clauses, Modes, Keys, Values, Module:General, Free)
    ),
    (   ( memberchk(incremental, Options) ; memberchk(monotonic, Options) )
    ->  '$wrap'(Module:Head, '$tabling':call_incremental(Wrapper), Clauses),
        assertz(incremental(Head, Module))
    ;   '$wrap'(Module:Head, '$tabling':Wrapper, Clauses)
    ),
    assertz(tabled(Head, Module, Modes)).

undeclare(Module, Pattern, _) :-
    functor(Pattern, Name, Arity),
    functor(Head, Name, Arity),
    (   retract(tabled(Head, Module, _))
    ->  '$unwrap'(Module:Head),
        retractall(incremental(Head, Module)),
        '$table_abolish'(Module:Head)
    ;   true
    ).

split_arguments([], _, [], [], [], []).
split_arguments([Declared|More], Module, [Argument|Arguments], Keys, Values, Modes) :-
    (   ( var(Declared) ; Declared == index ; Declared == (+) )
    ->  Keys = [Argument|OtherKeys],
        split_arguments(More, Module, Arguments, OtherKeys, Values, Modes)
    ;   mode(Declared, Module, Mode)
    ->  Values = [Argument|OtherValues],
        Modes = [Mode|OtherModes],
        split_arguments(More, Module, Arguments, Keys, OtherValues, OtherModes)
    ;   domain_error(tabled_mode, Declared)
    ).

mode(first, _, first).
mode(-, _, first).
mode(last, _, last).
mode(min, _, min).
mode(max, _, max).
mode(sum, _, sum).
mode(lattice(Spec), Module, lattice(Closure)) :- closure(Module:Spec, 3, Closure).
mode(po(Spec), Module, po(Closure)) :- closure(Module:Spec, 2, Closure).

closure(Qualified, Arity, Module:Name) :-
    strip_module(Qualified, Module, Spec),
    must_be(callable, Spec),
    (   Spec = Indicated/Arity
    ->  strip_module(Indicated, _, Name)
    ;   atom(Spec)
    ->  Name = Spec
    ;   functor(Spec, Name, Arity)
    ).

% Dependencies are not tracked: any change to the database drops every incremental table.
call_incremental(Wrapper) :-
    (   '$table_outdated'
    ->  forall(incremental(Head, Module), '$table_abolish'(Module:Head))
    ;   true
    ),
    call(Wrapper).

call_tabled(Call, Clauses) :-
    term_variables(Call, Answer),
    '$table_call'(Call, Answer, Status),
    proceed(Status, Clauses, [], Answer).

% Aggregated arguments are computed unbound, and then compared with what the caller gave.
call_moded(Call, Clauses, Modes, Keys, Values, General, Free) :-
    term_variables(Keys, Open),
    (   term_variables(Open-Values, Distinct),
        append(Open, Values, All),
        Distinct == All
    ->  '$table_call'(Call, Open-Values, Status),
        proceed(Status, Clauses, Modes, Open-Values)
    ;   call(General),
        Free = Values
    ).

proceed(answered, _, _, _).
proceed(incomplete(Table), _, _, Answer) :-
    shift_for_copy('$table_wait'(Table, Answer)).
proceed(new(Table), Clauses, Modes, Answer) :-
    setup_call_catcher_cleanup(true, fill(Clauses, filling(Table, Modes, Answer)), Exit, left(Exit, Table)),
    '$table_finish'(Table, Answer, Status),
    proceed(Status, _, _, Answer).

left(exit, _) :- !.
left(_, Table) :- '$table_abandon'(Table).

fill(Clauses, Goal) :-
    (   run(Clauses, Goal),
        fail
    ;   Goal = filling(Leader, _, _),
        '$table_next_consumer'(Leader, Consumer, consumer(Wanted, Continuation, Waiting)),
        run(resume(Consumer, Wanted, Continuation), Waiting),
        fail
    ;   true
    ).

resume(Consumer, Wanted, Continuation) :-
    '$table_next_answer'(Consumer, Wanted),
    call(Continuation).

% Succeeds only when the table can take no more answers, which is when a ground call has been proved.
run(Work, Goal) :-
    reset(Work, '$table_wait'(Source, Wanted), Continuation),
    Goal = filling(Table, Modes, Answer),
    (   Continuation \== 0
    ->  '$table_suspend'(Source, Table, consumer(Wanted, Continuation, Goal)),
        fail
    ;   Modes == []
    ->  '$table_add'(Table, Answer),
        Answer == []
    ;   aggregate_answer(Table, Modes, Answer),
        fail
    ),
    !.

aggregate_answer(Table, Modes, Keys-New) :-
    (   '$table_best'(Table, Keys, Keys-Old)
    ->  combine_all(Modes, Old, New, Best)
    ;   Best = New
    ),
    '$table_replace'(Table, Keys, Keys-Best),
    !.

combine_all([], [], [], []).
combine_all([Mode|Modes], [Old|Olds], [New|News], [Best|Bests]) :-
    combine(Mode, Old, New, Best),
    combine_all(Modes, Olds, News, Bests).

combine(first, Old, _, Old).
combine(last, _, New, New).
combine(min, Old, New, Best) :- ( New @< Old -> Best = New ; Best = Old ).
combine(max, Old, New, Best) :- ( New @> Old -> Best = New ; Best = Old ).
combine(sum, Old, New, Best) :- Best is Old + New.
combine(lattice(Join), Old, New, Best) :- call(Join, Old, New, Best).
combine(po(Better), Old, New, Best) :- ( call(Better, Old, New) -> Best = Old ; Best = New ).

%!  tnot(:Goal) is semidet.
%   The tabled Goal has no answer. Raises an error if Goal depends on this negation of itself.
tnot(Qualified) :-
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    (   '$table_modes'(Module:Goal, _)
    ->  not_exists(Module:Goal)
    ;   functor(Goal, Name, Arity),
        permission_error(tnot, non_tabled_procedure, Name/Arity)
    ).

%!  not_exists(:Goal) is semidet.
%   As tnot/1, for a Goal that need not be tabled itself.
not_exists(Goal) :-
    Outcome = outcome(decided),
    \+ ( reset(Goal, '$table_wait'(_, _), Continuation),
         (   Continuation == 0
         ->  true
         ;   nb_setarg(1, Outcome, suspended),
             fail
         )
       ),
    (   Outcome == outcome(decided)
    ->  true
    ;   throw(error(permission_error(tnot, unstratified_goal, Goal),
                    context(tnot/1, 'the goal depends on its own negation; well-founded semantics is not supported')))
    ).

%!  abolish_all_tables is det.
%   Forgets every tabled answer.
abolish_all_tables :-
    '$table_abolish'(_).

%!  abolish_private_tables is det.
%   The same as abolish_all_tables/0.
abolish_private_tables :-
    abolish_all_tables.

%!  abolish_module_tables(+Module) is det.
%   Forgets the answers of the tabled predicates of Module.
abolish_module_tables(Module) :-
    must_be(atom, Module),
    '$table_abolish'(Module:_).

%!  abolish_table_subgoals(:Goal) is det.
%   Forgets the answers of the tabled calls that unify with Goal.
abolish_table_subgoals(Goal) :-
    defined_as(Goal, Call),
    '$table_abolish'(Call).

%!  current_table(:Goal, -Table) is semidet.
%   A call that is a variant of Goal has a table. Table is that call.
current_table(Goal, Table) :-
    defined_as(Goal, Call),
    '$table_exists'(Call),
    copy_term(Call, Table).

defined_as(Qualified, Home:Goal) :-
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    (   \+ \+ tabled(Goal, Module, _)
    ->  Home = Module
    ;   predicate_property(Module:Goal, imported_from(From))
    ->  Home = From
    ;   Home = Module
    ).

%!  '$table_modes'(+Head, -Modes) is semidet.
%   Modes describes the aggregated arguments of the tabled predicate of Head.
'$table_modes'(Head, Modes) :-
    defined_as(Head, Module:Goal),
    functor(Goal, Name, Arity),
    functor(General, Name, Arity),
    tabled(General, Module, Found),
    !,
    Modes = Found.

%!  tabled_call(:Goal) is nondet.
%   Calls Goal as if its predicate were tabled.
tabled_call(Goal) :-
    ( tabled(call_for_table(_), _, _) -> true ; table(call_for_table/1) ),
    call_for_table(Goal).

call_for_table(Goal) :-
    call(Goal).
