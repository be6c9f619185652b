//! What tools may look at.

use glam::{Vec2, Vec3};
use maquette_geom::{Color, Ray, Viewpoint};
use maquette_scene::{Address, Drawable, Hit, Slot};
use maquette_ui::{CanvasColors, Theme};

use crate::{
    ground::Ground,
    hooks::ViewportHook,
    objects::{outline_of, wearer_of},
    outline::TreeView,
    tab::Tab,
    tools::{Handle, HandleId, Tool},
};

/// A document through its camera.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub tab: &'a Tab,
    pub viewpoint: Viewpoint,
    pub style: &'a ViewportStyle,
    pub shows_other_markers: bool,
}

/// The theme's canvas tokens, with lengths in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewportStyle {
    pub scale: f32,
    pub background: Color,
    pub grid: Color,
    pub selection: Color,
    pub hover: Color,
    pub origin: Color,
    pub anchor: Color,
    pub hand_target: Color,
    pub twist: Color,
    pub preview_background: Color,
    pub handle_fill: Color,
    pub text: Color,
    pub axes: [Color; 3],
    pub handle_radius: f32,
    pub hit_radius: f32,
    pub line_width: f32,
    pub gizmo_size: f32,
}

impl ViewportStyle {
    pub fn new(theme: &Theme, colors: &CanvasColors, scale: f32) -> Self {
        let sizes = &theme.canvas.sizes;
        Self {
            scale,
            background: colors.background,
            grid: colors.grid,
            selection: colors.selection,
            hover: colors.hover,
            origin: colors.origin,
            anchor: colors.anchor,
            hand_target: colors.hand_target,
            twist: colors.twist,
            preview_background: theme.colors.preview_background,
            handle_fill: colors.handle,
            text: theme.colors.text,
            axes: [colors.x, colors.y, colors.z],
            handle_radius: sizes.handle_radius * scale,
            hit_radius: sizes.hit_radius * scale,
            line_width: sizes.line_width * scale,
            gizmo_size: sizes.gizmo * scale,
        }
    }

    /// Converts logical pixels to physical ones.
    pub fn px(&self, logical: f32) -> f32 {
        logical * self.scale
    }
}

