% Finds a minimal set of goals that cannot hold together, by leaving goals out and trying again.
%
% The goals are a tree of node(Goal, Place, Names, Choice, Role, Traits, State, Doubt). State is on, off, or
% open(Unification, Choice, Nodes) for a call that is replaced by one of its clauses. Doubt is `unsure` if the retry
% without the goal proved nothing. A Job is job(Nodes, Budget, Deadline).
%
% The result is a list of entry(Citation, Role, Doubt, Inside). Inside is `none` or inside(CallText, Clauses, More),
% and each clause is clause(Head, Entries) or cut_off(Head). The branches of a `;` are given as clauses too, with the
% CallText `branches`.

:- module('$conflict', [conflict/6]).

:- use_module(library(explain/goals)).
:- use_module(library(explain/kinds)).
:- use_module(library(explain/retry)).
:- use_module(library(explain/sandbox)).
:- use_module(library(explain/values)).

% How many calls deep the search goes, and how many clauses of one predicate it reports.
deepest(40).
most_clauses(4).

% Entries are a conflict among the goals of a query that is known to fail. Each retry has the Budget, and all
% together have Whole.
conflict(Qualified, Place, Names, Budget, Whole, Entries) :-
    statistics(inferences, Now),
    Deadline is Now + Whole,
    strip_module(Qualified, Module, Goal),
    phrase(nodes(Goal, Module, Place, Names, Choice), Nodes),
    Root = node(Qualified, Place, Names, none, clue, [], open(true, Choice, Nodes), sure),
    deepest(Depth),
    conflict(Nodes, job([Root], Budget, Deadline), Depth, Entries).

nodes(Goal, Module, Place, Names, Choice) -->
    (   { nonvar(Goal), Goal = (First, Second) }
    ->  { '$part_place'(Place, 1, FirstPlace), '$part_place'(Place, 2, SecondPlace) },
        nodes(First, Module, FirstPlace, Names, Choice),
        nodes(Second, Module, SecondPlace, Names, Choice)
    ;   { nonvar(Goal), Goal = '$guarded'(Guard, Body) }
    ->  { '$part_place'(Place, 2, GuardPlace), '$part_place'(Place, 3, BodyPlace) },
        nodes(Guard, Module, GuardPlace, Names, Choice),
        nodes(Body, Module, BodyPlace, Names, Choice)
    ;   { Goal == true }
    ->  []
    ;   { goal_role(Goal, Module, Found),
          ( Found == naming, fixes_a_shape(Goal, Names) -> Role = domain ; Role = Found )
        },
        (   { Role == silent }
        ->  []
        ;   { goal_traits(Goal, Module, Traits) },
            [node(Module:Goal, Place, Names, Choice, Role, Traits, on, sure)]
        )
    ).

% `Houses = [_, _, _]` names nothing. It says how many there are.
fixes_a_shape(_ = Term, Names) :-
    term_variables(Names, Named),
    term_variables(Named-Term, All),
    All \== Named.

conflict(Nodes, Job, Depth, Entries) :-
    minimise(Nodes, Job),
    include(is_culprit, Nodes, Kept),
    include(is_clue, Kept, Clues),
    (   ( Kept = [Only] ; Clues = [Only] )
    ->  true
    ;   Only = none
    ),
    maplist(entry(Job, Only, Depth), Kept, Entries).

% A key of a dict is looked up for the goal that it is written in, which is shown in any case.
is_culprit(node(Goal, _, _, _, Role, _, on, _)) :- Role \== search, \+ ( Role == naming, subsumes_term(_:'.'(_, _, _), Goal) ).

is_clue(node(_, _, _, _, clue, Traits, _, _)) :- \+ memberchk(writes(_), Traits).

% Later goals go first, so that what is left is what the program really met. Those that set the scene go last, as a
% retry without them is the most likely to run away.
minimise(Nodes, Job) :-
    reverse(Nodes, Backwards),
    include(has_role([clue, cut]), Backwards, Clues),
    shed_halves(Clues, Job),
    maplist(shed_role(Job, Backwards), [setup, domain, naming]),
    (   memberchk(node(_, _, _, _, _, _, off, _), Nodes)
    ->  include(is_unsure, Backwards, Unsure),
        maplist(shed_one(Job), Unsure)
    ;   true
    ).

shed_role(Job, Nodes, Role) :- include(has_role([Role]), Nodes, Chosen), maplist(shed_one(Job), Chosen).

has_role(Roles, Node) :- arg(5, Node, Role), memberchk(Role, Roles).

is_unsure(node(_, _, _, _, _, _, on, unsure)).

shed_halves(Nodes, Job) :-
    length(Nodes, Count),
    (   Count =< 6
    ->  maplist(shed_one(Job), Nodes)
    ;   Half is Count // 2,
        length(Later, Half),
        append(Later, Earlier, Nodes),
        maplist(shed_all(Job), [Later, Earlier])
    ).

