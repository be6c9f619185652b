//! Compiling a module's scripts as it is saved or built.

use super::{Packer, Purpose};
use crate::{formats::ResType, scripts::game_of_engine};

/// Packs the compiled form of each script that needs one.
///
/// An error stops a build before it gets here. A save must not be refused, so it keeps the source and
/// leaves any older compiled form in place.
pub fn compile(packer: &mut Packer, purpose: Purpose) {
    let library = packer.library;
    let is_touched = library
        .edited
        .keys()
        .any(|name| name.kind() == ResType::NSS);
    if purpose == Purpose::Save && !is_touched {
        return;
    }
    let scripts = match library.compile_stale_scripts() {
        Ok(scripts) => scripts,
        Err(cause) => return packer.warn(format!("no script was compiled: {cause}")),
    };
    let is_for_another = || {
        library
            .compiler()
            .is_ok_and(|it| game_of_engine(it.engine()) != packer.game)
    };
    if !scripts.is_empty()
        && library
            .installation()
            .is_some_and(|it| it.game() != packer.game)
        && is_for_another()
    {
        return packer.warn(format!(
            "no script was compiled, since that needs an installation of {}",
            packer.game.title()
        ));
    }
    for (name, compiled) in scripts {
        if let Some(error) = compiled.error() {
            packer.warn(format!("{name} was not compiled: {error}"));
        } else if let Some(bytecode) = compiled.bytecode {
            packer
                .files
                .insert(ResType::NCS.named(name.stem()), bytecode.into());
        }
    }
}
