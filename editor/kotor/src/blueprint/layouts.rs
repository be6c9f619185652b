//! The layout of the form for each kind of GFF.

use super::form::Usual::{
    Byte, Dword, Float, Int, K2, List, Localised, ResRef, Script, Short, Text, Word, Worn,
};
pub use super::form::{Entry, Layout};
use crate::formats::ResType;

/// The form for the top of a file of some type. It is empty for a type that has none.
pub fn of(kind: ResType) -> Layout {
    match kind {
        ResType::UTC => CREATURE,
        ResType::UTD => DOOR,
        ResType::UTP => PLACEABLE,
        ResType::UTI => ITEM,
        ResType::UTM => STORE,
        ResType::UTT => TRIGGER,
        ResType::UTE => ENCOUNTER,
        ResType::UTS => SOUND,
        ResType::UTW => WAYPOINT,
        ResType::ARE => AREA,
        ResType::IFO => MODULE,
        ResType::GIT => AMBIENCE,
        ResType::DLG => CONVERSATION,
        _ => &[],
    }
}

/// The type number and the fields of an item of the list with a label, if a form has that list.
pub(super) fn list(kind: ResType, label: &str) -> Option<(u32, &'static [Entry])> {
    let groups = of(kind).iter().chain(QUEST).chain(LINE);
    let mut entries = groups.flat_map(|(_, entries)| *entries).chain(CLASS);
    entries.find_map(|Entry(known, _, usual)| match *usual {
        List(id, fields) if *known == label => Some((id, fields)),
        _ => None,
    })
}

#[rustfmt::skip]
const CARRIED: &[Entry] = &[
    Entry("InventoryRes", "Item", ResRef), Entry("Dropable", "Can be dropped", Byte(1)),
];

#[rustfmt::skip]
const STOCKED: &[Entry] = &[
    Entry("InventoryRes", "Item", ResRef), Entry("Infinite", "Never runs out", Byte(0)),
];

#[rustfmt::skip]
const CLASS: &[Entry] = &[
    Entry("Class", "Class", Int(0)), Entry("ClassLevel", "Level", Short(1)),
    Entry("KnownList0", "Power", List(3, POWER)),
];

#[rustfmt::skip]
const POWER: &[Entry] = &[
    Entry("Spell", "Power", Word(0)), Entry("SpellMetaMagic", "Metamagic", Byte(0)),
    Entry("SpellFlags", "Flags", Byte(1)),
];

#[rustfmt::skip]
const FEAT: &[Entry] = &[Entry("Feat", "Feat", Word(0))];

#[rustfmt::skip]
const ABILITY: &[Entry] = &[
    Entry("Spell", "Ability", Word(0)), Entry("SpellCasterLevel", "Level", Byte(1)),
    Entry("SpellFlags", "Flags", Byte(1)),
];

#[rustfmt::skip]
const PROPERTY: &[Entry] = &[
    Entry("PropertyName", "Property", Word(0)), Entry("Subtype", "Subtype", Word(0)),
    Entry("CostTable", "Value table", Byte(0)), Entry("CostValue", "Value", Word(0)),
    Entry("Param1", "Parameter table", Byte(255)), Entry("Param1Value", "Parameter", Byte(0)),
    Entry("ChanceAppear", "Chance", Byte(100)),
];

#[rustfmt::skip]
const SPAWNED: &[Entry] = &[
    Entry("ResRef", "Creature", ResRef), Entry("CR", "Challenge", Float(1.0)),
    Entry("SingleSpawn", "Only one", Byte(0)),
];

#[rustfmt::skip]
const CLIP: &[Entry] = &[Entry("Sound", "File", ResRef)];

#[rustfmt::skip]
const STAGE: &[Entry] = &[
    Entry("ID", "Number", Dword(0)), Entry("Text", "Text", Localised), Entry("End", "Ends the quest", Word(0)),
    Entry("XP_Percentage", "Share of XP", Float(0.0)),
];

#[rustfmt::skip]
const ANIMATION: &[Entry] = &[
    Entry("Participant", "Who", Text), Entry("Animation", "Animation", Word(0)),
];

#[rustfmt::skip]
const STUNT: &[Entry] = &[
    Entry("Participant", "Who", Text), Entry("StuntModel", "Model", ResRef),
];

