//! The light that a built or relit module has.

use std::sync::Arc;

use glam::{Vec3, vec3};
use maquette_geom::{Color, Ray, Solid};
use maquette_kotor::formats::{Channel, Model, ResType, read_tga};
use maquette_light::{Options, Quality, Scene, Settings};
use maquette_scene::{Address, Graph, Progress, Transaction, Value};

use crate::{
    add, contents,
    editing::{MOD, after},
    geometry::{model, solid},
    named, object,
    playing::{Files, built, ground},
};

fn bake(tx: &mut Transaction) {
    let baked = maquette_light::bake(
        &Scene::of(&Graph::new(tx)),
        Options::new(Quality::Draft),
        &Progress::default(),
    );
    tx.set_bake(Some(Arc::new(baked.unwrap().bake)));
}

fn set_on_root(tx: &mut Transaction, key: &str, value: Value) {
    tx.edit(&Address::root(), |root| {
        _ = root.fields.insert(key.to_owned(), value)
    })
    .unwrap();
}

/// The green of the lightmap on the first face under a point.
fn lightmap_under(files: &Files, model: &Model, origin: Vec3) -> u8 {
    let ray = Ray {
        origin,
        direction: Vec3::NEG_Z,
    };
    let meshes = model
        .parts()
        .iter()
        .flat_map(|part| &part.mesh)
        .filter(|mesh| mesh.is_drawn());
    let hits = meshes.flat_map(|mesh| {
        let vertices = mesh.vertices();
        mesh.faces().filter_map(move |(corners, _)| {
            let [a, b, c] = corners.map(|corner| vertices.positions[corner as usize]);
            let distance = ray.hit_triangle([a, b, c])?;
            let at = ray.at(distance);
            let shares = [(b, c), (c, a), (a, b)].map(|(from, to)| {
                (from - at).cross(to - at).length() / (b - a).cross(c - a).length()
            });
            let uv: glam::Vec2 = corners
                .into_iter()
                .zip(shares)
                .map(|(corner, share)| vertices.lightmap_uvs[corner as usize] * share)
                .sum();
            Some((distance, mesh.lightmap()?, uv))
        })
    });
    let (_, name, uv) = hits.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let picture = read_tga(&files[&format!("{name}.tga")]).unwrap();
    let texel = (uv.with_y(1.0 - uv.y) * picture.size().as_vec2()).as_uvec2();
    picture.rgba()[4 * (texel.y * picture.size().x + texel.x) as usize + 1]
}

/// A lamp over a table, on a slab.
fn furnish(tx: &mut Transaction) {
    ground(tx);
    set_on_root(tx, "ambient", Value::Color(Color::BLACK));
    add(tx, solid(Solid::Cube, Vec3::Z * 0.05, vec3(8.0, 8.0, 0.1)));
    add(tx, solid(Solid::Cube, Vec3::Z, vec3(1.5, 1.5, 0.1)));
    add(tx, object("point_light", Vec3::Z * 3.0, &[]));
}

/// The lightmap under the table, and beside it.
fn shade_and_light(files: &Files) -> [u8; 2] {
    [0.0, 2.0].map(|x| lightmap_under(files, &model(files, "new_room0"), vec3(x, 0.1, 0.5)))
}

#[test]
fn a_build_has_shadows_and_a_baked_one_has_bounced_light_in_them() {
    let [shade, light] = shade_and_light(&built(furnish));
    assert!(shade == 0 && light > 80, "{shade} {light}");

    let [shade, baked_light] = shade_and_light(&built(|tx| {
        furnish(tx);
        bake(tx);
    }));
    assert!(
        (10..light / 2).contains(&shade) && baked_light.abs_diff(light) < 8,
        "{shade} {baked_light}"
    );
}

#[test]
fn a_stale_bake_is_brought_up_to_date_and_each_lamp_lights_creatures() {
    let files = built(|tx| {
        furnish(tx);
        bake(tx);
        let lamp = named(tx, "point_light")[0].into();
        tx.edit(&lamp, |lamp| lamp.transform.translation.z = 0.6)
            .unwrap();
    });
    let [under, beside] = shade_and_light(&files);
    assert!(under > beside + 50, "{under} {beside}");

    let model = model(&files, "new_room0");
    let [light] = Vec::from_iter(model.parts().iter().filter(|part| part.is_lamp()))[..] else {
        panic!("there is one lamp")
    };
    assert_eq!(
        (
            light.position(),
            light.constant(Channel::LightRadius).unwrap().x
        ),
        (Vec3::Z * 0.6, 8.0)
    );
}

#[test]
fn the_games_own_rooms_are_relit_and_keep_their_faces_and_textures() {
    let mut original = None;
    let saved = after(|tx, library| {
        let [mdl, mdx] =
            [ResType::MDL, ResType::MDX].map(|kind| library.get(&kind.named("tiny_a")).unwrap());
        original = Model::read(&mdl, &mdx).ok();
        set_on_root(tx, Settings::RELIGHT, Value::Bool(true));
        add(tx, object("point_light", vec3(11.0, 21.0, 2.0), &[]));
        bake(tx);
    });
    let files = contents(&saved.fixture.path(MOD));
    let (kept, relit) = (original.unwrap(), model(&files, "tiny_a"));

    let mut changed = 0;
    for (before, after) in kept
        .parts()
        .iter()
        .zip(relit.parts())
        .filter_map(|(before, after)| before.mesh.as_ref().zip(after.mesh.as_ref()))
    {
        let corners = |mesh: &maquette_kotor::formats::ModelMesh| {
            let vertices = mesh.vertices();
            Vec::from_iter(mesh.faces().flat_map(|(corners, _)| corners).map(|corner| {
                (
                    vertices.positions[corner as usize],
                    vertices.uvs.get(corner as usize).copied(),
                )
            }))
        };
        assert_eq!(
            (corners(before), before.texture()),
            (corners(after), after.texture())
        );
        if before.lightmap() != after.lightmap() {
            let picture = read_tga(&files[&format!("{}.tga", after.lightmap().unwrap())]).unwrap();
            assert!(picture.rgba().iter().step_by(4).any(|&red| red > 100));
            changed += 1;
        }
    }
    assert!(changed > 0);
    let lights = |model: &Model| model.parts().iter().filter(|part| part.is_lamp()).count();
    assert_eq!(lights(&relit), lights(&kept) + 1);
}
