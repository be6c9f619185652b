//! Properties that hold after any sequence of edits. Each seed is one sequence.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, vec2};
use maquette_geom::{Camera, Color, Path, Rect, Solid, Transform, Viewpoint};

use super::rigs;
use crate::*;

struct Trial {
    rng: Rng,
    ids: Ids,
    history: History,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let history = History::new(Document::new(Workspace::Level, "Random"));
        Self {
            rng: Rng::with_seed(seed),
            ids: Ids::seeded(seed),
            history,
        }
    }

    /// One to three edits as one step. Those that are refused are part of the test.
    fn step(&mut self) {
        for _ in 0..self.rng.usize(1..4) {
            _ = self
                .history
                .edit(&mut self.ids, |tx| random_edit(&mut self.rng, tx));
        }
        self.history
            .commit("Step", Selection::default(), Selection::default());
    }

    fn document(&self) -> &Document {
        self.history.document()
    }
}

fn random_edit(rng: &mut Rng, tx: &mut Transaction) -> Result<(), EditError> {
    let nodes = Vec::from_iter(tx.subtree(NodeId::ROOT));
    let (target, other) = (
        nodes[rng.usize(..nodes.len())],
        nodes[rng.usize(..nodes.len())],
    );
    let positions = [
        Position::FirstIn,
        Position::LastIn,
        Position::Before,
        Position::After,
    ];
    let position = positions[rng.usize(..4)](other);
    let shown = Vec::from_iter(
        Graph::new(tx)
            .iter()
            .map(|(_, placed)| placed.address.clone()),
    );
    let part = rng.choice(shown).unwrap_or(Address::root());
    match rng.u8(..19) {
        12 => tx.hang(target, &part),
        13 => tx.unpack(&[target]),
        14 => tx.revert(&part),
        15 => tx.place(&part, random_transform(rng).to_affine()),
        16 => tx.rigging(|tx| tx.place(&part, random_transform(rng).to_affine())),
        17 => tx.set_rest_pose(&part),
        18 => tx.set_field(
            &part,
            "joint",
            &Value::Text(rng.choice(JointKind::ALL).unwrap().name().into()),
        ),
        0..4 => {
            let node = Node::new("Naïve \"name\"\n", random_kind(rng, tx));
            tx.insert(position, node.with_transform(random_transform(rng)))
                .map(drop)
        }
        4 => tx.remove(target),
        5 | 6 => tx.relocate(target, position),
        7 if nodes.len() < 60 => tx.duplicate(&[target]).map(drop),
        8 => tx.edit(&target.into(), |node| node.visible ^= true),
        9 => tx.edit(&target.into(), |node| {
            node.opacity = rng.f32();
            node.fields
                .insert("weight".into(), Value::Number(rng.f64()));
        }),
        10 => {
            let material = tx
                .resources()
                .find(|(_, found)| matches!(found, Resource::Material(_)));
            let id = material.ok_or(EditError::Gone)?.0;
            tx.set_resource(id, random_material(rng));
            Ok(())
        }
        _ => tx.place(&target.into(), random_transform(rng).to_affine()),
    }
}

fn random_kind(rng: &mut Rng, tx: &mut Transaction) -> Kind {
    let size = vec2(rng.f32(), rng.f32()) + 0.1;
    let shape = |outline| Kind::Shape(Shape::new(outline));
    match rng.u8(..9) {
        6 => Kind::Joint(Box::new(Joint {
            hinge: [-0.2, 1.0],
            swing: 0.5,
            ..Joint::resting_at(rng.choice(JointKind::ALL).unwrap(), random_transform(rng))
        })),
        7 => Kind::Instance(Instance::new(tx.add_resource(Resource::Prefab(
            Linked::new("/tail.character".into(), Ok::<_, String>(rigs::tail())),
        )))),
        0 => Kind::Group,
        1 => shape(Outline::Ellipse { size }),
        2 => shape(Outline::Rectangle {
            size,
            corner_radius: 0.05,
        }),
        3 => shape(Path::polyline([Vec2::ZERO, size, size.perp()]).into()),
        4 => Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Ramp))),
        _ => {
            let geometry = tx.add_resource(Resource::Geometry(Arc::clone(Solid::Cube.mesh())));
            let material = Some(tx.add_resource(random_material(rng)));
            Kind::Mesh(Mesh {
                material,
                ..Mesh::new(MeshSource::Geometry(geometry))
            })
        }
    }
}

