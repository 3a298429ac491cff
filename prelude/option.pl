% Lists of options, each written Name(Value) or Name = Value. A dict may stand for such a list.

:- module(swi_option,
          [ option/2, option/3, select_option/3, select_option/4, merge_options/3, meta_options/3, dict_options/2
          ]).

:- meta_predicate meta_options(1, :, -).

%!  option(?Option, +Options) is semidet.
%   Option unifies with the first option of its name in Options.
option(Option, Options) :-
    must_be_options(Options),
    first_named(Option, Options, Found),
    Option = Found.

must_be_options(Options) :-
    ( is_dict(Options) -> true ; must_be(list, Options) ).

first_named(Option, Options, Found) :-
    is_dict(Options),
    !,
    functor(Option, Name, 1),
    get_dict(Name, Options, Value),
    Found =.. [Name, Value].
first_named(Option, Options, Found) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   memberchk(Found, Options)
    ->  true
    ;   Arity =:= 1,
        arg(1, Found, Value),
        memberchk(Name = Value, Options)
    ).

%!  option(?Option, +Options, +Default) is semidet.
%   Like option/2, but the value is Default if Options has no option of that name.
option(Option, Options, Default) :-
    must_be_options(Options),
    (   first_named(Option, Options, Found)
    ->  Option = Found
    ;   arg(1, Option, Default)
    ).

%!  select_option(?Option, +Options, -Others) is semidet.
%   Like option/2, and Others is Options without that option.
select_option(Option, Options, Others) :-
    must_be_options(Options),
    take_named(Option, Options, Found, Rest),
    Option = Found,
    Others = Rest.

take_named(Option, Options, Found, Rest) :-
    is_dict(Options),
    !,
    functor(Option, Name, 1),
    del_dict(Name, Options, Value, Rest),
    Found =.. [Name, Value].
take_named(Option, Options, Found, Rest) :-
    functor(Option, Name, Arity),
    functor(Found, Name, Arity),
    (   selectchk(Found, Options, Rest)
    ->  true
    ;   Arity =:= 1,
        arg(1, Found, Value),
        selectchk(Name = Value, Options, Rest)
    ).

%!  select_option(?Option, +Options, -Others, +Default) is semidet.
%   Like select_option/3, but the value is Default if Options has no option of that name.
select_option(Option, Options, Others, Default) :-
    must_be_options(Options),
    (   take_named(Option, Options, Found, Rest)
    ->  Option = Found,
        Others = Rest
    ;   arg(1, Option, Default),
        Others = Options
    ).

%!  merge_options(+New, +Old, -Merged) is det.
%   Merged holds the options of New, and those of Old whose names New lacks.
merge_options(New, Old, Merged) :-
    as_compounds(New, NewOptions),
    as_compounds(Old, OldOptions),
    (   NewOptions == []
    ->  Merged = OldOptions
    ;   OldOptions == []
    ->  Merged = NewOptions
    ;   exclude(is_named_in(NewOptions), OldOptions, Kept),
        append(NewOptions, Kept, All),
        sort(All, Merged)
    ).

as_compounds(Options, Compounds) :-
    (   is_dict(Options)
    ->  dict_pairs(Options, _, Pairs),
        maplist(pair_option, Pairs, Compounds)
    ;   maplist(as_compound, Options, Compounds)
    ).

pair_option(Name-Value, Option) :- Option =.. [Name, Value].

as_compound(Option, Compound) :-
    (   Option = (Name = Value)
    ->  Compound =.. [Name, Value]
    ;   Compound = Option
    ).

is_named_in(Options, Option) :-
    \+ \+ first_named(Option, Options, _).

%!  meta_options(:IsMeta, :Options0, -Options) is det.
%   Options is Options0 with a module on the value of each option whose name satisfies IsMeta.
meta_options(IsMeta, Qualified, Options) :-
    strip_module(Qualified, Module, Options0),
    (   is_dict(Options0, Tag)
    ->  as_compounds(Options0, List0),
        maplist(qualify(IsMeta, Module), List0, List),
        dict_create(Options, Tag, List)
    ;   maplist(qualify(IsMeta, Module), Options0, Options)
    ).

qualify(IsMeta, Module, Option0, Option) :-
    (   (   Option0 = (Name = Value0)
        ->  Option = (Name = Value)
        ;   Option0 =.. [Name, Value0],
            Option =.. [Name, Value]
        ),
        call(IsMeta, Name)
    ->  strip_module(Module:Value0, Home, Plain),
        Value = Home:Plain
    ;   Option = Option0
    ).

%!  dict_options(?Dict, ?Options) is det.
%   Converts between a dict and a list of options. Of two options with one name, the first counts.
dict_options(Dict, Options) :-
    (   nonvar(Dict)
    ->  must_be(dict, Dict),
        as_compounds(Dict, Options)
    ;   must_be(list, Options),
        maplist(option_pair, Options, Pairs),
        sort(1, @<, Pairs, Firsts),
        dict_pairs(Dict, _, Firsts)
    ).

option_pair(Option, Pair) :-
    ( as_compound(Option, Compound), pair_option(Pair, Compound) -> true ; domain_error(option, Option) ).
