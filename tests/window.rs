//! The real program in a real window, on a private X server with xdotool for hands, and under Weston.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use glam::{UVec2, vec2};
use maquette_scene::{Graph, Progress, load};
use maquette_shell::Config;
use tempfile::TempDir;

use crate::{
    docking::carry,
    harness::Harness,
    program::{expect_status, maquette},
    settings::started,
};

const WINDOW: UVec2 = UVec2::new(1600, 900);

/// A child process that ends with the test, whether or not it passes.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    pub display: String,
    folder: TempDir,
    _server: Running,
}

impl Desktop {
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "1920x1080x24",
        ]);
        let mut server = Running(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap())
            .read_line(&mut number)
            .unwrap();
        Self {
            display: format!(":{}", number.trim()),
            folder: TempDir::new().unwrap(),
            _server: server,
        }
    }

    /// Starts a window manager, without which the focus never moves of its own accord.
    fn manage(&self) -> Running {
        let mut openbox = Command::new("openbox");
        openbox
            .args(["--sm-disable", "--startup", "echo ready"])
            .env("DISPLAY", &self.display)
            .env("HOME", self.folder.path());
        let openbox = openbox.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut openbox = Running(openbox.expect("Openbox is installed"));
        let mut lines = BufReader::new(openbox.0.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "ready"));
        openbox
    }

    /// Opens a file in an editor of its own, and gives that the keyboard.
    fn open(&self, file: &str) -> Running {
        let mut editor = maquette(self.folder.path());
        editor
            .arg(file)
            .env("DISPLAY", &self.display)
            .env("WINIT_X11_SCALE_FACTOR", "1");
        let editor = Running(editor.spawn().unwrap());
        let window = self.await_title(&format!("{file} - Maquette"));
        self.xdotool(&format!("windowfocus --sync {window}"));
        editor
    }

    fn xdotool(&self, arguments: &str) {
        expect_status(
            Command::new("xdotool")
                .env("DISPLAY", &self.display)
                .args(arguments.split(' ')),
            0,
        );
    }

    /// The title says when a file is open, dirty or saved, so nothing here depends on timing.
    #[track_caller]
    fn await_title(&self, title: &str) -> String {
        let pattern = format!("^{}$", title.replace('*', "\\*"));
        let mut search = Command::new("xdotool");
        search
            .env("DISPLAY", &self.display)
            .args(["search", "--onlyvisible", "--name", &pattern]);
        let started = Instant::now();
        loop {
            let found = String::from_utf8(search.output().unwrap().stdout).unwrap();
            if let Some(window) = found.lines().next() {
                return window.to_owned();
            }
            assert!(
                started.elapsed() < Duration::from_secs(120),
                "no window is titled {title}"
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

fn saved(path: &Path) -> Graph {
    Graph::new(&load(path, &Progress::default()).unwrap())
}

#[test]
fn a_drag_is_saved_and_a_copy_reaches_a_second_editor() {
    let desktop = Desktop::start();
    let (first, second) = (
        desktop.folder.path().join("first.prop"),
        desktop.folder.path().join("second.prop"),
    );
    expect_status(
        maquette(desktop.folder.path()).args(["convert", "sample:rocket", "first.prop"]),
        0,
    );
    fs::write(&second, "(version: 1, workspace: Level, nodes: [])").unwrap();

    // An editor with no window lays out as the real one does, and so knows where to press.
    let mut twin = Harness::with(Config::default(), WINDOW, 1.0);
    twin.open(&first).unwrap();
    let (moon, from) = (
        twin.position("Moon"),
        twin.pixel(twin.position("Moon")).as_ivec2(),
    );
    let travel = 120.0 * twin.editor.viewpoint().unwrap().pixel_size(moon);
    let moon_x = |graph: &Graph| {
        let (_, moon) = graph
            .iter()
            .find(|(_, placed)| placed.node.name == "Moon")
            .unwrap();
        moon.world_from_node.translation.x
    };

    let _first_editor = desktop.open("first.prop");
    desktop.xdotool(&format!("mousemove {} {} mousedown 1", from.x, from.y));
    desktop.xdotool("mousemove_relative 60 0 mousemove_relative 60 0 mouseup 1");
    desktop.await_title("first.prop * - Maquette");
    desktop.xdotool("key ctrl+c ctrl+s");
    desktop.await_title("first.prop - Maquette");
    assert!((moon_x(&saved(&first)) - (moon.x + travel)).abs() < 1e-4);

    let _second_editor = desktop.open("second.prop");
    desktop.xdotool("key ctrl+v");
    desktop.await_title("second.prop * - Maquette");
    desktop.xdotool("key ctrl+s");
    desktop.await_title("second.prop - Maquette");
    assert_eq!(moon_x(&saved(&second)), moon_x(&saved(&first)));
}

#[test]
fn a_popped_out_inspector_takes_typing_under_a_window_manager() {
    let desktop = Desktop::start();
    let _manager = desktop.manage();
    let (folder, file) = (desktop.folder.path(), "yard.level");
    expect_status(
        maquette(folder).args(["convert", "sample:courtyard", file]),
        0,
    );

    // The twin leaves its layout for the real editor to start with.
    let mut twin = started(&folder.join("data/settings.ron"));
    twin.send(maquette_ui::Event::Resized {
        size: WINDOW,
        scale: 1.0,
    });
    twin.open(&folder.join(file)).unwrap();
    carry(&mut twin, "Inspector", vec2(1650.0, 100.0));
    twin.wait(Duration::from_secs(10));
    let row = twin.hover("Crate").unwrap();
    twin.select(&["Crate"]);
    let origin = twin.effects().windows[0].area.min;

    let _editor = desktop.open(file);
    let main = desktop.await_title("yard.level - Maquette");
    let side = desktop.await_title("Inspector - yard.level");
    let click = |window: &str, at: glam::Vec2| {
        desktop.xdotool(&format!(
            "mousemove --window {window} {:.0} {:.0} click 1",
            at.x, at.y
        ));
    };
    desktop.xdotool(&format!(
        "windowmove --sync {main} 0 0 windowmove --sync {side} 1500 100"
    ));
    for (label, axis, metres) in [("Position X", 0, 7.0), ("Position Y", 1, 3.0)] {
        click(&main, row);
        click(&side, twin.widget(label).rect.centre() - origin);
        desktop.xdotool(&format!("key ctrl+a {metres} Return"));
        desktop.await_title("yard.level * - Maquette");
        desktop.xdotool("key ctrl+s");
        desktop.await_title("yard.level - Maquette");
        let graph = saved(&folder.join(file));
        let (_, moved) = graph
            .iter()
            .find(|(_, placed)| placed.node.name == "Crate")
            .unwrap();
        assert_eq!(moved.node.transform.translation[axis], metres);
        let mut focus = Command::new("xdotool");
        focus
            .env("DISPLAY", &desktop.display)
            .arg("getactivewindow");
        assert_eq!(expect_status(&mut focus, 0).0.trim(), side);
    }
}

#[test]
fn the_window_opens_and_draws_under_wayland() {
    let folder = TempDir::new().unwrap();
    let mut weston = Command::new("weston");
    weston
        .args([
            "--backend=headless-backend.so",
            "--use-pixman",
            "--no-config",
            "--socket=test",
        ])
        .env("XDG_RUNTIME_DIR", folder.path());
    let _weston = Running(
        weston
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("Weston is installed"),
    );
    let started = Instant::now();
    while !folder.path().join("test").exists() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "Weston did not start"
        );
        std::thread::sleep(Duration::from_millis(50));
    }

    let mut editor = maquette(folder.path());
    editor
        .arg("sample:rocket")
        .env("XDG_RUNTIME_DIR", folder.path())
        .env("WAYLAND_DISPLAY", "test")
        .env("MAQUETTE_LOG_FRAMES", "1");
    let mut editor = Running(editor.stderr(Stdio::piped()).spawn().unwrap());
    let mut log = BufReader::new(editor.0.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(log.any(|line| line.starts_with("frame 1:")));
}
