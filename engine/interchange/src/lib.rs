//! Other programs' formats, to and from documents.
//!
//! Invariants: whatever a conversion cannot keep is listed in its notes, never dropped in silence.
//! No file, however broken, causes a panic. Nothing here knows about windows, widgets or the GPU.

mod anchor;
mod format;
mod gltf;
mod godot;
mod json;
mod level_json;
mod linear;
mod notes;
mod obj;
mod objects;
mod origin;
mod picture;
mod piece;
mod plan;
mod png;
mod raster;
mod svg;
mod tiled;
mod tree;
mod walkmesh;
mod y_up;

use std::path::Path;

use maquette_scene::{Document, FileError, Ids, Loaded, Outputs, Progress, Reader};

pub use format::Format;
pub use origin::origin_within;
pub use tiled::map_page;

use self::{gltf::Packing, tiled::Syntax};

/// Reads native files whose instances may be of files in any format.
pub const READER: Reader = Reader {
    foreign: &|path: &Path| {
        Format::from_path(path).filter(|format| !format.is_native())?;
        let loaded = open(path, &mut Ids::by_name(), &Progress::default());
        Some(loaded.and_then(|Loaded { mut document, .. }| {
            (document.alter(origin::restore)).map_err(|error| FileError::new(path, error))?;
            Ok(document)
        }))
    },
};

/// Reads `sample:NAME`, or a file in any format that [can be opened](Format::can_open), going by its extension.
pub fn open(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    let loaded = match Format::of(path, "read", Format::can_open)? {
        Format::Native => Ok(Loaded {
            document: READER.load(path, progress)?,
            notes: Vec::new(),
        }),
        Format::Svg => svg::import(path, ids, progress),
        Format::Obj => obj::import(path, ids, progress),
        Format::Gltf | Format::Glb => gltf::import(path, ids, progress),
        Format::Tmx | Format::Tmj => tiled::import(path, ids, progress),
        Format::Json => tiled::import_json(path, ids, progress),
        format @ (Format::Png | Format::Godot) => {
            let cause = format!("a {} can be exported but not opened", format.title());
            Err(FileError::new(path, cause))
        }
    }?;
    Ok(Loaded {
        document: loaded.document.with_file(Some(path)),
        ..loaded
    })
}

/// Whether an export to a path writes the outlines of entities as such. Any other would take them for
/// stray shapes.
pub fn keeps_outlines(document: &Document, path: &Path) -> bool {
    match Format::from_path(path) {
        Some(Format::Native | Format::Gltf | Format::Glb | Format::Godot) => true,
        Some(Format::Json) => !json::is_prop(document),
        _ => false,
    }
}

/// Writes a file in the format of its extension, and returns what that format could not keep.
/// It goes through [`Outputs`], so it replaces nothing that the document uses, and writes all of
/// its files or none.
pub fn save(document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
    let export: fn(&Document, Outputs) -> _ = match Format::of(path, "write", |_| true)? {
        Format::Native => return maquette_scene::save(document, path).map(|()| Vec::new()),
        Format::Svg => svg::export,
        Format::Obj => obj::export,
        Format::Gltf => |document, outputs| gltf::export(document, outputs, Packing::Text),
        Format::Glb => |document, outputs| gltf::export(document, outputs, Packing::Binary),
        Format::Tmx => |document, outputs| tiled::export(document, outputs, Syntax::Xml),
        Format::Tmj => |document, outputs| tiled::export(document, outputs, Syntax::Json),
        Format::Png => png::export,
        Format::Json if json::is_prop(document) => json::export,
        Format::Json => level_json::export,
        Format::Godot => godot::export,
    };
    export(
        &document.rebased_with_prefabs(path),
        Outputs::new(document, path)?,
    )
}
