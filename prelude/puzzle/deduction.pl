% Solves a network one deduction at a time, the easiest first.
%
% In a logic grid the groups are rules that every step may use. Where they cross, as a sudoku's do, they are houses: a
% step cites them like clues, and may only take for granted that a placed value is struck from the rest of its houses.
%
% The result is deduced(Given, Steps, Open, Ending), or `no_answer`. A step is step(Reason, Facts, Then), where Then are
% the values that are left once the Facts are struck out. Reason is only_place(Group), `only_value`, or by(Cited, Width)
% with the most cells that one of those relations has. A fact is is(Cell, Value) or not(Cell, Values).
% Ending is solved, open, limit, spent or interrupted.

:- module('$deduction', [deduce/3, has_houses/1]).

:- use_module(library(explain/sandbox)).
:- use_module(library(puzzle/fewest)).
:- use_module(library(puzzle/network)).
:- use_module(library(puzzle/variants)).
:- use_module(library(clpfd), [all_distinct/1, fd_dom/2, fd_size/2, (in)/2, label/1]).

% The inferences for finding the answers, for proving one step to be the easiest, and for all steps.
budget(answers, 400_000_000).
budget(step(rules), 30_000_000).
budget(step(houses), 1_500_000).
budget(whole, 400_000_000).

% A step states no more facts than this.
most_facts(4).

% Most cells are in two of the largest groups.
has_houses(network(Cells, Groups, _, _)) :-
    aggregate_all(max(Length), ( member(Group, Groups), length(Group, Length) ), Longest),
    findall(Cell, ( member(Group, Groups), length(Group, Length), Length * 2 > Longest, member(Cell, Group) ), Members),
    msort(Members, Sorted),
    clumped(Sorted, Counts),
    aggregate_all(count, ( member(_-Count, Counts), Count > 1 ), Crossed),
    length(Cells, All),
    Crossed * 2 > All.

deduce(Network, Limit, Result) :-
    Network = network(Cells, Groups, All, layout(Grid, _, _)),
    ( has_houses(Network) -> Mode = houses ; Mode = rules ),
    (   Grid \== [],
        ( Mode == houses ; Groups == [] ),
        partition(is_given, All, Givens, Clues),
        ( Givens = [_, _, _, _|_] ; memberchk(relation([given(_, _)-_], _, _), Givens) )
    ->  true
    ;   Givens-Clues = []-All
    ),
    findall(relation([house-Group], Group, different), ( Mode == houses, member(Group, Groups) ), Houses),
    append(Clues, Houses, List),
    compound_name_arguments(Relations, relations, List),
    findall(Values, member(cell(_, _, Values), Cells), Lists),
    Domains =.. [domains|Lists],
    findall(is(Cell, Value), member(relation(_, [Cell], table([[Value]])), Givens), Given),
    findall(Cell, nth1(Cell, Cells, _), Numbers),
    Puzzle = puzzle(Mode, Groups, Relations, Possible, Solution),
    (   \+ memberchk([], Lists),
        foldl(state(Groups, Domains), Given, Numbers, Unplaced),
        possible(Puzzle, Domains, Outcome),
        Outcome \== failed
    ->  (   Outcome = succeeded(Possible-Solution)
        ->  statistics(inferences, Now),
            budget(whole, Budget),
            Deadline is Now + Budget,
            call_cleanup(steps(Puzzle, Domains, Unplaced, Limit, Deadline, Steps, Ending), forget_all)
        ;   Steps-Ending = []-Outcome
        ),
        findall(Cell-Values, ( arg(Cell, Domains, Values), Values = [_, _|_] ), Open),
        Result = deduced(Given, Steps, Open, Ending)
    ;   Result = no_answer
    ).

% A grid starts with its given numbers, however the program writes them.
is_given(relation(_, [_], table([_]))).

% Possible has the values that each cell takes in some answer.
possible(Puzzle, Domains, Outcome) :-
    budget(answers, Budget),
    unless_interrupted(try(Found, possible_values(Puzzle, Domains, Found), Budget, Ended), Ended = interrupted),
    ( Ended = raised(Ball) -> throw(Ball) ; Outcome = Ended ).

possible_values(Puzzle, Domains, Possible-Solution) :-
    search(Puzzle, Domains, Search),
    arg(1, Search, Grid),
    every(Search, Every),
    Grid =.. [_|Cells],
    Solve = ( posted(Search, Every, _, Helpers),
              any_order(Cells),
              include(is_finite, Helpers, Open),
              once(any_order(Open))
            ),
    findall(Grid, limit(2, distinct(Grid, Solve)), Answers),
    Answers = [Solution|Others],
    (   Others == []
    ->  All = Answers
    ;   findall(Cell-Value, ( arg(Cell, Domains, Values), member(Value, Values) ), Targets),
        foldl(with_answer(Grid, Solve), Targets, Answers, All)
    ),
    findall(Values, ( arg(Cell, Grid, _), maplist(arg(Cell), All, Taken), sort(Taken, Values) ), Lists),
    Possible =.. [possible|Lists].

