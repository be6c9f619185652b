//! Walkmesh mode's selecting and moving. The gizmos are Arrange's own.

pub mod drawing;
pub mod links;
pub mod painting;
pub mod queries;
pub mod steer;

use glam::{Vec2, Vec3};
use maquette_geom::Rect;
use maquette_nav::{Element, Selection, normal};
use maquette_scene::Slot;
use maquette_ui::Cursor;
use maquette_workbench::{
    command::AnyCommand,
    commands::select::Select,
    overlays::Overlay,
    tool::{Gesture, Hint, Press, Tool, View},
    tools::{
        handle::{Handle, HandleId},
        marquee,
        marquee::Combine,
        rotate::RotateTool,
        scale::ScaleTool,
        translate::{MoveTool, Moving},
    },
    transform_target::TransformTarget,
    viewport::painter::Painter,
};

use crate::{
    commands::{
        selecting::{SelectInMeshes, SelectLinked},
        tools::PlaceCursor,
    },
    picking::{element_at, element_near, face_hit_at, pickable_meshes, points_of},
    state::{SelectedElements, edited_meshes, selected_vertices},
};

/// With more than this many in view, vertices get no markers besides their dots, and faces get no
/// normals.
const MOST_MARKED: usize = 1500;

pub struct EditMesh;

impl Tool for EditMesh {
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        gizmo(view)
            .into_iter()
            .for_each(|tool| tool.handles(view, out));
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        handle_id: HandleId,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        gizmo(view)?.grab(view, press, handle_id, out)
    }

    /// A drag moves a vertex, or what is selected. From anywhere else it starts a selection box.
    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let takes_hold = view.tab.tooling.tool.drags_objects()
            && !press.modifiers.shift
            && !press.modifiers.ctrl;
        takes_hold
            .then(|| hold(view, press, out))
            .flatten()
            .or_else(|| Some(marquee::begin(press, boxed)))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let adds = press.modifiers.shift || press.modifiers.ctrl;
        let cursor = PlaceCursor(cursor_at(view, press.at)).into();
        let Some((slot, clicked)) = element_at(view, press.at) else {
            return Some(Vec::from_iter(
                [cursor].into_iter().chain(
                    (!adds && press.handle_id.is_none())
                        .then(|| Select::Only(Default::default()).into()),
                ),
            ));
        };
        let mut elements = selected_in(view, slot)
            .filter(|_| adds)
            .cloned()
            .unwrap_or(Selection::none(clicked.element()));
        if elements.contains(&clicked) && !press.is_double {
            elements.remove(&clicked);
        } else {
            elements.add(&clicked);
        }
        let linked = press.is_double.then(|| SelectLinked.into());
        Some(
            [
                cursor,
                if adds {
                    select_too(view, [(slot, elements)])
                } else {
                    select(view, slot, elements)
                },
            ]
            .into_iter()
            .chain(linked)
            .collect(),
        )
    }

    fn aim_menu(&self, view: &View, at: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        aim_menu(view, at)
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        paint_marks(view, painter);
        if let Some((slot, element)) = pointer.and_then(|pointer| element_at(view, pointer)) {
            paint_hovered(view, &points_of(view, slot, &element), painter);
        }
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Click", "Select"),
            ("Drag", "Move or box"),
            ("Double click", "Linked"),
            ("1 2 3", "Vertex, edge, face"),
            ("M", "Merge"),
            ("P", "Paint"),
            ("Alt+Z", "X-ray"),
        ]
    }
}

/// The vertex near a pixel, or the point of a walkmesh there, or else where an object would land.
pub fn cursor_at(view: &View, pixel: Vec2) -> Vec3 {
    let vertex = element_near(view, pixel, Element::Vertex, &|_, _| true)
        .and_then(|(slot, vertex)| points_of(view, slot, &vertex).pop());
    vertex
        .or_else(|| Some(face_hit_at(view, pixel)?.point))
        .unwrap_or_else(|| view.landing_at(pixel))
}

fn gizmo(view: &View) -> Option<&'static dyn Tool> {
    let tool = view.tab.tooling.tool;
    (tool.is::<MoveTool>() || tool.is::<RotateTool>() || tool.is::<ScaleTool>()).then_some(tool)
}

fn select(view: &View, slot: Slot, elements: Selection) -> AnyCommand {
    SelectInMeshes(vec![(view.tab.graph()[slot].address.clone(), elements)]).into()
}

/// The command that replaces what is selected in some meshes, and keeps what is in the others.
fn select_too(view: &View, changes: impl IntoIterator<Item = (Slot, Selection)>) -> AnyCommand {
    let mut selected = Vec::from_iter(
        edited_meshes(view.tab)
            .iter()
            .map(|it| (it.placed.address.clone(), Selection::clone(it.elements))),
    );
    for (slot, elements) in changes {
        let address = &view.tab.graph()[slot].address;
        selected.retain(|(other, _)| other != address);
        selected.push((address.clone(), elements));
    }
    SelectInMeshes(selected).into()
}

fn selected_in<'a>(view: &View<'a>, slot: Slot) -> Option<&'a Selection> {
    edited_meshes(view.tab)
        .into_iter()
        .find(|it| it.slot == slot)
        .map(|it| &**it.elements)
}

/// The commands for a right click. It leaves a selection as it is, so that the cursor can be put
/// anywhere.
fn aim_menu(view: &View, at: Vec2) -> Option<Vec<AnyCommand>> {
    let under = element_at(view, at).filter(|_| view.tab.state::<SelectedElements>().0.is_empty());
    let cursor = PlaceCursor(cursor_at(view, at)).into();
    Some(
        [cursor]
            .into_iter()
            .chain(under.map(|(slot, element)| select(view, slot, element)))
            .collect(),
    )
}