#[rustfmt::skip]
const LOCK: &[Entry] = &[
    Entry("Locked", "Is locked", Byte(0)), Entry("KeyRequired", "Needs its key", Byte(0)),
    Entry("KeyName", "Key's tag", Text), Entry("AutoRemoveKey", "Uses up the key", Byte(0)),
    Entry("OpenLockDC", "Lock DC", Byte(28)), Entry("Lockable", "Can be locked", Byte(0)),
    Entry("NotBlastable", "Mines fail", K2(&Byte(0))),
];

#[rustfmt::skip]
const TRAP: &[Entry] = &[
    Entry("TrapFlag", "Trapped", Byte(0)), Entry("TrapType", "Kind of trap", Byte(0)),
    Entry("TrapDetectable", "Can be found", Byte(1)), Entry("TrapDetectDC", "Find DC", Byte(0)),
    Entry("TrapDisarmable", "Can be disarmed", Byte(1)), Entry("DisarmDC", "Disarm DC", Byte(15)),
    Entry("TrapOneShot", "Fires once", Byte(1)),
];

#[rustfmt::skip]
const TOUGHNESS: &[Entry] = &[
    Entry("Plot", "Indestructible", Byte(0)), Entry("Min1HP", "Stays at 1 HP", Byte(0)),
    Entry("HP", "Hit points", Short(20)), Entry("CurrentHP", "Starts with", Short(20)),
    Entry("Hardness", "Hardness", Byte(5)), Entry("Fort", "Fortitude", Byte(16)),
    Entry("Faction", "Faction", Dword(1)),
];

#[rustfmt::skip]
const CREATURE: Layout = &[
    ("Identity", &[
        Entry("FirstName", "First name", Localised), Entry("LastName", "Last name", Localised),
        Entry("Tag", "Tag", Text), Entry("Conversation", "Conversation", ResRef),
        Entry("FactionID", "Faction", Word(5)),
    ]),
    ("Appearance", &[
        Entry("Appearance_Type", "Looks like", Word(0)), Entry("PortraitId", "Portrait", Word(0)),
        Entry("Gender", "Gender", Byte(0)), Entry("Race", "Race", Byte(6)), Entry("SoundSetFile", "Voice", Word(0)),
        Entry("WalkRate", "Speed", Int(7)),
    ]),
    ("Stats", &[
        Entry("Str", "Strength", Byte(10)), Entry("Dex", "Dexterity", Byte(10)),
        Entry("Con", "Constitution", Byte(10)), Entry("Int", "Intelligence", Byte(10)),
        Entry("Wis", "Wisdom", Byte(10)), Entry("Cha", "Charisma", Byte(10)),
        Entry("HitPoints", "Base vitality", Short(10)), Entry("CurrentHitPoints", "Starts with", Short(10)),
        Entry("MaxHitPoints", "Most vitality", Short(10)), Entry("ForcePoints", "Force points", Short(0)),
        Entry("CurrentForce", "Starting Force", Short(0)), Entry("NaturalAC", "Natural defence", Byte(0)),
        Entry("GoodEvil", "Light side", Byte(50)), Entry("ChallengeRating", "Challenge", Float(1.0)),
        Entry("Plot", "Cannot be hurt", Byte(0)), Entry("Min1HP", "Cannot be killed", Byte(0)),
        Entry("PerceptionRange", "Perception", Byte(11)),
    ]),
    ("Classes and feats", &[
        Entry("ClassList", "Class", List(2, CLASS)), Entry("FeatList", "Feat", List(1, FEAT)),
        Entry("SpecAbilityList", "Ability", List(4, ABILITY)),
    ]),
    ("Skills", &[
        Entry("SkillList/0/Rank", "Computer Use", Byte(0)), Entry("SkillList/1/Rank", "Demolitions", Byte(0)),
        Entry("SkillList/2/Rank", "Stealth", Byte(0)), Entry("SkillList/3/Rank", "Awareness", Byte(0)),
        Entry("SkillList/4/Rank", "Persuade", Byte(0)), Entry("SkillList/5/Rank", "Repair", Byte(0)),
        Entry("SkillList/6/Rank", "Security", Byte(0)), Entry("SkillList/7/Rank", "Treat Injury", Byte(0)),
    ]),
    ("Equipment", &[
        Entry("", "Head", Worn(1)), Entry("", "Armour", Worn(1 << 1)), Entry("", "Gloves", Worn(1 << 3)),
        Entry("", "Right hand", Worn(1 << 4)), Entry("", "Left hand", Worn(1 << 5)),
        Entry("", "Right arm", Worn(1 << 7)), Entry("", "Left arm", Worn(1 << 8)),
        Entry("", "Implant", Worn(1 << 9)), Entry("", "Belt", Worn(1 << 10)), Entry("", "First claw", Worn(1 << 14)),
        Entry("", "Second claw", Worn(1 << 15)), Entry("", "Third claw", Worn(1 << 16)),
        Entry("", "Hide", Worn(1 << 17)), Entry("", "Spare right hand", K2(&Worn(1 << 18))),
        Entry("", "Spare left hand", K2(&Worn(1 << 19))),
    ]),
    ("Inventory", &[Entry("ItemList", "Item", List(0, CARRIED))]),
    ("Scripts", &[
        Entry("ScriptSpawn", "Spawned", ResRef), Entry("ScriptOnNotice", "Notices", ResRef),
        Entry("ScriptDialogue", "Spoken to", ResRef), Entry("ScriptEndDialogu", "Talk ends", ResRef),
        Entry("ScriptAttacked", "Attacked", ResRef), Entry("ScriptDamaged", "Damaged", ResRef),
        Entry("ScriptSpellAt", "Hit by a power", ResRef), Entry("ScriptEndRound", "Round ends", ResRef),
        Entry("ScriptDisturbed", "Robbed", ResRef), Entry("ScriptOnBlocked", "Blocked", ResRef),
        Entry("ScriptDeath", "Dies", ResRef), Entry("ScriptHeartbeat", "Heartbeat", ResRef),
        Entry("ScriptUserDefine", "User event", ResRef),
    ]),
];

