% Constraints over Booleans, decided with binary decision diagrams.
%
% A variable has the attribute boolean(Index, Group). Variables that constraints connect share group(State), where State
% is state(Pairs, Diagram, Formulas), or merged(Group) once it is part of a larger one. Pairs is an ordered list of
% Index-Variable. An atom stands for a universally quantified variable, and has a negative index.

:- module(clpb,
          [ sat/1, taut/2, labeling/1, sat_count/2, weighted_maximum/3, random_labeling/2,
            op(300, fy, ~), op(500, yfx, #)
          ]).

:- use_module(library(clpb/bdd)).

:- dynamic atom_index/2.

%!  sat(+Formula) is semidet.
%   Formula holds. It is made of 0, 1, variables, atoms, ~ + * # ^, comparisons, +(List), *(List) and card(Counts, List).
sat(Formula) :-
    must_be_formula(Formula),
    post(Formula).

% The flag clpb_monotonic asks for v(X) in place of a variable that could still become a formula.
must_be_formula(Formula) :-
    must_be(acyclic, Formula),
    (   current_prolog_flag(clpb_monotonic, true), has_bare_variable(Formula)
    ->  instantiation_error(Formula)
    ;   true
    ).

has_bare_variable(Term) :-
    (   var(Term)
    ->  \+ get_attr(Term, clpb, _)
    ;   compound(Term), Term \= v(_),
        ( Term = _^Inner -> true ; arg(_, Term, Inner) ),
        has_bare_variable(Inner)
    ).

post(Formula) :-
    (   nonvar(Formula), Formula = Left*Right
    ->  booleans(Formula, _),
        post(Left),
        post(Right)
    ;   gather(Formula, [], Group, state(Pairs, Store, Formulas)),
        diagram(Formula, Own),
        connect(*, Store, Own, Diagram),
        unshared(Formula, Kept),
        commit(Group, state(Pairs, Diagram, [Kept|Formulas]))
    ).

%!  taut(+Formula, -Truth) is semidet.
%   Given the constraints, Formula always holds and Truth is 1, or cannot hold and Truth is 0.
taut(Formula, Truth) :-
    must_be_formula(Formula),
    booleans(Formula, _),
    (   \+ ( with_store(Formula, Pairs, Diagram), is_satisfiable(Pairs, Diagram) )
    ->  Truth = 0
    ;   \+ \+ ( with_store(~Formula, _, Diagram), '$bdd_constant'(0, Diagram) )
    ->  Truth = 1
    ).

%!  labeling(+Variables) is nondet.
%   Gives each variable the value 0 or 1, the constrained ones last, in the order in which constraints named them.
labeling(Variables) :-
    must_be_booleans(Variables),
    term_variables(Variables, Free),
    map_list_to_pairs(rank, Free, Pairs),
    keysort(Pairs, Ordered),
    pairs_values(Ordered, Sequence),
    maplist(truth_value, Sequence).

rank(Variable, Rank) :-
    ( index(Variable, Index) -> Rank = Index ; Rank = 0 ).

truth_value(Variable) :-
    ( var(Variable) -> ( Variable = 0 ; Variable = 1 ) ; must_be_boolean(Variable) ).

must_be_booleans(Variables) :-
    must_be(list, Variables),
    maplist(must_be_boolean, Variables).

must_be_boolean(Term) :-
    ( ( var(Term) ; Term == 0 ; Term == 1 ) -> true ; domain_error(clpb_variable, Term) ).

%!  sat_count(+Formula, -Count) is det.
%   Count assignments to the variables of Formula satisfy it and the constraints.
sat_count(Formula, Count) :-
    must_be_formula(Formula),
    count_of(Formula, Count).

count_of(Formula, Count) :-
    findall(Found, solution_count(Formula, Found), [Count]).

solution_count(Formula, Count) :-
    with_store(Formula, Pairs, Whole),
    term_variables(Formula, Variables),
    maplist(index, Variables, Unordered),
    sort(Unordered, Own),
    split_indexes(Pairs, Atoms, All),
    ord_subtract(All, Own, Others),
    foldl('$bdd_exists', Others, Whole, Projected),
    foldl('$bdd_forall', Atoms, Projected, Diagram),
    length(Own, Length),
    Total is 1 << Length,
    '$bdd_fold'(mean, 0, Total, Diagram, Count).

mean(_, Low, High, Mean) :-
    Mean is (Low + High) >> 1.

%!  weighted_maximum(+Weights, +Variables, -Maximum) is nondet.
%   Labels Variables in each way that makes the sum of the Weights of the true ones its Maximum.
weighted_maximum(Weights, Variables, Maximum) :-
    must_be(list(integer), Weights),
    must_be_booleans(Variables),
    best_sum(Weights, Variables, Bound),
    (   \+ \+ reaching(Weights, Variables, Bound)
    ->  Maximum = Bound
    ;   aggregate_all(sum(min(0, Weight)), member(Weight, Weights), Lowest),
        greatest_from(Weights, Variables, Lowest, Maximum)
    ),
    reaching(Weights, Variables, Maximum).

% The diagram's best sum is only a bound when the variables have other constraints too.
greatest_from(Weights, Variables, Least, Greatest) :-
    findall(Sum, once(( reaching(Weights, Variables, Least), best_sum(Weights, Variables, Sum) )), [Found]),
    Next is Found + 1,
    ( greatest_from(Weights, Variables, Next, Greater) -> Greatest = Greater ; Greatest = Found ).

% Labels Variables in each way that makes their sum at least Least.
reaching(Weights, Variables, Least) :-
    maplist(keeping_within_reach(Weights, Variables, Least), Variables),
    is_within_reach(Weights, Variables, Least).

keeping_within_reach(Weights, Variables, Least, Variable) :-
    ( var(Variable) -> truth_value(Variable), is_within_reach(Weights, Variables, Least) ; true ).

is_within_reach(Weights, Variables, Least) :-
    best_sum(Weights, Variables, Best),
    Best >= Least.

% The best sum is the one without constraints, less the cheapest path through the diagram.
best_sum(Weights, Variables, Best) :-
    findall(Sum,
            ( gather(+(Variables), [], _, state(_, Diagram, _)),
              empty_assoc(None),
              foldl(add_weight, Weights, Variables, 0-None, Fixed-ByIndex),
              aggregate_all(sum(max(0, Weight)), gen_assoc(_, ByIndex, Weight), Ideal),
              '$bdd_fold'(least_loss(ByIndex), none, 0, Diagram, Loss),
              Sum is Fixed + Ideal - Loss
            ),
            [Best]).

add_weight(Weight, Variable, Fixed0-ByIndex0, Fixed-ByIndex) :-
    (   var(Variable)
    ->  index(Variable, Index),
        ( get_assoc(Index, ByIndex0, Earlier) -> Sum is Earlier + Weight ; Sum = Weight ),
        put_assoc(Index, ByIndex0, Sum, ByIndex),
        Fixed = Fixed0
    ;   Fixed is Fixed0 + Weight*Variable,
        ByIndex = ByIndex0
    ).

least_loss(ByIndex, Index, Low, High, Loss) :-
    ( get_assoc(Index, ByIndex, Weight) -> true ; Weight = 0 ),
    (   Low == none
    ->  Loss is High + max(0, -Weight)
    ;   High == none
    ->  Loss is Low + max(0, Weight)
    ;   Loss is min(Low + max(0, Weight), High + max(0, -Weight))
    ).

%!  random_labeling(+Seed, +Variables) is det.
%   Gives Variables one of their solutions, each as likely as another.
random_labeling(Seed, Variables) :-
    must_be_booleans(Variables),
    set_random(seed(Seed)),
    once(maplist(random_value(+[1|Variables]), Variables)).

random_value(All, Variable) :-
    (   var(Variable)
    ->  count_of(All, Total),
        count_of(All*Variable, True),
        % Constraints of other libraries may rule out the value that was drawn.
        ( random(Total) < True -> member(Variable, [1, 0]) ; member(Variable, [0, 1]) )
    ;   true
    ).

% Variables and groups

booleans(Term, Variables) :-
    term_variables(Term, Variables),
    maplist(boolean, Variables).

boolean(Variable) :-
    (   get_attr(Variable, clpb, _)
    ->  true
    ;   fresh_index(Index),
        '$bdd_constant'(1, True),
        put_attr(Variable, clpb, boolean(Index, group(state([Index-Variable], True, []))))
    ).

fresh_index(Index) :-
    flag('$clpb_index', Last, Last + 1),
    Index is Last + 1.

index(Term, Index) :-
    (   var(Term)
    ->  get_attr(Term, clpb, boolean(Index, _))
    ;   atom_index(Term, Known)
    ->  Index = Known
    ;   fresh_index(Fresh),
        Index is -Fresh,
        assertz(atom_index(Term, Index))
    ).

split_indexes(Pairs, Atoms, Variables) :-
    pairs_keys(Pairs, Indexes),
    partition(>(0), Indexes, Atoms, Variables).

group_of(Variable, Group) :-
    get_attr(Variable, clpb, boolean(_, Group)).

root(Group, Root) :-
    ( arg(1, Group, merged(Larger)) -> root(Larger, Root) ; Root = Group ).

with_store(Formula, Pairs, Diagram) :-
    gather(Formula, [], _, state(Pairs, Store, _)),
    diagram(Formula, Own),
    connect(*, Store, Own, Diagram).

% Merges Extra and the groups of the variables of Formula into Group, whose state is left for commit/2 to set.
gather(Formula, Extra, Group, state(Pairs, Diagram, Formulas)) :-
    booleans(Formula, Variables),
    maplist(group_of, Variables, Own),
    append(Extra, Own, Groups),
    Group = group(open),
    convlist(absorb(Group), Groups, States0),
    (   have_distinct_indexes(States0)
    ->  States = States0
    ;   length(Extra, Count), length(Kept, Count),
        append(Kept, Copies0, States0),
        maplist(renumbered(Group), Copies0, Copies),
        append(Kept, Copies, States)
    ),
    findall(Index-Atom, ( sub_term(Atom, Formula), atom(Atom), index(Atom, Index) ), Atoms),
    maplist(state_parts, States, PairLists, Diagrams, FormulaLists),
    append([Atoms|PairLists], Unordered),
    sort(1, @<, Unordered, Pairs),
    append(FormulaLists, Formulas),
    connect_all(*, 1, Diagrams, Diagram).

state_parts(state(Pairs, Diagram, Formulas), Pairs, Diagram, Formulas).

absorb(Larger, Group, State) :-
    root(Group, Root),
    arg(1, Root, State),
    State \== open,
    setarg(1, Root, merged(Larger)).

% A copy of a variable has the index of the original.
have_distinct_indexes(States) :-
    findall(Index, ( member(state(Pairs, _, _), States), member(Index-_, Pairs), Index > 0 ), Indexes),
    sort(Indexes, Distinct),
    same_length(Indexes, Distinct).

renumbered(Group, state(Pairs0, Diagram0, Formulas), state(Pairs, Diagram, Formulas)) :-
    maplist(renumbered_pair(Group), Pairs0, Pairs, Changes),
    list_to_assoc(Changes, Renaming),
    '$bdd_rename'(Renaming, Diagram0, Diagram).

renumbered_pair(Group, Old-Term, New-Term, Old-New) :-
    ( Old < 0 -> New = Old ; fresh_index(New) ),
    ( var(Term) -> put_attr(Term, clpb, boolean(New, Group)) ; true ).

% Propagation

attr_unify_hook(boolean(Index, Group0), Value) :-
    root(Group0, Group),
    arg(1, Group, state(Pairs0, Diagram0, Formulas)),
    (   var(Value), \+ get_attr(Value, clpb, _)
    ->  put_attr(Value, clpb, boolean(Index, Group))
    ;   \+ memberchk(Index-_, Pairs0)
    ->  true
    ;   ( Value == 0 ; Value == 1 )
    ->  selectchk(Index-_, Pairs0, Pairs),
        '$bdd_restrict'([Index-Value], Diagram0, Diagram),
        commit(Group, state(Pairs, Diagram, Formulas))
    ;   must_be(acyclic, Value),
        gather(Value, [Group], Larger, state(Pairs1, Store, AllFormulas)),
        selectchk(Index-_, Pairs1, Pairs),
        substitute(Index-Value, Store, Diagram),
        commit(Larger, state(Pairs, Diagram, AllFormulas))
    ).

substitute(Index-Formula, Diagram0, Diagram) :-
    diagram(Formula, Own),
    substitute_diagram(Index-Own, Diagram0, Diagram).

substitute_diagram(Index-Own, Diagram0, Diagram) :-
    '$bdd_variable'(Index, Variable),
    connect(=:=, Variable, Own, Same),
    connect(*, Diagram0, Same, Both),
    '$bdd_exists'(Index, Both, Diagram).

is_satisfiable(Pairs, Diagram) :-
    (   Pairs = [First-_|_], First < 0
    ->  split_indexes(Pairs, _, Variables),
        foldl('$bdd_exists', Variables, Diagram, OverAtoms),
        '$bdd_constant'(1, OverAtoms)
    ;   \+ '$bdd_constant'(0, Diagram)
    ).

% Sets the state, binds the variables that have one value left, or else unifies two that are always equal.
% Sets of variables are integers, with a bit for each position in Pairs.
commit(Group, State) :-
    State = state(Pairs, Diagram, Formulas),
    is_satisfiable(Pairs, Diagram),
    foldl(with_bit, Pairs, Bits, 1, _),
    ord_list_to_assoc(Bits, BitOf),
    '$bdd_fold'(summary(BitOf), sets(-1, -1, -1, _), sets(0, 0, 0, _), Diagram, sets(Zeros, Ones, Tested, _), Summaries),
    (   Zeros \/ Ones =\= 0
    ->  forced(Pairs, Zeros, Ones, Free, Values, Variables),
        '$bdd_restrict'(Values, Diagram, Rest),
        pairs_values(Values, Truths),
        setarg(1, Group, state(Free, Rest, Formulas)),
        Variables = Truths,
        root(Group, Root),
        arg(1, Root, Latest),
        commit(Root, Latest)
    ;   setarg(1, Group, State),
        ( equal_pair(Summaries, Tested, Pairs, Left, Right) -> Left = Right ; true )
    ).

with_bit(Index-_, Index-Bit, Bit, Next) :-
    Next is Bit << 1.

% The variables that every path to true makes 0, makes 1 and tests, and those that equal the node's own.
summary(BitOf, Index, sets(Zeros0, Ones0, Tested0, _), sets(Zeros1, Ones1, Tested1, _), sets(Zeros, Ones, Tested, Bit-Equal)) :-
    get_assoc(Index, BitOf, Bit),
    Zeros is (Zeros0 \/ Bit) /\ Zeros1,
    Ones is Ones0 /\ (Ones1 \/ Bit),
    Tested is (Tested0 /\ Tested1) \/ Bit,
    Equal is Zeros0 /\ Ones1.

forced([], _, _, [], [], []).
forced([Index-Variable|Pairs], Zeros0, Ones0, Free0, Values0, Variables0) :-
    (   (Zeros0 \/ Ones0) /\ 1 =:= 0
    ->  Free0 = [Index-Variable|Free], Values0 = Values, Variables0 = Variables
    ;   Truth is Ones0 /\ 1,
        Free0 = Free, Values0 = [Index-Truth|Values], Variables0 = [Variable|Variables]
    ),
    Zeros is Zeros0 >> 1,
    Ones is Ones0 >> 1,
    forced(Pairs, Zeros, Ones, Free, Values, Variables).

equal_pair(Summaries, Tested, Pairs, Left, Right) :-
    maplist(arg(4), Summaries, Unordered),
    sort(Unordered, Ordered),
    group_pairs_by_key(Ordered, Groups),
    member(Bit-Sets, Groups),
    Bit /\ Tested =\= 0,
    foldl(common, Sets, -1, Equal),
    Equal > 0,
    First is lsb(Bit), nth0(First, Pairs, _-Left),
    Second is lsb(Equal), nth0(Second, Pairs, _-Right).

common(Set, Common0, Common) :-
    Common is Common0 /\ Set.

% Formulas

diagram(Formula, Diagram) :-
    diagram([], Formula, Diagram).

% Bound holds Variable-Index for each quantifier around Formula.
diagram(Bound, Formula, Diagram) :-
    (   ( var(Formula) ; atom(Formula) )
    ->  scoped_index(Bound, Formula, Index),
        '$bdd_variable'(Index, Diagram)
    ;   ( Formula == 0 ; Formula == 1 )
    ->  '$bdd_constant'(Formula, Diagram)
    ;   compound(Formula),
        compound_diagram(Formula, Bound, Found)
    ->  Diagram = Found
    ;   domain_error(clpb_expr, Formula)
    ).

scoped_index(Bound, Term, Index) :-
    ( member(Variable-Local, Bound), Variable == Term -> Index = Local ; index(Term, Index) ).

compound_diagram(v(Variable), Bound, Diagram) :-
    must_be_boolean(Variable),
    diagram(Bound, Variable, Diagram).
compound_diagram(~Formula, Bound, Diagram) :-
    diagram(Bound, 1#Formula, Diagram).
compound_diagram(Variable^Formula, Bound, Diagram) :-
    var(Variable),
    fresh_index(Index),
    diagram([Variable-Index|Bound], Formula, Inner),
    '$bdd_exists'(Index, Inner, Diagram).
compound_diagram(+(Formulas), Bound, Diagram) :-
    diagrams(Bound, Formulas, Diagrams),
    connect_all(+, 0, Diagrams, Diagram).
compound_diagram(*(Formulas), Bound, Diagram) :-
    diagrams(Bound, Formulas, Diagrams),
    connect_all(*, 1, Diagrams, Diagram).
compound_diagram(card(Counts, Formulas), Bound, Diagram) :-
    must_be(list(ground), Counts),
    maplist(range, Counts, Ranges),
    diagrams(Bound, Formulas, Diagrams),
    msort(Diagrams, Ordered),
    counted(Ordered, Unordered, Definitions),
    sort(Unordered, Indexes),
    '$bdd_cardinality'(Ranges, Indexes, Counting),
    foldl(substitute_diagram, Definitions, Counting, Diagram).
compound_diagram(Formula, Bound, Diagram) :-
    compound_name_arguments(Formula, Name, [Left, Right]),
    truth_table(Name, _),
    diagrams(Bound, [Left, Right], [First, Second]),
    connect(Name, First, Second, Diagram).

diagrams(Bound, Formulas, Diagrams) :-
    must_be(list, Formulas),
    maplist(diagram(Bound), Formulas, Diagrams).

range(Count, From-To) :-
    ( Count = From-To -> true ; From = Count, To = Count ),
    must_be(integer, From),
    must_be(integer, To).

% What is not a variable, or is one for the second time, is counted through a new variable.
counted([], [], []).
counted([Diagram|Diagrams], [Index|Indexes], Definitions0) :-
    (   '$bdd_variable'(Index, Diagram), Diagrams \= [Diagram|_]
    ->  Definitions0 = Definitions
    ;   fresh_index(Index),
        Definitions0 = [Index-Diagram|Definitions]
    ),
    counted(Diagrams, Indexes, Definitions).

truth_table(*, 0b1000).
truth_table(+, 0b1110).
truth_table(#, 0b0110).
truth_table(=\=, 0b0110).
truth_table(=:=, 0b1001).
truth_table(=<, 0b1011).
truth_table(>=, 0b1101).
truth_table(<, 0b0010).
truth_table(>, 0b0100).

connect(Name, Left, Right, Diagram) :-
    (   Name == (*), '$bdd_constant'(1, Left)
    ->  Diagram = Right
    ;   Name == (*), '$bdd_constant'(1, Right)
    ->  Diagram = Left
    ;   truth_table(Name, Table),
        '$bdd_combine'(Table, Left, Right, Diagram)
    ).

% In rounds of neighbours, so that most steps are on small diagrams.
connect_all(Name, Neutral, Diagrams, Diagram) :-
    (   Diagrams == []
    ->  '$bdd_constant'(Neutral, Diagram)
    ;   Diagrams = [Only]
    ->  Diagram = Only
    ;   connect_neighbours(Diagrams, Name, Fewer),
        connect_all(Name, Neutral, Fewer, Diagram)
    ).

connect_neighbours(Diagrams, Name, Fewer) :-
    (   Diagrams = [Left, Right|Rest]
    ->  connect(Name, Left, Right, Diagram),
        Fewer = [Diagram|More],
        connect_neighbours(Rest, Name, More)
    ;   Fewer = Diagrams
    ).

% Residual goals

% A formula that is kept has quantified variables of its own, which nothing can bind.
unshared(Formula, Kept) :-
    (   \+ compound(Formula)
    ->  Kept = Formula
    ;   Formula = Variable^Inner0
    ->  copy_term_nat(Variable, Inner0, Fresh, Inner1),
        unshared(Inner1, Inner),
        Kept = Fresh^Inner
    ;   mapargs(unshared, Formula, Kept)
    ).

attribute_goals(Variable, Goals, Tail) :-
    (   group_of(Variable, Group)
    ->  root(Group, group(state(Pairs, _, Latest))),
        reverse(Latest, Formulas),
        convlist(residual(Pairs), Formulas, Repeated),
        list_to_set(Repeated, Shown),
        term_variables(Shown, Named),
        term_variables(Named-Pairs, All),
        append(Named, Unnamed, All),
        maplist(is_boolean_goal, Unnamed, Plain),
        append([Shown, Plain, Tail], Qualified),
        maplist(forget, All),
        Goals = Qualified
    ;   Goals = Tail
    ).

is_boolean_goal(Variable, clpb:sat(Variable =:= Variable)).

forget(Variable) :-
    del_attr(Variable, clpb).

% A small formula is shown as an exclusive or of products. Fails for one that always holds.
residual(Pairs, Formula, clpb:sat(Shown)) :-
    diagram(Formula, Diagram),
    \+ '$bdd_constant'(1, Diagram),
    term_variables(Formula, Variables),
    (   length(Variables, Count), Count =< 8
    ->  '$bdd_fold'(products, [], [[]], Diagram, Products),
        ( Products = [[]|Proper] -> Relation = (=:=) ; Proper = Products, Relation = (=\=) ),
        maplist(product(Pairs), Proper, [First|Terms]),
        ( Terms = [Second|Rest] -> foldl(joined(#), Rest, Second, Others) ; Others = 0 ),
        Shown =.. [Relation, First, Others]
    ;   Shown = Formula
    ).

products(Index, Low, High, Products) :-
    ord_symdiff(Low, High, Differing),
    findall([Index|Product], member(Product, Differing), With),
    ord_union(Low, With, Products).

product(Pairs, Indexes, Product) :-
    maplist(at_index(Pairs), Indexes, [First|Factors]),
    foldl(joined(*), Factors, First, Product).

at_index(Pairs, Index, Term) :-
    memberchk(Index-Term, Pairs).

joined(Name, Right, Left, Term) :-
    Term =.. [Name, Left, Right].
