//! A sky's picture, blurred once for every roughness so that shading a pixel takes one lookup.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec4, uvec2, vec2, vec3};
use maquette_geom::{Bitmap, Sky};

/// What a sky gives to the surfaces under it.
pub struct SkyLight {
    /// What is mirrored from each direction, in maps that each have half the side of the last. The last
    /// five are for roughnesses of 0.2, 0.4, 0.6, 0.8 and 1.
    pub reflections: Vec<CubeMap>,
    /// For each of red, green and blue: a matte surface gets n · (matrix × n), with n = (normal, 1).
    pub irradiance: [Mat4; 3],
}

/// The light from each direction, on six square faces.
pub struct CubeMap {
    /// The texels along the side of a face.
    pub side: u32,
    /// The faces towards +X, -X, +Y, -Y, +Z and -Z, each in rows, as a GPU has them.
    pub texels: Vec<Vec3>,
}

impl SkyLight {
    /// How many of the reflections are blurred.
    pub const BLURRED: usize = 5;

    /// The light of an equirectangular picture.
    pub fn of(picture: &Bitmap) -> Self {
        let halve = |map: &CubeMap| (map.side > 4).then(|| map.halved());
        let mut sharp = Vec::from_iter(std::iter::successors(Some(CubeMap::of(picture)), halve));
        let first = sharp.len() - Self::BLURRED;
        let blurred = Vec::from_iter((first..sharp.len()).map(|level| {
            let alpha = ((level - first + 1) as f32 / Self::BLURRED as f32).powi(2);
            match sharp[level].side {
                side @ ..=16 => sharp[level.min(first + 3)].convolved(side, alpha),
                side => sampled(&sharp, side, alpha),
            }
        }));
        let irradiance = sharp[first + 2].irradiance();
        sharp.truncate(first);
        sharp.extend(blurred);
        Self {
            reflections: sharp,
            irradiance,
        }
    }

    /// The light of the sky, averaged over all directions and colours.
    pub fn mean(&self) -> f32 {
        let mean = |it: &Mat4| it.w_axis.w + (it.x_axis.x + it.y_axis.y + it.z_axis.z) / 3.0;
        self.irradiance.iter().map(mean).sum::<f32>() / 3.0
    }
}

impl CubeMap {
    fn of(picture: &Bitmap) -> Self {
        // Averaging a large picture first keeps the light of a sun that is only a few pixels across.
        let block = (picture.size() + uvec2(1023, 511)) / uvec2(1024, 512);
        let size = (picture.size() / block).max(UVec2::ONE);
        let mean = |at: UVec2| {
            let pixels = grid(block).map(|pixel| picture.radiance(at * block + pixel));
            pixels.sum::<Vec3>() / block.element_product() as f32
        };
        let pixels = Vec::from_iter(grid(size).map(mean));
        let side = if size.x > 512 { 256 } else { 128 };
        Self::from_fn(side, |direction| {
            bilinear(&pixels, size, Sky::place_of(direction))
        })
    }

    fn from_fn(side: u32, light: impl Fn(Vec3) -> Vec3) -> Self {
        let texels = directions(side).map(|(direction, _)| light(direction));
        Self {
            side,
            texels: texels.collect(),
        }
    }

    fn halved(&self) -> Self {
        let side = self.side / 2;
        let mean = |at: UVec2| {
            let texels = grid(UVec2::splat(2)).map(|corner| at * 2 + corner);
            texels
                .map(|at| self.texels[(at.y * self.side + at.x) as usize])
                .sum::<Vec3>()
                / 4.0
        };
        Self {
            side,
            texels: grid(uvec2(side, 6 * side)).map(mean).collect(),
        }
    }

    fn light(&self, direction: Vec3) -> Vec3 {
        let axis = direction.abs().max_position();
        let face = 2 * axis + usize::from(direction[axis] < 0.0);
        let local = FACES[face].transpose() * direction;
        let texels = &self.texels[face * (self.side * self.side) as usize..];
        bilinear(
            texels,
            UVec2::splat(self.side),
            local.truncate() / local.z * 0.5 + 0.5,
        )
    }

    /// Blurs it by GGX, weighing every texel for every other. That suits only small maps.
    fn convolved(&self, side: u32, alpha: f32) -> Self {
        let sources = Vec::from_iter(directions(self.side).zip(&self.texels));
        Self::from_fn(side, |normal| {
            let mut sum = Vec4::ZERO;
            for &((direction, solid_angle), light) in &sources {
                let cosine = normal.dot(direction);
                if cosine > 0.0 {
                    sum +=
                        light.extend(1.0) * (ggx(alpha, 0.5 + 0.5 * cosine) * cosine * solid_angle);
                }
            }
            sum.truncate() / sum.w
        })
    }

