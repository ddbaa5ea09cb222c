//! The two choices that the rest of an experiment is fitted to.

use crate::catalogue::data::BuiltIn;
use crate::catalogue::models::ModelSpec;
use crate::document::path;
use crate::setting::{Choice, Kind};
use serde_json::Value;

/// What has been chosen, and so must stay.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Data,
    Model,
}

impl Subject {
    pub fn group(self) -> &'static str {
        if self == Self::Data { "data" } else { "model" }
    }

    pub fn key(self) -> &'static str {
        if self == Self::Data { "name" } else { "kind" }
    }

    pub fn path(self) -> String {
        path::child(self.group(), self.key())
    }

    pub fn of_group(group: &str) -> Option<Self> {
        [Self::Data, Self::Model].into_iter().find(|subject| subject.group() == group)
    }

    pub fn chosen_at(setting: &str) -> Option<Self> {
        [Self::Data, Self::Model].into_iter().find(|subject| subject.path() == setting)
    }

    pub fn choice(self, name: &Value) -> Option<&'static Choice> {
        Kind::Choice(if self == Self::Data { BuiltIn::CHOICES } else { ModelSpec::CHOICES }).chosen(name)
    }

    /// Null for own data.
    pub fn choice_in(self, settings: &Value) -> &Value {
        &settings[self.group()][self.key()]
    }

    pub fn chosen(self, settings: &Value) -> Option<&'static Choice> {
        self.choice(self.choice_in(settings))
    }
}
