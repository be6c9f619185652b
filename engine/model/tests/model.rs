//! Shapes, operations and booleans, judged by the triangles that they come to.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec2, vec3};
use maquette_geom::{Aabb, Boolean, Color, Solid, TriMesh};
use maquette_model::{Alignment, Element, Elements, Model, ModelError, Shape};

fn block(min: [f32; 3], max: [f32; 3]) -> Model {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    Shape::Box
        .model(max - min)
        .unwrap()
        .transformed(Affine3A::from_translation(min))
}

fn cube() -> Model {
    block([0.0; 3], [2.0; 3])
}

fn saved(model: &Model) -> Model {
    Model::from_mesh(&model.to_mesh().unwrap().0).unwrap().0
}

fn face_near(model: &Model, point: [f32; 3]) -> BTreeSet<u32> {
    let Elements::Faces(faces) = model.element_near(Element::Face, point.into()) else {
        unreachable!()
    };
    faces
}

fn all_faces(model: &Model) -> BTreeSet<u32> {
    (0..model.faces().len() as u32).collect()
}

/// The volume and the area of a model's triangles, which must be closed. It uses none of the
/// crate's own measures.
#[track_caller]
fn measure(model: &Model) -> (f64, f64) {
    let mesh = model.to_mesh().unwrap().0;
    let (mut balance, mut volume, mut area) = (HashMap::<_, i32>::new(), 0.0, 0.0);
    for triangle in 0..mesh.triangles().len() as u32 {
        let corners = mesh.corners(triangle);
        let [a, b, c] = corners.map(|at| (at + 0.0).to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
        let [a, b, c] = corners.map(|at| at.as_dvec3());
        volume += a.dot(b.cross(c)) / 6.0;
        area += (b - a).cross(c - a).length() / 2.0;
    }
    assert!(balance.values().all(|&sum| sum == 0), "it is open");
    (volume, area)
}

#[track_caller]
fn check(model: &Model, faces: usize, volume: f64) {
    let found = (saved(model).faces().len(), measure(model).0);
    assert!(
        found.0 == faces && (found.1 - volume).abs() < 1e-4,
        "{found:?}"
    );
}

#[track_caller]
fn assert_one_picture_to_a_metre(model: &Model) {
    let mesh = model.to_mesh().unwrap().0;
    for &[a, b, c] in mesh.triangles() {
        for ends in [[a, b], [b, c], [c, a]] {
            let [from, to] =
                ends.map(|end| (mesh.positions()[end as usize], mesh.uvs()[end as usize]));
            assert!(
                (from.0.distance(to.0) - from.1.distance(to.1)).abs() < 1e-3,
                "{from:?} {to:?}"
            );
        }
    }
}

#[test]
fn shapes_are_closed_and_their_polygons_survive_saving() {
    let size = vec3(2.0, 1.0, 3.0);
    let half_disc = 6.0 * 15_f64.to_radians().sin();
    for (shape, faces, volume) in [
        (Shape::Box, 6, 6.0),
        (Shape::Stairs(4), 12, 3.75),
        (Shape::Archway, 17, 4.0 + half_disc),
        (Shape::Arch(0.5), 21, 4.0 - half_disc / 4.0),
    ] {
        let model = shape.model(size).unwrap();
        check(&model, faces, volume);
        assert_one_picture_to_a_metre(&model);
    }
    assert!(Shape::Box.model(Vec3::NAN).is_err() && Shape::Stairs(0).model(size).is_err());
}

#[test]
fn every_built_in_solid_but_the_plane_is_closed() {
    for solid in Solid::ALL {
        let result = Model::from_solid(solid).0.check_solid();
        assert_eq!(
            result.is_ok(),
            solid != Solid::Plane,
            "{solid:?}: {result:?}"
        );
    }
    assert_eq!(Model::from_solid(Solid::Cylinder).0.faces().len(), 34);
}

#[test]
fn an_inset_face_is_extruded_and_the_texture_keeps_its_scale() {
    let mut model = cube();
    model
        .inset(&face_near(&model, [1.0, 1.0, 2.0]), 0.5)
        .unwrap();
    check(&model, 10, 8.0);
    let mut model = saved(&model);
    model.keeps_texture_scale = true;
    let top = face_near(&model, [1.0, 1.0, 2.0]);
    model.extrude(&top, 1.0);
    check(&model, 14, 9.0);
    model.move_vertices(
        &model.vertices_of(&Elements::Faces(top)),
        Affine3A::from_translation(vec3(0.3, 0.0, 2.0)),
    );
    check(&model, 14, 11.0);
    assert_one_picture_to_a_metre(&model);
    assert_eq!(cube().inset(&[0].into(), 1.5), Err(ModelError::TooFar));
}

#[test]
fn faces_that_are_extruded_together_stay_joined() {
    let mut model = cube();
    model.extrude(
        &(&face_near(&model, [1.0, 1.0, 2.0]) | &face_near(&model, [2.0, 1.0, 1.0])),
        1.0,
    );
    assert!((measure(&model).0 - 18.0).abs() < 1e-4);
}

#[test]
fn bevels_take_off_what_they_should() {
    let bevelled = |pick: &dyn Fn(&Model) -> Elements, width| {
        let mut model = cube();
        model.bevel(&pick(&model), width).map(|_| model)
    };
    let edge = |model: &Model| model.element_near(Element::Edge, vec3(1.0, 0.0, 2.0));
    check(&bevelled(&edge, 0.5).unwrap(), 7, 7.75);
    let vertex = |model: &Model| model.element_near(Element::Vertex, Vec3::ZERO);
    check(&bevelled(&vertex, 0.6).unwrap(), 7, 8.0 - 0.036);
    let top = |model: &Model| model.element_near(Element::Face, vec3(1.0, 1.0, 2.0));
    check(&bevelled(&top, 0.5).unwrap(), 10, 6.0 + 3.5 / 3.0);
    let all = |model: &Model| model.elements_where(Element::Edge, |_| true);
    check(
        &bevelled(&all, 0.5).unwrap(),
        26,
        1.0 + 3.0 + 1.5 + 1.0 / 6.0,
    );
    assert_eq!(bevelled(&all, 1.2).err(), Some(ModelError::TooFar));
}

#[test]
fn any_edges_can_be_bevelled_and_any_plane_cut_without_opening_a_solid() {
    let mut bevelled = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = saved(&any_shape(rng));
        let volume = measure(&model).0;
        let mut cut = model.clone();
        let normal = if rng.bool() {
            any_turn(rng) * Vec3::X
        } else {
            Vec3::AXES[rng.usize(..3)]
        };
        cut.cut(&all_faces(&model), model.bounds().centre(), normal)
            .unwrap();
        assert!((measure(&cut).0 - volume).abs() < 1e-4, "seed {seed}");
        let edges = model.edges().into_keys().filter(|_| rng.u8(..3) == 0);
        if model
            .bevel(&Elements::Edges(edges.collect()), 0.004)
            .is_ok()
        {
            assert!((measure(&model).0 - volume).abs() < 0.01, "seed {seed}");
            bevelled += 1;
        }
    }
    assert!(bevelled > 200, "{bevelled}");
}

