//! The places that Steam and GOG install the games in.

use std::{
    env,
    path::{Path, PathBuf},
};

use maquette_scene::read_text;

use super::key_under;
use crate::folder;

/// From the home folder on Linux and macOS, and from Program Files on Windows.
const STEAM_FOLDERS: [&str; 6] = [
    ".steam/steam",
    ".local/share/Steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
    "Library/Application Support/Steam",
    "Steam",
];
const GAME_FOLDERS: [&str; 7] = [
    "GOG Games",
    "GOG Galaxy/Games",
    "Games",
    "Games/Heroic",
    ".wine/drive_c/GOG Games",
    "LucasArts",
    "Applications",
];

/// The folders of the games that are installed in the usual places.
pub fn discover() -> Vec<PathBuf> {
    let named = ["HOME", "USERPROFILE", "ProgramFiles(x86)", "ProgramFiles"]
        .into_iter()
        .filter_map(env::var_os);
    let drives: &[&str] = if cfg!(windows) {
        &["C:\\", "D:\\"]
    } else {
        &["/"]
    };
    discover_under(&Vec::from_iter(
        named
            .map(PathBuf::from)
            .chain(drives.iter().map(PathBuf::from)),
    ))
}

fn discover_under(bases: &[PathBuf]) -> Vec<PathBuf> {
    let under = |places: &'static [&str]| {
        bases
            .iter()
            .flat_map(move |base| places.iter().map(|place| base.join(place)))
    };
    let libraries = under(&STEAM_FOLDERS).flat_map(|steam| steam_libraries(&steam));
    let shelves = libraries
        .map(|library| library.join("steamapps/common"))
        .chain(under(&GAME_FOLDERS));
    let mut found = Vec::new();
    for game in shelves.flat_map(|shelf| folder::entries(&shelf)) {
        // Other games of the same engine have a `chitin.key` too.
        let name = game
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        if (name.contains("kotor") || name.contains("old republic"))
            && let Some(root) =
                key_under(&game).and_then(|key| folder::around(&key).canonicalize().ok())
            && !found.contains(&root)
        {
            found.push(root);
        }
    }
    found
}

/// Steam's own folder, and those on other drives that it lists.
fn steam_libraries(steam: &Path) -> Vec<PathBuf> {
    let list = read_text(&steam.join("steamapps/libraryfolders.vdf")).unwrap_or_default();
    let others = list
        .lines()
        .filter_map(|line| match Vec::from_iter(line.split('"'))[..] {
            [_, "path", _, path, _] => Some(path.replace("\\\\", "\\").into()),
            _ => None,
        });
    [steam.to_owned()].into_iter().chain(others).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn each_shop_and_port_is_found_and_other_games_are_not() {
        let home = tempfile::tempdir().unwrap();
        let home = home.path().canonicalize().unwrap();
        let wanted = [
            ".steam/steam/steamapps/common/Knights of the Old Republic II/steamassets",
            "disk/steamapps/common/swkotor",
            "GOG Games/Star Wars - KotOR",
            "Applications/KOTOR2.app/Contents/GameData",
        ];
        for folder in wanted.iter().chain(&["GOG Games/Neverwinter Nights"]) {
            fs::create_dir_all(home.join(folder)).unwrap();
            fs::write(home.join(folder).join("Chitin.KEY"), "").unwrap();
        }
        let list = format!("\t\t\"path\"\t\t\"{}\"\n", home.join("disk").display());
        fs::write(home.join(".steam/steam/steamapps/libraryfolders.vdf"), list).unwrap();
        assert_eq!(
            discover_under(std::slice::from_ref(&home)),
            wanted.map(|folder| home.join(folder))
        );
    }
}
