//! A badge on every light, and the handles for the selected one's reach, cone and direction.

use glam::{Quat, Vec3};
use maquette_geom::{Cone, Source};
use maquette_scene::{Drawable, Slot, Value};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::revise,
    edits::{fields::SetField, transform::Rotate},
    hooks::ViewportHook,
    objects::icon_of,
    tool::{DragInput, Gesture, Hint, View},
    tools::handle::{Handle, HandleId, Shape},
    viewport::painter::Painter,
};

use crate::mode::{LightingMode, shown_lights};

const REACH: HandleId = HandleId::Limit("Reach");
const CONE: HandleId = HandleId::Limit("Cone");
const DIRECTION: HandleId = HandleId::Limit("Direction");
/// The length of the direction handle's stalk in logical pixels, which takes it clear of the gizmo.
const STALK: f32 = 150.0;
const MOST_BADGES: usize = 500;

pub struct LightHandles;

impl ViewportHook for LightHandles {
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        let Some(light) = SelectedLight::of(view) else {
            return;
        };
        for id in [REACH, CONE, DIRECTION] {
            let shape = light.place_of(view, id).and_then(|place| {
                let to = view.viewpoint.project(place)?;
                Some(if id == DIRECTION {
                    Shape::Knob {
                        from: view.viewpoint.project(light.at)?,
                        to,
                    }
                } else {
                    Shape::Dot(to)
                })
            });
            out.extend(shape.map(|shape| Handle::new(id, shape, view.style.selection)));
        }
    }

    fn grab(&self, view: &View, id: HandleId) -> Option<Box<dyn Gesture>> {
        let light = SelectedLight::of(view)?;
        Some(Box::new(Adjusting {
            held: light.place_of(view, id)?,
            light,
            id,
            readout: None,
        }))
    }

    fn paint_under(&self, view: &View, painter: &mut Painter) {
        let (graph, style) = (view.tab.graph(), view.style);
        let lights = shown_lights(view.tab)
            .filter(|_| is_active(view))
            .map(|slot| &graph[slot]);
        let on_screen = lights.filter_map(|placed| {
            Some((
                placed,
                view.viewpoint
                    .project(placed.world_from_node.translation.into())?,
            ))
        });
        for (placed, at) in on_screen
            .filter(|&(_, at)| view.viewpoint.rect().contains(at))
            .take(MOST_BADGES)
        {
            let Some((light, class)) = placed.node.light().zip(placed.node.class()) else {
                continue;
            };
            let rim = if view.tab.selection().contains(&placed.address) {
                style.selection
            } else {
                light.color.faded(0.6)
            };
            painter.marker(
                at,
                style.px(13.0),
                f32::MAX,
                style.background.faded(0.8),
                rim,
            );
            painter.icon(at, icon_of(class), light.color);
        }
    }
}

/// The one light that is selected.
#[derive(Clone, Copy)]
struct SelectedLight {
    at: Vec3,
    /// The way that it shines, unless that is every way.
    axis: Option<Vec3>,
    reach: Option<f32>,
    cone: Option<Cone>,
}

impl SelectedLight {
    fn of(view: &View) -> Option<Self> {
        let placed = &view.tab.graph()[view.tab.only_selected().filter(|_| is_active(view))?];
        let at = placed.world_from_node.translation.into();
        Some(match placed.lamp().filter(|_| !placed.locked)?.source {
            Source::Sun { towards } => Self {
                at,
                axis: Some(-towards),
                reach: None,
                cone: None,
            },
            Source::Point { radius, cone, .. } => Self {
                at,
                axis: cone.map(|cone| cone.axis),
                reach: Some(radius),
                cone,
            },
        })
    }

