//! The tools that drag out a block on any surface.

use glam::{EulerRot, Mat3, Quat, Vec2, Vec3};
use maquette_geom::{Projection, Ray};
use maquette_model::Shape;
use maquette_scene::{Address, Drawable, Slot, Snap, Workspace};
use maquette_ui::Cursor;
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::{RollBack, revise},
    error::{Reason, require},
    tab::Tab,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    viewport::{overlay, painter::Painter, snapping},
};

use super::{AddBlock, BlockSettings};
use crate::geometry::mesh_of;

/// The least upward part of the normal of a surface that blocks stand upright on.
const LEVEL: f32 = 0.7;

/// What a tool draws.
#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    Box,
    Wall,
    Stairs,
    Arch,
}

/// The tool for the [`Block`] of this index. Tools are told apart by their types.
pub struct BlockTool<const BLOCK: usize>;

pub const BOX_TOOL: &dyn Tool = &BlockTool::<0>;
pub const WALL_TOOL: &dyn Tool = &BlockTool::<1>;
pub const STAIRS_TOOL: &dyn Tool = &BlockTool::<2>;
pub const ARCH_TOOL: &dyn Tool = &BlockTool::<3>;

impl Block {
    const ALL: [Self; 4] = [Self::Box, Self::Wall, Self::Stairs, Self::Arch];

    /// What the tab's tool draws, if it is one of these.
    pub fn of_tool(tab: &Tab) -> Option<Self> {
        let tools = [BOX_TOOL, WALL_TOOL, STAIRS_TOOL, ARCH_TOOL];
        Some(Self::ALL[tools.iter().position(|&tool| tool == tab.tooling.tool)?])
    }

    pub fn title(self) -> &'static str {
        ["Box", "Wall", "Stairs", "Arch"][self as usize]
    }

    pub fn can_cut(self) -> bool {
        matches!(self, Self::Box | Self::Arch)
    }
}

impl<const BLOCK: usize> Tool for BlockTool<BLOCK> {
    fn title(&self) -> &'static str {
        Block::ALL[BLOCK].title()
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Level
    }

    fn available(&self, tab: &Tab) -> Result<(), Reason> {
        require(
            self.is_offered_in(tab.tooling.workspace),
            "Blocks belong in a level",
        )
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        _: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let surface = Surface::under(
            view,
            press.at,
            view.tab.tooling.snap != press.modifiers.ctrl,
        );
        Some(Box::new(Drawing {
            block: Block::ALL[BLOCK],
            end: surface.start,
            surface,
            height: None,
            raising: None,
            size: None,
        }))
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        overlay::selection(view, painter);
        if let Some(surface) =
            pointer.map(|pointer| Surface::under(view, pointer, view.tab.tooling.snap))
        {
            snapping::paint(
                view,
                Snap::Surface {
                    point: surface.start,
                    normal: surface.normal,
                },
                painter,
            );
        }
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Drag", "Draw on any surface"),
            ("Click", "Select"),
            ("Tab", "Reshape"),
        ]
    }
}

/// The plane that a block is drawn on.
struct Surface {
    start: Vec3,
    normal: Vec3,
    /// The mesh that it is on, if that can be cut, with the distance through it.
    mesh: Option<(Address, f32)>,
    /// The terrain or the slope that it is on, which is only roughly a plane.
    uneven: Option<Slot>,
}

