//! What the reader has set on one panel.

use serde_json::Value;

/// A panel's options, checked and with their defaults.
pub struct Options(pub(super) Value);

impl Options {
    pub fn is(&self, option: &str, choice: &str) -> bool {
        self.0[option] == choice
    }

    pub fn flag(&self, option: &str) -> bool {
        self.0[option] == true
    }

    pub fn text(&self, option: &str) -> &str {
        self.0[option].as_str().unwrap_or_default()
    }

    /// NaN for a word.
    pub fn number(&self, option: &str) -> f64 {
        self.0[option].as_f64().unwrap_or(f64::NAN)
    }
}
