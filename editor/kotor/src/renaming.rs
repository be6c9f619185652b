//! Finding where a tag or a resource is named in a document, and renaming it in all those places.

use std::{cell::LazyCell, collections::BTreeSet, ops::Range};

use maquette_nwscript::{Operands, assist, decode};
use maquette_scene::{Document, EditError, Node, NodeId, Transaction};

use crate::{
    GffChange, Library, Meaning, ROUTINES,
    blueprint::{blank::rename_blueprint, edit_gff, is_instance},
    blueprint_of,
    checks::NAMING_FIELDS,
    fields::{BLUEPRINT, Fields, text},
    formats::{Datum, Gff, ResName, ResType, is_storable},
    library::ResourceOrigin,
    replace_resource,
    scripts::script_bytes,
};

/// Something that is known by a name. Names match in any letter case.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// The tag of an object, an item or a quest.
    Tag(String),
    /// A resource. A script is given by its source's name.
    Resource(ResName),
}

/// A place that names a [`Subject`].
#[derive(Clone, Debug, PartialEq)]
pub enum Use {
    /// The field with this key of an entity.
    Entity(NodeId, &'static str),
    /// The field at this path of a GFF.
    Field(ResName, String),
    /// These bytes of a script's source, on the line with this number.
    Source(ResName, Range<usize>, usize),
    /// Like [`Source`](Self::Source), for a string that may mean something else by the name, and so is left.
    Unclear(ResName, Range<usize>, usize),
    /// A compiled script that has no source, and so cannot be changed.
    Compiled(ResName),
}

impl Subject {
    /// The tag or the resref.
    pub fn name(&self) -> &str {
        match self {
            Self::Tag(tag) => tag,
            Self::Resource(name) => name.stem(),
        }
    }

    /// Why it cannot have some other name, if it cannot.
    pub fn objection_to(&self, library: &Library, new: &str) -> Option<String> {
        match self {
            _ if new.is_empty() || new == self.name() => Some("Type a new name".to_owned()),
            Self::Tag(_) => (!is_storable(new) || new.contains(['"', '\\']))
                .then(|| "A script could not hold some of these characters".to_owned()),
            Self::Resource(name) => library.objection_to_new(&name.kind().named(new)),
        }
    }

    /// Every place in a document and in the resources that it holds that names it.
    pub fn uses(&self, document: &Document, library: &Library) -> Vec<Use> {
        let nodes = document
            .subtree(NodeId::ROOT)
            .filter_map(|id| Some((id, document.node(id)?)));
        let mut uses = Vec::from_iter(
            nodes.flat_map(|(id, node)| self.keys_in(node).map(move |key| Use::Entity(id, key))),
        );
        let is_ambiguous = match self {
            Self::Tag(_) => library.names().iter().any(|name| self.is(name.stem())),
            Self::Resource(own) => {
                let mut others = library
                    .names()
                    .into_iter()
                    .filter(|name| named_as(name) != named_as(own));
                others.any(|name| self.is(name.stem()))
                    || tags(document, library).iter().any(|tag| self.is(tag))
            }
        };
        for name in library.names() {
            if let Some(gff) = name.kind().is_gff().then(|| library.gff(&name)).flatten() {
                let fields = gff.root.flattened().into_iter();
                let naming = fields.filter(|(path, datum)| self.is_named_by(&name, path, datum));
                uses.extend(naming.map(|(path, _)| Use::Field(name.clone(), path)));
            } else if let Some(source) = (name.kind() == ResType::NSS)
                .then(|| library.find_source(name.stem()))
                .flatten()
            {
                uses.extend(self.uses_in(&name, &source.text, library, is_ambiguous));
            } else if name.kind() == ResType::NCS
                && library.held(&ResType::NSS.named(name.stem())).is_none()
            {
                let code = decode(&library.get(&name).unwrap_or_default()).unwrap_or_default();
                let has_it = code.iter().any(|it| matches!(&it.operands, Operands::String(text) if text.eq_ignore_ascii_case(self.name().as_bytes())));
                uses.extend(has_it.then_some(Use::Compiled(name)));
            }
        }
        uses
    }

    /// Gives it a new name in all its [`uses`](Self::uses). A resource is stored under that name. The old
    /// one stays if the game or the opened file has it, since other modules may use it too.
    pub fn rename(
        &self,
        tx: &mut Transaction,
        library: &Library,
        new: &str,
    ) -> Result<(), EditError> {
        let before = library.refreshed(tx);
        if let Some(reason) = self.objection_to(&before, new) {
            return Err(EditError::Invalid {
                name: self.name().to_owned(),
                reason,
            });
        }
        // A later string of a source is changed first, so that the earlier ones stay where they are.
        for place in self.uses(tx, &before).into_iter().rev() {
            match place {
                Use::Entity(id, key) => tx.edit(&id.into(), |node| node.set(key, text(new)))?,
                Use::Field(name, path) => edit_gff(tx, library, &name, |root| {
                    GffChange::Set {
                        path,
                        value: Datum::Text(new.to_owned()),
                        usual: None,
                    }
                    .apply(root)
                })?,
                Use::Source(name, bytes, _) => {
                    let now = library.refreshed(tx);
                    let mut source = now.find_source(name.stem()).ok_or(EditError::Gone)?.text;
                    source.replace_range(bytes, new);
                    let bytes = script_bytes(&source, &now.get(&name).unwrap_or_default());
                    replace_resource(tx, library, &name, bytes.into())?;
                }
                Use::Unclear(..) | Use::Compiled(_) => {}
            }
        }
        let Self::Resource(old) = self else {
            return Ok(());
        };
        let compiled = (old.kind() == ResType::NSS).then(|| ResType::NCS.named(old.stem()));
        for old in [old.clone()].into_iter().chain(compiled) {
            if let Some(bytes) = library.refreshed(tx).get(&old) {
                let new = old.kind().named(new);
                replace_resource(tx, library, &new, copy_as(&new, &bytes).into())?;
                ResourceOrigin::Edited.remove(tx, &old);
            }
        }
        Ok(())
    }

