//! The editor for a conversation: its tree, and the fields of the selected line.

mod playing;

use std::collections::BTreeSet;

use maquette_draw::Icon;
use maquette_kotor::{
    Library,
    dialogue::{Branch, Dialogue, DialogueChange, Line, Link, STRUCTURE, actions, conditions},
    formats::{ResName, ResType},
    layouts,
};
use maquette_ui::{Edge, Label, List, ListEvent, ListRow, Pane, PushButton, Split, Style, Ui};
use maquette_workbench::{Workbench, command::AnyCommand, tab::Tab, widgets::controls::advice};

use self::playing::Playthrough;
use super::{ResourceEditor, Target, command_button, search_ui, toolbar};
use crate::{
    edits::KotorChange,
    panels::form::{FormView, Part, ReadGff},
};

#[derive(Default)]
pub struct DialogueEditor {
    file: Option<ReadGff>,
    rows: Vec<TreeRow>,
    /// The selected link, or `None` for the conversation itself.
    selected: Option<Link>,
    /// It changes when the user selects another line, and not when the same one is renumbered.
    form_key: u64,
    /// The history's count of others' changes, when the conversation was last read.
    remote_count: u64,
    collapsed: BTreeSet<Line>,
    search: String,
    /// The line that a link is being made to.
    copied: Option<Line>,
    /// Whether a line has been asked for, whose text should take the focus once it is there.
    awaits_line: bool,
    form: FormView,
    playthrough: Option<Playthrough>,
}

/// A branch, with what is shown of it.
struct TreeRow {
    branch: Branch,
    text: String,
    /// Its conditions, actions and journal update, each after an icon.
    notes: Vec<(Icon, String)>,
    has_children: bool,
}

impl ResourceEditor for DialogueEditor {
    fn read(&mut self, tab: &Tab, library: &Library, name: &ResName) {
        let (file, remote_count) = (
            ReadGff::new(tab, library, name),
            tab.history().remote_count(),
        );
        let is_remote = std::mem::replace(&mut self.remote_count, remote_count) != remote_count;
        if is_remote
            && let Some((old, link)) = self.file.as_ref().zip(self.selected)
            && !self.awaits_line
        {
            self.selected = Dialogue(&file.root).follow(Dialogue(&old.root), link);
            self.form_key += u64::from(self.selected.is_none());
        }
        let (file, count_before) = (self.file.insert(file), self.rows.len());
        self.rows = Dialogue(&file.root)
            .branches()
            .into_iter()
            .map(|branch| TreeRow::new(file, branch))
            .collect();
        self.select(self.selected.filter(|&link| self.branch(link).is_some()));
        if std::mem::take(&mut self.awaits_line) {
            self.form.focus_first_field();
        }
        // Removing lines renumbers the rest, so what was remembered of them no longer holds.
        if self.rows.len() < count_before {
            (self.copied, self.collapsed) = Default::default();
        }
        if let Some(playthrough) = &mut self.playthrough {
            *playthrough = playthrough.restarted();
        }
    }

    fn go_to(&mut self, target: Option<&Target>) {
        if let Some(Target::Field(path)) = target {
            let holder = path.rsplit_once('/').map_or("", |(holder, _)| holder);
            let mut branches = self.rows.iter().map(|row| row.branch);
            let found = branches.find(|it| {
                it.link.path() == holder || !it.is_reference && it.line.path() == holder
            });
            (self.collapsed, self.search) = Default::default();
            self.select(found.map(|branch| branch.link));
        }
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        _: &Workbench,
        _: &Tab,
        name: &ResName,
        out: &mut Vec<AnyCommand>,
    ) {
        if !self.file.as_ref().is_some_and(|file| file.is_readable(ui)) {
            return;
        }
        toolbar(ui, "controls", |ui| self.controls_ui(ui, name, out));
        let split = Split::new(
            "Line's fields width",
            Edge::Right,
            ui.theme().fonts.body * 25.0,
        );
        split.show(ui, |ui, pane| match pane {
            Pane::Main => self.tree_ui(ui, name, out),
            Pane::Side => {
                let style = Style::column()
                    .fill()
                    .scrolling()
                    .background(ui.theme().colors.inspector_background);
                ui.group("side", style, |ui| {
                    match self.playthrough.as_mut().zip(self.file.as_ref()) {
                        Some((playthrough, file)) => playthrough.show(ui, file),
                        None => ui.group(self.form_key, Style::column().fill_width(), |ui| {
                            self.form.show(ui, "", out)
                        }),
                    }
                });
            }
        });
    }
}

impl DialogueEditor {
    fn branch(&self, link: Link) -> Option<Branch> {
        self.rows
            .iter()
            .map(|row| row.branch)
            .find(|branch| branch.link == link)
    }

