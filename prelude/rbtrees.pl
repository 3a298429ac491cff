% Maps from keys to values, as red-black trees ordered by the standard order of terms.
%
% A tree is t(Nil, Root). A node is red(Left, Key, Value, Right) or black(Left, Key, Value, Right),
% and every leaf is Nil, which is black('', _, _, '').

:- module(rbtrees,
          [ rb_new/1, rb_empty/1, is_rbtree/1, list_to_rbtree/2, ord_list_to_rbtree/2,
            rb_lookup/3, rb_in/3, rb_min/3, rb_max/3, rb_next/4, rb_previous/4,
            rb_insert/4, rb_insert_new/4, rb_update/4, rb_update/5, rb_apply/4,
            rb_delete/3, rb_delete/4, rb_del_min/4, rb_del_max/4,
            rb_visit/2, rb_keys/2, rb_size/2,
            rb_map/2, rb_map/3, rb_partial_map/4, rb_fold/4, rb_clone/3
          ]).

:- meta_predicate
    rb_apply(+, +, 2, -),
    rb_map(?, 1),
    rb_map(+, 2, -),
    rb_partial_map(+, +, 2, -),
    rb_fold(3, +, +, -).

%!  rb_new(-Tree) is det.
%   Tree is a new, empty tree.
rb_new(t(Nil, Nil)) :-
    Nil = black('', _, _, '').

%!  rb_empty(?Tree) is semidet.
%   Tree has no keys.
rb_empty(Tree) :-
    rb_new(Tree).

% Takes apart a node that is not a leaf.
node(red(Left, Key, Value, Right), red, Left, Key, Value, Right).
node(black(Left, Key, Value, Right), black, Left, Key, Value, Right) :-
    Left \== ''.

make(red, Left, Key, Value, Right, red(Left, Key, Value, Right)).
make(black, Left, Key, Value, Right, black(Left, Key, Value, Right)).

blacken(red(Left, Key, Value, Right), black(Left, Key, Value, Right)).
blacken(black(Left, Key, Value, Right), black(Left, Key, Value, Right)).

%!  is_rbtree(@Term) is semidet.
%   Term is a tree: ordered and balanced.
is_rbtree(Term) :-
    nonvar(Term),
    acyclic_term(Term),
    Term = t(_, Root),
    black_depth(Root, _),
    rb_keys(Term, Keys),
    is_ordset(Keys).

black_depth(Node, Depth) :-
    nonvar(Node),
    (   node(Node, Colour, Left, _, _, Right)
    ->  black_depth(Left, Below),
        black_depth(Right, Below),
        (   Colour == black
        ->  Depth is Below + 1
        ;   Left \= red(_, _, _, _),
            Right \= red(_, _, _, _),
            Depth = Below
        )
    ;   Node = black('', _, _, ''),
        Depth = 0
    ).

%!  list_to_rbtree(+Pairs, -Tree) is det.
%   Tree holds the Key-Value pairs of Pairs, whose keys should differ.
list_to_rbtree(Pairs, Tree) :-
    sort(Pairs, Sorted),
    ord_list_to_rbtree(Sorted, Tree).

%!  ord_list_to_rbtree(+Pairs, -Tree) is det.
%   Like list_to_rbtree/2, for pairs whose keys are in ascending order.
ord_list_to_rbtree(Pairs, Tree) :-
    must_be(list, Pairs),
    length(Pairs, Count),
    rb_new(t(Nil, _)),
    BlackLevels is msb(max(Count, 2)),
    build(Count, BlackLevels, Nil, Pairs, [], Root),
    Tree = t(Nil, Root).

build(Count, BlackLevels, Nil, Pairs, Rest, Node) :-
    (   Count =:= 0
    ->  Rest = Pairs,
        Node = Nil
    ;   RightCount is Count // 2,
        LeftCount is Count - RightCount - 1,
        Below is BlackLevels - 1,
        (   BlackLevels > 0
        ->  Node = black(Left, Key, Value, Right)
        ;   Node = red(Left, Key, Value, Right)
        ),
        build(LeftCount, Below, Nil, Pairs, [Key-Value|Later], Left),
        build(RightCount, Below, Nil, Later, Rest, Right)
    ).

%!  rb_lookup(+Key, -Value, +Tree) is semidet.
%   Tree maps Key to Value.
rb_lookup(Key, Value, t(_, Root)) =>
    find(Root, Key, Value).

find(Node, Key, Value) :-
    node(Node, _, Left, Here, Found, Right),
    compare(Order, Key, Here),
    (   Order == (<)
    ->  find(Left, Key, Value)
    ;   Order == (>)
    ->  find(Right, Key, Value)
    ;   Value = Found
    ).

%!  rb_in(?Key, ?Value, +Tree) is nondet.
%   Tree maps Key to Value. Keys come in ascending order.
rb_in(Key, Value, t(_, Root)) =>
    entry(Root, Key, Value).

