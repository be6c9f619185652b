//! Dragging a file from the asset browser into the viewport.
//!
//! The translucent preview, or ghost, is a real instance in an open undo step, as in any other
//! drag. A worker reads the file during the drag. A drop that comes before the file is read takes
//! effect afterwards.

use std::path::PathBuf;

use glam::Vec2;
use maquette_scene::{Document, FileError, Linked, Snap};

use super::Assets;
use crate::{
    command::Command,
    commands::{add::Add, steps::revise},
    edits::{
        add::Primitive,
        objects::ShowGhost,
        prefabs::{PlaceInstance, Site},
    },
    error::CommandResult,
    files::{
        paths::file_name,
        placing::{placer_for, prefab_reader},
        state::note_picked,
    },
    objects::class_at,
    tab::Tab,
    tab_file::TabId,
    tool::View,
    viewport::picking::{landing, landing_of, visible_sockets},
    workbench::{Request, Workbench},
};

/// How near to a socket a dragged prop must be to attach to it, in hit radii.
const SOCKET_REACH: f32 = 3.0;

pub struct Carried {
    path: PathBuf,
    tab: Option<TabId>,
    pointer: Vec2,
    load: Option<Result<Load, FileError>>,
    is_dropped: bool,
    snap: Option<Snap>,
}

#[derive(Clone)]
enum Load {
    File(Linked<Document>),
    Object(String),
}

impl Assets {
    /// The pointer's position and the name of the file that is being dragged, if one is.
    pub fn carried(&self) -> Option<(Vec2, String)> {
        let carried = self
            .carried
            .as_ref()
            .filter(|carried| !carried.is_dropped)?;
        Some((
            carried.pointer,
            class_at(&carried.path).map_or_else(
                || file_name(&carried.path),
                |class| Primitive::Object(class.to_owned()).name().to_owned(),
            ),
        ))
    }

    pub fn carried_snap(&self) -> Option<Snap> {
        self.carried.as_ref()?.snap
    }
}

/// Updates the drag of a file, which is now over this pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct CarryAsset(pub PathBuf, pub Vec2);

impl Command for CarryAsset {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self(path, pointer) = self.clone();
        let tab = bench.active;
        match &mut bench.state_mut::<Assets>().carried {
            Some(carried) if carried.path == path && !carried.is_dropped => {
                carried.pointer = pointer
            }
            carried => {
                *carried = Some(Carried {
                    path: path.clone(),
                    tab,
                    pointer,
                    load: class_at(&path).map(|class| Ok(Load::Object(class.to_owned()))),
                    is_dropped: false,
                    snap: None,
                });
                if class_at(&path).is_none() {
                    read_carried(bench, path);
                }
            }
        }
        follow_carried(bench);
        Ok(())
    }
}

/// Places the file that is being dragged.
#[derive(Clone, Debug, PartialEq)]
pub struct DropAsset;

impl Command for DropAsset {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench
            .state_mut::<Assets>()
            .carried
            .iter_mut()
            .for_each(|carried| carried.is_dropped = true);
        follow_carried(bench);
        Ok(())
    }
}

/// Abandons the drag of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct PutAssetBack;

impl Command for PutAssetBack {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.state_mut::<Assets>().carried = None;
        bench.interrupt();
        Ok(())
    }
}

fn read_carried(bench: &mut Workbench, path: PathBuf) {
    let read = prefab_reader(bench);
    if let Some(folder) = path
        .parent()
        .filter(|_| path.is_absolute() && path.is_file())
    {
        note_picked(bench, folder);
    }

    bench.jobs.read(
        format!("Reading {}", file_name(&path)),
        bench.now,
        move |_| {
            let file = read(&path);
            Box::new(move |bench| {
                if let Some(carried) = bench
                    .state_mut::<Assets>()
                    .carried
                    .as_mut()
                    .filter(|carried| carried.path == path)
                {
                    carried.load = Some(file.map(Load::File));
                    follow_carried(bench);
                }
            })
        },
    );
}

fn follow_carried(bench: &mut Workbench) {
    // Remove the ghost first, or it would be picked in place of what is under the pointer.
    bench.tab_mut().into_iter().for_each(Tab::roll_back);
    let Some(Carried {
        path,
        tab,
        pointer,
        load: Some(file),
        is_dropped,
        ..
    }) = &bench.state::<Assets>().carried
    else {
        return;
    };
    let (name, pointer, file, is_dropped) = (file_name(path), *pointer, file.clone(), *is_dropped);
    let placer = placer_for(bench, path).map(|placer| (placer, path.clone()));
    let is_for_this_tab = *tab == bench.active;
    let rects = bench.screen.pane_rects;
    if let Some(tab) = bench.tab_mut()
        && let Some(pane) = tab
            .shown_panes()
            .find(|&pane| rects[pane].contains(pointer))
    {
        tab.panes.activate(pane);
    }
    let is_over_viewport = is_for_this_tab && bench.viewport_rect().contains(pointer);
    let snap = bench
        .view()
        .filter(|_| is_over_viewport)
        .and_then(|view| view.landing_snap(pointer));
    bench
        .state_mut::<Assets>()
        .carried
        .iter_mut()
        .for_each(|carried| carried.snap = snap);
    if is_dropped {
        bench.state_mut::<Assets>().carried = None;
    }
    match file {
        _ if !is_over_viewport => {}
        Err(error) if is_dropped => bench.alert(&format!("Cannot place {name}"), error),
        Err(_) => {}
        Ok(Load::Object(class)) if is_dropped => {
            bench.run(Add(Primitive::Object(class.to_owned()), Some(pointer)));
            bench.requests.push(Request::FocusViewport);
        }
        Ok(Load::Object(class)) => {
            _ = bench.try_run(revise(ShowGhost(
                class.clone(),
                landing_of(bench, &Primitive::Object(class.to_owned()), Some(pointer)),
            )))
        }
        Ok(Load::File(_)) if let Some((placer, link)) = placer.filter(|_| is_dropped) => {
            let at = landing(bench, Some(pointer));
            (placer.place)(bench, link, at);
            bench.requests.push(Request::FocusViewport);
        }
        Ok(Load::File(file)) => {
            let socket = bench.view().and_then(|view| socket_near(&view, pointer));
            let site = socket.unwrap_or_else(|| Site::At(landing(bench, Some(pointer))));
            let edit = PlaceInstance {
                file,
                site,
                is_ghost: !is_dropped,
            };
            if is_dropped {
                bench.run(edit);
                bench.requests.push(Request::FocusViewport);
            } else {
                // An error is ignored here because the drop reports it.
                _ = bench.try_run(revise(edit));
            }
        }
    }
}

fn socket_near(view: &View, pointer: Vec2) -> Option<Site> {
    let near = visible_sockets(view)
        .filter(|(_, at)| at.distance(pointer) <= view.style.hit_radius * SOCKET_REACH);
    let (socket, _) =
        near.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)))?;
    Some(Site::Socket(socket.address.clone()))
}
