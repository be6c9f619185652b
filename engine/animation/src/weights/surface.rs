//! A mesh as one connected surface, over which heat can flow.

use glam::Vec3;
use maquette_geom::TriMesh;
use rustc_hash::FxHashMap;

/// The share of the residual at which a solution is good enough.
const PRECISION: f64 = 1e-4;
const MOST_ITERATIONS: usize = 2000;

/// A mesh whose vertices have been joined wherever they are in one place, as they are along seams.
pub struct Surface {
    /// Only its positions and triangles are set.
    pub mesh: TriMesh,
    /// The vertex that each of the original's became.
    pub joined: Vec<u32>,
    /// Outwards, whichever way the triangles are wound.
    pub normals: Vec<Vec3>,
    /// A third of each triangle around a vertex.
    pub areas: Vec<f64>,
    /// The ends of each edge, and how well it conducts: half the cotangents of the angles that face it.
    edges: Vec<(u32, u32, f64)>,
}

impl Surface {
    pub fn new(original: &TriMesh) -> Self {
        let grain = (original.bounds().size().max_element() * 1e-5).max(f32::MIN_POSITIVE);
        let (mut positions, mut numbers) = (Vec::new(), FxHashMap::default());
        let joined = Vec::from_iter(original.positions().iter().map(|&at| {
            *numbers
                .entry(((at - original.bounds().min) / grain).round().as_ivec3())
                .or_insert_with(|| {
                    positions.push(at);
                    positions.len() as u32 - 1
                })
        }));
        let triangles = Vec::from_iter(
            original
                .triangles()
                .iter()
                .map(|corners| corners.map(|it| joined[it as usize])),
        );
        let (mut normals, mut areas) = (
            vec![Vec3::ZERO; positions.len()],
            vec![0.0; positions.len()],
        );
        let (mut edges, mut volume) = (Vec::new(), 0.0);
        for &[a, b, c] in &triangles {
            let at = |vertex: u32| positions[vertex as usize] - original.bounds().centre();
            let normal = (at(b) - at(a)).cross(at(c) - at(a));
            volume += normal.dot(at(a));
            for [apex, from, to] in [[a, b, c], [b, c, a], [c, a, b]]
                .into_iter()
                .filter(|_| normal.length() > 0.0)
            {
                normals[apex as usize] += normal;
                areas[apex as usize] += f64::from(normal.length()) / 6.0;
                // An obtuse angle would conduct backwards, and a sliver without bound.
                let cotangent = ((at(from) - at(apex)).dot(at(to) - at(apex)) / normal.length())
                    .clamp(0.01, 100.0);
                edges.push((from.min(to), from.max(to), f64::from(cotangent) / 2.0));
            }
        }
        edges.sort_by_key(|&(from, to, _)| (from, to));
        let whole_edges = edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
        Self {
            edges: whole_edges
                .map(|halves| {
                    (
                        halves[0].0,
                        halves[0].1,
                        halves.iter().map(|half| half.2).sum(),
                    )
                })
                .collect(),
            mesh: TriMesh::new(positions, Vec::new(), Vec::new(), triangles)
                .expect("it has the original's numbers"),
            joined,
            normals: normals
                .into_iter()
                .map(|normal| normal.normalize_or_zero() * volume.signum())
                .collect(),
            areas,
        }
    }

    /// The temperature that each vertex settles at, when it is tied to a source of the given temperature as
    /// strongly as `couplings` says. Every coupling must be above zero.
    ///
    /// It solves `(L + C) t = C s` by conjugate gradients, with the diagonal as the preconditioner.
    pub fn equilibrium(&self, couplings: &[f64], sources: &[f64]) -> Vec<f64> {
        let times = |a: &[f64], b: &[f64]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| a * b));
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let outflow = |temperatures: &[f64]| {
            let mut flows = times(couplings, temperatures);
            for &(from, to, conductance) in &self.edges {
                let flow = conductance * (temperatures[from as usize] - temperatures[to as usize]);
                flows[from as usize] += flow;
                flows[to as usize] -= flow;
            }
            flows
        };
        let mut diagonal = couplings.to_vec();
        for &(from, to, conductance) in &self.edges {
            diagonal[from as usize] += conductance;
            diagonal[to as usize] += conductance;
        }
        let inverse = Vec::from_iter(diagonal.into_iter().map(f64::recip));

        let mut temperatures = sources.to_vec();
        let mut residual = times(couplings, sources);
        residual
            .iter_mut()
            .zip(outflow(sources))
            .for_each(|(residual, flow)| *residual -= flow);
        let mut direction = times(&inverse, &residual);
        let mut error = dot(&residual, &direction);
        let goal = error * PRECISION * PRECISION;
        for _ in 0..MOST_ITERATIONS {
            if error <= goal {
                break;
            }
            let flows = outflow(&direction);
            let step = error / dot(&direction, &flows);
            temperatures
                .iter_mut()
                .zip(&direction)
                .for_each(|(temperature, way)| *temperature += step * way);
            residual
                .iter_mut()
                .zip(&flows)
                .for_each(|(residual, flow)| *residual -= step * flow);
            let scaled = times(&inverse, &residual);
            let earlier = std::mem::replace(&mut error, dot(&residual, &scaled));
            direction
                .iter_mut()
                .zip(scaled)
                .for_each(|(way, new)| *way = new + *way * error / earlier);
        }
        temperatures
    }
}
