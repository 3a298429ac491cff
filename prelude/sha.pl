% The SHA-1 and SHA-2 digests, as lists of bytes.

:- module(crypto_hash, [sha_hash/3, sha_new_ctx/2, sha_hash_ctx/4, hash_atom/2, file_sha1/2]).

%!  sha_hash(+Text, -Bytes, +Options) is det.
%   Bytes are the digest of Text. Options are algorithm(sha1, sha224, sha256, sha384 or sha512) and encoding(E).
sha_hash(Text, Bytes, Options) :-
    algorithm(Options, Algorithm),
    option(encoding(Encoding), Options, utf8),
    '$digest_bytes'(Algorithm, Text, [encoding(Encoding)], Bytes).

algorithm(Options, Algorithm) :-
    option(algorithm(Algorithm), Options, sha1),
    must_be(atom, Algorithm),
    ( memberchk(Algorithm, [sha1, sha224, sha256, sha384, sha512]) -> true ; domain_error(algorithm, Algorithm) ).

%!  sha_new_ctx(-Context, +Options) is det.
%   Context starts a digest of text that comes in parts. The options are those of sha_hash/3.
sha_new_ctx(sha_context("", Options), Options) :-
    algorithm(Options, _).

%!  sha_hash_ctx(+Context0, +Text, -Context, -Bytes) is det.
%   Context is Context0 with Text added, and Bytes are the digest of all its text.
sha_hash_ctx(sha_context(Before, Options), Text, sha_context(All, Options), Bytes) :-
    text_to_string(Text, Part),
    string_concat(Before, Part, All),
    sha_hash(All, Bytes, Options).

%!  hash_atom(+Bytes, -Hex) is semidet.
%   The atom Hex has two hexadecimal digits for each byte.
hash_atom(Bytes, Hex) :-
    is_list(Bytes),
    hex_digits(Bytes, Digits),
    atom_chars(Hex, Digits).

hex_digits([], []).
hex_digits([Byte|Bytes], [High, Low|Digits]) :-
    between(0, 255, Byte),
    Sixteens is Byte >> 4,
    Units is Byte /\ 15,
    sub_atom('0123456789abcdef', Sixteens, 1, _, High),
    sub_atom('0123456789abcdef', Units, 1, _, Low),
    hex_digits(Bytes, Digits).

%!  file_sha1(+File, -Hex) is det.
%   Hex is the SHA-1 digest of the bytes of File, in hexadecimal.
file_sha1(File, Hex) :-
    crypto_file_hash(File, Hex, [algorithm(sha1), encoding(octet)]).
