//! What each kind of content adds to the editor.

pub mod kotor;
pub mod level;
pub mod props;
pub mod puzzle;
pub mod rig;
pub mod walkmesh;
