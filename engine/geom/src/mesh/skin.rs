//! Meshes that bend with bones.

use glam::{Affine3A, Mat3A, Vec3A};

use super::{MeshError, TriMesh};

/// The bones that move one vertex, by their places in a skin, and each one's share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influence {
    /// Indices into the skin.
    pub bones: [u16; 4],
    /// The share of each of those.
    pub weights: [f32; 4],
}

impl Influence {
    /// The bone with the largest share.
    pub fn strongest(&self) -> u16 {
        self.bones[glam::Vec4::from_array(self.weights).max_position()]
    }

    /// Shares are relative, and a vertex that has none stays where it is.
    fn blend(&self, posed_from_mesh: &[Affine3A]) -> Affine3A {
        let (mut linear, mut offset, mut total) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
        for (&bone, weight) in self.bones.iter().zip(self.weights) {
            if let Some(matrix) = posed_from_mesh
                .get(usize::from(bone))
                .filter(|_| weight > 0.0)
            {
                linear += matrix.matrix3 * weight;
                offset += matrix.translation * weight;
                total += weight;
            }
        }
        if total == 0.0 {
            return Affine3A::IDENTITY;
        }
        Affine3A {
            matrix3: linear / total,
            translation: offset / total,
        }
    }
}

impl TriMesh {
    /// `influences` is either empty or one to a position.
    pub fn with_influences(self, influences: Vec<Influence>) -> Result<Self, MeshError> {
        let is_finite = |of: &Influence| of.weights.iter().all(|weight| weight.is_finite());
        self.check_attribute("sets of bone weights", &influences, is_finite)?;
        Ok(Self {
            influences: influences.into(),
            ..self
        })
    }

    /// One for each vertex, or none.
    pub fn influences(&self) -> &[Influence] {
        &self.influences
    }

    /// A copy in which one bone has taken over another's shares.
    pub fn rebound(&self, from: u16, to: u16) -> Self {
        let hand_over = |influence: &Influence| {
            let (mut bones, mut weights) = (
                influence
                    .bones
                    .map(|bone| if bone == from { to } else { bone }),
                influence.weights,
            );
            // A vertex names each bone once.
            for (first, second) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
                if bones[first] == bones[second] && weights[first] > 0.0 {
                    weights[first] += std::mem::take(&mut weights[second]);
                    bones[second] = 0;
                }
            }
            Influence { bones, weights }
        };
        Self {
            influences: self.influences.iter().map(hand_over).collect(),
            ..self.clone()
        }
    }

    /// A copy in which each vertex has gone where its bones take it.
    pub fn deformed(&self, posed_from_mesh: &[Affine3A]) -> Result<Self, MeshError> {
        self.moved(|vertex| {
            let influence = self.influences.get(vertex);
            influence.map_or(Affine3A::IDENTITY, |influence| {
                influence.blend(posed_from_mesh)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_vertex_follows_its_bones_in_proportion() {
        let shares = [[1.0, 0.0], [3.0, 1.0], [0.0, 0.0]];
        let influences = shares.map(|[a, b]| Influence {
            bones: [0, 1, 0, 9],
            weights: [a, b, 0.0, 0.0],
        });
        let mesh = TriMesh::new(vec![Vec3::ZERO; 3], Vec::new(), Vec::new(), vec![[0, 1, 2]]);
        let mesh = mesh.unwrap().with_influences(influences.into()).unwrap();

        let bent = mesh
            .deformed(&[Vec3::X, Vec3::Y].map(Affine3A::from_translation))
            .unwrap();

        assert_eq!(
            bent.positions(),
            [Vec3::X, Vec3::new(0.75, 0.25, 0.0), Vec3::ZERO]
        );
    }
}