#[test]
fn a_face_with_a_hole_is_cut_through_it_and_beside_it() {
    let wall = block([0.0; 3], [4.0, 1.0, 3.0]);
    let mut wall = saved(
        &wall
            .combined(Boolean::Subtract, &block([1.0, 0.0, 1.0], [2.0, 1.0, 2.0]))
            .unwrap(),
    );
    check(&wall, 10, 11.0);
    assert_eq!(
        wall.cut(&all_faces(&wall), Vec3::X * 3.0, Vec3::X)
            .unwrap()
            .len(),
        4
    );
    assert_eq!(
        wall.cut(&all_faces(&wall), Vec3::X * 1.5, Vec3::X)
            .unwrap()
            .len(),
        8
    );
    check(&wall, 20, 11.0);
    assert_one_picture_to_a_metre(&wall);
}

#[test]
fn a_face_has_an_alignment_of_its_own() {
    let mut model = cube();
    let wanted = Alignment {
        offset: vec2(0.25, 0.5),
        size: vec2(2.0, -0.5),
        rotation: 0.4,
    };
    model.align(&[2].into(), |_| wanted);
    let (model, numbers) = (saved(&model), |it: Alignment| {
        [it.offset, it.size, Vec2::splat(it.rotation)]
    });
    for (face, expected) in [(2, wanted), (3, Alignment::default())] {
        let mut pairs = numbers(model.alignment(face))
            .into_iter()
            .zip(numbers(expected));
        assert!(pairs.all(|(found, expected)| found.abs_diff_eq(expected, 1e-5)));
    }
}

