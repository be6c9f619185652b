//! The names of panels, and what the registry knows of each.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{panels::PanelInfo, registry::Registry, tab::Tab, workbench::Workbench};

/// A panel's name. Names are stored in users' files, so never change one.
///
/// A layout may name a panel that is not registered. That panel is hidden but keeps its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Panel(pub &'static str);

impl Panel {
    pub const HIERARCHY: Self = Self("Hierarchy");
    pub const INSPECTOR: Self = Self("Inspector");
    pub const PROBLEMS: Self = Self("Problems");
    pub const HISTORY: Self = Self("History");

    /// The panels that start out together under the viewport.
    pub fn pages(registry: &Registry) -> impl Iterator<Item = Self> {
        let panels = registry.all::<PanelInfo>().iter().map(|info| info.panel);
        panels.filter(|panel| ![Self::HIERARCHY, Self::INSPECTOR].contains(panel))
    }

    pub fn info(self, registry: &Registry) -> Option<&PanelInfo> {
        registry
            .all::<PanelInfo>()
            .iter()
            .find(|info| info.panel == self)
    }

    /// The panel's index among the registered panels, which is also the number of its window.
    pub fn number(self, registry: &Registry) -> u8 {
        let index = registry
            .all::<PanelInfo>()
            .iter()
            .position(|info| info.panel == self);
        index.map_or(u8::MAX, |index| index as u8)
    }

    pub fn title(self, registry: &Registry) -> &'static str {
        self.info(registry).map_or(self.0, |info| info.title)
    }

    /// Whether the panel has anything to show for a tab.
    pub fn suits(self, bench: &Workbench, tab: &Tab) -> bool {
        (self.info(bench.registry)).is_some_and(|info| (info.suits)(bench, tab))
    }
}

/// In a file a panel is a bare word, like a variant of an enum.
impl Serialize for Panel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit_variant("Panel", 0, self.0)
    }
}

impl<'de> Deserialize<'de> for Panel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_identifier(Name)
    }
}

struct Name;

impl de::Visitor<'_> for Name {
    type Value = Panel;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the name of a panel")
    }

    /// Leaks the name. The layouts are read only once, at start-up, and have few names.
    fn visit_str<E: de::Error>(self, name: &str) -> Result<Panel, E> {
        Ok(Panel(name.to_owned().leak()))
    }
}
