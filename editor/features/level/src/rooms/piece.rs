//! One room of a kit.

use crate::rooms::footprint::Footprint;
use maquette_scene::Document;
use maquette_scene::Drawable;
use maquette_scene::Linked;
use maquette_workbench::assets::listing::Asset;

#[derive(Debug)]
pub struct Piece {
    pub asset: Asset,
    pub file: Linked<Document>,
    pub footprint: Footprint,
    pub drawables: Vec<Drawable>,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
