//! Everything that the shell and the features add to the workbench.
//!
//! The registry is a list for each type of thing. It is filled once, before the editor starts, and
//! only read after that. Where order matters, it is the order of registration. The workbench's own
//! lists each have a method in [`extension_points`](crate::extension_points).

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;

/// The commands, modes, tools and other extensions of an editor. Each feature adds to it in its
/// `register` function.
pub struct Registry(FxHashMap<TypeId, Box<dyn Any + Send + Sync>>);

impl Registry {
    /// A registry that lacks even the workbench's own commands, which the default one has.
    pub(crate) fn empty() -> Self {
        Self(FxHashMap::default())
    }

    /// Adds an item to the list of its type. A feature lets others extend it by reading such a list.
    pub fn add<T: Any + Send + Sync>(&mut self, item: T) {
        self.list_mut().push(item);
    }

    /// Every registered item of a type.
    pub fn all<T: Any>(&self) -> &[T] {
        let list = self.0.get(&TypeId::of::<T>());
        list.and_then(|list| list.downcast_ref::<Vec<T>>())
            .map_or(&[], Vec::as_slice)
    }

    pub(crate) fn list_mut<T: Any + Send + Sync>(&mut self) -> &mut Vec<T> {
        let list = self
            .0
            .entry(TypeId::of::<T>())
            .or_insert_with(|| Box::new(Vec::<T>::new()));
        list.downcast_mut()
            .expect("each list is kept under the type of its items")
    }
}
