% Runs a program one step at a time for an observer. Proofs, the furthest goal, the tracer and the search tree
% are all observers: closures that are called with each step, and that run it with step_into/1 or step_over/1.
%
% The kind of a step that is a call is one of call_kind/3, or `negation`. The others are cut, closure(Part) for a goal
% that is made at run time, or(Left, Right), if(Condition, Then, Else) and soft(Condition, Then, Else). A branch is
% part(Goal, Place), or `none` if it is missing.

:- module('$interpreter',
          [run_observed/5, is_call/1, step_into/1, step_over/1, run_branch/2, run_condition/2, try_clauses/3]).

:- use_module(library(explain/kinds)).
:- use_module(library(explain/step)).
:- autoload(library(system/control/control), ['$construct'/2]).
:- autoload(library(system/control/determinism), ['$deterministic'/3]).

:- meta_predicate run_observed(0, +, +, 1, -), try_clauses(+, +, 1).

% Solves Goal. Root is a step that stands for the query, and is the parent of its goals.
run_observed(Goal, Place, Names, Observer, Root) :-
    strip_module(Goal, Module, Plain),
    new_step(query, Plain, Place, scope(Module, none, Names, none, 0, Observer), Root),
    closure(Plain, Plain, Place, scope(Module, none, Names, Root, 1, Observer)).

is_call(Step) :- step_kind(Step, Kind), is_call_kind(Kind).

is_call_kind(program(_, _, _)).
is_call_kind(library).
is_call_kind(tabled).
is_call_kind(meta(_)).
is_call_kind(negation).

closure(Written, Goal, Place, Scope) :-
    '$body'(Goal, Body),
    offer(closure(part(Body, Place)), Written, Place, Scope).

offer(Kind, Goal, Place, Scope) :-
    new_step(Kind, Goal, Place, Scope, Step),
    Scope = scope(_, _, _, _, _, Observer),
    call(Observer, Step).

% A cut in Goal is local to it.
opaque(Goal, Place, scope(Module, _, Names, Parent, Depth, Observer)) :-
    prolog_current_choice(Cut),
    solve(Goal, Place, scope(Module, Cut, Names, Parent, Depth, Observer)).

solve(Goal, Place, Scope) :-
    '$construct'(Goal, Construct),
    solve(Construct, Goal, Place, Scope).

solve(and(First, Second), _, Place, Scope) :-
    places(Place, FirstPlace, SecondPlace),
    solve(First, FirstPlace, Scope),
    solve(Second, SecondPlace, Scope).
solve(checked(Rest), _, Place, Scope) :-
    places(Place, CutPlace, RestPlace),
    offer(cut, $, CutPlace, Scope),
    Scope = scope(_, _, _, Parent, _, _),
    step_indicator(Parent, Indicator),
    '$deterministic'(opaque(Rest, RestPlace, Scope), Indicator, guard).
solve(in(Module, Goal), _, Place, scope(_, Cut, Names, Parent, Depth, Observer)) :-
    solve(Goal, Place, scope(Module, Cut, Names, Parent, Depth, Observer)).
solve(cut, Goal, Place, Scope) :- offer(cut, Goal, Place, Scope).
solve(not(_), Goal, Place, Scope) :- offer(negation, Goal, Place, Scope).
solve(or(Left, Right), Goal, Place, Scope) :-
    places(Place, LeftPlace, RightPlace),
    offer(or(part(Left, LeftPlace), part(Right, RightPlace)), Goal, Place, Scope).
solve(if(Kind, If, Then), Goal, Place, Scope) :-
    conditional(Kind, If, Then, Place, none, Conditional),
    offer(Conditional, Goal, Place, Scope).
solve(if(Kind, If, Then, Else), Goal, Place, Scope) :-
    places(Place, ThenPlace, ElsePlace),
    conditional(Kind, If, Then, ThenPlace, part(Else, ElsePlace), Conditional),
    offer(Conditional, Goal, Place, Scope).
