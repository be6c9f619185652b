//! The editor's own small files, such as the settings, which must never keep it from starting.

use std::{fs, path::Path};

use maquette_scene::{FileError, read_text, write_atomically};
use serde::{Serialize, de::DeserializeOwned};

/// Reads a file with `read`. A damaged one gives the defaults and a notice, and is copied aside
/// first, since the next change will replace it. `what` is a plural, such as "settings".
pub fn load<T: Default>(
    file: &Path,
    what: &str,
    read: impl FnOnce(&str) -> Result<T, FileError>,
) -> (T, Option<String>) {
    match file.exists().then(|| read(&read_text(file)?)) {
        None => (T::default(), None),
        Some(Ok(value)) => (value, None),
        Some(Err(error)) => {
            let aside = file.with_extension("damaged.ron");
            let kept = fs::copy(file, &aside).map_or(String::new(), |_| {
                format!(" A copy is in {}.", aside.display())
            });
            (
                T::default(),
                Some(format!(
                    "The {what} are the defaults, because of {error}.{kept}"
                )),
            )
        }
    }
}

/// Reads the text of a file as RON.
pub fn parse<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T, FileError> {
    ron::from_str(text).map_err(|error| FileError::ron(file, &error))
}

/// A value as RON, laid out for people to read.
pub fn to_text(value: &impl Serialize) -> ron::Result<String> {
    let style = ron::ser::PrettyConfig::default().compact_arrays(true);
    ron::ser::to_string_pretty(value, style)
}

pub fn save(file: &Path, value: &impl Serialize) -> Result<(), FileError> {
    save_text(
        file,
        &to_text(value).map_err(|error| FileError::new(file, error))?,
    )
}

pub fn save_text(file: &Path, text: &str) -> Result<(), FileError> {
    // If the folder cannot be created, the write reports the error.
    file.parent()
        .iter()
        .for_each(|folder| _ = fs::create_dir_all(folder));
    write_atomically(file, format!("{text}\n").as_bytes())
}
