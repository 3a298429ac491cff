% Takes a clpfd model apart: its cells, its groups of different values, and what each clue alone says of the cells.
%
% The result is network(Cells, Groups, Relations, Layout), or declined(Reason). Cells are counted from 1, and each is
% cell(Name, Label, Values). A group is a list of cell numbers. A relation is relation(Clues, Scope, Form): each of the
% Clues is Kind-Citation, and Form is table(Rows) or alternatives(List), a list of Variables-Goals for the Scope.
% Layout is layout(Grid, Titles, Anchors): see cell_names/6. The network is data: using it runs none of the program.

:- module('$network', [network/2, post_relation/3, domain_of/2]).

:- use_module(library(puzzle/cell_names)).
:- use_module(library(puzzle/model)).
:- use_module(library(puzzle/paths)).
:- use_module(library(puzzle/roles)).
:- use_module(library(puzzle/variants)).
:- use_module(library(clpfd), [(in)/2, fd_dom/2, fd_size/2, label/1, tuples_in/2, all_different/1]).

most_values(5000).
most_alternatives(5000).

% A clue becomes a table if its cells have at most so many combinations, and it allows at most so many.
table_limits(20000, 600).

network(Job, Network) :-
    job_model(Job, Model),
    model_clues(Model, Clues),
    noting_changes(Model, Noting),
    leaving_out(Clues, Off),
    append(Noting, Off, Changes),
    within_job(Job, full, Found, frame(Model, Changes, Found), Outcome, []-_),
    (   Outcome = succeeded(frame(Template, Cells, Groups, Layout))
    ->  aggregate_all(sum(Count), ( member(cell(_, _, Values), Cells), length(Values, Count) ), Total),
        (   Cells == []
        ->  Network = declined(no_cells)
        ;   most_values(Most), Total > Most
        ->  Network = declined(too_large)
        ;   catch(( relations(scene(Job, Noting, Template, Cells), Clues, Relations),
                    Network = network(Cells, Groups, Relations, Layout)
                  ),
                  opaque(Citation),
                  Network = declined(opaque(Citation)))
        )
    ;   Network = declined(rules(Outcome))
    ).

% While the rules run, all_different only notes its group. If it were posted it would solve much of the puzzle unseen.
noting_changes(Model, Changes) :-
    model_items(Model, Items),
    model_program(Model, Program),
    assoc_to_list(Program, Predicates),
    findall(Home-Path,
            (   (   member(item(Number, _, _:Term, _, _), Items), Home = item(Number)
                ;   member(Indicator-predicate(Clauses, _, _, _), Predicates),
                    member(clause(Number, Term, _, _), Clauses),
                    Home = clause(Indicator, Number)
                ),
                part(Term, Path, Part),
                callable(Part),
                functor(Part, Name, Arity, _),
                Arity =< 1,
                memberchk(Name, [all_different, all_distinct])
            ),
            Places),
    maplist(noting_change(Items, Program), Places, Changes).

noting_change(Items, Program, Home-Path, change(Home, Path, put('$network':Noted))) :-
    (   Home = item(Number)
    ->  memberchk(item(Number, _, _:Term, _, _), Items)
    ;   Home = clause(Indicator, Number),
        get_assoc(Indicator, Program, predicate(Clauses, _, _, _)),
        memberchk(clause(Number, Term, _, _), Clauses)
    ),
    once(part(Term, Path, Part)),
    Part =.. [_|Arguments],
    Noted =.. [different|Arguments].

different(Group) :-
    b_getval('$groups', Groups),
    ( Groups == posted -> all_different(Group) ; b_setval('$groups', [Group|Groups]) ).

% Board has the variables that the clues may share. Items are the outline with the Changes.
run_rules(Model, Changes, Items, Board, Groups) :-
    changed_items(Model, Changes, Items),
    model_items(Model, Originals),
    include(has_role([search]), Originals, Searches),
    maplist(item_variables, Searches, Labeled),
    model_answer(Model, Answer),
    Board = Answer-Labeled,
    include(has_role([rule, asked, control]), Items, Rules),
    b_setval('$groups', []),
    call_items(Model, Rules),
    !,
    b_getval('$groups', Backwards),
    reverse(Backwards, Groups),
    b_setval('$groups', posted).

% Links are the variables of the board that the rules give no finite domain.
frame(Model, Changes, frame(Template, Cells, Groups, Layout)) :-
    run_rules(Model, Changes, _, Board, Noted),
    term_variables(Board, Variables),
    partition(is_finite, Variables, Finite, Links),
    copy_term_nat(template(Board, Finite, Links), Template),
    maplist(values(Noted), Finite, Domains),
    maplist(cell_numbers(Finite), Noted, Numbered),
    findall(Group, ( member(Group, Numbered), Group = [_, _|_] ), All),
    list_to_set(All, Groups),
    cell_names(Model, Finite, Noted, Names, Labels, Layout),
    maplist(cell, Names, Labels, Domains, Cells).

cell(Name, Label, Values, cell(Name, Label, Values)).

values(Groups, Variable, Values) :-
    most_values(Most),
    Enough is Most + 1,
    fd_dom(Variable, Domain),
    findall(Value, limit(Enough, ( in(Value, Domain), label([Value]) )), All),
    findall(Taken, ( member(Group, Groups), is_among(Group, Variable), member(Taken, Group), integer(Taken) ), Fixed),
    subtract(All, Fixed, Values).

cell_numbers(Cells, Group, Numbers) :-
    findall(N, ( member(Member, Group), nth1(N, Cells, Cell), Cell == Member ), Numbers).

