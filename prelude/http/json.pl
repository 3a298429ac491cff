% The older name of library(json).

:- module(http_json_alias, []).

:- reexport(library(json)).
