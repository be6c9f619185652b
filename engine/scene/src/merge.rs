//! Three-way merging: joining two sets of changes that were made to one document.
//!
//! It serves `maquette merge`, edits that were made while others' were on their way, and undoing a
//! step that others have built on. Whatever only one side changed is taken from that side, down to a
//! field, a tile, a terrain's sample or a letter. Where both did, ours is kept and a conflict is noted.

mod kinds;
mod text;

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::Arc,
};

pub use self::text::Splice;
use crate::{ChangeSet, Clip, Document, Draft, Material, Node, NodeId, Resource, ResourceId};

/// One thing as it was, and as each of two sides has it now.
#[derive(Clone, Copy)]
pub struct Sides<T> {
    /// What both started from.
    pub base: T,
    /// The side that is kept in a conflict.
    pub ours: T,
    /// The other side.
    pub theirs: T,
}

/// Something that both sides changed in ways that cannot be joined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The node, unless it is a resource.
    pub node: Option<NodeId>,
    /// What people call the node or the resource.
    pub subject: String,
    /// What of it both changed, or `None` if one side removed it and it was kept for the other's changes.
    pub property: Option<String>,
}

/// What a feature knows of the [opaque](Resource::Opaque) resources that its users edit.
#[derive(Clone, Copy, Debug)]
pub struct OpaqueFormat {
    /// Whether the resource of a name is in this format.
    pub covers: fn(&str) -> bool,
    /// The bytes that the first edit starts from, for a resource that a document does not have yet.
    pub original: fn(&Document, &str) -> Option<Arc<[u8]>>,
    /// Joins two versions, unless they conflict. Without it they are merged as text.
    pub merge: Option<MergeBytes>,
}

type MergeBytes = fn(Sides<&[u8]>) -> Option<Vec<u8>>;

/// Merges nodes and resources, and gathers the conflicts.
pub struct Merger<'a> {
    formats: &'a [OpaqueFormat],
    /// The conflicts so far.
    pub conflicts: Vec<Conflict>,
    /// The properties in conflict, of the node or the resource that is being merged.
    contested: BTreeSet<String>,
}

/// Merges some fields of a struct one by one, each under the name that a conflict is reported by.
macro_rules! merge_fields {
    ($merger:expr, $sides:expr, $merged:expr; $($field:ident: $name:expr),* $(,)?) => {
        $($merged.$field = $merger.pick($name, $sides.map(|side| &side.$field)).clone();)*
    };
}
use merge_fields;

impl<T> Sides<T> {
    /// Looks at the same thing in each.
    pub fn map<U>(self, look: impl Fn(T) -> U) -> Sides<U> {
        Sides {
            base: look(self.base),
            ours: look(self.ours),
            theirs: look(self.theirs),
        }
    }

    /// Like [`map`](Self::map), for something that each of the three may lack.
    pub fn try_map<U>(self, look: impl Fn(T) -> Option<U>) -> Option<Sides<U>> {
        Some(Sides {
            base: look(self.base)?,
            ours: look(self.ours)?,
            theirs: look(self.theirs)?,
        })
    }

    /// The side that changed it, unless both did and disagree.
    pub fn agreed(self) -> Option<T>
    where
        T: PartialEq,
    {
        if self.theirs == self.base || self.theirs == self.ours {
            Some(self.ours)
        } else {
            (self.ours == self.base).then_some(self.theirs)
        }
    }
}

impl OpaqueFormat {
    /// The first of some formats that covers a name.
    pub fn find<'a>(formats: &'a [Self], name: &str) -> Option<&'a Self> {
        formats.iter().find(|format| (format.covers)(name))
    }
}

impl<'a> Merger<'a> {
    /// Starts with no conflicts.
    pub fn new(formats: &'a [OpaqueFormat]) -> Self {
        Self {
            formats,
            conflicts: Vec::new(),
            contested: BTreeSet::new(),
        }
    }

    /// Our document with their changes. It is valid, whatever the conflicts.
    pub fn documents(&mut self, sides: Sides<&Document>) -> Document {
        let (changes, mut draft) = (
            ChangeSet::between(sides.base, sides.theirs),
            Draft::new(sides.ours.clone()),
        );
        for &id in changes.resources.keys() {
            draft.state_resource(
                id,
                self.resource(sides.ours, sides.map(|side| side.shared_resource(id))),
            );
        }
        for &id in changes.nodes.keys() {
            draft.state_node(
                id,
                self.node(sides.ours, id, sides.map(|side| side.node(id))),
            );
        }
        draft.recall(sides.theirs);
        draft.settle();
        for &id in changes.nodes.keys() {
            let (stated, settled) = (draft.stated_node(id), draft.document().node(id));
            if let Some((stated, settled)) = stated.zip(settled)
                && stated.parent != settled.parent
            {
                self.contested.insert("parent".into());
                self.report(Some(id), || format!("“{}”", settled.name));
            }
        }
        draft.document().clone()
    }

