% The module that main.pl uses.

:- module(stopped_part, [edge/2]).

edge(1, 2).
edge(2, 3).
