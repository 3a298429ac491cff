% Reading and writing comma-separated values. A table is a list of row(Field, ...) terms.
% The options are separator(Code), ignore_quotes(Bool), strip(Bool), skip_header(Prefix),
% convert(Bool), case(preserve, up or down), functor(Name), arity(N) and match_arity(Bool).

:- module(csv,
          [ csv//1, csv//2, csv_read_file/2, csv_read_file/3, csv_read_stream/3,
            csv_read_file_row/3, csv_read_row/3, csv_options/2,
            csv_write_file/2, csv_write_file/3, csv_write_stream/3
          ]).

:- use_module(library(dcg/basics)).

%!  csv(?Rows)// is semidet.
%   The text of the table Rows.
csv(Rows) --> csv(Rows, []).

%!  csv(?Rows, +Options)// is semidet.
%   The text of the table Rows. It is written if Rows is ground, and otherwise read.
csv(Rows, Options) -->
    { csv_options(Settings, Options) },
    (   { ground(Rows) }
    ->  written_rows(Rows, Settings)
    ;   header(Options),
        rows(Settings, Rows)
    ).

%!  csv_options(-Settings, +Options) is det.
%   Settings is Options in the form that csv_read_row/3 takes.
csv_options(Settings, Options) :-
    Settings = csv(Separator, IgnoreQuotes, Strip, Convert, Case, shape(Name, Arity, Match)),
    option(separator(Separator), Options, 0',),
    option(ignore_quotes(IgnoreQuotes), Options, false),
    option(strip(Strip), Options, false),
    option(convert(Convert), Options, true),
    option(case(Case), Options, preserve),
    option(functor(Name), Options, row),
    option(arity(Arity), Options, _),
    option(match_arity(Match), Options, true),
    must_be(integer, Separator),
    must_be(oneof([down, preserve, up]), Case),
    maplist(must_be(boolean), [IgnoreQuotes, Strip, Convert, Match]).

header(Options) -->
    (   { option(skip_header(Prefix), Options), atom_codes(Prefix, Codes) },
        \+ eos,
        ( Codes, string_without(`\r\n`, _) ; whites ),
        line_end
    ->  header(Options)
    ;   []
    ).

line_end --> ( eol -> [] ; "\r" ).

rows(Settings, Rows) -->
    (   eos
    ->  { Rows = [] }
    ;   row(Settings, Row),
        { Rows = [Row|More] },
        rows(Settings, More)
    ).

row(Settings, Row) -->
    fields(Settings, Fields),
    { row_term(Settings, Fields, Made) -> Row = Made ; width_error(Settings, Fields, "a row") }.

row_term(Settings, Fields, Row) :-
    arg(6, Settings, shape(Name, Arity, Match)),
    ( Match == false -> true ; length(Fields, Count), Arity = Count ),
    Row =.. [Name|Fields].

width_error(Settings, Fields, Where) :-
    arg(6, Settings, shape(_, Arity, _)),
    length(Fields, Count),
    ( Fields == [''] -> Found = 'is blank' ; format(atom(Found), 'has ~d fields', [Count]) ),
    format(atom(Message), '~w ~w, where ~d fields are expected; match_arity(false) allows that', [Where, Found, Arity]),
    throw(error(domain_error(row_arity(Arity), Count), context(_, Message))).

fields(Settings, [Value|Values]) -->
    { Settings = csv(Separator, IgnoreQuotes, Strip, Convert, Case, _) },
    padding(Strip, Separator),
    (   { IgnoreQuotes == false }, "\""
    ->  quoted(Codes),
        padding(Strip, Separator)
    ;   string_without([Separator, 0'\r, 0'\n], Raw),
        { stripped(Strip, Raw, Codes) }
    ),
    { field_value(Convert, Case, Codes, Value) },
    (   [Separator]
    ->  fields(Settings, Values)
    ;   line_end,
        { Values = [] }
    ).

padding(Strip, Separator) -->
    (   { Strip == true }, \+ [Separator], white
    ->  padding(Strip, Separator)
    ;   []
    ).

quoted(Codes) -->
    (   "\"\""
    ->  { Codes = [0'"|More] },
        quoted(More)
    ;   "\""
    ->  { Codes = [] }
    ;   [Code],
        { Codes = [Code|More] },
        quoted(More)
    ).

stripped(false, Codes, Codes).
stripped(true, Raw, Codes) :-
    string_codes(Padded, Raw),
    split_string(Padded, "", " \t", [Text]),
    string_codes(Text, Codes).

field_value(Convert, Case, Codes, Value) :-
    (   Convert == true
    ->  name(Plain, Codes)
    ;   atom_codes(Plain, Codes)
    ),
    (   atom(Plain), Case == up
    ->  upcase_atom(Plain, Value)
    ;   atom(Plain), Case == down
    ->  downcase_atom(Plain, Value)
    ;   Value = Plain
    ).

written_rows([], _) --> [].
written_rows([Row|Rows], Settings) -->
    { Row =.. [_|Fields], arg(1, Settings, Separator) },
    written_fields(Fields, Separator),
    "\r\n",
    written_rows(Rows, Settings).

written_fields([], _) --> [].
written_fields([Field|Fields], Separator) -->
    { must_be(atomic, Field), atom_codes(Field, Codes) },
    (   { member(Code, Codes), memberchk(Code, [Separator, 0'", 0'\r, 0'\n]) }
    ->  "\"", foldl(escaped, Codes), "\""
    ;   string(Codes)
    ),
    (   { Fields == [] }
    ->  []
    ;   [Separator],
        written_fields(Fields, Separator)
    ).

escaped(Code) --> ( { Code == 0'" } -> "\"\"" ; [Code] ).

%!  csv_read_file(+File, -Rows) is semidet.
%   Rows is the table in File.
csv_read_file(File, Rows) :-
    csv_read_file(File, Rows, []).

%!  csv_read_file(+File, -Rows, +Options) is semidet.
%   Rows is the table in File. In a .tsv file the separator is a tab unless Options gives one.
csv_read_file(File, Rows, Options) :-
    with_file(File, Options, Stream, All, csv_read_stream(Stream, Rows, All)).

with_file(File, Options, Stream, All, Goal) :-
    with_separator(File, Options, All),
    setup_call_cleanup(open(File, read, Stream, Options), Goal, close(Stream)).

with_separator(File, Options, All) :-
    (   file_name_extension(_, Extension, File),
        downcase_atom(Extension, tsv)
    ->  append(Options, [separator(0'\t)], All)
    ;   All = Options
    ).

% CR LF within quotes is data, so the grammar must see it.
with_crlf(Stream, Goal) :-
    setup_call_cleanup('$keep_crlf'(Stream, true), once(Goal), '$keep_crlf'(Stream, false)).

%!  csv_read_stream(+Stream, -Rows, +Options) is semidet.
%   Rows is the table in the rest of Stream.
csv_read_stream(Stream, Rows, Options) :-
    line_count(Stream, Line),
    with_crlf(Stream, read_stream_to_codes(Stream, Codes)),
    csv_options(Settings, Options),
    phrase(header(Options), Codes, Body),
    placed_rows(Body, place(Stream, Line, Codes), Settings, Read),
    Rows = Read.

placed_rows([], _, _, []) :- !.
placed_rows(Codes, Place, Settings, [Row|Rows]) :-
    placed_row(Place, Settings, Row, Codes, Rest),
    placed_rows(Rest, Place, Settings, Rows).

% A row of the wrong width is reported with its place: Codes are the end of All, which starts at line First.
placed_row(place(Stream, First, All), Settings, Row, Codes, Rest) :-
    fields(Settings, Fields, Codes, Rest),
    (   row_term(Settings, Fields, Row)
    ->  true
    ;   maplist(newlines, [All, Codes], [Total, Later]),
        Line is First + Total - Later,
        ( stream_property(Stream, file_name(File)) -> true ; File = 'the input' ),
        format(string(Where), 'the row at ~w:~d', [File, Line]),
        width_error(Settings, Fields, Where)
    ).

newlines(Codes, Count) :-
    aggregate_all(count, member(0'\n, Codes), Count).

%!  csv_read_file_row(+File, -Row, +Options) is nondet.
%   Row is a row of File. The option line(N) gives its number, counting from 1.
csv_read_file_row(File, Row, Options) :-
    option(line(Line), Options, _),
    with_file(File, Options, Stream, All, stream_row(Stream, All, Line, Row)).

stream_row(Stream, Options, Line, Row) :-
    csv_options(Settings, Options),
    skip_header(Stream, Options),
    between(1, inf, Here),
    csv_read_row(Stream, Next, Settings),
    (   Next == end_of_file
    ->  !,
        fail
    ;   Line-Row = Here-Next
    ).

skip_header(Stream, Options) :-
    (   option(skip_header(Prefix), Options),
        atom_length(Prefix, Length),
        peek_string(Stream, Length, Start),
        ( atom_string(Prefix, Start) ; sub_string(Start, 0, 1, _, "\n") )
    ->  skip(Stream, 0'\n),
        skip_header(Stream, Options)
    ;   true
    ).

%!  csv_read_row(+Stream, -Row, +Settings) is semidet.
%   Row is the next row of Stream, or end_of_file. Settings comes from csv_options/2.
csv_read_row(Stream, Row, Settings) :-
    (   at_end_of_stream(Stream)
    ->  Row = end_of_file
    ;   line_count(Stream, Line),
        with_crlf(Stream, record_codes(Stream, Settings, 0, Codes)),
        placed_row(place(Stream, Line, Codes), Settings, Read, Codes, []),
        Row = Read
    ).

% A record goes on past the end of a line while a quote is open.
record_codes(Stream, Settings, Quotes0, Codes) :-
    read_line_to_codes(Stream, Codes, More),
    ( var(More) -> findall(Codes, More = [], [Line]) ; Line = Codes ),
    aggregate_all(count, member(0'", Line), Here),
    Quotes is Quotes0 + Here,
    (   arg(2, Settings, false), Quotes mod 2 =:= 1, \+ at_end_of_stream(Stream)
    ->  record_codes(Stream, Settings, Quotes, More)
    ;   More = []
    ).

%!  csv_write_file(+File, +Rows) is det.
%   Writes the table Rows to File.
csv_write_file(File, Rows) :-
    csv_write_file(File, Rows, []).

%!  csv_write_file(+File, +Rows, +Options) is det.
%   Like csv_write_file/2, with options.
csv_write_file(File, Rows, Options) :-
    % The text is made first, so that a wrong row leaves the file as it was.
    must_be(list(ground), Rows),
    with_separator(File, Options, All),
    phrase(csv(Rows, All), Codes),
    findall(Option, ( member(Option, Options), Option \= newline(_) ), OpenOptions),
    setup_call_cleanup(open(File, write, Stream, OpenOptions), format(Stream, '~s', [Codes]), close(Stream)).

%!  csv_write_stream(+Stream, +Rows, +Options) is det.
%   Writes the table Rows to Stream.
csv_write_stream(Stream, Rows, Options) :-
    must_be(list(ground), Rows),
    phrase(csv(Rows, Options), Codes),
    format(Stream, '~s', [Codes]).
