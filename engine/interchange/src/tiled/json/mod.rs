//! Elements to and from JSON, which arranges the same things a little differently.

mod read;
mod write;

pub use self::{read::read, write::write};

/// The arrays whose items are children: a key, and the tag of each item.
const LISTS: [(&str, &str); 8] = [
    ("tilesets", "tileset"),
    ("objects", "object"),
    ("tiles", "tile"),
    ("chunks", "chunk"),
    ("colors", "wangcolor"),
    ("wangtiles", "wangtile"),
    ("edgecolors", "wangedgecolor"),
    ("cornercolors", "wangcornercolor"),
];

/// The arrays that are one child with children of its own: a key, its tag, and theirs.
const WRAPPED_LISTS: [(&str, &str, &str); 3] = [
    ("animation", "animation", "frame"),
    ("wangsets", "wangsets", "wangset"),
    ("terrains", "terraintypes", "terrain"),
];

/// A layer's `type`, and its tag.
const LAYERS: [(&str, &str); 4] = [
    ("tilelayer", "layer"),
    ("objectgroup", "objectgroup"),
    ("imagelayer", "imagelayer"),
    ("group", "group"),
];

/// The keys that describe an `image` child, and the attributes that they are there.
const IMAGE_KEYS: [(&str, &str); 4] = [
    ("image", "source"),
    ("imagewidth", "width"),
    ("imageheight", "height"),
    ("transparentcolor", "trans"),
];

/// The shapes of objects that are a key set to `true`.
const PLAIN_SHAPES: [&str; 3] = ["ellipse", "point", "capsule"];
