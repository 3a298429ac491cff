% Finds the goal at which a failing search got furthest, and what went wrong there.
%
% A goal is further than another if more goals before it have held, in the outermost clause in which they differ. So
% each call has an interval, which its goals divide in order; a step's Note is reach(Start, Width, Count of goals run).
% Between equals the deeper one wins, and then the nearer miss. Best is best(Key, Cost, Ties, Finding, Verdicts), and
% outlasts backtracking. A Finding is finding(Citation, Values, Reason, Calls, Omitted).

:- module('$furthest', [furthest/6]).

:- use_module(library(explain/goals)).
:- use_module(library(explain/interpreter)).
:- use_module(library(explain/kinds)).
:- use_module(library(explain/nearest)).
:- use_module(library(explain/sandbox)).
:- use_module(library(explain/step)).
:- use_module(library(explain/values)).

most_ties(200).
most_calls(4).

% Finding is the furthest failure of a Goal that fails, or `none`. Completeness is `partial` if the Budget ran out.
furthest(Goal, Place, Names, Budget, Finding, Completeness) :-
    duplicate_term(best(0.0-0, 0, 0, none, []), Best),
    try([], run_observed(Goal, Place, Names, observe(Best), _), Budget, Outcome, Best, best(_, _, _, Finding, _)),
    ( Outcome == failed -> Completeness = complete ; Completeness = partial ).

observe(Best, Step) :-
    step_kind(Step, Kind),
    step_goal(Step, Goal),
    step_module(Step, Module),
    observe(Kind, Goal, Module, Best, Step).

% A condition that fails is a choice, not a fault, unless there is no other branch.
observe(if(part(If, _), Then, Else), _, Module, _, Step) :- Else \== none, !,
    ( call(Module:If) -> run_branch(Step, Then) ; run_branch(Step, Else) ).
observe(soft(part(If, _), Then, Else), _, Module, _, Step) :- Else \== none, !,
    ( call(Module:If) *-> run_branch(Step, Then) ; run_branch(Step, Else) ).
observe(_, _, _, _, Step) :- \+ is_call(Step), !, step_into(Step).
observe(Kind, Goal, Module, Best, Step) :-
    place_step(Step, Key),
    (   Kind \= program(_, _, _),
        refutation(Goal, Search, Reason)
    ->  \+ ( call(Module:Search), note(Best, Key, Step, Reason) )
    ;   ( passes_failure_on(Kind, Goal, Best) -> step_into(Step) ; step_over(Step) )
    *-> true
    ;   note(Best, Key, Step, failed),
        fail
    ).

refutation(\+ Goal, Goal, holds(Goal)).
refutation(not(Goal), Goal, holds(Goal)).
refutation(forall(Condition, Action), (Condition, \+ Action), exception_to(Condition, Action)).

passes_failure_on(program(Home, _, _), Goal, Best) :-
    functor(Goal, Name, Arity),
    arg(5, Best, Verdicts),
    (   memberchk(verdict(Name, Arity, Home, Known), Verdicts)
    ->  Verdict = Known
    ;   ( is_list_search(Home, Name, Arity) -> Verdict = search ; Verdict = other ),
        nb_setarg(5, Best, [verdict(Name, Arity, Home, Verdict)|Verdicts])
    ),
    Verdict == other.
passes_failure_on(meta(_), Goal, _) :-
    ( is_transparent(Goal) ; functor(Goal, Name, _), memberchk(Name, [bagof, setof, ^]) ),
    !.

% A predicate like member/2 always fails by running off its list, so it counts as one step.
is_list_search(Home, Name, Arity) :-
    Arity > 0,
    functor(Head, Name, Arity),
    findall(Head-Body, limit(3, clause(Home:Head, Body)), [Base-true, Step-Call]),
    functor(Call, Name, Arity, compound),
    arg(Position, Step, List),
    subsumes_term([_|_], List),
    arg(Position, Base, Start),
    subsumes_term([_|_], Start).

place_step(Step, Start-Depth) :-
    step_note(Step, reach(Start, Width, 0)),
    step_depth(Step, Depth),
    step_parent(Step, Parent),
    step_note(Parent, Reach),
    ( var(Reach) -> Reach = reach(0.0, 1.0, 0) ; true ),
    Reach = reach(From, Whole, Count),
    Next is Count + 1,
    setarg(3, Reach, Next),
    Start is From + Whole * Count / Next,
    Width is Whole / (Next * (Next + 1)).

note(Best, Key, Step, Event) :-
    Best = best(BestKey, BestCost, Ties, _, _),
    compare(Order, Key, BestKey),
    (   Order == (>)
    ->  nb_setarg(3, Best, 0),
        reason_for(Event, Step, Reason, Cost),
        keep(Best, Key, Cost, Step, Reason)
    ;   Order == (=),
        BestCost > 1,
        most_ties(Most),
        Ties < Most
    ->  MoreTies is Ties + 1,
        nb_setarg(3, Best, MoreTies),
        reason_for(Event, Step, Reason, Cost),
        ( Cost < BestCost -> keep(Best, Key, Cost, Step, Reason) ; true )
    ;   true
    ).

