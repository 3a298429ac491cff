//! Random constraints, and their plain meaning in big-integer arithmetic that shares nothing with the solver.

use dashu_int::ops::{Abs, BitTest, UnsignedAbs};
use fastrand::Rng;

use crate::fd::{Comparison, Operation, Operator, Strength};
use crate::number::BigInt;

pub const VARS: usize = 4;

#[derive(Clone, Debug)]
pub enum Term {
    Var(usize),
    Int(BigInt),
    Apply(Operator, Box<[Term; 2]>),
}

#[derive(Clone, Debug)]
pub enum Formula {
    Compare(Comparison, Term, Term),
    In(usize, Vec<BigInt>),
    Not(Box<Formula>),
    Or(Box<[Formula; 2]>),
    And(Box<[Formula; 2]>),
    Same(Box<[Formula; 2]>),
}

#[derive(Clone, Debug)]
pub enum Rule {
    Holds(Formula),
    /// The variable is the formula's truth value.
    Reified(Formula, usize),
    Distinct(Vec<Term>, Strength),
    /// Cells, and edges between their positions.
    Connected(Vec<Term>, Vec<(usize, usize)>),
    Element(Term, Vec<Term>, Term),
    Table(Vec<Term>, Vec<Vec<BigInt>>),
    Cardinality(Vec<Term>, Vec<(BigInt, Term)>, bool),
    /// Each task is a start, a duration and a demand.
    Cumulative(Vec<[Term; 3]>, BigInt),
}

