% Lists: joining, searching, selecting, reordering, summing, and lists as unordered sets.
%
% Helpers take the rest of the list first, so that the last answer leaves no choice point.

:- module(lists,
          [ member/2, memberchk/2, append/2, append/3, prefix/2, last/2, nextto/3,
            nth0/3, nth1/3, nth0/4, nth1/4,
            select/3, selectchk/3, select/4, selectchk/4, delete/3,
            same_length/2, proper_length/2, reverse/2, permutation/2, flatten/2,
            clumped/2, subseq/3,
            max_member/2, min_member/2, max_member/3, min_member/3,
            sum_list/2, max_list/2, min_list/2, numlist/3,
            is_set/1, list_to_set/2, intersection/3, union/3, subset/2, subtract/3
          ]).

:- meta_predicate
    max_member(2, -, +),
    min_member(2, -, +).

%!  member(?Element, ?List) is nondet.
%   Element is in List.
member(Element, [First|Rest]) :-
    first_or_later(Rest, Element, First).

first_or_later(_, Element, Element).
first_or_later([Next|Rest], Element, _) :-
    first_or_later(Rest, Element, Next).

%!  append(?Front, ?Back, ?Whole) is nondet.
%   Whole is Front followed by Back.
append([], Back, Back).
append([X|Front], Back, [X|Whole]) :-
    append(Front, Back, Whole).

%!  append(+Lists, ?Whole) is nondet.
%   Whole is all of Lists joined in order.
append(Lists, Whole) :-
    (   is_list(Lists)
    ->  join(Lists, Whole)
    ;   must_be(list, Lists)
    ).

join([], []).
join([List|Lists], Whole) :-
    append(List, Rest, Whole),
    join(Lists, Rest).

%!  prefix(?Front, ?Whole) is nondet.
%   Whole starts with Front.
prefix(Front, Whole) :-
    append(Front, _, Whole).

%!  last(?List, ?Last) is semidet.
%   Last is the final element of List.
last([First|Rest], Last) :-
    final(Rest, First, Last).

final([], Last, Last).
final([Next|Rest], _, Last) :-
    final(Rest, Next, Last).

%!  nextto(?Left, ?Right, ?List) is nondet.
%   Right comes directly after Left in List.
nextto(Left, Right, [Left, Right|_]).
nextto(Left, Right, [_|Rest]) :-
    nextto(Left, Right, Rest).

%!  nth0(?Index, ?List, ?Element) is nondet.
%   Element is at Index in List, counting from 0.
nth0(Index, List, Element) :-
    (   integer(Index)
    ->  Index >= 0,
        '$skip_cells'(Index, List, Later, Unmet),
        element_after(Unmet, Later, Element)
    ;   var(Index)
    ->  List = [First|Rest],
        numbered(Rest, First, 0, Index, Element)
    ;   type_error(integer, Index)
    ).

%!  nth1(?Index, ?List, ?Element) is nondet.
%   Element is at Index in List, counting from 1.
nth1(Index, List, Element) :-
    (   integer(Index)
    ->  Index >= 1,
        Skip is Index - 1,
        '$skip_cells'(Skip, List, Later, Unmet),
        element_after(Unmet, Later, Element)
    ;   var(Index)
    ->  List = [First|Rest],
        numbered(Rest, First, 1, Index, Element)
    ;   type_error(integer, Index)
    ).

element_after(Skip, [First|Rest], Element) :-
    (   Skip =:= 0
    ->  Element = First
    ;   Left is Skip - 1,
        element_after(Left, Rest, Element)
    ).

numbered(_, Element, Index, Index, Element).
numbered([Next|Rest], _, Here, Index, Element) :-
    There is Here + 1,
    numbered(Rest, Next, There, Index, Element).

%!  nth0(?Index, ?List, ?Element, ?Others) is nondet.
%   Element is at Index in List, counting from 0, and Others is List without it.
nth0(Index, List, Element, Others) :-
    (   var(Index)
    ->  take_numbered(List, Element, Others, 0, Index)
    ;   integer(Index), Index >= 0
    ->  take_after(Index, List, Element, Others)
    ;   type_error(nonneg, Index)
    ).

