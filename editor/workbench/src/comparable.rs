//! Comparing values whose types are known only to the features that made them.

use std::{any::Any, fmt::Debug};

/// A value that can be compared with one of any type. Every ordinary value is one.
pub trait Comparable: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + Send + Sync + PartialEq> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}
