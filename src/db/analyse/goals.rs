//! Analyses goals that are not control constructs: calls, and the builtins that run in the clause's own frame.

use super::{Analyser, Goal};
use crate::atom::{Atom, known};
use crate::db::code::{
    Accept, Arg, Branch, Call, FAIL, Inspect, Inspection, MAX_PREDICATE_ARITY, Moves, Node, NodeId, Pat, Slot, TypeTest,
};
use crate::term::{Cell, Compound};

/// Tests are analysed by recursion, so a condition with more parts than this gets a choicepoint instead.
const TEST_PARTS: usize = 32;

/// A goal that binds nothing and leaves no choice.
#[derive(Clone, Copy)]
enum Test {
    Type(TypeTest),
    Arithmetic(Accept),
    Order(Accept),
    NotUnifiable,
}

fn classify(name: &str, arity: usize) -> Option<Test> {
    Some(match (name, arity) {
        ("var", 1) => Test::Type(TypeTest::Var),
        ("nonvar", 1) => Test::Type(TypeTest::NonVar),
        ("atom", 1) => Test::Type(TypeTest::Atom),
        ("number", 1) => Test::Type(TypeTest::Number),
        ("integer", 1) => Test::Type(TypeTest::Integer),
        ("float", 1) => Test::Type(TypeTest::Float),
        ("atomic", 1) => Test::Type(TypeTest::Atomic),
        ("compound", 1) => Test::Type(TypeTest::Compound),
        ("callable", 1) => Test::Type(TypeTest::Callable),
        ("string", 1) => Test::Type(TypeTest::String),
        ("=:=", 2) => Test::Arithmetic(Accept::EQUAL),
        ("=\\=", 2) => Test::Arithmetic(Accept::DIFFERENT),
        ("==", 2) => Test::Order(Accept::EQUAL),
        ("\\==", 2) => Test::Order(Accept::DIFFERENT),
        ("\\=", 2) => Test::NotUnifiable,
        (name, 2) => match name.strip_prefix('@') {
            Some(relation) => Test::Order(inequality(relation)?),
            None => Test::Arithmetic(inequality(name)?),
        },
        _ => return None,
    })
}

fn inequality(name: &str) -> Option<Accept> {
    Some(Accept(match name {
        "<" => 0b001,
        "=<" => 0b011,
        ">" => 0b100,
        ">=" => 0b110,
        _ => return None,
    }))
}

impl<'a> Analyser<'a> {
    /// Whether the program has left this predicate with its usual meaning.
    pub(super) fn is_standard(&self, goal: Goal, called: Compound) -> bool {
        !self.db.is_redefined(goal.module, called.functor())
    }

    fn parts(&self, goal: Goal) -> Option<(Compound, &'a [Cell])> {
        let block = self.terms.block;
        block.callable(self.cell(goal.position)).map(|called| (called, &block.0[called.first..][..called.arity]))
    }

    pub(super) fn simple_goal(&mut self, goal: Goal) {
        let term = self.cell(goal.position);
        let callable = |called: &Compound| {
            called.arity <= MAX_PREDICATE_ARITY && called.functor() != Cell::functor(known::COLON, 2)
        };
        match self.parts(goal).filter(|(called, _)| callable(called)) {
            Some((called, args)) => {
                if self.is_test(goal) {
                    self.test(goal, FAIL);
                } else if self.inline(goal, called, args).is_none() {
                    self.call(goal, called.name, args);
                }
            }
            None => self.call(goal, known::CALL, &[term]),
        }
        self.terms.pass(term);
    }

    pub(super) fn call(&mut self, goal: Goal, name: Atom, args: &[Cell]) {
        let mut pred = self.db.intern(self.atoms, goal.module, name, args.len());
        // The check of the first call covers a recursive last call, which can then run in constant space.
        if goal.last && pred == self.pred && self.db.pred(pred).det {
            pred = self.db.pred(pred).wrapper.map_or(pred, |(_, clauses)| clauses);
        }
        let call =
            Call { pred, next: goal.next, size: 0, args: Moves::new(args.iter().map(|&arg| self.terms.arg(arg))) };
        self.put(goal.at, if goal.last { Node::Last(call, Moves::default()) } else { Node::Call(call) });
    }

    /// An ordinary call of the goal, which leaves the same variables unseen as it found.
    pub(super) fn slow_path(&mut self, goal: Goal, no: NodeId) -> NodeId {
        let Some((called, args)) = self.parts(goal) else { return FAIL };
        let (checkpoint, at) = (self.terms.checkpoint(), self.reserve());
        let mut call = Goal { at, last: false, ..goal };
        if no != FAIL {
            let mark = self.brief_mark.unwrap_or_else(|| self.terms.new_slot());
            self.brief_mark = Some(mark);
            (call.at, call.next) = (self.reserve(), self.add(Node::Cut { mark, next: goal.next }));
            self.put(at, Node::Or { branch: Branch::Plain, mark, size: 0, next: call.at, alternative: no });
        }
        self.call(call, called.name, args);
        self.terms.undo(checkpoint);
        at
    }

