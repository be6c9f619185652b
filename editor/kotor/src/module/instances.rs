//! The GIT's ten lists, and how an entry of each one corresponds to an entity.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Affine3A, Quat, Vec2, Vec3};
use maquette_geom::Transform;
use maquette_scene::{Class, Kind, Node, Value};

use crate::{
    fields::{BLUEPRINT, Fields, text},
    formats::{Datum, Game, ResName, ResType, Struct},
};

#[derive(Debug, PartialEq)]
pub struct List {
    pub label: &'static str,
    pub id: u32,
    pub class: &'static str,
    /// Of the group that its entities are in.
    pub title: &'static str,
    pub blueprint: Option<ResType>,
    pub pose: Pose,
    pub fields: &'static [Mapping],
}

/// How an entry says where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pose {
    Facing,
    Bearing,
    /// A bearing, a quarter turn short of the entity's: a `room_door` is gone through along its X.
    Doorway,
    /// It has no direction.
    Point,
    Spawn,
    Camera,
}

/// A field of the class, the entry's label for it, and how that is stored.
type Mapping = (&'static str, &'static str, Stored);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stored {
    Text,
    ResRef,
    Localised,
    Flag,
    Whole,
    Float,
    LinkKind,
}

const LINK_KINDS: [&str; 3] = ["None", "Door", "Waypoint"];
const TEMPLATE: Mapping = (BLUEPRINT, "TemplateResRef", Stored::ResRef);
const TAG: Mapping = ("tag", "Tag", Stored::Text);
const LINKED: &[Mapping] = &[
    TEMPLATE,
    TAG,
    ("to_module", "LinkedToModule", Stored::ResRef),
    ("to_tag", "LinkedTo", Stored::Text),
    ("leads_to", "LinkedToFlags", Stored::LinkKind),
    ("to_name", "TransitionDestin", Stored::Localised),
];
const WAYPOINT: &[Mapping] = &[
    TEMPLATE,
    TAG,
    ("has_map_note", "HasMapNote", Stored::Flag),
    ("map_note", "MapNote", Stored::Localised),
    ("shows_map_note", "MapNoteEnabled", Stored::Flag),
];
const CAMERA: &[Mapping] = &[
    ("number", "CameraID", Stored::Whole),
    ("field_of_view", "FieldOfView", Stored::Float),
    ("microphone_range", "MicRange", Stored::Float),
];

