//! Which resources use which.

use std::collections::BTreeSet;

use super::Library;
use crate::{
    Meaning, blueprint_of,
    formats::{Gff, Model, ResName, ResType, Txi},
    module::instances::LISTS,
};

impl Library {
    /// Some resources and all that they use, as far as the module and the files beside it tell.
    /// What is the game's own is named, and not looked into.
    pub(crate) fn used_by(&self, first: impl Iterator<Item = ResName>) -> BTreeSet<ResName> {
        let (library, mut pending) = (self.without_overrides(), Vec::from_iter(first));
        let mut used = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let is_local = self.held(&name).is_some() || self.loose_file(&name).is_some();
            let names_others =
                name.kind().is_gff() || [ResType::MDL, ResType::TXI].contains(&name.kind());
            if used.insert(name.clone())
                && is_local
                && names_others
                && let Some(bytes) = library.get(&name)
            {
                pending.extend(library.references(&name, &bytes));
            }
        }
        used
    }

    /// The resources that one names. A damaged one names none.
    pub(crate) fn references(&self, name: &ResName, bytes: &[u8]) -> Vec<ResName> {
        let picture =
            |stem: &str| [ResType::TPC, ResType::TGA, ResType::TXI].map(|kind| kind.named(stem));
        let mut found = Vec::new();
        match name.kind() {
            ResType::MDL => {
                let mdx = found.push_mut(ResType::MDX.named(name.stem()));
                let model = Model::read(bytes, &self.get(mdx).unwrap_or_default());
                let meshes = model
                    .iter()
                    .flat_map(Model::parts)
                    .flat_map(|part| &part.mesh);
                let stems = meshes
                    .flat_map(|mesh| [mesh.texture(), mesh.lightmap()])
                    .flatten();
                found.extend(stems.flat_map(|stem| picture(&stem)));
            }
            ResType::TXI => found.extend(Txi::read(bytes).textures().flat_map(picture)),
            kind => {
                let root = Gff::read(bytes).map(|gff| gff.root).unwrap_or_default();
                found.extend(Meaning::references(kind, &root));
                for list in LISTS.iter().filter(|_| kind == ResType::GIT) {
                    let entries = root.list(list.label).iter();
                    found.extend(entries.filter_map(|entry| blueprint_of(&list.node(entry))));
                }
                let sounds = root.list("Sounds").iter();
                found.extend(sounds.map(|sound| ResType::WAV.named(sound.text("Sound"))));
                match kind {
                    ResType::ARE => found.extend(picture(&format!("lbl_map{}", name.stem()))),
                    ResType::IFO => {
                        found.extend(picture(&format!("load_{}", root.text("Mod_Tag"))))
                    }
                    _ => {}
                }
            }
        }
        found
    }
}
