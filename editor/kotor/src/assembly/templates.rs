//! New GFFs, with the fields that all of the game's own have.

use maquette_scene::{Node, Value};

use crate::{
    fields::Fields,
    formats::{
        Datum::{self, Bytes, F32, I16, I32, List, ResRef, Text, U8, U16, U32},
        Game, Gff, ResName, ResType, Struct,
    },
    module::instances::{LISTS, is_transition},
};

/// The scripts that make a creature notice, fight and talk, which both games have.
const CREATURE_SCRIPTS: [(&str, &str); 13] = [
    ("ScriptHeartbeat", "k_def_heartbt01"),
    ("ScriptOnNotice", "k_def_percept01"),
    ("ScriptSpellAt", "k_def_spellat01"),
    ("ScriptAttacked", "k_def_attacked01"),
    ("ScriptDamaged", "k_def_damage01"),
    ("ScriptDisturbed", "k_def_disturb01"),
    ("ScriptEndRound", "k_def_combend01"),
    ("ScriptEndDialogu", "k_def_endconv"),
    ("ScriptDialogue", "k_def_dialogue01"),
    ("ScriptSpawn", "k_def_spawn01"),
    ("ScriptDeath", "k_def_death01"),
    ("ScriptUserDefine", "k_def_userdef01"),
    ("ScriptOnBlocked", "k_def_blocked01"),
];

/// Values, each with the labels of the fields that have it.
fn fields(id: u32, groups: &[(Datum, &str)]) -> Struct {
    Struct::new(
        id,
        groups.iter().flat_map(|(datum, labels)| {
            labels
                .split_whitespace()
                .map(|label| (label, datum.clone()))
        }),
    )
}

fn no_name() -> Datum {
    ResRef(String::new())
}

fn no_text() -> Datum {
    Text(String::new())
}

pub fn git() -> Gff {
    let sounds = "AmbientSndDay AmbientSndNight AmbientSndDayVol AmbientSndNitVol EnvAudio MusicBattle MusicDay MusicNight MusicDelay";
    let mut root = fields(
        0,
        &[
            (U8(1), "UseTemplates"),
            (
                Datum::Struct(fields(100, &[(I32(0), sounds)])),
                "AreaProperties",
            ),
        ],
    );
    LISTS
        .iter()
        .for_each(|list| root.set(list.label, List(Vec::new())));
    Gff::new(b"GIT ", root)
}

pub fn pth() -> Gff {
    Gff::new(
        b"PTH ",
        fields(0, &[(List(Vec::new()), "Path_Points Path_Conections")]),
    )
}

pub fn ifo(area: &str, module: &str, title: &str) -> Gff {
    let scripts = "Mod_StartMovie Mod_OnHeartbeat Mod_OnModLoad Mod_OnModStart Mod_OnClientEntr Mod_OnClientLeav Mod_OnActvtItem \
        Mod_OnAcquirItem Mod_OnUsrDefined Mod_OnUnAqreItem Mod_OnPlrDeath Mod_OnPlrDying Mod_OnPlrLvlUp Mod_OnSpawnBtnDn Mod_OnPlrRest";
    let root = fields(
        0,
        &[
            (
                Bytes(module.bytes().chain([0; 16]).take(16).collect()),
                "Mod_ID",
            ),
            (I32(2), "Mod_Creator_ID"),
            (U32(3), "Mod_Version"),
            (U16(0), "Expansion_Pack"),
            (Text(module.to_owned()), "Mod_Tag"),
            (no_text(), "Mod_VO_ID Mod_Hak"),
            (Datum::localised(title), "Mod_Name"),
            (Datum::localised(""), "Mod_Description"),
            (ResRef(area.to_owned()), "Mod_Entry_Area"),
            (
                F32(0.0),
                "Mod_Entry_X Mod_Entry_Y Mod_Entry_Z Mod_Entry_Dir_X",
            ),
            (F32(1.0), "Mod_Entry_Dir_Y"),
            (U8(0), "Mod_IsSaveGame"),
            (U8(6), "Mod_DawnHour Mod_StartMonth"),
            (U8(18), "Mod_DuskHour"),
            (U8(2), "Mod_MinPerHour"),
            (U8(1), "Mod_StartDay"),
            (U8(13), "Mod_StartHour"),
            (U32(1372), "Mod_StartYear"),
            (U8(10), "Mod_XPScale"),
            (no_name(), scripts),
            (
                List(Vec::new()),
                "Mod_Expan_List Mod_CutSceneList Mod_GVar_List",
            ),
            (
                List(vec![fields(6, &[(ResRef(area.to_owned()), "Area_Name")])]),
                "Mod_Area_list",
            ),
        ],
    );
    Gff::new(b"IFO ", root)
}

