//! The editor's own small files, such as the settings, which must never keep it from starting.

use std::{fs, path::Path};

use maquette_scene::{FileError, read_text, write_atomically};
use serde::{Serialize, de::DeserializeOwned};

/// A damaged file gives the defaults and a notice. It is copied aside first, since the next change
/// will replace it. `what` is a plural, such as "settings".
pub fn load<T: Default + DeserializeOwned>(
    file: &Path,
    what: &str,
    check: fn(&T) -> Result<(), String>,
) -> (T, Option<String>) {
    let read = || -> Result<T, FileError> {
        let value =
            ron::from_str(&read_text(file)?).map_err(|error| FileError::ron(file, &error))?;
        check(&value).map_err(|cause| FileError::new(file, cause))?;
        Ok(value)
    };
    match file.exists().then(read) {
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

pub fn save(file: &Path, value: &impl Serialize) -> Result<(), FileError> {
    let text = ron::ser::to_string_pretty(
        value,
        ron::ser::PrettyConfig::default().compact_arrays(true),
    )
    .map_err(|error| FileError::new(file, error))?;
    // If the folder cannot be made, the write says so.
    file.parent()
        .iter()
        .for_each(|folder| _ = fs::create_dir_all(folder));
    write_atomically(file, (text + "\n").as_bytes())
}
