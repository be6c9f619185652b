//! Text that runs from right to left, put in terms that usvg knows. It ignores the `direction` property.

use std::{collections::BTreeMap, ops::Range};

use usvg::roxmltree::{Document, Node};

use super::{RIGHT_TO_LEFT, xml::tag};

/// A drawing's text with the anchors and the marks that have the effect of its `direction`s, if it has any.
pub fn spelled_out(xml: &Document) -> Option<String> {
    let text = Some(xml.input_text()).filter(|text| text.contains("rtl"))?;
    // Each is the end of what is replaced, and its replacement, by its start.
    let mut changes = BTreeMap::new();
    let mut replace = |Range { start, end }, new: String| _ = changes.insert(start, (end, new));
    let is_span = |it: &Node| matches!(tag(*it), Some("text" | "tspan" | "textPath"));
    for span in xml
        .descendants()
        .filter(is_span)
        .filter(|&it| runs_leftwards(it))
    {
        let anchor = match inherited(span, "text-anchor") {
            Some("middle") => "middle",
            Some("end") => "start",
            _ => "end",
        };
        let rest = &text[span.range()];
        let after_name = span.range().start + rest.find([' ', '\t', '\r', '\n', '/', '>'])?;
        let old = span.attribute_node("text-anchor").map(|it| it.range());
        replace(
            old.unwrap_or(after_name..after_name),
            format!(" text-anchor=\"{anchor}\""),
        );

        let starts_a_line =
            tag(span) != Some("tspan") || span.has_attribute("x") || span.has_attribute("y");
        let has_words =
            |it: &Node| it.is_text() && it.text().is_some_and(|it| !it.trim().is_empty());
        // A mark would take the first of a list of places.
        if let Some(words) = span.descendants().find(has_words)
            && starts_a_line
            && !words.ancestors().any(places_letters)
        {
            let start = words.range().end - text[words.range()].trim_start().len();
            replace(start..start, RIGHT_TO_LEFT[0].into());
        }
    }
    let (mut spelled, mut done) = (String::new(), 0);
    for (start, (end, new)) in changes {
        spelled.extend([text.get(done..start)?, &new]);
        done = end;
    }
    (done > 0).then(|| spelled + &text[done..])
}

fn runs_leftwards(span: Node) -> bool {
    let is_vertical = inherited(span, "writing-mode")
        .is_some_and(|it| it.starts_with("tb") || it.starts_with("vertical"));
    inherited(span, "direction") == Some("rtl") && !is_vertical
}

fn inherited<'a>(element: Node<'a, '_>, property: &str) -> Option<&'a str> {
    let own = |it: Node<'a, '_>| {
        let mut declarations = it.attribute("style").unwrap_or_default().rsplit(';');
        let declared =
            declarations.find_map(|it| it.trim().strip_prefix(property)?.strip_prefix(':'));
        declared
            .or(it.attribute(property))
            .map(str::trim)
            .filter(|&it| it != "inherit")
    };
    element.ancestors().find_map(own)
}

fn places_letters(element: Node) -> bool {
    let is_list = |name| {
        element
            .attribute(name)
            .is_some_and(|it| it.trim().contains([' ', ',']))
    };
    ["x", "y", "dx", "dy", "rotate"].into_iter().any(is_list)
}
