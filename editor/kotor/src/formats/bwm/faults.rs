//! Finding what is wrong with the derived tables of a room's walkmesh.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::Bwm;
use crate::formats::bytes::{Fault, Record, Source};

impl Bwm {
    /// Succeeds if the tables that reading leaves out are as the game needs them.
    pub fn verify(bytes: &[u8]) -> Result<(), Fault> {
        let mesh = Self::read(bytes)?;
        if !mesh.is_room {
            return Ok(());
        }
        let source = Source::new(bytes);
        let table =
            |what, at, size| source.table(what, bytes.size_at(at + 4), bytes.size_at(at), size);
        let words = |table: &[u8], size| {
            Vec::from_iter(table.chunks_exact(size).map(|entry| entry.size_at(0)))
        };
        let twins = words(table("adjacency", 112, 12)?, 4);
        let boundary = words(table("boundary edges", 120, 8)?, 8);
        let fault = mesh
            .adjacency_fault(&twins)
            .or(mesh.boundary_fault(&twins, &boundary, &words(table("loops", 128, 4)?, 4)))
            .or(mesh.tree_fault(table("tree", 100, 44)?));
        fault.map_or(Ok(()), |cause| Err(Fault::new(cause)))
    }

    fn adjacency_fault(&self, twins: &[usize]) -> Option<String> {
        let Some((walkable, blocked)) = self.faces.split_at_checked(twins.len() / 3) else {
            return Some("it has adjacency for more faces than there are".to_owned());
        };
        let materials = FxHashSet::from_iter(walkable.iter().map(|face| face.material));
        if blocked
            .iter()
            .any(|face| materials.contains(&face.material))
        {
            return Some("its walkable faces do not all come first".to_owned());
        }
        let edges = FxHashSet::from_iter((0..twins.len()).map(|edge| self.edge(edge)));
        let wrong = twins.iter().enumerate().position(|(edge, &twin)| {
            let [from, to] = self.edge(edge);
            match twins.get(twin) {
                Some(&back) => back != edge || self.edge(twin) != [to, from],
                None => twin != u32::MAX as usize || edges.contains(&[to, from]),
            }
        });
        wrong.map(|edge| format!("edge {edge} has the wrong neighbour"))
    }

    fn boundary_fault(
        &self,
        twins: &[usize],
        boundary: &[usize],
        ends: &[usize],
    ) -> Option<String> {
        let mut listed = boundary.to_vec();
        listed.sort_unstable();
        let open = (0..twins.len().min(3 * self.faces.len()))
            .filter(|&edge| twins[edge] == u32::MAX as usize);
        if !listed.into_iter().eq(open) {
            return Some("its boundary is not the set of its open edges".to_owned());
        }
        if !ends.is_sorted() || ends.last().copied().unwrap_or(0) != boundary.len() {
            return Some("its loops do not cover its boundary".to_owned());
        }
        let mut loops = [0]
            .iter()
            .chain(ends)
            .zip(ends)
            .map(|(&start, &end)| &boundary[start..end]);
        let broken = loops.position(|edges| {
            let mut pairs = edges.iter().zip(edges.iter().cycle().skip(1));
            pairs.any(|(&edge, &next)| self.edge(edge)[1] != self.edge(next)[0])
        });
        broken.map(|index| format!("loop {index} of its boundary is not closed"))
    }

    fn tree_fault(&self, tree: &[u8]) -> Option<String> {
        let nodes = Vec::from_iter(tree.chunks_exact(44));
        let mut leaves = Vec::from_iter(
            nodes
                .iter()
                .filter(|node| node.u32_at(24) != u32::MAX)
                .map(|node| node.size_at(24)),
        );
        leaves.sort_unstable();
        if !leaves.into_iter().eq(0..self.faces.len()) {
            return Some("its tree does not have one leaf for each face".to_owned());
        }
        let wrong = nodes.iter().enumerate().position(|(index, node)| {
            let (min, max) = (node.vec3_at(0) - 0.002, node.vec3_at(12) + 0.002);
            let holds = |point: Vec3| point.cmpge(min).all() && point.cmple(max).all();
            let is_sound = match self.faces.get(node.size_at(24)) {
                Some(face) => self.triangle(face).into_iter().all(holds),
                None => [36, 40].iter().all(|&at| {
                    let child = nodes
                        .get(node.size_at(at))
                        .filter(|_| node.size_at(at) != index);
                    child.is_some_and(|child| holds(child.vec3_at(0)) && holds(child.vec3_at(12)))
                }),
            };
            !is_sound || ![0, 1, 2, 4, 8, 16, 32].contains(&node.u32_at(32))
        });
        wrong.map(|index| format!("node {index} of its tree has a wrong box or plane"))
    }
}
