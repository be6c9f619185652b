//! The brush that paints the selected joint's weights on any skin, as the clip bends it.

use std::sync::Arc;

use glam::{Affine3A, Vec2};
use maquette_animation::weights::{Dab, Stroke, share};
use maquette_draw::{Body, Icon, Item};
use maquette_feature_rig::{Posing, paint_skeleton};
use maquette_geom::{Color, TriMesh};
use maquette_scene::{
    Address, Bone, Drawable, EditError, Graph, Kind, MeshSource, NodeId, Resource, Selection, Skin,
    Slot, Transaction,
};
use maquette_ui::{Cursor, Key, Modifiers};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    commands::{modes::enter_mode, select::Select, steps::extend_step},
    edit::{Applied, Edit},
    error::{CommandResult, Reason, require},
    hooks::ViewportHook,
    menus::{Action, NamedCommand},
    mode::Mode,
    tab::Tab,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::handle::{Handle, HandleId},
    viewport::painter::Painter,
};
use serde::{Deserialize, Serialize};

use crate::{
    mode::AnimateMode,
    state::{state, state_mut},
};

/// The colours of a weight from none to all, evenly spaced.
const HEAT: [Color; 5] = [
    Color::rgb(0x2B3A8F),
    Color::rgb(0x22B8CF),
    Color::rgb(0x51CF66),
    Color::rgb(0xFFD43B),
    Color::rgb(0xF03E3E),
];
/// The distance between the dabs of a stroke, as a share of the radius.
const SPACING: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    /// Whether it is the tool in use.
    pub is_on: bool,
    pub stroke: Stroke,
    /// In logical pixels.
    pub radius: f32,
    pub strength: f32,
}

impl Brush {
    pub const RADII: [f32; 2] = [4.0, 300.0];
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            is_on: false,
            stroke: Stroke::Add,
            radius: 40.0,
            strength: 0.3,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SetBrush(pub Brush);

impl Command for SetBrush {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        state_mut(bench)?.brush = Brush {
            radius: self.0.radius.clamp(Brush::RADII[0], Brush::RADII[1]),
            ..self.0
        };
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleBrush;

impl NamedCommand for ToggleBrush {
    fn actions() -> Vec<Action> {
        vec![Action::new("skin.toggle_brush", "Paint Weights", Self).icon(Icon::Paintbrush)]
    }
}

impl Command for ToggleBrush {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        AnimateMode.available(tab)?;
        let has_skin = tab
            .document()
            .resources()
            .any(|(_, resource)| matches!(resource, Resource::Skin(_)));
        require(
            has_skin || state(tab).brush.is_on,
            "Bind a mesh to a skeleton first",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(state(bench.tab()?).brush.is_on)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        enter_mode(bench, &AnimateMode)?;
        state_mut(bench)?.brush.is_on ^= true;
        Ok(())
    }
}

pub struct WeightBrush;

impl ViewportHook for WeightBrush {
    fn tool(&self, tab: &Tab) -> Option<&'static dyn Tool> {
        state(tab).brush.is_on.then_some(&Self)
    }
}

impl Tool for WeightBrush {
    /// Only the joints' markers, by which the bone to paint is chosen.
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        let mut all = Vec::new();
        Posing.handles(view, &mut all);
        out.extend(
            all.into_iter()
                .filter(|handle| matches!(handle.id, HandleId::Joint(_))),
        );
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        _: HandleId,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        self.begin(view, press, out)
    }

    fn begin(&self, view: &View, _: &Press, _: &mut Vec<AnyCommand>) -> Option<Box<dyn Gesture>> {
        Some(Box::new(Painting {
            bone: painted_bone(view.tab)?.own()?,
            last: None,
        }))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let (graph, bone) = (
            view.tab.graph(),
            painted_bone(view.tab).and_then(Address::own),
        );
        if press.handle_id.is_some() {
            return Posing.click(view, press);
        }
        let (slot, dab) = dab_at(view, press.at, press.modifiers)?;
        Some(vec![match bone {
            Some(bone) => PaintWeights { bone, dab }.into(),
            None => Select::Only((&graph[graph.bone_at(slot, dab.centre)?].address).into()).into(),
        }])
    }

