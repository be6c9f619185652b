//! The document, its history, what is derived from it, and its file format.
//!
//! A [`Document`] changes only through a [`Transaction`]. The [`History`] keeps what each one
//! replaced, and tells the [`Graph`] which nodes to place again.
//!
//! Invariant: nothing here knows about windows, widgets or the GPU.

mod address;
mod anchor;
mod artwork;
mod bake;
mod change_set;
mod class;
mod clip;
mod compositing;
mod document;
mod draft;
mod entity;
mod export_target;
mod field;
mod file;
mod file_fields;
mod fragment;
mod game_files;
mod graph;
mod history;
mod id;
mod inputs;
mod instance;
mod joint;
mod layer;
mod lighting;
mod limits;
mod material;
mod merge;
mod morph;
mod mount;
mod node;
mod own_classes;
mod patch;
mod physics_material;
mod piece_grid;
mod placement;
mod posed_copy;
mod progress;
mod project;
mod references;
mod relink;
mod replaced;
mod resource;
mod rig;
mod room;
mod samples;
mod selection;
mod shape;
mod surfaces;
mod terrain;
mod terrain_meshes;
mod tiles;
mod transaction;
mod unit;
mod unpack;
mod value;
mod walkmesh;

#[cfg(test)]
mod tests;

pub use address::Address;
pub use anchor::{Anchor, Hands, Role};
pub use artwork::{Artwork, Picture};
pub use bake::{Applied, Bake, Glimpse, Lightmap, Overview, Probe, Probes, Unwrap};
pub use change_set::{ChangeSet, NodeChange, Property};
pub use class::{Class, ClassError, ClassField, Classes, Enum, Form, Look, ValueType};
pub use clip::{Channel, Clip, ClipEvent, Easing, Key, Keys, Track};
pub use compositing::{Blend, Compositing, Shadow};
pub use document::{Document, Workspace};
pub use draft::Draft;
pub use entity::PieceSet;
pub use export_target::ExportTarget;
pub use field::{Field, FieldType};
pub use file::{
    BakeFiles, FORMAT_VERSION, FileError, ForeignReader, Loaded, Outputs, Part, Place, Reader,
    StoredText, decode_text, embed_image, from_text, from_text_unlinked, image_size, is_same_file,
    load, load_image, radiance_file, read_bytes, read_text, real_path, resolve_link, save,
    spell_link, to_text, to_text_with_bake, write_atomically,
};
pub use game_files::GameFiles;
pub use graph::{
    Concealed, Drawable, Feature, Graph, Hit, Placed, Slot, Snap, TileSprites, split_stretch,
};
pub use history::{History, Version};
pub use id::{Ids, NodeId, ResourceId};
pub use inputs::{Input, InputRole};
pub use instance::Instance;
pub use joint::{Joint, JointKind};
pub use layer::Layer;
pub use lighting::{Atmosphere, Light, SkyFields, Spot};
pub use material::{KeptMaterial, Map, Material};
pub use merge::{Conflict, Merger, OpaqueFormat, Sides, Splice};
pub use morph::MORPH_PREFIX;
pub use node::{Kind, Mesh, MeshSource, Node, Reference, Room};
pub use patch::Changes;
pub use physics_material::PhysicsMaterial;
pub use piece_grid::PieceGrid;
pub use posed_copy::PosedCopy;
pub use progress::{Cancelled, Progress};
pub use project::Project;
pub use replaced::{Difference, Replaced};
pub use resource::{Linked, Resource};
pub use rig::{Bone, Skin};
pub use samples::{SAMPLE_PREFIX, sample_name};
pub use selection::Selection;
pub use shape::{
    Gradient, GradientKind, Lettering, Outline, PIXELS_PER_METRE, Paint, Shape, Spread,
};
pub use surfaces::{Surface, Surfaces};
pub use terrain::Terrain;
pub use tiles::{
    AnimationFrame, Atlas, Collider, Cutout, Orientation, Stagger, Tile, TileChanges, TileGrid,
    TileSet, TileSource, Tiles, WangKind, WangSet,
};
pub use transaction::{EditError, Position, Transaction};
pub use unit::Unit;
pub use value::{Fields, Value};
pub use walkmesh::{Face, Walkmesh, WalkmeshChanges};
