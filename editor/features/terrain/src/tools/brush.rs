//! The brushes, and the ramp.

use std::{f32::consts::TAU, sync::Arc};

use glam::{Vec2, Vec3, Vec3Swizzles};
use maquette_terrain::{Brush, Effect, HeightField};
use maquette_ui::{Cursor, Key, Modifiers};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::{extend_step, revise},
    edit::AnyEdit,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::handle::HandleId,
    viewport::painter::Painter,
};

use crate::{
    edits::{Ramp, Stroke},
    ground::Ground,
    scatter::Scatter,
    state::{Configure, TerrainState, ToolKind},
};

/// A fast pointer with a small brush gets no more dabs than this for one move.
const MOST_DABS: f32 = 200.0;

pub struct BrushTool;

impl Tool for BrushTool {
    fn begin(
        &self,
        view: &View,
        press: &Press,
        _: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let ground = Ground::editable(view.tab).ok()?;
        let start = ground.under(view, press.at);
        Some(match view.tab.state::<TerrainState>().tool {
            ToolKind::Ramp => Box::new(LayRamp {
                before: ground.terrain.field.clone(),
                from: start?,
                to: None,
            }),
            _ => Box::new(Brushing {
                strength: 1.0,
                modifiers: press.modifiers,
                start,
                last: None,
            }),
        })
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let at = Ground::editable(view.tab)
            .ok()
            .and_then(|ground| ground.under(view, press.at));
        let dab = at.and_then(|at| dabs(view, press.modifiers, 1.0, at.z, vec![at.xy()]));
        // A click on another terrain selects that, and one on nothing must not drop the selection.
        let is_terrain = |address| {
            view.tab
                .document()
                .resolve(address)
                .is_some_and(|node| node.terrain().is_some())
        };
        (at.is_some() || !press.under.first().is_some_and(is_terrain))
            .then(|| dab.map(Into::into).into_iter().collect())
    }

    fn repeats(&self, view: &View) -> bool {
        !matches!(
            view.tab.state::<TerrainState>().tool,
            ToolKind::Ramp | ToolKind::Hole | ToolKind::Scatter
        )
    }

    fn aim_menu(&self, _: &View, _: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        Some(Vec::new())
    }

    fn key(&self, view: &View, key: Key) -> Option<AnyCommand> {
        let factor = match key {
            Key::Char('[') => 0.8,
            Key::Char(']') => 1.25,
            _ => return None,
        };
        let mut state = view.tab.state::<TerrainState>().clone();
        state.brush.radius = (state.brush.radius * factor).clamp(0.1, 2_000.0);
        Some(Configure(state).into())
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        pointer
            .into_iter()
            .for_each(|pointer| paint_brush(view, pointer, painter));
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        const SIZE: Hint = ("[ ]", "Size");
        const SMOOTH: Hint = ("Ctrl", "Smooth");
        match view.tab.state::<TerrainState>().tool {
            ToolKind::Raise => &[("Drag", "Raise"), ("Shift", "Lower"), SMOOTH, SIZE],
            ToolKind::Lower => &[("Drag", "Lower"), ("Shift", "Raise"), SMOOTH, SIZE],
            ToolKind::Flatten => &[("Drag", "Level with where you start"), SMOOTH, SIZE],
            ToolKind::Ramp => &[("Drag", "From one end to the other"), SIZE],
            ToolKind::Noise => &[("Drag", "Roughen"), SMOOTH, SIZE],
            ToolKind::Erode => &[("Drag", "Erode"), SMOOTH, SIZE],
            ToolKind::Hole => &[("Drag", "Cut"), ("Shift", "Mend"), SIZE],
            ToolKind::Paint => &[("Drag", "Paint"), ("Shift", "Take paint off"), SIZE],
            ToolKind::Scatter => &[("Drag", "Scatter"), ("Shift", "Clear"), SIZE],
            ToolKind::Smooth | ToolKind::Road | ToolKind::River => &[("Drag", "Smooth"), SIZE],
        }
    }
}

/// A stroke of a brush. It dabs at even distances, or at even times while it is still, so that
/// its effect does not depend on the frame rate.
struct Brushing {
    modifiers: Modifiers,
    /// The share of the brush's strength that the pen last gave.
    strength: f32,
    /// Where it first met the ground.
    start: Option<Vec3>,
    last: Option<Vec2>,
}

