//! KotOR's formats and installations, and modules as documents.
//!
//! A module [opens](open) as an ordinary level, which also keeps the bytes that it was read from.
//! [Saving](fn@save) compares the level with those, and writes again only what differs. [Building](fn@build)
//! is the same work for a level that started from nothing.
//!
//! Invariants: no file, however broken, causes a panic. The game's own archives are never written.
//! Nothing here knows about windows, widgets or the GPU.

mod assembly;
mod blueprint;
mod build;
mod checks;
pub mod dialogue;
mod fields;
mod floor;
mod folder;
pub mod formats;
mod game_files;
mod installation;
mod kit;
mod launch;
mod library;
mod limits;
mod look;
mod merging;
mod module;
mod opening;
pub mod patch;
mod renaming;
mod save;
mod scripts;
mod side_file;
mod sources;
mod survey;
mod table;

pub use assembly::Note;
pub use blueprint::{
    GffChange, GffField, Meaning, area_resources,
    blank::{JOURNAL, blueprint_type, new_gff, new_quest},
    change_gff, edit_gff,
    form::{Form, Row},
    gff_fields, instances_of, layouts, place_blueprint, read_gff, replace_resource, set_gff_field,
};
pub use build::{BuildOptions, Built, build};
pub use checks::{Fix, Problem, Severity, check, check_build, check_references};
pub use fields::{BLUEPRINT, MUSIC, PRIVATE_PREFIX};
pub use floor::index_of_absent;
pub use installation::{Category, Index, Installation, Listing, discover};
pub use kit::{Pieces, read_pieces};
pub use launch::{install, launch, launch_command, open_with};
pub use library::Library;
pub use limits::{Aspect, Limit, limits};
pub use look::{Picture, is_collision};
pub use merging::OPAQUE_FORMATS;
pub use module::{
    LoadedRoom,
    instances::blueprint_of,
    is_deferred, load_room,
    objects::refresh_model,
    path::{PathGraph, link_path_points},
};
pub use opening::{Format, Rooms, is_kotor, is_link, is_module, open, open_with_reader};
pub use renaming::{Subject, Use, copy_as, tags};
pub use save::{export_resource, save, save_path};
pub use scripts::{ROUTINES, SCRIPT_TEMPLATES, game_of_engine, script_bytes};
pub use sources::Sources;
pub use table::{Table, TableChange, change_table};
