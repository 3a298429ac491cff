//! The public Rust interface, as a caller uses it.

use hopple::{Answer, Error, Machine, Result, Term};

fn first(machine: &mut Machine, query: &str) -> Result<Answer> {
    machine.query(query)?.next().unwrap_or_else(|| panic!("`{query}` failed"))
}

/// The text of the value of `X` in each answer.
fn values(machine: &mut Machine, query: &str) -> Vec<String> {
    machine.query(query).unwrap().map(|answer| answer.unwrap().get::<Term>("X").unwrap().to_string()).collect()
}

#[test]
fn a_consult_gives_its_diagnostics_and_loads_the_rest() {
    let mut machine = Machine::new();
    let found = machine.consult_text("a.pl", "p(1).\np(2 x).\np(3).\nq(Once).\n:- atom_length(_, _).\n").unwrap();
    let places: Vec<_> = found.iter().map(|found| (found.is_error(), found.place().unwrap().1)).collect();
    assert_eq!(places, [(true, 2), (false, 4), (true, 5)]);
    assert!(found[1].message().contains("Once") && found[1].to_string().contains("a.pl:4:3"));
    assert_eq!(values(&mut machine, "p(X)"), ["1", "3"]);
    machine.consult_text("a.pl", "p(4).").unwrap();
    assert_eq!(values(&mut machine, "p(X)."), ["4"]);
}

#[test]
fn a_file_is_consulted_or_is_an_error() {
    let mut machine = Machine::new();
    assert_eq!(machine.consult_file(crate::root().join("programs/zebra.pl")).unwrap(), []);
    assert_eq!(first(&mut machine, "zebra(_, X)").unwrap().get::<String>("X").unwrap(), "japanese");
    assert!(matches!(machine.consult_file("no_such_file.pl"), Err(Error::Exception { .. })));
}

#[test]
fn answers_are_lazy_and_dropping_them_runs_cleanups() {
    let mut machine = Machine::new();
    machine.capture_output();
    let query = "setup_call_cleanup(true, between(1, inf, X), write(done)), write(X), write(user_error, e)";
    assert_eq!(machine.query(query).unwrap().take(3).count(), 3);
    assert_eq!((machine.take_output(), machine.take_error_output()), ("123done".into(), "eee".into()));
    assert_eq!(machine.take_output(), "");
}

#[test]
fn values_pass_in_and_out_unchanged() {
    let mut machine = Machine::new();
    let var = Term::var();
    let parts =
        [u128::MAX.into(), (-0.5).into(), "it's). halt".into(), Term::string("s"), "[]".into(), Term::list([0; 0])];
    let term = Term::compound("f", parts);
    let given = [("A", term.clone()), ("V", Term::list([var.clone(), var]))];
    let answer = machine.query_with("B = A, V = [7, Seven]", given).unwrap().next().unwrap().unwrap();
    assert_eq!(answer.get("B"), Ok(term.clone()));
    assert_eq!(answer.get("V"), Ok(vec![7u8, 7]));
    assert_eq!(term.args()[0].to(), Ok(u128::MAX));
    assert_ne!(term.args()[4], term.args()[5]);
    assert!(matches!(term.args()[0].to::<i64>(), Err(Error::WrongType { expected: "i64", .. })));
    assert!(matches!(answer.get::<String>("Seven"), Err(Error::WrongType { expected: "text", .. })));
    assert_eq!(answer.get::<Term>("C"), Err(Error::NoSuchVariable("C".into())));
    assert!(matches!(machine.query_with("true", [("C", term)]), Err(Error::NoSuchVariable(_))));
}

#[test]
fn residual_goals_share_variables_with_the_bindings() {
    let answer = first(&mut Machine::new(), "dif(X, a)").unwrap();
    assert_eq!(answer.residuals(), [Term::compound("dif", [answer.get::<Term>("X").unwrap(), "a".into()])]);
}

#[test]
fn deep_shared_and_cyclic_terms_do_no_harm() {
    let mut machine = Machine::new();
    machine.consult_text("terms", "twice(_, T, T+T). wrap(_, T, f(T)).").unwrap();
    for query in ["numlist(1, 200000, _L), foldl(wrap, _L, a, X)", "numlist(1, 200, _L), foldl(twice, _L, a, X)"] {
        let term: Term = first(&mut machine, query).unwrap().get("X").unwrap();
        let back = machine.query_with("Y = X", [("X", term.clone())]).unwrap().next().unwrap().unwrap();
        assert!(back.get::<Term>("Y").unwrap() == term);
    }
    assert_eq!(first(&mut machine, "X = f(X)"), Err(Error::Cyclic));
}

#[test]
fn errors_are_values_and_end_the_answers() {
    let mut machine = Machine::with_memory_limit(1 << 20);
    for text in ["foo(", "", "true. true."] {
        assert!(matches!(machine.query(text), Err(Error::Syntax(_))), "{text}");
    }
    let answers: Vec<_> = machine.query("member(Y, [1, 0, 1]), X is 1 / Y").unwrap().collect();
    let [Ok(_), Err(Error::Exception { ball, message })] = &answers[..] else { panic!("{answers:?}") };
    assert_eq!(ball.args()[0].to_string(), "evaluation_error(zero_divisor)");
    assert!(message.contains("1 / Y"), "{message}");
    let Err(Error::Exception { ball, .. }) = first(&mut machine, "length(_, 1000000)") else { panic!("no limit") };
    assert_eq!(ball.args()[0].name(), Some("resource_error"));
    assert_eq!(values(&mut machine, "X = 1"), ["1"]);
}

