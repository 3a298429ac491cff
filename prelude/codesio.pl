% Reading from and writing to lists of codes: library(charsio) under names that say so.

:- module(codesio,
          [ format_to_codes/3, format_to_codes/4, write_to_codes/2, write_to_codes/3,
            write_term_to_codes/3, write_term_to_codes/4, read_from_codes/2, read_term_from_codes/3,
            open_codes_stream/2, with_output_to_codes/2, with_output_to_codes/3, with_output_to_codes/4
          ]).

:- meta_predicate with_output_to_codes(0, -), with_output_to_codes(0, -, ?), with_output_to_codes(0, -, -, ?).

%!  format_to_codes(+Format, +Arguments, -Codes) is det.
%   Codes is what format/2 writes.
format_to_codes(Format, Arguments, Codes) :-
    format(codes(Codes), Format, Arguments).

%!  format_to_codes(+Format, +Arguments, -Codes, ?Tail) is det.
%   Codes, up to Tail, is what format/2 writes.
format_to_codes(Format, Arguments, Codes, Tail) :-
    format(codes(Codes, Tail), Format, Arguments).

%!  write_to_codes(+Term, -Codes) is det.
%   Codes is what write/1 writes.
write_to_codes(Term, Codes) :-
    write_to_chars(Term, Codes).

%!  write_to_codes(+Term, -Codes, ?Tail) is det.
%   Codes, up to Tail, is what write/1 writes.
write_to_codes(Term, Codes, Tail) :-
    write_to_chars(Term, Codes, Tail).

%!  write_term_to_codes(+Term, -Codes, +Options) is det.
%   Codes is what write_term/2 writes.
write_term_to_codes(Term, Codes, Options) :-
    write_term_to_codes(Term, Codes, [], Options).

%!  write_term_to_codes(+Term, -Codes, ?Tail, +Options) is det.
%   Codes, up to Tail, is what write_term/2 writes.
write_term_to_codes(Term, Codes, Tail, Options) :-
    format(codes(Codes, Tail), '~W', [Term, Options]).

%!  read_from_codes(+Codes, -Term) is det.
%   Term is read from Codes.
read_from_codes(Codes, Term) :-
    read_from_chars(Codes, Term).

%!  read_term_from_codes(+Codes, -Term, +Options) is det.
%   Term is read from Codes, with the Options of read_term/2.
read_term_from_codes(Codes, Term, Options) :-
    read_term_from_chars(Codes, Term, Options).

%!  open_codes_stream(+Codes, -Stream) is det.
%   Stream reads Codes.
open_codes_stream(Codes, Stream) :-
    open_string(Codes, Stream).

%!  with_output_to_codes(:Goal, -Codes) is semidet.
%   Codes is what Goal writes.
with_output_to_codes(Goal, Codes) :-
    with_output_to(codes(Codes), Goal).

%!  with_output_to_codes(:Goal, -Codes, ?Tail) is semidet.
%   Codes, up to Tail, is what Goal writes.
with_output_to_codes(Goal, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), Goal).

%!  with_output_to_codes(:Goal, -Stream, -Codes, ?Tail) is semidet.
%   Codes, up to Tail, is what Goal writes to Stream, which is the current output while it runs.
with_output_to_codes(Goal, Stream, Codes, Tail) :-
    with_output_to_chars(Goal, Stream, Codes, Tail).