entry(Node, Key, Value) :-
    node(Node, _, Left, Here, Found, Right),
    (   entry(Left, Key, Value)
    ;   Key = Here,
        Value = Found
    ;   entry(Right, Key, Value)
    ).

%!  rb_min(+Tree, -Key, -Value) is semidet.
%   Key is the smallest key of Tree, and Value its value.
rb_min(t(_, Root), Key, Value) =>
    leftmost(Root, Key-Value).

leftmost(Node, Pair) :-
    node(Node, _, Left, Key, Value, _),
    (   leftmost(Left, Further)
    ->  Pair = Further
    ;   Pair = Key-Value
    ).

%!  rb_max(+Tree, -Key, -Value) is semidet.
%   Key is the largest key of Tree, and Value its value.
rb_max(t(_, Root), Key, Value) =>
    rightmost(Root, Key-Value).

rightmost(Node, Pair) :-
    node(Node, _, _, Key, Value, Right),
    (   rightmost(Right, Further)
    ->  Pair = Further
    ;   Pair = Key-Value
    ).

%!  rb_next(+Tree, +Key, -Next, -Value) is semidet.
%   Next is the key that follows Key in Tree, and Value its value.
rb_next(t(_, Root), Key, Next, Value) =>
    find(Root, Key, _),
    least_above(Root, Key, none, Next-Value).

least_above(Node, Key, Best, Pair) :-
    (   node(Node, _, Left, Here, Value, Right)
    ->  (   Here @> Key
        ->  least_above(Left, Key, Here-Value, Pair)
        ;   least_above(Right, Key, Best, Pair)
        )
    ;   Pair = Best
    ).

%!  rb_previous(+Tree, +Key, -Previous, -Value) is semidet.
%   Previous is the key that comes before Key in Tree, and Value its value.
rb_previous(t(_, Root), Key, Previous, Value) =>
    find(Root, Key, _),
    greatest_below(Root, Key, none, Previous-Value).

greatest_below(Node, Key, Best, Pair) :-
    (   node(Node, _, Left, Here, Value, Right)
    ->  (   Here @< Key
        ->  greatest_below(Right, Key, Here-Value, Pair)
        ;   greatest_below(Left, Key, Best, Pair)
        )
    ;   Pair = Best
    ).

%!  rb_insert(+Tree0, +Key, ?Value, -Tree) is det.
%   Tree is Tree0 with Key mapped to Value.
rb_insert(t(Nil, Root0), Key, Value, Tree) =>
    insert(Root0, Key, Value, replace, Root1, _),
    blacken(Root1, Root),
    Tree = t(Nil, Root).

%!  rb_insert_new(+Tree0, +Key, ?Value, -Tree) is semidet.
%   Like rb_insert/4, but fails if Tree0 has Key already.
rb_insert_new(t(Nil, Root0), Key, Value, Tree) =>
    insert(Root0, Key, Value, refuse, Root1, _),
    blacken(Root1, Root),
    Tree = t(Nil, Root).

% State is `settled` once no red node can have a red child.
insert(red(Left, K, V, Right), Key, Value, IfPresent, Node, State) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  Node = red(NewLeft, K, V, Right),
        insert(Left, Key, Value, IfPresent, NewLeft, State)
    ;   Order == (>)
    ->  Node = red(Left, K, V, NewRight),
        insert(Right, Key, Value, IfPresent, NewRight, State)
    ;   IfPresent == replace,
        Node = red(Left, K, Value, Right),
        State = settled
    ).
insert(black(Left, K, V, Right), Key, Value, IfPresent, Node, State) :-
    (   Left == ''
    ->  Nil = black(Left, K, V, Right),
        Node = red(Nil, Key, Value, Nil),
        State = unsettled
    ;   compare(Order, Key, K),
        (   Order == (<)
        ->  insert(Left, Key, Value, IfPresent, NewLeft, Below),
            settle(Below, NewLeft, K, V, Right, Node, State)
        ;   Order == (>)
        ->  insert(Right, Key, Value, IfPresent, NewRight, Below),
            settle(Below, Left, K, V, NewRight, Node, State)
        ;   IfPresent == replace,
            Node = black(Left, K, Value, Right),
            State = settled
        )
    ).

