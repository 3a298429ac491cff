% A clpfd logic grid whose singers only number the others, and which prints and halts as it loads.
:- use_module(library(clpfd)).

choir :-
    Alma = 1, Boris = 2, _Cleo = 3, Dirk = 4,
    Voices = [Alto, Bass, Tenor, Treble],
    Towns = [Bath, Derby, Leeds, York],
    append(Voices, Towns, All),
    All ins 1..4,
    all_different(Voices),
    all_different(Towns),

    % Boris sings bass, or lives in York.
    ( Boris #= Bass ; Boris #= York ),
    % The treble lives in Bath.
    Treble #= Bath,
    % Alma is not the treble.
    Alma #\= Treble,
    % Dirk lives in Derby or in Leeds.
    ( Dirk #= Derby ; Dirk #= Leeds ),
    % The alto lives in York.
    Alto #= York,
    % The tenor is not in Leeds.
    Tenor #\= Leeds,
    % Alma sings alto.
    Alma #= Alto,

    label(All),
    print(Voices-Towns), nl.

:- initialization((choir, halt)).
