//! Saying what you want. It owns the sentences that the palette takes, placement by them, speech,
//! and the tools that an AI assistant drives the editor with.
//!
//! Invariant: it knows the workbench and the level feature, but not the shell. A sentence or a tool
//! changes a document only as an ordinary undo step.

#![allow(
    missing_docs,
    reason = "only the editor's own crates use this, and most names say it all"
)]

mod asking;
mod language;
pub mod link;
mod listening;
mod palette;
mod placement;
mod planning;
mod proposal;
pub mod tools;

use maquette_workbench::{
    interpreter::Interpreter,
    menus::{Entry, Place},
    panels::Region,
    registry::Registry,
};

pub use self::{
    asking::{Answer, Tell},
    listening::{TellAloud, has_speech, model_folder},
};

/// Registers sentences, speech and the assistant's tools.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<Answer>();
    registry.tab_state::<proposal::Proposed>();
    registry.app_state::<asking::Aim>();
    registry.app_state::<palette::Considered>();
    registry.app_state::<tools::Service>();
    registry.app_state::<link::Host>();
    registry.app_state::<listening::Listener>();
    registry.app_hook(&asking::AimHook);
    registry.app_hook(&listening::KeyHook);
    registry.app_hook(&tools::ServiceHook);
    registry.tab_hook(&proposal::ProposalHook);
    registry.viewport_hook(&proposal::ProposalHook);
    registry.add(Interpreter {
        prompt: palette::prompt,
        read: palette::read,
    });
    registry.section(Region::OverViewport, 10, proposal::card);
    registry.section(Region::OverViewport, 11, listening::card);
    registry.section(Region::ToolbarEnd, 0, link::badge);
    registry.settings::<listening::SpeechSettings>("Speech", listening::settings_ui);
    registry.script_command::<asking::Ask>();
    registry.script_command::<Tell>();
    registry.insert(
        Place::Before("Script"),
        [
            Entry::of::<listening::Speak>(),
            Entry::of::<link::AllowAssistant>(),
        ],
    );
}
