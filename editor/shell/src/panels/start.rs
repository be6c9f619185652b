//! The start screen: new documents, the samples and recent files.

use std::{cell::OnceCell, path::PathBuf};

use glam::Vec3;
use maquette_draw::{Icon, Motion, Primitive, RenderScene, SceneView, Shading, ViewId};
use maquette_geom::{Camera, Rect, Viewpoint};
use maquette_scene::{Graph, Ids, Slot, Workspace};
use maquette_ui::{Align, Label, PushButton, Style, Tree, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    files::{opening::Open, paths::file_name, state::Files},
    panes::home_camera,
    registry::Registry,
    samples,
    samples::open_sample,
    scene_sync::render_scene_of,
    viewport::style::ViewportStyle,
    widgets::controls::{action_button, buttons},
};

const CARD_WIDTH: f32 = 272.0;
const GAP: f32 = 16.0;

/// The samples, read when the start screen first shows. Their thumbnails are live views.
#[derive(Default)]
pub struct Gallery(OnceCell<Vec<SampleCard>>);

struct SampleCard {
    view: ViewId,
    path: PathBuf,
    title: String,
    workspace: Workspace,
    camera: Camera,
    hull: Vec<Vec3>,
    render_scene: RenderScene,
}

impl Gallery {
    pub fn paint(&self, tree: &mut Tree) {
        for (sample, rect) in self.on_screen(tree) {
            tree.set_canvas(
                sample.view,
                &[Primitive::View {
                    rect,
                    id: sample.view,
                }],
            );
        }
    }

    pub fn views(&self, tree: &Tree, style: &ViewportStyle) -> Vec<SceneView<'_>> {
        let views = self.on_screen(tree).into_iter().map(|(sample, rect)| {
            let mut camera = sample.camera;
            camera.frame(sample.hull.iter().copied(), rect.size(), 0.9);
            SceneView {
                id: sample.view,
                viewpoint: Viewpoint::new(camera, rect),
                render_scene: &sample.render_scene,
                shading: Shading::Textured,
                edges: false,
                background: style.background,
                grid: None,
                motion: Motion::Still,
            }
        });
        views.collect()
    }

    fn on_screen(&self, tree: &Tree) -> Vec<(&SampleCard, Rect)> {
        let rect = |sample: &SampleCard| {
            tree.canvas_rect(sample.view)
                .filter(|rect| !rect.is_empty())
        };
        self.0
            .get()
            .into_iter()
            .flatten()
            .filter_map(|sample| Some((sample, rect(sample)?)))
            .collect()
    }

    fn samples(&self, registry: &'static Registry) -> &[SampleCard] {
        let sample = |(view, path): (_, PathBuf)| {
            let document = open_sample(&path, &mut Ids::seeded(0)).expect("the samples are valid");
            let graph = Graph::new(&document);
            let (title, workspace) = (document.root().name.clone(), document.workspace());
            SampleCard {
                view: ViewId(view),
                path,
                title,
                workspace,
                camera: home_camera(&document),
                hull: graph.hull(Slot::ROOT).collect(),
                render_scene: render_scene_of(registry, &graph),
            }
        };
        self.0
            .get_or_init(|| (100..).zip(samples::paths()).map(sample).collect())
    }
}

pub fn start_ui(ui: &mut Ui, bench: &Workbench, gallery: &Gallery, out: &mut Vec<AnyCommand>) {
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
                    if !bench.state::<Files>().recent.paths().is_empty() {
                        card_row(ui, "Recent", |ui| recent_ui(ui, bench, out));
                    }
                    card_row(ui, "Samples", |ui| {
                        gallery
                            .samples(bench.registry)
                            .iter()
                            .for_each(|sample| sample_card_ui(ui, sample, out))
                    });
                },
            );
        },
    );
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
    for (name, blurb) in [
        ("file.new_prop", "A 2D drawing, in pixels"),
        ("file.new_puzzle", "A tile map, to play"),
        ("file.new_level", "A 3D scene, in metres"),
        ("file.new_character", "A skeleton of joints"),
        ("file.open", "Ours, glTF, SVG, Tiled"),
    ] {
        let Some(action) = bench.registry.find(|action| action.name == name) else {
            continue;
        };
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
