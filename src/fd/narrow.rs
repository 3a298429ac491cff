//! The ways to make a domain smaller. A change that would empty one gives `Stop::Failed`.
//!
//! An `i64` argument is an inline value, unless the variable's own bounds are inline.

use super::agenda::Events;
use super::bits::range_window;
use super::bound::Bound;
use super::domain::{Domain, Holes, Words};
use super::int::{HUGE, Int};
use super::scalar::Scalar;
use super::set::Set;
use super::sparse::Sparse;
use super::store::Store;
use super::{Outcome, Stop, Var};

impl Store {
    /// Removes the values below `min`.
    #[inline]
    pub fn remove_below(&mut self, var: Var, min: i64) -> Outcome {
        if min <= self.domain(var).min { Ok(()) } else { self.move_min(var, min) }
    }

    /// Removes the values above `max`.
    #[inline]
    pub fn remove_above(&mut self, var: Var, max: i64) -> Outcome {
        if max >= self.domain(var).max { Ok(()) } else { self.move_max(var, max) }
    }

    fn move_min(&mut self, var: Var, min: i64) -> Outcome {
        let old = *self.domain(var);
        if min > old.max {
            return Err(Stop::Failed);
        }
        if !old.is_narrow() {
            return self.clip(var, min, old.max);
        }
        let bits = old.data >> (min - old.min);
        let skipped = bits.trailing_zeros();
        self.commit(var, Domain { min: min + i64::from(skipped), max: old.max, data: bits >> skipped }, Events::MIN);
        Ok(())
    }

    fn move_max(&mut self, var: Var, max: i64) -> Outcome {
        let old = *self.domain(var);
        if max < old.min {
            return Err(Stop::Failed);
        }
        if !old.is_narrow() {
            return self.clip(var, old.min, max);
        }
        let data = old.data & (u64::MAX >> (63 - (max - old.min)));
        self.commit(var, Domain { min: old.min, max: old.min + i64::from((data | 1).ilog2()), data }, Events::MAX);
        Ok(())
    }

    /// Moves one bound of a wide domain inwards, or both if it has no holes and they become inline.
    fn clip(&mut self, var: Var, mut min: i64, mut max: i64) -> Outcome {
        let old = *self.domain(var);
        if old.is_within(HUGE) {
            self.note_loss(var, Some(if min > old.min { (old.min, min - 1) } else { (max + 1, old.max) }));
        }
        if old.data == 0 && -HUGE < min && max < HUGE {
            let domain = Domain::interval(min, max);
            self.commit(var, domain, if old.is_within(HUGE) { Events::between(&old, &domain) } else { Events::ANY });
            return Ok(());
        }
        if !old.is_within(HUGE) && (old.data != 0 || !Domain::is_regular(min, max)) {
            let (low, high) = if min > old.min { (min.into(), Int::PosInf) } else { (Int::NegInf, max.into()) };
            return self.intersect_exactly(var, &Set::range(low, high));
        }
        let mut domain = Domain::interval(min, max);
        if let Some(holes) = old.holes().map(|index| &self.holes[index]) {
            (min, max) = (first_member(holes, min), last_member(holes, max));
            domain = Domain { min, max, data: old.data };
            if domain.is_narrow() {
                domain.data = self.window(var, min) & Domain::interval(min, max).data;
            }
        }
        self.replace(var, domain);
        Ok(())
    }

    /// Stores a smaller domain of any kind.
    fn replace(&mut self, var: Var, domain: Domain) {
        let old = *self.domain(var);
        if old.is_within(HUGE) {
            return self.commit(var, domain, Events::between(&old, &domain));
        }
        self.write(var, domain);
        if domain.is_within(HUGE) {
            return self.commit(var, domain, Events::ANY);
        }
        if self.is_fixed(var) {
            self.fixed.push(var);
        } else if !self.is_finite(var) && !self.may_wake_while_infinite(var) {
            return;
        }
        self.changes += 1;
        self.agenda.wake(var, Events::ANY);
    }

    #[inline]
    pub fn assign(&mut self, var: Var, value: i64) -> Outcome {
        if !self.holds(var, value) {
            return Err(Stop::Failed);
        }
        let old = self.domain(var);
        if old.min != old.max {
            self.commit(var, Domain { min: value, max: value, data: 1 }, Events::ANY);
        }
        Ok(())
    }

    pub fn fix(&mut self, var: Var, value: &Int) -> Outcome {
        match value.inline() {
            Some(value) => self.assign(var, value),
            None => self.intersect_exactly(var, &Set::single(value.clone())),
        }
    }