% Joins the parts of a black node, one of whose children may be red and have a red child.
settle(settled, Left, K, V, Right, black(Left, K, V, Right), settled).
settle(unsettled, Left, K, V, Right, Node, State) :-
    (   Left = red(A, LK, LV, B), Right = red(C, RK, RV, D),
        ( A = red(_, _, _, _) ; B = red(_, _, _, _) ; C = red(_, _, _, _) ; D = red(_, _, _, _) )
    ->  Node = red(black(A, LK, LV, B), K, V, black(C, RK, RV, D)),
        State = unsettled
    ;   State = settled,
        (   Left = red(red(A, K1, V1, B), K2, V2, C)
        ->  Node = black(red(A, K1, V1, B), K2, V2, red(C, K, V, Right))
        ;   Left = red(A, K1, V1, red(B, K2, V2, C))
        ->  Node = black(red(A, K1, V1, B), K2, V2, red(C, K, V, Right))
        ;   Right = red(red(A, K1, V1, B), K2, V2, C)
        ->  Node = black(red(Left, K, V, A), K1, V1, red(B, K2, V2, C))
        ;   Right = red(A, K1, V1, red(B, K2, V2, C))
        ->  Node = black(red(Left, K, V, A), K1, V1, red(B, K2, V2, C))
        ;   Node = black(Left, K, V, Right)
        )
    ).

%!  rb_update(+Tree0, +Key, ?New, -Tree) is semidet.
%   Tree0 has Key, and Tree is the same but maps it to New.
rb_update(Tree0, Key, New, Tree) :-
    rb_update(Tree0, Key, _, New, Tree).

%!  rb_update(+Tree0, +Key, ?Old, ?New, -Tree) is semidet.
%   Tree0 maps Key to Old, and Tree is the same but maps it to New.
rb_update(t(Nil, Root0), Key, Old, New, Tree) =>
    replace(Root0, Key, Old, New, Root),
    Tree = t(Nil, Root).

replace(Node0, Key, Old, New, Node) :-
    node(Node0, Colour, Left, K, V, Right),
    compare(Order, Key, K),
    (   Order == (<)
    ->  make(Colour, NewLeft, K, V, Right, Node),
        replace(Left, Key, Old, New, NewLeft)
    ;   Order == (>)
    ->  make(Colour, Left, K, V, NewRight, Node),
        replace(Right, Key, Old, New, NewRight)
    ;   Old = V,
        make(Colour, Left, K, New, Right, Node)
    ).

%!  rb_apply(+Tree0, +Key, :Goal, -Tree) is semidet.
%   Tree is Tree0 with the value of Key mapped by Goal.
rb_apply(Tree0, Key, Goal, Tree) :-
    rb_update(Tree0, Key, Old, New, Updated),
    call(Goal, Old, New),
    Tree = Updated.

%!  rb_partial_map(+Tree0, +Keys, :Goal, -Tree) is semidet.
%   Tree is Tree0 with the value of each of Keys mapped by Goal.
rb_partial_map(Tree0, Keys, Goal, Tree) :-
    foldl(apply_at(Goal), Keys, Tree0, Tree).

apply_at(Goal, Key, Tree0, Tree) :-
    rb_apply(Tree0, Key, Goal, Tree).

%!  rb_delete(+Tree0, +Key, -Tree) is semidet.
%   Tree0 has Key, and Tree is Tree0 without it.
rb_delete(Tree0, Key, Tree) :-
    rb_delete(Tree0, Key, _, Tree).

%!  rb_delete(+Tree0, +Key, ?Value, -Tree) is semidet.
%   Tree0 maps Key to Value, and Tree is Tree0 without Key.
rb_delete(t(Nil, Root0), Key, Value, Tree) =>
    remove(Root0, Key, Value, Root1, _),
    blacken(Root1, Root),
    Tree = t(Nil, Root).

%!  rb_del_min(+Tree0, ?Key, ?Value, -Tree) is semidet.
%   Key is the smallest key of Tree0, Value is its value, and Tree is the rest.
rb_del_min(Tree0, Key, Value, Tree) :-
    rb_min(Tree0, Key, Value),
    rb_delete(Tree0, Key, Tree).

%!  rb_del_max(+Tree0, ?Key, ?Value, -Tree) is semidet.
%   Key is the largest key of Tree0, Value is its value, and Tree is the rest.
rb_del_max(Tree0, Key, Value, Tree) :-
    rb_max(Tree0, Key, Value),
    rb_delete(Tree0, Key, Tree).

% Depth is `short` if Node has one black level fewer than Node0, and otherwise `same`.
remove(Node0, Key, Value, Node, Depth) :-
    node(Node0, Colour, Left, K, V, Right),
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(Left, Key, Value, NewLeft, Below),
        mend_left(Below, Colour, NewLeft, K, V, Right, Node, Depth)
    ;   Order == (>)
    ->  remove(Right, Key, Value, NewRight, Below),
        mend_right(Below, Colour, Left, K, V, NewRight, Node, Depth)
    ;   Value = V,
        (   arg(1, Left, '')
        ->  promote(Colour, Right, Node, Depth)
        ;   leftmost(Right, NextKey-NextValue)
        ->  remove(Right, NextKey, _, NewRight, Below),
            mend_right(Below, Colour, Left, NextKey, NextValue, NewRight, Node, Depth)
        ;   promote(Colour, Left, Node, Depth)
        )
    ).

