//! The interface typeface, Inter. Its licence is in `LICENSE-Inter`.

pub const REGULAR: &[u8] = include_bytes!("Inter-Regular.otf");
pub const MEDIUM: &[u8] = include_bytes!("Inter-Medium.otf");
pub const SEMIBOLD: &[u8] = include_bytes!("Inter-SemiBold.otf");
