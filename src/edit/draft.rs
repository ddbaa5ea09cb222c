//! What a list of edits works on.

use super::memory::Memory;
use crate::document::{Document, View};

/// An experiment part-way through a list of edits.
#[derive(Clone)]
pub struct Draft {
    pub document: Document,
    pub view: View,
    pub memory: Memory,
    /// The paths that the edits were about.
    pub asked: Vec<String>,
    /// The items that they took out of lists, in order.
    pub removed: Vec<String>,
    /// Whether the experiment has been rebuilt, so that its runs may have moved.
    pub is_rebuilt: bool,
}

impl Draft {
    pub fn new(document: &Document, view: &View, memory: Memory) -> Self {
        let (document, view) = (document.clone(), view.clone());
        Self { document, view, memory, asked: Vec::new(), removed: Vec::new(), is_rebuilt: false }
    }
}