pub fn are(game: Game, area: &str, title: &str) -> Gff {
    let map = fields(
        14,
        &[
            (I32(18), "MapResX"),
            (I32(1), "MapZoom"),
            (I32(0), "NorthAxis"),
            (
                F32(0.0),
                "WorldPt1X WorldPt1Y WorldPt2X WorldPt2Y MapPt1X MapPt1Y MapPt2X MapPt2Y",
            ),
        ],
    );
    let mut root = fields(
        0,
        &[
            (Text(area.to_owned()), "Tag"),
            (no_text(), "Comments"),
            (Datum::localised(title), "Name"),
            (U16(0), "LoadScreenID"),
            (
                I32(0),
                "ID Creator_ID ModSpotCheck ModListenCheck CameraStyle ChanceRain ChanceSnow ChanceLightning WindPower",
            ),
            (
                U32(0),
                "Version Flags StealthXPLoss StealthXPMax Grass_Ambient Grass_Diffuse",
            ),
            (U32(0x80_8080), "DynAmbientColor"),
            (
                U32(0),
                "SunAmbientColor SunDiffuseColor SunFogColor MoonAmbientColor MoonDiffuseColor MoonFogColor",
            ),
            (U8(0), "SunFogOn SunShadows MoonFogOn MoonShadows"),
            (F32(99.0), "SunFogNear MoonFogNear"),
            (F32(100.0), "SunFogFar MoonFogFar"),
            (F32(0.2), "AlphaTest"),
            (F32(0.0), "Grass_Density Grass_QuadSize"),
            (
                F32(0.25),
                "Grass_Prob_LL Grass_Prob_LR Grass_Prob_UL Grass_Prob_UR",
            ),
            (
                U8(0),
                "IsNight LightingScheme DayNightCycle NoRest NoHangBack PlayerOnly Unescapable StealthXPEnabled",
            ),
            (U8(205), "ShadowOpacity"),
            (U8(3), "PlayerVsPlayer"),
            (
                no_name(),
                "DefaultEnvMap Grass_TexName OnEnter OnExit OnHeartbeat OnUserDefined",
            ),
            (List(Vec::new()), "Expansion_List Rooms"),
            (Datum::Struct(map), "Map"),
        ],
    );
    complete_are(&mut root, game);
    Gff::new(b"ARE ", root)
}

/// Adds those of the second game's fields that an ARE for it lacks.
pub fn complete_are(are: &mut Struct, game: Game) {
    let dirt = "DirtyARGBOne DirtySizeOne DirtyFormulaOne DirtyFuncOne DirtyARGBTwo DirtySizeTwo DirtyFormulaTwo DirtyFuncTwo \
        DirtyARGBThree DirtySizeThree DirtyFormulaThre DirtyFuncThree";
    let mut added = fields(0, &[(U32(0), "Grass_Emissive"), (I32(0), dirt)]).fields;
    added.retain(|(label, _)| game == Game::K2 && are.get(label).is_none());
    are.fields.extend(added);
}

pub fn are_room(game: Game, name: &str) -> Struct {
    let mut room = fields(
        0,
        &[
            (Text(name.to_owned()), "RoomName"),
            (I32(0), "EnvAudio"),
            (F32(1.0), "AmbientScale"),
        ],
    );
    if game == Game::K2 {
        room.fields
            .extend(fields(0, &[(U8(0), "DisableWeather"), (I32(0), "ForceRating")]).fields);
    }
    room
}

/// The word in the names of the blueprints that are made for a kind of entity.
pub fn role_of(kind: ResType) -> &'static str {
    let index = ResType::BLUEPRINTS.iter().position(|&known| known == kind);
    [
        "cre", "dor", "plc", "trg", "enc", "way", "snd", "sto", "itm",
    ][index.unwrap_or(0)]
}

/// The resref in a field that names a resource, with or without a folder and an extension.
pub fn named_by_field<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    let file = node.text(key)?.rsplit(['/', '\\']).next()?;
    file.split('.').next().filter(|stem| !stem.is_empty())
}

