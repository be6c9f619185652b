//! Spells materials as MTL has them, and finds files for their pictures.

use glam::{Affine2, Vec2, Vec3};
use maquette_geom::{Alpha, Bitmap, Factors, MapKind, Sampling, Wrap};
use maquette_scene::{Linked, Map, Material, Node, Outputs, sample_name, spell_link};
use rustc_hash::FxHashMap;

use super::{one_line, side_file_stem};
use crate::{
    gltf,
    notes::Notes,
    obj::{
        entry::{MOST_SHINE, REAL_SPECULAR},
        materials::TINTS,
        pictures,
    },
    picture, piece,
};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Surface {
    pub name: String,
    /// The lines that follow its `newmtl`.
    pub statements: String,
}

/// The files that a model's textures are in. A picture that has none gets one beside the model.
pub(super) struct Textures<'a> {
    outputs: &'a mut Outputs,
    /// The names of the files that have been made, by the pictures' addresses.
    made: FxHashMap<(*const Bitmap, Option<Grey>), Option<String>>,
    has_holes: FxHashMap<*const Bitmap, bool>,
}

/// A channel of a picture, and the bits of what it is multiplied by.
type Grey = (usize, u32);

impl Surface {
    pub fn plain() -> Self {
        Self::flat(&piece::Surface::coloured(Material::PLAIN))
    }

    /// A surface without its maps.
    pub fn flat(surface: &piece::Surface) -> Self {
        let factors = surface.material.map_or(Factors::MATTE, |it| it.factors);
        let spelt = |Vec3 { x, y, z }| format!("{x:.6} {y:.6} {z:.6}");
        let (color, emission) = (
            surface.color.to_linear(),
            surface.emission.to_linear().truncate(),
        );
        let mut statements = format!("Kd {}\n", spelt(color.truncate()));
        if emission != Vec3::ZERO {
            statements += &format!("Ke {}\n", spelt(emission * factors.emission_strength));
        }
        if !surface.color.is_opaque() {
            statements += &format!("d {:.4}\n", color.w);
        }
        if factors.shines() || surface.maps.contains_key(&MapKind::MetallicRoughness) {
            let Factors {
                metallic,
                roughness,
                specular,
                ..
            } = factors;
            let (specular, shine) = (
                Vec3::splat(specular * REAL_SPECULAR),
                (1.0 - roughness).powi(2) * MOST_SHINE,
            );
            statements += &format!(
                "Ks {}\nNs {shine:.4}\nPr {roughness}\nPm {metallic}\n",
                spelt(specular)
            );
        }
        Self {
            name: one_line(&surface.name),
            statements,
        }
    }

    pub fn new(
        surface: &piece::Surface,
        node: &Node,
        textures: &mut Textures,
        notes: &mut Notes,
    ) -> Self {
        let mut flat = Self::flat(surface);
        let Some(material) = surface.material else {
            return flat;
        };
        if material.factors.is_unlit || material.is_one_sided {
            notes.add_for(
                "Materials became lit and two-sided; glTF keeps them as they are",
                node,
            );
        }
        if gltf::has_undrawn_parts(material) {
            notes.add_undrawn_parts(node);
        }
        let maps = Vec::from_iter(
            MapKind::LAID
                .into_iter()
                .filter_map(|kind| Some((kind, material.map(kind)?))),
        );
        let (color, emission) = (surface.color.0, surface.emission.0);
        let is_tinted = |kind| match kind {
            MapKind::Color => color[..3] != [u8::MAX; 3],
            MapKind::Emission => {
                emission[..3] != [u8::MAX; 3] || material.factors.emission_strength != 1.0
            }
            _ => false,
        };
        if maps.iter().any(|&(kind, _)| is_tinted(kind)) {
            flat.statements += &format!("{TINTS}\n");
        }
        for &(kind, map) in &maps {
            let image = surface
                .maps
                .get(&kind)
                .copied()
                .or(surface.texture.filter(|_| kind == MapKind::Color));
            let Some(image) =
                image.filter(|_| kind != MapKind::Emission || emission[..3] != [0; 3])
            else {
                continue;
            };
            let Some(options) = options(map, maps[0].1) else {
                let what = "Maps that lie on other coordinates than a material's first were left out; glTF keeps them";
                notes.add_for(what, node);
                continue;
            };
            let has_holes = kind == MapKind::Color && textures.has_holes(image);
            if is_read_otherwise(map.sampling, has_holes) {
                let what =
                    "Textures' wrapping, crispness and use of alpha were left out; glTF keeps them";
                notes.add_for(what, node);
            }
            for (keyword, grey) in statements_for(kind, material, has_holes) {
                match textures.link_to(image, grey) {
                    // A name that starts with a dash could be taken for an option.
                    Some(link) if link.starts_with('-') => {
                        flat.statements += &format!("{keyword} {options}./{link}\n")
                    }
                    Some(link) => flat.statements += &format!("{keyword} {options}{link}\n"),
                    None => notes.add_unreadable_picture(node),
                }
            }
        }
        flat
    }
}