#[rustfmt::skip]
const DOOR: Layout = &[
    ("Identity", &[
        Entry("LocName", "Shown as", Localised), Entry("Tag", "Tag", Text),
        Entry("GenericType", "Looks like", Byte(0)), Entry("Conversation", "Conversation", ResRef),
        Entry("Static", "Only scenery", Byte(0)),
    ]),
    ("Lock and key", LOCK),
    ("Toughness", TOUGHNESS),
    ("Trap", TRAP),
    ("Scripts", &[
        Entry("OnClick", "Clicked", ResRef), Entry("OnOpen", "Opened", ResRef), Entry("OnClosed", "Closed", ResRef),
        Entry("OnFailToOpen", "Fails to open", ResRef), Entry("OnUnlock", "Unlocked", ResRef),
        Entry("OnDamaged", "Damaged", ResRef), Entry("OnMeleeAttacked", "Attacked", ResRef),
        Entry("OnDeath", "Destroyed", ResRef), Entry("OnHeartbeat", "Heartbeat", ResRef),
        Entry("OnUserDefined", "User event", ResRef),
    ]),
];

#[rustfmt::skip]
const PLACEABLE: Layout = &[
    ("Identity", &[
        Entry("LocName", "Shown as", Localised), Entry("Tag", "Tag", Text),
        Entry("Appearance", "Looks like", Dword(0)), Entry("Conversation", "Conversation", ResRef),
        Entry("Useable", "Can be used", Byte(0)), Entry("PartyInteract", "By companions", Byte(0)),
        Entry("Static", "Only scenery", Byte(0)),
    ]),
    ("Inventory", &[
        Entry("HasInventory", "Holds items", Byte(0)), Entry("ItemList", "Item", List(0, CARRIED)),
    ]),
    ("Lock and key", LOCK),
    ("Toughness", TOUGHNESS),
    ("Trap", TRAP),
    ("Scripts", &[
        Entry("OnUsed", "Used", ResRef), Entry("OnInvDisturbed", "Items change", ResRef),
        Entry("OnEndDialogue", "Talk ends", ResRef), Entry("OnOpen", "Opened", ResRef),
        Entry("OnClosed", "Closed", ResRef), Entry("OnFailToOpen", "Fails to open", ResRef),
        Entry("OnUnlock", "Unlocked", ResRef), Entry("OnDamaged", "Damaged", ResRef),
        Entry("OnMeleeAttacked", "Attacked", ResRef), Entry("OnDeath", "Destroyed", ResRef),
        Entry("OnHeartbeat", "Heartbeat", ResRef), Entry("OnUserDefined", "User event", ResRef),
    ]),
];

