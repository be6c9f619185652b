//! What the names in a script mean: completions, signatures and definitions.

use std::collections::BTreeSet;

use maquette_kotor::formats::{ResName, ResType};
use maquette_nwscript::assist::{Symbol, call_at, is_in_prose, is_keyword, locals};
use maquette_ui::{Completion, Label, Style, TextBuffer, Ui};

use super::checking::Findings;
use crate::editors::{OpenResource, Target};

const MOST_COMPLETIONS: usize = 100;

/// The names that one script can use.
pub struct Names<'a> {
    script: &'a ResName,
    findings: Option<&'a Findings>,
}

impl<'a> Names<'a> {
    pub fn new(script: &'a ResName, findings: Option<&'a Findings>) -> Self {
        Self { script, findings }
    }

    /// The names that start with what has been typed, in any letter case, and then those that contain it.
    pub fn completions(&self, buffer: &TextBuffer) -> Vec<Completion> {
        let (text, caret) = (buffer.text(), buffer.caret());
        let start = buffer.word_at(caret).start;
        let typed = text[start..caret].to_ascii_lowercase();
        if is_keyword(&text[start..caret])
            || typed.starts_with(char::is_numeric)
            || is_in_prose(text, caret)
        {
            return Vec::new();
        }
        // The script's own symbols are those of an earlier keystroke, so one may be this very word.
        let is_being_typed = |symbol: &Symbol| {
            *symbol.file == self.script.to_string() && symbol.bytes.start == start
        };
        let (locals, mut seen) = (locals(text, start, ""), BTreeSet::new());
        let ranked = locals.iter().chain(self.declared()).filter_map(|symbol| {
            let place = symbol.name.to_ascii_lowercase().find(&typed)?;
            (!is_being_typed(symbol) && seen.insert(&symbol.name)).then_some((place > 0, symbol))
        });
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort_by_key(|&(is_inside, symbol)| (is_inside, symbol.name.len()));
        let completion = |(_, symbol): (_, &Symbol)| Completion {
            text: symbol.name.clone(),
            detail: symbol.of_type.clone(),
        };
        ranked
            .into_iter()
            .take(MOST_COMPLETIONS)
            .map(completion)
            .collect()
    }

    /// The command that shows where the name at the caret is declared, or the source that it includes.
    pub fn definition(&self, buffer: &TextBuffer) -> Option<OpenResource> {
        let (text, word) = (buffer.text(), buffer.word_at(buffer.caret()));
        let name = Some(&text[word.clone()]).filter(|name| !name.is_empty())?;
        if text[..word.start]
            .trim_end_matches(['"', ' '])
            .ends_with("#include")
        {
            return Some(OpenResource(ResType::NSS.named(name), None));
        }
        let locals = locals(text, word.end, &self.script.to_string());
        let local = locals
            .iter()
            .find(|symbol| symbol.name == name && symbol.parameters.is_none());
        // A function's body comes after its prototype.
        let mut sources = self
            .findings
            .into_iter()
            .flat_map(|findings| &findings.symbols);
        let symbol = local.or_else(|| {
            sources.find_map(|symbols| symbols.iter().rfind(|symbol| symbol.name == name))
        })?;
        Some(OpenResource(
            ResName::parse(&symbol.file)?,
            Some(Target::Text(symbol.bytes.clone())),
        ))
    }

    pub fn has_help(&self, buffer: &TextBuffer) -> bool {
        self.function_at(buffer).is_some()
    }

    /// The function that the caret is on or in a call of, with the place of the argument that it is in.
    fn function_at(&self, buffer: &TextBuffer) -> Option<(&'a Symbol, Option<usize>)> {
        let function = |name: &str| {
            self.declared()
                .find(|symbol| symbol.name == name && symbol.parameters.is_some())
        };
        let under = function(&buffer.text()[buffer.word_at(buffer.caret())]);
        under.map(|symbol| (symbol, None)).or_else(|| {
            let (name, argument) = call_at(buffer.text(), buffer.caret())?;
            Some((function(name)?, Some(argument)))
        })
    }

    /// Shows that function's signature and its comment, in two rows if it `is_roomy` and otherwise in one.
    pub fn help_ui(&self, ui: &mut Ui, buffer: &TextBuffer, is_roomy: bool) {
        let theme = ui.theme();
        let style = Style::column()
            .fill_width()
            .height(theme.row_height() * if is_roomy { 2.5 } else { 1.0 })
            .scrolling();
        ui.group(
            "help",
            style.padding(theme.sizes.padding + 2.0, 3.0).gap(2.0),
            |ui| {
                let Some((symbol, argument)) = self.function_at(buffer) else {
                    Label::new("Ctrl+Space lists names. Ctrl+click goes to a definition.")
                        .small()
                        .show(ui);
                    return;
                };
                let parameters = symbol.parameters.as_deref().unwrap_or_default();
                ui.group("signature", Style::wrap().fill_width().gap(4.0), |ui| {
                    let brackets = if parameters.is_empty() { "()" } else { "(" };
                    Label::new(&format!("{} {}{brackets}", symbol.of_type, symbol.name)).show(ui);
                    for (place, parameter) in parameters.iter().enumerate() {
                        let text = format!(
                            "{parameter}{}",
                            if place + 1 < parameters.len() {
                                ","
                            } else {
                                ")"
                            }
                        );
                        let label = Label::new(&text);
                        if Some(place) == argument {
                            label.strong().color(theme.colors.focus)
                        } else {
                            label.muted()
                        }
                        .show(ui);
                    }
                });
                if !symbol.comment.is_empty() {
                    Label::new(&symbol.comment.replace('\n', " "))
                        .small()
                        .wrap()
                        .show(ui);
                }
            },
        );
    }

    fn declared(&self) -> impl Iterator<Item = &'a Symbol> + use<'a> {
        self.findings
            .into_iter()
            .flat_map(|findings| &findings.symbols)
            .flat_map(|symbols| symbols.iter())
    }
}
