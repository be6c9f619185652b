//! The People panel, and the people's discs beside the tabs.

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_sync::{Person, Role, Session, Status, VoiceState};
use maquette_ui::{Align, Label, List, ListRow, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    docking::{commands::ShowPanel, panel::Panel},
    tab::Tab,
    widgets::controls::{action_button, buttons},
};

use crate::{
    joining::Leave,
    presence::Follow,
    sharing::{Revoke, verb_of},
    state::{Live, color_of, live},
    voice::{self, ToggleMute, ToggleVoice},
};

pub const PANEL: Panel = Panel("People");
const MOST_DISCS: usize = 4;

pub fn people_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some(live) = live(tab) else { return };
    ui.group("columns", Style::row().fill(), |ui| {
        ui.group("people", Style::column().fill(), |ui| {
            list_ui(ui, bench, live, out)
        });
        ui.group(
            "session",
            Style::column()
                .fill()
                .padding(12.0, 6.0)
                .gap(6.0)
                .scrolling(),
            |ui| {
                Label::new(&status_of(&live.session))
                    .muted()
                    .wrap()
                    .show(ui);
                for (role, copy) in [
                    (Role::Editor, "session.invite_editors"),
                    (Role::Viewer, "session.invite_viewers"),
                ] {
                    if live.session.as_host().is_some() {
                        buttons(ui, copy, |ui| {
                            let action = bench.registry.named(copy);
                            action_button(
                                ui,
                                bench,
                                action,
                                PushButton::new(action.title).icon(Icon::Copy),
                                out,
                            );
                            let revoke = PushButton::icon_only(
                                Icon::Ban,
                                &format!("Revoke the invitation to {}", verb_of(role)),
                            )
                            .show(ui);
                            out.extend(revoke.clicked().then(|| {
                                Revoke {
                                    role,
                                    is_confirmed: false,
                                }
                                .into()
                            }));
                        });
                    }
                }
                buttons(ui, "talking", |ui| {
                    for action in [
                        bench.registry.action_for(ToggleVoice),
                        bench.registry.action_for(ToggleMute),
                        bench.registry.action_for(Leave),
                    ] {
                        let title = action.command.title_now(bench).unwrap_or(action.title);
                        action_button(
                            ui,
                            bench,
                            action,
                            PushButton::new(title).icon(action.icon),
                            out,
                        );
                    }
                });
                if live.voice.is_some() {
                    voice::settings_ui(ui, bench, out);
                }
            },
        );
    });
}

/// Shows a disc for each of the first few others, which follows them when it is clicked.
pub fn discs_ui(ui: &mut Ui, _: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some(live) = live(tab) else { return };
    ui.group("people", Style::row().gap(4.0).rigid(), |ui| {
        for peer in live.session.peers().take(MOST_DISCS) {
            let (theme, label) = (ui.theme(), format!("Follow {}", peer.person.name));
            let side = theme.row_height();
            let disc = Style::row()
                .square(side)
                .radius(side / 2.0)
                .align(Align::Centre, Align::Centre);
            let response = ui.clickable(peer.person.id, &label, disc, false, |ui| {
                ui.group(
                    "disc",
                    disc.background(color_of(&peer.person)),
                    |ui| match peer.presence.voice {
                        VoiceState::Speaking => ui.icon(Icon::Volume2, Color::BLACK),
                        _ => Label::new(&String::from_iter(
                            peer.person
                                .name
                                .chars()
                                .take(1)
                                .flat_map(char::to_uppercase),
                        ))
                        .strong()
                        .color(Color::BLACK)
                        .show(ui),
                    },
                );
            });
            ui.tooltip(response.id, &label, "");
            out.extend(response.clicked().then(|| Follow(peer.person.id).into()));
        }
        if let Some(voice) = &live.voice {
            let (icon, label) = match voice.state() {
                VoiceState::Muted => (Icon::MicOff, "Unmute the microphone"),
                _ => (Icon::Mic, "Mute the microphone"),
            };
            out.extend(
                PushButton::icon_only(icon, label)
                    .show(ui)
                    .clicked()
                    .then(|| ToggleMute.into()),
            );
        }
        let (icon, color) = match live.session.status() {
            Status::Connected => (Icon::Users, ui.theme().colors.accent),
            _ => (Icon::WifiOff, ui.theme().colors.warning),
        };
        out.extend(
            PushButton::icon_only(icon, "Live session")
                .color(color)
                .show(ui)
                .clicked()
                .then(|| ShowPanel(PANEL).into()),
        );
    });
}

fn list_ui(ui: &mut Ui, bench: &Workbench, live: &Live, out: &mut Vec<AnyCommand>) {
    let own_voice = live
        .voice
        .as_ref()
        .map_or(VoiceState::Off, |chat| chat.state());
    let others = live
        .session
        .peers()
        .map(|peer| (&peer.person, peer.presence.voice));
    let people: Vec<(&Person, VoiceState)> = [(live.session.me(), own_voice)]
        .into_iter()
        .chain(others)
        .collect();
    List::new("People list", people.len())
        .row_height(ui.theme().button_height() + 2.0)
        .show(ui, |ui, slot| {
            let ((person, voice), is_me) = (people[slot.index()], slot.index() == 0);
            let role = match person.role {
                Role::Host => "host",
                Role::Editor => "editing",
                Role::Viewer => "viewing",
            };
            let label = format!(
                "{} ({}{role})",
                person.name,
                if is_me { "you, " } else { "" }
            );
            ListRow::new(person.id, &label)
                .icon(Icon::CircleUserRound, color_of(person))
                .show(ui, slot, |ui| {
                    ui.spacer();
                    let colors = &ui.theme().colors;
                    match voice {
                        VoiceState::Off => {}
                        VoiceState::Muted => _ = ui.icon(Icon::MicOff, colors.text_muted),
                        VoiceState::Listening => _ = ui.icon(Icon::Headphones, colors.text_muted),
                        VoiceState::Speaking => {
                            _ = Label::new("Speaking").color(color_of(person)).show(ui)
                        }
                    }
                    let follow = Follow(person.id);
                    if !is_me
                        && PushButton::new("Follow")
                            .small()
                            .selected(follow.is_on(bench) == Some(true))
                            .show(ui)
                            .clicked()
                    {
                        out.push(follow.into());
                    }
                });
        });
}

fn status_of(session: &Session) -> String {
    match (session.status(), session.as_host()) {
        (Status::Connected, Some(host)) => {
            format!("Shared at {}.", host.invitation(Role::Editor).address())
        }
        (Status::Connected, None) if session.me().role == Role::Viewer => {
            "You can look, point and talk.".into()
        }
        (Status::Connected, None) if session.is_acknowledged() => {
            "The host has all your edits.".into()
        }
        (Status::Connected, None) => "Sending your edits…".into(),
        _ => "Reconnecting. Your edits are merged when the connection is back.".into(),
    }
}
