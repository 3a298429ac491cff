% Finds the fewest relations that rule out some value, given what is known.
%
% To rule a value out, the relations must reject every grid that has it. So only those that one such grid breaks need be
% tried, and grids are kept for as long as they agree with what is known. This is the implicit hitting set method of
% Bogaerts, Gamba and Guns. A set of relations is a bit mask, and a target is Cell-Value.
%
% A Search is search(Grid, Relations, Solution): the cells with their domains and rules, the relations as the arguments
% of a term, and one solution of the whole puzzle.

:- module('$fewest', [fewest/5, irreducible/3, is_ruled_out/3, posted/4, every/2, members/2, forget/1, forget_all/0]).

:- use_module(library(explain/sandbox)).
:- use_module(library(puzzle/network)).
:- use_module(library(puzzle/variants)).
:- use_module(library(clpfd), [labeling/2, indomain/1, (#\=)/2]).

% A grid has this Value in this Cell, and breaks these relations.
:- dynamic witness/4.

% The inferences that one question to the solver may take.
solving_budget(1_000_000).

forget(Cell-Value) :- forall(witness(Cell, Value, _, Grid), retractall(witness(_, _, _, Grid))).

forget_all :- retractall(witness(_, _, _, _)).

% No Mask with fewer relations rules out any of the Targets. Fails after Budget inferences.
fewest(Search, Targets, Budget, Target, Mask) :-
    statistics(inferences, Now),
    Deadline is Now + Budget,
    arg(2, Search, Relations),
    compound_name_arity(Relations, _, Count),
    catch(( between(0, Count, Size), member(Target, Targets), extended(Search, Deadline, Target, 0, 0, Size, Mask) ),
          out_of_time,
          fail),
    !.

% Mask is Chosen and at most Left more relations, none of which is Barred.
extended(Search, Deadline, Cell-Value, Chosen, Barred, Left, Mask) :-
    findall(Size-Open,
            ( witness(Cell, Value, Broken, _),
              Broken /\ Chosen =:= 0,
              Open is Broken /\ \Barred,
              Size is popcount(Open)
            ),
            Survivors),
    (   Survivors == []
    ->  statistics(inferences, Now),
        ( Now > Deadline -> throw(out_of_time) ; true ),
        solve(Search, Chosen, Cell-Value, Outcome),
        (   Outcome == failed
        ->  Mask = Chosen
        ;   Outcome = succeeded(Values),
            keep(Search, Cell-Value, Left, Values),
            Left > 0,
            extended(Search, Deadline, Cell-Value, Chosen, Barred, Left, Mask)
        )
    ;   Left > 0,
        keysort(Survivors, Sorted),
        pairs_values(Sorted, [Least|Others]),
        foldl(count_apart, Others, 1-Least, Needed-_),
        Needed =< Left,
        ( Left =:= 1 -> foldl(common, Others, Least, Choices) ; Choices = Least ),
        members(Choices, Numbers),
        member(Number, Numbers),
        Bit is 1 << Number,
        Fewer is Left - 1,
        With is Chosen \/ Bit,
        Tried is Barred \/ (Choices /\ (Bit - 1)),
        extended(Search, Deadline, Cell-Value, With, Tried, Fewer, Mask)
    ).

% Grids that break no relation in common need one each.
count_apart(Mask, Count-Used, Now) :-
    ( Mask /\ Used =:= 0 -> More is Count + 1, All is Used \/ Mask, Now = More-All ; Now = Count-Used ).

common(Mask, Before, After) :- After is Before /\ Mask.

members(0, []) :- !.
members(Mask, [Number|Numbers]) :- Number is lsb(Mask), Rest is Mask /\ (Mask - 1), members(Rest, Numbers).

% A grid says the more, the fewer relations it breaks.
keep(Search, Target, Left, First) :-
    broken(Search, First, Mask),
    (   Left > 0
    ->  members(Mask, Numbers),
        foldl(mended(Search, Target), Numbers, First-Mask, Values-Broken)
    ;   Values-Broken = First-Mask
    ),
    statistics(inferences, Grid),
    Search = search(_, _, Solution),
    forall(( arg(Cell, Values, Value), \+ arg(Cell, Solution, Value) ), assertz(witness(Cell, Value, Broken, Grid))),
    !.

mended(Search, Target, Number, Values-Broken, Now) :-
    (   Broken >> Number /\ 1 =:= 1,
        every(Search, All),
        Kept is (All /\ \Broken) \/ (1 << Number),
        Kept =\= All,
        solve(Search, Kept, Target, succeeded(Better))
    ->  broken(Search, Better, Fewer),
        Now = Better-Fewer
    ;   Now = Values-Broken
    ).

every(search(_, Relations, _), Mask) :- compound_name_arity(Relations, _, Count), Mask is (2 << Count) - 2.

broken(search(_, Relations, _), Values, Mask) :-
    aggregate_all(sum(Bit),
                  ( arg(Number, Relations, relation(_, Scope, Form)),
                    scope_of(Scope, Values, Row),
                    \+ holds(Form, Row),
                    Bit is 1 << Number
                  ),
                  Mask).

holds(table(Rows), Row) :- memberchk(Row, Rows).
holds(different, Row) :- sort(Row, Set), same_length(Row, Set).
holds(alternatives(List), Row) :- post_relation(alternatives(List), Row, Helpers), label_helpers(Helpers).

scope_of([], _, []).
scope_of([Cell|Cells], Grid, [Value|Values]) :- arg(Cell, Grid, Value), scope_of(Cells, Grid, Values).

is_ruled_out(Search, Mask, Cell-Value) :-
    \+ ( witness(Cell, Value, Broken, _), Broken /\ Mask =:= 0 ),
    solve(Search, Mask, Cell-Value, failed).

% Mask rules out the Target, and would not without any one of its relations.
irreducible(Search, Target, Mask) :-
    every(Search, All),
    members(All, Numbers),
    reverse(Numbers, Backwards),
    foldl(shed(Search, Target), Backwards, All, Mask).

shed(Search, Target, Number, Before, After) :-
    Fewer is Before xor (1 << Number),
    ( is_ruled_out(Search, Fewer, Target) -> After = Fewer ; After = Before ).

% The cells that the relations do not mention take their true values if they can, so that they break little.
solve(Search, Mask, Cell-Value, Outcome) :-
    Search = search(Grid, _, Solution),
    solving_budget(Budget),
    try(Grid,
        ( arg(Cell, Grid, Value),
          posted(Search, Mask, Variables, Helpers),
          labeling([ff], Variables),
          label_helpers(Helpers),
          Grid =.. [_|Cells],
          Solution =.. [_|Truth],
          maplist(preferring, Cells, Truth)
        ),
        Budget, Outcome).

preferring(Cell, Value) :- ( integer(Cell) -> true ; ( Cell = Value ; #\=(Cell, Value), indomain(Cell) ) ).

label_helpers(Helpers) :- include(is_finite, Helpers, Open), once(labeling([ff], Open)).

% Posts the relations of Mask, those with alternatives last.
posted(search(Grid, Relations, _), Mask, Variables, Helpers) :-
    members(Mask, Numbers),
    scope_of(Numbers, Relations, Chosen),
    partition(has_alternatives, Chosen, Late, Early),
    append(Early, Late, Ordered),
    maplist(post(Grid), Ordered, Scopes, Lists),
    term_variables(Scopes, Variables),
    term_variables(Lists, Helpers).

has_alternatives(relation(_, _, alternatives([_, _|_]))).

post(Grid, relation(_, Scope, Form), Variables, Helpers) :-
    scope_of(Scope, Grid, Variables),
    post_relation(Form, Variables, Helpers).
