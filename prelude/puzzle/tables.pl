% The answers of a puzzle as tables.
%
% The result is shown(Answers, More). An answer is answer(Tables, Bindings), with Name = Text for what no table shows.
% A table is table(Kind, Name, Header, Rows), and all its cells are strings. Kind is logic_grid, table or grid.

:- module('$tables', [answer_tables/3]).

:- use_module(library(explain/sandbox)).
:- use_module(library(puzzle/cell_names)).
:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/variants)).

% The inferences that the look for one more answer may take, beyond those of the answers that are shown.
spare_budget(10_000_000).

% More is true, false or unknown.
answer_tables(Query, Limit, Result) :-
    model(Query, Model),
    plan(Model, Plan),
    statistics(inferences, Before),
    Fetch = findall(Answer, limit(Count, distinct(Answer, answer(Model, Plan, Answer))), List),
    catch(try(List, ( Count = Limit, Fetch ), unlimited, Outcome),
          error(Formal, Context), raised(Query, error(Formal, Context))),
    statistics(inferences, After),
    (   Outcome = succeeded(Answers)
    ->  spare_budget(Spare),
        Budget is Spare + 3 * (After - Before),
        (   \+ length(Answers, Limit)
        ->  More = false
        ;   Count is Limit + 1,
            unless_interrupted(try(List, Fetch, Budget, Again), Again = spent),
            ( Again = succeeded(Further) -> ( Further == Answers -> More = false ; More = true ) ; More = unknown )
        ),
        Result = shown(Answers, More)
    ;   Result = Outcome
    ).

raised(query(Goal, _, _), Ball) :- try([], Goal, unlimited, _), throw(Ball).

% Before the variables have values, their names are gathered: Plan is plan(Categories, Asked, Locals).
plan(Model, plan(Categories, Asked, Locals)) :-
    all_names(Model, Names),
    model_items(Model, Items),
    maplist(arg(3), Items, Goals),
    foldl(variable_lists, Goals, Found, []),
    list_to_set(Found, Lists),
    ( is_square(Goals, Lists) -> Categories = [] ; convlist(category(Names, Goals), Lists, Categories) ),
    model_query(Model, _ = Variables, QueryNames),
    exclude(is_hidden, QueryNames, Asked),
    ( ( is_puzzle(Model) ; Asked == [] ) -> model_names(Model, Known) ; Known = [] ),
    partition(is_for(Variables), Known, Passed, Others),
    append(Passed, Others, Locals).

% The lists are rows, which columns or boxes cross.
is_square(Goals, _) :- member(_:Goal, Goals), subsumes_term(transpose(_, _), Goal), !.
is_square(_, Lists) :-
    member(Row, Lists),
    Row = [_, _, _|_],
    findall(N, ( nth1(N, Lists, Other), same_length(Row, Other), variables_in(Row, Other, [_|_]) ), [_, _, _|_]),
    !.

is_hidden(Name = _) :- sub_atom(Name, 0, _, _, '_').

is_for(Variables, _ = Variable) :- is_among(Variables, Variable).

variable_lists(Term) -->
    (   { is_list(Term), Term = [_, _|_], maplist(var, Term) }
    ->  [Term]
    ;   { compound(Term) }
    ->  { is_list(Term) -> Parts = Term ; compound_name_arguments(Term, _, Parts) },
        foldl(variable_lists, Parts)
    ;   []
    ).

category(Names, Goals, List, category(Title, Members)) :-
    maplist(named_member(Names), List, Members),
    (   member(_:Goal, Goals),
        subsumes_term(_ = _, Goal),
        Goal = (Variable = Written),
        Written == List,
        variable_name(Names, Variable, Name)
    ->  plain_name(Name, Title)
    ;   Title = ""
    ).

named_member(Names, Variable, Label-Variable) :- variable_name(Names, Variable, Name), plain_name(Name, Label).

answer(Model, plan(Categories, Asked, Locals), answer(Tables, Bindings)) :-
    model_items(Model, Items),
    call_items(Model, Items),
    model_answer(Model, Values),
    label_rest(Values),
    (   ( Chosen = Categories ; member(_ = Value, Locals), pair_categories(Value, Chosen) ),
        logic_grid(Model, Chosen, Table)
    ->  Tables = [Table],
        exclude(is_in_grid, Asked, Rest)
    ;   partition(is_tabular, Asked, Tabular, Rest),
        (   Tabular \== []
        ->  maplist(table, Tabular, Tables)
        ;   member(Local, Locals),
            table(Local, Table)
        ->  Tables = [Table]
        ;   Tables = []
        )
    ),
    findall(Name = Text,
            ( member(Name = Value, Rest), '$show'(Value, user, Asked, 10000, Text), \+ atom_string(Name, Text) ),
            Bindings).

