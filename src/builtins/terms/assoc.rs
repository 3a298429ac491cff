//! Searching and updating the AVL trees of library(assoc). The rest of that library is in the prelude.
//!
//! A tree is `t` or `t(Key, Value, Lean, Left, Right)`, where `Lean` is `<`, `-` or `>` and points at the deeper side.
//! Programs can build any term, so every node is checked as it is reached.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::atom::known;
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::{Cell, Heap};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("get_assoc(+Key, +Assoc, ?Value)", "Assoc maps Key to Value.", |m| {
        let [key, tree, value] = m.args();
        let Some(found) = find(&m.heap, tree, key, |_, _| {})? else { return Ok(false) };
        m.unify(value, Node::of(&m.heap, found)?.value)
    })
    .in_library("assoc"),
    Builtin::new("put_assoc(+Key, +Assoc0, +Value, -Assoc)", "Assoc is Assoc0 with Key mapped to Value.", put)
        .in_library("assoc"),
    Builtin::new("del_assoc(+Key, +Assoc0, ?Value, -Assoc)", "Assoc is Assoc0 without Key, which had Value.", |m| {
        let [key, tree, value, result] = m.args();
        let mut path = Path::new();
        let Some(found) = find(&m.heap, tree, key, |tree, side| path.push((tree, side)))? else { return Ok(false) };
        let node = Node::of(&m.heap, found)?;
        let rest = remove(&mut m.heap, &path, node)?;
        Ok(m.unify(value, node.value)? && m.unify(result, rest)?)
    })
    .in_library("assoc"),
    Builtin::new(
        "del_min_assoc(+Assoc0, ?Key, ?Value, -Assoc)",
        "Assoc is Assoc0 without its smallest key, Key, which had Value.",
        |m| delete_end(m, LEFT),
    )
    .in_library("assoc"),
    Builtin::new(
        "del_max_assoc(+Assoc0, ?Key, ?Value, -Assoc)",
        "Assoc is Assoc0 without its largest key, Key, which had Value.",
        |m| delete_end(m, RIGHT),
    )
    .in_library("assoc"),
];

const EMPTY: Cell = Cell::atom(known::TREE);
const LEFT: usize = 0;
const RIGHT: usize = 1;

/// The trees passed on the way down, each with the side taken.
type Path = SmallVec<[(Cell, usize); 32]>;

#[derive(Clone, Copy)]
struct Node {
    key: Cell,
    value: Cell,
    deeper: Option<usize>,
    sides: [Cell; 2],
}

/// How the depth of a subtree has changed.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Same,
    Grew,
    Shrank,
}

impl Node {
    #[inline(always)]
    fn of(heap: &Heap, tree: Cell) -> Result<Self> {
        let [key, value, lean, left, right] =
            heap.args_of(tree, known::TREE).ok_or_else(|| heap.expected("btree", tree))?;
        let deeper = match lean.as_atom() {
            Some(known::LESS) => Some(LEFT),
            Some(known::GREATER) => Some(RIGHT),
            _ => None,
        };
        Ok(Self { key, value, deeper, sides: [left, right] })
    }

    #[inline(always)]
    fn build(self, heap: &mut Heap) -> Cell {
        let lean = self.deeper.map_or(known::MINUS, |side| [known::LESS, known::GREATER][side]);
        heap.new_compound(known::TREE, &[self.key, self.value, Cell::atom(lean), self.sides[LEFT], self.sides[RIGHT]])
    }

    /// Restores the balance after `side` has gained one level on the other side.
    fn tip(mut self, heap: &mut Heap, side: usize) -> Result<Self> {
        if self.deeper != Some(side) {
            self.deeper = self.deeper.is_none().then_some(side);
            return Ok(self);
        }
        let other = 1 - side;
        let mut child = Self::of(heap, self.sides[side])?;
        if child.deeper != Some(other) {
            let was_level = child.deeper.is_none();
            (self.deeper, child.deeper) = (was_level.then_some(side), was_level.then_some(other));
            self.sides[side] = child.sides[other];
            child.sides[other] = self.build(heap);
            return Ok(child);
        }
        let mut inner = Self::of(heap, child.sides[other])?;
        child.deeper = (inner.deeper == Some(other)).then_some(side);
        self.deeper = (inner.deeper == Some(side)).then_some(other);
        (child.sides[other], self.sides[side]) = (inner.sides[side], inner.sides[other]);
        (inner.sides[side], inner.sides[other]) = (child.build(heap), self.build(heap));
        Ok(Self { deeper: None, ..inner })
    }
}

