//! Taking elements away, with or without the ground that they cover.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_scene::Walkmesh;
use rustc_hash::FxHashMap;

use super::{
    Edited,
    draft::{Draft, chains},
    refuse,
};
use crate::{
    InMesh, Selection, Topology,
    polygon::triangulate,
    triangle::{THINNEST, cross, is_flipped, nearest_on_segment, nearest_on_triangle},
};

/// A vertex with more faces than this is left for later, since filling its hole is slow.
const BUSIEST: usize = 32;

/// How to do without one vertex.
struct Removal {
    old: Vec<u32>,
    /// Corners, and a material.
    new: Vec<([u32; 3], u32)>,
    /// Sides that end at the vertex, and the sides that take their transitions.
    heirs: Vec<[[u32; 2]; 2]>,
    /// How far the outline or a border between materials moves.
    sideways: f32,
    /// How far the vertex is from the new faces.
    lift: f32,
}

/// Removes the faces that have any selected element, and leaves a hole.
pub fn delete(mesh: &Walkmesh, selection: &Selection) -> Edited {
    let faces = selection.touched_faces(mesh, &Topology::new(mesh));
    if faces.is_empty() {
        return refuse("cannot delete: nothing is selected");
    }
    let mut draft = Draft::new(mesh);
    faces.into_iter().for_each(|face| _ = draft.remove(face));
    draft.finish(Selection::none(selection.element()))
}

/// Removes vertices and closes the mesh over them. Every face must be a triangle, so dissolving
/// edges removes their ends, and dissolving faces removes the vertices among them; those two keep
/// the corners of the outline and of each material.
pub fn dissolve(mesh: &Walkmesh, selection: &Selection) -> Edited {
    let (mut draft, mut count) = (Draft::new(mesh), 0);
    let mut reason = match selection {
        Selection::Faces(_) => "cannot dissolve: select the faces all round at least one vertex",
        _ => "cannot dissolve: nothing is selected",
    };
    for vertex in inner_vertices(mesh, selection) {
        match plan(&draft, vertex) {
            Ok(removal)
                if removal.sideways > 10.0 * THINNEST
                    && !matches!(selection, Selection::Vertices(_)) =>
            {
                reason = "cannot dissolve: that would change an outline; dissolve a vertex to cut its corner";
            }
            Ok(removal) => {
                removal.apply(&mut draft);
                count += 1;
            }
            Err(why) => reason = why,
        }
    }
    if count == 0 {
        return refuse(reason);
    }
    let left = what_is_left(mesh, &draft, selection);
    draft.finish(left)
}

/// Dissolves each vertex of the selection, or of the mesh if that is empty, that can go without
/// the surface, its outline or a border between materials moving more than `tolerance`.
pub fn simplify(mesh: &Walkmesh, selection: &Selection, tolerance: f32) -> Edited {
    if tolerance.is_nan() || tolerance < 0.0 {
        return refuse("cannot simplify: the tolerance must not be negative");
    }
    let mut left = if selection.is_empty() {
        (0..mesh.vertex_count()).collect()
    } else {
        inner_vertices(mesh, selection)
    };
    let mut draft = Draft::new(mesh);
    // How far each new face may already be from the first mesh, so that errors cannot pile up.
    let mut drift = FxHashMap::<u32, f32>::default();
    loop {
        // Passing over the neighbours of what has gone thins evenly, and keeps the fans small.
        let mut resting = vec![false; mesh.vertex_count() as usize];
        let before = left.len();
        left.retain(|&vertex| {
            if resting[vertex as usize] || draft.round(vertex).count() > BUSIEST {
                return true;
            }
            let Ok(removal) = plan(&draft, vertex) else {
                return true;
            };
            let so_far = removal
                .old
                .iter()
                .filter_map(|face| drift.get(face))
                .fold(0.0, |a: f32, &b| a.max(b));
            let error = so_far + removal.sideways.max(removal.lift);
            let is_steep = |corners: [u32; 3]| crate::triangle::is_steep(draft.triangle(corners));
            let steepens = || {
                removal.new.iter().any(|&(corners, _)| is_steep(corners))
                    && !removal
                        .old
                        .iter()
                        .filter_map(|&face| draft.face(face))
                        .any(|face| is_steep(face.corners))
            };
            if error > tolerance + THINNEST || removal.new.is_empty() || steepens() {
                return true;
            }
            removal
                .new
                .iter()
                .flat_map(|(corners, _)| corners)
                .for_each(|&at| resting[at as usize] = true);
            let first = draft.next_face();
            removal.apply(&mut draft);
            drift.extend((first..draft.next_face()).map(|face| (face, error)));
            false
        });
        if left.len() == before {
            break;
        }
    }
    if drift.is_empty() {
        return refuse("nothing to simplify: every vertex is needed at this tolerance");
    }
    let left = what_is_left(mesh, &draft, selection);
    draft.finish(left)
}

