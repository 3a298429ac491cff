% Reading lines, and whole streams and files.

:- module(readutil,
          [ read_line_to_string/2, read_line_to_codes/2, read_line_to_codes/3,
            read_stream_to_codes/2, read_stream_to_codes/3,
            read_file_to_string/3, read_file_to_codes/3, read_file_to_terms/3
          ]).

:- meta_predicate with_file(+, +, -, 0).

%!  read_stream_to_codes(+Stream, -Codes) is det.
%   Codes are those of the rest of Stream.
read_stream_to_codes(Stream, Codes) :-
    read_stream_to_codes(Stream, Codes, []).

%!  read_file_to_string(+File, -String, +Options) is det.
%   String is the text of File. Options are those of open/4 and absolute_file_name/3.
read_file_to_string(File, String, Options) :-
    with_file(File, Options, Stream, read_string(Stream, _, String)).

%!  read_file_to_codes(+File, -Codes, +Options) is det.
%   Codes are those of the text of File. With the option tail(Tail), they end in Tail.
read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    with_file(File, Options, Stream, read_stream_to_codes(Stream, Codes, Tail)).

%!  read_file_to_terms(+File, -Terms, +Options) is det.
%   Terms are the terms in File. With the option tail(Tail), they end in Tail.
read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    include(is_syntax_option, Options, Given),
    ( option(module(_), Given) -> Syntax = Given ; Syntax = [module(user)|Given] ),
    with_file(File, Options, Stream, read_terms(Stream, Syntax, Read, Tail)),
    Terms = Read.

is_syntax_option(Option) :-
    ( Option = (Name = _) -> true ; functor(Option, Name, 1) ),
    memberchk(Name, [module, double_quotes, back_quotes, syntax_errors, var_prefix, character_escapes, cycles, dotlists]).

read_terms(Stream, Options, Terms, Tail) :-
    read_term(Stream, Term, Options),
    (   Term == end_of_file
    ->  Terms = Tail
    ;   Terms = [Term|More],
        read_terms(Stream, Options, More, Tail)
    ).

with_file(File, Options, Stream, Goal) :-
    must_be(list, Options),
    (   absolute_file_name(File, Found, [access(read), file_errors(fail)|Options])
    ->  Path = Found
    ;   compound(File)
    ->  existence_error(source_sink, File)
    ;   Path = File
    ),
    setup_call_cleanup(open(Path, read, Stream, Options), Goal, close(Stream)).
