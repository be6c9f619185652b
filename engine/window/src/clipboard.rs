//! The system's clipboard, where there is one.

/// It lives as long as the window, because on X11 copied text vanishes with its owner.
pub struct Clipboard {
    system: Option<arboard::Clipboard>,
    /// The latest text copied, if the system would not take it.
    own: Option<String>,
}

impl Clipboard {
    pub fn new() -> Self {
        let system = arboard::Clipboard::new()
            .inspect_err(|error| log::warn!("copied text will stay in this window: {error}"));
        Self {
            system: system.ok(),
            own: None,
        }
    }

    pub fn copy(&mut self, text: String) {
        let is_shared = (self.system.as_mut()).is_some_and(|system| system.set_text(&text).is_ok());
        self.own = (!is_shared).then_some(text);
    }

    /// Empty if there is no text to paste.
    pub fn paste(&mut self) -> String {
        (self.own.clone())
            .or_else(|| self.system.as_mut()?.get_text().ok())
            .unwrap_or_default()
    }
}
