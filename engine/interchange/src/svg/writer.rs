//! Spells a graph's nodes as SVG, for a file or for resvg to draw.

mod effects;
mod kept;
mod shape;
mod text;

use std::fmt;

use glam::{Affine2, Affine3A, Mat2, Mat3, Vec2};
use maquette_geom::Rect;
use maquette_scene::{Artwork, Graph, Kind, Node, PIXELS_PER_METRE, Placed, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::kept::is_from_inkscape;
use super::{
    ANCHOR_ATTRIBUTE, DEEPEST, is_even, pictures,
    syntax::{Matrix, Number, Pair},
    xml::Copier,
};
use crate::{
    anchor,
    notes::Notes,
    plan::{self, PIXELS_FROM_METRES},
    raster,
};

/// Indenting further would make a very deep tree's file grow with the square of its size.
const DEEPEST_INDENT: usize = 32;

/// Groups go no deeper than this, which leaves room for the page, a gradient and its stops.
const DEEPEST_GROUP: usize = DEEPEST - 8;

/// The text of a file on a page that is given in pixels, and what it could not keep. `is_imported`
/// says whether that is the page that the document came with.
pub fn draw_file(graph: &Graph, page: Rect, is_imported: bool, notes: Notes) -> (String, Notes) {
    let mut writer = Writer {
        notes,
        is_file: true,
        ..Writer::new(graph)
    };
    writer.open_page(page, is_imported);
    writer.prepare(&Vec::from_iter(graph.subtree(Slot::ROOT)));
    writer.open_root();
    let mut entities = Vec::new();
    for (slot, placed) in graph.iter() {
        let element = writer.open(slot, graph.children(slot).len() > 0);
        match raster::level(placed) {
            0 => writer.contents(slot, element),
            _ => entities.push(placed),
        }
    }
    writer.enter(Slot::ROOT);
    entities.sort_by_key(|placed| raster::level(placed));
    for placed in entities {
        let mut node = Node::clone(&placed.node);
        (node.visible, node.opacity) = (placed.visible, placed.opacity);
        writer.sprites(
            placed,
            Some(&Owner {
                node: &node,
                effects: String::new(),
            }),
        );
    }
    writer.finish()
}

/// The text for resvg of some drawings alone, in pixels of the world.
pub fn draw_shapes(graph: &Graph, shapes: &[Slot]) -> String {
    Writer::new(graph).draw_some(Slot::ROOT, shapes)
}

/// The same for drawings at or under one node, in the space that the node has once it is stretched.
pub fn draw_part(graph: &Graph, top: Slot, stretch: Mat2, members: &[Slot]) -> String {
    // Only the nodes' own transforms are used, so moving the whole leaves the text as it was.
    let mut places = FxHashMap::from_iter([(top, Affine3A::from_mat3(Mat3::from_mat2(stretch)))]);
    for slot in graph.subtree(top).skip(1) {
        let placed = &graph[slot];
        places.insert(
            slot,
            places[&placed.parent.unwrap_or(top)] * placed.node.transform.to_affine(),
        );
    }
    Writer {
        places,
        unfaded: Some(top),
        ..Writer::new(graph)
    }
    .draw_some(top, members)
}

/// The text for resvg of a piece of artwork, in pixels of its node's space.
pub fn draw_artwork(graph: &Graph, artwork: &Artwork) -> String {
    let mut writer = Writer::new(graph);
    writer.artwork(artwork, Affine2::IDENTITY, None);
    writer.finish().0
}

#[derive(Clone, Copy)]
struct Presence {
    visible: bool,
    opacity: f32,
}

impl Presence {
    fn with(self, node: &Node) -> Self {
        Self {
            visible: self.visible && node.visible,
            opacity: self.opacity * node.opacity,
        }
    }
}

impl Default for Presence {
    fn default() -> Self {
        Self {
            visible: true,
            opacity: 1.0,
        }
    }
}

/// The node that an element stands for, with the attributes that give it its effects.
struct Owner<'a> {
    node: &'a Node,
    effects: String,
}

/// A group that is open.
struct Group {
    slot: Slot,
    /// From its space to the page's.
    space: Affine2,
    /// Whether a second group is open within it, to clip what the first one filters.
    is_doubled: bool,
}

