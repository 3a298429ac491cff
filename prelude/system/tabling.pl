% Tabled execution. The tables are in Rust; this file runs the clauses that fill them.
%
% A new call runs its clauses to exhaustion. A call that meets a table still being filled is suspended: its
% continuation is kept as a consumer and resumed once for each answer. The oldest table of a group that depend on one
% another, the leader, resumes consumers until none has an answer left to see, and then completes the whole group.
%
% An answer is the list of the variables of the call, or Keys-Values when the predicate has aggregated arguments.
% A Goal here is filling(Table, Keeping, Answer): the table that a running clause works for. Keeping is [] to keep
% every answer, at_most(N), or the modes of the aggregated arguments.

:- module('$tabling', [
    (table)/1, untable/1, tnot/1, not_exists/1, abolish_all_tables/0, abolish_private_tables/0,
    abolish_module_tables/1, abolish_table_subgoals/1, current_table/2, tabled_call/1, '$table_modes'/2,
    '$table_properties'/2
]).

:- meta_predicate
    table(:), untable(:), tnot(0), not_exists(0), tabled_call(0), abolish_table_subgoals(:), current_table(:, -).

:- dynamic tabled/4.  % tabled(Head, Module, Modes, Options): Modes has an entry for each aggregated argument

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
    (   memberchk(Option, [max_answers(Limit), subgoal_abstract(Limit), answer_abstract(Limit)])
    ->  (   ( Limit == false ; integer(Limit), Limit >= 0 )
        ->  true
        ;   domain_error(nonneg_or_false, Limit)
        )
    ;   memberchk(Option, [variant, subsumptive, incremental, opaque, monotonic, lazy, (dynamic), shared, private])
    ).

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
    (   member(Option, Options),
        memberchk(Option, [incremental, monotonic])
    ->  '$declare_option'(Module:Head, Option),
        Incremental = true
    ;   Incremental = false
    ),
    (   limit(answer_abstract, Options, AnswerSize)
    ->  Work = '$tabling':small_answers(Module:Head, Clauses, AnswerSize)
    ;   Work = Clauses
    ),
    (   Modes == []
    ->  ( limit(max_answers, Options, Most) -> Keeping = at_most(Most) ; Keeping = [] ),
        Call = call_tabled(Module:Head, Work, Incremental, Keeping)
    ;   split_arguments(Declared, Module, Opened, Keys, Free, _),
        General =.. [Name|Opened],
        Call = call_moded(Module:Head, Work, Incremental, Modes, Values, Module:General, Free)
    ),
    (   limit(subgoal_abstract, Options, CallSize)
    ->  Wrapper = small_call(Module:Head, Arguments, CallSize, Call)
    ;   Wrapper = Call
    ),
    '$wrap'(Module:Head, '$tabling':Wrapper, Clauses),
    assertz(tabled(Head, Module, Modes, Options)).

limit(Name, Options, Limit) :-
    Option =.. [Name, Limit],
    memberchk(Option, Options),
    Limit \== false.

undeclare(Module, Pattern, _) :-
    functor(Pattern, Name, Arity),
    functor(Head, Name, Arity),
    (   retract(tabled(Head, Module, _, _))
    ->  '$unwrap'(Module:Head),
        ( predicate_property(Module:Head, dynamic) -> true ; '$declare_option'(Module:Head, opaque) ),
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

small_call(Call, Arguments, Size, Goal) :-
    check_sizes(Arguments, Size, max_table_subgoal_size, Call),
    call(Goal).

small_answers(Call, Clauses, Size) :-
    term_variables(Call, Answer),
    call(Clauses),
    check_sizes(Answer, Size, max_table_answer_size, Call).

check_sizes(Terms, Size, Tripwire, Module:Head) :-
    (   member(Term, Terms),
        '$has_more_compounds'(Term, Size)
    ->  functor(Head, Name, Arity),
        functor(General, Name, Arity),
        resource_error(tripwire(Tripwire, Module:General))
    ;   true
    ).

call_tabled(Call, Clauses, Incremental, Keeping) :-
    '$table_call'(Call, Answer, Status, Incremental, []),
    proceed(Status, Clauses, Keeping, Answer).

% Aggregated arguments are computed unbound, and then compared with what the caller gave.
call_moded(Call, Clauses, Incremental, Modes, Values, General, Free) :-
    '$table_call'(Call, Answer, Status, Incremental, Values),
    (   Status == false
    ->  call(General),
        Free = Values
    ;   proceed(Status, Clauses, Modes, Answer)
    ).

% The engine drops a new table if an exception leaves it before '$table_finish'/3.
proceed(answered, _, _, _).
proceed(incomplete(Table), _, _, Answer) :-
    shift_for_copy('$table_wait'(Table, Answer)).
proceed(new(Table), Clauses, Keeping, Answer) :-
    fill(Clauses, filling(Table, Keeping, Answer)),
    '$table_finish'(Table, Answer, Status),
    proceed(Status, _, _, Answer).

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

% Succeeds only when the table can take no more answers.
run(Work, Goal) :-
    Goal = filling(Table, Keeping, Answer),
    reset(Work, '$table_wait'(Source, Wanted), Continuation),
    (   Continuation \== 0
    ->  '$table_suspend'(Source, Table, consumer(Wanted, Continuation, Goal)),
        fail
    ;   Keeping == []
    ->  '$table_add'(Table, Answer)
    ;   keep(Keeping, Table, Answer)
    ),
    !.

keep(at_most(Most), Table, Answer) :-
    (   '$table_overflows'(Table, Answer, Most)
    ->  same_length(Answer, General),
        '$table_close'(Table, General)
    ;   '$table_add'(Table, Answer)
    ).
keep([Mode|Modes], Table, Answer) :-
    aggregate_answer(Table, [Mode|Modes], Answer),
    fail.

% Fails if the answer changes nothing.
aggregate_answer(Table, Modes, Keys-New) :-
    (   '$table_best'(Table, Keys, Keys-Old)
    ->  combine_all(Modes, Old, New, Best),
        Best \== Old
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
    (   \+ \+ tabled(Goal, Module, _, _)
    ->  Home = Module
    ;   predicate_property(Module:Goal, imported_from(From))
    ->  Home = From
    ;   Home = Module
    ).

%!  '$table_modes'(+Head, -Modes) is semidet.
%   Modes describes the aggregated arguments of the tabled predicate of Head.
'$table_modes'(Head, Modes) :-
    declaration(Head, Found, _),
    Modes = Found.

%!  '$table_properties'(+Head, -Properties) is semidet.
%   Properties has tabled(Option) for each option of the tabled predicate of Head.
'$table_properties'(Head, [tabled(Kind)|Properties]) :-
    declaration(Head, _, Options),
    ( memberchk(subsumptive, Options) -> Kind = subsumptive ; Kind = variant ),
    findall(tabled(Option),
            ( member(Option, Options), \+ memberchk(Option, [variant, subsumptive, opaque, lazy, (dynamic), private]) ),
            Properties).

declaration(Head, Modes, Options) :-
    defined_as(Head, Module:Goal),
    functor(Goal, Name, Arity),
    functor(General, Name, Arity),
    tabled(General, Module, Modes, Options),
    !.

%!  tabled_call(:Goal) is nondet.
%   Calls Goal as if its predicate were tabled.
tabled_call(Goal) :-
    ( tabled(call_for_table(_), _, _, _) -> true ; table(call_for_table/1) ),
    call_for_table(Goal).

call_for_table(Goal) :-
    call(Goal).
