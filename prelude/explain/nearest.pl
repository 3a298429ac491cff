% Finds what a call nearly matched. A difference is difference(Kind, Given, Found), where Kind is `type` for the same
% text in another type, `spelling`, `unevaluated` for an expression against its value, or `value`.

:- module('$nearest', [nearest_head/5, near_miss/2, type_name/2]).

:- use_module(library(explain/kinds)).

% Reference is the clause whose head differs least from Goal, first in the argument at Position.
nearest_head(Home:Goal, Reference, Position, Difference, Cost) :-
    findall(Total-Candidate,
            ( candidate(Home:Goal, Candidate), head_differences(Goal, Candidate, Found), total_cost(Found, Total) ),
            Costs),
    keysort(Costs, [Cost-Reference|_]),
    head_differences(Goal, Reference, [Position-Difference|_]).

% In a large table, the indexes find the heads that differ in one argument.
candidate(Home:Goal, Reference) :-
    Goal =.. [Name|Arguments],
    (   predicate_property(Home:Goal, number_of_clauses(Count)),
        Count > 300,
        limit(8, select(_, Arguments, _, Freed))
    ;   same_length(Arguments, Freed)
    ),
    copy_term_nat(Freed, Copies),
    Pattern =.. [Name|Copies],
    limit(300, clause(Home:Pattern, _, Reference)).

% Arguments are matched in turn, so that a variable which the head repeats is compared too.
head_differences(Goal, Reference, Differences) :-
    clause_parts(Reference, Head, _, _, _, _),
    Goal =.. [_|Given],
    Head =.. [_|Found],
    phrase(arguments(Given, Found, 1), Differences).

arguments([], [], _) --> [].
arguments([Given|Givens], [Found|Founds], Position) -->
    (   { Given = Found }
    ->  []
    ;   { difference(Given, Found, 100, Difference) },
        [Position-Difference]
    ),
    { Next is Position + 1 },
    arguments(Givens, Founds, Next).

total_cost(Differences, Total) :- foldl(add_cost, Differences, 0, Total).

add_cost(_-difference(Kind, _, _), Before, After) :-
    memberchk(Kind-Cost, [type-1, spelling-2, unevaluated-2, value-10]),
    After is Before + Cost.

% The first place at which two terms that do not unify differ.
difference(Given, Found, Depth, Difference) :-
    (   slip(Given, Found, Kind)
    ->  Difference = difference(Kind, Given, Found)
    ;   Depth > 0,
        compound(Given),
        compound(Found),
        compound_name_arguments(Given, Name, Givens),
        compound_name_arguments(Found, Name, Founds),
        pairs_keys_values(Pairs, Givens, Founds),
        member(GivenPart-FoundPart, Pairs),
        GivenPart \= FoundPart
    ->  Less is Depth - 1,
        difference(GivenPart, FoundPart, Less, Difference)
    ;   Difference = difference(value, Given, Found)
    ).

slip(Given, Found, type) :- number(Given), number(Found), !, catch(Given =:= Found, _, fail).
slip(Given, Found, unevaluated) :-
    member(Expression-Number, [Given-Found, Found-Given]),
    number(Number),
    compound(Expression),
    Expression =.. [Operator, Left, Right],
    memberchk(Operator, [+, -, *, /, //, mod]),
    \+ ( member(Operand, [Left, Right]), ( var(Operand) ; atom(Operand) ) ).
slip(Given, Found, Kind) :-
    text_of(Given, GivenText),
    text_of(Found, FoundText),
    (   GivenText == FoundText
    ->  Kind = type
    ;   \+ number(Given),
        \+ is_list(Given),
        '$spelled_alike'(GivenText, FoundText),
        Kind = spelling
    ).

text_of(Term, Text) :-
    (   atomic(Term)
    ->  Term \== [],
        atom_string(Term, Text)
    ;   is_list(Term),
        ground(Term),
        catch(text_to_string(Term, Text), _, fail)
    ).

% The library Goal fails over what looks like a slip.
near_miss(Goal, Difference) :-
    compared(Goal, Given, Found),
    Given \= Found,
    difference(Given, Found, 100, Difference),
    Difference = difference(Kind, GivenPart, FoundPart),
    Kind \== value,
    \+ \+ agree_but_for(Given, Found, GivenPart, FoundPart),
    !.

compared(Left = Right, Left, Right).
compared(Left == Right, Left, Right).
compared(member(Element, List), Element, Other) :- is_list(List), limit(300, member(Other, List)).
compared(memberchk(Element, List), Element, Other) :- compared(member(Element, List), Element, Other).

agree_but_for(Given, Found, GivenPart, FoundPart) :-
    acyclic_term(Given),
    mapsubterms(replaced(GivenPart, FoundPart), Given, Mended),
    Mended = Found.

replaced(Old, New, Term, New) :- Term == Old.

% Name is the everyday name of the type of a text or a number.
type_name(Value, Name) :-
    (   member(Name, [string, atom, integer, float]),
        call(Name, Value)
    ->  true
    ;   Name = list
    ).