    fn select(&mut self, link: Option<Link>) {
        self.form_key += u64::from(self.selected != link);
        self.selected = link;
        let parts = match link.and_then(|link| self.branch(link)) {
            None => vec![Part(String::new(), layouts::of(ResType::DLG))],
            Some(Branch { link, line, .. }) => {
                let (said, rest) = layouts::LINE.split_at(1);
                let speaker = if line.is_reply {
                    &[][..]
                } else {
                    layouts::SPEAKER
                };
                vec![
                    Part(line.path(), said),
                    Part(line.path(), speaker),
                    Part(link.path(), layouts::LINK),
                    Part(line.path(), rest),
                ]
            }
        };
        if let Some(file) = &self.file {
            self.form.show_parts(file, &parts, &STRUCTURE);
        }
    }

    fn controls_ui(&mut self, ui: &mut Ui, name: &ResName, out: &mut Vec<AnyCommand>) {
        let Some(file) = &self.file else { return };
        let (dialogue, branch) = (
            Dialogue(&file.root),
            self.selected.and_then(|link| self.branch(link)),
        );
        let (line, change) = (branch.map(|branch| branch.line), |change| {
            KotorChange::Dialogue(name.clone(), change)
        });
        let new_link = Link {
            from: line,
            place: dialogue.links(line).count(),
        };
        let wants_reply = dialogue.next_line(line).is_reply;
        let is_reference = branch.is_some_and(|branch| branch.is_reference);
        let under_reference =
            is_reference.then_some("This is a link. Double-click it to go to its line");

        let mut deletes = false;
        let add = PushButton::new(if wants_reply {
            "Add Reply"
        } else {
            "Add Entry"
        })
        .icon(Icon::Plus);
        if add.disabled(under_reference).show(ui).clicked() {
            out.push(change(DialogueChange::Add(line)).into());
            (self.selected, self.form_key) = (Some(new_link), self.form_key + 1);
            self.collapsed.retain(|&collapsed| Some(collapsed) != line);
            (self.awaits_line, self.playthrough) = (true, None);
            self.search.clear();
        }
        let no_line = line.is_none().then_some("Select a line");
        if PushButton::icon_only(Icon::Copy, "Copy as a Link")
            .disabled(no_line)
            .show(ui)
            .clicked()
        {
            self.copied = line;
        }
        let paste = match self.copied {
            None => Err("Copy a line as a link first"),
            Some(copied) if copied.is_reply != wants_reply => {
                Err("Entries and replies must take turns")
            }
            Some(copied) => {
                under_reference.map_or(Ok(change(DialogueChange::Refer(line, copied))), Err)
            }
        };
        command_button(
            ui,
            PushButton::icon_only(Icon::Link, "Paste the Link"),
            paste,
            out,
        );
        for (icon, title, step) in [
            (Icon::ArrowUp, "Move Up", -1),
            (Icon::ArrowDown, "Move Down", 1),
        ] {
            let moved = self.selected.and_then(|link| {
                let place = link
                    .place
                    .checked_add_signed(step)
                    .filter(|&place| place < dialogue.links(link.from).count())?;
                Some((link, place))
            });
            let button = PushButton::icon_only(icon, title)
                .disabled(moved.is_none().then_some("It can go no further"));
            if let Some((link, place)) = button.show(ui).clicked().then_some(moved).flatten() {
                out.push(change(DialogueChange::Swap(link, place)).into());
                self.selected = Some(Link { place, ..link });
            }
        }
        if PushButton::icon_only(Icon::Trash2, "Delete Line")
            .disabled(no_line)
            .show(ui)
            .clicked()
        {
            deletes = true;
        }
        if PushButton::new("Play")
            .icon(Icon::Play)
            .selected(self.playthrough.is_some())
            .show(ui)
            .clicked()
        {
            self.playthrough = self.playthrough.is_none().then(Playthrough::default);
        }
        search_ui(ui, "Search lines", &mut self.search);
        if deletes {
            self.delete(name, out);
        }
    }

    /// Deletes the selected line, and selects the row above it.
    fn delete(&mut self, name: &ResName, out: &mut Vec<AnyCommand>) {
        let Some((link, file)) = self.selected.zip(self.file.as_ref()) else {
            return;
        };
        let place = self.rows.iter().position(|row| row.branch.link == link);
        // The lines are renumbered, so the link that will be in that row is found by making the change.
        let (change, mut after) = (DialogueChange::Remove(link), file.root.clone());
        let above = change
            .apply(&mut after, file.game)
            .ok()
            .and(place)
            .and_then(|place| place.checked_sub(1));
        self.selected = above.and_then(|place| Some(Dialogue(&after).branches().get(place)?.link));
        self.form_key += 1;
        out.push(KotorChange::Dialogue(name.clone(), change).into());
    }

    /// The rows that are shown: those that match the search, or else those that are not folded away.
    fn shown_rows(&self) -> Vec<&TreeRow> {
        let (search, mut folded_at) = (self.search.trim().to_lowercase(), usize::MAX);
        let rows = self.rows.iter().filter(
            |TreeRow {
                 branch,
                 text,
                 notes,
                 ..
             }| {
                if !search.is_empty() {
                    let mut texts = notes.iter().map(|(_, note)| note).chain([text]);
                    return texts.any(|text| text.to_lowercase().contains(&search));
                }
                let is_shown = branch.depth <= folded_at;
                if is_shown {
                    folded_at = if self.collapsed.contains(&branch.line) {
                        branch.depth
                    } else {
                        usize::MAX
                    };
                }
                is_shown
            },
        );
        rows.collect()
    }

