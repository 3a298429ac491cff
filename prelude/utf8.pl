% UTF-8 as a grammar over bytes.

:- module(utf8, [utf8_codes//1]).

%!  utf8_codes(?Codes)// is nondet.
%   The bytes that encode Codes.
utf8_codes([Code|Codes]) --> ( { nonvar(Code) } -> encoded(Code) ; decoded(Code) ), !, utf8_codes(Codes).
utf8_codes([]) --> [].

% A first byte with Count bytes after it is Mark plus the top bits of a code below Limit.
form(0, 0x00, 0x80).
form(1, 0xC0, 0x800).
form(2, 0xE0, 0x10000).
form(3, 0xF0, 0x200000).
form(4, 0xF8, 0x4000000).
form(5, 0xFC, 0x80000000).

encoded(Code) -->
    { form(Count, Mark, Limit), Code < Limit, First is Mark \/ (Code >> (6*Count)) },
    [First],
    low_bytes(Count, Code).

low_bytes(0, _) --> !.
low_bytes(Count, Code) -->
    { Left is Count - 1, Byte is 0x80 \/ (Code >> (6*Left) /\ 0x3F) },
    [Byte],
    low_bytes(Left, Code).

decoded(Code) -->
    [First],
    { form(Count, Mark, Limit), Top is First - Mark, Top >= 0, Top << (6*Count) < Limit },
    added_bytes(Count, Top, Code).

added_bytes(0, Code, Code) --> !.
added_bytes(Count, Top, Code) -->
    [Byte],
    { Byte /\ 0xC0 =:= 0x80, Next is Top << 6 \/ (Byte /\ 0x3F), Left is Count - 1 },
    added_bytes(Left, Next, Code).
