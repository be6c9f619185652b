//! Opening, saving and closing documents. The disk is touched only on workers.

pub mod asking_consent;
pub mod autosave;
pub mod browser;
pub mod changed_files;
pub mod dialog;
pub mod export_again;
pub mod exporting;
pub mod last_export;
mod losses;
pub mod opening;
pub mod path_list;
pub mod paths;
pub mod placing;
pub mod prefabs;
pub mod recovery;
pub mod saving;
pub mod screenshot;
pub mod state;
pub mod tabs;
pub mod watching;
pub mod work;