#[test]
fn a_painted_mesh_keeps_its_paint_where_it_is_not_moved() {
    let ball = TriMesh::clone(Solid::Sphere.mesh());
    let colors = ball
        .positions()
        .iter()
        .map(|at| Color::from_unit((*at + 0.5).extend(1.0)))
        .collect();
    let ball = ball
        .clone()
        .with_colors(colors)
        .unwrap()
        .with_lightmap_uvs(ball.uvs().to_vec())
        .unwrap();
    let mut model = Model::from_mesh(&ball).unwrap().0;
    let pole = model.vertices_of(&model.element_near(Element::Vertex, Vec3::Z));
    model.move_vertices(&pole, Affine3A::from_translation(Vec3::Z));
    let lower = |mesh: &TriMesh| {
        let used = mesh
            .triangles()
            .as_flattened()
            .iter()
            .map(|&index| index as usize);
        BTreeSet::from_iter(
            used.filter(|&index| mesh.positions()[index].z < 0.3)
                .map(|index| {
                    let shading = (mesh.normals()[index] + 0.0, mesh.colors()[index]);
                    format!(
                        "{:?} {} {} {shading:?}",
                        mesh.positions()[index] + 0.0,
                        mesh.uvs()[index],
                        mesh.lightmap_uvs()[index]
                    )
                }),
        )
    };
    let moved = model.to_mesh().unwrap().0;
    assert_eq!(
        (moved.bounds().max.z, moved.triangles().len()),
        (1.5, ball.triangles().len())
    );
    assert_eq!(lower(&moved), lower(&ball));
}

#[test]
fn an_open_mesh_is_refused_with_the_reason() {
    let mut open = cube();
    open.delete(&Elements::Faces(face_near(&open, [1.0, 1.0, 2.0])));
    let message = cube()
        .combined(Boolean::Union, &open)
        .unwrap_err()
        .to_string();
    assert!(
        message.starts_with("it is not closed: 4 of its edges are open")
            && message.ends_with("2.000)"),
        "{message}"
    );
}

#[test]
fn a_flush_doorway_leaves_no_film_however_its_wall_is_turned() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let place =
            Affine3A::from_rotation_translation(any_turn(rng), Vec3::splat(rng.f32() * 100.0));
        let (wall, door) = (
            block([0.0; 3], [4.0, 0.25, 3.0]),
            block([1.0, 0.0, 0.0], [2.0, 0.25, 2.0]),
        );
        let turn = Affine3A::from_quat(any_turn(rng));
        let pairs = [
            (
                wall.clone(),
                door.clone().transformed(place).transformed(place.inverse()),
            ),
            (wall.transformed(turn), door.transformed(turn)),
        ];
        for (wall, door) in pairs {
            let (volume, area) = measure(&wall.combined(Boolean::Subtract, &door).unwrap());
            assert!(
                (volume - 2.5).abs() < 1e-3 && (area - 24.5).abs() < 1e-2,
                "seed {seed}: {volume} {area}"
            );
        }
    }
}

