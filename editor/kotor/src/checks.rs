//! What would go wrong with a document in the game.

mod fix;

use std::collections::{BTreeMap, BTreeSet};

use maquette_scene::{Address, Document, Kind, Linked, NodeId, Resource};

pub use self::fix::Fix;
use crate::{
    Aspect, Library, Meaning, blueprint_of,
    fields::{
        AREA, BLUEPRINT, Fields, IS_DEFERRED, IS_STAND_IN, LOST_LIGHTMAPS, LOST_TEXTURES, ROOM,
    },
    floor,
    formats::{Bwm, ResName, ResType, is_storable},
    limits,
    module::{Area, ifo_name, instances::List, verify},
    survey::Survey,
};

/// Something wrong with one node or, if that is the root, with the module as a whole.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Stable, for scripts.
    pub code: &'static str,
    /// How much it matters. [`stops_a_build`](Self::stops_a_build) says whether it stops a build.
    pub severity: Severity,
    /// What is wrong, in words for the modder.
    pub message: String,
    /// The node to select.
    pub node: Address,
    /// The edit that mends it, if there is one.
    pub fix: Option<Fix>,
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The module builds, though it may not play as meant.
    Warning,
    /// Something is missing or damaged. Only [some errors](Problem::stops_a_build) stop a build.
    Error,
}

struct Checker<'a> {
    document: &'a Document,
    library: &'a Library,
    area: Area,
    survey: Survey,
    found: Vec<Problem>,
}

/// It reads every GFF and walkmesh that a module holds, so it is for a worker.
pub fn check(document: &Document, library: &Library) -> Vec<Problem> {
    let library = &library.refreshed(document);
    let area = Area::of(document, library);
    let mut checker = Checker {
        survey: Survey::of(document, library, &area),
        document,
        library,
        area,
        found: Vec::new(),
    };
    checker.module();
    checker.resources();
    checker.models();
    checker.links();
    checker.entities();
    checker.found.extend(exceeded_limits(document));
    checker.found
}

impl Problem {
    /// Whether a build cannot work round it.
    pub fn stops_a_build(&self) -> bool {
        self.severity == Severity::Error && ["bad_name", "missing_piece"].contains(&self.code)
    }
}

/// What the document's own nodes have that the game cannot store.
pub(crate) fn exceeded_limits(document: &Document) -> Vec<Problem> {
    let mut found = Vec::new();
    for (id, node) in document
        .subtree(NodeId::ROOT)
        .filter_map(|id| Some((id, document.node(id)?)))
    {
        for limit in limits(document, &id.into())
            .into_iter()
            .filter(|limit| limit.is_exceeded)
        {
            let what = match limit.aspect {
                Aspect::Field(key) => format!("the `{key}` of “{}”", node.name),
                Aspect::Whole => format!("“{}”", node.name),
                other => format!(
                    "the {} of “{}”",
                    format!("{other:?}").to_lowercase(),
                    node.name
                ),
            };
            let message = format!("A module cannot keep {what}. {}", limit.reason);
            found.push(Problem {
                code: "cannot_store",
                severity: Severity::Warning,
                message,
                node: id.into(),
                fix: None,
            });
        }
    }
    found
}

