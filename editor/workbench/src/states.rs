//! State that the workbench and its tabs keep for features, without knowing what it is.

use std::any::{Any, TypeId, type_name};

use rustc_hash::FxHashMap;

/// One value of each of a number of types, found by its type.
///
/// A tab's can be sent to a worker with that tab. The workbench's stay on the editor's thread, so
/// they are `States<dyn Any>`, and may hold such things as widgets.
pub struct States<Value: ?Sized = dyn Any + Send>(FxHashMap<TypeId, Box<Value>>);

/// What [`States`] can hold its values as.
pub trait Erased {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
}

impl<Value: Erased + ?Sized> States<Value> {
    /// Makes each value by calling a function, such as [`States::add`].
    pub fn new(adders: impl Iterator<Item = fn(&mut Self)>) -> Self {
        let mut states = Self(FxHashMap::default());
        adders.for_each(|add| add(&mut states));
        states
    }

    /// The value of a type. Panics if the type was never added, which is a fault in its feature's
    /// `register`.
    pub fn get<T: Any>(&self) -> &T {
        let value = self.0.get(&TypeId::of::<T>());
        (value.and_then(|value| value.as_any().downcast_ref()))
            .unwrap_or_else(|| unregistered::<T>())
    }

    /// Like [`get`](Self::get), for changing the value.
    pub fn get_mut<T: Any>(&mut self) -> &mut T {
        let value = self.0.get_mut(&TypeId::of::<T>());
        (value.and_then(|value| value.as_any_mut().downcast_mut()))
            .unwrap_or_else(|| unregistered::<T>())
    }
}

impl States {
    /// Adds a type's default value, in place of any value that it had.
    pub fn add<T: Any + Send + Default>(&mut self) {
        self.0.insert(TypeId::of::<T>(), Box::<T>::default());
    }
}

impl States<dyn Any> {
    /// Like [`States::add`], for a type that cannot leave its thread.
    pub fn add_local<T: Any + Default>(&mut self) {
        self.0.insert(TypeId::of::<T>(), Box::<T>::default());
    }
}

impl Default for States {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl Erased for dyn Any {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}

impl Erased for dyn Any + Send {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}

fn unregistered<T>() -> ! {
    panic!("the state `{}` is not registered", type_name::<T>())
}

/// Registers a state that every tab has.
pub(crate) struct TabState(pub fn(&mut States));

/// Registers a state that the workbench has.
pub(crate) struct AppState(pub fn(&mut States<dyn Any>));