    fn inline(&mut self, goal: Goal, called: Compound, args: &[Cell]) -> Option<()> {
        let name = self.atoms.text(called.name).clone();
        let node = match (name.as_str(), args) {
            ("true", []) => Node::Jump(goal.next),
            ("fail" | "false", []) => Node::Jump(FAIL),
            ("!" | "$", []) => Node::Cut { mark: goal.cut, next: goal.next },
            ("=", &[left, right]) => self.unify(left, right, goal.next),
            ("is", &[result, value]) => self.evaluate(goal, result, value, false)?,
            ("arg", &[position, term, result]) if result.is_var() => {
                let (position, term) = (self.terms.integer(position)?, self.terms.known_slot(term)?);
                let slow = self.slow_path(goal, FAIL);
                let (result, first) = self.terms.meet(result);
                Node::ArgOf { term, result, first, position, next: goal.next, slow }
            }
            ("functor", &[term, name, arity]) if self.terms.is_new(term) => {
                self.inspect(goal, Inspection::Skeleton, &[name, arity], &[term])?
            }
            ("functor", &[term, name, arity]) => self.inspect(goal, Inspection::Functor, &[term], &[name, arity])?,
            ("compare", &[order, left, right]) if self.terms.is_new(order) => {
                self.inspect(goal, Inspection::Compare, &[left, right], &[order])?
            }
            ("between", &[low, high, value]) if self.is_standard(goal, called) => {
                self.between(goal, low, high, value)?
            }
            ("succ", &[before, after]) if self.is_standard(goal, called) => self.successor(goal, before, after)?,
            (name, &[left, right]) if name.starts_with('#') && self.is_standard(goal, called) => {
                self.ground_constraint(goal, &name[1..], left, right)?
            }
            _ => return None,
        };
        self.put(goal.at, node);
        Some(())
    }

    fn unify(&mut self, left: Cell, right: Cell, next: NodeId) -> Node {
        for (var, term) in [(left, right), (right, left)] {
            let mut occurs = false;
            if self.terms.is_new(var) {
                self.terms.block.each_variable(term, |inner| occurs |= inner == var);
                if !occurs {
                    let value = self.terms.arg(term);
                    return Node::Let { slot: self.terms.meet(var).0, value, next };
                }
            }
        }
        for (var, term) in [(left, right), (right, left)] {
            if let Some(slot) = self.terms.known_slot(var) {
                return Node::Unify { slot, pat: self.terms.pat(term), next };
            }
        }
        let (slot, value) = (self.terms.new_slot(), self.terms.arg(left));
        let pat = self.terms.pat(right);
        Node::Let { slot, value, next: self.add(Node::Unify { slot, pat, next }) }
    }

    fn evaluate(&mut self, goal: Goal, result: Cell, value: Cell, constraint: bool) -> Option<Node> {
        let expr = self.terms.expr(self.atoms, value, constraint).filter(|_| result.is_var())?;
        let slow = self.slow_path(goal, FAIL);
        let (slot, first) = self.terms.meet(result);
        Some(Node::Is { slot, first, floats: !constraint, expr, next: goal.next, slow })
    }

    /// A clpfd relation costs what plain arithmetic does when its operands turn out to be integers.
    fn ground_constraint(&mut self, goal: Goal, relation: &str, left: Cell, right: Cell) -> Option<Node> {
        let accept = match relation {
            "=" if left.is_var() && !self.terms.is_new(right) => return self.evaluate(goal, left, right, true),
            "=" if right.is_var() => return self.evaluate(goal, right, left, true),
            "=" => Accept::EQUAL,
            "\\=" => Accept::DIFFERENT,
            _ => inequality(relation)?,
        };
        let (left, right) = (self.terms.expr(self.atoms, left, true)?, self.terms.expr(self.atoms, right, true)?);
        Some(Node::Compare {
            accept,
            floats: false,
            left,
            right,
            yes: goal.next,
            no: FAIL,
            slow: self.slow_path(goal, FAIL),
        })
    }

    fn inspect(&mut self, goal: Goal, what: Inspection, inputs: &[Cell], outputs: &[Cell]) -> Option<Node> {
        if inputs.iter().any(|&input| self.terms.is_new(input) || !self.terms.is_known(input)) {
            return None;
        }
        let slow = self.slow_path(goal, FAIL);
        let inputs =
            [0, 1].map(|index| inputs.get(index).map_or(Arg::Const(Cell::NIL), |&input| self.terms.arg(input)));
        let outputs = [0, 1].map(|index| outputs.get(index).map_or(Pat::Void, |&output| self.terms.pat(output)));
        Some(Node::Inspect { inspect: Box::new(Inspect { what, inputs, outputs }), next: goal.next, slow })
    }

