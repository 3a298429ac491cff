% Runs a program one step at a time for an observer. Proofs, the furthest goal, the tracer and the search tree are
% all observers: closures that are called with each step, and that run it with '$step_into'/1 or '$step_over'/1.
%
% A step is step(Kind, Goal, Place, Scope, Clause, Note, Children). Clause is bound to the place of the clause that is
% being tried. Note and Children are the observer's. A Scope is scope(Module, Cut, Names, Parent, Depth, Observer).
% The kinds are program(Home, Neck, Modes), library, tabled, meta(Modes), negation, cut, or(Left, Right),
% if(Condition, Then, Else) and soft(Condition, Then, Else), whose branches are part(Goal, Place) or `none`.

:- module('$why_steps',
          [ '$observe'/5, '$step_into'/1, '$step_over'/1, '$step_part'/2, '$step_condition'/2, '$step_clause'/2,
            '$extended_goal'/3, '$clause_parts'/6, '$grammar_goal'/4, '$is_transparent'/1
          ]).

%!  '$observe'(+Goal, +Place, +Names, +Observer, -Root) is nondet.
%   Solves the qualified Goal. Root is a step that stands for the query, and is the parent of its goals.
'$observe'(Goal, Place, Names, Observer, Root) :-
    strip_module(Goal, Module, Plain),
    Root = step(query, Plain, Place, scope(Module, none, Names, none, 0, Observer), _, _, []),
    opaque(Plain, Place, scope(Module, none, Names, Root, 1, Observer)).

opaque(Goal, Place, scope(Module, _, Names, Parent, Depth, Observer)) :-
    prolog_current_choice(Cut),
    solve(Goal, Place, scope(Module, Cut, Names, Parent, Depth, Observer)).

solve(Goal, _, _) :- \+ callable(Goal), !, call(Goal).
solve(true, _, _) :- !.
solve((First, Second), Place, Scope) :- !,
    '$part_place'(Place, 1, FirstPlace),
    '$part_place'(Place, 2, SecondPlace),
    solve(First, FirstPlace, Scope),
    solve(Second, SecondPlace, Scope).
solve(Module:Goal, Place, scope(_, Cut, Names, Parent, Depth, Observer)) :- atom(Module), !,
    solve(Goal, Place, scope(Module, Cut, Names, Parent, Depth, Observer)).
solve(Call, Place, Scope) :- compound(Call), compound_name_arguments(Call, call, [Closure|Extra]), !,
    '$part_place'(Place, 1, ClosurePlace),
    '$extended_goal'(Closure, Extra, Goal),
    opaque(Goal, ClosurePlace, Scope).
solve(Goal, Place, Scope) :- compound(Goal), compound_name_arity(Goal, Name, 0), !, solve(Name, Place, Scope).
solve(Left = Right, Place, _) :- '$is_made_up'(Place), \+ Left \= Right, !, Left = Right.
solve(Goal, Place, Scope) :-
    Scope = scope(Module, _, _, _, _, Observer),
    kind(Goal, Place, Module, Kind),
    call(Observer, step(Kind, Goal, Place, Scope, _, _, [])).

kind(!, _, _, cut) :- !.
kind(\+ _, _, _, negation) :- !.
kind((Either ; Or), Place, _, Kind) :- !, branches(Either, Or, Place, Kind).
kind('|'(Either, Or), Place, _, Kind) :- !, branches(Either, Or, Place, Kind).
kind(Goal, Place, _, Kind) :- conditional(Goal, Place, none, Kind), !.
kind(Goal, _, Module, Kind) :-
    '$definition'(Module, Goal, Definition),
    (   Definition = library(Declared)
    ->  ( goal_modes(Goal, Declared, Modes) -> Kind = meta(Modes) ; Kind = (library) )
    ;   Definition == undefined
    ->  Kind = (library)
    ;   Kind = Definition
    ).

branches(Either, Or, Place, Kind) :-
    '$part_place'(Place, 1, EitherPlace),
    '$part_place'(Place, 2, OrPlace),
    (   nonvar(Either),
        conditional(Either, EitherPlace, part(Or, OrPlace), Kind)
    ->  true
    ;   Kind = or(part(Either, EitherPlace), part(Or, OrPlace))
    ).

conditional((If -> Then), Place, Else, if(part(If, IfPlace), part(Then, ThenPlace), Else)) :-
    '$part_place'(Place, 1, IfPlace),
    '$part_place'(Place, 2, ThenPlace).
conditional((If *-> Then), Place, Else, soft(Condition, Branch, Else)) :-
    conditional((If -> Then), Place, Else, if(Condition, Branch, Else)).

