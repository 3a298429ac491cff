% The small edits that would undo a slip: another name, the other direction, one more or less, a negation.
%
% An edit is edit(Path, How, Kind, Weight), with the How of a change. The Weight says how common such a slip is.

:- module('$edits', [edit/4, edited/3]).

:- use_module(library(puzzle/kin)).
:- use_module(library(puzzle/paths)).

% Said is the reading of the passage's comment, or `none`.
edit(Kin, passage(Home, Start, Form, Term, Place, Names), Said, edit(Path, How, Kind, Weight)) :-
    (   site(Term, Form, At, Part, Slot),
        rewrite(Part, Slot, context(Kin, Names, Said), New, Kind, Usual),
        New \== Part,
        is_written(Place, At, Part, New),
        (   Kind == name
        ->  renaming(Term, At, Part, New, Usual, edit(Path, How, Kind, Weight))
        ;   edit(Path, How, Weight) = edit(At, put(New), Usual)
        )
    ;   Form == goal,
        exchange(Term, Kin, New),
        edit(Path, How, Kind, Weight) = edit([], put(New), direction, 0.3)
    ;   Home-Start = clause(_, _)-[],
        Term =.. [Name, Left, Right],
        ground(Term),
        Mirrored =.. [Name, Right, Left],
        edit(Path, How, Kind, Weight) = edit([], also(Mirrored), addition, 0.3)
    ).

edited(edit(Path, How, _, _), Term, New) :- ( How = put(Part) -> replaced_at(Path, Part, Term, New) ; New = Term ).

% An edit leaves alone what a translation made up, such as the last arguments of a nonterminal.
is_written(Place, Path, Old, New) :-
    place_at(Place, Path, Part),
    (   compound(Old),
        compound(New),
        compound_name_arity(Old, _, Arity),
        compound_name_arity(New, _, Arity),
        \+ is_list(Old)
    ->  \+ ( arg(N, Old, Before), arg(N, New, After), Before \== After, place_at(Part, [N], At), '$is_made_up'(At) )
    ;   \+ '$is_made_up'(Part)
    ).

% A name that a clue repeats may be wrong once or throughout. One that it has already is seldom the one that was meant.
renaming(Term, At, Old, New, Usual, edit(Path, put(Part), name, Weight)) :-
    ( contains_var(New, Term) -> Weight is Usual / 4 ; Weight = Usual ),
    (   Path-Part = At-New
    ;   findall(Other, ( part(Term, Other, Same), Same == Old ), [At, Second|Others]),
        foldl(put_at(New), [At, Second|Others], Term, Part),
        Path = []
    ).

put_at(New, Path, Term, Changed) :- replaced_at(Path, New, Term, Changed).

rewrite(Part, Slot, Context, New, Kind, Weight) :-
    (   var(Part)
    ->  variable(Part, Slot, Context, New, Kind, Weight)
    ;   integer(Part)
    ->  Kind = number,
        other_number(Part, Context, New, Weight)
    ;   is_list(Part)
    ->  Kind-Weight = order-0.1,
        moved(Part, New)
    ;   atomic(Part)
    ->  Slot \== goal,
        constant(Part, Slot, Context, New, Kind, Weight)
    ;   compound_name_arguments(Part, Name, Arguments),
        Name \== '[|]',
        structure(Name, Arguments, Slot, Context, New, Kind, Weight)
    ).

% A variable that is used only once is likely to be the slip, or the name that was meant.
variable(Variable, Slot, context(Kin, Names, Said), New, Kind, Weight) :-
    variable_name(Names, Variable, Name),
    siblings(Kin, Variable, Siblings),
    (   member(Other = New, Names),
        New \== Variable,
        (   is_among(Siblings, New)
        ->  length(Siblings, Count),
            Share is 1 / Count
        ;   Said = reading(Mentioned, _, _, _),
            memberchk(Other, Mentioned)
        ->  Share = 0.1
        ;   length(Names, Count),
            ( Count =< 12 -> true ; is_lone(Kin, New), \+ is_unused(Other) ),
            Share is 0.2 / Count
        ),
        (   is_unused(Other)
        ->  Kind = name,
            Weight is Share / 5
        ;   ( is_lone(Kin, New) ; is_lone(Kin, Variable), \+ is_unused(Name) )
        ->  ( Siblings \== [], \+ is_among(Siblings, New) -> Kind = singleton ; Kind = name ),
            Weight is max(0.5, 4 * Share)
        ;   Kind-Weight = name-Share
        )
    ;   is_lone(Kin, Variable),
        \+ is_unused(Name),
        Siblings == [],
        downcase_atom(Name, New),
        Kind-Weight = capital-3
    ;   Slot == arithmetic,
        Siblings == [],
        member(New, [Variable + 1, Variable - 1]),
        Kind-Weight = number-0.1
    ).

