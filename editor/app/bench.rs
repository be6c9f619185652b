//! `maquette bench`: the time from an input event to its finished frame, through the same code
//! that the window runs, and waiting for the GPU.

mod cases;
mod level;
mod scenes;

use std::{
    path::Path,
    time::{Duration, Instant},
};

use glam::UVec2;
use maquette_core::{Config, Pilot};
use maquette_render::{Renderer, Stats};
use maquette_scene::{FileError, read_text};
use maquette_ui::Theme;
use serde::{Deserialize, Serialize};

use self::cases::{CASES, Case};
use crate::{
    cli::BenchOptions,
    outcome::{Answer, Outcome, print},
};

const SIZE: UVec2 = UVec2::new(1920, 1080);
const WARM_UP_FRAMES: usize = 6;
/// A case ends after this many frames, or sooner if it has the fewest and has used its time.
const MOST_FRAMES: usize = 300;
const FEWEST_FRAMES: usize = 20;
const TIME_ALLOWED: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
struct Report {
    adapter: String,
    cases: Vec<Measurement>,
}

/// The counters are those of the median frame.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Measurement {
    name: String,
    median_ms: f64,
    p99_ms: f64,
    frames: usize,
    draw_calls: u32,
    uploaded_bytes: u64,
    damaged_pixels: u64,
    /// The median of the run given to `--compare`.
    #[serde(skip_serializing_if = "Option::is_none")]
    old_median_ms: Option<f64>,
}

pub fn run(theme: &Theme, options: &BenchOptions) -> Outcome {
    let find = |name: &String| {
        let names = Vec::from_iter(CASES.iter().map(|case| case.name)).join(", ");
        CASES
            .iter()
            .find(|case| case.name == name)
            .ok_or(format!("there is no case `{name}`; there are {names}"))
    };
    let cases: Vec<&Case> = if options.cases.is_empty() {
        CASES.iter().collect()
    } else {
        options.cases.iter().map(find).collect::<Result<_, _>>()?
    };
    let old = options.compare.as_deref().map(read_report).transpose()?;
    if cfg!(debug_assertions) {
        eprintln!("note: this is a debug build, which is many times slower than a release build");
    }

    let mut report = Report {
        adapter: Renderer::headless()?.adapter(),
        cases: Vec::new(),
    };
    for case in cases {
        eprintln!("{}: {}", case.name, case.summary);
        let before = old
            .iter()
            .flat_map(|old| &old.cases)
            .find(|old| old.name == case.name);
        report.cases.push(Measurement {
            old_median_ms: before.map(|old| old.median_ms),
            ..measure(theme, case)?
        });
    }
    if options.json {
        print(serde_json::to_string_pretty(&report)?)
    } else {
        print_table(&report)
    }
    Ok(Answer::Yes)
}

fn measure(theme: &Theme, case: &Case) -> Outcome<Measurement> {
    let mut renderer = Renderer::headless()?;
    let mut pilot = Pilot::new(
        Config {
            theme: theme.clone(),
            ..Config::default()
        },
        SIZE,
        1.0,
    );
    let next_events = (case.prepare)(&mut pilot)?;
    renderer.render(&pilot.editor.frame())?;

    let mut frames: Vec<(Duration, Stats)> = Vec::new();
    for index in 0..WARM_UP_FRAMES + MOST_FRAMES {
        let started = Instant::now();
        // Work that an event leaves to a worker is not waited for, as a user would not.
        for event in next_events(index) {
            pilot.send_alone(event);
        }
        let stats = renderer.render(&pilot.editor.frame())?;
        renderer.wait()?;
        let taken = started.elapsed();
        pilot.editor.finish_work();
        if index >= WARM_UP_FRAMES {
            if !stats.drawn {
                return Err(format!(
                    "`{}` changed no pixels, so its time would mean nothing",
                    case.name
                )
                .into());
            }
            frames.push((taken, stats));
        }
        if frames.len() >= FEWEST_FRAMES
            && frames.iter().map(|frame| frame.0).sum::<Duration>() > TIME_ALLOWED
        {
            break;
        }
    }
    frames.sort_by_key(|frame| frame.0);
    let percentile = |percent: usize| &frames[(frames.len() * percent).div_ceil(100) - 1];
    let milliseconds = |percent| percentile(percent).0.as_micros() as f64 / 1000.0;
    let Stats {
        draw_calls,
        uploaded_bytes,
        damaged_pixels,
        ..
    } = percentile(50).1;
    Ok(Measurement {
        name: case.name.to_owned(),
        median_ms: milliseconds(50),
        p99_ms: milliseconds(99),
        frames: frames.len(),
        draw_calls,
        uploaded_bytes,
        damaged_pixels,
        old_median_ms: None,
    })
}

fn read_report(path: &Path) -> Result<Report, FileError> {
    serde_json::from_str(&read_text(path)?).map_err(|error| FileError::new(path, error))
}

fn print_table(report: &Report) {
    print(format!("{}\n", report.adapter));
    print("case            median ms     p99 ms  draw calls  uploaded bytes  damaged pixels");
    for case in &report.cases {
        let Measurement {
            name,
            median_ms,
            p99_ms,
            draw_calls,
            uploaded_bytes,
            damaged_pixels,
            ..
        } = case;
        let ratio = case
            .old_median_ms
            .map(|old| format!("  {:.2}× the old time", median_ms / old))
            .unwrap_or_default();
        print(format!(
            "{name:<14} {median_ms:>10.2} {p99_ms:>10.2} {draw_calls:>11} {uploaded_bytes:>15} {damaged_pixels:>15}{ratio}"
        ));
    }
}
