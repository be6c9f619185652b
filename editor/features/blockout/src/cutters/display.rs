//! Cutters in the viewport. They are hidden nodes, so they are drawn as wires and picked by a hook.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Quat, Vec2, Vec3};
use maquette_geom::TriMesh;
use maquette_model::Model;
use maquette_scene::{Address, Drawable, Slot};
use maquette_workbench::{
    check::{Check, Checked, Problem},
    hooks::ViewportHook,
    menus::Place,
    node_index::NodeIndex,
    overlays::Overlay,
    registry::Registry,
    tool::View,
    transform_target::rigid_frame,
    viewport::painter::Painter,
};

use super::{Role, host_of};

const CUTTERS: Overlay = Overlay::on("overlay.cutters", "Show Cutters");
/// The most lines that are drawn for all cutters together, and for any one.
const MOST_LINES: usize = 4000;

pub fn register(registry: &mut Registry) {
    registry.check::<Wires>();
    registry.viewport_hook(&CutterDisplay);
    registry.overlays(Place::EndOf("Overlays"), &[CUTTERS]);
}

/// The wires of the document's own cutters.
#[derive(Default)]
struct Wires(BTreeMap<Slot, Wire>);

struct Wire {
    mesh: Arc<TriMesh>,
    edges: Vec<[Vec3; 2]>,
}

impl Check for Wires {
    fn update(&mut self, checked: Checked, _: &NodeIndex, touched: &[Slot]) {
        for &slot in touched {
            let known = self.0.remove(&slot);
            if let Some(placed) = checked.graph.get(slot)
                && matches!(Role::of(&placed.node), Some(Role::Cutter(_)))
                && placed.address.own().is_some()
                && let Some(Drawable::Mesh { mesh, .. }) = &placed.drawable
            {
                let known = known.filter(|wire| Arc::ptr_eq(&wire.mesh, mesh));
                self.0.insert(slot, known.unwrap_or_else(|| Wire::of(mesh)));
            }
        }
    }

    fn problems(&self) -> Vec<&[Problem]> {
        Vec::new()
    }
}

impl Wire {
    fn of(mesh: &Arc<TriMesh>) -> Self {
        let creases = |(model, _): (Model, _)| {
            let normal = |face: u32| model.faces()[face as usize].normal(model.positions());
            let mut edges = model.edges();
            edges.retain(
                |_, faces| !matches!(faces[..], [a, b] if normal(a).dot(normal(b)) > 0.9999),
            );
            let stride = edges.len().div_ceil(MOST_LINES).max(1);
            edges
                .into_keys()
                .step_by(stride)
                .map(|ends| ends.map(|end| model.positions()[end as usize]))
                .collect()
        };
        Self {
            mesh: mesh.clone(),
            edges: Model::from_mesh(mesh).map(creases).unwrap_or_default(),
        }
    }
}

struct CutterDisplay;

impl ViewportHook for CutterDisplay {
    fn paint_under(&self, view: &View, painter: &mut Painter) {
        let mut lines_left = MOST_LINES;
        for (slot, wire, world_from_node) in shown(view) {
            let is_selected = view
                .tab
                .selection()
                .contains(&view.tab.graph()[slot].address);
            let (width, color) = match is_selected {
                true => (1.5, view.style.selection),
                false => (1.0, view.style.hand_target.faded(0.7)),
            };
            for ends in wire.edges.iter().take(lines_left) {
                let [from, to] = ends.map(|end| world_from_node.transform_point3(end));
                painter.world_line(from, to, view.style.px(width), color);
            }
            lines_left = lines_left.saturating_sub(wire.edges.len());
        }
    }

    /// An opening that is dragged stays in its wall, however that is turned.
    fn slide_plane(&self, view: &View, node: &Address) -> Option<(Quat, usize)> {
        let (graph, host) = (view.tab.graph(), host_of(view.tab.document(), node.own()?)?);
        let slot = graph.find(&host.into())?;
        let world_from_host = rigid_frame(graph, slot);
        let size = graph.extent(slot, world_from_host.inverse()).size();
        let (axes, thinnest) = (
            Quat::from_mat3a(&world_from_host.matrix3),
            size.min_position(),
        );
        let is_slab = size
            .cmpgt(Vec3::splat(2.0 * size[thinnest]))
            .bitmask()
            .count_ones()
            == 2;
        let faces_view = (axes * Vec3::AXES[thinnest])
            .dot(view.viewpoint.camera().forward())
            .abs()
            > 0.15;
        (is_slab && faces_view).then_some((axes, thinnest))
    }

    fn pick(&self, view: &View, pixel: Vec2) -> Vec<(Slot, Vec3)> {
        let ray = view.viewpoint.ray(pixel);
        let free = shown(view).filter(|&(slot, ..)| !view.tab.graph()[slot].locked);
        let hits = free.filter_map(|(slot, wire, world_from_node)| {
            Some((
                slot,
                ray.at(wire.mesh.hit(ray.transformed(world_from_node.inverse()))?),
            ))
        });
        hits.collect()
    }
}

/// The cutters that are in view, of hosts that are shown.
fn shown<'a>(view: &View<'a>) -> impl Iterator<Item = (Slot, &'a Wire, Affine3A)> + use<'a> {
    let (tab, frustum) = (view.tab, view.viewpoint.frustum(view.viewpoint.rect()));
    let is_on = CUTTERS.is_shown(tab) && tab.preview.is_none();
    let wires = tab
        .analysis()
        .check::<Wires>()
        .0
        .iter()
        .take_while(move |_| is_on);
    wires.filter_map(move |(&slot, wire)| {
        let placed = tab.graph().get(slot)?;
        let is_in_view = frustum.may_touch(wire.mesh.bounds().transformed(placed.world_from_node));
        (is_in_view && tab.graph()[placed.parent?].visible).then_some((
            slot,
            wire,
            placed.world_from_node,
        ))
    })
}
