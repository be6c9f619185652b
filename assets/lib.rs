//! Themes and samples, built into the program.

/// The default theme, which gives every token a value.
pub const DEFAULT_THEME: &str = include_str!("themes/dark.ron");

/// The built-in themes by name.
pub const THEMES: [(&str, &str); 3] = [
    ("dark", "()"),
    ("light", include_str!("themes/light.ron")),
    ("high-contrast", include_str!("themes/high-contrast.ron")),
];

/// The tokens that the Touch density changes.
pub const TOUCH_DENSITY: &str = include_str!("themes/touch.ron");

/// The sample documents by name, in the order that the start screen shows them.
pub const SAMPLES: [(&str, &str); 11] = [
    ("hammer", include_str!("samples/hammer.prop")),
    ("sword", include_str!("samples/sword.prop")),
    ("lantern", include_str!("samples/lantern.prop")),
    ("rocket", include_str!("samples/rocket.prop")),
    ("puzzle", include_str!("samples/puzzle.level")),
    ("cellar", include_str!("samples/cellar.level")),
    ("mannequin", include_str!("samples/mannequin.character")),
    ("courtyard", include_str!("samples/courtyard.level")),
    ("lighthouse", include_str!("samples/lighthouse.level")),
    ("outpost", include_str!("samples/outpost.level")),
    ("valley", include_str!("samples/valley.level")),
];

/// The figure that holds props in the preview: a document of joints, with a line on each.
pub const STICKMAN: &str = include_str!("stickman.character");

/// The classes of entity that stand in cells.
pub const PIECE_CLASSES: &str = include_str!("puzzle/classes.ron");

/// The classes of entity that stand freely in 3D.
pub const LEVEL_CLASSES: &str = include_str!("level/classes.ron");

/// The standard materials of walkmesh faces.
pub const SURFACES: &str = include_str!("level/surfaces.ron");

/// The rooms of the built-in kit, by their names as samples.
pub const KIT: [(&str, &[u8]); 9] = [
    ("station/corridor", include_bytes!("station/corridor.level")),
    ("station/corner", include_bytes!("station/corner.level")),
    ("station/junction", include_bytes!("station/junction.level")),
    ("station/hall", include_bytes!("station/hall.level")),
    ("station/garden", include_bytes!("station/garden.level")),
    ("station/quarters", include_bytes!("station/quarters.level")),
    ("station/store", include_bytes!("station/store.level")),
    ("station/reactor", include_bytes!("station/reactor.level")),
    ("station/alcove", include_bytes!("station/alcove.level")),
];

/// What a new puzzle starts with: its layers and our tile set.
pub const PUZZLE_TEMPLATE: &str = include_str!("puzzle/template.level");

/// The same, with a small room that can be played at once.
pub const PUZZLE_ROOM: &str = include_str!("puzzle/room.level");

/// The profiles of kiosks, by name.
pub const KIOSK_PROFILES: [(&str, &str); 2] = [
    ("draw-a-prop", include_str!("kiosks/draw-a-prop.ron")),
    ("make-a-puzzle", include_str!("kiosks/make-a-puzzle.ron")),
];

/// The templates of levels, and the pictures and models that samples and classes link to.
const LINKED: [(&str, &[u8]); 40] = [
    ("level/one-room", include_bytes!("level/one-room.level")),
    ("level/outdoor", include_bytes!("level/outdoor.level")),
    ("level/placeable", include_bytes!("level/placeable.level")),
    ("level/item", include_bytes!("level/item.level")),
    ("level/store", include_bytes!("level/store.level")),
    ("level/waypoint", include_bytes!("level/waypoint.level")),
    ("level/sound", include_bytes!("level/sound.level")),
    ("level/marker", include_bytes!("level/marker.level")),
    ("level/zone", include_bytes!("level/zone.level")),
    ("level/spawn", include_bytes!("level/spawn.level")),
    ("level/camera", include_bytes!("level/camera.level")),
    ("level/lamp", include_bytes!("level/lamp.level")),
    ("level/spot", include_bytes!("level/spot.level")),
    ("level/sun", include_bytes!("level/sun.level")),
    ("station/door", include_bytes!("station/door.level")),
    ("station/crate.png", include_bytes!("station/crate.png")),
    ("station/deck.png", include_bytes!("station/deck.png")),
    ("station/grass.png", include_bytes!("station/grass.png")),
    ("station/hatch.png", include_bytes!("station/hatch.png")),
    ("station/planks.png", include_bytes!("station/planks.png")),
    ("station/tiles.png", include_bytes!("station/tiles.png")),
    ("station/wall.png", include_bytes!("station/wall.png")),
    (
        "station/deck-normal.png",
        include_bytes!("station/deck-normal.png"),
    ),
    ("station/masonry.png", include_bytes!("station/masonry.png")),
    (
        "station/masonry-normal.png",
        include_bytes!("station/masonry-normal.png"),
    ),
    (
        "station/ripples-normal.png",
        include_bytes!("station/ripples-normal.png"),
    ),
    (
        "station/tiles-normal.png",
        include_bytes!("station/tiles-normal.png"),
    ),
    (
        "station/wall-normal.png",
        include_bytes!("station/wall-normal.png"),
    ),
    ("terrain/pine", include_bytes!("terrain/pine.level")),
    ("terrain/oak", include_bytes!("terrain/oak.level")),
    ("terrain/bush", include_bytes!("terrain/bush.level")),
    ("terrain/boulder", include_bytes!("terrain/boulder.level")),
    ("terrain/grass.png", include_bytes!("terrain/grass.png")),
    ("terrain/dirt.png", include_bytes!("terrain/dirt.png")),
    ("terrain/rock.png", include_bytes!("terrain/rock.png")),
    ("terrain/sand.png", include_bytes!("terrain/sand.png")),
    ("terrain/snow.png", include_bytes!("terrain/snow.png")),
    ("terrain/blades.png", include_bytes!("terrain/blades.png")),
    ("puzzle-tiles.png", include_bytes!("puzzle/tiles.png")),
    ("puzzle-pieces.png", include_bytes!("puzzle/pieces.png")),
];

/// The names of the pictures that are meant for meshes.
pub fn textures() -> impl Iterator<Item = &'static str> {
    let names = LINKED.iter().map(|&(name, _)| name);
    names.filter(|name| name.contains('/') && name.ends_with(".png"))
}

/// The file that `sample:NAME` stands for. The name may be in any letter case.
pub fn sample(name: &str) -> Option<&'static [u8]> {
    let mut files = SAMPLES
        .iter()
        .map(|&(known, text)| (known, text.as_bytes()))
        .chain(KIT)
        .chain(LINKED);
    files
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|(_, bytes)| bytes)
}
