//! The tools that an AI assistant drives an editor with, whatever carries its calls.
//!
//! Invariant: a call can reach only the files of one project, starts no program, and leaves no
//! dialog open. Its edits are ordinary steps, which bear the assistant's name.

mod boundary;
mod catalogue;
mod commands;
mod reading;

use std::{collections::BTreeSet, path::PathBuf, sync::mpsc::Sender};

use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::select::selected_paths,
    error::{CommandResult, Reason},
    files::saving::CloseTab,
    hooks::AppHook,
    modal::Message,
    tab_file::TabId,
    workbench::{Outcome, Request},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::{
    boundary::Boundary,
    catalogue::{INSTRUCTIONS, TOOLS, Tool},
};

/// What the history calls whoever makes these edits.
const AUTHOR: &str = "Assistant";
/// The most selected nodes that an answer lists.
const MOST_LISTED: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    pub arguments: Value,
}

/// What a tool returns, or else what went wrong and what to do about it.
pub type Reply = Result<Content, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Json(Value),
    /// A PNG file, in Base64.
    Picture(String),
}

/// Carries out a call, and sends the reply once all the work that comes of it has ended.
#[derive(Clone, Debug)]
pub struct Serve {
    pub call: Call,
    pub boundary: Boundary,
    pub reply_to: Sender<Reply>,
}

impl Command for Serve {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let refusal = (bench
            .state::<Service>()
            .0
            .as_ref()
            .map(|_| "Another call is still running. Try again.".to_owned()))
        .or_else(|| self.boundary.admit_tab(bench).err());
        if let Some(refusal) = refusal {
            _ = self.reply_to.send(Err(refusal));
            return Ok(());
        }
        let Self {
            call,
            boundary,
            reply_to,
        } = self.clone();
        *bench.state_mut() = Service(Some(Pending {
            reply_to,
            boundary: boundary.clone(),
            reply: None,
            messages: Vec::new(),
            steps: Vec::new(),
            tabs: bench.tabs.iter().map(|tab| tab.id).collect(),
            inputs: bench
                .tabs
                .iter()
                .flat_map(|tab| tab.document().inputs())
                .map(|input| input.path)
                .collect(),
        }));
        act(
            bench,
            Box::new(move |bench| {
                if let Some(reply) = catalogue::call(bench, &boundary, call).transpose() {
                    answer(bench, reply);
                }
            }),
        );
        Ok(())
    }
}

impl PartialEq for Serve {
    fn eq(&self, other: &Self) -> bool {
        self.call == other.call
    }
}

/// The call that is being served, if any.
#[derive(Default)]
pub(crate) struct Service(Option<Pending>);

struct Pending {
    reply_to: Sender<Reply>,
    boundary: Boundary,
    /// With none, the reply is an account of what was done.
    reply: Option<Reply>,
    messages: Vec<String>,
    /// The titles of the steps that it has made.
    steps: Vec<String>,
    /// The tabs that were open before the call, and the files that their documents used.
    tabs: Vec<TabId>,
    inputs: BTreeSet<PathBuf>,
}

pub(crate) struct ServiceHook;

impl AppHook for ServiceHook {
    fn before_panels(&self, bench: &mut Workbench) {
        let is_over = !bench.jobs.has_adopted() && !bench.jobs.is_writing();
        if let Some(Pending {
            reply_to,
            reply,
            messages,
            steps,
            ..
        }) = bench.state_mut::<Service>().0.take_if(|_| is_over)
        {
            let selection = bench.tab().map(selected_paths).unwrap_or_default();
            let account = json!({
                "steps": steps,
                "messages": messages,
                "selected": selection.len(),
                "selection": selection[..selection.len().min(MOST_LISTED)],
            });
            // The assistant may have gone away meanwhile.
            _ = reply_to.send(reply.unwrap_or(Ok(Content::Json(account))));
        }
    }
}

/// Sets the reply to the call that is being served. An error is never replaced.
fn answer(bench: &mut Workbench, reply: Reply) {
    if let Some(pending) = &mut bench.state_mut::<Service>().0
        && !matches!(pending.reply, Some(Err(_)))
    {
        pending.reply = Some(reply);
    }
}

/// Does something as the assistant. What the editor would have told the user goes into the reply,
/// and any work that it starts ends up here too.
fn act(bench: &mut Workbench, action: Outcome) {
    let moment = |bench: &Workbench| bench.tab().map(|tab| (tab.id, tab.history().position()));
    let (before, job, dialogs, requests) = (
        moment(bench),
        bench.jobs.latest(),
        bench.modals.len(),
        bench.requests.len(),
    );
    bench
        .tabs
        .iter_mut()
        .for_each(|tab| tab.author = Some(AUTHOR));
    action(bench);
    bench.tabs.iter_mut().for_each(|tab| tab.author = None);
    bench.jobs.adopt_since(job, act);

    let mut messages = Vec::new();
    for dialog in bench.modals.split_off(dialogs.min(bench.modals.len())) {
        match (dialog.failure(), dialog.downcast::<Message>()) {
            (None, Some(note)) => messages.extend([&note.title].into_iter().chain(&note.lines).cloned()),
            (Some(failure), _) => answer(bench, Err(failure)),
            (None, None) => answer(bench, Err("That opens a dialog, which only a person can answer. Save first, or use the command that takes an argument: `commands` lists them.".to_owned())),
        }
    }
    for request in bench.requests.split_off(requests.min(bench.requests.len())) {
        match request {
            Request::Toast(Severity::Error, message) => answer(bench, Err(message)),
            Request::Toast(_, message) => messages.push(message),
            // The user may be typing somewhere.
            Request::FocusViewport => {}
            other => bench.requests.push(other),
        }
    }
    let steps = new_steps(bench, before);
    if let Some(pending) = &mut bench.state_mut::<Service>().0 {
        pending.messages.extend(messages);
        pending.steps.extend(steps);
    }
    if let Some(file) = stray_link(bench) {
        take_back(bench, before);
        answer(
            bench,
            Err(format!(
                "That would use {}, which is outside the project. Copy the file into the project first.",
                file.display()
            )),
        );
    }
}

/// The active tab, and how many of its steps are done.
type Moment = Option<(TabId, usize)>;

fn new_steps(bench: &Workbench, before: Moment) -> Vec<String> {
    let Some((tab, (_, position))) = bench
        .tab()
        .zip(before)
        .filter(|(tab, (id, _))| tab.id == *id)
    else {
        return Vec::new();
    };
    tab.history()
        .titles()
        .take(tab.history().position())
        .skip(position)
        .map(str::to_owned)
        .collect()
}

/// A file outside the project that the active document has come to use since the call began.
fn stray_link(bench: &Workbench) -> Option<PathBuf> {
    let Pending {
        boundary, inputs, ..
    } = bench.state::<Service>().0.as_ref()?;
    let mut files = bench
        .tab()?
        .document()
        .inputs()
        .into_iter()
        .map(|input| input.path);
    files.find(|file| !inputs.contains(file) && !boundary.holds(file))
}

/// Closes the active tab if the call opened it, and otherwise undoes what has been done to it.
fn take_back(bench: &mut Workbench, before: Moment) {
    let is_known = |id| {
        bench
            .state::<Service>()
            .0
            .as_ref()
            .is_some_and(|pending| pending.tabs.contains(&id))
    };
    match (bench.active, before) {
        (Some(id), _) if !is_known(id) => bench.run(CloseTab(Some(id))),
        (Some(id), Some((was, position))) if id == was => bench
            .tab_mut()
            .into_iter()
            .for_each(|tab| tab.go_to_step(position)),
        _ => {}
    }
}