#[rustfmt::skip]
const ITEM: Layout = &[
    ("Identity", &[
        Entry("LocalizedName", "Shown as", Localised), Entry("Tag", "Tag", Text),
        Entry("BaseItem", "Kind of item", Int(0)), Entry("DescIdentified", "Description", Localised),
        Entry("Plot", "Cannot be sold", Byte(0)),
    ]),
    ("Appearance", &[
        Entry("ModelVariation", "Model", Byte(1)), Entry("BodyVariation", "Body", Byte(1)),
        Entry("TextureVar", "Texture", Byte(1)),
    ]),
    ("Amounts", &[
        Entry("Cost", "Price", Dword(0)), Entry("AddCost", "Added price", Dword(0)),
        Entry("StackSize", "Stack", Word(1)), Entry("Charges", "Charges", Byte(0)),
        Entry("UpgradeLevel", "Upgrade level", K2(&Byte(0))),
    ]),
    ("Properties", &[Entry("PropertiesList", "Property", List(0, PROPERTY))]),
];

#[rustfmt::skip]
const STORE: Layout = &[
    ("Identity", &[
        Entry("LocName", "Shown as", Localised), Entry("Tag", "Tag", Text), Entry("OnOpenStore", "Opened", ResRef),
    ]),
    ("Prices", &[
        Entry("BuySellFlag", "Trade", Byte(3)), Entry("MarkUp", "Sells at %", Int(100)),
        Entry("MarkDown", "Buys at %", Int(25)),
    ]),
    ("Inventory", &[Entry("ItemList", "Item", List(0, STOCKED))]),
];

#[rustfmt::skip]
const TRIGGER: Layout = &[
    ("Identity", &[
        Entry("LocalizedName", "Shown as", Localised), Entry("Tag", "Tag", Text),
        Entry("Type", "Kind of trigger", Int(0)), Entry("Faction", "Faction", Dword(1)),
    ]),
    ("Scripts", &[
        Entry("ScriptOnEnter", "Entered", ResRef), Entry("ScriptOnExit", "Left", ResRef),
        Entry("OnClick", "Clicked", ResRef), Entry("OnTrapTriggered", "Trap fires", ResRef),
        Entry("OnDisarm", "Disarmed", ResRef), Entry("ScriptHeartbeat", "Heartbeat", ResRef),
        Entry("ScriptUserDefine", "User event", ResRef),
    ]),
    ("Trap", TRAP),
];

#[rustfmt::skip]
const ENCOUNTER: Layout = &[
    ("Identity", &[
        Entry("LocalizedName", "Shown as", Localised), Entry("Tag", "Tag", Text),
        Entry("Faction", "Faction", Dword(1)), Entry("Active", "Active", Byte(1)),
        Entry("PlayerOnly", "Only the player", Byte(1)),
    ]),
    ("Creatures", &[
        Entry("DifficultyIndex", "Difficulty", Int(1)), Entry("RecCreatures", "Fewest", Int(1)),
        Entry("MaxCreatures", "Most", Int(1)), Entry("CreatureList", "Creature", List(0, SPAWNED)),
    ]),
    ("Respawning", &[
        Entry("Reset", "Comes back", Byte(0)), Entry("ResetTime", "After seconds", Int(60)),
        Entry("Respawns", "Times", Int(0)),
    ]),
    ("Scripts", &[
        Entry("OnEntered", "Entered", ResRef), Entry("OnExit", "Left", ResRef),
        Entry("OnExhausted", "Exhausted", ResRef), Entry("OnHeartbeat", "Heartbeat", ResRef),
        Entry("OnUserDefined", "User event", ResRef),
    ]),
];

#[rustfmt::skip]
const SOUND: Layout = &[
    ("Identity", &[
        Entry("LocName", "Shown as", Localised), Entry("Tag", "Tag", Text), Entry("Active", "Active", Byte(1)),
    ]),
    ("Sounds", &[
        Entry("Sounds", "Sound", List(0, CLIP)), Entry("Random", "In any order", Byte(0)),
        Entry("Continuous", "Repeats", Byte(0)), Entry("Looping", "With no gap", Byte(0)),
        Entry("Interval", "Gap in ms", Dword(0)), Entry("IntervalVrtn", "Gap varies by", Dword(0)),
        Entry("Volume", "Volume", Byte(127)), Entry("VolumeVrtn", "Volume varies by", Byte(0)),
        Entry("PitchVariation", "Pitch varies by", Float(0.0)), Entry("Priority", "Priority", Byte(22)),
    ]),
    ("Place", &[
        Entry("Positional", "From one place", Byte(1)), Entry("MinDistance", "Loudest within", Float(1.0)),
        Entry("MaxDistance", "Heard within", Float(10.0)), Entry("Elevation", "Height", Float(0.0)),
        Entry("RandomPosition", "Wanders", Byte(0)), Entry("RandomRangeX", "Wanders in X", Float(0.0)),
        Entry("RandomRangeY", "Wanders in Y", Float(0.0)),
    ]),
];

