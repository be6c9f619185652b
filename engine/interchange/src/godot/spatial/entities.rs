//! Entities as Godot's lights, cameras, sounds, areas and markers.

use std::{
    f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2},
    path::Path,
};

use glam::{Affine3A, Vec3, Vec3Swizzles};
use maquette_geom::Falloff;
use maquette_nav::Link;
use maquette_scene::{Drawable, Light, Node, Slot, Spot, Value};

use super::{Builder, Place};
use crate::{
    godot::{
        context::MeshUse,
        syntax,
        tree::{Index, Tree},
    },
    objects::Area,
};

/// Godot's lamps fall off as the inverse of the distance, and ours as a share of their radius. With this
/// much energy for each metre of radius, the two are equally bright a quarter and half of the way out.
const ENERGY_PER_METRE: f32 = 0.14;

/// The widest angle from its middle at which Godot's spot still casts shadows, in degrees.
const WIDEST_SPOT: f32 = 89.0;

/// The quietest volume that Godot's editor offers, in decibels.
const SILENT: f32 = -80.0;

pub fn class_of(node: &Node, has_area: bool) -> &'static str {
    match node.light() {
        _ if has_area => "Area3D",
        Some(Light { radius: None, .. }) => "DirectionalLight3D",
        Some(Light { spot: Some(_), .. }) => "SpotLight3D",
        Some(_) => "OmniLight3D",
        None if node.field_of_view().is_some() => "Camera3D",
        None if node.is_a("sound") => "AudioStreamPlayer3D",
        None if node.is_a(Link::CLASS) => "NavigationLink3D",
        None => "Marker3D",
    }
}

/// Whether Godot ignores the scale of a class of node, or misbehaves with one.
pub fn refuses_scale(class: &str) -> bool {
    !matches!(class, "Node3D" | "Marker3D" | "MeshInstance3D")
}

/// The `light_energy` that makes Godot's light as bright as ours.
pub fn energy(light: Light) -> f32 {
    match (light.radius, light.falloff) {
        (Some(radius), Falloff::Smooth) => radius * ENERGY_PER_METRE * light.strength,
        _ => light.strength,
    }
}

pub fn describe_light(light: Light, index: Index, tree: &mut Tree) {
    tree.set(index, "light_color", syntax::color(light.color));
    tree.set(index, "light_energy", syntax::float(energy(light)));
    if light.casts_shadows {
        tree.set(index, "shadow_enabled", "true");
    }
    let kind = if light.spot.is_some() { "spot" } else { "omni" };
    if let Some(reach) = light.reach() {
        tree.set(index, format!("{kind}_range"), syntax::float(reach));
        if light.falloff == Falloff::InverseSquare {
            tree.set(index, format!("{kind}_attenuation"), "2.0");
        }
    }
    if let Some(Spot { inner, outer }) = light.spot {
        // Godot's beam fades as a power of the way to its rim. This one is at half where ours is.
        let way = 1.0 - FRAC_1_SQRT_2 * (inner.cos() - outer.cos()) / (1.0 - outer.cos());
        tree.set(
            index,
            "spot_angle",
            syntax::float(outer.to_degrees().min(WIDEST_SPOT)),
        );
        tree.set(
            index,
            "spot_angle_attenuation",
            syntax::float((-way.log2()).max(0.01)),
        );
    }
}

fn describe_camera(node: &Node, degrees: f32, index: Index, tree: &mut Tree) {
    tree.set(index, "fov", syntax::float(degrees));
    if let Some(height) = node.view_height() {
        tree.set(index, "projection", "1");
        tree.set(index, "size", syntax::float(height));
    }
    if let Some(near) = node.class_number("near") {
        tree.set_unless_usual(index, "near", syntax::float(near.max(0.001)));
    }
}

