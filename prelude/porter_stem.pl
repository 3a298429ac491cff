% Splitting text into tokens. The stemming that gives the library its name is left out.

:- module(porter_stem, [tokenize_atom/2]).

%!  tokenize_atom(+Text, -Tokens) is det.
%   Tokens are the words, numbers and punctuation marks of Text.
tokenize_atom(Text, Tokens) :-
    ( is_list(Text) -> text_to_string(Text, Plain) ; Plain = Text ),
    atom_codes(Plain, Codes),
    tokens(Found, Codes, []),
    Tokens = Found.

tokens(Tokens) --> [Code], { code_type(Code, space) }, !, tokens(Tokens).
tokens([Token|Tokens]) --> token(Token), !, tokens(Tokens).
tokens([]) --> [].

token(Number) -->
    ( `-` -> { Codes = [0'-|Whole] } ; { Codes = Whole } ),
    digits(Whole, Fraction),
    ( `.`, digits(Decimals, Exponent) -> { Fraction = [0'.|Decimals] } ; { Fraction = Exponent } ),
    exponent(Exponent),
    { catch(number_codes(Number, Codes), error(syntax_error(_), _), fail) }.
token(Word) --> alphanumerics([First|Rest]), { atom_codes(Word, [First|Rest]) }.
token(Mark) --> [Code], { char_code(Mark, Code) }.

exponent([0'e|Signed]) -->
    ( `e` ; `E` ),
    ( [Sign], { memberchk(Sign, `+-`) } -> { Signed = [Sign|Digits] } ; { Signed = Digits } ),
    digits(Digits, []),
    !.
exponent([]) --> [].

digits([Digit|More], Tail) --> [Digit], { between(0'0, 0'9, Digit) }, ( digits(More, Tail) -> [] ; { More = Tail } ).

alphanumerics(Codes) -->
    ( [Code], { code_type(Code, alnum) } -> { Codes = [Code|More] }, alphanumerics(More) ; { Codes = [] } ).
