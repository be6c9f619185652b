//! The axes of OBJ and glTF, whose (x, y, z) is our (x, -z, y).

use glam::{DVec3, Vec3, dvec3, vec3};

// Subtracting from zero, unlike negating, never makes a negative zero.
pub fn z_up(y_up: Vec3) -> Vec3 {
    vec3(y_up.x, 0.0 - y_up.z, y_up.y)
}

pub fn y_up(z_up: Vec3) -> Vec3 {
    vec3(z_up.x, z_up.z, 0.0 - z_up.y)
}

pub fn precise_z_up(y_up: DVec3) -> DVec3 {
    dvec3(y_up.x, 0.0 - y_up.z, y_up.y)
}

pub fn precise_y_up(z_up: DVec3) -> DVec3 {
    dvec3(z_up.x, z_up.z, 0.0 - z_up.y)
}
