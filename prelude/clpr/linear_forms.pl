% Linear forms over floats, for library(clpr).
%
% lin(Constant, Terms) is a sum. Terms are Key-Coefficient pairs with distinct keys, and no coefficient is zero.

:- module('$linear_forms', ['$lin_add'/4, '$lin_scale'/3, '$lin_take'/4, '$lin_solve'/3, '$lin_substitute'/4]).

%!  '$lin_add'(+Left, +Factor, +Right, -Sum) is det.
%   Sum is Left + Factor * Right.
'$lin_add'(lin(Left, LeftTerms), Factor, Right, lin(Constant, Terms)) :-
    '$lin_scale'(Factor, Right, lin(Scaled, RightTerms)),
    sum(Left, Scaled, Constant),
    append(LeftTerms, RightTerms, All),
    keysort(All, Sorted),
    merged(Sorted, Terms).

merged([], []).
merged([Key-Coefficient|Rest], Terms) :-
    (   Rest = [Same-Other|Later],
        Same == Key
    ->  sum(Coefficient, Other, Sum),
        ( Sum =:= 0 -> merged(Later, Terms) ; merged([Key-Sum|Later], Terms) )
    ;   Terms = [Key-Coefficient|More],
        merged(Rest, More)
    ).

% What is left when two numbers all but cancel is rounding error.
sum(A, B, Sum) :-
    Exact is A + B,
    ( abs(Exact) =< 1.0e-10 * abs(A) -> Sum = 0.0 ; Sum = Exact ).

%!  '$lin_scale'(+Factor, +Form, -Product) is det.
%   Product is Factor * Form.
'$lin_scale'(Factor, lin(Constant0, Terms0), lin(Constant, Terms)) :-
    Constant is Factor * Constant0 + 0.0,
    convlist(scaled(Factor), Terms0, Terms).

scaled(Factor, Key-Coefficient, Key-Product) :-
    Product is Factor * Coefficient,
    Product =\= 0.

%!  '$lin_take'(+Key, +Form, -Coefficient, -Rest) is semidet.
%   Form is Coefficient * Key + Rest.
'$lin_take'(Key, lin(Constant, Terms), Coefficient, lin(Constant, Others)) :-
    taken(Terms, Key, Coefficient, Others).

taken([Own-Value|Terms], Key, Coefficient, Others) :-
    (   Own == Key
    ->  Coefficient = Value,
        Others = Terms
    ;   Others = [Own-Value|More],
        taken(Terms, Key, Coefficient, More)
    ).

%!  '$lin_solve'(+Key, +Form, -Value) is semidet.
%   Form is zero when Key is the form Value. Fails if Key is not in Form.
'$lin_solve'(Key, Form, lin(Constant, Terms)) :-
    '$lin_take'(Key, Form, Coefficient, lin(Constant0, Terms0)),
    Constant is 0.0 - Constant0 / Coefficient,
    maplist(divided(Coefficient), Terms0, Terms).

divided(Divisor, Key-Coefficient, Key-Quotient) :-
    Quotient is -Coefficient / Divisor.

%!  '$lin_substitute'(+Key, +Value, +Form0, -Form) is semidet.
%   Form is Form0 with the form Value in place of Key. Fails if Key is not in Form0.
'$lin_substitute'(Key, Value, Form0, Form) :-
    '$lin_take'(Key, Form0, Coefficient, Rest),
    '$lin_add'(Rest, Coefficient, Value, Form).
