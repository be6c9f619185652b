//! Standard materials that look as ours do.

use std::hash::BuildHasher;

use maquette_geom::{Alpha, Bitmap, Color, Factors, MapKind, Minify, TriMesh, Wrap};
use maquette_scene::{Address, Linked, Map, Material, Node};
use rustc_hash::FxBuildHasher;

use super::surfaces;
use crate::{
    gltf,
    godot::{
        context::Context,
        resources::{Properties, Ref},
        syntax,
    },
    picture,
    piece::Piece,
};

/// Values of Godot's `BaseMaterial3D`.
const BLENDED: &str = "1";
const CUT_OUT: &str = "2";
const BOTH_SIDES: &str = "2";
const NEAREST: &str = "0";
const LINEAR: &str = "1";
const NEAREST_WITH_MIPMAPS: &str = "2";
const UNSHADED: &str = "0";
const GREEN: &str = "1";
const BLUE: &str = "2";
const MULTIPLY: &str = "1";

/// In pixels.
const ALWAYS: &str = "1";
const POINT_SIZE: &str = "3.0";

/// `fading` is the address of a node that a clip fades, whose material must blend and be its own.
pub fn of_piece(
    piece: &Piece,
    node: &Node,
    fading: Option<&Address>,
    context: &mut Context,
) -> Ref {
    let (surface, mesh) = (&piece.surface, &*piece.mesh);
    let mut material = Properties::default()
        .with("resource_name", syntax::string(&surface.name))
        .with("albedo_color", syntax::color(surface.color));
    let factors = surface.material.map_or(Factors::MATTE, |it| it.factors);
    // Godot's reflectance grows with the square of this, and is that of a real material at a half.
    material.set(
        "metallic_specular",
        syntax::float(0.5 * factors.specular.sqrt()),
    );
    if factors.shines() {
        material.set("metallic", syntax::float(factors.metallic));
        material.set("roughness", syntax::float(factors.roughness));
    }
    if factors.is_unlit || mesh.triangles().is_empty() && mesh.normals().is_empty() {
        material.set("shading_mode", UNSHADED);
    }
    if mesh.triangles().is_empty() && mesh.lines().is_empty() {
        material.set("use_point_size", "true");
        material.set("point_size", POINT_SIZE);
    }
    match piece.world_from_mesh.matrix3.determinant() < 0.0 {
        _ if mesh.is_one_sided() => {}
        false => material.set("cull_mode", BOTH_SIDES),
        true => {
            let what = "Mirrored meshes are drawn only from the front, or Godot would light them from behind";
            context.notes.add_for(what, node);
        }
    }
    if !mesh.colors().is_empty() {
        material.set("vertex_color_use_as_albedo", "true");
        material.set("vertex_color_is_srgb", "true");
    }
    if surface.emission.0[..3] != [0; 3] {
        material.set("emission_enabled", "true");
        material.set("emission", syntax::color(surface.emission));
        if factors.emission_strength != 1.0 {
            material.set(
                "emission_energy_multiplier",
                syntax::float(factors.emission_strength),
            );
        }
    }
    let has_vertex_alpha = mesh.colors().iter().any(|it| !it.is_opaque());
    let is_faded = !surface.color.is_opaque()
        || has_vertex_alpha && !surface.material.is_some_and(Material::is_physical);
    let texture = surface
        .texture
        .and_then(|image| texture(image, mesh, node, context));
    let has_holes = has_vertex_alpha || texture.is_some_and(|(_, is_opaque)| !is_opaque);
    match surface.sampling.alpha {
        _ if fading.is_some() => {
            material.set("transparency", BLENDED);
            material.set("depth_draw_mode", ALWAYS);
            material.set("resource_local_to_scene", "true");
        }
        _ if is_faded => material.set("transparency", BLENDED),
        Alpha::Blend if has_holes => material.set("transparency", BLENDED),
        Alpha::Cut(least @ 1..) if has_holes => {
            let threshold = (f32::from(least) - 0.5) / 255.0;
            material.set("transparency", CUT_OUT);
            material.set("alpha_scissor_threshold", syntax::float(threshold));
        }
        _ => {}
    }
    if let Some((texture, _)) = texture {
        material.set("albedo_texture", texture);
    }
    add_maps(piece, factors, node, context, &mut material);
    let mut maps = surface
        .material
        .into_iter()
        .flat_map(Material::maps)
        .filter(|(kind, _)| MapKind::LAID.contains(kind));
    if let Some((_, Map { sampling, .. })) = maps.next() {
        if maps
            .any(|(_, it)| (it.sampling.crisp, it.sampling.wrap) != (sampling.crisp, sampling.wrap))
        {
            context.notes.add_for(
                "All maps of a material wrap and are filtered as its first is",
                node,
            );
        }
        match (sampling.crisp, sampling.minify) {
            (true, Minify::Nearest | Minify::Linear) => material.set("texture_filter", NEAREST),
            (false, Minify::Nearest | Minify::Linear) => material.set("texture_filter", LINEAR),
            (true, _) => material.set("texture_filter", NEAREST_WITH_MIPMAPS),
            (false, _) => {}
        }
        match sampling.wrap {
            [Wrap::Repeat, Wrap::Repeat] => {}
            [Wrap::Clamp, Wrap::Clamp] => material.set("texture_repeat", "false"),
            _ => {
                let what = "Textures that are mirrored, or repeat only one way, repeat both ways";
                context.notes.add_for(what, node);
            }
        }
    }
    let owner = fading.map_or(0, |address| FxBuildHasher.hash_one(address));
    (context.resources).owned_text(&surface.name, "StandardMaterial3D", material, owner)
}