shed_all(Job, Nodes) :-
    (   maplist(set_state(off), Nodes),
        verdict(Job, failed)
    ->  true
    ;   shed_halves(Nodes, Job)
    ).

shed_one(Job, Node) :-
    set_state(off, Node),
    verdict(Job, Verdict),
    ( Verdict == failed -> true ; set_state(on, Node) ),
    ( Verdict == unknown -> setarg(8, Node, unsure) ; setarg(8, Node, sure) ).

set_state(State, Node) :- setarg(7, Node, State).

verdict(Job, Verdict) :-
    arg(1, Job, Nodes),
    phrase(items(Nodes, none, _), Items),
    within_job(Job, [], retry(Items, true), Outcome),
    ( Outcome == failed -> Verdict = failed ; Outcome = succeeded(_) -> Verdict = held ; Verdict = unknown ).

within_job(job(_, Budget, Deadline), Template, Goal, Outcome) :-
    statistics(inferences, Now),
    ( Now > Deadline -> Outcome = spent ; try(Template, Goal, Budget, Outcome) ).

% The items of a retry, up to the node Last if there is one.
items([], _, _) --> [].
items([Node|Nodes], Last, Reached) -->
    (   { same_term(Node, Last) }
    ->  { Reached = true }
    ;   { Node = node(Goal, _, _, Choice, _, Traits, State, _) },
        (   { State == on }
        ->  [run(Goal, Choice, Traits)]
        ;   { State = open(Unification, Inner, Body) }
        ->  [enter(Unification, Inner)],
            items(Body, Last, Reached)
        ;   [omit(Goal, Traits)]
        ),
        ( { Reached == true } -> [] ; items(Nodes, Last, Reached) )
    ).

entry(Job, Only, Depth, Node, entry(Citation, Role, Doubt, Inside)) :-
    Node = node(Module:Goal, Place, Names, _, Given, _, _, Doubt),
    ( '$is_made_up'(Place), Goal = (_ = _) -> Role = made_up ; Role = Given ),
    callee(Node, Callee),
    (   '$citation'(Place, goal, Cited)
    ->  with_callee_comment(Cited, Callee, Citation)
    ;   '$show'(Goal, Module, Names, 80, Text),
        Citation = cite(none, none, Text, Text, none)
    ),
    (   Depth > 0,
        Less is Depth - 1,
        ( inside(Callee, Node, Only, Job, Less, Found) ; inside_branches(Citation, Node, Only, Job, Less, Found) )
    ->  Inside = Found
    ;   Inside = none
    ),
    set_state(on, Node).

% The rules that a call may use, as callee(Home, Goal, References).
callee(node(Module:Wrapped, _, _, _, _, _, _, _), Callee) :-
    plain_goal(Wrapped, Module, none, Goal, GoalModule, _),
    (   '$definition'(GoalModule, Goal, Definition),
        ( Definition = program(Home, _, _) ; Definition = tabled ),
        predicate_property(GoalModule:Goal, implementation_module(Home)),
        \+ predicate_property(Home:Goal, number_of_rules(0))
    ->  copy_term_nat(Goal, Head),
        findall(Reference, limit(50, telling_clause(Home:Head, Reference)), References),
        Callee = callee(Home, Goal, References)
    ;   Callee = none
    ).

% A fact has no goals to conflict. It is of interest only if a cut hides it.
telling_clause(Goal, Reference) :-
    findall(Found-Body, limit(1000, clause(Goal, Body, Found)), Clauses),
    append(Earlier, [Reference-Body|_], Clauses),
    ( Body \== true -> true ; has_cut(Earlier) ).

has_cut(Clauses) :- member(_-Body, Clauses), Body \== true, sub_term(Cut, Body), Cut == !, !.

% A clue that is a predicate of its own has its words there.
with_callee_comment(cite(File, Line, Text, Folded, Own), Callee, cite(File, Line, Text, Folded, Comment)) :-
    (   Own \= own(_),
        Callee = callee(_, _, [Reference]),
        head_citation(Reference, cite(_, _, _, _, own(Words)))
    ->  Comment = own(Words)
    ;   Comment = Own
    ).

% The one call of a conflict is always entered. One of several is entered if only a part of its one clause matters.
inside(callee(Home, Goal, References), Node, Only, Job, Depth, inside(Text, Clauses, More)) :-
    (   same_term(Node, Only)
    ->  include(may_match(Goal, Node, Job), References, Matching),
        most_clauses(Most),
        findall(Reference, limit(Most, member(Reference, Matching)), Shown),
        length(Matching, Count),
        More is max(0, Count - Most),
        ( Count > 1 -> Left is min(Depth, 1) ; Left = Depth ),
        convlist(clause_conflict(Home:Goal, Node, Job, Count, Left), Shown, Clauses),
        Clauses \== []
    ;   References = [Reference],
        predicate_property(Home:Goal, number_of_clauses(1)),
        arg(5, Node, clue),
        \+ calls_itself(Reference),
        Left is min(Depth, 2),
        clause_conflict(Home:Goal, Node, Job, 1, Left, Reference, Clause),
        arg(7, Node, open(_, _, Body)),
        ( memberchk(node(_, _, _, _, _, _, off, _), Body) ; Clause = clause(_, Entries), has_inside(Entries) )
    ->  Clauses-More = [Clause]-0
    ),
    call_text(Job, Node, Home:Goal, References, Text).

