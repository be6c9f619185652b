//! The editor for a script. A compiled one that has no source is shown as its instructions.

pub mod checking;
mod finding;
mod names;

use std::ops::Range;

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_kotor::{
    Library, ROUTINES,
    formats::{Blob, ResName, ResType},
    script_bytes,
};
use maquette_nwscript::{
    Diagnostic, Severity,
    assist::{Highlight, highlights},
    disassemble,
};
use maquette_scene::{Splice, decode_text};
use maquette_ui::{
    CodeEditor, CodeEvent, Colors, Key, Label, List, ListEvent, ListRow, PushButton, Style,
    TextBuffer, Ui,
};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::CommandResult,
    tab::Tab,
    units::sentence,
    widgets::controls::advice,
};

use self::{
    checking::{CheckScript, Findings, ScriptCheck},
    finding::FindBar,
    names::Names,
};
use super::{OpenResource, ResourceEditor, Target, command_button, rows_of_room, toolbar};
use crate::{dialogs::uses::FindUses, edits::KotorChange};

/// How many of a script's problems are in view at once.
const PROBLEM_ROWS: usize = 3;

pub struct ScriptEditor {
    buffer: TextBuffer,
    /// The bytes that the text in the buffer stands for, or `None` if there is no such script.
    bytes: Option<Blob>,
    find: Option<FindBar>,
    takes_focus: bool,
    /// The history's count of others' changes, when the script was last read.
    remote_count: u64,
}

/// Stores the new text of a script. If it `continues` the last such edit, the two are one step.
#[derive(Clone, Debug, PartialEq)]
struct TypeInScript {
    change: KotorChange,
    continues: bool,
}

impl Command for TypeInScript {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let before = bench.require_tab()?.history().version();
        bench.try_run(self.change.clone())?;
        bench.active_tab()?.add_to_run(before, self.continues);
        Ok(())
    }
}

impl Default for ScriptEditor {
    fn default() -> Self {
        Self {
            buffer: TextBuffer::new(""),
            bytes: None,
            find: None,
            takes_focus: false,
            remote_count: 0,
        }
    }
}

/// Takes a text that somebody else has changed, and keeps the selection on the same letters.
fn set_text_around_caret(buffer: &mut TextBuffer, text: &str) {
    let (old, selection, caret) = (buffer.text().as_bytes(), buffer.selection(), buffer.caret());
    let splices = Vec::from_iter(
        Splice::between(old, text.as_bytes())
            .into_iter()
            .map(|it| it.trimmed(old)),
    );
    let [anchor, caret] = [selection.start + selection.end - caret, caret].map(|offset| {
        let before = || splices.iter().filter(|splice| splice.range.start < offset);
        let added: usize = before().map(|splice| splice.bytes.len()).sum();
        let removed: usize = before()
            .map(|splice| splice.range.end.min(offset) - splice.range.start)
            .sum();
        text.floor_char_boundary(offset + added - removed)
    });
    buffer.set_text(text);
    buffer.move_caret(anchor, false);
    buffer.move_caret(caret, true);
}

impl ResourceEditor for ScriptEditor {
    fn read(&mut self, tab: &Tab, library: &Library, name: &ResName) {
        let (bytes, remote_count) = (library.get(name), tab.history().remote_count());
        let is_remote = std::mem::replace(&mut self.remote_count, remote_count) != remote_count;
        if bytes == self.bytes {
            return;
        }
        let text = bytes
            .as_ref()
            .map_or_else(String::new, |bytes| match name.kind() {
                ResType::NSS => decode_text(bytes.to_vec()),
                _ => {
                    let compiler = library.compiler().ok();
                    let listing = disassemble(
                        bytes,
                        compiler.as_ref().map(|compiler| &**compiler.engine()),
                    );
                    listing.unwrap_or_else(|fault| format!("// {name} is damaged: {fault}"))
                }
            });
        match std::mem::replace(&mut self.bytes, bytes) {
            Some(_) if is_remote => set_text_around_caret(&mut self.buffer, &text),
            Some(_) => self.buffer.set_text(&text),
            None => self.buffer = TextBuffer::new(&text),
        }
    }

