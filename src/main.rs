//! The `hopple` command.

#![forbid(unsafe_code)]

fn main() {
    std::process::exit(hopple::run_command_line());
}
