//! What routing tells a widget, and what widgets tell their callers.

use glam::Vec2;

use crate::{Button, Key, Modifiers, WidgetId};

/// An event after routing. It waits in a queue for the build that delivers it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Signal {
    /// The left button went down.
    Press(Click),
    Click(Click),
    Drag {
        from: Vec2,
        to: Vec2,
    },
    DragEnd,
    DragCancel,
    /// The wheel or a finger has moved the content this many pixels to the right.
    Pan(f32),
    Key(Key, Modifiers),
    Insert(String),
    Preedit(String, Option<(usize, usize)>),
    /// Where a field's selection starts, and its caret, in bytes.
    Select([usize; 2]),
    /// A field should hand over its text and keep the focus.
    Commit,
    /// A field has lost the focus.
    Blur,
    /// A dialog or popup should close.
    Dismiss,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Click {
    pub button: Button,
    pub at: Vec2,
    /// 2 for the second of a double click, and so on.
    pub count: u32,
    pub modifiers: Modifiers,
}

/// What happened to a widget that can be clicked.
#[derive(Clone, Copy, Debug)]
pub struct Response {
    /// The widget.
    pub id: WidgetId,
    pub(crate) click: Option<Click>,
}

/// A change to a value that can be typed or dragged.
///
/// A drag is any number of `Update`s, and then one `End` or `Cancel`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit<T> {
    /// A change that is complete in itself.
    Set(T),
    /// The whole value so far, which replaces that of the previous update.
    Update(T),
    /// Keep the last update.
    End,
    /// Go back to the value from before the first update.
    Cancel,
}

impl<T> Edit<T> {
    /// The same change to a value that is made from this one.
    pub fn map<U>(self, make: impl FnOnce(T) -> U) -> Edit<U> {
        match self {
            Self::Set(value) => Edit::Set(make(value)),
            Self::Update(value) => Edit::Update(make(value)),
            Self::End => Edit::End,
            Self::Cancel => Edit::Cancel,
        }
    }
}

impl Response {
    /// By the left button or by the keyboard. Each half of a double click counts.
    pub fn clicked(&self) -> bool {
        self.click_of(Button::Left).is_some()
    }

    /// Whether it was clicked with the middle button.
    pub fn middle_clicked(&self) -> bool {
        self.click_of(Button::Middle).is_some()
    }

    fn click_of(&self, button: Button) -> Option<Click> {
        self.click.filter(|click| click.button == button)
    }
}
