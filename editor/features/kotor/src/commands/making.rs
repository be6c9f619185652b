//! The menu's commands that make a module's resources and open its editors.

use maquette_draw::Icon;
use maquette_kotor::{JOURNAL, Table, formats::ResType};
use maquette_scene::{Address, Value};
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandResult, Reason},
    files::opening::NewLevelFrom,
    games::GAME_FIELD,
    menus::{Action, NamedCommand},
};
use serde::{Deserialize, Serialize};

use crate::{
    GAME_ID,
    commands::{level_tab, with_library},
    dialogs::{
        naming::AskForName,
        picker::{OpenPicker, Picker},
    },
    editors::OpenResource,
};

/// Starts a level of one room that is made for KotOR.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewModule;

impl NamedCommand for NewModule {
    fn actions() -> Vec<Action> {
        vec![Action::new("kotor.new_module", "New Module", Self).icon(Icon::Swords)]
    }
}

impl Command for NewModule {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let mut document = NewLevelFrom("one-room".to_owned()).document(bench)?;
        let game = Value::Text(GAME_ID.to_owned());
        document.alter(|tx| {
            tx.edit(&Address::root(), |root| {
                _ = root.fields.insert(GAME_FIELD.to_owned(), game)
            })
        })?;
        bench.open_untitled(document);
        with_library(bench, |_, _| Ok(()))
    }
}

/// Asks for the name of a new resource with this extension, and makes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NewResourceOf(String);

impl NamedCommand for NewResourceOf {
    fn actions() -> Vec<Action> {
        let action = |(name, title, extension): (_, _, &str)| {
            Action::new(name, title, Self(extension.to_owned()))
        };
        NEW_RESOURCES.map(action).into()
    }
}

impl Command for NewResourceOf {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        level_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.try_run(AskForName::new(
            ResType::from_extension(&self.0).ok_or("There is no such kind of resource")?,
        ))
    }
}

const NEW_RESOURCES: [(&str, &str, &str); 11] = [
    ("kotor.new_script", "New Script…", "nss"),
    ("kotor.new_dialogue", "New Conversation…", "dlg"),
    ("kotor.new_creature", "New Creature Blueprint…", "utc"),
    ("kotor.new_door", "New Door Blueprint…", "utd"),
    ("kotor.new_placeable", "New Placeable Blueprint…", "utp"),
    ("kotor.new_item", "New Item Blueprint…", "uti"),
    ("kotor.new_store", "New Store Blueprint…", "utm"),
    ("kotor.new_trigger", "New Trigger Blueprint…", "utt"),
    ("kotor.new_encounter", "New Encounter Blueprint…", "ute"),
    ("kotor.new_sound", "New Sound Blueprint…", "uts"),
    ("kotor.new_waypoint", "New Waypoint Blueprint…", "utw"),
];

/// Opens one of the things that the whole game shares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OpenShared {
    Journal,
    TalkTable,
    /// A 2DA, which the user chooses.
    Table,
    /// A script, which the user chooses.
    Script,
    /// A conversation, which the user chooses.
    Conversation,
}

impl NamedCommand for OpenShared {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("kotor.journal", "Edit the Journal", Self::Journal).icon(Icon::BookOpen),
            Action::new("kotor.talk_table", "Edit the Talk Table", Self::TalkTable).icon(Icon::Languages),
            Action::new("kotor.open_table", "Edit a 2DA Table…", Self::Table).icon(Icon::Table),
            Action::new("kotor.open_script", "Edit a Script…", Self::Script).icon(Icon::FileCode),
            Action::new("kotor.open_dialogue", "Edit a Conversation…", Self::Conversation).icon(Icon::MessagesSquare),
        ]
    }
}

impl Command for OpenShared {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        level_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        match self {
            Self::Journal => bench.try_run(OpenResource(ResType::JRL.named(JOURNAL), None)),
            Self::TalkTable => bench.try_run(OpenResource(Table::talk_table_name(), None)),
            Self::Table => {
                bench.try_run(OpenPicker(Picker::for_opening("a Table", ResType::TWO_DA)))
            }
            Self::Conversation => bench.try_run(OpenPicker(Picker::for_opening(
                "a Conversation",
                ResType::DLG,
            ))),
            Self::Script => {
                bench.try_run(OpenPicker(Picker::for_opening("a Script", ResType::NCS)))
            }
        }
    }
}