impl Gesture for Brushing {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let to = Ground::of(view.tab)?.under(view, input.pointer)?;
        let (start, spacing) = (
            *self.start.get_or_insert(to),
            view.tab.state::<TerrainState>().brush.dab_spacing(),
        );
        self.strength = input.strength();
        let from = self.last.unwrap_or(start.xy());
        let step = spacing.max(from.distance(to.xy()) / MOST_DABS);
        let steps = u32::from(self.last.is_some())..=(from.distance(to.xy()) / step) as u32;
        let at = Vec::from_iter(steps.map(|count| from.move_towards(to.xy(), count as f32 * step)));
        self.last = Some(*at.last()?);
        dabs(view, self.modifiers, self.strength, start.z, at).map(extend_step)
    }

    /// It stays where it last was. Following the pointer would walk a growing hill towards the eye.
    fn repeat(&mut self, view: &View) -> Option<AnyCommand> {
        let start = self.start?;
        dabs(
            view,
            self.modifiers,
            self.strength,
            start.z,
            vec![*self.last.get_or_insert(start.xy())],
        )
        .map(extend_step)
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        paint_brush(view, input.pointer, painter);
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Release", "Finish")]
    }
}

struct LayRamp {
    /// Both ends are on the ground as it was before the ramp.
    before: Arc<HeightField>,
    from: Vec3,
    to: Option<Vec3>,
}

impl Gesture for LayRamp {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        self.to = self
            .before
            .hit_through_holes(
                view.viewpoint
                    .ray(input.pointer)
                    .transformed(Ground::of(view.tab)?.placed.world_from_node.inverse()),
            )
            .or(self.to);
        Some(revise(Ramp {
            brush: view.tab.state::<TerrainState>().brush,
            ends: [self.from, self.to?],
        }))
    }

    fn paint(&self, view: &View, _: &DragInput, painter: &mut Painter) -> Option<String> {
        let (ground, to) = (Ground::of(view.tab)?, self.to?);
        painter.world_line(
            ground.in_world(self.from),
            ground.in_world(to),
            view.style.px(2.0),
            view.style.selection,
        );
        let run = to - self.from;
        Some(format!(
            "{:.1} m at {:.0}°",
            run.length(),
            run.z.abs().atan2(run.xy().length()).to_degrees()
        ))
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Release", "Finish")]
    }
}

/// The edit that applies the current tool at some places. `level` is the height at which the stroke began.
fn dabs(
    view: &View,
    modifiers: Modifiers,
    strength: f32,
    level: f32,
    at: Vec<Vec2>,
) -> Option<AnyEdit> {
    let &TerrainState {
        tool,
        mut brush,
        layer,
        ref prop,
        prop_spacing,
        is_reversed,
        ..
    } = view.tab.state();
    brush.strength *= strength;
    let effect = match (tool, modifiers.shift != is_reversed) {
        (ToolKind::Scatter, removes) => {
            return Some(
                Scatter {
                    prop: prop.clone(),
                    brush,
                    spacing: prop_spacing,
                    at,
                    removes,
                }
                .into(),
            );
        }
        (ToolKind::Ramp | ToolKind::Road | ToolKind::River, _) => return None,
        (ToolKind::Paint, false) => {
            Effect::Paint(layer.min(Ground::of(view.tab)?.terrain.materials.len() - 1))
        }
        (ToolKind::Paint, true) => Effect::Unpaint,
        (ToolKind::Hole, false) => Effect::Hole,
        (ToolKind::Hole, true) => Effect::Mend,
        _ if modifiers.ctrl => Effect::Smooth,
        (ToolKind::Smooth, _) => Effect::Smooth,
        (ToolKind::Raise, false) | (ToolKind::Lower, true) => Effect::Raise,
        (ToolKind::Lower, false) | (ToolKind::Raise, true) => Effect::Lower,
        (ToolKind::Flatten, _) => Effect::Flatten(level),
        (ToolKind::Noise, _) => Effect::Noise,
        (ToolKind::Erode, _) => Effect::Erode,
    };
    Some(Stroke { effect, brush, at }.into())
}

/// Drapes the brush's rim over the ground, and the circle within which it has all its strength.
fn paint_brush(view: &View, pointer: Vec2, painter: &mut Painter) {
    const SIDES: u16 = 48;
    let Some((ground, middle)) =
        Ground::of(view.tab).and_then(|ground| Some((ground, ground.under(view, pointer)?)))
    else {
        return;
    };
    let Brush {
        radius, falloff, ..
    } = view.tab.state::<TerrainState>().brush;
    for (radius, width, opacity) in [(radius, 2.0, 1.0), (radius * (1.0 - falloff), 1.0, 0.7)] {
        let point = |side: u16| {
            let at =
                middle.xy() + Vec2::from_angle(f32::from(side) / f32::from(SIDES) * TAU) * radius;
            ground.in_world(at.extend(ground.field().height_at(at).unwrap_or(middle.z)))
        };
        (0..SIDES).for_each(|side| {
            painter.world_line(
                point(side),
                point(side + 1),
                view.style.px(width),
                view.style.selection.faded(opacity),
            )
        });
    }
}
