% Compares a clue with its comment: the names, numbers, negation and direction of each. Only the names work for
% comments that are not in English.
%
% A Reading is reading(Names, Numbers, Negation, Orders), with Orders a list of Lesser < Greater for names.

:- module('$wording', [comment_reading/3, goal_reading/2, disagreement/4, word_before/3]).

:- use_module(library(puzzle/paths)).

% Found has the names of the variables and the atoms among the arguments of Term, in the order of the text.
term_names(Term, Names, Found) :- phrase(names(Term, Names), All), list_to_set(All, Found).

names(Term, Names) -->
    (   { var(Term) }
    ->  ( { variable_name(Names, Term, Name) } -> [Name] ; [] )
    ;   { compound(Term) }
    ->  { compound_name_arguments(Term, _, Arguments) },
        foldl(argument_names(Names), Arguments)
    ;   { atom(Term), Term \== [] }
    ->  [Term]
    ;   []
    ).

argument_names(Names, Term) --> names(Term, Names).

% Vocabulary has the names that the puzzle uses.
comment_reading(Comment, Vocabulary, reading(Names, Numbers, Negation, Orders)) :-
    words(Comment, All),
    without_number(All, Words),
    findall(Position-Name, ( member(Name, Vocabulary), once(mention(Name, Words, Position)) ), Mentions),
    keysort(Mentions, Sorted),
    pairs_values(Sorted, Names),
    findall(Number, ( number_at(Words, Position, Number), \+ memberchk(Position-_, Mentions) ), Numbers),
    ( is_negative(Words) -> Negation = true ; Negation = false ),
    ( comment_orders(Words, Sorted, Found) -> Orders = Found ; Orders = [] ).

% Runs of letters or of digits, in lower case. A capital after a small letter starts a new one.
words(Text, Words) :- atom_chars(Text, Chars), phrase(words(Words), Chars), !.

words([Word|Words]) -->
    [First],
    { char_type(First, alnum) },
    word_rest(First, Rest),
    { atom_chars(Written, [First|Rest]), downcase_atom(Written, Word) },
    words(Words).
words(Words) --> [_], words(Words).
words([]) --> [].

word_rest(Last, [Next|Rest]) --> [Next], { goes_on(Last, Next) }, !, word_rest(Next, Rest).
word_rest(_, []) --> [].

goes_on(Last, Next) :-
    char_type(Next, alnum),
    (   char_type(Last, digit)
    ->  char_type(Next, digit)
    ;   \+ char_type(Next, digit),
        \+ ( char_type(Last, lower), char_type(Next, upper) )
    ).

% Clues are often numbered.
without_number([Word|Words], Rest) :- memberchk(Word, [clue, hint, rule, fact]), !, without_number(Words, Rest).
without_number([Word|Words], Words) :- atom_number(Word, _), !.
without_number(Words, Words).

word_before(Name, Comment, Word) :-
    words(Comment, Words),
    mention(Name, Words, Position),
    nth1(Position, Words, Word).

% A letter in front of a number, as in A30, only makes it a name.
mention(Name, Words, Position) :-
    words(Name, All),
    (   All = [Letter, Digits],
        atom_length(Letter, 1),
        atom_number(Digits, Number),
        Number > 9
    ->  Parts = [Digits]
    ;   Parts = All
    ),
    atomic_list_concat(Parts, Joined),
    atom_length(Joined, Length),
    Length > 1,
    append(Before, [Word|After], Words),
    (   same_word(Joined, Word)
    ;   Parts = [_, _|_], maplist(same_word, Parts, Run), append(Run, _, [Word|After])
    ;   After = [Next|_], atom_concat(Word, Next, Joined)
    ),
    length(Before, Position).

% Endings may differ, as in Swede and Swedish.
same_word(Word, Word) :- !.
same_word(Left, Right) :-
    (   ( atom_concat(Left, s, Right) ; atom_concat(Right, s, Left) )
    ->  atom_length(Left, Length),
        Length > 2
    ;   sub_atom(Left, 0, 4, LeftRest, Start),
        sub_atom(Right, 0, 4, RightRest, Start),
        \+ atom_number(Start, _),
        Stem is 4 + max(0, min(LeftRest, RightRest) - 3),
        sub_atom(Left, 0, Stem, _, Common),
        sub_atom(Right, 0, Stem, _, Common)
    ).

number_at(Words, Position, Number) :-
    append(Before, [Word|After], Words),
    (   atom_number(Word, Number)
    ->  true
    ;   Word == one
    ->  After = [Unit|_],
        memberchk(Unit, [place, position, seat, step, more, less, fewer, year, day, hour]),
        Number = 1
    ;   memberchk(Word, [just, immediately, directly, next, first])
    ->  Number = 1
    ;   member(Series, [ [_, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve],
                         [_, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth]
                       ]),
        nth1(Number, Series, Known),
        Known == Word
    ),
    length(Before, Position).

