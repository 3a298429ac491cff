% What a name in a program might have been a slip for: the others of its list, or of its place in a term.
%
% Kin is kin(Lists, Slots, Atoms, Lone, Top, Shapes): the lists of variables or atoms, shortest first;
% Slot-Value for each constant; Atom-Count; the variables that occur once; the largest value of a small domain; and the
% shape of each clue.

:- module('$kin',
          [ kin/3, editable_passages/2, site/5, siblings/3, slot_mates/3, known_atoms/2, is_lone/2, top_value/2,
            shape_count/3, vocabulary/3, vocabulary_names/3
          ]).

:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/passages)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/program)).
:- use_module(library(puzzle/roles)).

longest_list(30).

% The goals of the outline, and the clauses that they call.
editable_passages(Model, Passages) :-
    model_items(Model, Items),
    exclude(has_role([control, asked]), Items, Written),
    maplist(item_passage, Written, Own),
    model_program(Model, Program),
    maplist(arg(3), Items, Goals),
    comma_list(Body, [true|Goals]),
    reached(Program, Body, Indicators, _),
    foldl(predicate_passages(Program), Indicators, Called, []),
    append(Own, Called, Passages).

predicate_passages(Program, Indicator, Passages, Rest) :-
    get_assoc(Indicator, Program, predicate(Clauses, _, _, _)),
    maplist(clause_passages(Indicator), Clauses, Lists),
    append(Lists, Own),
    append(Own, Rest, Passages).

kin(Model, Editable, kin(Lists, Slots, Atoms, Lone, Top, Shapes)) :-
    model_items(Model, Items),
    include(has_role([asked]), Items, Asked),
    maplist(item_passage, Asked, Given),
    append(Given, Editable, Passages),
    maplist(arg(4), Passages, Terms),
    model_anchors(Model, AnchorNames),
    model_names(Model, Names),
    convlist(variable_named(Names), AnchorNames, Anchors),
    foldl(lists, Terms, Found, [Anchors]),
    map_list_to_pairs(length, Found, Measured),
    keysort(Measured, Sorted),
    pairs_values(Sorted, Lists),
    findall(Slot-Value, ( member(Term, Terms), site(Term, data, _, Part, Slot), slot_value(Part, Value) ), Filled),
    sort(Filled, Slots),
    findall(Atom, ( member(_-Atom, Filled), atom(Atom) ), Mentions),
    msort(Mentions, Ordered),
    clumped(Ordered, Atoms),
    model_query(Model, _ = Queried, _),
    convlist(passed_variable, Items, Passed),
    term_singletons(Terms-Queried-Passed, Lone),
    findall(Size, ( member(Term, Terms), size(Term, Size) ), Sizes),
    max_list([0|Sizes], Top),
    model_clues(Model, Clues),
    findall(Shape,
            ( member(Clue, Clues), clue_passages(Clue, [First|_]), arg(4, First, Term), shape(Term, Shape) ),
            Shapes).

passed_variable(item(_, _, _:Goal, argument(_), _), Variable) :- arg(1, Goal, Variable).

variable_named(Names, Name, Variable) :- memberchk(Name = Variable, Names).

slot_value(Part, Value) :-
    (   atom(Part)
    ->  Part \== [],
        Value = Part
    ;   compound(Part),
        compound_name_arity(Part, Name, Arity),
        Value = Name/Arity
    ).

lists(Term) -->
    (   { is_list(Term), Term = [_, _|_], ( maplist(var, Term) ; maplist(atom, Term) ) }
    ->  { length(Term, Length), longest_list(Most) },
        ( { Length =< Most } -> [Term] ; [] )
    ;   { compound(Term) }
    ->  { is_list(Term) -> Parts = Term ; compound_name_arguments(Term, _, Parts) },
        foldl(lists, Parts)
    ;   []
    ).

size(Term, Size) :-
    sub_term(Part, Term),
    compound(Part),
    ( Part = ..(_, Size) ; Part = length(_, Size) ; Part = between(_, Size, _) ),
    integer(Size),
    Size =< 12.

% Part is at Path in Term, whose own slot is `goal` or `data`. A Slot is `goal`, `arithmetic`, Name/Arity:Position or
% list(Length):Position.
site(Term, Slot, [], Term, Slot).
site(Term, Outer, Path, Part, Slot) :-
    compound(Term),
    (   is_list(Term)
    ->  length(Term, Length),
        nth1(Position, Term, Argument),
        element_path([], Position, Cell),
        append(Cell, [1|Rest], Path),
        Inner = list(Length):Position
    ;   compound_name_arity(Term, Name, Arity),
        arg(Position, Term, Argument),
        Path = [Position|Rest],
        ( inner_slot(Outer, Name, Position, Found) -> Inner = Found ; Inner = Name/Arity:Position )
    ),
    site(Argument, Inner, Rest, Part, Slot).

inner_slot(goal, Name, _, goal) :- memberchk(Name, [',', ;, ->, \+, once, forall, not, #\/, #/\, #\, #==>, #<==>]).
inner_slot(_, >>, 2, goal).
inner_slot(goal, findall, 2, goal).
inner_slot(goal, is, 2, arithmetic).
inner_slot(goal, Name, _, arithmetic) :- memberchk(Name, [<, >, =<, >=, =:=, =\=, #=, #\=, #<, #>, #=<, #>=]).
inner_slot(arithmetic, _, _, arithmetic).

% The others of the shortest list that has Name.
siblings(Kin, Name, Siblings) :-
    arg(1, Kin, Lists),
    ( member(List, Lists), is_among(List, Name) -> exclude(==(Name), List, Others) ; Others = [] ),
    list_to_set(Others, Siblings).

% Values are the atoms, and the Name/Arity of the terms, that the program has in that Slot.
slot_mates(Kin, Slot, Values) :- arg(2, Kin, Slots), findall(Value, member(Slot-Value, Slots), Values).

known_atoms(Kin, Atoms) :- arg(3, Kin, Atoms).

is_lone(Kin, Variable) :- arg(4, Kin, Lone), is_among(Lone, Variable).

top_value(Kin, Top) :- arg(5, Kin, Top).

% So many clues are written like Term.
shape_count(Kin, Term, Count) :-
    shape(Term, Shape),
    arg(6, Kin, Shapes),
    aggregate_all(count, member(Shape, Shapes), Count).

shape(Term, Shape) :- ( callable(Term) -> functor(Term, Name, Arity, _), Shape = Name/Arity ; Shape = none ).

% The names that a comment may mention: the atoms, and the variables that stand in lists and are no lists.
vocabulary(Model, Kin, Vocabulary) :-
    model_names(Model, Names),
    model_items(Model, Items),
    Kin = kin(Lists, _, Counts, _, _, _),
    append(Lists, Members),
    include(var, Members, Listed),
    exclude(holds_list(Items), Listed, Variables),
    convlist(variable_name(Names), Variables, Own),
    pairs_keys(Counts, Atoms),
    append(Own, Atoms, All),
    sort(All, Vocabulary).

holds_list(Items, Variable) :-
    member(item(_, _, _:Goal, _, _), Items),
    subsumes_term(_ = [_|_], Goal),
    arg(1, Goal, Holder),
    Holder == Variable,
    !.

% Of a clause's Names, those that are in the vocabulary.
vocabulary_names(Vocabulary, Names, Known) :- include(is_known(Vocabulary), Names, Known).

is_known(Vocabulary, Name = _) :- memberchk(Name, Vocabulary).
