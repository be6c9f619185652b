//! Choosing the rows of the surface table that generated faces take.

use maquette_scene::{Document, Face, Kind, Placed, Resource, Surfaces, Walkmesh};

use crate::{Level, triangle::centre};

/// How far over or under a new face an old one may be and still be the same ground, in metres.
const SAME_GROUND: f32 = 0.5;

/// The walkable row that a mesh is named after. The name of its material counts first, then that
/// of its texture, and then its own, so "Grass", `grass_01.png` and "TallGrass" all give grass.
pub(super) fn named_by(document: &Document, surfaces: &Surfaces, placed: &Placed) -> Option<u32> {
    let resource = |id| document.resource_for(&placed.address, id);
    let mut names = Vec::new();
    if let Kind::Mesh(mesh) = &placed.node.kind
        && let Some(Resource::Material(material)) = mesh.material.and_then(resource)
    {
        names.push(material.name.as_str());
        if let Some(Resource::Image(texture)) = material.texture.and_then(resource) {
            names.extend(texture.path.file_stem().and_then(|stem| stem.to_str()));
        }
    }
    names.push(&placed.node.name);
    let row_called = |word: &str| {
        let mut ground = (0..)
            .zip(&surfaces.rows)
            .filter(|(_, row)| row.walk && row.walk_check);
        ground.find_map(|(number, row)| row.name.eq_ignore_ascii_case(word).then_some(number))
    };
    names.into_iter().flat_map(words).find_map(row_called)
}

/// Gives each face the material of the walkable ground that was there before, if there was any.
pub(super) fn painted_like(old: &Level, mesh: Walkmesh) -> Walkmesh {
    let repainted = (0..).zip(mesh.faces()).filter_map(|(index, face)| {
        let middle = centre(mesh.triangle(face));
        let under = old.under(middle.with_z(middle.z + SAME_GROUND))?;
        let material = old.parts()[under.face.part]
            .mesh
            .face(under.face.face)
            .material;
        (middle.z - under.point.z < SAME_GROUND).then_some((index, Face { material, ..*face }))
    });
    mesh.with_faces(Vec::from_iter(repainted)).unwrap_or(mesh)
}

/// The runs of letters in a name. A capital after a small letter starts a new one.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let is_same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() == b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    (name.as_bytes().chunk_by(is_same_word)).filter_map(|word| str::from_utf8(word).ok())
}
