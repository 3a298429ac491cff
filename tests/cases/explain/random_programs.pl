% Makes random programs, and checks that no observer changes their answers, their output or the clauses that they leave.
% Program N depends only on the seed N. A predicate calls only those before it, so every program ends.

:- use_module(library(explain/interpreter)).
:- use_module(library(explain/proof)).

:- dynamic p0/2, p1/2, p2/2, p3/2, fact/1.

% Prints each difference, and then how many programs had an answer, had none, and threw.
compare_programs(First, Last) :-
    leash(-all),
    visible(-all),
    findall(Kind, ( between(First, Last, Seed), compare_program(Seed, Kind) ), Kinds),
    length(Kinds, Count),
    subtract([answered, failed, threw], Kinds, Lacking),
    format("~d programs, kinds lacking: ~w~n", [Count, Lacking]).

compare_program(Seed, Kind) :-
    set_random(seed(Seed)),
    foldl(define, [p0, p1, p2, p3], [], _),
    behaviour(call, Expected),
    forall(( member(Way, [stepped, proved(2), proved(9), traced, limited]), behaviour(Way, Found), Found \=@= Expected ),
           differs(Seed, Way, Expected, Found)),
    Expected = behaviour(Answers, _, _),
    include([Answer]>>(Answer = p3(_, _)), Answers, Proper),
    length(Proper, Count),
    ( memberchk(threw(_), Answers) -> Kind = threw ; check_drawing(Seed, Count), ( Count > 0 -> Kind = answered ; Kind = failed ) ).

differs(Seed, Way, Expected, Found) :-
    format("program ~d, ~w:~n~q, not~n~q~n", [Seed, Way, Found, Expected]),
    listing([p0, p1, p2, p3]).

behaviour(Way, behaviour(Answers, Output, Facts)) :-
    retractall(fact(_)),
    with_output_to(string(Output), findall(Answer, answer(Way, Answer), Answers)),
    findall(Fact, fact(Fact), Facts).

answer(Way, Answer) :-
    Goal = p3(_, _),
    catch(( call(Way, Goal), copy_term_nat(Goal, Answer) ), Ball, ( formal(Ball, Formal), Answer = threw(Formal) )).

formal(Ball, Formal) :- ( Ball = error(Formal, _) -> true ; Formal = Ball ).

stepped(Goal) :- run_observed(Goal, none, [], step_into, _).

proved(Depth, Goal) :- run_observed(Goal, none, [], record_to_depth(Depth), _).

traced(Goal) :- call_cleanup(( trace, Goal ), nodebug).

limited(Goal) :- call_with_depth_limit(Goal, 1000, Depth), must_be(integer, Depth).

% The picture says how many answers its search found.
check_drawing(Seed, Count) :-
    retractall(fact(_)),
    search_tree(p3(_, _), 'tree.svg', [nodes(100000)]),
    read_file_to_string('tree.svg', Picture, []),
    format(string(Note), ">~D answer", [Count]),
    ( sub_string(Picture, _, _, _, Note) -> true ; differs(Seed, drawn, Count, another_count) ).

define(Name, Earlier, [Name|Earlier]) :-
    functor(General, Name, 2),
    retractall(General),
    random_between(1, 3, Count),
    forall(between(1, Count, _),
           ( length(Variables, 3),
             Scope = scope(Variables, Earlier),
             fill(Scope, 2, call(Name, term, term)-goal, call(_, A, B)-Body),
             Head =.. [Name, A, B],
             assertz((Head :- Body))
           )).

% Replaces each of the atoms goal, callee, term and variable in a form by a random one.
fill(Scope, Depth, Form, Filled) :-
    (   atom(Form),
        forms(Form, Scope, Depth, Forms)
    ->  random_member(Chosen, Forms),
        Below is Depth - 1,
        fill(Scope, Below, Chosen, Filled)
    ;   compound(Form)
    ->  mapargs(fill(Scope, Depth), Form, Filled)
    ;   Filled = Form
    ).

forms(variable, scope(Variables, _), _, Variables).
forms(term, _, _, [variable, variable, variable, variable, variable, a, 1, f(a, _), [_|_]]).
forms(callee, scope(_, Earlier), _, [=|Earlier]).
forms(goal, Scope, Depth, Forms) :-
    simple_goals(Scope, Simple),
    constructs(Constructs),
    ( Depth =< 0 -> Forms = Simple ; Depth =:= 1 -> append(Simple, Constructs, Forms) ; Forms = Constructs ).

simple_goals(scope(_, Earlier), Goals) :-
    findall(Call, ( member(Name, Earlier), between(1, 3, _), Call =.. [Name, term, term] ), Calls),
    append(Calls,
           [ !, !, true, fail, variable = term, variable \= term, var(variable), member(variable, [1, a]),
             between(1, 2, _), write(x), write(y), throw(ball(term)), variable is 1, assertz(fact(a)), asserta(fact(1)),
             retract(fact(term)), fact(term), call(callee, term, term), maplist(callee, [term], [term]), dif(variable, a)
           ],
           Goals).

constructs([ (goal, goal), (goal, goal), (goal, goal, goal), (goal ; goal), (goal ; goal), (goal -> goal),
             (goal -> goal ; goal), (goal *-> goal ; goal), (goal *-> goal), \+ goal, call(goal), once(goal),
             ignore(goal), forall(goal, goal), findall(term, goal, variable), catch(goal, ball(term), goal),
             catch((goal, goal), ball(_), true), call(',', goal, goal), user:goal, limit(1, goal),
             aggregate_all(count, goal, variable), setup_call_cleanup(write(s), once(goal), write(c)),
             (member(_, [1, 2]), goal, goal)
           ]).
