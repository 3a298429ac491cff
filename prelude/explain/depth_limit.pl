% call_with_depth_limit/3, as an interpreter, so that the engine need not count depth.
%
% Gauge is gauge(Limit, Deepest), where Deepest survives backtracking. A goal at level Limit + 1 fails.

:- module('$depth_limit', [call_with_depth_limit/3]).

:- meta_predicate call_with_depth_limit(0, +, -).

%!  call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%   Runs Goal at most Limit calls deep. Result is the depth used, or `depth_limit_exceeded` if the limit made it fail.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    Gauge = gauge(Limit, 0),
    (   call_cleanup(within(Gauge, 1, Goal), Finished = true),
        arg(2, Gauge, Deepest),
        nb_setarg(2, Gauge, 0),
        (   Finished == true
        ->  !
        ;   true
        ),
        Result is max(1, Deepest)
    ;   arg(2, Gauge, Deepest),
        Deepest > Limit,
        Result = depth_limit_exceeded
    ).

% Like call/1, a goal made of control constructs takes a level of its own.
within(Gauge, Level, Qualified) :-
    strip_module(Qualified, Module, Goal),
    must_be(callable, Goal),
    (   control(Goal)
    ->  reach(Gauge, Level),
        Below is Level + 1,
        opaque(Goal, Module, Below, Gauge)
    ;   predicate(Goal, Module, Level, Gauge)
    ).

within(Gauge, Level, Goal, A) :- extended(Gauge, Level, Goal, [A]).
within(Gauge, Level, Goal, A, B) :- extended(Gauge, Level, Goal, [A, B]).
within(Gauge, Level, Goal, A, B, C) :- extended(Gauge, Level, Goal, [A, B, C]).
within(Gauge, Level, Goal, A, B, C, D) :- extended(Gauge, Level, Goal, [A, B, C, D]).
within(Gauge, Level, Goal, A, B, C, D, E) :- extended(Gauge, Level, Goal, [A, B, C, D, E]).
within(Gauge, Level, Goal, A, B, C, D, E, F) :- extended(Gauge, Level, Goal, [A, B, C, D, E, F]).
within(Gauge, Level, Goal, A, B, C, D, E, F, G) :- extended(Gauge, Level, Goal, [A, B, C, D, E, F, G]).

extended(Gauge, Level, Qualified, Extra) :-
    strip_module(Qualified, Module, Closure),
    must_be(callable, Closure),
    Closure =.. Parts,
    append(Parts, Extra, All),
    Goal =.. All,
    within(Gauge, Level, Module:Goal).

control((_, _)).
control((_ ; _)).
control((_ -> _)).
control((_ *-> _)).
control(\+ _).
control(!).

reach(Gauge, Level) :-
    Gauge = gauge(Limit, Deepest),
    (   Level > Deepest
    ->  nb_setarg(2, Gauge, Level)
    ;   true
    ),
    Level =< Limit.

opaque(Body, Module, Level, Gauge) :-
    prolog_current_choice(Cut),
    body(Body, Module, Cut, Level, Gauge).

body(Goal, Module, _, Level, Gauge) :- var(Goal), !, within(Gauge, Level, Module:Goal).
body(!, _, Cut, _, _) :- !, prolog_cut_to(Cut).
body(Module:Goal, _, Cut, Level, Gauge) :- atom(Module), !, body(Goal, Module, Cut, Level, Gauge).
body((First, Second), Module, Cut, Level, Gauge) :-
    !,
    body(First, Module, Cut, Level, Gauge),
    body(Second, Module, Cut, Level, Gauge).
body((Either ; Or), Module, Cut, Level, Gauge) :-
    !,
    (   nonvar(Either), Either = (If -> Then)
    ->  ( opaque(If, Module, Level, Gauge) -> Next = Then ; Next = Or )
    ;   nonvar(Either), Either = (If *-> Then)
    ->  ( opaque(If, Module, Level, Gauge) *-> Next = Then ; Next = Or )
    ;   ( Next = Either ; Next = Or )
    ),
    body(Next, Module, Cut, Level, Gauge).
