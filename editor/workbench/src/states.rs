//! State that the workbench and its tabs keep for features, without knowing what it is.

use std::any::{Any, TypeId, type_name};

use rustc_hash::FxHashMap;

/// One value of each of a number of types, found by its type.
#[derive(Default)]
pub struct States(FxHashMap<TypeId, Box<dyn Any + Send>>);

impl States {
    /// Makes each value by calling a function, such as [`Self::add`].
    pub fn new(adders: impl Iterator<Item = fn(&mut Self)>) -> Self {
        let mut states = Self::default();
        adders.for_each(|add| add(&mut states));
        states
    }

    /// Adds a type's default value, in place of any value that it had.
    pub fn add<T: Any + Send + Default>(&mut self) {
        self.0.insert(TypeId::of::<T>(), Box::<T>::default());
    }

    /// The value of a type. Panics if the type was never added, which is a fault in its feature's
    /// `register`.
    pub fn get<T: Any>(&self) -> &T {
        let value = self.0.get(&TypeId::of::<T>());
        (value.and_then(|value| value.downcast_ref())).unwrap_or_else(|| unregistered::<T>())
    }

    /// Like [`get`](Self::get), for changing the value.
    pub fn get_mut<T: Any>(&mut self) -> &mut T {
        let value = self.0.get_mut(&TypeId::of::<T>());
        (value.and_then(|value| value.downcast_mut())).unwrap_or_else(|| unregistered::<T>())
    }
}

fn unregistered<T>() -> ! {
    panic!("the state `{}` is not registered", type_name::<T>())
}

/// Registers a state that every tab has.
pub(crate) struct TabState(pub fn(&mut States));

/// Registers a state that the workbench has.
pub(crate) struct AppState(pub fn(&mut States));