/// Pixel art, which no light changes.
pub fn of_sprites(texture: Ref, tint: Color, context: &mut Context) -> Ref {
    let material = Properties::default()
        .with("transparency", BLENDED)
        .with("cull_mode", BOTH_SIDES)
        .with("shading_mode", UNSHADED)
        .with("albedo_color", syntax::color(tint))
        .with("albedo_texture", texture)
        .with("texture_filter", NEAREST);
    (context.resources).text("sprites", "StandardMaterial3D", material)
}

/// Gives a material the maps that come after its colour map.
fn add_maps(
    piece: &Piece,
    factors: Factors,
    node: &Node,
    context: &mut Context,
    material: &mut Properties,
) {
    for (&kind, image) in &piece.surface.maps {
        let Some(is_on_second) = surfaces::is_on_second_uvs(&piece.mesh, kind) else {
            let what = "Maps that lie otherwise than Godot can lay them were left out";
            context.notes.add_for(what, node);
            continue;
        };
        let Some((texture, _)) = texture(image, &piece.mesh, node, context) else {
            continue;
        };
        match kind {
            MapKind::MetallicRoughness => {
                material.set("metallic_texture", texture);
                material.set("metallic_texture_channel", BLUE);
                material.set("roughness_texture", texture);
                material.set("roughness_texture_channel", GREEN);
            }
            MapKind::Normal => {
                material.set("normal_enabled", "true");
                material.set("normal_scale", syntax::float(factors.normal_strength));
                material.set("normal_texture", texture);
            }
            MapKind::Occlusion if factors.occlusion_strength > 0.0 => {
                material.set("ao_enabled", "true");
                material.set("ao_texture", texture);
                material.set("ao_on_uv2", is_on_second.to_string());
                if factors.occlusion_strength < 1.0 {
                    context
                        .notes
                        .add_for("Occlusion maps have their full strength", node);
                }
            }
            MapKind::Emission => {
                material.set("emission_operator", MULTIPLY);
                material.set("emission_texture", texture);
                material.set("emission_on_uv2", is_on_second.to_string());
            }
            MapKind::Color | MapKind::Occlusion | MapKind::Environment => {}
        }
    }
    if piece.surface.material.is_some_and(gltf::has_undrawn_parts) {
        context.notes.add_undrawn_parts(node);
    }
}

/// A picture as a texture, and whether that is opaque.
fn texture(
    image: &Linked<Bitmap>,
    mesh: &TriMesh,
    node: &Node,
    context: &mut Context,
) -> Option<(Ref, bool)> {
    if mesh.uvs().is_empty() {
        let what = "Textures were left off meshes that have no texture coordinates";
        context.notes.add_for(what, node);
        return None;
    }
    let name = image.path.file_stem().unwrap_or_default().to_string_lossy();
    let encode = || picture::encode(image).map(|(kind, bytes)| (kind.extension(), bytes.into()));
    let texture = (image.content.as_ref().ok()).and_then(|it| context.texture(&name, it, encode));
    if texture.is_none() {
        context.notes.add_unreadable_picture(node);
    }
    texture
}