fn hold(view: &View, press: &Press, out: &mut Vec<AnyCommand>) -> Option<Box<dyn Gesture>> {
    let element = view.tab.state::<SelectedElements>().0.element();
    let (slot, held) = match element {
        Element::Face => element_at(view, press.at)?,
        Element::Vertex | Element::Edge => element_near(view, press.at, element, &|_, _| true)?,
    };
    let points = points_of(view, slot, &held);
    let point = face_hit_at(view, press.at)
        .filter(|_| element != Element::Vertex)
        .map_or(*points.first()?, |hit| hit.point);
    let target = match selected_in(view, slot) {
        Some(selected) if selected.contains(&held) => *view.tab.transform_target()?,
        _ if element == Element::Vertex => {
            out.push(select(view, slot, held));
            TransformTarget::at(point)
        }
        _ => return None,
    };
    Some(Box::new(Moving::held_itself(
        view, &target, press.at, point,
    )))
}

/// The command for a box selection. The mesh with the most elements in the box becomes the selected node.
fn boxed(view: &View, area: Rect, combine: Combine) -> AnyCommand {
    let (frustum, element) = (
        view.viewpoint.frustum(area),
        view.tab.state::<SelectedElements>().0.element(),
    );
    let touched = pickable_meshes(view).map(|(slot, placed, index)| {
        (
            slot,
            index.touching(&frustum.in_local(placed.world_from_node), element),
        )
    });
    let mut touched = Vec::from_iter(touched.filter(|(_, inside)| !inside.is_empty()));
    touched.sort_by_key(|(_, inside)| inside.len());
    let combined = |(slot, inside): (Slot, Selection)| {
        let mut elements = selected_in(view, slot)
            .cloned()
            .unwrap_or(Selection::none(element));
        if matches!(combine, Combine::Add) {
            elements.add(&inside)
        } else {
            elements.remove(&inside)
        }
        (slot, elements)
    };
    match combine {
        Combine::Replace if touched.is_empty() => Select::Only(Default::default()).into(),
        Combine::Replace => SelectInMeshes(
            touched
                .into_iter()
                .map(|(slot, inside)| (view.tab.graph()[slot].address.clone(), inside))
                .collect(),
        )
        .into(),
        Combine::Add | Combine::Remove => select_too(view, touched.into_iter().map(combined)),
    }
}

/// Draws what every tool of the mode shows: normals, the selected vertices, the path and the
/// sphere.
fn paint_marks(view: &View, painter: &mut Painter) {
    let (style, elements) = (view.style, &view.tab.state::<SelectedElements>().0);
    if Overlay::NORMALS.is_shown(view.tab) {
        paint_normals(view, painter);
    }
    if elements.element() == Element::Vertex && elements.len() <= MOST_MARKED {
        for at in selected_vertices(view.tab)
            .into_iter()
            .filter_map(|at| view.viewpoint.project(at))
        {
            painter.marker(
                at,
                style.handle_radius * 0.9,
                f32::MAX,
                style.selection,
                style.background,
            );
        }
    }
    links::paint(view, painter);
    queries::paint(view, painter);
}

fn paint_normals(view: &View, painter: &mut Painter) {
    let frustum = view.viewpoint.frustum(view.viewpoint.rect());
    let faces = pickable_meshes(view).flat_map(|(_, placed, index)| {
        let (local, mesh) = (frustum.in_local(placed.world_from_node), index.mesh());
        let turn = placed.world_from_node.matrix3.determinant().signum();
        index
            .faces_where(|bounds| local.may_touch(bounds))
            .into_iter()
            .map(move |face| {
                let corners = mesh
                    .triangle(mesh.face(face))
                    .map(|at| placed.world_from_node.transform_point3(at));
                (corners.iter().sum::<Vec3>() / 3.0, normal(corners) * turn)
            })
    });
    let faces = Vec::from_iter(faces);
    for &(centre, normal) in faces
        .iter()
        .step_by(faces.len().div_ceil(MOST_MARKED).max(1))
    {
        let tip = centre + normal * view.viewpoint.pixel_size(centre) * view.style.px(16.0);
        painter.world_line(
            centre,
            tip,
            view.style.px(1.0),
            if normal.z < 0.0 {
                view.style.axes[0]
            } else {
                view.style.axes[2]
            },
        );
    }
}

/// Highlights a vertex, an edge or a face, given its points.
fn paint_hovered(view: &View, points: &[Vec3], painter: &mut Painter) {
    let (style, color) = (view.style, view.style.hover);
    if let [point] = points {
        let at = view.viewpoint.project(*point);
        return at
            .into_iter()
            .for_each(|at| painter.ring(at, style.handle_radius * 1.3, style.line_width, color));
    }
    for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
        painter.world_line(from, to, style.line_width, color);
    }
}

/// A tool that points at the ground for a [`Purpose`], and never selects.
pub struct Pointing<T>(pub T);

pub trait Purpose: Sync + 'static {
    const TITLE: &str;
    const HINTS: &[Hint];

    fn drag(view: &View, press: &Press) -> Option<Box<dyn Gesture>>;

    fn click(_view: &View, _press: &Press) -> Option<AnyCommand> {
        None
    }

    /// Draws what a click at the pointer would do.
    fn preview(_view: &View, _pointer: Vec2, _painter: &mut Painter) {}
}

impl<T: Purpose> Tool for Pointing<T> {
    fn title(&self) -> &'static str {
        T::TITLE
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        _: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        T::drag(view, press)
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        Some(Vec::from_iter(T::click(view, press)))
    }

    fn aim_menu(&self, _: &View, _: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        Some(Vec::new())
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        paint_marks(view, painter);
        pointer
            .into_iter()
            .for_each(|pointer| T::preview(view, pointer, painter));
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        T::HINTS
    }
}
