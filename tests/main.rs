//! The editor, driven as a user drives it.

mod accessibility;
mod arrange;
mod cameras;
mod characters;
mod command_line;
mod compatibility;
mod corpus;
mod docking;
#[path = "../editor/app/features.rs"]
mod features;
mod files;
mod fitting;
mod git_marks;
mod harness;
mod kills;
mod kotor;
mod kotor_command_line;
mod limits;
mod manual;
mod materials;
mod monkey;
mod objects;
mod organising;
mod outputs;
mod panels;
#[path = "../editor/app/picture.rs"]
mod picture;
mod prefabs;
mod program;
mod props;
mod puzzles;
mod random_input;
mod recording;
mod recovery;
mod reloading;
mod rooms;
mod settings;
mod snapping;
mod snapshots;
mod tiled;
mod touch;
mod views;
mod walkmesh;
mod walkmesh_command_line;
#[cfg(target_os = "linux")]
mod window;

use features::registry;
