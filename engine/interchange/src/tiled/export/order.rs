//! The order in which a layer lists its objects.

use glam::IVec2;
use maquette_scene::{Node, PieceGrid};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Exporter, layers::Member};
use crate::tiled::{kept, kept::Fields};

impl Exporter<'_> {
    /// The objects as their map listed them, with new ones last. `None` if they are not from a layer
    /// that Tiled draws from the top of the page down, or have been stacked in another order since.
    pub(super) fn as_listed(&self, members: &[Member], layer: &Fields) -> Option<Vec<Member>> {
        let id = |member: &Member| id_of(&self.graph[member.slot].node);
        let (listed, stacked) = (places(layer, "listed"), places(layer, "stacked"));
        let mut seen = FxHashSet::default();
        let ids = members.iter().filter_map(id).filter(|&id| seen.insert(id));
        let is_unchanged = ids.filter_map(stacked).is_sorted();
        if !is_unchanged || seen.is_empty() || kept::text(layer, "draworder") == Some("index") {
            return None;
        }
        seen.clear();
        let place = |member: &Member| id(member).filter(|&id| seen.insert(id)).and_then(&listed);
        let places = members.iter().map(place).map(|it| it.unwrap_or(u32::MAX));
        let mut members = Vec::from_iter(places.zip(members));
        members.sort_by_key(|&(place, _)| place);
        Some(members.into_iter().map(|(_, &member)| member).collect())
    }

    /// Tiled knows nothing of levels, so where a box stands on a plate it must come after it. Two
    /// that came from Tiled stay as they were.
    pub(super) fn stack_pieces(&self, members: &mut [Member]) {
        let node = |member: &Member| &*self.graph[member.slot].node;
        let level = |member: &Member| node(member).piece().map(|class| class.level);
        let mut topmost = FxHashMap::<IVec2, &Member>::default();
        let is_in_order = (members.iter().filter(|member| level(member).is_some())).all(|member| {
            let cell = PieceGrid::of_piece(node(member))
                .cell_at(self.graph[member.slot].world_from_node.translation.into());
            topmost.insert(cell, member).is_none_or(|under| {
                level(under) <= level(member)
                    || id_of(node(under)).and(id_of(node(member))).is_some()
            })
        });
        if !is_in_order {
            members.sort_by_key(level);
        }
    }
}

fn id_of(node: &Node) -> Option<u32> {
    kept::whole(&node.fields, "id")
}

/// Gives the place of an id in one of a layer's lists. A list that was in order is not kept.
fn places(layer: &Fields, key: &str) -> impl Fn(u32) -> Option<u32> + use<> {
    let places = kept::text(layer, key).map(|list| {
        let ids = list.split_whitespace().filter_map(|id| id.parse().ok());
        FxHashMap::<u32, u32>::from_iter(ids.zip(0..))
    });
    move |id| (places.as_ref()).map_or(Some(id), |places| places.get(&id).copied())
}
