//! Moving, by a gizmo or by dragging an object itself.

use glam::{Vec2, Vec3};
use maquette_geom::{Projection, Viewpoint};
use maquette_scene::{Selection, Snap, Workspace};

use super::{gizmo::Gizmo, handle::Shape};
use crate::{
    command::AnyCommand,
    commands::{select::Select, steps::revise},
    edits::transform::{Move, MoveCopy},
    modes::arrange::ArrangeMode,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::{
        handle::{Handle, HandleId, Lock},
        marquee,
    },
    transform_target::TransformTarget,
    viewport::{
        overlay::selection_and_hover, painter::Painter, snapping, snapping::selection_hull,
    },
};

pub struct MoveTool;

impl Tool for MoveTool {
    fn title(&self) -> &'static str {
        "Move"
    }

    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        if let Some(gizmo) = Gizmo::of_selection(view) {
            gizmo.axis_handles(view, |from, to| Shape::Arrow { from, to }, out);
        }
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        handle_id: HandleId,
        _: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let target = view.tab.transform_target()?;
        let lock = handle_id.lock();
        Some(Box::new(Moving::new(
            view,
            target,
            press.at,
            target.pivot,
            lock,
        )))
    }

    fn is_first_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Level
    }

    fn drags_objects(&self) -> bool {
        true
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        Some(drag_or_box(view, press, out))
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        selection_and_hover(view, pointer, painter);
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[("Click", "Select"), ("Drag", "Move")]
    }
}

/// Starts a drag that moves an object or, from empty space, a selection box.
pub fn drag_or_box(view: &View, press: &Press, out: &mut Vec<AnyCommand>) -> Box<dyn Gesture> {
    let is_on_a_room = press
        .under
        .first()
        .and_then(|front| view.tab.graph().find(front))
        .is_some_and(|front| marquee::is_room_itself(view.tab.graph(), front));
    // A room moves only once it is selected, since its floor is the only place to start a box from.
    if is_on_a_room && !view.holds_any(&press.under) {
        return marquee::begin(press, marquee::boxed_contents);
    }
    drag_object(view, press, out).unwrap_or_else(|| marquee::begin(press, marquee::boxed_nodes))
}

/// Drags what is under the pointer, along with the rest of the selection if it is part of it.
pub fn drag_object(
    view: &View,
    press: &Press,
    out: &mut Vec<AnyCommand>,
) -> Option<Box<dyn Gesture>> {
    let (graph, selected) = (view.tab.graph(), view.tab.selection());
    let front = press.under.first()?;
    let selection: Selection = match (view.holds_any(&press.under), press.modifiers.shift) {
        (true, _) => selected.clone(),
        (false, true) => selected.iter().chain([front]).cloned().collect(),
        (false, false) => front.clone().into(),
    };
    let target = TransformTarget::of(graph, &selection)?;
    let mut moving = Moving::held_itself(view, &target, press.at, press.surface?);
    let plane = |node| view.hooks().find_map(|hook| hook.slide_plane(view, node));
    if let Some((axes, normal)) = selection.active().and_then(plane) {
        (moving.gizmo.axes, moving.lock) = (axes, Some(Lock::Plane(normal)));
    }
    out.push(Select::Only(selection).into());
    Some(Box::new(moving))
}

pub struct Moving {
    gizmo: Gizmo,
    anchor: Vec3,
    pressed_at: Vec2,
    /// The point of the world that stays under the pointer.
    held: Vec3,
    /// The axes that the move is constrained to. With `None` it moves across the screen.
    lock: Option<Lock>,
    /// The movement so far, along the gizmo's axes.
    total: Vec3,
    /// Whether the drag began on an object and not on a handle.
    is_held_itself: bool,
    can_copy: bool,
    /// The vertices of what is moved, where they were at the press. They are listed when first needed.
    vertices: Vec<Vec3>,
    snap: Option<Snap>,
}

impl Moving {
    pub fn new(
        view: &View,
        target: &TransformTarget,
        pressed_at: Vec2,
        held: Vec3,
        lock: Option<Lock>,
    ) -> Self {
        let gizmo = Gizmo::on(view, target);
        Self {
            gizmo,
            anchor: target.anchor,
            pressed_at,
            held,
            lock,
            total: Vec3::ZERO,
            is_held_itself: false,
            can_copy: view.tab.tooling.mode.is::<ArrangeMode>() && !view.tab.tooling.is_character(),
            vertices: Vec::new(),
            snap: None,
        }
    }

    /// Starts a drag of the object itself, which slides over the floor unless the view is too level
    /// for that.
    pub fn held_itself(
        view: &View,
        target: &TransformTarget,
        pressed_at: Vec2,
        held: Vec3,
    ) -> Self {
        let (moving, camera) = (
            Self::new(view, target, pressed_at, held, None),
            view.viewpoint.camera(),
        );
        let slides = camera.projection == Projection::Perspective && camera.pitch.abs() > 0.15;
        Self {
            is_held_itself: true,
            lock: slides.then(|| Lock::Plane(moving.gizmo.nearest_axis(Vec3::Z))),
            ..moving
        }
    }

