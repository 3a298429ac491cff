% Prints clauses and predicates as source text, in SWI-Prolog's layout.

:- module(prolog_listing, [listing/0, listing/1, listing/2, portray_clause/1, portray_clause/2, portray_clause/3]).

:- autoload(library(system/io/clause_layout), ['$print_clause'/4]).
:- autoload(library(system/tabling), ['$table_modes'/2]).

:- meta_predicate listing(:), listing(:, +), portray_clause(+, +, :).

%!  listing is det.
%   Prints every predicate of the module `user`.
listing :-
    listing(user:_).

%!  listing(:What) is det.
%   Prints the clauses of What: a name, Name/Arity, Name//Arity, a head to match, or a list of these.
listing(What) :-
    listing(What, []).

%!  listing(:What, +Options) is det.
%   As listing/1. With variable_names(generated), variables are called A, B, ... and not as in the source.
%   With source(true), clauses are shown as they were written, with the comments inside them.
listing(Qualified, Options) :-
    strip_module(Qualified, Module, What),
    (   var(What)
    ->  forall(( visible_head(Module, _, _, Head), home(Module:Head, Module) ),
               ( nl, list_predicate(Module:Head, Module, Options) ))
    ;   is_list(What)
    ->  forall(member(Each, What), listing(Module:Each, Options))
    ;   matching_heads(What, Module, Heads),
        forall(member(Head, Heads), ( list_predicate(Head, Module, Options), nl ))
    ).

% Looks in the module itself first, then in the libraries and the program's other modules.
matching_heads(What, Module, Heads) :-
    name_and_arity(What, Name, Arity, Head),
    (   (   Found = visible_head(Module, Name, Arity, Head),
            Where = Module
        ;   atom(Name),
            Found = library_head(Module, Name, Arity, Head),
            Where = Module
        ;   Found = ( module_property(Where, class(user)), visible_head(Where, Name, Arity, Head) )
        ),
        findall(Home:Head, ( Found, home(Where:Head, Home) ), All),
        All \== []
    ->  sort(All, Heads)
    ;   existence_error(procedure, What)
    ).

name_and_arity(Name/Arity, Name, Arity, _) :- !.
name_and_arity(Name//Visible, Name, Arity, _) :-
    !,
    (   var(Visible)
    ->  true
    ;   Arity is Visible + 2
    ).
name_and_arity(Name, Name, _, _) :- atom(Name), !.
name_and_arity(Head, Name, Arity, Head) :- compound(Head), !, functor(Head, Name, Arity).
name_and_arity(What, _, _, _) :- type_error(predicate_indicator, What).

visible_head(Module, Name, Arity, Head) :-
    current_predicate(Name, Module:Head),
    functor(Head, Name, Arity),
    \+ sub_atom(Name, 0, _, _, $).

library_head(Module, Name, Arity, Head) :-
    (   var(Arity)
    ->  between(0, 9, Arity)
    ;   true
    ),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, defined).

home(Module:Head, Home) :-
    (   predicate_property(Module:Head, imported_from(From))
    ->  Home = From
    ;   Home = Module
    ).

list_predicate(Module:Head, Context, Options) :-
    (   predicate_property(Module:Head, foreign)
    ->  functor(Head, Name, Arity),
        format("%   Foreign: ~q~n", [Module:Name/Arity])
    ;   list_declarations(Module:Head, Context),
        forall(stored_clause(Module:Head, Clause, Ref), list_clause(Clause, Ref, Module, Context, Options))
    ).

list_declarations(Module:Head, Context) :-
    functor(Head, Name, Arity),
    qualified(Module, Context, Name/Arity, Indicator),
    (   '$table_modes'(Module:Head, [_|_])
    ->  format("% tabled using answer subsumption~n")
    ;   true
    ),
    findall(Line, declaration(Module:Head, Indicator, Line), Lines),
    forall(member(Line, Lines), format(":- ~w.~n", [Line])),
    (   Lines == []
    ->  true
    ;   nl
    ).

