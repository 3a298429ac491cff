% Parts of terms by their paths. A path is a list of argument numbers, from the outside in.

:- module('$paths',
          [ part/3, replaced_at/4, place_at/3, element_path/3, conjuncts/3, is_among/2, variables_in/3,
            variables_outside/3, variable_name/3, connected/2
          ]).

% Part is at Path in Term. Outer parts come first.
part(Term, [], Term).
part(Term, [Position|Path], Part) :- compound(Term), arg(Position, Term, Argument), part(Argument, Path, Part).

replaced_at([], New, _, New).
replaced_at([Position|Path], New, Term, Changed) :-
    compound_name_arguments(Term, Name, Arguments),
    nth1(Position, Arguments, Argument, Others),
    replaced_at(Path, New, Argument, Replacement),
    nth1(Position, Replaced, Replacement, Others),
    compound_name_arguments(Changed, Name, Replaced).

% Part is the place of what is at Path. Of a goal `Variable = Term` at argument(Place), only Term is written.
place_at(argument(Place), Path, Part) :- !, ( Path = [2|Rest] -> place_at(Place, Rest, Part) ; Part = Place ).
place_at(Place, Path, Part) :- foldl(argument_place, Path, Place, Part).

argument_place(Position, Place, Part) :- '$part_place'(Place, Position, Part).

% Path leads on from Start to the list cell that holds the Nth element.
element_path(Start, N, Path) :-
    Skipped is N - 1,
    findall(2, between(1, Skipped, _), Tails),
    append(Start, Tails, Path).

% Pairs has Path-Goal for each goal of a Body that is at Start.
conjuncts(Body, Start, Pairs) :- phrase(conjuncts(Body, Start), Pairs).

conjuncts(Body, Path) -->
    (   { nonvar(Body), Body = (First, Second) }
    ->  { append(Path, [1], FirstPath), append(Path, [2], SecondPath) },
        conjuncts(First, FirstPath),
        conjuncts(Second, SecondPath)
    ;   { Body == true }
    ->  []
    ;   [Path-Body]
    ).

is_among(Terms, Term) :- member(Other, Terms), Other == Term, !.

% The variables of Term that are in Others, and those that are not.
variables_in(Term, Others, Variables) :-
    variables_outside(Term, Others, Outside),
    variables_outside(Term, Outside, Variables).

variables_outside(Term, Others, Variables) :-
    term_variables(Others, Known),
    term_variables(Known-Term, All),
    append(Known, Variables, All).

variable_name(Names, Variable, Name) :- member(Name = Other, Names), Other == Variable, !.

% Groups has the values of some Links-Value pairs, in order. Two values are in one group if they have a link in common.
connected([], []).
connected([Links-Value|Pairs], [Group|Groups]) :-
    reach(Links, Pairs, Reached),
    partition(has_link(Reached), Pairs, Joined, Others),
    pairs_values([Links-Value|Joined], Group),
    connected(Others, Groups).

reach(Links, Pairs, Reached) :-
    partition(has_link(Links), Pairs, Joined, Others),
    (   Joined == []
    ->  Reached = Links
    ;   pairs_keys(Joined, Lists),
        append([Links|Lists], More),
        reach(More, Others, Reached)
    ).

has_link(Links, Own-_) :- member(Link, Own), is_among(Links, Link), !.