body((If -> Then), Module, Cut, Level, Gauge) :- !, body((If -> Then ; fail), Module, Cut, Level, Gauge).
body((If *-> Then), Module, Cut, Level, Gauge) :- !, body((If *-> Then ; fail), Module, Cut, Level, Gauge).
body(\+ Goal, Module, _, Level, Gauge) :- !, \+ opaque(Goal, Module, Level, Gauge).
body(Goal, _, _, _, _) :- takes_no_level(Goal), !, call(Goal).
body(Goal, Module, _, Level, Gauge) :- predicate(Goal, Module, Level, Gauge).

% SWI-Prolog compiles these into the clause that calls them.
takes_no_level(true).
takes_no_level(fail).
takes_no_level(_ = _).
takes_no_level(_ == _).
takes_no_level(_ \== _).
takes_no_level(var(_)).
takes_no_level(nonvar(_)).

predicate(Goal, Module, Level, Gauge) :-
    reach(Gauge, Level),
    Below is Level + 1,
    Names = [number_of_clauses, tabled, implementation_module, ssu, meta_predicate],
    ( '$predicate_properties'(Module:Goal, Names, Properties) -> true ; Properties = [] ),
    (   memberchk(number_of_clauses(_), Properties),
        \+ memberchk(tabled, Properties)
    ->  memberchk(implementation_module(Home), Properties),
        map_meta_arguments(Goal, Properties, qualify(Module), Head),
        prolog_current_choice(Cut),
        clause_body(Home:Head, Properties, Body),
        body(Body, Home, Cut, Below, Gauge)
    ;   map_meta_arguments(Goal, Properties, limit(Module, Gauge, Below), Limited),
        call(Module:Limited)
    ).

clause_body(Module:Goal, Properties, Body) :-
    (   memberchk(ssu, Properties)
    ->  (   functor(Goal, Name, Arity),
            functor(Head, Name, Arity),
            rule(Module:Head, (Left => Body)),
            (   Left = (Pattern, Guard)
            ->  true
            ;   Pattern = Left,
                Guard = true
            ),
            subsumes_term(Pattern, Goal),
            Pattern = Goal,
            call(Module:Guard)
        ->  true
        ;   existence_error(matching_rule, Module:Goal)
        )
    ;   '$clause'(Module:Goal, Body)
    ).

map_meta_arguments(Goal, Properties, Change, Changed) :-
    (   memberchk(meta_predicate(Declared), Properties)
    ->  Goal =.. [Name|Arguments],
        Declared =.. [_|Modes],
        maplist(Change, Modes, Arguments, New),
        Changed =.. [Name|New]
    ;   Changed = Goal
    ).

qualify(Module, Mode, Argument, Qualified) :-
    (   ( integer(Mode) ; memberchk(Mode, [:, ^, //]) )
    ->  strip_module(Module:Argument, Inner, Plain),
        Qualified = Inner:Plain
    ;   Qualified = Argument
    ).

limit(Module, Gauge, Level, Mode, Argument, Limited) :-
    (   Mode == (^), nonvar(Argument), Argument = Var^Goal
    ->  Limited = Var^Inner,
        limit(Module, Gauge, Level, Mode, Goal, Inner)
    ;   ( integer(Mode) ; Mode == (^) )
    ->  Limited = '$depth_limit':within(Gauge, Level, Module:Argument)
    ;   Mode == (//)
    ->  Limited = '$depth_limit':grammar_body(Gauge, Level, Module:Argument)
    ;   Limited = Argument
    ).

grammar_body(Gauge, Level, Module:Body, List, Rest) :-
    must_be(nonvar, Body),
    dcg_translate_rule((start --> Body), (start(List, Rest) :- Goal)),
    opaque(Goal, Module, Level, Gauge).
