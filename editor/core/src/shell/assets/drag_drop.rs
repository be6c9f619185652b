//! Dragging a file from the asset browser into the viewport.
//!
//! The ghost is a real instance in an open step, as in any other drag. The file is read on a worker
//! meanwhile, and a drop that comes first takes effect when that is done.

use std::path::PathBuf;

use glam::Vec2;
use maquette_scene::{Document, FileError, Kind, Linked, Role, Snap};

use super::Library;
use crate::{
    features::{
        kotor::commands::is_blueprint_link,
        level::{edits::objects::ObjectEdit, objects::class_at},
    },
    workbench::{
        Request, Workbench,
        commands::Command,
        edits::{Edit, PrefabEdit, Primitive, Site},
        files::file_name,
        formats::READER,
        tab::{Tab, TabId},
        viewport::View,
    },
};

/// How near to a socket a prop must be carried to be held, in hit radii.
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
    Object(&'static str),
}

impl Library {
    /// Where a file is being held by the pointer, and its name.
    pub fn carried(&self) -> Option<(Vec2, String)> {
        let carried = self
            .carried
            .as_ref()
            .filter(|carried| !carried.is_dropped)?;
        Some((
            carried.pointer,
            class_at(&carried.path)
                .map_or_else(|| file_name(&carried.path), |class| class.title.to_owned()),
        ))
    }

    pub fn carried_snap(&self) -> Option<Snap> {
        self.carried.as_ref()?.snap
    }
}

impl Workbench {
    pub(super) fn carry(&mut self, path: PathBuf, pointer: Vec2) {
        match &mut self.library.carried {
            Some(carried) if carried.path == path && !carried.is_dropped => {
                carried.pointer = pointer
            }
            carried => {
                *carried = Some(Carried {
                    path: path.clone(),
                    tab: self.active,
                    pointer,
                    load: class_at(&path).map(|class| Ok(Load::Object(class.id))),
                    is_dropped: false,
                    snap: None,
                });
                if class_at(&path).is_none() {
                    self.read_carried(path);
                }
            }
        }
        self.follow_carried();
    }

    pub(super) fn drop_carried(&mut self) {
        self.library
            .carried
            .iter_mut()
            .for_each(|carried| carried.is_dropped = true);
        self.follow_carried();
    }

    pub(super) fn put_back(&mut self) {
        self.library.carried = None;
        self.interrupt();
    }

    fn read_carried(&mut self, path: PathBuf) {
        if let Some(folder) = path
            .parent()
            .filter(|_| path.is_absolute() && path.is_file())
        {
            self.note_picked(folder);
        }
        let holder = self
            .tab()
            .and_then(|tab| tab.origin.path())
            .map(PathBuf::from);
        self.jobs.read(
            format!("Reading {}", file_name(&path)),
            self.now,
            move |_| {
                let file = READER.prefab(&path, holder.as_deref());
                Box::new(move |bench| {
                    if let Some(carried) = bench
                        .library
                        .carried
                        .as_mut()
                        .filter(|carried| carried.path == path)
                    {
                        carried.load = Some(file.map(Load::File));
                        bench.follow_carried();
                    }
                })
            },
        );
    }

    fn follow_carried(&mut self) {
        // What is under the pointer must be looked for without the ghost in the way.
        self.tab_mut().into_iter().for_each(Tab::roll_back);
        let Some(Carried {
            path,
            tab,
            pointer,
            load: Some(file),
            is_dropped,
            ..
        }) = &self.library.carried
        else {
            return;
        };
        let (name, pointer, file, is_dropped) =
            (file_name(path), *pointer, file.clone(), *is_dropped);
        let blueprint = Some(path.clone()).filter(|path| is_blueprint_link(path));
        let is_for_this_tab = *tab == self.active;
        let rects = self.pane_rects;
        if let Some(tab) = self.tab_mut()
            && let Some(pane) = tab
                .shown_panes()
                .find(|&pane| rects[pane].contains(pointer))
        {
            tab.panes.activate(pane);
        }
        let is_over_viewport = is_for_this_tab && self.viewport_rect().contains(pointer);
        let snap = self
            .view()
            .filter(|_| is_over_viewport)
            .and_then(|view| view.landing_snap(pointer));
        self.library
            .carried
            .iter_mut()
            .for_each(|carried| carried.snap = snap);
        if is_dropped {
            self.library.carried = None;
        }
        match file {
            _ if !is_over_viewport => {}
            Err(error) if is_dropped => self.alert(&format!("Cannot place {name}"), error),
            Err(_) => {}
            Ok(Load::Object(class)) if is_dropped => {
                self.run(Command::Add(Primitive::Object(class), Some(pointer)));
                self.requests.push(Request::FocusViewport);
            }
            Ok(Load::Object(class)) => {
                _ = self.try_run(Command::Revise(Edit::Object(ObjectEdit::Ghost(
                    class,
                    self.landing_of(Primitive::Object(class), Some(pointer)),
                ))))
            }
            Ok(Load::File(_)) if let Some(link) = blueprint.filter(|_| is_dropped) => {
                self.place_link(link, self.landing(Some(pointer)));
                self.requests.push(Request::FocusViewport);
            }
            Ok(Load::File(file)) => {
                let socket = self.view().and_then(|view| socket_near(&view, pointer));
                let site = socket.unwrap_or_else(|| Site::At(self.landing(Some(pointer))));
                let edit = Edit::Prefab(PrefabEdit::Place {
                    file,
                    site,
                    is_ghost: !is_dropped,
                });
                if is_dropped {
                    self.run(edit.into());
                    self.requests.push(Request::FocusViewport);
                } else {
                    // The drop will say what is wrong, if anything is.
                    _ = self.try_run(Command::Revise(edit));
                }
            }
        }
    }
}

impl View<'_> {
    /// The sockets that can be seen, and where. A ghost's own are faded with it, and do not count.
    pub fn sockets(&self) -> impl Iterator<Item = (&maquette_scene::Placed, Vec2)> {
        let graph = self.tab.graph();
        let anchors = self
            .tab
            .node_index()
            .anchors(graph)
            .into_iter()
            .map(|slot| &graph[slot]);
        let sockets = anchors.filter(|placed| {
            placed.visible
                && placed.opacity == 1.0
                && matches!(placed.node.kind, Kind::Anchor(anchor) if anchor.role == Role::Socket)
        });
        sockets.filter_map(|placed| {
            Some((
                placed,
                self.viewpoint
                    .project(placed.world_from_node.translation.into())?,
            ))
        })
    }
}

fn socket_near(view: &View, pointer: Vec2) -> Option<Site> {
    let near = view
        .sockets()
        .filter(|(_, at)| at.distance(pointer) <= view.style.hit_radius * SOCKET_REACH);
    let (socket, _) =
        near.min_by(|a, b| a.1.distance(pointer).total_cmp(&b.1.distance(pointer)))?;
    Some(Site::Socket(socket.address.clone()))
}
