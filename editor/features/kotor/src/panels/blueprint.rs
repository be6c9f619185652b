//! The inspector's sections for the blueprint of the selection, and for the module's own files.

use maquette_draw::Icon;
use maquette_kotor::{
    Library, MUSIC, Meaning, area_resources, blueprint_of, blueprint_type, formats::ResName,
    instances_of, is_deferred,
};
use maquette_scene::{Address, NodeId, Version};
use maquette_ui::{Label, PushButton, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    games::is_made_for,
    objects::{PATH_POINT, is_a},
    tab::Tab,
    tab_file::TabId,
    units::counted,
    widgets::controls::{action_row, buttons},
};

use super::{
    field::side_button,
    form::{FormView, ReadGff},
};
use crate::{
    GAME_ID,
    commands::resources::{ExportResource, MakeUnique},
    dialogs::{
        naming::AskForName,
        picker::{OpenPicker, Picker},
        uses::FindUses,
    },
    editors::OpenResource,
    state::ModuleState,
};

/// The form of a blueprint, which is kept until the document changes.
#[derive(Default)]
pub struct BlueprintView {
    read: Option<(TabId, Version, ResName)>,
    form: FormView,
    instances: usize,
}

pub fn selection_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    filter: &str,
    out: &mut Vec<AnyCommand>,
) {
    let Some(active) = tab
        .selection()
        .active()
        .and_then(|active| tab.document().resolve(active))
    else {
        return;
    };
    if is_deferred(&active) {
        ui.section("Model", |ui| {
            action_row(ui, bench, &["kotor.load_rooms"], out)
        });
    }
    if is_a(&active, PATH_POINT) {
        ui.section("Path graph", |ui| {
            action_row(ui, bench, &["kotor.link_paths", "kotor.unlink_paths"], out)
        });
    }
    let blueprint = blueprint_of(&active);
    let is_alike = |other: &Address| {
        let other = tab.document().resolve(other);
        other.is_some_and(|other| {
            blueprint_of(&other) == blueprint && blueprint_type(&other) == blueprint_type(&active)
        })
    };
    let kind =
        blueprint_type(&active).filter(|_| is_made_for(tab.registry, tab.document(), GAME_ID));
    let Some(kind) = kind.filter(|_| tab.selection().iter().all(is_alike)) else {
        return;
    };
    let entities = Vec::from_iter(tab.selection().iter().filter_map(Address::own));
    match blueprint.zip(tab.state::<ModuleState>().library.as_ref()) {
        Some((name, library)) => {
            let view = &mut *bench.view_state::<BlueprintView>();
            view.read(tab, library, &name);
            ui.section("Blueprint", |ui| {
                head_ui(ui, &name, entities, view.instances, out)
            });
            view.form.show(ui, filter, out);
        }
        None if entities.is_empty() => {}
        None => ui.section("Blueprint", |ui| {
            Label::new("It has none, so a build makes a plain one from its fields.")
                .small()
                .wrap()
                .show(ui);
            buttons(ui, "blueprint", |ui| {
                if PushButton::new("New Blueprint…")
                    .icon(Icon::Plus)
                    .show(ui)
                    .clicked()
                {
                    out.push(AskForName::for_entities(entities.clone(), kind, None).into());
                }
                if PushButton::new("Choose a Blueprint…")
                    .icon(Icon::List)
                    .show(ui)
                    .clicked()
                {
                    out.push(OpenPicker(Picker::for_blueprint(entities, kind)).into());
                }
            });
        }),
    }
}

/// Shows a button for each of the module's own files.
pub fn module_files_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    if !is_made_for(tab.registry, tab.document(), GAME_ID) {
        return;
    }
    let no_library = Library::default();
    let library = tab
        .state::<ModuleState>()
        .library
        .as_ref()
        .unwrap_or(&no_library);
    ui.section("Module files", |ui| {
        buttons(ui, "files", |ui| {
            for (title, name) in area_resources(tab.document(), library) {
                if PushButton::new(title).show(ui).clicked() {
                    out.push(OpenResource(name, None).into());
                }
            }
            if PushButton::new("Choose Music…").show(ui).clicked() {
                out.push(
                    OpenPicker(Picker::for_node(
                        "Music",
                        MUSIC,
                        Meaning::Row("ambientmusic"),
                    ))
                    .into(),
                );
            }
        });
    });
}

fn head_ui(
    ui: &mut Ui,
    name: &ResName,
    entities: Vec<NodeId>,
    instances: usize,
    out: &mut Vec<AnyCommand>,
) {
    ui.row("file", |ui| {
        Label::new(&name.to_string()).strong().fill_width().show(ui);
        let picker = Picker::for_blueprint(entities.clone(), name.kind());
        side_button(
            ui,
            Icon::List,
            "Choose another blueprint",
            OpenPicker(picker),
            out,
        );
        side_button(
            ui,
            Icon::Search,
            "Find Uses of the Blueprint",
            FindUses::of(name),
            out,
        );
        side_button(
            ui,
            Icon::FileOutput,
            "Export the blueprint",
            ExportResource(name.clone(), None),
            out,
        );
    });
    let sharing = match instances {
        ..=1 => "Instances share a blueprint. This is its only one here.".to_owned(),
        count => format!(
            "{} share this blueprint, and an edit changes them all.",
            counted(count, "instance")
        ),
    };
    Label::new(&sharing).small().wrap().show(ui);
    buttons(ui, "copies", |ui| {
        if PushButton::new("Edit a Copy…").small().show(ui).clicked() {
            out.push(
                AskForName::for_entities(entities.clone(), name.kind(), Some(name.clone())).into(),
            );
        }
        let is_unique = (instances <= 1).then_some("No other object has this blueprint");
        if PushButton::new("Make Unique")
            .small()
            .disabled(is_unique)
            .show(ui)
            .clicked()
        {
            out.push(MakeUnique(name.clone(), entities).into());
        }
    });
}

impl BlueprintView {
    fn read(&mut self, tab: &Tab, library: &Library, name: &ResName) {
        let now = (tab.id, tab.history().version(), name.clone());
        // A drag changes no resource, so the form stays valid during one.
        if self
            .read
            .as_ref()
            .is_some_and(|read| *read == now || tab.is_revising() && read.2 == *name)
        {
            return;
        }
        self.form
            .show_file(&ReadGff::new(tab, &library.refreshed(tab.document()), name));
        (self.read, self.instances) = (Some(now), instances_of(tab.document(), name).len());
    }
}
