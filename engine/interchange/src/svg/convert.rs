//! Turns usvg's tree into nodes.
//!
//! Whatever meets something that no node can stand for stops as [`Stop::Unfit`]. That passes up to
//! the nearest element of the source, which is then kept whole as a piece of artwork.

mod artwork;
mod effects;
mod filter;
mod paint;
mod shape;
mod text;

use std::sync::Arc;

use glam::{Affine2, Mat2, Quat, Vec2, Vec3, vec2};
use maquette_geom::{Aabb, Transform};
use maquette_scene::{Cancelled, EditError, Kind, Progress, ResourceId, Transaction};
use rustc_hash::{FxHashMap, FxHashSet};
use usvg::roxmltree::NodeId;

use super::{
    ANCHOR_ATTRIBUTE, KEPT_ATTRIBUTE, affine, columns, kept,
    source::{self, Element, Source},
};
use crate::{
    anchor,
    notes::Notes,
    tree::{self, Branch},
};

/// What becomes of an element that no node can stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Fidelity {
    /// It is kept as it is.
    Whole,
    /// It becomes the nearest shapes, with a note.
    Shapes,
}

pub enum Stop {
    Unfit,
    /// Why an element is past a limit, and its offset in the text.
    Refused(String, usize),
    Failed(String),
}

pub struct Converter<'a, 'tx> {
    pub notes: Notes,
    /// The elements that have become nodes.
    pub converted: FxHashSet<NodeId>,
    /// The elements that have become artwork.
    pub kept: FxHashSet<NodeId>,
    tx: &'a mut Transaction<'tx>,
    source: &'a Source<'a>,
    fidelity: Fidelity,
    progress: &'a Progress,
    /// How many elements of each kind have had no name.
    unnamed: FxHashMap<&'static str, usize>,
    /// By the bytes of their files.
    pictures: FxHashMap<Arc<Vec<u8>>, ResourceId>,
    bytes_kept: usize,
}

/// What an element of usvg's tree inherits. "Outer" is the SVG space of the group that became its
/// parent node, and "inner" is its own. usvg's nameless groups lie between the two.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// The change of units, and any shear that the nodes above could not take.
    parent_from_outer: Affine2,
    outer_from_inner: Affine2,
    world_from_inner: Mat2,
    opacity: f32,
    /// The nearest element that is known in the source.
    element: Element<'a>,
}

impl<'a, 'tx> Converter<'a, 'tx> {
    pub fn new(
        tx: &'a mut Transaction<'tx>,
        source: &'a Source<'a>,
        fidelity: Fidelity,
        progress: &'a Progress,
    ) -> Self {
        Self {
            notes: Notes::default(),
            converted: FxHashSet::default(),
            kept: FxHashSet::default(),
            tx,
            source,
            fidelity,
            progress,
            unnamed: FxHashMap::default(),
            pictures: FxHashMap::default(),
            bytes_kept: 0,
        }
    }

    pub fn page(
        &mut self,
        root: &usvg::Group,
        root_from_page: Affine2,
        world_from_root: Mat2,
    ) -> Result<Vec<Branch>, Stop> {
        // The scale of a viewBox goes into the geometry, rather than onto every node.
        let view_box = match root.children() {
            [.., usvg::Node::Group(group)] if group.id().is_empty() => {
                Some(affine(group.transform()))
            }
            _ => None,
        };
        let is_zoom = |matrix: &Affine2| matrix.matrix2 == Mat2::IDENTITY * matrix.x_axis.x.abs();
        let page_from_outer = view_box.filter(is_zoom).unwrap_or_default();
        let context = Context {
            parent_from_outer: root_from_page * page_from_outer,
            outer_from_inner: page_from_outer.inverse(),
            world_from_inner: world_from_root * root_from_page.matrix2,
            opacity: 1.0,
            element: self.source.page(),
        };
        self.children(root, context)
    }

    fn children(&mut self, group: &usvg::Group, context: Context<'a>) -> Result<Vec<Branch>, Stop> {
        let mut branches = Vec::new();
        for child in group.children() {
            branches.extend(self.node(child, context)?);
        }
        Ok(branches)
    }

