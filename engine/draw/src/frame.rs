//! Everything that one picture of the window needs.

use glam::UVec2;
use maquette_geom::{Color, Rect, Viewpoint};
use serde::{Deserialize, Serialize};

use crate::{Clipped, Damage, DisplayList, Fonts, RenderScene};

/// One picture of the window.
pub struct Frame<'a> {
    /// In physical pixels.
    pub size: UVec2,
    /// Back to front. It covers the whole window.
    pub list: &'a [Clipped],
    /// Where `list` differs from that of the previous frame. The renderer works out for itself
    /// what has changed inside the views.
    pub damage: &'a Damage,
    /// The scenes that the list's [`View`](crate::Primitive::View)s show.
    pub views: Vec<SceneView<'a>>,
    /// The fonts that shaped the text in `list`.
    pub fonts: &'a Fonts,
}

/// Room for the part of a frame that one window shows.
#[derive(Default)]
pub struct Crop {
    list: DisplayList,
    damage: Damage,
}

impl Crop {
    /// What lies in `area` of a frame, as a frame of its own.
    pub fn of<'a>(&'a mut self, frame: &Frame<'a>, area: Rect) -> Frame<'a> {
        let moved = |rect: Rect| rect.intersection(area).translated(-area.min);
        let inside = frame.list.iter().filter(|item| item.clip.intersects(area));
        self.list.clear();
        self.list.extend(inside.map(|item| Clipped {
            clip: moved(item.clip),
            primitive: item.primitive.clone().translated(-area.min),
        }));
        self.damage.clear();
        frame
            .damage
            .rects()
            .iter()
            .for_each(|&rect| self.damage.add(moved(rect)));
        let views = frame
            .views
            .iter()
            .filter(|view| view.viewpoint.rect().intersects(area));
        let views = views.map(|view| SceneView {
            viewpoint: (view.viewpoint).moved_to(view.viewpoint.rect().min - area.min),
            ..*view
        });
        Frame {
            size: area.size().as_uvec2(),
            list: &self.list,
            damage: &self.damage,
            views: views.collect(),
            fonts: frame.fonts,
        }
    }
}

/// Names a viewport from one frame to the next, so that its picture can be kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ViewId(pub u32);

/// A render scene seen through a camera.
#[derive(Clone, Copy)]
pub struct SceneView<'a> {
    /// It stays the same from frame to frame, so that the picture can be kept.
    pub id: ViewId,
    /// Its rectangle is whole pixels.
    pub viewpoint: Viewpoint,
    /// What there is to see.
    pub render_scene: &'a RenderScene,
    /// The colour behind it all.
    pub background: Color,
    /// The grid, if one is shown.
    pub grid: Option<Grid>,
    /// Whether the picture may be drawn in a hurry.
    pub motion: Motion,
    /// How meshes are drawn.
    pub shading: Shading,
    /// Whether meshes have their edges drawn over them.
    pub edges: bool,
}

/// How meshes are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shading {
    /// Only their edges, with nothing hidden.
    Wireframe,
    /// Without textures or vertex colours.
    Solid,
    /// Lit, with their textures.
    Textured,
    /// With a chequer that shows their texture coordinates.
    Coordinates,
    /// White and matte, so that only the light on them shows.
    Light,
    /// With a chequer that shows the texels of their baked light.
    Texels,
}

impl Shading {
    /// Whether the lights of a scene shine on its meshes.
    pub fn shows_lights(self) -> bool {
        matches!(self, Self::Textured | Self::Light)
    }
}

/// Lines on the XY plane, or on the plane that an orthographic side view faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Metres between lines. Lines are left out where they would crowd together.
    pub step: f32,
    /// In physical pixels.
    pub line_width: f32,
    /// The colour of its lines.
    pub color: Color,
    /// The colours of the X, Y and Z axes.
    pub axes: [Color; 3],
}

/// Whether a view is about to change again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// The picture must be exactly that of a full redraw at the best quality.
    Still,
    /// A slow adapter may draw rough edges. The next still frame mends them.
    Moving,
}
