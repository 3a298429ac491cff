% Runs some of a clause's goals, and leaves the others out.
%
% A goal that is left out may leave its variables unbound, and a later `\=` or `var/1` would then decide wrongly. Such
% variables are loose. A goal without any runs as usual. One that has some is given every answer that it could have had:
% a test that cannot be decided succeeds, both branches of such a condition are tried, and a cut is ignored. So when a
% retry fails, it fails whatever the goals left out would have done.
%
% Doubt is doubt(Goals, Keys): the goals left out or undecided so far, and the stores that they would have changed.
% Both are set with setarg/3.

:- module('$retry', [retry/2, with_cuts_as/3]).

:- use_module(library(explain/goals)).
:- use_module(library(explain/kinds)).
:- autoload(library(system/control/control), ['$construct'/2]).

:- meta_predicate retry(+, 0).
:- dynamic compiled/2.

% In the sandbox, runs each run(Goal, Choice, Traits), omit(Goal, Traits) and enter(Head, Choice), then Finally.
retry(Items, Finally) :-
    b_setval('$relaxed_calls', 0),
    term_variables(Items-Finally, Variables),
    Shared =.. [variables|Variables],
    phrase(items(Items, Doubt, past(exact, [], [])), Goals, [Finally]),
    comma_list(Body, Goals),
    (   term_attvars(Shared, []),
        acyclic_term(Body)
    ->  assertz((compiled(Shared, Doubt) :- Body)),
        compiled(Shared, doubt([], []))
    ;   Doubt = doubt([], []),
        call(Body)
    ).

% Past is past(Exactness, Kept, Omitted): what is known of the earlier items before any of them runs.
items([], _, _) --> [].
items([Item|Items], Doubt, Past) --> item(Item, Doubt, Past, Now), items(Items, Doubt, Now).

item(enter(Unification, Choice), _, past(Exactness, Kept, Omitted), Now) -->
    [prolog_current_choice(Choice), Unification],
    { Now = past(Exactness, [Unification|Kept], Omitted) }.
item(omit(Module:Goal, Traits), Doubt, past(Exactness, Kept, Omitted), Now) -->
    (   { memberchk(writes(_), Traits) }
    ->  [not_run(Goal, Traits, Doubt)],
        { Now = past(loose, Kept, [Goal|Omitted]) }
    ;   { is_test(Goal, Module) }
    ->  { Now = past(Exactness, Kept, [Goal|Omitted]) }
    ;   [undecided(Goal, Doubt)],
        { Now = past(loose, Kept, [Goal|Omitted]) }
    ).
item(run(Module:Written, Choice, Traits), Doubt, past(Exactness, Kept, Omitted), Now) -->
    { ( share_variables(Kept, Omitted) -> Cut = true ; Cut = '$retry':prolog_cut_to(Choice) ),
      with_cuts_as(Cut, Written, Goal),
      Now = past(Exactness, [Written|Kept], Omitted),
      term_variables(Written, Variables)
    },
    (   { Exactness == exact }
    ->  [Module:Goal]
    ;   { memberchk(reads(_), Traits) ; memberchk(writes(_), Traits) }
    ->  [stateful(Goal, Module, Traits, Doubt)]
    ;   { memberchk(impure, Traits) }
    ->  [( is_settled(Variables, Doubt) -> Module:Goal ; relaxed(Goal, Module, Doubt) )]
    ;   [( ground(Variables) -> Module:Goal ; unless_unbound(Goal, Module, Doubt) )]
    ).

is_test(Goal, Module) :-
    '$definition'(Module, Goal, library(_)),
    functor(Goal, Name, _, _),
    ( memberchk(Name, [!, <, >, =<, >=, =:=, =\=]) -> true ; library_class(Goal, test) ).

share_variables(Left, Right) :-
    term_variables(Left, LeftVariables),
    term_variables(Right, RightVariables),
    term_variables(LeftVariables-RightVariables, All),
    length(LeftVariables, LeftCount),
    length(RightVariables, RightCount),
    length(All, Count),
    Count < LeftCount + RightCount.

