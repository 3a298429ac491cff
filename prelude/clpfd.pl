% Constraints over integers.
%
% The solver, the arithmetic, the connectives and labeling are built in; this file has the
% constraints that are made from those, optimisation, and FD sets.

:- module(clpfd,
          [ op(760, yfx, #<==>), op(750, xfy, #==>), op(750, yfx, #<==), op(740, yfx, #\/), op(730, yfx, #\),
            op(720, yfx, #/\), op(710, fy, #\),
            op(700, xfx, #>), op(700, xfx, #<), op(700, xfx, #>=), op(700, xfx, #=<), op(700, xfx, #=),
            op(700, xfx, #\=), op(700, xfx, in), op(700, xfx, ins), op(700, xfx, in_set), op(450, xfx, ..),
            (#=)/2, (#\=)/2, (#<)/2, (#=<)/2, (#>)/2, (#>=)/2, (in)/2, (ins)/2, sum/3, scalar_product/4,
            (#<==>)/2, (#==>)/2, (#<==)/2, (#\/)/2, (#/\)/2, (#\)/2, (#\)/1, zcompare/3,
            label/1, labeling/2, indomain/1,
            all_different/1, all_distinct/1, circuit/1, subcircuit/1, connected/2, element/3, tuples_in/2,
            global_cardinality/2, global_cardinality/3, cumulative/1, cumulative/2, serialized/2,
            disjoint2/1, chain/2, lex_chain/1, automaton/3, automaton/8, transpose/2,
            fd_var/1, fd_inf/2, fd_sup/2, fd_size/2, fd_dom/2, fd_degree/2,
            (in_set)/2, fd_set/2, is_fdset/1, empty_fdset/1, empty_interval/2, fdset_parts/4, fdset_interval/3,
            fdset_singleton/2, fdset_min/2, fdset_max/2, fdset_size/2, list_to_fdset/2, fdset_to_list/2,
            range_to_fdset/2, fdset_to_range/2, fdset_add_element/3, fdset_del_element/3, fdset_disjoint/2,
            fdset_intersect/2, fdset_intersection/3, fdset_member/2, fdset_eq/2, fdset_subset/2, fdset_subtract/3,
            fdset_union/3, fdset_union/2, fdset_complement/2
          ]).

% A program's own propagator is a clause of run_propagator/2. It runs when triggered and whenever one of its variables
% loses a value, until it is killed. These predicates are not exported, and are called as clpfd:kill(State).
:- multifile(run_propagator/2).

make_propagator(Constraint, propagator(Constraint, _State)).

init_propagator(Var, Propagator) :-
    must_be_vars([Var]),
    (   var(Var), \+ ( Propagator = propagator(_, State), State == dead )
    ->  '$fd_tripwire'(Var, Signal),
        freeze(Signal, ( init_propagator(Var, Propagator), trigger_once(Propagator) ))
    ;   true
    ).

trigger_once(propagator(Constraint, State)) :-
    (   State == dead
    ->  true
    ;   run_propagator(Constraint, State)
    ).

kill(dead).

% Moves each bound past the values that fail at once when they are tried.
contracting(Vars) :-
    must_be(list, Vars),
    maplist(fd_size, Vars, Sizes),
    maplist(contract, Vars),
    (   maplist(fd_size, Vars, Sizes)
    ->  true
    ;   contracting(Vars)
    ).

contract(Var) :-
    findall(Var, (member(Order, [up, down]), once(labeling([Order], [Var]))), [Low, High]),
    Var in Low..High.

% labeling/2 calls this with its options when upto_in has left some of Vars with their domains.
count_solutions(Options, Vars) :-
    (   memberchk(upto_in(Count), Options)
    ->  term_variables(Vars, Free),
        foldl(times_size, Free, 1, Count)
    ;   true
    ).

times_size(Var, Count0, Count) :-
    fd_size(Var, Size),
    Count is Count0 * Size.

% labeling/2 calls this when it has objectives. Options are its other options.
optimise(Objectives, Options, Vars) :-
    best_first(Objectives, Options, Vars, []),
    '$fd_forget_best'.

% Known holds the values of a solution that has been found, or nothing.
best_first([], Options, Vars, Known) :-
    labeling(['$guide'(Known)|Options], Vars).
best_first([Objective|Objectives], Options, Vars, Known) :-
    cost(Objective, Sense, Cost),
    cheapest_first(Sense, Cost, Objectives, Options, Vars, Known).

cost(min(Expr), min, Cost) :- Cost #= Expr.
cost(max(Expr), max, Cost) :- Cost #= -Expr.

cheapest_first(Sense, Cost, Objectives, Options, Vars, Known) :-
    least_cost(['$guide'(Known)|Options], Vars, Sense, Cost, least(Least, Values)),
    (   Cost = Least,
        best_first(Objectives, Options, Vars, Values)
    ;   Cost #> Least,
        cheapest_first(Sense, Cost, Objectives, Options, Vars, [])
    ).

% labeling/2 calls this when it has the option time_limit/2.
within_time(Seconds, Status, Objectives, Options, Vars) :-
    must_be(number, Seconds),
    '$fd_clock'(Now),
    Deadline is Now + round(1000000 * max(0, min(Seconds, 1.0e9))),
    (   Objectives == []
    ->  labeling(['$deadline'(Deadline, time_limit_exceeded)|Options], Vars),
        Status = complete
    ;   once(best_in_time(Objectives, ['$deadline'(Deadline, '$fd_late')|Options], Vars, [], Reached)),
        '$fd_forget_best',
        Status = Reached
    ).

best_in_time([], Options, Vars, Known, complete) :-
    catch(best_first([], Options, Vars, Known), '$fd_late', settle_for(Known, Options, Vars)).
best_in_time([Objective|Objectives], Options, Vars, Known, Status) :-
    cost(Objective, Sense, Cost),
    least_cost(['$guide'(Known)|Options], Vars, Sense, Cost, Result),
    (   Result = least(Cost, Values)
    ->  best_in_time(Objectives, Options, Vars, Values, Status)
    ;   Result = late(Values),
        Status = timeout,
        ( Values == none -> settle_for(Known, Options, Vars) ; settle_for(Values, Options, Vars) )
    ).

settle_for(Values, Options, Vars) :-
    (   Values == []
    ->  throw(time_limit_exceeded)
    ;   Vars = Values,
        count_solutions(Options, Vars)
    ).

% As '$fd_least'/5, but the solver cannot search alone when fixing a variable runs Prolog goals.
least_cost(Options, Vars, Sense, Cost, Result) :-
    '$fd_least'(Options, Vars, Sense, Cost, Found),
    (   Found == coroutines
    ->  exclude(subsumes_term(upto_in(_)), Options, Others),
        delete(Others, upto_in, Plain),
        Problem = problem(Plain, Vars, Sense, Cost),
        solution_up_to(Problem, sup, First),
        First \== none,
        improved(First, none, Problem, 0, Result)
    ;   Result = Found
    ).

% After eight improvements in a row, each next one must be twice as large, so that a wide domain is soon crossed.
improved(late, Values, _, _, late(Values)).
improved(least(Cost, Values), _, Problem, Streak, Result) :-
    Stride is 1 << max(0, Streak - 8),
    Limit is Cost - Stride,
    solution_up_to(Problem, Limit, Found),
    (   Found \== none
    ->  Longer is Streak + 1,
        improved(Found, Values, Problem, Longer, Result)
    ;   Stride > 1
    ->  improved(least(Cost, Values), Values, Problem, 8, Result)
    ;   Result = least(Cost, Values)
    ).

solution_up_to(problem(Options, Vars, Sense, Cost), Limit, Found) :-
    catch(findall(least(Cost, Vars), once(( Cost in inf..Limit, labeling(Options, Vars) )), Solutions),
          '$fd_late',
          Solutions = [late]),
    ( Solutions = [Found] -> true ; Found = none ),
    (   Found = least(Least, Values)
    ->  must_be(integer, Least),
        ( Sense == max -> Objective is -Least ; Objective = Least ),
        '$fd_best'(Objective, Values)
    ;   true
    ).

%!  zcompare(?Order, ?A, ?B) is semidet.
%   Order is <, = or >, as the integer A is less than, equal to or greater than B.
zcompare(Order, A, B) :-
    (   integer(A), integer(B)
    ->  compare(Found, A, B),
        Order = Found
    ;   must_be_vars([A, B]),
        (   nonvar(Order)
        ->  ordered(Order, A, B)
        ;   Less #<==> A #< B,
            Equal #<==> A #= B,
            Greater #<==> A #> B,
            Less + Equal + Greater #= 1,
            freeze(Less, order_if(Less, <, Order)),
            freeze(Equal, order_if(Equal, =, Order)),
            freeze(Greater, order_if(Greater, >, Order)),
            freeze(Order, ordered(Order, A, B))
        )
    ).

ordered(<, A, B) :- A #< B.
ordered(=, A, B) :- A #= B.
ordered(>, A, B) :- A #> B.

order_if(0, _, _).
order_if(1, Order, Order).

must_be_vars(Vars) :-
    Vars ins inf..sup.

%!  global_cardinality(+Vars, +Pairs) is semidet.
%   Pairs holds a Key-Count for each value that Vars may take, and Count of them take it.
global_cardinality(Vars, Pairs) :-
    '$fd_cardinality'(Vars, Pairs, true).

%!  global_cardinality(+Vars, +Pairs, +Options) is semidet.
%   As global_cardinality/2. consistency(value) prunes less, and cost(Cost, Matrix) adds up what each choice costs.
%   Matrix has a row for each variable and a column for each pair.
global_cardinality(Vars, Pairs, Options) :-
    must_be(list, Options),
    maplist(must_be_cardinality_option, Options),
    (   memberchk(consistency(value), Options)
    ->  '$fd_cardinality'(Vars, Pairs, false)
    ;   '$fd_cardinality'(Vars, Pairs, true)
    ),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  must_be(list(list(integer)), Matrix),
        pairs_keys(Pairs, Keys),
        maplist(choice_cost(Keys), Vars, Matrix, Costs),
        sum(Costs, #=, Cost)
    ;   true
    ).

% The consistency only decides how much is pruned before labeling.
must_be_cardinality_option(Option) :-
    must_be(nonvar, Option),
    (   memberchk(Option, [consistency(_), cost(_, _)])
    ->  true
    ;   domain_error(global_cardinality_option, Option)
    ).

choice_cost(Keys, Var, Row, Cost) :-
    element(Column, Keys, Var),
    element(Column, Row, Cost).

%!  cumulative(+Tasks) is semidet.
%   As cumulative/2, with a limit of 1.
cumulative(Tasks) :-
    '$fd_cumulative'(Tasks, 1).

%!  cumulative(+Tasks, +Options) is semidet.
%   The tasks, each task(Start, Duration, End, Demand, Name), never need more than limit(Limit) at one time.
cumulative(Tasks, Options) :-
    must_be(list, Options),
    (   Options == []
    ->  Limit = 1
    ;   Options = [limit(Limit)]
    ->  true
    ;   domain_error(cumulative_options_empty_or_limit, Options)
    ),
    '$fd_cumulative'(Tasks, Limit).

%!  serialized(+Starts, +Durations) is semidet.
%   No two of the tasks with these starts and durations overlap.
serialized(Starts, Durations) :-
    must_be(list(integer), Durations),
    Durations ins 0..sup,
    pairs_keys_values(Tasks, Starts, Durations),
    each_pair(Tasks, apart).

apart(Start1-Duration1, Start2-Duration2) :-
    Start1 + Duration1 #=< Start2 #\/ Start2 + Duration2 #=< Start1.

each_pair([], _).
each_pair([First|Rest], Constraint) :-
    maplist(call(Constraint, First), Rest),
    each_pair(Rest, Constraint).

%!  disjoint2(+Rectangles) is semidet.
%   No two of the rectangles overlap. Each is a term with the arguments X, Width, Y and Height.
disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    each_pair(Rectangles, side_by_side).

side_by_side(First, Second) :-
    First =.. [_, X1, Width1, Y1, Height1],
    Second =.. [_, X2, Width2, Y2, Height2],
    X1 + Width1 #=< X2 #\/ X2 + Width2 #=< X1 #\/ Y1 + Height1 #=< Y2 #\/ Y2 + Height2 #=< Y1.

%!  chain(+Vars, +Relation) is semidet.
%   Each of Vars stands in Relation to the next. Relation is #=, #<, #=<, #> or #>=.
chain(Vars, Relation) :-
    must_be_vars(Vars),
    must_be(ground, Relation),
    (   memberchk(Relation, [#=, #<, #=<, #>, #>=])
    ->  each_neighbour(Vars, Relation)
    ;   domain_error(chain_relation, Relation)
    ).

each_neighbour([], _).
each_neighbour([First|Rest], Constraint) :-
    each_neighbour(Rest, First, Constraint).

each_neighbour([], _, _).
each_neighbour([Next|Rest], Previous, Constraint) :-
    call(Constraint, Previous, Next),
    each_neighbour(Rest, Next, Constraint).

%!  lex_chain(+Lists) is semidet.
%   The lists, which have one length, are in dictionary order. Neighbours may be equal.
lex_chain(Lists) :-
    must_be(list(list), Lists),
    maplist(must_be_vars, Lists),
    each_neighbour(Lists, not_after).

not_after(Xs, Ys) :-
    not_after(Xs, Ys, 1).

% Tied is 1 while all the earlier items are equal.
not_after([], [], _).
not_after([X|Xs], [Y|Ys], Tied) :-
    Tied #==> X #=< Y,
    (   Xs == []
    ->  true
    ;   StillTied #<==> Tied #/\ X #>= Y
    ),
    not_after(Xs, Ys, StillTied).

%!  automaton(+Signature, +Nodes, +Arcs) is semidet.
%   Signature labels a path from a source(Node) to a sink(Node) of Nodes, along Arcs, each arc(From, Label, To).
automaton(Signature, Nodes, Arcs) :-
    automaton(Signature, _, Signature, Nodes, Arcs, [], [], _).

%!  automaton(?Sequence, ?Template, +Signature, +Nodes, +Arcs, +Counters, +Initials, ?Finals) is semidet.
%   As automaton/3, with counters that go from Initials to Finals. An arc(From, Label, To, Exprs) gives their new
%   values in terms of Counters and of Template, which stands for the current item of Sequence.
automaton(Sequence, Template, Signature, Nodes, Arcs, Counters, Initials, Finals) :-
    maplist(must_be(list), [Signature, Nodes, Arcs, Counters, Initials]),
    (   var(Sequence)
    ->  Sequence = Signature
    ;   must_be(list, Sequence)
    ),
    maplist(arc_parts(Counters), Arcs, Moves, Updates),
    findall(Name, (member(move(From, _, To), Moves), member(Name, [From, To]) ; end_node(_, Nodes, Name)), Found),
    sort(Found, Names),
    foldl(numbered, Names, Numbered, 1, _),
    list_to_assoc(Numbered, Numbers),
    foldl(arc_row(Numbers), Moves, Rows, 1, _),
    end_state(source, Nodes, Numbers, First),
    foldl(transition, Signature, Steps, First, Last),
    end_state(sink, Nodes, Numbers, Last),
    (   Counters == []
    ->  maplist(without_arc, Steps, Tuples),
        maplist(without_arc, Rows, Relation),
        tuples_in(Tuples, Relation),
        Finals = Initials
    ;   tuples_in(Steps, Rows),
        transpose(Updates, Columns),
        foldl(count_step(Template-Counters-Columns), Sequence, Steps, Initials, Finals)
    ).

arc_parts(Counters, arc(From, Label, To), move(From, Label, To), Counters).
arc_parts(_, arc(From, Label, To, Exprs), move(From, Label, To), Exprs).

end_node(Kind, Nodes, Name) :-
    member(Node, Nodes),
    Node =.. [Kind, Name].

end_state(Kind, Nodes, Numbers, State) :-
    findall(Number, (end_node(Kind, Nodes, Name), get_assoc(Name, Numbers, Number)), States),
    list_to_fdset(States, Set),
    State in_set Set.

numbered(Name, Name-Number, Number, Next) :-
    Next is Number + 1.

arc_row(Numbers, move(From, Label, To), [Arc, Before, Label, After], Arc, Next) :-
    get_assoc(From, Numbers, Before),
    get_assoc(To, Numbers, After),
    Next is Arc + 1.

transition(Label, [_Arc, Before, Label, After], Before, After).

without_arc([_|Rest], Rest).

count_step(Rules, Item, [Arc|_], Before, After) :-
    copy_term_nat(Rules, Template-Before-Columns),
    (   Template = Item
    ->  maplist(counter_after(Arc), Columns, After)
    ;   domain_error(automaton_template, Item)
    ).

counter_after(Arc, Exprs, Counter) :-
    maplist(#=, Values, Exprs),
    element(Arc, Values, Counter).

%!  transpose(+Rows, ?Columns) is semidet.
%   Columns holds the first items of the lists in Rows, then their second items, and so on.
transpose(Rows, Columns) :-
    must_be(list(list), Rows),
    (   Rows = [First|_]
    ->  columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], Rows, []) :-
    maplist(==([]), Rows).
columns([_|Items], Rows, [Column|Columns]) :-
    firsts(Rows, Column, Rests),
    columns(Items, Rests, Columns).

firsts([], [], []).
firsts([[First|Rest]|Rows], [First|Firsts], [Rest|Rests]) :-
    firsts(Rows, Firsts, Rests).

%!  is_fdset(@Term) is semidet.
%   Term is an FD set.
is_fdset(Term) :-
    catch(fdset_to_range(Term, _), error(_, _), fail).

%!  empty_fdset(?Set) is semidet.
%   Set has no members.
empty_fdset(empty).

%!  empty_interval(+Min, +Max) is semidet.
%   No integer lies from Min to Max.
empty_interval(Min, Max) :-
    (   ( Min == sup ; Max == inf )
    ->  true
    ;   range_to_fdset(Min..Max, empty)
    ).

%!  fdset_parts(?Set, ?Min, ?Max, ?Rest) is semidet.
%   Min..Max is the lowest interval of Set, and Rest holds its other members.
fdset_parts(Set, Min, Max, Rest) :-
    (   var(Set)
    ->  fdset_interval(Lowest, Min, Max),
        fdset_union(Lowest, Rest, Set),
        fdset_parts(Set, Min, Max, Others),
        fdset_eq(Others, Rest)
    ;   intervals(Set, [Min-Max|_], []),
        range_to_fdset(Min..Max, Lowest),
        fdset_subtract(Set, Lowest, Rest)
    ).

intervals(empty) --> [].
intervals(from_to(From, To)) --> { plain_bound(From, Min), plain_bound(To, Max) }, [Min-Max].
intervals(split(_, Below, Above)) --> intervals(Below), intervals(Above).

plain_bound(n(Bound), Bound).
plain_bound(inf, inf).
plain_bound(sup, sup).

%!  fdset_interval(?Set, ?Min, ?Max) is semidet.
%   Set holds the integers from Min to Max, of which there is at least one.
fdset_interval(Set, Min, Max) :-
    (   var(Set)
    ->  \+ empty_interval(Min, Max),
        range_to_fdset(Min..Max, Set)
    ;   intervals(Set, [Min-Max], [])
    ).

%!  fdset_singleton(?Set, ?Member) is semidet.
%   Member is the only member of Set.
fdset_singleton(Set, Member) :-
    fdset_interval(Set, Member, Member).

%!  fdset_min(+Set, -Min) is semidet.
%   Min is the least member of Set, or inf.
fdset_min(Set, Min) :-
    Var in_set Set,
    fd_inf(Var, Min).

%!  fdset_max(+Set, -Max) is semidet.
%   Max is the greatest member of Set, or sup.
fdset_max(Set, Max) :-
    Var in_set Set,
    fd_sup(Var, Max).

%!  fdset_size(+Set, -Size) is det.
%   Size is the number of members of Set, or sup.
fdset_size(Set, Size) :-
    (   Var in_set Set
    ->  fd_size(Var, Size)
    ;   Size = 0
    ).

%!  list_to_fdset(+Integers, -Set) is det.
%   Set holds the Integers.
list_to_fdset(Integers, Set) :-
    must_be(list(integer), Integers),
    foldl(either, Integers, 1..0, Domain),
    range_to_fdset(Domain, Set).

either(Part, Domain, Domain \/ Part).

%!  fdset_to_list(+Set, -Integers) is semidet.
%   Integers holds the members of the finite Set, in order.
fdset_to_list(Set, Integers) :-
    \+ fdset_size(Set, sup),
    findall(Member, fdset_member(Member, Set), Integers).

%!  fdset_member(?Member, +Set) is nondet.
%   Member is in Set. The members of a finite set are given in order.
fdset_member(Member, Set) :-
    (   var(Member)
    ->  \+ fdset_size(Set, sup),
        Var in_set Set,
        indomain(Var),
        Member = Var
    ;   integer(Member),
        Member in_set Set
    ).

%!  fdset_add_element(+Set, +Member, -Larger) is det.
%   Larger is Set with Member.
fdset_add_element(Set, Member, Larger) :-
    fdset_singleton(Single, Member),
    fdset_union(Set, Single, Larger).

%!  fdset_del_element(+Set, +Member, -Smaller) is det.
%   Smaller is Set without Member.
fdset_del_element(Set, Member, Smaller) :-
    fdset_singleton(Single, Member),
    fdset_subtract(Set, Single, Smaller).

%!  fdset_union(+Sets, -Union) is det.
%   Union holds the members of all the Sets.
fdset_union(Sets, Union) :-
    maplist(fdset_to_range, Sets, Domains),
    foldl(either, Domains, 1..0, Domain),
    range_to_fdset(Domain, Union).

%!  fdset_union(+A, +B, -Union) is det.
%   Union holds the members of A and those of B.
fdset_union(A, B, Union) :-
    fdset_union([A, B], Union).

%!  fdset_complement(+Set, -Complement) is det.
%   Complement holds the integers that are not in Set.
fdset_complement(Set, Complement) :-
    fdset_to_range(Set, Domain),
    range_to_fdset(\ Domain, Complement).

%!  fdset_subtract(+A, +B, -Difference) is det.
%   Difference holds the members of A that are not in B.
fdset_subtract(A, B, Difference) :-
    fdset_complement(A, NotA),
    fdset_union(NotA, B, Others),
    fdset_complement(Others, Difference).

%!  fdset_intersection(+A, +B, -Intersection) is det.
%   Intersection holds the members that A and B share.
fdset_intersection(A, B, Intersection) :-
    fdset_complement(B, NotB),
    fdset_subtract(A, NotB, Intersection).

%!  fdset_disjoint(+A, +B) is semidet.
%   A and B share no member.
fdset_disjoint(A, B) :-
    fdset_intersection(A, B, empty).

%!  fdset_intersect(+A, +B) is semidet.
%   A and B share a member.
fdset_intersect(A, B) :-
    \+ fdset_disjoint(A, B).

%!  fdset_subset(+A, +B) is semidet.
%   Every member of A is in B.
fdset_subset(A, B) :-
    fdset_subtract(A, B, empty).

%!  fdset_eq(+A, +B) is semidet.
%   A and B have the same members.
fdset_eq(A, B) :-
    fdset_to_range(A, Domain),
    fdset_to_range(B, Domain).
