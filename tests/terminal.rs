//! The top level in a real pseudo-terminal: keys, editing, history, interrupts and the status line.

#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

/// Only a test that has failed waits this long.
const PATIENCE_MS: u64 = 60_000;

/// The line editor turns bracketed paste on once it has the terminal, and only then shows the prompt.
const EDITOR_READY: &str = "\x1b[?2004h";

struct Terminal(PtySession);

/// An empty folder, which is also where the history is kept.
fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("terminal").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

impl Terminal {
    fn open(folder: &Path) -> Self {
        Self::with(folder, "1")
    }

    fn with(folder: &Path, no_color: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hopple"));
        command.current_dir(folder).env("XDG_STATE_HOME", folder).env("TERM", "xterm").env("NO_COLOR", no_color);
        let mut terminal = Self(spawn_command(command, Some(PATIENCE_MS)).unwrap());
        terminal.prompt();
        terminal
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
        self
    }

    /// Waits for `text`, and returns what came before it.
    #[track_caller]
    fn before(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    #[track_caller]
    fn see(&mut self, text: &str) -> &mut Self {
        self.before(text);
        self
    }

    #[track_caller]
    fn prompt(&mut self) -> &mut Self {
        self.see(EDITOR_READY).see("?- ")
    }

    /// Types a query, and skips its echo.
    #[track_caller]
    fn ask(&mut self, query: &str) -> &mut Self {
        self.press(query).press("\r").see("\x1b[?2004l")
    }
}

#[test]
fn keys_ask_for_the_next_answer_or_stop() {
    let mut terminal = Terminal::open(&folder("next"));
    terminal.ask("between(1, 9, X).").see("X = 1 ").press(";").see("X = 2 ").press(" ").see("X = 3 ").press("\r");
    assert!(!terminal.before(EDITOR_READY).contains("X = 4"));
    terminal.ask("member(X, [a, b]).").see("X = a ").press(";").see("X = b.").prompt();
    terminal.ask("repeat.").see("true ").press(".").prompt();
    terminal.press("\x04").0.exp_eof().unwrap();
}

#[test]
fn keys_list_themselves_and_show_all_the_rest() {
    let mut terminal = Terminal::open(&folder("all"));
    terminal.ask("between(1, 4, X).").see("X = 1 ").press("h").see("all the rest").see("X = 1 ").press("a");
    terminal.see("X = 2 ;").see("X = 3 ;").see("X = 4.").prompt();
}

#[test]
fn a_long_answer_stops_at_a_screenful() {
    let mut terminal = Terminal::open(&folder("long"));
    let shown = terminal.ask("N is 5 * 1000, numlist(1, N, L).").before("more lines");
    assert!(!shown.contains("4999") && shown.lines().all(|line| line.len() <= 80), "{shown}");
    terminal.press("w").see("5000].").prompt();
}

#[test]
fn ctrl_c_abandons_a_query_and_a_line() {
    let mut terminal = Terminal::open(&folder("interrupt"));
    terminal.ask("writeln(started), repeat, fail.").see("started").press("\x03").see("interrupted").prompt();
    terminal.ask("writeln(started), read(_).").see("|: ").press("\x03").see("interrupted").prompt();
    terminal.press("half typed").see("typed").press("\x03").prompt();
    terminal.ask("X is 6 * 7.").see("X = 42.");
}

#[test]
fn a_query_of_several_lines_is_one_entry_of_the_saved_history() {
    let folder = folder("history");
    let mut first = Terminal::open(&folder);
    first.press("X is 6 *\r").see("full stop").ask("7.").see("X = 42.").prompt();
    first.ask("Y = other.").prompt().ask("halt.").0.exp_eof().unwrap();
    let mut second = Terminal::open(&folder);
    second.ask("\x1b[A\x1b[A\x1b[A").see("X = 42.").prompt();
    second.press("\x12othe").see("Y = other.").ask("").see("Y = other.");
}

#[test]
fn tab_completes_predicates_and_files() {
    let folder = folder("complete");
    fs::write(folder.join("zebra_puzzle.pl"), "zebra_owner(japanese).\n").unwrap();
    let mut terminal = Terminal::open(&folder);
    terminal.ask("[zeb\t].").see("true.").prompt();
    terminal.ask("zebra_o\t(X).").see("X = japanese.").prompt();
    terminal.ask("pairs_keys_v\t(P, [a], [1]), size_file('ze\t', N).").see("P = [a-1], N = 23.");
}

#[test]
fn pasted_queries_may_carry_their_prompts() {
    let mut terminal = Terminal::open(&folder("paste"));
    terminal.ask("\x1b[200~?- X is 1 +\n|    2.\n?- Y is 2 + 2.\x1b[201~").see("X = 3.").see("Y = 4.");
}

#[test]
fn clauses_can_be_typed_in() {
    let mut terminal = Terminal::open(&folder("user"));
    terminal.ask("[user].").see("|: ").press("likes(ann, tea).\r").see("|: ").press("\x04").see("true.").prompt();
    terminal.ask("likes(ann, X).").see("X = tea.");
}

#[test]
fn a_slow_query_shows_a_status_line_and_erases_it() {
    let mut terminal = Terminal::open(&folder("status"));
    terminal.ask("repeat, fail.").see(" inferences").press("\x03");
    assert!(terminal.before("interrupted").contains("\r\x1b[K"));
}

#[test]
fn the_status_line_mentions_any_order_when_a_search_is_stuck() {
    let mut terminal = Terminal::open(&folder("stuck"));
    terminal.ask("use_module(library(clpfd)).").see("true.").prompt();
    terminal.ask("length(Ps, 30), Ps ins 1..29, all_different(Ps), label(Ps).");
    terminal.see("any_order may be faster").press("\x03").see("interrupted").prompt();
}

#[test]
fn the_status_line_follows_an_optimisation() {
    let mut terminal = Terminal::open(&folder("labeling"));
    terminal.ask("use_module(library(clpfd)).").see("true.").prompt();
    // Any answer but the first needs 30 pigeons in 29 holes.
    let model = "length(Ps, 30), X in 7..8, Ps ins 1..30, maplist(#>=(Top), Ps), Top #= 37 - X, all_different(Ps)";
    terminal.ask(&format!("{model}, labeling([max(X)], [X|Ps]).")).see(" nodes, best 7").press("\x03");
    terminal.see("the best solution so far, with the objective at 7, is [7, ").prompt();
}

#[test]
fn colours_mark_tokens_and_brackets_unless_refused() {
    Terminal::with(&folder("colour"), "").press("f(X)").see("\x1b[1;4m(\x1b[0m\x1b[36mX\x1b[0m\x1b[1;4m)");
    let mut plain = Terminal::open(&folder("plain"));
    assert!(!plain.press("f(X) = g.\r").before("false.").contains("\x1b[0m"));
}

#[test]
fn the_first_false_mentions_why_and_the_tracer_takes_keys() {
    let mut terminal = Terminal::open(&folder("why"));
    terminal.ask("X = 1, X = 2.").see("false.").see("`why.`").prompt();
    terminal.ask("why.").see("these goals cannot all hold").prompt();
    assert!(!terminal.ask("fail.").before(EDITOR_READY).contains("why"));
    terminal.ask("trace.").see("[trace] ?- ");
    terminal.ask("succ(1, X), succ(X, Y).").see("Call: (1) succ(1, X) ? ");
    terminal.press("c").see("Exit: (1) succ(1, 2) ? ").press("l").see("Y = 3").prompt();
}
