//! Bakes small scenes whose light is known, and reads the result as a renderer would.

mod accuracy;
mod baking;
mod edges;

use std::sync::Arc;

use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, vec3};
use maquette_geom::{Color, Falloff, Lamp, Ray, Solid, Source, Texture, TriMesh};
use maquette_light::{Options, Part, Quality, Scene};
use maquette_scene::{Bake, Progress};

const GREY: Color = Color::rgb(0xBCBCBC);

/// A scene with no ambient light, whose parts are given addresses in order.
fn scene(parts: impl IntoIterator<Item = Part>, lamps: &[Lamp]) -> Scene {
    let numbered = |(index, part): (usize, Part)| Part {
        address: format!("{:x}", index + 2).parse().unwrap(),
        ..part
    };
    Scene {
        parts: parts.into_iter().enumerate().map(numbered).collect(),
        lamps: lamps.to_vec(),
        sky: None,
        ambient: Some(Color::BLACK),
        density: 4.0,
    }
}

fn part(mesh: Arc<TriMesh>, world_from_local: Affine3A) -> Part {
    Part {
        address: "2".parse().unwrap(),
        name: "Part".to_owned(),
        mesh,
        world_from_local,
        color: GREY,
        texture: Texture::blank(),
        scale: 1.0,
        is_inside_out: false,
    }
}

fn block(min: [f32; 3], max: [f32; 3]) -> Part {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    part(
        Solid::Cube.mesh().clone(),
        Affine3A::from_scale_rotation_translation(max - min, Quat::IDENTITY, min.midpoint(max)),
    )
}

/// A parallelogram, whose front faces the cross product of its sides.
fn sheet(corner: [f32; 3], across: Vec3, along: Vec3) -> Part {
    let positions =
        [Vec3::ZERO, across, across + along, along].map(|offset| Vec3::from(corner) + offset);
    let uvs = vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    let mesh = TriMesh::new(
        positions.into(),
        Vec::new(),
        uvs,
        vec![[0, 1, 2], [0, 2, 3]],
    );
    part(Arc::new(mesh.unwrap()), Affine3A::IDENTITY)
}

/// A square on the ground, about the origin.
fn ground(side: f32) -> Part {
    sheet(
        [-side / 2.0, -side / 2.0, 0.0],
        Vec3::X * side,
        Vec3::Y * side,
    )
}

/// The six sides of a box, facing in.
fn room(min: [f32; 3], size: [f32; 3]) -> [Part; 6] {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * Vec3::from(size));
    let max = (Vec3::from(min) + Vec3::from(size)).to_array();
    [
        sheet(min, x, y),
        sheet(min, y, z),
        sheet(min, z, x),
        sheet(max, -y, -x),
        sheet(max, -z, -y),
        sheet(max, -x, -z),
    ]
}

fn lamp(at: [f32; 3], radius: f32) -> Lamp {
    let source = Source::Point {
        at: at.into(),
        radius,
        falloff: Falloff::InverseSquare,
        cone: None,
    };
    Lamp {
        source,
        color: Color::WHITE,
        strength: 1.0,
        casts_shadows: true,
    }
}

fn sun(towards: Vec3) -> Lamp {
    Lamp {
        source: Source::Sun {
            towards: towards.normalize(),
        },
        ..lamp([0.0; 3], 1.0)
    }
}

fn bake_with(scene: &Scene, options: Options) -> Bake {
    maquette_light::bake(scene, options, &Progress::default())
        .unwrap()
        .bake
}

fn baked(scene: &Scene) -> Bake {
    bake_with(scene, Options::new(Quality::Final))
}

/// The light on the first surface along a ray, filtered as it is drawn.
fn light_seen(scene: &Scene, bake: &Bake, origin: Vec3, direction: Vec3) -> Vec3 {
    let hits = scene.parts.iter().filter_map(|part| {
        let ray = Ray { origin, direction }.transformed(part.world_from_local.inverse());
        let (triangle, distance) = part.mesh.hit_index(ray)?;
        Some((distance, part, triangle, ray.at(distance)))
    });
    let (_, part, triangle, point) = hits
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .expect("the ray meets nothing");
    let (lightmap, mesh) = bake.lightmap_of(&part.address, &part.mesh).unwrap();
    let [a, b, c] = mesh.corners(triangle);
    let shares = [(b, c), (c, a), (a, b)].map(|(from, to)| {
        (from - point).cross(to - point).length() / (b - a).cross(c - a).length()
    });
    let corners = mesh.triangles()[triangle as usize].into_iter().zip(shares);
    let uv: Vec2 = corners
        .map(|(vertex, share)| mesh.lightmap_uvs()[vertex as usize] * share)
        .sum();
    let area = bake.area_of(lightmap);
    let place = area.min + uv * area.size() - 0.5;
    let taps = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| {
        let texel = place.floor() + step.as_vec2();
        bake.pages[lightmap.page].radiance(texel.as_uvec2())
            * (1.0 - (place - texel).abs()).element_product()
    });
    taps.iter().sum()
}

/// The green light on the floor under a point just above the ground.
fn floor_light(scene: &Scene, bake: &Bake, x: f32, y: f32) -> f32 {
    light_seen(scene, bake, vec3(x, y, 0.01), Vec3::NEG_Z).y
}

/// Directions all over the sphere.
fn directions(count: usize) -> impl Iterator<Item = Vec3> {
    let mut random = fastrand::Rng::with_seed(7);
    (0..count).map(move |_| {
        let height = random.f32() * 2.0 - 1.0;
        (Vec2::from_angle(random.f32() * std::f32::consts::TAU) * (1.0 - height * height).sqrt())
            .extend(height)
    })
}

#[track_caller]
fn assert_within(found: f32, expected: f32, share: f32) {
    assert!(
        (found - expected).abs() <= share * expected,
        "{found} is not within {share} of {expected}"
    );
}
