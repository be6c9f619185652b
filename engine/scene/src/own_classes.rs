//! The user's own classes in a document, and keeping its entities in step with them.
//!
//! A document has the classes of its project, and may carry others that came from another program.
//! Both are resources, so that changing them can be undone. Each entity holds its own class, and is
//! given it again whenever it is put in a document. That is also when its fields are migrated.

use std::sync::Arc;

use crate::{
    Class, Classes, Document, Kind, Node, NodeId, Project, Resource, ResourceId, Transaction, Value,
};

impl Document {
    /// The project that it is in.
    pub fn project(&self) -> Option<&Arc<Project>> {
        match self.resource(ResourceId::PROJECT)? {
            Resource::Project(project) => Some(project),
            _ => None,
        }
    }

    /// The classes that came with it from another program.
    pub fn carried_classes(&self) -> Option<&Classes> {
        match self.resource(ResourceId::CLASSES)? {
            Resource::Classes(classes) => Some(classes),
            _ => None,
        }
    }

    /// The classes that it carries, and then those of its project which they do not hide.
    pub fn own_classes(&self) -> impl Iterator<Item = &Class> {
        let all = self.class_sets().flat_map(Classes::iter);
        all.filter(|&class| {
            self.class(&class.id)
                .is_some_and(|found| std::ptr::eq(found, class))
        })
    }

    /// Whether a class is one that the document carries, and not its project's.
    pub fn carries(&self, class: &Class) -> bool {
        let carried = self
            .carried_classes()
            .and_then(|classes| classes.find(&class.id));
        self.own_class(&class.id)
            .zip(carried)
            .is_some_and(|(used, carried)| Arc::ptr_eq(used, carried))
    }

    /// How many values of its entities their fields cannot hold as they are.
    pub fn unfit_value_count(&self) -> usize {
        let entities = self
            .nodes()
            .filter_map(|(_, node)| Some((node.own_class()?, node)));
        let counts = entities.map(|(class, node)| {
            let is_unfit = |(key, value): &(&String, &Value)| {
                class.field(key).is_some_and(|field| !field.fits(value))
            };
            node.fields.iter().filter(is_unfit).count()
        });
        counts.sum()
    }

    /// The class with an id. One of the user's own hides a built-in one.
    pub fn class(&self, id: &str) -> Option<&Class> {
        self.own_class(id)
            .map(Arc::as_ref)
            .or_else(|| Class::named(id))
    }

    /// Gives an entity its class, and brings its values up to date with that. For an instance it does
    /// the latter to the overrides. Returns whether a file would now hold the node differently.
    pub(crate) fn bind(&self, node: &mut Node) -> bool {
        node.own_class = None;
        match &mut node.kind {
            Kind::Entity(id) => {
                let Some(class) = self.own_class(id) else {
                    return false;
                };
                node.own_class = Some(class.clone());
                let is_renamed = std::mem::replace(id, class.id.clone()) != class.id;
                class.migrate(&mut node.fields) | is_renamed
            }
            Kind::Instance(instance) => {
                let Some(Resource::Prefab(prefab)) = self.resource(instance.prefab) else {
                    return false;
                };
                let edits = instance
                    .overrides
                    .iter_mut()
                    .filter(|(_, edit)| !edit.fields.is_empty());
                let migrated = edits.filter_map(|(part, edit)| {
                    let part = prefab.content.as_ref().ok()?.resolve(part)?;
                    Some(part.own_class()?.migrate(&mut edit.fields))
                });
                migrated.fold(false, |any, this| any | this)
            }
            _ => false,
        }
    }

    /// A node as [`bind`](Self::bind) leaves it, if that differs.
    pub(crate) fn rebound(&self, node: &Node) -> Option<Node> {
        let may_change = match &node.kind {
            Kind::Instance(instance) => instance
                .overrides
                .values()
                .any(|edit| !edit.fields.is_empty()),
            kind => matches!(kind, Kind::Entity(_)),
        };
        let mut bound = may_change.then(|| node.clone())?;
        (self.bind(&mut bound) || bound.own_class != node.own_class).then_some(bound)
    }

