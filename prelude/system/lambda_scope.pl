% The scope of the variables of a lambda in a loaded clause.
%
% Once library(yall) is loaded, SWI-Prolog compiles each lambda that it can tell is a goal into a predicate, which shares
% only the variables of `{Free}/` with the clause. Programs rely on that, so here the others are renamed apart.

:- module('$lambda_scope', ['$scope_lambdas'/3]).

%!  '$scope_lambdas'(+Module, +Clause0, -Clause) is det.
%   Clause is Clause0 with fresh variables in each lambda that SWI-Prolog would compile.
'$scope_lambdas'(Module, Clause0, Clause) :-
    ( acyclic_term(Clause0) -> scoped_clause(Clause0, Module, Clause) ; Clause = Clause0 ).

scoped_clause((Head :- Body0), Module, Clause) => Clause = (Head :- Body), scoped(0, Module, Body0, Body).
scoped_clause((Head --> Body0), Module, Clause) => Clause = (Head --> Body), scoped_grammar(Module, Body0, Body).
scoped_clause((:- Body0), Module, Clause) => Clause = (:- Body), scoped(0, Module, Body0, Body).
scoped_clause((?- Body0), Module, Clause) => Clause = (?- Body), scoped(0, Module, Body0, Body).
scoped_clause((Head, Guard0 => Body0), Module, Clause) =>
    Clause = (Head, Guard => Body),
    scoped(0, Module, (Guard0, Body0), (Guard, Body)).
scoped_clause((Head => Body0), Module, Clause) => Clause = (Head => Body), scoped(0, Module, Body0, Body).
scoped_clause(Fact, _, Clause) => Clause = Fact.

scoped_grammar(Module, {Goal0}, Body) => Body = {Goal}, scoped(0, Module, Goal0, Goal).
scoped_grammar(Module, Body0, Body), is_control(Body0) =>
    mapargs(scoped_grammar(Module), Body0, Body).
scoped_grammar(Module, Body0, Body) => scoped(2, Module, Body0, Body).

is_control(Body) :-
    compound(Body),
    compound_name_arity(Body, Name, Arity),
    memberchk(Name/Arity, [(',')/2, (;)/2, ('|')/2, (->)/2, (*->)/2, (\+)/1]).

% Goal0 will be called with Extra more arguments.
scoped(_, _, Goal0, Goal), \+ compound(Goal0) => Goal = Goal0.
scoped(Extra, _, Module:Inner0, Goal), atom(Module) => Goal = Module:Inner, scoped(Extra, Module, Inner0, Inner).
scoped(0, Module, Variables^Inner0, Goal) => Goal = Variables^Inner, scoped(0, Module, Inner0, Inner).
scoped(Extra, Module, Goal0, Goal) =>
    compound_name_arguments(Goal0, Name, Arguments0),
    (   Arguments0 = [Head0, Body0|Given],
        callable(Body0),
        length(Given, Count),
        Supplied is Count + Extra,
        lambda_head(Name, Head0, Supplied, Free, Left)
    ->  copy_term_nat(Free-Head0-Body0, Free-Head-Body1),
        scoped(Left, Module, Body1, Body),
        Arguments = [Head, Body|Given]
    ;   length(Arguments0, Count),
        Arity is Count + Extra,
        known_specifiers(Module, Name, Arity, Specifiers)
    ->  foldl(scoped_argument(Module), Arguments0, Arguments, Specifiers, _)
    ;   Arguments = Arguments0
    ),
    compound_name_arguments(Goal, Name, Arguments).

% The body gets the Left of the Supplied arguments. With `>>`, the parameters must take them all.
lambda_head(>>, Head, Supplied, Free, 0) :-
    ( subsumes_term(_/_, Head) -> Head = Free/Parameters ; Free = {}, Parameters = Head ),
    is_free_term(Free),
    is_list(Parameters),
    length(Parameters, Supplied).
lambda_head(/, Free, Supplied, Free, Supplied) :- is_free_term(Free).

is_free_term(Free) :- nonvar(Free), ( Free = {} ; Free = {_} ).

scoped_argument(Module, Argument0, Argument, [Specifier|Specifiers], Specifiers) :-
    (   ( integer(Specifier) -> Extra = Specifier ; Specifier == (^), Extra = 0 )
    ->  scoped(Extra, Module, Argument0, Argument)
    ;   Argument = Argument0
    ).

% A predicate that would have to be autoloaded is not known to take goals, unless library(apply_macros) expands it.
known_specifiers(_, call, Arity, [Extra|Others]) :-
    !,
    Extra is Arity - 1,
    length(Others, Extra).
known_specifiers(Module, Name, Arity, Specifiers) :-
    Arity =< 1024,
    functor(Head, Name, Arity),
    (   Name == maplist,
        \+ current_predicate(Module:Name/Arity)
    ->  '$lambdas_compiled'(in_maplist),
        predicate_property(apply:Head, meta_predicate(Declared))
    ;   current_predicate(Module:Name/Arity),
        predicate_property(Module:Head, meta_predicate(Declared))
    ),
    Declared =.. [_|Specifiers].
