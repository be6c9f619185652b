//! The floors, walls and models of a built module, as the game needs them.

use glam::{Affine3A, Quat, Vec3, vec3};
use maquette_geom::{Bitmap, Color, Ray, Solid, Transform};
use maquette_kotor::{
    Library,
    formats::{Bwm, Channel, Game, Model, read_tga, write_tga},
};
use maquette_scene::{Kind, Material, Mesh, MeshSource, Node, Resource, embed_image};

use crate::{
    add, assert_walkable, contents,
    editing::{MOD, after},
    level, named, object,
    playing::{Files, built, built_for, floor, gff, ground},
    station,
};

pub fn model(files: &Files, name: &str) -> Model {
    Model::read(
        &files[&format!("{name}.mdl")],
        &files[&format!("{name}.mdx")],
    )
    .unwrap()
}

pub fn solid(solid: Solid, at: Vec3, scale: Vec3) -> Node {
    Node::new("Solid", Kind::Mesh(Mesh::new(MeshSource::Solid(solid)))).with_transform(Transform {
        scale,
        ..Transform::at(at)
    })
}

/// The heights of the walkable faces, in decimetres.
fn heights(files: &Files) -> Vec<i32> {
    let meshes = files.iter().filter(|(name, _)| name.ends_with(".wok"));
    let mut heights = Vec::new();
    for mesh in meshes.map(|(_, bytes)| Bwm::read(bytes).unwrap()) {
        let walkable = mesh.faces.iter().filter(|face| face.is_walkable);
        heights.extend(walkable.map(|face| (mesh.triangle(face)[0].z * 10.0).round() as i32));
    }
    heights.sort_unstable();
    heights.dedup();
    heights
}

#[test]
fn a_turn_is_baked_into_the_parts_and_their_keys() {
    let mut before = Model::new(Game::K1, "old");
    before
        .add_part("lamp", None)
        .set_place(Vec3::X * 7.0, Quat::from_rotation_x(0.3));
    before.add_part("olda", None);
    before.add_slide("animloop1", 1, &[(0.0, Vec3::ZERO), (1.0, Vec3::X)]);
    let (mut after, turn) = (
        before.clone(),
        Quat::from_rotation_z(std::f32::consts::FRAC_PI_2),
    );
    after.shift(Vec3::Z, turn);
    after.rename("new");

    let change = Affine3A::from_rotation_translation(turn, Vec3::Z);
    assert!(
        after
            .model_from_part(1)
            .abs_diff_eq(change * before.model_from_part(1), 1e-5)
    );
    let holder = &after.parts()[2];
    assert_eq!((after.name_of(holder), holder.parent()), ("newa", Some(0)));
    assert_eq!(
        (after.model_from_part(2), after.parts().len()),
        (Affine3A::IDENTITY, 3)
    );
    let keys = after.animations()[0].parts()[1].keys(Channel::Position);
    assert!(keys[1].1.truncate().abs_diff_eq(Vec3::Y, 1e-6));
}

#[test]
fn a_floor_that_cannot_be_reached_is_left_out_and_a_real_overlap_is_an_error() {
    let hut = |visitor: Option<&str>| {
        level(|tx| {
            add(tx, floor("Roof", Vec3::Z * 3.0, 12.0));
            ground(tx);
            visitor.map(|class| add(tx, object(class, Vec3::Z * 3.0, &[])));
        })
    };
    let files = built_for(Game::K1, &hut(None)).unwrap();
    assert_eq!(heights(&files), [0]);
    assert_eq!(gff(&files, "module.ifo").float("Mod_Entry_Z"), 0.0);

    let guarded = hut(Some("creature"));
    assert!(
        built_for(Game::K1, &guarded)
            .unwrap_err()
            .contains("only one floor")
    );
    assert!(crate::codes(&guarded, &Library::default()).contains(&"stacked_floors"));

    let storeys = level(|tx| {
        station(tx, "hall", Vec3::ZERO);
        station(tx, "hall", Vec3::Z * 4.0);
        add(tx, object("player_start", Vec3::ZERO, &[]));
        add(tx, object("waypoint", Vec3::Z * 4.0, &[]));
    });
    assert!(
        built_for(Game::K1, &storeys)
            .unwrap_err()
            .contains("lies over that of")
    );
}

#[test]
fn a_small_cellar_does_not_make_a_roof_of_the_ground() {
    let files = built(|tx| {
        add(tx, floor("Cellar", Vec3::Z * -3.0, 1.0));
        ground(tx);
    });
    assert_eq!(heights(&files), [0]);
}