impl Checker<'_> {
    fn report(
        &mut self,
        severity: Severity,
        code: &'static str,
        node: Option<NodeId>,
        message: String,
    ) -> &mut Problem {
        self.found.push_mut(Problem {
            code,
            severity,
            message,
            node: node.unwrap_or(NodeId::ROOT).into(),
            fix: None,
        })
    }

    /// Without the game, what is not found may well be the game's.
    fn gravity(&self) -> Severity {
        if self.library.installation().is_some() {
            Severity::Error
        } else {
            Severity::Warning
        }
    }

    fn module(&mut self) {
        for fault in self
            .library
            .installation()
            .into_iter()
            .flat_map(|game| game.faults())
        {
            self.report(
                Severity::Warning,
                "incomplete_installation",
                None,
                format!("The installation is incomplete: {fault}"),
            );
        }
        if !self.document.root().has(AREA) || self.area.lone.is_some() {
            return;
        }
        let of_area = |kind: ResType| kind.named(&self.area.name);
        let mut needed = vec![(of_area(ResType::LYT), "rooms")];
        if !self.library.archives.is_empty() {
            needed.extend([
                (ifo_name(), "entry point, and the game cannot load it"),
                (of_area(ResType::ARE), "area properties"),
                (of_area(ResType::GIT), "objects"),
            ]);
        }
        for (name, lack) in needed
            .into_iter()
            .filter(|(name, _)| self.library.held(name).is_none())
        {
            let hint = if name.kind() == ResType::LYT && self.library.installation().is_none() {
                ": choose the installation that has them"
            } else {
                ""
            };
            self.report(
                Severity::Warning,
                "incomplete_module",
                None,
                format!("There is no {name}, so the module has no {lack}{hint}"),
            );
        }
    }

    fn resources(&mut self) {
        let library = self.library;
        let entries = library
            .archives
            .iter()
            .flat_map(|(_, _, archive)| &archive.entries);
        let cut_short = BTreeSet::from_iter(
            entries
                .filter(|entry| entry.is_cut_short && !library.edited.contains_key(&entry.name))
                .map(|entry| &entry.name),
        );
        let users =
            BTreeMap::from_iter(self.survey.entities().filter_map(|placed| {
                Some((blueprint_of(&placed.node)?, placed.address.outermost()))
            }));
        let mut unknown = BTreeSet::new();
        for name in BTreeSet::from_iter(
            library
                .names()
                .into_iter()
                .chain(library.borrowed.keys().cloned()),
        ) {
            let of_room = |id: &NodeId| {
                self.document.node(*id).and_then(|node| node.text(ROOM)) == Some(name.stem())
            };
            let node = users.get(&name).copied().or_else(|| {
                self.survey
                    .places
                    .iter()
                    .filter_map(|place| place.id)
                    .find(of_room)
            });
            let fault = if cut_short.contains(&name) {
                Some("the archive ends before it does".to_owned())
            } else {
                verify(library, &name).err().map(|fault| fault.to_string())
            };
            if let Some(fault) = fault {
                self.report(
                    Severity::Error,
                    "damaged_resource",
                    node,
                    format!("{name} is damaged, and is kept as it is: {fault}"),
                );
            } else if let Some(Err(fault)) = library
                .held(&name)
                .filter(|_| name.kind() == ResType::WOK)
                .map(|bytes| Bwm::verify(bytes))
            {
                let message = format!("The tables of {name} are damaged: {fault}");
                self.report(Severity::Error, "damaged_walkmesh", node, message)
                    .fix = Some(Fix::RebuildWalkmesh(name.clone()));
            }
            let hider = library
                .installation()
                .and_then(|game| game.override_of(&name));
            if let Some(file) = hider.filter(|file| file.parent() != library.container.parent()) {
                self.report(
                    Severity::Warning,
                    "overridden",
                    node,
                    format!(
                        "The game takes {} in place of the module's {name}",
                        file.display()
                    ),
                );
            }
            let gff = name.kind().is_gff().then(|| library.gff(&name)).flatten();
            for needed in gff
                .iter()
                .flat_map(|gff| Meaning::references(name.kind(), &gff.root))
                .filter(|needed| !library.has(needed))
            {
                if let Some(objection) = ResName::objection(needed.stem()) {
                    self.report(
                        Severity::Warning,
                        "bad_name",
                        node,
                        format!("{name} uses `{}`, which {objection}", needed.stem()),
                    );
                } else if library.installation().is_some() {
                    let code = if needed.kind() == ResType::NCS {
                        "missing_script"
                    } else {
                        "missing_resource"
                    };
                    self.report(
                        Severity::Warning,
                        code,
                        node,
                        format!(
                            "{name} uses {needed}, which is in neither the module nor the game"
                        ),
                    );
                } else {
                    unknown.insert(needed);
                }
            }
        }
        unknown.extend(
            users
                .into_keys()
                .filter(|name| library.installation().is_none() && !library.has(name)),
        );
        if let Some(first) = unknown.first() {
            let message = match unknown.len() {
                1 => format!("With no installation, {first}, which it uses, was not found"),
                count => format!(
                    "With no installation, {count} resources that it uses were not found, such as {first}"
                ),
            };
            self.report(Severity::Warning, "no_installation", None, message);
        }
    }

    fn models(&mut self) {
        let (document, mut reported) = (self.document, BTreeSet::new());
        for (id, node) in document
            .subtree(NodeId::ROOT)
            .filter_map(|id| Some((id, document.node(id)?)))
        {
            if let Some(model) = node
                .text(ROOM)
                .filter(|_| node.has(IS_DEFERRED) && self.area.lone.is_none())
                && !self.library.has(&ResType::MDL.named(model))
            {
                self.report(
                    self.gravity(),
                    "missing_model",
                    Some(id),
                    format!("“{}” has no model: there is no {model}.mdl", node.name),
                );
            }
            let Kind::Instance(instance) = &node.kind else {
                continue;
            };
            match document.resource(instance.prefab()) {
                Some(Resource::Prefab(Linked {
                    content: Err(cause),
                    ..
                })) if !node.has(IS_STAND_IN) && !node.has(ROOM) => {
                    self.report(
                        Severity::Error,
                        "missing_piece",
                        Some(id),
                        format!("“{}” cannot be built: {cause}", node.name),
                    )
                    .fix = Some(Fix::Delete(id));
                }
                Some(Resource::Prefab(Linked {
                    content: Ok(file), ..
                })) if reported.insert(instance.prefab()) => {
                    for (key, code, what) in [
                        (LOST_TEXTURES, "missing_texture", "textures"),
                        (LOST_LIGHTMAPS, "missing_lightmap", "lightmaps"),
                    ] {
                        if let Some(names) = file.root().text(key) {
                            self.report(
                                Severity::Warning,
                                code,
                                Some(id),
                                format!(
                                    "“{}” lacks the {what} {}",
                                    file.root().name,
                                    names.replace(' ', ", ")
                                ),
                            );
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn links(&mut self) {
        let mut faults = Vec::new();
        for place in self
            .survey
            .places
            .iter()
            .filter(|_| self.area.lone.is_none())
        {
            let links = place.floors.iter().flat_map(|mesh| {
                mesh.links()
                    .map(move |(edge, room)| (room, mesh.ends(edge)))
            });
            let unmatched = BTreeSet::from_iter(
                links
                    .filter(|&(room, ends)| !self.survey.is_matched(place, ends, room))
                    .map(|(room, _)| room),
            );
            for room in unmatched {
                let other = self
                    .survey
                    .place_at(room)
                    .map(|other| &self.survey.places[other]);
                let (severity, message) = match other {
                    Some(other) => (
                        Severity::Warning,
                        format!(
                            "“{}” leads to “{}”, which has no edge there that leads back",
                            place.title, other.title
                        ),
                    ),
                    None => (
                        Severity::Error,
                        format!(
                            "“{}” leads to room {room} of the layout, and there is no such room",
                            place.title
                        ),
                    ),
                };
                let target = other.map_or(Some(floor::absent_room(room)), |other| other.id);
                faults.push((
                    severity,
                    place.id,
                    message,
                    place
                        .id
                        .zip(target)
                        .map(|rooms| Fix::ClearLinks(rooms.into())),
                ));
            }
        }
        for (severity, node, message, fix) in faults {
            self.report(severity, "bad_room_link", node, message).fix = fix;
        }
    }

    fn entities(&mut self) {
        let entities = Vec::from_iter(
            self.survey
                .entities()
                .map(|placed| (placed.address.outermost(), placed.node.clone())),
        );
        for (id, node) in entities {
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
}
