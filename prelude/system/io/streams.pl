% Streams and files: what is simpler to say in Prolog than in Rust.

:- module('$streams',
          [ with_output_to/2, with_output_to/3, stream_property/2, current_stream/3, stream_position_data/3,
            set_prolog_IO/3, tmp_file_stream/3,
            absolute_file_name/2, absolute_file_name/3, exists_source/1, tty_size/2, wildcard_match/3
          ]).

:- meta_predicate with_output_to(?, 0), with_output_to(?, 0, +).

:- multifile user:file_search_path/2.
:- dynamic user:file_search_path/2.

%!  with_output_to(+Sink, :Goal) is semidet.
%   Runs Goal once, with its output going to Sink: atom(A), string(S), codes(Cs), chars(Cs) or a stream.
with_output_to(Sink, Goal) :-
    '$begin_capture'(Sink, Stream),
    ( call(Goal) -> '$captured'(Stream, Sink) ; '$end_scope', fail ).

%!  with_output_to(+Sink, :Goal, +Options) is semidet.
%   Like with_output_to/2. capture(Aliases) also captures user_output or user_error, and color(true) keeps colours.
with_output_to(Sink, Goal, Options) :-
    option(capture(Aliases), Options, []),
    must_be(list(oneof([user_output, user_error])), Aliases),
    option(color(Colour), Options, false),
    with_output_to(Sink, ( ( Colour == true -> set_stream(current_output, tty(true)) ; true ), with_aliases(Aliases, Goal) )).

with_aliases([], Goal) :-
    once(Goal).
with_aliases([Alias|Aliases], Goal) :-
    stream_property(Old, alias(Alias)),
    current_output(New),
    setup_call_cleanup(set_stream(New, alias(Alias)), with_aliases(Aliases, Goal), set_stream(Old, alias(Alias))).

%!  stream_property(?Stream, ?Property) is nondet.
%   Stream is open and has Property, such as alias(A), file_name(F), mode(M), position(P) or end_of_stream(E).
stream_property(Stream, Property) :-
    (   nonvar(Stream)
    ->  property_of(Stream, Property)
    ;   '$open_streams'(Streams),
        (   ground(Property),
            Property = alias(_)
        ->  once(( member(Stream, Streams), property_of(Stream, Property) ))
        ;   member(Stream, Streams),
            is_stream(Stream),
            property_of(Stream, Property)
        )
    ).

property_of(Stream, Property) :-
    '$stream_properties'(Stream, All),
    findall(Property, member(Property, All), Matching),
    member(Property, Matching).

%!  current_stream(?File, ?Mode, ?Stream) is nondet.
%   Stream is open on File, to read or write.
current_stream(File, Mode, Stream) :-
    stream_property(Stream, mode(Opened)),
    (   Opened == read
    ->  Mode = read
    ;   Mode = write
    ),
    (   stream_property(Stream, file_name(Name))
    ->  File = Name
    ;   stream_property(Stream, file_no(Number))
    ->  File = Number
    ;   File = []
    ).

%!  stream_position_data(?Field, +Position, -Value) is nondet.
%   Value is the char_count, line_count, line_position or byte_count of a stream's Position.
stream_position_data(char_count, '$stream_position'(Chars, _, _, _), Chars).
stream_position_data(line_count, '$stream_position'(_, Line, _, _), Line).
stream_position_data(line_position, '$stream_position'(_, _, Column, _), Column).
stream_position_data(byte_count, '$stream_position'(_, _, _, Bytes), Bytes).

%!  set_prolog_IO(+In, +Out, +Error) is det.
%   Makes these streams user_input, user_output and user_error, and the first two current.
set_prolog_IO(In, Out, Error) :-
    set_stream(In, alias(user_input)),
    set_stream(Out, alias(user_output)),
    set_stream(Error, alias(user_error)),
    set_input(In),
    set_output(Out).

%!  tmp_file_stream(+Encoding, -File, -Stream) is det.
%   Opens a new temporary file for writing. Also tmp_file_stream(-File, -Stream, +Options), with extension(Ext).
tmp_file_stream(File, Stream, Options) :-
    is_list(Options),
    !,
    option(extension(Extension), Options, ''),
    must_be(var, Stream),
    '$tmp_file'(Extension, File),
    (   option(encoding(binary), Options)
    ->  open(File, write, Stream, [type(binary)])
    ;   open(File, write, Stream, Options)
    ).
tmp_file_stream(Encoding, File, Stream) :-
    must_be(atom, Encoding),
    tmp_file_stream(File, Stream, [encoding(Encoding)]).

%!  exists_source(+Spec) is semidet.
%   Spec names a file that can be loaded.
exists_source(Spec) :-
    (   subsumes_term(library(_), Spec),
        Spec = library(Name),
        '$is_library'(Name)
    ->  true
    ;   absolute_file_name(Spec, _, [file_type(prolog), access(read), file_errors(fail)])
    ).