% The only child, or a leaf, takes the place of a node of the given colour.
promote(red, Child, Child, same).
promote(black, Child, Node, Depth) :-
    blacken(Child, Node),
    ( Child = red(_, _, _, _) -> Depth = same ; Depth = short ).

mend_left(same, Colour, Left, K, V, Right, Node, same) :-
    make(Colour, Left, K, V, Right, Node).
mend_left(short, Colour, Left, K, V, Right, Node, Depth) :-
    node(Right, SiblingColour, Inner, SK, SV, Outer),
    (   SiblingColour == red
    ->  mend_left(short, red, Left, K, V, Inner, Mended, Depth),
        Node = black(Mended, SK, SV, Outer)
    ;   Inner = red(A, IK, IV, B)
    ->  make(Colour, black(Left, K, V, A), IK, IV, black(B, SK, SV, Outer), Node),
        Depth = same
    ;   Outer = red(A, OK, OV, B)
    ->  make(Colour, black(Left, K, V, Inner), SK, SV, black(A, OK, OV, B), Node),
        Depth = same
    ;   Node = black(Left, K, V, red(Inner, SK, SV, Outer)),
        ( Colour == red -> Depth = same ; Depth = short )
    ).

mend_right(same, Colour, Left, K, V, Right, Node, same) :-
    make(Colour, Left, K, V, Right, Node).
mend_right(short, Colour, Left, K, V, Right, Node, Depth) :-
    node(Left, SiblingColour, Outer, SK, SV, Inner),
    (   SiblingColour == red
    ->  mend_right(short, red, Inner, K, V, Right, Mended, Depth),
        Node = black(Outer, SK, SV, Mended)
    ;   Inner = red(A, IK, IV, B)
    ->  make(Colour, black(Outer, SK, SV, A), IK, IV, black(B, K, V, Right), Node),
        Depth = same
    ;   Outer = red(A, OK, OV, B)
    ->  make(Colour, black(A, OK, OV, B), SK, SV, black(Inner, K, V, Right), Node),
        Depth = same
    ;   Node = black(red(Outer, SK, SV, Inner), K, V, Right),
        ( Colour == red -> Depth = same ; Depth = short )
    ).

%!  rb_visit(+Tree, -Pairs) is det.
%   Pairs holds the Key-Value pairs of Tree, in ascending order of key.
rb_visit(t(_, Root), Pairs) =>
    pairs(Root, Pairs, []).

pairs(Node, Pairs, Tail) :-
    (   node(Node, _, Left, Key, Value, Right)
    ->  pairs(Left, Pairs, [Key-Value|Later]),
        pairs(Right, Later, Tail)
    ;   Pairs = Tail
    ).

%!  rb_keys(+Tree, -Keys) is det.
%   Keys holds the keys of Tree, in ascending order.
rb_keys(Tree, Keys) :-
    rb_visit(Tree, Pairs),
    pairs_keys(Pairs, Keys).

%!  rb_size(+Tree, -Size) is det.
%   Tree has Size keys.
rb_size(Tree, Size) :-
    rb_visit(Tree, Pairs),
    length(Pairs, Size).

%!  rb_fold(:Step, +Tree, +Start, -End) is nondet.
%   Like foldl/4 over the Key-Value pairs of Tree, in ascending order of key.
rb_fold(Step, Tree, Start, End) :-
    rb_visit(Tree, Pairs),
    foldl(Step, Pairs, Start, End).

%!  rb_map(+Tree, :Goal) is nondet.
%   Goal holds for each value of Tree.
rb_map(Tree, Goal) :-
    rb_map(Tree, holds_for(Goal), _).

holds_for(Goal, Value, Value) :-
    call(Goal, Value).

%!  rb_map(+Tree0, :Goal, -Tree) is nondet.
%   Tree has the keys of Tree0, with each value mapped by Goal.
rb_map(t(Nil, Root0), Goal, Tree) =>
    Tree = t(Nil, Root),
    map_node(Root0, Goal, Root).

map_node(Node0, Goal, Node) :-
    (   node(Node0, Colour, Left0, Key, Value0, Right0)
    ->  make(Colour, Left, Key, Value, Right, Node),
        call(Goal, Value0, Value),
        map_node(Left0, Goal, Left),
        map_node(Right0, Goal, Right)
    ;   Node = Node0
    ).

%!  rb_clone(+Tree0, -Tree, -Pairs) is det.
%   Tree has the keys of Tree0 with unbound values, and Pairs holds its Key-Value pairs.
rb_clone(Tree0, Tree, Pairs) :-
    rb_map(Tree0, any_value, Tree),
    rb_visit(Tree, Pairs).

any_value(_, _).
