//! A minimal scene tree, against which a [`NodePath`] can be resolved.
//!
//! Layout: nodes in one vector, each with its name, its parent and a hash map of its children.
//! Invariant: siblings' names differ and can be written in a path, so every node has a path.
//! Origin: Godot 4.2's `Node::get_node`, where a step costs a cached hash and a pointer comparison.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::{NodePath, StringName};
use crate::sname;

/// A node of one [`NodeTree`]. Another tree's methods may panic on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// Why a node was not added. The tree is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NodeError {
    /// No path could lead to a node of this name.
    #[error("{0:?} cannot name a node: it is empty, `.` or `..`, or holds `/` or `:`")]
    InvalidName(StringName),
    /// The parent has a child of this name.
    #[error("the parent already has a child named {0:?}")]
    DuplicateName(StringName),
}

#[derive(Clone, Debug)]
struct Node {
    name: StringName,
    parent: Option<NodeId>,
    children: HashMap<StringName, NodeId>,
}

impl Node {
    fn new(name: StringName, parent: Option<NodeId>) -> Result<Self, NodeError> {
        match &name.text()[..] {
            [] | ['.'] | ['.', '.'] => Err(NodeError::InvalidName(name)),
            text if text.contains(&'/') || text.contains(&':') => Err(NodeError::InvalidName(name)),
            _ => Ok(Self { name, parent, children: HashMap::default() }),
        }
    }
}

/// A tree of named nodes.
///
/// ```
/// use internlab_strategies::godot::NodeTree;
///
/// let mut tree = NodeTree::new("root")?;
/// let player = tree.add_child(tree.root(), "Player")?;
/// let enemy = tree.add_child(tree.root(), "Enemy")?;
///
/// assert_eq!(tree.resolve(enemy, &"../Player".parse()?), Some(player));
/// assert_eq!(tree.path_of(player).to_string(), "/root/Player");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct NodeTree {
    nodes: Vec<Node>,
}

impl NodeTree {
    /// A tree of one node.
    ///
    /// # Errors
    /// If no path could hold the name.
    pub fn new(root: impl Into<StringName>) -> Result<Self, NodeError> {
        Ok(Self { nodes: vec![Node::new(root.into(), None)?] })
    }

    /// The node that has no parent.
    pub fn root(&self) -> NodeId {
        NodeId(0)
    }

    /// Adds a node under `parent`.
    ///
    /// # Errors
    /// If no path could hold the name, or a sibling has it.
    pub fn add_child(
        &mut self,
        parent: NodeId,
        name: impl Into<StringName>,
    ) -> Result<NodeId, NodeError> {
        let child = Node::new(name.into(), Some(parent))?;
        let id = NodeId(self.nodes.len());
        match self.nodes[parent.0].children.entry(child.name.clone()) {
            Entry::Occupied(_) => return Err(NodeError::DuplicateName(child.name)),
            Entry::Vacant(place) => place.insert(id),
        };
        self.nodes.push(child);
        Ok(id)
    }

    /// The name of `node`.
    pub fn name(&self, node: NodeId) -> &StringName {
        &self.nodes[node.0].name
    }

    /// The node above `node`, unless it is the root.
    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.0].parent
    }

    /// The absolute path of `node`.
    pub fn path_of(&self, node: NodeId) -> NodePath {
        let upwards = std::iter::successors(Some(node), |&node| self.parent(node));
        let mut names: Vec<_> = upwards.map(|node| self.name(node).clone()).collect();
        names.reverse();
        NodePath::new(true, names, Vec::new())
    }

    /// The node that `path` leads to from `start`. `.` stays, `..` goes up, and an absolute path
    /// starts with the root's name. Subnames play no part, and the empty path leads nowhere.
    #[inline]
    pub fn resolve(&self, start: NodeId, path: &NodePath) -> Option<NodeId> {
        let (stay, up) = (sname!("."), sname!(".."));
        let mut steps = path.names().iter().filter(|&name| name != stay);
        let first = if path.is_absolute() {
            (steps.next()? == self.name(self.root())).then(|| self.root())
        } else {
            (!path.is_empty()).then_some(start)
        };
        steps.try_fold(first?, |at, name| {
            let node = &self.nodes[at.0];
            if name == up { node.parent } else { node.children.get(name).copied() }
        })
    }
}