fn any_turn(rng: &mut Rng) -> Quat {
    Quat::from_euler(
        EulerRot::XYZ,
        rng.f32() * 6.0,
        rng.f32() * 6.0,
        rng.f32() * 6.0,
    )
}

fn on_grid(rng: &mut Rng, halves: std::ops::Range<u8>) -> Vec3 {
    Vec3::from_array([0; 3].map(|_| f32::from(rng.u8(halves.clone())) * 0.5))
}

fn any_shape(rng: &mut Rng) -> Model {
    let size = on_grid(rng, 2..6);
    let solid = |solid| {
        Model::from_solid(solid)
            .0
            .transformed(Affine3A::from_scale(size) * Affine3A::from_translation(Vec3::splat(0.5)))
    };
    match rng.u8(..7) {
        0 => Shape::Stairs(rng.u32(1..6)).model(size).unwrap(),
        1 => Shape::Arch(0.25).model(size).unwrap(),
        2 => Shape::Archway.model(size).unwrap(),
        3 => solid(Solid::Ramp),
        4 => solid(Solid::Cylinder),
        _ => Shape::Box.model(size).unwrap(),
    }
}

/// The volume that two closed meshes share. Each is a signed sum of the tetrahedra from a point to
/// its triangles, so this is the sum over all pairs of what two convex solids share.
fn shared_volume(a: &Model, b: &Model) -> f64 {
    use glam::DVec3;
    type Tetrahedron = (f64, Vec<Vec<DVec3>>, Aabb);
    let tetrahedra = |model: &Model, apex: DVec3| {
        let mesh = model.to_mesh().unwrap().0;
        Vec::from_iter(
            (0..mesh.triangles().len() as u32).map(|triangle| -> Tetrahedron {
                let [a, b, c] = mesh.corners(triangle).map(|at| at.as_dvec3());
                let sign = (a - apex).dot((b - apex).cross(c - apex)).signum();
                let (b, c) = if sign > 0.0 { (b, c) } else { (c, b) };
                let faces = vec![
                    vec![a, b, c],
                    vec![b, a, apex],
                    vec![c, b, apex],
                    vec![a, c, apex],
                ];
                (
                    sign,
                    faces,
                    Aabb::from_points([a, b, c, apex].map(|at| at.as_vec3())),
                )
            }),
        )
    };
    let clip = |faces: &[Vec<DVec3>], by: &[Vec<DVec3>]| {
        let clipped = faces.iter().map(|face| {
            by.iter().fold(face.clone(), |polygon, plane| {
                let normal = (plane[1] - plane[0]).cross(plane[2] - plane[0]);
                let mut kept = Vec::new();
                for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                    let [start, end] = [from, to].map(|at| (at - plane[0]).dot(normal));
                    kept.extend((start <= 0.0).then_some(from));
                    kept.extend(
                        ((start <= 0.0) != (end <= 0.0))
                            .then(|| from.lerp(to, start / (start - end))),
                    );
                }
                kept
            })
        });
        let cone = |polygon: Vec<DVec3>| {
            polygon
                .windows(2)
                .map(|ends| polygon[0].dot(ends[0].cross(ends[1])) / 6.0)
                .sum::<f64>()
        };
        clipped.map(cone).sum::<f64>()
    };
    // A shift far below the tolerance keeps any two faces from being in one plane.
    let shift = DVec3::new(1.3e-8, 2.9e-8, 1.7e-8);
    let apex =
        |model: &Model, off| model.bounds().centre().as_dvec3() + DVec3::new(0.0137, 0.0291, off);
    let (first, mut second) = (
        tetrahedra(a, apex(a, 0.0173)),
        tetrahedra(b, apex(b, -0.0419)),
    );
    second
        .iter_mut()
        .flat_map(|it| it.1.iter_mut().flatten())
        .for_each(|at| *at += shift);
    let pairs = first
        .iter()
        .flat_map(|a| second.iter().map(move |b| (a, b)));
    let near = pairs.filter(|(a, b)| !a.2.intersection(b.2).is_empty());
    near.map(|(a, b)| a.0 * b.0 * (clip(&a.1, &b.1) + clip(&b.1, &a.1)))
        .sum()
}

