//! Changes to the selection. They are not undo steps.

use maquette_scene::{Address, Graph, Selection, Slot};

use crate::tab::Tab;

#[derive(Clone, Debug, PartialEq)]
pub enum Select {
    Only(Selection),
    Add(Selection),
    Remove(Selection),
    Toggle(Selection),
    /// Everything at the top level that is neither hidden nor locked.
    All,
    None,
    /// The siblings of the selection that are not in it.
    Invert,
    Parents,
    Children,
}

impl Select {
    pub fn apply(self, tab: &mut Tab) {
        let (graph, current) = (tab.graph(), tab.selection());
        let slots = || current.iter().filter_map(|address| graph.find(address));
        let address = |slot: Slot| graph[slot].address.clone();
        let selection = match self {
            Self::Only(nodes) => nodes,
            Self::Add(nodes) => current.iter().chain(nodes.iter()).cloned().collect(),
            Self::Remove(nodes) => without(current, &nodes).collect(),
            Self::Toggle(nodes) => without(current, &nodes)
                .chain(without(&nodes, current))
                .collect(),
            Self::All => pickable_children(graph, Slot::ROOT).collect(),
            Self::None => Selection::default(),
            Self::Invert => {
                let mut parents = Vec::from_iter(slots().filter_map(|slot| graph[slot].parent));
                parents.extend(current.is_empty().then_some(Slot::ROOT));
                parents.sort_unstable();
                parents.dedup();
                let siblings = parents
                    .into_iter()
                    .flat_map(|parent| pickable_children(graph, parent));
                siblings
                    .filter(|sibling| !current.contains(sibling))
                    .collect()
            }
            Self::Parents => {
                let up = |slot: Slot| {
                    graph[slot]
                        .parent
                        .filter(|&parent| parent != Slot::ROOT)
                        .unwrap_or(slot)
                };
                slots().map(up).map(address).collect()
            }
            Self::Children => {
                let down = |slot| {
                    graph
                        .children(slot)
                        .chain((graph.children(slot).len() == 0).then_some(slot))
                };
                slots().flat_map(down).map(address).collect()
            }
        };
        tab.select(selection);
    }
}

fn without(nodes: &Selection, unwanted: &Selection) -> impl Iterator<Item = Address> {
    nodes
        .iter()
        .filter(|address| !unwanted.contains(address))
        .cloned()
}

fn pickable_children(graph: &Graph, parent: Slot) -> impl Iterator<Item = Address> {
    let children = graph.children(parent).map(|slot| &graph[slot]);
    children
        .filter(|child| child.visible && !child.locked)
        .map(|child| child.address.clone())
}
