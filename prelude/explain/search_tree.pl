% Draws the search for a goal as a tree: a node for each goal that is selected, a branch for each way to go on.
%
% The observer's state is drawing(Parent, Edge, Naming, Limits, Room). The first three follow backtracking: where the
% next node hangs, and what the variables are called. Room is `open` until the cap of nodes is reached, enough answers
% are found or a loop is met. From then on every step fails, so backtracking visits the choices that are still open
% and marks them. The choices that it never comes back to were cut.

:- module('$search_tree', [search_tree/2, search_tree/3, '$draw_query'/2, '$query_tree'/3]).

:- use_module(library(explain/interpreter)).
:- use_module(library(explain/json)).
:- use_module(library(explain/kinds)).
:- use_module(library(explain/naming)).
:- use_module(library(explain/query)).
:- use_module(library(explain/sandbox)).
:- use_module(library(explain/step)).
:- use_module(library(explain/values)).

:- meta_predicate search_tree(0, +), search_tree(0, +, +).

% Of the clauses that a cut removes from one call, this many are drawn.
most_pending(4).

% A goal that repeats one of this many callers is a loop, unless the whole search ends within this many inferences.
callers_compared(200).
patience(20_000_000).

%!  search_tree(:Goal, +File) is det.
%   Writes the search tree of Goal to File as SVG. Goal runs as in why/1, so it changes nothing.
search_tree(Goal, File) :- search_tree(Goal, File, []).

%!  search_tree(:Goal, +File, +Options) is det.
%   Like search_tree/2. The search stops at nodes(Count), 300 by default, or after answers(Count). With
%   fold(false), a tree that is too large for a screen is drawn whole.
search_tree(Goal, File, Options) :-
    '$must_be_goal'(Goal),
    as_typed(Goal, 1, Place, Names),
    draw(Goal, Place, Names, File, Options, _).

% Draws the current query, for `--tree`. Answers is a limit, or 0. A loop is thrown as '$loops'(Answers, Goal).
'$draw_query'(File, Answers) :-
    query_goal(current, Goal, Place, Names),
    ( Answers =:= 0 -> Options = [] ; Options = [answers(Answers)] ),
    draw(Goal, Place, Names, File, Options, room(Room, _, Found)),
    ( Room = looping(Repeated) -> throw('$loops'(Found, Repeated)) ; true ).

% The picture of the current query as a term, as text and as JSON, for the Rust interface.
'$query_tree'(search_tree(Svg), Svg, Json) :-
    query_goal(current, Goal, Place, Names),
    picture(Goal, Place, Names, [], Svg, _),
    with_output_to(string(Json), write_json(object([svg-Svg]))).

draw(Goal, Place, Names, File, Options, Room) :-
    picture(Goal, Place, Names, Options, Svg, Room),
    setup_call_cleanup(open(File, write, Stream, [encoding(utf8)]), write(Stream, Svg), close(Stream)).

picture(Goal, Place, Names, Options, Svg, room(Room, Last, Answers)) :-
    option(nodes(Cap), Options, 300),
    must_be(between(1, 100000), Cap),
    option(answers(Wanted), Options, Cap),
    must_be(positive_integer, Wanted),
    option(fold(Fold), Options, true),
    must_be(boolean, Fold),
    strip_module(Goal, Module, Plain),
    goal_text(Plain, Module, Names, 100, Query),
    format(string(Title), "?- ~s.", [Query]),
    callers_compared(Callers),
    record(Goal, Place, Names, limits(Cap, Wanted, Callers), First),
    (   First = _-room(looping(_), _, _),
        comes_to_an_end(Goal, Options)
    ->  record(Goal, Place, Names, limits(Cap, Wanted, 0), Outcome-room(Room, Last, Answers))
    ;   First = Outcome-room(Room, Last, Answers)
    ),
    (   Outcome == failed
    ->  Untried = cut
    ;   Untried = unexplored,
        stop_text(Outcome, Text),
        '$tree_node'(Last, "", Text, error, _)
    ),
    ending(Outcome, Room, Cap, Ending),
    ( Answers =:= 1 -> Noun = answer ; Noun = answers ),
    format(string(Note), "~D ~w. ~s", [Answers, Noun, Ending]),
    '$tree_svg'(Title, Note, Untried, Fold, Svg).

record(Goal, Place, Names, Limits, Outcome-Room) :-
    duplicate_term(room(open, 0, 0), Notes),
    new_naming(Names, Naming),
    try([], search(Goal, Place, Names, drawing(none, "", Naming, Limits, Notes)), 200_000_000, Outcome, Notes, Room).

