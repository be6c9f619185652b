//! Drawing a new face, corner by corner.

use glam::{Vec2, Vec3};
use maquette_nav::{Element, Selection, edit::Corner};
use maquette_scene::Slot;
use maquette_ui::{Cursor, Key};
use maquette_workbench::{
    command::AnyCommand,
    tool::{Gesture, Hint, Press, Tool, View},
    tools::handle::HandleId,
    viewport::painter::Painter,
};

use super::{paint_hovered, paint_marks, select};
use crate::{
    commands::{editing::FinishFace, tools::SetDraft},
    picking::{element_near, face_hit_at, points_of},
    state::{SelectedElements, WalkmeshModeState},
};

/// The most that a corner on the scenery rises over the one before it, in metres.
const STEP: f32 = 1.5;

pub struct DrawFace;

impl Tool for DrawFace {
    fn title(&self) -> &'static str {
        "Draw"
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        out.extend(self.click(view, press).into_iter().flatten());
        None
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let mut draft = view.tab.state::<WalkmeshModeState>().draft.clone();
        let is_on = |corner: Option<&(Corner, Vec3)>| {
            corner
                .and_then(|&(_, at)| view.viewpoint.project(at))
                .is_some_and(|at| at.distance(press.at) <= view.style.hit_radius)
        };
        if is_on(draft.first()) || is_on(draft.last()) {
            return Some(Vec::from_iter((draft.len() > 2).then(|| FinishFace.into())));
        }
        let (slot, corner) = corner_at(view, press.at);
        draft.push(corner);
        let nothing = Selection::none(view.tab.state::<SelectedElements>().0.element());
        Some(
            slot.map(|slot| select(view, slot, nothing))
                .into_iter()
                .chain([SetDraft(draft).into()])
                .collect(),
        )
    }

    fn aim_menu(&self, _: &View, _: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        Some(Vec::new())
    }

    fn key(&self, view: &View, key: Key) -> Option<AnyCommand> {
        (key == Key::Enter && !view.tab.state::<WalkmeshModeState>().draft.is_empty())
            .then(|| FinishFace.into())
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        paint_marks(view, painter);
        let next = pointer.map(|pointer| corner_at(view, pointer).1);
        let points = Vec::from_iter(
            view.tab
                .state::<WalkmeshModeState>()
                .draft
                .iter()
                .chain(&next)
                .map(|&(_, at)| at),
        );
        paint_hovered(view, &points, painter);
        for at in points.iter().filter_map(|&at| view.viewpoint.project(at)) {
            painter.marker(
                at,
                view.style.handle_radius * 0.9,
                f32::MAX,
                view.style.selection,
                view.style.background,
            );
        }
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Click", "Corner"),
            ("Click the first, or Enter", "Finish"),
            ("Backspace", "Take back"),
        ]
    }
}

/// A corner for a pixel and, if it is a vertex that the face can share, its mesh. The first vertex
/// decides which mesh the face joins.
fn corner_at(view: &View, pixel: Vec2) -> (Option<Slot>, (Corner, Vec3)) {
    let is_bound = view
        .tab
        .state::<WalkmeshModeState>()
        .draft
        .iter()
        .any(|(corner, _)| matches!(corner, Corner::Vertex(_)));
    let vertex =
        element_near(view, pixel, Element::Vertex, &|_, _| true).and_then(|(slot, single)| {
            let Selection::Vertices(vertices) = &single else {
                return None;
            };
            Some((
                slot,
                *vertices.first()?,
                points_of(view, slot, &single).pop()?,
            ))
        });
    match vertex {
        Some((slot, vertex, at)) if !is_bound || view.tab.only_selected() == Some(slot) => {
            (Some(slot), (Corner::Vertex(vertex), at))
        }
        Some((_, _, at)) => (None, (Corner::Point(at), at)),
        None => {
            let on_scenery = || {
                let at = view
                    .landing_snap(pixel)
                    .map_or_else(|| view.landing_at(pixel), |snap| snap.point());
                // What is steeply above the last corner is a lintel or a wall, so the click goes through.
                let is_over =
                    |last: &Vec3| at.z - last.z > at.truncate().distance(last.truncate()).min(STEP);
                let (ray, last) = (
                    view.viewpoint.ray(pixel),
                    view.tab
                        .state::<WalkmeshModeState>()
                        .draft
                        .last()
                        .map(|&(_, last)| last),
                );
                last.filter(is_over)
                    .and_then(|last| ray.hit_plane(last, Vec3::Z))
                    .map_or(at, |along| ray.at(along))
            };
            let at = face_hit_at(view, pixel).map_or_else(on_scenery, |hit| hit.point);
            (None, (Corner::Point(at), at))
        }
    }
}
