//! What the query cases cannot reach: block boundaries, the sandbox and the count of memory.

use super::*;

fn new_streams() -> Streams {
    Streams::new(&crate::host::Memory::new(Default::default))
}

fn open_text(streams: &mut Streams, text: &str) -> StreamId {
    streams.open(Stream::Input(Input::of_text(text.to_owned())))
}

#[test]
fn every_encoding_waits_for_the_rest_of_a_split_character() {
    for encoding in [Encoding::Utf8, Encoding::Utf16Be, Encoding::Utf16Le] {
        for c in ['a', 'é', '日', '🦀'] {
            let mut bytes = Vec::new();
            assert!(encoding.encode(c, &mut bytes));
            assert_eq!(encoding.decode(&bytes, false), Some((c, bytes.len())));
            for cut in 1..bytes.len() {
                assert_eq!(encoding.decode(&bytes[..cut], false), None);
                assert!(encoding.decode(&bytes[..cut], true).is_some());
            }
        }
    }
}

#[test]
fn looking_ahead_reads_nothing_and_stops_at_full_stops_outside_comments() {
    let mut streams = new_streams();
    let id = open_text(&mut streams, "é. b. % c. d\ne");
    let mut reader = streams.reader(id).unwrap();
    let mut ahead = Lookahead::default();
    for expected in ["é. ", "é. b. ", "é. b. % c. d\n", "é. b. % c. d\ne"] {
        assert!(!ahead.is_all);
        reader.look_at_line(&mut ahead).unwrap();
        assert_eq!(ahead.text, expected);
    }
    assert!(ahead.is_all);
    reader.consume("é.").unwrap();
    assert_eq!(reader.input.position, Position { chars: 2, line: 1, column: 2, bytes: 3 });
}

#[test]
fn the_sandbox_drops_output_and_leaves_streams_as_they_were() {
    let mut streams = new_streams();
    let (outer_input, outer_output) = (open_text(&mut streams, "a"), streams.open_memory());
    streams.enter_sandbox();
    streams.write(outer_output, "dropped").unwrap();
    assert_eq!(streams.reader(outer_input).unwrap().get_char().unwrap(), Some('a'));
    assert!(matches!(streams.close(outer_input), Err(Fault::Sandboxed)));
    let inner = streams.open_memory();
    streams.set_output(inner);
    streams.write(inner, "kept").unwrap();
    assert_eq!(streams.take_text(inner).unwrap(), "kept");
    streams.leave_sandbox();
    assert_eq!(streams.reader(outer_input).unwrap().get_char().unwrap(), Some('a'));
    assert!(!streams.is_open(inner));
    assert_eq!(streams.current_output(), Streams::OUTPUT);
    assert_eq!(streams.take_text(outer_output).unwrap(), "");
}

#[test]
fn closing_gives_memory_back() {
    let mut streams = new_streams();
    let (input, output) = (open_text(&mut streams, &"a".repeat(5000)), streams.open_memory());
    streams.write(output, &"b".repeat(7000)).unwrap();
    assert!(streams.bytes() >= 12000);
    streams.close(input).unwrap();
    streams.close(output).unwrap();
    assert_eq!(streams.bytes(), 0);
}
