//! `maquette pack`.

use maquette_feature_packs::{make_index, make_pack};
use maquette_workbench::{formats::Formats, units::counted};

use crate::{
    cli::PackCommand,
    outcome::{Answer, Outcome, print},
};

pub fn run(formats: &Formats, command: PackCommand) -> Outcome {
    let (count, output) = match command {
        PackCommand::Make { folder, output } => {
            (counted(make_pack(&folder, &output)?, "file"), output)
        }
        PackCommand::Index { packs, output } => {
            make_index(formats, &packs, &output)?;
            (counted(packs.len(), "pack"), output)
        }
    };
    print(format!("{}: {count}", output.display()));
    Ok(Answer::Yes)
}