    fn go_to(&mut self, target: Option<&Target>) {
        self.takes_focus = true;
        if let Some(Target::Text(bytes)) = target {
            self.buffer.select(bytes.clone());
        }
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        tab: &Tab,
        name: &ResName,
        out: &mut Vec<AnyCommand>,
    ) {
        if self.bytes.is_none() {
            return advice(ui, &format!("There is no {name}."));
        }
        let (check, is_source) = (tab.state::<ScriptCheck>(), name.kind() == ResType::NSS);
        if is_source && check.is_wanted(bench, tab, name) {
            out.push(CheckScript(name.clone()).into());
        }
        let (findings, colors) = (check.findings(name), &ui.theme().colors);
        let (names, is_read_only) = (
            Names::new(name, findings),
            !is_source || name.stem() == ROUTINES,
        );
        let revision = self.buffer.revision();

        let room = rows_of_room(ui);
        if room > 6.0 {
            toolbar(ui, "controls", |ui| {
                self.controls_ui(ui, name, &names, is_read_only, out)
            });
        }
        if let Some(find) = &mut self.find
            && !find.show(ui, &mut self.buffer, is_read_only)
        {
            (self.find, self.takes_focus) = (None, true);
        }
        let is_own = |problem: &&Diagnostic| problem.file == name.to_string();
        let problems = findings
            .into_iter()
            .flat_map(|findings| &findings.problems)
            .filter(is_own);
        let underlined = Vec::from_iter(
            problems.map(|problem| (problem.bytes.clone(), look_of(colors, problem).1)),
        );
        let event = CodeEditor::new("Script")
            .read_only(is_read_only)
            .takes_focus(std::mem::take(&mut self.takes_focus))
            .underlined(&underlined)
            .highlighted(self.find.as_ref().map_or("", FindBar::wanted))
            .colors(&|text, lines| coloured(colors, text, lines))
            .completing(&|buffer| names.completions(buffer))
            .show(ui, &mut self.buffer);
        match event {
            Some(CodeEvent::FollowedLink | CodeEvent::Key(Key::Function(12), _)) => {
                out.extend(names.definition(&self.buffer).map(AnyCommand::from));
            }
            Some(CodeEvent::Key(Key::Char('/'), _)) if !is_read_only => {
                self.buffer.toggle_prefix("// ")
            }
            Some(CodeEvent::Key(Key::Char('f' | 'h'), _)) => self.open_find(),
            Some(CodeEvent::Key(Key::Function(3), modifiers)) => {
                self.find
                    .iter()
                    .for_each(|find| find.step(&mut self.buffer, modifiers.shift));
            }
            Some(CodeEvent::Key(Key::Escape, _)) => self.find = None,
            _ => {}
        }
        if is_source && room > 4.0 {
            // The parts under the text keep their heights, so that it does not jump as errors come and go.
            let is_roomy = room > 16.0;
            ui.separator();
            let shows_help = is_roomy || names.has_help(&self.buffer);
            if shows_help {
                names.help_ui(ui, &self.buffer, is_roomy);
            }
            if let Some(findings) = findings.filter(|_| is_roomy || !shows_help) {
                problems_ui(ui, findings, if is_roomy { PROBLEM_ROWS } else { 1 }, out);
            }
        }
        if self.buffer.revision() != revision {
            let bytes = script_bytes(
                self.buffer.text(),
                self.bytes.as_deref().unwrap_or_default(),
            );
            let bytes = self.bytes.insert(bytes.into()).to_shared();
            let continues = event == Some(CodeEvent::Edited { continues: true });
            out.push(
                TypeInScript {
                    change: KotorChange::Script(name.clone(), bytes),
                    continues,
                }
                .into(),
            );
        }
    }
}