#[test]
fn a_halt_returns_and_leaves_the_machine_usable() {
    let mut machine = Machine::new();
    machine.capture_output();
    assert_eq!(first(&mut machine, "with_output_to(string(_), halt(3))"), Err(Error::Halted(3)));
    assert_eq!(machine.consult_text("m", ":- module(m, []).\n:- halt.\n"), Err(Error::Halted(0)));
    assert_eq!(values(&mut machine, "context_module(X), write(X)"), ["user"]);
    assert_eq!(machine.take_output(), "user");

    machine.consult_text("t", ":- table p/1. p(1) :- flag(calls, N, N + 1), ( N =:= 0 -> halt ; true ).").unwrap();
    assert_eq!(first(&mut machine, "call_with_inference_limit(p(_), 5000, _)"), Err(Error::Halted(0)));
    assert_eq!(values(&mut machine, "p(X), forall(between(1, 20000, N), succ(N, _))"), ["1"]);
}

#[test]
fn another_thread_can_interrupt() {
    let mut machine = Machine::new();
    let interrupter = machine.interrupter();
    let (started, has_started) = std::sync::mpsc::channel();
    machine.define("started", move |[]| Ok(started.send(()).ok().map(|()| []))).unwrap();
    std::thread::spawn(move || has_started.iter().for_each(|()| interrupter.interrupt()));
    assert_eq!(first(&mut machine, "catch((started, repeat, fail), _, true)"), Err(Error::Interrupted));
    assert_eq!(machine.consult_text("loop", ":- started, repeat, fail."), Err(Error::Interrupted));
    machine.interrupter().interrupt();
    assert_eq!(first(&mut machine, "true"), Err(Error::Interrupted));
    assert_eq!(values(&mut machine, "X = 1"), ["1"]);
}

#[test]
fn a_rust_predicate_answers_fails_and_throws() {
    let mut machine = Machine::new();
    let half = |[whole, _]: [Term; 2]| match whole.to::<i64>()? {
        ..0 => Err(Error::throw(Term::compound("negative", [whole]))),
        n => Ok((n % 2 == 0).then(|| [whole, (n / 2).into()])),
    };
    machine.define("half", half).unwrap();
    assert_eq!(values(&mut machine, "between(1, 4, N), half(N, X)"), ["1", "2"]);
    assert_eq!(values(&mut machine, "catch(half(-1, _), X, true)"), ["negative(-1)"]);
    let errors = values(&mut machine, "member(A, [_, a]), catch(half(A, _), error(E, context(_:P, _)), X = E-P)");
    assert_eq!(errors, ["instantiation_error-half/2", "type_error(integer,a)-half/2"]);

    machine
        .define("half", |[a, _]| Ok((0..).map(move |n: u64| [a.clone(), Term::list([a.clone(), n.into()])])))
        .unwrap();
    assert_eq!(values(&mut machine, "limit(2, half(V, X)), garbage_collect, V = v"), ["[v,0]", "[v,1]"]);
    assert!(matches!(machine.define("length", half), Err(Error::Exception { .. })));
}

#[test]
fn two_machines_share_nothing() {
    let (mut one, mut other) = (Machine::new(), Machine::new());
    first(&mut one, "assertz(fact), nb_setval(key, 1), op(700, xfx, likes), set_prolog_flag(unknown, fail)").unwrap();
    assert!(first(&mut one, "fact, nb_current(key, _), X = (a likes b)").is_ok());
    assert!(matches!(first(&mut other, "fact"), Err(Error::Exception { .. })));
    assert!(other.query("nb_current(key, _) ; current_op(_, _, likes)").unwrap().next().is_none());
}

#[test]
fn a_long_search_pauses_when_its_fuel_runs_out() {
    let mut machine = Machine::new();
    machine.consult_text("a.pl", ":- use_module(library(clpfd)).").unwrap();
    for options in ["[]", "[min(Last)]"] {
        let pigeons = "length(_Ps, 8), _Ps ins 1..8, all_different(_Ps), maplist(#>=(Last), _Ps), Last in 7..8";
        machine.start(&format!("{pigeons}, labeling({options}, [Last|_Ps])")).unwrap();
        let pauses = (0..).take_while(|_| machine.resume(1000).unwrap() == hopple::Step::OutOfFuel).count();
        assert!(pauses > 3, "{options} paused {pauses} times");
        assert_eq!(machine.answer_text().as_deref(), Some("_Ps = [1, 2, 3, 4, 5, 6, 7, 8], Last = 8"));
    }
}

#[test]
fn a_clause_reference_outlives_a_collection() {
    let mut machine = Machine::new();
    let reference: Term = first(&mut machine, "assertz(p(1), X), assertz(p(2))").unwrap().get("X").unwrap();
    machine.define("reference", move |[_]| Ok(vec![[reference.clone()]])).unwrap();
    first(&mut machine, "garbage_collect_atoms, forall(between(1, 500, N), assertz(q(N), _))").unwrap();
    assert_eq!(values(&mut machine, "reference(R), clause(X, true, R)"), ["p(1)"]);
}
