//! A machine in memory whose work pauses, as a page in a browser uses it.

use std::time::Duration;

use hopple::{Error, Machine, Step, Tool};

const PROGRAM: &str = "\
:- use_module(library(clpfd)).
:- dynamic seen/1.
ruler(N, Last) :- length(Marks, N), Marks ins 0..99, Marks = [0|_], chain(Marks, #<), gaps(Marks, Gaps),
    all_different(Gaps), last(Marks, Last), labeling([min(Last)], Marks).
gaps([], []).
gaps([Mark|Marks], Gaps) :- maplist(gap(Mark), Marks, Own), gaps(Marks, Rest), append(Own, Rest, Gaps).
gap(From, To, Gap) :- Gap #= To - From.
queens(N, Qs) :- length(Qs, N), Qs ins 1..N, safe(Qs), label(Qs).
safe([]).
safe([Q|Qs]) :- foldl(apart(Q), Qs, 1, _), safe(Qs).
apart(Q, R, D, E) :- Q #\\= R, Q #\\= R + D, Q #\\= R - D, E is D + 1.
:- table count/1.
count(N) :- between(1, inf, N).
spin :- assertz(seen(1)), repeat, fail.
";

fn machine() -> Machine {
    let mut machine = Machine::in_memory(64 << 20, || Duration::from_secs(86_400));
    assert_eq!(machine.consult_text("p.pl", PROGRAM).unwrap(), []);
    machine
}

/// The next step that is not a pause for fuel, and the number of such pauses before it.
fn go_on(machine: &mut Machine, fuel: u64) -> (Step, usize) {
    let mut steps = (0..).map(|pauses| (machine.resume(fuel).unwrap(), pauses));
    steps.find(|(step, _)| *step != Step::OutOfFuel).unwrap()
}

fn answer(machine: &mut Machine, query: &str) -> Option<String> {
    machine.start(query).unwrap();
    go_on(machine, 1000);
    machine.answer_text()
}

fn keep_busy(machine: &mut Machine) {
    (0..20).for_each(|_| assert_eq!(machine.resume(5000), Ok(Step::OutOfFuel)));
}

#[test]
fn pauses_change_no_answer() {
    for query in
        ["findall(Qs, queens(8, Qs), All)", "queens(18, Qs)", "ruler(7, Last)", "numlist(1, 999, L), permutation(L, P)"]
    {
        let [(whole, none), (pieces, pauses)] = [u64::MAX, 2].map(|fuel| {
            let mut machine = machine();
            machine.start(query).unwrap();
            let (_, pauses) = go_on(&mut machine, fuel);
            (machine.answer_json().unwrap(), pauses)
        });
        assert!(whole == pieces && none == 0 && pauses > 10, "{query}");
    }
}

#[test]
fn any_long_work_pauses_and_can_be_stopped() {
    let mut machine = machine();
    machine.write_file("slow.pl", b"early.\n:- repeat, fail.\n").unwrap();
    let searches =
        ["queens(40, _)", "ruler(13, _)", "count(_)", "consult(slow)", "with_output_to(string(_), (repeat, fail))"];
    for query in searches {
        machine.start(query).unwrap();
        keep_busy(&mut machine);
        machine.stop();
        assert_eq!(answer(&mut machine, "once(ruler(4, Last)), write(hello)").unwrap(), "Last = 6", "after {query}");
        assert_eq!(machine.take_output(), "hello", "after {query}");
    }
}

#[test]
fn stopping_a_tool_leaves_its_sandbox() {
    let mut machine = machine();
    for tool in [Tool::Why, Tool::Tree] {
        machine
            .start_tool(
                tool,
                "setup_call_cleanup(true, \\+ with_output_to(string(_), spin), (write(leak), assertz(seen(2))))",
            )
            .unwrap();
        keep_busy(&mut machine);
        machine.stop();
        assert_eq!(answer(&mut machine, "findall(X, seen(X), Xs), write(hello)").unwrap(), "Xs = []");
        assert_eq!(machine.take_output(), "hello");
    }
}

#[test]
fn the_status_has_the_figures_of_a_search() {
    let mut machine = machine();
    machine.start("ruler(11, _)").unwrap();
    let status = (0..1000).find_map(|_| {
        machine.resume(5000).unwrap();
        machine.status().filter(|status| status.contains("best"))
    });
    assert!(status.is_some_and(|status| status.contains(" inferences, ") && status.contains(" nodes, ")));
    machine.stop();
    assert_eq!(machine.status(), None);
}

#[test]
fn a_query_waits_for_input() {
    let mut machine = machine();
    machine.start("read(Term), read_line_to_string(user_input, _), get_char(End)").unwrap();
    for piece in [Some("f(\n"), Some("x).\n"), None] {
        assert_eq!(go_on(&mut machine, 1000).0, Step::NeedsInput);
        machine.give_input(piece);
    }
    go_on(&mut machine, 1000);
    assert_eq!(machine.answer_text().unwrap(), "Term = f(x), End = end_of_file");
}

#[test]
fn files_are_in_memory_and_processes_are_refused() {
    let mut machine = machine();
    machine.write_file("in.txt", b"12").unwrap();
    answer(&mut machine, "read_file_to_string('in.txt', S, []), tell('out.txt'), write(S), told").unwrap();
    assert_eq!(machine.read_file("out.txt").unwrap(), b"12");
    assert!(machine.file_names().unwrap().contains(&"out.txt".to_owned()) && !crate::root().join("out.txt").exists());
    let refusal = machine.query("shell(ls)").unwrap().next().unwrap();
    assert!(matches!(refusal, Err(Error::Exception { message, .. }) if message.contains("no processes")));
}

#[test]
fn queries_follow_each_other_as_at_the_top_level() {
    let mut machine = machine();
    answer(&mut machine, "X = 20");
    assert_eq!(answer(&mut machine, "Y is $X + 1").unwrap(), "Y = 21, X = 20");
    assert_eq!(answer(&mut machine, "seen(3)"), None);
    for _ in 0..2 {
        answer(&mut machine, "why");
        assert!(machine.take_output().starts_with("seen(3) fails"));
    }
}

#[test]
fn tools_report_as_text_and_as_json() {
    let mut machine = machine();
    let why = machine.explain("gap(1, 3, 5)").unwrap();
    assert!(why.to_string().contains("p.pl:7") && why.json().contains(r#""result": "failure""#));
    machine.start_tool(Tool::Tree, "member(X, ['<a>'])").unwrap();
    go_on(&mut machine, 100);
    let svg = machine.explanation().unwrap().unwrap().to_string();
    assert!(svg.starts_with("<svg") && svg.contains("&lt;a&gt;"));
    assert!(matches!(machine.explain("X is a + 1"), Err(Error::Exception { message, .. }) if !message.contains('$')));
}

#[test]
fn the_reference_has_predicates_and_functions() {
    let reference = machine().reference();
    let find = |name: &str| reference.iter().find(|topic| topic.name == name).unwrap();
    assert_eq!(find("all_distinct").library, Some("clpfd"));
    assert!(find("sqrt").is_function && find("atom_length").signature.starts_with("atom_length("));
}
