% Base64, in its classic alphabet and the one for URLs.

:- module(base64, [base64/2, base64url/2, base64_encoded/3, base64//1, base64url//1, base64_encoded//2]).

%!  base64(?Plain, ?Encoded) is semidet.
%   Encoded stands for the ISO Latin-1 text Plain. The result is an atom.
base64(Plain, Encoded) :-
    base64_encoded(Plain, Encoded, [as(atom), encoding(iso_latin_1)]).

%!  base64url(?Plain, ?Encoded) is semidet.
%   Like base64/2, for UTF-8 text, with - and _ in place of + and /.
base64url(Plain, Encoded) :-
    base64_encoded(Plain, Encoded, [as(atom), charset(url)]).

%!  base64_encoded(?Plain, ?Encoded, +Options) is semidet.
%   Takes charset(classic or url), padding(Bool), encoding(Encoding) and as(string or atom).
base64_encoded(Plain, Encoded, Options) :-
    option(encoding(Encoding), Options, utf8),
    option(as(Type), Options, string),
    must_be(oneof([atom, string]), Type),
    (   nonvar(Plain)
    ->  string_bytes(Plain, Bytes, Encoding),
        base64_encoded(Bytes, Options, Text, []),
        Sink =.. [Type, Encoded]
    ;   atom_codes(Encoded, Codes),
        base64_encoded(Bytes, Options, Codes, []),
        string_bytes(Text, Bytes, Encoding),
        Sink =.. [Type, Plain]
    ),
    format(Sink, '~s', [Text]).

%!  base64(?Bytes)// is semidet.
%   The codes that stand for Bytes.
base64(Bytes) --> base64_encoded(Bytes, []).

%!  base64url(?Bytes)// is semidet.
%   The codes that stand for Bytes in a URL.
base64url(Bytes) --> base64_encoded(Bytes, [charset(url)]).

%!  base64_encoded(?Bytes, +Options)// is semidet.
%   The codes that stand for Bytes, with the options charset/1 and padding/1.
base64_encoded(Bytes, Options) -->
    { option(charset(Charset), Options, classic),
      must_be(oneof([classic, url]), Charset),
      option(padding(Padded), Options, true) },
    ( { nonvar(Bytes) } -> encoded(Bytes, Charset, Padded) ; decoded(Bytes, Charset, Padded) ).

encoded([], _, _) --> [].
encoded([A|Bytes], Charset, Padded) -->
    (   { Bytes = [B, C|Rest] }
    ->  digits(4, A<<16 + B<<8 + C, Charset),
        encoded(Rest, Charset, Padded)
    ;   { Bytes = [B] }
    ->  digits(3, A<<10 + B<<2, Charset),
        padding(Padded, `=`)
    ;   digits(2, A<<4, Charset),
        padding(Padded, `==`)
    ).

digits(0, _, _) --> !.
digits(Count, Bits, Charset) -->
    { Left is Count - 1, Value is Bits >> (6*Left) /\ 63, alphabet(Charset, Alphabet),
      sub_atom(Alphabet, Value, 1, _, Char), char_code(Char, Code) },
    [Code],
    digits(Left, Bits, Charset).

padding(Padded, Signs, Codes, Rest) :-
    ( Padded == true -> append(Signs, Rest, Codes) ; Codes = Rest ).

decoded(Bytes, Charset, Padded) -->
    (   digit(Charset, P), digit(Charset, Q)
    ->  { A is P<<2 + Q>>4, Bytes = [A|Second] },
        (   digit(Charset, R)
        ->  { B is (Q /\ 15)<<4 + R>>2, Second = [B|Third] },
            (   digit(Charset, S)
            ->  { C is (R /\ 3)<<6 + S, Third = [C|Rest] },
                decoded(Rest, Charset, Padded)
            ;   { Third = [] },
                padding(Padded, `=`)
            )
        ;   { Second = [] },
            padding(Padded, `==`)
        )
    ;   { Bytes = [] }
    ).

digit(Charset, Value) -->
    [Code],
    { Code \== 0'=,
      char_code(Char, Code),
      alphabet(Charset, Alphabet),
      ( sub_atom(Alphabet, Value, 1, _, Char) -> true ; syntax_error(base64_char(_, Code)) ) }.

alphabet(classic, 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/').
alphabet(url, 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_').