% A cut, a limit on answers or a change to the database can end a search that repeats a goal.
comes_to_an_end(Goal, Options) :-
    option(answers(Wanted), Options, infinite),
    patience(Budget),
    try([], forall(limit(Wanted, Goal), true), Budget, Outcome),
    Outcome \== spent,
    Outcome \= raised(error(resource_error(_), _)).

stop_text(raised(Ball), Text) :-
    ( Ball = error(Formal, _) -> true ; Formal = Ball ),
    '$show'(Formal, user, [], 48, Text).
stop_text(halted(_), "halt").
stop_text(spent, "took too long").
stop_text(refused(Effect), Text) :- format(string(Text), "needs ~q", [Effect]).

ending(failed, looping(Goal), _, Text) :- !,
    format(string(Text), "The search loops: ~s calls itself with the same arguments.", [Goal]).
ending(failed, Room, Cap, Text) :- !,
    memberchk(Room-Format, [ open-"The whole search, within the cap of ~D nodes.",
                             full-"The search was stopped at the cap of ~D nodes.",
                             satisfied-"No more were asked for. The cap is ~D nodes."
                           ]),
    format(string(Text), Format, [Cap]).
ending(_, _, Cap, Text) :- format(string(Text), "The search ended early. The cap is ~D nodes.", [Cap]).

search(Goal, Place, Names, Drawing) :-
    strip_module(Goal, Module, _),
    include(is_open_name, Names, Asked),
    run_observed(Goal, Place, Names, observe(Drawing), _),
    bindings_text(Asked, Module, Drawing, 60, Bindings),
    ( Bindings == "" -> Label = "true" ; Label = Bindings ),
    node(Drawing, Label, success, _),
    Drawing = drawing(_, _, _, limits(_, Wanted, _), Room),
    arg(3, Room, Before),
    Answers is Before + 1,
    nb_setarg(3, Room, Answers),
    ( Answers >= Wanted, arg(1, Room, open) -> nb_setarg(1, Room, satisfied) ; true ),
    fail.

is_open_name(Name = Value) :- var(Value), \+ sub_atom(Name, 0, _, _, '_').

% Adds a node and moves on to it. When there is no room, marks the branch as unexplored and fails.
node(Drawing, Label, Kind, Id) :-
    Drawing = drawing(Parent, Edge, _, limits(Cap, _, _), Room),
    (   arg(1, Room, open)
    ->  '$tree_node'(Parent, Edge, Label, Kind, Id),
        nb_setarg(2, Room, Id),
        ( Id + 1 >= Cap -> nb_setarg(1, Room, full) ; true ),
        hang(Drawing, Id, "")
    ;   '$tree_node'(Parent, Edge, "...", unexplored, _),
        fail
    ).

has_room(drawing(_, _, _, _, room(open, _, _))).

hang(Drawing, Parent, Edge) :- setarg(1, Drawing, Parent), setarg(2, Drawing, Edge).

% Takes one of a node's branches, with Others still to come. With no room left, it stands for all of them.
branch(Drawing, Id, Choice, Edge, Others) :-
    hang(Drawing, Id, Edge),
    (   has_room(Drawing)
    ->  '$tree_pending'(Id, Others)
    ;   '$tree_pending'(Id, []),
        prolog_cut_to(Choice),
        node(Drawing, "", goal, _)
    ).

observe(_, Step) :- step_kind(Step, closure(_)), !, step_into(Step).
observe(Drawing, Step) :-
    step_kind(Step, Kind),
    step_goal(Step, Goal),
    step_names(Step, Written),
    learn_names(Drawing, Goal, Written),
    label(Kind, Goal, Step, Drawing, Label),
    call_node(Step, Drawing, Label, Id),
    term_variables(Goal, Variables),
    names(Drawing, Names),
    include(names_one_of(Variables), Names, Open),
    prolog_current_choice(Choice),
    expand(Kind, Step, at(Drawing, Id, Choice, Open)).

% Adds the node of a step. If the step repeats a call that it is a part of, the search stops there.
call_node(Step, Drawing, Label, Id) :-
    Drawing = drawing(_, _, _, limits(_, _, Callers), Room),
    step_goal(Step, Goal),
    step_kind(Step, Kind),
    (   ( Kind \= program(_, _, _) ; Callers =:= 0 ; \+ has_room(Drawing) )
    ->  node(Drawing, Label, goal, Id)
    ;   repeated_call(Step, Kind-Goal, Callers, Earlier)
    ->  node(Drawing, Label, loop, Id),
        '$tree_loop'(Id, Earlier),
        nb_setarg(1, Room, looping(Label)),
        fail
    ;   node(Drawing, Label, goal, Id),
        copy_term(Kind-Goal, Call),
        step_note(Step, called(Call, Id))
    ).

