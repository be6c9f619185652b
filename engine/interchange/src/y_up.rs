//! The axes of OBJ and glTF, whose (x, y, z) is our (x, -z, y).

use glam::{Vec3, vec3};

// Subtracting from zero, unlike negating, never makes a negative zero.
pub fn z_up(y_up: Vec3) -> Vec3 {
    vec3(y_up.x, 0.0 - y_up.z, y_up.y)
}

pub fn y_up(z_up: Vec3) -> Vec3 {
    vec3(z_up.x, z_up.z, 0.0 - z_up.y)
}
