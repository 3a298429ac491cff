% Command-line options, parsed by a specification: a list of lists such as
% [opt(size), type(integer), default(8), shortflags([n]), longflags([size]), meta('N'), help('The size of the board')].

:- module(optparse, [opt_arguments/3, opt_parse/4, opt_parse/5, opt_help/2]).

:- multifile parse_type/3.

%!  opt_arguments(+Specs, -Options, -Positional) is det.
%   Parses the program's own arguments, as opt_parse/4 does.
opt_arguments(Specs, Options, Positional) :-
    current_prolog_flag(argv, Arguments),
    opt_parse(Specs, Arguments, Options, Positional).

%!  opt_parse(+Specs, +Arguments, -Options, -Positional) is det.
%   Options has Name(Value) for each default that is left and each flag in Arguments. Positional are the others.
opt_parse(Specs, Arguments, Options, Positional) :-
    opt_parse(Specs, Arguments, Options, Positional, []).

%!  opt_parse(+Specs, +Arguments, -Options, -Positional, +Settings) is det.
%   Like opt_parse/4, with the Settings output_functor/1, duplicated_flags/1 and allow_empty_flag_spec/1.
opt_parse(Specs, Arguments, Options, Positional, Settings) :-
    must_be(list(list), Specs),
    must_be(list(atomic), Arguments),
    maplist(check_spec(Settings), Specs),
    parse(Arguments, Specs, Found, Plain),
    option(duplicated_flags(Keep), Settings, keeplast),
    must_be(oneof([keeplast, keepfirst, keepall]), Keep),
    kept(Keep, Found, Given),
    convlist(unset_default(Given), Specs, Defaults),
    append(Defaults, Given, Pairs),
    maplist(option_term(Settings), Pairs, Terms),
    Options-Positional = Terms-Plain.

check_spec(Settings, Spec) :-
    (   \+ memberchk(opt(_), Spec)
    ->  domain_error(option_spec, Spec)
    ;   option(allow_empty_flag_spec(false), Settings),
        \+ flag_of(Spec, _, _)
    ->  domain_error(option_with_flags, Spec)
    ;   option(type(Type), Spec),
        memberchk(Type, [integer, float, boolean, atom]),
        option(default(Default), Spec),
        nonvar(Default)
    ->  must_be(Type, Default)
    ;   true
    ).

flag_of(Spec, Kind, Flag) :-
    member(Kind-List, [long-longflags(Flags), short-shortflags(Flags)]),
    memberchk(List, Spec),
    member(Flag, Flags).

spec_for(Specs, Kind, Flag, Name, Type) :-
    member(Spec, Specs),
    flag_of(Spec, Kind, Flag),
    !,
    option(opt(Name), Spec),
    option(type(Type), Spec, term).

parse([], _, [], []).
parse([Argument|Arguments0], Specs, Options, Positional) :-
    (   flag_parts(Argument, Kind, Flag, Attached)
    ->  (   spec_for(Specs, Kind, Flag, Name, Type)
        ->  value_text(Attached, Type, Text, Arguments0, Arguments),
            value(Type, Text, Value)
        ;   atom_concat('no-', Negated, Flag),
            spec_for(Specs, long, Negated, Name, boolean)
        ->  Value = false, Arguments = Arguments0
        ;   existence_error(commandline_option, Flag)
        ),
        Options = [Name-Value|More],
        parse(Arguments, Specs, More, Positional)
    ;   Positional = [Argument|More],
        parse(Arguments0, Specs, Options, More)
    ).

flag_parts(Argument, Kind, Flag, Attached) :-
    atom_chars(Argument, Chars),
    (   Chars = [-, -, First|Rest]
    ->  char_type(First, alpha),
        Kind = long,
        ( once(append(Name, [=|Value], [First|Rest])) -> true ; Name = [First|Rest], Value = [] ),
        atom_chars(Flag, Name)
    ;   Chars = [-, Flag|Value],
        char_type(Flag, csymf),
        Kind = short,
        ( Value = [=|_] -> syntax_error('disallowed: <shortflag>=<value>') ; true )
    ),
    atom_chars(Attached, Value).

