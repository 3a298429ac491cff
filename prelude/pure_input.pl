% Running a grammar over a file or a stream, which is read as the grammar needs it.
%
% The unread end of a lazy list is a variable with the attribute unread(Stream, Count, Block), where Count characters
% come before it. Block is `none` until the variable is first bound, and then keeps what was read, for backtracking.

:- module(pure_input,
          [ phrase_from_file/2, phrase_from_file/3, phrase_from_stream/2, stream_to_lazy_list/2,
            syntax_error//1, lazy_list_location//1, lazy_list_character_count//1
          ]).

:- meta_predicate phrase_from_file(//, +), phrase_from_file(//, +, +), phrase_from_stream(//, +).

%!  phrase_from_file(:Grammar, +File) is nondet.
%   Grammar describes the codes of File.
phrase_from_file(Grammar, File) :-
    phrase_from_file(Grammar, File, []).

%!  phrase_from_file(:Grammar, +File, +Options) is nondet.
%   Like phrase_from_file/2, with the Options of open/4.
phrase_from_file(Grammar, File, Options) :-
    setup_call_cleanup(open(File, read, Stream, Options), phrase_from_stream(Grammar, Stream), close(Stream)).

%!  phrase_from_stream(:Grammar, +Stream) is nondet.
%   Grammar describes the codes of the rest of Stream.
phrase_from_stream(Grammar, Stream) :-
    b_setval('$pure_input_stream', Stream),
    read_block(Stream, Block),
    block_codes(Block, Codes),
    phrase(Grammar, Codes).

%!  stream_to_lazy_list(+Stream, -Codes) is det.
%   Codes is the list of the codes of Stream, which are read when the list is unified with.
stream_to_lazy_list(Stream, Codes) :-
    b_setval('$pure_input_stream', Stream),
    character_count(Stream, Count),
    put_attr(Codes, pure_input, unread(Stream, Count, none)).

read_block(Stream, block(Codes, Tail, unread(Stream, Count, none))) :-
    '$read_block'(Stream, Codes, Tail),
    character_count(Stream, Count).

block_codes(block(Codes, Tail, Unread), Codes) :-
    (   var(Tail)
    ->  put_attr(Tail, pure_input, Unread)
    ;   true
    ).

attr_unify_hook(Unread, Value) :-
    (   Unread = unread(Stream, _, none)
    ->  read_block(Stream, Read),
        nb_setarg(3, Unread, Read)
    ;   true
    ),
    arg(3, Unread, Block),
    block_codes(Block, Codes),
    Value = Codes.

attribute_goals(Codes) -->
    { get_attr(Codes, pure_input, unread(Stream, _, _)) },
    [stream_to_lazy_list(Stream, Codes)].

%!  syntax_error(+Error)// is det.
%   Throws a syntax error that names the current place in the input.
syntax_error(Error) -->
    lazy_list_location(Location),
    { throw(error(syntax_error(Error), Location)) }.

%!  lazy_list_character_count(-Count)// is det.
%   Count characters of the input come before this place.
lazy_list_character_count(Count, Here, Here) :-
    place(Here, _, Count).

%!  lazy_list_location(-Location)// is det.
%   Location is this place, as file(Name, Line, Column, Count) or stream(Stream, Line, Column, Count).
lazy_list_location(Location, Here, Here) :-
    place(Here, Stream, Count),
    (   Stream == none
    ->  Location = Count
    ;   line_and_column(Stream, Count, Line, Column),
        (   stream_property(Stream, file_name(File))
        ->  Location = file(File, Line, Column, Count)
        ;   Location = stream(Stream, Line, Column, Count)
        )
    ).

place(Here, Stream, Count) :-
    '$skip_list'(Ahead, Here, End),
    (   get_attr(End, pure_input, unread(Stream, Read, _))
    ->  Count is Read - Ahead
    ;   nb_current('$pure_input_stream', Stream),
        is_stream(Stream)
    ->  character_count(Stream, Read),
        Count is Read - Ahead
    ;   Stream = none,
        Count = end_of_file-Ahead
    ).

% A pipe cannot be read again, so there the line is the last that has been read.
line_and_column(Stream, Count, Line, Column) :-
    stream_property(Stream, position(Reached)),
    (   stream_property(Stream, reposition(true))
    ->  set_stream_position(Stream, '$stream_position'(0, 1, 0, 0)),
        read_string(Stream, Count, _),
        stream_property(Stream, position(Position)),
        set_stream_position(Stream, Reached)
    ;   Position = Reached
    ),
    stream_position_data(line_count, Position, Line),
    stream_position_data(line_position, Position, Column).
