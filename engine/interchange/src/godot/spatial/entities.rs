//! Entities as Godot's lights, cameras, sounds, areas and markers.

use std::{f32::consts::FRAC_PI_2, path::Path};

use glam::{Affine3A, Vec3, Vec3Swizzles};
use maquette_scene::{Drawable, Light, Node, Slot, Value};

use super::{Builder, Place};
use crate::{
    godot::{
        syntax,
        tree::{Index, Tree},
    },
    objects::Area,
};

/// Godot's lamps fall off as the inverse of the distance, and ours as a share of their radius. With this
/// much energy for each metre of radius, the two are equally bright a quarter and half of the way out.
const ENERGY_PER_METRE: f32 = 0.14;

/// The quietest volume that Godot's editor offers, in decibels.
const SILENT: f32 = -80.0;

pub fn class_of(node: &Node, has_area: bool) -> &'static str {
    match node.light() {
        _ if has_area => "Area3D",
        Some(Light { radius: None, .. }) => "DirectionalLight3D",
        Some(_) => "OmniLight3D",
        None if node.field_of_view().is_some() => "Camera3D",
        None if node.is_a("sound") => "AudioStreamPlayer3D",
        None => "Marker3D",
    }
}

/// Whether Godot ignores the scale of a class of node, or misbehaves with one.
pub fn refuses_scale(class: &str) -> bool {
    !matches!(class, "Node3D" | "Marker3D" | "MeshInstance3D")
}

pub fn describe_light(light: Light, index: Index, tree: &mut Tree) {
    let energy = light.radius.map_or(1.0, |radius| radius * ENERGY_PER_METRE) * light.strength;
    tree.set(index, "light_color", syntax::color(light.color));
    tree.set(index, "light_energy", syntax::float(energy));
    if let Some(radius) = light.radius {
        tree.set(index, "omni_range", syntax::float(radius));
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
            ("DirectionalLight3D" | "OmniLight3D", Some(light), _) => {
                describe_light(light, index, &mut self.tree)
            }
            ("Camera3D", _, Some(degrees)) => self.tree.set(index, "fov", syntax::float(degrees)),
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
            self.show(look, &placed.node.name, &surfaces);
        }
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