% The modes of a library predicate that calls some of its arguments before it returns.
goal_modes(phrase(_, _), _, [//, ?]) :- !.
goal_modes(phrase(_, _, _), _, [//, ?, ?]) :- !.
goal_modes(Goal, Declared, Modes) :-
    functor(Goal, Name, Arity),
    (   Name == (>>)
    ->  Count is Arity - 2,
        findall(?, between(1, Count, _), Rest),
        Modes = [?, Count|Rest]
    ;   member(Mode, Declared),
        is_goal_mode(Mode)
    ->  \+ keeps_its_goal(Name),
        Modes = Declared
    ).

is_goal_mode(Mode) :- ( integer(Mode) ; Mode == (^) ; Mode == (//) ), !.

% These run their goal later, or measure it.
keeps_its_goal(Name) :-
    memberchk(Name, [ freeze, when, at_halt, initialization, reset, call_with_depth_limit, call_with_inference_limit,
                      setup_call_cleanup, setup_call_catcher_cleanup, call_cleanup, tnot, lazy_list, assertion,
                      why, search_tree, @, $
                    ]).

%!  '$is_transparent'(+Goal) is semidet.
%   The goals that this library Goal calls are part of its answer, and their failure is its own.
'$is_transparent'(Goal) :-
    functor(Goal, Name, _),
    memberchk(Name, [maplist, foldl, once, time, phrase, catch, >>, limit, distinct]).

%!  '$extended_goal'(+Closure, +Extra, -Goal) is det.
%   Goal is what call/N makes of Closure and the Extra arguments.
'$extended_goal'(Closure, [], Closure) :- !.
'$extended_goal'(Closure, Extra, Goal) :-
    must_be(callable, Closure),
    (   Closure = Module:Inner
    ->  Goal = Module:Extended,
        '$extended_goal'(Inner, Extra, Extended)
    ;   ( compound(Closure) -> compound_name_arguments(Closure, Name, Own) ; Name = Closure, Own = [] ),
        append(Own, Extra, Arguments),
        compound_name_arguments(Goal, Name, Arguments)
    ).

%!  '$step_over'(+Step) is nondet.
%   Runs a call at full speed, unobserved.
'$step_over'(step(_, Goal, _, scope(Module, _, _, _, _, _), _, _, _)) :- call(Module:Goal).

%!  '$step_into'(+Step) is nondet.
%   Runs a step, and shows the observer the steps that it is made of.
'$step_into'(Step) :- arg(1, Step, Kind), into(Kind, Step).

into(library, Step) :- '$step_over'(Step).
into(tabled, Step) :- '$step_over'(Step).
into(cut, step(_, _, _, scope(_, Cut, _, _, _, _), _, _, _)) :- prolog_cut_to(Cut).
into(or(Left, Right), Step) :- ( '$step_part'(Step, Left) ; '$step_part'(Step, Right) ).
into(if(If, Then, Else), Step) :-
    ( '$step_condition'(Step, If) -> '$step_part'(Step, Then) ; '$step_part'(Step, Else) ).
into(soft(If, Then, Else), Step) :-
    ( '$step_condition'(Step, If) *-> '$step_part'(Step, Then) ; '$step_part'(Step, Else) ).
into(negation, Step) :-
    Step = step(_, \+ Goal, Place, _, _, _, _),
    '$part_place'(Place, 1, GoalPlace),
    scope_below(Step, Scope),
    \+ opaque(Goal, GoalPlace, Scope).
into(program(_, _, _), Step) :- '$step_clause'(Step, '$why_steps':no_interest).
into(meta(Modes), Step) :-
    Step = step(_, Goal, Place, scope(Module, _, _, _, _, _), _, _, _),
    compound_name_arguments(Goal, Name, Arguments),
    foldl(observed_argument(Module, Place), Modes, Arguments, Observed, 1, _),
    compound_name_arguments(Call, Name, Observed),
    scope_below(Step, Scope),
    b_setval('$meta_scope', Scope),
    call(Module:Call).

no_interest(_).

scope_below(Step, scope(Module, none, Names, Step, Below, Observer)) :-
    arg(4, Step, scope(Module, _, Names, _, Depth, Observer)),
    Below is Depth + 1.

%!  '$step_part'(+Step, +Part) is nondet.
%   Runs a branch of a control construct.
'$step_part'(step(_, _, _, Scope, _, _, _), part(Goal, Place)) :- solve(Goal, Place, Scope).

%!  '$step_condition'(+Step, +Part) is nondet.
%   Runs a condition, in which a cut is local.
'$step_condition'(step(_, _, _, Scope, _, _, _), part(Goal, Place)) :- opaque(Goal, Place, Scope).

%!  '$step_clause'(+Step, +OnHead) is nondet.
%   Tries the clauses of a program's predicate. OnHead is called with the reference of each whose head matches.
'$step_clause'(Step, OnHead) :-
    Step = step(program(Home, Neck, Modes), Goal, _, scope(Module, _, _, _, Depth, Observer), Place, _, _),
    qualified_arguments(Modes, Module, Goal, Head),
    prolog_current_choice(Cut),
    matching_clause(Neck, Home, Head, Reference, Stored),
    (   '$clause_parts'(Reference, Head, Body, Place, BodyPlace, Names)
    ->  true
    ;   Body-Place-BodyPlace-Names = Stored-none-none-[]
    ),
    call(OnHead, Reference),
    Below is Depth + 1,
    clause_body(Body, BodyPlace, scope(Home, Cut, Names, Step, Below, Observer)).

clause_body('$guarded'(Guard, Body), Place, Scope) :- !,
    '$part_place'(Place, 2, GuardPlace),
    '$part_place'(Place, 3, BodyPlace),
    opaque(Guard, GuardPlace, Scope),
    arg(2, Scope, Cut),
    prolog_cut_to(Cut),
    solve(Body, BodyPlace, Scope).
clause_body(Body, Place, Scope) :- solve(Body, Place, Scope).

matching_clause(:-, Home, Head, Reference, Body) :- clause(Home:Head, Body, Reference).
matching_clause(=>, Home, Head, Reference, Body) :-
    (   functor(Head, Name, Arity),
        functor(Pattern, Name, Arity),
        clause(Home:Pattern, Body, Reference),
        subsumes_term(Pattern, Head),
        Pattern = Head
    ;   ( Home == user -> Culprit = Head ; Culprit = Home:Head ),
        existence_error(matching_rule, Culprit)
    ).

%!  '$clause_parts'(+Reference, ?Head, -Body, -Place, -BodyPlace, -Names) is semidet.
%   The Body of a => rule is '$guarded'(Guard, Rest). Fails if the clause has been removed.
'$clause_parts'(Reference, Head, Body, Place, BodyPlace, Names) :-
    '$placed_clause'(Reference, Form, Clause, Place, Names),
    clause_form(Form, Clause, Stored, Body, Place, BodyPlace),
    ( compound(Stored), compound_name_arity(Stored, Name, 0) -> Head = Name ; Head = Stored ).

clause_form(fact, Head, Head, true, Place, Place).
clause_form(rule, (Head :- Body), Head, Body, Place, BodyPlace) :- '$part_place'(Place, 2, BodyPlace).
clause_form(match, =>(Head, Guard, Body), Head, '$guarded'(Guard, Body), Place, Place).

qualified_arguments([], _, Goal, Goal) :- !.
qualified_arguments(Modes, Module, Goal, Head) :-
    Goal =.. [Name|Arguments],
    maplist(qualified(Module), Modes, Arguments, Qualified),
    Head =.. [Name|Qualified].

qualified(Module, Mode, Argument, Qualified) :-
    (   ( is_goal_mode(Mode) ; Mode == (:) ),
        \+ subsumes_term(_:_, Argument)
    ->  Qualified = Module:Argument
    ;   Qualified = Argument
    ).

% The scope travels in a global variable, because bagof/3 and lambdas look at the variables of their goals.
observed_argument(Module, Place, Mode, Argument, Observed, Position, Next) :-
    Next is Position + 1,
    (   is_goal_mode(Mode)
    ->  '$part_place'(Place, Position, Part),
        observed_goal(Mode, Module, Part, Argument, Observed)
    ;   Observed = Argument
    ).

observed_goal(^, Module, Place, Goal, Observed) :- nonvar(Goal), Goal = Other:Inner, atom(Other), Other \== Module, !,
    observed_goal(^, Other, Place, Inner, Observed).
observed_goal(^, Module, Place, Goal, Free^Observed) :- nonvar(Goal), ( Goal = Free^Inner ; Goal = _:(Free^Inner) ), !,
    '$part_place'(Place, 2, Part),
    observed_goal(^, Module, Part, Inner, Observed).
observed_goal(//, Module, Place, Body, '$why_steps':grammar_body(Place, Module, Body)) :- !.
observed_goal(_, Module, Place, Goal, '$why_steps':observed(Place, Module:Goal)).

grammar_body(Place, Module, Body, List, Rest) :-
    '$grammar_goal'(Body, List, Rest, Goal),
    reenter(Place, Module:Goal, []).

%!  '$grammar_goal'(+Body, ?List, ?Rest, -Goal) is det.
%   Goal is what phrase(Body, List, Rest) calls.
'$grammar_goal'(Body, List, Rest, Goal) :-
    must_be(nonvar, Body),
    dcg_translate_rule((start --> Body), (start(Before, After) :- Goal)),
    Before-After = List-Rest.

observed(Place, Goal) :- reenter(Place, Goal, []).
observed(Place, Goal, A) :- reenter(Place, Goal, [A]).
observed(Place, Goal, A, B) :- reenter(Place, Goal, [A, B]).
observed(Place, Goal, A, B, C) :- reenter(Place, Goal, [A, B, C]).
observed(Place, Goal, A, B, C, D) :- reenter(Place, Goal, [A, B, C, D]).
observed(Place, Goal, A, B, C, D, E) :- reenter(Place, Goal, [A, B, C, D, E]).
observed(Place, Goal, A, B, C, D, E, F) :- reenter(Place, Goal, [A, B, C, D, E, F]).
observed(Place, Goal, A, B, C, D, E, F, G) :- reenter(Place, Goal, [A, B, C, D, E, F, G]).

reenter(Place, Closure, Extra) :-
    '$extended_goal'(Closure, Extra, Goal),
    b_getval('$meta_scope', Scope),
    opaque(Goal, Place, Scope),
    b_setval('$meta_scope', Scope).
