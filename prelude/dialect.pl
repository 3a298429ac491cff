% Programs load this library for expects_dialect/1 and exists_source/1, which are built in.

:- module(prolog_dialect, [source_exports/2]).

%!  source_exports(+Library, ?Indicator) is nondet.
%   The module in Library exports this predicate. It is loaded to find out, and nothing is imported.
source_exports(Spec, Indicator) :-
    exists_source(Spec),
    use_module(Spec, []),
    (   Spec = library(Name), '$is_library'(Name)
    ->  '$locate'(Spec, library(Module))
    ;   exists_source(Spec, File),
        module_property(Module, file(File))
    ),
    module_property(Module, exports(Exports)),
    ( ground(Indicator) -> memberchk(Indicator, Exports) ; member(Indicator, Exports) ).
