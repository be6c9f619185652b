//! Each operation on a small mesh.

use glam::Vec3;
use maquette_geom::Solid;

use super::*;
use crate::{Edge, Element, InMesh, Selection, Topology, edit::*};

fn vertices(indices: &[u32]) -> Selection {
    Selection::Vertices(indices.iter().copied().collect())
}

fn edges(pairs: &[[u32; 2]]) -> Selection {
    Selection::Edges(pairs.iter().map(|&[a, b]| Edge::new(a, b)).collect())
}

fn faces(indices: &[u32]) -> Selection {
    Selection::Faces(indices.iter().copied().collect())
}

/// The result is one sound island, of so many faces and square metres.
#[track_caller]
fn check(edited: Edited, faces: u32, area: f32) -> Walkmesh {
    let (mesh, _) = edited.unwrap();
    assert_eq!((mesh.face_count(), codes(&alone(&mesh))), (faces, vec![]));
    assert_near(total_area(&mesh), area);
    mesh
}

#[track_caller]
fn check_refusal(edited: Edited, words: &str) {
    let reason = edited.unwrap_err().to_string();
    assert!(reason.contains(words), "{reason}");
}

/// The length of the sides that lead to a room.
fn doorway(mesh: &Walkmesh) -> f32 {
    let sides = (0..3 * mesh.face_count())
        .map(crate::Side)
        .filter(|side| side.transition(mesh).is_some());
    sides
        .map(|side| side.points(mesh))
        .map(|[a, b]| a.distance(b))
        .sum()
}

#[test]
fn splitting_flipping_and_merging_keep_the_ground() {
    let (square, four) = (grid(1, 1), grid(2, 2));
    check(split_faces(&square, &faces(&[0])), 4, 1.0);
    check(split_edges(&square, &edges(&[[0, 3]])), 4, 1.0);
    check(split_edges(&square, &faces(&[0, 1])), 8, 1.0);
    assert_eq!(
        flip_edges(&square, &edges(&[[0, 3]])).unwrap().1,
        edges(&[[1, 2]])
    );
    check(
        merge(&four, &vertices(&[4, 5]), Merge::At(vec3(2.0, 1.0, 0.0))),
        6,
        4.0,
    );
    check_refusal(
        flip_edges(&square, &edges(&[[0, 1]])),
        "it borders only one face",
    );
    check_refusal(
        merge(&four, &vertices(&[0, 1]), Merge::ByDistance(0.5)),
        "that close",
    );
}

#[test]
fn extruding_and_bevelling_add_joined_faces() {
    let (square, nine) = (grid(1, 1), grid(3, 3));
    let side = edges(&[[1, 3]]);
    assert_eq!(
        extrusion_direction(&square, &Topology::new(&square), &side),
        Vec3::X
    );
    check(
        extrude(&square, &side, Vec3::X, Surfaces::standard()),
        4,
        2.0,
    );
    check(bevel(&square, &vertices(&[1]), 0.2), 3, 0.98);
    check(bevel(&nine, &vertices(&[5]), 0.2), 28, 9.0);
    check(
        bevel(&nine, &edges(&[[4, 5], [5, 6], [6, 7]]), 0.1),
        36,
        9.0,
    );
    check(bevel(&nine, &faces(&[8, 9]), 0.1), 46, 9.0);
    check_refusal(
        extrude(&square, &edges(&[[0, 3]]), Vec3::X, Surfaces::standard()),
        "only one face",
    );
}

#[test]
fn dissolving_and_simplifying_keep_outlines_and_materials() {
    let four = grid(2, 2);
    check(dissolve(&four, &vertices(&[4])), 6, 4.0);
    check(
        dissolve(&four, &Selection::all(&four, Element::Face)),
        2,
        4.0,
    );
    let none = Selection::none(Element::Face);
    check(simplify(&grid(12, 12), &none, 0.01), 2, 144.0);
    let (halves, _) = paint(&grid(4, 4), &faces(&Vec::from_iter(0..16)), 3).unwrap();
    check(simplify(&halves, &none, 0.01), 4, 16.0);
    let hill = four.with_vertices([(4, vec3(1.0, 1.0, 0.2))]).unwrap();
    assert_eq!(
        simplify(&hill, &none, 0.01).unwrap().0.bounds(),
        hill.bounds()
    );
    check_refusal(simplify(&grid(1, 1), &none, 0.01), "every vertex is needed");
}

#[test]
fn holes_are_filled_and_gaps_bridged() {
    let ring = check(delete(&grid(3, 3), &faces(&[8, 9])), 16, 8.0);
    assert_eq!(Topology::new(&ring).boundary_loops().len(), 2);
    check(fill_holes(&ring, &vertices(&[5])), 18, 9.0);
    check(
        face_from_vertices(&ring, &vertices(&[5, 6, 9, 10]), STONE),
        18,
        9.0,
    );
    check_refusal(fill_holes(&ring, &vertices(&[0])), "not a hole");

    let apart = grid_where(3, 2, |x, _| x != 1);
    check(
        bridge(&apart, &edges(&[[1, 5], [5, 9], [2, 6], [6, 10]])),
        12,
        6.0,
    );
    check(
        bridge(&apart, &Selection::all(&apart, Element::Face)),
        10,
        5.0,
    );

    let corners = [
        Corner::Vertex(1),
        Corner::Vertex(3),
        Corner::Point(vec3(2.0, 0.0, 0.0)),
    ];
    check(draw_face(&grid(1, 1), &corners, STONE), 3, 1.5);
    check_refusal(
        draw_face(&grid(1, 1), &[0, 1, 2].map(Corner::Vertex), STONE),
        "would lie over",
    );
}

