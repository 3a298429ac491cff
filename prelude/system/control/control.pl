% Control predicates, and the interpreter for control constructs that are built at run time.
% In a clause body, once/1, forall/2 and their kin are analysed in place; the clauses here serve call/N.

:- module('$control',
          [ catch/3, catch_with_backtrace/3, once/1, ignore/1, not/1, forall/2, findall/3, findall/4, (^)/2, (@)/2,
            '$call'/3, '$construct'/2, '$call_each'/1, '$interpret'/4, '$not_unifiable'/2, '$subsumes_woken'/2, '$memberchk'/2, '$lengthen'/3,
            '$append_terminals'/3
          ]).

:- autoload(library(system/control/determinism), ['$checked_rest'/1]).

:- meta_predicate
    catch(0, ?, 0), catch_with_backtrace(0, ?, 0), once(0), ignore(0), not(0), forall(0, 0),
    findall(?, 0, -), findall(?, 0, -, ?), ^(?, 0), @(0, +).

%!  catch(:Goal, ?Catcher, :Recovery) is nondet.
%   Calls Goal. If it throws a ball that unifies with Catcher, undoes its work and calls Recovery.
catch(Goal, Catcher, Recovery) :-
    '$catch'(Goal, recover(Catcher, Recovery)).

recover(Catcher, Recovery) :-
    '$caught'(Ball),
    (   Ball = Catcher
    ->  (   Ball == '$aborted'
        ->  ignore(Recovery),
            throw(Ball)
        ;   call(Recovery)
        )
    ;   % A catcher that only a woken goal rejects has still caught the ball.
        \+ unifiable(Ball, Catcher, _),
        throw(Ball)
    ).

%!  catch_with_backtrace(:Goal, ?Catcher, :Recovery) is nondet.
%   The same as catch/3. print_message/2 shows where any error arose.
catch_with_backtrace(Goal, Catcher, Recovery) :- catch(Goal, Catcher, Recovery).

%!  once(:Goal) is semidet.
%   Gives the first answer of Goal.
once(Goal) :- call(Goal), !.

%!  ignore(:Goal) is det.
%   Calls Goal once, and succeeds even if it fails.
ignore(Goal) :- ( call(Goal) -> true ; true ).

%!  not(:Goal) is semidet.
%   The same as \+ Goal.
not(Goal) :- \+ Goal.

%!  forall(:Condition, :Action) is semidet.
%   Action succeeds for every answer of Condition.
forall(Condition, Action) :- forall(Condition, Action).

%!  findall(?Template, :Goal, -List) is det.
%   List holds a copy of Template for each answer of Goal.
findall(Template, Goal, List) :- findall(Template, Goal, List).

%!  findall(?Template, :Goal, -List, ?Tail) is det.
%   Like findall/3, with a list that ends in Tail.
findall(Template, Goal, List, Tail) :- findall(Template, Goal, List, Tail).

%!  ^(?Variables, :Goal) is nondet.
%   Calls Goal. In bagof/3 and setof/3, answers are not grouped by the Variables.
^(_, Goal) :- call(Goal).

%!  @(:Goal, +Module) is nondet.
%   Calls Goal with Module as its context: where its goal arguments are looked for.
@(Goal, Module) :-
    strip_module(Goal, Home, Plain),
    '$in_context'(Home, Module, Both),
    '$body'(Plain, Body),
    run_opaque(Body, Both).

% Runs a checked body in a module. A cut in it goes back to the choicepoint Cut.
'$call'(Goal, Module, Cut) :- run(Goal, Module, Cut).

run(Goal, Module, Cut) :-
    '$construct'(Goal, Construct),
    run(Construct, Goal, Module, Cut).

run(and(First, Second), _, Module, Cut) :- run(First, Module, Cut), run(Second, Module, Cut).
run(or(Either, Or), _, Module, Cut) :- ( run(Either, Module, Cut) ; run(Or, Module, Cut) ).
run(if(Kind, If, Then), Goal, Module, Cut) :- run(if(Kind, If, Then, fail), Goal, Module, Cut).
run(if(Kind, If, Then, Else), _, Module, Cut) :-
    (   Kind == if
    ->  ( run_opaque(If, Module) -> run(Then, Module, Cut) ; run(Else, Module, Cut) )
    ;   ( run_opaque(If, Module) *-> run(Then, Module, Cut) ; run(Else, Module, Cut) )
    ).
run(not(Goal), _, Module, _) :- \+ run_opaque(Goal, Module).
run(cut, _, _, Cut) :- prolog_cut_to(Cut).
run(checked(Rest), _, Module, Cut) :- prolog_cut_to(Cut), '$checked_rest'(run_opaque(Rest, Module)).
run(in(Module, Goal), _, _, Cut) :- run(Goal, Module, Cut).
run(call, Goal, Module, _) :- call(Module:Goal).

% Takes apart a Goal that is not a variable. Every interpreter of goals goes by this.
'$construct'((First, Second), Construct) :- !, ( First == ($) -> Construct = checked(Second) ; Construct = and(First, Second) ).
'$construct'((Either ; Or), Construct) :- !, branches(Either, Or, Construct).
'$construct'('|'(Either, Or), Construct) :- !, branches(Either, Or, Construct).
'$construct'((If -> Then), Construct) :- !, Construct = if(if, If, Then).
'$construct'((If *-> Then), Construct) :- !, Construct = if(soft, If, Then).
'$construct'(\+ Goal, Construct) :- !, Construct = not(Goal).
'$construct'(!, Construct) :- !, Construct = cut.
'$construct'($, Construct) :- !, Construct = cut.
'$construct'(Module:Goal, Construct) :- atom(Module), !, Construct = in(Module, Goal).
'$construct'(_, call).

branches(Either, Or, Construct) :-
    (   nonvar(Either),
        '$construct'(Either, if(Kind, If, Then))
    ->  Construct = if(Kind, If, Then, Or)
    ;   Construct = or(Either, Or)
    ).

run_opaque(Goal, Module) :-
    prolog_current_choice(Cut),
    run(Goal, Module, Cut).

'$call_each'([]).
'$call_each'([Goal|Goals]) :- call(Goal), '$call_each'(Goals).

% Runs a clause that is too large to analyse, or whose predicate is transparent.
'$interpret'((Head :- Body), Head, Module, Cut) :- run(Body, Module, Cut).
'$interpret'(=>(Head, Guard, Body), Goal, Module, Cut) :-
    '$subsumes'(Head, Goal),
    Head = Goal,
    run((Guard, !, Body), Module, Cut).

% \=/2 and subsumes_term/2 where woken goals decide.
'$not_unifiable'(A, B) :- \+ call(=, A, B).

'$subsumes_woken'(General, Specific) :-
    \+ \+ ( term_variables(Specific, Before), General = Specific, term_variables(Before, After), Before == After ).

% memberchk/2 where the list is open, or woken goals decide.
'$memberchk'(Element, [Head|Tail]) :- ( Element = Head -> true ; memberchk(Element, Tail) ).

% length/2 where the list is open and its length unknown.
'$lengthen'([], Length, Length).
'$lengthen'([_|Tail], Known, Length) :- Next is Known + 1, '$lengthen'(Tail, Next, Length).

'$append_terminals'([], List, List).
'$append_terminals'([Head|Tail], Rest, [Head|List]) :- '$append_terminals'(Tail, Rest, List).
