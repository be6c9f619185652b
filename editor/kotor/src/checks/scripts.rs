//! What is wrong with the scripts that a build would compile.

use super::{Checker, Severity};
use crate::formats::ResType;

impl Checker<'_> {
    pub(super) fn scripts(&mut self) {
        let library = self.library;
        let scripts = library.compile_stale_scripts().unwrap_or_else(|cause| {
            // A script that the user has compiled elsewhere and added needs no compiler.
            let lacks_code = |stem| !library.edited.contains_key(&ResType::NCS.named(stem));
            let mut edited = library.edited.keys();
            if edited.any(|name| name.kind() == ResType::NSS && lacks_code(name.stem())) {
                self.report(
                    Severity::Error,
                    "script_error",
                    None,
                    format!("No script can be compiled: {cause}"),
                );
            }
            Vec::new()
        });
        for (name, compiled) in scripts {
            let is_own = |file: &str| {
                library
                    .edited
                    .keys()
                    .any(|edited| edited.to_string() == file)
            };
            // A source that came with the module may never have been meant to compile.
            let is_touched = is_own(&name.to_string())
                || compiled
                    .includes
                    .iter()
                    .any(|stem| is_own(&format!("{stem}.nss")));
            for diagnostic in &compiled.diagnostics {
                let (severity, code) = match diagnostic.severity {
                    maquette_nwscript::Severity::Error if is_touched => {
                        (Severity::Error, "script_error")
                    }
                    maquette_nwscript::Severity::Error => (Severity::Warning, "script_error"),
                    maquette_nwscript::Severity::Warning if is_own(&diagnostic.file) => {
                        (Severity::Warning, "script_warning")
                    }
                    maquette_nwscript::Severity::Warning => continue,
                };
                let message = diagnostic.to_string();
                if self.found.iter().all(|known| known.message != message) {
                    self.report(severity, code, None, message);
                }
            }
        }
    }
}