impl Builder<'_> {
    pub(super) fn describe_entity(
        &mut self,
        slot: Slot,
        class: &str,
        area: Option<Area>,
        place: Place,
    ) {
        let (placed, index) = (&self.graph[slot], place.node);
        match (
            class,
            placed.node.light(),
            placed.node.class_number("field_of_view"),
        ) {
            ("DirectionalLight3D" | "OmniLight3D" | "SpotLight3D", Some(light), _) => {
                describe_light(light, index, &mut self.tree)
            }
            ("Camera3D", _, Some(degrees)) => {
                describe_camera(&placed.node, degrees, index, &mut self.tree)
            }
            ("NavigationLink3D", ..) => self.describe_link(slot, place),
            ("AudioStreamPlayer3D", ..) => self.describe_sound(&placed.node, index),
            _ => {}
        }
        if let Some(area) = area {
            self.add_volumes(&area, place);
        }
        let has_own_scene = self.tree.nodes[index].scene.is_some();
        if !has_own_scene && matches!(placed.drawable, Some(Drawable::Sprites { .. })) {
            let surfaces = self.surfaces(slot);
            let look = self.tree.add_helper(index, "Look", "MeshInstance3D");
            self.set_transform(look, place.carried);
            self.show(look, &placed.node.name, &surfaces, MeshUse::Drawing);
        }
    }

    fn describe_link(&mut self, slot: Slot, place: Place) {
        let Some(Link {
            ends: [_, end],
            is_two_way,
            ..
        }) = Link::of(self.graph, slot)
        else {
            return;
        };
        let offset =
            (place.carried * self.graph[slot].world_from_node.inverse()).transform_point3(end);
        self.tree
            .set(place.node, "end_position", syntax::vector3(offset));
        self.tree
            .set(place.node, "bidirectional", is_two_way.to_string());
    }

    fn add_volumes(&mut self, area: &Area, place: Place) {
        let scale = place.carried.transform_vector3(Vec3::ONE);
        let height = (area.height * scale.z).abs().max(1e-3);
        // Godot's polygon is upright and grows both ways from its plane, so it is laid down and lifted.
        let middle = Vec3::Z * (area.floor + area.height * 0.5) * scale.z;
        let lying = Affine3A::from_translation(middle) * Affine3A::from_rotation_x(-FRAC_PI_2);
        for polygon in &area.polygons {
            let volume = (self.tree).add_helper(place.node, "Volume", "CollisionPolygon3D");
            self.set_transform(volume, lying);
            self.tree.set(volume, "depth", syntax::float(height));
            let corners = polygon.iter().map(|&corner| corner * scale.xy());
            self.tree.set(volume, "polygon", syntax::points2(corners));
        }
    }

    fn describe_sound(&mut self, node: &Node, index: Index) {
        let field = |key| node.class()?.value(node, key);
        let volume = node.class_number("volume").unwrap_or(1.0);
        let decibels = (20.0 * volume.log10()).max(SILENT);
        self.tree.set(index, "volume_db", syntax::float(decibels));
        let radius = node.class_number("radius").unwrap_or_default();
        self.tree.set(index, "max_distance", syntax::float(radius));
        let Some(Value::Text(file)) = field("file").filter(|it| *it != Value::Text("".into()))
        else {
            return;
        };
        let is_playable = Path::new(&file).extension().is_some_and(|extension| {
            (["wav", "ogg", "mp3"].iter()).any(|known| extension.eq_ignore_ascii_case(known))
        });
        let Some(path) = self.context.project.path_of(&file).filter(|_| is_playable) else {
            let what =
                "Sounds have no stream unless their file is a WAV, Ogg or MP3 in the Godot project";
            return self.context.notes.add_for(what, node);
        };
        let stream = self.context.resources.theirs("AudioStream", path);
        self.tree.set(index, "stream", stream);
        self.tree.set(index, "autoplay", "true");
        let loops = field("loops") == Some(Value::Bool(true));
        self.tree
            .set(index, "parameters/looping", loops.to_string());
    }
}
