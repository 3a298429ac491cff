% Reading a line or a sentence as a list of words, numbers and punctuation.

:- module(readln, [readln/1, readln/2, readln/5]).

%!  readln(-Words) is det.
%   Words are those of the next line of the current input.
readln(Words) :-
    readln(Words, _).

%!  readln(-Words, -Last) is det.
%   Like readln/1. Last is the code that ended the line, or end_of_file.
readln(Words, Last) :-
    readln(Words, Last, _, _, uppercase).

%!  readln(-Words, -Last, ?Stops, ?Letters, ?Case) is det.
%   Reads up to one of the codes Stops. The codes Letters count as letters. Case is lowercase, or uppercase to keep it.
readln(Words, Last, Stops0, Letters0, Case) :-
    codes_or(Stops0, `\n`, Stops),
    codes_or(Letters0, `_0123456789`, Letters),
    read_until(Stops, Codes0, Ending),
    (   \+ Case \= lowercase
    ->  string_codes(Text, Codes0), string_lower(Text, Lower), string_codes(Lower, Codes)
    ;   Codes = Codes0
    ),
    words(Letters, Read, Codes, []),
    Words-Last = Read-Ending.

codes_or(Given, Default, Codes) :-
    ( var(Given) -> Codes = Default ; text_to_string(Given, Text), string_codes(Text, Codes) ).

read_until(Stops, Codes, Last) :-
    get_code(Code),
    (   Code =:= -1
    ->  Codes = [], Last = end_of_file
    ;   memberchk(Code, Stops)
    ->  Codes = [Code], Last = Code
    ;   Codes = [Code|More],
        read_until(Stops, More, Last)
    ).

words(Letters, Words) --> [Code], { Code =< 0'\s }, !, words(Letters, Words).
words(Letters, [Word|Words]) --> word(Letters, Word), !, words(Letters, Words).
words(_, []) --> [].

word(_, Number) --> digit(First), digits(Rest, Fraction), fraction(Fraction), { number_codes(Number, [First|Rest]) }.
word(_, Number) --> fraction([Point|Digits]), { number_codes(Number, [0'0, Point|Digits]) }.
word(Letters, Word) --> letters(Letters, [First|Rest]), { atom_codes(Word, [First|Rest]) }.
word(_, Mark) --> [Code], { char_code(Mark, Code) }.

fraction([0'., First|Rest]) --> `.`, digit(First), digits(Rest, []).
fraction([]) --> [].

digits(Digits, Tail) --> ( digit(Digit) -> { Digits = [Digit|More] }, digits(More, Tail) ; { Digits = Tail } ).

digit(Code) --> [Code], { between(0'0, 0'9, Code) }.

letters(Letters, Codes) -->
    (   [Code], { memberchk(Code, Letters) ; code_type(Code, alnum), \+ code_type(Code, digit) }
    ->  { Codes = [Code|More] },
        letters(Letters, More)
    ;   { Codes = [] }
    ).
