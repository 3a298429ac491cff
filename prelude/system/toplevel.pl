% The part of the top level that runs in Prolog: a query with the residual goals of its answer.

:- module('$toplevel', ['$answer'/4]).

:- autoload(library(system/io/writing), ['$portrayed_parts'/2]).

%!  '$answer'(+Goal, +Style, +Values, -Answer) is nondet.
%   Answer is Copies-Residuals for each answer of Goal: Values without constraints, and the goals that restore them.
'$answer'(Goal, Style, Values, Shown-Residuals) :-
    expanded_query(Goal, Expanded),
    (   current_prolog_flag(toplevel_residue_vars, true)
    ->  call_residue_vars(Expanded, Waiting)
    ;   Waiting = [],
        call(Expanded)
    ),
    once(copy_for_answer(Values-Waiting, Copies-_, Goals)),
    maplist(unqualified, Goals, Residuals),
    (   Style == text,
        predicate_property(user:portray(_), number_of_clauses(Count)),
        Count > 0,
        acyclic_term(Copies),
        current_prolog_flag(answer_write_options, Options),
        memberchk(portray(true), Options)
    ->  maplist('$portrayed_parts', Copies, Shown)
    ;   Shown = Copies
    ).

% Without a goal_expansion/2 of the program's own, the library that applies it is not even loaded.
expanded_query(Qualified, Expanded) :-
    strip_module(Qualified, Module, Goal),
    (   ( current_predicate(Module:goal_expansion/2) ; current_predicate(user:goal_expansion/2) )
    ->  expand_goal(Module:Goal, Expanded)
    ;   Expanded = Qualified
    ).

% An answer without constraints is not copied: it may take up most of the memory.
copy_for_answer(Values, Values, []) :-
    term_attvars(Values, []).
copy_for_answer(Values, Copies, Goals) :-
    term_attvars(Values, Attributed),
    projecting_modules(Attributed, Modules),
    (   Modules == []
    ->  copy_term(Values, Copies, Goals)
    ;   term_variables(Values, Variables),
        findall(Plain-Residuals,
                ( maplist(project(Variables, Attributed), Modules), copy_term(Values, Plain, Residuals) ),
                [Copies-Goals])
    ).

projecting_modules(Attributed, Modules) :-
    findall(Module, ( member(Variable, Attributed), get_attrs(Variable, All), owner(All, Module) ), Owners),
    sort(Owners, Distinct),
    include([Each]>>current_predicate(Each:project_attributes/2), Distinct, Modules).

owner(att(First, _, Others), Module) :-
    ( Module = First ; owner(Others, Module) ).

project(Variables, Attributed, Module) :-
    ignore(Module:project_attributes(Variables, Attributed)).

% Leaves out the modules that the user need not type.
unqualified(Goal, Plain) :-
    (   subsumes_term(_:_, Goal),
        Goal = Module:Inner,
        atom(Module),
        callable(Inner),
        ( memberchk(Module, [user, clpfd]) ; predicate_property(user:Inner, imported_from(Module)) )
    ->  unqualified(Inner, Plain)
    ;   ( subsumes_term(freeze(_, user:_), Goal) ; subsumes_term(when(_, user:_), Goal) )
    ->  Goal =.. [Name, Trigger, user:Delayed],
        Plain =.. [Name, Trigger, Delayed]
    ;   Plain = Goal
    ).