%!  nth1(?Index, ?List, ?Element, ?Others) is nondet.
%   Element is at Index in List, counting from 1, and Others is List without it.
nth1(Index, List, Element, Others) :-
    (   var(Index)
    ->  take_numbered(List, Element, Others, 1, Index)
    ;   integer(Index), Index >= 1
    ->  Skip is Index - 1,
        take_after(Skip, List, Element, Others)
    ;   type_error(positive_integer, Index)
    ).

take_after(Skip, [First|Rest], Element, Others) :-
    (   Skip =:= 0
    ->  Element = First,
        Others = Rest
    ;   Others = [First|More],
        Left is Skip - 1,
        take_after(Left, Rest, Element, More)
    ).

take_numbered([Element|Rest], Element, Rest, Index, Index).
take_numbered([First|Rest], Element, [First|Others], Here, Index) :-
    There is Here + 1,
    take_numbered(Rest, Element, Others, There, Index).

%!  select(?Element, ?List, ?Others) is nondet.
%   Others is List without one occurrence of Element.
select(Element, [First|Rest], Others) :-
    take_first_or_later(Rest, First, Element, Others).

take_first_or_later(Rest, Element, Element, Rest).
take_first_or_later([Next|Rest], First, Element, [First|Others]) :-
    take_first_or_later(Rest, Next, Element, Others).

%!  selectchk(?Element, +List, -Others) is semidet.
%   Others is List without the first element that unifies with Element.
selectchk(Element, List, Others) :-
    take_first_match(List, Element, Found),
    Others = Found.

take_first_match([First|Rest], Element, Others) :-
    (   First = Element
    ->  Others = Rest
    ;   Others = [First|More],
        take_first_match(Rest, Element, More)
    ).

%!  select(?Old, ?OldList, ?New, ?NewList) is nondet.
%   NewList is OldList with one occurrence of Old replaced by New.
select(Old, [Old|Rest], New, [New|Rest]).
select(Old, [First|OldRest], New, [First|NewRest]) :-
    select(Old, OldRest, New, NewRest).

%!  selectchk(?Old, ?OldList, ?New, ?NewList) is semidet.
%   The first answer of select/4.
selectchk(Old, OldList, New, NewList) :-
    select(Old, OldList, New, NewList),
    !.

%!  delete(+List, @Pattern, -Others) is det.
%   Others is List without the elements that unify with Pattern.
delete([], _, []).
delete([First|Rest], Pattern, Others) :-
    (   First \= Pattern
    ->  Others = [First|More]
    ;   Others = More
    ),
    delete(Rest, Pattern, More).

%!  same_length(?List1, ?List2) is nondet.
%   The two lists have equally many elements.
same_length([], []).
same_length([_|Rest1], [_|Rest2]) :-
    same_length(Rest1, Rest2).

%!  proper_length(@List, -Length) is semidet.
%   List is a complete list of Length elements.
proper_length(List, Length) :-
    '$skip_list'(Count, List, Tail),
    Tail == [],
    Length = Count.

%!  reverse(?List, ?Reversed) is semidet.
%   Reversed has the elements of List in the opposite order.
reverse(List, Reversed) :-
    (   is_list(List)
    ->  true
    ;   pair_up_cells(Reversed, List)
    ),
    reverse_onto(List, [], Reversed).

% same_length/2, with the list that is known in the indexed place.
pair_up_cells(List1, List2) :-
    (   is_list(List2)
    ->  same_length(List2, List1)
    ;   same_length(List1, List2)
    ).

reverse_onto([], Reversed, Reversed).
reverse_onto([First|Rest], Done, Reversed) :-
    reverse_onto(Rest, [First|Done], Reversed).

