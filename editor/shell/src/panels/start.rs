//! The start screen: new documents, the samples and recent files.

use std::{cell::OnceCell, path::PathBuf, sync::LazyLock};

use glam::Vec3;
use maquette_draw::{Icon, Motion, Primitive, RenderScene, SceneView, Shading, ViewId};
use maquette_geom::{Camera, Rect, Viewpoint};
use maquette_scene::{Graph, Ids, Slot, Workspace};
use maquette_ui::{Align, Label, PushButton, Style, Tree, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    files::{opening::Open, paths::file_name, state::Files},
    panels::{StartCard, StartSection},
    panes::home_camera,
    registry::Registry,
    samples,
    samples::open_sample,
    scene_sync::render_scene_of,
    widgets::controls::{action_button, buttons},
};

use crate::tours::card::tours_ui;

const CARD_WIDTH: f32 = 272.0;
const GAP: f32 = 16.0;

/// The samples, which are built in and so are read only once, when a start screen first shows.
static SAMPLES: LazyLock<Vec<SampleCard>> = LazyLock::new(|| {
    (100..)
        .zip(samples::paths())
        .map(SampleCard::read)
        .collect()
});

/// The thumbnails of the samples, which are live views. Each scene is made when it is first drawn.
#[derive(Default)]
pub struct Gallery(OnceCell<Vec<RenderScene>>);

struct SampleCard {
    view: ViewId,
    path: PathBuf,
    title: String,
    workspace: Workspace,
    camera: Camera,
    hull: Vec<Vec3>,
    graph: Graph,
}

impl SampleCard {
    fn read((view, path): (u32, PathBuf)) -> Self {
        let document = open_sample(&path, &mut Ids::seeded(0)).expect("the samples are valid");
        let graph = Graph::new(&document);
        Self {
            view: ViewId(view),
            path,
            title: document.root().name.clone(),
            workspace: document.workspace(),
            camera: home_camera(&document),
            hull: graph.hull(Slot::ROOT).collect(),
            graph,
        }
    }

    /// The rectangle of the card's thumbnail, unless that is scrolled out of view.
    fn rect(&self, tree: &Tree) -> Option<Rect> {
        tree.canvas_rect(self.view).filter(|rect| !rect.is_empty())
    }
}

impl Gallery {
    pub fn paint(&self, tree: &mut Tree) {
        for sample in SAMPLES.iter() {
            if let Some(rect) = sample.rect(tree) {
                tree.set_canvas(
                    sample.view,
                    &[Primitive::View {
                        rect,
                        id: sample.view,
                    }],
                );
            }
        }
    }

    pub fn views(&self, tree: &Tree, bench: &Workbench) -> Vec<SceneView<'_>> {
        let scene_of = |sample: &SampleCard| render_scene_of(bench.registry, &sample.graph);
        let scenes = self
            .0
            .get_or_init(|| SAMPLES.iter().map(scene_of).collect());
        let views = SAMPLES
            .iter()
            .zip(scenes)
            .filter_map(|(sample, render_scene)| {
                let (rect, mut camera) = (sample.rect(tree)?, sample.camera);
                camera.frame(sample.hull.iter().copied(), rect.size(), 0.9);
                Some(SceneView {
                    id: sample.view,
                    viewpoint: Viewpoint::new(camera, rect),
                    render_scene,
                    shading: Shading::Textured,
                    edges: false,
                    background: bench.style.background,
                    grid: None,
                    motion: Motion::Still,
                })
            });
        views.collect()
    }
}

/// The samples that the user may open.
fn offered_samples(bench: &Workbench) -> impl Iterator<Item = &'static SampleCard> {
    SAMPLES.iter().filter(|sample| {
        bench
            .profile()
            .is_none_or(|profile| profile.has_workspace(sample.workspace))
    })
}

/// The views that show the samples that the user may open.
pub(super) fn sample_views(bench: &Workbench) -> Vec<ViewId> {
    offered_samples(bench).map(|sample| sample.view).collect()
}

pub fn register(registry: &mut Registry) {
    for (order, action, blurb) in [
        (10, "file.new_prop", "A 2D drawing, in pixels"),
        (30, "file.new_level", "A 3D scene, in metres"),
        (40, "file.new_character", "A skeleton of joints"),
        (90, "file.open", "Ours, glTF, SVG, Tiled"),
    ] {
        registry.start_card(StartCard {
            action,
            blurb,
            order,
        });
    }
}

