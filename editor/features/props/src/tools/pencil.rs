//! Drawing a line freehand, on a horizontal plane.

use glam::{Vec2, Vec3};
use maquette_geom::{Contour, Path};
use maquette_scene::Workspace;
use maquette_ui::Cursor;
use maquette_workbench::{
    command::AnyCommand,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    viewport::painter::Painter,
};

use super::pen::height_at;
use crate::edits::shapes::DrawShape;

/// How far the curves may stray from the pointer's track, in logical pixels.
const SMOOTHING: f32 = 2.5;

pub struct Pencil;

impl Tool for Pencil {
    fn title(&self) -> &'static str {
        "Pencil"
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Prop
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        _: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let mut stroke = Stroke {
            track: Vec::new(),
            height: height_at(view, press.at),
        };
        stroke.follow(view, press.at)?;
        Some(Box::new(stroke))
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[("Drag", "Draw a line")]
    }
}

/// A line that is being drawn.
struct Stroke {
    /// Where the pointer has been, in the world.
    track: Vec<Vec2>,
    height: f32,
}

impl Stroke {
    fn follow(&mut self, view: &View, pixel: Vec2) -> Option<()> {
        let ray = view.viewpoint.ray(pixel);
        self.track.push(
            ray.at(ray.hit_plane(Vec3::Z * self.height, Vec3::Z)?)
                .truncate(),
        );
        Some(())
    }

    /// How long a logical pixel is where the line starts.
    fn pixel(&self, view: &View) -> f32 {
        view.viewpoint.pixel_size(self.track[0].extend(self.height)) * view.style.px(1.0)
    }

    /// Whether the pointer has been away, and has come back to the start.
    fn is_loop(&self, view: &View) -> bool {
        let reach = self.pixel(view) * view.style.hit_radius / view.style.px(1.0);
        let is_near = |at: &Vec2, reach| at.distance(self.track[0]) <= reach;
        self.track.last().is_some_and(|last| is_near(last, reach))
            && !self.track.iter().all(|at| is_near(at, 3.0 * reach))
    }
}

impl Gesture for Stroke {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        self.follow(view, input.pointer);
        None
    }

    fn finish(&self, view: &View, _: &DragInput) -> Option<AnyCommand> {
        let contour = Contour::through(
            &self.track,
            self.is_loop(view),
            self.pixel(view) * SMOOTHING,
        )?;
        Some(
            DrawShape(
                Path {
                    contours: vec![contour],
                },
                self.height,
            )
            .into(),
        )
    }

    fn paint(&self, view: &View, _: &DragInput, painter: &mut Painter) -> Option<String> {
        for edge in self.track.windows(2) {
            let [from, to] = [edge[0], edge[1]].map(|at| at.extend(self.height));
            painter.world_line(from, to, view.style.line_width, view.style.selection);
        }
        self.is_loop(view).then(|| "Close".to_owned())
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Release", "Finish"), ("Release at the start", "Close")]
    }
}
