//! The shape whose points Reshape mode shows.

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::Path;
use maquette_scene::{Address, Kind, Outline, Shape};
use maquette_text::Flow;
use maquette_workbench::{edit::AnyEdit, tab::Tab};

use crate::{edits::shapes::SetOutline, points::Editing, state::PropState};

/// The selected shape, with its place in the world and a copy of its path to edit.
pub struct Reshaping<'a> {
    pub address: &'a Address,
    pub shape: &'a Shape,
    /// The transform of the space whose XY plane holds the outline.
    pub world_from_shape: Affine3A,
    pub editing: Editing,
}

/// The node picked last or its outline, if that is a shape that can be seen and is not locked.
pub fn shape_to_reshape(tab: &Tab) -> Option<Reshaping<'_>> {
    let active = tab.graph().find(tab.selection().active()?)?;
    let placed = &tab.graph()[tab.graph().outline_of(active).unwrap_or(active)];
    let Kind::Shape(shape) = &placed.node.kind else {
        return None;
    };
    (placed.visible && !placed.locked).then(|| Reshaping {
        address: &placed.address,
        shape,
        world_from_shape: placed.world_from_node
            * Affine3A::from_translation(Vec3::Z * shape.thickness),
        editing: Editing::new(
            baseline_of(shape).map_or_else(|| shape.outline.path().into_owned(), Path::clone),
            tab.state::<PropState>().mirror,
        ),
    })
}

impl Reshaping<'_> {
    /// Whether the shape has points to edit. An ellipse has a radius in their place, and a text has
    /// only those of the path that it runs along.
    pub fn has_points(&self) -> bool {
        baseline_of(self.shape).is_some()
            || !matches!(
                self.shape.outline,
                Outline::Ellipse { .. } | Outline::Text(_)
            )
    }

    pub fn in_world(&self, place: Vec2) -> Vec3 {
        self.world_from_shape.transform_point3(place.extend(0.0))
    }

    pub fn edit(&self, verb: &'static str, outline: impl Into<Outline>) -> AnyEdit {
        SetOutline {
            verb,
            shape: self.address.clone(),
            outline: outline.into(),
        }
        .into()
    }
}

/// The path that a shape runs along, if it is a text that does.
pub fn baseline_of(shape: &Shape) -> Option<&Path> {
    match &shape.outline.text()?.flow {
        Flow::Path { path, .. } => Some(path),
        _ => None,
    }
}
