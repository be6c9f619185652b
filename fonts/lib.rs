//! The interface typeface, Inter. Its licence is in `LICENSE-Inter`.

/// Weight 400, as OpenType.
pub const REGULAR: &[u8] = include_bytes!("Inter-Regular.otf");
/// Weight 500, as OpenType.
pub const MEDIUM: &[u8] = include_bytes!("Inter-Medium.otf");
/// Weight 600, as OpenType.
pub const SEMIBOLD: &[u8] = include_bytes!("Inter-SemiBold.otf");