solve(call, Goal, Place, Scope) :- plain(Goal, Place, Scope).

places(Place, First, Second) :- '$part_place'(Place, 1, First), '$part_place'(Place, 2, Second).

conditional(Kind, If, Then, Place, Else, Conditional) :-
    places(Place, IfPlace, ThenPlace),
    Conditional =.. [Kind, part(If, IfPlace), part(Then, ThenPlace), Else].

plain(true, _, _) :- !.
plain(Left = Right, Place, _) :- '$is_made_up'(Place), unifiable(Left, Right, _), !, Left = Right.
plain(Goal, Place, Scope) :- compound(Goal), compound_name_arity(Goal, Name, 0), !, solve(Name, Place, Scope).
plain(Call, Place, Scope) :- compound(Call), compound_name_arguments(Call, call, [Closure|Extra]), !,
    '$part_place'(Place, 1, ClosurePlace),
    extended_goal(Closure, Extra, Goal),
    closure(Call, Goal, ClosurePlace, Scope).
plain(Goal, Place, Scope) :-
    Scope = scope(Module, _, _, _, _, _),
    call_kind(Goal, Module, Kind),
    offer(Kind, Goal, Place, Scope).

step_indicator(Step, Indicator) :-
    step_goal(Step, Goal),
    functor(Goal, Name, Arity, _),
    ( step_kind(Step, program(Home, _, _)), Home \== user -> Indicator = Home:Name/Arity ; Indicator = Name/Arity ).

% Runs a call at full speed, unobserved.
step_over(Step) :-
    step_module(Step, Module),
    step_goal(Step, Goal),
    call(Module:Goal).

% Runs a step, and shows the observer the steps that it is made of.
step_into(Step) :- step_kind(Step, Kind), into(Kind, Step).

into(library, Step) :- step_over(Step).
into(tabled, Step) :- step_over(Step).
into(cut, Step) :- step_scope(Step, scope(_, Cut, _, _, _, _)), prolog_cut_to(Cut).
into(closure(Part), Step) :- run_condition(Step, Part).
into(or(Left, Right), Step) :- ( run_branch(Step, Left) ; run_branch(Step, Right) ).
into(if(If, Then, Else), Step) :- ( run_condition(Step, If) -> run_branch(Step, Then) ; run_branch(Step, Else) ).
into(soft(If, Then, Else), Step) :- ( run_condition(Step, If) *-> run_branch(Step, Then) ; run_branch(Step, Else) ).
into(negation, Step) :-
    step_goal(Step, \+ Goal),
    step_place(Step, Place),
    '$part_place'(Place, 1, GoalPlace),
    scope_below(Step, Scope),
    \+ opaque(Goal, GoalPlace, Scope).
into(program(Home, Neck, Modes), Step) :- try_clauses(program(Home, Neck, Modes), Step, no_interest).
into(meta(Modes), Step) :-
    step_goal(Step, Goal),
    step_place(Step, Place),
    step_module(Step, Module),
    compound_name_arguments(Goal, Name, Arguments),
    foldl(observed_argument(Module, Place), Modes, Arguments, Observed, 1, _),
    compound_name_arguments(Call, Name, Observed),
    scope_below(Step, Scope),
    b_setval('$meta_scope', Scope),
    call(Module:Call).

no_interest(_).

scope_below(Step, scope(Module, none, Names, Step, Below, Observer)) :-
    step_scope(Step, scope(Module, _, Names, _, Depth, Observer)),
    Below is Depth + 1.

% Runs a branch of a control construct.
run_branch(Step, part(Goal, Place)) :- step_scope(Step, Scope), solve(Goal, Place, Scope).

% Runs a part of a step in which a cut is local.
run_condition(Step, part(Goal, Place)) :- step_scope(Step, Scope), opaque(Goal, Place, Scope).

