//! What is under a pixel of a view, and where something added there lands.

use glam::{Vec2, Vec3};
use maquette_geom::Ray;
use maquette_scene::{Address, Drawable, Hit, Kind, Role, Slot};

use crate::{
    edits::add::Primitive, ground::Ground, objects::model_owner, outline::TreeView, tool::View,
    workbench::Workbench,
};

/// A field that marks a node as a part of its parent, which a first click on it selects.
pub struct PartField(pub &'static str);

impl View<'_> {
    pub fn shows_everything(&self) -> bool {
        let (rect, seen) = (
            self.viewpoint.rect(),
            self.viewpoint.project_aabb(self.tab.graph().bounds()),
        );
        rect.contains(seen.min) && rect.contains(seen.max)
    }

    pub fn surface_at(&self, pixel: Vec2) -> Option<Vec3> {
        self.hits(pixel).first().map(|hit| hit.point)
    }

    /// The point half way through the mesh under a pixel.
    pub fn inside_at(&self, pixel: Vec2) -> Option<Vec3> {
        let front = *self.hits(pixel).first()?;
        let Some(Drawable::Mesh {
            mesh,
            world_from_local,
            ..
        }) = &self.tab.graph()[front.slot].drawable
        else {
            return Some(front.point);
        };
        let direction = self.viewpoint.ray(pixel).direction;
        let onward = Ray {
            origin: front.point + direction * self.viewpoint.pixel_size(front.point),
            direction,
        };
        let back = mesh.hit(onward.transformed(world_from_local.inverse()));
        Some(back.map_or(front.point, |distance| {
            front.point.midpoint(onward.at(distance))
        }))
    }

    /// What a click could select, from front to back, and where it meets the first.
    pub fn selectable_at(&self, pixel: Vec2) -> (Vec<Address>, Option<Vec3>) {
        if let Some(pickable) = self.tab.tooling.mode.pickable(self.tab) {
            return self.pickable_at(pixel, &pickable);
        }
        let graph = self.tab.graph();
        let mut hits = self.hits(pixel);
        // A tile layer lies under everything, so a drag from it must start a selection box and not
        // move it.
        hits.retain(|hit| !graph[hit.slot].locked && graph[hit.slot].node.tiles().is_none());
        let mut found = Vec::from_iter(
            hits.iter()
                .flat_map(|hit| self.choices_for(hit).map(|slot| (slot, hit.point))),
        );
        let sight = self.viewpoint.ray(pixel).direction;
        for (slot, point) in self.hooks().flat_map(|hook| hook.pick(self, pixel)) {
            // It goes in front of a surface that it lies in.
            let is_behind = |&(_, other): &(Slot, Vec3)| {
                (other - point).dot(sight) > -self.viewpoint.pixel_size(point)
            };
            found.insert(
                found.iter().position(is_behind).unwrap_or(found.len()),
                (slot, point),
            );
        }
        let mut addresses = Vec::new();
        for address in found.iter().map(|&(slot, _)| &graph[slot].address) {
            if !addresses.contains(address) {
                addresses.push(address.clone());
            }
        }
        (addresses, found.first().map(|&(_, point)| point))
    }

    /// Whether any of these nodes is selected, or has a selected ancestor. It need not be the front
    /// one, since a node that was selected by clicking through must be draggable from the same
    /// spot.
    pub fn holds_any(&self, addresses: &[Address]) -> bool {
        let graph = self.tab.graph();
        let lineages = (addresses.iter().filter_map(|address| graph.find(address)))
            .flat_map(|slot| graph.ancestors(slot).chain([slot]));
        lineages
            .into_iter()
            .any(|slot| self.tab.selection().contains(&graph[slot].address))
    }

    /// The nearest surface point under a pixel, or else the point there at the depth of the
    /// camera's target.
    pub fn point_at(&self, pixel: Vec2) -> Vec3 {
        let at_target_depth = || {
            self.viewpoint
                .unproject(pixel, self.viewpoint.camera().target)
        };
        self.surface_at(pixel).unwrap_or_else(at_target_depth)
    }

    /// Moves a point of the scenery that is under a pixel onto the walkmesh, if there is one.
    pub fn standing_place(&self, pixel: Vec2, point: Vec3) -> Vec3 {
        let ground = self.tab.state::<Ground>().known();
        let place = ground.and_then(|ground| ground.aimed_at(self.viewpoint.ray(pixel), point));
        place.map_or(point, |place| place.point)
    }

    /// Where something added at a pixel goes: on the surface there, or else on the ground.
    pub fn landing_at(&self, pixel: Vec2) -> Vec3 {
        let (ray, camera) = (self.viewpoint.ray(pixel), self.viewpoint.camera());
        let ground = ray
            .hit_plane(Vec3::ZERO, Vec3::Z)
            .map(|distance| ray.at(distance).with_z(0.0));
        let ground = ground.filter(|point| point.distance(camera.target) < camera.distance * 20.0);
        let is_flat = |hit: &Hit| {
            matches!(
                self.tab.graph()[hit.slot].drawable,
                Some(Drawable::Path { .. } | Drawable::Sprites { .. })
            )
        };
        let surface = self
            .hits(pixel)
            .into_iter()
            .find(|hit| !is_flat(hit))
            .map(|hit| hit.point);
        let point = surface
            .or(ground)
            .unwrap_or_else(|| self.viewpoint.unproject(pixel, camera.target));
        let tooling = &self.tab.tooling;
        if tooling.snap && tooling.snap_to.is_none() {
            point
                .map(|metres| tooling.grid.snap(metres))
                .with_z(point.z)
        } else {
            point
        }
    }

    /// Like [`selectable_at`](Self::selectable_at), among only some nodes and nearest to the pixel first.
    fn pickable_at(&self, pixel: Vec2, pickable: &[Slot]) -> (Vec<Address>, Option<Vec3>) {
        let graph = self.tab.graph();
        let mut near = Vec::from_iter(pickable.iter().filter_map(|&slot| {
            let origin = Vec3::from(graph[slot].world_from_node.translation);
            let gap = self.viewpoint.project(origin)?.distance(pixel);
            let is_hit = gap <= 2.0 * self.style.hit_radius
                || graph.hit(slot, &self.viewpoint, pixel, 0.0).is_some();
            (is_hit && !graph[slot].locked).then_some((gap, slot, origin))
        }));
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let addresses = near.iter().map(|&(_, slot, _)| graph[slot].address.clone());
        (
            addresses.collect(),
            near.first().map(|&(.., origin)| origin),
        )
    }

    /// The nodes that successive clicks on one mesh or shape select. The first is the whole of an
    /// instance or of a skinned figure, except in the Character workspace, where it is a joint or a
    /// part.
    fn choices_for(&self, hit: &Hit) -> impl Iterator<Item = Slot> {
        let graph = self.tab.graph();
        let part = &graph[hit.slot];
        let outermost = graph
            .find(&part.address.outermost().into())
            .map(|slot| model_owner(graph, slot));
        let is_part = || {
            (self.tab.registry.all().iter())
                .any(|&PartField(key)| part.node.fields.contains_key(key))
        };
        let first = match self.tab.outline.view() {
            TreeView::Parts => None,
            TreeView::Joints => {
                let mut in_file = graph
                    .ancestors(hit.slot)
                    .take_while(|&above| graph[above].address.holder() == part.address.holder());
                let carrier = in_file.find(|&above| graph[above].node.joint().is_some());
                graph
                    .bone_at(hit.slot, hit.point)
                    .or(carrier.filter(|&joint| !graph[joint].locked))
                    .or(outermost)
            }
            TreeView::All if part.address.own().is_some() && part.is_skinned() => {
                let bone = graph
                    .bones(hit.slot)
                    .iter()
                    .find_map(|bone| graph.find(bone));
                let above_bone = Vec::from_iter(
                    bone.into_iter()
                        .flat_map(|bone| [bone].into_iter().chain(graph.ancestors(bone)))
                        .filter(|&slot| slot != Slot::ROOT),
                );
                graph
                    .ancestors(hit.slot)
                    .find(|above| above_bone.contains(above))
                    .or(above_bone.last().copied())
            }
            TreeView::All
                if part.address.own().is_some()
                    && part
                        .parent
                        .is_some_and(|above| graph.outline_of(above) == Some(hit.slot)) =>
            {
                part.parent
            }
            TreeView::All if part.address.own().is_some() && is_part() => part.parent,
            TreeView::All => outermost,
        };
        first.into_iter().chain([hit.slot])
    }

    fn hits(&self, pixel: Vec2) -> Vec<Hit> {
        self.tab
            .graph()
            .pick(&self.viewpoint, pixel, self.style.hit_radius * 0.5)
    }
}

