//! Text, as text.

use glam::Affine2;
use maquette_scene::Slot;
use maquette_text::{Alignment, Flow, Text, fonts};

use super::{Writer, is_from_inkscape};
use crate::svg::{
    FALLBACK_FONT, RIGHT_TO_LEFT, needs_direction,
    syntax::{Data, Escaped, Number},
    xml::SODIPODI,
};

impl Writer<'_> {
    /// Defines the path that a text runs along, if it has one, and returns its id.
    pub(super) fn baseline(&mut self, text: &Text) -> Option<String> {
        let Flow::Path { path, .. } = &text.flow else {
            return None;
        };
        let id = self.unique_id("baseline");
        self.start("defs><path");
        self.attribute("id", &id);
        self.attribute(
            "d",
            Data(&path.transformed(Affine2::from_scale(self.units_from_metres()))),
        );
        self.text.push_str("/></defs>\n");
        Some(id)
    }

    /// Writes the attributes of a `text` element, and returns its content.
    pub(super) fn words(&mut self, text: &Text, baseline: Option<String>) -> String {
        let quoted = |name: &str| match fonts::is_generic(name) {
            true => name.to_owned(),
            false => format!("'{}'", name.replace(['\'', '\\'], "")),
        };
        let fallback = (!fonts::names(&text.font).any(fonts::is_generic)).then_some(FALLBACK_FONT);
        let families = Vec::from_iter(fonts::names(&text.font).chain(fallback).map(quoted));
        self.attribute("font-family", Escaped(&families.join(", ")));
        self.attribute("font-size", self.length(text.size));
        if text.weight != 400 {
            self.attribute("font-weight", text.weight);
        }
        if text.italic {
            self.attribute("font-style", "italic");
        }
        match text.align {
            Alignment::Start => {}
            Alignment::Middle => self.attribute("text-anchor", "middle"),
            Alignment::End => self.attribute("text-anchor", "end"),
        }
        if text.letter_spacing != 0.0 {
            self.attribute("letter-spacing", self.length(text.letter_spacing));
        }
        self.attribute("xml:space", "preserve");

        let mut content = String::new();
        if let (Some(id), Flow::Path { path, start }) = (baseline, &text.flow) {
            let offset =
                self.length(start * path.length(path.bounds().size().max_element() * 1e-5));
            content.push_str("<textPath");
            self.copier.link(&format!("#{id}"), &mut content);
            return format!(
                "{content} startOffset=\"{offset}\">{}</textPath>",
                spelled(&text.content)
            );
        }
        // Inkscape edits the spans as lines only if it is told to, and then it places them itself.
        let mut role = String::new();
        if text.flow == Flow::Free && is_from_inkscape(&self.graph[Slot::ROOT].node) {
            role = format!(
                " {}=\"line\"",
                self.copier.qualified(SODIPODI, "sodipodi", "role")
            );
            role += &format!(" style=\"line-height:{}\"", Number(text.line_height));
        }
        for line in text
            .layout()
            .lines
            .iter()
            .filter(|line| !line.bytes.is_empty() || !role.is_empty())
        {
            let (x, y) = (self.length(line.anchor.x), self.length(-line.anchor.y));
            let words = spelled(&text.content[line.bytes.clone()]);
            content.push_str(&format!("<tspan{role} x=\"{x}\" y=\"{y}\">{words}</tspan>"));
        }
        content
    }
}

fn spelled(line: &str) -> String {
    let [open, close] = RIGHT_TO_LEFT;
    match needs_direction(line) {
        true => format!("{open}{}{close}", Escaped(line)),
        false => Escaped(line).to_string(),
    }
}