    /// The children of a container of the source, in its order, with those that usvg has dropped.
    fn contents(&mut self, group: &usvg::Group, context: Context<'a>) -> Result<Vec<Branch>, Stop> {
        let product = |child| Some((self.element_of(child)?.plain.id(), child));
        let products = FxHashMap::from_iter(group.children().iter().filter_map(product));
        let source = self.source;
        let children = context.element.plain.children();
        let mut branches = Vec::new();
        for element in children.filter_map(|it| {
            source
                .element(it.attribute("id")?)
                .filter(|own| own.plain == it)
        }) {
            let length = source.original.input_text().len();
            self.progress
                .report(0.6 + 0.3 * element.original.range().start as f32 / length as f32)?;
            let is_whole = self.fidelity == Fidelity::Whole;
            let converted = match products.get(&element.plain.id()) {
                Some(_)
                    if is_whole
                        && (element.plain.has_attribute(KEPT_ATTRIBUTE)
                            || element.is_translated()) =>
                {
                    Err(Stop::Unfit)
                }
                Some(node) => self.node(node, Context { element, ..context }),
                None if is_whole && self.is_worth_keeping(element) => Err(Stop::Unfit),
                None => continue,
            };
            match converted {
                Err(Stop::Unfit) => branches.push(self.artwork(element, context)?),
                converted => branches.extend(converted?),
            }
        }
        Ok(branches)
    }

    /// The outermost element of the source that a node of usvg's is, or is only wrapped around.
    fn element_of(&self, node: &usvg::Node) -> Option<Element<'a>> {
        self.source.element(node.id()).or_else(|| match node {
            usvg::Node::Group(group) => group.children().iter().find_map(|it| self.element_of(it)),
            _ => None,
        })
    }

    fn node(&mut self, node: &usvg::Node, context: Context<'a>) -> Result<Vec<Branch>, Stop> {
        let own = self.source.element(node.id());
        let context = Context {
            element: own.unwrap_or(context.element),
            ..context
        };
        let branches = match node {
            usvg::Node::Group(group) => self.group(group, own, context)?,
            usvg::Node::Path(path) => vec![self.shape(path, own, context)?],
            usvg::Node::Text(text) => vec![self.text(text, own, context)?],
            usvg::Node::Image(image) => self.picture(image, None, context)?,
        };
        self.converted.extend(own.map(|it| it.original.id()));
        Ok(branches)
    }

    /// A group of the source becomes one branch. One that usvg made up passes its contents on,
    /// unless it does something to them as a whole.
    fn group(
        &mut self,
        group: &usvg::Group,
        own: Option<Element<'a>>,
        context: Context<'a>,
    ) -> Result<Vec<Branch>, Stop> {
        let context = Context {
            opacity: context.opacity * group.opacity().get(),
            ..context.within(affine(group.transform()))
        };
        if let [usvg::Node::Image(image)] = group.children() {
            return self.picture(image, own, context);
        }
        let (transform, node_from_inner) = context.split();
        let inside = Context {
            parent_from_outer: node_from_inner,
            outer_from_inner: Affine2::IDENTITY,
            opacity: 1.0,
            ..context
        };
        let (compositing, clips) = self.effects(group, inside)?;
        let is_page = own.is_some_and(|it| it.plain == self.source.page().plain);
        let holds_page = matches!(group.children(), [usvg::Node::Group(it)] if self.source.named(it.id()) == Some(self.source.page().plain));
        let is_faded = context.opacity < 1.0 && (group.children().len() > 1 || holds_page);
        if is_page {
            return self.contents(group, context);
        } else if own.is_none() && compositing.is_plain() && clips.is_empty() && !is_faded {
            return self.children(group, context);
        }

        let name = own.map(|own| self.name(Some(own)));
        let mut children = match own.filter(|own| own.is_container()) {
            Some(_) => self.contents(group, inside)?,
            None => self.children(group, inside)?,
        };
        let is_bare = |it: &Branch| {
            let own = it.node.transform;
            it.node.compositing.is_plain()
                && it.node.opacity == 1.0
                && (own.rotation, own.scale) == (Quat::IDENTITY, Vec3::ONE)
        };
        // The effects that usvg has put around one element go back onto it.
        let mut branch = if own.is_none()
            && clips.is_empty()
            && matches!(&children[..], [only] if is_bare(only))
        {
            children.remove(0)
        } else {
            let name = name.or_else(|| Some(children.first()?.node.name.clone()));
            children.extend(clips);
            let settings = own.and_then(|own| own.original.attribute(ANCHOR_ATTRIBUTE));
            let anchor = settings.and_then(anchor::from_text);
            let pivot = if anchor.is_some() {
                |_| Vec3::ZERO
            } else {
                Aabb::centre
            };
            let mut branch = Branch::group(name.as_deref().unwrap_or("Group"), children, pivot);
            branch.node.kind = anchor.map_or(Kind::Group, Kind::Anchor);
            branch
        };
        branch.node.transform = with_origin_at(transform, branch.node.transform.translation);
        (branch.node.opacity, branch.node.compositing) = (context.opacity, compositing);
        own.into_iter()
            .for_each(|own| kept::keep_extras(own, &mut branch.node));
        Ok(vec![branch])
    }

    /// Elements that have no name are numbered, each kind on its own.
    fn name(&mut self, own: Option<Element>) -> String {
        let own = own.map(|own| own.original);
        self.name_or(
            own.and_then(source::given_name),
            own.map_or("Path", source::kind_name),
        )
    }

    fn name_or(&mut self, given: Option<&str>, kind: &'static str) -> String {
        given.map(str::to_owned).unwrap_or_else(|| {
            let count = self.unnamed.entry(kind).or_default();
            *count += 1;
            format!("{kind} {count}")
        })
    }

    /// Meets something that no node can stand for. `loss` says what goes without it.
    fn unfit(&mut self, loss: &str, context: Context) -> Result<(), Stop> {
        if self.fidelity == Fidelity::Whole {
            return Err(Stop::Unfit);
        }
        self.notes
            .add(loss, || source::line_of(context.element.original));
        Ok(())
    }
}

