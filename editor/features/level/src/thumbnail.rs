//! The inspector's small picture of the selected object.

use std::sync::Arc;

use glam::{Affine3A, UVec2};
use maquette_geom::{Aabb, Bitmap, Camera, Color};
use maquette_scene::{Address, Drawable};
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    error::CommandResult,
    jobs::{JobId, Jobs},
    tab::Tab,
    tab_file::TabId,
    thumbnail::picture,
};

const SIZE: UVec2 = UVec2::new(96, 72);
/// The parts of an object beyond this many are left out.
const MOST_PARTS: usize = 500;

#[derive(Default)]
pub struct InspectorThumbnail {
    /// The tab, the node and the graph revision that a thumbnail was last asked for.
    asked: Option<(TabId, Address, u64)>,
    shown: Option<(TabId, Address, Arc<Bitmap>)>,
    /// What was last drawn, and whose it is.
    drawn: Option<(TabId, Address, Vec<Drawable>)>,
    job: Option<JobId>,
}

impl InspectorThumbnail {
    /// The thumbnail of a tab's active node, which may be a step behind the document.
    pub fn of(&self, tab: &Tab) -> Option<&Arc<Bitmap>> {
        let (id, address, picture) = self.shown.as_ref()?;
        (*id == tab.id && tab.selection().active() == Some(address)).then_some(picture)
    }

    pub fn is_due(&self, jobs: &Jobs<Workbench>, tab: &Tab) -> bool {
        !jobs.is_running(self.job) && !tab.is_revising() && self.asked != thumbnail_key(tab)
    }
}

/// Draws the picture of the selected object on a worker.
#[derive(Debug, PartialEq)]
pub struct DrawInspectorThumbnail;

impl Command for DrawInspectorThumbnail {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let key = bench.tab().and_then(thumbnail_key);
        bench
            .state_mut::<InspectorThumbnail>()
            .asked
            .clone_from(&key);
        let (Some(tab), Some((id, address, _))) = (bench.tab(), key) else {
            return Ok(());
        };
        let graph = tab.graph();
        let parts = tab
            .only_selected()
            .into_iter()
            .flat_map(|top| graph.subtree(top))
            .take(MOST_PARTS);
        let drawables = Vec::from_iter(
            parts
                .filter(|&slot| graph[slot].visible)
                .flat_map(|slot| graph[slot].drawables().cloned()),
        );
        let last = bench.state_mut::<InspectorThumbnail>().drawn.replace((
            id,
            address.clone(),
            drawables.clone(),
        ));
        if last.is_some_and(|last| {
            (last.0, &last.1) == (id, &address) && has_only_moved(&last.2, &drawables)
        }) {
            return Ok(());
        }
        let job = bench.jobs.background(move |_| {
            let drawn = Arc::new(draw(&drawables));
            Box::new(move |bench| {
                bench.state_mut::<InspectorThumbnail>().shown = Some((id, address, drawn));
            })
        });
        bench.state_mut::<InspectorThumbnail>().job = Some(job);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

fn thumbnail_key(tab: &Tab) -> Option<(TabId, Address, u64)> {
    Some((
        tab.id,
        tab.selection().active()?.clone(),
        tab.graph().revision(),
    ))
}

/// Whether some meshes have all moved together, or not at all, which leaves their picture as it was.
fn has_only_moved(before: &[Drawable], now: &[Drawable]) -> bool {
    let mut shift = None;
    before.len() == now.len()
        && before.iter().zip(now).all(|pair| match pair {
            (
                Drawable::Mesh {
                    mesh,
                    world_from_local: from,
                    color,
                    texture,
                },
                Drawable::Mesh {
                    mesh: new_mesh,
                    world_from_local: to,
                    color: new_color,
                    texture: new_texture,
                },
            ) => {
                let own = to.translation - from.translation;
                Arc::ptr_eq(mesh, new_mesh)
                    && (from.matrix3, color, texture) == (to.matrix3, new_color, new_texture)
                    && shift.get_or_insert(own).abs_diff_eq(own, 1e-4)
            }
            _ => false,
        })
}

fn draw(drawables: &[Drawable]) -> Bitmap {
    let bounds: Aabb = drawables
        .iter()
        .map(|drawable| drawable.bounds_in(Affine3A::IDENTITY))
        .collect();
    let mut camera = Camera::THREE_QUARTER;
    if !bounds.is_empty() {
        camera.frame(bounds.corners(), SIZE.as_vec2(), 0.95);
    }
    picture(drawables.iter().collect(), camera, Color::TRANSPARENT, SIZE)
}
