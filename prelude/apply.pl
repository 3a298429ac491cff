% Calling a goal on each element of one or more lists.
%
% Helpers take a list first, so that indexing leaves no choice point.

:- module(apply,
          [ maplist/2, maplist/3, maplist/4, maplist/5, maplist/6, maplist/7,
            include/3, exclude/3, partition/4, partition/5, convlist/3,
            foldl/4, foldl/5, foldl/6, foldl/7,
            scanl/4, scanl/5, scanl/6, scanl/7
          ]).

:- meta_predicate
    maplist(1, ?),
    maplist(2, ?, ?),
    maplist(3, ?, ?, ?),
    maplist(4, ?, ?, ?, ?),
    maplist(5, ?, ?, ?, ?, ?),
    maplist(6, ?, ?, ?, ?, ?, ?),
    include(1, +, -),
    exclude(1, +, -),
    partition(1, +, -, -),
    partition(2, +, -, -, -),
    convlist(2, +, -),
    foldl(3, +, +, -),
    foldl(4, +, +, +, -),
    foldl(5, +, +, +, +, -),
    foldl(6, +, +, +, +, +, -),
    scanl(3, +, +, -),
    scanl(4, +, +, +, -),
    scanl(5, +, +, +, +, -),
    scanl(6, +, +, +, +, +, -).

%!  maplist(:Goal, ?List) is nondet.
%   Goal holds for each element of List.
maplist(Goal, List) :-
    map(List, Goal).

map([], _).
map([X|Xs], Goal) :-
    call(Goal, X),
    map(Xs, Goal).

%!  maplist(:Goal, ?List1, ?List2) is nondet.
%   Goal holds for the elements at each position of two lists of equal length.
maplist(Goal, List1, List2) :-
    map(List1, List2, Goal).

map([], [], _).
map([X|Xs], [Y|Ys], Goal) :-
    call(Goal, X, Y),
    map(Xs, Ys, Goal).

%!  maplist(:Goal, ?List1, ?List2, ?List3) is nondet.
%   Goal holds for the elements at each position of three lists of equal length.
maplist(Goal, List1, List2, List3) :-
    map(List1, List2, List3, Goal).

map([], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], Goal) :-
    call(Goal, X, Y, Z),
    map(Xs, Ys, Zs, Goal).

%!  maplist(:Goal, ?List1, ?List2, ?List3, ?List4) is nondet.
%   Goal holds for the elements at each position of four lists of equal length.
maplist(Goal, List1, List2, List3, List4) :-
    map(List1, List2, List3, List4, Goal).

map([], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [U|Us], Goal) :-
    call(Goal, X, Y, Z, U),
    map(Xs, Ys, Zs, Us, Goal).

%!  maplist(:Goal, ?List1, ?List2, ?List3, ?List4, ?List5) is nondet.
%   Goal holds for the elements at each position of five lists of equal length.
maplist(Goal, List1, List2, List3, List4, List5) :-
    map(List1, List2, List3, List4, List5, Goal).

map([], [], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [U|Us], [V|Vs], Goal) :-
    call(Goal, X, Y, Z, U, V),
    map(Xs, Ys, Zs, Us, Vs, Goal).

%!  maplist(:Goal, ?List1, ?List2, ?List3, ?List4, ?List5, ?List6) is nondet.
%   Goal holds for the elements at each position of six lists of equal length.
maplist(Goal, List1, List2, List3, List4, List5, List6) :-
    map(List1, List2, List3, List4, List5, List6, Goal).

map([], [], [], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [U|Us], [V|Vs], [W|Ws], Goal) :-
    call(Goal, X, Y, Z, U, V, W),
    map(Xs, Ys, Zs, Us, Vs, Ws, Goal).

%!  include(:Test, +List, -Passed) is det.
%   Passed holds the elements of List for which Test succeeds.
include(Test, List, Passed) :-
    passing(List, Test, Passed).

passing([], _, []).
passing([X|Xs], Test, Passed) :-
    (   call(Test, X)
    ->  Passed = [X|More]
    ;   Passed = More
    ),
    passing(Xs, Test, More).

%!  exclude(:Test, +List, -Failed) is det.
%   Failed holds the elements of List for which Test fails.
exclude(Test, List, Failed) :-
    failing(List, Test, Failed).

failing([], _, []).
failing([X|Xs], Test, Failed) :-
    (   call(Test, X)
    ->  Failed = More
    ;   Failed = [X|More]
    ),
    failing(Xs, Test, More).

%!  partition(:Test, +List, -Passed, -Failed) is det.
%   Passed holds the elements of List for which Test succeeds, and Failed the others.
partition(Test, List, Passed, Failed) :-
    split(List, Test, Passed, Failed).

split([], _, [], []).
split([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X)
    ->  Passed = [X|More],
        split(Xs, Test, More, Failed)
    ;   Failed = [X|More],
        split(Xs, Test, Passed, More)
    ).

