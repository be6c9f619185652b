//! Drawing an outline point by point, on a horizontal plane.

use glam::{Vec2, Vec3};
use maquette_geom::{Contour, Knot};
use maquette_scene::Workspace;
use maquette_ui::{Cursor, Key};
use maquette_workbench::{
    command::AnyCommand,
    tab::Tab,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::handle::{Handle, HandleId, Shape},
    viewport::painter::Painter,
};

use crate::{
    commands::pen::{FinishDraft, PushKnot, ReplaceLastKnot},
    state::PropState,
};

pub struct Pen;

impl Tool for Pen {
    fn title(&self) -> &'static str {
        "Pen"
    }

    fn has_draft(&self, tab: &Tab) -> bool {
        !tab.state::<PropState>().draft.is_empty()
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace != Workspace::Character
    }

    /// The first point becomes a handle that closes the outline, once that would enclose an area.
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        let state = view.tab.state::<PropState>();
        let (draft, height) = (&state.draft, state.draft_height);
        let can_close =
            draft.len() > 2 || draft.len() == 2 && draft.iter().any(|knot| !knot.is_corner());
        let first = draft
            .first()
            .filter(|_| can_close)
            .and_then(|knot| view.viewpoint.project(knot.at.extend(height)));
        out.extend(
            first.map(|at| Handle::new(HandleId::Close, Shape::Dot(at), view.style.selection)),
        );
    }

    fn grab(
        &self,
        _: &View,
        _: &Press,
        _: HandleId,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        out.push(FinishDraft { closed: true }.into());
        None
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let at = on_ground(view, press.at, press.modifiers.ctrl)?;
        out.push(PushKnot(Knot::corner(at), height_at(view, press.at)).into());
        Some(Box::new(HandleDrag { at }))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let at = on_ground(view, press.at, press.modifiers.ctrl);
        let is_on_last = press.is_double
            || view
                .tab
                .state::<PropState>()
                .draft
                .last()
                .is_some_and(|last| Some(last.at) == at);
        let command = match at {
            _ if press.handle_id.is_some() => Some(FinishDraft { closed: true }.into()),
            _ if is_on_last => Some(FinishDraft { closed: false }.into()),
            at => at.map(|at| PushKnot(Knot::corner(at), height_at(view, press.at)).into()),
        };
        Some(Vec::from_iter(command))
    }

    fn key(&self, view: &View, key: Key) -> Option<AnyCommand> {
        (key == Key::Enter && !view.tab.state::<PropState>().draft.is_empty())
            .then_some(FinishDraft { closed: false }.into())
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        let state = view.tab.state::<PropState>();
        let (style, mut knots) = (view.style, state.draft.clone());
        let height = pointer.map_or(state.draft_height, |pointer| height_at(view, pointer));
        knots.extend(
            pointer
                .and_then(|pointer| on_ground(view, pointer, false))
                .map(Knot::corner),
        );
        let contour = Contour {
            knots,
            closed: false,
        };
        let tolerance = view.viewpoint.pixel_size(view.viewpoint.camera().target) * 0.3;
        for edge in contour.flatten(tolerance).windows(2) {
            painter.world_line(
                edge[0].extend(height),
                edge[1].extend(height),
                style.line_width,
                style.selection,
            );
        }
        let radius = style.handle_radius * 0.7;
        for at in contour
            .knots
            .iter()
            .filter_map(|knot| view.viewpoint.project(knot.at.extend(height)))
        {
            painter.marker(at, radius, radius, style.selection, style.selection);
        }
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Click", "Corner"),
            ("Drag", "Curve"),
            ("Click the first point", "Close"),
            ("Enter", "Finish"),
            ("Backspace", "Take back"),
        ]
    }
}

/// A drag that pulls the Bézier handles out of a new point.
struct HandleDrag {
    at: Vec2,
}

impl Gesture for HandleDrag {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let after = on_ground(view, input.pointer, input.modifiers.ctrl)?;
        Some(
            ReplaceLastKnot(Knot {
                before: 2.0 * self.at - after,
                at: self.at,
                after,
            })
            .into(),
        )
    }

    fn paint(&self, view: &View, _: &DragInput, painter: &mut Painter) -> Option<String> {
        let state = view.tab.state::<PropState>();
        let knot = state.draft.last()?;
        painter.world_line(
            knot.before.extend(state.draft_height),
            knot.after.extend(state.draft_height),
            view.style.px(1.0),
            view.style.hover,
        );
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Drag", "Shape the curve"), ("Ctrl", "Invert snap")]
    }
}

/// The height of the plane that the pen draws on. In a level, the first point puts it just over the
/// surface there.
pub fn height_at(view: &View, pixel: Vec2) -> f32 {
    /// How far over a surface the plane is, in metres, so that it clears the markings on a floor.
    const CLEARANCE: f32 = 0.03;
    let (graph, state) = (view.tab.graph(), view.tab.state::<PropState>());
    match view.tab.tooling.workspace {
        _ if !state.draft.is_empty() => state.draft_height,
        Workspace::Level => graph
            .cast(view.viewpoint.ray(pixel), &|slot| {
                graph[slot].node.has_surface()
            })
            .map_or(0.0, |surface| {
                ((surface.point().z + CLEARANCE) * 100.0).round() / 100.0
            }),
        _ => 0.0,
    }
}

fn on_ground(view: &View, pixel: Vec2, inverts_snap: bool) -> Option<Vec2> {
    let (ray, tooling) = (view.viewpoint.ray(pixel), &view.tab.tooling);
    let at = ray
        .at(ray.hit_plane(Vec3::Z * height_at(view, pixel), Vec3::Z)?)
        .truncate();
    Some(if tooling.snap != inverts_snap {
        at.map(|metres| tooling.grid.snap(metres))
    } else {
        at
    })
}
