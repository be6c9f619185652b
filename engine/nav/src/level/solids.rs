//! Cutting the ground away around solid objects. The walkmeshes themselves stay as they are.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2};
use maquette_geom::Aabb;
use maquette_scene::{Face, Graph, Slot, Value, Walkmesh};

use super::ground::Ground;
use crate::{
    Element, Selection, Settings,
    edit::draft::{Draft, sides},
    triangle::centre,
};

/// A vertex this near an obstacle's outline is on it, in metres.
const ON_THE_LINE: f32 = 2e-3;

/// Where a walker's middle cannot be, because of one object.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// Convex, and anticlockwise from above.
    pub outline: [Vec2; 8],
    /// The height of the object's underside.
    pub foot: f32,
    /// Ground between these heights is blocked.
    heights: [f32; 2],
}

impl Obstacle {
    /// The flag by which an entity says that it is in the way. Its class gives the default.
    pub const FIELD: &str = "is_solid";

    /// That of an entity, if it is solid: its box, widened by the usual walker's radius.
    pub(super) fn of(graph: &Graph, slot: Slot) -> Option<Self> {
        let placed = &graph[slot];
        let says = placed
            .node
            .class_value(Self::FIELD)
            .or_else(|| placed.node.fields.get(Self::FIELD).cloned());
        if says != Some(Value::Bool(true)) {
            return None;
        }
        let Settings {
            radius,
            height,
            climb,
            ..
        } = Settings::default();
        let world_from_box =
            Affine3A::from_rotation_z(placed.world_from_node.x_axis.xy().to_angle());
        let Aabb { min, max } = graph.extent(slot, world_from_box.inverse());
        // The corners are cut off as closely as an octagon can hold a circle.
        let (far, near) = (radius, radius * (2_f32.sqrt() - 1.0));
        let corners = [
            vec2(max.x + far, max.y + near),
            vec2(max.x + near, max.y + far),
            vec2(min.x - near, max.y + far),
            vec2(min.x - far, max.y + near),
            vec2(min.x - far, min.y - near),
            vec2(min.x - near, min.y - far),
            vec2(max.x + near, min.y - far),
            vec2(max.x + far, min.y - near),
        ];
        let outline =
            corners.map(|corner| world_from_box.transform_point3(corner.extend(0.0)).xy());
        (min.is_finite() && max.is_finite()).then_some(Self {
            outline,
            foot: min.z,
            heights: [min.z - height, (max.z - climb).max(min.z + climb)],
        })
    }

    fn bounds(&self) -> Aabb {
        Aabb::from_points(
            self.outline
                .iter()
                .flat_map(|corner| self.heights.map(|height| corner.extend(height))),
        )
    }

    /// How far a point is inside the line of one side.
    fn depth(&self, side: usize, at: Vec3) -> f32 {
        let (from, to) = (
            self.outline[side],
            self.outline[(side + 1) % self.outline.len()],
        );
        (to - from).normalize_or_zero().perp_dot(at.xy() - from)
    }

    fn may_touch(&self, triangle: [Vec3; 3]) -> bool {
        (0..self.outline.len()).all(|side| {
            triangle
                .iter()
                .any(|&at| self.depth(side, at) > ON_THE_LINE)
        })
    }

    fn blocks(&self, at: Vec3) -> bool {
        (self.heights[0]..=self.heights[1]).contains(&at.z)
            && (0..self.outline.len()).all(|side| self.depth(side, at) > 0.0)
    }
}

impl Ground {
    /// The same ground with holes for some obstacles.
    pub(super) fn without(&self, obstacles: &[Obstacle]) -> Self {
        // Each face's material is the cell that it is a piece of.
        let faces = (0..).zip(&self.cells).map(|(material, cell)| Face {
            corners: cell.pivots,
            material,
            transitions: [None; 3],
        });
        let whole = Walkmesh::new(
            &Vec::from_iter(self.pivots.iter().map(|pivot| pivot.at)),
            &Vec::from_iter(faces),
        );
        let whole = whole.expect("the ground is a valid mesh");
        let mut cutter = Cutter {
            draft: Draft::new(&whole),
            pieces: (0..whole.face_count()).map(|cell| vec![cell]).collect(),
        };
        for obstacle in obstacles {
            let (bounds, mut cells) = (obstacle.bounds(), Vec::new());
            self.bvh.query(
                |other| !bounds.intersection(other).is_empty(),
                |cell| cells.push(cell),
            );
            cells.sort_unstable();
            cutter.cut(obstacle, &cells);
        }
        let (mesh, _) = cutter
            .draft
            .finish(Selection::none(Element::Face))
            .expect("new vertices lie between old ones");
        Self::default().laid_out(&mesh, |material| self.cells[material as usize].source)
    }
}

struct Cutter<'a> {
    draft: Draft<'a>,
    /// The faces that each cell has become.
    pieces: Vec<Vec<u32>>,
}

impl Cutter<'_> {
    /// Splits the faces of some cells along each side of an obstacle, and removes those that are then inside it.
    fn cut(&mut self, obstacle: &Obstacle, cells: &[u32]) {
        for side in 0..obstacle.outline.len() {
            let mut pending = self.faces_of(cells);
            while let Some(index) = pending.pop() {
                let touching = self
                    .draft
                    .face(index)
                    .filter(|face| obstacle.may_touch(self.draft.triangle(face.corners)));
                let depths =
                    |ends: [u32; 2]| ends.map(|end| obstacle.depth(side, self.draft.at(end)));
                let crosses = |ends: &[u32; 2]| {
                    depths(*ends).iter().all(|depth| depth.abs() > ON_THE_LINE)
                        && depths(*ends).iter().product::<f32>() < 0.0
                };
                let Some(ends) =
                    touching.and_then(|face| sides(face.corners).into_iter().find(crosses))
                else {
                    continue;
                };
                let ([from, to], first_new) = (depths(ends), self.draft.next_face());
                let middle = self.draft.add_vertex(
                    self.draft
                        .at(ends[0])
                        .lerp(self.draft.at(ends[1]), from / (from - to)),
                );
                self.draft.split_edge(ends, middle);
                pending.push(index);
                for new in first_new..self.draft.next_face() {
                    let cell = self.draft.material(new);
                    self.pieces[cell as usize].push(new);
                    pending.extend(cells.binary_search(&cell).is_ok().then_some(new));
                }
            }
        }
        for index in self.faces_of(cells) {
            if self
                .draft
                .face(index)
                .is_some_and(|face| obstacle.blocks(centre(self.draft.triangle(face.corners))))
            {
                self.draft.remove(index);
            }
        }
    }

    fn faces_of(&self, cells: &[u32]) -> Vec<u32> {
        cells
            .iter()
            .flat_map(|&cell| &self.pieces[cell as usize])
            .copied()
            .collect()
    }
}