    fn key(&self, view: &View, key: Key) -> Option<AnyCommand> {
        let factor = match key {
            Key::Char('[') => 0.8,
            Key::Char(']') => 1.25,
            _ => return None,
        };
        let brush = state(view.tab).brush;
        Some(
            SetBrush(Brush {
                radius: brush.radius * factor,
                ..brush
            })
            .into(),
        )
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        paint_skeleton(view, None, painter);
        if let Some(at) = pointer.filter(|_| painted_bone(view.tab).is_some()) {
            outline(view, at, painter);
        }
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        match painted_bone(view.tab) {
            Some(_) => &[
                ("Drag", "Paint"),
                ("Ctrl", "Subtract"),
                ("Shift", "Smooth"),
                ("[ ]", "Size"),
                ("Click a joint", "Paint that"),
            ],
            None => &[("Click", "Choose the joint to paint")],
        }
    }
}

struct Painting {
    bone: NodeId,
    /// Where the last dab was.
    last: Option<Vec2>,
}

impl Gesture for Painting {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let spacing = SPACING * view.style.px(state(view.tab).brush.radius);
        if self
            .last
            .is_some_and(|last| last.distance(input.pointer) < spacing)
        {
            return None;
        }
        self.last = Some(input.pointer);
        let (_, mut dab) = dab_at(view, input.pointer, input.modifiers)?;
        dab.strength *= input.strength();
        Some(extend_step(PaintWeights {
            bone: self.bone,
            dab,
        }))
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        outline(view, input.pointer, painter);
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Ctrl", "Subtract"), ("Shift", "Smooth")]
    }
}

/// Paints a bone on each of the document's own skins that a dab reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct PaintWeights {
    bone: NodeId,
    dab: Dab,
}

impl Edit for PaintWeights {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, _: &Selection) -> Applied {
        skins(graph).try_for_each(|(slot, shown, _)| {
            self.paint(tx, graph, slot, shown).unwrap_or(Ok(()))
        })?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Paint weights".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

impl PaintWeights {
    /// Returns `None` if there is nothing to do.
    fn paint(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        slot: Slot,
        shown: &TriMesh,
    ) -> Option<Result<(), EditError>> {
        let placed = &graph[slot];
        let Kind::Mesh(mut mesh) = placed.node.kind else {
            return None;
        };
        let (rest, Resource::Skin(skin)) = (
            tx.triangles(&placed.address, mesh.source)?.clone(),
            tx.resource(mesh.skin?)?,
        ) else {
            return None;
        };
        let bent = rest.deformed(&shown.deformation()?.posed_from_mesh).ok()?;
        let (mut skin, mut influences) = (Skin::clone(skin), rest.influences().to_vec());
        let count = skin.bones.len();
        let [bone, heir] = self.places_in(tx, &mut skin)?;
        if placed.locked || influences.is_empty() {
            return None;
        }
        self.dab
            .paint(bent.positions(), &mut influences, bone, heir);
        if influences == rest.influences() {
            return None;
        }
        let painted = Resource::Geometry(Arc::new(
            TriMesh::clone(&rest).with_influences(influences).ok()?,
        ));
        // Copies share their geometry, and only the one under the brush is meant.
        let source = mesh.source;
        let users = graph
            .iter()
            .filter(|(_, other)| matches!(other.node.kind, Kind::Mesh(it) if it.source == source));
        match source {
            MeshSource::Geometry(id) if users.count() == 1 => tx.set_resource(id, painted),
            _ => mesh.source = MeshSource::Geometry(tx.add_resource(painted)),
        }
        if skin.bones.len() > count {
            mesh.skin = Some(tx.add_resource(Resource::Skin(Arc::new(skin))));
        }
        Some(tx.edit(&placed.address, |node| node.kind = Kind::Mesh(mesh)))
    }

