//! Placing the objects of 3D levels.

use glam::{Affine2, Affine3A, Quat, Vec3, vec2};
use maquette_geom::{Color, Path, Pen, Transform};
use maquette_scene::{
    Address, Class, EditError, Graph, Kind, Node, NodeId, Position, Selection, Shape, Transaction,
    Value,
};

use crate::{
    edits::{add::at_top_level, prefabs::GHOST_OPACITY, structure::duplicate},
    objects::is_a,
};

#[derive(Clone, Debug, PartialEq)]
pub enum ObjectEdit {
    /// Shows a faint object of a class on a surface, while it is only being tried.
    Ghost(&'static str, Vec3),
    /// A trigger or an encounter, around a level outline in the world, at a height.
    Enclose(&'static str, Path, f32),
    /// Copies the one selected node for each of these changes in the world.
    Scatter(Vec<Affine3A>),
    /// Gives the selected node this place in the world.
    Put(Affine3A),
    /// Gives every selected node this rotation.
    Orient(Quat),
    /// Sets several fields of the root or of a room, or takes them away.
    Area(Address, Vec<(&'static str, Option<Value>)>),
}

impl ObjectEdit {
    /// Returns the nodes to select, if that is to change.
    pub fn apply(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        targets: &Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError> {
        match self {
            Self::Ghost(class, at) => {
                let id = place(tx, class, *at, &Selection::default())?;
                tx.edit(&id.into(), |node| node.opacity = GHOST_OPACITY)?;
            }
            Self::Enclose(class, path, height) => {
                let centre = path.bounds().centre();
                let mut outline = path.transformed(Affine2::from_translation(-centre));
                outline
                    .contours
                    .iter_mut()
                    .for_each(|contour| contour.closed = true);
                return Ok(Some(vec![insert(
                    tx,
                    class,
                    centre.extend(*height),
                    outline,
                )?]));
            }
            Self::Scatter(changes) => {
                let original = tx.world_from_node(targets.active().ok_or(EditError::Gone)?);
                let mut copies = Vec::new();
                for change in changes {
                    let copy = *duplicate(tx, graph, targets)?
                        .first()
                        .ok_or(EditError::Gone)?;
                    tx.place(&copy.into(), *change * original)?;
                    copies
                        .last()
                        .map_or(Ok(()), |&last| tx.relocate(copy, Position::After(last)))?;
                    copies.push(copy);
                }
                return Ok(Some(copies));
            }
            Self::Put(place) => tx.place(targets.active().ok_or(EditError::Gone)?, *place)?,
            Self::Orient(rotation) => targets.iter().try_for_each(|address| {
                tx.edit(address, |node| node.transform.rotation = *rotation)
            })?,
            Self::Area(holder, fields) => tx.edit(holder, |root| {
                for (key, value) in fields {
                    root.fields.remove(*key);
                    root.fields
                        .extend(value.clone().map(|value| ((*key).to_owned(), value)));
                }
            })?,
        }
        Ok(None)
    }

    pub fn acts_on_selection(&self) -> bool {
        matches!(self, Self::Scatter(_) | Self::Put(_) | Self::Orient(_))
    }

    /// What the history calls it, given what the selection is called.
    pub fn title(&self, selected: &str) -> String {
        match self {
            Self::Ghost(class, _) | Self::Enclose(class, ..) => format!(
                "Draw {}",
                Class::named(class).map_or(*class, |class| class.title)
            ),
            Self::Scatter(_) => format!("Scatter {selected}"),
            Self::Put(_) => format!("Move {selected}"),
            Self::Orient(_) => format!("Rotate {selected}"),
            Self::Area(holder, _) if *holder == Address::root() => "Change the area".to_owned(),
            Self::Area(..) => format!("Change {selected}"),
        }
    }
}

/// A spawn point joins the selected encounter, and a waypoint goes on with the selected one's route.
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

/// The outline is for a class that has one.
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
