//! The interface's typefaces, Inter and JetBrains Mono. Their licences are beside them.

/// Weight 400, as OpenType.
pub const REGULAR: &[u8] = include_bytes!("Inter-Regular.otf");
/// Weight 500, as OpenType.
pub const MEDIUM: &[u8] = include_bytes!("Inter-Medium.otf");
/// Weight 600, as OpenType.
pub const SEMIBOLD: &[u8] = include_bytes!("Inter-SemiBold.otf");
/// The fixed-width face for code, as TrueType. It is cut down to Latin, and has no ligatures.
pub const CODE: &[u8] = include_bytes!("JetBrainsMono-Regular.ttf");