#[test]
fn booleans_of_a_thousand_pairs_are_closed_and_have_the_right_volume() {
    let (mut coplanar, mut worst) = (0, 0.0_f64);
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let (a, b) = (any_shape(rng), any_shape(rng));
        let turn = match seed % 4 {
            0 => any_turn(rng),
            1 => Quat::from_rotation_z(rng.f32()),
            _ => Quat::IDENTITY,
        };
        let b = b.transformed(Affine3A::from_rotation_translation(
            turn,
            on_grid(rng, 0..3),
        ));
        let together = Affine3A::from_quat(if seed % 4 == 2 {
            any_turn(rng)
        } else {
            Quat::IDENTITY
        });
        let sides = |model: &Model| [model.bounds().min, model.bounds().max];
        coplanar += usize::from(
            sides(&a)
                .iter()
                .any(|a| sides(&b).iter().any(|b| a.cmpeq(*b).any())),
        );
        let (whole_a, whole_b, shared) = (measure(&a).0, measure(&b).0, shared_volume(&a, &b));
        let [a, b] = [a, b].map(|model| saved(&model.transformed(together)));
        for (boolean, expected) in [
            (Boolean::Union, whole_a + whole_b - shared),
            (Boolean::Subtract, whole_a - shared),
            (Boolean::Intersect, shared),
        ] {
            let volume = match a.combined(boolean, &b) {
                Err(ModelError::NothingLeft) => 0.0,
                result => measure(&saved(&result.unwrap())).0,
            };
            let error = (volume - expected).abs() / (whole_a + whole_b);
            assert!(
                error < 1e-4,
                "seed {seed}, {boolean:?}: {volume} is not {expected}"
            );
            worst = worst.max(error);
        }
    }
    println!("{coplanar} pairs had faces in one plane, and the worst error was {worst:.1e}");
    assert!(coplanar > 400);
}

#[test]
fn long_runs_of_operations_and_cuts_leave_a_solid_closed() {
    let (mut done, mut refused) = (0, 0);
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut model = any_shape(rng);
        for _ in 0..6 {
            let mut next = saved(&model);
            let faces = BTreeSet::from([rng.u32(..next.faces().len() as u32)]);
            let offset = Affine3A::from_translation(on_grid(rng, 0..3) - 0.5);
            let result = match rng.u8(..7) {
                0 => {
                    next.extrude(&faces, f32::from(rng.i8(1..4)) * 0.25);
                    Ok(())
                }
                1 => next.inset(&faces, 0.05),
                2 => next.bevel(&Elements::Faces(faces), 0.02).map(drop),
                3 => next
                    .cut(
                        &all_faces(&next),
                        next.bounds().centre(),
                        any_turn(rng) * Vec3::X,
                    )
                    .map(drop),
                4 => {
                    next.move_vertices(&next.vertices_of(&Elements::Faces(faces)), offset);
                    Ok(())
                }
                kind => {
                    let boolean = if kind == 5 {
                        Boolean::Union
                    } else {
                        Boolean::Subtract
                    };
                    next.combined(boolean, &any_shape(rng).transformed(offset))
                        .map(|result| next = result)
                }
            };
            match result.and_then(|()| next.to_mesh()) {
                Ok(_) => {
                    measure(&next);
                    (model, done) = (next, done + 1);
                }
                Err(ModelError::Open { .. } | ModelError::Library(_)) => panic!("seed {seed}"),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(done > 4 * refused, "{done} and {refused}");
}