% Clues that meet in a link say nothing alone, and become one relation.
relations(Scene, Clues, Relations) :-
    maplist(linked(Scene), Clues, Pairs),
    connected(Pairs, Groups),
    convlist(relation(Scene), Groups, Relations).

linked(Scene, Clue, Links-(Clue-Alternatives)) :-
    alternatives(Scene, [Clue], Alternatives),
    findall(N, ( member((Cells-Own)-Goals, Alternatives), touched(Own, Cells-Goals, N) ), Links).

relation(Scene, Group, relation(Cited, Scope, Form)) :-
    pairs_keys_values(Group, Clues, Lists),
    ( Lists = [Whole] -> true ; alternatives(Scene, Clues, Whole) ),
    findall(N, ( member((Cells-Links)-Goals, Whole), touched(Cells, Links-Goals, N) ), Found),
    sort(Found, Scope),
    ( Scope == [] -> Whole == [] ; true ),
    findall(Variables-Goals,
            ( member((Cells-_)-Goals, Whole), maplist(nth1_of(Cells), Scope, Variables) ),
            Alternatives),
    findall(Kind-Citation, member(clue(_, Kind, Citation, _, _, _), Clues), Cited),
    Scene = scene(Job, _, _, All),
    maplist(nth1_of(All), Scope, Own),
    (   within_job(Job, full, Rows, rows(Own, Alternatives, Rows), succeeded(Table), []-_)
    ->  Form = table(Table)
    ;   forall(( member(_-Goals, Alternatives), member(Goal, Goals) ),
               ( Goal = clpfd:_ ; strip_module(Goal, _, dif(_, _)) ))
    ->  Form = alternatives(Alternatives)
    ;   Cited = [_-Citation|_],
        throw(opaque(Citation))
    ).

nth1_of(List, N, Element) :- nth1(N, List, Element).

% The Nth of Terms has a value, is the same as another, or is among the variables of Others.
touched(Terms, Others, N) :-
    term_singletons(Terms-Others, Free),
    nth1(N, Terms, Term),
    \+ is_among(Free, Term).

rows(Cells, Alternatives, Rows) :-
    table_limits(Combinations, Allowed),
    foldl(multiply, Cells, 1, Product),
    Product =< Combinations,
    findall(Row,
            ( maplist(cell_variable, Cells, Row),
              post_relation(alternatives(Alternatives), Row, Helpers),
              label(Row),
              include(is_finite, Helpers, Open),
              once(label(Open))
            ),
            Found),
    sort(Found, Rows),
    length(Rows, Count),
    Count =< Allowed.

multiply(cell(_, _, Values), Before, After) :- length(Values, Count), After is Before * Count.

cell_variable(cell(_, _, Values), Variable) :- domain_of(Values, Variable).

domain_of([First|Values], Variable) :- foldl(united, Values, First, Domain), in(Variable, Domain).

united(Value, Domain, Domain \/ Value).

% Helpers are the variables that the relation brings in.
post_relation(table(Rows), Variables, []) :- ( Variables == [] -> Rows \== [] ; tuples_in([Variables], Rows) ).
post_relation(different, Variables, []) :- clpfd:all_distinct(Variables).
post_relation(alternatives(Alternatives), Variables, Helpers) :-
    member(Alternative, Alternatives),
    copy_term(Alternative, Variables-Goals),
    maplist(call, Goals),
    term_variables(Goals, Helpers).

% Each way in which the Clues hold without the others, as (Cells-Links)-Goals.
alternatives(scene(Job, Noting, Template, Cells), Clues, Alternatives) :-
    job_model(Job, Model),
    model_clues(Model, All),
    exclude(is_among(Clues), All, Others),
    leaving_out(Others, Off),
    append(Off, Noting, Changes),
    most_alternatives(Most),
    Goal = findall(Found, limit(Most, alternative(Model, Changes, Template, Cells, Clues, Found)), List),
    (   within_job(Job, full, List, Goal, succeeded(Alternatives), []-_),
        \+ length(Alternatives, Most)
    ->  true
    ;   Clues = [Clue|_],
        clue_citation(Clue, Citation),
        throw(opaque(Citation))
    ).

% The clue is posted on a copy without constraints. One that comes after the labeling is a test, and gets values.
alternative(Model, Changes, template(Board, Variables, Links), Cells, Clues, Copy-Goals) :-
    run_rules(Model, Changes, Items, Actual, _),
    ( Board = Actual -> true ; throw(other_board) ),
    findall(Number, ( member(clue(_, _, _, _, _, Unit), Clues), member(Number, Unit) ), Numbers),
    include(is_numbered(Numbers), Items, Own),
    maplist(arg(3), Own, Calls),
    copy_term_nat(Variables-Links-Calls, Bare-BareLinks-BareCalls),
    (   Own = [item(First, _, _, _, _)|_],
        member(item(Earlier, search, _, _, _), Items),
        Earlier < First
    ->  term_variables(BareCalls, Used),
        maplist(value_if_used(Used), Cells, Bare)
    ;   true
    ),
    comma_list(Body, [true|BareCalls]),
    call(Body),
    copy_term(Bare-BareLinks, Copy, Goals).

is_numbered(Numbers, item(Number, _, _, _, _)) :- memberchk(Number, Numbers).

value_if_used(Used, cell(_, _, Values), Variable) :-
    ( var(Variable), is_among(Used, Variable) -> member(Variable, Values) ; true ).
