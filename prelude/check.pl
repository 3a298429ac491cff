% Programs load this library to have their code checked by hand. In Hopple that is `hopple --check`.

:- module(check, []).
