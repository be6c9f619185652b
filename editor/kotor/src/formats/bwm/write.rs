//! Deriving a walkmesh's tables.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::Bwm;
use crate::formats::{
    bytes::{Output, Record},
    tree,
};

impl Bwm {
    /// A transition is kept only on an edge of the boundary, since the file has nowhere else for it.
    pub fn write(&self) -> Vec<u8> {
        let mut mesh = self.clone();
        mesh.faces.sort_by_key(|face| !face.is_walkable);
        let mut out = b"BWM V1.0".to_vec();
        out.put_u32(self.is_room.into());
        for point in self.use_points.iter().chain([&self.position]) {
            out.put_floats(&point.to_array());
        }
        out.resize(136, 0);
        let twins = self.is_room.then(|| mesh.untangle());
        let triangles = Vec::from_iter(mesh.faces.iter().map(|face| mesh.triangle(face)));
        let normals = Vec::from_iter(
            triangles
                .iter()
                .map(|&[a, b, c]| (b - a).cross(c - a).normalize_or(Vec3::Z)),
        );

        begin(&mut out, 72, mesh.vertices.len());
        mesh.vertices
            .iter()
            .for_each(|vertex| out.put_floats(&vertex.to_array()));
        begin(&mut out, 80, mesh.faces.len());
        mesh.faces
            .iter()
            .flat_map(|face| face.corners)
            .for_each(|corner| out.put_u32(corner));
        mark(&mut out, 88);
        mesh.faces
            .iter()
            .for_each(|face| out.put_u32(face.material));
        mark(&mut out, 92);
        normals
            .iter()
            .for_each(|normal| out.put_floats(&normal.to_array()));
        mark(&mut out, 96);
        normals
            .iter()
            .zip(&triangles)
            .for_each(|(normal, corners)| out.put_floats(&[-normal.dot(corners[0])]));
        let Some(twins) = twins else { return out };

        let branches = tree::build(&triangles);
        begin(&mut out, 100, branches.len());
        for branch in branches {
            out.put_floats(&branch.bounds.min.to_array());
            out.put_floats(&branch.bounds.max.to_array());
            let [first, second] = branch
                .children
                .map_or([u32::MAX; 2], |pair| pair.map(|child| child as u32));
            [branch.face, 4, branch.plane, first, second]
                .into_iter()
                .for_each(|word| out.put_u32(word));
        }
        begin(&mut out, 112, twins.len() / 3);
        twins
            .iter()
            .for_each(|twin| out.put_u32(twin.map_or(u32::MAX, |twin| twin as u32)));
        let (boundary, loop_ends) = trace(&twins);
        begin(&mut out, 120, boundary.len());
        for edge in boundary {
            out.put_size(edge);
            out.put_u32(mesh.faces[edge / 3].transitions[edge % 3].unwrap_or(u32::MAX));
        }
        begin(&mut out, 128, loop_ends.len());
        loop_ends.into_iter().for_each(|end| out.put_size(end));
        out
    }

    /// The adjacency of the walkable faces, which come first. An edge can have only one neighbour,
    /// so a face that is a third on one is given vertices of its own.
    fn untangle(&mut self) -> Vec<Option<usize>> {
        let edges = 3 * self.faces.partition_point(|face| face.is_walkable);
        loop {
            let mut twins = self.adjacency();
            twins.truncate(edges);
            let backwards = FxHashSet::from_iter(
                (0..edges)
                    .map(|edge| self.edge(edge))
                    .map(|[from, to]| [to, from]),
            );
            let tangled = (0..edges)
                .filter(|&edge| twins[edge].is_none() && backwards.contains(&self.edge(edge)));
            let tangled = Vec::from_iter(tangled);
            if tangled.is_empty() {
                return twins;
            }
            for edge in tangled {
                let (first, corners) = (
                    self.vertices.len() as u32,
                    self.triangle(&self.faces[edge / 3]),
                );
                self.vertices.extend(corners);
                self.faces[edge / 3].corners = [first, first + 1, first + 2];
            }
        }
    }
}

/// Notes in the header that a table of `count` entries starts here.
fn begin(out: &mut [u8], at: usize, count: usize) {
    out.set_size(at, count);
    mark(out, at + 4);
}

fn mark(out: &mut [u8], at: usize) {
    out.set_size(at, out.len());
}

/// The open edges in closed loops, and the running total at the end of each loop.
fn trace(twins: &[Option<usize>]) -> (Vec<usize>, Vec<usize>) {
    let after = |edge: usize| edge / 3 * 3 + (edge + 1) % 3;
    let (mut boundary, mut ends, mut is_traced) =
        (Vec::new(), Vec::new(), vec![false; twins.len()]);
    for start in (0..twins.len()).filter(|&edge| twins[edge].is_none()) {
        let (mut edge, before) = (start, boundary.len());
        while !std::mem::replace(&mut is_traced[edge], true) {
            boundary.push(edge);
            // Turning about the vertex keeps apart two loops that touch there.
            edge = after(edge);
            while let Some(twin) = twins[edge] {
                edge = after(twin);
            }
        }
        ends.extend((boundary.len() > before).then_some(boundary.len()));
    }
    (boundary, ends)
}
