//! The bar under the viewport that plays clips.

use maquette_draw::Icon;
use maquette_ui::{Align, Label, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    tab::Tab,
    widgets::controls::{action_button, icon_button},
};

use crate::preview::{
    chosen_clip, clip_player,
    commands::{ChooseClip, SeekClip},
    playlist_of,
};

/// How far an arrow key moves the scrubber, in seconds.
const FRAME: f32 = 1.0 / 30.0;

pub fn clips_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let playlist = playlist_of(tab);
    if playlist.is_empty() || tab.tooling.is_character() || tab.tooling.mode.poses() {
        return;
    }
    let (theme, chosen, player) = (ui.theme(), chosen_clip(tab, &playlist), clip_player(tab));
    let (seconds, duration) = (
        player.map_or(0.0, |player| player.seconds()),
        playlist[chosen].1,
    );
    let bar = Style::row()
        .fill_width()
        .padding(theme.sizes.padding, 4.0)
        .gap(theme.sizes.gap);
    ui.region("Clips", bar.background(theme.colors.background), |ui| {
        let button = match player.is_some_and(|player| player.is_playing()) {
            true => PushButton::icon_only(Icon::Pause, "Pause clip"),
            false => PushButton::icon_only(Icon::Play, "Play clip"),
        };
        action_button(
            ui,
            bench,
            bench.registry.named("clip.toggle_playing"),
            button,
            out,
        );
        icon_button(ui, bench, bench.registry.named("clip.stop"), out);
        ui.group(
            "clip",
            Style::row().width(theme.fonts.body * 10.0).min_width(40.0),
            |ui| {
                let names = Vec::from_iter(playlist.iter().map(|(name, _)| *name));
                out.extend(
                    ui.drop_down("Clip", &names, Some(chosen))
                        .map(|index| ChooseClip(names[index].to_owned()).into()),
                );
            },
        );
        out.extend(
            ui.slider("Clip time", seconds / duration, FRAME / duration)
                .map(|share| SeekClip(share).into()),
        );
        Label::new(&format!("{seconds:.2} / {duration:.2} s"))
            .small()
            .width(theme.fonts.small * 7.0)
            .align(Align::End)
            .show(ui);
    });
}
