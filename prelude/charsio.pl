% Reading from and writing to lists of codes.

:- module(charsio,
          [ format_to_chars/3, format_to_chars/4, write_to_chars/2, write_to_chars/3,
            atom_to_chars/2, atom_to_chars/3, number_to_chars/2, number_to_chars/3,
            read_from_chars/2, read_term_from_chars/3, open_chars_stream/2,
            with_output_to_chars/2, with_output_to_chars/3, with_output_to_chars/4
          ]).

:- meta_predicate with_output_to_chars(0, -), with_output_to_chars(0, -, ?), with_output_to_chars(0, -, -, ?).

%!  format_to_chars(+Format, +Arguments, -Codes) is det.
%   Codes is what format/2 writes.
format_to_chars(Format, Arguments, Codes) :-
    format(codes(Codes), Format, Arguments).

%!  format_to_chars(+Format, +Arguments, -Codes, ?Tail) is det.
%   Codes, up to Tail, is what format/2 writes.
format_to_chars(Format, Arguments, Codes, Tail) :-
    format(codes(Codes, Tail), Format, Arguments).

%!  write_to_chars(+Term, -Codes) is det.
%   Codes is what write/1 writes.
write_to_chars(Term, Codes) :-
    write_to_chars(Term, Codes, []).

%!  write_to_chars(+Term, -Codes, ?Tail) is det.
%   Codes, up to Tail, is what write/1 writes.
write_to_chars(Term, Codes, Tail) :-
    format(codes(Codes, Tail), '~w', [Term]).

%!  atom_to_chars(?Atom, ?Codes) is det.
%   Codes are those of Atom.
atom_to_chars(Atom, Codes) :-
    ( var(Atom) -> atom_codes(Atom, Codes) ; write_to_chars(Atom, Codes, []) ).

%!  atom_to_chars(+Atom, -Codes, ?Tail) is det.
%   Codes, up to Tail, are those of Atom.
atom_to_chars(Atom, Codes, Tail) :-
    write_to_chars(Atom, Codes, Tail).

%!  number_to_chars(?Number, ?Codes) is det.
%   Codes are those of Number.
number_to_chars(Number, Codes) :-
    ( var(Number) -> number_codes(Number, Codes) ; write_to_chars(Number, Codes, []) ).

%!  number_to_chars(+Number, -Codes, ?Tail) is det.
%   Codes, up to Tail, are those of Number.
number_to_chars(Number, Codes, Tail) :-
    write_to_chars(Number, Codes, Tail).

%!  read_from_chars(+Codes, -Term) is det.
%   Term is read from Codes.
read_from_chars(Codes, Term) :-
    read_term_from_chars(Codes, Term, []).

%!  read_term_from_chars(+Codes, -Term, +Options) is det.
%   Term is read from Codes, with the Options of read_term/2.
read_term_from_chars(Codes, Term, Options) :-
    text_to_string(Codes, String),
    term_string(Read, String, Options),
    Term = Read.

%!  open_chars_stream(+Codes, -Stream) is det.
%   Stream reads Codes.
open_chars_stream(Codes, Stream) :-
    open_string(Codes, Stream).

%!  with_output_to_chars(:Goal, -Codes) is semidet.
%   Codes is what Goal writes.
with_output_to_chars(Goal, Codes) :-
    with_output_to(codes(Codes), Goal).

%!  with_output_to_chars(:Goal, -Codes, ?Tail) is semidet.
%   Codes, up to Tail, is what Goal writes.
with_output_to_chars(Goal, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), Goal).

%!  with_output_to_chars(:Goal, -Stream, -Codes, ?Tail) is semidet.
%   Codes, up to Tail, is what Goal writes to Stream, which is the current output while it runs.
with_output_to_chars(Goal, Stream, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), ( current_output(Stream), Goal )).