/// A plain blueprint with as many of an entity's own fields as the game has a use for.
pub fn blueprint(kind: ResType, node: &Node) -> Gff {
    let value = |key| node.class()?.value(node, key);
    let number = |key| {
        if let Some(Value::Number(number)) = value(key) {
            number
        } else {
            0.0
        }
    };
    let words = |key| {
        if let Some(Value::Text(text)) = value(key) {
            text
        } else {
            String::new()
        }
    };
    let flag = |key| U8((value(key) == Some(Value::Bool(true))).into());
    let named = |key| {
        let stem = named_by_field(node, key).filter(|stem| ResName::objection(stem).is_none());
        ResRef(stem.unwrap_or_default().to_owned())
    };
    let whole = |key, scale: f64| (number(key) * scale).round();
    let (title, none) = (Datum::localised(&node.name), || List(Vec::new()));
    let sturdy = [
        (I16(20), "HP CurrentHP"),
        (U8(5), "Hardness"),
        (U8(0), "Plot Static Locked Lockable KeyRequired TrapFlag"),
        (U32(1), "Faction"),
    ];
    let own = match kind {
        ResType::UTC => [
            (title, "FirstName"),
            (Datum::localised(""), "LastName Description"),
            (U16(2), "Appearance_Type"),
            (U8(6), "Race"),
            (U8(10), "Str Dex Con Int Wis Cha"),
            (U8(11), "PerceptionRange"),
            (I32(7), "WalkRate"),
            (
                U16([("Hostile", 1), ("Friendly", 2)]
                    .iter()
                    .find(|(name, _)| *name == words("faction"))
                    .map_or(5, |&(_, row)| row)),
                "FactionID",
            ),
            (
                I16(number("health").max(1.0) as i16),
                "HitPoints CurrentHitPoints MaxHitPoints",
            ),
            (
                List(vec![fields(
                    2,
                    &[(I32(0), "Class"), (I16(1), "ClassLevel")],
                )]),
                "ClassList",
            ),
            (List(vec![fields(0, &[(U8(0), "Rank")]); 8]), "SkillList"),
            (none(), "FeatList SpecAbilityList Equip_ItemList ItemList"),
            (U8(1), "Interruptable BodyVariation TextureVar"),
            (U8(50), "GoodEvil"),
            (F32(1.0), "ChallengeRating"),
            (no_name(), "Conversation ScriptRested"),
        ]
        .into_iter()
        .chain(CREATURE_SCRIPTS.map(|(label, script)| (ResRef(script.to_owned()), label)))
        .collect(),
        ResType::UTD => [
            &sturdy[..],
            &[
                (title, "LocName"),
                (U8(0), "GenericType AnimationState"),
                (no_name(), "Conversation OnOpen OnClosed OnFailToOpen"),
            ],
        ]
        .concat(),
        ResType::UTP => {
            let own = [
                (title, "LocName"),
                (U32(0), "Appearance"),
                (flag("is_usable"), "Useable"),
                (flag("has_inventory"), "HasInventory"),
                (none(), "ItemList"),
            ];
            [
                &sturdy[..],
                &own,
                &[(no_name(), "Conversation OnUsed OnOpen OnClosed")],
            ]
            .concat()
        }
        ResType::UTT => vec![
            (title, "LocalizedName"),
            (I32(is_transition(node).into()), "Type"),
            (U8(is_transition(node).into()), "Cursor"),
            (U32(1), "Faction"),
            (U8(0), "TrapFlag"),
            (named("on_enter"), "ScriptOnEnter"),
            (named("on_exit"), "ScriptOnExit"),
        ],
        ResType::UTE => {
            let creature = Some(named("creature")).filter(|name| *name != no_name());
            vec![
                (title, "LocalizedName"),
                (U8(1), "Active PlayerOnly"),
                (U32(1), "Faction"),
                (I32(1), "Difficulty DifficultyIndex SpawnOption"),
                (I32(number("count") as i32), "MaxCreatures RecCreatures"),
                (
                    List(Vec::from_iter(creature.map(|name| {
                        fields(
                            0,
                            &[(name, "ResRef"), (F32(1.0), "CR"), (U8(0), "SingleSpawn")],
                        )
                    }))),
                    "CreatureList",
                ),
            ]
        }
        ResType::UTS => vec![
            (title, "LocName"),
            (U8(1), "Active Positional"),
            // This is at all times of the day.
            (U8(3), "Times"),
            (flag("loops"), "Looping Continuous"),
            (U8(whole("volume", 127.0).min(127.0) as u8), "Volume"),
            (F32(number("radius") as f32 / 4.0), "MinDistance"),
            (F32(number("radius") as f32), "MaxDistance"),
            (
                List(Vec::from_iter(
                    Some(named("file"))
                        .filter(|name| *name != no_name())
                        .map(|name| fields(0, &[(name, "Sound")])),
                )),
                "Sounds",
            ),
        ],
        ResType::UTM => vec![
            (title, "LocName"),
            (I32(whole("mark_up", 100.0) as i32), "MarkUp"),
            (I32(whole("mark_down", 100.0) as i32), "MarkDown"),
            (U8(3), "BuySellFlag"),
            (no_name(), "OnOpenStore"),
            (none(), "ItemList"),
        ],
        ResType::UTI => vec![
            (title, "LocalizedName"),
            (I32(0), "BaseItem"),
            (U16(number("count") as u16), "StackSize"),
            (U8(1), "ModelVariation Identified"),
            (none(), "PropertiesList"),
        ],
        _ => vec![
            (title, "LocalizedName"),
            (U8(1), "Appearance"),
            (U8(0), "HasMapNote MapNoteEnabled"),
        ],
    };
    let mut tag = *b"    ";
    tag[..3].copy_from_slice(kind.to_string().to_ascii_uppercase().as_bytes());
    Gff::new(
        &tag,
        fields(
            0,
            &[&own[..], &[(Text(words("comment")), "Comment")]].concat(),
        ),
    )
}
