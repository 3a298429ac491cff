% JSON, read and written.
%
% As a term, an object is json([Name = Value, ...]), a string is an atom, and the constants are @(true), @(false) and
% @(null). In the predicates named _dict, these are a dict, a string and plain atoms. The options true/1, false/1,
% null/1 and value_string_as/1 change that.

:- module(json,
          [ json_read/2, json_read/3, json_read_dict/2, json_read_dict/3, json_write/2, json_write/3, json_write_dict/2,
            json_write_dict/3, atom_json_term/3, atom_json_dict/3, is_json_term/1, is_json_term/2
          ]).

:- use_module(library(error), [must_be/2]).
:- use_module(library(json/reader)).
:- use_module(library(json/writer)).
:- use_module(library(option), [option/3]).

% json_write_hook(+Term, +Stream, +State, +Options) may write a term itself, and json_dict_pairs(+Dict, -Pairs) may
% order the keys of a dict.
:- multifile json_write_hook/4, json_dict_pairs/2.
:- dynamic json_write_hook/4, json_dict_pairs/2.

%!  json_read(+Stream, -Term) is det.
%   Reads one JSON value as a term.
json_read(Stream, Term) :- json_read(Stream, Term, []).

%!  json_read(+Stream, -Term, +Options) is det.
%   Takes true/1, false/1, null/1, value_string_as(atom or string) and end_of_file(Term).
json_read(Stream, Term, Options) :- read_as(term, Stream, Term, Options).

%!  json_read_dict(+Stream, -Dict) is det.
%   Reads one JSON value, with dicts for its objects.
json_read_dict(Stream, Dict) :- json_read_dict(Stream, Dict, []).

%!  json_read_dict(+Stream, -Dict, +Options) is det.
%   Like json_read/3. Also takes tag(Name), the member that holds a dict's tag, and default_tag(Tag).
json_read_dict(Stream, Dict, Options) :- read_as(dict, Stream, Dict, Options).

read_as(Form, Stream, Term, Options) :-
    mapping(Form, Options, Mapping),
    option(end_of_file(AtEnd), Options, error),
    read_json(Stream, Mapping, AtEnd, Value),
    Term = Value.

% mapping(Constants, Strings, Objects) says which terms stand for JSON's values.
mapping(Form, Options, mapping([true-True, false-False, null-Null], Strings, Objects)) :-
    maplist(constant(Form, Options), [true, false, null], [True, False, Null]),
    option(tag(TagName), Options, ''),
    option(default_tag(Tag), Options, _),
    ( Form == dict -> Usual = string, Objects = dict(TagName, Tag) ; Usual = atom, Objects = term ),
    option(value_string_as(Strings), Options, Usual),
    must_be_one_of([atom, string], Strings).

constant(Form, Options, Name, Term) :-
    ( Form == dict -> Usual = Name ; Usual = @(Name) ),
    Option =.. [Name, Term],
    option(Option, Options, Usual),
    must_be(ground, Term).

must_be_one_of(Words, Word) :-
    must_be(nonvar, Word),
    ( memberchk(Word, Words) -> true ; type_error(oneof(Words), Word) ).

%!  json_write(+Stream, +Term) is det.
%   Writes a term or a dict as JSON.
json_write(Stream, Term) :- json_write(Stream, Term, []).

%!  json_write(+Stream, +Term, +Options) is det.
%   Takes width/1 (0 for one line), indent/1, step/1, tab/1, tag/1, serialize_unknown/1, true/1, false/1 and null/1.
json_write(Stream, Term, Options) :- write_as(term, Stream, Term, Options).

%!  json_write_dict(+Stream, +Dict) is det.
%   Like json_write/2, where the atoms true, false and null are the constants.
json_write_dict(Stream, Dict) :- json_write_dict(Stream, Dict, []).

%!  json_write_dict(+Stream, +Dict, +Options) is det.
%   Like json_write_dict/2, with the options of json_write/3.
json_write_dict(Stream, Dict, Options) :- write_as(dict, Stream, Dict, Options).

write_as(Form, Stream, Term, Options) :-
    must_be(acyclic, Term),
    mapping(Form, Options, mapping(Constants, _, _)),
    write_json(Stream, Term, Constants, Options).

%!  atom_json_term(?Text, ?Term, +Options) is det.
%   Reads Text as json_read/3 does, or else writes it, as the type in the option as(Type).
atom_json_term(Text, Term, Options) :- convert(term, Text, Term, Options).

%!  atom_json_dict(?Text, ?Dict, +Options) is det.
%   Like atom_json_term/3, with dicts.
atom_json_dict(Text, Dict, Options) :- convert(dict, Text, Dict, Options).

convert(Form, Text, Term, Options) :-
    (   nonvar(Text)
    ->  must_be(text, Text),
        setup_call_cleanup(open_string(Text, In), read_as(Form, In, Term, Options), close(In))
    ;   option(as(Type), Options, atom),
        must_be_one_of([atom, string, codes, chars], Type),
        Sink =.. [Type, Text],
        with_output_to(Sink, ( current_output(Out), write_as(Form, Out, Term, Options) ))
    ).

%!  is_json_term(@Term) is semidet.
%   Term is one that json_read/2 could give.
is_json_term(Term) :- is_json_term(Term, []).

%!  is_json_term(@Term, +Options) is semidet.
%   Like is_json_term/1, with the options true/1, false/1 and null/1.
is_json_term(Term, Options) :-
    mapping(term, Options, mapping(Constants, _, _)),
    ground(Term),
    acyclic_term(Term),
    is_value(Constants, Term).

is_value(Constants, Term), memberchk(_-Term, Constants) => true.
is_value(Constants, json(Members)) => maplist(is_member(Constants), Members).
is_value(Constants, List), is_list(List) => maplist(is_value(Constants), List).
is_value(_, Term) => atomic(Term).

is_member(Constants, Name = Value) :-
    atom(Name),
    is_value(Constants, Value).
