//! What a project says of its levels together: their names, their neighbours and the table of contents.

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value as Json, json};

use super::{Export, contents::Contents, items, with};
use crate::ldtk::records::Definitions;

impl Export<'_> {
    pub(super) fn relate(
        &self,
        definitions: &Definitions,
        contents: &[Contents],
        levels: &mut [Json],
        project: &mut Json,
    ) {
        let is_as_stored = |(level, json): (&Contents, &Json), key: &str| {
            level
                .source
                .is_some_and(|(place, _)| level.is_original && self.stored[place][key] == json[key])
        };
        let all_as_stored = |levels: &[Json], keys: &[&str]| {
            contents.len() == self.stored.len()
                && contents
                    .iter()
                    .zip(levels)
                    .all(|pair| keys.iter().all(|key| is_as_stored(pair, key)))
        };
        // Names that were stored are settled first, so that a copy is the one to be numbered.
        let mut in_turn = Vec::from_iter(0..levels.len());
        in_turn
            .sort_by_key(|&place| !is_as_stored((&contents[place], &levels[place]), "identifier"));
        let mut taken = FxHashSet::default();
        for place in in_turn {
            let name = levels[place]["identifier"]
                .as_str()
                .unwrap_or_default()
                .to_owned();
            let is_stored = is_as_stored((&contents[place], &levels[place]), "identifier");
            let mut candidates = [name.clone()]
                .into_iter()
                .chain((2..).map(|number| format!("{name}_{number}")));
            levels[place]["identifier"] = candidates
                .find(|name| taken.insert((contents[place].world, name.clone())) || is_stored)
                .into();
        }

        let has_same_places = all_as_stored(levels, &["worldX", "worldY", "pxWid", "pxHei"]);
        if !has_same_places {
            for (level, json) in contents
                .iter()
                .zip(&mut *levels)
                .filter(|(level, _)| self.corner_in_world(level).is_some())
            {
                json["__neighbours"] = self.neighbours(level, contents, &json["__neighbours"]);
            }
        }
        if project["toc"].is_array()
            && !(has_same_places && all_as_stored(levels, &["layerInstances"]))
        {
            project["toc"] = self.table_of_contents(definitions, contents, levels, project);
        }
    }

    /// The levels that touch one. Those that are in `old` stay in its order.
    fn neighbours(&self, level: &Contents, all: &[Contents], old: &Json) -> Json {
        let depth =
            |it: &Contents| i64::from(it.source.map_or(0, |(_, source)| source.level.world_depth));
        let others = all
            .iter()
            .filter(|other| other.world == level.world && other.top != level.top);
        let mut found = Vec::from_iter(others.filter_map(|other| {
            let (ours, theirs) = (self.corner_in_world(level)?, self.corner_in_world(other)?);
            let shared = (ours + level.size).min(theirs + other.size) - ours.max(theirs);
            let side = |axis: usize, before, after| match (shared[axis], theirs[axis] < ours[axis])
            {
                (0, true) => before,
                (0, false) => after,
                _ => "",
            };
            let direction = match (depth(other) - depth(level), shared.min_element()) {
                (0, 0) => [side(1, "n", "s"), side(0, "w", "e")].concat(),
                (0, 1..) => "o".to_owned(),
                (-1, 1..) => "<".to_owned(),
                (1, 1..) => ">".to_owned(),
                _ => return None,
            };
            Some(json!({"levelIid": other.iid, "dir": direction}))
        }));
        found.sort_by_key(|it| {
            items(old)
                .iter()
                .position(|known| known["levelIid"] == it["levelIid"])
                .unwrap_or(usize::MAX)
        });
        found.into()
    }

    /// The list of the entities that games can find without loading their levels.
    fn table_of_contents(
        &self,
        definitions: &Definitions,
        contents: &[Contents],
        levels: &[Json],
        project: &Json,
    ) -> Json {
        let has_old_form = items(&project["flags"])
            .iter()
            .any(|flag| flag == "ExportOldTableOfContentData");
        let entries = definitions.entities.iter().filter(|entity| entity.export_to_toc).map(|definition| {
            let old = items(&project["toc"]).iter().find(|entry| entry["identifier"] == definition.identifier);
            let old_rows = old.map_or(&[][..], |old| items(&old["instancesData"])).iter();
            let old_rows = FxHashMap::from_iter(old_rows.filter_map(|row| Some((row["iids"]["entityIid"].as_str()?, row))));
            let mut rows = Vec::new();
            for (level, json) in contents.iter().zip(levels) {
                let corner = self.corner_in_world(level).or(level.source.map(|(_, source)| source.corner)).unwrap_or_default();
                for layer in items(&json["layerInstances"]) {
                    for entity in items(&layer["entityInstances"]).iter().filter(|it| it["defUid"] == definition.uid) {
                        let iids = json!({"worldIid": self.project.worlds[level.world].iid, "levelIid": level.iid, "layerIid": layer["iid"], "entityIid": entity["iid"]});
                        let listed = |field: &&Json| definition.field_defs.iter().any(|it| it.export_to_toc && field["defUid"] == it.uid);
                        let fields = items(&entity["fieldInstances"]).iter().filter(listed);
                        let fields = Json::from_iter(fields.filter_map(|it| Some((it["__identifier"].as_str()?, it["__value"].clone()))));
                        let place = corner + pair(&entity["px"][0], &entity["px"][1]) + pair(&layer["__pxTotalOffsetX"], &layer["__pxTotalOffsetY"]);
                        let row = json!({"iids": iids, "worldX": place.x, "worldY": place.y, "widPx": entity["width"], "heiPx": entity["height"], "fields": fields});
                        let old = entity["iid"].as_str().and_then(|iid| old_rows.get(iid));
                        rows.push(with(old.map_or(json!({}), |&old| old.clone()), row));
                    }
                }
            }
            let mut entry = old.cloned().unwrap_or_else(|| json!({"identifier": definition.identifier, "instances": [], "instancesData": []}));
            // Before LDtk 1.5, the table had nothing but the ids.
            if has_old_form || entry.get("instancesData").is_none() {
                entry = with(entry, json!({"instances": Json::from_iter(rows.iter().map(|row| row["iids"].clone()))}));
            }
            match entry.get("instancesData") {
                Some(_) => with(entry, json!({"instancesData": rows})),
                None => entry,
            }
        });
        entries.collect()
    }
}

fn pair(x: &Json, y: &Json) -> IVec2 {
    IVec2::from([x, y].map(|length| length.as_i64().unwrap_or(0).clamp(-1 << 26, 1 << 26) as i32))
}