%!  partition(:Classify, +List, -Less, -Equal, -Greater) is semidet.
%   Divides List by whether Classify answers <, = or > for each element.
partition(Classify, List, Less, Equal, Greater) :-
    split(List, Classify, Less, Equal, Greater).

split([], _, [], [], []).
split([X|Xs], Classify, Less, Equal, Greater) :-
    call(Classify, X, Order),
    (   Order = (<)
    ->  Less = [X|More],
        split(Xs, Classify, More, Equal, Greater)
    ;   Order = (=)
    ->  Equal = [X|More],
        split(Xs, Classify, Less, More, Greater)
    ;   Order = (>)
    ->  Greater = [X|More],
        split(Xs, Classify, Less, Equal, More)
    ;   must_be(oneof([<, =, >]), Order)
    ).

%!  convlist(:Convert, +List, -Converted) is det.
%   Like maplist/3, but leaves out the elements for which Convert fails.
convlist(Convert, List, Converted) :-
    convert(List, Convert, Converted).

convert([], _, []).
convert([X|Xs], Convert, Converted) :-
    (   call(Convert, X, Y)
    ->  Converted = [Y|More]
    ;   Converted = More
    ),
    convert(Xs, Convert, More).

%!  foldl(:Step, ?List, +Start, -End) is nondet.
%   End results from calling Step(Element, Before, After) along List, beginning with Start.
foldl(Step, List, Start, End) :-
    fold(List, Step, Start, End).

fold([], _, End, End).
fold([X|Xs], Step, Before, End) :-
    call(Step, X, Before, After),
    fold(Xs, Step, After, End).

%!  foldl(:Step, ?List1, ?List2, +Start, -End) is nondet.
%   Like foldl/4, over two lists of equal length.
foldl(Step, List1, List2, Start, End) :-
    fold(List1, List2, Step, Start, End).

fold([], [], _, End, End).
fold([X|Xs], [Y|Ys], Step, Before, End) :-
    call(Step, X, Y, Before, After),
    fold(Xs, Ys, Step, After, End).

%!  foldl(:Step, ?List1, ?List2, ?List3, +Start, -End) is nondet.
%   Like foldl/4, over three lists of equal length.
foldl(Step, List1, List2, List3, Start, End) :-
    fold(List1, List2, List3, Step, Start, End).

fold([], [], [], _, End, End).
fold([X|Xs], [Y|Ys], [Z|Zs], Step, Before, End) :-
    call(Step, X, Y, Z, Before, After),
    fold(Xs, Ys, Zs, Step, After, End).

%!  foldl(:Step, ?List1, ?List2, ?List3, ?List4, +Start, -End) is nondet.
%   Like foldl/4, over four lists of equal length.
foldl(Step, List1, List2, List3, List4, Start, End) :-
    fold(List1, List2, List3, List4, Step, Start, End).

fold([], [], [], [], _, End, End).
fold([X|Xs], [Y|Ys], [Z|Zs], [U|Us], Step, Before, End) :-
    call(Step, X, Y, Z, U, Before, After),
    fold(Xs, Ys, Zs, Us, Step, After, End).

%!  scanl(:Step, ?List, +Start, -States) is nondet.
%   States holds Start and then each value that foldl/4 passes through.
scanl(Step, List, Start, [Start|States]) :-
    scan(List, Step, Start, States).

scan([], _, _, []).
scan([X|Xs], Step, Before, [After|States]) :-
    call(Step, X, Before, After),
    scan(Xs, Step, After, States).

%!  scanl(:Step, ?List1, ?List2, +Start, -States) is nondet.
%   Like scanl/4, over two lists of equal length.
scanl(Step, List1, List2, Start, [Start|States]) :-
    scan(List1, List2, Step, Start, States).

scan([], [], _, _, []).
scan([X|Xs], [Y|Ys], Step, Before, [After|States]) :-
    call(Step, X, Y, Before, After),
    scan(Xs, Ys, Step, After, States).

%!  scanl(:Step, ?List1, ?List2, ?List3, +Start, -States) is nondet.
%   Like scanl/4, over three lists of equal length.
scanl(Step, List1, List2, List3, Start, [Start|States]) :-
    scan(List1, List2, List3, Step, Start, States).

scan([], [], [], _, _, []).
scan([X|Xs], [Y|Ys], [Z|Zs], Step, Before, [After|States]) :-
    call(Step, X, Y, Z, Before, After),
    scan(Xs, Ys, Zs, Step, After, States).

%!  scanl(:Step, ?List1, ?List2, ?List3, ?List4, +Start, -States) is nondet.
%   Like scanl/4, over four lists of equal length.
scanl(Step, List1, List2, List3, List4, Start, [Start|States]) :-
    scan(List1, List2, List3, List4, Step, Start, States).

scan([], [], [], [], _, _, []).
scan([X|Xs], [Y|Ys], [Z|Zs], [U|Us], Step, Before, [After|States]) :-
    call(Step, X, Y, Z, U, Before, After),
    scan(Xs, Ys, Zs, Us, Step, After, States).
