//! What would go wrong with a level's objects in the game.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_scene::{Node, NodeId};

use super::{Checker, Fix, Severity};
use crate::{
    Library,
    assembly::named_by_field,
    blueprint_of,
    fields::{AREA, BLUEPRINT, Fields},
    folder,
    formats::{Game, Gff, ResName, ResType, is_storable, read_contents, read_range},
    installation::module_files,
    module::instances::{LISTS, List, is_transition, link_kind},
};

/// The fields that name a resource, by class, which a plain blueprint takes over.
pub(crate) const NAMING_FIELDS: [(&str, &str, ResType); 4] = [
    ("trigger", "on_enter", ResType::NCS),
    ("trigger", "on_exit", ResType::NCS),
    ("encounter", "creature", ResType::UTC),
    ("sound", "file", ResType::WAV),
];

impl Checker<'_> {
    /// The resources that objects with no blueprint name in their own fields.
    pub(super) fn named_resources(&mut self) {
        for (id, node) in self.objects() {
            let fields = NAMING_FIELDS
                .iter()
                .filter(|(class, ..)| node.is_a(class) && node.text(BLUEPRINT).is_none());
            for &(_, key, kind) in fields {
                let Some(stem) = named_by_field(&node, key) else {
                    continue;
                };
                let (name, title) = (kind.named(stem), &node.name);
                if let Some(objection) = ResName::objection(stem) {
                    let message = format!("“{title}” has the {key} `{stem}`, which {objection}");
                    // A level can play any sound file, and one that the game cannot is no worse than silent.
                    let severity = if kind == ResType::WAV {
                        Severity::Warning
                    } else {
                        Severity::Error
                    };
                    self.report(severity, "bad_name", Some(id), message);
                } else if !self.library.will_have(&name) && !self.is_streamed(&name) {
                    let code = if kind == ResType::NCS {
                        "missing_script"
                    } else {
                        "missing_resource"
                    };
                    let lack = match self.library.installation() {
                        Some(_) => "is in neither the module nor the game",
                        None => "is not in the module, and there is no installation to look in",
                    };
                    self.report(
                        if kind == ResType::WAV {
                            Severity::Warning
                        } else {
                            self.gravity()
                        },
                        code,
                        Some(id),
                        format!("“{title}” uses {name}, which {lack}"),
                    );
                }
            }
        }
    }

    /// A transition that is as it was opened is at most a warning, since the game's own have faults.
    pub(super) fn transitions(&mut self) {
        let objects = self.objects();
        let mut others = BTreeMap::new();
        for (id, node) in &objects {
            if !node.is_a("room_door") && !node.is_a("trigger") {
                continue;
            }
            let (module, tag, title) = (node.text("to_module"), node.text("to_tag"), &node.name);
            let is_opened = self.has_opened_transition(node);
            let severity = if is_opened {
                Severity::Warning
            } else {
                Severity::Error
            };
            let Some(kind) = link_kind(node) else {
                if let Some(place) = module.or(tag).filter(|_| is_transition(node) || !is_opened) {
                    let message = format!(
                        "“{title}” names `{place}` to lead to, but not whether that is to a door or a waypoint, so it leads nowhere"
                    );
                    self.report(severity, "bad_transition", Some(*id), message);
                }
                continue;
            };
            let (class, kind) = (
                if kind == "Door" {
                    "room_door"
                } else {
                    "waypoint"
                },
                kind.to_lowercase(),
            );
            let has_tag = |targets: &[(&str, String)], tag: &str| {
                targets
                    .iter()
                    .any(|target| target.0 == class && target.1.eq_ignore_ascii_case(tag))
            };
            let other =
                module.filter(|module| !module.eq_ignore_ascii_case(&folder::stem(&self.module)));
            let (code, message) = match (other, tag) {
                (None, None) if module.is_none() => (
                    "bad_transition",
                    format!("“{title}” leads to a {kind}, but names no module and no tag"),
                ),
                (None, Some(tag)) => {
                    let own = others.entry(None).or_insert_with(|| {
                        Some(targets(
                            self.library,
                            objects.iter().map(|(_, node)| &**node),
                        ))
                    });
                    if own.as_ref().is_some_and(|own| has_tag(own, tag)) {
                        continue;
                    }
                    (
                        "bad_transition",
                        format!(
                            "“{title}” leads to a {kind} with the tag `{tag}`, and this module has none"
                        ),
                    )
                }
                // Two modules that lead to each other must be built one at a time, so this stops neither.
                (Some(module), Some(tag)) => {
                    let theirs = others
                        .entry(Some(module))
                        .or_insert_with(|| self.library.targets_in(&self.find_module(module)?));
                    if theirs.as_ref().is_none_or(|theirs| has_tag(theirs, tag)) {
                        continue;
                    }
                    (
                        "missing_tag",
                        format!(
                            "“{title}” leads to a {kind} with the tag `{tag}`, and the module {module} has none"
                        ),
                    )
                }
                _ => continue,
            };
            self.report(severity, code, Some(*id), message);
        }
    }

    pub(super) fn cameras(&mut self) {
        let most = match self.game {
            Game::K1 => 50,
            Game::K2 => 70,
        };
        let cameras = Vec::from_iter(
            self.objects()
                .into_iter()
                .filter(|(_, node)| node.is_a("camera")),
        );
        if let Some(&(id, _)) = cameras.get(most) {
            let message = format!(
                "There are {} cameras, and {} loads none of an area's if it has over {most}",
                cameras.len(),
                self.game.title()
            );
            self.report(Severity::Error, "too_many_cameras", Some(id), message);
        }
    }

    pub(super) fn entities(&mut self) {
        for (id, node) in self.objects() {
            let Some(list) = List::of(&node) else {
                continue;
            };
            let is_name = |key: &str| [BLUEPRINT, "to_module"].contains(&key);
            let objections = list.fields.iter().filter_map(|&(key, ..)| {
                let text = node.text(key)?;
                let objection = if is_name(key) {
                    ResName::objection(text)
                } else {
                    (!is_storable(text)).then_some("has characters that the game's code page lacks")
                };
                Some(format!(
                    "“{}” has the {key} `{text}`, which {}",
                    node.name, objection?
                ))
            });
            let objections = Vec::from_iter(objections);
            let game = self.library.installation();
            match blueprint_of(&node) {
                _ if !objections.is_empty() => objections.into_iter().for_each(|message| {
                    _ = self.report(Severity::Error, "bad_name", Some(id), message)
                }),
                Some(name) if game.is_some() && !self.library.has(&name) => {
                    let message = format!(
                        "“{}” uses {name}, which is in neither the module nor the game",
                        node.name
                    );
                    self.report(Severity::Error, "missing_blueprint", Some(id), message)
                        .fix = Some(Fix::Delete(id));
                }
                None if list.blueprint.is_some()
                    && self.document.root().has(AREA)
                    && node.entry_in(&self.area.name).is_none() =>
                {
                    self.report(
                        Severity::Warning,
                        "no_blueprint",
                        Some(id),
                        format!(
                            "“{}” names no blueprint, so saving makes a plain one for it",
                            node.name
                        ),
                    );
                }
                _ => {}
            }
            if let Some(module) = node
                .text("to_module")
                .filter(|module| !module.eq_ignore_ascii_case(&folder::stem(&self.module)))
                .filter(|module| game.is_some_and(|game| game.module(module).is_none()))
            {
                self.report(
                    Severity::Warning,
                    "missing_resource",
                    Some(id),
                    format!(
                        "“{}” leads to the module {module}, which is not installed",
                        node.name
                    ),
                );
            }
        }
    }

    /// Each entity, with the document's own node to select for it.
    fn objects(&self) -> Vec<(NodeId, Arc<Node>)> {
        let entities = self.survey.entities();
        entities
            .map(|placed| (placed.address.outermost(), placed.node.clone()))
            .collect()
    }

    /// Whether a sound is among those that the game keeps as loose files.
    fn is_streamed(&self, name: &ResName) -> bool {
        let game = self
            .library
            .installation()
            .filter(|_| name.kind() == ResType::WAV);
        game.is_some_and(|game| {
            folder::find(game.root(), &format!("streamsounds/{name}")).is_some()
        })
    }

    fn has_opened_transition(&self, node: &Node) -> bool {
        let opened = || {
            let (list, git) = (List::of(node)?, self.area.git.as_ref()?);
            Some(
                list.node(
                    git.root
                        .list(list.label)
                        .get(node.entry_in(&self.area.name)?)?,
                ),
            )
        };
        opened().is_some_and(|opened| {
            link_kind(&opened) == link_kind(node)
                && ["to_module", "to_tag"]
                    .iter()
                    .all(|key| opened.text(key) == node.text(key))
        })
    }

    /// Another module's file: the one beside this module's, or else the game's.
    fn find_module(&self, name: &str) -> Option<PathBuf> {
        let beside = self
            .module
            .file_name()
            .and_then(|_| folder::find(&folder::around(&self.module), &format!("{name}.mod")));
        beside.or_else(|| self.library.installation()?.module(name))
    }
}

