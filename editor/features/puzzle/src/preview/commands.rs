//! Starting, steering and stopping a game, and following its stairs.

use std::path::{Path, PathBuf};

use glam::Vec2;
use maquette_geom::Viewpoint;
use maquette_puzzle::{Input, PieceKind, documents::levels};
use maquette_scene::{Address, Document, Graph, Ids, is_same_file};
use maquette_ui::Severity;
use maquette_workbench::{
    Request, Workbench,
    commands::{Reason, feature::FeatureCommand, require, snap_zoom},
    files::file_name,
    tab::{Tab, TabId},
};

use super::{Play, REPEAT};
use crate::{
    checks::stairs::{Destination, destination},
    commands::LayoutCommand,
    preview::solving::{SolveJob, current_verdict, start_solving},
    state::active_level,
};

/// The share of the view, each way, within which the player can go without the camera following.
const FREE_ROAM: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlayCommand {
    Toggle,
    Input(Input),
    Undo,
    Restart,
    /// Goes on to the next level of a collection.
    Next,
    Solve,
    /// Plays the solution that was found last.
    ShowSolution,
    /// Takes the next step of that.
    Replay,
}

impl FeatureCommand for PlayCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        let is_puzzle = tab.node_index().entities().next().is_some()
            || tab.node_index().layers().next().is_some();
        let play = || current_play(tab).ok_or("No puzzle is being played");
        match *self {
            Self::Toggle => require(is_puzzle, "There is no puzzle here"),
            Self::Solve => require(is_puzzle, "There is no puzzle here").and(require(
                !bench.jobs.is_running(bench.state::<SolveJob>().0),
                "A level is being solved",
            )),
            Self::ShowSolution => require(
                current_verdict(tab).is_some_and(|verdict| verdict.solution().is_some()),
                "No solution has been found for the level as it is",
            ),
            Self::Undo => require(
                play()?.steps() > 0 || play()?.above.is_some(),
                "There is no step to undo",
            ),
            Self::Next => play().and(require(
                levels(tab.graph()).len() > 1,
                "This document has one level",
            )),
            Self::Input(_) | Self::Restart | Self::Replay => play().map(drop),
        }
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        bench.interrupt();
        bench.requests.push(Request::FocusViewport);
        let (now, size) = (bench.now, bench.viewport_rect().size());
        let tab = bench.active_tab()?;
        match (*self, current_play_mut(tab)) {
            (PlayCommand::Solve, _) => return start_solving(bench),
            (PlayCommand::Toggle, Some(_)) => tab.stop_preview(),
            (PlayCommand::Toggle, None) => return start_play(bench),
            (PlayCommand::ShowSolution, _) => {
                let inputs = current_verdict(tab)
                    .and_then(|verdict| verdict.solution())
                    .unwrap_or_default()
                    .to_vec();
                start_play(bench)?;
                current_play_mut(bench.active_tab()?)
                    .into_iter()
                    .for_each(|play| play.replay = Some((inputs.clone().into(), now + 2 * REPEAT)));
            }
            (PlayCommand::Next, _) => {
                tab.stop_preview();
                LayoutCommand::StepLevel(1).run(bench)?;
                return start_play(bench);
            }
            (PlayCommand::Restart, Some(play)) => play.rewind(0),
            (PlayCommand::Undo, Some(play)) => match play.above.take_if(|_| play.worlds.len() == 1)
            {
                Some(mut above) => {
                    above.rewind(above.steps() - 1);
                    show_play(tab, *above, size);
                }
                None => play.rewind(play.steps() - 1),
            },
            (PlayCommand::Replay, Some(play)) => {
                let (mut inputs, _) = play.replay.take().unwrap_or_default();
                inputs
                    .pop_front()
                    .into_iter()
                    .for_each(|input| play.step(input));
                play.replay = (!inputs.is_empty()).then_some((inputs, now + REPEAT));
            }
            (PlayCommand::Input(input), Some(play)) => {
                play.replay = None;
                play.step(input);
                take_stairs(bench);
            }
            (_, None) => {}
        }
        let rect = bench.viewport_rect();
        follow_player(bench.active_tab()?, rect);
        Ok(())
    }
}

fn start_play(bench: &mut Workbench) -> Result<(), String> {
    let (size, rect) = (bench.viewport_rect().size(), bench.viewport_rect());
    let tab = bench.active_tab()?;
    tab.stop_preview();
    let (top, file) = (
        &tab.graph()[active_level(tab)].address,
        tab.file.origin.path().map(Path::to_owned),
    );
    let (play, warnings) = Play::new(tab.document().clone(), file, top, None, tab.camera())?;
    show_play(tab, play, size);
    follow_player(tab, rect);
    warnings
        .into_iter()
        .take(3)
        .for_each(|warning| bench.toast(Severity::Warning, warning));
    Ok(())
}

/// Goes where any stairs that the player has just entered lead. A file that is open in a tab is
/// played as it is there.
fn take_stairs(bench: &mut Workbench) {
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
            let formats = bench.files.formats.clone();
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

/// `steps` is the step at which the stairs were entered. With no `top`, it is the first level.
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
    match Play::new(document, file, &top, Some(spawn), camera) {
        Ok((mut play, _)) => {
            if let Some(mut above) = tab.take_preview::<Play>() {
                above.rewind(steps);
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

/// Shows all of the level, unless that would make it too small to play.
fn show_play(tab: &mut Tab, play: Play, view_size: Vec2) {
    let camera = &mut tab.panes.current_mut().camera;
    *camera = maquette_geom::Camera::PLAN;
    camera.frame(play.graph.hull(play.top), view_size, 0.96);
    snap_zoom(camera, view_size, 1.0);
    tab.preview = Some(Box::new(play));
}

fn follow_player(tab: &mut Tab, rect: maquette_geom::Rect) {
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
    let (from_middle, reach) = (player - rect.centre(), rect.size() * 0.5 * FREE_ROAM);
    let excess = (from_middle - from_middle.clamp(-reach, reach)).round();
    let target = &mut tab.panes.current_mut().camera.target;
    *target = view.unproject(rect.centre() + excess, *target);
}
