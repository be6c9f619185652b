//! What must hold after any sequence of operations.

use fastrand::Rng;
use maquette_geom::Ray;
use maquette_scene::{Address, History, to_text};

use super::*;
use crate::{Element, InMesh, MeshIndex, Selection, Side, Topology, edit::*};

fn point(rng: &mut Rng) -> Vec3 {
    vec3(rng.f32() * 4.0, rng.f32() * 4.0, rng.f32() - 0.5)
}

/// A few elements, which may include some that the mesh lacks.
fn some(rng: &mut Rng, mesh: &Walkmesh) -> Selection {
    let element = [Element::Vertex, Element::Edge, Element::Face][rng.usize(..3)];
    let faces = Vec::from_iter((0..rng.u32(1..5)).map(|_| rng.u32(..=mesh.face_count())));
    let mut selection = Selection::of_faces(mesh, element, faces);
    match &mut selection {
        Selection::Edges(set) => set.retain(|_| rng.bool()),
        Selection::Vertices(set) | Selection::Faces(set) => {
            set.retain(|_| rng.u8(..4) > 0);
            set.extend((rng.u8(..20) == 0).then_some(u32::MAX));
        }
    }
    selection
}

fn any_operation(rng: &mut Rng, mesh: &Walkmesh) -> Edited {
    let chosen = &some(rng, mesh);
    match rng.u8(..20) {
        0 => merge(mesh, chosen, Merge::AtCentre),
        1 => merge(mesh, chosen, Merge::At(point(rng))),
        2 => merge(mesh, chosen, Merge::ByDistance(rng.f32() * 1.5)),
        3 => split_faces(mesh, chosen),
        4 => split_edges(mesh, chosen),
        5 => flip_edges(mesh, chosen),
        6 => extrude(
            mesh,
            chosen,
            point(rng) * f32::from(rng.bool()),
            Surfaces::standard(),
        ),
        7 => bevel(mesh, chosen, rng.f32()),
        8 => dissolve(mesh, chosen),
        9 => delete(mesh, chosen),
        10 => face_from_vertices(mesh, chosen, STONE),
        11 => draw_face(
            mesh,
            &[
                Corner::Vertex(rng.u32(..30)),
                Corner::Point(point(rng)),
                Corner::Point(point(rng)),
            ],
            STONE,
        ),
        12 => fill_holes(mesh, chosen),
        13 => bridge(mesh, chosen),
        14 => flip_normals(mesh, chosen),
        15 => simplify(mesh, chosen, rng.f32() * 0.2),
        16 => paint(mesh, chosen, rng.u32(..9)),
        17 => set_transition(mesh, chosen, "a".parse().ok().filter(|_| rng.bool())),
        18 => {
            let fixes = Vec::from_iter(
                alone(mesh)
                    .faults()
                    .into_iter()
                    .filter_map(|fault| fault.fix),
            );
            let fixed = rng
                .choice(fixes)
                .map_or(Ok(mesh.clone()), |fix| fix.apply(mesh));
            Ok((fixed.unwrap(), Selection::none(Element::Face)))
        }
        _ => {
            let moves = chosen
                .vertices(mesh)
                .into_iter()
                .map(|at| (at, mesh.vertex(at) + point(rng) * 0.1));
            Ok((
                mesh.with_vertices(moves).unwrap(),
                Selection::none(Element::Face),
            ))
        }
    }
}

#[test]
fn any_sequence_keeps_indices_and_adjacency_sound_and_can_be_undone() {
    for seed in 0..40 {
        let (mut rng, mut mesh) = (Rng::with_seed(seed), grid(4, 4));
        let mut history = History::new(rooms([(Kind::Walkmesh(mesh.clone()), at(0.0, 0.0, 0.0))]));
        let address = Address::from(history.document().rooms()[0]);
        let before = to_text(history.document(), None);
        let mut index = MeshIndex::new(&mesh);
        for _ in 0..50 {
            let Ok((edited, selection)) = any_operation(&mut rng, &mesh) else {
                continue;
            };
            mesh = edited;
            let kind = Kind::Walkmesh(mesh.clone());
            history
                .edit(&mut Ids::seeded(0), |tx| {
                    tx.edit(&address, |node| node.kind = kind)
                })
                .unwrap();
            history.commit("Edit", Default::default(), Default::default());
            index.update(&mesh);

            let topology = index.topology();
            assert_eq!(*topology, Topology::new(&mesh), "seed {seed}");
            assert!(
                mesh.faces()
                    .flat_map(|face| face.corners)
                    .all(|at| at < mesh.vertex_count())
            );
            assert_eq!(
                selection.converted(&mesh, topology, selection.element()),
                selection,
                "seed {seed}"
            );
            for side in (0..3 * mesh.face_count()).map(Side) {
                let Some(other) = topology.across(side) else {
                    continue;
                };
                let [from, to] = side.ends(&mesh);
                assert_eq!(
                    (topology.across(other), other.ends(&mesh)),
                    (Some(side), [to, from])
                );
            }
            assert_eq!(
                topology.boundary_loops().concat().len(),
                topology.open_sides().count()
            );
            let ray = Ray {
                origin: point(&mut rng).with_z(9.0),
                direction: -Vec3::Z,
            };
            let hits = mesh
                .faces()
                .filter_map(|face| ray.hit_triangle(mesh.triangle(face)));
            assert_eq!(
                index.pick(ray).map(|hit| hit.1),
                hits.reduce(f32::min),
                "seed {seed}"
            );
        }
        let level = alone(&mesh);
        for _ in 0..20 {
            let [Some(from), Some(to)] = [(); 2].map(|()| level.nearest(point(&mut rng))) else {
                break;
            };
            assert_eq!(
                level.path(from, to).is_some(),
                from.island == to.island,
                "seed {seed}"
            );
            assert_eq!(
                level.slide(from, (to.point - from.point).truncate()).island,
                from.island
            );
        }
        history.go_to(0);
        assert_eq!(to_text(history.document(), None), before);
    }
}

#[test]
fn splits_and_flips_keep_the_area_of_a_flat_mesh() {
    for seed in 0..20 {
        let (mut rng, mut mesh) = (Rng::with_seed(seed), grid(3, 3));
        for _ in 0..25 {
            let operation = [split_faces, split_edges, flip_edges][rng.usize(..3)];
            mesh = operation(&mesh, &some(&mut rng, &mesh)).map_or(mesh, |edited| edited.0);
            assert_near(total_area(&mesh), 9.0);
        }
        assert_eq!(Topology::new(&mesh).boundary_loops().len(), 1);
    }
}
