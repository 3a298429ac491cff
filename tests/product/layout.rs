//! The shape of the code: imports run one way, and every file says what its job is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::{files, read, root};

/// The modules in the order of the map in docs/architecture.md.
fn documented_order() -> Vec<String> {
    let page = read("docs/architecture.md");
    let rows = page.lines().skip_while(|line| !line.starts_with("| In `src/`")).skip(2);
    let names = rows.map_while(|row| row.split('|').nth(1)).flat_map(|names| names.split(','));
    names.map(|name| name.trim().trim_matches('`').to_owned()).collect()
}

#[test]
fn a_module_imports_only_those_before_it() {
    let order = documented_order();
    let rank = |name: &str| order.iter().position(|known| known == name);
    let mut faults = Vec::new();
    for (path, text) in files("src", "rs") {
        let module = path.with_extension("").iter().nth(1).unwrap().to_str().unwrap().to_owned();
        if ["lib", "main", "fuzzing"].contains(&module.as_str()) || path.ends_with("tests.rs") {
            continue;
        }
        let own = rank(&module).unwrap_or_else(|| panic!("`{module}` is not on the map in docs/architecture.md"));
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            if rank(used).is_none_or(|rank| rank > own) {
                faults.push(format!("{} uses crate::{}", path.display(), rest.lines().next().unwrap()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_file_starts_with_a_header() {
    let kinds = [("src", "rs", "//! "), ("tests", "rs", "//! "), ("prelude", "pl", "% "), ("programs", "pl", "% ")];
    for (folder, extension, mark) in kinds {
        for (path, text) in files(folder, extension) {
            assert!(text.starts_with(mark), "{} does not start with `{mark}` and its job", path.display());
        }
    }
}

#[test]
fn only_the_host_touches_the_outside_world() {
    let marks = "std::fs std::env::{ env::var env::args env::current env::temp env::home std::process std::thread::sleep \
        Instant SystemTime::now .elapsed() Timestamp::now Zoned::now TimeZone::system TimeZone::get io::stdin io::stdout \
        io::stderr print! println! nix:: rustix:: signal_hook:: tempfile:: glob::glob .exists() .is_dir() .metadata() \
        .canonicalize() .read_dir() path::absolute";
    let mut faults = Vec::new();
    for (path, text) in files("src", "rs") {
        if path.starts_with("src/host") || path.ends_with("src/main.rs") {
            continue;
        }
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code: Vec<&str> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        let chooses_host = ["src/api", "src/cli", "src/repl"].iter().any(|folder| path.starts_with(folder));
        let is_test = path.ends_with("tests.rs") || path.starts_with("src/fd/soundness");
        let banned = marks.split_whitespace().chain((!chooses_host).then_some("real::")).filter(|_| !is_test);
        let found = banned.filter(|mark| code.iter().any(|line| line.contains(mark)));
        faults.extend(found.map(|mark| format!("{} uses {mark}", path.display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// For each file, the files that it imports.
type Imports = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

fn assert_no_circle(imports: &Imports) {
    let leads_back = |start: &PathBuf| {
        let (mut pending, mut seen) = (vec![start], BTreeSet::new());
        while let Some(file) = pending.pop() {
            pending.extend(imports.get(file).into_iter().flatten().filter(|&imported| seen.insert(imported)));
        }
        seen.contains(start)
    };
    let in_circles: Vec<_> = imports.keys().filter(|file| leads_back(file)).collect();
    assert!(in_circles.is_empty(), "these files import each other: {in_circles:#?}");
}

#[test]
fn rust_files_import_in_no_circle() {
    let mut imports = Imports::new();
    for (path, text) in files("src", "rs").into_iter().filter(|(path, _)| !path.ends_with("mod.rs")) {
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let routes = code.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
        let mut imported = BTreeSet::new();
        for route in routes.filter(|route| route.starts_with("super::") || route.starts_with("crate::")) {
            let mut module = path.with_extension("");
            for name in route.split("::") {
                match name {
                    "super" => _ = module.pop(),
                    "crate" => module = "src".into(),
                    _ => {
                        module.push(name);
                        imported.insert(module.with_extension("rs"));
                    }
                }
            }
        }
        imported.remove(&path);
        imports.insert(path, imported);
    }
    assert_no_circle(&imports);
}

/// The prelude files that a file names in `use_module`, `autoload` or `reexport`.
fn declared_imports(text: &str) -> BTreeSet<PathBuf> {
    let directives = text.lines().filter_map(|line| line.strip_prefix(":- ")?.split_once("(library("));
    directives.map(|(_, rest)| format!("prelude/{}.pl", rest.split(')').next().unwrap()).into()).collect()
}

/// The names such as `'$construct'` in Prolog text, but for those of modules and those in comments.
fn internal_names(text: &str) -> BTreeSet<&str> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('%'));
    let names = code.flat_map(|line| line.split("'$").skip(1)).filter_map(|rest| rest.split_once('\''));
    names.filter(|(name, after)| !name.is_empty() && !after.starts_with(':')).map(|(name, _)| name).collect()
}

#[test]
fn prolog_files_declare_their_imports() {
    let prelude = files("prelude", "pl");
    let mut exporters = BTreeMap::<&str, Vec<&PathBuf>>::new();
    for (path, text) in &prelude {
        let header = text.split_once(":- module(").unwrap().1.split_once(',').unwrap().1.split("]).").next().unwrap();
        internal_names(header).into_iter().for_each(|name| exporters.entry(name).or_default().push(path));
    }
    assert!(exporters.contains_key("construct"));
    let mut faults = Vec::new();
    for (path, text) in &prelude {
        let declared = declared_imports(text);
        faults.extend(declared.iter().filter(|file| !root().join(file).exists()).map(|file| format!("no {file:?}")));
        for name in internal_names(text.split_once(":- module(").unwrap().1.split_once(',').unwrap().1) {
            if let Some(homes) = exporters.get(name)
                && !homes.iter().any(|&home| home == path || declared.contains(home))
            {
                faults.push(format!("{} calls '${name}' without importing {}", path.display(), homes[0].display()));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn prolog_files_import_in_no_circle() {
    let imports = files("prelude", "pl").into_iter().map(|(path, text)| (path, declared_imports(&text)));
    assert_no_circle(&imports.collect());
}