impl From<Cancelled> for Stop {
    fn from(cause: Cancelled) -> Self {
        Self::Failed(cause.to_string())
    }
}

impl From<EditError> for Stop {
    fn from(error: EditError) -> Self {
        Self::Failed(tree::cause_of(error))
    }
}

impl Context<'_> {
    /// The same, inside one more transform.
    fn within(self, transform: Affine2) -> Self {
        Self {
            outer_from_inner: self.outer_from_inner * transform,
            world_from_inner: self.world_from_inner * transform.matrix2,
            ..self
        }
    }

    /// Parts the element's transform into a node's, and what is left to bake into its contents.
    fn split(&self) -> (Transform, Affine2) {
        let parent_from_inner = self.parent_from_outer * self.outer_from_inner;
        let [x_axis, y_axis] =
            columns(parent_from_inner.matrix2 * self.parent_from_outer.matrix2.inverse());
        // A mirror goes on whichever axis leaves the smaller turn.
        let is_mirrored = x_axis.perp_dot(y_axis) < 0.0;
        let sign = if is_mirrored && x_axis.x < 0.0 {
            -1.0
        } else {
            1.0
        };
        let along = x_axis.normalize_or(Vec2::X) * sign;
        let tidy = |value: f32, usual: f32| {
            if (value - usual).abs() < 1e-5 {
                usual
            } else {
                value
            }
        };
        let scale = vec2(
            tidy(along.dot(x_axis), sign),
            tidy(along.perp_dot(y_axis), 1.0),
        );
        let angle = tidy(along.to_angle(), 0.0);
        let transform = Transform {
            translation: parent_from_inner.translation.extend(0.0),
            rotation: Quat::from_rotation_z(angle),
            scale: scale.extend(1.0),
        };
        let parent_from_node = Mat2::from_scale_angle(scale, angle);
        let node_from_inner = parent_from_node.inverse() * parent_from_inner.matrix2;
        (transform, Affine2::from_mat2(node_from_inner))
    }
}

fn with_origin_at(transform: Transform, origin: Vec3) -> Transform {
    Transform {
        translation: transform.to_affine().transform_point3(origin),
        ..transform
    }
}
