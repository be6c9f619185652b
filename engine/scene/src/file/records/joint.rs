//! Joints, as a file holds them.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::unless;
use crate::{Joint, JointKind};

/// Declares the record from one list of fields. Each is left out while it has its default.
macro_rules! joint_record {
    ($($field:ident: $kind:ty,)*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Joint", deny_unknown_fields)]
        pub struct JointRecord {
            $(#[serde(default, skip_serializing_if = "Option::is_none")] $field: Option<$kind>,)*
        }

        impl From<&Joint> for JointRecord {
            fn from(joint: &Joint) -> Self {
                let usual = Joint::default();
                Self { $($field: unless(joint.$field, usual.$field),)* }
            }
        }

        impl From<JointRecord> for Joint {
            fn from(record: JointRecord) -> Self {
                let usual = Self::default();
                Self { $($field: record.$field.unwrap_or(usual.$field),)* }
            }
        }
    };
}

joint_record! {
    kind: JointKind,
    rest_position: Vec3,
    rest_rotation: Quat,
    axis: Vec3,
    secondary_axis: Vec3,
    hinge: [f32; 2],
    swing: f32,
    twist: [f32; 2],
    primary: [f32; 2],
    secondary: [f32; 2],
    travel: [f32; 2],
    stiffness: f32,
    damping: f32,
}
