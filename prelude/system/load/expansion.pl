% Term and goal expansion: a program's own rewriting of what is loaded.

:- module('$expansion',
          [expand_term/2, expand_term/4, expand_goal/2, expand_goal/4, dcg_translate_rule/4, '$expand_terms'/3]).

%!  expand_term(+Term, -Expanded) is det.
%   Applies term_expansion/2, the translation of grammar rules, and goal_expansion/2, as loading does.
expand_term(Term, Expanded) :-
    prolog_load_context(module, Module),
    '$expand_terms'(Module, Term, Terms0),
    maplist(translated, Terms0, Terms),
    ( Terms = [Only] -> Expanded = Only ; Expanded = Terms ).

'$expand_terms'(Module, Term, Terms) :-
    hook_modules(Module, Modules),
    foldl(expand_all_in, Modules, [Term], Terms0),
    (   ( member(Owner, Modules), has_hook(Owner, goal_expansion, _) ; leaves_out_debugging )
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
expand_clause(Module, ((Head, Guard0) => Body0), Clause) =>
    Clause = ((Head, Guard) => Body),
    expand(Module, [], Guard0, Guard),
    expand(Module, [], Body0, Body).
expand_clause(Module, (Head => Body0), Clause) => Clause = (Head => Body), expand(Module, [], Body0, Body).
expand_clause(Module, (?- Body0), Clause) => Clause = (?- Body), expand(Module, [], Body0, Body).
expand_clause(_, Module:Clause0, Qualified), atom(Module) =>
    Qualified = Module:Clause,
    expand_clause(Module, Clause0, Clause).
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
    ;   debugging_goal(Goal, Plain),
        leaves_out_debugging,
        predicate_property(Module:Goal, imported_from(Home)),
        module_property(Home, class(library))
    ->  Expanded = Plain
    ;   Goal = (Either0 ; Or0),
        \+ is_if_then(Either0)
    ->  expand(Module, Done, Either0, Either),
        expand(Module, Done, Or0, Or),
        ( is_if_then(Either) -> Expanded = ((Either, true) ; Or) ; Expanded = (Either ; Or) )
    ;   Goal = Other:Inner
    ->  ( atom(Other) -> Expanded = Other:Result, expand(Other, Done, Inner, Result) ; Expanded = Goal )
    ;   meta_head(Module, Goal, Head)
    ->  Goal =.. [Name|Arguments0],
        Head =.. [_|Specifiers],
        maplist(expand_argument(Module, Done), Specifiers, Arguments0, Arguments),
        Expanded =.. [Name|Arguments]
    ;   Expanded = Goal
    ).

meta_head(_, initialization(_), initialization(0)).
meta_head(Module, Goal, Head) :- '$declared_meta'(Module:Goal, Head).
meta_head(Module, Goal, Head) :- predicate_property(Module:Goal, meta_predicate(Head)).

is_if_then(Goal) :- nonvar(Goal), ( Goal = (_ -> _) ; Goal = (_ *-> _) ), !.

leaves_out_debugging :-
    current_prolog_flag(optimise_debug, Wanted),
    ( Wanted == default -> current_prolog_flag(optimise, true) ; Wanted == true ).

debugging_goal(assertion(_), true).
debugging_goal(debug(_, _, _), true).
debugging_goal(debugging(_), fail).

expand_argument(Module, Done, Specifier, Argument, Expanded) :-
    (   Specifier == 0
    ->  expand(Module, Done, Argument, Expanded)
    ;   Specifier == (^)
    ->  expand(Module, Done, Argument, Goal),
        % The variables that an expansion brings in must not group the answers of bagof/3.
        term_variables(Argument, Old),
        term_variables(Old-Goal, All),
        append(Old, New, All),
        ( New == [] -> Expanded = Goal ; Expanded = New^Goal )
    ;   integer(Specifier),
        expand_closure(Module, Done, Specifier, Argument, Closure)
    ->  Expanded = Closure
    ;   Expanded = Argument
    ).

% A closure whose goal expands becomes a call of a helper predicate. Only a file can be given one.
expand_closure(Module, Done, Count, Closure, Module:Helper) :-
    callable(Closure),
    Closure \= _:_,
    source_location(_, _),
    length(Extra, Count),
    extended(Closure, Extra, Goal),
    expand(Module, Done, Goal, Body),
    Body \== Goal,
    term_variables(Closure, Free),
    flag('$expansion_helpers', Number, Number + 1),
    atom_concat('$expanded closure ', Number, Name),
    Helper =.. [Name|Free],
    extended(Helper, Extra, Head),
    compile_aux_clauses([Module:(Head :- Body)]).

extended(Closure, Extra, Goal) :-
    ( atom(Closure) -> Name-Given = Closure-[] ; compound_name_arguments(Closure, Name, Given) ),
    append(Given, Extra, Arguments),
    compound_name_arguments(Goal, Name, Arguments).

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