/// The subtree whose root holds `key`. `pass` is told of each tree above it, or above where it would be.
#[inline(always)]
fn find(heap: &Heap, root: Cell, key: Cell, mut pass: impl FnMut(Cell, usize)) -> Result<Option<Cell>> {
    let mut tree = root;
    for _ in 0..=longest_path(heap) {
        if tree == EMPTY {
            return Ok(None);
        }
        let node = heap.as_compound(tree).filter(|node| node.functor() == Cell::functor(known::TREE, 5));
        let node = node.ok_or_else(|| heap.expected("btree", tree))?;
        let side = match heap.compare(key, heap.arg(node, 0)) {
            Ordering::Less => LEFT,
            Ordering::Equal => return Ok(Some(tree)),
            Ordering::Greater => RIGHT,
        };
        pass(tree, side);
        tree = heap.arg(node, 3 + side);
    }
    Err(Error::wrong_type("btree", root))
}

/// A path with more nodes than the heap can hold is cyclic.
fn longest_path(heap: &Heap) -> usize {
    heap.top() / 6
}

/// The last node along one side of a tree that is not empty.
fn find_end(heap: &Heap, root: Cell, side: usize, path: &mut Path) -> Result<Node> {
    let mut tree = root;
    for _ in 0..=longest_path(heap) {
        let node = Node::of(heap, tree)?;
        if node.sides[side] == EMPTY {
            return Ok(node);
        }
        path.push((tree, side));
        tree = node.sides[side];
    }
    Err(Error::wrong_type("btree", root))
}

/// Copies the nodes of `path`, with `tree` at its end.
fn rebuild(heap: &mut Heap, path: &[(Cell, usize)], mut tree: Cell, mut depth: Depth) -> Result<(Cell, Depth)> {
    for &(old, side) in path.iter().rev() {
        let node = Node::of(heap, old)?;
        (tree, depth) = replace_side(heap, node, side, tree, depth)?;
    }
    Ok((tree, depth))
}

#[inline(always)]
fn replace_side(heap: &mut Heap, mut node: Node, side: usize, tree: Cell, depth: Depth) -> Result<(Cell, Depth)> {
    node.sides[side] = tree;
    if depth == Depth::Same {
        return Ok((node.build(heap), depth));
    }
    let grew = depth == Depth::Grew;
    let node = node.tip(heap, if grew { side } else { 1 - side })?;
    let is_absorbed = node.deeper.is_none() == grew;
    Ok((node.build(heap), if is_absorbed { Depth::Same } else { depth }))
}

/// The whole tree without `node`, which is at the end of `path`.
fn remove(heap: &mut Heap, path: &[(Cell, usize)], node: Node) -> Result<Cell> {
    let (tree, depth) = match node.sides {
        [EMPTY, only] | [only, EMPTY] => (only, Depth::Shrank),
        _ => {
            let side = node.deeper.unwrap_or(LEFT);
            let mut below = Path::new();
            let heir = find_end(heap, node.sides[side], 1 - side, &mut below)?;
            let (rest, depth) = rebuild(heap, &below, heir.sides[side], Depth::Shrank)?;
            replace_side(heap, Node { key: heir.key, value: heir.value, ..node }, side, rest, depth)?
        }
    };
    Ok(rebuild(heap, path, tree, depth)?.0)
}

fn put(m: &mut Machine) -> Result<bool> {
    let [key, tree, value, result] = m.args();
    let mut path = Path::new();
    let (node, depth) = match find(&m.heap, tree, key, |tree, side| path.push((tree, side)))? {
        Some(found) => (Node { value, ..Node::of(&m.heap, found)? }, Depth::Same),
        None => (Node { key, value, deeper: None, sides: [EMPTY; 2] }, Depth::Grew),
    };
    let end = node.build(&mut m.heap);
    let (tree, _) = rebuild(&mut m.heap, &path, end, depth)?;
    m.unify(result, tree)
}

fn delete_end(m: &mut Machine, side: usize) -> Result<bool> {
    let [tree, key, value, result] = m.args();
    if tree == EMPTY {
        return Ok(false);
    }
    let mut path = Path::new();
    let node = find_end(&m.heap, tree, side, &mut path)?;
    let rest = remove(&mut m.heap, &path, node)?;
    Ok(m.unify(key, node.key)? && m.unify(value, node.value)? && m.unify(result, rest)?)
}
