//! What the user has chosen for the editor as a whole, and the file that keeps it.

mod fields;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use maquette_scene::{FileError, read_text};
use maquette_ui::{Density, Theme};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use self::fields::Fields;
use crate::{config_file, keys::Shortcut, registry::Registry};

/// The editor's settings. The names of the fields are in users' files: add to them, and never
/// change one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The name of a built-in theme, or the path of a file.
    pub theme: String,
    /// Whether to use the Touch density.
    pub touch: bool,
    /// The size of the interface, as a multiple of the platform's own scale.
    pub scale: f32,
    /// One of [`PRESENT_MODES`](Self::PRESENT_MODES).
    pub present_mode: String,
    /// One of [`BACKENDS`](Self::BACKENDS).
    pub backend: String,
    /// Whether the corner of the viewport shows the times of the latest frames.
    pub shows_frame_times: bool,
    /// What has to be typed to leave a kiosk.
    pub operator_key: String,
    /// The keys of each command that the user has rebound, separated by spaces.
    pub keys: BTreeMap<String, String>,
    /// The modes whose introductions have been dismissed.
    pub introduced: BTreeSet<String>,
    /// The features' settings, including those of features that this build lacks.
    #[serde(skip)]
    sections: Fields,
    /// The file that keeps the settings. Without one they last only while the editor runs.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// A theme and a density that override the saved ones until the user chooses others.
    #[serde(skip)]
    pub temporary_appearance: Option<(String, bool)>,
    /// Why the file could not be used. It is shown once the editor has started.
    #[serde(skip)]
    pub notice: Option<String>,
}

/// A feature's settings: a struct whose fields are kept in the same file as the others.
///
/// It must have `#[serde(default)]`, and its fields must have names that no other settings have.
pub trait Section: Default + Serialize + DeserializeOwned {}

/// Finds what is wrong with one feature's fields in the text of a settings file.
pub(crate) struct SectionCheck(fn(&Path, &str) -> Result<(), FileError>);

impl SectionCheck {
    pub fn of<T: Section>() -> Self {
        Self(|file, text| config_file::parse::<T>(file, text).map(drop))
    }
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
            sections: Fields::default(),
            keys: BTreeMap::new(),
            introduced: BTreeSet::new(),
            file: None,
            temporary_appearance: None,
            notice: None,
        }
    }
}

impl Settings {
    /// The ways in which frames can be presented, with the usual one first.
    pub const PRESENT_MODES: [&str; 3] = ["Mailbox", "Fifo", "Immediate"];
    /// The graphics interfaces that can be chosen, with the usual one first.
    pub const BACKENDS: [&str; 5] = ["Automatic", "Vulkan", "Metal", "DirectX 12", "OpenGL"];
    pub const SCALES: RangeInclusive<f32> = 0.5..=3.0;

    /// Reads the settings. A damaged file gives the defaults and a notice.
    pub fn load(registry: &Registry, file: &Path) -> Self {
        let (settings, notice) = config_file::load(file, "settings", |text| {
            let mut settings: Self = config_file::parse(file, text)?;
            settings
                .check()
                .map_err(|cause| FileError::new(file, cause))?;
            (registry.all::<SectionCheck>().iter()).try_for_each(|check| (check.0)(file, text))?;
            settings.sections =
                config_file::parse::<Fields>(file, text)?.without(&settings.own_fields());
            Ok(settings)
        });
        Self {
            file: Some(file.to_owned()),
            notice,
            ..settings
        }
    }

    /// A copy, with a change made to it.
    pub fn changed(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }

    /// A feature's settings.
    pub fn section<T: Section>(&self) -> T {
        ron::from_str(&self.sections.to_ron()).unwrap_or_default()
    }

    /// These settings, with a feature's own replaced. It fails if RON cannot hold one of the values.
    pub fn with_section(&self, section: &impl Section) -> ron::Result<Self> {
        Ok(Self {
            sections: self.sections.with(&Fields::of(section)?),
            ..self.clone()
        })
    }

    /// Writes the settings to the file that they were loaded from, if any.
    pub fn save(&self) -> Result<(), FileError> {
        self.file.as_ref().map_or(Ok(()), |file| {
            config_file::save_text(file, &self.own_fields().with(&self.sections).to_ron())
        })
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

    fn own_fields(&self) -> Fields {
        Fields::of(self).expect("they are numbers and text")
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

/// Loads a built-in theme by name, or a theme file. Also returns a warning for each token that
/// cannot be used.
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