calls_itself(Reference) :-
    clause_parts(Reference, Head, Body, _, _, _),
    functor(Head, Name, Arity),
    functor(Call, Name, Arity),
    comma_list(Body, Goals),
    memberchk(Call, Goals).

% A construct says little if it is too long to be shown whole, or if the work is done in the predicates that it calls.
inside_branches(cite(_, _, Text, Folded, _), Node, Only, Job, Depth, inside(branches, Shown, 0)) :-
    same_term(Node, Only),
    Node = node(Module:Goal, Place, _, _, _, _, _, _),
    ( subsumes_term((_ ; _), Goal) ; subsumes_term((_ -> _), Goal) ),
    phrase(branches(Goal, Place), Branches),
    length(Branches, Count),
    Count =< 6,
    ( Text \== Folded ; calls_program(Branches, Module) ),
    !,
    ( Count > 1 -> Left is min(Depth, 2) ; Left = Depth ),
    convlist(branch_conflict(Node, Job, Left), Branches, Shown),
    memberchk(clause(_, _), Shown).

calls_program(Branches, Module) :-
    member(Branch-_, Branches),
    nonvar(Branch),
    comma_list(Branch, Goals),
    member(Goal, Goals),
    '$definition'(Module, Goal, program(_, _, _)).

% A condition and its branch have the same places as a conjunction of the two.
branches(Goal, Place) -->
    (   { nonvar(Goal), Goal = (Either ; Or) }
    ->  { '$part_place'(Place, 1, EitherPlace), '$part_place'(Place, 2, OrPlace) },
        branches(Either, EitherPlace),
        branches(Or, OrPlace)
    ;   { nonvar(Goal), ( Goal = (If -> Then) ; Goal = (If *-> Then) ) }
    ->  [(If, Then)-Place]
    ;   [Goal-Place]
    ).

branch_conflict(Node, Job, Depth, Branch-Place, Found) :-
    Node = node(Module:_, _, Names, Choice, _, _, _, _),
    '$citation'(Place, goal, Citation),
    phrase(nodes(Branch, Module, Place, Names, Choice), Nodes),
    set_state(open(true, _, Nodes), Node),
    verdict(Job, Verdict),
    (   Verdict == failed
    ->  conflict(Nodes, Job, Depth, Entries),
        Entries \== [],
        Found = clause(Citation, Entries)
    ;   Verdict == held,
        Found = cut_off(Citation)
    ).

has_inside(Entries) :- memberchk(entry(_, _, _, inside(_, _, _)), Entries).

may_match(Goal, Node, Job, Reference) :-
    clause_parts(Reference, Head, _, _, _, _),
    arg(1, Job, Nodes),
    phrase(items(Nodes, Node, _), Items),
    within_job(Job, [], retry(Items, Goal = Head), Outcome),
    Outcome \== failed.

clause_conflict(Home:Goal, Node, Job, Count, Depth, Reference, Clause) :-
    clause_parts(Reference, Head, Body, _, BodyPlace, Names),
    head_citation(Reference, Citation),
    phrase(nodes(Body, Home, BodyPlace, Names, Choice), Nodes),
    set_state(open(Goal = Head, Choice, Nodes), Node),
    verdict(Job, Verdict),
    (   ( Verdict == failed ; Verdict == unknown, Count =:= 1 )
    ->  conflict(Nodes, Job, Depth, Entries),
        Entries \== [],
        Clause = clause(Citation, Entries)
    ;   Verdict == held,
        is_after_cut(Home:Goal, Reference),
        Clause = cut_off(Citation)
    ).

is_after_cut(Home:Goal, Reference) :-
    copy_term_nat(Goal, Head),
    findall(Found-Body, limit(1000, clause(Home:Head, Body, Found)), Clauses),
    once(append(Earlier, [Reference-_|_], Clauses)),
    has_cut(Earlier).

% The call with its values, if it is only ever made with the same ones.
call_text(Job, Node, Home:Goal, References, Text) :-
    arg(3, Node, Outer),
    (   References = [Reference],
        clause_parts(Reference, Head, _, _, _, Own),
        subsumes_term(Head, Goal)
    ->  Head = Goal,
        append(Outer, Own, Names)
    ;   Names = Outer
    ),
    arg(1, Job, Nodes),
    phrase(items(Nodes, Node, _), Items),
    Seen = retry(Items, goal_text(Goal, Home, Names, 80, Instance)),
    (   within_job(Job, Instances, findall(Instance, limit(2, Seen), Instances), succeeded([Text]))
    ->  true
    ;   goal_text(Goal, Home, Names, 80, Text)
    ).