% The `t` is that of "isn't".
is_negative(Words) :-
    append(_, [Word|After], Words),
    memberchk(Word, [not, t, never, neither, nor, no, cannot, doesn, doesnt, isnt, didnt, different]),
    After \= [both|_],
    !.

comment_orders(Words, [_-Middle, _-First, _-Last], [First < Middle, Middle < Last]) :-
    memberchk(between, Words),
    memberchk(order, Words).
comment_orders(Words, [Start-First, End-Second], [Order]) :-
    \+ is_negative(Words),
    findall(Way, ( nth0(Position, Words, Word), Start < Position, Position < End, way(Word, Way) ), Ways),
    \+ ( nextto(right, Word, Words), way(Word, _) ),
    sort(Ways, [Way]),
    ordered(Way, First, Second, Order).

way(Word, Way) :-
    (   memberchk(Word, [left, before, earlier, less, fewer, smaller, shorter, younger, cheaper, lighter, beat, ahead])
    ->  Way = (<)
    ;   memberchk(Word, [right, after, later, more, greater, larger, bigger, taller, older, dearer, heavier, behind])
    ->  Way = (>)
    ).

ordered(<, First, Second, First < Second).
ordered(>, First, Second, Second < First).

% Goals has a Term-Names pair for each passage of a clue. Negation is left open if only a part of a goal denies.
goal_reading(Goals, reading(Names, Numbers, Negation, Orders)) :-
    findall(Name, ( member(Term-Known, Goals), term_names(Term, Known, Own), member(Name, Own) ), All),
    list_to_set(All, Names),
    findall(Number, ( member(Term-_, Goals), sub_term(Number, Term), integer(Number) ), Numbers),
    (   \+ ( member(Term-_, Goals), sub_term(Part, Term), negates(Part) )
    ->  Negation = false
    ;   member(Term-_, Goals), sub_term(Part, Term), subsumes_term((_, _), Part)
    ->  true
    ;   Negation = true
    ),
    findall(Order,
            ( member(Term-Known, Goals), sub_term(Part, Term), compound(Part), order(Part, Known, Order) ),
            Orders).

negates(Term) :-
    compound(Term),
    compound_name_arity(Term, Name, Arity),
    (   ( memberchk(Name, [\+, \=, \==, =\=, #\=, dif]) ; Name/Arity == (#\)/1 )
    ->  true
    ;   words(Name, Words),
        ( is_negative(Words) -> true ; member(Word, [differ, diff, neq, apart, isnot]), memberchk(Word, Words) )
    ).

order(Term, Names, Order) :-
    sides(Term, Way, Left, Right),
    term_names(Left, Names, [First]),
    term_names(Right, Names, [Second]),
    ordered(Way, First, Second, Order).

sides(Term, Way, Left, Right) :-
    compound_name_arguments(Term, Name, Arguments),
    (   memberchk(Name-Way, [(<)-(<), (#<)-(<), (=<)-(<), (#=<)-(<), (>)-(>), (#>)-(>), (>=)-(>), (#>=)-(>)])
    ->  Arguments = [Left, Right]
    ;   memberchk(Name, [#=, =:=, is])
    ->  Arguments = [One, Other],
        ( offset(Other, Way, Right) -> Left = One ; offset(One, Way, Right), Left = Other )
    ;   words(Name, Words),
        convlist(way, Words, [Way]),
        exclude(integer, Arguments, [Left, Right|_])
    ).

offset(Sum, Way, Base) :-
    compound(Sum),
    ( Sum = Base + Step -> Way = (>) ; Sum = Base - Step, Way = (<) ),
    integer(Step),
    Step > 0.

% Amount says how far a goal is from its comment. Points has what a reader could check: names(Missing, Extra), or
% number(Said, Written), `negation` or `direction`. Only names of the Vocabulary count.
disagreement(reading(Said, Counts, Denies, Claims), reading(Written, Numbers, Negates, Orders), Amount, Points) :-
    subtract(Said, Written, Missing),
    subtract(Written, Said, Extra),
    ( Counts == [] -> Odd = [] ; subtract(Numbers, Counts, Odd) ),
    subtract(Counts, Numbers, Unused),
    findall(Point,
            (   Missing \== [], Extra \== [], Point = names(Missing, Extra)
            ;   Odd = [Number|_], Unused = [Count|_], Point = number(Count, Number)
            ;   Said \== [], Denies \= Negates, Point = negation
            ;   once(( member(Lesser < Greater, Claims), memberchk(Greater < Lesser, Orders) )), Point = direction
            ),
            Points),
    maplist(length, [Missing, Extra, Points], [Lacks, Adds, Clashes]),
    ( Said = [First|_], Written = [First|_] -> Turned = 0 ; Turned = 0.1 ),
    ( Said == [], Counts == [] -> Amount = 0 ; Amount is 0.4 * Lacks + 0.2 * Adds + Clashes + Turned ).