    /// Merges one node of a document, where `None` means that a side does not have it.
    pub fn node(
        &mut self,
        document: &Document,
        id: NodeId,
        sides: Sides<Option<&Arc<Node>>>,
    ) -> Option<Arc<Node>> {
        if let Some(agreed) = sides.agreed() {
            return agreed.cloned();
        }
        let kept = sides.ours.or(sides.theirs)?;
        let subject = || format!("“{}”", kept.name);
        let Some(sides) = sides.try_map(|side| side.map(Arc::as_ref)) else {
            self.report_existence(Some(id), subject(), sides.base.is_some());
            return Some(kept.clone());
        };
        let mut merged = sides.ours.clone();
        merge_fields!(self, sides, merged; name: "name", visible: "visibility", locked: "lock",
            opacity: "opacity", compositing: "effects", room: "linked rooms");
        merged.fields = self.entries(sides.map(|side| &side.fields), |key| {
            format!("field `{key}`")
        });
        merged.kind = self.kind(sides.map(|side| &side.kind));
        match rise_with_ground(document, sides) {
            Some(height) => {
                let levelled = sides.map(|side| {
                    let mut node = side.clone();
                    node.transform.translation.z = height;
                    node
                });
                merged.transform.translation.z = height;
                self.place(
                    Sides {
                        base: &levelled.base,
                        ours: &levelled.ours,
                        theirs: &levelled.theirs,
                    },
                    &mut merged,
                );
            }
            None => self.place(sides, &mut merged),
        }
        self.report(Some(id), subject);
        Some(Arc::new(merged))
    }

    /// Merges one resource of a document, where `None` means that a side does not have it.
    pub fn resource(
        &mut self,
        document: &Document,
        sides: Sides<Option<Arc<Resource>>>,
    ) -> Option<Arc<Resource>> {
        let Sides { base, ours, theirs } = sides;
        if let Some(agreed) = (Sides {
            base: &base,
            ours: &ours,
            theirs: &theirs,
        })
        .agreed()
        {
            return agreed.clone();
        }
        let kept = ours.as_ref().or(theirs.as_ref())?;
        let filled = Sides {
            base: &base,
            ours: &ours,
            theirs: &theirs,
        }
        .map(|side| side.clone().or_else(|| self.original(document, kept)));
        let Some(sides) = (Sides {
            base: &filled.base,
            ours: &filled.ours,
            theirs: &filled.theirs,
        })
        .try_map(Option::as_deref) else {
            self.report_existence(None, kept.title(), base.is_some());
            return Some(kept.clone());
        };
        let merged = self
            .contents(sides)
            .unwrap_or_else(|| self.pick("content", sides).clone());
        self.report(None, || kept.title());
        Some(Arc::new(merged))
    }

    /// What a side that lacks a resource has in its place, as a module has a script that is not yet edited.
    fn original(&self, document: &Document, resource: &Resource) -> Option<Arc<Resource>> {
        Some(Arc::new(match resource {
            Resource::Layers(_) => Resource::Layers(Arc::new([])),
            Resource::Opaque { name, .. } => Resource::Opaque {
                bytes: (OpaqueFormat::find(self.formats, name)?.original)(document, name)?,
                name: name.clone(),
            },
            _ => return None,
        }))
    }

    /// Merges a resource that has parts, unless it must be taken whole.
    fn contents(&mut self, sides: Sides<&Resource>) -> Option<Resource> {
        use Resource::{Clip, Layers, Material, Opaque};
        Some(match (sides.base, sides.ours, sides.theirs) {
            (Material(base), Material(ours), Material(theirs)) => {
                Material(self.material(Sides { base, ours, theirs }))
            }
            (Clip(base), Clip(ours), Clip(theirs)) => {
                self.clip(Sides { base, ours, theirs }).into()
            }
            (Layers(base), Layers(ours), Layers(theirs)) => {
                let sides = Sides { base, ours, theirs }.map(|layers| &layers[..]);
                Layers(
                    self.list("layers", sides, |layer| layer.name.clone())
                        .into(),
                )
            }
            (
                Opaque { bytes: base, .. },
                Opaque { name, bytes: ours },
                Opaque { bytes: theirs, .. },
            ) => {
                let sides = Sides { base, ours, theirs }.map(|bytes| &bytes[..]);
                let bytes = match OpaqueFormat::find(self.formats, name)?.merge {
                    Some(merge) => merge(sides)?,
                    None => self.text(sides),
                };
                Opaque {
                    name: name.clone(),
                    bytes: bytes.into(),
                }
            }
            _ => return None,
        })
    }

    fn material(&mut self, sides: Sides<&Material>) -> Material {
        let mut merged = sides.ours.clone();
        merge_fields!(self, sides, merged; name: "name", color: "colour", texture: "texture", sampling: "texture",
            placement: "texture", uv_set: "texture", emission: "emission", lightmap: "lightmap",
            factors: "factors", is_one_sided: "sides", kept: "glTF data");
        merged.further_maps = self.entries(sides.map(|side| &side.further_maps), |_| "maps".into());
        merged
    }

