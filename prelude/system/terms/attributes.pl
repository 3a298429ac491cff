% What happens when an attributed variable is bound, freeze/2, and attributes as residual goals.

:- module('$attributes', [
    '$attributes_woken'/2, freeze/2, frozen/2, (?=)/2, copy_term/3, call_residue_vars/2
]).

:- meta_predicate freeze(?, 0), call_residue_vars(0, -).

%!  '$attributes_woken'(+Attributes, ?Value) is nondet.
%   Runs the hook of each attribute of a variable that has just been bound to Value.
'$attributes_woken'([], _).
'$attributes_woken'(att(Module, Attribute, More), Value) :-
    (   More == []
    ->  wake(Module, Attribute, Value)
    ;   wake(Module, Attribute, Value),
        '$attributes_woken'(More, Value)
    ).

wake(Module, Attribute, Value) :-
    (   Module \== freeze
    ->  Module:attr_unify_hook(Attribute, Value)
    ;   var(Value)
    ->  add_frozen(Value, Attribute)
    ;   thaw(Attribute)
    ).

%!  freeze(?Var, :Goal) is nondet.
%   Runs Goal as soon as Var is bound.
freeze(Var, Goal) :-
    (   var(Var)
    ->  add_frozen(Var, Goal)
    ;   call(Goal)
    ).

add_frozen(Var, Goal) :-
    (   get_attr(Var, freeze, Earlier)
    ->  put_attr(Var, freeze, '$and'(Earlier, Goal))
    ;   put_attr(Var, freeze, Goal)
    ).

thaw(Goal) :-
    (   Goal = '$and'(First, Second)
    ->  thaw(First),
        thaw(Second)
    ;   call(Goal)
    ).

%!  frozen(@Term, -Goal) is det.
%   Goal is the conjunction of the goals that wait on the variables of Term, or `true`.
frozen(Term, Goal) :-
    term_attvars(Term, Vars),
    copy_term(Vars, Copies, Goals),
    Copies = Vars,
    conjunction(Goals, Goal).

conjunction([], true).
conjunction([First|Goals], Goal) :-
    (   Goals == []
    ->  Goal = First
    ;   Goal = (First, Rest),
        conjunction(Goals, Rest)
    ).

%!  ?=(@A, @B) is semidet.
%   A and B are identical or cannot unify, so no binding can change how they compare.
?=(A, B) :-
    \+ unifiable(A, B, [_|_]).

%!  copy_term(+Term, -Copy, -Goals) is det.
%   Copy is Term with fresh, plain variables, and Goals would put its constraints back.
copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Vars),
    (   Vars == []
    ->  Goals = [],
        copy_term(Term, Copy)
    ;   findall(Plain, plain_copy(Term, Vars, Plain), [Copy-Goals])
    ).

% Runs inside findall/3, because an attribute_goals//1 may bind variables to mark what it has shown.
plain_copy(Term, Vars, Plain) :-
    '$constraint_goals'(Vars, Constraints),
    term_attvars(Vars-Constraints, Reached),
    sort(Reached, Oldest),
    variables_goals(Oldest, Goals, []),
    append(Constraints, Goals, All),
    copy_term_nat(Term-All, Plain).

variables_goals([]) --> [].
variables_goals([Var|Vars]) -->
    (   { get_attrs(Var, Attributes) }
    ->  attributes_goals(Attributes, Var)
    ;   []
    ),
    variables_goals(Vars).

attributes_goals([], _) --> [].
attributes_goals(att(Module, Attribute, More), Var) -->
    (   { nonvar(Var) }
    ->  []
    ;   module_goals(Module, Attribute, Var),
        attributes_goals(More, Var)
    ).

module_goals(freeze, Goal, Var) --> !, frozen_goals(Goal, Var).
module_goals(clpfd, _, _) --> !.
module_goals(Module, _, Var, Goals, Tail) :-
    current_predicate(Module:attribute_goals/3),
    Module:attribute_goals(Var, Goals, Tail),
    !.
module_goals(Module, Attribute, Var) --> [put_attr(Var, Module, Attribute)].

frozen_goals(Goal, Var) -->
    (   { Goal = '$and'(First, Second) }
    ->  frozen_goals(First, Var),
        frozen_goals(Second, Var)
    ;   [freeze(Var, Goal)]
    ).

%!  call_residue_vars(:Goal, -Vars) is nondet.
%   Runs Goal. Vars are the variables that it constrained and left unbound.
call_residue_vars(Goal, Vars) :-
    term_attvars(Goal, Known),
    maplist(attribute_values, Known, Before),
    '$new_attributed'(Outer, []),
    call(Goal),
    '$new_attributed'(Made, none),
    ( is_list(Outer) -> append(Made, Outer, All), '$new_attributed'(_, All) ; true ),
    reverse(Made, Oldest),
    include(attvar, Oldest, New),
    pairs_keys_values(Pairs, Known, Before),
    convlist(changed_variable, Pairs, Changed),
    term_variables(Changed-New, Vars).

changed_variable(Var-Before, Var) :-
    attvar(Var),
    attribute_values(Var, After),
    After \== Before.

% Copies the chain, because put_attr/3 changes it in place.
attribute_values(Var, Values) :-
    (   get_attrs(Var, Attributes)
    ->  chain_values(Attributes, Values)
    ;   Values = []
    ).

chain_values([], []).
chain_values(att(_, Value, More), [Value|Values]) :-
    chain_values(More, Values).