    /// Whether the goal is made only of tests on known variables, so that it needs no choicepoint as a condition.
    pub(super) fn is_test(&self, goal: Goal) -> bool {
        let mut pending = vec![goal.position];
        for _ in 0..TEST_PARTS {
            let Some(position) = pending.pop() else { return true };
            let Some((called, _)) = self.parts(Goal { position, ..goal }) else { return false };
            match (called.name, called.arity) {
                (known::COMMA, 2) | (known::NOT_PROVABLE, 1) => {
                    pending.extend(called.first..called.first + called.arity)
                }
                _ if self.plain_test(goal, position).is_some() && self.terms.is_known(self.cell(position)) => {}
                _ => return false,
            }
        }
        false
    }

    fn plain_test(&self, goal: Goal, position: usize) -> Option<Test> {
        let (called, args) = self.parts(Goal { position, ..goal })?;
        match (self.atoms.name(called.name), args) {
            ("is", [result, _]) if result.as_small().is_some() => Some(Test::Arithmetic(Accept::EQUAL)),
            (name, _) => classify(name, called.arity).filter(|_| self.is_standard(goal, called)),
        }
    }

    /// Analyses a goal that `is_test` accepts. It goes on to `no` if it fails.
    pub(super) fn test(&mut self, goal: Goal, no: NodeId) {
        self.current = goal.position;
        let Some((called, args)) = self.parts(goal) else { return };
        let Some(test) = self.plain_test(goal, goal.position) else {
            let first = Goal { position: called.first, ..goal };
            if called.arity == 1 {
                return self.test(Goal { next: no, ..first }, goal.next);
            }
            let middle = self.reserve();
            self.test(Goal { next: middle, ..first }, no);
            return self.test(Goal { position: called.first + 1, at: middle, ..goal }, no);
        };
        let yes = goal.next;
        let node = match test {
            Test::Type(test) => self.terms.known_slot(args[0]).map(|slot| Node::Test { test, slot, yes, no }),
            Test::Order(accept) => {
                Some(Node::Order { accept, left: self.terms.arg(args[0]), right: self.terms.arg(args[1]), yes, no })
            }
            Test::Arithmetic(accept) => {
                let [left, right] = [args[0], args[1]].map(|side| self.terms.expr(self.atoms, side, false));
                let floats = self.atoms.name(called.name) != "is";
                left.zip(right).map(|(left, right)| Node::Compare {
                    accept,
                    floats,
                    left,
                    right,
                    yes,
                    no,
                    slow: self.slow_path(goal, no),
                })
            }
            Test::NotUnifiable => self.probe(args).map(|(slot, other)| Node::Probe {
                slot,
                other,
                same: no,
                differ: yes,
                slow: self.slow_path(goal, no),
            }),
        };
        let node = node.unwrap_or_else(|| Node::Jump(self.slow_path(goal, no)));
        self.put(goal.at, node);
    }

    /// The two sides of a unification as a slot, and a slot or key to compare it with.
    fn probe(&self, sides: &[Cell]) -> Option<(Slot, Arg)> {
        [(sides[0], sides[1]), (sides[1], sides[0])].into_iter().find_map(|(var, term)| {
            let other = if term.is_var() {
                Arg::Slot(self.terms.known_slot(term)?)
            } else {
                Arg::Const(self.terms.block.key(term))
            };
            Some((self.terms.known_slot(var)?, other))
        })
    }

    /// A condition that starts with a unification is usually decided by a look at the term, with no choicepoint.
    /// Returns the node where the condition proper goes.
    pub(super) fn probe_condition(&mut self, test: Goal, no: NodeId) -> NodeId {
        let first = match self.parts(test) {
            Some((Compound { name: known::COMMA, arity: 2, first }, _)) => first,
            _ => test.position,
        };
        let unification = self
            .parts(Goal { position: first, ..test })
            .filter(|(called, _)| called.functor() == Cell::functor(known::UNIFY, 2));
        let Some((slot, other)) = unification.and_then(|(_, sides)| self.probe(sides)) else { return test.at };
        let slow = self.reserve();
        let same = if first == test.position { test.next } else { slow };
        self.put(test.at, Node::Probe { slot, other, same, differ: no, slow });
        // With the right functor, a term is sure to match a pattern of new variables.
        let checkpoint = self.terms.checkpoint();
        let pattern = unification
            .and_then(|(_, sides)| sides.iter().find(|side| side.is_compound()))
            .filter(|_| first == test.position);
        let pat = pattern.map(|&pattern| self.terms.pat(pattern));
        self.terms.undo(checkpoint);
        let Some(pat) = pat.filter(Pat::is_decided_by_key) else { return slow };
        let (unbound, bound) = (self.reserve(), self.add(Node::Unify { slot, pat, next: test.next }));
        self.put(slow, Node::Test { test: TypeTest::Var, slot, yes: unbound, no: bound });
        unbound
    }
}
