% The model of a puzzle: its outline, its clues, and what counts as an answer.
%
% A clue is clue(Number, Kind, Citation, Passages, Changes, Unit). Kind is `goal`, or that of a datum. The
% Changes leave it out, and Unit has the numbers of the items that apply it. An answer is the values of the query's
% variables and of the board, which may be local to a clause.

:- module('$model',
          [ model/2, model_items/2, model_clues/2, model_program/2, model_names/2, model_answer/2, model_anchors/2,
            model_query/3, model_hides/2, is_puzzle/1, model_kind/2, uses_constraints/1, clue_citation/2,
            clue_passages/2, leaving_out/2
          ]).

:- use_module(library(puzzle/data)).
:- use_module(library(puzzle/outline)).
:- use_module(library(puzzle/passages)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/program)).
:- use_module(library(puzzle/roles)).

model_items(Model, Items) :- arg(1, Model, Items).
model_clues(Model, Clues) :- arg(2, Model, Clues).
model_program(Model, Program) :- arg(3, Model, Program).

% Name = Variable for each named variable of an answer.
model_names(Model, Names) :- arg(4, Model, Names).
model_answer(Model, Answer) :- arg(5, Model, Answer).

% The names of the variables that only number a group, in order.
model_anchors(Model, Anchors) :- arg(6, Model, Anchors).

% The model has its own copy of the query's variables, without their constraints. Link is Original = Copy.
model_query(Model, Link, Names) :- arg(7, Model, Link-Names).

% True if the program stops at its first answer, which the model does not.
model_hides(Model, Hides) :- arg(8, Model, Hides).

clue_citation(clue(_, _, Citation, _, _, _), Citation).
clue_passages(clue(_, _, _, Passages, _, _), Passages).

leaving_out(Clues, Changes) :- maplist(arg(5), Clues, Lists), append(Lists, Changes).

model(Original, model(Items, Clues, Program, Names, Answer, AnchorNames, (Outer = Asked)-QueryNames, Hides)) :-
    arg(1, Original, OriginalGoal),
    term_variables(OriginalGoal, Outer),
    copy_term_nat(Outer-Original, Asked-Query),
    Query = query(Goal, _, QueryNames),
    program(Goal, Program),
    outline(Query, Program, Items, Hides),
    assign_roles(Items, Program, Asked, Board, Units, Anchors),
    ( has_constraints(Items, Program) -> convlist(grid, Items, Grids) ; Grids = [] ),
    phrase(( foldl(given_clues(Units), Grids), foldl(unit_clues(Items, Program, Grids), Units) ), Found),
    partition(is_holder, Found, Holders, Clues),
    foldl(number_clue, Clues, 1, _),
    ( ( Clues = [_, _|_] ; Asked == [] ) -> Own = Board ; Own = [] ),
    variables_outside(Asked-Own, Holders, Answer),
    maplist(arg(5), Items, Lists),
    append(Lists, Inner),
    append(Inner, QueryNames, All),
    convlist(named(All), Answer, Unordered),
    convlist(variable_name(All), Anchors, AnchorNames),
    list_to_set(All, Ordered),
    include(is_among(Unordered), Ordered, Names).

is_holder(holder(_)).

number_clue(Clue, Number, Next) :- arg(1, Clue, Number), Next is Number + 1.

named(Names, Variable, Name = Variable) :- variable_name(Names, Variable, Name).

% It has a board, and some clues about it.
is_puzzle(Model) :- model_clues(Model, [_, _, _|_]), model_answer(Model, [_|_]).

model_kind(Model, Kind) :- ( is_puzzle(Model) -> Kind = puzzle ; Kind = plain ).

uses_constraints(Model) :- model_items(Model, Items), model_program(Model, Program), has_constraints(Items, Program).

has_constraints(Items, Program) :-
    member(item(_, _, Goal, _, _), Items),
    classes(Program, Goal, Classes),
    member(Class, [constraint, domain]),
    memberchk(Class, Classes),
    !.