    /// Removes one value.
    #[inline]
    pub fn remove(&mut self, var: Var, value: i64) -> Outcome {
        let old = self.domain(var);
        let offset = value.wrapping_sub(old.min) as u64;
        if offset > (old.max - old.min) as u64 {
            Ok(())
        } else if !old.is_narrow() {
            self.remove_from_wide(var, value)
        } else if old.data >> offset & 1 == 0 {
            Ok(())
        } else {
            self.keep_bits(var, old.data ^ (1 << offset))
        }
    }

    fn remove_from_wide(&mut self, var: Var, value: i64) -> Outcome {
        let old = *self.domain(var);
        if !self.holds(var, value) {
            return Ok(());
        }
        if !old.is_within(HUGE) && (value == old.min || value == old.max || self.is_end(var, value)) {
            return self.intersect_exactly(var, &Set::single(value.into()).complement());
        }
        if value == old.min {
            return self.clip(var, value + 1, old.max);
        }
        if value == old.max {
            return self.clip(var, old.min, value - 1);
        }
        let data = match old.holes() {
            Some(index) if index >= self.floor.holes as usize => old.data,
            _ if old.is_dense() => {
                let words = old.word_starts().map(|from| self.window(var, from)).collect();
                self.put_holes(var, Holes::Bits { base: old.min, words })?
            }
            _ => {
                let shared = self.sparse(&old).and_then(Sparse::shared);
                self.put_holes(var, Holes::Set(shared.unwrap_or_else(|| self.values(var).into())))?
            }
        };
        match &mut self.holes[data as usize - 1] {
            Holes::Bits { base, words } => words[(value - *base) as usize / 64] &= !(1 << ((value - *base) % 64)),
            Holes::Set(set) => {
                self.hole_bytes -= set.bytes();
                set.remove(value);
                self.hole_bytes += set.bytes();
            }
        }
        self.note_loss(var, Some((value, value)));
        self.replace(var, Domain { data, ..old });
        Ok(())
    }

    fn is_end(&self, var: Var, value: i64) -> bool {
        [self.min(var), self.max(var)].contains(&value.into())
    }

    /// Leaves a narrow domain with `bits`, a proper part of its own.
    pub fn keep_bits(&mut self, var: Var, bits: u64) -> Outcome {
        if bits == 0 {
            return Err(Stop::Failed);
        }
        let old = self.domain(var);
        let domain = Domain::word(old.min, bits);
        self.commit(var, domain, Events::between(old, &domain));
        Ok(())
    }

    /// Keeps the members of a dense domain that `allowed` lists, given the start of each word.
    #[inline]
    pub fn retain(&mut self, var: Var, allowed: impl Fn(&Self, i64) -> u64) -> Outcome {
        let old = *self.domain(var);
        if old.is_narrow() {
            let bits = old.data & allowed(self, old.min);
            return if bits == old.data { Ok(()) } else { self.keep_bits(var, bits) };
        }
        let (mut words, mut lost) = (Words::new(), 0);
        for from in old.word_starts() {
            let (members, allowed) = (self.window(var, from), allowed(self, from));
            lost |= members & !allowed;
            words.push(members & allowed);
        }
        if lost == 0 { Ok(()) } else { self.keep_words(var, old.min, words) }
    }

    fn keep_words(&mut self, var: Var, base: i64, words: Words) -> Outcome {
        let last = words.iter().rposition(|&word| word != 0).ok_or(Stop::Failed)?;
        let max = base + last as i64 * 64 + i64::from(words[last].ilog2());
        let holes = Holes::Bits { base, words };
        let mut domain = Domain { min: first_member(&holes, base), max, data: 0 };
        domain.data = if domain.is_narrow() { holes.window(domain.min) } else { self.put_holes(var, holes)? };
        self.note_loss(var, None);
        self.replace(var, domain);
        Ok(())
    }

    pub fn intersect(&mut self, var: Var, set: &Set) -> Outcome {
        match set.ranges() {
            [(low, high)]
                if let (Domain::ALL, Some(min), Some(max)) = (*self.domain(var), low.inline(), high.inline()) =>
            {
                self.clip(var, min, max)
            }
            [(low, high)] => low.set_as_min(self, var).and_then(|()| high.set_as_max(self, var)),
            _ if self.domain(var).is_dense() => self.retain(var, |_, from| set.window(from)),
            _ => self.intersect_exactly(var, set),
        }
    }

    pub fn remove_range(&mut self, var: Var, low: &Int, high: &Int) -> Outcome {
        if low > high || *high < self.min(var) || *low > self.max(var) {
            return Ok(());
        }
        if let (true, Some(low), Some(high)) = (self.domain(var).is_dense(), low.inline(), high.inline()) {
            return self.retain(var, |_, from| !range_window(low, high, from));
        }
        let rest = Set::range(low.clone(), high.clone()).complement();
        self.intersect_exactly(var, &rest)
    }

