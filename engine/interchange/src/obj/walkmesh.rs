//! Reads the faces of an object that are a walkmesh's. Vertices and faces keep their order, and
//! vertices that coincide stay distinct.

use std::collections::BTreeSet;

use maquette_scene::{Face, Walkmesh};

use super::{
    meshing::Mesher,
    parse::{Model, Part},
};
use crate::walkmesh::row_named;

/// `None` if no part has a walkmesh's material.
pub fn read(
    model: &Model,
    mesher: &mut Mesher,
    parts: &[Part],
) -> Option<Result<Walkmesh, String>> {
    let marked = parts
        .iter()
        .filter_map(|part| Some((part, row_named(&part.label.material)?)));
    let mut polygons = Vec::from_iter(
        marked.flat_map(|(part, row)| part.faces.iter().map(move |face| (face, row))),
    );
    polygons.sort_by_key(|(face, _)| face.corners.start);
    let corners = polygons
        .iter()
        .flat_map(|(face, _)| &model.corners[face.corners.clone()]);
    let used = Vec::from_iter(BTreeSet::from_iter(corners.map(|corner| corner.position)));
    let (mut faces, mut order) = (Vec::new(), Vec::new());
    for (polygon, material) in polygons {
        let vertex = |place: u32| {
            let position = model.corners[polygon.corners.start + place as usize].position;
            used.partition_point(|&other| other < position) as u32
        };
        mesher.triangulate(polygon, &mut order);
        faces.extend(order.as_chunks().0.iter().map(|places: &[u32; 3]| Face {
            corners: places.map(vertex),
            material,
            transitions: [None; 3],
        }));
    }
    let vertices = Vec::from_iter(
        used.iter()
            .map(|&index| model.positions[index as usize].as_vec3()),
    );
    (!faces.is_empty()).then(|| Walkmesh::new(&vertices, &faces))
}
