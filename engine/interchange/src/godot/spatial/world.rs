//! What a level has once: its environment and its navigation mesh.

use glam::{Affine3A, EulerRot, Quat};
use maquette_geom::{Color, Falloff, Tone};
use maquette_nav::Level;
use maquette_scene::{Atmosphere, Document, Graph, Light, SkyFields};

use super::{entities::describe_light, sky};
use crate::godot::{context::Context, resources::Properties, syntax, tree::Tree};

/// The share of the ambient light that the editor gives to a surface, on average.
const AMBIENT_ENERGY: f32 = 0.8;

pub fn add(document: &Document, graph: &Graph, tree: &mut Tree, context: &mut Context) {
    add_environment(document, graph, tree, context);
    add_navigation(document, graph, tree, context);
}

/// A model that is neither lit nor played in gets none, since it is meant to be placed in another scene.
fn add_environment(document: &Document, graph: &Graph, tree: &mut Tree, context: &mut Context) {
    let atmosphere = Atmosphere::of(document.root());
    let has_lights = (graph.iter()).any(|(_, it)| it.visible && it.node.light().is_some());
    let is_played = graph.iter().any(|(_, it)| it.node.is_a("player_start"));
    let (sky, tone) = (document.sky(), SkyFields::of(document.root()).tone);
    let has_air =
        atmosphere.ambient.or(atmosphere.fog).is_some() || sky.is_some() || tone != Tone::default();
    if !has_lights && !is_played && !has_air {
        return;
    }
    let ambient = atmosphere.ambient.unwrap_or(Atmosphere::USUAL_AMBIENT);
    let under_sky = sky.as_ref().and_then(|sky| sky::environment(sky, context));
    if under_sky.is_some() && atmosphere.ambient.is_some() {
        context.notes.add_for(
            "The sky takes the place of the ambient light",
            document.root(),
        );
    }
    let mut environment = under_sky.unwrap_or_else(|| {
        Properties::default()
            .with("ambient_light_source", "2")
            .with("ambient_light_color", syntax::color(ambient))
            .with("ambient_light_energy", syntax::float(AMBIENT_ENERGY))
            .with("reflected_light_source", "1")
    });
    sky::add_tone(tone, document.root(), context, &mut environment);
    if let Some(fog) = atmosphere.fog {
        match sky.as_ref().is_some_and(|sky| sky.is_shown) {
            true => environment.set("fog_sky_affect", "0.0"),
            false => {
                environment.set("background_mode", "1");
                environment.set("background_color", syntax::color(fog));
            }
        }
        environment = environment
            .with("fog_enabled", "true")
            .with("fog_mode", "1")
            .with("fog_light_color", syntax::color(fog))
            .with("fog_density", "1.0")
            .with("fog_depth_begin", syntax::float(atmosphere.fog_near))
            .with("fog_depth_end", syntax::float(atmosphere.fog_far));
    }
    let environment = (context.resources).text("environment", "Environment", environment);
    let node = tree.add_helper(Tree::ROOT, "WorldEnvironment", "WorldEnvironment");
    tree.set(node, "environment", environment);
    for (_, placed) in graph.iter() {
        if placed.node.room.is_some() && Atmosphere::of(&placed.node) != Atmosphere::NONE {
            let what = "The ambient light and fog of single rooms became only metadata";
            context.notes.add_for(what, &placed.node);
        }
    }
    if !has_lights && sky.is_none() {
        add_key_light(atmosphere.ambient, tree);
    }
}

/// Stands in for the editor's own light, without which every side of a thing would look alike.
fn add_key_light(ambient: Option<Color>, tree: &mut Tree) {
    let node = tree.add_helper(Tree::ROOT, "KeyLight", "DirectionalLight3D");
    let aslant = Quat::from_euler(EulerRot::ZXY, -0.5, -0.95, 0.0);
    tree.set(
        node,
        "transform",
        syntax::transform3(Affine3A::from_quat(aslant)),
    );
    let light = Light {
        casts_shadows: false,
        falloff: Falloff::Smooth,
        spot: None,
        color: ambient.unwrap_or(Color::WHITE),
        strength: if ambient.is_some() { 0.35 } else { 0.65 },
        radius: None,
    };
    describe_light(light, node, tree);
}

/// All walkmeshes become one mesh, sewn as the editor sews them, so that Godot need not join regions.
fn add_navigation(document: &Document, graph: &Graph, tree: &mut Tree, context: &mut Context) {
    let (vertices, triangles) = Level::new(graph, document.surfaces()).ground();
    if triangles.is_empty() {
        return;
    }
    let clockwise =
        |it: &maquette_nav::GroundTriangle| syntax::indices(it.corners.into_iter().rev());
    let mesh = Properties::default()
        .with("vertices", syntax::points3(vertices))
        .with("polygons", syntax::array(triangles.iter().map(clockwise)));
    let mesh = context.resources.text("navigation", "NavigationMesh", mesh);
    let node = tree.add_helper(Tree::ROOT, "Navigation", "NavigationRegion3D");
    tree.set(node, "navigation_mesh", mesh);
}
