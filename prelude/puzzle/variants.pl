% Runs a puzzle in the sandbox with some changes to its text, and counts its answers.
%
% A change is change(Home, Path, How), with the Home and Path of a passage. How is put(Term), `tail` to skip a list's
% element, `drop` for a clause, also(Clause) to add a clause after it, or first(Goal) to add a goal before an item.
%
% A Job is job(Model, Each, Left, State, Longest): the inferences that one run may take, those left for all, and the
% most that a full run has taken. State is `whole` until the job has been cut short, and then `spent` or `interrupted`.

:- module('$variants',
          [ new_job/4, job_model/2, job_state/2, job_has/2, is_slow/1, within_job/6, unless_interrupted/2,
            changed_items/3, call_items/2, solution/3, answer_count/5, label_rest/1, any_order/1, is_finite/1
          ]).

:- use_module(library(explain/sandbox)).
:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/program)).

:- meta_predicate within_job(+, +, ?, 0, -, ?), unless_interrupted(0, 0).
:- dynamic compiled/1.

% What it costs to enter the sandbox, and to compile and post one goal, in inferences.
overhead(1000, 150).

new_job(Model, Each, Whole, job(Model, Each, Whole, whole, 0)).

job_model(Job, Model) :- arg(1, Job, Model).
job_state(Job, State) :- arg(4, Job, State).

job_has(job(_, _, Left, State, _), Inferences) :- State == whole, Left > Inferences.

is_slow(job(_, _, _, _, Longest)) :- Longest > 30_000.

% Like try/6, with Notes-Kept as its last arguments. Effort is `full`, or `brief` for one of many edits, which is
% given up once it takes much longer than the puzzle does.
within_job(Job, Effort, Template, Goal, Outcome, Notes-Kept) :-
    Job = job(Model, Each, Left, State, Longest),
    (   State \== whole
    ->  Outcome-Kept = spent-Notes
    ;   (   Effort == full
        ->  Budget-Run = Each-Goal
        ;   Budget is min(Each, 6000 + 8 * Longest),
            Run = ( limit_memory, Goal )
        ),
        statistics(inferences, Before),
        unless_interrupted(try(Template, Run, Budget, Outcome, Notes, Kept),
                           ( nb_setarg(4, Job, interrupted), Outcome-Kept = spent-Notes )),
        statistics(inferences, After),
        model_items(Model, Items),
        length(Items, Count),
        overhead(Fixed, PerGoal),
        Cost is After - Before,
        Rest is Left - Cost - Fixed - PerGoal * Count,
        nb_setarg(3, Job, Rest),
        ( Effort == full, Outcome \== spent, Cost > Longest -> nb_setarg(5, Job, Cost) ; true ),
        ( Rest < 0, arg(4, Job, whole) -> nb_setarg(4, Job, spent) ; true )
    ).

% An edit may copy ever longer lists, which takes few inferences.
limit_memory :-
    statistics(stack, Used),
    current_prolog_flag(stack_limit, Usual),
    Limit is min(Usual, Used + 16_000_000),
    set_prolog_flag(stack_limit, Limit).

% Runs Goal once, or Instead if Ctrl-C stops it.
unless_interrupted(Goal, Instead) :- '$catch'(Goal, interrupted(Instead)), !.

interrupted(Instead) :-
    '$caught'(Ball),
    ( Ball == '$aborted', '$sandbox_depth'(0) -> call(Instead) ; throw(Ball) ).

% Count is count(Answers, Repeats, Gaps) for at most Most distinct answers, or `unknown` if the run loops or raises an
% error. Gaps is true if the first answer has unbound variables.
answer_count(Job, Effort, Changes, Most, Count) :-
    job_model(Job, Model),
    within_job(Job, Effort, Found, counted(Model, Changes, Most, Found), Outcome, []-_),
    ( Outcome = succeeded(Count) -> true ; Count = unknown ).

counted(Model, Changes, Most, count(Distinct, Repeats, Gaps)) :-
    Total = total(_),
    nb_setarg(1, Total, 0),
    findall(Answer, limit(Most, distinct(Answer, ( solution(Model, Changes, Answer), add_one(Total) ))), Answers),
    length(Answers, Distinct),
    arg(1, Total, All),
    Repeats is All - Distinct,
    ( Answers = [First|_], sub_term(Gap, First), Gap = '$VAR'(_) -> Gaps = true ; Gaps = false ).

add_one(Total) :- arg(1, Total, Before), After is Before + 1, nb_setarg(1, Total, After).

