% Reloading the files that have changed.

:- module(make, [make/0]).

%!  make is det.
%   Reloads each loaded file that has changed since, or that includes one that has.
make :-
    findall(Context:Path, ( '$loaded'(Path, _, Context, State), ( State == changed ; State == stopped, exists_file(Path) ) ), Changed),
    forall(member(Context:Path, Changed),
           (   load_files(Context:Path, [if(changed)]),
               print_message(informational, format("reloaded ~w", [Path]))
           )).