#[rustfmt::skip]
const WAYPOINT: Layout = &[
    ("Identity", &[
        Entry("LocalizedName", "Shown as", Localised), Entry("Tag", "Tag", Text),
    ]),
    ("Map", &[
        Entry("HasMapNote", "Has a note", Byte(0)), Entry("MapNote", "Note", Localised),
        Entry("MapNoteEnabled", "Note is shown", Byte(0)),
    ]),
];

#[rustfmt::skip]
const AREA: Layout = &[
    ("Area", &[
        Entry("Name", "Shown as", Localised), Entry("Tag", "Tag", Text),
        Entry("CameraStyle", "Camera style", Int(0)), Entry("LoadScreenID", "Loading screen", Word(0)),
        Entry("Unescapable", "No fast travel", Byte(0)), Entry("WindPower", "Wind", Int(0)),
        Entry("ChanceRain", "Rain", K2(&Int(0))), Entry("ChanceSnow", "Snow", K2(&Int(0))),
        Entry("ChanceLightning", "Lightning", K2(&Int(0))),
    ]),
    ("Grass", &[
        Entry("Grass_TexName", "Texture", ResRef), Entry("Grass_Density", "Density", Float(0.0)),
        Entry("Grass_QuadSize", "Height", Float(0.0)),
    ]),
    ("Scripts", &[
        Entry("OnEnter", "Entered", ResRef), Entry("OnExit", "Left", ResRef),
        Entry("OnHeartbeat", "Heartbeat", ResRef), Entry("OnUserDefined", "User event", ResRef),
    ]),
];

#[rustfmt::skip]
const MODULE: Layout = &[
    ("Module", &[
        Entry("Mod_Name", "Shown as", Localised), Entry("Mod_Tag", "Tag", Text),
        Entry("Mod_VO_ID", "Voice folder", Text), Entry("Mod_StartMovie", "Opening film", ResRef),
    ]),
    ("Scripts", &[
        Entry("Mod_OnModLoad", "Loaded", ResRef), Entry("Mod_OnModStart", "Started", ResRef),
        Entry("Mod_OnClientEntr", "Player enters", ResRef), Entry("Mod_OnClientLeav", "Player leaves", ResRef),
        Entry("Mod_OnAcquirItem", "Item gained", ResRef), Entry("Mod_OnUnAqreItem", "Item lost", ResRef),
        Entry("Mod_OnActvtItem", "Item used", ResRef), Entry("Mod_OnPlrDeath", "Player dies", ResRef),
        Entry("Mod_OnHeartbeat", "Heartbeat", ResRef), Entry("Mod_OnUsrDefined", "User event", ResRef),
    ]),
];

#[rustfmt::skip]
const AMBIENCE: Layout = &[
    ("Sound", &[
        Entry("AreaProperties/MusicBattle", "Battle music", Int(0)),
        Entry("AreaProperties/MusicDelay", "Music's delay", Int(0)),
        Entry("AreaProperties/AmbientSndDay", "Ambient sound", Int(0)),
        Entry("AreaProperties/AmbientSndDayVol", "Its volume", Int(0)),
    ]),
];

#[rustfmt::skip]
const CONVERSATION: Layout = &[
    ("Conversation", &[
        Entry("ConversationType", "Shown as", Int(0)), Entry("ComputerType", "Computer", Byte(0)),
        Entry("Skippable", "Can be skipped", Byte(1)), Entry("EndConversation", "When it ends", ResRef),
        Entry("EndConverAbort", "If broken off", ResRef), Entry("VO_ID", "Voice folder", Text),
        Entry("AmbientTrack", "Music", ResRef),
    ]),
    ("Cutscene", &[
        Entry("AnimatedCut", "Is a cutscene", Byte(0)), Entry("CameraModel", "Camera model", ResRef),
        Entry("UnequipItems", "Hides gear", Byte(0)), Entry("UnequipHItem", "Hides weapons", Byte(0)),
        Entry("StuntList", "Stunt", List(0, STUNT)),
    ]),
];