repeated_call(Step, Call, Callers, Id) :-
    Callers > 0,
    step_parent(Step, Parent),
    step_note(Parent, Note),
    (   nonvar(Note),
        Note = called(Earlier, Id),
        Earlier =@= Call
    ->  true
    ;   Fewer is Callers - 1,
        repeated_call(Parent, Call, Fewer, Id)
    ).

learn_names(Drawing, Term, Written) :-
    arg(3, Drawing, Before),
    name_variables(Term, Written, Before, After),
    setarg(3, Drawing, After).

names(Drawing, Names) :- arg(3, Drawing, Naming), naming_names(Naming, Names).

text(Step, Drawing, Term, Width, Text) :-
    step_module(Step, Module),
    names(Drawing, Names),
    goal_text(Term, Module, Names, Width, Text).

label(Kind, Goal, Step, Drawing, Label) :-
    (   ( Kind = if(part(If, _), _, _) ; Kind = soft(part(If, _), _, _) )
    ->  text(Step, Drawing, If, 36, Condition),
        format(string(Label), "~s -> ...", [Condition])
    ;   text(Step, Drawing, Goal, 44, Label)
    ).

names_one_of(Variables, _ = Value) :- var(Value), member(Variable, Variables), Variable == Value, !.

expand(cut, Step, _) :- step_into(Step).
expand(or(Left, Right), Step, at(Drawing, Id, Choice, _)) :-
    (   branch(Drawing, Id, Choice, "either", ["or"]),
        run_branch(Step, Left)
    ;   branch(Drawing, Id, Choice, "or", []),
        run_branch(Step, Right)
    ).
expand(if(If, Then, Else), Step, At) :-
    ( condition(If, Else, Step, At) -> run_branch(Step, Then) ; otherwise(Else, Step, At) ).
expand(soft(If, Then, Else), Step, At) :-
    ( condition(If, Else, Step, At) *-> run_branch(Step, Then) ; otherwise(Else, Step, At) ).
expand(program(Home, Neck, Modes), Step, At) :-
    step_goal(Step, Goal),
    At = at(Drawing, _, _, _),
    most_pending(Most),
    arg(4, Drawing, limits(Cap, _, _)),
    Enough is Cap + Most,
    findall(Reference, limit(Enough, matching(Neck, Home:Goal, Reference)), References),
    try_clauses(program(Home, Neck, Modes), Step, clause_branch(Step, At, References)).
expand(meta(_), Step, At) :-
    step_goal(Step, Goal),
    ( is_transparent(Goal) -> step_into(Step) ; answers(Step, At) ).
expand(negation, Step, At) :- answers(Step, At).
expand(tabled, Step, At) :- answers(Step, At).
expand(library, Step, At) :-
    (   labeling_plan(Step, Variables, Selection, Order)
    ->  choices(Variables, Selection, Order, Step, At)
    ;   answers(Step, At)
    ).

condition(If, Else, Step, at(Drawing, Id, Choice, _)) :-
    ( Else == none -> Others = [] ; Others = ["else"] ),
    ( has_room(Drawing) -> branch(Drawing, Id, Choice, "if", Others) ; true ),
    run_condition(Step, If).

otherwise(Else, Step, at(Drawing, Id, Choice, _)) :-
    Else \== none,
    branch(Drawing, Id, Choice, "else", []),
    run_branch(Step, Else).

matching(:-, Goal, Reference) :- clause(Goal, _, Reference).
matching(=>, Goal, Reference) :- copy_term_nat(Goal, Copy), clause(Copy, _, Reference), Copy =@= Goal.

clause_branch(Step, At, References, Reference) :-
    At = at(Drawing, Id, Choice, _),
    most_pending(Most),
    ( append(_, [Reference|Later], References) -> true ; Later = [] ),
    findall(Edge, limit(Most, ( member(Other, Later), clause_edge(Other, Edge) )), Edges),
    ( nth0(Most, Later, _) -> append(Edges, ["and more"], Others) ; Others = Edges ),
    clause_edge(Reference, Line),
    step_goal(Step, Goal),
    ( clause_parts(Reference, Goal, _, _, _, Written) -> learn_names(Drawing, Goal, Written) ; true ),
    new_bindings(Step, At, Bindings),
    ( Bindings == "" -> Taken = Line ; format(string(Taken), "~s: ~s", [Line, Bindings]) ),
    branch(Drawing, Id, Choice, Taken, Others).

clause_edge(Reference, Edge) :-
    ( clause_property(Reference, line_count(Line)) -> format(string(Edge), "line ~d", [Line]) ; Edge = "clause" ).

