% Four friends have stalls in a row at a market, numbered from the left.
% Each sells one thing, under an awning of its own colour.
% One clue is mistyped, so there is no answer. Run it, then ask why not.
%
%     ?- market(Sellers, Goods, Awnings).

:- use_module(library(clpfd)).

market(Sellers, Goods, Awnings) :-
    Sellers = [Ada, Ben, Cleo, Dev],
    Goods = [Bread, Cheese, Honey, Plums],
    Awnings = [Blue, Green, Red, White],
    append([Sellers, Goods, Awnings], Stalls),
    Stalls ins 1..4,
    maplist(all_different, [Sellers, Goods, Awnings]),

    Ada #= 1,               % Ada has the first stall.
    Cheese #= Ada + 1,      % The cheese is just right of Ada.
    Ben #= Honey,           % Ben sells honey.
    Cleo #= Red,            % Cleo has the red awning.
    Dev #> Ben,             % Dev is somewhere right of Ben.
    Bread #> Cheese,        % The bread is left of the cheese.
    Plums #= White,         % The plums are under the white awning.
    Green #= Red + 1,       % Green is just right of red.
    White #> Blue,          % White is somewhere right of blue.

    label(Stalls).
