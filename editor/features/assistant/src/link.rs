//! Lets `maquette mcp --attach` reach an open window, while its user allows that.
//!
//! The window listens on the loopback interface, and leaves its port and a random secret in a file
//! that only the user can read. A connection carries the secret, one call and its reply, each on a line.

use std::{
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, TcpStream},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::Duration,
};

use maquette_draw::Icon;
use maquette_ui::{PushButton, Severity, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    error::{CommandError, CommandResult, Reason, require},
    files::state::Files,
    loopback::{Card, Listener},
    menus::{Action, NamedCommand},
    modal::Question,
    tab::Tab,
    workbench::Outcome,
};
use serde::{Deserialize, Serialize};

use crate::tools::{Boundary, Call, Reply, Serve};

/// The name of the file, in the editor's data folder, that says where the window listens.
const CARD: &str = "assistant.json";
/// How long a caller may take to say what it wants.
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_CALL: u64 = 16 << 20;

/// The listener, while an assistant is allowed.
#[derive(Default)]
pub(crate) struct Host(Option<Listening>);

struct Listening {
    _listener: Listener,
    is_open: Arc<AtomicBool>,
}

/// Passes a call to the window that allows an assistant, and waits for its reply.
pub fn forward(data_folder: &Path, call: &Call) -> Reply {
    let exchange = || -> io::Result<Reply> {
        let Card {
            port,
            secret,
            details: (),
        } = serde_json::from_slice(&fs::read(data_folder.join(CARD))?)?;
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.write_all(format!("{secret}\n{}\n", serde_json::to_string(call)?).as_bytes())?;
        Ok(serde_json::from_reader(BufReader::new(stream))?)
    };
    exchange().unwrap_or_else(|_| Err("No window of Maquette allows an assistant. Ask the user to open the level and choose Edit > Allow an Assistant.".to_owned()))
}

/// Asks whether an assistant may work in this window, or stops allowing it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AllowAssistant;

impl NamedCommand for AllowAssistant {
    fn actions() -> Vec<Action> {
        vec![Action::new("assistant.allow", "Allow an Assistant…", Self).icon(Icon::Bot)]
    }
}

impl Command for AllowAssistant {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        if bench.state::<Host>().0.is_some() {
            return Ok(());
        }
        require(
            bench.kiosk.is_none() && bench.state::<Files>().data_folder.is_some(),
            "An assistant cannot attach to this editor",
        )?;
        boundary_of(bench.require_tab()?).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.state::<Host>().0.is_some())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if bench.state_mut::<Host>().0.take().is_some() {
            bench.toast(Severity::Info, "No assistant can reach this window now");
            return Ok(());
        }
        let boundary = boundary_of(bench.require_tab()?)?;
        bench.show_modal(Question {
            title: "Allow an assistant to work in this window?".to_owned(),
            explanation: "A program that you start with `maquette mcp --attach` can then see and edit your documents, and read and write \
                the files of this folder. Its edits are marked in the history. This lasts until you switch it off or quit.".to_owned(),
            lines: Vec::from_iter(boundary.folder().map(|folder| folder.display().to_string())),
            verb: "Allow",
            command: Listen(boundary).into(),
        });
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Listen(Boundary);

impl Command for Listen {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let folder = bench
            .state::<Files>()
            .data_folder
            .clone()
            .ok_or("This editor has no data folder")?;
        let listening = Listening::start(&folder, self.0.clone(), bench.jobs.interim_sender());
        *bench.state_mut() = Host(Some(listening.map_err(|error| {
            CommandError::Refused(format!("cannot listen for an assistant: {error}"))
        })?));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Shows that an assistant is allowed, as a button that ends it.
pub(crate) fn badge(ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
    if bench.state::<Host>().0.is_some()
        && PushButton::icon_only(Icon::Bot, "Stop Allowing the Assistant")
            .selected(true)
            .show(ui)
            .clicked()
    {
        out.push(AllowAssistant.into());
    }
}

impl Listening {
    fn start(
        folder: &Path,
        boundary: Boundary,
        hand_over: impl Fn(Outcome) + Send + 'static,
    ) -> io::Result<Self> {
        let is_open = Arc::new(AtomicBool::new(true));
        let own_flag = is_open.clone();
        let listener = Listener::start(&folder.join(CARD), (), move |stream| {
            // A caller that fails or goes away concerns nobody else.
            _ = converse(&stream, |call| {
                let (reply_to, reply) = mpsc::channel();
                let (serve, is_open) = (
                    Serve {
                        call,
                        boundary: boundary.clone(),
                        reply_to,
                    },
                    is_open.clone(),
                );
                hand_over(Box::new(move |bench| {
                    if is_open.load(Ordering::SeqCst) {
                        bench.run(serve);
                    }
                }));
                reply.recv().ok()
            });
        })?;
        Ok(Self {
            _listener: listener,
            is_open: own_flag,
        })
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.is_open.store(false, Ordering::SeqCst);
    }
}

fn converse(mut stream: &TcpStream, serve: impl FnOnce(Call) -> Option<Reply>) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let mut call = String::new();
    BufReader::new(stream)
        .take(LONGEST_CALL)
        .read_line(&mut call)?;
    match serve(serde_json::from_str(&call)?) {
        Some(reply) => stream.write_all(&serde_json::to_vec(&reply)?),
        None => Ok(()),
    }
}

fn boundary_of(tab: &Tab) -> Result<Boundary, Reason> {
    let file = tab.file.origin.path().map(maquette_scene::real_path);
    let boundary = Boundary::around(
        file.as_deref()
            .and_then(Path::parent)
            .ok_or("Save the document first, so that it has a project")?,
    );
    require(
        boundary.folder().is_some(),
        "Save the document in a folder of its own, which the assistant is then kept to",
    )?;
    Ok(boundary)
}
