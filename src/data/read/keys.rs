//! What a user can say about a file, and the questions that ask them to.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::ReadError;
use super::words::{counted, quoted};

/// The keys of an experiment's `data` that say how its file is read. Each is proposed when absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(default)]
pub struct ReadingKeys {
    /// One character, or a separator's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip_last: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignore: Option<Vec<ColumnKey>>,
    /// Column 0 means that there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<ColumnKey>,
    /// The name of an array in a `.npz` file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub array: Option<String>,
}

impl ReadingKeys {
    pub const NAMES: [&str; 8] =
        ["separator", "decimal", "skip", "skip_last", "header", "ignore", "label", "array"];

    #[must_use]
    pub fn with(&self, answer: &Answer) -> Self {
        let (given, answer) = (self.clone(), answer.keys.clone());
        Self {
            separator: answer.separator.or(given.separator),
            decimal: answer.decimal.or(given.decimal),
            skip: answer.skip.or(given.skip),
            skip_last: answer.skip_last.or(given.skip_last),
            header: answer.header.or(given.header),
            ignore: answer.ignore.or(given.ignore),
            label: answer.label.or(given.label),
            array: answer.array.or(given.array),
        }
    }

    /// The indices of the columns in `ignore`. `names` has an entry for each column.
    pub(super) fn ignored(&self, names: &[Vec<String>]) -> Result<Option<Vec<usize>>, ReadError> {
        let indices = |keys: &Vec<ColumnKey>| keys.iter().map(|key| key.index("ignore", names)).collect();
        self.ignore.as_ref().map(indices).transpose()
    }

    /// The index of the column in `label`, which is `Some(None)` if there is said to be none.
    pub(super) fn labelled(&self, names: &[Vec<String>]) -> Result<Option<Option<usize>>, ReadError> {
        match &self.label {
            None => Ok(None),
            Some(ColumnKey::Number(0)) => Ok(Some(None)),
            Some(key) => Ok(Some(Some(key.index("label", names)?))),
        }
    }
}

/// A column, by its number from 1 or by its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum ColumnKey {
    Number(usize),
    Name(String),
}

impl ColumnKey {
    fn index(&self, key: &str, names: &[Vec<String>]) -> Result<usize, ReadError> {
        let refuse = |cause: String| Err(ReadError::Unsupported(format!("data.{key} names {cause}")));
        let name = match self {
            Self::Number(number) if (1..=names.len()).contains(number) => return Ok(number - 1),
            Self::Number(number) => {
                let width = counted(names.len(), "column");
                return refuse(format!("column {number}, but the table has {width}, counted from 1"));
            }
            Self::Name(name) => name.trim(),
        };
        let matching = |is_same: fn(&str, &str) -> bool| -> Vec<usize> {
            (0..names.len()).filter(|&i| names[i].iter().any(|own| is_same(own, name))).collect()
        };
        match (&matching(|a, b| a == b)[..], &matching(str::eq_ignore_ascii_case)[..]) {
            (&[index], _) | (_, &[index]) => Ok(index),
            (_, []) => {
                let known: Vec<_> =
                    names.iter().filter_map(|own| own.last()).take(12).map(|own| quoted(own)).collect();
                let known =
                    if known.is_empty() { "no header; give its number".into() } else { known.join(", ") };
                refuse(format!("the column {}, but the table has {known}", quoted(name)))
            }
            _ => refuse(format!("the column {}, but several have that name; give its number", quoted(name))),
        }
    }
}

/// A point on which the file can be read in more than one way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Doubt {
    pub cause: String,
    /// The first is the reading that was taken.
    pub answers: Vec<Answer>,
    /// Whether the file is refused until it is answered. If not, the first answer is the likelier one.
    pub required: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Answer {
    /// Completes "to …": "read it as data".
    pub action: String,
    pub keys: ReadingKeys,
}

impl Answer {
    pub(super) fn new(action: &str, set: impl FnOnce(&mut ReadingKeys)) -> Self {
        let mut keys = ReadingKeys::default();
        set(&mut keys);
        Self { action: action.into(), keys }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Ok(Value::Object(keys)) = serde_json::to_value(&self.keys) else { return Err(fmt::Error) };
        let settings: Vec<_> = keys.iter().map(|(key, value)| format!("data.{key} to {value}")).collect();
        write!(f, "to {}, set {}", self.action, settings.join(" and "))
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.cause)?;
        let taken = usize::from(!self.required);
        self.answers[..taken]
            .iter()
            .try_for_each(|answer| write!(f, ". The choice was to {}", answer.action))?;
        self.answers[taken..].iter().try_for_each(|answer| write!(f, "; {answer}"))
    }
}
