% The outline of a query: one list of goals, in which each call that stands for a section of the puzzle is replaced by
% the goals of its clause. A call that is one clue, or a helper that many goals use, stays a call.
%
% An item is item(Number, Role, Module:Goal, Place, Names). The outline gives a role only to the goals that it makes up:
% `control`, `asked` for a value that the query passes in, and `rule` for one that a clause does.

:- module('$outline', [outline/4]).

:- use_module(library(explain/goals)).
:- use_module(library(explain/retry)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/program)).

% A clause with more goals than this is never one clue.
longest_clue(6).

% Items leave out what only prints, and the cuts that only hide further answers. Hides is true if there were such cuts.
% The variables of the query may be bound to lists of the program's own.
outline(query(Qualified, Place, Names), Program, Items, Hides) :-
    strip_module(Qualified, Module, Goal),
    phrase(body(Goal, Place, scope(Program, Module, Names, asked)), All),
    exclude(only_prints(Program), All, Working),
    reverse(Working, Backwards),
    without_ending(Backwards, Program, Kept, Cuts),
    reverse(Kept, Items),
    ( memberchk(cut, Cuts) -> Hides = true ; Hides = false ),
    foldl(number_item, Items, 1, _).

number_item(item(Number, _, _, _, _), Number, Next) :- Next is Number + 1.

% A Scope is scope(Program, Module, Names, Role), with the role of the values that its calls pass.
body(Body, Place, Scope) -->
    { with_cuts_as(prolog_cut_to(Choice), Body, Changed), conjuncts(Changed, [], Pairs) },
    ( { Changed == Body } -> [] ; control(prolog_current_choice(Choice)) ),
    { Scope = scope(Program, Module, _, _),
      aggregate_all(count, ( member(_-Goal, Pairs), \+ prints(Program, Module:Goal) ), Count)
    },
    foldl(goal(Place, Scope, Count), Pairs).

control(Goal) --> [item(_, control, system:Goal, none, [])].

% Count is the number of goals in the same body.
goal(BodyPlace, Scope, Count, Path-Goal) -->
    { place_at(BodyPlace, Path, Place), Scope = scope(Program, Module, Names, Role) },
    (   { subsumes_term(prolog_cut_to(_), Goal) }
    ->  control(Goal)
    ;   { nonvar(Goal), wrapped(Goal, Module, Program, InnerPath, Ending), part(Goal, InnerPath, Inner) },
        { is_main(Inner, Module, Program, Count), place_at(Place, InnerPath, InnerPlace) }
    ->  (   { Ending == cut }
        ->  control(prolog_current_choice(Choice)), body(Inner, InnerPlace, Scope), control(prolog_cut_to(Choice))
        ;   body(Inner, InnerPlace, Scope)
        )
    ;   { section(Goal, Module, Program, Count, Home, Clause) }
    ->  { copy_term(Clause, clause(_, Term, ClausePlace, Own)),
          clause_sides(Term, Head, HeadPath, Body),
          place_at(ClausePlace, HeadPath, HeadPlace),
          place_at(ClausePlace, [2], InnerPlace),
          functor(Goal, _, Arity, _),
          findall(Position, between(1, Arity, Position), Positions)
        },
        foldl(argument(side(Goal, Place, Names), side(Head, HeadPlace, Own), Role), Positions),
        body(Body, InnerPlace, scope(Program, Home, Own, rule))
    ;   [item(_, _, Module:Goal, Place, Names)]
    ).

% The work of Goal is done by what is at Path. Ending is `cut` if only its first answer is used.
wrapped(time(_), _, _, [1], all).
wrapped(once(_), _, _, [1], cut).
wrapped(forall(_, Action), Module, Program, [1], all) :- prints(Program, Module:Action).
wrapped((_ -> Then), Module, Program, [1], cut) :- prints(Program, Module:Then).
wrapped((Either ; Or), Module, Program, Path, Ending) :-
    nonvar(Either),
    ( Or == true -> true ; prints(Program, Module:Or) ),
    (   Either = (_ -> Then)
    ->  prints(Program, Module:Then),
        Path-Ending = [1, 1]-cut
    ;   prints(Program, Module:Either, _),
        Path-Ending = [1]-all
    ).

is_main(Goal, Module, Program, Count) :-
    (   classes(Program, Module:Goal, Classes),
        memberchk(search, Classes)
    ->  true
    ;   Count =< 1,
        conjuncts(Goal, [], [_-First|_]),
        section(First, Module, Program, 1, _, _)
    ).

