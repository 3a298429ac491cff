% A worked solution of a clpfd model, as data.
%
% The result is worked(Board, Steps, Open, Ending, Grade), or declined(Reason). Board is board(Categories, Values, Grid,
% Given), where a category is Title-Names, a value is Value-Label, and the Grid has rows of names and fixed numbers.
% A step is step(Sentence, Citations, Houses, Facts), and each of Open is open(Sentence, Name, Values).

:- module('$steps', [worked_solution/3]).

:- use_module(library(puzzle/deduction)).
:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/network)).
:- use_module(library(puzzle/sentences)).
:- use_module(library(puzzle/variants)).

% Limit is the number of steps that are wanted, or `all`.
worked_solution(Query, Limit, Result) :-
    model(Query, Model),
    new_job(Model, 20_000_000, 400_000_000, Job),
    ( uses_constraints(Model) -> network(Job, Network) ; Network = declined(plain) ),
    (   job_state(Job, interrupted)
    ->  throw('$aborted')
    ;   Network = declined(Reason)
    ->  declined(Reason, Result)
    ;   deduce(Network, Limit, deduced(Given, Deduced, Left, Ending))
    ->  voice(Network, Voice),
        arg(1, Network, Cells),
        foldl(step(Voice, Cells), Deduced, Steps, [], _),
        findall(open(Sentence, Name, Values),
                ( member(Cell-Values, Left),
                  open_sentence(Voice, Cell-Values, Sentence),
                  cell_name(Cells, Cell, Name)
                ),
                Open),
        board(Network, Given, Board),
        grade(Deduced, Grade),
        Result = worked(Board, Steps, Open, Ending, Grade)
    ;   Result = declined(no_answer)
    ).

declined(rules(raised(Ball)), _) :- Ball \= error(instantiation_error, _), throw(Ball).
declined(rules(Outcome), Result) :- !,
    (   Outcome == failed
    ->  Result = declined(no_answer)
    ;   ( Outcome = halted(_) ; Outcome = refused(_) )
    ->  Result = Outcome
    ;   Result = declined(tangled)
    ).
declined(Reason, declined(Reason)).

step(Voice, Cells, Step, step(Sentence, Citations, Houses, Named), Placed, Now) :-
    Step = step(Reason, Facts, Then),
    step_sentence(Voice, Placed, Step, Sentence),
    ( Reason = by(Cited, _) -> true ; Cited = [] ),
    findall(Citation, ( member(Kind-Citation, Cited), Kind \== house ), Citations),
    findall(House, ( member(house-Group, Cited), house_name(Voice, Group, House) ), Houses),
    append(Facts, Then, All),
    maplist(named_fact(Cells), All, Named),
    append(All, Placed, Now).

named_fact(Cells, Fact, Named) :-
    Fact =.. [Sense, Cell, What],
    cell_name(Cells, Cell, Name),
    Named =.. [Sense, Name, What].

cell_name(Cells, Cell, Name) :- nth1(Cell, Cells, cell(Name, _, _)).

board(Network, Facts, board(Categories, Values, Rows, Given)) :-
    Network = network(Cells, _, _, layout(Grid, Titles, Anchors)),
    findall(Value, ( member(cell(_, _, Own), Cells), member(Value, Own) ), All),
    sort(All, Distinct),
    findall(Value-Label,
            ( member(Value, Distinct), ( memberchk(Value-Label, Anchors) -> true ; number_string(Value, Label) ) ),
            Values),
    (   is_logic_grid(Network)
    ->  findall(Title-Names, ( member(Title-Group, Titles), maplist(cell_name(Cells), Group, Names) ), Categories),
        Rows = []
    ;   findall(Name, member(cell(Name, _, _), Cells), Names),
        ( Grid == [] -> Categories = [""-Names] ; Categories = [] ),
        maplist(maplist(entry(Cells)), Grid, Rows)
    ),
    maplist(named_fact(Cells), Facts, Given).

entry(Cells, cell(Cell), Name) :- cell_name(Cells, Cell, Name).
entry(_, fixed(Value), Value).

% Grade is Word-Count, by the most clues and houses that any step needs at once.
grade(Steps, Word-Count) :-
    aggregate_all(max(Length), ( Length = 0 ; member(step(by(Cited, _), _, _), Steps), length(Cited, Length) ), Count),
    (   Count =< 1, \+ ( member(step(by([Kind-_], Width), _, _), Steps), ( Kind == house ; Width > 5 ) )
    ->  Word = easy
    ;   Count =< 2
    ->  Word = medium
    ;   Count =< 4
    ->  Word = hard
    ;   Word = fiendish
    ).
