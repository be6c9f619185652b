//! A small game that loads a Maquette level, spawns its entities, and walks its walkmesh with WASD.

mod level;
mod walkmesh;

use std::{error::Error, path::PathBuf};

use bevy::{core_pipeline::tonemapping::Tonemapping, gltf::GltfLoaderSettings, prelude::*};

use crate::{
    level::{Level, Object},
    walkmesh::Footing,
};

/// In metres a second.
const SPEED: f32 = 4.0;
const HEIGHT: f32 = 1.8;
const CAMERA_OFFSET: Vec3 = Vec3::new(0.0, 12.0, 7.0);

/// Marks a trigger that the player is in.
#[derive(Component)]
struct Entered;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a level's .json")?;
    let path = std::path::absolute(PathBuf::from(path))?;
    let level = Level::read(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    let assets = AssetPlugin {
        file_path: path.with_file_name("").display().to_string(),
        ..default()
    };
    App::new()
        .add_plugins(DefaultPlugins.set(assets))
        .insert_resource(level)
        .insert_resource(GlobalAmbientLight {
            brightness: 600.0,
            ..default()
        })
        .add_systems(Startup, (spawn_scenery, spawn_entities))
        .add_systems(Update, (walk, follow, notice_triggers).chain())
        .run();
    Ok(())
}

fn spawn_scenery(mut commands: Commands, level: Res<Level>, assets: Res<AssetServer>) {
    // The level's own cameras would draw over the one that follows the player.
    let scene = (assets.load_builder())
        .with_settings(|settings: &mut GltfLoaderSettings| settings.load_cameras = false)
        .load(GltfAssetLabel::Scene(0).from_asset(level.model.clone()));
    commands.spawn(WorldAssetRoot(scene));
    commands.spawn((Camera3d::default(), Tonemapping::None));
}

/// This is where a game gives meaning to its classes.
fn spawn_entities(
    mut commands: Commands,
    level: Res<Level>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let upright = |mesh: Mesh, height: f32| mesh.translated_by(Vec3::Y * height / 2.0);
    let figure = meshes.add(upright(Capsule3d::new(0.3, HEIGHT - 0.6).into(), HEIGHT));
    let chest = meshes.add(upright(Cuboid::from_length(0.6).into(), 0.6));
    let mut look = |mesh: &Handle<Mesh>, color: Srgba| {
        let material = materials.add(Color::from(color));
        (Mesh3d(mesh.clone()), MeshMaterial3d(material))
    };
    for object in &level.entities {
        let mut entity = commands.spawn((object.clone(), object.transform()));
        match &*object.class {
            "creature" if object.fields["faction"] == "Friendly" => {
                entity.insert(look(&figure, Srgba::GREEN))
            }
            "creature" => entity.insert(look(&figure, Srgba::RED)),
            "item" | "placeable" | "store" => {
                entity.insert(look(&chest, Srgba::rgb(1.0, 0.8, 0.2)))
            }
            _ => &mut entity,
        };
    }
    info!("{} has {} entities", level.name, level.entities.len());

    let mut starts = level
        .entities
        .iter()
        .filter(|it| it.class == "player_start");
    let start = starts.next().map(Object::transform).unwrap_or_default();
    match level.walkmesh.nearest(start.translation) {
        Some(footing) => _ = commands.spawn((footing, start, look(&figure, Srgba::BLUE))),
        None => warn!("the level has no walkmesh, so there is nowhere to stand"),
    }
}

fn walk(
    player: Single<(&mut Footing, &mut Transform)>,
    level: Res<Level>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let held = |key| f32::from(keys.pressed(key));
    let across = held(KeyCode::KeyD) - held(KeyCode::KeyA);
    let way = vec2(across, held(KeyCode::KeyS) - held(KeyCode::KeyW)).normalize_or_zero();
    let (mut footing, mut transform) = player.into_inner();
    *footing = level
        .walkmesh
        .walk(*footing, way * SPEED * time.delta_secs());
    transform.translation = footing.point;
}

fn follow(player: Single<&Footing>, mut camera: Single<&mut Transform, With<Camera3d>>) {
    let eye = Transform::from_translation(player.point + CAMERA_OFFSET);
    **camera = eye.looking_at(player.point, Vec3::Y);
}

fn notice_triggers(
    mut commands: Commands,
    player: Single<&Footing>,
    objects: Query<(Entity, &Object, Has<Entered>)>,
) {
    let waist = player.point + Vec3::Y * HEIGHT / 2.0;
    for (entity, object, was_inside) in &objects {
        let is_inside = object.area.as_ref().is_some_and(|it| it.contains(waist));
        if is_inside && !was_inside {
            info!("entered {} at {:.1}", object.name, player.point);
            commands.entity(entity).insert(Entered);
        } else if was_inside && !is_inside {
            commands.entity(entity).remove::<Entered>();
        }
    }
}