keep(Best, Key, Cost, Step, Reason) :-
    step_goal(Step, Goal),
    step_parent(Step, Parent),
    step_depth(Step, Depth),
    step_citation(Step, Citation),
    step_text(Step, Goal, 120, Values),
    most_calls(Most),
    calls(Parent, Most, Calls),
    Omitted is max(0, Depth - 1 - Most),
    nb_setarg(4, Best, finding(Citation, Values, Reason, Calls, Omitted)),
    nb_setarg(1, Best, Key),
    nb_setarg(2, Best, Cost).

calls(Step, Most, Calls) :-
    (   Most > 0,
        \+ step_kind(Step, query)
    ->  step_goal(Step, Goal),
        step_parent(Step, Parent),
        step_citation(Step, Citation),
        step_text(Step, Goal, 80, Values),
        Calls = [call(Citation, Values)|Outer],
        Fewer is Most - 1,
        calls(Parent, Fewer, Outer)
    ;   Calls = []
    ).

% Reason says what went wrong. A low Cost marks a likely slip. Looking for one leaves the goal as it was.
reason_for(Event, Step, Reason, Cost) :-
    findall(Found-Price, once(reason(Event, Step, Found, Price)), [Reason-Cost]).

reason(holds(Goal), Step, holds(Text, Clause, Hint), 10) :-
    step_text(Step, Goal, 80, Text),
    step_module(Step, Module),
    (   '$definition'(Module, Goal, program(Home, _, _)),
        clause(Home:Goal, Body, Reference),
        ( Body == true ; predicate_property(Home:Goal, number_of_clauses(1)) ),
        head_citation(Reference, Citation)
    ->  Clause = Citation
    ;   Clause = none
    ),
    ( is_constraint(Goal) -> Hint = constraint ; Hint = none ).
reason(exception_to(Condition, Action), Step, exception_to(ConditionText, ActionText), 10) :-
    step_text(Step, Condition, 60, ConditionText),
    step_text(Step, Action, 60, ActionText).
reason(failed, Step, Reason, Cost) :-
    step_kind(Step, Kind),
    step_goal(Step, Goal),
    ( failure(Kind, Goal, Step, Reason, Cost) -> true ; Reason-Cost = fails-10 ).

failure(program(Home, _, _), Goal, Step, Reason, Cost) :-
    \+ clause(Home:Goal, _),
    (   nearest_head(Home:Goal, Reference, Position, Difference, Cost)
    ->  head_citation(Reference, Citation),
        (   is_grammar_call(Goal, Home),
            functor(Goal, _, Arity),
            Position =:= Arity - 1,
            Cost >= 10
        ->  arg(Position, Goal, Input),
            input_text(Input, Step, Text),
            Reason = input(Text)
        ;   difference_text(Difference, Step, Text),
            Reason = nearest(Citation, Position, Text)
        )
    ;   Reason-Cost = no_clauses-10
    ).
failure(library, Input = Terminals, Step, input(Text), Cost) :-
    step_citation(Step, cite(_, _, Written, _, _)),
    string_code(1, Written, First),
    memberchk(First, `["\``),
    \+ sub_string(Written, _, _, _, "="),
    ( near_miss(Input = Terminals, _) -> Cost = 1 ; Cost = 10 ),
    input_text(Input, Step, Text).
failure(library, Goal, _, no_values, 10) :- library_class(Goal, search).
failure(_, Goal, Step, differs(Text), 1) :-
    near_miss(Goal, Difference),
    difference_text(Difference, Step, Text).
failure(library, Goal, Step, unbound(Text), 5) :-
    memberchk(Goal, [Left \= Right, Left == Right]),
    Left \== Right,
    unifiable(Left, Right, [Variable = _|_]),
    step_text(Step, Variable, 40, Text).
failure(library, Goal, Step, domains(Texts), 10) :-
    term_variables(Goal, Variables),
    findall(Text, limit(6, ( member(Variable, Variables), domain_text(Step, Variable, Text) )), Texts),
    Texts \== [].

input_text(Input, Step, Text) :- as_text(Input, Shown), step_text(Step, Shown, 60, Text).

domain_text(Step, Variable, Text) :-
    attvar(Variable),
    step_text(Step, Variable, 40, Name),
    Name \== "_",
    clpfd:fd_var(Variable),
    clpfd:fd_dom(Variable, Domain),
    '$show'(Domain, clpfd, [], 30, Values),
    format(string(Text), "~s in ~s", [Name, Values]).

difference_text(difference(Kind, Given, Found), Step, difference(Kind, GivenText, FoundText)) :-
    maplist(value_text(Kind, Step), [Given, Found], [GivenText, FoundText]).

value_text(Kind, Step, Value, Text) :-
    step_text(Step, Value, 40, Plain),
    (   Kind == type
    ->  type_name(Value, Type),
        format(string(Text), "the ~w ~s", [Type, Plain])
    ;   Text = Plain
    ).
