% Matches the tree of a regular expression against a string, by backtracking.
%
% Positions count characters from 0. Groups is a list of Number-(Start-End), latest first.

:- module('$regex_match', ['$regex_search'/5]).

%!  '$regex_search'(+Tree, +String, +From, +Options, -Groups) is semidet.
%   Groups are those of the first match at or after From. Group 0 is the whole match.
'$regex_search'(Tree, String, From, Options, [0-(Start-End)|Groups]) :-
    ( option(anchored(true), Options) -> Last = From ; string_length(String, Last) ),
    between(From, Last, Start),
    match(Tree, String, Start, End, [], Groups),
    !.

match([], _, At, At, Groups, Groups).
match([Node|Nodes], String, At0, At, Groups0, Groups) :-
    node(Node, String, At0, At1, Groups0, Groups1),
    match(Nodes, String, At1, At, Groups1, Groups).

node(group(Number, Tree), String, At0, At, Groups0, [Number-(At0-At)|Groups]) :-
    !,
    match(Tree, String, At0, At, Groups0, Groups).
node(either(First, Second), String, At0, At, Groups0, Groups) :-
    !,
    ( Tree = First ; Tree = Second ),
    match(Tree, String, At0, At, Groups0, Groups).
node(repeat(Tree, Min, Max, Greed), String, At0, At, Groups0, Groups) :-
    !,
    rounds(0, repeat(Tree, Min, Max, Greed), String, At0, At, Groups0, Groups).
node(atomic(Tree), String, At0, At, Groups0, Groups) :-
    !,
    once(match(Tree, String, At0, At, Groups0, Groups)).
node(look(Direction, Sense, Tree), String, At, At, Groups0, Groups) :-
    !,
    (   seen(Direction, Tree, String, At, Groups0, Groups)
    ->  Sense == true
    ;   Sense == false,
        Groups = Groups0
    ).
node(anchor(Kind), String, At, At, Groups, Groups) :-
    !,
    ( string_code(At, String, Before) -> true ; Before = none ),
    Next is At + 1,
    ( string_code(Next, String, After) -> true ; After = none ),
    once(anchored(Kind, Before, After, String, Next)).
node(again(Number), String, At0, At, Groups, Groups) :-
    !,
    captured_and_next(Number, Groups, String, At0, At, Same, Same).
node(caseless(again(Number)), String, At0, At, Groups, Groups) :-
    !,
    captured_and_next(Number, Groups, String, At0, At, Captured, Next),
    string_lower(Captured, Lower),
    string_lower(Next, Lower).
node(Single, String, At0, At, Groups, Groups) :-
    At is At0 + 1,
    string_code(At, String, Code),
    accepts(Single, Code).

% A round that takes nothing is the last.
rounds(Done, Repeat, String, At0, At, Groups0, Groups) :-
    Repeat = repeat(Tree, Min, Max, Greed),
    ( Done < Min -> Step = more ; Done == Max -> Step = stop ; step(Greed, Step) ),
    (   Step == stop
    ->  At = At0,
        Groups = Groups0
    ;   match(Tree, String, At0, At1, Groups0, Groups1),
        Next is Done + 1,
        (   At1 =:= At0,
            Next >= Min
        ->  At = At1,
            Groups = Groups1
        ;   rounds(Next, Repeat, String, At1, At, Groups1, Groups)
        )
    ).

step(greedy, more).
step(greedy, stop).
step(lazy, stop).
step(lazy, more).

seen(ahead, Tree, String, At, Groups0, Groups) :-
    match(Tree, String, At, _, Groups0, Groups).
seen(behind, Tree, String, At, Groups0, Groups) :-
    foldl(add_longest, Tree, 0, Longest),
    Furthest is min(At, Longest),
    between(0, Furthest, Length),
    Start is At - Length,
    match(Tree, String, Start, End, Groups0, Groups),
    End =:= At.

% At least as many characters as Node can take.
add_longest(Node, Before, Length) :-
    (   ( Node = group(_, Tree) ; Node = atomic(Tree) ; Node = either(First, Second), append(First, Second, Tree) )
    ->  foldl(add_longest, Tree, Before, Length)
    ;   Node = repeat(Tree, _, Max, _), integer(Max)
    ->  foldl(add_longest, Tree, 0, Once),
        Length is Before + Max * Once
    ;   ( Node = repeat(_, _, _, _) ; Node = again(_) ; Node = caseless(again(_)) )
    ->  Length is Before + 1 << 32
    ;   Length is Before + 1
    ).

anchored(start, none, _, _, _).
anchored(end, _, none, _, _).
anchored(line_start, Before, After, _, _) :- ( Before == none ; Before == 0'\n, After \== none ).
anchored(line_end, _, After, _, _) :- ( After == none ; After == 0'\n ).
anchored(last_line_end, _, After, String, Next) :- ( After == none ; After == 0'\n, string_length(String, Next) ).
anchored(boundary, Before, After, _, _) :- ( is_word(Before) -> \+ is_word(After) ; is_word(After) ).
anchored(no_boundary, Before, After, _, _) :- \+ anchored(boundary, Before, After, _, _).

is_word(Code) :- integer(Code), in_class(word, Code).

captured_and_next(Number, Groups, String, At0, At, Captured, Next) :-
    memberchk(Number-(Start-End), Groups),
    Length is End - Start,
    sub_string(String, Start, Length, _, Captured),
    sub_string(String, At0, Length, _, Next),
    At is At0 + Length.

accepts(char(Code), Code).
accepts(any, _).
accepts(in(Items), Code) :- member(Item, Items), covers(Item, Code), !.
accepts(not_in(Items), Code) :- \+ accepts(in(Items), Code).
accepts(caseless(Single), Code) :-
    (   Single = not_in(Items)
    ->  \+ accepts(caseless(in(Items)), Code)
    ;   ( Case = Code ; code_type(Code, upper(Case)) ; code_type(Code, lower(Case)) ),
        accepts(Single, Case)
    ->  true
    ).

covers(Low-High, Code) :- Code >= Low, Code =< High.
covers(class(Name), Code) :- in_class(Name, Code).
covers(not(Item), Code) :- \+ covers(Item, Code).

% Only the Unicode properties reach beyond ASCII.
in_class(letter, Code) :- !, code_type(Code, csymf), Code =\= 0'_.
in_class(upper_letter, Code) :- !, code_type(Code, upper).
in_class(lower_letter, Code) :- !, code_type(Code, lower).
in_class(Name, Code) :- Code < 128, in_ascii_class(Name, Code).

in_ascii_class(word, Code) :- !, code_type(Code, csym).
in_ascii_class(alpha, Code) :- !, in_class(letter, Code).
in_ascii_class(blank, Code) :- !, ( Code =:= 32 -> true ; Code =:= 0'\t ).
in_ascii_class(print, Code) :- !, between(32, 126, Code).
in_ascii_class(xdigit, Code) :- !, code_type(Code, xdigit(_)).
in_ascii_class(Name, Code) :- code_type(Code, Name).
