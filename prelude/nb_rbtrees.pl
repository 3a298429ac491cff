% Changing a tree of library(rbtrees) in place, so that the change survives backtracking.

:- module(nb_rbtrees,
          [ nb_rb_insert/3, nb_rb_get_node/3, nb_rb_node_value/2, nb_rb_set_node_value/2
          ]).

%!  nb_rb_insert(+Tree, +Key, +Value) is det.
%   Makes Tree map a copy of Key to a copy of Value.
nb_rb_insert(Tree, Key, Value) :-
    (   nb_rb_get_node(Tree, Key, Node)
    ->  nb_rb_set_node_value(Node, Value)
    ;   duplicate_term(Key-Value, OwnKey-OwnValue),
        rb_insert(Tree, OwnKey, OwnValue, t(_, Root)),
        relink(Root, OwnKey),
        nb_linkarg(2, Tree, Root)
    ).

% Backtracking may undo the bindings that filled in the new nodes, so they are made permanent.
% New nodes lie on the path to Key, or directly beside it.
relink(Node, Key) :-
    Node =.. [_, Left, Here, _, Right],
    (   Left == ''
    ->  true
    ;   maplist(fix_arguments, [Node, Left, Right]),
        (   Key @< Here
        ->  relink(Left, Key)
        ;   relink(Right, Key)
        )
    ).

fix_arguments(Node) :-
    Node =.. [_, Left, _, _, Right],
    nb_linkarg(1, Node, Left),
    nb_linkarg(4, Node, Right).

%!  nb_rb_get_node(+Tree, +Key, -Node) is semidet.
%   Node is the node of Tree that holds Key. It is valid until the next insertion.
nb_rb_get_node(t(_, Root), Key, Node) :-
    find_node(Root, Key, Node).

find_node(Here, Key, Node) :-
    Here =.. [_, Left, HereKey, _, Right],
    Left \== '',
    (   Key @< HereKey
    ->  find_node(Left, Key, Node)
    ;   Key @> HereKey
    ->  find_node(Right, Key, Node)
    ;   Node = Here
    ).

%!  nb_rb_node_value(+Node, -Value) is det.
%   Value is the value in Node.
nb_rb_node_value(Node, Value) :-
    arg(3, Node, Value).

%!  nb_rb_set_node_value(+Node, +Value) is det.
%   Makes a copy of Value the value in Node.
nb_rb_set_node_value(Node, Value) :-
    nb_setarg(3, Node, Value).
