//! `.indoor`: the Holocron Toolset's plan of kit rooms.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{Affine3A, DVec3, Vec3, Vec4};
use maquette_geom::{Color, Transform};
use maquette_scene::{
    Address, Document, EditError, FileError, Ids, Instance, Kind, Linked, Node, NodeId, Position,
    Progress, Resource, Room, Transaction, Value, Workspace, read_text,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Component, Hook, Kit, Origin, PIECE_EXTENSION, PieceSet, parse_json};
use crate::{
    Installation, Library, Sources,
    fields::{AMBIENT, COMPONENT, EDGE, FILE, Fields, GAME, KIT, MODULE, SKYBOX, text},
    floor, folder,
    formats::{Bwm, Game, ResType},
    library::ResourceOrigin,
    module::{Area, Stopped, add_stand_in, objects::ENTRY_CLASS},
    survey::{Place, Survey},
};

pub const EXTENSION: &str = "indoor";
pub const EMBEDDED_KIT: &str = "__embedded__";
/// What the document keeps the file as, and what its rooms' entries are said to be in.
const KEPT: &str = "map.indoor";

type Others = serde_json::Map<String, serde_json::Value>;

#[derive(Default, Deserialize, Serialize)]
pub struct Map {
    #[serde(default, alias = "moduleId")]
    module_id: String,
    #[serde(default)]
    name: Others,
    #[serde(default)]
    lighting: Vec<f64>,
    #[serde(default)]
    skybox: String,
    #[serde(default)]
    warp: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    target_game_type: Option<bool>,
    rooms: Vec<Planned>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    embedded_components: Vec<Embedded>,
    #[serde(flatten)]
    others: Others,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct Planned {
    position: [f64; 3],
    #[serde(default)]
    rotation: f64,
    #[serde(default)]
    flip_x: bool,
    #[serde(default)]
    flip_y: bool,
    kit: String,
    component: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    module_root: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    walkmesh_override: Option<String>,
    #[serde(flatten)]
    others: Others,
}

#[derive(Deserialize, Serialize)]
struct Embedded {
    id: String,
    #[serde(default)]
    name: String,
    bwm: String,
    mdl: String,
    mdx: String,
    #[serde(default)]
    hooks: Vec<EmbeddedHook>,
    #[serde(flatten)]
    others: Others,
}

#[derive(Deserialize, Serialize)]
struct EmbeddedHook {
    position: [f64; 3],
    rotation: f64,
    edge: i64,
    #[serde(flatten)]
    others: Others,
}

pub fn is_one(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

pub fn open(
    path: &Path,
    sources: &Sources,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Document, FileError> {
    let json = read_text(path)?;
    let map: Map = parse_json(&json, path)?;
    let installation = sources.installation_for(Some(path));
    let near = folder::around(path);
    let folders = sources.kits.clone().map_or_else(
        || vec![near.join("kits"), near.with_file_name("kits"), near.clone()],
        |kits| vec![kits],
    );
    let kits = Vec::from_iter(folders.iter().flat_map(|folder| Kit::all_in(folder)));
    let mut sets = BTreeMap::from([(
        EMBEDDED_KIT.to_owned(),
        Some(embedded(path, &map, installation.clone())?),
    )]);
    let mut prefabs = BTreeMap::new();
    let fill = |tx: &mut Transaction| -> Result<(), Stopped> {
        ResourceOrigin::File.put(tx, KEPT, json.as_bytes().into());
        tx.edit(&Address::root(), |root| map.describe(path, root))?;
        for (index, room) in map.rooms.iter().enumerate() {
            progress.report(index as f32 / map.rooms.len() as f32)?;
            let set = sets
                .entry(room.kit.clone())
                .or_insert_with(|| room.piece_set(&kits, &installation));
            let prefab = *prefabs
                .entry((&room.kit, &room.component))
                .or_insert_with(|| tx.add_resource(Resource::Prefab(room.piece(set.as_ref()))));
            let mut node = Node::new(&room.component, Kind::Instance(Instance::new(prefab)))
                .with_transform(room.transform())
                .with_entry(KEPT, index);
            node.room = Some(Room::default());
            let id = tx.insert(Position::LastIn(NodeId::ROOT), node)?;
            room.finish(tx, id)
                .map_err(|Stopped(cause)| Stopped(format!("room {}: {cause}", index + 1)))?;
        }
        Ok(furnish(tx)?)
    };
    Document::build(Workspace::Level, &map.title(path), ids, fill)
        .map_err(|Stopped(cause)| FileError::new(path, cause))
}

/// The file's bytes, and what it could not keep.
pub fn write(document: &Document, library: &Library, path: &Path) -> (Vec<u8>, Vec<String>) {
    let kept = ResourceOrigin::File
        .contents(document)
        .find(|(name, _)| *name == KEPT);
    let mut map: Map = kept
        .and_then(|(_, bytes)| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let (root, mut notes) = (document.root(), Vec::new());
    if map.title(&library.container) != root.name || map.name.is_empty() {
        map.name.extend([
            ("stringref".to_owned(), json!(-1)),
            ("0".to_owned(), json!(root.name)),
        ]);
    }
    for id in [&mut map.module_id, &mut map.warp]
        .into_iter()
        .filter(|id| id.is_empty())
    {
        *id = folder::stem(path);
    }
    match root.fields.get(AMBIENT) {
        Some(&Value::Color(color)) if map.ambient() != Some(color) => {
            map.lighting = color.to_unit().truncate().as_dvec3().to_array().into()
        }
        _ if map.lighting.is_empty() => map.lighting = vec![0.5; 3],
        _ => {}
    }
    map.skybox = root.text(SKYBOX).unwrap_or_default().to_owned();
    map.target_game_type = root
        .text(GAME)
        .and_then(Game::from_id)
        .map(|game| game == Game::K2);
    let survey = Survey::of(document, library, &Area::default());
    let old = std::mem::take(&mut map.rooms);
    for place in &survey.places {
        match Planned::of(document, &survey, place, &old) {
            Some(room) => {
                if !room.transform().to_affine().abs_diff_eq(place.world, 1e-3) {
                    notes.push(format!(
                        "“{}” is tilted or scaled, and the map keeps only its turn and its flips",
                        place.title
                    ));
                }
                map.rooms.push(room);
            }
            None => notes.push(format!(
                "“{}” is left out: it is not a piece of a Holocron kit or of a module",
                place.title
            )),
        }
    }
    let is_implied =
        |node: &Node| (node.is_a("room_door") || node.is_a(ENTRY_CLASS)) && node.fields.is_empty();
    let objects = survey
        .entities()
        .filter(|placed| !is_implied(&placed.node))
        .count();
    notes.extend(
        (objects > 0)
            .then(|| format!("{objects} of its objects are left out: a map has only rooms")),
    );
    notes.push("a map does not keep visibility, doors or the entry point: they are worked out when it is opened".to_owned());
    (serde_json::to_vec(&map).expect("every key is text"), notes)
}

pub fn embedded(
    path: &Path,
    map: &Map,
    installation: Option<Arc<Installation>>,
) -> Result<PieceSet, FileError> {
    let (mut library, mut components) = (Library::of_file(path, installation)?, Vec::new());
    for Embedded {
        id,
        name,
        bwm,
        mdl,
        mdx,
        hooks,
        ..
    } in &map.embedded_components
    {
        for (kind, encoded) in [
            (ResType::WOK, bwm),
            (ResType::MDL, mdl),
            (ResType::MDX, mdx),
        ] {
            let bytes = STANDARD.decode(encoded).map_err(|error| {
                FileError::new(path, format!("the {kind} of `{id}` is not base64: {error}"))
            })?;
            library.own.insert(kind.named(id), bytes.into());
        }
        let doorhooks = hooks.iter().map(|hook| {
            let [x, y, z] = hook.position.map(|metres| metres as f32);
            Hook {
                x,
                y,
                z,
                rotation: hook.rotation as f32,
                door: 0,
                edge: hook.edge,
            }
        });
        components.push(Component {
            name: name.clone(),
            id: id.clone(),
            doorhooks: doorhooks.collect(),
        });
    }
    Ok(PieceSet {
        library,
        origin: Origin::Embedded(components),
    })
}

impl Map {
    fn title(&self, path: &Path) -> String {
        let name = self
            .name
            .get("0")
            .and_then(|name| name.as_str())
            .filter(|name| !name.is_empty());
        name.map_or_else(|| folder::stem(path), str::to_owned)
    }

    fn ambient(&self) -> Option<Color> {
        let channels = DVec3::from_array(*self.lighting.first_chunk()?).as_vec3();
        Some(Color::from_unit(Vec4::from((channels, 1.0))))
    }

    fn describe(&self, path: &Path, root: &mut Node) {
        root.set(FILE, text(folder::absolute(path).display()));
        root.set(SKYBOX, text(&self.skybox));
        self.ambient()
            .into_iter()
            .for_each(|color| root.set(AMBIENT, Value::Color(color)));
        self.target_game_type.into_iter().for_each(|is_sequel| {
            root.set(GAME, text(if is_sequel { Game::K2 } else { Game::K1 }.id()))
        });
    }
}

impl Planned {
    fn transform(&self) -> Transform {
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let turned = floor::turned(
            DVec3::from(self.position).as_vec3(),
            (self.rotation % 360.0).to_radians() as f32,
        );
        Transform {
            scale: Vec3::new(sign(self.flip_x), sign(self.flip_y), 1.0),
            ..turned
        }
    }

    /// A module's kit is named after it, as in `DANM13 - Dantooine - Jedi Enclave`.
    fn piece_set(
        &self,
        kits: &[Kit],
        installation: &Option<Arc<Installation>>,
    ) -> Option<PieceSet> {
        let is_it = |kit: &&Kit| {
            [&kit.name, &kit.id, &folder::stem(&kit.path)]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(&self.kit))
        };
        if let Some(kit) = kits.iter().find(is_it) {
            return Some(PieceSet::of_kit(kit.clone(), installation.clone()));
        }
        let module = installation.as_ref()?.module(
            self.module_root
                .as_deref()
                .or(self.kit.split_whitespace().next())?,
        )?;
        PieceSet::open(&module, installation.clone()).ok()
    }

    fn piece(&self, set: Option<&PieceSet>) -> Linked<Document> {
        let Self { kit, component, .. } = self;
        let cause = match set.map(|set| (set, set.identify(component))) {
            Some((set, Some(id))) => return set.piece(&id),
            Some(_) => format!("the kit “{kit}” has no room “{component}”"),
            None => format!("the kit “{kit}” is neither among the kits nor a module of the game"),
        };
        Linked::new(
            PathBuf::from(format!("{kit}.json")).join(format!("{component}.{PIECE_EXTENSION}")),
            Err::<Document, _>(cause),
        )
    }

    /// Gives a new room the walkmesh that the map has for it, and the names of a piece that is lost.
    fn finish(&self, tx: &mut Transaction, room: NodeId) -> Result<(), Stopped> {
        let address = Address::from(room);
        if tx.file_of(&address).is_none() {
            tx.edit(&address, |node| {
                [(KIT, &self.kit), (COMPONENT, &self.component)]
                    .into_iter()
                    .for_each(|(key, name)| node.set(key, text(name)))
            })?;
        }
        let Some(mesh) = self.walkmesh().transpose().map_err(Stopped)? else {
            return Ok(());
        };
        let node = floor::node(&mesh, Vec3::ZERO, |_| None);
        match tx.children_of(&address).into_iter().find(|part| {
            tx.resolve(part)
                .is_some_and(|part| matches!(part.kind, Kind::Walkmesh(_)))
        }) {
            Some(part) => tx.edit(&part, |part| part.kind = node.kind)?,
            None => {
                tx.insert(Position::LastIn(room), node)?;
                add_stand_in(tx, room, &mesh, Vec3::ZERO)?;
            }
        }
        Ok(())
    }

    fn walkmesh(&self) -> Option<Result<Bwm, String>> {
        let bytes = STANDARD
            .decode(self.walkmesh_override.as_ref()?)
            .map_err(|error| format!("its walkmesh is not base64: {error}"));
        Some(bytes.and_then(|bytes| {
            Bwm::read(&bytes).map_err(|fault| format!("its walkmesh is damaged: {fault}"))
        }))
    }

    /// What is as it was in the file keeps its spelling and its digits.
    fn of(document: &Document, survey: &Survey, place: &Place, old: &[Self]) -> Option<Self> {
        let (node, piece) = (
            document.node(place.id?)?,
            document.file_of(&place.id?.into()),
        );
        let mut room = node
            .entry_in(KEPT)
            .and_then(|index| old.get(index))
            .cloned()
            .or_else(|| {
                let names = piece.map_or(&**node, Document::root);
                let (kit, component) = (
                    names.text(KIT)?.to_owned(),
                    names.text(COMPONENT)?.to_owned(),
                );
                Some(Self {
                    kit,
                    component,
                    module_root: names.text(MODULE).map(str::to_owned),
                    ..Self::default()
                })
            })?;
        if !room.transform().to_affine().abs_diff_eq(place.world, 1e-6) {
            let is_mirrored = place.world.matrix3.determinant() < 0.0;
            room.flip_y = is_mirrored && node.transform.scale.y < 0.0;
            room.flip_x = is_mirrored && !room.flip_y;
            let along = place.world.x_axis.truncate() * if room.flip_x { -1.0 } else { 1.0 };
            room.rotation = (f64::from(along.to_angle()).to_degrees() * 1e4).round() / 1e4;
            room.position = place.world.translation.as_dvec3().to_array();
        }
        let shape = |mesh: &Bwm| {
            (
                mesh.vertices.clone(),
                Vec::from_iter(mesh.faces.iter().map(|face| (face.corners, face.material))),
            )
        };
        let surfaces = document.surfaces();
        let flat = |node: &Node, room_from_node| match &node.kind {
            Kind::Walkmesh(mesh) => Some(floor::flatten(
                mesh,
                room_from_node,
                |material| surfaces.is_walkable(material),
                |_| None,
            )),
            _ => None,
        };
        let mut parts = place.parts.iter().map(|&slot| &survey.graph[slot]);
        let now = parts.find_map(|part| flat(&part.node, part.node.transform.to_affine()));
        let of_piece = || {
            piece?
                .subtree(NodeId::ROOT)
                .find_map(|id| flat(piece?.node(id)?, Affine3A::IDENTITY))
        };
        let before = room.walkmesh().and_then(Result::ok).or_else(of_piece);
        if let Some(mut now) = now.filter(|now| before.as_ref().map(shape) != Some(shape(now))) {
            for hook in &place.hooks {
                let mark = survey.graph[hook.slot]
                    .node
                    .number(EDGE)
                    .map(|edge| edge as u32);
                for edge in hook.moved(place.world.inverse()).edges(&now) {
                    now.faces[edge / 3].transitions[edge % 3] = mark;
                }
            }
            room.walkmesh_override = Some(STANDARD.encode(now.write()));
        }
        Some(room)
    }
}

/// Adds what a map implies: a door at each join, visibility, and an entry point.
fn furnish(tx: &mut Transaction) -> Result<(), EditError> {
    let mut survey = Survey::of(tx, &Library::default(), &Area::default());
    survey.link();
    for &[(place, hook), _] in &survey.joins {
        let (place, hook) = (&survey.places[place], &survey.places[place].hooks[hook]);
        let door = tx.insert(
            Position::LastIn(place.id.unwrap_or(NodeId::ROOT)),
            Node::new("Door", Kind::Entity("room_door".to_owned())),
        )?;
        tx.place(&door.into(), hook.frame())?;
    }
    for (place, seen) in survey.places.iter().zip(survey.lines_of_sight()) {
        let sees = seen
            .into_iter()
            .filter_map(|other| survey.places[other].id)
            .collect();
        place
            .id
            .map(|id| tx.edit(&id.into(), |node| node.room = Some(Room { sees })))
            .transpose()?;
    }
    let entry = survey.standing_place().map(|at| {
        Node::new("Entry Point", Kind::Entity(ENTRY_CLASS.to_owned()))
            .with_transform(Transform::at(at))
    });
    entry
        .map(|node| tx.insert(Position::LastIn(NodeId::ROOT), node))
        .transpose()
        .map(drop)
}