    /// Takes the project, the classes and the looks that another document has and this one lacks.
    pub(crate) fn borrow_classes(&mut self, lender: &Self) {
        let looks = lender
            .own_classes()
            .filter_map(|class| class.look.resource());
        for id in looks.chain([ResourceId::PROJECT, ResourceId::CLASSES]) {
            if self.resource(id).is_none() {
                self.swap_resource(id, lender.shared_resource(id));
            }
        }
        self.alter(|tx| tx.rebind_classes());
    }

    fn class_sets(&self) -> impl Iterator<Item = &Classes> {
        let of_project = self
            .project()
            .and_then(|project| project.classes.as_ref().ok());
        self.carried_classes().into_iter().chain(of_project)
    }

    fn own_class(&self, id: &str) -> Option<&Arc<Class>> {
        let mut found = self.class_sets().filter_map(|classes| classes.find(id));
        // A carried class gives way to the project's once that has all its fields, as it does after it
        // has been moved there.
        let found = found.next().map(|first| {
            found
                .find(|other| has_fields_of(other, first))
                .unwrap_or(first)
        });
        // A class that was renamed to get out of a built-in one's way leaves that its entities.
        found.filter(|class| class.id == id || Class::named(id).is_none())
    }
}

impl Transaction<'_> {
    /// Puts the document in a project or in none, or changes the project's classes. Their looks must
    /// be [linked](Self::link_look) first.
    pub fn set_project(&mut self, project: Option<Arc<Project>>) {
        if self.project() != project.as_ref() {
            self.put_resource(
                ResourceId::PROJECT,
                project.map(|it| Resource::Project(it).into()),
            );
            self.rebind_classes();
        }
    }

    /// Sets the classes that the document carries. Their looks must be [linked](Self::link_look) first.
    pub fn set_carried_classes(&mut self, classes: Classes) {
        self.set_resource(ResourceId::CLASSES, Resource::Classes(classes.into()));
        self.rebind_classes();
    }

    /// Keeps a picture or a prefab for the classes that look like it, unless the document has it already.
    pub fn link_look(&mut self, file: Resource) {
        if let Some(id) = file.id_as_look().filter(|&id| self.resource(id).is_none()) {
            self.set_resource(id, file);
        }
    }

    /// Carries those classes of another document's entities that this one does not have.
    pub(crate) fn adopt_classes(&mut self, source: &Document) {
        let Some(offered) = source.carried_classes() else {
            return;
        };
        let is_used = |id: &str| {
            (source.nodes()).any(|(_, node)| node.own_class().is_some_and(|class| class.id == id))
        };
        let (enums, mut classes) = offered.to_parts();
        classes.retain(|class| self.own_class(&class.id).is_none() && is_used(&class.id));
        for look in classes
            .iter()
            .filter_map(|class| source.resource(class.look.resource()?))
        {
            self.link_look(look.clone());
        }
        if !classes.is_empty()
            && let Ok(new) = Classes::new(enums, classes)
        {
            let known = self.carried_classes().cloned().unwrap_or_default();
            self.set_carried_classes(known.joined(&new));
        }
    }

    /// Gives every entity its class again.
    pub(crate) fn rebind_classes(&mut self) {
        let changed = self
            .nodes()
            .filter_map(|(id, node)| Some((id, self.rebound(node)?)));
        for (id, node) in Vec::<(NodeId, Node)>::from_iter(changed) {
            self.put(id, Some(node));
        }
    }
}

impl Resource {
    /// The id that a picture or a prefab has as the look of a class.
    pub(crate) fn id_as_look(&self) -> Option<ResourceId> {
        match self {
            Self::Image(picture) => Some(ResourceId::of_look(&picture.path)),
            Self::Prefab(prefab) => Some(ResourceId::of_look(&prefab.path)),
            _ => None,
        }
    }
}

fn has_fields_of(class: &Class, other: &Class) -> bool {
    let has = |key: &String| {
        class
            .fields
            .iter()
            .any(|field| field.key == *key || field.former_keys.contains(key))
    };
    other.fields.iter().all(|field| has(&field.key))
}
