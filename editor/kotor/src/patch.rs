//! Patches for TSLPatcher and HoloPatcher: making one from two versions of a mod, and installing one.
//!
//! A patch is a folder `tslpatchdata` with a `changes.ini` in it. It says which rows, strings and fields
//! to add or change, and so it can be installed beside other mods. A new row, string or list entry gets
//! whatever number is free in the player's game, and a *token* carries that number to where it is used.

mod backup;
mod contents;
mod ini;
mod install;
mod make;
mod values;

pub use self::{
    backup::{last_installed, uninstall},
    contents::{APPENDED_TEXT, Contents, FIRST_APPENDED_STRREF},
    install::{Installed, install},
    make::Patch,
};

const FOLDER: &str = "tslpatchdata";
const CHANGES: &str = "changes.ini";