pub struct Generator {
    pub random: Rng,
    pub domains: Vec<Vec<BigInt>>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut this = Self { random: Rng::with_seed(seed), domains: Vec::new() };
        let (is_tame, edge) = (this.random.u8(..3) > 0, this.edge());
        this.domains = (0..VARS).map(|_| this.domain(is_tame, &edge)).collect();
        this
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())].clone()
    }

    fn several<T>(&mut self, count: std::ops::RangeInclusive<usize>, make: impl Fn(&mut Self) -> T) -> Vec<T> {
        (0..self.random.usize(count)).map(|_| make(self)).collect()
    }

    /// A number at which some representation changes.
    fn edge(&mut self) -> BigInt {
        (BigInt::ONE << self.pick(&[6, 6, 7, 12, 30, 31, 59, 60, 62, 62, 63, 64, 90])) * self.pick(&[1, 1, -1])
    }

    fn domain(&mut self, is_tame: bool, edge: &BigInt) -> Vec<BigInt> {
        let (low, high) = self.pick(&[(0, 1), (1, 4), (0, 3), (-2, 2), (-3, 4), (-7, 7)]);
        let mut values: Vec<BigInt> = self.several(1..=6, |this| {
            let near = BigInt::from(this.random.i32(low..=high));
            if is_tame || this.random.bool() { near } else { near + edge * this.pick(&[1, 1, 1, -1]) }
        });
        values.sort();
        values.dedup();
        values
    }

    pub fn var(&mut self) -> usize {
        self.random.usize(..VARS)
    }

    fn number(&mut self) -> BigInt {
        let var = self.var();
        match self.random.u8(..12) {
            0 => self.edge(),
            1..5 => self.pick(&self.domains[var].clone()),
            _ => self.random.i32(-3..=5).into(),
        }
    }

    fn leaf(&mut self) -> Term {
        if self.random.u8(..4) == 0 { Term::Int(self.number()) } else { Term::Var(self.var()) }
    }

    /// A leaf that is safe as an exponent.
    fn small_leaf(&mut self) -> Term {
        match self.leaf() {
            Term::Var(var) if self.domains[var].iter().all(|value| value.bit_len() < 4) => Term::Var(var),
            _ => Term::Int(self.random.i32(-2..=4).into()),
        }
    }

    fn term(&mut self, depth: u32) -> Term {
        use Operation::*;
        if depth == 0 || self.random.u8(..3) == 0 {
            return self.leaf();
        }
        let rare = [Quotient, Div, Rem, Mod, Power, Min, Max, Abs, And, Or, Xor, Msb, Lsb, Popcount];
        let operator = match self.random.u8(..16) {
            0..3 => Operator::Plus,
            3..6 => Operator::Minus,
            6..9 => Operator::Other(Times),
            9 => self.pick(&[
                Operator::Other(Shift),
                Operator::ShiftRight,
                Operator::ExactQuotient,
                Operator::Other(Abs),
            ]),
            _ => Operator::Other(self.pick(&rare)),
        };
        let right = match operator {
            Operator::ShiftRight | Operator::Other(Power | Shift) => self.small_leaf(),
            Operator::Other(Abs | Msb | Lsb | Popcount) => Term::Int(BigInt::ZERO),
            _ => self.term(depth - 1),
        };
        Term::Apply(operator, Box::new([self.term(depth - 1), right]))
    }

    fn formula(&mut self, depth: u32) -> Formula {
        use Comparison::*;
        let pair = |this: &mut Self| Box::new([this.formula(depth - 1), this.formula(depth - 1)]);
        match self.random.u8(if depth == 0 { 5..16 } else { 0..16 }) {
            0 => Formula::Not(Box::new(self.formula(depth - 1))),
            1 | 2 => Formula::Or(pair(self)),
            3 => Formula::And(pair(self)),
            4 => Formula::Same(pair(self)),
            5 => Formula::In(self.var(), self.several(0..=4, Self::number)),
            _ => {
                let comparison =
                    self.pick(&[Equal, Equal, NotEqual, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual]);
                Formula::Compare(comparison, self.term(2), self.term(1))
            }
        }
    }

    /// One of the forms that the solver recognises and gives a propagator of its own.
    fn idiom(&mut self) -> Formula {
        use Comparison::*;
        let apply = |operator, left, right| Term::Apply(operator, Box::new([left, right]));
        let (x, y, number) = (Term::Var(self.var()), Term::Var(self.var()), Term::Int(self.number()));
        if self.random.bool() {
            let operation = self.pick(&[Operation::Times, Operation::Quotient, Operation::Div]);
            return Formula::Compare(Equal, x, apply(Operator::Other(operation), y, number));
        }
        let distance = apply(Operator::Other(Operation::Abs), apply(Operator::Minus, x, y), Term::Int(BigInt::ZERO));
        Formula::Compare(self.pick(&[NotEqual, Greater, GreaterOrEqual]), distance, number)
    }

    pub fn rule(&mut self) -> Rule {
        match self.random.u8(..24) {
            23 => {
                let cells = self.several(1..=5, Self::leaf);
                let edges =
                    self.several(0..=5, |this| (this.random.usize(..cells.len()), this.random.usize(..cells.len())));
                Rule::Connected(cells, edges)
            }
            20.. => Rule::Holds(self.idiom()),
            0 | 1 => Rule::Reified(self.formula(1), self.var()),
            2..5 => {
                let strength = self.pick(&[
                    Strength::Values,
                    Strength::Domains,
                    Strength::Domains,
                    Strength::Subcircuit,
                    Strength::Circuit,
                ]);
                let mut items: Vec<Term> = (0..VARS).map(Term::Var).chain([self.leaf()]).collect();
                self.random.shuffle(&mut items);
                items.truncate(self.random.usize(..=VARS + 1));
                Rule::Distinct(items, strength)
            }
            5 => Rule::Element(self.leaf(), self.several(0..=4, Self::leaf), self.leaf()),
            6 => {
                let tuple = self.several(1..=3, Self::leaf);
                let rows = self.several(0..=12, |this| this.several(tuple.len()..=tuple.len(), Self::number));
                Rule::Table(tuple, rows)
            }
            7 => {
                let mut keys = self.several(2..=7, Self::number);
                keys.sort();
                keys.dedup();
                let count = |this: &mut Self| {
                    if this.random.bool() { this.leaf() } else { Term::Int(this.random.u8(..2).into()) }
                };
                let counts = keys.into_iter().map(|key| (key, count(self))).collect();
                Rule::Cardinality(self.several(1..=4, Self::leaf), counts, self.random.bool())
            }
            8 => {
                let size = |this: &mut Self| {
                    if this.random.u8(..4) == 0 { this.leaf() } else { Term::Int(this.random.u8(1..4).into()) }
                };
                Rule::Cumulative(
                    self.several(1..=3, |this| [this.leaf(), size(this), size(this)]),
                    self.random.u8(2..6).into(),
                )
            }
            _ => Rule::Holds(self.formula(2)),
        }
    }
}

fn floor_div(x: &BigInt, y: &BigInt) -> BigInt {
    x / y - BigInt::from(x % y != BigInt::ZERO && (*x < BigInt::ZERO) != (*y < BigInt::ZERO))
}

fn shifted(x: BigInt, places: &BigInt) -> Option<BigInt> {
    let factor = BigInt::ONE << usize::try_from(places.unsigned_abs()).ok()?;
    Some(if *places < BigInt::ZERO { floor_div(&x, &factor) } else { x * factor })
}

