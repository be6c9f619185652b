//! Placing the objects of 3D levels.

use glam::{Affine2, Quat, Vec3, vec2};
use maquette_geom::{Color, Path, Pen, Transform};
use maquette_scene::{
    Class, EditError, Graph, Kind, Node, NodeId, Position, Selection, Shape, Transaction,
};

use crate::{
    edit::{Applied, Edit, describe},
    edits::{naming::at_top_level, prefabs::GHOST_OPACITY},
    objects::is_a,
};

/// Shows a faint object of a class at a point, while it is being dragged into place.
#[derive(Clone, Debug, PartialEq)]
pub struct ShowGhost(pub &'static str, pub Vec3);

impl Edit for ShowGhost {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let id = place(tx, self.0, self.1, &Selection::default())?;
        tx.edit(&id.into(), |node| node.opacity = GHOST_OPACITY)?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        title_of_drawing(self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds an object of a class that has an outline, from a path in the world's XY plane, at a height.
#[derive(Clone, Debug, PartialEq)]
pub struct Enclose(pub &'static str, pub Path, pub f32);

impl Edit for Enclose {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let Self(class, path, height) = self;
        let centre = path.bounds().centre();
        let mut outline = path.transformed(Affine2::from_translation(-centre));
        outline
            .contours
            .iter_mut()
            .for_each(|contour| contour.closed = true);
        Ok(Some(vec![insert(
            tx,
            class,
            centre.extend(*height),
            outline,
        )?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        title_of_drawing(self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Gives every target this rotation.
#[derive(Clone, Debug, PartialEq)]
pub struct Orient(pub Quat);

impl Edit for Orient {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        for address in targets.iter() {
            tx.edit(address, |node| node.transform.rotation = self.0)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Rotate {}", describe(graph, targets))
    }
}

/// Adds an object. A spawn point joins the selected encounter, and a waypoint continues the
/// selected waypoint's route.
pub fn place(
    tx: &mut Transaction,
    class: &str,
    at: Vec3,
    selected: &Selection,
) -> Result<NodeId, EditError> {
    let square = Path::polygon([
        vec2(-1.0, -1.0),
        vec2(1.0, -1.0),
        vec2(1.0, 1.0),
        vec2(-1.0, 1.0),
    ]);
    let id = insert(tx, class, at, square)?;
    let Some((address, node)) = selected
        .active()
        .and_then(|address| Some((address, tx.resolve(address)?)))
    else {
        return Ok(id);
    };
    let encounter = [address.clone()]
        .into_iter()
        .chain(tx.parent_of(address))
        .find(|address| {
            tx.resolve(address)
                .is_some_and(|node| is_a(&node, "encounter"))
        });
    if let Some(encounter) = encounter.filter(|_| class == "spawn_point") {
        tx.hang(id, &encounter)?;
    } else if let Some(route) = node.fields.get("route").filter(|_| class == "waypoint") {
        tx.set_field(&id.into(), "route", route)?;
    }
    Ok(id)
}

/// Adds an object at the top level. `outline` is used only if its class has one.
fn insert(tx: &mut Transaction, class: &str, at: Vec3, outline: Path) -> Result<NodeId, EditError> {
    let class = Class::named(class).ok_or(EditError::Gone)?;
    let transform = Transform {
        rotation: Quat::from_rotation_x(-class.pitch.to_radians()),
        ..Transform::at(at + Vec3::Z * class.lift)
    };
    let id = at_top_level(
        tx,
        class.title,
        Kind::Entity(class.id.to_owned()),
        transform,
    )?;
    if class.has_outline {
        let color = class.tint.unwrap_or(Color::WHITE);
        let shape = Shape {
            fill: Some(color.faded(0.22)),
            stroke: Some(color),
            pen: Pen::round(0.05),
            ..Shape::new(outline.into())
        };
        tx.insert(
            Position::LastIn(id),
            Node::new("Outline", Kind::Shape(shape)),
        )?;
    }
    Ok(id)
}

fn title_of_drawing(class: &str) -> String {
    format!(
        "Draw {}",
        Class::named(class).map_or(class, |class| class.title)
    )
}