    /// The places in a skin of the bone and of the nearest bone above it. A joint that is new to the skin is bound
    /// as it stands beside that one.
    fn places_in(&self, tx: &Transaction, skin: &mut Skin) -> Option<[u16; 2]> {
        let place_of = |skin: &Skin, id| skin.bones.iter().position(|bone| Some(bone.node) == id);
        let above = tx
            .ancestors(&self.bone.into())
            .find_map(|above| place_of(skin, above.own()));
        let place = place_of(skin, Some(self.bone)).or_else(|| {
            let Bone {
                node,
                bone_from_mesh,
            } = skin.bones[above?];
            let new_from_known =
                tx.world_from_node(&self.bone.into()).inverse() * tx.world_from_node(&node.into());
            skin.bones.push(Bone {
                node: self.bone,
                bone_from_mesh: Some(new_from_known * bone_from_mesh)
                    .filter(Affine3A::is_finite)?,
            });
            Some(skin.bones.len() - 1)
        })?;
        Some([
            u16::try_from(place).ok()?,
            u16::try_from(above.unwrap_or(place)).ok()?,
        ])
    }
}

/// Each of the document's own skins, coloured by the selected joint's weights.
pub fn heat_map(tab: &Tab) -> Vec<(Slot, Item)> {
    let graph = tab.graph();
    let item = |(slot, mesh, world_from_local): (Slot, &Arc<TriMesh>, Affine3A)| {
        let bone = graph
            .bones(slot)
            .iter()
            .position(|bone| Some(bone) == painted_bone(tab));
        let colors = mesh
            .influences()
            .iter()
            .map(|influence| heat(bone.map_or(0.0, |bone| share(influence, bone as u16))));
        let mesh = Arc::new(TriMesh::clone(mesh).with_colors(colors.collect()).ok()?);
        Some((
            slot,
            Item {
                body: Body::Mesh {
                    mesh,
                    color: Color::WHITE,
                    texture: None,
                },
                world_from_local,
                rank: graph[slot].rank,
            },
        ))
    };
    skins(graph).filter_map(item).collect()
}

fn heat(weight: f32) -> Color {
    let along = weight.clamp(0.0, 1.0) * (HEAT.len() - 1) as f32;
    HEAT[along as usize].mix(HEAT[along.ceil() as usize], along.fract())
}

/// The document's own skins that are shown, each as it is bent.
fn skins(graph: &Graph) -> impl Iterator<Item = (Slot, &Arc<TriMesh>, Affine3A)> {
    graph
        .iter()
        .filter_map(|(slot, placed)| match &placed.drawable {
            Some(Drawable::Mesh {
                mesh,
                world_from_local,
                ..
            }) if placed.is_skinned() && placed.visible && placed.address.own().is_some() => {
                Some((slot, mesh, *world_from_local))
            }
            _ => None,
        })
}

fn painted_bone(tab: &Tab) -> Option<&Address> {
    let placed = &tab.graph()[tab.only_selected()?];
    placed.node.joint().map(|_| &placed.address)
}

/// The skin under a pixel, and the dab that the brush makes there.
fn dab_at(view: &View, pixel: Vec2, modifiers: Modifiers) -> Option<(Slot, Dab)> {
    let (graph, brush) = (view.tab.graph(), state(view.tab).brush);
    let hit = graph
        .pick(&view.viewpoint, pixel, 0.0)
        .into_iter()
        .find(|hit| graph[hit.slot].is_skinned())?;
    let stroke = match (modifiers.shift, modifiers.ctrl, brush.stroke) {
        (true, ..) => Stroke::Smooth,
        (_, true, Stroke::Subtract) => Stroke::Add,
        (_, true, _) => Stroke::Subtract,
        (.., stroke) => stroke,
    };
    let centre = hit.point;
    let radius = view.style.px(brush.radius) * view.viewpoint.pixel_size(centre);
    Some((
        hit.slot,
        Dab {
            stroke,
            centre,
            radius,
            strength: brush.strength,
        },
    ))
}

fn outline(view: &View, at: Vec2, painter: &mut Painter) {
    painter.ring(
        at,
        view.style.px(state(view.tab).brush.radius),
        view.style.line_width,
        view.style.text,
    );
}
