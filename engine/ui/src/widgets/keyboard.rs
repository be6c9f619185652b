//! The on-screen keyboard, and its number pad. In the Touch density it shows while a field is being
//! edited, and everything else is laid out above it.

use accesskit::Role;
use maquette_draw::Icon;

use crate::{
    Density, Key, Label, Size, Style, Ui, WidgetId,
    node::{Anchor, Focus, LayerKind, Sense},
    signal::Signal,
    ui::Spec,
};

const GAP: f32 = 4.0;
const LETTERS: Page = Page {
    name: "abc",
    rows: ["qwertyuiop", "asdfghjkl", "zxcvbnm.-"],
};
const SYMBOLS: Page = Page {
    name: "123",
    rows: ["1234567890", "#_/:,()*+", "=&'\"!?@%~"],
};
const ACCENTS: Page = Page {
    name: "àéö",
    rows: ["àáâãäåæçñß", "èéêëìíîïœ", "òóôõöøùúü"],
};
const NUMBERS: [&str; 2] = ["12345.-+", "67890*/"];

#[derive(Default)]
pub(crate) struct Keyboard {
    /// In physical pixels. Zero while it is hidden.
    pub height: f32,
    /// The field for which the user has put it away.
    pub dismissed: Option<WidgetId>,
    is_shifted: bool,
    page: Page,
}

#[derive(Clone, Copy, PartialEq)]
struct Page {
    name: &'static str,
    rows: [&'static str; 3],
}

impl Default for Page {
    fn default() -> Self {
        LETTERS
    }
}

#[derive(Clone, Copy)]
enum Cap {
    Text(char),
    Key(Key, Icon, &'static str),
    Shift,
    Page(Page),
    Hide,
}

impl Ui<'_> {
    pub(crate) fn show_keyboard(&mut self) {
        let field = self.tree.focused_field();
        self.tree
            .keyboard
            .dismissed
            .take_if(|dismissed| Some(*dismissed) != field);
        let field = field.filter(|_| {
            self.theme.density == Density::Touch && self.tree.keyboard.dismissed.is_none()
        });
        let rows = field
            .map(|field| {
                self.tree
                    .keyboard
                    .rows(self.tree.nodes[field].role == Role::SpinButton)
            })
            .unwrap_or_default();
        let (theme, row_height) = (self.theme, self.theme.button_height());
        let height = field.map_or(0.0, |_| {
            self.pixels(row_height) * rows.len() as f32 + self.pixels(GAP) * (rows.len() + 1) as f32
        });
        if std::mem::replace(&mut self.tree.keyboard.height, height) != height {
            self.tree.stale.layout = true;
            self.tree.focus.to_reveal = field.or(self.tree.focus.to_reveal);
        }
        if field.is_none() {
            self.tree.keyboard.page = LETTERS;
            return;
        }
        let style = Style::column()
            .fill_width()
            .centred()
            .padding(GAP, GAP)
            .gap(GAP)
            .background(theme.colors.chrome);
        let spec = Spec::new(style)
            .named(Role::Keyboard, "On-screen keyboard")
            .senses(Sense::Pick, Focus::Never);
        self.layer(
            WidgetId::ROOT.child(Role::Keyboard),
            LayerKind::Keyboard,
            Anchor::Window,
            spec,
            |ui| {
                for (index, row) in rows.into_iter().enumerate() {
                    let style = Style::row()
                        .fill_width()
                        .max_width(row_height * 18.0)
                        .height(row_height)
                        .gap(GAP);
                    ui.group(index, style, |ui| {
                        row.into_iter().for_each(|cap| ui.key_of_keyboard(cap))
                    });
                }
            },
        );
    }

    fn key_of_keyboard(&mut self, cap: Cap) {
        let (theme, keyboard) = (self.theme, &self.tree.keyboard);
        let (name, icon, is_on) = match cap {
            Cap::Text(' ') => ("Space".to_owned(), None, false),
            Cap::Text(letter) => (letter.to_string(), None, false),
            Cap::Key(key, icon, name) => (name.to_owned(), Some(icon), key == Key::Enter),
            Cap::Shift => (
                "Shift".to_owned(),
                Some(Icon::ArrowBigUp),
                keyboard.is_shifted,
            ),
            Cap::Page(page) => (page.name.to_owned(), None, false),
            Cap::Hide => ("Hide".to_owned(), Some(Icon::KeyboardOff), false),
        };
        let id = self.id(&name);
        if self.response(id).clicked() {
            self.strike(cap);
        }
        let width = Size::Fill(if matches!(cap, Cap::Text(' ')) {
            4.0
        } else {
            1.0
        });
        let background = self.reactive(
            id,
            if is_on {
                theme.colors.accent
            } else {
                theme.colors.button
            },
        );
        let style = Style::row()
            .sized(width, Size::Fill(1.0))
            .min_width(0.0)
            .centred()
            .radius(theme.sizes.radius)
            .background(background);
        let label = format!("{name} key");
        self.node(
            id,
            Spec::new(style)
                .named(Role::Button, &label)
                .senses(Sense::Click, Focus::Never),
            |ui| match icon {
                Some(icon) => {
                    _ = ui.icon(
                        icon,
                        if is_on {
                            theme.colors.text_on_accent
                        } else {
                            theme.colors.text
                        },
                    )
                }
                None => _ = Label::caption(&name).show(ui),
            },
        );
    }

    fn strike(&mut self, cap: Cap) {
        match cap {
            Cap::Text(letter) => {
                self.tree.send_to_field(Signal::Insert(letter.to_string()));
                self.tree.keyboard.is_shifted = false;
            }
            Cap::Key(key, ..) => _ = self.tree.route_key(key, None),
            Cap::Shift => self.tree.keyboard.is_shifted ^= true,
            Cap::Page(page) => self.tree.keyboard.page = page,
            Cap::Hide => {
                self.tree.commit_edit();
                self.tree.keyboard.dismissed = self.tree.focused_field();
            }
        }
    }
}

impl Keyboard {
    fn rows(&self, is_for_numbers: bool) -> Vec<Vec<Cap>> {
        let backspace = Cap::Key(Key::Backspace, Icon::Delete, "Backspace");
        let enter = Cap::Key(Key::Enter, Icon::CornerDownLeft, "Enter");
        let caps = |row: &str| {
            Vec::from_iter(row.chars().map(|letter| {
                // The capital of ß is two letters.
                let mut capital = letter.to_uppercase();
                let is_capital = self.is_shifted && capital.len() == 1;
                Cap::Text(capital.next().filter(|_| is_capital).unwrap_or(letter))
            }))
        };
        if is_for_numbers {
            return vec![
                [caps(NUMBERS[0]), vec![backspace]].concat(),
                [caps(NUMBERS[1]), vec![Cap::Hide, enter]].concat(),
            ];
        }
        let [top, middle, bottom] = self.page.rows.map(caps);
        let turn_to = |page| Cap::Page(if page == self.page { LETTERS } else { page });
        let arrows = [
            Cap::Key(Key::Left, Icon::ArrowLeft, "Left"),
            Cap::Key(Key::Right, Icon::ArrowRight, "Right"),
        ];
        vec![
            top,
            [middle, vec![backspace]].concat(),
            [vec![Cap::Shift], bottom].concat(),
            vec![
                turn_to(SYMBOLS),
                turn_to(ACCENTS),
                Cap::Hide,
                Cap::Text(' '),
                arrows[0],
                arrows[1],
                enter,
            ],
        ]
    }
}
