% Older programs load library(tabling) before they use table/1, which needs no library now.

:- module(tabling, []).
