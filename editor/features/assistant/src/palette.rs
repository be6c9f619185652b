//! Showing what a sentence would do while it is typed.

use maquette_scene::{Ids, Selection, Version};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    error::{CommandResult, NO_DOCUMENT},
    interpreter::Reading,
    jobs::JobId,
    tab_file::TabId,
};

use crate::{
    asking::{Ask, situation, takes_sentences},
    language::words::words_of,
    planning::{Effort, plan},
};

/// Words that are in sentences, and not in the few that somebody types to find a command.
const TELLTALES: [&str; 10] = [
    "a", "an", "the", "some", "here", "this", "it", "them", "every", "please",
];

/// The latest text that has been read, and the job that is reading another.
#[derive(Default)]
pub struct Considered {
    latest: Option<(Moment, Result<String, String>)>,
    job: Option<JobId>,
}

/// A text, and what its meaning depends on.
#[derive(Clone, Debug, PartialEq)]
struct Moment {
    text: String,
    tab: TabId,
    version: Version,
    selection: Selection,
    pointer: Option<glam::Vec2>,
}

pub fn prompt(bench: &Workbench) -> Option<&'static str> {
    takes_sentences(bench)
        .ok()
        .map(|()| "Type a command, or a sentence such as “add 3 crates here”")
}

pub fn read(bench: &Workbench, text: &str, out: &mut Vec<AnyCommand>) -> Option<Reading> {
    let (tab, words) = (bench.tab()?, words_of(text));
    takes_sentences(bench).ok().filter(|()| words.len() >= 2)?;
    let moment = Moment {
        text: text.to_owned(),
        tab: tab.id,
        version: tab.history().version(),
        selection: tab.selection().clone(),
        pointer: bench.state::<crate::asking::Aim>().0,
    };
    let Considered { latest, job } = bench.state();
    let meaning = latest
        .as_ref()
        .filter(|(then, _)| *then == moment)
        .map(|(_, meaning)| meaning.clone());
    if meaning.is_none() && !bench.jobs.is_running(*job) {
        out.push(Consider(moment).into());
    }
    let is_worded = words
        .iter()
        .any(|word| word.number().is_some() || TELLTALES.contains(&word.text.as_str()));
    Some(Reading {
        meaning,
        is_worded,
        command: Ask(text.to_owned()).into(),
    })
}

/// Works out on a worker what some text would do, short of finding places.
#[derive(Clone, Debug, PartialEq)]
struct Consider(Moment);

impl Command for Consider {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (moment, situation) = (
            self.0.clone(),
            situation(bench, Ids::seeded(0)).ok_or(NO_DOCUMENT)?,
        );
        let job = bench.jobs.background(move |progress| {
            let meaning =
                plan(&situation, &moment.text, Effort::Sketch, progress).map(|plan| plan.summary);
            Box::new(move |bench| bench.state_mut::<Considered>().latest = Some((moment, meaning)))
        });
        bench.state_mut::<Considered>().job = Some(job);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}