fn random_material(rng: &mut Rng) -> Resource {
    Resource::Material(Material {
        color: Color::rgb(rng.u32(..)),
        ..Material::plain("Paint")
    })
}

fn random_transform(rng: &mut Rng) -> Transform {
    let mut vector = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
    let (translation, angles, stretch) = (vector() * 2.0, vector() * 3.0, vector());
    let rotation = Quat::from_euler(EulerRot::ZYX, angles.x, angles.y, angles.z);
    Transform {
        translation,
        rotation,
        scale: stretch * 0.7 + stretch.signum() * 0.6,
    }
}

#[test]
fn undoing_and_redoing_everything_passes_through_every_state() {
    for seed in 0..20 {
        let mut trial = Trial::new(seed);
        let mut states = vec![trial.document().clone()];
        for _ in 0..60 {
            trial.step();
            states.resize(trial.history.position() + 1, trial.document().clone());
        }
        for position in (0..states.len()).rev().chain(0..states.len()) {
            trial.history.go_to(position);
            assert!(
                *trial.document() == states[position],
                "seed {seed}, step {position}"
            );
        }
    }
}

#[test]
fn saving_and_loading_keeps_every_node_and_every_byte() {
    for seed in 0..20 {
        let mut trial = Trial::new(seed);
        (0..60).for_each(|_| trial.step());
        let text = to_text(trial.document(), None);
        let reader = Reader {
            foreign: &|_: &std::path::Path| Some(Ok(rigs::tail())),
        };
        let loaded = reader
            .parse(&text, "/test.level".as_ref(), &Progress::default())
            .unwrap();

        assert_eq!(to_text(&loaded, None), text, "seed {seed}");
        assert_eq!(
            summary(&Graph::new(&loaded)),
            summary(&Graph::new(trial.document()))
        );
    }
}

fn summary(graph: &Graph) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let describe = |(_, placed): (Slot, &Placed)| {
        let inherited = (placed.world_from_node, placed.visible, placed.opacity);
        (
            placed.address.clone(),
            placed.node.clone(),
            inherited,
            placed.drawable.clone(),
        )
    };
    graph.iter().map(describe).collect()
}

#[test]
fn an_updated_graph_equals_one_built_afresh_and_every_joint_is_within_its_limits() {
    for seed in 0..20 {
        let mut trial = Trial::new(seed);
        let mut graph = Graph::new(trial.document());
        for _ in 0..80 {
            match trial.rng.u8(..5) {
                0 => {
                    _ = trial
                        .history
                        .go_to(trial.history.position().saturating_sub(3))
                }
                _ => trial.step(),
            }
            let changes = trial.history.take_changes();
            graph.update(trial.document(), &changes);

            let fresh = Graph::new(trial.document());
            assert_eq!(summary(&graph), summary(&fresh), "seed {seed}");
            assert_eq!(graph.bounds(), fresh.bounds(), "seed {seed}");
            for (_, Placed { node, .. }) in graph.iter() {
                assert!(
                    node.joint()
                        .is_none_or(|joint| joint.clamp(node.transform) == node.transform),
                    "seed {seed}: {node:?}"
                );
            }
            assert!(
                graph
                    .iter()
                    .map(|(_, placed)| placed.rank)
                    .is_sorted_by(|a, b| a < b)
            );
        }
    }
}

