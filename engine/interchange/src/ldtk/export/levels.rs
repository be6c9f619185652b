//! The JSON of a level.

use glam::IVec2;
use maquette_scene::Kind;
use serde_json::{Value as Json, json};

use super::{
    Export, blank,
    contents::{Contents, whole_pixels},
    definitions::Sets,
    entities::Inhabitants,
    items_mut, with,
};
use crate::ldtk::{
    BACKGROUND, in_pixels,
    records::Definitions,
    values::{identifier, spell_color},
};

impl Export<'_> {
    pub(super) fn level(
        &mut self,
        definitions: &Definitions,
        sets: &Sets,
        level: &Contents,
        inhabitants: Inhabitants,
    ) -> Result<Json, String> {
        let (node, source) = (
            &self.graph[level.top].node,
            level.source.map(|(_, source)| source),
        );
        let mut json = level.source.map_or_else(
            || blank("level", json!({})),
            |(place, _)| Json::clone(&self.stored[place]),
        );
        self.respell(&mut json, "bgRelPath");
        if !level.is_original {
            json = with(json, json!({"iid": level.iid, "uid": self.new_uid()}));
        }
        let name = node
            .name
            .strip_prefix(&format!("{}/", self.project.worlds[level.world].name))
            .unwrap_or(&node.name);
        if !level.is_original || json["identifier"] != name {
            json = with(
                json,
                json!({"identifier": identifier(name), "useAutoIdentifier": false}),
            );
        }
        let moved = source.is_none_or(|source| source.corner + source.shift != level.corner);
        match self.corner_in_world(level).filter(|_| moved) {
            Some(corner) => json = with(json, json!({"worldX": corner.x, "worldY": corner.y})),
            None if moved && level.is_original => self.notes.add_for(
                "The levels of a linear world have an order, but no places",
                node,
            ),
            None => {}
        }
        if source.is_none_or(|source| source.level.size() != level.size) {
            json = with(json, json!({"pxWid": level.size.x, "pxHei": level.size.y}));
        }
        self.write_background(level, &mut json);

        let mut fields = json!({"fieldInstances": inhabitants.fields});
        self.respell_files(&json, &mut fields);
        let layers = self.layers(definitions, sets, level, &json["uid"], inhabitants.entities)?;
        Ok(with(with(json, fields), json!({"layerInstances": layers})))
    }

    /// Where a level lies in its world, unless that is a linear one.
    pub(super) fn corner_in_world(&self, level: &Contents) -> Option<IVec2> {
        let shift = level
            .source
            .map(|(_, source)| source.shift)
            .unwrap_or_default();
        self.project.worlds[level.world]
            .line
            .is_none()
            .then_some(level.corner - shift)
    }

    fn write_background(&mut self, level: &Contents, json: &mut Json) {
        for placed in self
            .graph
            .children(level.top)
            .map(|slot| &self.graph[slot])
            .filter(|it| it.node.fields.contains_key(BACKGROUND))
        {
            let Kind::Shape(shape) = &placed.node.kind else {
                continue;
            };
            if let Some(color) = shape.fill.map(spell_color).filter(|color| {
                !json["__bgColor"]
                    .as_str()
                    .is_some_and(|old| old.eq_ignore_ascii_case(color))
            }) {
                *json = with(json.take(), json!({"__bgColor": color, "bgColor": color}));
            }
            let middle = in_pixels(placed.world_from_node.translation) - level.corner.as_vec2();
            if (whole_pixels(middle * 2.0) - level.size)
                .abs()
                .max_element()
                > 1
            {
                self.notes.add_for("A level starts at its own origin, and ends at the bottom right of its Background", &self.graph[level.top].node);
            }
        }
    }

    /// A level's fields have no class to say that they are files, so they do not follow the document
    /// to another folder by themselves.
    fn respell_files(&self, stored: &Json, level: &mut Json) {
        let is_stored = |field: &&mut Json| super::items(&stored["fieldInstances"]).contains(field);
        for field in items_mut(level, "fieldInstances")
            .iter_mut()
            .filter(|field| field["__type"] == "FilePath")
            .filter(is_stored)
        {
            self.respell(field, "__value");
            let value = field["__value"].clone();
            if let Some(parameter) = field
                .pointer_mut("/realEditorValues/0/params/0")
                .filter(|_| self.link_origin.is_some())
            {
                *parameter = value;
            }
        }
    }
}
