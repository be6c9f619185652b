//! Links to pictures, and files beside the map for those that have none.

use std::path::Path;

use glam::UVec2;
use maquette_geom::Bitmap;
use maquette_scene::{Linked, Outputs, read_bytes, sample_name, spell_link};

use crate::tiled::element::Element;

pub struct Pictures<'a> {
    outputs: &'a mut Outputs,
}

impl<'a> Pictures<'a> {
    pub fn new(outputs: &'a mut Outputs) -> Self {
        Self { outputs }
    }

    /// The file that links start from.
    pub fn map(&self) -> &Path {
        self.outputs.path()
    }

    /// An `image` element.
    pub fn link(&mut self, picture: &Linked<Bitmap>, size: Option<UVec2>) -> Element {
        let sample = sample_name(&picture.path);
        let bytes = match &picture.embedded {
            Some(bytes) => Some(bytes.to_vec()),
            None => sample.and_then(|_| read_bytes(&picture.path).ok()),
        };
        let source = match bytes {
            Some(bytes) => self.extract(sample.map_or(&picture.path, Path::new), bytes),
            None => spell_link(Some(self.outputs.path()), &picture.path),
        };
        let element = Element::new("image").with("source", source);
        match size {
            Some(size) => element.with("width", size.x).with("height", size.y),
            None => element,
        }
    }

    /// Returns the name of a file beside the map. Maps in one folder share a file that has these
    /// bytes, and one that has others is never replaced: it may have been painted over.
    fn extract(&mut self, name: &Path, bytes: Vec<u8>) -> String {
        let stem = name
            .file_stem()
            .map_or("picture".into(), |stem| stem.to_string_lossy());
        let stem = stem.replace(
            |letter: char| !letter.is_alphanumeric() && letter != '_',
            "-",
        );
        let extension =
            image::guess_format(&bytes).map_or("tga", |format| format.extensions_str()[0]);
        self.outputs.add_beside(&stem, extension, bytes)
    }
}
