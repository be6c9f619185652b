//! Placing the objects of 3D levels.

use glam::{Affine2, Quat, Vec2, Vec3, vec2};
use maquette_geom::{Color, Path, Pen, Transform};
use maquette_scene::{
    Class, EditError, Form, Graph, Kind, Node, NodeId, Outline, PIXELS_PER_METRE, Position,
    Selection, Shape, Transaction, Workspace,
};

use crate::{
    edit::{Applied, Edit, describe},
    edits::{naming::at_top_level, prefabs::GHOST_OPACITY},
    objects::is_a,
};

/// Shows a faint object of a class at a point, while it is being dragged into place.
#[derive(Clone, Debug, PartialEq)]
pub struct ShowGhost(pub String, pub Vec3);

impl Edit for ShowGhost {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let id = place(tx, &self.0, self.1, &Selection::default())?;
        tx.edit(&id.into(), |node| node.opacity = GHOST_OPACITY)?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        title_of_drawing(&self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Adds an object of a class that has an outline, from a path in the world's XY plane, at a height.
#[derive(Clone, Debug, PartialEq)]
pub struct Enclose(pub String, pub Path, pub f32);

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
            Some(outline),
        )?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        title_of_drawing(&self.0)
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
    let id = insert(tx, class, at, None)?;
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

/// Adds an object at the top level. If its class has an outline, that is `path` or else a square.
fn insert(
    tx: &mut Transaction,
    class: &str,
    at: Vec3,
    path: Option<Path>,
) -> Result<NodeId, EditError> {
    let class = tx.class(class).ok_or(EditError::Gone)?.clone();
    let transform = Transform {
        rotation: Quat::from_rotation_x(-class.pitch.to_radians()),
        ..Transform::at(at + Vec3::Z * class.lift)
    };
    let id = at_top_level(tx, class.title(), Kind::Entity(class.id.clone()), transform)?;
    add_outline(tx, id, path)?;
    Ok(id)
}

/// Gives an entity the shape that its class wants, if it wants one. That is `path`, or else a square.
pub fn add_outline(
    tx: &mut Transaction,
    entity: NodeId,
    path: Option<Path>,
) -> Result<(), EditError> {
    let class = tx.node(entity).and_then(|node| node.class());
    let Some(class) = class.filter(|class| class.has_outline()) else {
        return Ok(());
    };
    let (side, width) = match tx.workspace() {
        Workspace::TileMap => (tx.piece_grid().metres(), PIXELS_PER_METRE.recip()),
        _ => (2.0, 0.05),
    };
    let outline = match path {
        Some(path) => path.into(),
        None if class.form == Form::Box => Outline::Rectangle {
            size: Vec2::splat(side),
            corner_radius: 0.0,
        },
        None => {
            let corners = [
                vec2(-0.5, -0.5),
                vec2(0.5, -0.5),
                vec2(0.5, 0.5),
                vec2(-0.5, 0.5),
            ];
            Path::polygon(corners.map(|corner| corner * side)).into()
        }
    };
    let color = class.tint.unwrap_or(Color::WHITE);
    let shape = Shape {
        fill: Some(color.faded(0.22)),
        stroke: Some(color),
        pen: Pen::round(width),
        ..Shape::new(outline)
    };
    tx.insert(
        Position::FirstIn(entity),
        Node::new("Outline", Kind::Shape(shape)),
    )
    .map(drop)
}

fn title_of_drawing(class: &str) -> String {
    format!(
        "Draw {}",
        Class::named(class).map_or(class, |class| class.title())
    )
}