const fn list(
    names: [&'static str; 3],
    id: u32,
    blueprint: Option<ResType>,
    pose: Pose,
    fields: &'static [Mapping],
) -> List {
    List {
        label: names[0],
        class: names[1],
        title: names[2],
        id,
        blueprint,
        pose,
        fields,
    }
}

pub static LISTS: [List; 10] = [
    list(
        ["Creature List", "creature", "Creatures"],
        4,
        Some(ResType::UTC),
        Pose::Facing,
        &[TEMPLATE],
    ),
    list(
        ["Door List", "room_door", "Doors"],
        8,
        Some(ResType::UTD),
        Pose::Doorway,
        LINKED,
    ),
    list(
        ["Placeable List", "placeable", "Placeables"],
        9,
        Some(ResType::UTP),
        Pose::Bearing,
        &[TEMPLATE],
    ),
    list(
        ["TriggerList", "trigger", "Triggers"],
        1,
        Some(ResType::UTT),
        Pose::Point,
        LINKED,
    ),
    list(
        ["Encounter List", "encounter", "Encounters"],
        7,
        Some(ResType::UTE),
        Pose::Point,
        &[TEMPLATE],
    ),
    list(
        ["WaypointList", "waypoint", "Waypoints"],
        5,
        Some(ResType::UTW),
        Pose::Facing,
        WAYPOINT,
    ),
    list(
        ["SoundList", "sound", "Sounds"],
        6,
        Some(ResType::UTS),
        Pose::Point,
        &[TEMPLATE],
    ),
    list(
        ["StoreList", "store", "Stores"],
        11,
        Some(ResType::UTM),
        Pose::Facing,
        &[(BLUEPRINT, "ResRef", Stored::ResRef)],
    ),
    list(
        ["List", "item", "Items"],
        0,
        Some(ResType::UTI),
        Pose::Facing,
        &[TEMPLATE],
    ),
    list(
        ["CameraList", "camera", "Cameras"],
        14,
        None,
        Pose::Camera,
        CAMERA,
    ),
];

/// It is inside each encounter.
pub static SPAWN_POINTS: List = list(
    ["SpawnPointList", "spawn_point", ""],
    2,
    None,
    Pose::Spawn,
    &[],
);

/// The blueprint that an entity names.
pub fn blueprint_of(node: &Node) -> Option<ResName> {
    Some(List::of(node)?.blueprint?.named(node.text(BLUEPRINT)?))
}

/// What kind of object an entity leads to, as its `leads_to` has it, if it leads anywhere.
pub fn link_kind(node: &Node) -> Option<&str> {
    node.text("leads_to")
        .filter(|kind| LINK_KINDS[1..].contains(kind))
}

/// Whether an entity is meant to take the player somewhere else.
pub fn is_transition(node: &Node) -> bool {
    link_kind(node).is_some() || node.text("to_module").is_some()
}

/// The turn about the vertical that takes +Y to where something faces.
pub fn yaw_of(world: Affine3A) -> f32 {
    let (ahead, right) = (world.y_axis.truncate(), world.x_axis.truncate());
    // One that looks straight down has only its side to go by.
    if ahead.length() > 1e-3 * world.y_axis.length() {
        angle_of(-ahead.perp())
    } else {
        angle_of(right)
    }
}

/// Systems differ in the last bit of their trigonometry. Rounding it from double precision gives a
/// module the same bytes on all of them.
fn angle_of(direction: Vec2) -> f32 {
    direction.as_dvec2().to_angle() as f32
}

/// The inverse of [`angle_of`].
fn direction_at(angle: f32) -> Vec2 {
    glam::DVec2::from_angle(angle.into()).as_vec2()
}

pub fn facing(yaw: f32) -> Vec2 {
    direction_at(yaw).perp()
}

impl Stored {
    /// Sets a field of an entry.
    fn write(self, entry: &mut Struct, label: &str, value: Value) {
        let datum = match (value, self) {
            (Value::Text(kind), Self::LinkKind) => Datum::U8(
                LINK_KINDS
                    .iter()
                    .position(|known| *known == kind)
                    .unwrap_or(0) as u8,
            ),
            (Value::Text(name), Self::ResRef) => Datum::ResRef(name.trim().to_owned()),
            (Value::Text(text), Self::Localised) if entry.get(label).is_none() => {
                Datum::localised(&text)
            }
            (Value::Text(text), _) => Datum::Text(text),
            (Value::Bool(flag), _) => Datum::U8(flag.into()),
            (Value::Number(number), Self::Whole) => Datum::I32(number as i32),
            (Value::Number(number), _) => Datum::F32(number as f32),
            _ => return,
        };
        entry.set(label, datum);
    }
}

impl List {
    pub fn of(node: &Node) -> Option<&'static Self> {
        LISTS.iter().find(|list| node.is_a(list.class))
    }

    /// Whether an entity's entry has a tag, which the game takes in place of the blueprint's.
    pub fn has_own_tag(&self, node: &Node) -> bool {
        self.fields.contains(&TAG) && (self.class != "trigger" || is_transition(node))
    }

    /// The id of the entries of its outline, and their labels, if it has one.
    pub fn outline(&self) -> Option<(u32, [&'static str; 3])> {
        match self.blueprint? {
            ResType::UTT => Some((3, ["PointX", "PointY", "PointZ"])),
            ResType::UTE => Some((1, ["X", "Y", "Z"])),
            _ => None,
        }
    }

    /// From the entry's position.
    pub fn corners(&self, entry: &Struct) -> Vec<Vec3> {
        let corner =
            |point: &Struct| Some(self.outline()?.1.map(|label| point.float(label)).into());
        entry.list("Geometry").iter().filter_map(corner).collect()
    }

    /// An entity, in the area's space.
    pub fn node(&self, entry: &Struct) -> Node {
        let mut node = Node::new("", Kind::Entity(self.class.to_owned()))
            .with_transform(self.transform(entry));
        let class = Class::named(self.class).expect("every list's class is built in");
        for &(key, label, stored) in self.fields {
            let number = f64::from(entry.float(label));
            let value = match stored {
                Stored::Text | Stored::ResRef | Stored::Localised => text(entry.text(label)),
                Stored::Flag => Value::Bool(number != 0.0),
                Stored::Whole | Stored::Float => Value::Number(number),
                Stored::LinkKind => text(LINK_KINDS.get(number as usize).unwrap_or(&LINK_KINDS[0])),
            };
            if class.value(&node, key).as_ref() != Some(&value) {
                node.set(key, value);
            }
        }
        node.name = match node.text("tag").or(node.text(BLUEPRINT)) {
            Some(name) => name.to_owned(),
            None if self.pose == Pose::Camera => format!("Camera {}", entry.float("CameraID")),
            None => class.title().to_owned(),
        };
        node
    }

    /// Sets the fields in which an entity differs from the one that the entry would give, and no others.
    pub fn update(&self, entry: &mut Struct, node: &Node, world: Affine3A) {
        let before = self.node(entry);
        self.move_entry(entry, before.transform.to_affine(), world);
        for &(key, label, stored) in self.fields {
            let value_of = |node: &Node| node.class()?.value(node, key);
            let changed = value_of(node).filter(|value| value_of(&before).as_ref() != Some(value));
            if let Some(value) = changed {
                stored.write(entry, label, value);
            }
        }
        // Only a trigger that leads somewhere has the fields for that, and then it has them all.
        if node.is_a("trigger") && is_transition(node) && !is_transition(&before) {
            self.add_missing(entry, self.fields);
        }
    }

    /// Gives an entry those of some fields that it lacks, at the class's defaults.
    fn add_missing(&self, entry: &mut Struct, fields: &[Mapping]) {
        let class = Class::named(self.class).expect("every list's class is built in");
        let plain = Node::new("", Kind::Entity(self.class.to_owned()));
        for &(key, label, stored) in fields {
            if let Some(value) = class
                .value(&plain, key)
                .filter(|_| entry.get(label).is_none())
            {
                stored.write(entry, label, value);
            }
        }
    }

    /// A new entry, with every field that the game's own have.
    pub fn blank(&self, game: Game) -> Struct {
        let zero = |label| (label, Datum::F32(0.0));
        let empty = |label| (label, Datum::List(Vec::new()));
        let mut entry = Struct::new(self.id, []);
        let is_trigger = self.class == "trigger";
        self.add_missing(
            &mut entry,
            if is_trigger { &[TEMPLATE] } else { self.fields },
        );
        let mut fields = Vec::new();
        fields.extend(self.position_labels().into_iter().flatten().map(zero));
        match self.pose {
            Pose::Facing => {
                fields.extend([zero("XOrientation"), ("YOrientation", Datum::F32(1.0))])
            }
            Pose::Bearing | Pose::Doorway => fields.push(zero("Bearing")),
            Pose::Spawn => fields.push(zero("Orientation")),
            Pose::Point => {}
            Pose::Camera => fields.extend([
                ("Position", Datum::Vector(Vec3::ZERO)),
                ("Orientation", Datum::Orientation([1.0, 0.0, 0.0, 0.0])),
                ("Pitch", Datum::F32(90.0)),
                zero("Height"),
            ]),
        }
        match self.class {
            "trigger" => fields.extend([
                zero("XOrientation"),
                zero("YOrientation"),
                zero("ZOrientation"),
                empty("Geometry"),
            ]),
            "encounter" => fields.extend([empty("Geometry"), empty(SPAWN_POINTS.label)]),
            "sound" => fields.push(("GeneratedType", Datum::U32(0))),
            "waypoint" => fields.extend([
                ("LinkedTo", Datum::Text(String::new())),
                ("Appearance", Datum::U8(1)),
                ("LocalizedName", Datum::localised("")),
                ("Description", Datum::localised("")),
            ]),
            "room_door" | "placeable" if game == Game::K2 => fields.extend([
                ("UseTweakColor", Datum::U8(0)),
                ("TweakColor", Datum::U32(0xFF_FFFF)),
            ]),
            _ => {}
        }
        entry.fields.extend(Struct::new(self.id, fields).fields);
        entry
    }

    fn position_labels(&self) -> Option<[&'static str; 3]> {
        match self.pose {
            Pose::Facing | Pose::Point => Some(["XPosition", "YPosition", "ZPosition"]),
            Pose::Bearing | Pose::Doorway | Pose::Spawn => Some(["X", "Y", "Z"]),
            Pose::Camera => None,
        }
    }

    fn transform(&self, entry: &Struct) -> Transform {
        let translation = match (self.position_labels(), entry.get("Position")) {
            (Some(labels), _) => labels.map(|label| entry.float(label)).into(),
            (_, Some(Datum::Vector(at))) if at.abs().cmplt(Vec3::splat(1e8)).all() => {
                at + Vec3::Z * entry.float("Height")
            }
            _ => Vec3::ZERO,
        };
        let yaw = match (self.pose, entry.get("Orientation")) {
            (Pose::Facing, _) => {
                f32::atan2(-entry.float("XOrientation"), entry.float("YOrientation"))
            }
            (Pose::Bearing, _) => entry.float("Bearing"),
            (Pose::Doorway, _) => entry.float("Bearing") + FRAC_PI_2,
            (Pose::Spawn, _) => entry.float("Orientation"),
            (Pose::Camera, Some(&Datum::Orientation([w, _, _, z]))) if (w + z).is_finite() => {
                2.0 * angle_of(Vec2::new(w, z))
            }
            _ => 0.0,
        };
        // The game's camera looks down until it is pitched, and ours looks along Y.
        let pitch = if self.pose == Pose::Camera {
            (entry.float("Pitch") - 90.0).to_radians()
        } else {
            0.0
        };
        Transform {
            rotation: Quat::from_rotation_z(yaw) * Quat::from_rotation_x(pitch),
            ..Transform::at(translation)
        }
    }

    fn move_entry(&self, entry: &mut Struct, from: Affine3A, to: Affine3A) {
        let (old, new) = (Vec3::from(from.translation), Vec3::from(to.translation));
        match self.position_labels() {
            Some(labels) => (0..3)
                .filter(|&axis| old[axis] != new[axis])
                .for_each(|axis| entry.set(labels[axis], Datum::F32(new[axis]))),
            None if old != new => entry.set(
                "Position",
                Datum::Vector(new - Vec3::Z * entry.float("Height")),
            ),
            None => {}
        }
        let wrapped = |angle: f32| (angle + PI).rem_euclid(TAU) - PI;
        let yaw = yaw_of(to);
        if wrapped(yaw - yaw_of(from)).abs() > 1e-5 {
            match self.pose {
                Pose::Facing => {
                    entry.set("XOrientation", Datum::F32(facing(yaw).x));
                    entry.set("YOrientation", Datum::F32(facing(yaw).y));
                }
                Pose::Bearing => entry.set("Bearing", Datum::F32(yaw)),
                Pose::Doorway => entry.set("Bearing", Datum::F32(wrapped(yaw - FRAC_PI_2))),
                Pose::Spawn => entry.set("Orientation", Datum::F32(yaw)),
                Pose::Camera => entry.set(
                    "Orientation",
                    Datum::Orientation([
                        direction_at(yaw * 0.5).x,
                        0.0,
                        0.0,
                        direction_at(yaw * 0.5).y,
                    ]),
                ),
                Pose::Point => {}
            }
        }
        let pitch_of =
            |world: Affine3A| angle_of(Vec2::new(world.y_axis.truncate().length(), world.y_axis.z));
        if self.pose == Pose::Camera && !(from.matrix3.abs_diff_eq(to.matrix3, 1e-5)) {
            let pitch = 90.0 + pitch_of(to).to_degrees();
            if (pitch - entry.float("Pitch")).abs() > 1e-3 {
                entry.set("Pitch", Datum::F32(pitch));
            }
        }
    }
}
