% Knights and knaves: 1 tells the truth. There are no groups, and no labeling.
:- use_module(library(clpfd)).

island([Ana, Ben, Cal]) :-
    [Ana, Ben, Cal] ins 0..1,
    Ana #<==> Ben #= 0,              % Ana says that Ben lies.
    Ben #<==> Ana #\= Cal,           % Ben says that Ana and Cal are not alike.
    Cal #<==> Ana + Ben + Cal #= 2.  % Cal says that two of them are knights.
