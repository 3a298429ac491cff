% Programs load this library to have maplist/N and phrase/2,3 expanded at load time.
% Loading it changes nothing here: those calls are left as they are.

:- module(apply_macros,
          [ expand_phrase/2, expand_phrase/4
          ]).

%!  expand_phrase(+Phrase, -Goal) is semidet.
%   Goal does the work of Phrase, a call of phrase/2,3 whose body is known.
expand_phrase(phrase(Body, List), Goal) :-
    expand_phrase(phrase(Body, List, []), Goal).
expand_phrase(phrase(Body, List, Rest), (List = Input, Translated, Left = Rest)) :-
    nonvar(Body),
    dcg_translate_rule((phrase --> Body), (phrase(Input, Left) :- Translated)).

%!  expand_phrase(+Phrase, ?Layout0, -Goal, -Layout) is semidet.
%   Like expand_phrase/2. Layout, the positions of the parts of Goal, is left unknown.
expand_phrase(Phrase, _, Goal, _) :-
    expand_phrase(Phrase, Goal).