impl Surface {
    fn under(view: &View, pixel: Vec2, snaps: bool) -> Self {
        let (graph, ray, camera) = (
            view.tab.graph(),
            view.viewpoint.ray(pixel),
            view.viewpoint.camera(),
        );
        let is_side_on =
            camera.projection == Projection::Orthographic && camera.forward().z.abs() < 0.1;
        let is_scenery = |slot| graph[slot].node.class().is_none();
        let (point, normal) = match graph.cast(ray, &is_scenery) {
            Some(Snap::Surface { point, normal }) => (point, normal),
            _ if is_side_on => (
                view.viewpoint.unproject(pixel, camera.target),
                -camera.forward(),
            ),
            _ => {
                let ground = ray
                    .hit_plane(Vec3::ZERO, Vec3::Z)
                    .map(|distance| ray.at(distance).with_z(0.0));
                (ground.unwrap_or_else(|| view.landing_at(pixel)), Vec3::Z)
            }
        };
        let hit = graph
            .pick(&view.viewpoint, pixel, 0.0)
            .into_iter()
            .find(|hit| is_scenery(hit.slot));
        let is_sloped = (LEVEL..0.9999).contains(&normal.z);
        let uneven = hit
            .as_ref()
            .map(|hit| hit.slot)
            .filter(|&slot| is_sloped || normal.z > LEVEL && graph[slot].node.terrain().is_some());
        let placed = hit
            .map(|hit| &graph[hit.slot])
            .filter(|placed| !placed.locked && mesh_of(&placed.node).is_some());
        let normal = match normal.z.abs() > LEVEL {
            true => Vec3::Z * normal.z.signum(),
            false => normal
                .map(|part| if part.abs() < 1e-5 { 0.0 } else { part })
                .normalize(),
        };
        let mesh = placed.and_then(|placed| {
            let Some(Drawable::Mesh {
                mesh,
                world_from_local,
                ..
            }) = &placed.drawable
            else {
                return None;
            };
            const INSIDE: f32 = 1e-3;
            let onward = Ray {
                origin: point - normal * INSIDE,
                direction: -normal,
            };
            let through = mesh
                .hit(onward.transformed(world_from_local.inverse()))
                .unwrap_or(0.0);
            Some((placed.address.clone(), through + INSIDE))
        });
        let mut surface = Self {
            start: point,
            normal,
            mesh,
            uneven,
        };
        surface.start = view
            .landing_snap(pixel)
            .filter(|_| snaps)
            .map_or_else(|| surface.snapped(view, point, snaps), Snap::point);
        surface
    }

    /// Where a ray meets uneven ground, seen from above in the plane, or else the plane itself.
    fn point_along(&self, view: &View, ray: Ray) -> Option<Vec3> {
        let on_ground = self
            .ground_along(view, ray)
            .map(|point| point.with_z(self.start.z));
        on_ground.or_else(|| Some(ray.at(ray.hit_plane(self.start, self.normal)?)))
    }

    fn ground_along(&self, view: &View, ray: Ray) -> Option<Vec3> {
        let ground = self.uneven?;
        Some(view.tab.graph().cast(ray, &|slot| slot == ground)?.point())
    }

    /// How far uneven ground falls below the plane under a footprint, given by a corner and its two sides.
    fn fall_under(&self, view: &View, corner: Vec3, sides: [Vec3; 2]) -> f32 {
        const SAMPLES_PER_METRE: f32 = 4.0;
        let [across, along] = sides.map(|side| {
            let steps = (side.length() * SAMPLES_PER_METRE).ceil().clamp(1.0, 48.0);
            (0..=steps as u32).map(move |step| side * (step as f32 / steps))
        });
        let places =
            across.flat_map(|first| along.clone().map(move |second| corner + first + second));
        let ground = places.filter_map(|origin| {
            self.ground_along(
                view,
                Ray {
                    origin,
                    direction: Vec3::NEG_Z,
                },
            )
        });
        ground
            .map(|point| self.start.z - point.z)
            .fold(0.0, f32::max)
    }

    fn is_level(&self) -> bool {
        self.normal.z.abs() > LEVEL
    }

    /// Its two axes. On a wall the first is to the right and the second is up.
    fn axes(&self) -> [Vec3; 2] {
        let right = Vec3::Z.cross(self.normal).normalize_or(Vec3::X);
        [
            right,
            if self.is_level() {
                Vec3::Y
            } else {
                self.normal.cross(right)
            },
        ]
    }

