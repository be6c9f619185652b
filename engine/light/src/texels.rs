//! Finding the point in the world that each texel of a lightmap stands for.
//!
//! Two things make light leak in a lightmap, and both are dealt with here. A texel whose middle is
//! inside a wall would be black, so it is moved out to the nearest side. Texels on the two sides of a
//! thin wall are blended by any filter, so each pair of neighbours is tested for a wall between them.

use std::{collections::VecDeque, ops::Range};

use glam::{IVec2, Mat3A, UVec2, Vec2, Vec3, Vec3A, ivec2, vec3};
use maquette_scene::Unwrap;

use crate::{
    Part,
    hash::{hash_of, mix},
    raster::{covered_texels, nearest_within, shares_from_offset},
    solids::{is_buried, is_under_ground},
    tracer::{Point, Tracer, blend, clearance, facing},
    world::texels_of,
};

/// The side of the squares of texels that are traced again, or kept, together.
const TILE_SIDE: u32 = 8;
/// Stands for no point.
pub const NONE: u32 = u32::MAX;
/// Filtering reads the texels whose middles are nearer than this to a triangle, each way.
const FILTER_REACH: f32 = 0.98;

/// How thick a wall is, in texels, if a finer lightmap is what gives each of its sides a texel of its own under it.
/// Without that, keeping light from the dark side leaves a dark line on the bright one.
const TOO_THIN: Range<f32> = 0.3..1.55;
/// What stands out less than this, in metres, is a rail or a trim, and has much the same light on both sides.
const LOWEST_WALL: f32 = 1.5;

/// The points of one lightmap.
#[derive(Default)]
pub struct Sheet {
    pub size: UVec2,
    /// They are in the order of their tiles.
    pub points: Vec<Point>,
    /// The texel of each point, and whether that point was moved out of a solid.
    pub texels: Vec<(UVec2, bool)>,
    /// A hash of each tile, and how many points it has.
    pub tiles: Vec<(u64, usize)>,
    /// The point that each texel shows, which is the nearest one if it has none of its own.
    pub shown: Vec<u32>,
    /// The neighbours that light may be blurred between.
    pub links: Vec<[u32; 2]>,
    /// The neighbours that have a wall between them.
    pub walls: Vec<[u32; 2]>,
    /// The points that are just under the ground, where nobody sees them, each with a neighbour above it.
    pub sunken: Vec<[u32; 2]>,
    /// The thickness in texels of each wall between two neighbours that is too thin for them.
    pub thin_walls: Vec<f32>,
}

/// A triangle as it lies in the world and in its lightmap.
pub struct Face {
    pub corners: [Vec3; 3],
    pub normals: [Vec3; 3],
    pub normal: Vec3,
    /// Its corners in texels.
    pub places: [Vec2; 3],
    /// The steps in the world to the next texel across, and to the next down.
    pub steps: [Vec3; 2],
    area: f32,
}

/// The triangle nearest to a texel's middle.
#[derive(Clone, Copy)]
struct Claim {
    triangle: u32,
    shares: Vec2,
    distance: f32,
}

