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

/// Whether a file is a page of a bake, `NAME.bake.N.hdr`, which nobody wants to choose as a picture.
pub fn is_bake_page(path: &Path) -> bool {
    let name = file_name(path);
    let page = name
        .strip_suffix(".hdr")
        .and_then(|stem| stem.rsplit_once(".bake."));
    page.is_some_and(|(_, number)| number.parse::<usize>().is_ok())
}