with_answer(Grid, Solve, Cell-Value, Known, Now) :-
    (   member(Answer, Known), arg(Cell, Answer, Value)
    ->  Now = Known
    ;   findall(Grid, once(( arg(Cell, Grid, Value), Solve )), Now, Known)
    ).

search(puzzle(Mode, Groups, Relations, _, Solution), Domains, search(Grid, Relations, Solution)) :-
    Domains =.. [_|Lists],
    maplist(domain_of, Lists, Cells),
    Grid =.. [grid|Cells],
    ( Mode == rules -> maplist(post_group(Grid), Groups) ; true ).

post_group(Grid, Group) :- maplist(cell_of(Grid), Group, Cells), all_distinct(Cells).

cell_of(Grid, Number, Cell) :- arg(Number, Grid, Cell).

% Domains is changed in place. Unplaced are the cells whose values no step has stated.
steps(Puzzle, Domains, Unplaced, Limit, Deadline, Steps, Ending) :-
    statistics(inferences, Now),
    (   Unplaced == []
    ->  Steps-Ending = []-solved
    ;   Next = next(Puzzle, Domains, Unplaced, Limit, Now > Deadline, Reason, Facts),
        unless_interrupted(findall(Reason-Facts, Next, Found), Found = [interrupted-[]]),
        (   Found = [Reason-Facts], Facts \== []
        ->  Puzzle = puzzle(Mode, Groups, _, _, _),
            foldl(state(Groups, Domains), Facts, Unplaced, Left),
            ( Mode == rules -> leftovers(Groups, Domains, Left, Then, Rest) ; Then-Rest = []-Left ),
            Steps = [step(Reason, Facts, Then)|Later],
            ( integer(Limit) -> Fewer is Limit - 1 ; Fewer = Limit ),
            steps(Puzzle, Domains, Rest, Fewer, Deadline, Later, Ending)
        ;   Steps = [],
            ( Found = [Ending-_] -> true ; Ending = spent )
        )
    ).

state(Groups, Domains, is(Cell, Value), Unplaced, Left) :-
    arg(Cell, Domains, Values),
    selectchk(Value, Values, Others),
    strike(Domains, Others, Cell),
    findall(Peer, ( member(Group, Groups), memberchk(Cell, Group), member(Peer, Group), Peer \== Cell ), Peers),
    maplist(strike(Domains, [Value]), Peers),
    ord_del_element(Unplaced, Cell, Left).
state(_, Domains, not(Cell, Values), Unplaced, Unplaced) :- strike(Domains, Values, Cell).

strike(Domains, Struck, Cell) :-
    arg(Cell, Domains, Values),
    ord_subtract(Values, Struck, Left),
    Left \== [],
    forall(( member(Value, Struck), memberchk(Value, Values) ), forget(Cell-Value)),
    setarg(Cell, Domains, Left).

leftovers(Groups, Domains, Unplaced, Facts, Rest) :-
    (   only_value(Domains, Unplaced, Fact)
    ->  Facts = [Fact|More],
        state(Groups, Domains, Fact, Unplaced, Left),
        leftovers(Groups, Domains, Left, More, Rest)
    ;   Facts-Rest = []-Unplaced
    ).

only_value(Domains, Unplaced, is(Cell, Value)) :- member(Cell, Unplaced), arg(Cell, Domains, [Value]), !.

% With no Facts, Reason says why the steps end.
next(Puzzle, Domains, Unplaced, Limit, Late, Reason, Facts) :-
    Puzzle = puzzle(_, Groups, _, Possible, _),
    findall(Cell-Value,
            ( arg(Cell, Domains, Values),
              arg(Cell, Possible, Kept),
              ord_subtract(Values, Kept, Wrong),
              member(Value, Wrong)
            ),
            Targets),
    (   Targets == [], \+ only_value(Domains, Unplaced, _)
    ->  Reason-Facts = (open)-[]
    ;   Limit == 0
    ->  Reason-Facts = limit-[]
    ;   call(Late)
    ->  Reason-Facts = spent-[]
    ;   only_value(Domains, Unplaced, Fact)
    ->  Reason-Facts = only_value-[Fact]
    ;   member(Group, Groups), only_place(Domains, Group, Fact)
    ->  Reason-Facts = only_place(Group)-[Fact]
    ;   search(Puzzle, Domains, Search),
        once(by_relations(Puzzle, Domains, Search, Targets, Mask, Found)),
        arg(2, Search, Relations),
        members(Mask, Numbers),
        maplist(cell_of(Relations), Numbers, Used),
        maplist(arg(1), Used, Lists),
        append(Lists, Cited),
        aggregate_all(max(Count), ( Count = 0 ; member(relation(_, Scope, _), Used), length(Scope, Count) ), Width),
        Reason = by(Cited, Width),
        chief_facts(Found, Facts)
    ).