grid(Item, grid(Item, Variable, Data)) :- givens(Item, Variable, Data).

% A grid whose blanks are not variables is copied to the board by some goals.
given_clues(Units, grid(Item, Variable, Data)) -->
    (   { is_copied(Item) }
    ->  [holder(Variable)],
        { include(applies(grid(Item, Variable, Data)), Units, Applying), append(Applying, Unit) }
    ;   { member(Unit, Units), is_among(Unit, Item) }
    ->  []
    ;   { Unit = [] }
    ),
    foldl(datum_clue(Unit), Data).

is_copied(item(_, _, _:(_ = Grid), _, _)) :- ground(Grid).

applies(grid(Item, Variable, _), Unit) :-
    (   is_among(Unit, Item)
    ->  true
    ;   is_copied(Item),
        maplist(item_variables, Unit, Variables),
        variables_in(Variables, Variable, [_])
    ).

unit_clues(Items, Program, Grids, Unit) -->
    (   { member(Grid, Grids), applies(Grid, Unit) }
    ->  []
    ;   { walked_data(Unit, Items, Program, Holder, Data) }
    ->  ( { var(Holder) } -> [holder(Holder)] ; [] ),
        foldl(datum_clue(Unit), Data)
    ;   { maplist(item_passage, Unit, Own),
          maplist(own_clauses(Program), Unit, Lists),
          append(Lists, Inner),
          append(Own, Inner, Passages),
          unit_citation(Own, Inner, Citation),
          maplist(arg(1), Unit, Numbers),
          findall(change(item(Number), [], put(true)), member(Number, Numbers), Changes)
        },
        [clue(_, goal, Citation, Passages, Changes, Numbers)]
    ).

datum_clue(Unit, datum(Kind, Passage, Changes)) -->
    { passage_citation(Passage, Written), maplist(arg(1), Unit, Numbers), datum_citation(Kind, Written, Citation) },
    [clue(_, Kind, Citation, [Passage], Changes, Numbers)].

datum_citation(datum, Citation, Citation).
datum_citation(element(N), cite(File, Line, Value, _, Comment), cite(File, Line, Text, Text, Comment)) :-
    format(string(Text), "~s (element ~d)", [Value, N]).
datum_citation(given(Row, Column), cite(File, Line, Number, _, _), cite(File, Line, Text, Text, none)) :-
    format(string(Text), "~s in row ~d, column ~d", [Number, Row, Column]).

% The clauses that only this call uses, such as those of clue1(Row) or clue(1, Row).
own_clauses(Program, item(_, _, Module:Goal, _, _), Passages) :-
    (   callee(Program, Module:Goal, Indicator, Clauses, Calls),
        matching_clauses(Goal, Clauses, Own),
        ( Calls =:= 1 ; Own = [clause(_, (_ :- _), _, _)], Clauses = [_, _, _|_] )
    ->  maplist(clause_passages(Indicator), Own, Lists),
        append(Lists, Passages)
    ;   Passages = []
    ).

unit_citation(Own, Inner, cite(File, Line, Text, Folded, Comment)) :-
    maplist(passage_citation, Own, Citations),
    Citations = [cite(File, Line, _, First, _)|Others],
    maplist(arg(3), Citations, Texts),
    atomic_list_concat(Texts, ', ', Joined),
    atom_string(Joined, Text),
    (   Others == []
    ->  Folded = First
    ;   string_length(Text, Length),
        Length =< 72
    ->  Folded = Text
    ;   string_concat(First, ", ...", Folded)
    ),
    ( Inner = [Head|_] -> passage_citation(Head, Callee), append(Citations, [Callee], All) ; All = Citations ),
    (   member(Comment, [own(_), shared(_)]),
        memberchk(cite(_, _, _, _, Comment), All)
    ->  true
    ;   Comment = none
    ).