impl<'a> Textures<'a> {
    pub fn new(outputs: &'a mut Outputs) -> Self {
        Self {
            outputs,
            made: FxHashMap::default(),
            has_holes: FxHashMap::default(),
        }
    }

    fn link_to(&mut self, image: &Linked<Bitmap>, grey: Option<Grey>) -> Option<String> {
        // Few programs that read OBJ know KTX2.
        let is_rare = image
            .path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("ktx2"));
        if image.embedded.is_none()
            && sample_name(&image.path).is_none()
            && grey.is_none()
            && !is_rare
        {
            return Some(spell_link(Some(self.outputs.path()), &image.path));
        }
        let (bitmap, number) = (&**image.content.as_ref().ok()?, self.made.len() + 1);
        let name = self.made.entry((bitmap, grey)).or_insert_with(|| {
            let (encoding, bytes) = match grey {
                Some((channel, factor)) => {
                    let grey = pictures::unpacked(bitmap, channel, f32::from_bits(factor))?;
                    (
                        picture::Encoding::Png,
                        picture::to_png(&grey, Alpha::Ignore)?.into(),
                    )
                }
                None => picture::encode(image)?,
            };
            let stem = format!("{}.texture{number}", side_file_stem(self.outputs));
            Some((self.outputs).add_beside(&stem, encoding.extension(), bytes.into_owned()))
        });
        name.clone()
    }

    fn has_holes(&mut self, image: &Linked<Bitmap>) -> bool {
        image.content.as_deref().is_ok_and(|bitmap| {
            *self
                .has_holes
                .entry(bitmap)
                .or_insert_with(|| !picture::is_opaque(bitmap))
        })
    }
}

/// How each statement for a map starts, and the part of the picture that it needs if not the whole.
fn statements_for(
    kind: MapKind,
    material: &Material,
    has_holes: bool,
) -> Vec<(String, Option<Grey>)> {
    let (factors, whole) = (material.factors, |keyword: &str| (keyword.to_owned(), None));
    let grey = |keyword: &str, channel, factor: f32| {
        (keyword.to_owned(), Some((channel, factor.to_bits())))
    };
    match kind {
        MapKind::Color if has_holes && material.sampling.alpha == Alpha::Blend => {
            vec![whole("map_Kd"), whole("map_d")]
        }
        MapKind::Color => vec![whole("map_Kd")],
        MapKind::MetallicRoughness => vec![
            grey("map_Pr", 1, factors.roughness),
            grey("map_Pm", 2, factors.metallic),
        ],
        MapKind::Normal => vec![whole(&format!("map_Bump -bm {}", factors.normal_strength))],
        MapKind::Occlusion => vec![grey("map_ao", 0, 1.0)],
        MapKind::Emission => vec![whole("map_Ke")],
        MapKind::Environment => Vec::new(),
    }
}

/// The options that lay a map on coordinates that are places in the first map, if any can.
fn options(map: Map, first: Map) -> Option<String> {
    let mut options = String::new();
    if (map.uv_set, map.placement) != (first.uv_set, first.placement) {
        let Affine2 {
            matrix2,
            translation,
        } = map.placement.picture_from_uv() * first.placement.picture_from_uv().inverse();
        let scale = Vec2::new(matrix2.x_axis.x, matrix2.y_axis.y);
        let is_turned = matrix2.x_axis.y.abs().max(matrix2.y_axis.x.abs()) > 1e-6 * scale.length();
        if map.uv_set != first.uv_set || is_turned || !(scale + translation).is_finite() {
            return None;
        }
        let rise = 1.0 - scale.y - translation.y;
        options = format!(
            "-s {} {} 1 -o {} {rise} 0 ",
            scale.x, scale.y, translation.x
        );
    }
    if map.sampling.wrap == [Wrap::Clamp; 2] {
        options += "-clamp on ";
    }
    Some(options)
}

/// Whether a picture would look otherwise than it does with the options that MTL has.
fn is_read_otherwise(sampling: Sampling, has_holes: bool) -> bool {
    let has_usual_wrap = [[Wrap::Repeat; 2], [Wrap::Clamp; 2]].contains(&sampling.wrap);
    let has_usual_alpha = [Alpha::default(), Alpha::Blend].contains(&sampling.alpha);
    sampling.crisp || !has_usual_wrap || has_holes && !has_usual_alpha
}
