% Limiting, ordering and grouping the answers of a goal, as the clauses of an SQL query do.

:- module(solution_sequences,
          [ distinct/1, distinct/2, reduced/1, reduced/3, limit/2, offset/2, call_nth/2,
            order_by/2, group_by/4
          ]).

:- meta_predicate
    distinct(0),
    distinct(?, 0),
    reduced(0),
    reduced(?, 0, +),
    limit(+, 0),
    offset(+, 0),
    call_nth(0, ?),
    order_by(+, 0),
    group_by(?, ?, 0, -).

%!  distinct(:Goal) is nondet.
%   The answers of Goal, without repeats.
distinct(Goal) :-
    distinct(Goal, Goal).

%!  distinct(?Witness, :Goal) is nondet.
%   The answers of Goal that give Witness a value it has not had before.
distinct(Witness, Goal) :-
    term_variables(Witness, Variables),
    empty_nb_set(Seen),
    call(Goal),
    is_new(Variables, Seen).

is_new(Answer, Seen) :-
    (   ground(Answer)
    ->  add_nb_set(Answer, Seen, true)
    ;   copy_term(Answer, Plain, Constraints),
        add_nb_set(Plain-Constraints, Seen, true)
    ).

%!  reduced(:Goal) is nondet.
%   Like distinct/1 in bounded memory, so some repeats may get through.
reduced(Goal) :-
    reduced(Goal, Goal, []).

%!  reduced(?Witness, :Goal, +Options) is nondet.
%   Like distinct/2, but forgets what it has seen after size_limit(N) answers (default 10,000).
reduced(Witness, Goal, Options) :-
    option(size_limit(Limit), Options, 10000),
    term_variables(Witness, Variables),
    empty_nb_set(Empty),
    State = seen(_),
    nb_setarg(1, State, Empty),
    call(Goal),
    arg(1, State, Seen),
    is_new(Variables, Seen),
    size_nb_set(Seen, Size),
    (   Size > Limit
    ->  nb_setarg(1, State, Empty)
    ;   true
    ).

%!  limit(+Count, :Goal) is nondet.
%   The first Count answers of Goal. Count may be `infinite`.
limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0,
        numbered(Goal, Nth),
        ( Nth =:= Count -> ! ; true )
    ).

%!  offset(+Count, :Goal) is nondet.
%   The answers of Goal after the first Count.
offset(Count, Goal) :-
    (   Count > 0
    ->  numbered(Goal, Nth),
        Nth > Count
    ;   Count =:= 0
    ->  call(Goal)
    ;   domain_error(not_less_than_zero, Count)
    ).

%!  call_nth(:Goal, ?Nth) is nondet.
%   Goal succeeds for the Nth time, counting from 1.
call_nth(Goal, Nth) :-
    (   var(Nth)
    ->  numbered(Goal, Nth)
    ;   must_be(integer, Nth),
        Nth < 1
    ->  domain_error(not_less_than_one, Nth)
    ;   numbered(Goal, Nth),
        !
    ).

numbered(Goal, Nth) :-
    State = count(0),
    call(Goal),
    arg(1, State, Before),
    Now is Before + 1,
    nb_setarg(1, State, Now),
    Nth = Now.

%!  order_by(+Keys, :Goal) is nondet.
%   The answers of Goal, sorted by Keys: a list of asc(Term) and desc(Term).
order_by(Keys, Goal) :-
    must_be(list, Keys),
    (   Keys == []
    ->  domain_error(non_empty_list, Keys)
    ;   maplist(key_and_order, Keys, Terms, Orders)
    ),
    term_variables(Goal, Variables),
    Row =.. [row, Variables|Terms],
    findall(Row, Goal, Rows),
    sort_rows(Orders, 2, Rows, Sorted),
    member(Row, Sorted).

key_and_order(Key, Term, Order) :-
    (   var(Key)
    ->  instantiation_error(Key)
    ;   Key = asc(Term)
    ->  Order = (@=<)
    ;   Key = desc(Term)
    ->  Order = (@>=)
    ;   domain_error(order_specifier, Key)
    ).

% The sort is stable, so the least significant key goes first.
sort_rows([], _, Rows, Rows).
sort_rows([Order|Orders], Column, Rows, Sorted) :-
    Next is Column + 1,
    sort_rows(Orders, Next, Rows, ByLaterKeys),
    sort(Column, Order, ByLaterKeys, Sorted).

%!  group_by(+By, +Template, :Goal, -Bag) is nondet.
%   Bag holds Template for each answer of Goal that has one value of By.
group_by(By, Template, Goal, Bag) :-
    term_variables(By, Grouping),
    term_variables(Grouping-Goal, All),
    append(Grouping, Others, All),
    bagof(Template, Others^Goal, Bag).
