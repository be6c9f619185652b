//! A version that the document is being compared with, and how that shows in the viewport.

use std::{collections::BTreeSet, sync::Arc};

use glam::Affine3A;
use maquette_draw::RenderScene;
use maquette_geom::{Aabb, Color};
use maquette_scene::{Changes, Document, Graph, NodeId, Version};
use maquette_workbench::{
    command::AnyCommand,
    commands::select::SelectNone,
    hooks::ViewportHook,
    preview::Preview,
    tool::{Hint, Tool, View},
    viewport::{overlay::wire_box, painter::Painter},
};

use crate::{
    Change, Difference, Subject,
    commands::{Request, TabVersions},
    store::StoredVersion,
};

pub const ADDED: Color = Color::rgb(0x4CC273);
pub const REMOVED: Color = Color::rgb(0xF0605D);
pub const CHANGED: Color = Color::rgb(0xF2B33D);
/// Past this many differences, the rest are only listed.
const MOST_MARKED: usize = 500;

pub struct Comparison {
    pub version: StoredVersion,
    pub document: Arc<Document>,
    pub graph: Arc<Graph>,
    /// What the document now has that differs from the version, and the state of it that they were found for.
    pub differences: Vec<Difference>,
    pub found_for: Version,
    pub ticked: BTreeSet<Subject>,
}

impl Comparison {
    /// What to restore for some differences. A node that is added or removed takes along all that came or
    /// went under it.
    pub fn chosen(&self, now: &Document, is_chosen: impl Fn(&Difference) -> bool) -> Changes {
        let mut chosen = Changes::default();
        for difference in self
            .differences
            .iter()
            .filter(|difference| is_chosen(difference))
        {
            let only_in = |has: &Document, lacks: &Document, top| {
                Vec::from_iter(has.subtree(top).filter(|&id| lacks.node(id).is_none()))
            };
            match (difference.subject, &difference.change) {
                (Subject::Resource(id), _) => _ = chosen.resources.insert(id),
                (Subject::Node(id), _) if chosen.nodes.contains(&id) => {}
                (Subject::Node(id), Change::Added) => {
                    chosen.nodes.extend(only_in(now, &self.document, id))
                }
                (Subject::Node(id), Change::Removed) => {
                    chosen.nodes.extend(only_in(&self.document, now, id))
                }
                (Subject::Node(id), Change::Changed(_)) => _ = chosen.nodes.insert(id),
            }
        }
        chosen
    }
}

pub fn color_of(change: &Change) -> Color {
    match change {
        Change::Added => ADDED,
        Change::Removed => REMOVED,
        Change::Changed(_) => CHANGED,
    }
}

/// Draws a box around each node that differs, and a fainter one where a changed node was.
pub struct Marks;

impl ViewportHook for Marks {
    fn paint_under(&self, view: &View, painter: &mut Painter) {
        let Some(comparison) = &view.tab.state::<TabVersions>().comparison else {
            return;
        };
        let width = view.style.px(2.0);
        for Difference {
            subject, change, ..
        } in comparison.differences.iter().take(MOST_MARKED)
        {
            let &Subject::Node(id) = subject else {
                continue;
            };
            let graphs = [&*comparison.graph, view.tab.graph()];
            let [old, new] = changed_cells(graphs, id).map_or_else(
                || graphs.map(|graph| extent(graph, id)),
                |cells| [None, Some(cells)],
            );
            let color = color_of(change);
            for (bounds, color) in [
                (
                    old,
                    if new.is_some() {
                        color.faded(0.45)
                    } else {
                        color
                    },
                ),
                (new, color),
            ] {
                let Some(bounds) = bounds else { continue };
                wire_box(Affine3A::IDENTITY, bounds, width, color, painter);
                if let Some(at) = view.viewpoint.project(bounds.centre()) {
                    painter.marker(at, view.style.px(3.5), f32::MAX, color, color);
                }
            }
            if let Some((old, new)) = old.zip(new) {
                painter.world_line(old.centre(), new.centre(), width, color);
            }
        }
    }
}

/// The box around a node in the world, which for one that draws nothing is its origin.
fn extent(graph: &Graph, id: NodeId) -> Option<Aabb> {
    let slot = graph.find(&id.into()).filter(|_| id != NodeId::ROOT)?;
    let bounds = graph.extent(slot, Affine3A::IDENTITY);
    Some(if bounds.is_empty() {
        Aabb::from_points([graph[slot].world_from_node.translation.into()])
    } else {
        bounds
    })
}

/// The box around the cells in which a tile layer differs.
fn changed_cells(graphs: [&Graph; 2], id: NodeId) -> Option<Aabb> {
    let [old, new] = graphs.map(|graph| graph.get(graph.find(&id.into())?));
    let (layer, world_from_node) = (new?.node.tiles()?, new?.world_from_node);
    let [low, high] = layer.extent_of_difference(old?.node.tiles()?)?;
    Some(Aabb::from_points([low, high + 1].map(|cell| {
        world_from_node.transform_point3(layer.corner(cell))
    })))
}

/// Shows the version in place of the document.
pub struct VersionPreview {
    pub graph: Arc<Graph>,
    pub render_scene: RenderScene,
}

impl Preview for VersionPreview {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn render_scene(&self) -> &RenderScene {
        &self.render_scene
    }

    fn tool(&self) -> &'static dyn Tool {
        &LookAtVersion
    }

    fn meaning(&self, command: &AnyCommand) -> Option<AnyCommand> {
        command
            .is::<SelectNone>()
            .then(|| Request::TogglePreview.into())
    }
}

struct LookAtVersion;

impl Tool for LookAtVersion {
    fn click(&self, _: &View, _: &maquette_workbench::tool::Press) -> Option<Vec<AnyCommand>> {
        Some(Vec::new())
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[("Esc", "Back to the document")]
    }
}