    /// Moves a point within the plane to the grid, or else to round numbers.
    fn snapped(&self, view: &View, point: Vec3, snaps: bool) -> Vec3 {
        self.axes().into_iter().fold(point, |point, axis| {
            point - axis * point.dot(axis) + axis * snapped(view, point.dot(axis), snaps)
        })
    }
}

/// The gesture that draws a block.
struct Drawing {
    block: Block,
    surface: Surface,
    end: Vec3,
    /// How far it stands out from the surface, once Shift has set that.
    height: Option<f32>,
    /// While Shift is down, where the pointer was and what the height was when it went down.
    raising: Option<(Vec2, f32)>,
    /// The size of what was last added.
    size: Option<Vec3>,
}

impl Drawing {
    fn height(&self, settings: &BlockSettings) -> f32 {
        self.height.unwrap_or(match self.block {
            Block::Box | Block::Stairs => settings.height,
            Block::Wall | Block::Arch if self.surface.is_level() => settings.wall_height,
            Block::Wall | Block::Arch => settings.thickness,
        })
    }

    fn follow(&mut self, view: &View, input: &DragInput) -> Option<()> {
        let (normal, snaps) = (self.surface.normal, input.snaps(view));
        if input.modifiers.shift && self.size.is_some() {
            let height = self.height(view.tab.state());
            let (from, before) = *self.raising.get_or_insert((input.pointer, height));
            let metres = view.viewpoint.pixel_size(self.end);
            let on_screen = view.viewpoint.project(self.end + normal * metres)?
                - view.viewpoint.project(self.end)?;
            // Seen from straight above, up the screen is up.
            let on_screen = if on_screen.length() > 0.2 {
                on_screen
            } else {
                Vec2::NEG_Y
            };
            let travel =
                (input.pointer - from).dot(on_screen) / on_screen.length_squared() * metres;
            self.height = Some(snapped(view, before + travel, snaps).max(view.tab.units().nudge));
            return Some(());
        }
        // The pointer has left the corner, and letting go of Shift must not move that.
        if self.raising.is_some() {
            return Some(());
        }
        let (ray, feature) = (
            view.viewpoint.ray(input.pointer),
            view.tab.tooling.snap_to.filter(|_| snaps),
        );
        self.end =
            match feature.and_then(|feature| view.snap_past_selection(input.pointer, feature)) {
                Some(snap) => snap.point(),
                None => self.surface.snapped(
                    view,
                    self.surface.point_along(view, ray)?,
                    snaps && feature.is_none(),
                ),
            };
        Some(())
    }