#[test]
fn a_level_with_no_walkmesh_gets_the_ground_and_not_the_roofs() {
    let files = built(|tx| {
        add(tx, solid(Solid::Plane, Vec3::ZERO, vec3(12.0, 12.0, 1.0)));
        add(tx, solid(Solid::Cube, Vec3::Z * 1.5, vec3(9.0, 9.0, 3.0)));
    });
    assert_eq!(heights(&files), [0]);
    assert!(gff(&files, "module.ifo").float("Mod_Entry_Z").abs() < 0.1);
}

#[test]
fn walls_stop_sight_and_doorways_do_not() {
    let files = built(|tx| {
        station(tx, "hall", Vec3::ZERO);
        station(tx, "corridor", Vec3::X * 10.0);
    });
    assert_eq!(assert_walkable(&files), 2);
    let meshes = ["new_room0.wok", "new_room1.wok"].map(|name| Bwm::read(&files[name]).unwrap());
    let reach = |origin: Vec3, direction: Vec3| {
        let faces = meshes
            .iter()
            .flat_map(|mesh| mesh.faces.iter().map(|face| mesh.triangle(face)));
        let hits = faces.filter_map(|triangle| Ray { origin, direction }.hit_triangle(triangle));
        hits.reduce(f32::min)
            .map(|metres| (metres * 100.0).round() / 100.0)
    };
    assert_eq!(reach(vec3(0.0, 0.1, 1.6), Vec3::X), None);
    assert_eq!(reach(vec3(0.0, 4.5, 1.6), Vec3::X), Some(5.75));
    assert_eq!(reach(vec3(8.0, 0.0, 1.6), Vec3::Y), Some(1.75));
    let model = model(&files, "new_room0");
    let copy = model
        .parts()
        .iter()
        .find(|part| part.is_walkmesh())
        .unwrap();
    assert_eq!(
        copy.mesh.as_ref().unwrap().faces().len(),
        meshes[0].faces.len()
    );
}

#[test]
fn a_mesh_whose_back_can_be_seen_has_both_sides() {
    for (shape, scale, triangles) in [
        (Solid::Plane, Vec3::ONE, 4),
        (Solid::Cube, Vec3::ONE, 12),
        (Solid::Cube, vec3(1.0, 1.0, 0.1), 12),
        (Solid::Cube, vec3(30.0, 30.0, 4.0), 24),
    ] {
        let files = built(|tx| {
            ground(tx);
            add(tx, solid(shape, Vec3::Z, scale));
        });
        let model = model(&files, "new_room0");
        let drawn = model
            .parts()
            .iter()
            .flat_map(|part| &part.mesh)
            .filter(|mesh| mesh.is_drawn());
        assert_eq!(
            drawn.map(|mesh| mesh.faces().len()).sum::<usize>(),
            triangles,
            "{shape:?} {scale}"
        );
    }
}

#[test]
fn a_room_whose_walkmesh_is_deleted_has_no_part_for_one() {
    let saved = after(|tx, _| tx.remove(named(tx, "Walkmesh")[0]).unwrap());
    let files = contents(&saved.fixture.path(MOD));
    assert!(
        !model(&files, "tiny_a")
            .parts()
            .iter()
            .any(|part| part.is_walkmesh())
    );
    assert_eq!(Bwm::read(&files["tiny_a.wok"]).unwrap().faces, []);
}

#[test]
fn a_black_surface_glows_as_it_does_in_the_editor() {
    let glow = Color::rgb(0xFF8020);
    for (color, texel) in [
        (Color::BLACK, Color::WHITE),
        (Color::WHITE, Color::BLACK),
        (Color::BLACK, Color::rgb(0x406080)),
    ] {
        let files = built(|tx| {
            ground(tx);
            let picture = write_tga(&Bitmap::new([4, 4].into(), texel.0.repeat(16)).unwrap());
            let texture =
                Some(tx.add_resource(Resource::Image(embed_image("a.tga", picture.into()))));
            let material = Material {
                color,
                texture,
                emission: glow,
                ..Material::plain("Glow")
            };
            let material = Some(tx.add_resource(Resource::Material(material)));
            add(
                tx,
                Node::new(
                    "Lamp",
                    Kind::Mesh(Mesh {
                        material,
                        ..Mesh::new(MeshSource::Solid(Solid::Cube))
                    }),
                ),
            );
        });
        let [texture, lightmap] = ["new_tex0.tga", "new_lm0.tga"].map(|name| {
            Color(
                *read_tga(&files[name])
                    .unwrap()
                    .rgba()
                    .first_chunk()
                    .unwrap(),
            )
        });
        assert_eq!(texture.tinted(lightmap), glow);
    }
}
