//! What every command checks before it writes a file that is made of a document.

use std::path::{Path, PathBuf};

use clap::Args;
use maquette_feature_kotor::KotorSettings;
use maquette_scene::{Document, FileError, is_same_file};
use maquette_workbench::{
    consent::Consent,
    formats::{Embeds, Formats},
    settings::Settings,
};

use crate::{features::registry, window::user_folders};

#[derive(Args, Clone, Copy)]
pub struct OutputOptions {
    /// Let an output include linked files that are far from their document, such as in ~/Pictures
    #[arg(long, global = true)]
    allow_outside: bool,
}

impl OutputOptions {
    /// What the user has agreed to, here or by picking files in the editor's window.
    pub fn consent(self) -> Consent {
        let (settings_folder, data_folder) = user_folders().unzip();
        let mut consent = Consent::remembered(data_folder.as_deref());
        consent.allows_all = self.allow_outside;
        if let Some(folder) = settings_folder {
            let KotorSettings { game, kits, .. } =
                Settings::load(registry(), &folder.join("settings.ron")).section();
            consent.folders.extend(game.into_iter().chain(kits));
        }
        consent
    }

    /// Refuses to replace another program's file with what was read from it, and to pass on a
    /// linked file that the user has not agreed to.
    pub fn check(
        self,
        formats: &Formats,
        document: &Document,
        output: &Path,
        embeds: Embeds,
    ) -> Result<(), FileError> {
        let input = document.file();
        if input.is_some_and(|input| is_same_file(input, output) && !is_native(input)) {
            let cause = "it is also the input, and replacing it could drop what it holds";
            return Err(FileError::new(output, cause));
        }
        let mut consent = self.consent();
        (consent.folders).extend(input.and_then(Path::parent).map(PathBuf::from));
        let files = consent.missing_for(formats, document, embeds);
        if files.is_empty() {
            return Ok(());
        }
        let list = String::from_iter(files.iter().map(|file| format!("\n  {}", file.display())));
        let cause = format!(
            "it would include these files, which are outside the document's folders; \
             pass --allow-outside if they may be passed on:{list}"
        );
        Err(FileError::new(output, cause))
    }
}

fn is_native(path: &Path) -> bool {
    maquette_interchange::Format::from_path(path).is_some_and(|format| format.is_native())
}