answers(Step, At) :-
    At = at(Drawing, Id, Choice, _),
    (   prolog_current_choice(Before),
        step_over(Step),
        prolog_current_choice(After),
        ( After == Before -> Others = [] ; Others = ["more answers"] ),
        new_bindings(Step, At, Bindings),
        branch(Drawing, Id, Choice, Bindings, Others)
    ;   '$tree_pending'(Id, []),
        fail
    ).

new_bindings(Step, at(Drawing, _, _, Open), Text) :-
    step_module(Step, Module),
    bindings_text(Open, Module, Drawing, 36, Text).

bindings_text(Open, Module, Drawing, Width, Text) :-
    names(Drawing, Names),
    convlist(binding, Open, Bindings),
    (   Bindings == []
    ->  Text = ""
    ;   comma_list(Conjunction, Bindings),
        '$show'(Conjunction, Module, Names, Width, Text)
    ).

binding(Name = Value, '$VAR'(Name) = Value) :- nonvar(Value).

% The labelings whose choices can be followed one by one. Any other has a branch for each of its answers.
labeling_plan(Step, Variables, Selection, Order) :-
    step_goal(Step, Goal),
    step_module(Step, Module),
    (   Goal = label(Variables), Options = []
    ;   Goal = labeling(Options, Variables)
    ;   Goal = indomain(Variable), Options-Variables = []-[Variable]
    ),
    predicate_property(Module:Goal, implementation_module(clpfd)),
    is_list(Variables),
    is_list(Options),
    ground(Options),
    forall(member(Each, Variables), ( integer(Each) ; var(Each), clpfd:fd_size(Each, Size), integer(Size) )),
    subtract(Options, [step, up, down], Selections),
    ( Selections == [] -> Selection = leftmost ; Selections = [Selection] ),
    memberchk(Selection, [leftmost, ff, min, max]),
    ( memberchk(down, Options) -> Order = fd_sup ; Order = fd_inf ),
    !.

choices(Variables, Selection, Order, Step, At) :-
    (   chosen(Selection, Variables, Variable)
    ->  values(Variable, Variables, Selection, Order, Step, At)
    ;   true
    ).

chosen(Selection, Variables, Variable) :-
    include(var, Variables, Open),
    map_list_to_pairs(rank(Selection), Open, Ranked),
    keysort(Ranked, [_-Variable|_]).

rank(leftmost, _, 0).
rank(ff, Variable, Size) :- clpfd:fd_size(Variable, Size).
rank(min, Variable, Least) :- clpfd:fd_inf(Variable, Least).
rank(max, Variable, Rank) :- clpfd:fd_sup(Variable, Greatest), Rank is -Greatest.

% Each value is a branch. Ruling one out may fix other variables, so the variable is chosen anew, as labeling does.
values(Variable, Variables, Selection, Order, Step, At) :-
    At = at(Drawing, Id, Choice, _),
    call(clpfd:Order, Variable, Value),
    variable_text(Step, Drawing, Variable, Variables, Name),
    format(string(Edge), "~s = ~d", [Name, Value]),
    (   findall(Variable, ( clpfd: #\=(Variable, Value), integer(Variable) ), [Last])
    ->  format(string(Other), "~s = ~d", [Name, Last])
    ;   format(string(Other), "~s #\\= ~d", [Name, Value])
    ),
    (   branch(Drawing, Id, Choice, Edge, [Other]),
        settle(Variable = Value, Variables, Selection, Order, Step, Drawing)
    ;   '$tree_pending'(Id, []),
        clpfd: #\=(Variable, Value),
        chosen(Selection, Variables, Next),
        ( Next == Variable ; Selection \== leftmost )
    ->  values(Next, Variables, Selection, Order, Step, At)
    ;   branch(Drawing, Id, Choice, Other, []),
        settle(clpfd: #\=(Variable, Value), Variables, Selection, Order, Step, Drawing)
    ).

% A variable with no name goes by its position in the list.
variable_text(Step, Drawing, Variable, Variables, Text) :-
    text(Step, Drawing, Variable, 30, Name),
    (   Name == "_",
        nth1(Position, Variables, Each),
        Each == Variable
    ->  format(string(Text), "no. ~d", [Position])
    ;   Text = Name
    ).

% Makes a choice, and draws what is left to label.
settle(Decision, Variables, Selection, Order, Step, Drawing) :-
    (   call(Decision)
    *-> (   ground(Variables)
        ->  true
        ;   text(Step, Drawing, label(Variables), 44, Label),
            node(Drawing, Label, goal, Id),
            prolog_current_choice(Choice),
            choices(Variables, Selection, Order, Step, at(Drawing, Id, Choice, []))
        )
    ;   node(Drawing, "no values left", goal, _),
        fail
    ).
