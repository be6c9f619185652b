//! Edits to walkmeshes, and to the table of their materials.

use std::sync::Arc;

use glam::{Affine3A, Vec3};
use maquette_nav::{Element, Fix, Generated, InMesh, Selection, Settings, VertexMove, edit};
use maquette_scene::{
    Address, EditError, Face, Graph, Kind, Node, NodeId, Slot, Surface, Transaction, Walkmesh,
};
use maquette_workbench::{edit::Edit, edits::naming::Names, units::counted_as};

use crate::following::field::{followed_for, set_following};

#[derive(Clone, Debug, PartialEq)]
pub enum WalkmeshEdit {
    /// Replaces some meshes. The text is the title of the step.
    Replace(&'static str, Vec<(Address, Walkmesh)>),
    Move {
        verb: &'static str,
        /// The selected elements of each of some meshes.
        elements: Vec<(Address, Arc<Selection>)>,
        movement: Movement,
        /// The walkmeshes that follow wherever they are joined to what moves.
        neighbours: Vec<Address>,
    },
    /// Puts vertices of some meshes at these places in their own spaces. Their neighbours follow.
    Drop {
        places: Vec<(Address, Places)>,
        neighbours: Vec<Address>,
    },
    /// Gives a material to some faces of each of some meshes.
    Paint(Vec<(Address, Selection)>, u32),
    Fix(Address, Fix),
    /// Adds a mesh that is in world space, under a room or else at the top level.
    Add(Option<NodeId>, Walkmesh),
    /// Replaces every walkmesh with these generated ones. Given a walker, they follow the level from then on.
    Generated(Vec<Generated>, Option<Settings>),
    StopFollowing,
    /// Replaces a row of the table of materials.
    Surface(u32, Surface),
}

/// A place for each of some vertices.
pub type Places = Vec<(u32, Vec3)>;

/// How selected elements move, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Movement {
    By(Affine3A),
    /// Moves the elements until their centre has this coordinate along an axis.
    To(usize, f32),
}