    /// Where a handle is in the world, if the light has that one.
    fn place_of(&self, view: &View, id: HandleId) -> Option<Vec3> {
        let camera = view.viewpoint.camera();
        let right = camera.basis().x_axis;
        let offset = match id {
            REACH => self.axis.unwrap_or(right) * self.reach?,
            CONE => {
                let Cone { axis, outer, .. } = self.cone?;
                let sideways = camera.forward().cross(axis).normalize_or(right);
                (axis * outer.cos() + sideways * outer.sin()) * self.reach?
            }
            DIRECTION => {
                let stalk = view.viewpoint.pixel_size(self.at) * view.style.px(STALK);
                self.axis? * self.reach.map_or(stalk, |reach| stalk.min(reach * 0.7))
            }
            _ => return None,
        };
        Some(self.at + offset)
    }
}

/// The drag of one handle. `light` is as it was at the press.
struct Adjusting {
    light: SelectedLight,
    id: HandleId,
    held: Vec3,
    readout: Option<String>,
}

impl Adjusting {
    fn reach(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let (units, way) = (view.tab.units(), (self.held - self.light.at).normalize());
        let ray = view.viewpoint.ray(input.pointer);
        let across = way.reject_from(ray.direction);
        let dragged = (ray.origin - self.light.at).dot(across) / across.length_squared();
        let dragged = if input.snaps(view) {
            view.tab.tooling.grid.snap(dragged)
        } else {
            rounded(dragged, 100.0)
        };
        let metres = input
            .values()
            .map_or(dragged, |typed| typed[0] / units.per_metre);
        let metres = Some(metres)
            .filter(|metres| metres.is_finite())?
            .clamp(0.1, 1e5);
        self.readout = Some(format!("Reach {} {}", units.number(metres), units.symbol));
        Some(set("radius", metres))
    }

    fn cone(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let rim = view.viewpoint.unproject(input.pointer, self.held) - self.light.at;
        let dragged = 2.0
            * rim
                .try_normalize()?
                .angle_between(self.light.axis?)
                .to_degrees();
        let dragged = rounded(dragged, if input.snaps(view) { 0.2 } else { 1.0 });
        let degrees = input
            .values()
            .map_or(dragged, |typed| typed[0])
            .clamp(1.0, 180.0);
        self.readout = Some(format!("Cone {degrees}°"));
        Some(set("cone", degrees))
    }

    /// It aims at the surface under the pointer or, where there is none, across the screen.
    fn direction(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let graph = view.tab.graph();
        let is_solid = |slot: Slot| matches!(&graph[slot].drawable, Some(Drawable::Mesh { mesh, .. }) if mesh.casts_shadows());
        let surface = graph
            .cast(view.viewpoint.ray(input.pointer), &is_solid)
            .filter(|_| !input.modifiers.shift);
        let target = surface.map_or_else(
            || view.viewpoint.unproject(input.pointer, self.held),
            |surface| surface.point(),
        );
        let axis = (target - self.light.at).try_normalize()?;
        self.readout = Some(format!("{:.0}° down", -axis.z.asin().to_degrees()));
        Some(revise(Rotate {
            typed: None,
            rotation: Quat::from_rotation_arc(self.light.axis?, axis),
            pivot: self.light.at,
        }))
    }
}

impl Gesture for Adjusting {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        match self.id {
            REACH => self.reach(view, input),
            CONE => self.cone(view, input),
            _ => self.direction(view, input),
        }
    }

    fn paint(&self, _: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        self.readout.clone()
    }

    fn shows_handles(&self) -> bool {
        true
    }

    fn hints(&self) -> &'static [Hint] {
        match self.id {
            DIRECTION => &[("Shift", "Ignore surfaces")],
            _ => &[("0–9", "Exact value"), ("Ctrl", "Invert snap")],
        }
    }
}

fn is_active(view: &View) -> bool {
    view.tab.tooling.mode.is::<LightingMode>() && view.tab.preview.is_none()
}

fn set(key: &str, number: f32) -> AnyCommand {
    revise(SetField::new(
        key,
        Value::Number((f64::from(number) * 1e3).round() / 1e3),
    ))
}

/// To the nearest of some steps to the unit.
fn rounded(number: f32, steps: f32) -> f32 {
    (number * steps).round() / steps
}
