% Regular expressions in the syntax of PCRE. The predicates that give their results as dicts are left out.
%
% A pattern is text, or Text/Flags. The flags are i, m, s and x; g to replace every match; a, n and t for results
% that are atoms, numbers and terms.

:- module(pcre, [re_match/2, re_match/3, re_split/3, re_split/4, re_replace/4, re_replace/5, re_compile/3]).

:- dynamic known_tree/4.

%!  re_compile(+Pattern, -Regex, +Options) is det.
%   Regex stands for Pattern with caseless(B), multiline(B), dotall(B), extended(B), anchored(B) and capture_type(T).
re_compile(Pattern, '$regex'(Tree, Names, Settings), Options) :-
    must_be(list, Options),
    (   subsumes_term('$regex'(_, _, _), Pattern)
    ->  Pattern = '$regex'(Tree, Names, Own),
        append(Options, Own, Settings)
    ;   ( subsumes_term(_/_, Pattern) -> Pattern = Text/Flags ; Text = Pattern, Flags = '' ),
        atom_chars(Flags, Letters),
        foldl(add_flag, Letters, Options, Settings),
        include(is_set(Settings), [i, m, s, x], Modes),
        text_to_string(Text, String),
        tree(String, Modes, Tree, Names)
    ).

add_flag(Letter, Options, [Option|Options]) :-
    ( flag_option(Letter, Option) -> true ; existence_error(re_flag, Letter) ).

flag_option(i, caseless(true)).
flag_option(m, multiline(true)).
flag_option(s, dotall(true)).
flag_option(x, extended(true)).
flag_option(g, global(true)).
flag_option(a, capture_type(atom)).
flag_option(n, capture_type(number)).
flag_option(t, capture_type(term)).

is_set(Settings, Mode) :- flag_option(Mode, Option), option(Option, Settings).

% Programs match one pattern many times. The cache is emptied when it is full.
tree(String, Modes, Tree, Names) :-
    (   known_tree(String, Modes, Tree, Names)
    ->  true
    ;   string_codes(String, Codes),
        '$regex_tree'(Codes, Modes, Tree, Names),
        ( predicate_property(known_tree(_, _, _, _), number_of_clauses(256)) -> retractall(known_tree(_, _, _, _)) ; true ),
        assertz(known_tree(String, Modes, Tree, Names))
    ).

%!  re_match(+Pattern, +Text) is semidet.
%   Pattern matches some part of Text.
re_match(Pattern, Text) :-
    re_match(Pattern, Text, []).

%!  re_match(+Pattern, +Text, +Options) is semidet.
%   Like re_match/2, with start(Position) and the options of re_compile/3.
re_match(Pattern, Text, Options) :-
    re_compile(Pattern, '$regex'(Tree, _, Settings), Options),
    text_to_string(Text, String),
    option(start(From), Settings, 0),
    '$regex_search'(Tree, String, From, Settings, _).

%!  re_split(+Pattern, +Text, -Parts) is det.
%   Parts are the text before the first match, that match, the text up to the next, and so on to the end.
re_split(Pattern, Text, Parts) :-
    re_split(Pattern, Text, Parts, []).

%!  re_split(+Pattern, +Text, -Parts, +Options) is det.
%   Like re_split/3, with the options of re_compile/3.
re_split(Pattern, Text, Parts, Options) :-
    re_compile(Pattern, '$regex'(Tree, _, Settings), Options),
    text_to_string(Text, String),
    option(capture_type(Type), Settings, string),
    matches(Tree, String, 0, [global(true)|Settings], Matches),
    phrase(interleaved(Matches, 0, String, Type, whole_match(Type)), Found),
    Parts = Found.

whole_match(Type, String, [0-Range|_]) --> { capture(Type, String, Range, Value) }, [Value].

matches(Tree, String, From, Settings, Matches) :-
    (   '$regex_search'(Tree, String, From, Settings, Groups)
    ->  Matches = [Groups|Later],
        Groups = [0-(Start-End)|_],
        Next is max(End, Start + 1),
        ( option(global(true), Settings) -> matches(Tree, String, Next, Settings, Later) ; Later = [] )
    ;   Matches = []
    ).

