//! The editor, driven as a user drives it.

mod accessibility;
mod arrange;
mod asking;
mod baking;
mod cameras;
mod command_line;
mod compatibility;
mod corpus;
mod docking;
mod export_again;
#[path = "../editor/app/features.rs"]
mod features;
mod files;
mod first_use;
mod fitting;
mod git_marks;
mod harness;
mod kills;
mod kotor_command_line;
mod layering;
mod lighting;
mod limits;
mod manual;
mod monkey;
mod outputs;
mod panels;
#[path = "../editor/app/picture.rs"]
mod picture;
mod prefabs;
mod program;
mod puzzle_command_line;
mod random_input;
mod recording;
mod recovery;
mod registry;
mod reloading;
mod settings;
mod snapping;
mod snapshots;
mod terrain;
mod tiled;
mod together;
mod touch;
mod tours;
mod versions;
mod views;
mod walkmesh_command_line;
#[cfg(target_os = "linux")]
mod window;

use features::registry;
