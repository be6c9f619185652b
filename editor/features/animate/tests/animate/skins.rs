//! Binding meshes, painting their weights, and bending them on the GPU.

use std::{sync::Arc, time::Duration};

use glam::{Vec3, vec2};
use maquette_animation::weights::share;
use maquette_draw::{
    Body, Clipped, Damage, Fonts, Frame, Item, Motion, Primitive, RenderScene, SceneView, Shading,
    ViewId,
};
use maquette_geom::{Color, Rect, Transform, TriMesh, Viewpoint};
use maquette_render::Renderer;
use maquette_scene::{
    Document, Drawable, EditError, Ids, Joint, JointKind, Kind, Mesh, MeshSource, Node, NodeId,
    Position, Resource, Transaction, Workspace,
};

use crate::harness::{Harness, assert_near};

/// Two upright tubes that almost touch, as legs do. Each is 2 m long, and has a knee half way up.
fn legs(has_normals: bool) -> Harness {
    let (around, along) = (12, 21);
    let (mut positions, mut normals, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    for x in [-0.21, 0.21] {
        let first = positions.len() as u32;
        for (ring, step) in (0..along).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
            let outwards =
                glam::Vec2::from_angle(std::f32::consts::TAU * step as f32 / around as f32)
                    .extend(0.0);
            positions.push(Vec3::new(x, 0.0, ring as f32 * 0.1) + outwards * 0.2);
            normals.extend(has_normals.then_some(outwards));
            let at = |ring: u32, step: u32| first + ring * around + step % around;
            if ring + 1 < along {
                triangles.push([at(ring, step), at(ring, step + 1), at(ring + 1, step + 1)]);
                triangles.push([at(ring, step), at(ring + 1, step + 1), at(ring + 1, step)]);
            }
        }
    }
    let build = |tx: &mut Transaction| {
        let mut add = |parent, name: &str, at: Vec3| {
            let joint = Joint::resting_at(JointKind::Free, Transform::at(at));
            tx.insert(
                Position::LastIn(parent),
                Node::new(name, Kind::Joint(Box::new(joint))).with_transform(Transform::at(at)),
            )
        };
        let root = add(NodeId::ROOT, "Root", Vec3::Z * 2.5)?;
        for (side, x) in [("L", -0.21), ("R", 0.21)] {
            let hip = add(root, &format!("Hip.{side}"), Vec3::new(x, 0.0, -0.5))?;
            let knee = add(hip, &format!("Knee.{side}"), Vec3::NEG_Z)?;
            add(knee, &format!("Foot.{side}"), Vec3::NEG_Z)?;
        }
        let geometry = tx.add_resource(Resource::Geometry(Arc::new(
            TriMesh::new(positions, normals, Vec::new(), triangles).unwrap(),
        )));
        tx.insert(
            Position::LastIn(NodeId::ROOT),
            Node::new(
                "Legs",
                Kind::Mesh(Mesh::new(MeshSource::Geometry(geometry))),
            ),
        )?;
        Ok::<_, EditError>(())
    };
    let mut app = Harness::new();
    app.editor.open_document(
        Document::build(Workspace::Character, "Legs", &mut Ids::seeded(1), build).unwrap(),
    );
    app.run("clip.create", "\"Kick\"").unwrap();
    app.select(&["Legs"]);
    app.click("Bind to Skeleton");
    app
}

fn shown(app: &Harness) -> Arc<TriMesh> {
    let Some(Drawable::Mesh { mesh, .. }) = &app.node("Legs").drawable else {
        panic!()
    };
    mesh.clone()
}

/// The share that a joint has in the vertex nearest to a point.
fn weight(app: &Harness, joint: &str, point: Vec3) -> f32 {
    let (graph, mesh) = (app.graph(), shown(app));
    let bones = graph.bones(graph.find(&app.node("Legs").address).unwrap());
    let bone = bones
        .iter()
        .position(|bone| *bone == app.node(joint).address)
        .unwrap();
    let vertices = mesh.positions().iter().zip(mesh.influences());
    share(
        vertices
            .min_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point)))
            .unwrap()
            .1,
        bone as u16,
    )
}

