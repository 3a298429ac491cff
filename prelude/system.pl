% Programs written for SICStus Prolog load this library for predicates such as shell/1 and sleep/1, which are built in.
% The predicates that lock and unlock system predicates are left out.

:- module(swi_system_utilities, []).