impl Term {
    fn value(&self, values: &[BigInt]) -> Option<BigInt> {
        use Operation::*;
        let (operator, x, y) = match self {
            Self::Var(var) => return Some(values[*var].clone()),
            Self::Int(value) => return Some(value.clone()),
            Self::Apply(operator, operands) => (operator, operands[0].value(values)?, operands[1].value(values)?),
        };
        Some(match operator {
            Operator::Plus => x + y,
            Operator::Minus => x - y,
            Operator::ExactQuotient => (y != BigInt::ZERO && &x % &y == BigInt::ZERO).then(|| x / y)?,
            Operator::ShiftRight => shifted(x, &-y)?,
            Operator::Other(operation) => match operation {
                Quotient | Div | Rem | Mod if y == BigInt::ZERO => return None,
                Power if y < BigInt::ZERO && x.clone().abs() != BigInt::ONE => return None,
                Msb | Lsb if x == BigInt::ZERO => return None,
                Msb | Lsb | Popcount if x < BigInt::ZERO => return None,
                Times => x * y,
                Shift => shifted(x, &y)?,
                Quotient => x / y,
                Div => floor_div(&x, &y),
                Rem => x % y,
                Mod => &x - floor_div(&x, &y) * y,
                Power => x.pow(usize::try_from(y.abs()).ok()?),
                Min => x.min(y),
                Max => x.max(y),
                Abs => x.abs(),
                And => x & y,
                Or => x | y,
                Xor => x ^ y,
                Msb => (x.bit_len() - 1).into(),
                Lsb => (0..).find(|&bit| x.bit(bit))?.into(),
                Popcount => (0..x.bit_len()).filter(|&bit| x.bit(bit)).count().into(),
            },
        })
    }
}

impl Formula {
    fn holds(&self, values: &[BigInt]) -> bool {
        match self {
            Self::Compare(comparison, left, right) => {
                left.value(values).zip(right.value(values)).is_some_and(|(x, y)| match comparison {
                    Comparison::Equal => x == y,
                    Comparison::NotEqual => x != y,
                    Comparison::Less => x < y,
                    Comparison::LessOrEqual => x <= y,
                    Comparison::Greater => x > y,
                    Comparison::GreaterOrEqual => x >= y,
                })
            }
            Self::In(var, members) => members.contains(&values[*var]),
            Self::Not(formula) => !formula.holds(values),
            Self::Or(pair) => pair[0].holds(values) || pair[1].holds(values),
            Self::And(pair) => pair[0].holds(values) && pair[1].holds(values),
            Self::Same(pair) => pair[0].holds(values) == pair[1].holds(values),
        }
    }
}

impl Rule {
    pub fn holds(&self, values: &[BigInt]) -> bool {
        let one = |leaf: &Term| leaf.value(values).unwrap();
        let all = |leaves: &[Term]| leaves.iter().map(one).collect::<Vec<_>>();
        let at = |items: &[BigInt], index: &BigInt| items.get(usize::try_from(index - 1).ok()?).cloned();
        match self {
            Self::Holds(formula) => formula.holds(values),
            Self::Reified(formula, var) => values[*var] == formula.holds(values).into(),
            Self::Distinct(items, Strength::Circuit) => {
                let items = all(items);
                let tour = std::iter::successors(at(&items, &BigInt::ONE), |node| at(&items, node));
                items.is_empty() || tour.take(items.len()).position(|node| node == BigInt::ONE) == Some(items.len() - 1)
            }
            Self::Distinct(items, Strength::Subcircuit) => {
                let items = all(items);
                let nodes = (1..=items.len()).map(BigInt::from);
                let moving: Vec<BigInt> = nodes.filter(|node| at(&items, node).as_ref() != Some(node)).collect();
                let tour =
                    std::iter::successors(moving.first().and_then(|first| at(&items, first)), |node| at(&items, node));
                tour.take(moving.len()).position(|node| node == moving[0]) == moving.len().checked_sub(1)
            }
            Self::Connected(cells, edges) => {
                let cells = all(cells);
                let is_on = |cell: &usize| cells[*cell] == BigInt::ONE;
                let mut reached: Vec<usize> = (0..cells.len()).find(is_on).into_iter().collect();
                for &(a, b) in edges.iter().cycle().take(edges.len() * cells.len()) {
                    if is_on(&a) && is_on(&b) && reached.contains(&a) != reached.contains(&b) {
                        reached.extend([a, b]);
                    }
                }
                (0..cells.len()).all(|cell| cells[cell] == BigInt::ZERO || reached.contains(&cell))
            }
            Self::Distinct(items, _) => {
                let items = all(items);
                (0..items.len()).all(|position| !items[..position].contains(&items[position]))
            }
            Self::Element(index, items, value) => at(&all(items), &one(index)) == Some(one(value)),
            Self::Table(tuple, rows) => rows.contains(&all(tuple)),
            Self::Cardinality(items, counts, _) => {
                let items = all(items);
                items.iter().all(|item| counts.iter().any(|(key, _)| key == item))
                    && counts
                        .iter()
                        .all(|(key, count)| one(count) == items.iter().filter(|&item| item == key).count().into())
            }
            Self::Cumulative(tasks, limit) => {
                let tasks: Vec<Vec<BigInt>> = tasks.iter().map(|task| all(task)).collect();
                let load = |time: &BigInt| -> BigInt {
                    tasks
                        .iter()
                        .filter(|task| task[0] <= *time && *time < &task[0] + &task[1])
                        .map(|task| &task[2])
                        .sum()
                };
                tasks.iter().all(|task| task[1] > BigInt::ZERO && task[2] >= BigInt::ZERO && load(&task[0]) <= *limit)
            }
        }
    }
}
