% Coinductive predicates, for cyclic terms: a call succeeds if it unifies with one that it is part of.

:- module(coinduction, [(coinductive)/1, op(1150, fx, coinductive)]).

:- meta_predicate coinductive(:).

:- dynamic declared/3.

%!  coinductive(:Indicators) is det.
%   As a directive before their clauses, makes predicates coinductive.
coinductive(Module:Indicators) :-
    must_be(ground, Indicators),
    (   Indicators = (First, Rest)
    ->  coinductive(Module:First),
        coinductive(Module:Rest)
    ;   is_list(Indicators)
    ->  forall(member(Indicator, Indicators), coinductive(Module:Indicator))
    ;   \+ source_location(_, _)
    ->  throw(error(context_error(nodirective, coinductive(Indicators)), _))
    ;   Indicators = Name/Arity
    ->  functor(Head, Name, Arity),
        declare(Module, Head)
    ;   type_error(predicate_indicator, Indicators)
    ).

declare(Module, Head) :-
    Head =.. [Name|Arguments],
    atom_concat(Name, ' coinductive', Hidden),
    Worker =.. [Hidden|Arguments],
    (   declared(_, _, _)
    ->  true
    ;   assertz((system:term_expansion(Clause, Renamed) :- coinduction:renamed(Clause, Renamed)))
    ),
    retractall(declared(Head, Module, _)),
    assertz(declared(Head, Module, Worker)),
    compile_aux_clauses([(Head :- coinduction:assuming(Module:Head, Module:Worker))]).

renamed(Clause, (Worker :- Body)) :-
    ( Clause = (Head :- Body) -> true ; Head = Clause, Body = true ),
    callable(Head),
    prolog_load_context(module, Module),
    declared(Head, Module, Worker).

assuming(Goal, Worker) :-
    ( nb_current('$coinduction', Ancestors) -> true ; Ancestors = [] ),
    (   member(Goal, Ancestors)
    *-> true
    ;   b_setval('$coinduction', [Goal|Ancestors]),
        call(Worker),
        b_setval('$coinduction', Ancestors)
    ).
