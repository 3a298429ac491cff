% Counting, summing and otherwise combining the answers of a goal.
% A template is count, sum(X), max(X), min(X), max(X, Witness), min(X, Witness), bag(X), set(X),
% or a compound term whose arguments are those.

:- module(aggregate,
          [ aggregate_all/3, aggregate_all/4, aggregate/3, aggregate/4,
            foreach/2, free_variables/4
          ]).

:- meta_predicate
    aggregate_all(?, 0, -),
    aggregate_all(?, ?, 0, -),
    aggregate(?, ^, -),
    aggregate(?, ?, ^, -),
    foreach(0, 0),
    instances(0, ?, -).

%!  aggregate_all(+Template, :Goal, -Result) is semidet.
%   Result combines all answers of Goal. With no answers, max and min fail.
aggregate_all(Template, Goal, Result) :-
    (   var(Template)
    ->  instantiation_error(Template)
    ;   keeps_one_value(Template)
    ->  running(Template, Goal, Result)
    ;   Template = bag(X)
    ->  without_quantifiers(Goal, Plain),
        findall(X, Plain, Result)
    ;   item(Template, Item),
        without_quantifiers(Goal, Plain),
        findall(Item, Plain, Items),
        combine(Template, Items, Result)
    ).

keeps_one_value(count).
keeps_one_value(sum(_)).
keeps_one_value(max(_)).
keeps_one_value(min(_)).
keeps_one_value(max(_, _)).
keeps_one_value(min(_, _)).

running(count, Goal, Count) :-
    running(sum(1), Goal, Count).
running(sum(X), Goal, Sum) :-
    State = so_far(0),
    (   call(Goal),
        arg(1, State, Sum0),
        Sum1 is Sum0 + X,
        nb_setarg(1, State, Sum1),
        fail
    ;   arg(1, State, Sum)
    ).
running(max(X), Goal, Max) :-
    State = so_far(none),
    (   call(Goal),
        arg(1, State, Max0),
        ( Max0 == none -> Max1 is X ; Max1 is max(Max0, X) ),
        Max1 \== Max0,
        nb_setarg(1, State, Max1),
        fail
    ;   outcome(State, Max)
    ).
running(min(X), Goal, Min) :-
    State = so_far(none),
    (   call(Goal),
        arg(1, State, Min0),
        ( Min0 == none -> Min1 is X ; Min1 is min(Min0, X) ),
        Min1 \== Min0,
        nb_setarg(1, State, Min1),
        fail
    ;   outcome(State, Min)
    ).
running(max(X, Witness), Goal, Max) :-
    State = so_far(none),
    (   call(Goal),
        ( arg(1, State, max(Best, _)) -> X > Best ; must_be(number, X) ),
        nb_setarg(1, State, max(X, Witness)),
        fail
    ;   outcome(State, Max)
    ).
running(min(X, Witness), Goal, Min) :-
    State = so_far(none),
    (   call(Goal),
        ( arg(1, State, min(Best, _)) -> X < Best ; must_be(number, X) ),
        nb_setarg(1, State, min(X, Witness)),
        fail
    ;   outcome(State, Min)
    ).

outcome(so_far(Value), Value) :-
    Value \== none.

without_quantifiers(Goal, Plain) :-
    strip_module(Goal, Module, Bare),
    (   nonvar(Bare), Bare = _^Inner
    ->  without_quantifiers(Module:Inner, Plain)
    ;   Plain = Module:Bare
    ).

%!  aggregate_all(+Template, +Discriminator, :Goal, -Result) is semidet.
%   Like aggregate_all/3, but answers count once for each value of Discriminator.
aggregate_all(Template, Discriminator, Goal, Result) :-
    item(Template, Item),
    without_quantifiers(Goal, Plain),
    findall(Discriminator-Item, Plain, Found),
    sort(Found, Distinct),
    pairs_values(Distinct, Items),
    combine(Template, Items, Result).

%!  aggregate(+Template, :Goal, -Result) is nondet.
%   Result combines the answers of Goal for one binding of its free variables, as in bagof/3.
aggregate(Template, Goal, Result) :-
    item(Template, Item),
    bagof(Item, Goal, Items),
    combine(Template, Items, Result).

%!  aggregate(+Template, +Discriminator, :Goal, -Result) is nondet.
%   Like aggregate/3, but answers count once for each value of Discriminator.
aggregate(Template, Discriminator, Goal, Result) :-
    item(Template, Item),
    setof(Discriminator-Item, Goal, Distinct),
    pairs_values(Distinct, Items),
    combine(Template, Items, Result).

% Item is what Template needs from each answer.
item(Template, Item) :-
    (   nonvar(Template), operation(Template, Simple)
    ->  Item = Simple
    ;   compound(Template)
    ->  compound_name_arguments(Template, _, Parts),
        maplist(part_item, Parts, Item)
    ;   part_item(Template, Item)
    ).

