% Copying, walking and deleting trees of files, and more about their names.

:- module(filesex,
          [ directory_file_path/3, relative_file_name/3, directory_member/3, make_directory_path/1, ensure_directory/1,
            copy_file/2, copy_directory/2, delete_directory_contents/1, delete_directory_and_contents/1,
            chmod/2, set_time_file/3, link_file/3
          ]).

%!  directory_file_path(?Directory, ?File, ?Path) is semidet.
%   Path is File inside Directory. Either Path or the other two must be given.
directory_file_path(Directory, File, Path) :-
    (   nonvar(Directory),
        nonvar(File)
    ->  (   ( is_absolute_file_name(File) ; Directory == '.' ; Directory == '' )
        ->  Path = File
        ;   with_slash(Directory, Prefix),
            atom_concat(Prefix, File, Path)
        )
    ;   nonvar(Directory)
    ->  must_be(nonvar, Path),
        with_slash(Directory, Prefix),
        (   atom_concat(Prefix, File, Path)
        ->  true
        ;   Directory == '.',
            \+ is_absolute_file_name(Path),
            File = Path
        )
    ;   file_directory_name(Path, Directory),
        file_base_name(Path, File)
    ).

with_slash(Directory, Prefix) :-
    (   sub_atom(Directory, _, 1, 0, /)
    ->  Prefix = Directory
    ;   atom_concat(Directory, /, Prefix)
    ).

%!  relative_file_name(?Path, +Origin, ?Relative) is det.
%   Relative leads to Path from the directory of the file Origin.
relative_file_name(Path, Origin, Relative) :-
    absolute_file_name(Origin, From),
    atomic_list_concat(OriginParts, /, From),
    once(append(Parents, [_], OriginParts)),
    (   nonvar(Path)
    ->  absolute_file_name(Path, To),
        atomic_list_concat(Parts, /, To),
        route(Parents, Parts, Steps),
        atomic_list_concat(Steps, /, Relative)
    ;   atomic_list_concat(Parents, /, Directory),
        '$absolute_path'(Relative, Directory/'.', Path)
    ).

route([Same|Parents], [Same|Parts], Steps) :-
    !,
    route(Parents, Parts, Steps).
route(Parents, Parts, Steps) :-
    findall('..', member(_, Parents), Steps, Parts).

%!  directory_member(+Directory, -Path, +Options) is nondet.
%   Path is in Directory, by recursive(Bool), extensions(Es), matches(Glob), exclude(Glob), hidden(Bool) and file_type(T).
directory_member(Directory, Path, Options) :-
    option(file_errors(Reaction), Options, warning),
    must_be(oneof([fail, warning, error]), Reaction),
    catch(directory_files(Directory, ['.', '..'|Names]), error(Formal, Context), unlisted(Reaction, error(Formal, Context))),
    member(Name, Names),
    directory_file_path(Directory, Name, Entry),
    \+ ( option(hidden(false), Options), sub_atom(Name, 0, 1, _, '.') ),
    (   Path = Entry,
        forall(member(Option, Options), passes(Option, Name, Entry))
    ;   option(recursive(true), Options),
        exists_directory(Entry),
        \+ ( option(exclude_directory(Pattern), Options), wildcard_match(Pattern, Name) ),
        \+ is_link_to_skip(Entry, Directory, Options),
        directory_member(Entry, Path, Options)
    ).

unlisted(error, Error) :- throw(Error).
unlisted(warning, Error) :- print_message(warning, Error), fail.

entry(Directory, Name, Path) :-
    directory_files(Directory, ['.', '..'|Names]),
    member(Name, Names),
    directory_file_path(Directory, Name, Path).

passes(Key = Value, Name, Path) => Option =.. [Key, Value], passes(Option, Name, Path).
passes(extensions(Extensions), Name, _) => once(( member(Extension, Extensions), file_name_extension(_, Extension, Name) )).
passes(matches(Pattern), Name, _) => wildcard_match(Pattern, Name).
passes(exclude(Pattern), Name, _) => \+ wildcard_match(Pattern, Name).
passes(access(Mode), _, Path) => access_file(Path, Mode).
passes(file_type(directory), _, Path) => exists_directory(Path).
passes(file_type(Type), Name, Path), memberchk(Type, [prolog, source]) => passes(extensions([pl, prolog]), Name, Path).
passes(file_type(Type), _, Path) => must_be(oneof([regular]), Type), exists_file(Path).
passes(_, _, _) => true.

% A link to a directory above it would be walked for ever.
is_link_to_skip(Path, Directory, Options) :-
    read_link(Path, _, Target),
    (   option(follow_links(false), Options)
    ->  true
    ;   absolute_file_name(Directory, Here),
        is_within(Here, Target)
    ).

is_within(Directory, Ancestor) :-
    (   same_file(Directory, Ancestor)
    ->  true
    ;   file_directory_name(Directory, Parent),
        Parent \== Directory,
        is_within(Parent, Ancestor)
    ).