    fn block(&self, view: &View, input: &DragInput) -> Option<AddBlock> {
        let (settings, surface): (&BlockSettings, _) = (view.tab.state(), &self.surface);
        let ([across, along], typed) = (surface.axes(), input.values().unwrap_or_default());
        let mut span =
            Vec2::from_array([across, along].map(|axis| (self.end - surface.start).dot(axis)));
        let mut height = self.height(settings);
        let is_line = self.block == Block::Wall && surface.is_level();
        if is_line {
            // Without the grid, a wall that is within two degrees of an axis is meant to be on it.
            if !input.snaps(view) && span.abs().min_element() < 0.035 * span.abs().max_element() {
                span *= Vec2::AXES[span.abs().max_position()];
            }
            span = typed
                .first()
                .map_or(span, |&length| span.normalize_or(Vec2::X) * length);
            height = typed.get(1).map_or(height, |height| height.abs());
        } else {
            (0..2)
                .zip(&typed)
                .for_each(|(axis, length)| span[axis] = length * span[axis].signum());
            height = typed.get(2).map_or(height, |height| height.abs());
        }
        let cut = surface
            .mesh
            .clone()
            .filter(|_| self.block.can_cut() && settings.cuts != input.copies);
        let reach = match &cut {
            Some(_) if self.height.is_some() || typed.len() > 2 => -height,
            Some((_, through)) => -through,
            None => height,
        };
        let forward = match self.block {
            _ if !surface.is_level() => -surface.normal,
            Block::Box => Vec3::Y,
            Block::Wall => span.try_normalize()?.perp().extend(0.0),
            Block::Stairs if span.x.abs() > span.y.abs() => Vec3::X * span.x.signum(),
            Block::Stairs => Vec3::Y * span.y.signum(),
            Block::Arch if span.x.abs() < span.y.abs() => Vec3::NEG_X,
            Block::Arch => Vec3::Y,
        };
        let up = if surface.is_level() { Vec3::Z } else { along };
        let world_from_block = Mat3::from_cols(forward.cross(up), forward, up);
        let mut diagonal = world_from_block.transpose()
            * (across * span.x + along * span.y + surface.normal * reach);
        if is_line || self.block == Block::Arch && diagonal.y.abs() < 1e-3 {
            diagonal.y = settings.thickness;
        }
        // On a slope its top stays at its height over the start, and its foot goes down to the lowest ground.
        let mut corner = surface.start + world_from_block * diagonal.min(Vec3::ZERO);
        let mut size = diagonal.abs();
        if cut.is_none() {
            let fall = surface.fall_under(
                view,
                corner,
                [0, 1].map(|axis| world_from_block.col(axis) * size[axis]),
            );
            (corner.z, size.z) = (corner.z - fall, size.z + fall);
        }
        let size = size.map(rounded);
        let (shape, name) = match self.block {
            Block::Box if cut.is_some() => (Shape::Box, "Opening"),
            Block::Arch if cut.is_some() => (Shape::Archway, ""),
            Block::Box => (Shape::Box, ""),
            Block::Wall => (Shape::Box, "Wall"),
            Block::Stairs => (
                Shape::Stairs(
                    ((size.z / settings.step - 1e-3).ceil() as u32).clamp(1, Shape::MOST_STEPS),
                ),
                "",
            ),
            Block::Arch => (Shape::Arch(settings.thickness), ""),
        };
        let (z, y, x) = Quat::from_mat3(&world_from_block).to_euler(EulerRot::ZYX);
        (size.min_element() >= 1e-3).then(|| AddBlock {
            shape,
            at: corner.map(rounded),
            size,
            rotation: Vec3::new(x, y, z)
                .map(|angle| (angle.to_degrees() * 1e4).round() / 1e4 + 0.0),
            name: name.to_owned(),
            cuts: cut.map(|(host, _)| host),
        })
    }
}

impl Gesture for Drawing {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        self.follow(view, input)?;
        let block = self.block(view, input);
        self.size = block.as_ref().map(|block| block.size);
        Some(block.map_or_else(|| RollBack.into(), revise))
    }

    fn paint(&self, view: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        let units = view.tab.units();
        Some(format!(
            "{} {}",
            self.size?
                .to_array()
                .map(|length| units.number(length))
                .join(" × "),
            units.symbol
        ))
    }

    fn hints(&self) -> &'static [Hint] {
        let all = &[
            ("Shift", "Set the height"),
            ("0–9", "Exact size"),
            ("Ctrl", "Invert snap"),
            ("D", "Cut through"),
        ];
        &all[..all.len() - usize::from(!self.block.can_cut() || self.surface.mesh.is_none())]
    }
}

fn snapped(view: &View, metres: f32, snaps: bool) -> f32 {
    let grain = if snaps {
        view.tab.tooling.grid.metres()
    } else {
        view.tab.units().nudge
    };
    (metres / grain).round() * grain
}

/// To a hundredth of a millimetre, which drops the noise of turning and of rays.
fn rounded(metres: f32) -> f32 {
    ((f64::from(metres) * 1e5).round() / 1e5) as f32 + 0.0
}