%!  permutation(?List, ?Permutation) is nondet.
%   Permutation has the elements of List in some order.
permutation(List, Permutation) :-
    '$skip_list'(_, List, Tail1),
    '$skip_list'(_, Permutation, Tail2),
    (   Tail1 == [], ( var(Tail2) ; Tail2 == [] )
    ->  same_length(List, Permutation)
    ;   var(Tail1), ( var(Tail2) ; Tail2 == [] )
    ->  same_length(Permutation, List)
    ;   must_be(list, List),
        type_error(list, Permutation)
    ),
    (   arrange(List, Permutation)
    ;   fail                    % The toplevel ends these answers with `false`, as swipl's does.
    ).

arrange([], []).
arrange([First|Rest], Permutation) :-
    arrange(Rest, First, Permutation).

arrange([], Only, [Only]).
arrange([Next|Rest], First, [Chosen|Permutation]) :-
    (   Chosen = First,
        arrange(Rest, Next, Permutation)
    ;   take_first_or_later(Rest, Next, Chosen, Others),
        arrange(Others, First, Permutation)
    ).

%!  flatten(+Nested, -Flat) is det.
%   Flat holds, in order, everything in Nested that is not itself a list.
flatten(Nested, Flat) :-
    leaves(Nested, Leaves, []),
    Flat = Leaves.

leaves(Term, Leaves, Tail) :-
    (   var(Term)
    ->  Leaves = [Term|Tail]
    ;   Term = [First|Rest]
    ->  leaves(First, Leaves, Middle),
        leaves(Rest, Middle, Tail)
    ;   Term == []
    ->  Leaves = Tail
    ;   Leaves = [Term|Tail]
    ).

%!  clumped(+Items, -Runs) is det.
%   Runs has an Item-Count pair for each run of identical neighbours in Items.
clumped([], []).
clumped([Item|Items], [Item-Count|Runs]) :-
    run_length(Items, Item, 1, Count, Rest),
    clumped(Rest, Runs).

run_length(Items, Item, Seen, Count, Rest) :-
    (   Items = [Next|More], Next == Item
    ->  Seen1 is Seen + 1,
        run_length(More, Item, Seen1, Count, Rest)
    ;   Count = Seen,
        Rest = Items
    ).

%!  subseq(?List, ?Chosen, ?Others) is nondet.
%   Chosen and Others divide the elements of List between them, keeping their order.
subseq([], [], []).
subseq([First|Rest], Chosen, Others) :-
    (   Others = [First|More],
        subseq(Rest, Chosen, More)
    ;   Chosen = [First|More],
        subseq(Rest, More, Others)
    ).

%!  max_member(-Max, +List) is semidet.
%   Max is the last element of List in the standard order of terms.
max_member(Max, [First|Rest]) => greatest(Rest, First, Max).
max_member(_, []) => fail.

greatest([], Best, Max) => Max = Best.
greatest([Next|Rest], Best, Max) =>
    (   Next @=< Best
    ->  greatest(Rest, Best, Max)
    ;   greatest(Rest, Next, Max)
    ).

%!  min_member(-Min, +List) is semidet.
%   Min is the first element of List in the standard order of terms.
min_member(Min, [First|Rest]) => least(Rest, First, Min).
min_member(_, []) => fail.

least([], Best, Min) => Min = Best.
least([Next|Rest], Best, Min) =>
    (   Best @=< Next
    ->  least(Rest, Best, Min)
    ;   least(Rest, Next, Min)
    ).

%!  max_member(:AtMost, -Max, +List) is semidet.
%   Max is the greatest element of List, where AtMost acts as @=</2.
max_member(AtMost, Max, [First|Rest]) => greatest(Rest, AtMost, First, Max).
max_member(_, _, []) => fail.

greatest([], _, Best, Max) => Max = Best.
greatest([Next|Rest], AtMost, Best, Max) =>
    (   call(AtMost, Next, Best)
    ->  greatest(Rest, AtMost, Best, Max)
    ;   greatest(Rest, AtMost, Next, Max)
    ).

%!  min_member(:AtMost, -Min, +List) is semidet.
%   Min is the least element of List, where AtMost acts as @=</2.
min_member(AtMost, Min, [First|Rest]) => least(Rest, AtMost, First, Min).
min_member(_, _, []) => fail.

