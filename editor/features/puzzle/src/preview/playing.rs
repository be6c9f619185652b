//! Starting a game, keeping its player in view, and following its stairs.

use std::path::{Path, PathBuf};

use glam::Vec2;
use maquette_geom::Viewpoint;
use maquette_puzzle::{PieceKind, documents::levels};
use maquette_scene::{Address, Document, Graph, Ids, is_same_file, sample_name};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    error::{CommandError, CommandResult},
    files::paths::file_name,
    tab::Tab,
    tab_file::TabId,
    viewport::framing::snap_zoom,
};

use crate::{
    checks::stairs::{Destination, destination},
    preview::Play,
    state::active_level,
};

/// The fraction of the view's width and height within which the player moves without the camera
/// following.
const DEAD_ZONE: f32 = 0.6;

pub(super) fn start_play(bench: &mut Workbench) -> CommandResult {
    let (size, rect) = (bench.viewport_rect().size(), bench.viewport_rect());
    let tab = bench.active_tab()?;
    tab.stop_preview();
    let (top, file) = (
        &tab.graph()[active_level(tab)].address,
        tab.file.origin.path().map(Path::to_owned),
    );
    let (play, warnings) = Play::new(
        tab.registry,
        tab.document().clone(),
        file,
        top,
        None,
        tab.camera(),
    )
    .map_err(CommandError::Refused)?;
    show_play(tab, play, size);
    follow_player(tab, rect);
    warnings
        .into_iter()
        .take(3)
        .for_each(|warning| bench.toast(Severity::Warning, warning));
    Ok(())
}

/// Follows any stairs that the player has just entered. A file that is open in a tab is played as
/// it is in that tab.
pub(super) fn take_stairs(bench: &mut Workbench) {
    let Some((id, play)) = bench
        .tab()
        .and_then(|tab| Some((tab.id, current_play(tab)?)))
    else {
        return;
    };
    let Some(PieceKind::Stairs { level, spawn }) = play
        .world()
        .stairs_entered()
        .and_then(|stairs| play.world().kind(stairs))
    else {
        return;
    };
    let (spawn, steps) = (spawn.clone(), play.steps());
    match destination(&play.graph, play.file.as_deref(), level) {
        None => {}
        Some(Destination::Level(top)) => {
            let (document, file, top) = (
                play.history.document().clone(),
                play.file.clone(),
                play.graph[top].address.clone(),
            );
            descend(bench, id, steps, document, file, Some(top), &spawn);
        }
        Some(Destination::File(path)) if sample_name(&path).is_none() && !path.exists() => {
            let message =
                format!("the stairs lead nowhere: “{level}” is neither a level here nor a file");
            bench.toast(Severity::Warning, message);
        }
        Some(Destination::File(path)) => {
            let is_it = |tab: &&Tab| {
                tab.file
                    .origin
                    .path()
                    .is_some_and(|open| is_same_file(open, &path))
            };
            if let Some(document) = bench
                .tabs
                .iter()
                .find(is_it)
                .map(|tab| tab.document().clone())
            {
                return descend(bench, id, steps, document, Some(path), None, &spawn);
            }
            let formats = bench.formats.clone();
            bench.jobs.read(
                format!("Opening {}", file_name(&path)),
                bench.now,
                move |progress| {
                    let loaded = formats.open(&path, &mut Ids::seeded(0), progress);
                    Box::new(move |bench| match loaded {
                        Ok(loaded) => {
                            descend(bench, id, steps, loaded.document, Some(path), None, &spawn)
                        }
                        Err(error) => bench.toast(
                            Severity::Warning,
                            format!("the stairs lead nowhere: {error}"),
                        ),
                    })
                },
            );
        }
    }
}

/// Continues the game in another level. `steps` is the step at which the stairs were entered. With
/// no `top`, it plays the document's first level.
fn descend(
    bench: &mut Workbench,
    id: TabId,
    steps: usize,
    document: Document,
    file: Option<PathBuf>,
    top: Option<Address>,
    spawn: &str,
) {
    let rect = bench.viewport_rect();
    let Some(tab) = bench
        .find_mut(id)
        .filter(|tab| current_play(tab).is_some_and(|play| play.steps() >= steps))
    else {
        return;
    };
    let top = top.unwrap_or_else(|| {
        let graph = Graph::new(&document);
        graph[levels(&graph)[0]].address.clone()
    });
    let camera = current_play(tab).map_or(tab.camera(), |play| play.camera);
    match Play::new(tab.registry, document, file, &top, Some(spawn), camera) {
        Ok((mut play, _)) => {
            if let Some(mut above) = tab.take_preview::<Play>() {
                above.rewind(steps);
                // What happened on the stairs would otherwise be gone before it could be read.
                let latest = above.log.iter().filter(|&&(step, _)| step == steps);
                play.log = latest.map(|(_, line)| (0, line.clone())).collect();
                // A key that was held on the way down must not walk on in a level not yet seen.
                above.controls = Default::default();
                play.above = Some(above);
            }
            show_play(tab, play, rect.size());
            follow_player(tab, rect);
        }
        Err(cause) => bench.toast(
            Severity::Warning,
            format!("the stairs lead nowhere: {cause}"),
        ),
    }
}

/// The puzzle that a tab is playing, if it is playing one.
pub fn current_play(tab: &Tab) -> Option<&Play> {
    tab.preview_as()
}

pub fn current_play_mut(tab: &mut Tab) -> Option<&mut Play> {
    tab.preview_as_mut()
}

/// Makes a game the tab's preview, and frames all of its level unless that would be too small to
/// play.
pub(super) fn show_play(tab: &mut Tab, play: Play, view_size: Vec2) {
    let camera = &mut tab.panes.current_mut().camera;
    *camera = maquette_geom::Camera::PLAN;
    camera.frame(play.graph.hull(play.top), view_size, 0.96);
    snap_zoom(camera, view_size, 1.0);
    tab.preview = Some(Box::new(play));
}

pub fn follow_player(tab: &mut Tab, rect: maquette_geom::Rect) {
    let Some(play) = current_play(tab) else {
        return;
    };
    let view = Viewpoint::new(tab.camera(), rect);
    let level = view.project_aabb(play.graph.extent(play.top, glam::Affine3A::IDENTITY));
    let Some(player) = view
        .project(play.player_position())
        .filter(|_| !rect.contains(level.min) || !rect.contains(level.max))
    else {
        return;
    };
    let (from_middle, reach) = (player - rect.centre(), rect.size() * 0.5 * DEAD_ZONE);
    let excess = (from_middle - from_middle.clamp(-reach, reach)).round();
    let target = &mut tab.panes.current_mut().camera.target;
    *target = view.unproject(rect.centre() + excess, *target);
}
