//! Drawing and reshaping roads and rivers.

use glam::{Vec2, Vec3, Vec3Swizzles};
use maquette_scene::Resource;
use maquette_terrain::{Spline, SplineKind};
use maquette_ui::{Cursor, Key};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::{Sequence, revise},
    tab::Tab,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::handle::{Handle, HandleId, Lock, Point, Shape},
    viewport::painter::Painter,
};

use crate::{
    edits::SetSpline,
    ground::Ground,
    state::{Configure, TerrainState, ToolKind},
};

/// How far under the ground a new river's water lies, in metres.
const SUNKEN: f32 = 0.4;

pub struct SplineTool;

impl Tool for SplineTool {
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        let (Ok(ground), selected) = (
            Ground::editable(view.tab),
            view.tab.state::<TerrainState>().point,
        ) else {
            return;
        };
        let pixel = |at| view.viewpoint.project(ground.in_world(at));
        for (contour, spline) in ground.field().setup().splines.iter().enumerate() {
            if selected.is_some_and(|(index, _)| index == contour) {
                for (knot, at) in spline
                    .points
                    .windows(2)
                    .enumerate()
                    .filter_map(|(knot, ends)| Some((knot, pixel(ends[0].midpoint(ends[1]))?)))
                {
                    out.push(Handle::new(
                        HandleId::Split(Point { contour, knot }),
                        Shape::Pip(at),
                        view.style.selection,
                    ));
                }
            }
            for (knot, at) in spline
                .points
                .iter()
                .enumerate()
                .filter_map(|(knot, &at)| Some((knot, pixel(at)?)))
            {
                let handle = Handle::new(
                    HandleId::Point(Point { contour, knot }),
                    Shape::Dot(at),
                    view.style.selection,
                );
                out.push(Handle {
                    is_selected: selected == Some((contour, knot)),
                    ..handle
                });
            }
        }
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        handle: HandleId,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let (index, spline, point) = at_handle(view.tab, handle)?;
        out.push(select(view.tab, Some((index, point))));
        Some(Box::new(MovePoint {
            index,
            spline,
            point,
            pressed_at: press.at,
        }))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let commands = match press.handle_id {
            Some(_) if press.is_double => Some(vec![select(view.tab, None)]),
            Some(handle) => at_handle(view.tab, handle)
                .map(|(index, spline, point)| put(view.tab, index, spline, point)),
            None => add_point(view, press.at),
        };
        Some(commands.unwrap_or_default())
    }

    fn aim_menu(&self, _: &View, _: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        Some(Vec::new())
    }

    fn key(&self, view: &View, key: Key) -> Option<AnyCommand> {
        (key == Key::Enter).then(|| select(view.tab, None))
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        let Some(ground) = Ground::of(view.tab) else {
            return;
        };
        let state = view.tab.state::<TerrainState>();
        let mut line = |from, to, opacity| {
            painter.world_line(
                ground.in_world(from),
                ground.in_world(to),
                view.style.px(1.5),
                view.style.selection.faded(opacity),
            )
        };
        for (index, spline) in ground.field().setup().splines.iter().enumerate() {
            let opacity = if state.point.is_some_and(|(selected, _)| selected == index) {
                1.0
            } else {
                0.5
            };
            spline
                .middle_line()
                .windows(2)
                .for_each(|ends| line(ends[0], ends[1], opacity));
        }
        let end = open_end(view.tab)
            .map(|(_, spline, point)| spline.points[point])
            .or(state.first_point);
        if let Some((from, to)) = end.zip(pointer.and_then(|pointer| ground.under(view, pointer))) {
            line(from, to, 0.6);
        }
        if let Some(at) = state
            .first_point
            .and_then(|at| view.viewpoint.project(ground.in_world(at)))
        {
            let radius = view.style.handle_radius;
            painter.marker(
                at,
                radius,
                radius,
                view.style.selection,
                view.style.selection,
            );
        }
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        match open_end(view.tab).is_some() || view.tab.state::<TerrainState>().first_point.is_some()
        {
            true => &[
                ("Click", "Add a point"),
                ("Enter", "Finish"),
                ("Delete", "Remove the point"),
            ],
            false => &[
                ("Click", "Start a new one"),
                ("Drag a point", "Move it"),
                ("Delete", "Remove the point"),
            ],
        }
    }
}

struct MovePoint {
    index: usize,
    /// As it was when the point was grabbed.
    spline: Spline,
    point: usize,
    pressed_at: Vec2,
}

impl MovePoint {
    fn place(&self, view: &View, input: &DragInput) -> Option<Vec3> {
        let (ground, from) = (Ground::of(view.tab)?, self.spline.points[self.point]);
        if input.modifiers.shift || input.lock == Some(Lock::Axis(2)) {
            let dragged = (self.pressed_at.y - input.pointer.y)
                * view.viewpoint.pixel_size(ground.in_world(from));
            return Some(from + Vec3::Z * input.values().map_or(dragged, |typed| typed[0]));
        }
        // The ground under the pointer is being shaped by this very spline, so it would be no steady guide.
        let ray = view
            .viewpoint
            .ray(input.pointer)
            .transformed(ground.placed.world_from_node.inverse());
        let to = ray.at(ray.hit_plane(from, Vec3::Z)?).xy();
        Some(to.extend(
            from.z + ground.field().sculpted_height(to) - ground.field().sculpted_height(from.xy()),
        ))
    }
}

