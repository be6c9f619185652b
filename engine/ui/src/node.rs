//! What the tree keeps of each widget from one build to the next.

use std::{
    hash::{BuildHasher, Hash},
    iter,
    ops::{Index, IndexMut, Range},
    sync::Arc,
};

use accesskit::Role;
use glam::Vec2;
use maquette_draw::{Font, Primitive, Text, ViewId};
use maquette_geom::{Bitmap, Color, Rect};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Cursor, Key, Modifiers, Style};

/// Names a widget for as long as it keeps its parent and its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WidgetId(pub(crate) u64);

#[derive(Default)]
pub(crate) struct Node {
    /// The root of a layer has none.
    pub parent: Option<WidgetId>,
    pub children: Vec<WidgetId>,
    /// The number of the last build that declared it.
    pub build: u64,
    pub style: Style,
    pub content: Content,
    pub behaviour: Behaviour,
    pub disabled: bool,

    pub role: Role,
    pub label: String,
    pub value: String,
    pub selected: Option<bool>,

    /// The size that it would like, and later in a layout the size that it gets.
    pub size: Vec2,
    /// The size below which it cannot shrink.
    pub least: Vec2,
    pub rect: Rect,
    /// What its ancestors let it draw on.
    pub clip: Rect,
    pub scroll: Scrolling,
    /// Its parts of the last display list: under its children, and over them.
    pub painted: [Range<usize>; 2],
}

#[derive(Default)]
pub(crate) enum Content {
    #[default]
    Empty,
    Text(TextContent),
    Image(Arc<Bitmap>),
    /// Relative to the top left of the node.
    Drawing(Vec<Primitive>),
    /// In window pixels.
    Canvas(Vec<Primitive>),
}

pub(crate) struct TextContent {
    pub string: String,
    pub font: Font,
    pub color: Color,
    pub wraps: bool,
    /// Shaped with all the room it wants.
    pub natural: Text,
    /// Shaped for a narrower width.
    pub squeezed: Option<(f32, Text)>,
}

/// In physical pixels, as `f64` because a long list is taller than `f32` can count.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Scrolling {
    pub offset: f64,
    /// The height of everything, padding included.
    pub extent: f64,
    /// The room taken by rows that were not built, above and below the children.
    pub unbuilt: [f64; 2],
}

/// How a node takes part in routing.
#[derive(Clone, Copy, Default)]
pub(crate) struct Behaviour {
    pub sense: Sense,
    pub focus: Focus,
    /// Picks the keys that it wants while it, or something in it, has focus.
    pub keys: Option<fn(Key, Modifiers) -> bool>,
    pub cursor: Cursor,
    /// It edits text while it has focus.
    pub types: bool,
    /// How far outside its box it can be grabbed, in logical pixels.
    pub reach: f32,
    /// It is declared from its own size, so a new size calls for another build.
    pub measures: bool,
    /// It scrolls sideways by itself, when it is sent [`Signal::Pan`](crate::signal::Signal::Pan).
    pub pans: bool,
    pub opens_submenu: bool,
    /// A drag takes it somewhere else, which may be in another window.
    pub is_carried: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Sense {
    #[default]
    Nothing,
    Click,
    /// A click whose meaning depends on where it lands, so no key stands in for it.
    Pick,
    /// A click, or a drag once the pointer has moved far enough.
    Drag,
    /// A drag from the moment of the press.
    Slide,
    Canvas(ViewId),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Focus {
    #[default]
    Never,
    /// A tab stop that a click leaves alone.
    Keyboard,
    Always,
}

/// A root that is laid out and painted apart from the rest.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layer {
    pub root: WidgetId,
    pub kind: LayerKind,
    pub anchor: Anchor,
}

/// From back to front.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LayerKind {
    Base,
    Modal,
    Toasts,
    Popup,
    Menu,
    Keyboard,
    Tooltip,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    Window,
    Below(WidgetId),
    Beside(WidgetId),
    Point(Vec2),
    Over(Rect),
}

/// Every node by its id. Indexing panics for a node that has gone.
#[derive(Default)]
pub(crate) struct Nodes(pub FxHashMap<WidgetId, Node>);

impl WidgetId {
    pub(crate) const ROOT: Self = Self(0);

    pub(crate) fn child(self, key: impl Hash) -> Self {
        // The fast hash is nearly linear, so without more mixing the ids of cousins could collide.
        let hash = FxBuildHasher.hash_one((self.0, key));
        let hash = (hash ^ (hash >> 31))
            .wrapping_add(1)
            .wrapping_mul(0xBF58_476D_1CE4_E5B9);
        Self(hash ^ (hash >> 29))
    }
}

impl Node {
    pub fn visible_rect(&self) -> Rect {
        self.rect.intersection(self.clip)
    }

    /// How far it can scroll.
    pub fn overflow(&self) -> f64 {
        (self.scroll.extent - f64::from(self.rect.size().y)).max(0.0)
    }
}

impl TextContent {
    pub fn shown(&self) -> &Text {
        self.squeezed
            .as_ref()
            .map_or(&self.natural, |(_, text)| text)
    }
}

impl Nodes {
    pub fn get(&self, id: WidgetId) -> Option<&Node> {
        self.0.get(&id)
    }

    /// A node and its ancestors, up to the root of its layer.
    pub fn lineage(&self, id: WidgetId) -> impl Iterator<Item = (WidgetId, &Node)> {
        let entry = |id| Some((id, self.get(id)?));
        iter::successors(entry(id), move |(_, node)| entry(node.parent?))
    }

    pub fn is_within(&self, id: WidgetId, ancestor: WidgetId) -> bool {
        self.lineage(id).any(|(id, _)| id == ancestor)
    }

    /// The nearest of a node and its ancestors that has something to scroll.
    pub fn scroller(&self, id: WidgetId) -> Option<(WidgetId, &Node)> {
        self.lineage(id).find(|(_, node)| node.overflow() > 0.0)
    }

    /// A node and its descendants, in the order in which they were declared.
    pub fn subtree(&self, root: WidgetId) -> impl Iterator<Item = (WidgetId, &Node)> {
        let mut pending = vec![root];
        iter::from_fn(move || {
            let id = pending.pop()?;
            let node = self.get(id)?;
            pending.extend(node.children.iter().rev());
            Some((id, node))
        })
    }
}

impl Index<WidgetId> for Nodes {
    type Output = Node;

    fn index(&self, id: WidgetId) -> &Node {
        self.0
            .get(&id)
            .expect("the tree links only nodes that exist")
    }
}

impl IndexMut<WidgetId> for Nodes {
    fn index_mut(&mut self, id: WidgetId) -> &mut Node {
        self.0
            .get_mut(&id)
            .expect("the tree links only nodes that exist")
    }
}

pub(crate) fn root_of(window: Option<u8>) -> WidgetId {
    window.map_or(WidgetId::ROOT, |number| {
        WidgetId::ROOT.child((Role::Window, number))
    })
}
