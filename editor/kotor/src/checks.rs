//! What would go wrong with a document in the game.

mod fix;
mod objects;
mod resources;
mod scripts;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use maquette_scene::{Address, Document, Graph, Kind, Linked, NodeId, Resource, Workspace};

pub use self::fix::Fix;
pub(crate) use self::objects::NAMING_FIELDS;
use crate::{
    Aspect, Library,
    assembly::usual_game,
    fields::{
        AREA, Fields, IS_DEFERRED, IS_STAND_IN, LOST_LIGHTMAPS, LOST_TEXTURES, ROOM,
        SIDE_FILE_FAULT,
    },
    floor,
    formats::{Game, ResType},
    limits,
    module::{Area, ifo_name},
    survey::{Place, Survey},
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
    /// The file that the module is in, or is to be built as.
    module: PathBuf,
    game: Game,
    found: Vec<Problem>,
}

/// It reads every GFF and walkmesh that a module holds, so it is for a worker.
pub fn check(document: &Document, library: &Library) -> Vec<Problem> {
    check_build(document, library, &library.container, None)
}

/// [`check`], for a document that is to be built at a path, and perhaps for another game.
pub fn check_build(
    document: &Document,
    library: &Library,
    path: &Path,
    target: Option<Game>,
) -> Vec<Problem> {
    let library = &library.refreshed(document);
    let mut checker = Checker::new(document, library, path, target);
    checker.module();
    checker.resources();
    checker.scripts();
    checker.models();
    checker.links();
    checker.floors();
    checker.entities();
    checker.named_resources();
    checker.transitions();
    checker.cameras();
    checker.found.extend(exceeded_limits(document));
    checker.found
}

/// The problems that a level has even before it has anything of the game's in it: transitions
/// that lead nowhere and, if the library has a game, scripts that are not there and what would stop
/// a build. Those last are warnings, since the level may be meant for another game.
pub fn check_references(document: &Document, graph: &Graph, library: &Library) -> Vec<Problem> {
    let keys = ["leads_to", "to_module", "to_tag", "on_enter", "on_exit"];
    let has_game = library.installation().is_some() && document.workspace() == Workspace::Level;
    let mut nodes = graph.iter().map(|(_, placed)| &placed.node);
    if !has_game && !nodes.any(|node| keys.iter().any(|key| node.has(key))) {
        return Vec::new();
    }
    let path = document.file().unwrap_or(Path::new(""));
    let mut checker = Checker::new(document, library, path, None);
    if library.installation().is_some() {
        checker.named_resources();
        (checker.found).retain(|problem| problem.code == "missing_script");
        let scripts = checker.found.len();
        checker.floors();
        checker.cameras();
        for problem in &mut checker.found[scripts..] {
            problem.severity = Severity::Warning;
        }
    }
    checker.transitions();
    checker.found
}

/// What saving must tell of, since it writes the module all the same.
pub(crate) fn check_save(document: &Document, library: &Library, path: &Path) -> Vec<Problem> {
    let mut checker = Checker::new(document, library, path, None);
    checker.transitions();
    checker.cameras();
    checker.found.retain(Problem::stops_a_build);
    [checker.found, exceeded_limits(document)].concat()
}

impl Problem {
    /// Whether a build cannot work round it.
    pub fn stops_a_build(&self) -> bool {
        let codes = [
            "bad_name",
            "bad_transition",
            "missing_piece",
            "script_error",
            "stacked_floors",
            "too_many_cameras",
        ];
        self.severity == Severity::Error && codes.contains(&self.code)
    }
}

/// What the document's own nodes have that the game cannot store.
fn exceeded_limits(document: &Document) -> Vec<Problem> {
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
            let message = format!("The game has no place for {what}. {}", limit.reason);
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

impl<'a> Checker<'a> {
    fn new(
        document: &'a Document,
        library: &'a Library,
        module: &Path,
        target: Option<Game>,
    ) -> Self {
        let area = Area::of(document, library);
        Self {
            survey: Survey::of(document, library, &area),
            module: module.to_owned(),
            game: target
                .or(library.game_of(document))
                .unwrap_or_else(|| usual_game(document)),
            document,
            library,
            area,
            found: Vec::new(),
        }
    }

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
        if let Some(fault) = self.document.root().text(SIDE_FILE_FAULT) {
            self.report(Severity::Warning, "side_file", None, fault.to_owned());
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

    /// It leaves the survey's floors as a build would write them.
    fn floors(&mut self) {
        if !self.survey.places.iter().any(Place::has_new_floor) {
            return;
        }
        self.survey.link();
        self.survey.drop_unreachable();
        for stack in self.survey.stacks() {
            let (room, message) = (
                self.survey.places[stack.places[0]].id,
                self.survey.describe(&stack),
            );
            self.report(Severity::Error, "stacked_floors", room, message);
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
}
