% Goals as text: with their values, and as they were written.

:- module('$values',
          [step_text/4, step_citation/2, head_citation/2, goal_text/5, is_grammar_call/2, as_text/2, place_text/2,
           comment_words/2]).

:- use_module(library(explain/kinds)).
:- use_module(library(explain/step)).

% Text is Term with the names of the step's clause. Variables that it does not name take those of its callers.
step_text(Step, Term, Width, Text) :-
    step_module(Step, Module),
    names_in_reach(Step, 6, Names),
    goal_text(Term, Module, Names, Width, Text).

names_in_reach(Step, Levels, Names) :-
    (   Levels > 0,
        step_names(Step, Own),
        step_parent(Step, Parent)
    ->  append(Own, Outer, Names),
        Fewer is Levels - 1,
        names_in_reach(Parent, Fewer, Outer)
    ;   Names = []
    ).

% Citation is cite(File, Line, Text, Folded, Comment). File and Line are `none` for a goal that was asserted.
step_citation(Step, Citation) :-
    step_goal(Step, Goal),
    step_place(Step, Place),
    (   '$citation'(Place, goal, Found)
    ->  Citation = Found
    ;   step_text(Step, Goal, 80, Text),
        Citation = cite(none, none, Text, Text, none)
    ).

% Citation is that of the head of a clause.
head_citation(Reference, Citation) :-
    clause_parts(Reference, Head, _, Place, _, Names),
    (   '$citation'(Place, head, Found)
    ->  Citation = Found
    ;   '$show'(Head, user, Names, 80, Text),
        Citation = cite(none, none, Text, Text, none)
    ).

% Like '$show'/5, but the codes that a grammar reads are shown as text.
goal_text(Goal, Module, Names, Width, Text) :-
    (   compound(Goal),
        compound_name_arguments(Goal, Name, Arguments),
        maplist(as_text, Arguments, Readable),
        Readable \== Arguments,
        ( Name == phrase ; is_grammar_call(Goal, Module) )
    ->  compound_name_arguments(Shown, Name, Readable)
    ;   Shown = Goal
    ),
    '$show'(Shown, Module, Names, Width, Text).

% Shown is written in back quotes if Term starts like a list of printable codes. Otherwise it is Term.
as_text(Term, Shown) :-
    (   printable_start(Term, 200, Codes),
        Codes \== []
    ->  format(string(Text), "`~s`", [Codes]),
        Shown = '$portrayed'(Text)
    ;   Shown = Term
    ).

printable_start(List, Most, Codes) :-
    nonvar(List),
    (   ( List == [] ; Most =:= 0 )
    ->  Codes = []
    ;   List = [Code|Rest],
        integer(Code),
        (   memberchk(Code-Escape, [0'\n-0'n, 0'\t-0't, 0'\\-0'\\, 0'`-0'`])
        ->  Codes = [0'\\, Escape|More]
        ;   ( between(32, 126, Code) ; between(160, 0x52f, Code) )
        ->  Codes = [Code|More]
        ),
        Fewer is Most - 1,
        printable_start(Rest, Fewer, More)
    ).

% The first clause of Goal's predicate is a grammar rule.
is_grammar_call(Goal, Module) :-
    '$definition'(Module, Goal, program(Home, _, _)),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    once(clause(Home:Head, _, Reference)),
    head_citation(Reference, cite(File, _, Text, _, _)),
    File \== none,
    once(sub_string(Text, _, _, _, "-->")).

% Text is `file:line`, or what stands for that.
place_text(cite(File, Line, _, _, _), Text) :-
    (   File == none
    ->  Text = "(no source)"
    ;   File == "query"
    ->  Text = File
    ;   ( string_length(File, Length), Length > 32 -> file_base_name(File, Name) ; Name = File ),
        format(string(Text), "~w:~d", [Name, Line])
    ).

% Words are those of a goal's own or shared comment, or `none`.
comment_words(cite(_, _, _, _, Comment), Words) :- ( compound(Comment) -> arg(1, Comment, Words) ; Words = none ).
