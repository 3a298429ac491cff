//! Message digests of text: MD5, SHA-1, SHA-2 and HMAC. Also Base64.

use base64::engine::{DecodePaddingMode, Engine, GeneralPurpose, GeneralPurposeConfig};
use hmac::digest::block_api::EagerHash;
use hmac::{Hmac, KeyInit, Mac};
use md5::{Digest, Md5};
use sha1::Sha1;
use sha2::{Sha224, Sha256, Sha384, Sha512};

use crate::builtins::io::encoding::encoding_of;
use crate::engine::{Builtin, Machine};
use crate::error::{Datum, Error, Result};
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
    Builtin::new(
        "$base64(?Bytes, ?Codes, +Charset, +IsPadded)",
        "Codes stand for Bytes in the `classic` or `url` alphabet. Fails if Codes stand for nothing.",
        |m| {
            let [bytes, codes, charset, is_padded] = m.args();
            let is_padded = m.heap.boolean(is_padded)?;
            let padding = if is_padded { DecodePaddingMode::RequireCanonical } else { DecodePaddingMode::RequireNone };
            let config = GeneralPurposeConfig::new().with_encode_padding(is_padded).with_decode_padding_mode(padding);
            let is_url = m.heap.atom_name(charset) == Some("url");
            let alphabet = if is_url { &base64::alphabet::URL_SAFE } else { &base64::alphabet::STANDARD };
            let engine = GeneralPurpose::new(alphabet, config.with_decode_allow_trailing_bits(true));
            if bytes.is_var() {
                return match engine.decode(m.heap.text(codes)?.as_bytes()) {
                    Ok(decoded) => unify_bytes(m, bytes, &decoded),
                    Err(base64::DecodeError::InvalidByte(at, byte)) if byte != b'=' => Err(Error::syntax(
                        Datum::Compound("base64_char", vec![(at as i64).into(), i64::from(byte).into()]),
                    )),
                    Err(_) => Ok(false),
                };
            }
            let text = engine.encode(bytes_in(m, bytes, Encoding::Octet)?);
            unify_bytes(m, codes, text.as_bytes())
        },
    ),
];

/// The digest, or with the option hmac(Key) the authentication code.
fn digest(m: &Machine) -> Result<Vec<u8>> {
    fn by<D: EagerHash + Digest>(key: Option<Vec<u8>>, bytes: &[u8]) -> Vec<u8> {
        // A key may have any length.
        match key.and_then(|key| Hmac::<D>::new_from_slice(&key).ok()) {
            Some(mac) => mac.chain_update(bytes).finalize().into_bytes().to_vec(),
            None => D::digest(bytes).to_vec(),
        }
    }
    let [algorithm, text, options] = m.args();
    let key = option(m, options, "hmac")?.map(|key| bytes_in(m, key, Encoding::Utf8)).transpose()?;
    let function = match m.heap.atoms.name(m.heap.atom(algorithm)?) {
        "md5" => by::<Md5>,
        "sha1" => by::<Sha1>,
        "sha224" => by::<Sha224>,
        "sha256" => by::<Sha256>,
        "sha384" => by::<Sha384>,
        "sha512" => by::<Sha512>,
        _ => return Err(Error::domain("algorithm", algorithm).at(algorithm)),
    };
    Ok(function(key, &encoded(m, text, options)?))
}

fn option(m: &Machine, options: Cell, name: &str) -> Result<Option<Cell>> {
    Ok(m.heap.options(options)?.into_iter().find(|option| option.0 == name).map(|option| option.1))
}

fn encoded(m: &Machine, text: Cell, options: Cell) -> Result<Vec<u8>> {
    bytes_in(m, text, option(m, options, "encoding")?.map_or(Ok(Encoding::Utf8), |name| encoding_of(m, name))?)
}

fn bytes_in(m: &Machine, text: Cell, encoding: Encoding) -> Result<Vec<u8>> {
    encoding.bytes(&m.heap.text(text)?).ok_or_else(|| Error::representation("encoding"))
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
