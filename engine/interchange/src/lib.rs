//! Other programs' formats, to and from documents.
//!
//! Invariants: whatever a conversion cannot keep is listed in its notes, never dropped in silence.
//! No file, however broken, causes a panic. Nothing here knows about windows, widgets or the GPU.

mod anchor;
mod draft;
mod fades;
mod format;
mod gltf;
mod godot;
pub mod height_map;
mod json;
mod json_text;
mod ldtk;
mod level_json;

mod lightmap;
mod notes;
mod obj;
mod objects;
mod origin;
mod picture;
mod picture_meshes;
mod piece;
mod plan;
mod png;
mod raster;
pub mod sprite_sheet;
mod svg;
mod tiled;
mod tree;
mod walkmesh;
mod y_up;

use std::path::{Path, PathBuf};

pub use draft::Draft;
pub use format::Format;
pub use gltf::PREFIX as GLTF_PREFIX;
pub use ldtk::{AutoLayers, PREFIX as LDTK_PREFIX};
use maquette_scene::{Classes, Document, FileError, Ids, Loaded, Outputs, Progress, Reader};
pub use origin::origin_within;
pub use svg::{PREFIX as SVG_PREFIX, Painting, artwork_as_shapes, artwork_fonts, drawing_page};
pub use tiled::map_page;

use self::{gltf::Packing, tiled::Syntax};
use crate::picture_meshes::with_pictures_as_meshes;

/// About how many triangles a terrain can become in an export.
const MOST_TERRAIN_TRIANGLES: u32 = 2 * 1024 * 1024;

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
        Format::World => tiled::world::import(path, ids, progress),
        Format::Ldtk => ldtk::import(path, ids, progress),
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
        Format::Obj => |document, outputs| obj::export(&with_pictures_as_meshes(document), outputs),
        Format::Gltf => |document, outputs| {
            gltf::export(&with_pictures_as_meshes(document), outputs, Packing::Text)
        },
        Format::Glb => |document, outputs| {
            gltf::export(&with_pictures_as_meshes(document), outputs, Packing::Binary)
        },
        Format::Tmx | Format::Tmj | Format::World | Format::Ldtk => {
            return draft(document, path)?.write();
        }
        Format::Png => png::export,
        Format::Json if json::is_prop(document) => json::export,
        Format::Json => {
            |document, outputs| level_json::export(&with_pictures_as_meshes(document), outputs)
        }
        Format::Godot => godot::export,
    };
    let meshed = document
        .with_terrain_as_meshes(MOST_TERRAIN_TRIANGLES)
        .rebased_with_prefabs(path);
    let mut notes = export(&meshed, Outputs::new(document, path)?)?;
    notes.extend(notes::on_terrain(document, MOST_TERRAIN_TRIANGLES));
    notes.extend(picture_meshes::notes(document, path));
    Ok(notes)
}

/// Makes the files of a format that [is saved back](Format::is_saved_back), without writing them.
/// They differ from those that the document came from only where it has been edited.
pub fn draft(document: &Document, path: &Path) -> Result<Draft, FileError> {
    match Format::of(path, "write", Format::is_saved_back)? {
        Format::Tmx => tiled::draft(document, path, Syntax::Xml),
        Format::Tmj => tiled::draft(document, path, Syntax::Json),
        Format::World => tiled::world::draft(document, path),
        Format::Ldtk => ldtk::draft(document, path),
        Format::Svg => svg::draft(document, Outputs::new(document, path)?),
        other => Err(FileError::new(
            path,
            format!("a {} cannot be changed in place", other.title()),
        )),
    }
}

/// The files that a save to a path may replace besides that one: the levels of an LDtk project.
pub fn part_files(path: &Path) -> Vec<PathBuf> {
    let folder = (Format::from_path(path) == Some(Format::Ldtk)).then(|| path.with_extension(""));
    let entries = folder
        .and_then(|folder| folder.read_dir().ok())
        .into_iter()
        .flatten();
    let files = entries.flatten().map(|entry| entry.path());
    files
        .filter(|file| file.extension().is_some_and(|it| it == "ldtkl"))
        .collect()
}

/// The extensions of the files that [`read_classes`] takes.
pub const CLASS_FILE_EXTENSIONS: &[&str] = &["tiled-project", "json", "xml", "ldtk"];

/// Reads the classes and enums of a Tiled project, of a file of Tiled's property types or object
/// types, or of an LDtk project. It also returns notes on what could not be kept.
pub fn read_classes(path: &Path) -> Result<(Classes, Vec<String>), FileError> {
    let text = maquette_scene::read_text(path)?;
    match Format::from_path(path) == Some(Format::Ldtk) || text.contains("\"jsonVersion\"") {
        true => ldtk::read_classes(&text, path),
        false => tiled::class_files::read(&text, path),
    }
}