declaration(Head, Indicator, Line) :-
    '$table_modes'(Head, []),
    format(string(Line), "table ~q as variant", [Indicator]).
declaration(Head, Indicator, Line) :-
    member(Property, [dynamic, multifile]),
    predicate_property(Head, Property),
    format(string(Line), "~w ~q", [Property, Indicator]).
declaration(Head, Indicator, Line) :-
    (   predicate_property(Head, meta_predicate(Modes))
    ->  format(string(Line), "meta_predicate ~q", [Modes])
    ;   predicate_property(Head, transparent),
        format(string(Line), "module_transparent ~q", [Indicator])
    ).

qualified(Module, Context, Term, Shown) :-
    (   ( Module == Context ; Module == system )
    ->  Shown = Term
    ;   Shown = Module:Term
    ).

stored_clause(Module:Head, Clause, Ref) :-
    (   predicate_property(Module:Head, ssu)
    ->  rule(Module:Head, Clause),
        Ref = none
    ;   catch(clause(Module:Head, Body, Ref), error(permission_error(_, _, _), _), Private = true),
        (   Private == true
        ->  '$clause'(Module:Head, Body),
            Ref = none
        ;   true
        ),
        Clause = (Head :- Body)
    ).

list_clause(_, Ref, _, _, Options) :-
    Ref \== none,
    option(source(true), Options),
    '$clause_source'(Ref, Text),
    !,
    format("~w.~n", [Text]).
list_clause(Clause, Ref, Module, Context, Options) :-
    Clause =.. [Neck, Head, Body],
    (   Ref \== none,
        \+ memberchk(variable_names(generated), Options),
        '$clause_variable_names'(Ref, Head, Body, Names)
    ->  true
    ;   Names = []
    ),
    qualified(Module, Context, Head, Shown),
    Listed =.. [Neck, Shown, Body],
    current_output(Out),
    portray_clause(Out, Listed, Module:[variable_names(Names)]).

%!  portray_clause(+Clause) is det.
%   Prints Clause as source text, with named variables and one goal on each line.
portray_clause(Clause) :-
    current_output(Out),
    portray_clause(Out, Clause).

%!  portray_clause(+Stream, +Clause) is det.
%   As portray_clause/1, on Stream.
portray_clause(Stream, Clause) :-
    portray_clause(Stream, Clause, user:[]).

%!  portray_clause(+Stream, +Clause, :Options) is det.
%   As portray_clause/2, with variable_names(Names), indent(Columns) and the options of write_term/3.
portray_clause(Stream, Clause, Module:Options) :-
    must_be(list, Options),
    option(variable_names(Names), Options, []),
    option(indent(Indent), Options, 0),
    exclude(layout_option, Options, Given),
    merge_options(Given, [quoted(true), numbervars(true), spacing(next_argument), module(Module)], Write),
    copy_term_nat(Clause-Names, Copy-CopiedNames),
    \+ \+ ( name_variables(Copy, CopiedNames),
            '$print_clause'(Stream, Copy, Indent, style(Module, Write))
          ).

layout_option(variable_names(_)).
layout_option(indent(_)).

name_variables(Term, Names) :-
    maplist(bind_name, Names),
    (   acyclic_term(Term)
    ->  term_singletons(Term, Singletons),
        maplist(=('$VAR'('_')), Singletons)
    ;   true
    ),
    term_variables(Term, Vars),
    foldl(number_variable(Names), Vars, 0, _).

bind_name(Name=Var) :-
    ignore(Var = '$VAR'(Name)).

% Skips the letters that the source already uses.
number_variable(Names, Var, Number, Next) :-
    Following is Number + 1,
    (   Names \== [],
        format(atom(Name), "~W", ['$VAR'(Number), [numbervars(true)]]),
        memberchk(Name=_, Names)
    ->  number_variable(Names, Var, Following, Next)
    ;   Var = '$VAR'(Number),
        Next = Following
    ).
