% Text in the form that a URL's query has it.

:- module(url, [www_form_encode/2]).

:- use_module(library(utf8), [utf8_codes//1]).

%!  www_form_encode(?Text, ?Encoded) is det.
%   In the atom Encoded, each byte of Text but letters, digits and `-._~` is written as `%XX`.
www_form_encode(Text, Encoded) :-
    (   nonvar(Text)
    ->  atom_codes(Text, Codes),
        phrase(utf8_codes(Codes), Bytes),
        with_output_to(atom(Encoded), maplist(put_encoded, Bytes))
    ;   atom_codes(Encoded, Written),
        phrase(decoded(Codes), Written),
        atom_codes(Text, Codes)
    ).

put_encoded(Byte) :-
    (   Byte < 128,
        ( code_type(Byte, alnum) ; memberchk(Byte, `-._~`) )
    ->  put_code(Byte)
    ;   Byte =:= 0'\n
    ->  write('%0D%0A')
    ;   format('%~16r~16r', [Byte >> 4, Byte /\ 15])
    ).

decoded([Code|Codes]) --> decoded_code(Code), !, decoded(Codes).
decoded([]) --> [].

decoded_code(0'\s) --> "+".
decoded_code(0'\n) --> escaped_byte(0'\r), escaped_byte(0'\n).
decoded_code(Code) -->
    { between(2, 4, Count), length(Bytes, Count) },
    foldl(escaped_byte, Bytes),
    { Bytes = [First|Others], First >= 0xC2, forall(member(Byte, Others), Byte >> 6 =:= 2), phrase(utf8_codes([Code]), Bytes) }.
decoded_code(Code) --> escaped_byte(Code).
decoded_code(Code) --> [Code].

escaped_byte(Byte) --> "%", [High, Low], { code_type(High, xdigit(A)), code_type(Low, xdigit(B)), Byte is 16 * A + B }.
