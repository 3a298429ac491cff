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
    (   { nonvar(Bytes) }
    ->  { '$base64'(Bytes, Codes, Charset, Padded) },
        verbatim(Codes)
    ;   up_to_padding(Codes),
        { '$base64'(Bytes, Codes, Charset, Padded) }
    ).

verbatim(Codes, List, Rest) :-
    append(Codes, Rest, List).

up_to_padding(Codes) -->
    (   "="
    ->  ( "=" -> { Codes = `==` } ; { Codes = `=` } )
    ;   [Code]
    ->  { Codes = [Code|More] },
        up_to_padding(More)
    ;   { Codes = [] }
    ).
