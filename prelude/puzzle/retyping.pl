% Writes an edited goal in its author's own spacing, so that the edit is the only difference to see.

:- module('$retyping', [edit_text/4]).

:- use_module(library(puzzle/edits)).
:- use_module(library(puzzle/passages)).
:- use_module(library(puzzle/paths)).

% Citation is that of the passage or, in one that is long, of the goal that has the Edit. Text would replace it.
edit_text(Passage, Edit, Citation, Text) :-
    Edit = edit(Path, How, _, _),
    passage_citation(Passage, Whole),
    arg(4, Passage, Term),
    (   Whole = cite(_, _, Full, Folded, Comment),
        Full \== Folded,
        inner_path(Term, Path, Start),
        inner_passage(Passage, Start, goal, Inner),
        passage_citation(Inner, cite(File, Line, Written, Short, Own))
    ->  (   Own == none
        ->  Citation = cite(File, Line, Written, Short, Comment)
        ;   Citation = cite(File, Line, Written, Short, Own)
        )
    ;   Start-Citation = []-Whole
    ),
    ( How = also(New) -> true ; edited(Edit, Term, New) ),
    arg(6, Passage, Names),
    arg(5, Passage, Place),
    maplist(shown_part(Start, Place, Names), [Term, New], [Before, After]),
    arg(3, Citation, Source),
    ( respaced(Source, Before, After, Found) -> Text = Found ; Text = After ).

% The part of Path that leads through control constructs and lists.
inner_path(Term, Path, Start) :-
    (   Path = [Position|Rest],
        compound_name_arity(Term, Name, _),
        memberchk(Name, [',', ;, ->, \+, '[|]'])
    ->  Start = [Position|More],
        arg(Position, Term, Argument),
        inner_path(Argument, Rest, More)
    ;   Start = []
    ).

% A nonterminal is shown without the two arguments that its text does not have.
shown_part(Path, Place, Names, Term, Text) :-
    once(part(Term, Path, Part)),
    (   compound(Part),
        compound_name_arguments(Part, Name, Arguments),
        once(append(Own, [_, _], Arguments)),
        length(Arguments, Arity),
        append(Path, [Arity], Last),
        place_at(Place, Last, Hidden),
        '$is_made_up'(Hidden)
    ->  Shown =.. [Name|Own]
    ;   Shown = Part
    ),
    '$show'(Shown, user, Names, 2000, Text).

% Before and After are as the writer gives them, and differ only in some tokens.
respaced(Source, Before, After, Text) :-
    maplist(tokens, [Source, Before, After], [Written, Old, New]),
    maplist(exclude(==(' ')), [Old, New], [OldTokens, NewTokens]),
    maplist(same_sort, OldTokens, NewTokens),
    pairs_keys_values(Pairs, OldTokens, NewTokens),
    exclude(is_bracket_pair, Pairs, Changes),
    merged(Written, Changes, Merged),
    atomic_list_concat(Merged, Atom),
    atom_string(Atom, Text).

same_sort(Old, New) :- ( ( is_bracket(Old) ; is_bracket(New) ) -> Old == New ; true ).

is_bracket_pair(Token-_) :- is_bracket(Token).

is_bracket('(').
is_bracket(')').

merged([], [], []).
merged([Token|Tokens], Changes, [Kept|Merged]) :-
    (   ( Token == ' ' ; is_bracket(Token) )
    ->  Kept-Later = Token-Changes
    ;   Changes = [Old-New|Later],
        ( Old == New -> Kept = Token ; Old == Token, Kept = New )
    ),
    merged(Tokens, Later, Merged).

tokens(Text, Tokens) :- atom_chars(Text, Chars), phrase(tokens(Tokens), Chars), !.

tokens([Token|Tokens]) --> [First], token_rest(First, Rest), { atom_chars(Token, [First|Rest]) }, tokens(Tokens).
tokens([]) --> [].

token_rest(Quote, Rest) --> { memberchk(Quote, ['"', '\'']) }, quoted(Quote, Rest), !.
token_rest(First, [Next|Rest]) -->
    [Next],
    { run_class(First, Class), run_class(Next, Class) },
    !,
    token_rest(Next, Rest).
token_rest(_, []) --> [].

quoted(Quote, [Char|Rest]) --> [Char], ( { Char == Quote } -> { Rest = [] } ; quoted(Quote, Rest) ).

run_class(Char, Class) :-
    ( char_type(Char, csym) -> Class = word ; sub_atom('+-*/\\^<>=~:.?@#$&', _, 1, _, Char) -> Class = symbol ).