/// Where something added at a pixel, or else in the middle of the view, goes.
pub fn landing(bench: &Workbench, pixel: Option<Vec2>) -> Vec3 {
    bench.view().map_or(Vec3::ZERO, |view| {
        let pixel = pixel.unwrap_or(view.viewpoint.rect().centre());
        if let Some(snap) = view.landing_snap(pixel) {
            return snap.point();
        }
        let point = view.landing_at(pixel);
        // Nobody aims finer than this, and round numbers are easier to read and to edit.
        let grain = view.tab.units().nudge;
        (point / grain).round().with_z(point.z / grain) * grain
    })
}

/// Like [`landing`], but what must stand on the walkmesh goes there, and not on a wall's top.
pub fn landing_of(bench: &Workbench, primitive: &Primitive, pixel: Option<Vec2>) -> Vec3 {
    /// The furthest that a point is moved to reach the walkmesh, in metres. Beyond it, the user
    /// means a place that has no walkmesh yet.
    const REACH: f32 = 5.0;
    let point = landing(bench, pixel);
    let Some(view) = bench.view().filter(|_| primitive.must_stand()) else {
        return point;
    };
    let place = view.standing_place(pixel.unwrap_or(view.viewpoint.rect().centre()), point);
    if place.truncate().distance(point.truncate()) <= REACH {
        place
    } else {
        point
    }
}

/// The visible sockets and their positions on screen. The sockets of a translucent ghost are left
/// out.
pub fn visible_sockets<'a>(
    view: &'a View,
) -> impl Iterator<Item = (&'a maquette_scene::Placed, Vec2)> {
    let graph = view.tab.graph();
    let anchors = view
        .tab
        .node_index()
        .anchors(graph)
        .into_iter()
        .map(|slot| &graph[slot]);
    let sockets = anchors.filter(|placed| {
        placed.visible
            && placed.opacity == 1.0
            && matches!(placed.node.kind, Kind::Anchor(anchor) if anchor.role == Role::Socket)
    });
    sockets.filter_map(|placed| {
        Some((
            placed,
            view.viewpoint
                .project(placed.world_from_node.translation.into())?,
        ))
    })
}