    /// The axes that can change. Across the screen, an axis that points at the viewer cannot.
    fn free_axes(&self, view: &View, input: &DragInput) -> Vec<usize> {
        if self.snap.is_some()
            && input
                .lock
                .or(self.lock.filter(|_| !self.is_held_itself))
                .is_none()
        {
            return vec![0, 1, 2];
        }
        let forward = view.viewpoint.camera().forward();
        let across = || {
            (0..3)
                .filter(|&axis| self.gizmo.axis(axis).dot(forward).abs() < 0.999)
                .collect()
        };
        input.lock.or(self.lock).map_or_else(across, Lock::axes)
    }

    /// The world-space offset that puts a vertex on the snapped vertex or edge, or rests the
    /// selection on the snapped surface. It uses the vertex nearest to where the object is held, or
    /// else to the target.
    fn way_to(&mut self, view: &View, snap: Snap) -> Option<Vec3> {
        if self.vertices.is_empty() {
            let moved = view.tab.transform_target()?.anchor - self.anchor;
            self.vertices.extend(
                selection_hull(view.tab)
                    .into_iter()
                    .map(|vertex| vertex - moved),
            );
        }
        let vertices = self.vertices.iter().copied();
        if let Snap::Surface { point, normal } = snap {
            let lowest = vertices
                .map(|vertex| (vertex - self.gizmo.pivot).dot(normal))
                .reduce(f32::min)?;
            return Some(point - normal * lowest - self.gizmo.pivot);
        }
        let near = if self.is_held_itself {
            self.held
        } else {
            snap.point()
        };
        Some(
            snap.point()
                - vertices.min_by(|a, b| {
                    a.distance_squared(near)
                        .total_cmp(&b.distance_squared(near))
                })?,
        )
    }

    /// How far the pointer has carried the held point, in the world.
    fn travel(&self, viewpoint: &Viewpoint, input: &DragInput) -> Option<Vec3> {
        let forward = viewpoint.camera().forward();
        let normal = match input.lock.or(self.lock) {
            None => forward,
            Some(Lock::Plane(normal)) => self.gizmo.axis(normal),
            Some(Lock::Axis(axis)) => {
                let sight = viewpoint.ray(self.pressed_at).direction;
                sight.reject_from(self.gizmo.axis(axis)).try_normalize()?
            }
        };
        let on_plane = |pixel| {
            let ray = viewpoint.ray(pixel);
            Some(ray.at(ray.hit_plane(self.held, normal)?))
        };
        Some(on_plane(input.pointer)? - on_plane(self.pressed_at)?)
    }
}

impl Gesture for Moving {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let gizmo_from_world = self.gizmo.axes.inverse();
        let feature = input.feature(view).filter(|_| input.values().is_none());
        // Until the press has selected what it holds, that would snap to itself.
        let is_selected = view.tab.is_revising()
            || view
                .tab
                .transform_target()
                .is_some_and(|target| target.anchor == self.anchor);
        self.snap = feature
            .filter(|_| is_selected)
            .and_then(|feature| view.snap_past_selection(input.pointer, feature));
        let free = self.free_axes(view, input);
        let mut total = Vec3::ZERO;
        if let Some(values) = input.values() {
            let per_metre = view.tab.units().per_metre;
            free.iter()
                .zip(values)
                .for_each(|(&axis, value)| total[axis] = value / per_metre);
        } else if let Some(way) = self.snap.and_then(|snap| self.way_to(view, snap)) {
            free.into_iter()
                .for_each(|axis| total[axis] = (gizmo_from_world * way)[axis]);
        } else {
            // Measure from the press rather than the previous event. Snapping each small step
            // would round it to zero, and a slow drag would never move.
            let travel = gizmo_from_world * self.travel(&view.viewpoint, input)?;
            // The grid has lines only along the world's axes. Along others, the distance snaps.
            let start = if self.gizmo.axes.is_near_identity() {
                self.anchor
            } else {
                Vec3::ZERO
            };
            for axis in free {
                let snapped = view.tab.tooling.grid.snap(start[axis] + travel[axis]) - start[axis];
                total[axis] = if input.snaps(view) && feature.is_none() {
                    snapped
                } else {
                    travel[axis]
                };
            }
        }
        self.total = total;
        let copies = input.copies && self.can_copy;
        let offset = self.gizmo.axes * total;
        Some(if copies {
            revise(MoveCopy(offset))
        } else {
            revise(Move(offset))
        })
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        let along_one_axis = input
            .lock
            .or(self.lock)
            .filter(|lock| matches!(lock, Lock::Axis(_)));
        self.gizmo.paint_guides(view, along_one_axis, painter);
        self.snap
            .into_iter()
            .for_each(|snap| snapping::paint(view, snap, painter));
        let units = view.tab.units();
        let describe = |axis: usize| {
            format!(
                "{} {}",
                ["X", "Y", "Z"][axis],
                units.number(self.total[axis])
            )
        };
        let parts = Vec::from_iter(self.free_axes(view, input).into_iter().map(describe));
        Some(format!("{} {}", parts.join("   "), units.symbol))
    }

    fn hints(&self) -> &'static [Hint] {
        let all = &[
            ("X Y Z", "Lock axis"),
            ("Shift X Y Z", "Lock plane"),
            ("0–9", "Exact distance"),
            ("Ctrl", "Invert snap"),
            ("V", "Snap to vertex"),
            ("D", "Copy"),
        ];
        &all[..all.len() - usize::from(!self.can_copy)]
    }
}
