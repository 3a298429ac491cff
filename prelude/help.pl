% Descriptions of predicates, functions and libraries.

:- module(help, [help/0, help/1, apropos/1]).
