//! The search tree as it is recorded, and where each node goes in its picture.
//!
//! Invariant: a node comes after its parent, so one pass in each direction lays the tree out.

use unicode_width::UnicodeWidthStr;

use crate::engine::Extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKind {
    Goal,
    Success,
    /// A goal that led nowhere.
    Failure,
    /// A branch that a cut removed.
    Cut,
    /// A branch that was left when the search was stopped.
    Unexplored,
    Error,
    /// A goal that is a variant of one that it is a part of.
    Loop,
    /// Stands for a subtree with no answer.
    Folded,
    /// Stands for a subtree that is drawn already.
    Repeat,
}

impl NodeKind {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "goal" => Self::Goal,
            "success" => Self::Success,
            "cut" => Self::Cut,
            "unexplored" => Self::Unexplored,
            "error" => Self::Error,
            "loop" => Self::Loop,
            _ => return None,
        })
    }
}

pub(super) struct Node {
    pub parent: Option<usize>,
    /// The choice that led here.
    pub edge: String,
    pub label: String,
    pub kind: NodeKind,
    /// The edges of the alternatives that have not been tried yet.
    pending: Vec<String>,
    /// The node that a loop comes back to.
    pub loops_to: Option<usize>,
}

impl Node {
    /// In columns of text.
    pub fn width(&self) -> usize {
        self.label.width().max(self.edge.width())
    }
}

#[derive(Default)]
pub struct Tree {
    pub(super) nodes: Vec<Node>,
}

impl Extension for Tree {
    fn saved(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// The middle of a node, in columns of text, and its level.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    pub column: f64,
    pub level: usize,
}

/// The columns between neighbours, their borders included.
const GAP: usize = 4;

impl Tree {
    pub fn add(&mut self, parent: Option<usize>, edge: String, label: String, kind: NodeKind) -> usize {
        let parent = parent.filter(|&parent| parent < self.nodes.len());
        self.nodes.push(Node { parent, edge, label, kind, pending: Vec::new(), loops_to: None });
        self.nodes.len() - 1
    }

    pub fn set_pending(&mut self, node: usize, edges: Vec<String>) {
        if let Some(node) = self.nodes.get_mut(node) {
            node.pending = edges;
        }
    }

    /// Makes a leaf of this kind for each alternative that was never tried, and marks the dead ends.
    pub fn finish(&mut self, untried: NodeKind) {
        let label = if untried == NodeKind::Cut { "cut" } else { "..." };
        let mut has_children = vec![false; self.nodes.len()];
        self.nodes.iter().filter_map(|node| node.parent).for_each(|parent| has_children[parent] = true);
        for (id, has_children) in has_children.into_iter().enumerate() {
            if !has_children && self.nodes[id].kind == NodeKind::Goal {
                self.nodes[id].kind = NodeKind::Failure;
            }
            for edge in std::mem::take(&mut self.nodes[id].pending) {
                self.add(Some(id), edge, label.to_owned(), untried);
            }
        }
    }

    /// A spot for each node, and the width of the whole. Each subtree has its own band of columns.
    pub(super) fn lay_out(&self) -> (Vec<Spot>, f64) {
        let count = self.nodes.len();
        let (mut bands, mut below) = (vec![0; count], vec![0; count]);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            bands[id] = (node.width() + GAP).max(below[id]);
            node.parent.into_iter().for_each(|parent| below[parent] += bands[id]);
        }
        let (mut spots, mut free, mut total) = (vec![Spot::default(); count], vec![0.0; count], 0.0);
        for (id, node) in self.nodes.iter().enumerate() {
            let next = node.parent.map_or(&mut total, |parent| &mut free[parent]);
            let (left, band) = (*next, bands[id] as f64);
            *next += band;
            free[id] = left + (band - below[id] as f64) / 2.0;
            spots[id] =
                Spot { column: left + band / 2.0, level: node.parent.map_or(0, |parent| spots[parent].level + 1) };
        }
        (spots, total)
    }
}