impl Edit for WalkmeshEdit {
    fn apply(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        _: &maquette_scene::Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError> {
        match self {
            Self::Replace(_, meshes) => meshes
                .iter()
                .try_for_each(|(address, mesh)| change(tx, address, |_| Ok(mesh.clone())))?,
            Self::Move {
                elements,
                movement,
                neighbours,
                ..
            } => move_elements(tx, elements, *movement, neighbours)?,
            Self::Drop { places, neighbours } => places
                .iter()
                .try_for_each(|(mesh, places)| move_vertices(tx, mesh, neighbours, places))?,
            Self::Paint(strokes, material) => strokes.iter().try_for_each(|(address, faces)| {
                change(tx, address, |mesh| {
                    Ok(edit::paint(mesh, faces, *material)
                        .map_or_else(|_| mesh.clone(), |(painted, _)| painted))
                })
            })?,
            Self::Fix(address, fix) => change(tx, address, |mesh| {
                fix.apply(mesh).map_err(|refusal| refusal.0)
            })?,
            Self::Add(room, mesh) => {
                set_following(tx, None)?;
                return Ok(Some(vec![add(tx, *room, mesh)?]));
            }
            Self::StopFollowing => set_following(tx, None)?,
            Self::Generated(meshes, walker) => {
                replace_all(tx, graph, meshes)?;
                set_following(tx, walker.as_ref())?;
                return Ok(Some(Vec::new()));
            }
            Self::Surface(row, surface) => {
                let mut surfaces = tx.surfaces().clone();
                surfaces
                    .rows
                    .get_mut(*row as usize)
                    .ok_or(EditError::Gone)?
                    .clone_from(surface);
                tx.set_surfaces(surfaces);
            }
        }
        Ok(None)
    }

    fn copies_linked_parts(&self) -> bool {
        true
    }

    fn title(&self, _: &Graph, _: &maquette_scene::Selection) -> String {
        match self {
            Self::Replace(title, _) => (*title).to_owned(),
            Self::Move { verb, elements, .. } => format!(
                "{verb} {}",
                describe_elements(elements.iter().map(|(_, elements)| &**elements))
            ),
            Self::Drop { .. } => "Drop vertices".to_owned(),
            Self::Paint(..) => "Paint faces".to_owned(),
            Self::Fix(_, fix) => fix.title.to_owned(),
            Self::Add(..) => "Add a walkmesh".to_owned(),
            Self::Generated(..) => "Generate a walkmesh".to_owned(),
            Self::StopFollowing => "Stop the walkmesh following".to_owned(),
            Self::Surface(_, surface) => format!("Change {}", surface.name),
        }
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// How many elements some selections have, which are all of one kind.
pub fn describe_elements<'a>(selections: impl IntoIterator<Item = &'a Selection>) -> String {
    let (element, count) = selections
        .into_iter()
        .fold((Element::Face, 0), |(_, count), it| {
            (it.element(), count + it.len())
        });
    let (one, many) = match element {
        Element::Vertex => ("vertex", "vertices"),
        Element::Edge => ("edge", "edges"),
        Element::Face => ("face", "faces"),
    };
    counted_as(count, one, many)
}

fn shift(world_from_mesh: Affine3A, in_world: Vec3) -> Affine3A {
    Affine3A::from_translation(world_from_mesh.inverse().transform_vector3(in_world))
}

/// Changes a mesh by hand. Unless that only paints it, the walkmesh stops following the level, which would
/// take the change back.
fn change(
    tx: &mut Transaction,
    address: &Address,
    change: impl FnOnce(&Walkmesh) -> Result<Walkmesh, String>,
) -> Result<(), EditError> {
    let (follows, mut is_reshaped) = (followed_for(tx).is_some(), false);
    replace(tx, address, |old| {
        let new = change(old)?;
        let shape = |face: &Face| (face.corners, face.transitions);
        is_reshaped = follows
            && !(old.vertices().eq(new.vertices())
                && old.faces().map(shape).eq(new.faces().map(shape)));
        Ok(new)
    })?;
    if is_reshaped {
        set_following(tx, None)
    } else {
        Ok(())
    }
}

fn replace(
    tx: &mut Transaction,
    address: &Address,
    change: impl FnOnce(&Walkmesh) -> Result<Walkmesh, String>,
) -> Result<(), EditError> {
    let node = tx.resolve(address).ok_or(EditError::Gone)?;
    let Kind::Walkmesh(mesh) = &node.kind else {
        return Err(EditError::Gone);
    };
    let changed = change(mesh).map_err(|cause| EditError::invalid(&node, cause))?;
    tx.edit(address, |node| node.kind = Kind::Walkmesh(changed))
}

/// The middle of the selected elements of some meshes, given with their transforms.
pub fn centre_of<'a>(
    parts: impl Iterator<Item = (&'a Walkmesh, Affine3A, &'a Selection)>,
) -> Option<Vec3> {
    let centres = parts.filter_map(|(mesh, world, elements)| {
        Some((
            world.transform_point3(elements.centre(mesh)?),
            elements.len() as f32,
        ))
    });
    let (centre, _) = centres.reduce(|(a, a_weight), (b, b_weight)| {
        (
            a.lerp(b, b_weight / (a_weight + b_weight)),
            a_weight + b_weight,
        )
    })?;
    Some(centre)
}

fn mesh_at(tx: &Transaction, address: &Address) -> Option<(Walkmesh, Affine3A)> {
    match &tx.resolve(address)?.kind {
        Kind::Walkmesh(mesh) => Some((mesh.clone(), tx.world_from_node(address))),
        _ => None,
    }
}

/// Every new place is worked out before any mesh moves, since a seam that is selected on both sides would
/// otherwise move twice.
fn move_elements(
    tx: &mut Transaction,
    selected: &[(Address, Arc<Selection>)],
    movement: Movement,
    neighbours: &[Address],
) -> Result<(), EditError> {
    let meshes = selected
        .iter()
        .map(|(address, _)| mesh_at(tx, address))
        .collect::<Option<Vec<_>>>()
        .ok_or(EditError::Gone)?;
    let parts = || {
        meshes
            .iter()
            .zip(selected)
            .map(|((mesh, world), (_, elements))| (mesh, *world, &**elements))
    };
    let change = match movement {
        Movement::By(change) => change,
        Movement::To(axis, metres) => Affine3A::from_translation(
            Vec3::AXES[axis] * (metres - centre_of(parts()).unwrap_or_default()[axis]),
        ),
    };
    for ((mesh, world_from_mesh, elements), (address, _)) in parts().zip(selected) {
        // Converting to world space and back would round the coordinates that do not change.
        let in_mesh = match change.matrix3 == Affine3A::IDENTITY.matrix3 {
            true => shift(world_from_mesh, change.translation.into()),
            false => world_from_mesh.inverse() * change * world_from_mesh,
        };
        let places = elements
            .vertices(mesh)
            .into_iter()
            .map(|vertex| (vertex, in_mesh.transform_point3(mesh.vertex(vertex))));
        move_vertices(tx, address, neighbours, &places.collect())?;
    }
    Ok(())
}

/// Moves vertices to new places in their mesh, and keeps its seams with its neighbours closed.
fn move_vertices(
    tx: &mut Transaction,
    address: &Address,
    neighbours: &[Address],
    places: &Places,
) -> Result<(), EditError> {
    let (mesh, world_from_mesh) = mesh_at(tx, address).ok_or(EditError::Gone)?;
    change(tx, address, |mesh| mesh.with_vertices(places.clone()))?;
    let offsets = places.iter().map(|&(vertex, to)| {
        (
            vertex,
            world_from_mesh.transform_vector3(to - mesh.vertex(vertex)),
        )
    });
    let movement = VertexMove {
        mesh: &mesh,
        world_from_mesh,
        offsets: offsets.collect(),
    };
    for neighbour in neighbours.iter().filter(|&neighbour| neighbour != address) {
        let followed =
            mesh_at(tx, neighbour).and_then(|(other, at)| movement.followed_by(&other, at));
        if let Some(followed) = followed {
            change(tx, neighbour, |_| Ok(followed))?;
        }
    }
    Ok(())
}

/// Puts a mesh that is in world space into a node.
fn fill(tx: &mut Transaction, address: &Address, mesh: &Walkmesh) -> Result<(), EditError> {
    let mesh_from_world = tx.world_from_node(address).inverse();
    replace(tx, address, |_| {
        let moved = mesh.with_vertices(
            (0..).zip(
                mesh.vertices()
                    .map(|at| mesh_from_world.transform_point3(at)),
            ),
        )?;
        if mesh_from_world.matrix3.determinant() > 0.0 || moved.face_count() == 0 {
            return Ok(moved);
        }
        Ok(
            edit::flip_normals(&moved, &Selection::all(&moved, Element::Face))
                .map_err(|refusal| refusal.0)?
                .0,
        )
    })
}

fn add(tx: &mut Transaction, room: Option<NodeId>, mesh: &Walkmesh) -> Result<NodeId, EditError> {
    let parent = room
        .filter(|&id| tx.node(id).is_some())
        .unwrap_or(NodeId::ROOT);
    let name = Names::under(tx, parent).claim("Walkmesh");
    let id = tx.insert_under(
        &parent.into(),
        Node::new(name, Kind::Walkmesh(Walkmesh::default())),
    )?;
    fill(tx, &id.into(), mesh)?;
    Ok(id)
}

/// Replaces the first walkmesh of each room with the one generated for it. The others go or, if they
/// are rooms, parents or parts of a linked file, are emptied.
pub fn replace_all(
    tx: &mut Transaction,
    graph: &Graph,
    meshes: &[Generated],
) -> Result<(), EditError> {
    let mut unplaced = Vec::from_iter(meshes);
    for slot in graph
        .subtree(Slot::ROOT)
        .filter(|&slot| matches!(graph[slot].node.kind, Kind::Walkmesh(_)))
    {
        let (address, lineage) = (
            &graph[slot].address,
            [slot].into_iter().chain(graph.ancestors(slot)),
        );
        let room = lineage
            .filter(|&above| above != Slot::ROOT && graph[above].node.room.is_some())
            .find_map(|above| graph[above].address.own());
        match (
            unplaced.iter().position(|generated| generated.room == room),
            address.own(),
        ) {
            (Some(index), _) => fill(tx, address, &unplaced.remove(index).mesh)?,
            (None, Some(id))
                if graph.children(slot).len() == 0 && graph[slot].node.room.is_none() =>
            {
                tx.remove(id)?
            }
            (None, _) => fill(tx, address, &Walkmesh::default())?,
        }
    }
    unplaced
        .into_iter()
        .try_for_each(|generated| add(tx, generated.room, &generated.mesh).map(drop))
}