    fn clip(&mut self, sides: Sides<&Clip>) -> Clip {
        let mut merged = sides.ours.clone();
        merge_fields!(self, sides, merged; name: "name", events: "events", loops: "looping",
            frame_rate: "frame rate", is_edited: "keys");
        merged.tracks = self.list("keys", sides.map(|side| &side.tracks[..]), |track| {
            (track.target.clone(), track.channel.clone())
        });
        merged
    }

    /// A transform belongs with its parent, so a side that changed the parent gives both.
    fn place(&mut self, sides: Sides<&Node>, merged: &mut Node) {
        let holders = sides.map(|side| (side.parent, &side.mount));
        if holders.ours == holders.theirs {
            merged.order = sides
                .map(|side| side.order)
                .agreed()
                .unwrap_or(merged.order);
            merge_fields!(self, sides.map(|side| &side.transform), merged.transform;
                translation: "position", rotation: "rotation", scale: "scale");
            return;
        }
        let (mover, other) = match self.pick("parent", holders) == holders.ours {
            true => (sides.ours, sides.theirs),
            false => (sides.theirs, sides.ours),
        };
        (merged.parent, merged.mount, merged.order) =
            (mover.parent, mover.mount.clone(), mover.order);
        let transforms = Sides {
            base: sides.base,
            ours: mover,
            theirs: other,
        }
        .map(|side| side.transform);
        merged.transform = match other.parent == sides.base.parent {
            true => self.pick("position", transforms),
            false => mover.transform,
        };
    }

    /// The side that changed something, or else ours with a conflict.
    fn pick<T: PartialEq + Copy>(&mut self, property: &str, sides: Sides<T>) -> T {
        sides.agreed().unwrap_or_else(|| {
            self.contested.insert(property.to_owned());
            sides.ours
        })
    }

    /// Merges a map key by key.
    fn entries<K: Ord + Clone, V: PartialEq + Clone>(
        &mut self,
        sides: Sides<&BTreeMap<K, V>>,
        property: impl Fn(&K) -> String,
    ) -> BTreeMap<K, V> {
        let keys = BTreeSet::from_iter(sides.ours.keys().chain(sides.theirs.keys()));
        let merged = keys.into_iter().filter_map(|key| {
            let value = self.pick(&property(key), sides.map(|side| side.get(key)))?;
            Some((key.clone(), value.clone()))
        });
        merged.collect()
    }

    /// Merges a list whose items have keys. It keeps our order, with their new items last.
    fn list<K: Ord + Clone, V: PartialEq + Clone>(
        &mut self,
        property: &str,
        sides: Sides<&[V]>,
        key: impl Fn(&V) -> K,
    ) -> Vec<V> {
        let Sides { base, ours, theirs } =
            sides.map(|items| BTreeMap::from_iter(items.iter().map(|item| (key(item), item))));
        let mut merged = self.entries(
            Sides {
                base: &base,
                ours: &ours,
                theirs: &theirs,
            },
            |_| property.to_owned(),
        );
        (sides.ours.iter().chain(sides.theirs))
            .filter_map(|item| merged.remove(&key(item)).cloned())
            .collect()
    }

    fn report(&mut self, node: Option<NodeId>, subject: impl Fn() -> String) {
        let contested = std::mem::take(&mut self.contested).into_iter();
        self.conflicts.extend(contested.map(|property| Conflict {
            node,
            subject: subject(),
            property: Some(property),
        }));
    }

    /// Reports that one side removed what the other changed or, if it is new, that both added it.
    fn report_existence(&mut self, node: Option<NodeId>, subject: String, existed: bool) {
        self.conflicts.push(Conflict {
            node,
            subject,
            property: (!existed).then(|| "content".into()),
        });
    }
}

impl Draft {
    /// States as removed whatever another version has and this draft has never heard of, so that it
    /// comes back if anything needs it.
    pub fn recall(&mut self, other: &Document) {
        for id in other.subtree(NodeId::ROOT) {
            if self.stated_node(id).is_none() {
                self.state_node(id, other.node(id).cloned());
                self.state_node(id, None);
            }
        }
        let unknown = |&(id, _): &(ResourceId, _)| self.stated_resource(id).is_none();
        for (id, resource) in Vec::from_iter(other.shared_resources().filter(unknown)) {
            self.state_resource(id, Some(resource.clone()));
            self.state_resource(id, None);
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.property {
            Some(property) => write!(f, "{}: both sides changed its {property}", self.subject),
            None => write!(
                f,
                "{}: one side removed it and the other changed it, so it stays",
                self.subject
            ),
        }
    }
}

/// The height of a node that stands on a terrain, if both sides have only raised or lowered it there.
/// Their strokes add up, and so must what those did to it.
fn rise_with_ground(document: &Document, sides: Sides<&Node>) -> Option<f32> {
    document.node(sides.base.parent?)?.terrain()?;
    let spots = sides.map(|side| (side.parent, side.transform.translation.truncate()));
    let heights = sides.map(|side| side.transform.translation.z);
    (spots.ours == spots.base && spots.theirs == spots.base && heights.agreed().is_none())
        .then_some(heights.ours + (heights.theirs - heights.base))
}