impl Sheet {
    pub fn new(
        tracer: &Tracer,
        part: &Part,
        unwrap: &Unwrap,
        faces: &[Option<Face>],
        avoids_solids: bool,
    ) -> Self {
        let mut sheet = Self {
            size: unwrap.size,
            shown: vec![NONE; unwrap.size.element_product() as usize],
            ..Self::default()
        };
        let claims = sheet.claim_texels(faces);
        let key = hash_of(&(
            &part.address,
            part.world_from_local,
            part.is_inside_out,
            unwrap.shape,
            unwrap.size,
        ));
        for tile in texels_of((unwrap.size + TILE_SIDE - 1) / TILE_SIDE) {
            let (first, corner) = (sheet.points.len(), tile * TILE_SIDE);
            for texel in texels_of((unwrap.size - corner).min(UVec2::splat(TILE_SIDE)))
                .map(|texel| corner + texel)
            {
                let index = (texel.y * unwrap.size.x + texel.x) as usize;
                let Some(claim) = claims[index] else { continue };
                let face = faces[claim.triangle as usize]
                    .as_ref()
                    .expect("only faces claim texels");
                let point = face.point(tracer, claim, mix(key as u32 ^ mix(index as u32)));
                // Whatever can be seen from the open is in the open, and one short ray shows that.
                let is_seen = |(last, &(_, is_moved)): (&Point, &(UVec2, bool))| {
                    let past = (point.position - last.position).normalize_or_zero()
                        * (4.0 * clearance(point.position.into()));
                    !is_moved
                        && last.normal.dot(point.normal) > 0.9
                        && tracer.sees(last.position, point.position + past)
                };
                let is_open = !avoids_solids
                    || sheet.points[first..]
                        .last()
                        .zip(sheet.texels.last())
                        .is_some_and(is_seen);
                let Some((point, is_moved)) = (if is_open {
                    Some((point, false))
                } else {
                    face.in_the_open(tracer, point)
                }) else {
                    continue;
                };
                sheet.shown[index] = sheet.points.len() as u32;
                sheet.points.push(point);
                sheet.texels.push((texel, is_moved));
            }
            if sheet.points.len() > first {
                // A wall that comes or goes changes which texels have points, and where those are.
                let placed = Vec::from_iter(
                    sheet.points[first..]
                        .iter()
                        .map(|point| (point.position, point.normal)),
                );
                sheet
                    .tiles
                    .push((hash_of(&(key, tile, placed)), sheet.points.len() - first));
            }
        }
        sheet.join_neighbours(tracer);
        sheet.dilate();
        sheet
    }

    /// The point of a texel's own, unless it has none or that was moved.
    pub fn unmoved_point(&self, texel: IVec2) -> Option<u32> {
        let point = self.shown[self.index_of(texel)?];
        (self.texels.get(point as usize)? == &(texel.as_uvec2(), false)).then_some(point)
    }

    fn index_of(&self, texel: IVec2) -> Option<usize> {
        let texel = texel.as_uvec2();
        texel
            .cmplt(self.size)
            .all()
            .then(|| (texel.y * self.size.x + texel.x) as usize)
    }

    fn claim_texels(&self, faces: &[Option<Face>]) -> Vec<Option<Claim>> {
        let mut claims = vec![None::<Claim>; self.shown.len()];
        for (triangle, face) in (0..)
            .zip(faces)
            .filter_map(|(triangle, face)| Some((triangle, face.as_ref()?)))
        {
            for (texel, shares) in covered_texels(face.places, FILTER_REACH) {
                let Some(index) = self.index_of(texel) else {
                    continue;
                };
                let (shares, distance) = nearest_within(face.places, shares);
                if claims[index].is_none_or(|claim| distance < claim.distance) {
                    claims[index] = Some(Claim {
                        triangle,
                        shares,
                        distance,
                    });
                }
            }
        }
        claims
    }

    fn join_neighbours(&mut self, tracer: &Tracer) {
        let mut open = vec![0_u8; self.points.len()];
        for (own, &(texel, _)) in (0..).zip(&self.texels) {
            for step in [IVec2::X, IVec2::Y, IVec2::ONE, ivec2(-1, 1)] {
                let other = self
                    .index_of(texel.as_ivec2() + step)
                    .map_or(NONE, |index| self.shown[index]);
                let (here, Some(there)) =
                    (&self.points[own as usize], self.points.get(other as usize))
                else {
                    continue;
                };
                let width = here.sides[0].length().max(here.sides[1].length());
                if here.position.distance(there.position) > 5.0 * width
                    || here.normal.dot(there.normal) < 0.5
                {
                    continue;
                }
                // The line between two points of a curved surface may pass under it.
                let lift = 0.1 * width + 0.5 * width * here.normal.distance(there.normal);
                let [from, to] = [here, there].map(|point| point.position + point.normal * lift);
                if !tracer.sees(from, to) {
                    if is_under_ground(tracer, from, to) {
                        self.sunken.push([own, other]);
                    } else if is_under_ground(tracer, to, from) {
                        self.sunken.push([other, own]);
                    } else {
                        self.walls.push([own, other]);
                        let rise = here.normal * LOWEST_WALL;
                        let thickness = thickness_between(tracer, from, to) / width;
                        let is_thin = step.length_squared() == 1
                            && TOO_THIN.contains(&thickness)
                            && thickness_between(tracer, from + rise, to + rise) > 0.0;
                        self.thin_walls.extend(is_thin.then_some(thickness));
                    }
                } else if here.normal.dot(there.normal) > 0.95 {
                    let is_flat =
                        (there.position - here.position).dot(here.normal).abs() < 0.01 * width;
                    open[own as usize] += u8::from(is_flat);
                    open[other as usize] += u8::from(is_flat);
                    self.links
                        .extend((step.length_squared() == 1).then_some([own, other]));
                }
            }
        }
        let is_settled = Vec::from_iter(self.texels.iter().map(|&(texel, _)| {
            texels_of(UVec2::splat(3))
                .all(|step| self.unmoved_point((texel + step).as_ivec2() - 1).is_some())
        }));
        for ((point, open), is_settled) in self.points.iter_mut().zip(open).zip(is_settled) {
            point.is_open = open == 8 && is_settled;
        }
    }