pub fn start_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let page = Style::column()
        .fill()
        .scrolling()
        .align(Align::Centre, Align::Start)
        .padding(24.0, 44.0);
    ui.region(
        "Start",
        page.background(ui.theme().colors.background),
        |ui| {
            ui.group(
                "page",
                Style::column()
                    .fill_width()
                    .max_width(3.0 * CARD_WIDTH + 2.0 * GAP + 4.0)
                    .gap(10.0),
                |ui| {
                    Label::new("Maquette").title().show(ui);
                    Label::new("Props, puzzles, characters and levels for games.")
                        .muted()
                        .wrap()
                        .show(ui);
                    card_row(ui, "New", |ui| new_cards_ui(ui, bench, out));
                    buttons(ui, "templates", |ui| {
                        if !bench.registry.submenu("New Level From").is_shown(bench) {
                            return;
                        }
                        ui.group(
                            "words",
                            Style::row().min_height(ui.theme().button_height()),
                            |ui| Label::new("Or start a level from").muted().show(ui),
                        );
                        for action in bench.registry.submenu("New Level From").actions() {
                            action_button(
                                ui,
                                bench,
                                action,
                                PushButton::new(action.title).icon(action.icon).flat(),
                                out,
                            );
                        }
                    });
                    tours_ui(ui, bench, out);
                    if !bench.state::<Files>().recent.paths().is_empty() {
                        card_row(ui, "Recent", |ui| recent_ui(ui, bench, out));
                    }
                    sections_ui(ui, bench, true, out);
                    card_row(ui, "Samples", |ui| {
                        offered_samples(bench).for_each(|sample| sample_card_ui(ui, sample, out))
                    });
                    sections_ui(ui, bench, false, out);
                },
            );
        },
    );
}

/// Shows the features' sections that are wanted, or those that are not.
fn sections_ui(ui: &mut Ui, bench: &Workbench, are_wanted: bool, out: &mut Vec<AnyCommand>) {
    let sections = bench.registry.all::<StartSection>().iter();
    for section in sections
        .filter(|section| bench.profile().is_none() && (section.is_wanted)(bench) == are_wanted)
    {
        card_row(ui, section.title, |ui| {
            ui.column("section", |ui| (section.declare)(ui, bench, out))
        });
    }
}

fn card_row(ui: &mut Ui, title: &str, cards: impl FnOnce(&mut Ui)) {
    ui.space(10.0);
    Label::new(title).strong().show(ui);
    ui.group(title, Style::wrap().fill_width().gap(GAP), cards);
}

fn card(ui: &Ui, style: Style) -> Style {
    let theme = ui.theme();
    style
        .width(CARD_WIDTH)
        .radius(theme.sizes.radius + 3.0)
        .background(theme.colors.inspector_background)
}

fn new_cards_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    for &StartCard {
        action: name,
        blurb,
        ..
    } in bench.registry.all()
    {
        let action = bench.registry.named(name);
        if !bench.permits(action) {
            continue;
        }
        let response = ui.clickable(
            name,
            action.title,
            card(ui, Style::row().padding(16.0, 16.0).gap(14.0)),
            false,
            |ui| {
                ui.sized_icon(
                    action.icon.unwrap_or(Icon::File),
                    ui.theme().colors.icon_shape,
                    26.0,
                );
                ui.group("text", Style::column().gap(2.0), |ui| {
                    Label::new(action.title).strong().show(ui);
                    Label::new(blurb).muted().wrap().show(ui);
                });
            },
        );
        ui.tooltip(response.id, action.title, &action.shortcut(&bench.settings));
        out.extend(response.clicked().then(|| action.command.clone()));
    }
}

fn sample_card_ui(ui: &mut Ui, sample: &SampleCard, out: &mut Vec<AnyCommand>) {
    let style = card(ui, Style::column().padding(6.0, 6.0).gap(4.0));
    let response = ui.clickable(&sample.path, &sample.title, style, false, |ui| {
        ui.picture(sample.view, Style::stack().fill_width().height(170.0));
        ui.group(
            "caption",
            Style::row().fill_width().padding(6.0, 4.0),
            |ui| {
                Label::new(&sample.title).strong().fill_width().show(ui);
                Label::new(&format!(".{}", sample.workspace.extension()))
                    .muted()
                    .show(ui);
            },
        );
    });
    out.extend(response.clicked().then(|| open(sample.path.clone())));
}

fn recent_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let (theme, paths) = (ui.theme(), bench.state::<Files>().recent.paths());
    for path in paths {
        let name = file_name(path);
        let response = ui.clickable(
            path,
            &name,
            card(ui, Style::row().padding(12.0, 8.0).gap(10.0)),
            false,
            |ui| {
                ui.icon(Icon::File, theme.colors.text_muted);
                ui.group("text", Style::column().fill_width(), |ui| {
                    Label::new(&name).show(ui);
                    Label::new(&path.parent().unwrap_or(path).to_string_lossy())
                        .small()
                        .show(ui);
                });
            },
        );
        ui.tooltip(response.id, &path.to_string_lossy(), "");
        out.extend(response.clicked().then(|| open(path.clone())));
    }
}

fn open(path: PathBuf) -> AnyCommand {
    Open(Some(path)).into()
}
