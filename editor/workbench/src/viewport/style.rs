//! The colours and sizes of what is drawn in a viewport.

use maquette_geom::Color;
use maquette_ui::{CanvasColors, Theme};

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
