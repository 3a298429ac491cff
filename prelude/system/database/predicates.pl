% Asking about predicates, clauses, modules and loaded files.

:- module('$predicates',
          [ predicate_property/2, current_predicate/2, clause_property/2, rule/2, rule/3, module_property/2,
            source_file/1, source_file/2, set_prolog_stack/2, expects_dialect/1, version/0,
            copy_predicate_clauses/2
          ]).

:- autoload(library(system/tabling), ['$table_properties'/2]).

:- meta_predicate
    predicate_property(:, ?), current_predicate(?, :), rule(:, -), rule(:, -, ?), source_file(:, ?),
    copy_predicate_clauses(:, :).

%!  predicate_property(:Head, ?Property) is nondet.
%   The predicate of Head has Property, such as dynamic, built_in, defined or number_of_clauses(N).
predicate_property(Qualified, Property) :-
    split(Qualified, Module, Head),
    ( ( var(Module) ; var(Head) ) -> current_predicate(_, Module:Head) ; callable(Head) ),
    ( var(Property) -> true ; functor(Property, Name, _, _), Names = [Name] ),
    (   '$predicate_properties'(Module:Head, Names, Properties)
    ->  (   \+ Property \= tabled(_),
            memberchk(tabled, Properties),
            '$table_properties'(Module:Head, Options)
        ->  append(Properties, Options, All),
            ( ground(Property) -> memberchk(Property, All) ; member(Property, All) )
        ;   property(Property, Properties)
        )
    ;   Property == undefined
    ).

split(Qualified, Module, Head) :-
    strip_module(Qualified, Context, Plain),
    ( nonvar(Plain), Plain = Module:Head -> true ; Module = Context, Head = Plain ).

property(Property, Properties) :-
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

%!  current_predicate(?Name, :Head) is nondet.
%   Head is the most general goal of a defined predicate called Name.
current_predicate(Name, Qualified) :-
    split(Qualified, Module, Head),
    ( var(Head) -> true ; functor(Head, Name, Arity, _) ),
    current_predicate(Module:Name/Arity),
    ( var(Head) -> functor(Head, Name, Arity) ; true ).

%!  clause_property(+Reference, ?Property) is nondet.
%   The clause has Property: file(File), line_count(Line), fact, erased, predicate(Indicator) or module(Module).
clause_property(Reference, Property) :-
    '$clause_properties'(Reference, Properties),
    property(Property, Properties).

%!  rule(:Head, -Rule) is nondet.
%   Rule is a whole clause of the predicate of Head: a fact, a :- rule or a => rule.
rule(Head, Rule) :- rule(Head, Rule, _).

%!  rule(:Head, -Rule, ?Reference) is nondet.
%   Like rule/2, with the clause's Reference.
rule(Head, Rule, Reference) :-
    ( var(Reference) -> nth_clause(Head, _, Reference) ; true ),
    '$stored_clause'(Reference, _, Rule).

%!  copy_predicate_clauses(:From, :To) is det.
%   Adds the clauses of the predicate From to the dynamic predicate To, each given as Name/Arity.
copy_predicate_clauses(From, To) :-
    pi_head(From, FromModule:Old),
    pi_head(To, ToModule:New),
    Old =.. [_|Arguments],
    ( New =.. [_|Arguments] -> true ; domain_error(compatible_predicate, To) ),
    ( predicate_property(FromModule:Old, defined) -> true ; existence_error(procedure, From) ),
    dynamic(To),
    forall(clause(FromModule:Old, Body), assertz(FromModule:(ToModule:New :- Body))).

%!  module_property(?Module, ?Property) is nondet.
%   Module has Property: exports(List), exported_operators(List), file(File) or class(Class).
module_property(Module, Property) :-
    current_module(Module),
    '$module_properties'(Module, Properties),
    property(Property, Properties).

%!  source_file(?File) is nondet.
%   File is the absolute name of a file that has been loaded.
source_file(File) :- '$loaded'(File, _, _, _).

%!  source_file(:Head, ?File) is nondet.
%   File defines the predicate of Head.
source_file(Head, File) :- predicate_property(Head, file(File)).

%!  set_prolog_stack(+Stack, +Setting) is det.
%   limit(Bytes) sets the memory limit. The other settings only tune the collector, and have no effect.
set_prolog_stack(Stack, Setting) :-
    ( var(Stack) -> true ; must_be(oneof([local, global, trail]), Stack) ),
    must_be(compound, Setting),
    (   Setting = limit(Expression)
    ->  Bytes is integer(Expression),
        set_prolog_flag(stack_limit, Bytes)
    ;   functor(Setting, Name, _),
        ( memberchk(Name, [min_free, low, factor, spare]) -> true ; domain_error(stack_parameter, Name) )
    ).

%!  expects_dialect(+Dialect) is det.
%   Dialect is swi or iso. The emulations of other Prolog systems are not there, and asking for one is an error.
expects_dialect(Dialect) :-
    must_be(atom, Dialect),
    (   memberchk(Dialect, [bim, eclipse, hprolog, ifprolog, sicstus, sicstus4, xsb, yap])
    ->  throw(error(existence_error(dialect, Dialect), context(expects_dialect/1, 'Hopple follows SWI-Prolog only')))
    ;   true
    ).

%!  version is det.
%   Shows which version of Hopple this is.
version :-
    current_prolog_flag(hopple_version, Version),
    format(user_error, 'Hopple ~w~n', [Version]).
