//! What is wrong with a level's walkmeshes.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use maquette_scene::{Address, NodeId};
use rustc_hash::FxHashMap;

use super::{Fix, Level, Part, PartSide, Place, fix::Remedy, ground::CRACK, locate::SUNKEN};
use crate::{
    Selection, Side, Topology,
    seam::{self, Seam, Stitches},
    triangle::{centre, is_degenerate, is_flipped, is_steep},
};

/// All the elements of one mesh that are wrong in one way.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// It never changes, so scripts may match on it.
    pub code: &'static str,
    /// What is wrong, in words for the designer.
    pub message: String,
    /// The node that holds the mesh.
    pub mesh: Address,
    /// The elements to select.
    pub elements: Selection,
    /// Where the first of them is, in the world.
    pub place: Vec3,
    /// The edit that mends it, if there is one.
    pub fix: Option<Fix>,
}

/// A creature, a waypoint or an entry point that is not on a walkable face.
#[derive(Clone, Debug, PartialEq)]
pub struct Stray {
    /// The node to select.
    pub entity: Address,
    /// What is wrong, in words for the designer.
    pub message: String,
    /// Where it is now, in the world.
    pub place: Vec3,
    /// Where to put it.
    pub nearest: Place,
}

impl Stray {
    /// A name for the problem that scripts can rely on.
    pub const CODE: &str = "off_walkmesh";
}

