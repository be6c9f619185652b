//! Selecting and dragging the parts of a mesh. The gizmos are Arrange's own.

use glam::{Vec2, Vec3};
use maquette_model::Elements;
use maquette_ui::{Cursor, Key};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::revise,
    edits::transform::Move,
    tab::Tab,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::{
        faces,
        handle::{Handle, HandleId},
        marquee,
        translate::{MoveTool, Moving},
    },
    transform_target::TransformTarget,
    units::sentence,
    viewport::painter::Painter,
};
use serde::{Deserialize, Serialize};

use super::{
    commands::{OperateAsSet, SelectParts},
    operation::Operation,
    painting,
    picking::{boxed, part_at, surface_at},
    state::{Reshaping, selected, subject},
};

/// What a drag does to a mesh, in place of moving its parts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum MeshTool {
    Extrude,
    Inset,
    Bevel,
    Cut,
}

/// Stands for the [`MeshTool`] of this index as a tab's tool. [`EditParts`] does its work.
struct Chosen<const TOOL: usize>;

impl MeshTool {
    pub const ALL: [Self; 4] = [Self::Extrude, Self::Inset, Self::Bevel, Self::Cut];

    pub fn tool(self) -> &'static dyn Tool {
        [
            &Chosen::<0> as &dyn Tool,
            &Chosen::<1>,
            &Chosen::<2>,
            &Chosen::<3>,
        ][self as usize]
    }

    /// What it does by a distance. A cut has none.
    pub fn operation(self, distance: f32) -> Option<Operation> {
        match self {
            Self::Extrude => Some(Operation::Extrude(distance)),
            Self::Inset => Some(Operation::Inset(distance)),
            Self::Bevel => Some(Operation::Bevel(distance)),
            Self::Cut => None,
        }
    }

    fn of(tab: &Tab) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|tool| tool.tool() == tab.tooling.tool)
    }
}

impl<const TOOL: usize> Tool for Chosen<TOOL> {
    fn title(&self) -> &'static str {
        ["Extrude", "Inset", "Bevel", "Cut"][TOOL]
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        match MeshTool::ALL[TOOL] {
            MeshTool::Extrude => &[
                ("Drag a face", "Extrude"),
                ("Enter", "By the distance"),
                ("Click", "Select"),
            ],
            MeshTool::Inset => &[
                ("Drag a face", "Inset"),
                ("Enter", "By the distance"),
                ("Click", "Select"),
            ],
            MeshTool::Bevel => &[
                ("Drag a part", "Bevel"),
                ("Enter", "By the distance"),
                ("1 2 3", "Vertex, edge, face"),
            ],
            MeshTool::Cut => &[
                ("Drag a line", "Cut"),
                ("Enter", "Cut in half"),
                ("Click", "Limit it to a face"),
            ],
        }
    }
}

pub struct EditParts;