impl View<'_> {
    pub fn tool(&self) -> &'static dyn Tool {
        let tab = self.tab;
        (tab.preview.as_ref().map(|preview| preview.tool()))
            .or_else(|| self.hooks().find_map(|hook| hook.tool(tab)))
            .unwrap_or_else(|| tab.tooling.mode.tool(&tab.tooling))
    }

    pub(crate) fn hooks(&self) -> impl Iterator<Item = &'static dyn ViewportHook> + use<> {
        self.tab.registry.viewport_hooks.iter().copied()
    }

    /// Whether a right click opens a menu.
    pub fn has_menu(&self) -> bool {
        self.tab.preview.is_none() && !self.tab.tooling.mode.is_flat()
    }

    pub fn handles(&self) -> Vec<Handle> {
        let mut handles = Vec::new();
        self.hooks()
            .for_each(|hook| hook.handles(self, &mut handles));
        self.tool().handles(self, &mut handles);
        handles
    }

    pub fn shows_everything(&self) -> bool {
        let (rect, seen) = (
            self.viewpoint.rect(),
            self.viewpoint.project_aabb(self.tab.graph().bounds()),
        );
        rect.contains(seen.min) && rect.contains(seen.max)
    }

    pub fn handle_at(&self, pixel: Vec2) -> Option<HandleId> {
        Handle::under(&self.handles(), self.style, pixel).map(|handle| handle.id)
    }

    pub fn surface_at(&self, pixel: Vec2) -> Option<Vec3> {
        self.hits(pixel).first().map(|hit| hit.point)
    }

    /// Half way through the mesh under a pixel.
    pub fn inside_at(&self, pixel: Vec2) -> Option<Vec3> {
        let front = *self.hits(pixel).first()?;
        let Some(Drawable::Mesh {
            mesh,
            world_from_local,
            ..
        }) = &self.tab.graph()[front.slot].drawable
        else {
            return Some(front.point);
        };
        let direction = self.viewpoint.ray(pixel).direction;
        let onward = Ray {
            origin: front.point + direction * self.viewpoint.pixel_size(front.point),
            direction,
        };
        let back = mesh.hit(onward.transformed(world_from_local.inverse()));
        Some(back.map_or(front.point, |distance| {
            front.point.midpoint(onward.at(distance))
        }))
    }

    /// What a click could select, from front to back, and where it meets the first.
    pub fn selectable_at(&self, pixel: Vec2) -> (Vec<Address>, Option<Vec3>) {
        let graph = self.tab.graph();
        let mut hits = self.hits(pixel);
        // A tile layer lies under everything, so a drag from it must box and not move it.
        hits.retain(|hit| !graph[hit.slot].locked && graph[hit.slot].node.tiles().is_none());
        let mut addresses = Vec::new();
        for hit in &hits {
            for address in self
                .choices_for(hit)
                .map(|slot| graph[slot].address.clone())
            {
                if !addresses.contains(&address) {
                    addresses.push(address);
                }
            }
        }
        (addresses, hits.first().map(|hit| hit.point))
    }

    /// Whether any of these nodes is selected, or is under one that is. It need not be the front
    /// one: what a click went through to must be draggable from the same spot.
    pub fn holds_any(&self, addresses: &[Address]) -> bool {
        let graph = self.tab.graph();
        let lineages = (addresses.iter().filter_map(|address| graph.find(address)))
            .flat_map(|slot| graph.ancestors(slot).chain([slot]));
        lineages
            .into_iter()
            .any(|slot| self.tab.selection().contains(&graph[slot].address))
    }

    /// The nearest thing under a pixel, or else the point there that is as deep as the target.
    pub fn point_at(&self, pixel: Vec2) -> Vec3 {
        let at_target_depth = || {
            self.viewpoint
                .unproject(pixel, self.viewpoint.camera().target)
        };
        self.surface_at(pixel).unwrap_or_else(at_target_depth)
    }

    /// Moves a point of the scenery that is under a pixel onto the walkmesh, if there is one.
    pub fn standing_place(&self, pixel: Vec2, point: Vec3) -> Vec3 {
        let ground = self.tab.state::<Ground>().known();
        let place = ground.and_then(|ground| ground.aimed_at(self.viewpoint.ray(pixel), point));
        place.map_or(point, |place| place.point)
    }

    /// Where something added at a pixel goes: on the surface there, or else on the ground.
    pub fn landing_at(&self, pixel: Vec2) -> Vec3 {
        let (ray, camera) = (self.viewpoint.ray(pixel), self.viewpoint.camera());
        let ground = ray
            .hit_plane(Vec3::ZERO, Vec3::Z)
            .map(|distance| ray.at(distance).with_z(0.0));
        let ground = ground.filter(|point| point.distance(camera.target) < camera.distance * 20.0);
        let is_flat = |hit: &Hit| {
            matches!(
                self.tab.graph()[hit.slot].drawable,
                Some(Drawable::Path { .. } | Drawable::Sprites { .. })
            )
        };
        let surface = self
            .hits(pixel)
            .into_iter()
            .find(|hit| !is_flat(hit))
            .map(|hit| hit.point);
        let point = surface
            .or(ground)
            .unwrap_or_else(|| self.viewpoint.unproject(pixel, camera.target));
        let tooling = &self.tab.tooling;
        if tooling.snap && tooling.snap_to.is_none() {
            point
                .map(|metres| tooling.grid.snap(metres))
                .with_z(point.z)
        } else {
            point
        }
    }

    /// What clicks on one mesh or shape select, in turn. The first takes the whole of an instance or
    /// of a skinned figure, except in the Character workspace, where it takes a joint or a part.
    fn choices_for(&self, hit: &Hit) -> impl Iterator<Item = Slot> {
        let graph = self.tab.graph();
        let part = &graph[hit.slot];
        let outermost = graph
            .find(&part.address.outermost().into())
            .map(|slot| wearer_of(graph, slot));
        let first = match self.tab.outline.view() {
            TreeView::Parts => None,
            TreeView::Joints => {
                let mut in_file = graph
                    .ancestors(hit.slot)
                    .take_while(|&above| graph[above].address.holder() == part.address.holder());
                let carrier = in_file.find(|&above| graph[above].node.joint().is_some());
                graph
                    .bone_at(hit.slot, hit.point)
                    .or(carrier.filter(|&joint| !graph[joint].locked))
                    .or(outermost)
            }
            TreeView::All if part.address.own().is_some() && part.is_skinned() => {
                let bone = graph
                    .bones(hit.slot)
                    .iter()
                    .find_map(|bone| graph.find(bone));
                let above_bone = Vec::from_iter(
                    bone.into_iter()
                        .flat_map(|bone| [bone].into_iter().chain(graph.ancestors(bone)))
                        .filter(|&slot| slot != Slot::ROOT),
                );
                graph
                    .ancestors(hit.slot)
                    .find(|above| above_bone.contains(above))
                    .or(above_bone.last().copied())
            }
            TreeView::All
                if part.address.own().is_some()
                    && part
                        .parent
                        .is_some_and(|above| outline_of(graph, above) == Some(hit.slot)) =>
            {
                part.parent
            }
            TreeView::All => outermost,
        };
        first.into_iter().chain([hit.slot])
    }

    fn hits(&self, pixel: Vec2) -> Vec<Hit> {
        self.tab
            .graph()
            .pick(&self.viewpoint, pixel, self.style.hit_radius * 0.5)
    }
}
