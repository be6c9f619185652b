//! Edits of every kind, chosen by a seed.

use fastrand::Rng;
use glam::{IVec2, Quat, UVec2, Vec3};
use maquette_geom::{Color, Solid};
use maquette_scene::*;
use maquette_terrain::{Area, HeightField, Relief, Setup};

use super::*;

/// A level with one node of each kind that merges by parts.
pub fn varied_level() -> Document {
    let mut document = level(&["A", "B", "C"]);
    document.alter(|tx| {
        tx.add_resource(Resource::Material(Material::plain("Paint")));
        let (rng, root) = (&mut Rng::with_seed(1), Position::LastIn(NodeId::ROOT));
        for number in 0..6 {
            let kind = kind(number, rng, tx);
            tx.insert(root, Node::new("Thing", kind)).unwrap();
        }
    });
    document
}

pub fn random_edit(rng: &mut Rng, tx: &mut Transaction) -> Result<(), EditError> {
    let nodes = Vec::from_iter(tx.subtree(NodeId::ROOT));
    let [target, other] = [(); 2].map(|()| nodes[rng.usize(..nodes.len())]);
    let position = [
        Position::FirstIn,
        Position::LastIn,
        Position::Before,
        Position::After,
    ][rng.usize(..4)](other);
    let material = rng.choice(materials(tx));
    match rng.u8(..16) {
        0 | 1 => {
            let node = Node::new("New “one”\n", kind(rng.u8(..8), rng, tx));
            tx.insert(position, node).map(drop)
        }
        2 => tx.remove(target),
        3..6 => tx.relocate(target, position),
        6 | 7 => tx.edit(&target.into(), |node| {
            node.transform.translation = Vec3::new(rng.f32(), 0.0, -0.0);
            node.transform.rotation = Quat::from_rotation_x(rng.f32() * 4.0 - 2.0);
        }),
        8 => tx.edit(&target.into(), |node| match rng.u8(..4) {
            0 => node.visible ^= true,
            1 => node.name.push('!'),
            2 => _ = node.fields.remove("weight"),
            _ => {
                _ = node
                    .fields
                    .insert("weight".into(), Value::Number(rng.f64()))
            }
        }),
        9 => {
            let mut text = script(tx);
            let at = rng.usize(..=text.len());
            text.replace_range(
                at..(at + rng.usize(..3)).min(text.len()),
                ["x", "\n", "", "word "][rng.usize(..4)],
            );
            set_script(tx, &text);
            Ok(())
        }
        10 => {
            let (id, used) = (material.ok_or(EditError::Gone)?, |id| {
                nodes.iter().any(|&node| uses(tx, node, id))
            });
            match used(id) {
                true => tx.set_resource(
                    id,
                    Resource::Material(Material {
                        color: Color::rgb(rng.u32(..)),
                        ..Material::plain("Paint")
                    }),
                ),
                false => tx.remove_resource(id),
            }
            Ok(())
        }
        _ => tx.edit(&target.into(), |node| {
            change_kind(rng, material, &mut node.kind)
        }),
    }
}

fn uses(document: &Document, node: NodeId, resource: ResourceId) -> bool {
    let mut is_used = false;
    document
        .node(node)
        .unwrap()
        .kind
        .visit_resources(&mut |id| is_used |= id == resource);
    is_used
}

fn materials(document: &Document) -> Vec<ResourceId> {
    document
        .resources()
        .filter(|(_, resource)| matches!(resource, Resource::Material(_)))
        .map(|(id, _)| id)
        .collect()
}

fn kind(number: u8, rng: &mut Rng, tx: &mut Transaction) -> Kind {
    let new_material =
        |tx: &mut Transaction| tx.add_resource(Resource::Material(Material::plain("New")));
    match number {
        0 | 7 => Kind::Joint(Box::new(Joint {
            hinge: [-0.2, 1.0],
            kind: JointKind::Hinge,
            axis: Vec3::X,
            ..Joint::default()
        })),
        1 => {
            let geometry = tx.add_resource(Resource::Geometry(Arc::clone(Solid::Ramp.mesh())));
            let material = rng.choice(materials(tx)).or_else(|| Some(new_material(tx)));
            Kind::Mesh(Mesh {
                material,
                ..Mesh::new(MeshSource::Geometry(geometry))
            })
        }
        2 => {
            let image = tx.share_resource(Resource::Image(load_image(
                "sample:puzzle-tiles.png".as_ref(),
            )));
            let source = TileSource::Sheet {
                image,
                size: UVec2::splat(16),
                margin: 0,
                spacing: 0,
                transparent: None,
            };
            let mut layer = Tiles::new(UVec2::splat(16));
            layer
                .set(
                    IVec2::ZERO,
                    Some(Tile::new(
                        tx.add_resource(TileSet::new("Set", source).into()),
                        0,
                    )),
                )
                .unwrap();
            Kind::Tiles(layer)
        }
        3 => {
            let face = Face {
                corners: [0, 1, 2],
                material: 1,
                transitions: [None; 3],
            };
            Kind::Walkmesh(Walkmesh::new(&[Vec3::ZERO, Vec3::X, Vec3::Y], &[face]).unwrap())
        }
        4 => {
            let setup = Setup {
                layers: vec![maquette_terrain::Layer {
                    surface: 1,
                    rule: None,
                }],
                spacing: 1.0,
                span: 10.0,
                is_imported: false,
                splines: Vec::new(),
                water: None,
            };
            let field = HeightField::new(setup, Relief::flat(IVec2::splat(17), 1)).unwrap();
            Kind::Terrain(Terrain {
                field: Arc::new(field),
                materials: vec![new_material(tx)],
            })
        }
        _ => Kind::Group,
    }
}

fn change_kind(rng: &mut Rng, material: Option<ResourceId>, kind: &mut Kind) {
    let cell = IVec2::new(rng.i32(0..4), rng.i32(0..2));
    match kind {
        Kind::Joint(joint) => joint.hinge = [-rng.f32(), rng.f32()],
        Kind::Mesh(mesh) => mesh.material = material,
        Kind::Tiles(layer) if rng.u8(..8) == 0 => layer.tint = Color::rgb(rng.u32(..)),
        Kind::Tiles(layer) => {
            let set = layer.iter().next().map(|(_, tile)| tile.set);
            layer
                .set(
                    cell,
                    set.filter(|_| rng.u8(..4) > 0)
                        .map(|set| Tile::new(set, rng.u32(..9))),
                )
                .unwrap();
        }
        Kind::Walkmesh(mesh) => {
            *mesh = mesh
                .with_vertices([(rng.u32(..3), Vec3::splat(rng.f32()))])
                .unwrap()
        }
        Kind::Terrain(terrain) => {
            let area = Area::new(cell, IVec2::splat(3));
            Arc::make_mut(&mut terrain.field).sculpt(area, |relief| {
                relief.levels.update(area, |_, level| level + 100)
            });
        }
        _ => {}
    }
}
