//! Classifying files by their names.

use std::path::Path;

/// The extensions of the pictures that can be read.
pub const PICTURES: &[&str] = &["png", "jpg", "jpeg", "tga", "bmp", "webp", "ktx2", "hdr"];

pub fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into()
}

pub fn is_picture(path: &Path) -> bool {
    path.extension().is_some_and(|found| {
        PICTURES
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}
