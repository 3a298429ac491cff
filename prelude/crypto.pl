% The digests and the number theory of library(crypto). There are no ciphers, signatures or secure random numbers.

:- module(crypto,
          [ crypto_data_hash/3, crypto_file_hash/3, crypto_context_new/2, crypto_data_context/3, crypto_context_hash/2,
            hex_bytes/2, crypto_is_prime/2, crypto_modular_inverse/3
          ]).

%!  crypto_data_hash(+Text, -Hex, +Options) is det.
%   Hex is the digest of Text. Options are algorithm(md5, sha1, sha224, sha256, sha384 or sha512), encoding(E), hmac(Key).
crypto_data_hash(Text, Hex, Options) :-
    algorithm(Options, Algorithm),
    '$digest'(Algorithm, Text, Options, Hex).

algorithm(Options, Algorithm) :-
    option(algorithm(Algorithm), Options, _),
    ( var(Algorithm) -> Algorithm = sha256 ; true ).

%!  crypto_file_hash(+File, -Hex, +Options) is det.
%   Like crypto_data_hash/3, with each byte of File as a character. Give encoding(octet) to hash the bytes.
crypto_file_hash(File, Hex, Options) :-
    setup_call_cleanup(open(File, read, In, [encoding(octet)]), read_string(In, _, Bytes), close(In)),
    crypto_data_hash(Bytes, Hex, Options).

%!  crypto_context_new(-Context, +Options) is det.
%   Context starts a digest of text that comes in parts. The options are those of crypto_data_hash/3.
crypto_context_new(crypto_context([], Options), Options) :-
    crypto_data_hash("", _, Options).

%!  crypto_data_context(+Text, +Context0, -Context) is det.
%   Context is Context0 with Text added.
crypto_data_context(Text, crypto_context(Parts, Options), crypto_context([Part|Parts], Options)) :-
    text_to_string(Text, Part).

%!  crypto_context_hash(+Context, -Hex) is det.
%   Hex is the digest of all the text of Context.
crypto_context_hash(crypto_context(Reversed, Options), Hex) :-
    must_be(list, Reversed),
    reverse(Reversed, Parts),
    atomics_to_string(Parts, Text),
    crypto_data_hash(Text, Hex, Options).

%!  hex_bytes(?Hex, ?Bytes) is det.
%   The text Hex has two hexadecimal digits for each byte.
hex_bytes(Hex, Bytes) :-
    (   ground(Hex)
    ->  string_codes(Hex, Digits),
        ( digit_pairs(Digits, Found) -> Bytes = Found ; domain_error(hex_encoding, Hex) )
    ;   must_be(list(between(0, 255)), Bytes),
        hash_atom(Bytes, Hex)
    ).

digit_pairs([], []).
digit_pairs([High, Low|Digits], [Byte|Bytes]) :-
    code_type(High, xdigit(Sixteens)),
    code_type(Low, xdigit(Units)),
    Byte is 16 * Sixteens + Units,
    digit_pairs(Digits, Bytes).

%!  crypto_is_prime(+N, +Options) is semidet.
%   N passes the Miller-Rabin test with the first 13 primes as bases, and with iterations(Count) random ones if large.
crypto_is_prime(N, Options) :-
    must_be(integer, N),
    option(iterations(Rounds), Options, 16),
    N > 1,
    Bases = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41],
    (   member(Base, Bases),
        N mod Base =:= 0
    ->  N =:= Base
    ;   forall(member(Base, Bases), is_strong_probable_prime(N, Base)),
        % Those bases decide every number of up to 81 bits.
        forall(( msb(N) > 80, between(1, Rounds, _), Base is 2 + random(N - 3) ), is_strong_probable_prime(N, Base))
    ).

is_strong_probable_prime(N, Base) :-
    Twos is lsb(N - 1),
    Power is powm(Base, (N - 1) >> Twos, N),
    ( Power =:= 1 -> true ; squares_to_minus_one(Twos, Power, N) ).

squares_to_minus_one(Count, Power, N) :-
    (   Power =:= N - 1
    ->  true
    ;   Count > 1,
        Left is Count - 1,
        Square is Power * Power mod N,
        squares_to_minus_one(Left, Square, N)
    ).

%!  crypto_modular_inverse(+X, +Modulus, -Inverse) is det.
%   X * Inverse mod Modulus is 1. It is a domain error if X and Modulus have a common factor.
crypto_modular_inverse(X, Modulus, Inverse) :-
    must_be(integer, X),
    must_be(positive_integer, Modulus),
    (   gcd(X, Modulus) =:= 1
    ->  Reduced is X mod Modulus,
        bezout(Reduced, Modulus, 1, 0, Factor),
        Inverse is Factor mod Modulus
    ;   domain_error(coprime_to(Modulus), X)
    ).

bezout(_, 0, Factor, _, Factor) :- !.
bezout(A, B, FactorA, FactorB, Factor) :-
    divmod(A, B, Quotient, Remainder),
    Next is FactorA - Quotient * FactorB,
    bezout(B, Remainder, FactorB, Next, Factor).
