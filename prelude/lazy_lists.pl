% Lists whose elements are made when the list is unified with.
%
% The unmade end is a variable with the attribute lazy(Next, Slice). Slice is `none` until the variable is first bound,
% and then keeps the elements, so that backtracking does not make them again.

:- module(lazy_lists,
          [ lazy_list/2, lazy_list/3, lazy_findall/3, lazy_findall/4, lazy_list_materialize/1, lazy_list_length/2,
            lazy_list_iterator/4, lazy_get_codes/4, lazy_read_terms/4, lazy_read_lines/4
          ]).

:- meta_predicate
    lazy_list(2, -), lazy_list(3, +, -), lazy_findall(?, 0, -), lazy_findall(+, ?, 0, -), lazy_list_iterator(0, -, 0, 0).

%!  lazy_list(:Next, -List) is det.
%   List grows by call(Next, Elements, Tail), which ends it by binding Tail to [].
lazy_list(Next, List) :-
    put_attr(List, lazy_lists, lazy(slices(Next), none)).

%!  lazy_list(:Next, +State0, -List) is det.
%   List grows by call(Next, State0, State, Element), and ends when that fails.
lazy_list(Next, State, List) :-
    put_attr(List, lazy_lists, lazy(states(Next, State), none)).

attr_unify_hook(Lazy, Value) :-
    (   Lazy = lazy(Source, none)
    ->  once(slice(Source, Elements0, Tail0, Later0)),
        nb_setarg(2, Lazy, slice(Elements0, Tail0, lazy(Later0, none)))
    ;   true
    ),
    arg(2, Lazy, slice(Elements, Tail, Later)),
    ( var(Tail) -> put_attr(Tail, lazy_lists, Later) ; true ),
    Value = Elements.

slice(slices(Next), Elements, Tail, slices(Next)) :-
    call(Next, Elements, Tail).
slice(states(Next, State0), Elements, Tail, states(Next, State)) :-
    ( call(Next, State0, State, Element) -> Elements = [Element|Tail] ; Elements = [], Tail = [] ).

attribute_goals(List) -->
    { get_attr(List, lazy_lists, lazy(Source, _)) },
    source_goal(Source, List).

source_goal(slices(Next), List) --> [lazy_list(Next, List)].
source_goal(states(Next, State), List) --> [lazy_list(Next, State, List)].

%!  lazy_findall(?Template, :Goal, -List) is det.
%   Like findall/3, but Goal runs only as far as List is used. It has global variables of its own.
lazy_findall(Template, Goal, List) :-
    lazy_findall(1, Template, Goal, List).

%!  lazy_findall(+Count, ?Template, :Goal, -List) is det.
%   Like lazy_findall/3, finding Count answers at a time.
lazy_findall(Count, Template, Goal, List) :-
    must_be(positive_integer, Count),
    '$new_generator'(Template, Goal, Generator),
    lazy_list(next_answers(Count, Generator), List).

next_answers(Count, Generator, List, Tail) :-
    (   Count =:= 0
    ->  List = Tail
    ;   '$next_answer'(Generator, Answer)
    ->  List = [Answer|More],
        Left is Count - 1,
        next_answers(Left, Generator, More, Tail)
    ;   List = [], Tail = []
    ).

%!  lazy_list_materialize(?List) is det.
%   Makes all the elements of List.
lazy_list_materialize(List) :-
    lazy_list_length(List, _).

%!  lazy_list_length(+List, -Length) is det.
%   Length is that of List, whose elements are all made.
lazy_list_length(List, Length) :-
    length_from(List, 0, Length).

length_from(List, Count, Length) :-
    (   var(List), \+ attvar(List)
    ->  instantiation_error(List)
    ;   List = [_|Rest]
    ->  Next is Count + 1,
        length_from(Rest, Next, Length)
    ;   List = []
    ->  Length = Count
    ;   type_error(list, List)
    ).

%!  lazy_list_iterator(:Iterator, -Element, :Next, :AtEnd) is det.
%   As a directive, defines Iterator with two more arguments for lazy_list/2: Next gives an Element, unless AtEnd holds.
lazy_list_iterator(_:Iterator, Element, Next, AtEnd) :-
    Iterator =.. Parts0,
    append(Parts0, [List, Tail], Parts),
    Head =.. Parts,
    compile_aux_clauses([(Head :- Next, ( AtEnd -> List = [], Tail = [] ; List = [Element|Tail] ))]).

%!  lazy_get_codes(+Stream, +Count, -List, -Tail) is det.
%   For lazy_list/2: reads up to Count codes from Stream.
lazy_get_codes(Stream, Count, List, Tail) :-
    read_some(Count, get_code(Stream), -1, List, Tail).

%!  lazy_read_terms(+Stream, +Options, -List, -Tail) is det.
%   For lazy_list/2: reads chunk(Count) terms from Stream, with the other Options of read_term/3.
lazy_read_terms(Stream, Options, List, Tail) :-
    select_option(chunk(Count), Options, Reading, 10),
    read_some(Count, next_term(Stream, Reading), end_of_file, List, Tail).

next_term(Stream, Options, Term) :-
    copy_term(Options, Fresh),
    read_term(Stream, Term, Fresh).

%!  lazy_read_lines(+Stream, +Options, -List, -Tail) is det.
%   For lazy_list/2: reads chunk(Count) lines from Stream, as(string), as(atom), as(codes) or as(chars).
lazy_read_lines(Stream, Options, List, Tail) :-
    option(chunk(Count), Options, 10),
    option(as(Type), Options, string),
    must_be(oneof([atom, string, codes, chars]), Type),
    read_some(Count, next_line(Stream, Type), -1, List, Tail).

next_line(Stream, Type, Line) :-
    read_line_to_string(Stream, Text),
    (   Text == end_of_file
    ->  Line = -1
    ;   Sink =.. [Type, Line],
        format(Sink, '~s', [Text])
    ).

read_some(Count, Read, End, List, Tail) :-
    call(Read, Item),
    (   Item == End
    ->  List = [], Tail = []
    ;   List = [Item|More],
        Left is Count - 1,
        ( Left > 0 -> read_some(Left, Read, End, More, Tail) ; More = Tail )
    ).