/// The selected vertices but, of faces, only those that no other face has.
fn inner_vertices(mesh: &Walkmesh, selection: &Selection) -> Vec<u32> {
    let mut vertices = selection.vertices(mesh);
    if let Selection::Faces(faces) = selection {
        let others = (0..mesh.face_count()).filter(|face| !faces.contains(face));
        others
            .flat_map(|face| mesh.face(face).corners)
            .for_each(|corner| _ = vertices.remove(&corner));
    }
    Vec::from_iter(vertices)
}

fn what_is_left(mesh: &Walkmesh, draft: &Draft, selection: &Selection) -> Selection {
    let mut left = selection.clone();
    if matches!(left, Selection::Faces(_)) && !left.is_empty() {
        left.add(&draft.faces_since(mesh.face_count()));
    }
    left
}

fn plan(draft: &Draft, vertex: u32) -> Result<Removal, &'static str> {
    const TANGLED: &str = "cannot dissolve this vertex: its faces do not make one simple fan";
    let fan = Vec::from_iter(draft.round(vertex));
    let rims = chains(fan.iter().map(|&(_, [_, b, c])| [b, c]));
    let [rim] = &rims[..] else {
        return Err(TANGLED);
    };
    let is_closed = rim.first() == rim.last();
    let distinct = BTreeSet::from_iter(rim.iter().copied());
    if rim.len() != fan.len() + 1
        || distinct.len() + usize::from(is_closed) != rim.len()
        || distinct.contains(&vertex)
        || is_closed && fan.len() < 3
    {
        return Err(TANGLED);
    }
    // The rim in stretches of one material, each of which is filled on its own.
    let mut stretches = Vec::<(u32, Vec<u32>)>::new();
    for step in rim.windows(2) {
        let (face, _) = draft.along(vertex, step[0]).next().ok_or(TANGLED)?;
        match stretches.last_mut() {
            Some((material, ring)) if *material == draft.material(face) => ring.push(step[1]),
            _ => stretches.push((draft.material(face), step.to_vec())),
        }
    }
    if is_closed && stretches[0].0 == stretches[stretches.len() - 1].0 {
        let (_, mut last) = stretches.pop().ok_or(TANGLED)?;
        last.pop();
        match stretches.first_mut() {
            Some((_, first)) => _ = first.splice(..0, last),
            None => stretches.push((draft.material(fan[0].0), last)),
        }
    }
    if stretches.len() > 1 + usize::from(is_closed) {
        return Err("cannot dissolve this vertex: it is a corner between materials");
    }
    let has_border = !is_closed || stretches.len() == 2;
    let (point, room) = (draft.at(vertex), |side: [u32; 2]| {
        draft.transitions.get(&side)
    });
    let up: Vec3 = fan
        .iter()
        .map(|&(_, corners)| cross(draft.triangle(corners)))
        .sum();
    let mut removal = Removal {
        old: fan.iter().map(|&(face, _)| face).collect(),
        new: Vec::new(),
        heirs: Vec::new(),
        sideways: 0.0,
        lift: 0.0,
    };
    for (material, ring) in &stretches {
        let (first, last) = (ring[0], ring[ring.len() - 1]);
        let spokes = if has_border {
            &ring[1..ring.len() - 1]
        } else {
            ring
        };
        if spokes
            .iter()
            .any(|&end| room([vertex, end]).or(room([end, vertex])).is_some())
            || has_border && room([last, vertex]) != room([vertex, first])
        {
            return Err("cannot dissolve this vertex: a room transition ends at it");
        }
        if has_border {
            if ring.len() > 2 && draft.has_edge(last, first) {
                return Err("cannot dissolve this vertex: its neighbours are already joined");
            }
            removal.heirs.push([[last, vertex], [last, first]]);
            removal.sideways =
                nearest_on_segment([draft.at(first), draft.at(last)], point).distance(point);
        }
        let triangles = triangulate(&draft.vertices, ring, up, &|a, b| draft.has_edge(a, b))
            .ok_or("cannot dissolve this vertex: the faces that are left would overlap")?;
        removal
            .new
            .extend(triangles.into_iter().map(|corners| (corners, *material)));
    }
    let flips = |corners: [u32; 3]| is_flipped(draft.triangle(corners));
    if removal.new.iter().any(|&(corners, _)| flips(corners))
        && !fan.iter().any(|&(_, corners)| flips(corners))
    {
        return Err("cannot dissolve this vertex: a face would be left facing down");
    }
    let gaps = removal
        .new
        .iter()
        .map(|&(corners, _)| nearest_on_triangle(draft.triangle(corners), point).distance(point));
    removal.lift = gaps.reduce(f32::min).unwrap_or(0.0);
    Ok(removal)
}

impl Removal {
    fn apply(self, draft: &mut Draft) {
        self.old.into_iter().for_each(|face| _ = draft.remove(face));
        for [old, new @ [from, to]] in self.heirs {
            draft.pass_on(old, new);
            // Cutting off a lone face hands its outer sides to the face behind it.
            for (face, apex) in Vec::from_iter(draft.along(from, to)) {
                draft.replace(face, [from, to, apex]);
            }
        }
        self.new
            .into_iter()
            .for_each(|(corners, material)| _ = draft.add(corners, material));
    }
}
