//! Everyday words for the built-in classes, for fields and for colours.

use std::sync::LazyLock;

use maquette_geom::{Color, Solid};
use rustc_hash::FxHashMap;

use super::words::key_of_name;

/// What an everyday noun stands for.
pub struct Sense {
    pub model: Model,
    /// A field that such a thing has, and its value.
    pub mark: Option<(&'static str, &'static str)>,
    /// Whether the noun covers everything of its model that has the mark, as "enemy" does. One such
    /// as "zombie" covers only what is named so, so deleting the zombies spares the other enemies.
    pub is_general: bool,
    nouns: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Model {
    /// An object of the first of these classes. The noun also covers the others.
    Class(&'static [&'static str]),
    Sample(&'static str),
    Solid(Solid),
}

const CREATURE: Model = Model::Class(&["creature"]);
const PLACEABLE: Model = Model::Class(&["placeable"]);
const HOSTILE: Option<(&str, &str)> = Some(("faction", "Hostile"));
const FRIENDLY: Option<(&str, &str)> = Some(("faction", "Friendly"));
const CONTAINER: Option<(&str, &str)> = Some(("has_inventory", "true"));

const fn general(
    model: Model,
    mark: Option<(&'static str, &'static str)>,
    nouns: &'static str,
) -> Sense {
    Sense {
        model,
        mark,
        is_general: true,
        nouns,
    }
}

const fn particular(
    model: Model,
    mark: Option<(&'static str, &'static str)>,
    nouns: &'static str,
) -> Sense {
    Sense {
        model,
        mark,
        is_general: false,
        nouns,
    }
}

#[rustfmt::skip]
static SENSES: [Sense; 32] = [
    general(CREATURE, None, "NPC, character, person, actor, guy, dude"),
    general(CREATURE, HOSTILE, "enemy, monster, hostile, foe, baddie, bad guy, mob, opponent, villain, attacker"),
    general(CREATURE, FRIENDLY, "ally, friend, friendly, good guy"),
    particular(CREATURE, HOSTILE, "zombie, skeleton, goblin, orc, troll, ogre, bandit, raider, pirate, thug, thief, assassin, \
        alien, demon, ghost, ghoul, vampire, spider, rat, bat, wolf, slime, dragon, beast, boss, minion, grunt, cultist, mutant, turret, \
        brute, golem, imp, kobold, lich, gremlin, giant, snake, scorpion, bear, boar, sniper, mercenary, gangster, intruder, henchman, henchmen"),
    particular(CREATURE, FRIENDLY, "companion, follower, helper, healer, medic"),
    particular(CREATURE, None, "guard, sentry, soldier, trooper, knight, archer, warrior, wizard, mage, villager, civilian, citizen, \
        townsperson, townspeople, farmer, worker, scientist, prisoner, priest, captain, officer, man, woman, child, human, elf, dwarf, \
        robot, droid, drone, animal, dog, cat, horse, chicken, cow, sheep, pig, bird, trader, blacksmith, innkeeper, bartender, \
        king, queen, monk, peasant, pilot, engineer, doctor, scout, spy, patron, guardsman, guardsmen, watchman, watchmen, bystander, survivor"),
    general(PLACEABLE, None, "prop, furniture, piece of furniture, obstacle, decoration"),
    general(PLACEABLE, CONTAINER, "container"),
    particular(PLACEABLE, CONTAINER, "chest, treasure chest, loot chest, loot box, locker, footlocker, cupboard, cabinet, wardrobe, safe"),
    particular(PLACEABLE, None, "crate, box, barrel, cask, keg, sack, pot, vase, urn, table, desk, chair, stool, bench, bed, shelf, bookshelf, \
        bookcase, statue, altar, throne, fountain, console, terminal, computer, lever, switch, sign, plant, barricade, workbench, \
        anvil, basket, bucket, cage, cart, coffin, counter, couch, sofa, generator, machine, pedestal, rug, banner, tent, campfire, well, button"),
    general(Model::Class(&["item"]), None, "pickup, collectible, collectable, loot"),
    particular(Model::Class(&["item"]), None, "coin, gem, jewel, key, keycard, potion, health potion, health pack, health kit, medkit, medpac, \
        ammo, ammo pack, weapon, sword, gun, shield, scroll, book, treasure, gold, power up, heart, apple, \
        medpack, first aid kit, grenade, rifle, pistol, blaster, axe, dagger, helmet, armour, armor, bottle, food, crystal, orb, relic, datapad, note"),
    general(Model::Class(&["room_door"]), None, "doorway, exit"),
    particular(Model::Class(&["room_door"]), None, "gate, hatch"),
    general(Model::Class(&["store"]), None, "shop, merchant, vendor, shopkeeper"),
    particular(Model::Class(&["store"]), None, "stall, market stall"),
    general(Model::Class(&["waypoint"]), None, "patrol point, nav point, marker"),
    particular(Model::Class(&["waypoint"]), None, "checkpoint, flag"),
    general(Model::Class(&["sound"]), None, "audio source, sound source, sound emitter, sound effect, ambient sound, noise, speaker"),
    general(Model::Class(&["trigger"]), None, "trigger zone, trigger volume, trigger area"),
    particular(Model::Class(&["trigger"]), None, "trap, tripwire, zone"),
    general(Model::Class(&["encounter"]), None, "ambush, fight"),
    general(Model::Class(&["spawn_point"]), None, "spawn, spawner"),
    general(Model::Class(&["camera"]), None, "cam"),
    general(Model::Class(&["point_light", "spot_light", "sun"]), None, "light, light source"),
    general(Model::Class(&["point_light", "spot_light"]), None, "lamp"),
    particular(Model::Class(&["point_light"]), None, "torch, lantern, candle, bulb, light bulb, brazier, sconce, chandelier"),
    general(Model::Class(&["player_start"]), None, "entry, entrance, player, start, start point, starting point, start position, player spawn, \
        player spawn point, player start point, starting position, entryway"),
    particular(Model::Sample("sample:terrain/oak"), None, "tree, oak, oak tree"),
    particular(Model::Sample("sample:terrain/pine"), None, "pine, pine tree, fir"),
    particular(Model::Sample("sample:terrain/bush"), None, "bush, shrub"),
    particular(Model::Sample("sample:terrain/boulder"), None, "boulder, rock, stone"),
];

static SOLIDS: [Sense; 6] = [
    particular(Model::Solid(Solid::Cube), None, "cube, block"),
    particular(Model::Solid(Solid::Sphere), None, "sphere, ball"),
    particular(
        Model::Solid(Solid::Cylinder),
        None,
        "cylinder, pillar, column",
    ),
    particular(Model::Solid(Solid::Cone), None, "cone"),
    particular(Model::Solid(Solid::Torus), None, "torus"),
    particular(Model::Solid(Solid::Ramp), None, "ramp"),
];

/// Words that can only become part of a name.
pub const EPITHETS: &str = "wooden wood metal iron steel stone golden gold silver old ancient rusty broken empty explosive \
    magic magical armed armored armoured angry elite heavy scary evil wild undead town city supply storage ammo security street ceiling \
    health mana patrol wall floor desk ambient background warm cold dark fire ice forest cave space royal palace sleeping treasure";

/// Other words for fields, after the word that the built-in classes use.
#[rustfmt::skip]
pub const FIELD_SYNONYMS: [(&str, &[&str]); 16] = [
    ("health", &["hp", "hit points", "health points", "life"]),
    ("colour", &["color", "tint"]),
    ("strength", &["brightness", "intensity", "power"]),
    ("radius", &["range", "reach"]),
    ("faction", &["team", "allegiance"]),
    ("field of view", &["fov"]),
    ("loops", &["looping"]),
    ("count", &["amount", "quantity"]),
    ("volume", &["loudness"]),
    ("cone", &["cone angle", "angle"]),
    ("visible", &["visibility"]),
    ("size", &["scale"]),
    ("rotation", &["yaw"]),
    ("x", &["x position", "position x"]),
    ("y", &["y position", "position y"]),
    ("z", &["z position", "position z"]),
];

/// The fields that any node has.
pub const COMMON_FIELDS: [&str; 10] = [
    "name", "visible", "locked", "opacity", "size", "colour", "rotation", "x", "y", "z",
];

/// Other words for the values of enums, after the word that the built-in classes use.
pub const CHOICE_SYNONYMS: [(&str, &[&str]); 2] = [
    ("hostile", &["aggressive", "unfriendly", "enemy"]),
    ("friendly", &["allied", "ally", "friend"]),
];

#[rustfmt::skip]
pub const COLOURS: [(&str, [u8; 3]); 17] = [
    ("red", [255, 32, 32]), ("orange", [255, 144, 32]), ("amber", [255, 191, 0]), ("yellow", [255, 240, 48]),
    ("green", [32, 255, 64]), ("teal", [0, 160, 160]), ("cyan", [48, 240, 255]), ("blue", [48, 96, 255]),
    ("purple", [160, 48, 255]), ("violet", [176, 96, 255]), ("magenta", [255, 48, 255]), ("pink", [255, 144, 192]),
    ("brown", [128, 80, 40]), ("white", [255; 3]), ("grey", [128; 3]), ("gray", [128; 3]), ("black", [0; 3]),
];

/// Every everyday noun, with its sense.
pub fn nouns() -> impl Iterator<Item = (&'static str, &'static Sense)> {
    let senses = SENSES.iter().chain(&SOLIDS);
    senses.flat_map(|sense| sense.nouns.split(", ").map(move |noun| (noun, sense)))
}

/// The singular and the sense of the everyday noun that has a key.
pub fn sense_of(key: &str) -> Option<(&'static str, &'static Sense)> {
    static BY_KEY: LazyLock<FxHashMap<String, (&str, &Sense)>> =
        LazyLock::new(|| nouns().map(|entry| (key_of_name(entry.0), entry)).collect());
    BY_KEY.get(key).copied()
}

/// The colour that has a name, or is written like `#FF8800`.
pub fn colour_named(name: &str) -> Option<Color> {
    let named = COLOURS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name));
    let written = || name.parse().ok().filter(|_| name.starts_with('#'));
    named
        .map(|&(_, [r, g, b])| Color([r, g, b, 255]))
        .or_else(written)
}

/// The key of the word that the built-in classes use for the one with this key.
pub fn usual_key(synonyms: &[(&str, &[&str])], key: &str) -> Option<String> {
    let is_synonym = |others: &[&str]| others.iter().any(|other| key_of_name(other) == key);
    let (usual, _) = synonyms.iter().find(|(_, others)| is_synonym(others))?;
    Some(key_of_name(usual))
}