% The group needs all its values, and only one cell can have this one.
only_place(Domains, Group, is(Cell, Value)) :-
    maplist(cell_of(Domains), Group, Lists),
    append(Lists, All),
    msort(All, Sorted),
    clumped(Sorted, Counts),
    same_length(Counts, Group),
    member(Value-1, Counts),
    member(Cell, Group),
    arg(Cell, Domains, Values),
    Values = [_, _|_],
    memberchk(Value, Values).

% Propagation finds most steps: from the rules alone, or else from the one relation that says most.
by_relations(_, Domains, search(Grid, _, _), _, 0, Facts) :-
    findall(Cell, arg(Cell, Grid, _), Cells),
    convlist(narrowed(Domains, Grid), Cells, Facts),
    Facts \== [].
by_relations(_, Domains, Search, _, Mask, Facts) :-
    Search = search(Grid, Relations, _),
    findall(Worth-(Bit-Found),
            ( arg(Number, Relations, relation(_, Scope, Form)),
              Form \= alternatives([_, _|_]),
              Bit is 1 << Number,
              once(posted(Search, Bit, _, _)),
              convlist(narrowed(Domains, Grid), Scope, Found),
              Found \== [],
              worth(Form, Found, Worth)
            ),
            Options),
    sort(1, @>=, Options, [_-(Mask-Facts)|_]).
by_relations(puzzle(Mode, _, _, _, _), Domains, Search, Targets, Mask, Facts) :-
    budget(step(Mode), Budget),
    ( fewest(Search, Targets, Budget, Target, Mask) -> true ; any_proof(Domains, Search, Targets, Target, Mask) ),
    Target = Own-_,
    arg(2, Search, Relations),
    members(Mask, Numbers),
    findall(Scope, ( member(Number, Numbers), arg(Number, Relations, relation(_, Scope, _)) ), Scopes),
    append([[Own]|Scopes], Mentioned),
    findall(Cell-Value,
            ( member(Cell-Value, Targets),
              memberchk(Cell, Mentioned),
              ( Cell-Value == Target -> true ; is_ruled_out(Search, Mask, Cell-Value) )
            ),
            Ruled),
    group_pairs_by_key(Ruled, Groups),
    maplist(ruled_fact(Domains), Groups, Facts).

% When the easiest step is too hard to find, a good one will do: the best for a few cells that have two values left.
any_proof(Domains, Search, Targets, Target, Mask) :-
    findall(Count-(Cell-Value),
            ( member(Cell-Value, Targets), arg(Cell, Domains, Values), length(Values, Count) ),
            Pairs),
    keysort(Pairs, Sorted),
    findall(Size-(Tried-Found),
            limit(6, ( member(_-Tried, Sorted), irreducible(Search, Tried, Found), Size is popcount(Found) )),
            Proofs),
    keysort(Proofs, [_-(Target-Mask)|_]).

narrowed(Domains, Grid, Cell, Fact) :-
    arg(Cell, Domains, Values),
    arg(Cell, Grid, Variable),
    fd_size(Variable, Size),
    \+ length(Values, Size),
    fd_dom(Variable, Domain),
    exclude(is_in(Domain), Values, Struck),
    ruled_fact(Domains, Cell-Struck, Fact).

is_in(Domain, Value) :- in(Value, Domain).

ruled_fact(Domains, Cell-Struck, Fact) :-
    arg(Cell, Domains, Values),
    ord_subtract(Values, Struck, Left),
    ( Left = [Value] -> Fact = is(Cell, Value) ; Fact = not(Cell, Struck) ).

% A clue comes before a house, and a placed value before any number that are struck out.
worth(Form, Facts, worth(IsClue, Placed, Struck)) :-
    ( Form == different -> IsClue = 0 ; IsClue = 1 ),
    ( memberchk(is(_, _), Facts) -> Placed = 1 ; Placed = 0 ),
    aggregate_all(sum(Count), ( member(not(_, Values), Facts), Placed =:= 0, length(Values, Count) ), Struck).

% What is not stated now is found again, and more easily.
chief_facts(Found, Facts) :-
    include(is_placing, Found, Placed),
    ( Placed == [] -> Chosen = Found ; Chosen = Placed ),
    most_facts(Most),
    findall(Fact, limit(Most, member(Fact, Chosen)), Facts).

is_placing(is(_, _)).
