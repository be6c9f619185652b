//! What a GFF's fields refer to, going by their labels.

use crate::formats::{Datum, ResName, ResType, Struct};

/// What a field's value stands for, which chooses its control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Only itself.
    Plain,
    /// 0 or 1.
    Flag,
    /// The resref of a resource of this type. A script's is [`ResType::NCS`].
    Names(ResType),
    /// A row of the 2DA of this name.
    Row(&'static str),
    /// One of a few things that have these names, by its place among them.
    Choice(&'static [&'static str]),
    /// The tag of the thing that the file describes.
    OwnTag,
    /// The tag of an object or an item.
    Tag,
    /// The tag of a quest in the journal.
    Quest,
}

const FLAGS: &str = "Plot Static Useable Locked Lockable KeyRequired AutoRemoveKey HasInventory Min1HP NoPermDeath \
    IsPC Disarmable Interruptable PartyInteract NotReorienting TrapFlag TrapDetectable TrapDisarmable TrapOneShot Active \
    Continuous Looping Positional RandomPosition Random Reset PlayerOnly Stolen Identified Dropable Infinite HasMapNote \
    MapNoteEnabled SunFogOn MoonFogOn SunShadows MoonShadows IsNight DayNightCycle NoRest NoHangBack Unescapable \
    StealthXPEnabled Hologram IgnoreCrePath NotBlastable DisableWeather \
    Skippable SoundExists AnimatedCut UnequipItems UnequipHItem Not Not2 SingleSpawn";

/// The labels that name a row, by table.
const ROWS: [(&str, &str); 29] = [
    ("plot", "PlotIndex"),
    ("planetary", "PlanetID"),
    ("emotion", "Emotion"),
    ("facialanim", "FacialAnim"),
    ("alienvo", "AlienRaceNode"),
    ("appearance", "Appearance_Type"),
    ("genericdoors", "GenericType"),
    ("baseitems", "BaseItem"),
    ("repute", "FactionID Faction"),
    ("portraits", "PortraitId"),
    ("soundset", "SoundSetFile"),
    ("racialtypes", "Race"),
    ("subrace", "SubraceIndex"),
    ("gender", "Gender"),
    ("creaturespeed", "WalkRate"),
    ("ranges", "PerceptionRange"),
    ("classes", "Class"),
    ("feat", "Feat"),
    ("spells", "Spell"),
    ("bodybag", "BodyBag"),
    ("traps", "TrapType"),
    ("cursors", "Cursor"),
    ("encdifficulty", "DifficultyIndex"),
    ("itempropdef", "PropertyName"),
    ("loadscreens", "LoadScreenID"),
    ("camerastyle", "CameraStyle"),
    ("ambientmusic", "MusicDay MusicNight MusicBattle"),
    ("ambientsound", "AmbientSndDay AmbientSndNight"),
    ("prioritygroups", "Priority"),
];

impl Meaning {
    pub(crate) fn of(owner: ResType, path: &str, datum: &Datum) -> Self {
        let label = path.rsplit('/').next().unwrap_or(path);
        let is_among = |labels: &str| labels.split_whitespace().any(|known| known == label);
        match (datum, label) {
            (Datum::ResRef(_), "Conversation") => Self::Names(ResType::DLG),
            (Datum::ResRef(_), "InventoryRes" | "EquippedRes") => Self::Names(ResType::UTI),
            (Datum::ResRef(_), "ResRef") if owner == ResType::UTE => Self::Names(ResType::UTC),
            (Datum::ResRef(_), "Active" | "Active2" | "EndConversation" | "EndConverAbort") => {
                Self::Names(ResType::NCS)
            }
            (Datum::ResRef(_), _)
                if ["On", "Script", "Mod_On"]
                    .iter()
                    .any(|start| label.starts_with(start)) =>
            {
                Self::Names(ResType::NCS)
            }
            (Datum::Text(_), "Tag") => Self::OwnTag,
            (Datum::Text(_), "KeyName" | "Speaker" | "Listener" | "Participant") => Self::Tag,
            (Datum::Text(_), "Quest") => Self::Quest,
            _ if datum.number().is_none() => Self::Plain,
            (_, "End" | "NodeUnskippable") => Self::Flag,
            (_, "Logic") => Self::Choice(&["And", "Or"]),
            (_, "ConversationType") => Self::Choice(&["People", "A computer"]),
            (_, "ComputerType") => Self::Choice(&["Modern", "Ancient"]),
            (_, "BuySellFlag") => Self::Choice(&["None", "Buys", "Sells", "Buys and sells"]),
            (_, "CameraAngle") => Self::Choice(&[
                "Any",
                "Angle 1",
                "Angle 2",
                "Angle 3",
                "Animated camera",
                "Angle 5",
                "Placed camera",
            ]),
            (_, "Type") if owner == ResType::UTT => Self::Choice(&["Plain", "Transition", "Trap"]),
            (_, "Priority") if owner == ResType::JRL => {
                Self::Choice(&["Highest", "High", "Medium", "Low", "Lowest"])
            }
            (Datum::U8(_), _) if is_among(FLAGS) => Self::Flag,
            (_, "Appearance") if owner == ResType::UTE => Self::Row("appearance"),
            (_, "Appearance") if owner == ResType::UTP => Self::Row("placeables"),
            _ => ROWS
                .iter()
                .find(|(_, labels)| is_among(labels))
                .map_or(Self::Plain, |(table, _)| Self::Row(table)),
        }
    }

    /// The resources that a GFF names.
    pub(crate) fn references(owner: ResType, root: &Struct) -> Vec<ResName> {
        let named =
            root.flattened()
                .into_iter()
                .filter_map(|(path, datum)| match (datum, datum.text()?) {
                    (Datum::ResRef(_), stem) if !stem.is_empty() => {
                        match Self::of(owner, &path, datum) {
                            Self::Names(kind) => Some(kind.named(stem)),
                            _ => None,
                        }
                    }
                    _ => None,
                });
        let mut names = Vec::from_iter(named);
        names.sort();
        names.dedup();
        names
    }
}