#[test]
fn automatic_weights_blend_at_the_knee_and_stay_off_the_other_leg() {
    let mut app = legs(true);
    assert_near(app.bounds("Legs").size(), [0.82, 0.4, 2.0]);
    let inside_of_left = |height| Vec3::new(-0.01, 0.0, height);
    assert!(weight(&app, "Knee.L", inside_of_left(0.5)) > 0.85);
    assert!((0.3..0.7).contains(&weight(&app, "Knee.L", inside_of_left(1.0))));
    assert!(weight(&app, "Hip.L", inside_of_left(1.5)) > 0.85);
    assert_eq!(weight(&app, "Knee.R", inside_of_left(0.5)), 0.0);

    app.select(&["Knee.L"]);
    app.set_at(1.0, "rotation.x", 90.0);
    assert!(app.bounds("Legs").max.y > 0.95);
    app.keys("Ctrl+Z Ctrl+Z");
    assert!(!app.node("Legs").is_skinned());
}

#[test]
fn a_stroke_paints_the_selected_joint_in_one_step_and_ctrl_takes_away() {
    let mut app = legs(true);
    app.click("Paint Weights");
    app.select(&["Foot.R"]);
    let (point, steps) = (Vec3::new(0.21, 0.2, 1.5), app.steps());
    let stroke = |app: &mut Harness| {
        app.pull_from(app.pixel(point) - vec2(0.0, 24.0), vec2(0.0, 48.0));
        app.release();
    };
    stroke(&mut app);
    let painted = weight(&app, "Foot.R", point);
    assert!(painted > 0.2, "{painted}");
    assert_eq!(app.steps(), steps + 1);
    assert!(
        shown(&app)
            .influences()
            .iter()
            .all(|it| (it.weights.iter().sum::<f32>() - 1.0).abs() < 1e-5)
    );
    app.hold("Ctrl").unwrap();
    stroke(&mut app);
    assert!(weight(&app, "Foot.R", point) < 0.8 * painted);
}

#[test]
fn playing_a_skin_uploads_no_geometry() {
    let (mut app, mut renderer) = (legs(true), Renderer::headless().unwrap());
    app.select(&["Knee.L"]);
    app.set_at(1.0, "rotation.x", 90.0);
    app.command("clip.play");
    let mut frame = || {
        app.wait(Duration::from_millis(50));
        renderer.render(&app.editor.frame()).unwrap()
    };
    assert!(frame().geometry_bytes > 0);
    for stats in [frame(), frame(), frame()] {
        assert!(
            stats.scene_pixels > 0 && stats.geometry_bytes == 0,
            "{stats:?}"
        );
    }
}

#[test]
fn the_gpu_bends_a_skin_as_the_cpu_does() {
    let mut renderer = Renderer::headless().unwrap();
    for has_normals in [true, false] {
        let mut app = legs(has_normals);
        app.select(&["Knee.L"]);
        app.set_at(1.0, "rotation.x", 70.0);
        let rect = Rect::new(glam::Vec2::ZERO, glam::Vec2::splat(200.0));
        let viewpoint = Viewpoint::new(*app.editor.viewpoint().unwrap().camera(), rect);
        // A clone does not know how it was bent, and so is sent as it is.
        let [by_gpu, by_cpu] = [shown(&app), Arc::new(TriMesh::clone(&shown(&app)))].map(|mesh| {
            let (mut scene, id) = (RenderScene::default(), ViewId(0));
            let body = Body::Mesh {
                mesh,
                color: Color::WHITE,
                texture: None,
            };
            scene.update([(
                0,
                Some(Item {
                    body,
                    world_from_local: glam::Affine3A::IDENTITY,
                    rank: 0,
                }),
            )]);
            let view = SceneView {
                id,
                viewpoint,
                render_scene: &scene,
                background: Color::BLACK,
                grid: None,
                motion: Motion::Still,
                shading: Shading::Textured,
                edges: false,
            };
            let list = &[Clipped {
                clip: rect,
                primitive: Primitive::View { rect, id },
            }];
            renderer
                .render(&Frame {
                    size: rect.size().as_uvec2(),
                    list,
                    damage: &Damage::default(),
                    views: vec![view],
                    fonts: &Fonts::default(),
                })
                .unwrap();
            renderer.read_pixels().unwrap()
        });
        let differing = by_gpu
            .rgba()
            .iter()
            .zip(by_cpu.rgba())
            .filter(|(a, b)| a.abs_diff(**b) > 2)
            .count();
        assert!(
            by_gpu
                .rgba()
                .iter()
                .filter(|&&level| (60..255).contains(&level))
                .count()
                > 3000
        );
        assert!(differing < 12, "{differing}");
    }
}
