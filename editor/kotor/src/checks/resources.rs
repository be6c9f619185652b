//! What is wrong with the resources that a module holds, and with those that they name.

use std::collections::{BTreeMap, BTreeSet};

use maquette_scene::NodeId;

use super::{Checker, Fix, Severity};
use crate::{
    Meaning, blueprint_of,
    fields::{Fields, ROOM},
    formats::{Bwm, ResName, ResType},
    module::verify,
};

impl Checker<'_> {
    pub(super) fn resources(&mut self) {
        let library = self.library;
        let entries = library
            .archives
            .iter()
            .flat_map(|(_, _, archive)| &archive.entries);
        let cut_short = BTreeSet::from_iter(
            entries
                .filter(|entry| entry.is_cut_short && !library.edited.contains_key(&entry.name))
                .map(|entry| &entry.name),
        );
        let users =
            BTreeMap::from_iter(self.survey.entities().filter_map(|placed| {
                Some((blueprint_of(&placed.node)?, placed.address.outermost()))
            }));
        let mut unknown = BTreeSet::new();
        for name in BTreeSet::from_iter(
            library
                .names()
                .into_iter()
                .chain(library.borrowed.keys().cloned()),
        ) {
            let of_room = |id: &NodeId| {
                self.document.node(*id).and_then(|node| node.text(ROOM)) == Some(name.stem())
            };
            let node = users.get(&name).copied().or_else(|| {
                self.survey
                    .places
                    .iter()
                    .filter_map(|place| place.id)
                    .find(of_room)
            });
            let fault = if cut_short.contains(&name) {
                Some("the archive ends before it does".to_owned())
            } else {
                verify(library, &name).err().map(|fault| fault.to_string())
            };
            if let Some(fault) = fault {
                self.report(
                    Severity::Error,
                    "damaged_resource",
                    node,
                    format!("{name} is damaged, and is kept as it is: {fault}"),
                );
            } else if let Some(Err(fault)) = library
                .held(&name)
                .filter(|_| name.kind() == ResType::WOK)
                .map(|bytes| Bwm::verify(bytes))
            {
                let message = format!("The tables of {name} are damaged: {fault}");
                self.report(Severity::Error, "damaged_walkmesh", node, message)
                    .fix = Some(Fix::RebuildWalkmesh(name.clone()));
            }
            let hider = library
                .installation()
                .and_then(|game| game.override_of(&name))
                .filter(|_| !name.kind().is_shared());
            if let Some(file) = hider.filter(|file| file.parent() != library.container.parent()) {
                self.report(
                    Severity::Warning,
                    "overridden",
                    node,
                    format!(
                        "The game takes {} in place of the module's {name}",
                        file.display()
                    ),
                );
            }
            let tpc = ResType::TPC.named(name.stem());
            if name.kind() == ResType::TGA && library.held(&tpc).is_some() {
                let message = format!("The game takes the module's {tpc} in place of its {name}");
                self.report(Severity::Warning, "hidden_texture", node, message);
            }
            let gff = name.kind().is_gff().then(|| library.gff(&name)).flatten();
            for needed in gff
                .iter()
                .flat_map(|gff| Meaning::references(name.kind(), &gff.root))
                .filter(|needed| !library.will_have(needed))
            {
                if let Some(objection) = ResName::objection(needed.stem()) {
                    self.report(
                        Severity::Warning,
                        "bad_name",
                        node,
                        format!("{name} uses `{}`, which {objection}", needed.stem()),
                    );
                } else if library.installation().is_some() {
                    let code = if needed.kind() == ResType::NCS {
                        "missing_script"
                    } else {
                        "missing_resource"
                    };
                    self.report(
                        Severity::Warning,
                        code,
                        node,
                        format!(
                            "{name} uses {needed}, which is in neither the module nor the game"
                        ),
                    );
                } else {
                    unknown.insert(needed);
                }
            }
        }
        unknown.extend(
            users
                .into_keys()
                .filter(|name| library.installation().is_none() && !library.has(name)),
        );
        if let Some(first) = unknown.first() {
            let message = match unknown.len() {
                1 => format!("With no installation, {first}, which it uses, was not found"),
                count => format!(
                    "With no installation, {count} resources that it uses were not found, such as {first}"
                ),
            };
            self.report(Severity::Warning, "no_installation", None, message);
        }
    }
}
