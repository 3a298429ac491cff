% Formatted output in the style of Edinburgh Prolog. New programs use format/2.

:- module(writef, [writef/1, writef/2, swritef/2, swritef/3]).

%!  writef(+Template) is det.
%   Writes Template, with the escapes of writef/2.
writef(Template) :-
    writef(Template, []).

%!  writef(+Template, +Arguments) is det.
%   Writes Template, filling %w, %d, %p, %q, %s, %n, %r, %Nl, %Nr and %Nc from Arguments.
writef(Template, Arguments) :-
    (   is_of_type(text, Template)
    ->  text_to_string(Template, Text),
        string_chars(Text, Chars),
        emit(Chars, Arguments)
    ;   must_be(nonvar, Template)
    ).

%!  swritef(-String, +Template) is det.
%   String is what writef/1 would write.
swritef(String, Template) :-
    swritef(String, Template, []).

%!  swritef(-String, +Template, +Arguments) is det.
%   String is what writef/2 would write.
swritef(String, Template, Arguments) :-
    with_output_to(string(String), writef(Template, Arguments)).

% A directive or escape that does not apply is written as it stands.
emit([], _).
emit([Char|Chars], Arguments) :-
    (   Char == '%', directive(Arguments, Later, Chars, Rest)
    ->  emit(Rest, Later)
    ;   Char == (\), escape(Meant, Chars, Rest)
    ->  put_char(Meant),
        emit(Rest, Arguments)
    ;   put_char(Char),
        emit(Chars, Arguments)
    ).

directive([Term|Later], Later) --> [w], { write(Term) }.
directive([Term|Later], Later) --> [d], { write_canonical(Term) }.
directive([Term|Later], Later) --> [p], { print(Term) }.
directive([Term|Later], Later) --> [t], { print(Term) }.
directive([Term|Later], Later) --> [q], { writeq(Term) }.
directive([Codes|Later], Later) --> [s], { is_list(Codes), format('~s', [Codes]) }.
directive([Code|Later], Later) --> [n], { put(Code) }.
directive([Term, Times|Later], Later) --> [r], { forall(between(1, Times, _), write(Term)) }.
directive(Arguments, Arguments) --> [f], { flush_output }.
directive([Term|Later], Later) -->
    decimal(9, Width),
    [Letter],
    { downcase_atom(Letter, Side),
      (   is_of_type(codes, Term)
      ->  string_codes(Text, Term)
      ;   format(string(Text), '~w', [Term])
      ),
      string_length(Text, Length),
      Spare is Width - Length,
      padding(Side, Spare, Before, After),
      tab(Before),
      write(Text),
      tab(After)
    }.

padding(l, Spare, 0, After) :- After is max(Spare, 1).
padding(r, Spare, Before, 0) :- Before is max(Spare, 1).
padding(c, Spare, Before, After) :-
    After is max(Spare // 2, 1),
    Before is max(Spare - After, 1).

escape('\n') --> [n].
escape('\n') --> [l].
escape('\n') --> [r].
escape('\t') --> [t].
escape('%') --> ['%'].
escape(\) --> [\].
escape(Char) --> decimal(3, Code), { char_code(Char, Code) }.

decimal(Most, Number) -->
    digit_chars(Most, [Digit|Digits]),
    { number_chars(Number, [Digit|Digits]) }.

digit_chars(Most, Digits) -->
    (   [Digit], { Most > 0, Digit @>= '0', Digit @=< '9' }
    ->  { Digits = [Digit|More], Fewer is Most - 1 },
        digit_chars(Fewer, More)
    ;   { Digits = [] }
    ).