section(Goal, Module, Program, Count, Home, Clause) :-
    callee(Program, Module:Goal, Home:_, Clauses, 1),
    '$definition'(Module, Goal, program(_, _, [])),
    matching_clauses(Goal, Clauses, [Clause|Later]),
    Clause = clause(_, Term, Place, _),
    clause_sides(Term, Head, _, Body),
    \+ prints(Program, Home:Body),
    ( Later == [] -> true ; Body \== true, maplist(is_fallback(Program, Home), Later), functor(Head, _, 0, _) ),
    conjuncts(Body, [2], Pairs),
    classes(Program, Home:Body, Classes),
    (   Count < 3
    ;   Body == true, arg(_, Head, Argument), is_list(Argument)
    ;   member(Class, [search, domain, distinct, permutation]), memberchk(Class, Classes)
    ;   longest_clue(Most), length(Pairs, Length), Length > Most
    ;   member(_-Inner, Pairs), subsumes_term(findall(_, _, _), Inner), arg(2, Inner, Fact),
        callee(Program, Home:Fact, _, [_, _, _|_], 1)
    ;   member(_-Inner, Pairs), compound(Inner), arg(_, Inner, Data), is_list(Data), Data = [First, _, _|_],
        compound(First)
    ;   findall(Words, ( member(Path-_, Pairs), comment_at(Place, Path, Words) ), Comments),
        sort(Comments, [_, _, _|_])
    ),
    !.

comment_at(Place, Path, Words) :- place_at(Place, Path, Part), '$citation'(Part, goal, cite(_, _, _, _, own(Words))).

% As in `main :- solve(X), print(X), fail.` followed by `main.`
is_fallback(Program, Home, clause(_, Term, _, _)) :-
    clause_sides(Term, _, _, Body),
    ( Body == true -> true ; prints(Program, Home:Body) ).

% What is written in a call or a head becomes a goal `Variable = Term`, so that it keeps its place.
argument(side(Goal, Place, Names), side(Head, HeadPlace, Own), Role, Position) -->
    { arg(Position, Goal, Given), arg(Position, Head, Taken) },
    (   { var(Given), var(Taken) ; is_variable_list(Given), is_variable_list(Taken) },
        { Given = Taken }
    ->  []
    ;   passed(Given, Variable, Role, Place, Position, Names),
        passed(Taken, Variable, _, HeadPlace, Position, Own)
    ).

passed(Term, Variable, Role, Place, Position, Names) -->
    (   { var(Term) }
    ->  { Variable = Term }
    ;   { place_at(Place, [Position], Part) },
        [item(_, Role, system:(Variable = Term), argument(Part), Names)]
    ).

is_variable_list(List) :- is_list(List), maplist(var, List).

prints(Program, Goal) :-
    prints(Program, Goal, Classes),
    subtract(Classes, [silent, shape, test, other], []),
    \+ states_puzzle(Program, Goal).

prints(Program, Goal, Classes) :- classes(Program, Goal, Classes), memberchk(silent, Classes).

% Plain Prolog is told from printing by its goals: a puzzle has many in a row that do not print.
states_puzzle(Program, Module:Goal) :-
    reached(Program, Module:Goal, Indicators, _),
    (   Home:Body = Module:Goal
    ;   member(Home:Indicator, Indicators),
        get_assoc(Home:Indicator, Program, predicate(Clauses, _, _, _)),
        member(clause(_, (_ :- Body), _, _), Clauses)
    ),
    conjuncts(Body, [], Pairs),
    append(_, [_-First, _-Second, _-Third, _-Fourth|_], Pairs),
    \+ prints(Program, Home:(First, Second, Third, Fourth), _),
    !.

only_prints(Program, item(_, Role, Goal, _, _)) :- var(Role), classes(Program, Goal, [silent]).

% The items are in reverse order. Cuts go as far back as the last labeling.
without_ending([], _, [], []).
without_ending([Item|Items], Program, Kept, Cuts) :-
    Item = item(_, Role, Goal, _, _),
    (   is_cut(Item)
    ->  Cuts = [cut|More],
        without_ending(Items, Program, Kept, More)
    ;   var(Role),
        ( Goal = _:Plain, Plain == fail, Items \== [] ; prints(Program, Goal) )
    ->  without_ending(Items, Program, Kept, Cuts)
    ;   append(Later, [Search|Earlier], [Item|Items]),
        arg(3, Search, Labeling),
        classes(Program, Labeling, [search])
    ->  partition(is_cut, Later, Dropped, Others),
        ( Dropped == [] -> Cuts = [] ; Cuts = [cut] ),
        append(Others, [Search|Earlier], Kept)
    ;   Kept-Cuts = [Item|Items]-[]
    ).

is_cut(item(_, Role, Goal, _, _)) :- Role == control, Goal = _:prolog_cut_to(_).
