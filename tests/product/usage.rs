//! Everything that published programs use is there. `usage.tsv` counts what they use.

use hopple::Machine;

/// Quasi quotations are left out.
const LEFT_OUT: [&str; 3] = ["quasi_quotations", "phrase_from_quasi_quotation/2", "quasi_quotation_syntax/1"];

/// A goal that succeeds if the item in `Name` and `Arity` is there.
fn test_of(kind: &str, home: &str) -> Option<&'static str> {
    Some(match (kind, home) {
        ("predicate", _) => "functor(Head, Name, Arity), predicate_property(Head, defined)",
        ("function", "clpfd") => "length(Args, Arity), Term =.. [Name|Args], Args ins 1..2, #=(_, Term)",
        ("function", _) => "functor(Head, Name, Arity), current_arithmetic_function(Head)",
        ("library", _) => "use_module(library(Name))",
        ("flag", _) => "current_prolog_flag(Name, _)",
        _ => return None,
    })
}

#[test]
fn each_predicate_function_library_and_flag_is_defined() {
    let mut machine = Machine::new();
    assert_eq!(machine.consult_text("imports", ":- use_module(library(clpfd)).").unwrap(), []);
    let (mut missing, mut count) = (Vec::new(), 0);
    for row in include_str!("usage.tsv").lines().filter(|row| !row.starts_with("# ")) {
        let [kind, item, home, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("a bad row: {row}") };
        let Some(test) = test_of(kind, home).filter(|_| !LEFT_OUT.contains(&item)) else { continue };
        let indicator = item.rsplit_once('/').and_then(|(name, arity)| Some((name, arity.parse::<usize>().ok()?)));
        let (name, arity) = indicator.unwrap_or((item, 0));
        let rule = name.strip_suffix('/').filter(|name| name.starts_with(char::is_alphabetic));
        let (name, arity) = rule.map_or((name, arity), |name| (name, arity + 2));
        let query = format!("integer(Arity), {test}");
        let answer = machine.query_with(&query, [("Name", name.into()), ("Arity", arity.into())]).unwrap().next();
        if !matches!(answer, Some(Ok(_))) {
            missing.push(format!("{kind} {item}"));
        }
        count += 1;
    }
    assert_eq!(missing, [""; 0]);
    assert!(count > 400, "only {count} rows were checked");
}
