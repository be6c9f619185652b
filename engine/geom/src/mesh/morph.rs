//! Morph targets, which Blender calls shape keys.

use std::{collections::HashSet, sync::Arc};

use glam::{Mat3A, Vec3};
use serde::{Deserialize, Serialize};

use super::{MeshError, TriMesh};

/// What is added to a mesh's vertices at a weight of 1. Each list has one entry for each vertex, or none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Morph {
    /// No other target of the mesh has it.
    pub name: String,
    /// What is added to the positions.
    pub positions: Vec<Vec3>,
    /// What is added to the normals.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub normals: Vec<Vec3>,
    /// What is added to the tangents.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tangents: Vec<Vec3>,
}

impl Morph {
    pub(super) fn transformed(&self, matrix: Mat3A) -> Self {
        // Normals and tangents keep their length, so their offsets must not grow with the mesh.
        let size = matrix.determinant().abs().cbrt();
        let moved = |offsets: &[Vec3], matrix: Mat3A| {
            let finite = |offset: Vec3| {
                if offset.is_finite() {
                    offset
                } else {
                    Vec3::ZERO
                }
            };
            offsets
                .iter()
                .map(|&offset| finite(matrix * offset))
                .collect()
        };
        Self {
            name: self.name.clone(),
            positions: moved(&self.positions, matrix),
            normals: moved(&self.normals, matrix.inverse().transpose() * size),
            tangents: moved(&self.tangents, matrix / size),
        }
    }
}

impl TriMesh {
    /// Gives it morph targets.
    pub fn with_morphs(self, morphs: Vec<Morph>) -> Result<Self, MeshError> {
        let mut names = HashSet::new();
        for morph in &morphs {
            if morph.name.is_empty() || !names.insert(&morph.name) {
                return Err(MeshError::MorphName(morph.name.clone()));
            }
            for offsets in [&morph.positions, &morph.normals, &morph.tangents] {
                self.check_attribute("offsets in a morph target", offsets, |offset| {
                    offset.is_finite()
                })?;
            }
        }
        Ok(Self {
            morphs: morphs.into(),
            ..self.clone()
        })
    }

    /// Its morph targets.
    pub fn morphs(&self) -> &[Morph] {
        &self.morphs
    }

    /// The mesh with each of its targets added in, at the weight that `weight_of` gives its name.
    pub fn morphed(self: &Arc<Self>, weight_of: impl Fn(&str) -> f32) -> Arc<Self> {
        let weights = Vec::from_iter(self.morphs.iter().map(|morph| weight_of(&morph.name)));
        if weights.iter().all(|&weight| weight == 0.0) {
            return self.clone();
        }
        self.cache.morphed.get_or_make(weights, |weights| {
            let (mut positions, mut normals) = (self.positions.to_vec(), self.normals.to_vec());
            let mut tangents = self.tangents.to_vec();
            for (morph, &weight) in self
                .morphs
                .iter()
                .zip(weights)
                .filter(|(_, it)| **it != 0.0)
            {
                for (position, &offset) in positions.iter_mut().zip(&morph.positions) {
                    *position += offset * weight;
                }
                for (normal, &offset) in normals.iter_mut().zip(&morph.normals) {
                    *normal += offset * weight;
                }
                for (tangent, &offset) in tangents.iter_mut().zip(&morph.tangents) {
                    *tangent += offset.extend(0.0) * weight;
                }
            }
            normals
                .iter_mut()
                .for_each(|normal| *normal = normal.normalize_or_zero());
            for tangent in &mut tangents {
                *tangent = tangent.truncate().normalize_or_zero().extend(tangent.w);
            }
            // Weights that throw vertices out to infinity leave the mesh as it is.
            self.with_vertices(positions, normals, tangents)
                .unwrap_or_else(|_| Self::clone(self))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_add_up_and_equal_weights_share_a_mesh() {
        let morph = |name: &str, offset| Morph {
            name: name.to_owned(),
            positions: vec![offset; 3],
            ..Morph::default()
        };
        let mesh =
            TriMesh::new(vec![Vec3::ZERO; 3], Vec::new(), Vec::new(), vec![[0, 1, 2]]).unwrap();
        assert!(
            mesh.clone()
                .with_morphs(vec![morph("Up", Vec3::Z); 2])
                .is_err()
        );
        let mesh = Arc::new(
            mesh.with_morphs(vec![morph("Up", Vec3::Z), morph("East", Vec3::X)])
                .unwrap(),
        );
        let weight = |name: &str| if name == "Up" { 0.5 } else { -2.0 };

        let morphed = mesh.morphed(weight);

        assert_eq!(morphed.bounds().max, Vec3::new(-2.0, 0.0, 0.5));
        assert!(Arc::ptr_eq(&morphed, &mesh.morphed(weight)));
        assert!(Arc::ptr_eq(&mesh, &mesh.morphed(|_| 0.0)));
    }
}