impl Tool for EditParts {
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        view.tab.tooling.tool.handles(view, out);
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        handle: HandleId,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        view.tab.tooling.tool.grab(view, press, handle, out)
    }

    /// A drag takes hold of the part under it. From anywhere else it starts a selection box.
    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let tool = MeshTool::of(view.tab);
        if tool == Some(MeshTool::Cut) {
            return Some(Box::new(Cutting::new(view, press.at)?));
        }
        let takes_hold =
            !press.modifiers.shift && (tool.is_some() || view.tab.tooling.tool.is::<MoveTool>());
        takes_hold
            .then(|| hold(view, press, tool, out))
            .flatten()
            .or_else(|| Some(marquee::begin(press, boxed)))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let (subject, old) = (subject(view.tab).ok()?, selected(view.tab));
        let adds = press.modifiers.shift || press.modifiers.ctrl;
        let Some((mut clicked, _)) = part_at(view, press.at) else {
            // A near miss deselects the parts, but not the mesh as well.
            let is_on_it = surface_at(view, subject, press.at).is_some();
            return match press.handle_id.is_some() || adds {
                true => Some(Vec::new()),
                false if is_on_it || !old.is_empty() => {
                    Some(vec![SelectParts(Elements::none(old.element())).into()])
                }
                false => faces::click(view, press),
            };
        };
        if let (true, Elements::Faces(_), Some((triangle, _))) = (
            press.is_double,
            &clicked,
            surface_at(view, subject, press.at),
        ) {
            clicked = subject.faces_of(subject.triangles.flat_face(triangle));
        }
        let parts = match adds {
            true if press.is_double => old.combined(&clicked, |_, _| true),
            true => old.combined(&clicked, |was, is_clicked| was != is_clicked),
            false => clicked,
        };
        Some(vec![SelectParts(parts).into()])
    }

    fn aim_menu(&self, view: &View, at: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        let under = part_at(view, at).filter(|_| selected(view.tab).is_empty());
        Some(Vec::from_iter(
            under.map(|(part, _)| SelectParts(part).into()),
        ))
    }

    fn key(&self, view: &View, key: Key) -> Option<AnyCommand> {
        MeshTool::of(view.tab)
            .filter(|_| key == Key::Enter)
            .map(|tool| OperateAsSet(tool).into())
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        painting::paint(view, pointer, painter);
    }

    fn cursor(&self, view: &View) -> Option<Cursor> {
        (MeshTool::of(view.tab) == Some(MeshTool::Cut)).then_some(Cursor::Crosshair)
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        match MeshTool::of(view.tab) {
            Some(tool) => tool.tool().hints(view),
            None => &[
                ("Click", "Select"),
                ("Drag", "Move or box"),
                ("1 2 3", "Vertex, edge, face"),
                ("X I B K", "Extrude, inset, bevel, cut"),
            ],
        }
    }
}

fn hold(
    view: &View,
    press: &Press,
    tool: Option<MeshTool>,
    out: &mut Vec<AnyCommand>,
) -> Option<Box<dyn Gesture>> {
    let (subject, (part, point)) = (subject(view.tab).ok()?, part_at(view, press.at)?);
    let (model, world_from_model) = (subject.model(), subject.world_from_model(view.tab));
    if let Some(tool) = tool {
        tool.operation(0.0)?.suits(&part).ok()?;
    }
    if !selected(view.tab)
        .combined(&part, |is_selected, is_held| is_held && !is_selected)
        .is_empty()
    {
        out.push(SelectParts(part.clone()).into());
    }
    let anchor = world_from_model
        .transform_point3(model.positions()[*model.vertices_of(&part).first()? as usize]);
    let normal = match &part {
        Elements::Faces(faces) => world_from_model
            .transform_vector3(subject.normals[*faces.first()? as usize])
            .normalize_or_zero(),
        _ => Vec3::ZERO,
    };
    Some(match tool {
        // A face is pushed and pulled, since sliding it sideways is seldom what is meant.
        None if normal == Vec3::ZERO => Box::new(Moving::held_itself(
            view,
            &TransformTarget::at(anchor),
            press.at,
            point,
        )),
        _ => Box::new(Pulling {
            tool,
            pressed_at: press.at,
            point,
            normal,
            distance: 0.0,
        }),
    })
}

/// The gesture that gives a distance to a tool or, with none, moves faces along a normal.
struct Pulling {
    tool: Option<MeshTool>,
    pressed_at: Vec2,
    point: Vec3,
    normal: Vec3,
    distance: f32,
}

impl Pulling {
    fn follows_normal(&self) -> bool {
        matches!(self.tool, None | Some(MeshTool::Extrude))
    }

    fn dragged(&self, view: &View, input: &DragInput) -> Option<f32> {
        let (metres, travel) = (
            view.viewpoint.pixel_size(self.point),
            input.pointer - self.pressed_at,
        );
        let grid = view.tab.tooling.grid;
        if !self.follows_normal() {
            // These are small distances, so they go slowly and by finer steps.
            let step = if input.snaps(view) {
                grid.metres() / 4.0
            } else {
                0.01
            };
            return Some((travel.length() * metres * 0.5 / step).round() * step);
        }
        let on_screen = view.viewpoint.project(self.point + self.normal * metres)?
            - view.viewpoint.project(self.point)?;
        // For a face that is seen head on, up the screen is out.
        let on_screen = if on_screen.length() > 0.2 {
            on_screen
        } else {
            Vec2::NEG_Y
        };
        let distance = travel.dot(on_screen) / on_screen.length_squared() * metres;
        let start = if self.normal.abs().max_element() > 0.9999 {
            self.point.dot(self.normal)
        } else {
            0.0
        };
        Some(if input.snaps(view) {
            grid.snap(start + distance) - start
        } else {
            (distance * 100.0).round() / 100.0
        })
    }
}

