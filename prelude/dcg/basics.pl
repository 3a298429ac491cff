% Grammar rules for the usual parts of text held as a list of character codes.

:- module(dcg_basics,
          [ string//1, string_without//2, remainder//1, eos//0, eol//0,
            white//0, whites//0, blank//0, blanks//0, blanks_to_nl//0,
            nonblank//1, nonblanks//1, alpha_to_lower//1,
            digit//1, digits//1, integer//1, float//1, number//1,
            xdigit//1, xdigits//1, xinteger//1,
            atom//1, prolog_var_name//1, csym//1, csymf//1
          ]).

%!  string(-Codes)// is nondet.
%   Any codes: first none, and one more on each retry.
string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%!  string_without(+Stops, -Codes)// is det.
%   All codes up to the first that is in Stops, a string or a list of codes.
string_without(Stops, Codes) -->
    { string(Stops) -> string_codes(Stops, List) ; List = Stops },
    codes_without(List, Codes).

codes_without(Stops, [Code|Codes]) -->
    [Code],
    { \+ memberchk(Code, Stops) },
    !,
    codes_without(Stops, Codes).
codes_without(_, []) --> [].

%!  remainder(-Codes)// is det.
%   All of the input that is left.
remainder(Codes, Codes, []).

%!  eos// is semidet.
%   The end of the input.
eos([], []).

%!  eol// is semidet.
%   A newline, a carriage return and newline, or the end of the input.
eol --> ( "\n" -> [] ; "\r\n" -> [] ; eos ).

%!  white// is semidet.
%   One space or tab.
white --> [Code], { nonvar(Code), code_type(Code, white) }.

%!  whites// is det.
%   As many spaces and tabs as there are.
whites --> ( white -> whites ; [] ).

%!  blank// is semidet.
%   One layout character, which may be a newline.
blank --> [Code], { nonvar(Code), code_type(Code, space) }.

%!  blanks// is det.
%   As many layout characters as there are.
blanks --> ( blank -> blanks ; [] ).

%!  blanks_to_nl// is semidet.
%   Layout up to and including the next newline, or up to the end of the input.
blanks_to_nl --> ( "\n" -> [] ; blank -> blanks_to_nl ; eos ).

%!  nonblank(-Code)// is semidet.
%   One visible character.
nonblank(Code) --> [Code], { code_type(Code, graph) }.

%!  nonblanks(-Codes)// is det.
%   As many visible characters as there are.
nonblanks([Code|Codes]) --> nonblank(Code), !, nonblanks(Codes).
nonblanks([]) --> [].

%!  alpha_to_lower(?Lower)// is semidet.
%   One letter or digit, of which Lower is the lower case.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code)
    ->  Code = Lower
    ;   code_type(Code, alpha),
        code_type(Code, to_upper(Lower))
    }.

%!  csym(?Code)// is semidet.
%   One letter, digit or underscore.
csym(Code) --> [Code], { nonvar(Code), code_type(Code, csym) }.

%!  csymf(?Code)// is semidet.
%   One letter or underscore.
csymf(Code) --> [Code], { nonvar(Code), code_type(Code, csymf) }.

%!  digit(?Code)// is semidet.
%   One decimal digit.
digit(Code) -->
    [Code],
    {   integer(Code), Code >= 0, Code < 128
    ->  Code >= 0'0, Code =< 0'9
    ;   code_type(Code, digit)
    }.

%!  digits(?Codes)// is det.
%   As many decimal digits as there are.
digits([Code|Codes]) --> digit(Code), !, digits(Codes).
digits([]) --> [].

%!  integer(?Integer)// is semidet.
%   A decimal integer with an optional sign. A known integer is written.
integer(Integer) -->
    (   { nonvar(Integer) }
    ->  formatted('~d', Integer)
    ;   signed_digits(Codes, []),
        { number_codes(Integer, Codes) }
    ).

signed_digits(Codes, Tail) -->
    (   "-"
    ->  { Codes = [0'-|Digits] }
    ;   "+"
    ->  { Codes = Digits }
    ;   { Codes = Digits }
    ),
    some_digits(Digits, Tail).

some_digits([Code|Codes], Tail) --> digit(Code), more_digits(Codes, Tail).

more_digits(Codes, Tail) -->
    (   digit(Code)
    ->  { Codes = [Code|More] },
        more_digits(More, Tail)
    ;   { Codes = Tail }
    ).

formatted(Format, Value, Codes, Tail) :-
    format(codes(Codes, Tail), Format, [Value]).

%!  float(?Float)// is semidet.
%   A number with a fraction or an exponent. A known float is written.
float(Float) -->
    { var(Float) -> true ; float(Float) },
    number(Float),
    { float(Float) }.

%!  number(?Number)// is semidet.
%   An integer with an optional fraction and exponent. A known number is written.
number(Number) -->
    (   { nonvar(Number) }
    ->  { must_be(number, Number) },
        formatted('~w', Number)
    ;   signed_digits(Codes, Fraction),
        (   ".", some_digits(Digits, Exponent)
        ->  { Fraction = [0'.|Digits] }
        ;   { Fraction = Exponent }
        ),
        (   ( "e" ; "E" )
        ->  signed_digits(Power, []),
            { Exponent = [0'e|Power] }
        ;   { Exponent = [] }
        ),
        { number_codes(Number, Codes) }
    ).

%!  xdigit(-Weight)// is semidet.
%   One hexadecimal digit, of value Weight.
xdigit(Weight) --> [Code], { code_type(Code, xdigit(Weight)) }.

%!  xdigits(-Weights)// is det.
%   As many hexadecimal digits as there are, as a list of their values.
xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%!  xinteger(?Integer)// is semidet.
%   A hexadecimal integer with an optional sign and no prefix. A known integer is written.
xinteger(Integer) -->
    (   { integer(Integer) }
    ->  formatted('~16r', Integer)
    ;   ( "-" -> { Sign = -1 } ; "+" -> { Sign = 1 } ; { Sign = 1 } ),
        xdigit(First),
        xdigits(Rest),
        { foldl(add_hex_digit, Rest, First, Size),
          Integer is Sign * Size
        }
    ).

add_hex_digit(Weight, Value0, Value) :-
    Value is Value0 * 16 + Weight.

%!  atom(+Atom)// is semidet.
%   The text of Atom as write/1 shows it.
atom(Atom) --> { must_be(nonvar, Atom) }, formatted('~w', Atom).

%!  prolog_var_name(-Name)// is semidet.
%   The name of a Prolog variable, as an atom.
prolog_var_name(Name) -->
    [First],
    { code_type(First, prolog_var_start) },
    !,
    identifier_rest(Rest),
    { atom_codes(Name, [First|Rest]) }.

identifier_rest([Code|Codes]) -->
    [Code],
    { code_type(Code, prolog_identifier_continue) },
    !,
    identifier_rest(Codes).
identifier_rest([]) --> [].
