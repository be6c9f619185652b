//! Meshes that bend with bones.

use std::sync::Arc;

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

/// How a bent mesh was made. A renderer that has the rest mesh needs only the matrices to make it too.
pub struct Deformation {
    /// The mesh before it was bent.
    pub rest: Arc<TriMesh>,
    /// The matrix of each bone.
    pub posed_from_mesh: Box<[Affine3A]>,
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
    pub fn deformed(self: &Arc<Self>, posed_from_mesh: &[Affine3A]) -> Result<Self, MeshError> {
        let mut bent = self.moved(|vertex| {
            let influence = self.influences.get(vertex);
            influence.map_or(Affine3A::IDENTITY, |influence| {
                influence.blend(posed_from_mesh)
            })
        })?;
        bent.cache.deformation = Some(Deformation {
            rest: self.clone(),
            posed_from_mesh: posed_from_mesh.into(),
        });
        Ok(bent)
    }

    /// What it was [deformed](Self::deformed) from. A clone does not know.
    pub fn deformation(&self) -> Option<&Deformation> {
        self.cache.deformation.as_ref()
    }
}
