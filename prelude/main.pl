% Scripts: calling main/1 with the command line, and taking options from it.

:- module(main, [main/0, argv_options/3, argv_options/4, argv_usage/1]).

:- meta_predicate argv_options(:, -, -), argv_options(:, -, -, +), argv_usage(:).

%!  main is det.
%   Calls the program's main/1 with the list of the command line's arguments. Ctrl-C then halts with status 1.
main :-
    '$halt_on_interrupt',
    current_prolog_flag(argv, Arguments),
    (   current_predicate(user:main/1)
    ->  Module = user
    ;   current_predicate(Module:main/1)
    ->  true
    ;   Module = user
    ),
    Module:main(Arguments).

%!  argv_options(:Words, -Positional, -Options) is det.
%   Splits a command line into plain words and options, by the program's opt_type/3 if it has one.
argv_options(Words, Positional, Options) :-
    argv_options(Words, Positional, Options, [on_error(halt(1))]).

%!  argv_options(:Words, -Positional, -Options, +Settings) is det.
%   Like argv_options/3, with the settings on_error(error), on_error(halt(Code)) and options_after_arguments(Bool).
argv_options(Module:Words, Positional, Options, Settings) :-
    must_be(list(atomic), Words),
    (   defines(Module, opt_type(_, _, _))
    ->  Style = typed(Module)
    ;   Style = untyped
    ),
    option(options_after_arguments(Mixed), Settings, true),
    (   Style = typed(_),
        member(Flag, [h, ?, help]),
        \+ Module:opt_type(Flag, _, _),
        flag_text(Flag, Word),
        Words == [Word]
    ->  argv_usage(Module:debug),
        halt(0)
    ;   option(on_error(halt(Code)), Settings)
    ->  catch(words(Words, Style, Mixed, Positional, Options), error(opt_error(Problem), _), refuse(Problem, Code))
    ;   words(Words, Style, Mixed, Positional, Options)
    ).

defines(Module, Head) :-
    functor(Head, Name, Arity),
    current_predicate(Module:Name/Arity).

words([], _, _, [], []).
words([Word|Words], Style, Mixed, Positional, Options) :-
    (   Word == '--'
    ->  Positional = Words,
        Options = []
    ;   word_options(Word, Style, Words, Rest, Options, More)
    ->  words(Rest, Style, Mixed, Positional, More)
    ;   Mixed == true
    ->  Positional = [Word|Others],
        words(Words, Style, Mixed, Others, Options)
    ;   Positional = [Word|Words],
        Options = []
    ).

word_options(Word, Style, Words, Rest, [Option|More], More) :-
    atom_concat('--', Long, Word),
    !,
    (   once(sub_atom(Long, Before, 1, After, =))
    ->  sub_atom(Long, 0, Before, _, Spelt),
        sub_atom(Long, _, After, 0, Text),
        flag_name(Spelt, Flag),
        valued_option(Style, Flag, Text, Option),
        Rest = Words
    ;   flag_name(Long, Flag),
        bare_option(Style, Flag, Words, Rest, Option)
    ).
word_options(Word, Style, Words, Rest, Options, More) :-
    Style = typed(Module),
    atom_chars(Word, [-, Letter|Letters]),
    % Unless a digit is an option, this is a negative number.
    ( char_type(Letter, digit) -> once(Module:opt_type(Letter, _, _)) ; true ),
    letter_options([Letter|Letters], Style, Words, Rest, Options, More).

flag_name(Spelt, Flag) :-
    atomic_list_concat(Parts, -, Spelt),
    atomic_list_concat(Parts, '_', Flag).

letter_options([], _, Words, Words, More, More).
letter_options([Letter|Letters], Style, Words, Rest, [Option|Options], More) :-
    (   Letters \== [],
        Style = typed(Module),
        Module:opt_type(Letter, _, Type),
        \+ switch(Type, _)
    ->  atom_chars(Text, Letters),
        valued_option(Style, Letter, Text, Option),
        Rest = Words,
        Options = More
    ;   bare_option(Style, Letter, Words, Left, Option),
        letter_options(Letters, Style, Left, Rest, Options, More)
    ).

switch(boolean, true).
switch(boolean(Value), Value).

bare_option(untyped, Flag, Words, Words, Option) :-
    (   atom_concat(no_, Name, Flag)
    ->  Option =.. [Name, false]
    ;   Option =.. [Flag, true]
    ).
bare_option(typed(Module), Flag, Words, Rest, Option) :-
    (   Module:opt_type(Flag, Name, Type)
    ->  (   switch(Type, Value)
        ->  Rest = Words,
            Option =.. [Name, Value]
        ;   Words = [Text|Rest]
        ->  valued_option(typed(Module), Flag, Text, Option)
        ;   option_error(missing_value(Flag, Type))
        )
    ;   ( atom_concat(no_, Positive, Flag) ; atom_concat(no, Positive, Flag) ),
        Module:opt_type(Positive, Name, Type),
        switch(Type, Value)
    ->  ( Value == true -> Option =.. [Name, false] ; Option =.. [Name, true] ),
        Rest = Words
    ;   option_error(unknown_option(Module:Flag))
    ).