% Only for the sandbox. Answer is a ground copy of an answer. What the program leaves unlabeled is labeled here.
solution(Model, Changes, Answer) :-
    changed_items(Model, Changes, Items),
    maplist(faster, Items, Faster),
    call_items(Model, Faster),
    model_answer(Model, Values),
    acyclic_term(Values),
    (   ground(Values)
    ->  Answer = Values
    ;   label_rest(Values),
        copy_term_nat(Values, Answer),
        numbervars(Answer, 0, _)
    ).

label_rest(Term) :-
    term_variables(Term, Variables),
    include(is_finite, Variables, Finite),
    ( Finite == [] -> true ; any_order(Finite) ).

is_finite(Variable) :- attvar(Variable), clpfd:fd_size(Variable, Size), integer(Size).

any_order(Variables) :- clpfd:labeling([any_order], Variables).

% The same answers, sooner.
faster(item(Number, Role, Module:Goal, Place, Names), item(Number, Role, Faster, Place, Names)) :-
    (   Role == search,
        ( Goal = label(Variables) ; Goal = labeling(_, Variables) ),
        '$definition'(Module, Goal, library(_))
    ->  Faster = '$variants':any_order(Variables)
    ;   Role == rule,
        (   Goal = all_different(Group),
            Strong = all_distinct(Group)
        ;   Goal = maplist(Rule, Groups),
            Rule == all_different,
            Strong = maplist(all_distinct, Groups)
        ),
        '$definition'(Module, all_different(_), library(_))
    ->  Faster = clpfd:Strong
    ;   Faster = Module:Goal
    ).

% Only for the sandbox. The items run as one clause, which is faster than call/1.
call_items(Model, Items) :-
    maplist(arg(3), Items, Goals),
    comma_list(Body, [true|Goals]),
    term_variables(Body, Variables),
    Effortd =.. [variables|Variables],
    assertz((compiled(Effortd) :- Body)),
    model_query(Model, Outer = Asked, _),
    Outer = Asked,
    compiled(Effortd).

% Only for the sandbox. Makes the Changes to the program's clauses, and gives the outline with its own.
changed_items(Model, Changes, Items) :-
    sort(2, @>=, Changes, Ordered),
    findall(Indicator, member(change(clause(Indicator, _), _, _), Ordered), Found),
    sort(Found, Indicators),
    model_program(Model, Program),
    maplist(redefine(Program, Ordered), Indicators),
    ( Indicators == [] -> true ; abolish_all_tables ),
    model_items(Model, Originals),
    maplist(changed_item(Ordered), Originals, Items).

changed_item(Changes, Item, Changed) :-
    Item = item(Number, Role, Module:Goal, Place, Names),
    (   memberchk(change(item(Number), _, _), Changes)
    ->  foldl(apply_change(item(Number)), Changes, Goal, New),
        Changed = item(Number, Role, Module:New, Place, Names)
    ;   Changed = Item
    ).

redefine(Program, Changes, Indicator) :-
    get_assoc(Indicator, Program, predicate(Clauses, _, _, _)),
    Indicator = Home:Name/Arity,
    functor(Head, Name, Arity),
    dynamic(Indicator),
    retractall(Home:Head),
    forall(( member(clause(Number, Term, _, _), Clauses),
             changed_clause(clause(Indicator, Number), Changes, Term, New)
           ),
           assertz(Home:New)).

changed_clause(Home, Changes, Term, New) :-
    \+ memberchk(change(Home, _, drop), Changes),
    (   foldl(apply_change(Home), Changes, Term, New)
    ;   memberchk(change(Home, _, also(New)), Changes)
    ).

% Inner changes come first, so each path still holds.
apply_change(Home, change(Target, Path, How), Term, Changed) :-
    (   Target == Home,
        replacement(How, Term, Path, New)
    ->  replaced_at(Path, New, Term, Changed)
    ;   Changed = Term
    ).

replacement(put(New), _, _, New).
replacement(tail, Term, Path, Tail) :- part(Term, Path, [_|Tail]).
replacement(first(Goal), Term, Path, (Goal, Old)) :- part(Term, Path, Old).

% The closure of a maplist, which passes over the elements that are left out.
unless_left_out(Goal, A) :- applied(Goal, [A]).
unless_left_out(Goal, A, B) :- applied(Goal, [A, B]).
unless_left_out(Goal, A, B, C) :- applied(Goal, [A, B, C]).
unless_left_out(Goal, A, B, C, D) :- applied(Goal, [A, B, C, D]).

applied(Closure, Arguments) :-
    ( is_among(Arguments, '$left_out') -> true ; Goal =.. [call, Closure|Arguments], call(Goal) ).
