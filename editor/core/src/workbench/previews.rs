//! Views of a document in use. They read it and never change it.

use maquette_draw::RenderScene;
use maquette_scene::Graph;

use crate::features::{puzzle::preview::Play, rig::preview::ClipPlayer, walkmesh::preview::Walk};

/// What a viewport can show in place of its document. An edit ends it.
pub enum Preview {
    Clip(Box<ClipPlayer>),
    Play(Box<Play>),
    Walk(Box<Walk>),
}

impl Preview {
    pub fn graph(&self) -> &Graph {
        match self {
            Self::Clip(player) => player.graph(),
            Self::Play(play) => play.graph(),
            Self::Walk(walk) => walk.graph(),
        }
    }

    pub fn render_scene(&self) -> &RenderScene {
        match self {
            Self::Clip(player) => player.render_scene(),
            Self::Play(play) => play.render_scene(),
            Self::Walk(walk) => walk.render_scene(),
        }
    }
}
