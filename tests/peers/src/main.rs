//! Times a screen like Maquette's in egui, and prints the result beside Maquette's own benchmarks.
//!
//! Both sides count from an input event to a frame that the GPU has finished, at 1920×1080 with no
//! window, one after the other on the same machine.

mod offscreen;
mod screen;

use std::{
    env,
    error::Error,
    ffi::OsStr,
    process::{Command, ExitCode, Stdio},
    time::Instant,
};

use egui::{Event, Modifiers, PointerButton, vec2};
use serde::Deserialize;

use crate::{offscreen::Offscreen, screen::Screen};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// What `maquette bench --json` prints.
#[derive(Deserialize)]
struct Report {
    adapter: String,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    median_ms: f64,
    p99_ms: f64,
}

const WARM_UP_FRAMES: usize = 5;

fn main() -> ExitCode {
    let Some(maquette) = env::args_os().nth(1) else {
        eprintln!("usage: maquette-peers PATH_TO_MAQUETTE");
        return ExitCode::from(2);
    };
    match compare(&maquette) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("maquette-peers: {error}");
            ExitCode::FAILURE
        }
    }
}

fn compare(maquette: &OsStr) -> Result<()> {
    let peer = bench_egui()?;
    let ours = bench_maquette(maquette, &peer.cases)?;

    println!("egui on {}; Maquette on {}.\n", peer.adapter, ours.adapter);
    println!(
        "| Case | egui median | egui p99 | Maquette median | Maquette p99 | Ratio of medians |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: |");
    for theirs in &peer.cases {
        let name = &theirs.name;
        let case = ours.cases.iter().find(|case| case.name == *name);
        let case = case.ok_or_else(|| format!("Maquette did not report `{name}`"))?;
        println!(
            "| `{name}` | {:.2} ms | {:.2} ms | {:.2} ms | {:.2} ms | {:.1}× |",
            theirs.median_ms,
            theirs.p99_ms,
            case.median_ms,
            case.p99_ms,
            theirs.median_ms / case.median_ms,
        );
    }
    Ok(())
}

fn bench_maquette(maquette: &OsStr, cases: &[Case]) -> Result<Report> {
    let output = Command::new(maquette)
        .arg("bench")
        .args(cases.iter().map(|case| &case.name))
        .arg("--json")
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot start {}: {error}", maquette.display()))?;
    if !output.status.success() {
        return Err(format!("`maquette bench` failed ({})", output.status).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn bench_egui() -> Result<Report> {
    let mut window = Offscreen::new()?;
    let cases = vec![hover(&mut window)?, drag(&mut window)?];
    Ok(Report {
        adapter: window.adapter().to_owned(),
        cases,
    })
}

/// The pointer alternates between two toolbar buttons, beside an empty canvas.
fn hover(window: &mut Offscreen) -> Result<Case> {
    let mut screen = settled(window, 0)?;
    let case = time("hover", 200, |frame| {
        let event = Event::PointerMoved(screen.tool_centre(frame % 2));
        window.frame(Some(event), |ui| screen.ui(ui))
    })?;
    screen
        .hovered_tool()
        .ok_or("the pointer missed egui's toolbar")?;
    Ok(case)
}

/// The pointer drags one hexagon of 100,000.
fn drag(window: &mut Offscreen) -> Result<Case> {
    const SHAPES: usize = 100_000;
    const DRAGGED: usize = SHAPES / 2;

    let mut screen = settled(window, SHAPES)?;
    let start = screen.hexagon_centre(DRAGGED);
    let press = Event::PointerButton {
        pos: start,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    };
    for event in [Event::PointerMoved(start), press] {
        window.frame(Some(event), |ui| screen.ui(ui))?;
    }
    let case = time("drag-2d", 30, |frame| {
        let event = Event::PointerMoved(start + vec2(3.0, 2.0) * (frame + 1) as f32);
        window.frame(Some(event), |ui| screen.ui(ui))
    })?;
    if screen.hexagon_centre(DRAGGED) == start {
        return Err("the drag missed egui's hexagon".into());
    }
    Ok(case)
}

/// A screen whose panels have found their sizes, which takes egui more than one frame.
fn settled(window: &mut Offscreen, hexagons: usize) -> Result<Screen> {
    let mut screen = Screen::new(hexagons);
    for _ in 0..3 {
        window.frame(None, |ui| screen.ui(ui))?;
    }
    Ok(screen)
}

fn time(name: &str, frames: usize, mut frame: impl FnMut(usize) -> Result<()>) -> Result<Case> {
    eprintln!("egui: {name}");
    let mut times_ms = Vec::new();
    for index in 0..WARM_UP_FRAMES + frames {
        let start = Instant::now();
        frame(index)?;
        times_ms.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    let times_ms = &mut times_ms[WARM_UP_FRAMES..];
    times_ms.sort_by(f64::total_cmp);
    let percentile = |percent: usize| times_ms[(frames * percent).div_ceil(100) - 1];
    Ok(Case {
        name: name.to_owned(),
        median_ms: percentile(50),
        p99_ms: percentile(99),
    })
}
