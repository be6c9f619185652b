//! Baked light as a `LightmapGI`, which Godot draws as if it had baked that itself.

use glam::{UVec2, Vec3, uvec2};
use maquette_geom::{Bitmap, MapKind, Rect};
use maquette_scene::Slot;
use rustc_hash::FxHashSet;

use super::{Builder, meshes::Surface, probes::probe_data, surfaces::is_on_second_uvs};
use crate::{
    godot::{
        resources::{Properties, Variant},
        syntax,
        tree::{Index, Tree},
    },
    lightmap::Lightmapped,
};

/// Godot's `Light3D.BakeMode` for a light that leaves lightmapped meshes alone.
const STATIC: &str = "1";

/// Godot's `GeometryInstance3D.GIMode` for a mesh that probes light.
const DYNAMIC: &str = "2";

/// A node that has a lightmap, its page, and its texels in that.
pub type User = (Index, usize, Rect);

impl Builder<'_> {
    /// Gives a node's one surface the coordinates of its lightmap. Returns whether it has one.
    pub(super) fn unwrap(&mut self, slot: Slot, index: Index, surfaces: &mut [Surface]) -> bool {
        let (placed, [(mesh, _)], Some(users)) =
            (&self.graph[slot], surfaces, &mut self.lightmap_users)
        else {
            return false;
        };
        let Some(lit) = Lightmapped::of(self.document, placed, mesh) else {
            return false;
        };
        if [MapKind::Occlusion, MapKind::Emission]
            .into_iter()
            .any(|kind| is_on_second_uvs(mesh, kind) == Some(true))
        {
            let what =
                "Baked light was left off meshes that have another map on their second coordinates";
            self.context.notes.add_for(what, &placed.node);
            return false;
        }
        *mesh = lit.mesh;
        users.push((index, lit.page_number, lit.area));
        true
    }

    pub(super) fn add_lightmaps(&mut self) {
        let (Some(bake), Some(users)) = (
            self.document.bake(),
            self.lightmap_users.take().filter(|users| !users.is_empty()),
        ) else {
            return;
        };
        let resources = &mut self.context.resources;
        // The pages are the layers of one texture, so all must be as large as the largest.
        let size = bake
            .pages
            .iter()
            .map(|page| page.size())
            .fold(UVec2::ONE, UVec2::max);
        let images = bake
            .pages
            .iter()
            .map(|page| resources.text("lightmap page", "Image", image(page, size)));
        let layers = Properties::default().with("_images", Variant::List(images.collect()));
        let layers = resources.text("lightmap pages", "Texture2DArray", layers);

        let node = self.tree.add_helper(Tree::ROOT, "LightmapGI", "LightmapGI");
        let entries = users.iter().flat_map(|&(user, page, area)| {
            let [corner, extent] =
                [area.min, area.size()].map(|texels| (texels / size.as_vec2()).to_array());
            let area = syntax::numbers("Rect2", corner.into_iter().chain(extent));
            [
                syntax::node_path(&self.tree.path(node, user)),
                area,
                page.to_string(),
                "-1".to_owned(),
            ]
        });
        let mut data = Properties::default()
            .with("lightmap_textures", Variant::List(vec![layers]))
            .with("user_data", syntax::array(entries));
        if let Some(probes) = probe_data(&bake.probes) {
            data = data.with("probe_data", probes);
        }
        self.tree.set(
            node,
            "light_data",
            resources.text("lightmaps", "LightmapGIData", data),
        );

        let lightmapped = FxHashSet::from_iter(users.iter().map(|&(user, ..)| user));
        for other in (0..self.tree.nodes.len()).filter(|index| !lightmapped.contains(index)) {
            if self.tree.nodes[other].class == "MeshInstance3D" {
                self.tree.set(other, "gi_mode", DYNAMIC);
            }
        }
        for (slot, placed) in self.graph.iter() {
            if let Some(&light) = self.indices.get(&slot).filter(|_| placed.node.is_light()) {
                self.tree.set(light, "light_bake_mode", STATIC);
            }
        }
    }
}

fn image(page: &Bitmap, size: UVec2) -> Properties {
    let texels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y)));
    let bytes = texels
        .flat_map(|texel| shared_exponent(page.radiance(texel.min(page.size() - 1))).to_le_bytes());
    let (data, UVec2 { x, y }) = (syntax::bytes(&Vec::from_iter(bytes)), size);
    Properties::default().with("data", format!("{{\n\"data\": {data},\n\"format\": \"RGBE9995\",\n\"height\": {y},\n\"mipmaps\": false,\n\"width\": {x}\n}}"))
}

/// Three mantissas of nine bits, and an exponent of five.
fn shared_exponent(light: Vec3) -> u32 {
    let exponent = ((light.max_element().to_bits() >> 23) as i32 - 127 + 16).clamp(0, 31);
    let [red, green, blue] = (light * 2.0_f32.powi(24 - exponent))
        .round()
        .min(Vec3::splat(511.0))
        .as_uvec3()
        .to_array();
    red | green << 9 | blue << 18 | (exponent as u32) << 27
}