part_item(Template, Item) :-
    (   var(Template)
    ->  instantiation_error(Template)
    ;   operation(Template, Item)
    ->  true
    ;   callable(Template)
    ->  domain_error(aggregate_template, Template)
    ;   type_error(aggregate_template, Template)
    ).

operation(count, 1).
operation(sum(X), X).
operation(max(X), X).
operation(min(X), X).
operation(max(X, Witness), X-Witness).
operation(min(X, Witness), X-Witness).
operation(bag(X), X).
operation(set(X), X).

combine(Template, Items, Result) :-
    (   operation(Template, _)
    ->  reduce(Template, Items, Result)
    ;   compound_name_arguments(Template, Name, Parts),
        reduce_columns(Parts, Items, Results),
        compound_name_arguments(Result, Name, Results)
    ).

reduce_columns([], _, []).
reduce_columns([Part|Parts], Rows, [Result|Results]) :-
    maplist(first_and_rest, Rows, Column, Rests),
    reduce(Part, Column, Result),
    reduce_columns(Parts, Rests, Results).

first_and_rest([First|Rest], First, Rest).

reduce(count, Items, Count) :- length(Items, Count).
reduce(sum(_), Items, Sum) :- sum_list(Items, Sum).
reduce(max(_), [First|Items], Max) :- Start is First, max_list([Start|Items], Max).
reduce(min(_), Items, Min) :- min_list(Items, Min).
reduce(max(_, _), Items, max(X, Witness)) :- foldl(best(>), Items, none, X-Witness).
reduce(min(_, _), Items, min(X, Witness)) :- foldl(best(<), Items, none, X-Witness).
reduce(bag(_), Items, Items).
reduce(set(_), Items, Set) :- sort(Items, Set).

best(Beats, Expression-Witness, Best0, Best) :-
    X is Expression,
    (   Best0 = Record-_, \+ call(Beats, X, Record)
    ->  Best = Best0
    ;   Best = X-Witness
    ).

%!  foreach(:Generator, :Goal) is nondet.
%   Calls Goal for each answer of Generator as one conjunction, so that bindings are kept.
foreach(Generator, Goal) :-
    instances(Generator, Goal, Goals),
    maplist(call, Goals).

% Instances has Term for each answer of Generator. They share Term's other variables.
% library(dcg/high_order) calls this too.
instances(Generator, Term, Instances) :-
    term_variables(Generator, Generated),
    findall(Generated, Generator, Answers),
    cut_out(6, Generated, Term, Skeleton, Cuts, []),
    term_variables(Generated-Skeleton, All),
    append(Generated, Kept, All),
    copy_term_nat(Generated-Kept-Skeleton, Pattern),
    maplist(call, Cuts),
    maplist(instance_for(Pattern, Kept), Answers, Instances).

instance_for(Pattern, Kept, Answer, Instance) :-
    copy_term(Pattern, Answer-Kept-Instance).

% Parts near the top that no answer changes become holes, so that large data is not copied each time.
cut_out(Depth, Generated, Term, Skeleton, Cuts, Tail) :-
    (   ( \+ compound(Term) ; Depth =:= 0 )
    ->  Skeleton = Term,
        Cuts = Tail
    ;   term_variables(Term, Own),
        term_variables(Generated-Own, Both),
        append(Generated, Others, Both),
        Others == Own
    ->  Cuts = [Skeleton = Term|Tail]
    ;   Deeper is Depth - 1,
        compound_name_arguments(Term, Name, Arguments),
        foldl(cut_out(Deeper, Generated), Arguments, Parts, Cuts, Tail),
        compound_name_arguments(Skeleton, Name, Parts)
    ).

%!  free_variables(+Goal, +Template, +Known, -Free) is det.
%   Free is Known after, last first, the variables of Goal that Template and ^ do not bind.
free_variables(Goal, Template, Known, Free) :-
    (   var(Goal)
    ->  (   free_of_var(Goal, Template-Known)
        ->  Free = [Goal|Known]
        ;   Free = Known
        )
    ;   binder(Goal, Inner, Bound)
    ->  free_variables(Inner, Template-Bound, Known, Free)
    ;   compound(Goal)
    ->  compound_name_arguments(Goal, _, Arguments),
        reverse(Arguments, LastFirst),
        foldl(add_free_variables(Template), LastFirst, Known, Free)
    ;   Free = Known
    ).

add_free_variables(Template, Goal, Known, Free) :-
    free_variables(Goal, Template, Known, Free).

binder(\+ _, true, []).
binder(not(_), true, []).
binder(Bound^Goal, Goal, Bound).
binder(setof(Bound, Goal, Set), Goal-Set, Bound).
binder(bagof(Bound, Goal, Bag), Goal-Bag, Bound).
