% How the time of big integers and of the text builtins grows. main/0 prints CPU seconds at a size N and at 10 N.
% Run it on each system:  hopple -g main -t halt benches/growth/text.pl

:- use_module(library(dcg/basics)).

% job(Name, N, Size, Setup, Goal): Goal is timed after Setup, with Size bound to N and then to 10 N.
job(factorial, 3000, N, numlist(1, N, Ns), foldl(times, Ns, 1, _)).
job(fibonacci, 20000, N, true, fibonacci(N, 0, 1)).
job(power, 400000, N, true, _ is 7 ** N).
job(multiply_1000_digits, 10000, N, ( X is 7 ** 1200, Y is 3 ** 2100 ), forall(between(1, N, I), _ is (X + I) * Y)).
job(multiply, 3000, N, ( X is 7 ** N, Y is 11 ** N ), repeated(300, _ is X * Y)).
job(divide, 3000, N, ( X is 7 ** (2 * N), Y is 5 ** N ), repeated(300, _ is X // Y)).
job(gcd, 3000, N, ( X is 7 ** N + 1, Y is 11 ** N + 1 ), repeated(30, _ is gcd(X, Y))).
job(powm, 300, N, X is 2 ** N + 1, repeated(20, _ is powm(3, X, X + 2))).
job(root, 3000, N, X is 7 ** N, repeated(100, nth_integer_root_and_remainder(2, X, _, _))).
job(cube_root, 3000, N, X is 7 ** N, repeated(20, nth_integer_root_and_remainder(3, X, _, _))).
job(digit_sum, 1500, N, X is 7 ** N, repeated(5, digits_left(X))).
job(one_bit, 100000, N, X is 3 ** N, forall(between(1, N, I), _ is getbit(X, I))).
job(shifted_bit, 5000, N, X is 3 ** N, forall(between(1, N, I), _ is X >> I /\ 1)).
job(bit_set, 5000, N, numlist(1, N, Ns), foldl(with_bit, Ns, 0, _)).
job(compare_big, 10000, N, ( X is 3 ** N, Y is X + X ), repeated(20000, ( X < Y, X @< Y, X > 0, _ is msb(X) + sign(X) ))).
job(collatz_64_bits, 2000, N, true, forall(between(1, N, I), ( X is 2 ** 70 + I, collatz(X) ))).
job(print_big, 10000, N, X is 7 ** N, repeated(30, atom_length(X, _))).
job(read_big, 10000, N, ( X is 7 ** N, number_codes(X, Codes) ), repeated(30, number_codes(_, Codes))).
job(harmonic, 3000, N, numlist(1, N, Ns), foldl(add_reciprocal, Ns, 0, _)).
job(small_rationals, 50000, N, true, forall(between(1, N, I), _ is I rdiv 7 + 1r3)).
job(append_atom, 3000, N, numlist(1, N, Ns), foldl(atom_concat, Ns, '', _)).
job(append_string, 3000, N, numlist(1, N, Ns), foldl(string_concat, Ns, "", _)).
job(strip_front, 3000, N, text(N, 0'a, Text), strip_front(Text)).
job(sub_atom_each, 50000, N, text(N, 0'é, Text), forall(sub_atom(Text, _, 1, _, _), true)).
job(sub_atom_at, 50000, N, text(N, 0'é, Text), forall(between(1, N, I), sub_atom(Text, I, 0, _, _))).
job(sub_atom_search, 50000, N, text(N, 0'a, Text), forall(sub_atom(Text, _, _, _, aa), true)).
job(string_code, 5000, N, text(N, 0'é, Text), forall(between(1, N, I), string_code(I, Text, _))).
job(atom_length, 50000, N, text(N, 0'é, Text), repeated(N, atom_length(Text, _))).
job(codes_and_chars, 50000, N, text(N, 0'a, Text), repeated(10, ( string_codes(Text, C), atom_codes(A, C), atom_chars(A, _) ))).
job(split_string, 30000, N, words(N, Text), repeated(3, split_string(Text, " ", "", _))).
job(split_padded, 30000, N, text(N, 0' , Text), repeated(3, split_string(Text, " ", " ", _))).
job(split_and_join, 30000, N, words(N, Text), ( atomic_list_concat(Parts, ' ', Text), atomic_list_concat(Parts, _) )).
job(case_and_space, 30000, N, words(N, Text), repeated(5, ( string_upper(Text, _), normalize_space(string(_), Text) ))).
job(ignoring_case, 3000, N, ( text(N, 0'a, Text), Half is N // 10, text(Half, 0'a, Part), string_concat(Part, b, Absent) ),
    \+ sub_atom_icasechk(Text, _, Absent)).
job(term_to_atom, 30000, N, numlist(1, N, Ns), ( term_to_atom(Ns, Text), term_to_atom(_, Text) )).
job(many_variables, 10000, N, length(Vs, N), ( term_to_atom(Vs, Text), atom_to_term(Text, _, _) )).
job(floats_as_text, 20000, N, true, forall(between(1, N, I), ( X is I / 7.0, atom_number(Text, X), atom_number(Text, _) ))).
job(string_lines, 20000, N, ( numlist(1, N, Ns), atomic_list_concat(Ns, '\n', Text) ), string_lines(Text, _)).
job(parse_integers, 10000, N, ( words(N, Text), atom_codes(Text, Codes) ), phrase(integers, Codes)).
job(char_type, 50000, N, true, repeated(N, ( char_type(a, alpha), char_type(_, to_lower(a)), code_type(0'7, digit(_)) ))).
job(put_dict, 500, N, numlist(1, N, Ns), foldl(with_key, Ns, _{}, _)).

times(X, Y, Z) :- Z is X * Y.
with_bit(I, Set0, Set) :- Set is Set0 \/ 1 << I.
add_reciprocal(N, Sum0, Sum) :- Sum is Sum0 + 1 rdiv N.
with_key(Key, Dict0, Dict) :- put_dict(Key, Dict0, x, Dict).
fibonacci(N, A, B) :- ( N =:= 0 -> true ; C is A + B, M is N - 1, fibonacci(M, B, C) ).
digits_left(X) :- ( X =:= 0 -> true ; _ is X mod 10, Y is X // 10, digits_left(Y) ).
collatz(X) :- ( X < 2 ** 62 -> true ; X mod 2 =:= 0 -> Y is X // 2, collatz(Y) ; Y is 3 * X + 1, collatz(Y) ).
strip_front(Text) :- ( sub_string(Text, 1, _, 0, Rest) -> strip_front(Rest) ; true ).
integers --> integer(_), blanks, !, integers.
integers --> [].

text(Length, Code, Text) :- format(string(Text), "~*c", [Length, Code]).
words(Count, Text) :- numlist(1, Count, Ns), atomic_list_concat(Ns, ' ', Text).
repeated(Count, Goal) :- forall(between(1, Count, _), Goal).

seconds(Name, Scale, Seconds) :-
    job(Name, N, Size, Setup, Goal),
    Size is N * Scale,
    call(Setup),
    garbage_collect,
    Start is cputime,
    once(Goal),
    Seconds is cputime - Start.

main :-
    forall(job(Name, _, _, _, _),
           ( seconds(Name, 1, Small), seconds(Name, 10, Large), format("~w~t~24|~4f  ~4f~n", [Name, Small, Large]) )).
