//! Giving an area's files another name.

use std::collections::BTreeMap;

use crate::{
    formats::{Blob, Datum, Gff, ResName, ResType},
    module::ifo_name,
};

/// The types of the files that are named after their area.
pub const AREA_FILES: [ResType; 5] = [
    ResType::LYT,
    ResType::VIS,
    ResType::GIT,
    ResType::ARE,
    ResType::PTH,
];

/// Renames an area's own files and its map, and has the IFO name it so.
pub fn rename_area(files: &mut BTreeMap<ResName, Blob>, from: &str, to: &str) {
    if from == to {
        return;
    }
    let own = AREA_FILES.map(|kind| (kind.named(from), kind.named(to)));
    let map = [ResType::TGA, ResType::TPC, ResType::TXI].map(|kind| {
        let [from, to] =
            [from, &ResName::stem_like(to)].map(|area| kind.named(&format!("lbl_map{area}")));
        (from, to)
    });
    let map = map
        .into_iter()
        .filter(|(_, to)| ResName::objection(to.stem()).is_none());
    for (from, to) in own.into_iter().chain(map) {
        if let Some(bytes) = files.remove(&from) {
            files.insert(to, bytes);
        }
    }
    if let Some(mut ifo) = files
        .get(&ifo_name())
        .and_then(|bytes| Gff::read(bytes).ok())
    {
        for path in ["Mod_Entry_Area", "Mod_Area_list/0/Area_Name"] {
            if let Some(area) = ifo.root.at_mut(path) {
                let is_legal = ResName::objection(to).is_none();
                *area = Datum::ResRef(if is_legal {
                    to.to_owned()
                } else {
                    ResName::stem_like(to)
                });
            }
        }
        files.insert(ifo_name(), ifo.write().into());
    }
}