% Tries the clauses of a predicate. OnHead is called with the reference of each whose head matches.
try_clauses(Definition, Step, OnHead) :-
    Definition = program(Home, _, _),
    step_goal(Step, Goal),
    (   '$is_declared_det'(Home, Goal)
    ->  step_indicator(Step, Indicator),
        '$deterministic'(each_clause(Definition, Step, OnHead), Indicator, property)
    ;   each_clause(Definition, Step, OnHead)
    ).

each_clause(program(Home, Neck, Modes), Step, OnHead) :-
    step_goal(Step, Goal),
    step_clause(Step, Place),
    step_scope(Step, scope(Module, _, _, _, Depth, Observer)),
    qualified_arguments(Modes, Module, Goal, Head),
    prolog_current_choice(Cut),
    matching_clause(Neck, Home, Head, Reference, Stored),
    (   clause_parts(Reference, Head, Body, Place, BodyPlace, Names)
    ->  true
    ;   Body = Stored, Place = none, BodyPlace = none, Names = []
    ),
    call(OnHead, Reference),
    Below is Depth + 1,
    clause_body(Body, BodyPlace, scope(Home, Cut, Names, Step, Below, Observer)).

clause_body('$guarded'(Guard, Body), Place, Scope) :- !,
    '$part_place'(Place, 2, GuardPlace),
    '$part_place'(Place, 3, BodyPlace),
    opaque(Guard, GuardPlace, Scope),
    Scope = scope(_, Cut, _, _, _, _),
    prolog_cut_to(Cut),
    solve(Body, BodyPlace, Scope).
clause_body(Body, Place, Scope) :- solve(Body, Place, Scope).

matching_clause(:-, Home, Head, Reference, Body) :- clause(Home:Head, Body, Reference).
matching_clause(=>, Home, Head, Reference, Body) :-
    (   functor(Head, Name, Arity),
        functor(Pattern, Name, Arity),
        clause(Home:Pattern, Body, Reference),
        '$subsumes'(Pattern, Head),
        Pattern = Head
    ;   ( Home == user -> Culprit = Head ; Culprit = Home:Head ),
        existence_error(matching_rule, Culprit)
    ).

qualified_arguments([], _, Goal, Goal) :- !.
qualified_arguments(Modes, Module, Goal, Head) :-
    Goal =.. [Name|Arguments],
    maplist(qualified(Module), Modes, Arguments, Qualified),
    Head =.. [Name|Qualified].

qualified(Module, Mode, Argument, Qualified) :-
    (   ( is_goal_mode(Mode) ; Mode == (:) ),
        \+ '$subsumes'(_:_, Argument)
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
observed_goal(//, Module, Place, Body, '$interpreter':grammar_body(Place, Module, Body)) :- !.
observed_goal(_, Module, Place, Goal, '$interpreter':observed(Place, Module:Goal)).

grammar_body(Place, Module, Body, List, Rest) :-
    grammar_goal(Body, List, Rest, Goal),
    reenter(Place, Module:Goal, []).

observed(Place, Goal) :- reenter(Place, Goal, []).
observed(Place, Goal, A) :- reenter(Place, Goal, [A]).
observed(Place, Goal, A, B) :- reenter(Place, Goal, [A, B]).
observed(Place, Goal, A, B, C) :- reenter(Place, Goal, [A, B, C]).
observed(Place, Goal, A, B, C, D) :- reenter(Place, Goal, [A, B, C, D]).
observed(Place, Goal, A, B, C, D, E) :- reenter(Place, Goal, [A, B, C, D, E]).
observed(Place, Goal, A, B, C, D, E, F) :- reenter(Place, Goal, [A, B, C, D, E, F]).
observed(Place, Goal, A, B, C, D, E, F, G) :- reenter(Place, Goal, [A, B, C, D, E, F, G]).

reenter(Place, Closure, Extra) :-
    extended_goal(Closure, Extra, Goal),
    b_getval('$meta_scope', Scope),
    closure(Goal, Goal, Place, Scope),
    b_setval('$meta_scope', Scope).
