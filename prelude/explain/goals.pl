% What the search for a conflict has to know about goals: the part that each plays in a model, and whether it may be
% trusted when another goal has been left out.

:- module('$goals', [goal_role/3, goal_traits/3, library_class/2, plain_goal/6, is_constraint/1]).

:- use_module(library(explain/kinds)).

% Plain is Goal without the wrappers that do not change whether it holds, such as `Module:`, time/1 and phrase/2.
plain_goal(Goal, Module, Place, Plain, PlainModule, PlainPlace) :-
    (   callable(Goal),
        unwrapped(Goal, Module, Inner, InnerModule, Position)
    ->  '$part_place'(Place, Position, InnerPlace),
        plain_goal(Inner, InnerModule, InnerPlace, Plain, PlainModule, PlainPlace)
    ;   Plain-PlainModule-PlainPlace = Goal-Module-Place
    ).

unwrapped(Module:Goal, _, Goal, Module, 2) :- !, atom(Module).
unwrapped(Goal, Module, Name, Module, 1) :- compound(Goal), compound_name_arity(Goal, Name, 0), !.
unwrapped(Goal, Module, Inner, Module, 1) :-
    '$definition'(Module, Goal, library(_)),
    wrapper(Goal, Inner).

wrapper(time(Goal), Goal) :- callable(Goal).
wrapper(once(Goal), Goal) :- callable(Goal).
wrapper(phrase(Body, List), Goal) :- wrapper(phrase(Body, List, []), Goal).
wrapper(phrase(Body, List, Rest), Goal) :- callable(Body), catch(grammar_goal(Body, List, Rest, Goal), _, fail).
wrapper(Call, Goal) :-
    compound(Call),
    compound_name_arguments(Call, call, [Closure|Extra]),
    callable(Closure),
    catch(extended_goal(Closure, Extra, Goal), _, fail).

% Role is search (labeling), silent (output), naming (it gathers variables), domain, setup, cut or clue.
goal_role(Goal, Module, Role) :- role(Goal, Module, 3, Role).

role(Wrapped, Outer, Depth, Role) :-
    plain_goal(Wrapped, Outer, none, Goal, Module, _),
    '$definition'(Module, Goal, Definition),
    (   Definition = library(_),
        library_role(Goal, Module, Depth, Found)
    ->  Role = Found
    ;   Definition = program(Home, _, _),
        Depth > 0,
        only_body(Home, Goal, Body),
        Less is Depth - 1,
        role(Body, Home, Less, search)
    ->  Role = search
    ;   Role = clue
    ).

only_body(Home, Goal, Body) :-
    predicate_property(Home:Goal, number_of_clauses(1)),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    clause(Home:Head, Body).

library_role(!, _, _, cut).
library_role((First, Second), Module, Depth, Role) :-
    role(First, Module, Depth, FirstRole),
    FirstRole \== clue,
    role(Second, Module, Depth, SecondRole),
    sort([FirstRole, SecondRole], Roles),
    subtract(Roles, [naming, silent, cut], Others),
    ( Others == [] -> Role = naming ; Others = [search], Role = search ).
library_role(maplist(Closure, _), Module, Depth, Role) :-
    callable(Closure),
    catch(extended_goal(Closure, [_], Goal), _, fail),
    role(Goal, Module, Depth, Role),
    memberchk(Role, [search, silent, setup, domain]).
library_role(Goal, _, _, Role) :- library_class(Goal, Role), memberchk(Role, [search, silent]).
library_role('.'(_, Key, _), _, _, naming) :- atomic(Key).
library_role(Left = Right, _, _, Role) :-
    var(Left),
    compound(Right),
    is_frame(Right),
    term_variables(Right, Variables),
    term_singletons(Right, Singles),
    ( same_length(Variables, Singles) -> Role = naming ; Role = setup ).
library_role(Goal, _, _, naming) :- named(Goal, [append/2, append/3, flatten/2, term_variables/2, transpose/2]),
    is_frame(Goal).
library_role(Goal, _, _, domain) :- named(Goal, [(ins)/2, (in)/2, length/2, same_length/2]).
library_role(Goal, _, _, setup) :- named(Goal, [all_different/1, all_distinct/1, permutation/2]).

% A term of variables alone. One that is large holds data.
is_frame(Term) :-
    \+ ( limit(10000, sub_term(Part, Term)), atomic(Part), Part \== [] ).