    fn dilate(&mut self) {
        let mut front = VecDeque::from_iter(self.texels.iter().map(|&(texel, _)| texel.as_ivec2()));
        // A moved point may have come out on the far side of its wall, so the others spread first.
        for (point, &(texel, _)) in (0..)
            .zip(&self.texels)
            .filter(|(_, (_, is_moved))| !is_moved)
        {
            for next in texels_of(UVec2::splat(3)).map(|step| (texel + step).as_ivec2() - 1) {
                if let Some(index) = self
                    .index_of(next)
                    .filter(|&index| self.shown[index] == NONE)
                {
                    self.shown[index] = point;
                    front.push_back(next);
                }
            }
        }
        while let Some(texel) = front.pop_front() {
            let point = self.shown[self.index_of(texel).expect("it was found in the sheet")];
            for next in IVec2::AXES
                .into_iter()
                .flat_map(|step| [texel + step, texel - step])
            {
                if let Some(index) = self
                    .index_of(next)
                    .filter(|&index| self.shown[index] == NONE)
                {
                    self.shown[index] = point;
                    front.push_back(next);
                }
            }
        }
    }
}

/// How thick the wall between two points is. It is zero unless its sides are parallel, as those at a corner are not.
fn thickness_between(tracer: &Tracer, from: Vec3, to: Vec3) -> f32 {
    let side = |from: Vec3, to: Vec3| {
        let (hit, triangle) = tracer.cast(from.into(), (to - from).into(), 1.0)?;
        Some((from.lerp(to, hit.distance), triangle.normal))
    };
    match side(from, to).zip(side(to, from)) {
        Some(((near, normal), (far, other))) if normal.dot(other) < -0.99 => {
            (near - far).dot(normal)
        }
        _ => 0.0,
    }
}

impl Face {
    /// Each triangle of a part, unless it is degenerate in the world or in the lightmap.
    pub fn all(part: &Part, unwrap: &Unwrap) -> Vec<Option<Self>> {
        let matrix = part.world_from_local.matrix3;
        let [x, y, z] = [0, 1, 2].map(|axis| matrix.col(axis));
        let sign = part.winding();
        let turn = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
        let face = |(vertices, copies): (&[u32; 3], &[u32; 3])| {
            let corners = vertices.map(|vertex| {
                part.world_from_local
                    .transform_point3(part.mesh.positions()[vertex as usize])
            });
            let (normal, area) = facing(corners, sign)?;
            let normals = vertices.map(|vertex| {
                let own = part
                    .mesh
                    .normals()
                    .get(vertex as usize)
                    .and_then(|&own| (turn * own).try_normalize());
                own.filter(|own| own.dot(normal) > 0.0).unwrap_or(normal)
            });
            let places =
                copies.map(|copy| Some(*unwrap.uvs.get(copy as usize)? * unwrap.size.as_vec2()));
            let places = [places[0]?, places[1]?, places[2]?];
            let shares_from_texels = shares_from_offset(places)?;
            let steps = [0, 1].map(|axis| {
                blend(
                    corners.map(|at| at - corners[0]),
                    shares_from_texels.col(axis),
                )
            });
            Some(Self {
                corners,
                normals,
                normal,
                places,
                steps,
                area,
            })
        };
        part.mesh
            .triangles()
            .iter()
            .zip(&unwrap.triangles)
            .map(face)
            .collect()
    }