with_cuts_as(Cut, Goal, Changed) :-
    (   Goal == !
    ->  Changed = Cut
    ;   compound(Goal),
        compound_name_arguments(Goal, Name, [Left, Right]),
        memberchk(Name-Reach, [(',')-both, (;)-both, (->)-right, (*->)-right])
    ->  ( Reach == both -> with_cuts_as(Cut, Left, NewLeft) ; NewLeft = Left ),
        with_cuts_as(Cut, Right, NewRight),
        compound_name_arguments(Changed, Name, [NewLeft, NewRight])
    ;   Changed = Goal
    ).

undecided(Goal, Doubt) :-
    (   ground(Goal)
    ->  true
    ;   arg(1, Doubt, Goals),
        setarg(1, Doubt, [Goal|Goals])
    ).

% Constraints carry a binding from one variable to others, so one that is loose makes all constrained ones loose.
is_settled(Term, _) :- ground(Term), !.
is_settled(Term, doubt(Goals, _)) :-
    \+ share_variables(Term, Goals),
    ( term_attvars(Term, []) -> true ; term_attvars(Goals, []) ).

stateful(Goal, Module, Traits, Doubt) :-
    (   arg(2, Doubt, Keys),
        member(reads(Read), Traits),
        member(Written, Keys),
        ( Read == Written ; Read == any ; Written == any )
    ->  not_run(Goal, Traits, Doubt)
    ;   is_settled(Goal, Doubt)
    ->  call(Module:Goal)
    ;   memberchk(writes(_), Traits)
    ->  not_run(Goal, Traits, Doubt)
    ;   relaxed(Goal, Module, Doubt)
    ).

not_run(Goal, Traits, Doubt) :-
    undecided(Goal, Doubt),
    arg(2, Doubt, Earlier),
    findall(Key, member(writes(Key), Traits), Keys, Earlier),
    setarg(2, Doubt, Keys).

unless_unbound(Goal, Module, Doubt) :-
    catch(Module:Goal, error(instantiation_error, _), undecided(Goal, Doubt)).

relaxed(Goal, _, Doubt) :- var(Goal), !, undecided(Goal, Doubt).
relaxed(Goal, Module, Doubt) :-
    '$construct'(Goal, Construct),
    relaxed(Construct, Goal, Module, Doubt).

relaxed(in(Module, Goal), _, _, Doubt) :- !, relaxed(Goal, Module, Doubt).
relaxed(cut, _, _, _) :- !.
relaxed(checked(Rest), _, Module, Doubt) :- !, relaxed(Rest, Module, Doubt).
relaxed(and(First, Second), _, Module, Doubt) :- !, relaxed(First, Module, Doubt), relaxed(Second, Module, Doubt).
relaxed(or(Either, Or), _, Module, Doubt) :- !, ( relaxed(Either, Module, Doubt) ; relaxed(Or, Module, Doubt) ).
relaxed(if(Kind, If, Then), Goal, Module, Doubt) :- !, relaxed(if(Kind, If, Then, fail), Goal, Module, Doubt).
relaxed(if(Kind, If, Then, Else), _, Module, Doubt) :- !,
    (   \+ is_settled(If, Doubt)
    ->  ( relaxed((If, Then), Module, Doubt) ; relaxed(Else, Module, Doubt) )
    ;   Kind == if
    ->  ( call(Module:If) -> relaxed(Then, Module, Doubt) ; relaxed(Else, Module, Doubt) )
    ;   ( call(Module:If) *-> relaxed(Then, Module, Doubt) ; relaxed(Else, Module, Doubt) )
    ).
relaxed(_, Goal, Module, Doubt) :- is_settled(Goal, Doubt), !, call(Module:Goal).
relaxed(_, Goal, Module, Doubt) :-
    '$definition'(Module, Goal, Definition),
    (   Definition = program(Home, :-, [])
    ->  count_relaxed_call,
        clause(Home:Goal, Body),
        relaxed(Body, Home, Doubt)
    ;   Definition = library(_)
    ->  relaxed_library(Goal, Module, Doubt)
    ;   undecided(Goal, Doubt)
    ).

% A recursion over a loose list has no end, and each of its calls looks at all that the earlier ones have built.
count_relaxed_call :-
    b_getval('$relaxed_calls', Before),
    ( Before < 1000 -> After is Before + 1, b_setval('$relaxed_calls', After) ; resource_error(relaxed_calls) ).

