//! What the game cannot store.

use glam::Vec3;
use maquette_scene::{Address, Class, Document, Kind, Node};

use crate::{
    fields::{BLUEPRINT, FOG, Fields, IS_STAND_IN, MUSIC},
    is_module,
    module::{
        instances::{List, Pose, SPAWN_POINTS},
        objects::ENTRY_CLASS,
        path,
    },
};

/// Something about a node that the game has no place for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// What that is.
    pub aspect: Aspect,
    /// A sentence for a disabled control's tooltip, without its full stop.
    pub reason: &'static str,
    /// Whether the node has something there now that saving would lose.
    pub is_exceeded: bool,
}

/// What a [`Limit`] applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// A scale other than 1.
    Scale,
    /// A turn about X or Y.
    Tilt,
    /// A turn about its own Y alone.
    Roll,
    /// A turn about Z.
    Turn,
    /// One of its fields, by its key.
    Field(&'static str),
    /// Walk, walk check and line of sight, for one face.
    FaceFlags,
    /// The node itself.
    Whole,
}

/// All that a module has no place for in a node. A room's turn, tilt, flip and scale are not
/// among them, nor a trigger's: those are baked into the model, the walkmesh or the outline.
pub fn limits(document: &Document, address: &Address) -> Vec<Limit> {
    let Some(node) = document.resolve(address) else {
        return Vec::new();
    };
    let limit = |aspect, reason, is_exceeded| Limit {
        aspect,
        reason,
        is_exceeded,
    };
    let above = Vec::from_iter(
        document
            .ancestors(address)
            .filter_map(|above| document.resolve(&above)),
    );
    let holder = above
        .iter()
        .find(|above| matches!(above.kind, Kind::Entity(_)));
    match &node.kind {
        _ if *address == Address::root() => {
            let is_row = node
                .text(MUSIC)
                .is_none_or(|row| row.parse::<u16>().is_ok());
            Vec::from_iter((!is_row).then(|| {
                limit(
                    Aspect::Field(MUSIC),
                    "The game's music is a row of ambientmusic.2da, by its number",
                    true,
                )
            }))
        }
        Kind::Entity(_) => of_entity(
            document,
            address,
            &node,
            holder.is_some_and(|holder| holder.is_a("encounter")),
        ),
        Kind::Shape(_)
            if holder
                .is_some_and(|holder| holder.class().is_some_and(|class| class.has_outline())) =>
        {
            Vec::new()
        }
        _ if holder.is_some() => {
            let is_shown_only =
                node.has(IS_STAND_IN) || above.iter().any(|above| above.has(IS_STAND_IN));
            vec![limit(
                Aspect::Whole,
                "An instance looks as its blueprint says, and has no parts of its own",
                !is_shown_only && node.kind != Kind::Group,
            )]
        }
        _ if node.room.is_some() => vec![limit(
            Aspect::Field(FOG),
            "Fog and ambient light belong to the whole area, not to one room",
            node.has(FOG),
        )],
        Kind::Walkmesh(_) => vec![limit(
            Aspect::FaceFlags,
            "A face has only a material: walk, walk check and line of sight are that material's, in surfacemat.2da",
            false,
        )],
        Kind::Shape(shape) if shape.thickness > 0.0 => Vec::new(),
        Kind::Shape(_) | Kind::Picture(_) | Kind::Artwork(_) | Kind::Tiles(_) | Kind::Sprite(_) => {
            vec![limit(
                Aspect::Whole,
                "The game has no flat drawings or tiles",
                true,
            )]
        }
        _ => Vec::new(),
    }
}

fn of_entity(
    document: &Document,
    address: &Address,
    node: &Node,
    is_in_encounter: bool,
) -> Vec<Limit> {
    let limit = |aspect, reason, is_exceeded| Limit {
        aspect,
        reason,
        is_exceeded,
    };
    let list = List::of(node)
        .or((node.is_a(SPAWN_POINTS.class) && is_in_encounter).then_some(&SPAWN_POINTS));
    if node.is_a("sun") || node.is_light() && node.has(IS_STAND_IN) {
        return Vec::new();
    } else if node.is_light() {
        let relights =
            maquette_light::Settings::of(document.root()).relights && document.bake().is_some();
        let is_unused = document.root().has(crate::fields::AREA) && !relights;
        return vec![limit(
            Aspect::Whole,
            "A light is baked into the level's own meshes, and changes the game's rooms only if a bake replaces their lightmaps",
            is_unused,
        )];
    } else if node.is_a(SPAWN_POINTS.class) && !is_in_encounter {
        return vec![limit(
            Aspect::Whole,
            "A spawn point must be under an encounter",
            true,
        )];
    } else if list.is_none() && !node.is_a(ENTRY_CLASS) && !node.is_a(path::CLASS) {
        return vec![limit(
            Aspect::Whole,
            "The game has no such kind of object",
            true,
        )];
    }
    let (world, mut found) = (document.world_from_node(address), Vec::new());
    let [x, y, z] = [world.x_axis, world.y_axis, world.z_axis].map(Vec3::from);
    if list.is_none_or(|list| list.outline().is_none()) {
        // A door in a flipped room is mirrored, and stands just the same.
        found.push(limit(
            Aspect::Scale,
            "The game's instances have no scale",
            [x, y, z]
                .iter()
                .any(|axis| (axis.length() - 1.0).abs() > 1e-3),
        ));
        found.push(match list.map(|list| list.pose) {
            Some(Pose::Camera) => limit(
                Aspect::Roll,
                "The game's cameras turn and pitch, but do not roll",
                x.normalize_or_zero().z.abs() > 1e-3,
            ),
            _ => limit(
                Aspect::Tilt,
                "The game's instances stand upright, and turn only about the vertical",
                z.normalize_or_zero().z < 0.9999,
            ),
        });
        if node.is_a("sound") || node.is_a(path::CLASS) {
            found.push(limit(
                Aspect::Turn,
                "It has a position, and no direction",
                false,
            ));
        }
    }
    if is_module(document) {
        found.push(limit(
            Aspect::Field("name"),
            "The game's instances have no names, and go by their tags or blueprints",
            false,
        ));
    }
    let Some((list, class)) = list.and_then(|list| Some((list, Class::named(list.class)?))) else {
        return found;
    };
    for key in class
        .fields
        .iter()
        .map(|field| field.key.as_str())
        .filter(|&key| list.fields.iter().all(|mapping| mapping.0 != key))
    {
        if ["route", "height", "fires_once"].contains(&key) || list.blueprint.is_none() {
            found.push(limit(
                Aspect::Field(key),
                "Its objects have no such field",
                node.has(key),
            ));
        } else if node.text(BLUEPRINT).is_some() {
            // A sound's radius is there to show its blueprint's.
            found.push(limit(
                Aspect::Field(key),
                "In the game this belongs to the blueprint, which its instances share",
                node.has(key) && key != "radius",
            ));
        }
    }
    found
}
