% Text of several lines: splitting, indenting and filling in templates.

:- module(strings, [string_lines/2, dedent_lines/3, indent_lines/3, indent_lines/4, interpolate_string/4]).

:- meta_predicate
    indent_lines(1, +, +, -),
    interpolate_string(:, -, +, +).

%!  string_lines(?String, ?Lines) is det.
%   Lines are the lines of String, without their newlines. When joined, each gets one.
string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines),
        append(Lines, [""], Ended),
        atomics_to_string(Ended, "\n", String)
    ;   split_string(String, "\n", "", Fields),
        without_empty_end(Fields, Found),
        Lines = Found
    ).

without_empty_end([Field|Fields], Lines) :-
    (   Fields \== []
    ->  Lines = [Field|More],
        without_empty_end(Fields, More)
    ;   Field == ""
    ->  Lines = []
    ;   Lines = [Field]
    ).

%!  dedent_lines(+In, -Out, +Options) is det.
%   Out is In without the indent that its lines share. Options: tab(Width), chars(IndentCharacters).
dedent_lines(In, Out, Options) :-
    option(tab(Tab), Options, 0),
    option(chars(Text), Options, " \t"),
    string_chars(Text, Blanks),
    split_string(In, "\n", "", Strings),
    maplist(parse_line(Blanks, Tab), Strings, Lines),
    foldl(shared_indent, Lines, any, Shared),
    maplist(dedent(Shared), Lines, Dedented),
    atomics_to_string(Dedented, "\n", Out).

% A line is line(Indent, Rest), both as characters. With a tab width, the tabs of the indent become spaces.
parse_line(Blanks, Tab, String, line(Indent, Rest)) :-
    string_chars(String, Chars),
    indent(Chars, Blanks, Tab, 0, Indent, Rest).

indent(Chars, Blanks, Tab, Column, Indent, Rest) :-
    (   Chars = [Char|More], memberchk(Char, Blanks)
    ->  Next is Column + 1,
        (   Char == '\t', Tab > 0
        ->  Indent = [' '|MoreIndent],
            ( Next mod Tab =:= 0 -> Left = More ; Left = Chars )
        ;   Indent = [Char|MoreIndent],
            Left = More
        ),
        indent(Left, Blanks, Tab, Next, MoreIndent, Rest)
    ;   Indent = [],
        Rest = Chars
    ).

shared_indent(line(Indent, Rest), Shared0, Shared) :-
    (   Rest == []
    ->  Shared = Shared0
    ;   Shared0 == any
    ->  Shared = Indent
    ;   common_prefix(Shared0, Indent, Shared)
    ).

common_prefix(Xs, Ys, Prefix) :-
    (   Xs = [X|MoreXs], Ys = [X|MoreYs]
    ->  Prefix = [X|More],
        common_prefix(MoreXs, MoreYs, More)
    ;   Prefix = []
    ).

dedent(Shared, line(Indent, Rest), String) :-
    (   append(Shared, Kept, Indent)
    ->  append(Kept, Rest, Chars),
        string_chars(String, Chars)
    ;   String = ""
    ).

%!  indent_lines(+Prefix, +In, -Out) is det.
%   Out is In with Prefix before each line that is not blank.
indent_lines(Prefix, In, Out) :-
    indent_lines(has_text, Prefix, In, Out).

has_text(Line) :-
    \+ split_string(Line, "", " \t", [""]).

%!  indent_lines(:Filter, +Prefix, +In, -Out) is det.
%   Out is In with Prefix before each line for which Filter succeeds.
indent_lines(Filter, Prefix, In, Out) :-
    split_string(In, "\n", "", Lines),
    prefix_lines(Lines, Filter, Prefix, Prefixed),
    atomics_to_string(Prefixed, "\n", Out).

prefix_lines([], _, _, []).
prefix_lines([Line|Lines], Filter, Prefix, [Prefixed|More]) :-
    (   [Line|Lines] \== [""], call(Filter, Line)
    ->  string_concat(Prefix, Line, Prefixed)
    ;   Prefixed = Line
    ),
    prefix_lines(Lines, Filter, Prefix, More).

%!  interpolate_string(:In, -Out, +Bindings, +Options) is det.
%   Out is In with each {Name} or {Name,Default} filled in from Name=Value. With goals(true), {@Goal} is its output.
interpolate_string(Qualified, Out, Bindings, Options) :-
    strip_module(Qualified, Module, In),
    option(goals(Goals), Options, false),
    string_chars(In, Chars),
    phrase(template(env(Module, Bindings, Goals), Pieces), Chars),
    atomics_to_string(Pieces, Out).

template(Env, [Piece|Pieces]) -->
    (   ['{'], placeholder(Placeholder), { Placeholder = goal(_) -> Env = env(_, _, true) ; true }
    ->  { fill(Placeholder, Env, Piece) }
    ;   [Piece]
    ),
    !,
    template(Env, Pieces).
template(_, []) --> [].

placeholder(goal(Text)) -->
    [@], !, until_brace(Text).
placeholder(variable(Name, Default)) -->
    [First], { char_type(First, prolog_var_start) },
    name_rest(Rest), { atom_chars(Name, [First|Rest]) },
    (   [',']
    ->  until_brace(Text), { Default = [Text] }
    ;   ['}'], { Default = [] }
    ).

name_rest([Char|Chars]) -->
    [Char], { char_type(Char, prolog_identifier_continue) }, !,
    name_rest(Chars).
name_rest([]) --> [].

until_brace(Text) -->
    inside_braces(Chars), { string_chars(Text, Chars) }.

inside_braces([]) --> ['}'], !.
inside_braces([Char|Chars]) --> [Char], inside_braces(Chars).

fill(variable(Name, Default), env(_, Bindings, _), Text) :-
    (   memberchk(Name=Value, Bindings)
    ->  format(string(Text), "~w", [Value])
    ;   Default = [Text]
    ->  true
    ;   existence_error(template_var, Name)
    ).
fill(goal(Source), env(Module, Bindings, _), Text) :-
    term_string(Goal, Source, [variable_names(Names)]),
    maplist(bind_if_known(Bindings), Names),
    format(string(Text), "~@", [Module:Goal]).

bind_if_known(Bindings, Binding) :-
    ignore(memberchk(Binding, Bindings)).