named(Goal, Indicators) :- functor(Goal, Name, Arity), memberchk(Name/Arity, Indicators).

% How a library goal behaves when one of its variables is unbound only because another goal was left out.
library_class(Goal, Class) :-
    functor(Goal, Name, _, _),
    (   is_constraint(Goal)
    ->  Class = logical
    ;   is_printing(Goal)
    ->  Class = silent
    ;   walks(Goal, Lists)
    ->  Class = walks(Lists)
    ;   class(Found, Names),
        memberchk(Name, Names)
    ->  Class = Found
    ;   Class = other
    ).

is_printing(format(_)).
is_printing(format(_, _)).
is_printing(format(Sink, _, _)) :- \+ compound(Sink).

% It has every answer that it would have with more bound, or else raises an instantiation error.
class(logical, [ =, true, fail, false, dif, unify_with_occurs_check, is, <, >, =<, >=, =:=, =\=, succ, plus, between,
                 numlist, atom_length, string_length, atom_codes, atom_chars, char_code, number_codes, upcase_atom,
                 atom_concat, sub_atom, functor, arg, =.., '.', get_dict, put_dict, :<, >:<
               ]).
% It binds nothing, so leaving it out leaves nothing unbound.
class(test, [ \+, not, forall, \=, ==, \==, @<, @>, @=<, @>=, =@=, \=@=, var, nonvar, atom, number, atomic, compound,
              callable, integer, float, string, is_list, ground, is_set, must_be, assertion
            ]).
% Its last argument is a result, which has no say in what it is.
class(function, [ findall, bagof, setof, aggregate_all, sort, msort, keysort, predsort, include, exclude, subtract,
                  delete, union, intersection, list_to_set, sum_list, sumlist, max_list, min_list, list_to_assoc,
                  get_assoc, put_assoc, atomic_list_concat, split_string
                ]).
class(gathers, [flatten, term_variables]).
class(search, [label, labeling, indomain]).
class(silent, [write, writeln, print, writeq, write_canonical, write_term, nl, tab, put_char, portray_clause, listing,
               print_message, debug, flush_output, halt]).
class(writes, [ assert, asserta, assertz, retract, retractall, abolish, erase, recorda, recordz, flag, set_flag, gensym,
                nb_setval, b_setval, nb_linkval, setarg, nb_setarg, put_attr, set_prolog_flag, op, set_random
              ]).
class(reads, [clause, recorded, get_flag, nb_getval, b_getval, nb_current, get_attr, current_op, current_prolog_flag]).

% It is logical, but has no end of answers unless one of these is a proper list or a length.
walks(member(_, List), [List]).
walks(append(Front, _, Whole), [Front, Whole]).
walks(append(Lists, _), [each(Lists)]).
walks(select(_, List, Rest), [List, Rest]).
walks(select(_, List, _, Other), [List, Other]).
walks(permutation(List, Other), [List, Other]).
walks(reverse(List, _), [List]).
walks(same_length(List, Other), [List, Other]).
walks(nth0(Index, List, _), [Index, List]).
walks(nth1(Index, List, _), [Index, List]).
walks(nth0(Index, List, _, _), [Index, List]).
walks(nth1(Index, List, _, _), [Index, List]).
walks(nextto(_, _, List), [List]).
walks(last(List, _), [List]).
walks(length(List, Length), [List, Length]).
walks(transpose(Rows, _), [each(Rows)]).
walks(pairs_keys_values(Pairs, Keys, Values), [Pairs, Keys, Values]).
walks(pairs_keys(Pairs, Keys), [Pairs, Keys]).
walks(pairs_values(Pairs, Values), [Pairs, Values]).

% Goal only constrains integers.
is_constraint(Goal) :-
    callable(Goal),
    functor(Goal, Name, _, _),
    (   ( Goal = (Left, Right) ; Goal = (Left ; Right) )
    ->  is_constraint(Left),
        is_constraint(Right)
    ;   memberchk(Name, [ #=, #\=, #<, #>, #=<, #>=, #<==>, #==>, #<==, #\/, #/\, #\, in, ins, sum, scalar_product,
                          all_different, all_distinct, element, tuples_in, global_cardinality, circuit, cumulative,
                          serialized, disjoint2, chain, lex_chain, automaton, zcompare
                        ])
    ).

