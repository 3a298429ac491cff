% Term and goal expansion: a program's own rewriting of what is loaded.

:- module('$expansion',
          [ expand_term/2, expand_term/4, expand_goal/2, expand_goal/4, dcg_translate_rule/4, compile_aux_clauses/1,
            '$load_expanded'/1
          ]).

'$load_expanded'(Module:Term) :-
    expand_terms(Module, Term, Terms),
    forall(( member(Expanded, Terms), Expanded \== end_of_file ),
           ( '$load_term'(Expanded, Goal), '$run_directive'(Goal) )).

%!  compile_aux_clauses(+Clauses) is det.
%   During goal expansion, adds helper Clauses to the file that is being loaded.
compile_aux_clauses(Clauses) :-
    forall(member(Clause, Clauses), ( '$load_term'(Clause, Goal), '$run_directive'(Goal) )).

%!  expand_term(+Term, -Expanded) is det.
%   Applies term_expansion/2, the translation of grammar rules, and goal_expansion/2, as loading does.
expand_term(Term, Expanded) :-
    prolog_load_context(module, Module),
    expand_terms(Module, Term, Terms0),
    maplist(translated, Terms0, Terms),
    ( Terms = [Only] -> Expanded = Only ; Expanded = Terms ).

expand_terms(Module, Term, Terms) :-
    hook_modules(Module, Modules),
    foldl(expand_all_in, Modules, [Term], Terms0),
    (   member(Owner, Modules), has_hook(Owner, goal_expansion, _)
    ->  maplist(translated, Terms0, Clauses),
        maplist(expand_clause(Module), Clauses, Terms1)
    ;   Terms1 = Terms0
    ),
    maplist('$expand_clause_dots'(Module), Terms1, Terms).

hook_modules(Module, Modules) :-
    ( Module == user -> Modules = [user, system] ; Modules = [Module, user, system] ).

has_hook(Module, Name, Arity) :-
    member(Arity, [4, 2]),
    current_predicate(Module:Name/Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, implementation_module(Home)),
    ( Home == Module -> true ; \+ memberchk(Home, [user, system]) ).

rewrite(Module, Name, Term, Result) :-
    has_hook(Module, Name, Arity),
    ( Arity =:= 2 -> call(Module:Name, Term, Result) ; call(Module:Name, Term, _, Result, _) ).

expand_all_in(Module, Terms0, Terms) :- foldl(expand_in(Module), Terms0, Terms, []).

expand_in(Module, Term, Terms, Rest) :-
    (   nonvar(Term),
        rewrite(Module, term_expansion, Term, Result)
    ->  ( is_list(Result) -> append(Result, Rest, Terms) ; Terms = [Result|Rest] )
    ;   Terms = [Term|Rest]
    ).

translated(Term, Clause) :-
    ( nonvar(Term), Term = (_ --> _) -> dcg_translate_rule(Term, Clause) ; Clause = Term ).

expand_clause(Module, (Head :- Body0), Clause) => Clause = (Head :- Body), expand(Module, [], Body0, Body).
expand_clause(Module, (Head => Body0), Clause) => Clause = (Head => Body), expand(Module, [], Body0, Body).
expand_clause(Module, (:- Body0), Clause) => Clause = (:- Body), expand(Module, [], Body0, Body).
expand_clause(_, Fact, Clause) => Clause = Fact.

%!  expand_goal(+Goal, -Expanded) is det.
%   Applies goal_expansion/2 to Goal and to the goals inside it, until nothing changes.
expand_goal(Goal, Expanded) :-
    prolog_load_context(module, Module),
    expand(Module, [], Goal, Rewritten),
    '$expand_goal_dots'(Module, Rewritten, Expanded).

% Done holds the goals that led to this one, so that a rule whose result contains its input ends.
expand(Module, Done, Goal, Expanded) :-
    (   \+ callable(Goal)
    ->  Expanded = Goal
    ;   \+ ( member(Earlier, Done), Earlier == Goal ),
        hook_modules(Module, Modules),
        member(Owner, Modules),
        rewrite(Owner, goal_expansion, Goal, Rewritten)
    ->  expand(Module, [Goal|Done], Rewritten, Expanded)
    ;   Goal = Other:Inner
    ->  ( atom(Other) -> Expanded = Other:Result, expand(Other, Done, Inner, Result) ; Expanded = Goal )
    ;   predicate_property(Module:Goal, meta_predicate(Head))
    ->  Goal =.. [Name|Arguments0],
        Head =.. [_|Specifiers],
        maplist(expand_argument(Module, Done), Specifiers, Arguments0, Arguments),
        Expanded =.. [Name|Arguments]
    ;   Expanded = Goal
    ).

expand_argument(Module, Done, Specifier, Argument, Expanded) :-
    ( ( Specifier == 0 ; Specifier == (^) ) -> expand(Module, Done, Argument, Expanded) ; Expanded = Argument ).

%!  expand_term(+Term, ?Layout0, -Expanded, -Layout) is det.
%   Like expand_term/2. Layout is Layout0 if nothing changed, and is otherwise left unknown.
expand_term(Term, Layout0, Expanded, Layout) :-
    expand_term(Term, Expanded),
    ( Term == Expanded -> Layout = Layout0 ; true ).

%!  expand_goal(+Goal, ?Layout0, -Expanded, -Layout) is det.
%   Like expand_goal/2. Layout is Layout0 if nothing changed, and is otherwise left unknown.
expand_goal(Goal, Layout0, Expanded, Layout) :-
    expand_goal(Goal, Expanded),
    ( Goal == Expanded -> Layout = Layout0 ; true ).

%!  dcg_translate_rule(+Rule, ?Layout0, -Clause, -Layout) is det.
%   Like dcg_translate_rule/2. Layout, the positions of the parts of Clause, is left unknown.
dcg_translate_rule(Rule, _, Clause, _) :-
    dcg_translate_rule(Rule, Clause).
