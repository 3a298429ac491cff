//! The function that libFuzzer calls. `FUZZ_TARGET` names one of the checks in `checks.pl`.

#![no_main]

use std::cell::RefCell;

use hopple::fuzzing::Subject;

thread_local! {
    static STATE: RefCell<(Subject, String)> = RefCell::new((
        Subject::new(include_str!("checks.pl")),
        std::env::var("FUZZ_TARGET").expect("a target is named"),
    ));
}

/// A panic cannot leave this function, so it aborts, and the fuzzer keeps the input.
#[unsafe(no_mangle)]
extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    // SAFETY: libFuzzer passes a buffer of `size` bytes that outlives the call.
    let bytes = unsafe { std::slice::from_raw_parts(data, size) };
    STATE.with_borrow_mut(|(subject, target)| {
        let text = match target.as_str() {
            "reader" => subject.read_source(bytes),
            _ => Some(String::from_utf8_lossy(bytes).into_owned()),
        };
        assert!(text.is_none_or(|text| subject.holds(target, &text)), "the check failed");
    });
    0
}
