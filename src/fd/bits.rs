//! Words of 64 bits as sets of neighbouring integers.

/// Bit `i` says whether `from + i` lies in `low..=high`.
#[inline]
pub fn range_window(low: i64, high: i64, from: i64) -> u64 {
    let (first, last) = ((low - from).max(0), (high - from).min(63));
    if first > last { 0 } else { (u64::MAX >> (63 - last)) & (u64::MAX << first) }
}

/// `bits` as seen from `by` places further on.
#[inline]
pub fn shift(bits: u64, by: i64) -> u64 {
    match by {
        0..64 => bits >> by,
        -63..0 => bits << -by,
        _ => 0,
    }
}

/// The positions of the ones, lowest first.
#[inline]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
