//! What the user has chosen for the editor as a whole, and the file that keeps it.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use maquette_scene::{FileError, read_text};
use maquette_ui::{Density, Theme};
use serde::{Deserialize, Serialize};

use crate::{
    Request, Workbench, config_file, files::on_disk, keys::Shortcut, menus::Action,
    registry::Registry,
};

/// The names of the fields are in users' files: add to them, and never change one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The name of a built-in theme, or the path of a file.
    pub theme: String,
    /// Whether to use the Touch density.
    pub touch: bool,
    /// Multiplies the platform's own.
    pub scale: f32,
    /// One of [`PRESENT_MODES`](Self::PRESENT_MODES).
    pub present_mode: String,
    /// One of [`BACKENDS`](Self::BACKENDS).
    pub backend: String,
    /// Whether the viewport's corner has the times of the latest frames.
    pub shows_frame_times: bool,
    /// What has to be typed to leave a kiosk.
    pub operator_key: String,
    /// An installation of KotOR.
    pub game: Option<PathBuf>,
    /// A folder of Holocron kits.
    pub kits: Option<PathBuf>,
    /// Whether a module opens with only the floors of its rooms, until their models are asked for.
    pub defers_rooms: bool,
    /// `k1`, `k2`, or empty for the level's own game.
    pub target: String,
    /// What starts the game, and what opens a script, a dialogue or a table. Empty for the usual.
    pub launch_command: String,
    pub editor_command: String,
    /// The keys of each command that does not have its usual ones, with spaces between them.
    pub keys: BTreeMap<String, String>,
    /// The modes whose introductions have been dismissed.
    pub introduced: BTreeSet<String>,
    /// Where these are kept. Without a file they last only while the editor runs.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// A theme and a density that stand in for these, until the user chooses others.
    #[serde(skip)]
    pub temporary_appearance: Option<(String, bool)>,
    /// Why the file could not be used, to be said once the editor is up.
    #[serde(skip)]
    pub notice: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            theme: "dark".to_owned(),
            touch: false,
            scale: 1.0,
            present_mode: Self::PRESENT_MODES[0].to_owned(),
            backend: Self::BACKENDS[0].to_owned(),
            shows_frame_times: false,
            operator_key: String::new(),
            game: None,
            kits: None,
            defers_rooms: false,
            target: String::new(),
            launch_command: String::new(),
            editor_command: String::new(),
            keys: BTreeMap::new(),
            introduced: BTreeSet::new(),
            file: None,
            temporary_appearance: None,
            notice: None,
        }
    }
}

impl Settings {
    /// The usual one is first.
    pub const PRESENT_MODES: [&str; 3] = ["Mailbox", "Fifo", "Immediate"];
    /// The usual one is first.
    pub const BACKENDS: [&str; 5] = ["Automatic", "Vulkan", "Metal", "DirectX 12", "OpenGL"];
    pub const SCALES: RangeInclusive<f32> = 0.5..=3.0;

    /// A damaged file gives the defaults and a notice.
    pub fn load(file: &Path) -> Self {
        let (settings, notice) = config_file::load(file, "settings", Self::check);
        Self {
            file: Some(file.to_owned()),
            notice,
            ..settings
        }
    }

    /// Writes them to the file that they were loaded from, if any.
    pub fn save(&self) -> Result<(), FileError> {
        self.file
            .as_ref()
            .map_or(Ok(()), |file| config_file::save(file, self))
    }

    /// The name of the theme in use, and whether it is for touch.
    pub fn look(&self) -> (String, bool) {
        self.temporary_appearance
            .clone()
            .unwrap_or((self.theme.clone(), self.touch))
    }

    pub(crate) fn theme_file(&self) -> Option<PathBuf> {
        let (name, _) = self.look();
        let is_built_in = maquette_assets::THEMES
            .iter()
            .any(|(known, _)| *known == name);
        std::path::absolute(name).ok().filter(|_| !is_built_in)
    }

    pub fn keys_of<'a>(&self, action: &'a Action) -> Cow<'a, [Shortcut]> {
        match self.keys.get(action.name) {
            Some(keys) => keys
                .split_whitespace()
                .filter_map(|key| key.parse().ok())
                .collect(),
            None => Cow::Borrowed(&action.keys),
        }
    }

    /// The first of a command's keys, as it is shown.
    pub fn shortcut_of(&self, action: &Action) -> String {
        self.keys_of(action)
            .first()
            .map(Shortcut::to_string)
            .unwrap_or_default()
    }

    /// The other commands that one of a command's keys could mean at the same moment.
    pub fn rivals_of<'a>(&self, action: &Action, registry: &'a Registry) -> Vec<&'a Action> {
        let (keys, rank) = (self.keys_of(action), action.command.key_rank());
        let others = (registry.actions().map(|(_, other)| other))
            .filter(|other| other.name != action.name && other.command.key_rank() == rank);
        others
            .filter(|other| self.keys_of(other).iter().any(|key| keys.contains(key)))
            .collect()
    }

    fn check(&self) -> Result<(), String> {
        let one_of = |key: &str, value: &str, choices: &[&str]| {
            choices
                .contains(&value)
                .then_some(())
                .ok_or(format!("`{key}` must be one of {}", choices.join(", ")))
        };
        one_of("present_mode", &self.present_mode, &Self::PRESENT_MODES)?;
        one_of("backend", &self.backend, &Self::BACKENDS)?;
        if !Self::SCALES.contains(&self.scale) {
            return Err("`scale` must be from 0.5 to 3".to_owned());
        }
        let mut keys = self
            .keys
            .iter()
            .flat_map(|(name, keys)| keys.split_whitespace().map(move |key| (name, key)));
        keys.try_for_each(|(name, key)| {
            key.parse::<Shortcut>()
                .map(drop)
                .map_err(|cause| format!("the keys of `{name}`: {cause}"))
        })
    }
}

/// A built-in theme by its name, or a file, with a warning for each token that cannot be used.
pub fn load_theme(name: &str, density: Density) -> Result<(Theme, Vec<String>), FileError> {
    if let Some(theme) = Theme::built_in(name, density) {
        return Ok((theme, Vec::new()));
    }
    let path = Path::new(name);
    if !path.exists() {
        return Err(FileError::new(
            path,
            "it is not dark, light or high-contrast, nor a theme file",
        ));
    }
    Theme::from_ron(&read_text(path)?, density)
        .map_err(|error| FileError::new(path, error.cause).at(error.line, Some(error.column)))
}

pub fn change_settings(bench: &mut Workbench, mut settings: Settings) {
    if (&settings.theme, settings.touch) != (&bench.settings.theme, bench.settings.touch) {
        settings.temporary_appearance = None;
        bench.requests.push(Request::Restyle);
    }
    if settings.scale != bench.settings.scale {
        bench.requests.push(Request::Rescale);
    }
    let old = std::mem::replace(&mut bench.settings, settings.clone());
    for hook in &bench.registry.app_hooks {
        hook.settings_changed(bench, &old);
    }
    on_disk(bench, move || settings.save());
}
