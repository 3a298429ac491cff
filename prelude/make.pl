% Reloading the files that have changed.

:- module(make, [make/0]).

:- use_module(library(check)).

%!  make is det.
%   Reloads each loaded file that has changed since, or that includes one that has. Then warns of undefined predicates.
make :-
    findall(Context:Path, ( '$loaded'(Path, _, Context, State), ( State == changed ; State == stopped, exists_file(Path) ) ), Changed),
    forall(member(Context:Path, Changed),
           (   load_files(Context:Path, [if(changed)]),
               print_message(informational, format("reloaded ~w", [Path]))
           )),
    list_undefined.
