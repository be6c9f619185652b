//! Reading a kiosk's profile, and what it lets visitors have.

use std::path::Path;

use maquette_assets::KIOSK_PROFILES;
use maquette_scene::{FileError, Workspace, read_text};

use super::profile::Profile;
use crate::{
    Workbench, config_file, docking::Panel, menus::Action, panels::PanelInfo, registry::Registry,
};

/// The commands that every profile has. The first two ask for the operator's key.
const ALWAYS: [&str; 7] = [
    "file.quit",
    "edit.settings",
    "edit.undo",
    "edit.redo",
    "select.all",
    "select.none",
    "view.frame_all",
];

impl Profile {
    /// Reads a built-in profile by its name, or a file.
    pub fn load(registry: &Registry, name: &Path) -> Result<Self, FileError> {
        let text = match KIOSK_PROFILES
            .iter()
            .find(|(known, _)| Path::new(known) == name)
        {
            Some((_, text)) => (*text).to_owned(),
            None if name.exists() => read_text(name)?,
            None => {
                let known = KIOSK_PROFILES.map(|(known, _)| known).join(" or ");
                return Err(FileError::new(
                    name,
                    format!("it is not {known}, nor a file"),
                ));
            }
        };
        let profile: Self = config_file::parse(name, &text)?;
        profile
            .check(registry)
            .map_err(|cause| FileError::new(name, cause))?;
        Ok(profile)
    }

    pub fn has_workspace(&self, workspace: Workspace) -> bool {
        self.workspaces.is_empty() || self.workspaces.contains(&workspace)
    }

    pub fn has_panel(&self, registry: &Registry, panel: Panel) -> bool {
        self.panels
            .iter()
            .any(|title| title == panel.title(registry))
    }

    /// The panel that starts open.
    pub fn first_panel(&self, registry: &Registry) -> Option<Panel> {
        panel_titled(registry, self.panels.first()?)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let tools = self.tools.iter().map(|(name, _)| name);
        self.modes
            .iter()
            .chain(tools)
            .chain(&self.commands)
            .map(String::as_str)
    }

    fn check(&self, registry: &Registry) -> Result<(), String> {
        let is_known = |name: &str| {
            registry
                .actions()
                .any(|(_, action)| stands_for(name, action))
        };
        if let Some(name) = self.names().find(|name| !is_known(name)) {
            return Err(format!("there is no command called `{name}`"));
        }
        let mut buttons = self
            .modes
            .iter()
            .chain(self.tools.iter().map(|(name, _)| name));
        if let Some(name) = buttons.find(|name| name.ends_with('*')) {
            return Err(format!(
                "`{name}` must be one command, since it gets a button"
            ));
        }
        match self
            .panels
            .iter()
            .find(|title| panel_titled(registry, title).is_none())
        {
            Some(title) => Err(format!("there is no panel called “{title}”")),
            None => Ok(()),
        }
    }
}

impl Workbench {
    /// The profile of the kiosk, if this is one that has a profile.
    pub fn profile(&self) -> Option<&Profile> {
        self.kiosk.as_ref()?.profile.as_ref()
    }

    /// Whether the user may have an action. Only a kiosk's profile withholds any.
    pub fn permits(&self, action: &Action) -> bool {
        self.profile().is_none_or(|profile| {
            profile
                .names()
                .chain(ALWAYS)
                .any(|name| stands_for(name, action))
        })
    }
}

fn stands_for(name: &str, action: &Action) -> bool {
    name.strip_suffix('*')
        .map_or(action.name == name, |start| action.name.starts_with(start))
}

fn panel_titled(registry: &Registry, title: &str) -> Option<Panel> {
    Some(
        registry
            .all::<PanelInfo>()
            .iter()
            .find(|info| info.title == title)?
            .panel,
    )
}