relaxed_library(memberchk(Element, List), _, Doubt) :- !, relaxed(member(Element, List), lists, Doubt).
relaxed_library(Left \= Right, _, _) :- !, Left \== Right.
relaxed_library(Left \== Right, _, _) :- !, Left \== Right.
relaxed_library(Left == Right, _, _) :- !, \+ Left \= Right.
relaxed_library(Goal, Module, Doubt) :-
    plain_goal(Goal, Module, none, Plain, Inner, _),
    Plain \== Goal,
    !,
    relaxed(Plain, Inner, Doubt).
relaxed_library(Goal, Module, Doubt) :-
    Goal =.. [maplist, Closure|Lists],
    once(( member(List, Lists), is_list(List) )),
    !,
    relaxed_map(Lists, Closure, Module, Doubt).
relaxed_library(Goal, Module, Doubt) :-
    Goal =.. [>>, Head, Body|Arguments],
    nonvar(Head),
    ( Head = Free/Parameters -> true ; Free-Parameters = []-Head ),
    is_list(Parameters),
    same_length(Parameters, Arguments),
    term_variables(Free, Shared),
    term_variables(Shared-Parameters-Body, All),
    append(Shared, Copied, All),
    is_settled(Copied, Doubt),
    !,
    copy_term_nat(Free-Parameters-Body, Free-Arguments-Copy),
    relaxed(Copy, Module, Doubt).
relaxed_library(Goal, Module, Doubt) :-
    library_class(Goal, Class),
    (   decidable(Class, Goal, Doubt, Call)
    ->  catch(Module:Call, error(instantiation_error, _), undecided(Goal, Doubt))
    ;   memberchk(Class, [test, silent])
    ->  true
    ;   undecided(Goal, Doubt)
    ).

relaxed_map(Lists, Closure, Module, Doubt) :-
    (   maplist(=([]), Lists)
    ;   maplist(first_and_rest, Lists, Firsts, Rests),
        ( callable(Closure) -> extended_goal(Closure, Firsts, Goal) ; Goal = call(Closure, Firsts) ),
        relaxed(Goal, Module, Doubt),
        relaxed_map(Rests, Closure, Module, Doubt)
    ).

first_and_rest([First|Rest], First, Rest).

% Call has all the answers that Goal could have had.
decidable(logical, Goal, _, Goal).
decidable(walks(Bounds), Goal, _, Goal) :- member(Bound, Bounds), is_bound(Bound).
decidable(function, Goal, Doubt, (Call, Fresh = Result)) :-
    Goal =.. Parts,
    once(append(Inputs, [Result], Parts)),
    is_settled(Inputs, Doubt),
    append(Inputs, [Fresh], CallParts),
    Call =.. CallParts.
decidable(gathers, Goal, doubt(Goals, _), Goal) :-
    exclude(is_constraint, Goals, Shaping),
    arg(1, Goal, Term),
    term_variables(Term, Variables),
    exclude(attvar, Variables, Plain),
    \+ share_variables(Plain, Shaping).
decidable(search, indomain(Variable), Doubt, Call) :- decidable(search, label([Variable]), Doubt, Call).
decidable(search, label(Variables), Doubt, Call) :- decidable(search, labeling([], Variables), Doubt, Call).
decidable(search, labeling(Options, Variables), Doubt, '$retry':label_finite(Strategy, Variables, Doubt)) :-
    is_list(Variables),
    ( is_list(Options) -> include(atom, Options, Strategy) ; Strategy = [] ).

is_bound(Bound) :- integer(Bound).
is_bound(Bound) :- is_list(Bound).
is_bound(Bound) :- nonvar(Bound), Bound = each(Lists), is_list(Lists), maplist(is_list, Lists).

% Labels the variables that have finite domains, which may give finite domains to more.
label_finite(Strategy, Variables, Doubt) :-
    include(var, Variables, Open),
    partition(is_finite, Open, Finite, Others),
    (   Finite == []
    ->  undecided(Others, Doubt)
    ;   clpfd:labeling(Strategy, Finite),
        label_finite(Strategy, Others, Doubt)
    ).

is_finite(Variable) :- clpfd:fd_size(Variable, Size), integer(Size).