impl ScriptEditor {
    fn open_find(&mut self) {
        let selected = &self.buffer.text()[self.buffer.selection()];
        self.find.get_or_insert_default().start(selected);
    }

    fn controls_ui(
        &mut self,
        ui: &mut Ui,
        name: &ResName,
        names: &Names,
        is_read_only: bool,
        out: &mut Vec<AnyCommand>,
    ) {
        if PushButton::new("Find")
            .icon(Icon::Search)
            .shortcut("Ctrl+F")
            .show(ui)
            .clicked()
        {
            self.open_find();
        }
        if name.kind() == ResType::NSS {
            let definition = names
                .definition(&self.buffer)
                .ok_or("Put the caret on a name");
            command_button(
                ui,
                PushButton::new("Go to Definition")
                    .icon(Icon::ArrowRight)
                    .shortcut("F12"),
                definition,
                out,
            );
        }
        command_button(
            ui,
            PushButton::new("Find Uses…").icon(Icon::ListTree),
            Ok(FindUses::of(name)),
            out,
        );
        let (line, column) = self.buffer.place(self.buffer.caret());
        let state = match name.kind() {
            ResType::NCS => "It has no source, so these are its instructions. ",
            _ if is_read_only => "This file describes the game, and cannot be changed. ",
            _ => "",
        };
        ui.group(
            "place",
            Style::row().min_height(ui.theme().button_height()),
            |ui| {
                Label::new(&format!("{state}Line {line}, column {column}"))
                    .muted()
                    .show(ui);
            },
        );
    }
}

fn coloured(colors: &Colors, text: &str, lines: Range<usize>) -> Vec<(Range<usize>, Color)> {
    let color = |highlight| match highlight {
        Highlight::Comment => colors.text_muted,
        Highlight::Keyword => colors.icon_shape,
        Highlight::String => colors.success,
        Highlight::Constant => colors.icon_entity,
        Highlight::Function => colors.warning.mix(colors.text, 0.4),
    };
    highlights(text, lines)
        .into_iter()
        .map(|(bytes, highlight)| (bytes, color(highlight)))
        .collect()
}

fn look_of(colors: &Colors, problem: &Diagnostic) -> (Icon, Color) {
    match problem.severity {
        Severity::Error => (Icon::CircleX, colors.danger),
        Severity::Warning => (Icon::TriangleAlert, colors.warning),
    }
}

fn problems_ui(ui: &mut Ui, findings: &Findings, rows: usize, out: &mut Vec<AnyCommand>) {
    let (theme, problems) = (ui.theme(), &findings.problems);
    let style = Style::column()
        .fill_width()
        .height(theme.row_height() * rows as f32);
    if problems.is_empty() {
        let verdict = findings
            .obstacle
            .as_deref()
            .map_or("It compiles.".to_owned(), sentence);
        let style = style.scrolling().padding(theme.sizes.padding + 2.0, 3.0);
        return ui.group("verdict", style, |ui| {
            _ = Label::new(&verdict).muted().wrap().show(ui)
        });
    }
    let event = List::new("Errors", problems.len())
        .style(style)
        .unfocusable()
        .show(ui, |ui, slot| {
            let problem = &problems[slot.index()];
            let (icon, color) = look_of(&theme.colors, problem);
            ListRow::new(slot.index(), &problem.to_string())
                .icon(icon, color)
                .show(ui, slot, |_| {});
        });
    if let Some(ListEvent::Clicked { row, .. }) = event {
        let place = Some(Target::Text(problems[row].bytes.clone()));
        out.extend(
            ResName::parse(&problems[row].file).map(|file| OpenResource(file, place).into()),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_selection_stays_on_its_letters_while_another_types_on_both_sides_of_it() {
        let mut buffer = TextBuffer::new("one\ntwo\nthree\n");
        buffer.select(4..7);
        set_text_around_caret(&mut buffer, "öne more\ntwo\n3\n");
        assert_eq!(&buffer.text()[buffer.selection()], "two");
    }
}
