//! On random models with fixed domains, the conflict that `--why` reports has no solution, and has one as soon as any
//! of its clues is dropped. Both are checked by trying every assignment.

use std::fs;
use std::process::Command;

use fastrand::Rng;

const MODELS: usize = 40;
const VARIABLES: [&str; 4] = ["A", "B", "C", "D"];
const GREATEST: i32 = 4;

type Values = [i32; VARIABLES.len()];
type Comparison = fn(&i32, &i32) -> bool;

#[derive(Clone, Copy)]
enum Style {
    /// Constraints, then labeling.
    Constraints,
    /// Generate, then test. An unbound variable would make these tests fail or raise an error.
    Plain,
}

struct Clue {
    text: String,
    holds: Box<dyn Fn(Values) -> bool>,
}

fn comparison(rng: &mut Rng, style: Style) -> Clue {
    let operators: [(&str, &str, Comparison); 4] =
        [("#=", "=:=", i32::eq), ("#\\=", "=\\=", i32::ne), ("#<", "<", i32::lt), ("#>=", ">=", i32::ge)];
    let (constraint, test, compare) = operators[rng.usize(..operators.len())];
    let operator = if matches!(style, Style::Constraints) { constraint } else { test };
    let left = rng.usize(..VARIABLES.len());
    let right = (left + rng.usize(1..VARIABLES.len())) % VARIABLES.len();
    let (x, y, number) = (VARIABLES[left], VARIABLES[right], rng.i32(1..=GREATEST));
    let clue = |text, holds| Clue { text, holds };
    match (rng.u8(..6), style) {
        (0, _) => clue(format!("{x} {operator} {number}"), Box::new(move |v: Values| compare(&v[left], &number))),
        (1, _) => clue(format!("{x} {operator} {y} + 1"), Box::new(move |v| compare(&v[left], &(v[right] + 1)))),
        (2, _) => clue(format!("{x} + {y} {operator} 5"), Box::new(move |v| compare(&(v[left] + v[right]), &5))),
        (3, Style::Plain) => clue(format!("{x} \\= {y}"), Box::new(move |v| v[left] != v[right])),
        (4, Style::Plain) => clue(format!("\\+ {x} = {number}"), Box::new(move |v| v[left] != number)),
        _ => clue(format!("{x} {operator} {y}"), Box::new(move |v| compare(&v[left], &v[right]))),
    }
}

fn clue(rng: &mut Rng, style: Style) -> Clue {
    let first = comparison(rng, style);
    if rng.u8(..4) > 0 {
        return first;
    }
    let second = comparison(rng, style);
    let text = format!("( {} ; {} )", first.text, second.text);
    Clue { text, holds: Box::new(move |values| (first.holds)(values) || (second.holds)(values)) }
}

fn is_solvable<'a>(clues: impl Iterator<Item = &'a Clue> + Clone) -> bool {
    (0..GREATEST.pow(VARIABLES.len() as u32)).any(|number| {
        let values = std::array::from_fn(|place| number / GREATEST.pow(place as u32) % GREATEST + 1);
        clues.clone().all(|clue| (clue.holds)(values))
    })
}

/// The lines that the conflict of a JSON explanation cites.
fn cited_lines(explanation: &str) -> Vec<usize> {
    let conflict = explanation.split_once("\"minimal\": true").expect("the conflict is minimal").0;
    let number = |text: &str| text.split(',').next().unwrap().parse().unwrap();
    conflict.split("\"line\": ").skip(1).map(number).collect()
}

fn check(style: Style, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let (mut lines, mut models) = (vec![":- use_module(library(clpfd)).".to_owned()], Vec::new());
    let all = VARIABLES.join(", ");
    for number in 0..MODELS {
        let mut clues = Vec::new();
        while is_solvable(clues.iter()) {
            clues.push(clue(&mut rng, style));
        }
        clues.extend((0..3).map(|_| clue(&mut rng, style)));
        rng.shuffle(&mut clues);
        let (start, end) = match style {
            Style::Constraints => (format!("[{all}] ins 1..{GREATEST},"), format!("label([{all}]).")),
            Style::Plain => {
                (VARIABLES.map(|name| format!("between(1, {GREATEST}, {name}),")).join(" "), "true.".into())
            }
        };
        lines.push(format!("model({number}, [{all}]) :- {start}"));
        let first_line = lines.len() + 1;
        lines.extend(clues.iter().map(|clue| format!("    {},", clue.text)).chain([end]));
        models.push((first_line, clues));
    }

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("models.pl"), lines.join("\n")).unwrap();
    let queries = (0..MODELS).flat_map(|number| ["--why".to_owned(), format!("model({number}, _)")]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_hopple"));
    let output = command.current_dir(&folder).args(["models.pl", "--json"]).args(queries).output().unwrap();
    let explanations = String::from_utf8(output.stdout).unwrap();
    assert_eq!(explanations.lines().count(), MODELS, "{}", String::from_utf8_lossy(&output.stderr));

    for ((first_line, clues), explanation) in models.iter().zip(explanations.lines()) {
        let cited = cited_lines(explanation).into_iter().filter_map(|line| line.checked_sub(*first_line));
        let conflict: Vec<&Clue> = cited.map(|index| &clues[index]).collect();
        assert!(!is_solvable(conflict.iter().copied()), "the conflict has a solution: {explanation}");
        for dropped in &conflict {
            let rest = conflict.iter().copied().filter(|clue| !std::ptr::eq(*clue, *dropped));
            assert!(is_solvable(rest), "`{}` is not needed: {explanation}", dropped.text);
        }
    }
}

#[test]
fn conflicts_among_constraints_are_real_and_minimal() {
    check(Style::Constraints, 1);
}

#[test]
fn conflicts_among_plain_tests_are_real_and_minimal() {
    check(Style::Plain, 2);
}
