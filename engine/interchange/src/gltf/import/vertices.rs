//! The attributes of a primitive's vertices. Numbers that are not finite are mended or left out.

use glam::{DVec3, Vec2, Vec3, Vec4};
use maquette_geom::{Color, Influence, Morph};

use super::{accessors::Accessor, data::Data, materials::ImportedMaterial};
use crate::{
    gltf::{
        schema::{AlphaMode, Attributes, Primitive},
        space::Axes,
    },
    notes::Notes,
    tree::Failure,
};

/// The vertices that a primitive's triangles use. Several may draw on one large accessor.
pub struct Vertices<'a> {
    data: &'a Data<'a>,
    primitive: &'a Primitive,
    place: &'a str,
    in_accessors: usize,
    used: Vec<u32>,
}

impl<'a> Vertices<'a> {
    pub fn new(data: &'a Data, primitive: &'a Primitive, place: &'a str, count: usize) -> Self {
        Self {
            data,
            primitive,
            place,
            in_accessors: count,
            used: Vec::new(),
        }
    }

    /// Keeps the triangles, lines or points that have a place and the vertices that those use, and
    /// numbers them afresh. Returns the positions of those vertices, measured from `shift`.
    pub fn select<const N: usize>(
        &mut self,
        elements: &mut Vec<[u32; N]>,
        shift: DVec3,
        notes: &mut Notes,
    ) -> Result<Vec<Vec3>, Failure> {
        self.used = renumber(elements.as_flattened_mut());
        let shifted = |at| Axes::Ours.vector((Vec3::from_array(at).as_dvec3() - shift).as_vec3());
        let positions = Vec::from_iter(self.read("POSITION", &[3])?.into_iter().map(shifted));
        if positions.iter().all(|at| at.is_finite()) {
            return Ok(positions);
        }
        let kind = ["Points", "Lines", "Triangles"][N - 1];
        let what = format!("{kind} with a vertex that is not a finite number were left out");
        notes.add(&what, || self.place.to_owned());
        elements.retain(|corners| (corners.iter()).all(|&it| positions[it as usize].is_finite()));
        let kept = renumber(elements.as_flattened_mut());
        self.used = kept.iter().map(|&it| self.used[it as usize]).collect();
        Ok(kept.iter().map(|&it| positions[it as usize]).collect())
    }

    /// A normal that has no direction is given that of the triangles around its vertex.
    pub fn normals(
        &self,
        positions: &[Vec3],
        triangles: &[[u32; 3]],
        notes: &mut Notes,
    ) -> Result<Vec<Vec3>, Failure> {
        let given = self.read("NORMAL", &[3])?.into_iter();
        let mut normals = Vec::from_iter(given.map(|it| Axes::Ours.vector(Vec3::from_array(it))));
        let is_usable = |normal: &Vec3| normal.is_finite() && *normal != Vec3::ZERO;
        if normals.iter().all(is_usable) {
            return Ok(normals);
        }
        let what = "Normals that have no direction were worked out afresh";
        notes.add(what, || self.place.to_owned());
        let mut sums = vec![Vec3::ZERO; normals.len()];
        for triangle in triangles {
            let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
            for &corner in triangle {
                sums[corner as usize] += (b - a).cross(c - a);
            }
        }
        for (normal, sum) in normals.iter_mut().zip(sums) {
            if !is_usable(normal) {
                *normal = sum.normalize_or(Vec3::Z);
            }
        }
        Ok(normals)
    }

    pub fn tangents(&self, notes: &mut Notes) -> Result<Vec<Vec4>, Failure> {
        let given = self.read_finite("TANGENT", &[4], 0.0, notes)?.into_iter();
        let turned =
            |[x, y, z, side]: [f32; 4]| Axes::Ours.vector(Vec3::new(x, y, z)).extend(side.signum());
        Ok(given.map(turned).collect())
    }

    /// Every set of texture coordinates, up to the first that is missing.
    pub fn uv_sets(&self, notes: &mut Notes) -> Result<Vec<Vec<Vec2>>, Failure> {
        let mut sets = Vec::new();
        for set in 0..=u8::MAX {
            let uvs = self.read_finite(&format!("TEXCOORD_{set}"), &[2], 0.0, notes)?;
            if uvs.is_empty() {
                break;
            }
            sets.push(uvs.into_iter().map(Vec2::from_array).collect());
        }
        Ok(sets)
    }

    pub fn colors(&self, look: ImportedMaterial, notes: &mut Notes) -> Result<Vec<Color>, Failure> {
        let mut linear = self.read_finite::<4>("COLOR_0", &[3, 4], 1.0, notes)?;
        if look.hides_vertex_alpha {
            if look.alpha_mode == AlphaMode::Mask && linear.iter().any(|color| color[3] < 1.0) {
                let what =
                    "The alpha of vertex colours was left out of matte materials that cut holes";
                notes.add(what, || self.place.to_owned());
            }
            linear.iter_mut().for_each(|color| color[3] = 1.0);
        }
        Ok(linear
            .into_iter()
            .map(|color| Color::from_linear(color.into()))
            .collect())
    }