value_text(Attached, Type, Text, Arguments0, Arguments) :-
    (   Attached \== ''
    ->  Text = Attached, Arguments = Arguments0
    ;   Arguments0 = [Text|Arguments],
        ( Type == boolean -> memberchk(Text, [true, false]) ; \+ flag_parts(Text, _, _, _) )
    ->  true
    ;   Arguments = Arguments0,
        ( Type == boolean -> Text = true ; Text = '' )
    ).

value(Type, Text, Value) :-
    atom_codes(Text, Codes),
    (   parse_type(Type, Codes, Own)
    ->  Value = Own
    ;   Type == term
    ->  term_to_atom(Value, Text)
    ;   ( memberchk(Type, [integer, float]) -> number_codes(Read, Codes) ; atom_codes(Read, Codes) ),
        ( Type == float -> Value is float(Read) ; must_be(Type, Read), Value = Read )
    ).

kept(keepall, Pairs, Pairs).
kept(keepfirst, Pairs, Kept) :-
    findall(Name-Value, distinct(Name, member(Name-Value, Pairs)), Kept).
kept(keeplast, Pairs, Kept) :-
    reverse(Pairs, Backwards),
    kept(keepfirst, Backwards, Reversed),
    reverse(Reversed, Kept).

unset_default(Given, Spec, Name-Value) :-
    option(opt(Name), Spec),
    \+ memberchk(Name-_, Given),
    option(default(Value), Spec, _).

option_term(Settings, Name-Value, Term) :-
    ( option(output_functor(Functor), Settings) -> Term =.. [Functor, Name, Value] ; Term =.. [Name, Value] ).

%!  opt_help(+Specs, -Help) is det.
%   The atom Help is a table of the flags, their types and defaults, and what they do.
opt_help(Specs, Help) :-
    must_be(list(list), Specs),
    convlist(row, Specs, Rows),
    foldl(next_column(Rows), [1, 2, 3], Columns, 0, _),
    with_output_to(atom(Help), maplist(write_row(Columns), Rows)).

row(Spec, row(Longs, [Short], [Value], Lines)) :-
    once(flag_of(Spec, _, _)),
    findall(Text, ( flag_of(Spec, long, Flag), atom_concat(--, Flag, Text) ), Longs),
    findall(Text, ( flag_of(Spec, short, Flag), atom_concat(-, Flag, Text) ), Shorts),
    atomic_list_concat(Shorts, ',', Short),
    option(type(Type), Spec, term),
    ( option(default(Default), Spec), nonvar(Default) -> true ; Default = '_' ),
    ( option(meta(Meta), Spec), Meta \== '' -> atom_concat(Meta, :, Prefix) ; Prefix = '' ),
    format(atom(Value), '~w~w=~w', [Prefix, Type, Default]),
    option(help(Said), Spec, ''),
    ( is_list(Said) -> Lines = Said ; Lines = [Said] ).

next_column(Rows, Position, Column, Start, Column) :-
    findall(Width, ( member(Row, Rows), arg(Position, Row, Texts), member(Text, Texts), atom_length(Text, Width) ), Widths),
    max_list([0|Widths], Widest),
    Column is Start + Widest + 2.

write_row([First, Second, Third], row(Longs, [Short], [Value], Lines)) :-
    atomic_list_concat(Longs, ',\n', Long),
    format(atom(Break), '~n~*c', [Third, 0'\s]),
    atom_concat(Break, '  ', Indented),
    atomic_list_concat(Lines, Indented, Text),
    format('~w~t~*|~w~t~*|~w~t~*|~w~n', [Long, First, Short, Second, Value, Third, Text]).
