//! The resources of an export. Those with the same content are one, whichever scenes use them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

/// A resource's place in the pool. One always comes after all those that it refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(pub usize);

/// The value of a property.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// A value in Godot's own syntax.
    Plain(String),
    Resource(Ref),
    List(Vec<Ref>),
    /// Resources by their names.
    Dictionary(Vec<(String, Ref)>),
}

/// Godot sets properties in this order, and some depend on earlier ones.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Properties(pub Vec<(String, Variant)>);

#[derive(PartialEq, Eq, Hash)]
pub enum Resource {
    /// One that a scene can hold in its own text.
    Text {
        class: &'static str,
        properties: Properties,
        /// Keeps it apart from others with the same content, if Godot lets it have only one owner.
        owner: u64,
    },
    Picture {
        extension: &'static str,
        bytes: Vec<u8>,
    },
    Scene(Scene),
    /// A file of the user's game, which is only referred to.
    Theirs {
        class: &'static str,
        path: String,
    },
}

/// What the file of a scene lists.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Scene {
    pub entries: Vec<Entry>,
    /// The paths of the instances whose insides this scene changes.
    pub editable: Vec<String>,
}

/// One node of a scene. It has neither a class nor an instance if it changes a part of an instance.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Entry {
    pub name: String,
    /// The path of its parent from the root. The root has none.
    pub parent: Option<String>,
    pub class: Option<&'static str>,
    pub instance: Option<Ref>,
    /// What Godot knows it by when it has been renamed or moved.
    pub id: Option<u32>,
    pub groups: Vec<String>,
    pub properties: Properties,
}

#[derive(Default)]
pub struct Resources {
    /// Each with a name for its file, in case it needs one.
    all: Vec<(String, Rc<Resource>)>,
    by_content: FxHashMap<Rc<Resource>, Ref>,
}

impl Resources {
    pub fn add(&mut self, name: &str, resource: Resource) -> Ref {
        let entry = self.by_content.entry(Rc::new(resource));
        *entry.or_insert_with_key(|resource| {
            self.all.push((name.to_owned(), resource.clone()));
            Ref(self.all.len() - 1)
        })
    }

    pub fn text(&mut self, name: &str, class: &'static str, properties: Properties) -> Ref {
        self.owned_text(name, class, properties, 0)
    }

    /// Like [`text`](Self::text), for a resource that only those with the same `owner` may share.
    pub fn owned_text(
        &mut self,
        name: &str,
        class: &'static str,
        properties: Properties,
        owner: u64,
    ) -> Ref {
        self.add(
            name,
            Resource::Text {
                class,
                properties,
                owner,
            },
        )
    }

    pub fn picture(&mut self, name: &str, extension: &'static str, bytes: Vec<u8>) -> Ref {
        self.add(name, Resource::Picture { extension, bytes })
    }

    pub fn theirs(&mut self, class: &'static str, path: String) -> Ref {
        self.add("", Resource::Theirs { class, path })
    }

    /// The `libraries` of an `AnimationPlayer` that has these animations, by their names.
    pub fn libraries(&mut self, mut animations: Vec<(String, Ref)>) -> Variant {
        animations.sort();
        let library = Properties::default().with("_data", Variant::Dictionary(animations));
        let library = self.text("clips", "AnimationLibrary", library);
        Variant::Dictionary(vec![(String::new(), library)])
    }

    pub fn get(&self, resource: Ref) -> &Resource {
        &self.all[resource.0].1
    }

    pub fn name(&self, resource: Ref) -> &str {
        &self.all[resource.0].0
    }

    /// Each after all that it refers to.
    pub fn refs(&self) -> impl DoubleEndedIterator<Item = Ref> + ExactSizeIterator + use<> {
        (0..self.all.len()).map(Ref)
    }
}

impl Resource {
    pub fn class(&self) -> &'static str {
        match self {
            Self::Text { class, .. } | Self::Theirs { class, .. } => class,
            Self::Picture { .. } => "Texture2D",
            Self::Scene(_) => "PackedScene",
        }
    }

    /// The resources that it refers to.
    pub fn uses(&self) -> Vec<Ref> {
        match self {
            Self::Text { properties, .. } => properties.uses().collect(),
            Self::Scene(scene) => scene.uses().collect(),
            Self::Picture { .. } | Self::Theirs { .. } => Vec::new(),
        }
    }
}

impl Scene {
    pub fn uses(&self) -> impl Iterator<Item = Ref> {
        (self.entries.iter()).flat_map(|entry| entry.properties.uses().chain(entry.instance))
    }
}

impl Properties {
    pub fn set(&mut self, key: impl Into<String>, value: impl Into<Variant>) {
        self.0.push((key.into(), value.into()));
    }

    pub fn with(mut self, key: impl Into<String>, value: impl Into<Variant>) -> Self {
        self.set(key, value);
        self
    }

    fn uses(&self) -> impl Iterator<Item = Ref> {
        self.0.iter().flat_map(|(_, value)| {
            let (listed, named): (&[Ref], &[_]) = match value {
                Variant::Plain(_) => (&[], &[]),
                Variant::Resource(resource) => (std::slice::from_ref(resource), &[]),
                Variant::List(listed) => (listed, &[]),
                Variant::Dictionary(named) => (&[], named),
            };
            named
                .iter()
                .map(|&(_, resource)| resource)
                .chain(listed.iter().copied())
        })
    }
}

impl From<String> for Variant {
    fn from(text: String) -> Self {
        Self::Plain(text)
    }
}

impl From<&str> for Variant {
    fn from(text: &str) -> Self {
        Self::Plain(text.to_owned())
    }
}

impl From<Ref> for Variant {
    fn from(resource: Ref) -> Self {
        Self::Resource(resource)
    }
}
