//! The command line.

use crate::diagnostics::uncaught;
use crate::engine::Outcome;
use crate::syntax::{ReadOptions, read_term};

pub fn run() -> i32 {
    let mut m = crate::load::new_machine();
    let (mut files, mut goals, mut args) = (Vec::new(), Vec::new(), std::env::args().skip(1));
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "-g" | "-t" => goals.extend(args.next()),
            _ if arg.starts_with('-') => {}
            _ => files.push(format!("consult('{arg}')")),
        }
    }
    let mut status = 0;
    for goal in files.iter().chain(&goals) {
        let options = ReadOptions { full_stop_optional: true, ..ReadOptions::default() };
        let Ok(Some(read)) = read_term(&mut m.heap, &m.ops, goal, 0, &options) else { return 2 };
        status = match m.once(read.term) {
            Outcome::Answer { .. } => continue,
            Outcome::Failure => 1,
            Outcome::Halt(status) => status,
            Outcome::Exception(ball) => {
                let diagnostic = uncaught(&mut m, &ball);
                _ = m.report(diagnostic);
                2
            }
        };
        break;
    }
    _ = m.streams.flush_all();
    status
}
