% Linear forms for library(clpq) and library(clpr). They are exact unless they hold a float.
%
% lin(Constant, Terms) is a sum. Terms are Key-Coefficient pairs with distinct keys, and no coefficient is zero.

:- module('$linear_forms', [lin_add/4, lin_scale/3, lin_take/4, lin_solve/3, lin_substitute/4, quotient/3]).

% Sum is Left + Factor * Right.
lin_add(lin(Left, LeftTerms), Factor, Right, lin(Constant, Terms)) :-
    lin_scale(Factor, Right, lin(Scaled, RightTerms)),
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

% What is left when two floats all but cancel is rounding error.
sum(A, B, Sum) :-
    Exact is A + B,
    ( float(Exact), abs(Exact) =< 1.0e-10 * abs(A) -> Sum = 0.0 ; Sum = Exact ).

quotient(A, B, Quotient) :-
    ( ( float(A) ; float(B) ) -> Quotient is A / B ; Quotient is A rdiv B ).

% Product is Factor * Form.
lin_scale(Factor, lin(Constant0, Terms0), lin(Constant, Terms)) :-
    Constant is Factor * Constant0 + 0,
    convlist(scaled(Factor), Terms0, Terms).

scaled(Factor, Key-Coefficient, Key-Product) :-
    Product is Factor * Coefficient,
    Product =\= 0.

% Form is Coefficient * Key + Rest.
lin_take(Key, lin(Constant, Terms), Coefficient, lin(Constant, Others)) :-
    taken(Terms, Key, Coefficient, Others).

taken([Own-Value|Terms], Key, Coefficient, Others) :-
    (   Own == Key
    ->  Coefficient = Value,
        Others = Terms
    ;   Others = [Own-Value|More],
        taken(Terms, Key, Coefficient, More)
    ).

% Form is zero when Key is the form Value. Fails if Key is not in Form.
lin_solve(Key, Form, lin(Constant, Terms)) :-
    lin_take(Key, Form, Coefficient, lin(Constant0, Terms0)),
    Divisor is -Coefficient,
    quotient(Constant0, Divisor, Signed),
    Constant is Signed + 0,
    maplist(divided(Divisor), Terms0, Terms).

divided(Divisor, Key-Coefficient, Key-Quotient) :-
    quotient(Coefficient, Divisor, Quotient).

% Form is Form0 with the form Value in place of Key. Fails if Key is not in Form0.
lin_substitute(Key, Value, Form0, Form) :-
    lin_take(Key, Form0, Coefficient, Rest),
    lin_add(Rest, Coefficient, Value, Form).
