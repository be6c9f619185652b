//! The voice chat of a session.

use maquette_audio::Chat;
use maquette_draw::Icon;
use maquette_sync::VoiceState;
use maquette_ui::{Event, Key, Severity, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    commands::settings::ChangeSection,
    error::{CommandResult, Reason, require},
    files::work::or_alert,
    hooks::{AppHook, Input},
    menus::{Action, NamedCommand},
    settings::{Section, Settings},
    widgets::controls::labelled,
};
use serde::{Deserialize, Serialize};

use crate::state::{Together, live_mut, require_live};

const TALK_KEY: Key = Key::Function(7);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VoiceSettings {
    /// Whether speech is sent with no key held.
    open_microphone: bool,
}

impl Section for VoiceSettings {}

pub struct VoiceChat {
    chat: Chat,
    is_muted: bool,
    is_key_down: bool,
    /// The state that the panels last showed.
    shown: VoiceState,
}

impl VoiceChat {
    pub fn state(&self) -> VoiceState {
        if self.is_muted || self.chat.microphone_error().is_some() {
            VoiceState::Muted
        } else if self.chat.is_speaking() {
            VoiceState::Speaking
        } else {
            VoiceState::Listening
        }
    }

    fn set_microphone(&self, settings: &Settings) {
        self.chat.set_open(
            !self.is_muted
                && (self.is_key_down || settings.section::<VoiceSettings>().open_microphone),
        );
    }
}

/// Calls a function with each tab's voice chat, and then opens or shuts its microphone to suit.
fn change_chats(bench: &mut Workbench, mut change: impl FnMut(&mut VoiceChat)) {
    for chat in bench
        .tabs
        .iter_mut()
        .filter_map(|tab| live_mut(tab)?.voice.as_mut())
    {
        change(chat);
        chat.set_microphone(&bench.settings);
    }
}

/// Opens the microphone while the key for talking is down.
pub struct TalkKey;

impl AppHook for TalkKey {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, _: &mut Vec<AnyCommand>) {
        match *input.event {
            Event::KeyPressed {
                physical: TALK_KEY, ..
            } => change_chats(bench, |chat| chat.is_key_down = true),
            Event::KeyReleased { physical: TALK_KEY } | Event::FocusChanged(false) => {
                change_chats(bench, |chat| chat.is_key_down = false)
            }
            _ => {}
        }
        for chat in bench
            .tabs
            .iter_mut()
            .filter_map(|tab| live_mut(tab)?.voice.as_mut())
        {
            let state = chat.state();
            input.needs_build |= std::mem::replace(&mut chat.shown, state) != state;
        }
    }

    fn settings_changed(&self, bench: &mut Workbench, _: &Settings) {
        change_chats(bench, |_| {});
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleVoice;

impl NamedCommand for ToggleVoice {
    fn actions() -> Vec<Action> {
        vec![Action::new("session.voice", "Voice Chat", Self).icon(Icon::Headphones)]
    }
}

impl Command for ToggleVoice {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require_live(bench)?;
        require(
            Chat::IS_BUILT,
            "This build has no voice chat: start it with ./run --full",
        )?;
        require(
            !bench
                .jobs
                .is_running(bench.require_tab()?.state::<Together>().job),
            "The voice chat is starting",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(require_live(bench).is_ok_and(|live| live.voice.is_some()))
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (wake, tab) = (bench.jobs.wake(), bench.active_tab()?);
        let id = tab.id;
        let Some(channel) = live_mut(tab).and_then(|live| {
            live.voice
                .take()
                .is_none()
                .then(|| live.session.voice().clone())
        }) else {
            return Ok(());
        };
        let job = bench
            .jobs
            .aside("Starting the voice chat".into(), bench.now, move |_| {
                let outward = channel.clone();
                let started = Chat::start(move |packet| outward.speak(packet), move || wake());
                or_alert(
                    started,
                    "The voice chat cannot start".into(),
                    move |bench, chat| {
                        let (receive, warning) = (
                            chat.receiver(),
                            chat.microphone_error()
                                .map(|error| format!("You can only listen: {error}")),
                        );
                        channel.listen(move |speaker, packet| receive(speaker.0, packet));
                        if let Some(live) = bench.find_mut(id).and_then(live_mut) {
                            live.voice = Some(VoiceChat {
                                chat,
                                is_muted: false,
                                is_key_down: false,
                                shown: VoiceState::Off,
                            });
                        }
                        change_chats(bench, |_| {});
                        warning
                            .into_iter()
                            .for_each(|warning| bench.toast(Severity::Warning, warning));
                    },
                )
            });
        bench.active_tab()?.state_mut::<Together>().job = Some(job);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleMute;

impl NamedCommand for ToggleMute {
    fn actions() -> Vec<Action> {
        vec![Action::new("session.mute", "Mute", Self).icon(Icon::MicOff)]
    }
}

impl Command for ToggleMute {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            require_live(bench)?.voice.is_some(),
            "The voice chat is off",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(
            require_live(bench)
                .is_ok_and(|live| live.voice.as_ref().is_some_and(|chat| chat.is_muted)),
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let is_muted = self.is_on(bench) != Some(true);
        change_chats(bench, |chat| chat.is_muted = is_muted);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

pub fn settings_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let chosen = usize::from(bench.settings.section::<VoiceSettings>().open_microphone);
    labelled(ui, "Microphone", |ui| {
        let choice = ui.drop_down(
            "Microphone",
            &["Hold F7 to talk", "Always open"],
            Some(chosen),
        );
        out.extend(choice.map(|choice| {
            ChangeSection(VoiceSettings {
                open_microphone: choice == 1,
            })
            .into()
        }));
    });
}
