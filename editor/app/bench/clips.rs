//! The cases that animate.

use std::{f32::consts::TAU, sync::Arc, time::Duration};

use glam::{Affine3A, Quat, Vec2, Vec3};
use maquette_geom::{Influence, Transform, TriMesh};
use maquette_scene::{
    Bone, Channel, Clip, Document, Easing, EditError, Ids, Joint, JointKind, Key, Kind, Mesh,
    MeshSource, Node, NodeId, Position, Resource, Skin, Track, Transaction, Workspace,
};
use maquette_shell::{DriverError, HeadlessDriver};
use maquette_ui::{Button, Event};

use super::trial::Trial;

const JOINTS: u32 = 20;
const BONE: f32 = 0.1;
/// The vertices around the tail.
const AROUND: u32 = 50;

/// Drags one key of a clip that has so many, with the whole clip in view.
pub fn drag_key(driver: &mut HeadlessDriver, keys: u32) -> Result<Trial, DriverError> {
    open(driver, 2000, keys)?;
    driver.run("select.named", r#"["Joint 0"]"#)?;
    let middle = keys / JOINTS / 2;
    driver.run("clip.go_to", &format!("{:?}", middle as f32 / 30.0))?;
    let from = driver.hover(&format!("Joint 0 at {middle}"))?;
    driver.send(Event::ButtonPressed(Button::Left));
    // Each place is on another frame of either clip, so every move changes the keys.
    let way = move |frame: usize| from + Vec2::X * 30.0 * (1 + frame % 4) as f32;
    Ok(Trial::Frames(Box::new(move |frame| {
        vec![Event::PointerMoved(way(frame))]
    })))
}

/// Plays a skin that has so many vertices, by dragging the playhead a frame at a time.
pub fn play_skin(driver: &mut HeadlessDriver, vertices: u32) -> Result<Trial, DriverError> {
    open(driver, vertices, 1000)?;
    let frames: Vec<_> = (0..40)
        .map(|frame| driver.hover(&format!("Frame {frame}")))
        .collect::<Result<_, _>>()?;
    driver.send(Event::ButtonPressed(Button::Left));
    Ok(Trial::Frames(Box::new(move |frame| {
        vec![Event::PointerMoved(frames[frame % frames.len()])]
    })))
}

fn open(driver: &mut HeadlessDriver, vertices: u32, keys: u32) -> Result<(), DriverError> {
    let document = Document::build(Workspace::Character, "Tail", &mut Ids::seeded(1), |tx| {
        add_tail(tx, vertices, keys)
    });
    driver
        .editor
        .open_document(document.map_err(|error| error.to_string())?);
    driver.run("mode.animate", "")?;
    driver.wait(Duration::from_secs(1));
    Ok(())
}

/// A tube over a chain of joints, with a clip that waves it and has a key on every frame.
fn add_tail(tx: &mut Transaction, vertices: u32, keys: u32) -> Result<(), EditError> {
    let (mut parent, mut bones, mut tracks) = (NodeId::ROOT, Vec::new(), Vec::new());
    for number in 0..JOINTS {
        let place = Transform::at(Vec3::Z * BONE * number.min(1) as f32);
        let joint = Kind::Joint(Box::new(Joint::resting_at(JointKind::Ball, place)));
        parent = tx.insert(
            Position::LastIn(parent),
            Node::new(format!("Joint {number}"), joint).with_transform(place),
        )?;
        bones.push(Bone {
            node: parent,
            bone_from_mesh: Affine3A::from_translation(Vec3::NEG_Z * BONE * number as f32),
        });
        let key = |frame: u32| {
            let turn =
                Quat::from_rotation_y(0.08 * (0.4 * frame as f32 - 0.5 * number as f32).sin());
            Key::new(frame as f32 / 30.0, turn.into(), Easing::Bezier)
        };
        tracks.push(Track::new(
            parent.into(),
            Channel::Rotation,
            (0..keys / JOINTS).map(key),
        ));
    }
    tx.add_resource(Clip::new("Wave", tracks).into());
    let geometry = tx.add_resource(Resource::Geometry(Arc::new(tube(vertices / AROUND))));
    let skin = Some(tx.add_resource(Resource::Skin(Arc::new(Skin { bones }))));
    let mesh = Mesh {
        skin,
        ..Mesh::new(MeshSource::Geometry(geometry))
    };
    tx.insert(
        Position::LastIn(NodeId::ROOT),
        Node::new("Skin", Kind::Mesh(mesh)),
    )
    .map(drop)
}

fn tube(rings: u32) -> TriMesh {
    let (mut positions, mut normals, mut influences, mut triangles) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (ring, step) in (0..rings).flat_map(|ring| (0..AROUND).map(move |step| (ring, step))) {
        let along = (JOINTS - 1) as f32 * ring as f32 / rings as f32;
        let outwards = Vec2::from_angle(TAU * step as f32 / AROUND as f32).extend(0.0);
        positions.push(outwards * 0.15 + Vec3::Z * BONE * along);
        normals.push(outwards);
        influences.push(Influence {
            bones: [along as u16, along as u16 + 1, 0, 0],
            weights: [1.0 - along.fract(), along.fract(), 0.0, 0.0],
        });
        let at = |up: u32, on: u32| (ring + up) * AROUND + (step + on) % AROUND;
        triangles.extend(
            [
                [at(0, 0), at(0, 1), at(1, 1)],
                [at(0, 0), at(1, 1), at(1, 0)],
            ]
            .into_iter()
            .filter(|_| ring + 1 < rings),
        );
    }
    let tube = TriMesh::new(positions, normals, Vec::new(), triangles)
        .and_then(|tube| tube.with_influences(influences));
    tube.expect("the tube's numbers are finite")
}