least([], _, Best, Min) => Min = Best.
least([Next|Rest], AtMost, Best, Min) =>
    (   call(AtMost, Best, Next)
    ->  least(Rest, AtMost, Best, Min)
    ;   least(Rest, AtMost, Next, Min)
    ).

%!  sum_list(+Numbers, -Sum) is det.
%   Sum is the total of Numbers.
sum_list(Numbers, Sum) :-
    sum_list(Numbers, 0, Sum).

sum_list([], Total, Sum) => Sum = Total.
sum_list([Number|Numbers], Total0, Sum) =>
    Total is Total0 + Number,
    sum_list(Numbers, Total, Sum).

%!  max_list(+Numbers, -Max) is semidet.
%   Max is the largest of Numbers. Fails if there are none.
max_list([First|Rest], Max) => max_list(Rest, First, Max).
max_list([], _) => fail.

max_list([], Best, Max) => Max = Best.
max_list([Number|Numbers], Best0, Max) =>
    Best is max(Number, Best0),
    max_list(Numbers, Best, Max).

%!  min_list(+Numbers, -Min) is semidet.
%   Min is the smallest of Numbers. Fails if there are none.
min_list([First|Rest], Min) => min_list(Rest, First, Min).
min_list([], _) => fail.

min_list([], Best, Min) => Min = Best.
min_list([Number|Numbers], Best0, Min) =>
    Best is min(Number, Best0),
    min_list(Numbers, Best, Min).

%!  numlist(+Low, +High, -List) is semidet.
%   List holds the integers from Low to High, in order. Fails if High < Low.
numlist(Low, High, List) :-
    (   integer(Low), integer(High)
    ->  Low =< High,
        count_up(Low, High, List)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

count_up(Low, High, [Low|Rest]) :-
    (   Low =:= High
    ->  Rest = []
    ;   Next is Low + 1,
        count_up(Next, High, Rest)
    ).

%!  is_set(@Term) is semidet.
%   Term is a complete list in which no two elements are identical.
is_set(Term) :-
    proper_length(Term, Length),
    sort(Term, Distinct),
    length(Distinct, Length).

%!  list_to_set(+List, -Set) is det.
%   Set is List with only the first of any identical elements.
list_to_set(List, Set) :-
    must_be(list, List),
    with_positions(List, 0, Placed),
    sort(1, @<, Placed, Firsts),
    sort(2, @<, Firsts, InOrder),
    pairs_keys(InOrder, Set).

with_positions([], _, []).
with_positions([Element|Rest], Here, [Element-Here|Placed]) :-
    There is Here + 1,
    with_positions(Rest, There, Placed).

%!  intersection(+List1, +List2, -Common) is det.
%   Common holds the elements of List1 that unify with an element of List2.
intersection([], _, Common) => Common = [].
intersection([First|Rest], List2, Common) =>
    (   memberchk(First, List2)
    ->  Common = [First|More]
    ;   Common = More
    ),
    intersection(Rest, List2, More).

%!  union(+List1, +List2, -Union) is det.
%   Union holds the elements of List1 that are not in List2, and then List2.
union([], List2, Union) => Union = List2.
union([First|Rest], List2, Union) =>
    (   memberchk(First, List2)
    ->  Union = More
    ;   Union = [First|More]
    ),
    union(Rest, List2, More).

%!  subset(+Part, +Whole) is semidet.
%   Every element of Part unifies with an element of Whole.
subset([], _) => true.
subset([First|Rest], Whole) =>
    memberchk(First, Whole),
    subset(Rest, Whole).

%!  subtract(+List, +Unwanted, -Others) is det.
%   Others holds the elements of List that unify with no element of Unwanted.
subtract([], _, Others) => Others = [].
subtract([First|Rest], Unwanted, Others) =>
    (   memberchk(First, Unwanted)
    ->  Others = More
    ;   Others = [First|More]
    ),
    subtract(Rest, Unwanted, More).
