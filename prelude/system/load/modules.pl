% Where a module looks for predicates, and what is known of a source file.

:- module('$modules', [default_module/2, set_module/1, require/1, exists_source/2, source_file_property/2]).

:- meta_predicate set_module(:), require(:).

%!  default_module(+Module, -Default) is multi.
%   Default is Module, or one that it looks in, directly or not, for what it does not define.
default_module(Module, Default) :-
    must_be(atom, Module),
    defaults(Module, [], Reversed),
    reverse(Reversed, Defaults),
    ( var(Default) -> member(Default, Defaults) ; memberchk(Default, Defaults) ).

defaults(Module, Seen0, Seen) :-
    (   memberchk(Module, Seen0)
    ->  Seen = Seen0
    ;   findall(Default, import_module(Module, Default), Defaults),
        foldl(defaults, Defaults, [Module|Seen0], Seen)
    ).

%!  set_module(:Property) is det.
%   With base(Default), the module looks only in Default for what it does not define.
set_module(Module:Property) :-
    must_be(nonvar, Property),
    (   Property = base(Base)
    ->  add_import_module(Module, Base, start),
        forall(( import_module(Module, Old), Old \== Base ), delete_import_module(Module, Old))
    ;   compound(Property)
    ->  domain_error(module_property, Property)
    ;   type_error(module_property, Property)
    ).

%!  require(:Indicators) is det.
%   Reports each of these predicates that is neither defined nor in a library.
require(Module:Indicators) :-
    must_be(ground, Indicators),
    ( is_list(Indicators) -> List = Indicators ; comma_list(Indicators, List) ),
    forall(( member(Indicator, List), pi_head(Indicator, Head), \+ predicate_property(Module:Head, defined) ),
           print_message(error, error(existence_error(procedure, Indicator), _))).

%!  exists_source(+Spec, -Path) is semidet.
%   Spec names the file Path, which can be loaded. A built-in library has no file, and is its own Path.
exists_source(Spec, Path) :-
    (   subsumes_term(library(_), Spec),
        Spec = library(Name),
        '$is_library'(Name)
    ->  Path = Spec
    ;   absolute_file_name(Spec, Path, [file_type(prolog), access(read), file_errors(fail)])
    ).

%!  source_file_property(?File, ?Property) is nondet.
%   The loaded File has Property: source(file), module(Module), or modified(Time) unless it has changed since.
source_file_property(File, Property) :-
    '$loaded'(File, Module, _, State),
    findall(Found, file_property(File, Module, State, Found), Properties),
    ( var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ).

file_property(File, _, State, modified(Time)) :- State \== changed, exists_file(File), time_file(File, Time).
file_property(File, _, _, source(file)) :- exists_file(File).
file_property(_, Module, _, module(Module)) :- Module \== [].
