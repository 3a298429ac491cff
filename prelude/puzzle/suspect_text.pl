% Suspects as lines of a report, and as JSON.

:- module('$suspect_text', [suspect_lines//2, suspects_json/2, place_json/2, line_list/2, stop_note//1]).

:- use_module(library(explain/lines)).
:- use_module(library(explain/values)).

% A suspect with this share of the best score is shown in full, and one with the second share by its line.
rival_shares(0.5, 0.01).

% Goal is `plain` if an edit need only make the goal hold. Otherwise its answers count.
suspect_lines([First|Others], Goal) -->
    suspect(Goal, First),
    { First = suspect(_, Best, _),
      rival_shares(Near, Far),
      findall(Rival, limit(2, ( member(Rival, Others), has_share(Best * Near, Rival) )), Rivals),
      append(Rivals, Rest, Others),
      findall(Citation,
              limit(5, ( member(Other, Rest), has_share(Best * Far, Other), arg(1, Other, Citation) )),
              Citations)
    },
    ( { Rivals == [] } -> [] ; note(0, "Or:", []), foldl(suspect(Goal), Rivals) ),
    ( { Citations == [] } -> [] ; { line_list(Citations, Lines) }, note(0, "Less likely: ~s.", [Lines]) ),
    !.

has_share(Least, suspect(_, Score, Findings)) :- Score >= Least, \+ maplist(==(blamed), Findings).

% As in "lines 4, 9". Files are named if there are several.
line_list(Citations, Text) :-
    (   Citations = [cite(File, _, _, _, _)|_],
        forall(member(Citation, Citations), arg(1, Citation, File))
    ->  maplist(arg(2), Citations, All),
        list_to_set(All, Parts),
        ( Parts = [_] -> Word = "line " ; Word = "lines " )
    ;   maplist(place_text, Citations, All),
        list_to_set(All, Parts),
        Word = ""
    ),
    atomic_list_concat(Parts, ', ', List),
    string_concat(Word, List, Text).

suspect(Goal, suspect(Citation, _, Findings)) -->
    { arg(4, Citation, Text),
      place_text(Citation, Place),
      comment_words(Citation, Comment),
      sentences(Goal, Findings, Sentences),
      findall(row(2, "", Sentence, none), member(Sentence, Sentences), Rows)
    },
    [row(2, Place, Text, Comment)],
    Rows.

% What is wrong comes first, and then what was tried.
sentences(Goal, Findings, Sentences) :-
    partition(is_trial, Findings, Trials, Reasons),
    ( Trials = [Trial|_], \+ memberchk(reason(unlabeled), Reasons) -> Last = [Trial] ; Last = [] ),
    ( Last = [edit(Kind, _, _, _)] -> Hint = [kind(Kind)] ; Hint = [] ),
    append([Reasons, Hint, Last], Ordered),
    convlist(sentence(Goal), Ordered, Sentences).

is_trial(edit(_, _, _, _)).
is_trial(without(_)).

sentence(Goal, Finding, Sentence) :-
    once(wording(Finding, Goal, Format, Arguments)),
    format(string(Sentence), Format, Arguments).

wording(edit(addition, Text, Answers, _), Goal, "With `~s` added, ~s.", [Text, Outcome]) :-
    outcome(Goal, Answers, Outcome).
wording(edit(_, Text, Answers, _), Goal, "With `~s` ~s.", [Text, Outcome]) :- outcome(Goal, Answers, Outcome).
wording(without(Answers), Goal, "Without it ~s.", [Outcome]) :- outcome(Goal, Answers, Outcome).
wording(comment(names(Said, Written)), _, "Its comment names ~w, but it has ~w.", [Said, Written]).
wording(comment(number(Said, Written)), _, "Its comment says ~w, but it has ~w.", [Said, Written]).
wording(comment(negation), _, "Only one of it and its comment says \"not\".", []).
wording(comment(direction), _, "Its comment has the order the other way round.", []).
wording(kind(constraint), _, "`\\=` fails while its sides could still be equal. `#\\=` waits for their values.", []).
wording(kind(delay), _, "`\\=` fails while its sides could still be equal. `dif/2` waits for their values.", []).
wording(kind(capital), _, "A capital letter makes a variable, which matches anything.", []).
wording(reason(unlabeled), _, "The program ends here without label/1, so it leaves its variables open.", []).
wording(reason(partly_labeled), _, "This leaves some variables of the puzzle open.", []).
wording(reason(holds_twice), _, "It holds in more than one way, so the same answer comes again.", []).
wording(reason(repeats_values), _, "In some answers two of these are equal, which the other groups never are.", []).
wording(reason(undoes(Indicator)), _, "~q undoes the constraints that it posts.", [Indicator]).
wording(reason(copies), _, "findall/3 copies variables, so constraints on its results miss the puzzle.", []).

outcome(plain, _, "the goal holds").
outcome(_, 1, "there is exactly one answer").
outcome(_, several, "there are several answers").

stop_note(whole) --> [].
stop_note(spent) --> note(0, "The search for a mistake took too long, and did not try every edit.", []).
stop_note(interrupted) --> note(0, "The search for a mistake was interrupted.", []).

place_json(cite(File, Line, Text, _, Comment), Members) :-
    ( compound(Comment) -> arg(1, Comment, Words), Rest = [comment-Words] ; Rest = [] ),
    Members = [file-File, line-Line, goal-Text|Rest].

suspects_json(suspects(Standing, Goal, Suspects, _), [suspects-Objects, standing-Word]) :-
    atom_string(Standing, Word),
    maplist(suspect_json(Goal), Suspects, Objects).

suspect_json(Goal, suspect(Citation, _, Findings), object(Members)) :-
    place_json(Citation, Place),
    sentences(Goal, Findings, Sentences),
    (   memberchk(edit(Kind, Text, Answers, _), Findings)
    ->  ( Kind == addition -> Action = "add" ; Action = "replace" ),
        ( Answers == 1 -> Unique = true ; Unique = false ),
        Edit = [edit-object([action-Action, goal-Text, unique-Unique])]
    ;   Edit = []
    ),
    append([Place, [reasons-Sentences], Edit], Members).
