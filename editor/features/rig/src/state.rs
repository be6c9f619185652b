//! What a tab remembers while a character is being edited.

pub struct RigState {
    pub show_joints: bool,
    pub show_limits: bool,
    /// Whether a joint that is moved takes its rest pose along.
    pub moves_rest: bool,
    /// Whether a joint that gets another parent or rest pose stays where it was in every clip.
    pub keeps_motion: bool,
    /// The name of the clip that Play plays, if the tab has a clip of that name.
    pub chosen_clip: String,
}

impl Default for RigState {
    fn default() -> Self {
        Self {
            show_joints: true,
            show_limits: true,
            moves_rest: false,
            keeps_motion: true,
            chosen_clip: String::new(),
        }
    }
}
