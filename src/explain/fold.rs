//! Folds a search tree until it fits a screen: first what is repeated, then ever more of what has no answer.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{NodeKind, Tree};

/// A screen, in columns of text and in nodes.
const COLUMNS: f64 = 230.0;
const NODES: usize = 50;
/// The most levels that are kept of a subtree with no answer, once any is folded.
const MOST_DEAD_LEVELS: usize = 6;
/// A smaller subtree is as quickly read as a note in its place.
const LEAST_FOLDED: usize = 3;

/// What is known of the subtree under a node.
#[derive(Clone, Copy)]
struct Summary {
    size: usize,
    /// It was searched whole and has no answer.
    is_dead: bool,
    /// Equal for subtrees that would be drawn alike.
    shape: usize,
}

impl Tree {
    pub fn fold(self) -> Self {
        let fits = |tree: &Self| tree.nodes.len() <= NODES && tree.lay_out().1 <= COLUMNS;
        if fits(&self) {
            return self;
        }
        let summaries = self.summarise();
        let levels = std::iter::once(usize::MAX).chain((0..=MOST_DEAD_LEVELS).rev());
        let found = levels.map(|levels| self.folded(&summaries, levels, false)).find(fits);
        found.unwrap_or_else(|| self.folded(&summaries, 0, true))
    }

    fn summarise(&self) -> Vec<Summary> {
        let mut summaries = vec![Summary { size: 1, is_dead: true, shape: 0 }; self.nodes.len()];
        let (mut branches, mut shapes) = (vec![Vec::new(); self.nodes.len()], FxHashMap::default());
        for (id, node) in self.nodes.iter().enumerate().rev() {
            let (key, next) = ((&node.label, node.kind, std::mem::take(&mut branches[id])), shapes.len());
            summaries[id].shape = *shapes.entry(key).or_insert(next);
            summaries[id].is_dead &= matches!(node.kind, NodeKind::Goal | NodeKind::Failure | NodeKind::Cut);
            if let (Some(parent), own) = (node.parent, summaries[id]) {
                summaries[parent].size += own.size;
                summaries[parent].is_dead &= own.is_dead;
                branches[parent].push((&node.edge, own.shape));
            }
        }
        summaries
    }

    /// Keeps `dead_levels` of each subtree with no answer. If `merges`, neighbours of that kind share one box.
    fn folded(&self, summaries: &[Summary], dead_levels: usize, merges: bool) -> Self {
        let (mut tree, mut seen) = (Self::default(), FxHashSet::default());
        // By old node, if its branches are drawn: its new number, and how many levels of a dead subtree it ends.
        let mut open: Vec<Option<(usize, usize)>> = vec![None; self.nodes.len()];
        // By new node: its last child and the branches that this stands for, if it is dead.
        let mut last_dead: FxHashMap<Option<usize>, (usize, usize)> = FxHashMap::default();
        for ((id, node), &Summary { size, is_dead, shape }) in self.nodes.iter().enumerate().zip(summaries) {
            let (parent, level) = match node.parent.map(|parent| open[parent]) {
                Some(Some((parent, level))) => (Some(parent), level),
                Some(None) => continue,
                None => (None, 0),
            };
            // Where nothing has an answer, the first goals stay open down to the first choice.
            let is_trunk = node.parent.is_none_or(|parent| summaries[parent].size == size + 1 && level == 0)
                && summaries[0].is_dead;
            let is_hidden = is_dead && !is_trunk && level >= dead_levels;
            let previous = last_dead.remove(&parent).filter(|_| merges && is_hidden && node.kind != NodeKind::Cut);
            if let Some((neighbour, count)) = previous {
                let merged = &mut tree.nodes[neighbour];
                (merged.label, merged.kind) = (format!("{} branches fail", count + 1), NodeKind::Folded);
                merged.edge += if count == 1 && !merged.edge.is_empty() { " ..." } else { "" };
                last_dead.insert(parent, (neighbour, count + 1));
                continue;
            }
            let (label, kind) = if size >= LEAST_FOLDED && is_hidden {
                (format!("{} [{size} steps]", node.label), NodeKind::Folded)
            } else if size >= LEAST_FOLDED && !seen.insert(shape) {
                (format!("{} [as before]", node.label), NodeKind::Repeat)
            } else {
                (node.label.clone(), node.kind)
            };
            let new = tree.add(parent, node.edge.clone(), label, kind);
            tree.nodes[new].loops_to = node.loops_to.and_then(|target| Some(open[target]?.0));
            if is_hidden && (size == 1 || kind == NodeKind::Folded) && kind != NodeKind::Cut {
                last_dead.insert(parent, (new, 1));
            }
            open[id] = (kind == node.kind).then_some((new, if is_dead && !is_trunk { level + 1 } else { 0 }));
        }
        tree
    }
}
