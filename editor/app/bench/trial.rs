//! Running one case, and timing it.

use std::time::{Duration, Instant};

use glam::UVec2;
use maquette_render::{Floor, Renderer, Stats};
use maquette_shell::{Config, DriverError, HeadlessDriver};
use maquette_ui::{Event, Theme};
use maquette_workbench::formats::Formats;

use super::{cases::Case, report::Measurement};
use crate::{features::registry, outcome::Outcome};

pub const WINDOW: UVec2 = UVec2::new(1920, 1080);
const MOST_FRAMES: usize = 300;
/// How long a case runs, once it has its minimum number of frames.
const TIME_ALLOWED: Duration = Duration::from_secs(3);

/// Gives the events for each frame, by its number.
pub type Events = Box<dyn Fn(usize) -> Vec<Event>>;

pub type Driving = Box<dyn FnMut(&mut HeadlessDriver) -> Result<(), DriverError>>;

pub enum Trial {
    /// Each frame is timed. Work that an event leaves to a worker is not waited for, as a user
    /// would not wait.
    Frames(Events),
    /// The events are timed until their workers have finished. `before` sets each round up, and is
    /// not timed.
    Work { before: Events, events: Events },
    /// Times a command until its workers have finished. The frame that shows its result is not
    /// timed.
    Command {
        before: Vec<Event>,
        name: &'static str,
        argument: String,
    },
    /// Times a function that drives the editor, and the frame after it. `before` is not timed.
    Driven { before: Driving, timed: Driving },
    /// Times work that needs no editor.
    Task(Box<dyn Fn() -> Result<(), DriverError>>),
    /// The scene is drawn with no editor, as a lower bound. The events only move the camera, and
    /// are not timed.
    Floor(Events),
}

struct Run {
    driver: HeadlessDriver,
    renderer: Renderer,
    trial: Trial,
    floor: Option<Floor>,
    next_frame: usize,
}

struct Sample {
    whole: Duration,
    cpu: Duration,
    stats: Stats,
}

pub fn measure(theme: &Theme, case: &Case, size: u32) -> Outcome<Measurement> {
    let folder = tempfile::tempdir()?;
    let config = Config {
        theme: theme.clone(),
        folder: folder.path().to_owned(),
        cache_folder: Some(folder.path().to_owned()),
        ..Config::default()
    };
    let mut driver = HeadlessDriver::new(Formats::new(registry()), config, WINDOW, 1.0);
    let trial = (case.prepare)(&mut driver, size, folder.path())?;
    let mut run = Run::new(driver, trial)?;
    let is_command = matches!(run.trial, Trial::Command { .. } | Trial::Task(_));
    let (warming, fewest) = if is_command || matches!(run.trial, Trial::Work { .. }) {
        (1, 5)
    } else {
        (6, 20)
    };
    (0..warming).try_for_each(|_| run.step().map(drop))?;

    let (mut samples, started) = (Vec::new(), Instant::now());
    while samples.len() < MOST_FRAMES
        && (samples.len() < fewest || started.elapsed() < TIME_ALLOWED)
    {
        samples.push(run.step()?);
    }
    if !is_command && !samples.iter().all(|sample| sample.stats.drawn) {
        return Err(format!(
            "`{}` changed no pixels, so its time would mean nothing",
            case.name
        )
        .into());
    }
    // Reading the GPU's clock stalls it, so GPU times are measured in separate frames.
    run.renderer.start_timing();
    let gpu = Result::<Vec<_>, _>::from_iter(
        (0..if is_command { 0 } else { 5 })
            .map(|_| run.step().and_then(|_| Ok(run.renderer.gpu_time()?))),
    )?;

    samples.sort_by_key(|sample| sample.whole);
    let percentile = |percent: usize| &samples[(samples.len() * percent).div_ceil(100) - 1];
    let Stats {
        draw_calls,
        uploaded_bytes,
        damaged_pixels,
        ..
    } = percentile(50).stats;
    Ok(Measurement {
        name: format!("{}@{size}", case.name),
        median_ms: milliseconds(percentile(50).whole),
        p99_ms: milliseconds(percentile(99).whole),
        cpu_ms: median(samples.iter().map(|sample| sample.cpu).collect()),
        gpu_ms: Option::<Vec<_>>::from_iter(gpu)
            .filter(|times| !times.is_empty())
            .map(median),
        frames: samples.len(),
        draw_calls,
        uploaded_bytes,
        damaged_pixels,
        old_median_ms: None,
    })
}

impl Run {
    fn new(mut driver: HeadlessDriver, trial: Trial) -> Outcome<Self> {
        let mut renderer = Renderer::headless()?;
        renderer.refine_gradually();
        let floor = match trial {
            Trial::Floor(_) => driver
                .editor
                .frame()
                .views
                .first()
                .map(|scene| Floor::new(&mut renderer, scene)),
            _ => settle(&mut driver, &mut renderer).map(|()| None)?,
        };
        Ok(Self {
            driver,
            renderer,
            trial,
            floor,
            next_frame: 0,
        })
    }

    fn step(&mut self) -> Outcome<Sample> {
        let (driver, renderer, number) = (&mut self.driver, &mut self.renderer, self.next_frame);
        self.next_frame += 1;
        let (untimed, timed) = match &mut self.trial {
            Trial::Frames(events) => (Vec::new(), events(number)),
            Trial::Work { before, events } => (before(number), events(number)),
            Trial::Floor(events) => (events(number), Vec::new()),
            Trial::Command {
                before,
                name,
                argument,
            } => {
                before.iter().for_each(|event| driver.send(event.clone()));
                let sample = time(|| driver.run(name, argument))?;
                return driver
                    .editor
                    .failure()
                    .map_or(Ok(sample), |cause| Err(cause.into()));
            }
            Trial::Task(task) => return time(task),
            Trial::Driven { before, timed } => {
                before(driver)?;
                settle(driver, renderer)?;
                let started = Instant::now();
                timed(driver)?;
                let stats = renderer.render(&driver.editor.frame())?;
                let cpu = started.elapsed() - renderer.time_in_driver();
                renderer.wait()?;
                return Ok(Sample {
                    whole: started.elapsed(),
                    cpu,
                    stats,
                });
            }
        };
        let is_work = matches!(self.trial, Trial::Work { .. });
        untimed.into_iter().for_each(|event| driver.send(event));
        if is_work {
            settle(driver, renderer)?;
        }

        let started = Instant::now();
        timed.into_iter().for_each(|event| {
            if is_work {
                driver.send(event)
            } else {
                driver.send_alone(event)
            }
        });
        let stats = match (&self.floor, driver.editor.viewpoint()) {
            (Some(floor), Some(viewpoint)) => floor.render(renderer, &viewpoint)?,
            _ => renderer.render(&driver.editor.frame())?,
        };
        let cpu = started.elapsed() - renderer.time_in_driver();
        renderer.wait()?;
        let whole = started.elapsed();
        driver.editor.finish_work();
        driver
            .editor
            .failure()
            .map_or(Ok(Sample { whole, cpu, stats }), |cause| Err(cause.into()))
    }
}

fn time(work: impl FnOnce() -> Result<(), DriverError>) -> Outcome<Sample> {
    let started = Instant::now();
    work()?;
    let whole = started.elapsed();
    Ok(Sample {
        whole,
        cpu: whole,
        stats: Stats::default(),
    })
}

fn settle(driver: &mut HeadlessDriver, renderer: &mut Renderer) -> Outcome<()> {
    while renderer.render(&driver.editor.frame())?.is_unfinished {}
    Ok(renderer.wait()?)
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    milliseconds(times[times.len() / 2])
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