    /// `names` has one for each target.
    pub fn morphs(&self, names: &[String], notes: &mut Notes) -> Result<Vec<Morph>, Failure> {
        let morph = |(target, name): (&Attributes, &String)| {
            let mut offsets = |attribute: &str| -> Result<Vec<Vec3>, Failure> {
                let given = self.read_from(target, attribute, &[3])?;
                let given = self.made_finite(given, attribute, 0.0, notes).into_iter();
                Ok(given
                    .map(|offset| Axes::Ours.vector(offset.into()))
                    .collect())
            };
            Ok(Morph {
                name: name.clone(),
                positions: offsets("POSITION")?,
                normals: offsets("NORMAL")?,
                tangents: offsets("TANGENT")?,
            })
        };
        self.primitive
            .targets
            .iter()
            .zip(names)
            .map(morph)
            .collect()
    }

    pub fn influences(&self, notes: &mut Notes) -> Result<Vec<Influence>, Failure> {
        let mut sets = Vec::new();
        loop {
            let bones =
                self.read_finite::<4>(&format!("JOINTS_{}", sets.len()), &[4], 0.0, notes)?;
            let weights =
                self.read_finite::<4>(&format!("WEIGHTS_{}", sets.len()), &[4], 0.0, notes)?;
            if bones.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((bones, weights));
        }
        let (mut shares, mut has_more) = (Vec::new(), false);
        let count = if sets.is_empty() { 0 } else { self.used.len() };
        let influences = Vec::from_iter((0..count).map(|vertex| {
            shares.clear();
            for (bones, weights) in &sets {
                let pairs = bones[vertex].into_iter().zip(weights[vertex]);
                shares.extend(pairs.filter(|&(_, weight)| weight > 0.0));
            }
            if shares.len() > 4 {
                has_more = true;
                shares.sort_by(|a, b| b.1.total_cmp(&a.1));
            }
            let share = |slot: usize| shares.get(slot).copied().unwrap_or_default();
            Influence {
                bones: std::array::from_fn(|slot| share(slot).0 as u16),
                weights: std::array::from_fn(|slot| share(slot).1),
            }
        }));
        if has_more {
            let what = "Vertices with more than four bones kept the strongest four";
            notes.add(what, || self.place.to_owned());
        }
        Ok(influences)
    }

    /// An attribute, with `stand_in` for each number that is not finite.
    fn read_finite<const N: usize>(
        &self,
        name: &str,
        widths: &[usize],
        stand_in: f32,
        notes: &mut Notes,
    ) -> Result<Vec<[f32; N]>, Failure> {
        Ok(self.made_finite(self.read(name, widths)?, name, stand_in, notes))
    }

    fn made_finite<const N: usize>(
        &self,
        mut elements: Vec<[f32; N]>,
        name: &str,
        stand_in: f32,
        notes: &mut Notes,
    ) -> Vec<[f32; N]> {
        for number in (elements.as_flattened_mut().iter_mut()).filter(|it| !it.is_finite()) {
            *number = stand_in;
            notes.add("Numbers that are not finite were replaced", || {
                format!("{name} of {}", self.place)
            });
        }
        elements
    }

    /// Empty if the primitive has no such attribute.
    fn read<const N: usize>(&self, name: &str, widths: &[usize]) -> Result<Vec<[f32; N]>, Failure> {
        self.read_from(&self.primitive.attributes, name, widths)
    }

    fn read_from<const N: usize>(
        &self,
        attributes: &Attributes,
        name: &str,
        widths: &[usize],
    ) -> Result<Vec<[f32; N]>, Failure> {
        let Some(&index) = attributes.get(name) else {
            return Ok(Vec::new());
        };
        let user = format!("{name} of {}", self.place);
        let accessor = Accessor::open(self.data, index, widths, &user)?;
        let (found, wanted) = (accessor.count(), self.in_accessors);
        if found != wanted {
            return Err(Failure(format!(
                "accessors[{index}]: it has {found} elements, but {user} needs {wanted}"
            )));
        }
        accessor.pick(self.used.iter().map(|&vertex| vertex as usize))
    }
}

/// Closes the gaps that unused vertices leave, and returns the old number of each that remains.
fn renumber(corners: &mut [u32]) -> Vec<u32> {
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    if used.last().is_some_and(|&last| last as usize >= used.len()) {
        for corner in corners {
            *corner = used.partition_point(|vertex| vertex < corner) as u32;
        }
    }
    used
}