    /// The first row stands for the conversation itself.
    fn tree_ui(&mut self, ui: &mut Ui, name: &ResName, out: &mut Vec<AnyCommand>) {
        let (rows, colors, is_searching) = (
            self.shown_rows(),
            &ui.theme().colors,
            !self.search.trim().is_empty(),
        );
        let branch_at = |place: usize| Some(rows.get(place.checked_sub(1)?)?.branch);
        let cursor = (0..=rows.len())
            .find(|&place| branch_at(place).map(|branch| branch.link) == self.selected);
        let event = List::tree("Lines", rows.len() + 1)
            .cursor(cursor)
            .reveal(cursor)
            .deletable()
            .show(ui, |ui, slot| {
                let is_selected = cursor == Some(slot.index());
                let Some(row) = slot.index().checked_sub(1).map(|place| rows[place]) else {
                    let row = ListRow::new("start", "Start")
                        .icon(Icon::MessagesSquare, colors.icon_group);
                    return row.selected(is_selected).show(ui, slot, |_| {});
                };
                let Branch {
                    link,
                    line,
                    depth,
                    is_reference,
                } = row.branch;
                let (icon, color) = if line.is_reply {
                    (Icon::Reply, colors.icon_shape)
                } else {
                    (Icon::MessageSquare, colors.icon_entity)
                };
                ListRow::new(link, &row.text)
                    .depth(if is_searching { 1 } else { depth + 1 })
                    .expanded(
                        (row.has_children && !is_searching)
                            .then(|| !self.collapsed.contains(&line)),
                    )
                    .icon(if is_reference { Icon::Link } else { icon }, color)
                    .muted(is_reference)
                    .selected(is_selected)
                    .show(ui, slot, |ui| {
                        for (icon, note) in &row.notes {
                            ui.icon(*icon, colors.text_muted);
                            Label::new(note).small().show(ui);
                        }
                    });
            });
        if self.rows.is_empty() {
            advice(
                ui,
                "Add an entry, which is said to the player. Then add the replies that the player can give to it.",
            );
        }
        let (Some(event), branches) = (event, Vec::from_iter((0..=rows.len()).map(branch_at)))
        else {
            return;
        };
        match event {
            ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. } => {
                self.select(branches[row].map(|it| it.link))
            }
            ListEvent::Collapse(row) => self.collapsed.extend(
                branches[row]
                    .filter(|it| !it.is_reference)
                    .map(|it| it.line),
            ),
            ListEvent::Expand(row) => self
                .collapsed
                .retain(|&line| branches[row].is_none_or(|it| it.line != line)),
            ListEvent::Deleted(_) => self.delete(name, out),
            ListEvent::Activated(row) => match branches[row] {
                Some(branch) if branch.is_reference => {
                    self.go_to(Some(&Target::Field(branch.line.path() + "/Text")))
                }
                _ => self.form.focus_first_field(),
            },
            _ => {}
        }
    }
}

impl TreeRow {
    fn new(file: &ReadGff, branch: Branch) -> Self {
        let dialogue = Dialogue(&file.root);
        let link = file.root.struct_at(&branch.link.path());
        let condition = |(call, is_negated)| {
            (
                Icon::GitBranch,
                if is_negated {
                    format!("not {call}")
                } else {
                    call
                },
            )
        };
        let effects = (!branch.is_reference).then(|| effects_of(file, branch.line));
        Self {
            branch,
            text: text_of(file, branch.line),
            notes: link
                .into_iter()
                .flat_map(conditions)
                .map(condition)
                .chain(effects.into_iter().flatten())
                .collect(),
            has_children: !branch.is_reference
                && dialogue.links(Some(branch.line)).next().is_some(),
        }
    }
}

/// What a line says. One with no words either leads on at once, or ends the conversation.
fn text_of(file: &ReadGff, line: Line) -> String {
    let dialogue = Dialogue(&file.root);
    let Some(fields) = dialogue.line(line) else {
        return "(This line is missing from the file)".to_owned();
    };
    match (file.library.words(fields, "Text"), fields.text("Speaker")) {
        (text, _) if text.is_empty() && dialogue.links(Some(line)).next().is_none() => {
            "(End)".to_owned()
        }
        (text, _) if text.is_empty() => "(Continue)".to_owned(),
        (text, "") => text,
        (text, speaker) => format!("{speaker}: {text}"),
    }
}

/// The scripts that a line runs and the journal update that it makes, each after an icon.
fn effects_of(file: &ReadGff, line: Line) -> Vec<(Icon, String)> {
    let Some(fields) = Dialogue(&file.root).line(line) else {
        return Vec::new();
    };
    let quest = Some(fields.text("Quest")).filter(|quest| !quest.is_empty());
    let update = quest.map(|quest| {
        (
            Icon::BookOpen,
            format!("{quest} {}", fields.float("QuestEntry")),
        )
    });
    actions(fields)
        .map(|call| (Icon::Zap, call))
        .chain(update)
        .collect()
}