    /// The first three bands of spherical harmonics turn a cosine t, cut off at zero, into a quadratic in t.
    fn irradiance(&self) -> [Mat4; 3] {
        let mut sums = [Mat4::ZERO; 3];
        for ((way, solid_angle), light) in directions(self.side).zip(&self.texels) {
            let [x, y, z] = way
                .to_array()
                .map(|part| (way * (part * 15.0 / 32.0)).extend(0.0));
            let kernel = Mat4::from_cols(x, y, z, (way / 2.0).extend(3.0 / 32.0));
            for (sum, channel) in sums.iter_mut().zip(light.to_array()) {
                *sum += kernel * (channel * solid_angle / PI);
            }
        }
        sums
    }
}

/// The ways across, down and out of each face.
const FACES: [Mat3; 6] = [
    Mat3::from_cols(Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X),
    Mat3::from_cols(Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X),
    Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y),
    Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y),
    Mat3::from_cols(Vec3::X, Vec3::NEG_Y, Vec3::Z),
    Mat3::from_cols(Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z),
];

/// Blurs by GGX with a few samples, each from the level whose texels are as large as its share of the lobe.
fn sampled(levels: &[CubeMap], side: u32, alpha: f32) -> CubeMap {
    let count = 2048 / side;
    let samples = Vec::from_iter((0..count).filter_map(|index| {
        let share = (index as f32 + 0.5) / count as f32;
        let squared_cosine = (1.0 - share) / (1.0 + (alpha * alpha - 1.0) * share);
        let height = 2.0 * squared_cosine - 1.0;
        let turn = Vec2::from_angle(index as f32 * TAU * 0.618_034);
        let solid_angle = 4.0 / (ggx(alpha, squared_cosine) * count as f32);
        let covers = |map: &&CubeMap| 4.0 * PI / map.texels.len() as f32 >= solid_angle;
        let way = (turn * (1.0 - height * height).sqrt()).extend(height);
        Some((way, levels.iter().find(covers).or(levels.last())?)).filter(|_| height > 0.0)
    }));
    CubeMap::from_fn(side, |normal| {
        let (across, along) = normal.any_orthonormal_pair();
        let axes = Mat3::from_cols(across, along, normal);
        let weighed = samples
            .iter()
            .map(|&(way, map)| map.light(axes * way).extend(1.0) * way.z);
        let sum: Vec4 = weighed.sum();
        sum.truncate() / sum.w
    })
}

/// The density of the bumps whose normals have this squared cosine with that of their surface.
fn ggx(alpha: f32, squared_cosine: f32) -> f32 {
    alpha * alpha / (PI * (squared_cosine * (alpha * alpha - 1.0) + 1.0).powi(2))
}

/// The unit direction and the solid angle of each texel of a cube map.
fn directions(side: u32) -> impl Iterator<Item = (Vec3, f32)> {
    let texel = 2.0 / side as f32;
    FACES.into_iter().flat_map(move |face| {
        grid(UVec2::splat(side)).map(move |at| {
            let on_face = (at.as_vec2() + 0.5) * texel - 1.0;
            let way = face * vec3(on_face.x, on_face.y, 1.0);
            let nearness = way.length_recip();
            (way * nearness, texel * texel * nearness.powi(3))
        })
    })
}

fn grid(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}

/// `place` runs from 0 to 1, across and down.
fn bilinear(pixels: &[Vec3], size: UVec2, place: Vec2) -> Vec3 {
    let at = (place * size.as_vec2() - 0.5).max(vec2(0.0, 0.0));
    let [low, high] = [0, 1].map(|step| (at.as_uvec2() + step).min(size - 1));
    let share = at - low.as_vec2();
    let row = |y: u32| {
        pixels[(y * size.x + low.x) as usize].lerp(pixels[(y * size.x + high.x) as usize], share.x)
    };
    row(low.y).lerp(row(high.y), share.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bright_half_of_the_sky_lights_what_faces_it() {
        let half = |direction: Vec3| Vec3::splat(if direction.y > 0.0 { 2.0 } else { 0.0 });
        let sky = SkyLight::of(&Sky::paint(uvec2(128, 64), half).unwrap());
        assert!((sky.mean() - 1.0).abs() < 0.01);
        for (normal, expected) in [(Vec3::Y, 2.0), (Vec3::X, 1.0), (Vec3::NEG_Y, 0.0)] {
            let matte = normal
                .extend(1.0)
                .dot(sky.irradiance[0] * normal.extend(1.0));
            assert!((matte - expected).abs() < 0.02, "{normal}: {matte}");
            for map in &sky.reflections {
                let mirrored = map.light(normal).x;
                assert!(
                    (mirrored - expected).abs() < 0.1,
                    "{normal} at {}: {mirrored}",
                    map.side
                );
            }
        }
    }
}
