//! Textures, of either format.

use std::sync::{Arc, OnceLock};

use maquette_geom::{Alpha, Bitmap, MapKind, Sampling, Wrap};
use maquette_scene::Linked;

use super::maps;
use crate::{
    Library,
    formats::{ResType, Tpc, Txi, read_tga, write_tga},
    library::Found,
};

/// A texture, ready to draw.
#[derive(Debug)]
pub struct Picture {
    /// Its pixels.
    pub bitmap: Arc<Bitmap>,
    /// How it is meant to be used.
    pub txi: Txi,
    /// The picture's file, and its TXI if that is another.
    pub(crate) files: Vec<Found>,
    /// What a document carries, should a model be unpacked into it.
    tga: Arc<[u8]>,
    has_holes: bool,
    /// The other faces of a cube map.
    further_faces: Vec<Bitmap>,
    /// These two are made when it is first used as an environment map, or as a bump map.
    panorama: OnceLock<Linked<Bitmap>>,
    normals: OnceLock<Linked<Bitmap>>,
}

impl Picture {
    /// Where one place has both, the game takes the TPC.
    pub(crate) fn read(library: &Library, name: &str) -> Option<Self> {
        let mut file = library.find(&[ResType::TPC.named(name), ResType::TGA.named(name)])?;
        let shared = file.bytes.to_shared();
        file.bytes = shared.clone().into();
        let mut further_faces = Vec::new();
        let (mut bitmap, txi, sidecar, tga) = if file.name.kind() == ResType::TGA {
            let sidecar = library.find(&[ResType::TXI.named(name)]);
            let txi = sidecar
                .as_ref()
                .map(|found| Txi::read(&found.bytes))
                .unwrap_or_default();
            (read_tga(&shared).ok()?, txi, sidecar, Some(shared))
        } else {
            let tpc = Tpc::read(&shared).ok()?;
            further_faces = tpc.further_faces;
            (tpc.picture, tpc.txi, None, None)
        };
        if txi.says("blending", "additive") {
            bitmap = with_brightness_as_alpha(&bitmap)?;
        }
        Some(Self {
            tga: tga.unwrap_or_else(|| write_tga(&bitmap).into()),
            has_holes: bitmap
                .rgba()
                .as_chunks::<4>()
                .0
                .iter()
                .any(|texel| texel[3] == 0),
            bitmap: Arc::new(bitmap),
            further_faces,
            panorama: OnceLock::new(),
            normals: OnceLock::new(),
            files: [file].into_iter().chain(sidecar).collect(),
            txi,
        })
    }

    /// The picture that a material takes when it uses this texture as one of its maps.
    pub(super) fn image(&self, kind: MapKind) -> Linked<Bitmap> {
        let made = |what: &str, bitmap: Option<Bitmap>| match bitmap {
            Some(bitmap) => Linked {
                path: format!("{} {what}.tga", self.files[0].name.stem()).into(),
                embedded: Some(write_tga(&bitmap).into()),
                content: Ok(bitmap.into()),
            },
            None => self.own_image(),
        };
        match kind {
            MapKind::Environment => self
                .panorama
                .get_or_init(|| {
                    made(
                        "panorama",
                        maps::panorama(&self.bitmap, &self.further_faces),
                    )
                })
                .clone(),
            MapKind::Normal => self
                .normals
                .get_or_init(|| made("normals", maps::normals_of_heights(&self.bitmap)))
                .clone(),
            _ => self.own_image(),
        }
    }

    /// The name of the texture that it mirrors.
    pub(super) fn environment(&self) -> Option<&str> {
        self.txi
            .get("envmaptexture")
            .or(self.txi.get("bumpyshinytexture"))
    }

    fn own_image(&self) -> Linked<Bitmap> {
        Linked {
            path: format!("{}.tga", self.files[0].name.stem()).into(),
            embedded: Some(self.tga.clone()),
            content: Ok(self.bitmap.clone()),
        }
    }

    /// Many textures use their alpha to mask a reflection, and kits often lack the TXI that says so.
    /// Those are taken to be the ones that are nowhere quite clear.
    pub(super) fn sampling(&self, is_transparent: bool) -> Sampling {
        let is_reflective = self.environment().is_some();
        let alpha = if self.txi.says("blending", "punchthrough") {
            Alpha::default()
        } else if self.txi.says("blending", "additive")
            || (is_transparent || self.has_holes) && !is_reflective
        {
            Alpha::Blend
        } else {
            Alpha::Ignore
        };
        let wrap = if self.txi.says("clamp", "3") {
            Wrap::Clamp
        } else {
            Wrap::Repeat
        };
        Sampling {
            wrap: [wrap; 2],
            alpha,
            ..Sampling::default()
        }
    }
}

/// The nearest that ordinary blending comes to adding a picture to what is behind it.
fn with_brightness_as_alpha(bitmap: &Bitmap) -> Option<Bitmap> {
    let mut rgba = bitmap.rgba().to_vec();
    for [red, green, blue, alpha] in rgba.as_chunks_mut().0 {
        *alpha = *red.max(green).max(blue);
    }
    Bitmap::new(bitmap.size(), rgba)
}