    /// The strings of a script that are its name. One that is given to a routine of the game is known by
    /// that parameter's name. Any other is a use unless `is_ambiguous`, when something else has the name too.
    fn uses_in(
        &self,
        script: &ResName,
        text: &str,
        library: &Library,
        is_ambiguous: bool,
    ) -> Vec<Use> {
        let routines = LazyCell::new(|| {
            library
                .find_source(ROUTINES)
                .map(|source| assist::symbols(&source))
                .unwrap_or_default()
        });
        let found = assist::strings(text).filter(|bytes| self.is(&text[bytes.clone()]));
        let uses = found.filter_map(|bytes| {
            let (before, line) = (
                &text[..bytes.start - 1],
                text[..bytes.start].matches('\n').count() + 1,
            );
            let parameter = assist::call_at(text, before.len()).and_then(|(function, argument)| {
                let routine = routines.iter().find(|routine| routine.name == function)?;
                Some(routine.parameters.as_ref()?.get(argument)?.to_lowercase())
            });
            let hint = before
                .trim_end()
                .ends_with("#include")
                .then(|| "script".to_owned())
                .or(parameter);
            match hint.as_deref().map(|hint| self.suits(hint)) {
                Some(Some(false)) => None,
                Some(Some(true)) => Some(Use::Source(script.clone(), bytes, line)),
                None if !is_ambiguous => Some(Use::Source(script.clone(), bytes, line)),
                _ => Some(Use::Unclear(script.clone(), bytes, line)),
            }
        });
        uses.collect()
    }

    /// Whether a parameter takes such a thing as this, if its declaration tells what it takes.
    fn suits(&self, parameter: &str) -> Option<bool> {
        let has = |words: &[&str]| words.iter().any(|word| parameter.contains(word));
        let kind = match self {
            Self::Tag(_) => None,
            Self::Resource(name) => Some(named_as(name)),
        };
        Some(match () {
            () if has(&["tag", "plot", "quest"]) => kind.is_none(),
            () if has(&["script"]) => kind == Some(ResType::NCS),
            () if has(&["dialog"]) => kind == Some(ResType::DLG),
            () if has(&["template", "resref", "blueprint"]) => {
                kind.is_some_and(|kind| ResType::BLUEPRINTS.contains(&kind))
            }
            () => return None,
        })
    }

    fn is(&self, text: &str) -> bool {
        !text.is_empty() && text.eq_ignore_ascii_case(self.name())
    }

    fn keys_in(&self, node: &Node) -> impl Iterator<Item = &'static str> + use<> {
        let mut keys = match self {
            // A transition to another module names a tag of that module's.
            Self::Tag(_) if node.text("to_module").is_some() => vec!["tag"],
            Self::Tag(_) => vec!["tag", "to_tag"],
            Self::Resource(name) => {
                let fields = NAMING_FIELDS
                    .iter()
                    .filter(|&&(class, _, kind)| node.is_a(class) && kind == named_as(name));
                let is_blueprint = blueprint_of(node).as_ref() == Some(name);
                fields
                    .map(|&(_, key, _)| key)
                    .chain(is_blueprint.then_some(BLUEPRINT))
                    .collect()
            }
        };
        keys.retain(|key| node.text(key).is_some_and(|text| self.is(text)));
        keys.into_iter()
    }

    fn is_named_by(&self, owner: &ResName, path: &str, datum: &Datum) -> bool {
        let is_named = match (self, Meaning::of(owner.kind(), path, datum)) {
            (Self::Tag(_), Meaning::OwnTag | Meaning::Tag | Meaning::Quest) => true,
            (Self::Tag(_), _) => path.contains("ParamStr"),
            (Self::Resource(name), meaning) => meaning == Meaning::Names(named_as(name)),
        };
        is_named && datum.text().is_some_and(|text| self.is(text)) && !is_instance(owner, path)
    }
}

/// The type that fields name a resource by. They name a script's compiled form.
fn named_as(name: &ResName) -> ResType {
    if name.kind() == ResType::NSS {
        ResType::NCS
    } else {
        name.kind()
    }
}

/// The bytes of a resource, as they should be under another name.
pub fn copy_as(name: &ResName, bytes: &[u8]) -> Vec<u8> {
    match Gff::read(bytes) {
        Ok(mut gff) if ResType::BLUEPRINTS.contains(&name.kind()) => {
            rename_blueprint(&mut gff.root, name);
            gff.write()
        }
        _ => bytes.to_vec(),
    }
}

/// The tags of a document's entities, and of the blueprints that it holds or uses.
pub fn tags(document: &Document, library: &Library) -> BTreeSet<String> {
    let nodes = || {
        document
            .subtree(NodeId::ROOT)
            .filter_map(|id| document.node(id))
    };
    let mut blueprints = BTreeSet::from_iter(nodes().filter_map(|node| blueprint_of(node)));
    blueprints.extend(
        library
            .names()
            .into_iter()
            .filter(|name| ResType::BLUEPRINTS.contains(&name.kind())),
    );
    let of_blueprints = blueprints
        .iter()
        .filter_map(|name| Some(library.gff(name)?.root.text("Tag").to_owned()));
    let own = nodes()
        .filter_map(|node| node.text("tag"))
        .map(str::to_owned);
    own.chain(of_blueprints)
        .filter(|tag| !tag.is_empty())
        .collect()
}
