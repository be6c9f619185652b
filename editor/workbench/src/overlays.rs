//! Overlays that can be drawn over a scene to inspect it. Each tab has its own switches.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{command::Command, error::CommandResult, tab::Tab, workbench::Workbench};

/// An overlay, and its item in the menus. Whatever draws it asks whether it [is
/// shown](Self::is_shown).
#[derive(Clone, Copy)]
pub struct Overlay {
    /// The name of the command that toggles the overlay.
    pub name: &'static str,
    pub title: &'static str,
    pub keys: &'static str,
    pub starts_on: bool,
}

/// The names of the overlays that a tab has switched from their defaults.
#[derive(Default)]
pub(crate) struct SwitchedOverlays(BTreeSet<String>);

impl Overlay {
    pub const EDGES: Self = Self::off("overlay.edges", "Show Wireframe");
    pub const NORMALS: Self = Self::off("overlay.normals", "Show Normals");
    pub const BOUNDS: Self = Self::off("overlay.bounds", "Show Bounds");
    pub const CAMERA: Self = Self::off("overlay.camera", "Show Camera Read-out");

    /// An overlay that starts switched off, and has no keys.
    pub const fn off(name: &'static str, title: &'static str) -> Self {
        Self {
            name,
            title,
            keys: "",
            starts_on: false,
        }
    }

    /// An overlay that starts switched on, and has no keys.
    pub const fn on(name: &'static str, title: &'static str) -> Self {
        Self {
            starts_on: true,
            ..Self::off(name, title)
        }
    }

    pub fn is_shown(self, tab: &Tab) -> bool {
        self.starts_on != tab.state::<SwitchedOverlays>().0.contains(self.name)
    }
}

/// Switches the overlay that has this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleOverlay(pub String);

impl Command for ToggleOverlay {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let mut overlays = bench.registry.all::<Overlay>().iter();
        Some(
            overlays
                .find(|overlay| overlay.name == self.0)?
                .is_shown(bench.tab()?),
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let SwitchedOverlays(switched) = bench.active_tab()?.state_mut();
        if !switched.remove(&self.0) {
            switched.insert(self.0.clone());
        }
        Ok(())
    }
}
