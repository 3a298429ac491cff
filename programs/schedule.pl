% Three cooks prepare a dinner. Each job takes some minutes and some cooks, and some jobs must wait for others.
% When should each job start, so that dinner is ready as soon as possible?
%
%     ?- once(schedule(Starts, Ready)).

:- use_module(library(clpfd)).

% job(Name, Minutes, Cooks, JobsBefore)
job(peel,   15, 2, []).
job(stock,  30, 1, []).
job(pastry, 20, 2, []).
job(soup,   20, 1, [peel, stock]).
job(roast,  35, 1, [peel]).
job(tart,   25, 1, [pastry]).
job(table,  10, 2, []).
job(serve,   5, 3, [soup, roast, tart, table]).

schedule(Starts, Ready) :-
    findall(task(_, Minutes, _, Cooks, Name), job(Name, Minutes, Cooks, _), Tasks),
    maplist(start, Tasks, Starts),
    pairs_values(Starts, Times),
    Times ins 0..180,
    cumulative(Tasks, [limit(3)]),
    maplist(waits(Tasks), Tasks),
    memberchk(task(_, _, Ready, _, serve), Tasks),
    labeling([min(Ready)], Times).

start(task(Start, _, _, _, Name), Name-Start).

waits(Tasks, task(Start, _, _, _, Name)) :-
    job(Name, _, _, Before),
    maplist(ends_by(Tasks, Start), Before).

ends_by(Tasks, Time, Name) :-
    memberchk(task(_, _, End, _, Name), Tasks),
    End #=< Time.