valued_option(untyped, Flag, Text, Option) :-
    (   atom_number(Text, Value)
    ->  true
    ;   Value = Text
    ),
    Option =.. [Flag, Value].
valued_option(typed(Module), Flag, Text, Option) :-
    (   Module:opt_type(Flag, Name, Type)
    ->  (   value(Type, Text, Value)
        ->  Option =.. [Name, Value]
        ;   option_error(value_type(Flag, Type, Text))
        )
    ;   option_error(unknown_option(Module:Flag))
    ).

value((One|Other), Text, Value) :- ( value(One, Text, Value) ; value(Other, Text, Value) ).
value(boolean, Text, true) :- memberchk(Text, [true, 'True', 'TRUE', on, 'On', yes, y, '1']).
value(boolean, Text, false) :- memberchk(Text, [false, 'False', 'FALSE', off, 'Off', no, n, '0']).
value(boolean(_), Text, Value) :- value(boolean, Text, Value).
value(number, Text, Value) :- atom_number(Text, Value).
value(integer, Text, Value) :- atom_number(Text, Value), integer(Value).
value(nonneg, Text, Value) :- value(integer, Text, Value), Value >= 0.
value(natural, Text, Value) :- value(integer, Text, Value), Value >= 1.
value(float, Text, Value) :- atom_number(Text, Number), Value is float(Number).
value(between(Low, High), Text, Value) :-
    ( integer(Low), integer(High) -> value(integer, Text, Value) ; value(float, Text, Value) ),
    Value >= Low,
    Value =< High.
value(atom, Text, Text).
value(oneof(Values), Text, Text) :- memberchk(Text, Values).
value(string, Text, Value) :- atom_string(Text, Value).
value(file, Text, Text).
value(file(Access), Text, Text) :- ( Text == (-) -> true ; access_file(Text, Access) ).
value(directory, Text, Text) :- exists_directory(Text).
value(directory(Access), Text, Text) :- \+ exists_file(Text), access_file(Text, Access).
value(term, Text, Value) :- term_to_atom(Value, Text).
value(term(Options), Text, Value) :-
    term_string(Term, Text, Options),
    ( option(variable_names(Names), Options) -> Value = Term-Names ; Value = Term ).

option_error(Problem) :-
    throw(error(opt_error(Problem), _)).

refuse(Problem, Code) :-
    problem(Problem, Flag, Format, Arguments),
    flag_text(Flag, Text),
    print_message(error, format(Format, [Text|Arguments])),
    halt(Code).

problem(unknown_option(_:Flag), Flag, 'unknown option `~w`; `--help` lists the options', []).
problem(missing_value(Flag, Type), Flag, 'the option `~w` needs a value of type `~w`', [Type]).
problem(value_type(Flag, Type, Text), Flag, 'the option `~w` needs a value of type `~w`, not `~w`', [Type, Text]).

flag_text(Flag, Text) :-
    (   atom_length(Flag, 1)
    ->  atom_concat(-, Flag, Text)
    ;   atomic_list_concat(Parts, '_', Flag),
        atomic_list_concat([-|Parts], -, Text)
    ).

%!  argv_usage(:Level) is det.
%   Prints on standard error how to use the script, from its opt_type/3, opt_help/2 and opt_meta/2.
argv_usage(Module:_) :-
    forall(help_text(Module, help(header), Header), format(user_error, '~w~n~n', [Header])),
    ( help_text(Module, help(usage), Usage) -> true ; Usage = ' [options]' ),
    ( current_prolog_flag(associated_file, Path) -> file_base_name(Path, Script) ; Script = script ),
    format(user_error, 'Usage: hopple ~w~w~n~nOptions:~n', [Script, Usage]),
    findall(Name, ( defines(Module, opt_type(_, _, _)), Module:opt_type(_, Name, _) ), Names),
    forall(distinct(Name, member(Name, Names)), option_usage(Module, Name)),
    forall(help_text(Module, help(footer), Footer), format(user_error, '~n~w~n', [Footer])).

help_text(Module, Key, Text) :-
    defines(Module, opt_help(_, _)),
    once(Module:opt_help(Key, Help)),
    (   is_list(Help)
    ->  with_output_to(string(Text), maplist(write_element, Help))
    ;   Text = Help
    ).

write_element(nl) => nl.
write_element(ansi(_, Format, Arguments)) => format(Format, Arguments).
write_element(Format-Arguments) => format(Format, Arguments).
write_element(url(_, Label)) => write(Label).
write_element(url(Place)) => write(Place).
write_element(Format) => format(Format).

option_usage(Module, Name) :-
    findall(Text, ( Module:opt_type(Flag, Name, _), flag_text(Flag, Text) ), Texts),
    atomic_list_concat(Texts, ', ', Flags),
    once(Module:opt_type(_, Name, Type)),
    (   switch(Type, _)
    ->  Value = ''
    ;   defines(Module, opt_meta(_, _)),
        Module:opt_meta(Name, Value)
    ->  true
    ;   functor(Type, Kind, _),
        upcase_atom(Kind, Value)
    ),
    ( help_text(Module, Name, Help) -> true ; Help = '' ),
    format(user_error, '  ~w ~w~t~28| ~w~n', [Flags, Value, Help]).
