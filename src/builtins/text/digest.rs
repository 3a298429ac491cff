//! Message digests of text: MD5, SHA-1 and SHA-2.

use md5::{Digest, Md5};
use sha1::Sha1;
use sha2::{Sha224, Sha256, Sha384, Sha512};

use crate::builtins::io::properties::encoding_of;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::stream::Encoding;
use crate::term::Cell;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(
        "md5_hash(+Text, -Hash, +Options)",
        "Hash is the MD5 digest of Text, in hexadecimal. The option is encoding(utf8) or encoding(octet).",
        |m| {
            let [text, hash, options] = m.args();
            let digest = Md5::digest(encoded(m, text, options)?);
            m.unify(hash, hexadecimal(&digest).as_str())
        },
    )
    .in_library("md5"),
    Builtin::new("$digest(+Algorithm, +Text, +Options, -Hash)", "Hash is the digest of Text, in hexadecimal.", |m| {
        let digest = digest(m)?;
        m.unify(m.arg(3), hexadecimal(&digest).as_str())
    }),
    Builtin::new("$digest_bytes(+Algorithm, +Text, +Options, -Bytes)", "Bytes are the digest of Text.", |m| {
        let digest = digest(m)?;
        unify_bytes(m, m.arg(3), &digest)
    }),
    Builtin::new("$encoded_bytes(+Text, +Options, -Bytes)", "Bytes are Text in the encoding of Options.", |m| {
        let [text, options, list] = m.args();
        let bytes = encoded(m, text, options)?;
        unify_bytes(m, list, &bytes)
    }),
];

fn digest(m: &Machine) -> Result<Vec<u8>> {
    let [algorithm, text, options] = m.args();
    let bytes = encoded(m, text, options)?;
    Ok(match m.heap.atoms.name(m.heap.atom(algorithm)?) {
        "md5" => Md5::digest(bytes).to_vec(),
        "sha1" => Sha1::digest(bytes).to_vec(),
        "sha224" => Sha224::digest(bytes).to_vec(),
        "sha256" => Sha256::digest(bytes).to_vec(),
        "sha384" => Sha384::digest(bytes).to_vec(),
        "sha512" => Sha512::digest(bytes).to_vec(),
        _ => return Err(Error::domain("algorithm", algorithm).at(algorithm)),
    })
}

fn encoded(m: &Machine, text: Cell, options: Cell) -> Result<Vec<u8>> {
    let given = m.heap.options(options)?.into_iter().find(|(name, _)| name == "encoding");
    let encoding = given.map_or(Ok(Encoding::Utf8), |(_, name)| encoding_of(m, name))?;
    let text = m.heap.text(text)?;
    if encoding == Encoding::Utf8 {
        return Ok(text.as_bytes().to_vec());
    }
    let mut bytes = Vec::with_capacity(text.len());
    if text.chars().all(|c| encoding.encode(c, &mut bytes)) {
        Ok(bytes)
    } else {
        Err(Error::representation("encoding"))
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

fn unify_bytes(m: &mut Machine, list: Cell, bytes: &[u8]) -> Result<bool> {
    m.reserve_cells(2 * bytes.len())?;
    let made = m.heap.new_list(bytes.iter().map(|&byte| Cell::small(byte.into())));
    m.unify(list, made)
}
