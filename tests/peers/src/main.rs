//! Times a screen like Maquette's in egui, and prints JSON like that of `maquette bench`.
//!
//! It too counts from an input event to a frame that the GPU has finished, at 1920×1080 with no window.

mod offscreen;
mod screen;

use std::{error::Error, time::Instant};

use egui::{Event, Modifiers, PointerButton, vec2};
use serde::Serialize;

use crate::{offscreen::Offscreen, screen::Screen};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Serialize)]
struct Report {
    adapter: String,
    cases: Vec<Case>,
}

#[derive(Serialize)]
struct Case {
    name: String,
    median_ms: f64,
    p99_ms: f64,
}

const WARM_UP_FRAMES: usize = 3;
const SHAPES: usize = 100_000;

fn main() -> Result<()> {
    let mut window = Offscreen::new()?;
    let cases = vec![hover(&mut window)?, drag(&mut window)?, zoom(&mut window)?];
    let report = Report {
        adapter: window.adapter().to_owned(),
        cases,
    };
    println!("{}", serde_json::to_string_pretty(&report)?);
    Ok(())
}

/// The pointer alternates between two toolbar buttons, beside an empty canvas.
fn hover(window: &mut Offscreen) -> Result<Case> {
    let mut screen = settled(window, 0)?;
    let case = time("hover@100000", 60, |frame| {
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
    let case = time("drag-2d@100000", 12, |frame| {
        let event = Event::PointerMoved(start + vec2(3.0, 2.0) * (frame + 1) as f32);
        window.frame(Some(event), |ui| screen.ui(ui))
    })?;
    if screen.hexagon_centre(DRAGGED) == start {
        return Err("the drag missed egui's hexagon".into());
    }
    Ok(case)
}

/// A pinch zooms 100,000 hexagons out and in again.
fn zoom(window: &mut Offscreen) -> Result<Case> {
    let mut screen = settled(window, SHAPES)?;
    let before = screen.hexagon_centre(0);
    window.frame(
        Some(Event::PointerMoved(screen.hexagon_centre(SHAPES / 2))),
        |ui| screen.ui(ui),
    )?;
    let case = time("zoom-2d@100000", 12, |frame| {
        window.frame(Some(Event::Zoom([0.95, 1.0 / 0.95][frame % 2])), |ui| {
            screen.ui(ui)
        })
    })?;
    if screen.hexagon_centre(0) == before {
        return Err("the pinch missed egui's canvas".into());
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
