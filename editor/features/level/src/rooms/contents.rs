//! Moving the objects in a room along with it, although they are not its children in the tree.

use glam::{Affine3A, Vec3};
use maquette_scene::{Address, EditError, NodeId, Selection, Slot, Transaction};
use maquette_workbench::{objects::is_a, tab::Tab};

use crate::{rooms::index::room_plan, scene_stats::stats_of};

/// How far an object may extend outside a room and still belong to it, in metres.
const OVERHANG: f32 = 1.5;

/// The objects that stand in some rooms, as pairs of an object and its room.
#[derive(Default)]
pub struct RoomContents(Vec<(NodeId, NodeId)>);

impl RoomContents {
    /// Finds the contents of the rooms among and under some nodes. If there are no rooms, it looks
    /// at nothing but those nodes.
    pub fn of(tab: &Tab, nodes: &Selection) -> Self {
        let graph = tab.graph();
        let is_room = |slot: &Slot| graph[*slot].node.room.is_some() && *slot != Slot::ROOT;
        let under = nodes
            .iter()
            .filter_map(|address| graph.find(address))
            .flat_map(|top| graph.subtree(top));
        let rooms = Vec::from_iter(
            under
                .filter(is_room)
                .filter_map(|slot| graph[slot].address.own()),
        );
        if rooms.is_empty() {
            return Self::default();
        }
        let loose = stats_of(tab).objects.iter().filter_map(|object| {
            let (room, slot) = (
                object.room.filter(|room| rooms.contains(room))?,
                graph.find(&object.address)?,
            );
            let is_carried = |slot: Slot| is_room(&slot) || nodes.contains(&graph[slot].address);
            let is_in_object = graph
                .ancestors(slot)
                .any(|above| graph[above].node.kind != maquette_scene::Kind::Group);
            let (within, extent) = (
                room_plan(tab)
                    .room(room)?
                    .footprint
                    .bounds
                    .expanded(Vec3::splat(OVERHANG)),
                graph.extent(slot, Affine3A::IDENTITY),
            );
            let fits = within.min.truncate().cmple(extent.min.truncate()).all()
                && extent.max.truncate().cmple(within.max.truncate()).all();
            let is_free = !is_carried(slot)
                && !graph.ancestors(slot).any(is_carried)
                && !is_in_object
                && !graph[slot].locked;
            (is_free && fits && !is_a(&graph[slot].node, "sun"))
                .then_some((object.address.own()?, room))
        });
        Self(loose.collect())
    }

    /// A selection of these objects, followed by some other nodes.
    pub fn with(&self, nodes: &Selection) -> Selection {
        self.0
            .iter()
            .map(|&(object, _)| Address::from(object))
            .chain(nodes.iter().cloned())
            .collect()
    }

    /// Makes an edit, and then moves each object as the edit moved its room.
    pub fn carry<T>(
        &self,
        tx: &mut Transaction,
        edit: impl FnOnce(&mut Transaction) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let before = Vec::from_iter(
            self.0
                .iter()
                .map(|&(_, room)| tx.world_from_node(&room.into())),
        );
        let result = edit(tx)?;
        for (&(object, room), before) in self.0.iter().zip(before) {
            let after = tx.world_from_node(&room.into());
            let Some(node) = tx
                .node(object)
                .filter(|_| tx.node(room).is_some() && !after.abs_diff_eq(before, 1e-6))
            else {
                continue;
            };
            let mut place = after * before.inverse() * tx.world_from_node(&object.into());
            // A creature in a flipped room faces the other way, and is not itself mirrored.
            if node.class().is_some_and(|class| !class.has_outline())
                && place.matrix3.determinant() < 0.0
            {
                place.x_axis = -place.x_axis;
            }
            tx.place(&object.into(), place)?;
        }
        Ok(result)
    }
}
