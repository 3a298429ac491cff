% Grammar rules that repeat other rules or make them optional.

:- module(dcg_high_order,
          [ sequence//2, sequence//3, sequence//5, optional//2, foreach//2, foreach//3
          ]).

:- use_module(library(aggregate), []).

:- meta_predicate
    sequence(3, ?, ?, ?),
    sequence(3, //, ?, ?, ?),
    sequence(//, 3, //, //, ?, ?, ?),
    optional(//, //, ?, ?),
    foreach(0, //, ?, ?),
    foreach(0, //, //, ?, ?).

%!  sequence(:Element, ?List)// is nondet.
%   Element for each member of List: first as many as possible, then fewer.
sequence(Element, List) --> elements(List, Element).

elements([X|Xs], Element) --> call(Element, X), elements(Xs, Element).
elements([], _) --> [].

%!  sequence(:Element, :Separator, ?List)// is nondet.
%   Like sequence//2, with Separator between elements. An element must follow each separator.
sequence(Element, Separator, List) --> separated(List, Element, Separator).

separated(List, Element, Separator) -->
    (   { List = [X|Xs] },
        call(Element, X)
    *-> (   body(Separator), { Xs = [_|_] }
        ->  !,
            separated(Xs, Element, Separator)
        ;   { Xs = [] }
        )
    ;   { List = [] }
    ).

%!  sequence(:Start, :Element, :Separator, :End, ?List)// is semidet.
%   Like sequence//3, between Start and End.
sequence(Start, Element, Separator, End, List) -->
    body(Start),
    separated(List, Element, Separator),
    body(End),
    !.

%!  optional(:Match, :Default)// is det.
%   Match if it applies, and otherwise Default.
optional(Match, Default) -->
    (   body(Match)
    ->  []
    ;   body(Default)
    ->  []
    ).

%!  foreach(:Generator, :Element)// is nondet.
%   Element for each answer of Generator.
foreach(Generator, Element) --> foreach(Generator, Element, []).

%!  foreach(:Generator, :Element, :Separator)// is nondet.
%   Element for each answer of Generator, with Separator between them.
foreach(Generator, Element, Separator) -->
    { aggregate:instances(Generator, Element-Separator, Instances) },
    joined(Instances).

joined([]) --> [].
joined([Element-Separator|Instances]) -->
    body(Element),
    (   { Instances == [] }
    ->  []
    ;   body(Separator),
        joined(Instances)
    ).

body(Body, Input, Rest) :-
    call_dcg(Body, Input, Rest).