    fn intersect_exactly(&mut self, var: Var, set: &Set) -> Outcome {
        let new = self.values_among(var, set);
        if new.is_empty() {
            return Err(Stop::Failed);
        }
        if new.ranges().len() >= self.fewest_ranges(var) && new == self.values(var) {
            return Ok(());
        }
        let mut domain = Domain::ALL;
        let (min, max) = (new.min().inline().unwrap_or(-HUGE), new.max().inline().unwrap_or(HUGE));
        if Domain::is_regular(min, max) {
            domain = Domain::interval(min, max);
        }
        if domain.is_dense() {
            return self.keep_words(var, min, domain.word_starts().map(|from| new.window(from)).collect());
        }
        let is_plain = new.ranges().len() == 1
            && (domain.min > -HUGE || *new.min() == Int::NegInf)
            && (domain.max < HUGE || *new.max() == Int::PosInf);
        if !is_plain {
            domain.data = self.put_holes(var, Holes::Set(new.into()))?;
        }
        self.note_loss(var, None);
        self.replace(var, domain);
        Ok(())
    }

    /// Keeps the members of `var` that are in the image.
    #[inline]
    pub fn keep_within(&mut self, var: Var, image: &Image) -> Outcome {
        match image.inline_offset(self) {
            Some(offset) if self.domain(var).is_dense() => {
                self.retain(var, |store, from| image.window(store, offset, from))
            }
            _ => self.intersect(var, &image.values(self)),
        }
    }

    /// Leaves `var` with exactly the values of the image.
    #[inline]
    pub fn equate(&mut self, var: Var, image: Image) -> Outcome {
        self.keep_within(var, &image)?;
        let offset = if image.mirrored { image.offset } else { image.offset.negated() };
        self.keep_within(image.var, &Image { var, mirrored: image.mirrored, offset })
    }

    /// Removes from `var` what `image` makes of each gap in the domain of `source`. It is given the members on either
    /// side of the gap, and gives the values on either side of what to remove, in any order.
    pub fn carry_holes(&mut self, source: Var, var: Var, image: impl Fn(&Int, &Int) -> (Int, Int)) -> Outcome {
        if !self.domain(source).may_have_holes() {
            return Ok(());
        }
        let values = self.values(source);
        let gaps = values.ranges().windows(2).map(|pair| {
            let (a, b) = image(&pair[0].1, &pair[1].0);
            if a <= b { (a.next(), b.previous()) } else { (b.next(), a.previous()) }
        });
        self.intersect(var, &gaps.collect::<Set>().complement())
    }

    /// Whether some member of `var` is in the image.
    pub fn overlaps(&self, var: Var, image: &Image) -> bool {
        let domain = self.domain(var);
        match image.inline_offset(self) {
            Some(offset) if domain.is_dense() => {
                domain.word_starts().any(|from| self.window(var, from) & image.window(self, offset, from) != 0)
            }
            _ => !self.values(var).intersection(&image.values(self)).is_empty(),
        }
    }
}

/// The values of `offset + var`, or of `offset - var` if it is mirrored.
pub struct Image {
    pub var: Var,
    pub mirrored: bool,
    pub offset: Int,
}

impl Image {
    pub fn of(var: Var) -> Self {
        Self { var, mirrored: false, offset: Int::ZERO }
    }

    #[inline]
    fn inline_offset(&self, store: &Store) -> Option<i64> {
        self.offset.inline().filter(|_| store.domain(self.var).is_within(HUGE))
    }

    #[inline]
    fn window(&self, store: &Store, offset: i64, from: i64) -> u64 {
        if self.mirrored {
            store.window(self.var, offset - from - 63).reverse_bits()
        } else {
            store.window(self.var, from - offset)
        }
    }

    fn values(&self, store: &Store) -> Set {
        let values = store.values(self.var);
        if self.mirrored { values.negated() } else { values }.shifted(&self.offset)
    }
}

/// The least member from `from` on. There is one, and it is inline.
fn first_member(holes: &Holes, mut from: i64) -> i64 {
    if let Holes::Set(set) = holes {
        return set.first_from(from);
    }
    loop {
        match holes.window(from) {
            0 => from += 64,
            bits => return from + i64::from(bits.trailing_zeros()),
        }
    }
}

/// The greatest member up to `to`. There is one, and it is inline.
fn last_member(holes: &Holes, mut to: i64) -> i64 {
    if let Holes::Set(set) = holes {
        return set.last_to(to);
    }
    loop {
        match holes.window(to - 63) {
            0 => to -= 64,
            bits => return to - i64::from(bits.leading_zeros()),
        }
    }
}
