% Programs load this library to have a backtrace with an uncaught error, which Hopple always shows.
% The predicates that take the stack apart are left out.

:- module(prolog_stack, []).
