//! The row of controls above the timeline.

use maquette_draw::Icon;
use maquette_ui::{Edit, NumberField, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    tab::Tab,
    widgets::{
        controls::{action_button, icon_button, named_icon_well, well},
        menus::entries_ui,
    },
};

use crate::{
    clips::OpenClip,
    state::{animations, current, frame_rate, state},
    transport::GoTo,
};

pub fn header_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (theme, registry) = (ui.theme(), bench.registry);
    let bar = Style::wrap()
        .fill_width()
        .padding(theme.sizes.padding, 3.0)
        .gap(theme.sizes.gap);
    ui.group("controls", bar, |ui| {
        clips_ui(ui, bench, tab, out);
        for title in ["Clip", "Keys"] {
            ui.menu_button(&format!("{title} menu"), title, |ui| {
                entries_ui(ui, bench, registry.submenu(title), out)
            });
        }
        transport_ui(ui, bench, tab, out);
        named_icon_well(
            ui,
            bench,
            "views",
            &[
                "clip.show_dope_sheet",
                "clip.show_curves",
                "clip.fit_timeline",
            ],
            out,
        );
        well(ui, "overlays", |ui| {
            for (name, icon) in [
                ("overlay.onion_skins", Icon::Layers),
                ("overlay.motion_paths", Icon::Route),
            ] {
                let action = registry.named(name);
                action_button(
                    ui,
                    bench,
                    action,
                    PushButton::icon_only(icon, action.title),
                    out,
                );
            }
        });
    });
}

fn clips_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (clips, new) = (animations(tab.document()), bench.registry.named("clip.new"));
    let Some(current) = current(tab) else {
        return action_button(
            ui,
            bench,
            new,
            PushButton::new(new.title).icon(new.icon),
            out,
        );
    };
    ui.group(
        "clip",
        Style::row().width(ui.theme().fonts.body * 9.0),
        |ui| {
            let names = Vec::from_iter(clips.iter().map(|(_, clip)| &clip.name));
            let chosen = ui.drop_down(
                "Clip being edited",
                &names,
                clips.iter().position(|&(id, _)| id == current.id),
            );
            out.extend(chosen.map(|index| OpenClip(clips[index].0).into()));
        },
    );
    icon_button(ui, bench, new, out);
}

fn transport_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (state, rate) = (state(tab), frame_rate(tab));
    well(ui, "transport", |ui| {
        for name in [
            "go_to_start",
            "previous_key",
            "play",
            "next_key",
            "go_to_end",
            "toggle_repeat",
        ] {
            let action = bench.registry.named(&format!("clip.{name}"));
            match name == "play" && state.ticked.is_some() {
                true => action_button(
                    ui,
                    bench,
                    action,
                    PushButton::icon_only(Icon::Pause, action.title),
                    out,
                ),
                false => icon_button(ui, bench, action, out),
            }
        }
    });
    let field = NumberField::new("Frame", (state.time * rate).round().into())
        .step(1.0)
        .decimals(0)
        .range(0.0..=1e6);
    if let Some(Edit::Set(frame) | Edit::Update(frame)) =
        field.width(ui.theme().fonts.body * 4.0).show(ui)
    {
        out.push(GoTo(frame.round() as f32 / rate).into());
    }
}