/// The form for a line of a conversation.
#[rustfmt::skip]
pub const LINE: Layout = &[
    ("Line", &[
        Entry("Text", "Text", Localised), Entry("Listener", "Listener's tag", Text),
        Entry("Comment", "Comment", Text),
    ]),
    ("Action", &[
        Entry("Script", "Script", Script), Entry("ActionParam1", "Number 1", K2(&Int(0))),
        Entry("ActionParam2", "Number 2", K2(&Int(0))), Entry("ActionParam3", "Number 3", K2(&Int(0))),
        Entry("ActionParam4", "Number 4", K2(&Int(0))), Entry("ActionParam5", "Number 5", K2(&Int(0))),
        Entry("ActionParamStrA", "Text", K2(&Text)),
    ]),
    ("Second action", &[
        Entry("Script2", "Second script", K2(&Script)), Entry("ActionParam1b", "Second number 1", K2(&Int(0))),
        Entry("ActionParam2b", "Second number 2", K2(&Int(0))),
        Entry("ActionParam3b", "Second number 3", K2(&Int(0))),
        Entry("ActionParam4b", "Second number 4", K2(&Int(0))),
        Entry("ActionParam5b", "Second number 5", K2(&Int(0))), Entry("ActionParamStrB", "Second text", K2(&Text)),
    ]),
    ("Journal", &[
        Entry("Quest", "Quest", Text), Entry("QuestEntry", "Stage", Dword(0)),
        Entry("PlotIndex", "Plot XP", Int(-1)), Entry("PlotXPPercentage", "Share of XP", Float(1.0)),
    ]),
    ("Voice", &[
        Entry("VO_ResRef", "Voice file", ResRef), Entry("Sound", "Sound", ResRef),
        Entry("SoundExists", "Has a voice", Byte(0)), Entry("Emotion", "Emotion", K2(&Int(4))),
        Entry("FacialAnim", "Expression", K2(&Int(0))), Entry("AlienRaceNode", "Alien voice", K2(&Int(0))),
        Entry("NodeUnskippable", "No skipping", K2(&Int(0))),
    ]),
    ("Camera", &[
        Entry("CameraAngle", "Angle", Dword(0)), Entry("CameraID", "Camera", Int(-1)),
        Entry("FadeType", "Fade", Byte(0)), Entry("Delay", "Delay", Dword(u32::MAX)),
        Entry("WaitFlags", "Waits for", Dword(0)), Entry("AnimList", "Animation", List(0, ANIMATION)),
    ]),
];

/// The form for what a line has only if it is not the player's.
#[rustfmt::skip]
pub const SPEAKER: Layout = &[
    ("Speaker", &[Entry("Speaker", "Speaker's tag", Text)]),
];

/// The form for a link to a line.
#[rustfmt::skip]
pub const LINK: Layout = &[
    ("Condition", &[
        Entry("Active", "Only if", Script), Entry("Not", "Is false", K2(&Byte(0))),
        Entry("Param1", "Input 1", K2(&Int(0))), Entry("Param2", "Input 2", K2(&Int(0))),
        Entry("Param3", "Input 3", K2(&Int(0))), Entry("Param4", "Input 4", K2(&Int(0))),
        Entry("Param5", "Input 5", K2(&Int(0))), Entry("ParamStrA", "Input text", K2(&Text)),
    ]),
    ("Second condition", &[
        Entry("Logic", "Joined by", K2(&Int(0))), Entry("Active2", "And only if", K2(&Script)),
        Entry("Not2", "That is false", K2(&Byte(0))), Entry("Param1b", "Second input 1", K2(&Int(0))),
        Entry("Param2b", "Second input 2", K2(&Int(0))), Entry("Param3b", "Second input 3", K2(&Int(0))),
        Entry("Param4b", "Second input 4", K2(&Int(0))), Entry("Param5b", "Second input 5", K2(&Int(0))),
        Entry("ParamStrB", "Second input text", K2(&Text)),
    ]),
];

/// The form for a quest of the journal.
#[rustfmt::skip]
pub const QUEST: Layout = &[
    ("Quest", &[
        Entry("Name", "Title", Localised), Entry("Tag", "Tag", Text), Entry("Priority", "Priority", Dword(4)),
        Entry("PlanetID", "Planet", Int(-1)), Entry("PlotIndex", "Plot XP", Int(-1)),
        Entry("Comment", "Comment", Text),
    ]),
    ("Stages", &[Entry("EntryList", "Stage", List(0, STAGE))]),
];
