//! Characters to bytes and back.
//!
//! Decoding never fails. Among UTF-8, a stray byte is read as Windows-1252, which includes Latin-1's letters: a file
//! from an old editor is all such bytes, and pasting mixes the two in one file.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Octet,
    Ascii,
    Latin1,
    Utf16Be,
    Utf16Le,
}

/// Each encoding's own name comes before its other names.
const NAMES: &[(&str, Encoding)] = &[
    ("utf8", Encoding::Utf8),
    ("octet", Encoding::Octet),
    ("ascii", Encoding::Ascii),
    ("iso_latin_1", Encoding::Latin1),
    ("utf16be", Encoding::Utf16Be),
    ("utf16le", Encoding::Utf16Le),
    ("unicode_be", Encoding::Utf16Be),
    ("unicode_le", Encoding::Utf16Le),
    ("text", Encoding::Utf8),
    ("default", Encoding::Utf8),
    ("wchar_t", Encoding::Utf8),
    ("UTF-8", Encoding::Utf8),
    ("utf-8", Encoding::Utf8),
    ("ISO-8859-1", Encoding::Latin1),
    ("UTF-16BE", Encoding::Utf16Be),
    ("UTF-16LE", Encoding::Utf16Le),
];

impl Encoding {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0)
    }

    /// The encoding that a byte order mark at the start of `bytes` announces.
    pub fn announced_by(bytes: &[u8]) -> Option<Self> {
        let (found, _) = encoding_rs::Encoding::for_bom(bytes)?;
        Some(if found == UTF_8 {
            Self::Utf8
        } else if found == UTF_16BE {
            Self::Utf16Be
        } else {
            Self::Utf16Le
        })
    }

    /// The byte order mark, empty for an encoding that has none.
    pub fn mark(self) -> &'static [u8] {
        match self {
            Self::Utf8 => b"\xef\xbb\xbf",
            Self::Utf16Be => b"\xfe\xff",
            Self::Utf16Le => b"\xff\xfe",
            Self::Octet | Self::Ascii | Self::Latin1 => b"",
        }
    }

    pub fn is_utf16(self) -> bool {
        matches!(self, Self::Utf16Be | Self::Utf16Le)
    }

    /// Appends the bytes of `c`. Returns false if the encoding has none for it.
    pub fn encode(self, c: char, bytes: &mut Vec<u8>) -> bool {
        match self {
            Self::Utf8 => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            Self::Utf16Be => bytes.extend(c.encode_utf16(&mut [0; 2]).iter().flat_map(|unit| unit.to_be_bytes())),
            Self::Utf16Le => bytes.extend(c.encode_utf16(&mut [0; 2]).iter().flat_map(|unit| unit.to_le_bytes())),
            Self::Ascii if !c.is_ascii() => return false,
            Self::Octet | Self::Ascii | Self::Latin1 => match u8::try_from(c) {
                Ok(byte) => bytes.push(byte),
                Err(_) => return false,
            },
        }
        true
    }

    /// The bytes of `text`, if the encoding has all its characters.
    pub fn bytes(self, text: &str) -> Option<Vec<u8>> {
        if self == Self::Utf8 {
            return Some(text.as_bytes().to_vec());
        }
        let mut bytes = Vec::with_capacity(text.len());
        text.chars().all(|c| self.encode(c, &mut bytes)).then_some(bytes)
    }

    pub fn text(self, bytes: Vec<u8>) -> String {
        match self {
            Self::Octet | Self::Ascii | Self::Latin1 => encoding_rs::mem::decode_latin1(&bytes).into_owned(),
            Self::Utf16Be => UTF_16BE.decode_without_bom_handling(&bytes).0.into_owned(),
            Self::Utf16Le => UTF_16LE.decode_without_bom_handling(&bytes).0.into_owned(),
            Self::Utf8 => String::from_utf8(bytes).unwrap_or_else(|error| {
                let chunks = error.as_bytes().utf8_chunks();
                chunks
                    .flat_map(|chunk| {
                        [chunk.valid().into(), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0]
                    })
                    .collect()
            }),
        }
    }

    /// The first character of `bytes` and its length. `None` if there is none yet: when `is_all`, only if it is empty.
    pub fn decode(self, bytes: &[u8], is_all: bool) -> Option<(char, usize)> {
        let (first, window) = (*bytes.first()?, &bytes[..bytes.len().min(4)]);
        let start = |bytes: &[u8]| self.text(bytes.to_vec()).chars().next();
        match self {
            Self::Octet | Self::Ascii | Self::Latin1 => Some((char::from(first), 1)),
            Self::Utf8 => match window.utf8_chunks().next()?.valid().chars().next() {
                Some(c) => Some((c, c.len_utf8())),
                None if !is_all && str::from_utf8(window).is_err_and(|error| error.error_len().is_none()) => None,
                None => Some((start(&[first])?, 1)),
            },
            Self::Utf16Be | Self::Utf16Le => {
                let c = start(window).filter(|&c| is_all || window.len() == 4 || c != char::REPLACEMENT_CHARACTER)?;
                Some((c, window.len().min(2 * c.len_utf16())))
            }
        }
    }
}
