//! A whole feature, added from outside: beacons, which mark places in a level.
//!
//! The architecture page walks through this file. Its editor has no other feature.

#[path = "../../../tests/harness.rs"]
mod harness;

use std::{fs, path::Path, sync::LazyLock};

use glam::Vec3;
use maquette_draw::{Icon, RenderScene};
use maquette_geom::Transform;
use maquette_scene::{
    Document, EditError, FileError, Graph, Ids, Kind, Loaded, Node, NodeId, Outputs, Placed,
    Position, Progress, Reader, Selection, Transaction, Workspace, read_text,
};
use maquette_shell::command_reference;
use maquette_ui::{Button, Label, Ui};
use maquette_workbench::{
    Workbench,
    check::{Problem, Severity},
    command::{AnyCommand, Command},
    commands::select::{Select, SelectAll, SelectNone},
    docking::Panel,
    edit::{Applied, Edit},
    edits::transform::Move,
    error::CommandResult,
    formats::{FileKind, Format},
    menus::{Action, NamedCommand, Place, ScriptInfo},
    mode::{Mode, ModeInfo},
    panels::PanelInfo,
    preview::Preview,
    registry::Registry,
    scene_sync::SceneSync,
    tab::Tab,
    tool::{Hint, Press, Tool, ToolInfo, View},
    tooling::Tooling,
    tools::watch::Watch,
};
use serde::{Deserialize, Serialize};

use crate::harness::{Harness, assert_near};

const BEACON: &str = "Beacon";

/// Everything that beacons add to the editor.
fn register(registry: &mut Registry) {
    registry.command::<PlaceBeacon>(Place::EndOf("Add"));
    registry.command::<PreviewBeacons>(Place::EndOf("View"));
    registry.tool(ToolInfo {
        name: "tool.beacon",
        title: "Beacon Tool",
        icon: Icon::MapPin,
        keys: "K",
        tool: &BeaconTool,
    });
    registry.mode(&BeaconMode);
    registry.panel(PanelInfo {
        panel: Panel("Beacons"),
        title: "Beacons",
        suits: |_, _| true,
        declare: beacons_ui,
        command: "view.beacons",
        menu_title: "List of Beacons",
        icon: Icon::MapPin,
        keys: "",
    });
    registry.node_check(check_beacon);
    registry.format::<BeaconFormat>();
}

fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        register(&mut registry);
        registry
    });
    &REGISTRY
}

fn beacons(graph: &Graph) -> impl Iterator<Item = &Placed> {
    let nodes = graph.iter().map(|(_, placed)| placed);
    nodes.filter(|placed| placed.node.name == BEACON)
}

/// Adds a beacon at a point of the world.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct PlaceBeacon {
    at: Vec3,
}

impl NamedCommand for PlaceBeacon {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "beacon.place",
        example: "(at: (1, 0, 0))",
        summary: "Adds a beacon at a point.",
    });

    fn actions() -> Vec<Action> {
        let action = Action::new("beacon.place", "Place a Beacon", Self { at: Vec3::ZERO });
        vec![action.icon(Icon::MapPin).keys("Alt+B")]
    }
}

/// An edit is a command that makes one step. It needs no inverse, since undo follows from the transaction.
impl Edit for PlaceBeacon {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        Ok(Some(vec![add_beacon(tx, self.at)?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Add a beacon".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

fn add_beacon(tx: &mut Transaction, at: Vec3) -> Result<NodeId, EditError> {
    let node = Node::new(BEACON, Kind::Group).with_transform(Transform::at(at));
    tx.insert(Position::LastIn(NodeId::ROOT), node)
}

/// A click places a beacon.
struct BeaconTool;

impl Tool for BeaconTool {
    fn title(&self) -> &'static str {
        "Beacon"
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let at = view.landing_at(press.at);
        Some(vec![PlaceBeacon { at }.into()])
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[("Click", "Place a beacon")]
    }
}

/// In this mode the tool is always in hand, and Select All takes only the beacons.
struct BeaconMode;

impl Mode for BeaconMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.beacons",
            title: "Signal",
            menu_title: "Signal Mode",
            icon: Icon::MapPin,
            introduction_key: "beacons",
            introduction: "Click to mark a place.",
        }
    }

