//! Recording a search tree, which has to outlast backtracking and the sandbox.

use super::tree::{NodeKind, Tree};
use crate::engine::{Builtin, Machine};
use crate::error::{Error, Result};
use crate::term::Cell;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new("$tree_node(+Parent, +Edge, +Label, +Kind, -Id)", "Adds a node; `none` starts a tree.", |m| {
        let [parent, edge, label, kind, id] = m.args();
        let (edge, label, kind) = (text(m, edge)?, text(m, label)?, node_kind(m, kind)?);
        let parent = if parent.is_atom() { None } else { Some(m.heap.natural(parent)?) };
        let tree = m.state::<Tree>();
        if parent.is_none() {
            *tree = Tree::default();
        }
        let node = tree.add(parent, edge, label, kind);
        m.unify(id, node)
    }),
    Builtin::new("$tree_pending(+Id, +Edges)", "Edges are those of the node's alternatives that are left.", |m| {
        let edges = m.heap.list(m.arg(1))?.into_iter().map(|edge| text(m, edge)).collect::<Result<_>>()?;
        let node = m.heap.natural(m.arg(0))?;
        m.state::<Tree>().set_pending(node, edges);
        Ok(true)
    }),
    Builtin::new("$tree_loop(+Id, +Ancestor)", "Joins a node to the earlier one that it repeats.", |m| {
        let (id, ancestor) = (m.heap.natural(m.arg(0))?, m.heap.natural(m.arg(1))?);
        let node = m.state::<Tree>().nodes.get_mut(id).filter(|_| ancestor < id);
        Ok(node.map(|node| node.loops_to = Some(ancestor)).is_some())
    }),
    Builtin::new("$tree_svg(+Title, +Note, +Untried, +Fold, -Svg)", "Ends the tree. What is left is Untried.", |m| {
        let [title, note, untried, fold, svg] = m.args();
        let mut tree = std::mem::take(m.state::<Tree>());
        tree.finish(node_kind(m, untried)?);
        let tree = if m.heap.atom_name(fold) == Some("true") { tree.fold() } else { tree };
        let picture = tree.to_svg(&text(m, title)?, &text(m, note)?);
        let picture = m.heap.new_string(&picture);
        m.unify(svg, picture)
    }),
];

fn text(m: &Machine, term: Cell) -> Result<String> {
    Ok(m.heap.text(term)?.to_string())
}

fn node_kind(m: &Machine, term: Cell) -> Result<NodeKind> {
    m.heap.atom_name(term).and_then(NodeKind::from_name).ok_or_else(|| Error::domain("node_kind", term))
}
