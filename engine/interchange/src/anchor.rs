//! The words for an anchor's settings in other programs' files.

use maquette_scene::{Anchor, Hands, Role};

pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Grip => "grip",
        Role::Socket => "socket",
        Role::Effect => "effect",
        Role::Hook => "hook",
    }
}

pub fn hands_name(hands: Hands) -> &'static str {
    match hands {
        Hands::Both => "both",
        Hands::Left => "left",
        Hands::Right => "right",
    }
}

/// The role, hands and Z offset, as in `grip both 1`.
pub fn to_text(anchor: Anchor) -> String {
    let (role, hands) = (role_name(anchor.role), hands_name(anchor.hands));
    format!("{role} {hands} {}", anchor.z_offset)
}

pub fn from_text(text: &str) -> Option<Anchor> {
    let [role, hands, z_offset] = Vec::from_iter(text.split_whitespace())[..] else {
        return None;
    };
    let offsets = -Anchor::LARGEST_Z_OFFSET..=Anchor::LARGEST_Z_OFFSET;
    Some(Anchor {
        role: [Role::Grip, Role::Socket, Role::Effect, Role::Hook]
            .into_iter()
            .find(|&known| role_name(known) == role)?,
        hands: [Hands::Both, Hands::Left, Hands::Right]
            .into_iter()
            .find(|&known| hands_name(known) == hands)?,
        z_offset: z_offset.parse().ok().filter(|z| offsets.contains(z))?,
    })
}