    fn tool(&self, _: &Tooling) -> &'static dyn Tool {
        &BeaconTool
    }

    fn meaning(&self, command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
        let all = beacons(tab.graph()).map(|placed| placed.address.clone());
        command
            .is::<SelectAll>()
            .then(|| Select::Only(all.collect()).into())
    }
}

fn beacons_ui(ui: &mut Ui, _: &Workbench, tab: &Tab, _: &mut Vec<AnyCommand>) {
    let count = beacons(tab.graph()).count();
    Label::new(&format!("Places marked: {count}")).show(ui);
}

/// Shows a copy of the document that has only its beacons, or stops showing that.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct PreviewBeacons;

impl NamedCommand for PreviewBeacons {
    fn actions() -> Vec<Action> {
        vec![Action::new("beacon.preview", "Show Only Beacons", Self)]
    }
}

impl Command for PreviewBeacons {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.preview_as::<BeaconPreview>().is_some())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let mut ids = bench.ids.fork();
        let tab = bench.active_tab()?;
        if tab.take_preview::<BeaconPreview>().is_none() {
            let own =
                Vec::from_iter(beacons(tab.graph()).filter_map(|placed| placed.address.own()));
            let copy = tab.document().extract(&own, &mut ids)?;
            let graph = Graph::new(&copy);
            let scene_sync = SceneSync::of(tab.registry, &graph);
            tab.stop_preview();
            tab.preview = Some(Box::new(BeaconPreview { graph, scene_sync }));
        }
        Ok(())
    }
}

struct BeaconPreview {
    graph: Graph,
    scene_sync: SceneSync,
}

impl Preview for BeaconPreview {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn render_scene(&self) -> &RenderScene {
        &self.scene_sync.render_scene
    }

    fn tool(&self) -> &'static dyn Tool {
        &Watch(&[("Esc", "Back to editing")])
    }

    fn meaning(&self, command: &AnyCommand) -> Option<AnyCommand> {
        command.is::<SelectNone>().then(|| PreviewBeacons.into())
    }
}

fn check_beacon(_: &Document, placed: &Placed) -> Option<Problem> {
    let depth = -placed.world_from_node.translation.z;
    (placed.node.name == BEACON && depth > 0.0).then(|| {
        let fix = ("Raise It", Move(Vec3::Z * depth).into());
        Problem::of_node(
            placed,
            Severity::Warning,
            "buried_beacon",
            "is underground",
            Some(fix),
        )
    })
}

/// A list of points, in RON.
#[derive(Default)]
struct BeaconFormat;

impl Format for BeaconFormat {
    fn kinds(&self) -> Vec<FileKind> {
        vec![FileKind {
            title: "List of beacons",
            extensions: &["beacons"],
            can_open: true,
        }]
    }

    fn open(
        &self,
        path: &Path,
        _: Reader,
        ids: &mut Ids,
        _: &Progress,
    ) -> Result<Loaded, FileError> {
        let points: Vec<Vec3> =
            ron::from_str(&read_text(path)?).map_err(|error| FileError::new(path, error))?;
        let document = Document::build(Workspace::Level, "Beacons", ids, |tx| {
            (points.into_iter()).try_for_each(|at| add_beacon(tx, at).map(drop))
        });
        Ok(Loaded {
            document: document.map_err(|error| FileError::new(path, error))?,
            notes: Vec::new(),
        })
    }

    fn export(&self, document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
        let graph = Graph::new(document);
        let points =
            Vec::from_iter(beacons(&graph).map(|placed| placed.world_from_node.translation));
        let text = ron::to_string(&points).map_err(|error| FileError::new(path, error))?;
        Outputs::new(document, path)?.write(text.as_bytes())?;
        Ok(Vec::new())
    }
}