is_unused(Name) :- sub_atom(Name, 0, _, _, '_').

other_number(Number, context(Kin, _, Said), New, Weight) :-
    top_value(Kin, Top),
    findall(Other-Share, near_number(Number, Top, Said, Other, Share), Found),
    sort(1, @<, Found, Distinct),
    member(New-Weight, Distinct).

near_number(_, _, reading(_, Numbers, _, _), New, 0.4) :- member(New, Numbers).
near_number(Number, _, _, New, 0.4) :- ( New is Number + 1 ; Number > 0, New is Number - 1 ).
near_number(Number, _, _, New, 0.4) :- Number >= 10, Number mod 10 =:= 0, ( New is Number // 10 ; New is Number * 10 ).
near_number(Number, _, _, New, 0.2) :- between(10, 99, Number), New is Number mod 10 * 10 + Number // 10.
near_number(Number, Top, _, New, 0.2) :- between(1, Top, Number), between(1, Top, New).
near_number(Number, Top, _, New, 0.1) :- Number > Top, Number > 3, member(Step, [-2, 2, -3, 3]), New is Number + Step.

constant(String, _, _, Atom, type, 3) :- string(String), atom_string(Atom, String).
constant(Atom, Slot, context(Kin, _, Said), New, Kind, Weight) :-
    atom(Atom),
    siblings(Kin, Atom, Siblings),
    slot_mates(Kin, Slot, Mates),
    ( Siblings == [] -> include(atom, Mates, Kindred) ; Kindred = Siblings ),
    length(Kindred, Count),
    known_atoms(Kin, Known),
    member(New-_, Known),
    (   is_misspelling(Atom, New),
        memberchk(Atom-Uses, Known),
        Uses =< 2
    ->  Kind = spelling,
        Weight is 5 / Uses
    ;   memberchk(New, Kindred),
        Count =< 30
    ->  Kind = name,
        Weight is 1 / Count
    ;   Said = reading(Mentioned, _, _, _),
        memberchk(New, Mentioned)
    ->  Kind-Weight = name-0.1
    ).
constant(Atom, _, _, New, Kind, Weight) :- atom(Atom), operator(Atom, New, Kind, Weight).

% Names that differ only in a number, such as day1 and day2, are different names.
is_misspelling(Atom, Other) :-
    atom_length(Atom, Length),
    atom_length(Other, OtherLength),
    min(Length, OtherLength) >= 3,
    \+ ( sub_atom(Atom, _, 1, 0, Last), char_type(Last, digit) ),
    (   '$spelled_alike'(Atom, Other)
    ->  true
    ;   abs(Length - OtherLength) =:= 1,
        ( atom_concat(Atom, _, Other) ; atom_concat(Other, _, Atom) )
    ->  true
    ).

% A value in the wrong field of a row.
moved(List, New) :-
    length(List, Length),
    Length =< 8,
    \+ maplist(var, List),
    append(Before, [First, Second|After], List),
    \+ ( var(First), var(Second) ),
    append(Before, [Second, First|After], New).

structure(Name, Arguments, Slot, _, New, Kind, Weight) :-
    operator(Name, Other, Kind, Weight),
    length(Arguments, Arity),
    \+ ( Other == (\=), member(Side, Arguments), compound(Side) ),
    ( memberchk(Name, [+, -, *, /]) -> Slot == arithmetic ; true ),
    ( Arity =:= 2 -> true ; sub_atom(Name, 0, _, _, nth) ),
    ( memberchk(Kind, [evaluation, constraint]) -> is_evaluable(Kind, Arguments) ; true ),
    compound_name_arguments(New, Other, Arguments).
structure(Name, Arguments, Slot, _, New, direction, Weight) :-
    Slot \== arithmetic,
    \+ operator(Name, _, direction, _),
    \+ memberchk(Name, [',', ;, ->, =, \=, ==, \==, =:=, =\=, #=, #\=, #\/, #/\, #\, is, in, ins, .., >>, dif, maplist,
                        member, memberchk, length, findall, forall]),
    append(Before, [First|Rest], Arguments),
    append(Between, [Second|After], Rest),
    length(Between, Gap),
    Gap =< 1,
    append(Between, [First|After], Tail),
    append(Before, [Second|Tail], Swapped),
    compound_name_arguments(New, Name, Swapped),
    ( is_same_sort(First, Second) -> Weight = 0.5 ; Weight = 0.05 ).
structure(Name, [Left, Right], arithmetic, _, New, Kind, Weight) :-
    (   memberchk(Name, [-, //, /, mod]),
        New =.. [Name, Right, Left],
        Kind-Weight = direction-0.1
    ;   compound(Left),
        Left =.. [Inner, First, Second],
        memberchk(Inner, [+, -, mod, //, /]),
        Grouped =.. [Name, Second, Right],
        New =.. [Inner, First, Grouped],
        Kind-Weight = brackets-0.5
    ;   compound(Right),
        Right =.. [Inner, First, Second],
        memberchk(Inner, [*, mod, //, /]),
        Grouped =.. [Name, Left, First],
        New =.. [Inner, Grouped, Second],
        Kind-Weight = brackets-0.5
    ).
structure(\+, [Goal], goal, _, Goal, negation, 0.2).
structure(Name, Arguments, goal, _, \+ Goal, negation, 0.05) :-
    memberchk(Name, [member, memberchk]),
    compound_name_arguments(Goal, Name, Arguments).
structure(Name, Arguments, Slot, context(Kin, _, _), New, relation, Weight) :-
    length(Arguments, Arity),
    ( Slot == goal -> Place = data ; Place = Slot ),
    slot_mates(Kin, Place, Mates),
    is_own_name(Name),
    findall(Other, ( member(Other/Arity, Mates), Other \== Name, is_own_name(Other) ), Others),
    length(Others, Count),
    Count =< 6,
    member(Other, Others),
    Weight is 0.5 / Count,
    compound_name_arguments(New, Other, Arguments).

is_own_name(Name) :-
    \+ ( between(1, 4, Arity), functor(Goal, Name, Arity), '$definition'(clpfd, Goal, library(_)) ),
    \+ current_op(_, _, Name).

is_same_sort(Left, Right) :-
    (   compound(Left)
    ->  compound(Right), compound_name_arity(Left, Name, Arity), compound_name_arity(Right, Name, Arity)
    ;   \+ compound(Right), ( integer(Left) -> integer(Right) ; \+ integer(Right) )
    ).

is_evaluable(evaluation, Arguments) :-
    member(Argument, Arguments),
    compound(Argument),
    compound_name_arity(Argument, Name, 2),
    memberchk(Name, [+, -, *, /, //, mod]),
    !.
is_evaluable(constraint, Arguments) :-
    current_op(_, _, user:(#\=)),
    forall(member(Argument, Arguments), ( var(Argument) ; integer(Argument) )).

operator(Name, Other, Kind, Weight) :-
    (   opposites(Kind, Weight, Pairs),
        ( memberchk(Name-Other, Pairs) ; memberchk(Other-Name, Pairs) )
    ;   member(Name-Other-Kind-Weight, [ (==)-(=:=)-evaluation-4, (=)-(is)-evaluation-4, (=)-(=:=)-evaluation-2,
                                         (\=)-(=\=)-evaluation-4, (\==)-(=\=)-evaluation-4, (\=)-(#\=)-constraint-4,
                                         (\=)-dif-delay-1, (==)-(=)-relation-0.5, forall-foreach-relation-0.5
                                       ])
    ).

opposites(direction, 0.6, [(#<)-(#>), (#=<)-(#>=), (<)-(>), (=<)-(>=), (@<)-(@>)]).
opposites(direction, 0.3, [(+)-(-)]).
opposites(negation, 0.4, [(#=)-(#\=), (=)-(\=), (==)-(\==), (=:=)-(=\=)]).
opposites(number, 0.2, [(#<)-(#=<), (#>)-(#>=), (<)-(=<), (>)-(>=), (*)-(+), (/)-(//)]).
opposites(number, 1, [nth0-nth1]).
opposites(relation, 0.2, [(#\/)-(#/\), (#\)-(#\/)]).

% Two names of a comparison change places throughout.
exchange(Goal, Kin, New) :-
    \+ ( compound(Goal), compound_name_arguments(Goal, _, [Left, Right]), var(Left), var(Right) ),
    \+ subsumes_term(#=(abs(_), _), Goal),
    \+ subsumes_term((_ ; _), Goal),
    term_variables(Goal, Variables),
    include(has_siblings(Kin), Variables, Named),
    length(Named, Count),
    Count =< 3,
    append(_, [First|Later], Named),
    member(Second, Later),
    maplist(exchanged(First, Second), Variables, Others),
    copy_term(Variables-Goal, Others-New).

has_siblings(Kin, Variable) :- siblings(Kin, Variable, [_|_]).

exchanged(First, Second, Variable, Other) :-
    ( Variable == First -> Other = Second ; Variable == Second -> Other = First ; Other = Variable ).