%!  absolute_file_name(+Spec, -Path) is det.
%   Path is the absolute name of Spec, which is a file name or Alias(Name).
absolute_file_name(Spec, Path) :-
    (   is_aliased(Spec)
    ->  absolute_file_name(Spec, Path, [file_errors(fail)])
    ;   '$absolute_path'(Spec, '.', Path)
    ).

%!  absolute_file_name(+Spec, -Path, +Options) is nondet.
%   Finds Spec by extensions(Es), file_type(T), access(Mode), relative_to(Dir), solutions(all) and file_errors(fail).
absolute_file_name(Spec, Options, Path) :-
    is_list(Options),
    \+ is_list(Path),
    !,
    absolute_file_name(Spec, Path, Options).
absolute_file_name(Spec, Path, Given) :-
    must_be(list, Given),
    maplist(search_option, Given, Options),
    must_be(acyclic, Spec),
    findall(Found, matching_path(Spec, Options, Found), All),
    list_to_set(All, Paths),
    (   Paths == []
    ->  \+ option(file_errors(fail), Options),
        existence_error(source_sink, Spec)
    ;   option(solutions(all), Options)
    ->  member(Path, Paths)
    ;   Paths = [Path|_]
    ).

search_option(Given, Option) :-
    ( subsumes_term(_ = _, Given) -> Given = (Name = Value), Option =.. [Name, Value] ; Option = Given ),
    (   choices(Option, Choice, Choices),
        must_be(atom, Choice),
        \+ memberchk(Choice, Choices)
    ->  functor(Option, Domain, _),
        domain_error(Domain, Choice)
    ;   true
    ).

choices(solutions(Choice), Choice, [first, all]).
choices(file_errors(Choice), Choice, [error, fail]).
choices(expand(Choice), Choice, [true, false]).
choices(file_type(Choice), Choice, [txt, regular, directory, prolog, source, executable, qlf]).

matching_path(Spec, Options, Path) :-
    unaliased(Spec, 0, Name0),
    (   option(expand(true), Options)
    ->  expand_file_name(Name0, Names),
        member(Name, Names)
    ;   Name = Name0
    ),
    base_directory(Options, Directory),
    '$absolute_path'(Name, Directory, Base),
    extensions(Options, Extensions),
    member(Extension, Extensions),
    file_name_extension(Base, Extension, Path),
    is_acceptable(Path, Options).

is_aliased(Spec) :-
    compound(Spec),
    compound_name_arity(Spec, _, 1).

% The depth stops aliases that are defined by each other.
unaliased(Spec, Depth, Name) :-
    (   is_aliased(Spec)
    ->  Depth < 16,
        Deeper is Depth + 1,
        Spec =.. [Alias, Relative],
        search_path(Alias, Parent),
        unaliased(Parent, Deeper, Directory),
        format(atom(Name), '~w/~w', [Directory, Relative])
    ;   Name = Spec
    ).

search_path(Alias, Parent) :-
    user:file_search_path(Alias, Parent).
search_path(path, Folder) :-
    getenv('PATH', Joined),
    atomic_list_concat(Folders, :, Joined),
    member(Entry, Folders),
    ( Entry == '' -> Folder = '.' ; Folder = Entry ).

base_directory(Options, Directory) :-
    (   option(relative_to(Origin), Options)
    ->  (   exists_directory(Origin)
        ->  Directory = Origin
        ;   file_directory_name(Origin, Directory)
        )
    ;   (   prolog_load_context(directory, Directory)
        ;   Directory = '.'
        )
    ).

extensions(Options, Extensions) :-
    (   option(extensions(Extensions), Options)
    ->  true
    ;   option(file_type(Type), Options),
        memberchk(Type-Extensions, [prolog-[pl, prolog, ''], source-[pl, prolog, ''], executable-[so, ''], qlf-[qlf, '']])
    ->  true
    ;   Extensions = ['']
    ).

is_acceptable(Path, Options) :-
    findall(Mode, ( member(access(Mode), Options), Mode \== none ), Modes),
    maplist(access_file(Path), Modes),
    (   option(file_type(directory), Options)
    ->  exists_directory(Path)
    ;   Modes == [],
        \+ option(file_type(_), Options)
    ->  true
    ;   \+ exists_directory(Path)
    ).

%!  wildcard_match(+Pattern, +Text, +Options) is semidet.
%   Like wildcard_match/2, with the option case_sensitive(Bool).
wildcard_match(Pattern, Text, Options) :-
    (   option(case_sensitive(false), Options)
    ->  string_lower(Pattern, LowerPattern),
        string_lower(Text, LowerText),
        wildcard_match(LowerPattern, LowerText)
    ;   wildcard_match(Pattern, Text)
    ).

%!  tty_size(-Rows, -Columns) is det.
%   The size of the terminal. It is an error if standard output is not one.
tty_size(Rows, Columns) :-
    (   '$terminal_size'(Height, Width)
    ->  Rows-Columns = Height-Width
    ;   throw(error(system_error, context(tty_size/2, 'standard output is not a terminal')))
    ).
