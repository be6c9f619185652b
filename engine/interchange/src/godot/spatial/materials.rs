//! Standard materials that look as ours do.

use maquette_geom::{Alpha, Color, TriMesh, Wrap};
use maquette_scene::Node;

use crate::{
    godot::{
        context::Context,
        resources::{Properties, Ref},
        syntax,
    },
    picture,
    piece::{Piece, Surface},
};

/// Values of Godot's `BaseMaterial3D`.
const BLENDED: &str = "1";
const CUT_OUT: &str = "2";
const BOTH_SIDES: &str = "2";
const NEAREST: &str = "0";
const NEAREST_WITH_MIPMAPS: &str = "2";
const UNSHADED: &str = "0";

pub fn of_piece(piece: &Piece, node: &Node, context: &mut Context) -> Ref {
    let (surface, mesh) = (&piece.surface, &*piece.mesh);
    let mut material = Properties::default()
        .with("resource_name", syntax::string(&surface.name))
        .with("albedo_color", syntax::color(surface.color))
        .with("metallic_specular", "0.0");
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
    }
    let is_faded = !surface.color.is_opaque() || mesh.colors().iter().any(|it| !it.is_opaque());
    let texture = texture(surface, mesh, node, context);
    let has_holes = texture.is_some_and(|(_, is_opaque)| !is_opaque);
    match surface.sampling.alpha {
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
        if surface.sampling.crisp {
            material.set("texture_filter", NEAREST_WITH_MIPMAPS);
        }
        match surface.sampling.wrap {
            [Wrap::Repeat, Wrap::Repeat] => {}
            [Wrap::Clamp, Wrap::Clamp] => material.set("texture_repeat", "false"),
            _ => {
                let what = "Textures that are mirrored, or repeat only one way, repeat both ways";
                context.notes.add_for(what, node);
            }
        }
    }
    (context.resources).text(&surface.name, "StandardMaterial3D", material)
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

/// A surface's texture, and whether that is opaque.
fn texture(
    surface: &Surface,
    mesh: &TriMesh,
    node: &Node,
    context: &mut Context,
) -> Option<(Ref, bool)> {
    let image = surface.texture?;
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
