//! Documents that use what is hardest to put in glTF.

use std::{path::Path, sync::Arc};

use glam::{Quat, Vec3, Vec4, vec2, vec3};
use maquette_geom::{Alpha, Color, Sampling, Solid, Transform, TriMesh, Wrap};
use maquette_interchange::READER;
use maquette_scene::*;

use super::file::{File, addresses, picture};

pub fn build(name: &str, fill: impl FnOnce(&mut Transaction)) -> Document {
    let fill = |tx: &mut Transaction| {
        fill(tx);
        Ok::<_, EditError>(())
    };
    Document::build(Workspace::Level, name, &mut Ids::seeded(2), fill).unwrap()
}

pub fn add(tx: &mut Transaction, parent: NodeId, name: &str, kind: Kind, at: Vec3) -> NodeId {
    let node = Node::new(name, kind).with_transform(Transform::at(at));
    tx.insert(Position::LastIn(parent), node).unwrap()
}

pub fn cube() -> Kind {
    Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Cube)))
}

pub fn edit(document: &mut Document, name: &str, change: impl FnOnce(&mut Node)) {
    let address = addresses(document, name).remove(0);
    document.alter(|tx| tx.edit(&address, change)).unwrap();
}

/// Rigid parts on limited joints, posed, with a socket and a clip.
pub fn puppet() -> Document {
    let mut puppet = build("Puppet", |tx| {
        let joint = |kind, at| {
            Kind::Joint(Box::new(Joint {
                axis: vec3(1.0, 0.2, 0.1),
                secondary_axis: Vec3::Z,
                hinge: [-0.1, 1.3],
                swing: 0.7,
                stiffness: 40.0,
                damping: 0.3,
                ..Joint::resting_at(kind, Transform::at(at))
            }))
        };
        let mut parent = NodeId::ROOT;
        for (name, kind) in [
            ("hip", JointKind::Free),
            ("shoulder", JointKind::Ball),
            ("elbow", JointKind::Hinge),
        ] {
            let at = vec3(0.2, 0.4, 1.0);
            parent = add(tx, parent, name, joint(kind, at), at);
            add(tx, parent, &format!("{name} part"), cube(), Vec3::Z * 0.5);
        }
        let socket = Anchor {
            role: Role::Socket,
            hands: Hands::Left,
            z_offset: -3,
        };
        add(tx, parent, "hand", Kind::Anchor(socket), Vec3::Z);
        let track = |channel, easing, times: &[f32], values: &[Vec4]| {
            Track::from_lists(parent.into(), channel, easing, times, values).unwrap()
        };
        let turns = [0.0, 1.0, 0.5, 3.0].map(|angle| Quat::from_rotation_x(angle).into());
        let tracks = vec![
            track(
                Channel::Rotation,
                Easing::Linear,
                &[0.0, 1.0, 1.0, 2.0],
                &turns,
            ),
            track(
                Channel::Scale,
                Easing::Cubic,
                &[0.0],
                &[Vec4::ZERO, Vec3::ONE.extend(0.0), Vec4::ZERO],
            ),
        ];
        tx.add_resource(Clip::new("wave", tracks).into());
    });
    edit(&mut puppet, "shoulder", |node| {
        node.transform.rotation = Quat::from_rotation_y(0.5)
    });
    puppet
}

/// A skinned triangle under a group, bent away from the pose in which it was bound.
pub fn posed_skin() -> Document {
    let mut document = File::character().load().document;
    let [mesh, hip] = ["a", "hip"].map(|name| addresses(&document, name)[0].outermost());
    document.alter(|tx| {
        let body = add(tx, NodeId::ROOT, "body", Kind::Group, Vec3::X);
        tx.relocate(mesh, Position::LastIn(body)).unwrap();
        tx.relocate(hip, Position::LastIn(body)).unwrap();
    });
    edit(&mut document, "knee", |node| {
        node.transform.rotation = Quat::from_rotation_x(0.8)
    });
    document
}

/// A skin whose bones have nothing above them both.
pub fn scattered_skin() -> Document {
    let mut document = File::character().load().document;
    let knee = addresses(&document, "knee")[0].outermost();
    document
        .alter(|tx| tx.relocate(knee, Position::LastIn(NodeId::ROOT)))
        .unwrap();
    document
}

/// Two instances of a file, each with one bone in a pose of its own. The second holds a cube by it.
pub fn two_instances(path: &Path, bone: &str) -> Document {
    build("Level", |tx| {
        let prefab = tx.add_resource(Resource::Prefab(READER.prefab(path, None).unwrap()));
        for (name, x) in [("first", -50.0), ("second", 50.0)] {
            let id = add(
                tx,
                NodeId::ROOT,
                name,
                Kind::Instance(Instance::new(prefab)),
                Vec3::X * x,
            );
            tx.edit(&id.into(), |node| {
                node.transform.rotation = Quat::from_rotation_z(x)
            })
            .unwrap();
        }
        let bones = addresses(tx, bone);
        for (bone, angle) in bones.iter().zip([0.6, -0.9]) {
            tx.edit(bone, |node| {
                node.transform.rotation *= Quat::from_rotation_z(angle)
            })
            .unwrap();
        }
        let held = add(tx, NodeId::ROOT, "held", cube(), vec3(50.0, 0.0, 80.0));
        tx.hang(held, &bones[1]).unwrap();
    })
}

/// A triangle with vertex colours and a TGA texture that has a hole.
pub fn painted() -> Document {
    build("Painted", |tx| {
        let image = embed_image("skin.tga", picture(image::ImageFormat::Tga).into());
        let material = Material {
            name: "paint".into(),
            color: Color::rgb(0x0A80F0),
            texture: Some(tx.add_resource(Resource::Image(image))),
            sampling: Sampling {
                minify: Default::default(),
                crisp: true,
                wrap: [Wrap::Mirror, Wrap::Clamp],
                alpha: Alpha::Cut(77),
            },
            emission: Color::rgb(0x402010),
            ..Material::plain("")
        };
        let uvs = vec![vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0)];
        let mesh =
            TriMesh::new(Vec3::AXES.into(), Vec3::AXES.into(), uvs, vec![[0, 1, 2]]).unwrap();
        let mesh = mesh
            .with_colors([0x010203, 0xFF8000, 0x123456].map(Color::rgb).into())
            .unwrap();
        let geometry = tx.add_resource(Resource::Geometry(Arc::new(mesh)));
        let mesh = Mesh {
            material: Some(tx.add_resource(Resource::Material(material))),
            ..Mesh::new(MeshSource::Geometry(geometry))
        };
        add(tx, NodeId::ROOT, "a", Kind::Mesh(mesh), Vec3::ONE);
    })
}

/// A flat shape and a thick one, both stretched, turned and mirrored.
pub fn shapes() -> Document {
    build("Shapes", |tx| {
        for (name, thickness) in [("flat", 0.0), ("thick", 0.3)] {
            let outline = Outline::Rectangle {
                size: vec2(2.0, 1.0),
                corner_radius: 0.0,
            };
            let shape = Shape {
                thickness,
                stroke: None,
                fill: Some(Color::WHITE),
                ..Shape::new(outline)
            };
            let transform = Transform {
                translation: vec3(thickness, 2.0, 3.0),
                rotation: Quat::from_rotation_x(0.4),
                scale: vec3(2.0, -3.0, 5.0),
            };
            let node = Node::new(name, Kind::Shape(shape)).with_transform(transform);
            tx.insert(Position::LastIn(NodeId::ROOT), node).unwrap();
        }
    })
}