#[test]
fn a_transition_stays_with_its_edge() {
    let door = edges(&[[0, 1], [1, 2]]);
    let (marked, _) = set_transition(&grid(2, 2), &door, "a".parse().ok()).unwrap();
    let all = Selection::all(&marked, Element::Face);
    for (number, edited) in [
        split_faces(&marked, &all),
        split_edges(&marked, &all),
        split_edges(&marked, &door),
        flip_edges(&marked, &all),
        flip_normals(&marked, &all),
        extrude(&marked, &door, -Vec3::Y, Surfaces::standard()),
        extrude(&marked, &all, Vec3::Z, Surfaces::standard()),
        bevel(&marked, &vertices(&[1]), 0.2),
        bevel(&marked, &edges(&[[1, 4]]), 0.2),
        dissolve(&marked, &vertices(&[1])),
        simplify(&marked, &all, 0.01),
        merge(&marked, &vertices(&[1, 4]), Merge::At(Vec3::X)),
    ]
    .into_iter()
    .enumerate()
    {
        let length = doorway(&edited.unwrap().0);
        assert!(
            (length - 2.0).abs() < 1e-4,
            "operation {number} left {length} m"
        );
    }
    assert_eq!(set_transition(&marked, &all, None).unwrap().0, grid(2, 2));
}

#[test]
fn a_fill_stops_at_another_material_and_selections_convert() {
    let (striped, _) = paint(&grid(3, 1), &faces(&[2, 3]), 3).unwrap();
    let topology = Topology::new(&striped);
    assert_eq!(
        flood_fill(&striped, &topology, 0, 5).unwrap().1,
        faces(&[0, 1])
    );
    assert_eq!(
        faces(&[0]).same_material(&striped, &topology),
        faces(&[0, 1, 4, 5])
    );
    assert_eq!(faces(&[0]).linked(&striped, &topology).len(), 6);
    assert_eq!(
        vertices(&[0, 1, 5]).converted(&striped, &topology, Element::Face),
        faces(&[0])
    );
    assert_eq!(
        vertices(&[0, 1, 2]).converted(&striped, &topology, Element::Edge),
        edges(&[[0, 1], [1, 2]])
    );
}

#[test]
fn an_ordinary_mesh_is_welded() {
    let cube = weld(Solid::Cube.mesh(), STONE).unwrap();
    assert_eq!(
        (
            cube.vertex_count(),
            Topology::new(&cube).open_sides().count()
        ),
        (8, 0)
    );
}

#[test]
fn the_sides_of_a_raised_face_are_walls() {
    let surfaces = Surfaces::standard();
    let (raised, _) = extrude(&grid(3, 3), &faces(&[8, 9]), Vec3::Z * 0.25, surfaces).unwrap();
    assert_eq!(
        (raised.face_count(), codes(&alone(&raised))),
        (26, vec!["unreachable_island"])
    );
    assert_near(total_area(&raised), 10.0);
    for face in raised.faces() {
        let is_level = crate::normal(raised.triangle(face)).z > 0.9;
        assert_eq!(surfaces.is_walkable(face.material), is_level);
    }
}

#[test]
fn a_neighbour_follows_a_seam_even_where_it_has_no_vertex() {
    // Three short edges at x = 1 meet one long edge of a mesh that is mirrored.
    let own = grid(1, 3);
    let long = [
        [0.0, 0.0, 0.0],
        [1.0, 0.0, 0.0],
        [1.0, 3.0, 0.0],
        [0.0, 3.0, 0.0],
    ];
    let other = mesh(&long, &[[0, 1, 2], [0, 2, 3]]);
    let mirrored = Transform {
        scale: vec3(-1.0, 1.0, 1.0),
        ..at(2.0, 0.0, 0.0)
    };
    let follow = |vertex, offset| {
        let movement = crate::VertexMove {
            mesh: &own,
            world_from_mesh: glam::Affine3A::IDENTITY,
            offsets: [(vertex, offset)].into(),
        };
        movement.followed_by(&other, mirrored.to_affine())
    };
    assert_eq!(follow(2, Vec3::Z), None);
    for vertex in [1, 3, 5, 7] {
        let offset = vec3(0.3, 0.1, 0.2);
        let moved = own
            .with_vertices([(vertex, own.vertex(vertex) + offset)])
            .unwrap();
        let followed = follow(vertex, offset).unwrap();
        let level = level_of(&rooms([
            (Kind::Walkmesh(moved), at(0.0, 0.0, 0.0)),
            (Kind::Walkmesh(followed), mirrored),
        ]));
        let linked = level.finalize().swap_remove(0).1;
        let shared_edges = linked.faces().flat_map(|face| face.transitions).flatten();
        assert_eq!(shared_edges.count(), 3, "{vertex}");
    }
}