impl Level {
    /// Runs every check on the meshes.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for part in &self.parts {
            let unsound = self.check_faces(part, &mut faults);
            self.check_edges(part, &unsound, &mut faults);
        }
        self.check_gaps(&mut faults);
        self.check_islands(&mut faults);
        self.check_transitions(&mut faults);
        faults
    }

    /// Those that have no walkable face within 0.5 m over or under them. A level with nothing
    /// walkable has none.
    pub fn strays(&self) -> Vec<Stray> {
        let strays = self.standers.iter().filter_map(|stander| {
            let at = stander.at;
            if !self.in_column(at, at.z - SUNKEN, at.z + SUNKEN).is_empty() {
                return None;
            }
            let nearest = self.locate(at)?;
            let offset = nearest.point - at;
            (offset.truncate().length() > 1e-3 || offset.z.abs() > SUNKEN).then(|| Stray {
                entity: stander.address.clone(),
                message: format!(
                    "{} is {:.2} m off the walkmesh",
                    stander.name,
                    offset.length()
                ),
                place: at,
                nearest,
            })
        });
        strays.collect()
    }

    /// Returns the faces that would only confuse the checks of edges.
    fn check_faces(&self, part: &Part, faults: &mut Vec<Fault>) -> BTreeSet<u32> {
        let [mut degenerate, mut flipped, mut steep] = [const { BTreeSet::new() }; 3];
        let (mut seen, mut copies) = (FxHashMap::default(), Vec::new());
        seen.reserve(part.mesh.face_count() as usize);
        for (index, face) in (0..).zip(part.world.faces()) {
            let triangle = part.world.triangle(face);
            if is_degenerate(triangle) {
                degenerate.insert(index);
                continue;
            }
            // The two sides of a fence have the same corners in opposite order, and are not copies.
            let mut key = triangle.map(|at| (at + 0.0).to_array().map(f32::to_bits));
            let lowest = (0..3).min_by_key(|&corner| key[corner]).unwrap_or(0);
            key.rotate_left(lowest);
            let first = *seen.entry(key).or_insert(index);
            if first != index {
                copies.push([index, first]);
            } else if self.surfaces.is_walkable(face.material) {
                if is_flipped(triangle) {
                    flipped.insert(index);
                } else if is_steep(triangle) {
                    steep.insert(index);
                }
            }
        }
        let repeats = BTreeSet::from_iter(copies.iter().map(|&[copy, _]| copy));
        let mut report = |code, faces: &BTreeSet<u32>, words, fix| {
            faults.extend(self.fault(
                part,
                code,
                Selection::Faces(faces.clone()),
                words,
                Some(fix),
            ));
        };
        report(
            "degenerate_face",
            &degenerate,
            ["face has no area", "faces have no area"],
            ("Remove", Remedy::Collapse(degenerate.clone())),
        );
        report(
            "duplicate_face",
            &repeats,
            ["face repeats another", "faces repeat others"],
            ("Remove Copies", Remedy::Deduplicate(copies)),
        );
        report(
            "flipped_face",
            &flipped,
            ["walkable face points down", "walkable faces point down"],
            ("Flip Normals", Remedy::TurnOver(flipped.clone())),
        );
        report(
            "steep_face",
            &steep,
            ["walkable face is too steep", "walkable faces are too steep"],
            self.block(steep.clone()),
        );
        [degenerate, repeats, flipped]
            .into_iter()
            .flatten()
            .collect()
    }

    fn check_edges(&self, part: &Part, unsound: &BTreeSet<u32>, faults: &mut Vec<Fault>) {
        let world = &part.world;
        let topology = Topology::new(world);
        let is_sound = |side: &Side| !unsound.contains(&side.face());
        let is_walkable = |side: &Side| self.surfaces.is_walkable(world.face(side.face()).material);
        // Walls may stand on any edge. It is two floors on one side of it that a game cannot link.
        let tangled = topology.edges().filter(|&edge| {
let starts = topology.sides_along(edge).filter(|side| is_sound(side) && is_walkable(side));
let mut starts = starts.map(|side| side.ends(world)[0]);
            matches!([(); 3].map(|()| starts.next()), [Some(a), Some(b), c] if a == b || c.is_some())
        });
        let tangled = Selection::Edges(tangled.collect());
        let words = [
            "edge has more than one walkable face on the same side",
            "edges have more than one walkable face on the same side",
        ];
        faults.extend(self.fault(part, "non_manifold_edge", tangled, words, None));

        let open = Vec::from_iter(topology.open_sides().filter(is_sound));
        let seams = seam::find(world, &open, CRACK, &|a, b| {
            (is_walkable(&a) || is_walkable(&b)) && a.edge(world) != b.edge(world)
        });
        // A wall that only shares a floor's position is how walls are usually modelled.
        let matters = |seam: &Seam| seam.sides.iter().all(is_walkable) || seam.gap > 1e-3;
        let (junctions, cracks): (Vec<Seam>, Vec<Seam>) = seams
            .into_iter()
            .filter(matters)
            .partition(|seam| seam.is_staggered(world, CRACK));
        for (code, seams, words, title) in [
            (
                "t_junction",
                junctions,
                [
                    "edge meets another part-way along",
                    "edges meet others part-way along",
                ],
                "Split and Weld",
            ),
            (
                "crack",
                cracks,
                [
                    "edge lies along another but is not joined to it",
                    "edges lie along others but are not joined to them",
                ],
                "Weld",
            ),
        ] {
            let Some(first) = seams.first() else { continue };
            let edges = Selection::Edges(
                seams
                    .iter()
                    .flat_map(|seam| seam.sides)
                    .map(|side| side.edge(world))
                    .collect(),
            );
            let fix = (title, Remedy::Sew(Stitches::new(world, &seams, CRACK)));
            let fault = self.fault(part, code, edges, words, Some(fix));
            faults.extend(fault.map(|fault| Fault {
                place: first.place,
                ..fault
            }));
        }
    }

    /// Either mesh might be the one to move, so these have no fix.
    fn check_gaps(&self, faults: &mut Vec<Fault>) {
        let sides = self
            .ground
            .near_misses
            .iter()
            .map(|&[side, _]| (side, None));
        let words = [
            "edge stops just short of another walkmesh",
            "edges stop just short of another walkmesh",
        ];
        self.report_sides("crack", sides.collect(), words, None, faults);
    }

    fn check_islands(&self, faults: &mut Vec<Fault>) {
        let entry = self.entry_point();
        let reached = self.islands_reached_from(entry.map_or(0, |place| place.island));
        let from = if entry.is_some() {
            "the entry point"
        } else {
            "the largest island"
        };
        let faces_reached = reached
            .iter()
            .filter_map(|&index| self.islands().get(index))
            .flat_map(|island| &island.faces);
        let parts_reached = BTreeSet::from_iter(faces_reached.map(|id| id.part));
        let others = self
            .islands()
            .iter()
            .enumerate()
            .filter(|(index, _)| !reached.contains(index));
        // For each mesh, how many islands it has a share of, and their faces.
        let mut lost = BTreeMap::<usize, (usize, BTreeSet<u32>)>::new();
        for run in others.flat_map(|(_, island)| island.faces.chunk_by(|a, b| a.part == b.part)) {
            let (count, faces) = lost.entry(run[0].part).or_default();
            *count += 1;
            faces.extend(run.iter().map(|id| id.face));
        }
        for (part, (count, faces)) in lost {
            // A mesh that cannot be entered at all is a room that has yet to be joined, and blocking it would lose its floor.
            let is_entered = parts_reached.contains(&part);
            let part = &self.parts[part];
            let area: f32 = faces
                .iter()
                .map(|&face| crate::area(part.triangle(face)))
                .sum();
            let fix = is_entered.then(|| self.block(faces.clone()));
            let fault = self.fault(
                part,
                "unreachable_island",
                Selection::Faces(faces),
                ["", ""],
                fix,
            );
            let pieces = if count > 1 {
                format!(", in {count} islands,")
            } else {
                String::new()
            };
            let message = format!(
                "{area:.1} m² of {}{pieces} cannot be reached from {from}{}",
                self.name(part),
                if is_entered {
                    ""
                } else {
                    ". Join it to the rest, or add a link"
                }
            );
            faults.extend(
                fault
                    .filter(|_| area > 1e-6)
                    .map(|fault| Fault { message, ..fault }),
            );
        }
    }

    fn check_transitions(&self, faults: &mut Vec<Fault>) {
        let transition = |(part, side): PartSide| side.transition(&self.parts[part].mesh);
        let room = |(part, _): PartSide| self.parts[part].room;
        let doorways = self.doorways();
        let is_sound = |side: PartSide| {
            transition(side)
                .zip(doorways.get(&side))
                .is_some_and(|(to, rooms)| rooms.contains(&to))
        };
        let unanswered = self.crossings().filter(|&(here, there)| {
            room(here).is_some()
                && is_sound(here)
                && transition(here) == room(there)
                && !is_sound(there)
        });
        let unanswered = BTreeMap::from_iter(unanswered.map(|(here, there)| (there, room(here))));
        let mut stray = BTreeMap::new();
        for (index, part) in self.parts.iter().enumerate() {
            let sides = (0..part.mesh.face_count())
                .flat_map(Side::of_face)
                .map(|side| (index, side));
            // A transition to a room that is missing is a fault of the rooms, and is reported there.
            let marked = sides
                .filter(|&side| transition(side).is_some_and(|to| self.rooms.contains_key(&to)));
            stray.extend(
                marked
                    .filter(|side| !is_sound(*side) && !unanswered.contains_key(side))
                    .map(|side| (side, None)),
            );
        }
        let words = [
            "edge is entered from another room and does not lead back",
            "edges are entered from another room and do not lead back",
        ];
        self.report_sides(
            "one_way_transition",
            unanswered,
            words,
            Some("Link Back"),
            faults,
        );
        let words = [
            "edge leads to a room that is not across it",
            "edges lead to rooms that are not across them",
        ];
        self.report_sides("stray_transition", stray, words, Some("Clear"), faults);
    }

    /// The fix, if it has a title, gives each side the transition that goes with it.
    fn report_sides(
        &self,
        code: &'static str,
        sides: BTreeMap<PartSide, Option<NodeId>>,
        words: [&str; 2],
        title: Option<&'static str>,
        faults: &mut Vec<Fault>,
    ) {
        for run in Vec::from_iter(sides).chunk_by(|a, b| a.0.0 == b.0.0) {
            let part = &self.parts[run[0].0.0];
            let changes = Vec::from_iter(run.iter().map(|&((_, side), room)| (side, room)));
            let edges = Selection::Edges(
                changes
                    .iter()
                    .map(|(side, _)| side.edge(&part.mesh))
                    .collect(),
            );
            faults.extend(self.fault(
                part,
                code,
                edges,
                words,
                title.map(|title| (title, Remedy::Lead(changes))),
            ));
        }
    }

    /// There is none if there are no elements. `words` follow the count: for one, and for more.
    fn fault(
        &self,
        part: &Part,
        code: &'static str,
        elements: Selection,
        words: [&str; 2],
        fix: Option<(&'static str, Remedy)>,
    ) -> Option<Fault> {
        let place = match &elements {
            Selection::Vertices(set) => part.world.vertex(*set.first()?),
            Selection::Edges(set) => set.first()?.points(&part.world).iter().sum::<Vec3>() * 0.5,
            Selection::Faces(set) => centre(part.triangle(*set.first()?)),
        };
        let count = elements.len();
        Some(Fault {
            code,
            message: format!(
                "In {}, {count} {}",
                self.name(part),
                words[usize::from(count > 1)]
            ),
            mesh: part.address.clone(),
            elements,
            place,
            fix: fix.map(|(title, remedy)| Fix {
                title,
                remedy,
                checked: part.mesh.clone(),
            }),
        })
    }

    fn name(&self, part: &Part) -> String {
        let room = part.room.and_then(|room| self.rooms.get(&room));
        room.map_or_else(
            || "the walkmesh".to_owned(),
            |name| format!("the walkmesh of {name}"),
        )
    }

    fn block(&self, faces: BTreeSet<u32>) -> (&'static str, Remedy) {
        (
            "Make Unwalkable",
            Remedy::Paint(faces, self.surfaces.wall()),
        )
    }
}
