//! `maquette bench`: the time from an input event to its finished frame, through the same code
//! that the window runs, and waiting for the GPU.

mod booleans;
mod bulk;
mod cases;
mod clips;
mod level;
mod lights;
mod report;
mod scenes;
mod scripts;
mod sessions;
mod terrain;
mod trial;
mod vr;
mod walkmeshes;

use maquette_render::Renderer;
use maquette_ui::Theme;

use self::{
    cases::{CASES, Case},
    report::Report,
};
use crate::{
    cli::BenchOptions,
    outcome::{Answer, Outcome, print, say},
};

/// The greatest factor between a case's usual size and a chosen one, so that a typo cannot fill the
/// memory.
const LARGEST_SIZE: u32 = 100;

pub fn run(theme: &Theme, options: &BenchOptions) -> Outcome {
    if options.list {
        CASES.iter().for_each(|case| {
            print(format!(
                "{:<16} {}",
                case.name,
                case.describe(case.usual_size)
            ))
        });
        return Ok(Answer::Yes);
    }
    let runs = match options.cases.is_empty() {
        true => CASES.iter().flat_map(both_sizes).collect(),
        false => options
            .cases
            .iter()
            .map(|name| runs_named(name))
            .collect::<Result<Vec<_>, _>>()?
            .concat(),
    };
    let old = options.compare.as_deref().map(Report::read).transpose()?;
    if cfg!(debug_assertions) {
        say!("note: this is a debug build, which is many times slower than a release build");
    }
    let mut report = Report {
        adapter: Renderer::headless()?.adapter(),
        cases: Vec::new(),
    };
    for (case, size) in runs {
        say!("{}: {}", case.name, case.describe(size));
        report.cases.push(trial::measure(theme, case, size)?);
    }
    old.iter().for_each(|old| report.compare_with(old));
    print(if options.json {
        serde_json::to_string_pretty(&report)?
    } else {
        report.table()
    });
    Ok(Answer::Yes)
}

fn both_sizes(case: &'static Case) -> [(&'static Case, u32); 2] {
    [(case, case.usual_size), (case, case.usual_size * 10)]
}

/// The cases and sizes that a name asks for. `name` is like `pick`, or `pick@500` for one size
/// alone.
fn runs_named(name: &str) -> Result<Vec<(&'static Case, u32)>, String> {
    let (name, size) = name
        .split_once('@')
        .map_or((name, None), |(name, size)| (name, Some(size)));
    let names = || Vec::from_iter(CASES.iter().map(|case| case.name)).join(", ");
    let case = CASES
        .iter()
        .find(|case| case.name == name)
        .ok_or_else(|| format!("there is no case `{name}`; there are {}", names()))?;
    let sizes = (case.usual_size / LARGEST_SIZE).max(1)..=(case.usual_size * LARGEST_SIZE);
    match size.map(str::parse) {
        None => Ok(both_sizes(case).into()),
        Some(Ok(size)) if sizes.contains(&size) => Ok(vec![(case, size)]),
        Some(_) => Err(format!(
            "the size of `{name}` is a whole number from {} to {}",
            sizes.start(),
            sizes.end()
        )),
    }
}
