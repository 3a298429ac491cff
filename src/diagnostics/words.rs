//! Small pieces of English for messages, and the search for a name that was probably meant.

use crate::syntax::needs_quotes;

/// A longer name is not compared with others.
const LONGEST: usize = 100;

/// What a type or a domain in an error term asks for.
const WANTED: &[(&str, &str)] = &[
    ("[]", "a number"),
    ("acyclic_term", "a term without cycles"),
    ("aggregate_template", "one of count, sum(X), max(X), min(X), bag(X) or set(X)"),
    ("atomic", "an atom, a number or a string"),
    ("bool", "`true` or `false`"),
    ("boolean", "`true` or `false`"),
    ("btree", "an assoc"),
    ("byte", "a byte, from 0 to 255"),
    ("callable", "a goal"),
    ("character", "a single character"),
    ("clpfd_domain", "a domain such as `1..9`"),
    ("clpfd_expression", "an integer expression"),
    ("clpfd_reifiable_expression", "a constraint, or a variable that is 0 or 1"),
    ("compound", "a compound term"),
    ("compound_non_zero_arity", "a compound term with arguments"),
    ("cyclic_term", "a term without cycles"),
    ("db_reference", "a clause or record reference"),
    ("dict-data", "a dict, or a list of `Key-Value` pairs"),
    ("dict-key", "a key, which is an atom or a small integer"),
    ("evaluable", "a number"),
    ("expression", "an expression without cycles"),
    ("free_of_attvar", "a term without constraints"),
    ("io_mode", "one of read, write, append or update"),
    ("key-value", "a pair such as `Key-Value`"),
    ("key_ordered_pairs", "pairs in the order of their keys"),
    ("list_or_partial_list", "a list"),
    ("non_empty_atom", "text that is not empty"),
    ("non_empty_list", "a list that is not empty"),
    ("nonneg", "an integer of 0 or more"),
    ("not_less_than_one", "an integer of 1 or more"),
    ("not_less_than_zero", "an integer of 0 or more"),
    ("operator_priority", "a priority from 0 to 1200"),
    ("operator_specifier", "a type of operator"),
    ("order", "one of the orders `<`, `=`, `>`, `@<`, `@=<`, `@>` or `@>=`"),
    ("output", "a stream, or a term such as atom(A) or string(S)"),
    ("pair", "a pair `Key-Value`"),
    ("positive_integer", "an integer of 1 or more"),
    ("predicate_indicator", "`Name/Arity`"),
    ("radix", "a radix from 2 to 36"),
    ("stream_or_alias", "a stream"),
    ("text", "text"),
    ("unique_key_pairs", "pairs whose keys all differ"),
    ("var", "an unbound variable"),
];

/// The name of a type or a domain as a noun with its article: `integer` is "an integer".
pub fn wanted(kind: &str) -> String {
    if let Some((_, phrase)) = WANTED.iter().find(|entry| entry.0 == kind) {
        return (*phrase).to_owned();
    }
    let article = if kind.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
    format!("{article} {}", spaced(kind))
}

pub fn with_small_letter(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

pub fn spaced(name: &str) -> String {
    name.replace('_', " ")
}

/// `name/2`, as it would be typed.
pub fn indicator(name: &str, arity: usize) -> String {
    let name = super::excerpt(name);
    if needs_quotes(&name) { format!("'{name}'/{arity}") } else { format!("{name}/{arity}") }
}

/// "no arguments", "1 argument", "2 arguments".
pub fn count_of(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// The number of letters to add, drop, change or swap to get from one name to the other. All "did you mean" use it.
fn slips_between(name: &str, other: &str) -> usize {
    strsim::osa_distance(name, other)
}

pub fn is_one_slip(name: &str, meant: &str) -> bool {
    name.len().abs_diff(meant.len()) <= char::MAX_LEN_UTF8 && name.len() < LONGEST && slips_between(name, meant) == 1
}

/// Of two spellings that the code has equally often, whether the first is more likely the slip: the rest of `text`,
/// with its comments, has that word less often, or else the runs of letters that only that word has.
pub fn looks_worse(name: &str, other: &str, text: &str) -> bool {
    let [name, other, text] = [name, other, text].map(str::to_lowercase);
    let support = |own: &str, rival: &str| {
        let runs =
            |length| (0..own.len()).filter_map(move |at| own.get(at..at + length)).filter(|run| !rival.contains(run));
        let rarest = |length| runs(length).map(|run| text.matches(run).count()).min().unwrap_or(1);
        (text.matches(own).count(), rarest(3), rarest(2))
    };
    support(&name, &other) <= support(&other, &name)
}

/// Whether `name` could be a slip for `meant`.
pub fn is_near(name: &str, meant: &str) -> bool {
    nearest(name, [meant].into_iter(), |meant| meant).is_some()
}

/// The candidate whose name is closest, if a slip of the fingers or of the memory could explain the difference.
pub fn nearest<T>(name: &str, candidates: impl Iterator<Item = T>, name_of: impl Fn(&T) -> &str) -> Option<T> {
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let (wanted, length) = (plain(name), name.chars().count());
    let slips = match length {
        0..=2 | LONGEST.. => 0,
        3..=5 => 1,
        _ => 2,
    };
    let distance = |candidate: &T| {
        let other = name_of(candidate);
        if plain(other) == wanted {
            return 0;
        }
        let is_close = slips > 0 && other.chars().count().abs_diff(length) <= slips;
        // The first letter is seldom wrong along with another.
        let penalty = |distance| usize::from(distance > 1 && other.chars().next() != name.chars().next());
        let distance = is_close.then(|| slips_between(name, other));
        distance.map_or(usize::MAX, |distance| distance + penalty(distance))
    };
    let scored = candidates.map(|candidate| (distance(&candidate), candidate));
    scored.filter(|(distance, _)| *distance <= slips).min_by_key(|(distance, _)| *distance).map(|(_, found)| found)
}

/// With commas between thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
