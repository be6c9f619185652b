//! New resources, and those that a document has in effect before it has edited them.

use maquette_scene::{Kind, Node};

use super::{form::complete, layouts};
use crate::{
    assembly::templates,
    fields::Fields,
    formats::{Datum, Game, Gff, ResName, ResType, Struct},
    module::instances::LISTS,
};

/// The resref of the game's one journal.
pub const JOURNAL: &str = "global";

/// The resref of the ARE and the IFO in which a level keeps the fields of the module that it is built
/// as. It is longer than the name of any area that a build makes.
pub(crate) const LEVEL_SETTINGS: &str = "level_settings";

/// The type of blueprint that an entity can have, if it can have one.
pub fn blueprint_type(node: &Node) -> Option<ResType> {
    LISTS.iter().find(|list| node.is_a(list.class))?.blueprint
}

/// A new blueprint or conversation with every field of its form. A blueprint takes what it can from
/// the fields of an entity, if it is given one.
pub fn new_gff(name: &ResName, game: Game, entity: Option<&Node>) -> Gff {
    let list = LISTS
        .iter()
        .find(|list| list.blueprint == Some(name.kind()));
    let mut gff = match list {
        Some(list) => {
            let plain = Node::new(name.stem(), Kind::Entity(list.class.to_owned()));
            let mut gff = templates::blueprint(name.kind(), entity.unwrap_or(&plain));
            let tag = entity.and_then(|node| node.text("tag"));
            gff.root
                .set("Tag", Datum::Text(tag.unwrap_or(name.stem()).to_owned()));
            rename_blueprint(&mut gff.root, name);
            gff
        }
        None => {
            let numbers =
                ["DelayEntry", "DelayReply", "NumWords"].map(|label| (label, Datum::U32(0)));
            let lists = ["EntryList", "ReplyList", "StartingList"]
                .map(|label| (label, Datum::List(Vec::new())));
            Gff::new(b"DLG ", Struct::new(0, numbers.into_iter().chain(lists)))
        }
    };
    complete(&mut gff.root, layouts::of(name.kind()), game);
    gff
}

/// A quest with a tag and no stages.
pub fn new_quest(tag: &str, game: Game) -> Struct {
    let mut quest = Struct::new(
        0,
        [
            ("Name", Datum::localised("New quest")),
            ("Tag", Datum::Text(tag.to_owned())),
        ],
    );
    complete(&mut quest, layouts::QUEST, game);
    quest
}

/// Sets the field in which a blueprint has its own resref.
pub fn rename_blueprint(root: &mut Struct, name: &ResName) {
    let label = if name.kind() == ResType::UTM {
        "ResRef"
    } else {
        "TemplateResRef"
    };
    root.set(label, Datum::ResRef(name.stem().to_owned()));
}

/// What a resource is until it is first edited, if it is one that needs no making.
pub(crate) fn implied(name: &ResName) -> Option<Gff> {
    match (name.stem(), name.kind()) {
        (JOURNAL, ResType::JRL) => Some(Gff::new(
            b"JRL ",
            Struct::new(0, [("Categories", Datum::List(Vec::new()))]),
        )),
        (LEVEL_SETTINGS, ResType::ARE) => Some(templates::are(Game::K1, "", "")),
        (LEVEL_SETTINGS, ResType::IFO) => Some(templates::ifo("", "", "")),
        _ => None,
    }
}

/// Copies into an ARE or an IFO those fields of a level's settings that the user has changed.
pub(crate) fn apply_level_settings(name: &ResName, settings: Struct, target: &mut Struct) {
    let untouched = implied(name).map(|gff| gff.root).unwrap_or_default();
    for (label, datum) in settings.fields {
        if untouched.get(&label) != Some(&datum) {
            target.set(&label, datum);
        }
    }
}
