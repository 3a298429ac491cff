% Regular expressions in the syntax of Perl and PCRE.
%
% A Regex is a text or the result of re_compile/3, alone or as Regex/Flags. The flags are letters: i (caseless),
% m (multiline), s (dotall), x (extended), and a, r or t to capture atoms, Start-Length ranges or terms.

:- module(pcre,
          [ re_match/2, re_match/3, re_matchsub/3, re_matchsub/4, re_foldl/6, re_split/3, re_split/4, re_replace/4,
            re_replace/5, re_compile/3, re_flush/0, re_config/1
          ]).

:- meta_predicate re_foldl(3, +, +, ?, ?, +).

%!  re_match(+Regex, +Text) is semidet.
%   Regex matches somewhere in Text.
re_match(Regex, Text) :- '$re_match'(Regex, Text, []).

%!  re_match(+Regex, +Text, +Options) is semidet.
%   Takes start/1, anchored/1, bol/1, eol/1, empty/1, empty_atstart/1 and the options of re_compile/3.
re_match(Regex, Text, Options) :- '$re_match'(Regex, Text, Options).

%!  re_matchsub(+Regex, +Text, -Match) is semidet.
%   Match is a dict of what the groups capture, by name or number. A name may end in a type: _I, _F, _N, _T, _A, _S or _R.
re_matchsub(Regex, Text, Match) :- '$re_matches'(Regex, Text, [], 1, [Match]).

%!  re_matchsub(+Regex, +Text, -Match, +Options) is semidet.
%   Like re_matchsub/3, with the options of re_match/3.
re_matchsub(Regex, Text, Match, Options) :- '$re_matches'(Regex, Text, Options, 1, [Match]).

%!  re_foldl(:Step, +Regex, +Text, ?Start, ?End, +Options) is semidet.
%   Folds call(Step, Match, Before, After) over the matches, each a dict as for re_matchsub/3.
re_foldl(Step, Regex, Text, Start, End, Options) :-
    current_prolog_flag(max_tagged_integer, All),
    '$re_matches'(Regex, Text, Options, All, Matches),
    fold_once(Matches, Step, Start, End).

fold_once([], _, End, End).
fold_once([Match|Matches], Step, Before, End) :-
    call(Step, Match, Before, After),
    !,
    fold_once(Matches, Step, After, End).

%!  re_split(+Regex, +Text, -Parts) is det.
%   Parts are the texts around the matches, with the matches between them. The flag a gives atoms, and n numbers too.
re_split(Regex, Text, Parts) :- '$re_split'(Regex, Text, [], Parts).

%!  re_split(+Regex, +Text, -Parts, +Options) is det.
%   Like re_split/3, with the options of re_match/3.
re_split(Regex, Text, Parts, Options) :- '$re_split'(Regex, Text, Options, Parts).

%!  re_replace(+Regex, +With, +Text, -New) is det.
%   Replaces the first match, or with the flag g each one. In With, $1 and $name stand for groups.
re_replace(Regex, With, Text, New) :- '$re_replace'(Regex, Text, [], With, New).

%!  re_replace(+Regex, +With, +Text, -New, +Options) is det.
%   Like re_replace/4, with the options of re_match/3.
re_replace(Regex, With, Text, New, Options) :- '$re_replace'(Regex, Text, Options, With, New).

%!  re_compile(+Pattern, -Regex, +Options) is det.
%   Takes capture_type/1, caseless/1, multiline/1, dotall/1, extended/1, greedy/1, ucp/1, newline/1 and others of PCRE.
re_compile(Pattern, Regex, Options) :- '$re_compile'(Pattern, Options, Regex).

%!  re_flush is det.
%   Empties the cache of compiled patterns.
re_flush :- '$re_flush'.

%!  re_config(?Property) is nondet.
%   Property describes the matcher, as in matchlimit(Steps) and newline2(lf).
re_config(bsr2(unicode)).
re_config(jit(false)).
re_config(matchlimit(10000000)).
re_config(newline2(lf)).
re_config(unicode(true)).
