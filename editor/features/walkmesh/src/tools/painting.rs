//! The brush and the fill, which give faces the current material.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use maquette_geom::Aabb;
use maquette_nav::{Element, InMesh, Selection};
use maquette_ui::Cursor;
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::extend_step,
    edit::AnyEdit,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::handle::HandleId,
    viewport::painter::Painter,
};

use super::{paint_hovered, paint_marks, select};
use crate::{
    cache::WalkmeshCache,
    commands::tools::Configure,
    edits::WalkmeshEdit,
    operations::Operation,
    picking::{FaceHit, face_hit_at, pickable_meshes, points_of},
    state::{SelectedElements, Settings, WalkmeshModeState},
};

/// The logical pixels between the dabs of a stroke.
const SPACING: f32 = 3.0;
const RIM_SIDES: u16 = 32;

pub struct PaintFaces;
pub struct FillFaces;

impl Tool for PaintFaces {
    fn title(&self) -> &'static str {
        "Paint"
    }

    fn begin(&self, _: &View, press: &Press, _: &mut Vec<AnyCommand>) -> Option<Box<dyn Gesture>> {
        Some(Box::new(Stroke { last: press.at }))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        Some(Vec::from_iter(
            pick_up(view, press).or_else(|| Some(dabs(view, [press.at])?.into())),
        ))
    }

    fn aim_menu(&self, view: &View, at: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        super::aim_menu(view, at)
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        paint_marks(view, painter);
        pointer.into_iter().for_each(|pointer| {
            paint_brush(
                view,
                pointer,
                view.tab.state::<WalkmeshModeState>().settings.brush_radius,
                painter,
            )
        });
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[("Drag", "Paint"), ("Ctrl+Click", "Pick up a material")]
    }
}

impl Tool for FillFaces {
    fn title(&self) -> &'static str {
        "Fill"
    }

    fn begin(&self, _: &View, _: &Press, _: &mut Vec<AnyCommand>) -> Option<Box<dyn Gesture>> {
        None
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let fill = |FaceHit { slot, face, .. }| {
            let nothing = Selection::none(view.tab.state::<SelectedElements>().0.element());
            vec![select(view, slot, nothing), Operation::Flood(face).into()]
        };
        Some(pick_up(view, press).map_or_else(
            || face_hit_at(view, press.at).map(fill).unwrap_or_default(),
            |pick| vec![pick],
        ))
    }

    fn aim_menu(&self, view: &View, at: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        super::aim_menu(view, at)
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        paint_marks(view, painter);
        pointer
            .into_iter()
            .for_each(|pointer| paint_brush(view, pointer, 0.0, painter));
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Click", "Fill the joined faces of one material"),
            ("Ctrl+Click", "Pick up a material"),
        ]
    }
}

struct Stroke {
    last: Vec2,
}

impl Gesture for Stroke {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let from = std::mem::replace(&mut self.last, input.pointer);
        let steps = (from.distance(input.pointer) / view.style.px(SPACING))
            .ceil()
            .clamp(1.0, 1000.0);
        dabs(
            view,
            (0..=steps as u16).map(|step| from.lerp(input.pointer, f32::from(step) / steps)),
        )
        .map(extend_step)
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        paint_brush(
            view,
            input.pointer,
            view.tab.state::<WalkmeshModeState>().settings.brush_radius,
            painter,
        );
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Drag", "Paint")]
    }
}

fn pick_up(view: &View, press: &Press) -> Option<AnyCommand> {
    let FaceHit { slot, face, .. } =
        face_hit_at(view, press.at).filter(|_| press.modifiers.ctrl)?;
    let material = view
        .tab
        .state::<WalkmeshCache>()
        .index(slot)?
        .mesh()
        .face(face)
        .material;
    Some(
        Configure(Settings {
            material,
            ..view.tab.state::<WalkmeshModeState>().settings
        })
        .into(),
    )
}

/// The edit that paints the faces under some pixels, and those whose middles are within the brush's
/// radius there.
fn dabs(view: &View, pixels: impl IntoIterator<Item = Vec2>) -> Option<AnyEdit> {
    let Settings {
        material,
        brush_radius,
        ..
    } = view.tab.state::<WalkmeshModeState>().settings;
    let hits = Vec::from_iter(
        pixels
            .into_iter()
            .filter_map(|pixel| face_hit_at(view, pixel)),
    );
    let reach = Aabb::from_points(hits.first().map(|_| hits.iter().map(|hit| hit.point))?)
        .expanded(Vec3::splat(brush_radius));
    let strokes = pickable_meshes(view).filter_map(|(slot, placed, index)| {
        let (mesh, local) = (
            index.mesh(),
            reach.transformed(placed.world_from_node.inverse()),
        );
        let mut faces = index.faces_where(|bounds| {
            brush_radius > 0.0
                && bounds.min.cmple(local.max).all()
                && bounds.max.cmpge(local.min).all()
        });
        faces.retain(|&face| {
            let middle = placed
                .world_from_node
                .transform_point3(mesh.triangle(mesh.face(face)).iter().sum::<Vec3>() / 3.0);
            hits.iter()
                .any(|hit| hit.point.distance(middle) <= brush_radius)
        });
        faces.extend(
            hits.iter()
                .filter(|hit| hit.slot == slot)
                .map(|hit| hit.face),
        );
        faces.retain(|&face| mesh.face(face).material != material);
        (!faces.is_empty()).then(|| {
            (
                placed.address.clone(),
                Selection::of_faces(mesh, Element::Face, faces),
            )
        })
    });
    let strokes = Vec::from_iter(strokes);
    (!strokes.is_empty()).then(|| WalkmeshEdit::Paint(strokes, material).into())
}

fn paint_brush(view: &View, pointer: Vec2, radius: f32, painter: &mut Painter) {
    let Some(FaceHit { slot, face, point }) = face_hit_at(view, pointer) else {
        return;
    };
    let rim = |step: u16| {
        point + Vec2::from_angle(f32::from(step) / f32::from(RIM_SIDES) * TAU).extend(0.0) * radius
    };
    let outline = match radius > 0.0 {
        true => (0..RIM_SIDES).map(rim).collect(),
        false => points_of(view, slot, &Selection::Faces([face].into())),
    };
    paint_hovered(view, &outline, painter);
}