impl Gesture for Pulling {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        self.distance = input
            .values()
            .map(|values| values[0])
            .or_else(|| self.dragged(view, input))?;
        Some(match self.tool {
            Some(tool) => revise(tool.operation(self.distance)?),
            None => revise(Move(self.normal * self.distance)),
        })
    }

    fn paint(&self, view: &View, _: &DragInput, painter: &mut Painter) -> Option<String> {
        if self.follows_normal() {
            painter.world_line(
                self.point,
                self.point + self.normal * self.distance,
                view.style.px(1.0),
                view.style.origin,
            );
        }
        let units = view.tab.units();
        let refusal = view.tab.state::<Reshaping>().refusal.as_deref();
        Some(refusal.map_or_else(
            || format!("{} {}", units.number(self.distance), units.symbol),
            sentence,
        ))
    }

    fn hints(&self) -> &'static [Hint] {
        &[("0–9", "Exact distance"), ("Ctrl", "Invert snap")]
    }
}

/// The gesture that draws the line of a cut.
///
/// The cut goes square into the face that the line is drawn over, whichever way that is seen.
struct Cutting {
    pressed_at: Vec2,
    /// A point of that face and its normal, once the line has met the mesh.
    face: Option<(Vec3, Vec3)>,
    line: Option<[Vec3; 2]>,
}

impl Cutting {
    fn new(view: &View, pressed_at: Vec2) -> Option<Self> {
        subject(view.tab).ok()?;
        Some(Self {
            pressed_at,
            face: face_plane(view, pressed_at),
            line: None,
        })
    }
}

impl Gesture for Cutting {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        const SAMPLES: u8 = 32;
        let mut along = (1..=SAMPLES).map(|step| {
            self.pressed_at
                .lerp(input.pointer, f32::from(step) / f32::from(SAMPLES))
        });
        self.face = self
            .face
            .or_else(|| along.find_map(|pixel| face_plane(view, pixel)));
        let (point, normal) = self.face?;
        let on_face = |pixel| {
            let ray = view.viewpoint.ray(pixel);
            let at = ray.at(ray.hit_plane(point, normal)?);
            let at = if input.snaps(view) {
                at.map(|metres| view.tab.tooling.grid.snap(metres))
            } else {
                at
            };
            Some(at - normal * (at - point).dot(normal))
        };
        let (from, mut to) = (on_face(self.pressed_at)?, on_face(input.pointer)?);
        // A line that is nearly level, or nearly upright, is meant to be.
        let level = Vec3::Z.cross(normal).normalize_or(Vec3::X);
        let is_meant = |axis: &Vec3| (to - from).normalize_or_zero().dot(*axis).abs() > 0.99;
        if let Some(axis) = [level, normal.cross(level)]
            .into_iter()
            .find(is_meant)
            .filter(|_| !input.modifiers.shift)
        {
            to = from + axis * (to - from).dot(axis);
        }
        self.line = Some([from, to]);
        Some(revise(Operation::Cut(
            from,
            (to - from).cross(normal).try_normalize()?,
        )))
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        let (width, color) = (view.style.px(1.0), view.style.origin);
        let Some([from, to]) = self.line else {
            painter.line(self.pressed_at, input.pointer, width, color);
            return None;
        };
        painter.world_line(from, to, width, color);
        view.tab
            .state::<Reshaping>()
            .refusal
            .as_deref()
            .map(sentence)
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Shift", "Any angle"), ("Ctrl", "Invert snap")]
    }
}

/// The point of the subject under a pixel, and its face's normal, in the world.
fn face_plane(view: &View, pixel: Vec2) -> Option<(Vec3, Vec3)> {
    let subject = subject(view.tab).ok()?;
    let (triangle, point) = surface_at(view, subject, pixel)?;
    let normal = subject.normals[subject.polygons.face_of[triangle as usize]? as usize];
    Some((
        point,
        subject
            .world_from_model(view.tab)
            .transform_vector3(normal)
            .try_normalize()?,
    ))
}
