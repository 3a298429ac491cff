//! Random numbers, from a generator whose whole state is one integer.

use super::integers;
use crate::error::Result;
use crate::host::Host;
use crate::number::{BigInt, Number};
use dashu_int::UBig;
use dashu_int::ops::BitTest;

#[derive(Clone)]
pub struct Random(fastrand::Rng);

impl Random {
    /// fastrand has no seed of its own in a browser, so the time is mixed in.
    pub fn unpredictable(host: &dyn Host) -> Self {
        let time = host.now().duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
        Self::from_state(fastrand::u64(..) ^ time.as_nanos() as u64)
    }

    pub fn from_state(state: u64) -> Self {
        Self(fastrand::Rng::with_seed(state))
    }

    pub fn state(&self) -> u64 {
        self.0.get_seed()
    }

    /// A float strictly between 0 and 1.
    pub(super) fn float(&mut self) -> f64 {
        const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
        self.0.u64(1..STEPS) as f64 / STEPS as f64
    }

    /// An integer from 0 to `limit` - 1, each as likely as another.
    pub(super) fn below(&mut self, limit: &Number) -> Result<Number> {
        let limit = match *limit {
            Number::Float(x) if x.fract() == 0.0 => &super::floats::whole(x),
            _ => limit,
        };
        if let Number::Int(limit) = integers::positive(limit)? {
            return Ok(Number::Int(self.0.i64(0..*limit)));
        }
        let limit = integers::magnitude(limit)?;
        let mut bytes = vec![0; limit.bit_len().div_ceil(8)];
        loop {
            self.0.fill(&mut bytes);
            let mut candidate = UBig::from_le_bytes(&bytes);
            candidate.clear_high_bits(limit.bit_len());
            if candidate < limit {
                return Ok(BigInt::from(candidate).into());
            }
        }
    }
}