struct Writer<'a> {
    graph: &'a Graph,
    /// A file has names and live text. What is for resvg has the glyphs that the document has.
    is_file: bool,
    /// The nodes' transforms, where they are not those in the world.
    places: FxHashMap<Slot, Affine3A>,
    /// The node whose opacity is left out.
    unfaded: Option<Slot>,
    /// How many of the file's units there are to a pixel.
    unit: f32,
    /// From the space of the view box to the page's.
    view: Affine2,
    viewport: Option<Vec2>,
    /// The part of the page that each node paints, if any has a filter.
    painted: FxHashMap<Slot, Rect>,
    /// The root's attributes.
    head: String,
    text: String,
    notes: Notes,
    groups: Vec<Group>,
    /// The nodes that are too deep to be groups, with what each passes on to its children.
    dissolved: FxHashMap<Slot, Presence>,
    /// What the present node has from such nodes above it.
    carried: Presence,
    ids: FxHashSet<String>,
    uses_of_stem: FxHashMap<String, usize>,
    copier: Copier,
    /// The ids that each `defs` of kept XML has been given, by its text.
    definitions: FxHashMap<String, FxHashMap<String, String>>,
}

impl<'a> Writer<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            is_file: false,
            places: FxHashMap::default(),
            unfaded: None,
            unit: 1.0,
            view: Affine2::IDENTITY,
            viewport: None,
            painted: FxHashMap::default(),
            head: r#" width="1" height="1""#.to_owned(),
            text: String::new(),
            notes: Notes::default(),
            groups: Vec::new(),
            dissolved: FxHashMap::default(),
            carried: Presence::default(),
            ids: FxHashSet::default(),
            uses_of_stem: FxHashMap::default(),
            copier: Copier::default(),
            definitions: FxHashMap::default(),
        }
    }

    fn draw_some(mut self, top: Slot, shapes: &[Slot]) -> String {
        let graph = self.graph;
        let shapes = FxHashSet::from_iter(shapes.iter().copied());
        let mut groups = FxHashSet::default();
        for &shape in shapes.iter().filter(|&&shape| shape != top) {
            // Above a group that is known, all are.
            _ = graph
                .ancestors(shape)
                .all(|above| groups.insert(above) && above != top);
        }
        let mut slots = Vec::from_iter(shapes.union(&groups).copied());
        slots.sort_by_key(|&slot| graph[slot].rank);
        self.prepare(&slots);
        for slot in slots {
            let element = self.open(slot, groups.contains(&slot));
            if shapes.contains(&slot) {
                self.contents(slot, element);
            }
        }
        self.finish().0
    }

    /// A root that is clipped needs a group to have the clip.
    fn open_root(&mut self) {
        let effects = self.effects(Slot::ROOT, self.view);
        if !effects.outer.is_empty() {
            self.start("g");
            self.text.extend([&effects.outer, ">\n"]);
            self.groups.push(Group {
                slot: Slot::ROOT,
                space: self.view,
                is_doubled: false,
            });
        }
    }

    fn finish(mut self) -> (String, Notes) {
        self.close_groups(0, None);
        (
            format!(
                "<svg{}{}>\n{}</svg>\n",
                self.copier.declarations(),
                self.head,
                self.text
            ),
            self.notes,
        )
    }

    /// Comes to a node. Returns what its one element must have, unless it has opened a group for it.
    fn open(&mut self, slot: Slot, has_children: bool) -> Option<Owner<'a>> {
        let placed = &self.graph[slot];
        self.enter(placed.parent.unwrap_or(Slot::ROOT));
        let node = &*placed.node;
        let holds_children = has_children && self.groups.len() < DEEPEST_GROUP;
        if has_children && !holds_children {
            self.dissolved.insert(slot, self.carried.with(node));
            (self.notes).add_for("What SVG cannot nest was put beside its parent", node);
        }
        let page_from_node = self.page_from_node(slot);
        // A filter is in its element's space, which for these is not always their node's.
        let has_own_space =
            matches!(node.kind, Kind::Artwork(_)) || !is_even(page_from_node.matrix2, 1e-4);
        let is_group = holds_children
            || matches!(node.kind, Kind::Group | Kind::Anchor(_) | Kind::Joint(_))
            || node.compositing.has_filter() && has_own_space;
        if !is_group {
            return Some(Owner {
                node,
                effects: self.effects(slot, page_from_node).outer,
            });
        }
        // A group that is seen edge on has only its position to give to its children.
        let has_area = page_from_node.inverse().is_finite() && !plan::tilts(self.place(slot));
        let space = if has_area {
            page_from_node
        } else {
            Affine2::from_translation(page_from_node.translation)
        };
        let effects = self.effects(slot, space);
        self.start("g");
        let description = self.identify(Some(&Owner {
            node,
            effects: effects.outer,
        }));
        self.transform(space);
        if let Kind::Anchor(anchor) = node.kind {
            self.attribute(ANCHOR_ATTRIBUTE, anchor::to_text(anchor));
        }
        if self.dissolved.contains_key(&slot) {
            self.close_element("g", &description);
            return None;
        }
        self.text.extend([">", &description, "\n"]);
        self.groups.push(Group {
            slot,
            space,
            is_doubled: !effects.inner.is_empty(),
        });
        if !effects.inner.is_empty() {
            self.start("g");
            self.text.extend([&effects.inner, ">\n"]);
        }
        None
    }

    fn contents(&mut self, slot: Slot, owner: Option<Owner>) {
        let (placed, space, owner) = (&self.graph[slot], self.page_from_node(slot), owner.as_ref());
        match &placed.node.kind {
            Kind::Shape(_) if placed.node.is_clip() && placed.node.visible => {}
            Kind::Shape(shape) => self.shape(shape, space, owner),
            Kind::Picture(picture) => self.picture(placed, picture, space, owner),
            Kind::Artwork(artwork) => self.artwork(artwork, space, owner),
            _ => self.sprites(placed, owner),
        }
    }

    /// Writes a node's sprites, if it has any.
    fn sprites(&mut self, placed: &Placed, owner: Option<&Owner>) {
        let Some((page_from_picture, attributes)) = pictures::embed(placed, &mut self.notes) else {
            return;
        };
        self.start("image");
        let description = self.identify(owner);
        self.transform(Affine2::from_scale(Vec2::splat(self.unit)) * page_from_picture);
        self.text.extend([" ", &attributes]);
        self.close_element("image", &description);
    }

    fn place(&self, slot: Slot) -> Affine3A {
        self.places
            .get(&slot)
            .copied()
            .unwrap_or(self.graph[slot].world_from_node)
    }

    /// What a node's transform does to the XY plane, in the file's units and with its Y.
    fn page_from_node(&self, slot: Slot) -> Affine2 {
        let flip = Mat2::from_diagonal(PIXELS_FROM_METRES.signum());
        let flat = plan::flatten(self.place(slot));
        Affine2::from_mat2_translation(
            flip * flat.matrix2 * flip,
            flat.translation * self.units_from_metres(),
        )
    }

    fn units_from_metres(&self) -> Vec2 {
        PIXELS_FROM_METRES * self.unit
    }

    fn length(&self, metres: f32) -> Number {
        Number(metres * PIXELS_PER_METRE * self.unit)
    }

    fn unique_id(&mut self, stem: &str) -> String {
        let mut id = stem.to_owned();
        let uses = self.uses_of_stem.entry(id.clone()).or_insert(1);
        while !self.ids.insert(id.clone()) {
            *uses += 1;
            id = format!("{stem}-{uses}");
        }
        id
    }

    fn presence(&mut self, node: &Node) {
        let Presence { visible, opacity } = self.carried.with(node);
        if !visible {
            self.attribute("display", "none");
        }
        let is_unfaded = self.unfaded.is_some_and(|top| {
            std::ptr::eq(&*self.graph[top].node, node) && self.groups.is_empty()
        });
        if opacity < 1.0 && !is_unfaded {
            self.attribute("opacity", Number(opacity));
        }
    }

    fn transform(&mut self, page_from_element: Affine2) {
        let matrix = self.space().inverse() * page_from_element;
        if !matrix.matrix2.abs_diff_eq(Mat2::IDENTITY, 1e-6) {
            self.attribute("transform", Matrix(matrix));
        } else if matrix.translation != Vec2::ZERO {
            self.attribute(
                "transform",
                format!("translate({})", Pair(matrix.translation)),
            );
        }
    }

    fn lengths(&mut self, names: [&str; 2], metres: Vec2) {
        for (name, metres) in names.into_iter().zip(metres.to_array()) {
            self.attribute(name, self.length(metres));
        }
    }

    fn attribute(&mut self, name: &str, value: impl fmt::Display) {
        self.text.push_str(&format!(" {name}=\"{value}\""));
    }

    fn start(&mut self, tag: &str) {
        let indent = "  ".repeat(1 + self.groups.len().min(DEEPEST_INDENT));
        self.text.push_str(&format!("{indent}<{tag}"));
    }

    fn end(&mut self, tag: &str) {
        self.start(&format!("/{tag}>\n"));
    }

    /// Ends a start tag, and the element with it.
    fn close_element(&mut self, tag: &str, content: &str) {
        match content {
            "" => self.text.push_str("/>\n"),
            _ => self.text.extend([">", content, "</", tag, ">\n"]),
        }
    }

    /// Makes ready to write a child of a node, by closing the groups of any others.
    fn enter(&mut self, parent: Slot) {
        let carried = self.dissolved.get(&parent).copied();
        self.carried = carried.unwrap_or_default();
        self.close_groups(carried.map_or(0, |_| DEEPEST_GROUP), Some(parent));
    }

    /// Closes groups until `depth` are left, or the innermost is that of a node.
    fn close_groups(&mut self, depth: usize, until: Option<Slot>) {
        while self.groups.len() > depth
            && let Some(group) = self.groups.pop_if(|it| Some(it.slot) != until)
        {
            self.end(if group.is_doubled { "g></g" } else { "g" });
        }
    }

    fn space(&self) -> Affine2 {
        self.groups.last().map_or(self.view, |group| group.space)
    }
}