fn level() -> Harness {
    Harness::scene("level", &[("cube", [5.0, 5.0, 0.5])])
}

#[test]
fn a_command_gets_a_menu_item_a_key_the_palette_scripts_and_undo() {
    let mut app = level();
    app.click_all(&["Add", "Place a Beacon"]);
    app.keys("Alt+B Ctrl+K");
    app.type_text("place a beacon");
    app.keys("Enter");
    app.run("beacon.place", "(at: (1, 2, 3))").unwrap();
    assert_eq!(app.tree(), "Cube Beacon Beacon Beacon Beacon");
    let last = beacons(app.graph())
        .max_by_key(|placed| placed.rank)
        .unwrap();
    assert_near(last.world_from_node.translation.into(), [1.0, 2.0, 3.0]);

    app.keys("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z");
    assert_eq!(app.tree(), "Cube");
}

#[test]
fn a_tool_gets_a_button_and_what_it_does_is_recorded_with_its_argument() {
    let mut app = level();
    app.keys("F9");
    app.click("Beacon Tool");
    app.click_at(Button::Left, Vec3::X);
    assert!(app.position(BEACON).distance(Vec3::X) < 0.1);
    app.keys("F9");
    app.fill("File name", "mark");
    let script = fs::read_to_string(app.path("mark.ron")).unwrap();
    assert!(script.contains(r#"Command("tool.beacon")"#), "{script}");
    assert!(
        script.contains(r#"CommandWith("beacon.place", (at:("#),
        "{script}"
    );
}

#[test]
fn a_mode_gets_a_button_and_says_what_select_all_means() {
    let mut app = level();
    app.click("Signal");
    app.click_at(Button::Left, Vec3::X);
    app.keys("Esc Ctrl+A");
    assert_eq!(app.selected(), [BEACON]);
}

#[test]
fn a_panel_gets_a_tab_and_a_menu_item() {
    let mut app = level();
    app.command("beacon.place");
    app.click_all(&["View", "Panels", "List of Beacons"]);
    assert!(app.shows("Places marked: 1"));
}

#[test]
fn a_preview_takes_the_documents_place_until_it_is_stopped() {
    let mut app = level();
    app.command("beacon.place");
    app.command("beacon.preview");
    assert_eq!(app.tree(), "Beacon");
    app.keys("Esc");
    assert_eq!(app.tree(), "Cube Beacon");
}

#[test]
fn a_check_is_listed_with_its_fix() {
    let mut app = level();
    app.run("beacon.place", "(at: (1, 0, -2))").unwrap();
    app.command("view.problems");
    assert!(app.shows("“Beacon” is underground"));
    app.click("Raise It");
    assert_near(app.position(BEACON), Vec3::X);
    assert!(!app.shows("underground"));
}

#[test]
fn a_format_is_exported_and_opened_through_the_file_dialog() {
    let mut app = level();
    app.run("beacon.place", "(at: (1, 2, 3))").unwrap();
    app.keys("Ctrl+E");
    app.fill("File name", "all.beacons");
    app.keys("Ctrl+O");
    app.fill("File name", "all.beacons");
    assert_eq!(app.tree(), "Beacon");
    assert_near(app.position(BEACON), [1.0, 2.0, 3.0]);
}

#[test]
fn the_reference_page_lists_it_all() {
    let page = command_reference(registry());
    for line in [
        "| Place a Beacon | `Alt+B` | `beacon.place` |",
        "| `beacon.place` | `(at: (1, 0, 0))` | Adds a beacon at a point. |",
        "| Beacon Tool | `K` | `tool.beacon` |",
        "| Signal Mode |  | `mode.beacons` |",
        "| List of Beacons |  | `view.beacons` |",
        "| Show Only Beacons |  | `beacon.preview` |",
    ] {
        assert!(page.contains(line), "{line}");
    }
}
