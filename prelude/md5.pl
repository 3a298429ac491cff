% The MD5 digest, which is a builtin.

:- module(md5, [md5_hash/3]).
