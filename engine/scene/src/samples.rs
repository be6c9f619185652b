//! The paths by which the files that are built into the program are named.

use std::path::Path;

/// What a path starts with when it names a file that is built into the program.
pub const SAMPLE_PREFIX: &str = "sample:";

/// The `NAME` of `sample:NAME`.
pub fn sample_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(SAMPLE_PREFIX)
}