impl Gesture for MovePoint {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let mut spline = self.spline.clone();
        spline.points[self.point] = self.place(view, input)?;
        Some(revise(SetSpline {
            index: self.index,
            spline: Some(spline),
        }))
    }

    fn paint(&self, view: &View, input: &DragInput, _: &mut Painter) -> Option<String> {
        Some(format!("Height {:.2} m", self.place(view, input)?.z))
    }

    fn shows_handles(&self) -> bool {
        true
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Shift", "Up and down")]
    }
}

/// The selected spline with its index, and the index of its selected point.
pub fn selected_spline(tab: &Tab) -> Option<(usize, &Spline, usize)> {
    let (index, point) = tab.state::<TerrainState>().point?;
    let spline = Ground::of(tab)?.field().setup().splines.get(index)?;
    Some((index, spline, point.min(spline.points.len() - 1)))
}

/// The command that removes the selected point, and its spline too if that would have only one left.
pub fn delete_point(tab: &Tab) -> Option<AnyCommand> {
    let (index, spline, point) = selected_spline(tab)?;
    let mut spline = spline.clone();
    spline.points.remove(point);
    let commands = match spline.points.len() {
        1 => vec![
            SetSpline {
                index,
                spline: None,
            }
            .into(),
            select(tab, None),
        ],
        _ => put(tab, index, spline, point.saturating_sub(1)),
    };
    Some(Sequence(commands).into())
}

/// Like [`selected_spline`], if the point is at one end.
fn open_end(tab: &Tab) -> Option<(usize, &Spline, usize)> {
    selected_spline(tab)
        .filter(|&(_, spline, point)| point == 0 || point == spline.points.len() - 1)
}

/// The spline and the point that a handle stands for. One between two points adds a point there.
fn at_handle(tab: &Tab, handle: HandleId) -> Option<(usize, Spline, usize)> {
    let (HandleId::Point(Point { contour, knot }) | HandleId::Split(Point { contour, knot })) =
        handle
    else {
        return None;
    };
    let mut spline = Ground::of(tab)?
        .field()
        .setup()
        .splines
        .get(contour)?
        .clone();
    let is_split = matches!(handle, HandleId::Split(_));
    if is_split {
        spline.points.insert(
            knot + 1,
            spline.points[knot].midpoint(spline.points[knot + 1]),
        );
    }
    Some((contour, spline, knot + usize::from(is_split)))
}

/// The commands for a click on the ground, which goes on from the selected end or else starts a spline.
fn add_point(view: &View, pixel: Vec2) -> Option<Vec<AnyCommand>> {
    let (tab, ground) = (view.tab, Ground::editable(view.tab).ok()?);
    let (state, on_ground) = (tab.state::<TerrainState>(), ground.under(view, pixel)?);
    let depth = ground
        .field()
        .water_depth(ground.field().in_samples(on_ground.xy()).round().as_ivec2());
    let at = |is_river: bool| match (is_river, depth > 0.0) {
        (true, true) => on_ground + Vec3::Z * depth,
        (true, false) => on_ground - Vec3::Z * SUNKEN,
        (false, _) => on_ground,
    };
    if let Some((index, spline, end)) = open_end(tab) {
        let (mut spline, place) = (spline.clone(), if end == 0 { 0 } else { end + 1 });
        spline
            .points
            .insert(place, at(spline.kind != SplineKind::Road));
        return Some(put(tab, index, spline, place));
    }
    let (is_river, index) = (
        state.tool == ToolKind::River,
        ground.field().setup().splines.len(),
    );
    let Some(first) = state.first_point else {
        return Some(vec![
            Configure(TerrainState {
                first_point: Some(at(is_river)),
                point: None,
                ..state.clone()
            })
            .into(),
        ]);
    };
    let is_usual = |&id| matches!(tab.document().resource(id), Some(Resource::Material(material)) if material.name.starts_with(if is_river { "Sand" } else { "Dirt" }));
    let spline = state.tool.spline(
        vec![first, at(is_river)],
        ground.terrain.materials.iter().position(is_usual),
    )?;
    Some(put(tab, index, spline, 1))
}

/// The commands that store a spline, and select one of its points.
fn put(tab: &Tab, index: usize, spline: Spline, point: usize) -> Vec<AnyCommand> {
    vec![
        SetSpline {
            index,
            spline: Some(spline),
        }
        .into(),
        select(tab, Some((index, point))),
    ]
}

fn select(tab: &Tab, point: Option<(usize, usize)>) -> AnyCommand {
    Configure(TerrainState {
        point,
        first_point: None,
        ..tab.state::<TerrainState>().clone()
    })
    .into()
}