    /// The longer side of its texels, in metres.
    pub fn texel_width(&self) -> f32 {
        self.steps[0].length().max(self.steps[1].length())
    }

    pub fn normal_at(&self, shares: Vec2) -> Vec3 {
        blend(self.normals, shares).normalize_or(self.normal)
    }

    fn point(&self, tracer: &Tracer, claim: Claim, seed: u32) -> Point {
        let gap = clearance(self.corners[0].into());
        let shares = self.inset(claim.shares, 4.0 * gap);
        let flat = blend(self.corners, shares);
        // Smooth shading stands for a surface that bulges above the triangle, and is not in its shadow.
        let bulge = [0, 1, 2].map(|corner| {
            self.normals[corner]
                * (self.corners[corner] - flat)
                    .dot(self.normals[corner])
                    .max(0.0)
        });
        let bulge = blend(bulge, shares).clamp_length_max(0.5 * self.texel_width());
        let start = flat + self.normal * gap;
        let position = if bulge.length() > gap && tracer.sees(start, start + bulge) {
            start + bulge
        } else {
            start
        };

        Point {
            position,
            normal: self.normal_at(shares),
            sides: self.steps,
            seed,
            is_open: false,
            is_probe: false,
        }
    }

    /// A point that is in no solid, and whether it had to be moved. `None` if it is too deep in one.
    fn in_the_open(&self, tracer: &Tracer, point: Point) -> Option<(Point, bool)> {
        let (position, gap) = (point.position, clearance(point.position.into()));
        let (across, along) = (
            self.steps[0].normalize(),
            self.normal.cross(self.steps[0].normalize()),
        );
        let ways = [self.normal, across, -across, along, -along].map(Vec3A::from);
        if !is_buried(tracer, position.into(), &ways) {
            return Some((point, false));
        }
        let diagonals = [
            across + along,
            across - along,
            along - across,
            -across - along,
        ]
        .map(|way| Vec3A::from(way.normalize()));
        let mut exits = Vec::from_iter(ways[1..].iter().chain(&diagonals).filter_map(|&way| {
            // The point may lie on the very side that is its nearest way out.
            let start = Vec3A::from(position) - way * gap;
            let (hit, triangle) = tracer.cast(start, way, 1.5 * self.texel_width())?;
            let out = Vec3A::from(triangle.normal);
            // The side that a solid stands on is no way out of it.
            let [covers, _] = tracer.sides_met(start, way, hit.distance + 4.0 * gap);
            let exit = start + way * (hit.distance + 2.0 * gap) + out * (4.0 * gap);
            (way.dot(out) > 0.0 && covers == 0).then_some((hit.distance, out, exit))
        }));
        exits.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Past the edge of its own surface, as outside a wall that is flush with its floor, is the last resort.
        exits.sort_by_cached_key(|&(.., exit)| {
            tracer
                .cast(exit, -ways[0], 0.5 * self.texel_width())
                .is_none()
        });
        let (_, out, exit) = exits
            .into_iter()
            .find(|&(.., exit)| !is_buried(tracer, exit, &ways))?;
        // Right against a solid, a point would be in the shadow of even the lowest step.
        let further = Vec3::from(exit)
            + Vec3::from(out).reject_from_normalized(self.normal) * (0.2 * self.texel_width());
        Some((
            Point {
                position: if tracer.sees(exit.into(), further) {
                    further
                } else {
                    exit.into()
                },
                ..point
            },
            true,
        ))
    }

    /// Moves a place away from the edges, where it might be on either side of an adjoining wall.
    fn inset(&self, shares: Vec2, metres: f32) -> Vec2 {
        let [a, b, c] = self.corners;
        let lengths = vec3(b.distance(c), c.distance(a), a.distance(b));
        let least = (lengths * (metres / (2.0 * self.area))).min(Vec3::splat(0.3));
        let spare = (vec3(1.0 - shares.x - shares.y, shares.x, shares.y) - least).max(Vec3::ZERO);
        let all = least + spare * ((1.0 - least.element_sum()) / spare.element_sum());
        Vec2::new(all.y, all.z)
    }
}