impl Library {
    /// The tags of the doors and the waypoints in the installed module that an entity leads to. It is
    /// `None` if the entity leads to no other module.
    pub fn destinations_of(&self, entity: &Node) -> Option<BTreeSet<String>> {
        let module = entity.text("to_module")?;
        let targets = self
            .installation()
            .and_then(|game| self.targets_in(&game.module(module)?));
        Some(targets.into_iter().flatten().map(|(_, tag)| tag).collect())
    }

    /// What a transition can lead to in another module, if that can be read.
    fn targets_in(&self, module: &Path) -> Option<Vec<(&'static str, String)>> {
        let git = module_files(module).iter().find_map(|file| {
            let mut contents = read_contents(file).ok()?.into_iter();
            let (_, range) = contents.find(|(name, _)| name.kind() == ResType::GIT)?;
            Gff::read(&read_range(file, range).ok()?).ok()
        })?;
        let entries = LISTS.iter().flat_map(|list| {
            git.root
                .list(list.label)
                .iter()
                .map(|entry| list.node(entry))
        });
        Some(targets(self, Vec::from_iter(entries).iter()))
    }
}

/// The class and the tag of each door and waypoint.
fn targets<'a>(
    library: &Library,
    nodes: impl Iterator<Item = &'a Node>,
) -> Vec<(&'static str, String)> {
    let target = |node: &Node| {
        let class = ["room_door", "waypoint"]
            .into_iter()
            .find(|class| node.is_a(class))?;
        let inherited = || {
            let name = blueprint_of(node)?;
            let tag = library
                .gff(&name)
                .map(|blueprint| blueprint.root.text("Tag").to_owned());
            Some(
                tag.filter(|tag| !tag.is_empty())
                    .unwrap_or_else(|| name.stem().to_owned()),
            )
        };
        Some((
            class,
            node.text("tag").map(str::to_owned).or_else(inherited)?,
        ))
    };
    nodes.filter_map(target).collect()
}