%!  make_directory_path(+Directory) is det.
%   Creates Directory and those above it, where they are missing.
make_directory_path(Directory) :-
    (   exists_directory(Directory)
    ->  true
    ;   file_directory_name(Directory, Parent),
        ( Parent == Directory -> true ; make_directory_path(Parent) ),
        ensure_directory(Directory)
    ).

%!  ensure_directory(+Directory) is det.
%   Creates Directory if it is missing.
ensure_directory(Directory) :-
    (   exists_directory(Directory)
    ->  true
    ;   make_directory(Directory)
    ).

%!  copy_file(+From, +To) is det.
%   Copies the file From to the file To, or into the directory To.
copy_file(From, To) :-
    (   exists_directory(To)
    ->  file_base_name(From, Name),
        directory_file_path(To, Name, Target)
    ;   Target = To
    ),
    (   same_file(From, Target)
    ->  permission_error(copy, file, From)
    ;   true
    ),
    setup_call_cleanup(open(From, read, In, [type(binary)]),
                       setup_call_cleanup(open(Target, write, Out, [type(binary)]),
                                          copy_stream_data(In, Out),
                                          close(Out)),
                       close(In)).

%!  copy_directory(+From, +To) is det.
%   Copies everything in the directory From into the directory To, which is created if it is missing.
copy_directory(From, To) :-
    absolute_file_name(To, Destination),
    (   is_within(Destination, From)
    ->  permission_error(copy, directory, From)
    ;   ensure_directory(To)
    ),
    forall(entry(From, Name, Source),
           (   directory_file_path(To, Name, Target),
               (   exists_directory(Source)
               ->  copy_directory(Source, Target)
               ;   copy_file(Source, Target)
               )
           )).

%!  delete_directory_contents(+Directory) is det.
%   Deletes everything in Directory. Symbolic links are deleted, not followed.
delete_directory_contents(Directory) :-
    forall(entry(Directory, _, Path),
           (   exists_directory(Path)
           ->  delete_directory_and_contents(Path)
           ;   delete_file(Path)
           )).

%!  delete_directory_and_contents(+Directory) is det.
%   Deletes Directory and everything in it.
delete_directory_and_contents(Directory) :-
    (   read_link(Directory, _, _)
    ->  delete_file(Directory)
    ;   delete_directory_contents(Directory),
        delete_directory(Directory)
    ).

%!  chmod(+File, +Mode) is det.
%   Sets the permissions of File to Mode, adds +Mode or removes -Mode. A mode is a number, or a name like x or gow.
chmod(File, +Mode) => mode_bits(Mode, Bits), '$change_mode'(File, -1, Bits).
chmod(File, -Mode) => mode_bits(Mode, Bits), Keep is \Bits, '$change_mode'(File, Keep, 0).
chmod(File, Mode) => mode_bits(Mode, Bits), '$change_mode'(File, 0, Bits).

mode_bits(Mode, Bits), integer(Mode) => Bits = Mode.
mode_bits(suid, Bits) => Bits = 0o4000.
mode_bits(sgid, Bits) => Bits = 0o2000.
mode_bits(svtx, Bits) => Bits = 0o1000.
mode_bits(One+Other, Bits), acyclic_term(One+Other) => mode_bits(One, A), mode_bits(Other, B), Bits is A \/ B.
mode_bits(Mode, Bits) =>
    must_be(atom, Mode),
    atom_chars(Mode, Letters),
    letter_bits(Letters, [u-0o100, g-0o10, o-0o1], Named),
    letter_bits(Letters, [r-4, w-2, x-1], Rights),
    (   Rights > 0,
        subtract(Letters, [u, g, o, r, w, x], [])
    ->  ( Named =:= 0 -> Bits is 0o100 * Rights ; Bits is Named * Rights )
    ;   domain_error(file_mode, Mode)
    ).

letter_bits(Letters, Values, Bits) :-
    aggregate_all(sum(Value), ( member(Letter-Value, Values), memberchk(Letter, Letters) ), Bits).

%!  set_time_file(+File, -Old, +New) is det.
%   Gets and sets the times of File: lists of modified(Stamp) and access(Stamp), where a new stamp may be `now`.
set_time_file(File, Old, New) :-
    '$file_times'(File, Accessed, Modified, Changed),
    Times = [access(Accessed), modified(Modified), changed(Changed)],
    (   var(Old)
    ->  Old = Times
    ;   subset(Old, Times)
    ),
    (   memberchk(changed(_), New)
    ->  permission_error(set, ctime, File)
    ;   New == []
    ->  true
    ;   option(access(Access), New, Accessed),
        option(modified(Modify), New, Modified),
        maplist(stamp, [Access, Modify], [AccessStamp, ModifyStamp]),
        '$set_file_times'(File, AccessStamp, ModifyStamp)
    ).

stamp(now, Stamp) => get_time(Stamp).
stamp(Time, Stamp) => Stamp = Time.