#[test]
fn picking_finds_what_testing_every_node_finds() {
    let rect = Rect::new(Vec2::ZERO, Vec2::splat(200.0));
    let mut hits = 0;
    for seed in 0..25 {
        let mut trial = Trial::new(seed);
        (0..50).for_each(|_| trial.step());
        let graph = Graph::new(trial.document());
        for view in [Camera::PLAN, Camera::THREE_QUARTER].map(|camera| Viewpoint::new(camera, rect))
        {
            for _ in 0..100 {
                let pixel = vec2(trial.rng.f32(), trial.rng.f32()) * 200.0;
                let every = graph
                    .iter()
                    .filter_map(|(slot, _)| graph.hit(slot, &view, pixel, 3.0));
                let mut slow = Vec::from_iter(every.map(|hit| hit.slot));
                let mut fast =
                    Vec::from_iter(graph.pick(&view, pixel, 3.0).iter().map(|hit| hit.slot));
                slow.sort();
                fast.sort();
                hits += fast.len();
                assert_eq!(fast, slow, "seed {seed}");
            }
        }
    }
    assert!(hits > 100);
}

#[test]
fn a_node_looks_the_same_under_any_new_parent() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..50 {
        let mut corners = Vec::new();
        Document::build(Workspace::Level, "", &mut Ids::seeded(1), |tx| {
            let mut add = |parent, kind| {
                let node = Node::new("", kind).with_transform(random_transform(&mut rng));
                tx.insert(Position::LastIn(parent), node)
            };
            let (from, to) = (
                add(NodeId::ROOT, Kind::Group)?,
                add(NodeId::ROOT, Kind::Group)?,
            );
            let moved = add(from, Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Ramp))))?;
            add(
                moved,
                Kind::Shape(Shape::new(Outline::Ellipse { size: Vec2::ONE })),
            )?;
            corners.push(world_points(tx));
            tx.relocate(moved, Position::LastIn(to))?;
            corners.push(world_points(tx));
            Ok::<_, EditError>(())
        })
        .unwrap();
        for (before, after) in corners[0].iter().zip(&corners[1]) {
            assert!(before.abs_diff_eq(*after, 1e-3), "{before} became {after}");
        }
    }
}

fn world_points(document: &Document) -> Vec<Vec3> {
    let graph = Graph::new(document);
    let points = |drawable: &Drawable| -> (Vec<Vec3>, Affine3A) {
        match drawable {
            Drawable::Terrain {
                landscape,
                world_from_local,
                ..
            } => (landscape.likeness().positions().to_vec(), *world_from_local),
            Drawable::Mesh {
                mesh,
                world_from_local,
                ..
            } => (mesh.positions().to_vec(), *world_from_local),
            Drawable::Path {
                geometry,
                world_from_local,
                ..
            } => (
                geometry
                    .path
                    .knots()
                    .map(|knot| knot.at.extend(0.0))
                    .collect(),
                *world_from_local,
            ),
            Drawable::Sprites {
                tile_sprites,
                world_from_local,
                ..
            } => (
                tile_sprites
                    .bounds()
                    .corners()
                    .map(|corner| corner.extend(0.0))
                    .into(),
                *world_from_local,
            ),
        }
    };
    (graph
        .iter()
        .filter_map(|(_, placed)| placed.drawable.as_ref())
        .map(points))
    .flat_map(|(points, world)| points.into_iter().map(move |at| world.transform_point3(at)))
    .collect()
}

#[test]
fn nodes_keep_their_order_when_the_gap_between_two_is_used_up() {
    let mut expected = Vec::new();
    let document = Document::build(Workspace::Prop, "", &mut Ids::seeded(1), |tx| {
        let first = tx.insert(Position::LastIn(NodeId::ROOT), Node::new("", Kind::Group))?;
        for _ in 0..200 {
            expected.push(tx.insert(Position::After(first), Node::new("", Kind::Group))?);
        }
        expected.push(first);
        Ok::<_, EditError>(())
    });
    assert_eq!(
        Vec::from_iter(document.unwrap().children(NodeId::ROOT).rev()),
        expected
    );
}