% Traits has `impure` unless all that Goal may call is logical, and reads(Key) or writes(Key) for each dynamic
%   predicate or other store that it may use. A Key that is not known is `any`.
goal_traits(Goal, Module, Traits) :-
    (   '$definition'(Module, Goal, library(_)),
        library_class(Goal, walks(_))
    ->  Traits = [impure]
    ;   empty_assoc(Seen),
        phrase(traits([Module:Goal], Seen), Found),
        sort(Found, Traits)
    ).

traits([], _) --> [].
traits([Qualified|Rest], Seen) -->
    ( { strip_module(Qualified, _, Written), subsumes_term(once(_), Written) } -> [impure] ; [] ),
    { plain_goal(Qualified, user, none, Goal, Module, _), '$definition'(Module, Goal, Definition) },
    (   { Definition = library(Modes) }
    ->  library_traits(Goal, Module, Modes, Called),
        { Now = Seen }
    ;   { Definition = program(Home, Neck, _) }
    ->  { functor(Goal, Name, Arity) },
        (   { get_assoc(Home:Name/Arity, Seen, _) }
        ->  { Called = [], Now = Seen }
        ;   { put_assoc(Home:Name/Arity, Seen, true, Now), functor(Head, Name, Arity) },
            program_traits(Home:Head, Neck, Called)
        )
    ;   [impure, reads(any)],
        { Called = [], Now = Seen }
    ),
    { append(Called, Rest, Pending) },
    traits(Pending, Now).

program_traits(Home:Head, Neck, Bodies) -->
    ( { predicate_property(Home:Head, dynamic), store_key(Head, Key) } -> [reads(Key)] ; [] ),
    ( { Neck == (=>) } -> [impure] ; [] ),
    {   predicate_property(Home:Head, number_of_rules(0))
    ->  Bodies = []
    ;   findall(Home:Body, ( clause(Home:Head, Body), Body \== true ), Bodies)
    }.

library_traits((Left, Right), Module, _, [Module:Left, Module:Right]) --> !.
library_traits((Left ; Right), Module, _, [Module:Left, Module:Right]) --> !.
library_traits((If -> Then), Module, _, [Module:If, Module:Then]) --> !, [impure].
library_traits((If *-> Then), Module, _, [Module:If, Module:Then]) --> !, [impure].
library_traits(\+ Goal, Module, _, [Module:Goal]) --> !, [impure].
library_traits(Goal, Module, Modes, Called) -->
    { Goal =.. [Name|Arguments], library_class(Goal, Class) },
    (   { Name == (>>), Arguments = [_, Body|_] }
    ->  { Called = [Module:Body] }
    ;   { Modes == [] }
    ->  { Called = [] }
    ;   { foldl(called(Module), Modes, Arguments, Called, []) }
    ),
    class_traits(Class, Goal).

called(Module, Mode, Argument) -->
    (   { Mode == (^), nonvar(Argument), Argument = _^Goal }
    ->  called(Module, Mode, Goal)
    ;   { ( Mode == (^) -> Count = 0 ; integer(Mode), Count = Mode ), length(Extra, Count) }
    ->  { catch(extended_goal(Argument, Extra, Goal), _, true) },
        [Module:Goal]
    ;   []
    ).

class_traits(logical, _) --> !.
class_traits(silent, _) --> !.
class_traits(walks(_), _) --> !.
class_traits(writes, Goal) --> !,
    { store(Goal, Key), functor(Goal, Name, _) },
    [impure, writes(Key)],
    ( { memberchk(Name, [retract, flag, gensym]) } -> [reads(Key)] ; [] ).
class_traits(reads, Goal) --> !, { store(Goal, Key) }, [impure, reads(Key)].
class_traits(_, _) --> [impure].

store(Goal, Key) :-
    Goal =.. [Name|Arguments],
    (   memberchk(Name, [op, set_prolog_flag, set_random, current_op, current_prolog_flag])
    ->  Key = settings
    ;   \+ memberchk(Name, [abolish, erase, setarg, nb_setarg, put_attr, get_attr]),
        Arguments = [Store|_]
    ->  store_key(Store, Key)
    ;   Key = any
    ).

store_key(Store, Key) :-
    (   \+ callable(Store)
    ->  Key = any
    ;   ( Store = _:Inner ; Store = (Inner :- _) )
    ->  store_key(Inner, Key)
    ;   functor(Store, Name, Arity, _),
        Key = Name/Arity
    ).