% The text between the matches, and what OnMatch makes of each.
interleaved([], From, String, Type, _) -->
    { string_length(String, End), gap(Type, String, From-End, Last) },
    [Last].
interleaved([Groups|Matches], From, String, Type, OnMatch) -->
    { Groups = [0-(Start-End)|_], gap(Type, String, From-Start, Before) },
    [Before],
    call(OnMatch, String, Groups),
    interleaved(Matches, End, String, Type, OnMatch).

gap(Type, String, Range, Value) :-
    ( memberchk(Type, [number, term]) -> capture(atom, String, Range, Value) ; capture(Type, String, Range, Value) ).

capture(Type, String, Start-End, Value) :-
    Length is End - Start,
    sub_string(String, Start, Length, _, Part),
    (   Type == string
    ->  Value = Part
    ;   Type == atom
    ->  atom_string(Value, Part)
    ;   memberchk(Type, [number, term])
    ->  term_string(Value, Part)
    ;   domain_error(capture_type, Type)
    ).

%!  re_replace(+Pattern, +With, +Text, -Result) is det.
%   Replaces the first match, or with the flag g each one. In With, $1, ${1}, \1 and $name stand for groups.
re_replace(Pattern, With, Text, Result) :-
    re_replace(Pattern, With, Text, Result, []).

%!  re_replace(+Pattern, +With, +Text, -Result, +Options) is det.
%   Like re_replace/4, with the options of re_compile/3.
re_replace(Given, With, Text, Result, Options) :-
    without_string_flag(Given, Pattern),
    re_compile(Pattern, '$regex'(Tree, Names, Settings), Options),
    text_to_string(Text, String),
    string_codes(With, Codes),
    phrase(template(Template), Codes),
    matches(Tree, String, 0, Settings, Matches),
    phrase(interleaved(Matches, 0, String, string, filled(Template, Names)), Parts),
    atomics_to_string(Parts, Joined),
    ( option(capture_type(atom), Settings) -> atom_string(Found, Joined) ; Found = Joined ),
    Result = Found.

% Here, as in SWI-Prolog, the flag s asks for a string and is not dotall(true).
without_string_flag(Given, Pattern) :-
    (   subsumes_term(_/_, Given)
    ->  Given = Text/Flags,
        atomic_list_concat(Parts, s, Flags),
        atomic_list_concat(Parts, Others),
        Pattern = Text/Others
    ;   Pattern = Given
    ).

template([Part|Parts]) -->
    [Code],
    !,
    (   { memberchk(Code, `$\\`) },
        ( [Code] -> { char_code(Part, Code) } ; ( "{", key(Key), "}" ; key(Key) ), { Part = group(Key) } )
    ->  []
    ;   { char_code(Part, Code) }
    ),
    template(Parts).
template([]) --> [].

key(Key) --> digit(First), !, digits(Others), { number_codes(Key, [First|Others]) }.
key(Key) --> word([First|Others]), { atom_codes(Key, [First|Others]) }.

word(Codes) --> ( [Code], { code_type(Code, csym) } -> word(Others), { Codes = [Code|Others] } ; { Codes = [] } ).

filled([], _, _, _) --> [].
filled([Part|Parts], Names, String, Groups) -->
    { Part = group(Key) -> group_text(Key, Names, String, Groups, Text) ; Text = Part },
    [Text],
    filled(Parts, Names, String, Groups).

group_text(Key, Names, String, Groups, Text) :-
    (   group(Key, Names, Number, Type)
    ->  ( memberchk(Number-Range, Groups) -> capture(Type, String, Range, Value) ; Value = "" ),
        format(string(Text), "~w", [Value])
    ;   existence_error(key, Key)
    ).

% A name may end in a letter that gives the group's type, as in count_I.
group(Number, Names, Number, string) :- integer(Number), length(Names, Count), Number =< Count.
group(Key, Names, Number, Type) :-
    atom(Key),
    member(Suffix-Type, [''-string, '_S'-string, '_A'-atom, '_I'-number, '_F'-number, '_N'-number, '_T'-term]),
    atom_concat(Key, Suffix, Name),
    nth1(Number, Names, Name).
