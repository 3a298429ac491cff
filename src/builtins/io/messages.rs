//! The primitives under print_message/2.

use crate::diagnostics::{Diagnostic, Reports, Severity, error_text, failed, uncaught};
use crate::engine::{Builtin, Machine};
use crate::error::Result;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("$report(+Kind, +Ball)", "Reports an exception as an error or a warning.", |m| {
        let ball = m.store(m.arg(1));
        let diagnostic = Diagnostic { severity: severity(m), ..uncaught(m, &ball) };
        m.report(diagnostic).map(|()| true)
    }),
    Builtin::new(
        "$report_in_test(+Ball, +Title)",
        "Reports an exception that ended a test, where the code under test raised it.",
        |m| {
            let (ball, title) = (m.store(m.arg(0)), m.heap.text(m.arg(1))?);
            let mut error = uncaught(m, &ball);
            // A test's body is a clause that its author did not write.
            error.notes.retain(|note| !note.contains("'unit body'"));
            m.report(error.note(&*title)).map(|()| true)
        },
    ),
    Builtin::new("$report_text(+Kind, +Text)", "Reports a message as an error or a warning.", report_text),
    Builtin::new("$report_failure(+Goal)", "Warns that the goal of a directive failed.", |m| {
        let (goal, place) = (m.heap.store(m.arg(0)), m.state::<Reports>().loading);
        let warning = failed(m, &goal, place);
        m.report(warning).map(|()| true)
    }),
    Builtin::new("$error_text(+Ball, -Text)", "Text says in one line what an exception means.", |m| {
        let ball = m.store(m.arg(0));
        let message = error_text(m, &ball);
        let text = m.heap.new_string(&message);
        m.unify(m.arg(1), text)
    }),
];

fn severity(m: &Machine) -> Severity {
    if m.heap.atom_name(m.arg(0)) == Some("error") { Severity::Error } else { Severity::Warning }
}

fn report_text(m: &mut Machine) -> Result<bool> {
    let diagnostic = Diagnostic::new(severity(m), m.heap.text(m.arg(1))?.to_string());
    let diagnostic = Diagnostic { place: m.state::<Reports>().loading, ..diagnostic };
    m.report(diagnostic).map(|()| true)
}
