//! Counts of the work that a frame took.

/// What one frame cost. Unlike times, these are the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Whether the picture may differ from the last one.
    pub drawn: bool,
    /// Whether a still view has parts that the next frames will draw more finely.
    pub is_unfinished: bool,
    /// Those of the views and of the display list together.
    pub draw_calls: u32,
    /// Of meshes, counting each instance.
    pub triangles: u64,
    /// Render scene slots that were sorted into draw calls.
    pub items_listed: u32,
    /// Everything sent to the GPU except glyphs, including each frame's lists of what to draw.
    pub uploaded_bytes: u64,
    /// The part of `uploaded_bytes` that stays there: paths, meshes and textures.
    pub geometry_bytes: u64,
    /// Render scene slots whose transform and colours were sent.
    pub instances_written: u32,
    /// Distinct paths that were cut into triangles.
    pub paths_tessellated: u32,
    /// Shadow maps of suns that were drawn again, in whole or in part.
    pub sun_shadow_maps: u32,
    /// Shadow maps of point lights and spots that were drawn again, in whole or in part.
    pub lamp_shadow_maps: u32,
    /// Pixels of the frame that were painted again.
    pub damaged_pixels: u64,
    /// Pixels of the views that were drawn again from their render scenes, rather than copied.
    pub scene_pixels: u64,
}
