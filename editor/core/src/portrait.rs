//! The inspector's small picture of the selected object.

use std::sync::Arc;

use glam::{Affine3A, UVec2};
use maquette_geom::{Aabb, Bitmap, Camera, Color};
use maquette_scene::{Address, Form};

use crate::{
    tab::{Tab, TabId},
    thumbnail::picture,
    workbench::Workbench,
};

const SIZE: UVec2 = UVec2::new(96, 72);
/// The parts of an object beyond this many are left out.
const MOST_PARTS: usize = 500;

#[derive(Default)]
pub struct Portrait {
    /// What was last asked for, at a revision of its graph.
    asked: Option<(TabId, Address, u64)>,
    shown: Option<(TabId, Address, Arc<Bitmap>)>,
    is_drawing: bool,
}

impl Portrait {
    /// It may be a step behind.
    pub fn of(&self, tab: &Tab) -> Option<&Arc<Bitmap>> {
        let (id, address, picture) = self.shown.as_ref()?;
        (*id == tab.id && tab.selection().active() == Some(address)).then_some(picture)
    }

    pub fn is_due(&self, tab: &Tab) -> bool {
        !self.is_drawing && !tab.is_revising() && self.asked != subject(tab)
    }
}

impl Workbench {
    pub fn draw_portrait(&mut self) {
        self.portrait.asked = self.tab().and_then(subject);
        let (Some(tab), Some((id, address, _))) = (self.tab(), self.portrait.asked.clone()) else {
            return;
        };
        let graph = tab.graph();
        let parts = tab
            .only_selected()
            .into_iter()
            .flat_map(|top| graph.subtree(top))
            .take(MOST_PARTS);
        let forms = Vec::from_iter(
            parts
                .filter(|&slot| graph[slot].visible)
                .flat_map(|slot| graph[slot].forms().cloned()),
        );
        self.portrait.is_drawing = true;
        self.jobs.background(move |_| {
            let drawn = Arc::new(draw(&forms));
            Box::new(move |bench| {
                bench.portrait.shown = Some((id, address, drawn));
                bench.portrait.is_drawing = false;
            })
        });
    }
}

fn subject(tab: &Tab) -> Option<(TabId, Address, u64)> {
    Some((
        tab.id,
        tab.selection().active()?.clone(),
        tab.graph().revision(),
    ))
}

fn draw(forms: &[Form]) -> Bitmap {
    let bounds: Aabb = forms
        .iter()
        .map(|form| form.bounds_in(Affine3A::IDENTITY))
        .collect();
    let mut camera = Camera::THREE_QUARTER;
    if !bounds.is_empty() {
        camera.frame(bounds.corners(), SIZE.as_vec2(), 0.95);
    }
    picture(forms.iter().collect(), camera, Color::TRANSPARENT, SIZE)
}