% Lists of numbers only repeat what the grid says.
is_in_grid(_ = Value) :-
    is_list(Value),
    flatten(Value, Parts),
    forall(member(Part, Parts), ( integer(Part) ; Part = _-_ )).

pair_categories(Value, Categories) :-
    nonvar(Value),
    matrix(Value),
    maplist(pair_category, Value, Categories).

pair_category(Pairs, category("", Members)) :- maplist(pair_member, Pairs, Members).

pair_member(Pair, Label-Value) :- nonvar(Pair), Pair = Key-Value, atomic(Key), atom_string(Key, Label).

% The categories of a logic grid have the same values, and no name in common. Names such as A1 and B2 are a grid's.
logic_grid(Model, Candidates, table(logic_grid, "", Header, Rows)) :-
    anchor_names(Model, Anchors),
    include(is_numbered, Candidates, Numbered),
    member(category(_, Members), Numbered),
    pairs_values(Members, Taken),
    sort(Taken, Values),
    same_length(Taken, Values),
    foldl(add_category(Values), Numbered, [], Backwards),
    reverse(Backwards, All),
    (   pairs_keys_values(Anchors, Values, Labels)
    ->  partition(has_labels(Labels), All, Own, Categories),
        ( Own = [category(Corner, _)] -> true ; Corner = "" ),
        Categories \== []
    ;   Categories = All,
        Categories = [_, _|_],
        maplist(number_string, Values, Labels),
        Corner = ""
    ),
    once(( member(category(_, Named), Categories), member(Label-_, Named), \+ ends_in_digit(Label) )),
    !,
    maplist(arg(1), Categories, Titles),
    ( maplist(==(""), [Corner|Titles]) -> Header = [] ; Header = [Corner|Titles] ),
    maplist(grid_row(Categories), Values, Labels, Rows).

is_numbered(category(_, Members)) :- pairs_values(Members, Values), maplist(integer, Values).

add_category(Values, category(Title, Members), Earlier, Now) :-
    pairs_keys_values(Members, Labels, Taken),
    (   same_length(Taken, Values),
        subtract(Taken, Values, []),
        \+ ( member(category(_, Others), Earlier), member(Label-_, Others), memberchk(Label, Labels) )
    ->  Now = [category(Title, Members)|Earlier]
    ;   Now = Earlier
    ).

has_labels(Labels, category(_, Members)) :- pairs_keys(Members, Labels).

ends_in_digit(Label) :- sub_atom(Label, _, 1, 0, Last), char_type(Last, digit).

grid_row(Categories, Value, Label, [Label|Cells]) :- maplist(grid_cell(Value), Categories, Cells).

grid_cell(Value, category(_, Members), Text) :-
    findall(Label, member(Label-Value, Members), Labels),
    atomic_list_concat(Labels, ', ', Joined),
    atom_string(Joined, Text).

is_tabular(Binding) :- table(Binding, _).

table(Name = Value, table(Kind, Title, [], Rows)) :-
    is_list(Value),
    Value = [First, _|_],
    (   matrix(Value)
    ->  Kind-Lines = grid-Value
    ;   compound(First),
        \+ is_list(First),
        maplist(same_functor(First), Value),
        maplist(fields, Value, Lines),
        matrix(Lines),
        Kind = (table)
    ),
    atom_string(Name, Title),
    maplist(maplist(cell_text), Lines, Rows).

% A term such as 1/2/x has three fields.
fields(Term, Fields) :-
    compound(Term),
    compound_name_arguments(Term, Name, Arguments),
    (   Arguments = [Left, Right], compound(Left), compound_name_arity(Left, Name, 2), memberchk(Name, [-, /])
    ->  fields(Left, Start),
        append(Start, [Right], Fields)
    ;   Fields = Arguments
    ).

cell_text(Value, Text) :-
    (   atomic(Value),
        Value \== [],
        \+ ( sub_atom(Value, _, 1, _, Char), char_type(Char, cntrl) )
    ->  atom_string(Value, Text)
    ;   '$show'(Value, user, [], 200, Text)
    ).
