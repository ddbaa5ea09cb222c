//! A lesson's file: its text, experiments, tries, question and goal.

use super::path::items;
use super::{Document, Edit, Goal, View, packed};
use crate::Refusal;
use crate::refusal::refuse;
use crate::text::{clipped, either, grouped};
use serde::Deserialize;
use serde_json::Value;

/// Of one text. Laying out a longer one could hold up the reader's page.
const MAX_CHARACTERS: usize = 20_000;
const MAX_ITEMS: usize = 24;

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Number,
    Object,
    List,
}

/// A key, what it holds, and whether it must be given.
type Key = (&'static str, Shape, bool);

const LESSON: &[Key] = &[
    ("title", Shape::Text, false),
    ("chapter", Shape::Text, false),
    ("order", Shape::Number, false),
    ("text", Shape::Text, false),
    ("experiments", Shape::List, true),
    ("tries", Shape::List, false),
    ("question", Shape::Text, false),
    ("answer", Shape::Text, false),
    ("goal", Shape::Object, false),
    ("references", Shape::List, false),
];
const EXPERIMENT: &[Key] =
    &[("name", Shape::Text, false), ("experiment", Shape::Object, true), ("view", Shape::Object, false)];
const TRY: &[Key] =
    &[("label", Shape::Text, true), ("effect", Shape::Text, false), ("edits", Shape::List, true)];

/// A lesson that has passed every check that needs no data.
#[derive(Clone, Debug)]
pub struct Lesson {
    file: Value,
    experiments: Vec<(Document, View)>,
    goal: Option<Goal>,
}

impl Lesson {
    /// Reads a lesson's JSON, or its packed form.
    pub fn read(text: &str) -> Result<Self, Refusal> {
        if text.starts_with(packed::PREFIX) {
            let damaged = || Refusal("the lesson in this link is damaged".into());
            return Self::from_json(packed::unpack(text).ok_or_else(damaged)?);
        }
        if !packed::fits(text.as_bytes()) {
            refuse!("the lesson is larger than 16 MB; put large data in a file and name it in data.file");
        }
        let file = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        Self::from_json(file.map_err(|error| Refusal(format!("the lesson is not valid JSON: {error}")))?)
    }

    /// Whether this JSON is meant as a lesson, and not as an experiment.
    pub(super) fn is_meant(json: &Value) -> bool {
        json.get("runs").is_none()
            && ["experiments", "text", "tries"].iter().any(|key| json.get(key).is_some())
    }

    pub fn from_json(mut file: Value) -> Result<Self, Refusal> {
        check_keys(&mut file, "", LESSON)?;
        for (list, keys) in [("experiments", EXPERIMENT), ("tries", TRY)] {
            let entries = file.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
            for (index, entry) in entries.enumerate() {
                check_keys(entry, &format!("{list}[{index}]."), keys)?;
            }
        }
        for (index, attempt) in items(&file["tries"]).iter().enumerate() {
            if let Err(error) = Vec::<Edit>::deserialize(&attempt["edits"]) {
                refuse!("the lesson's tries[{index}].edits cannot be read: {}", clipped(&error.to_string()));
            }
        }
        for (index, reference) in items(&file["references"]).iter().enumerate() {
            check_shape(reference, &format!("references[{index}]"), Shape::Text)?;
        }
        let mut experiments = Vec::new();
        for (index, entry) in items(&file["experiments"]).iter().enumerate() {
            let within = |refusal| Refusal(format!("in the lesson's experiments[{index}], {refusal}"));
            let view =
                entry.get("view").map_or(Ok(View::default()), |view| View::from_json(&view.to_string()));
            experiments.push((
                Document::from_json(entry["experiment"].clone()).map_err(within)?,
                view.map_err(within)?,
            ));
        }
        let Some((first, view)) = experiments.first() else {
            refuse!("the lesson needs at least one experiment")
        };
        let controls = view.controls.as_deref().unwrap_or_default();
        let goal = file.get("goal").map(|goal| Goal::read(goal, first, controls)).transpose()?;
        Ok(Self { file, experiments, goal })
    }

    /// As it was written, without keys that were null.
    pub fn file(&self) -> &Value {
        &self.file
    }

    /// The whole lesson, as a view's `lesson` carries it.
    pub fn packed(&self) -> String {
        packed::pack(&self.file)
    }

    /// Each with its own view, which names no lesson unless its author did.
    pub fn experiments(&self) -> &[(Document, View)] {
        &self.experiments
    }

    /// One of its experiments, with a view that carries the lesson.
    pub fn open(&self, index: usize) -> Result<(Document, View), Refusal> {
        let Some((document, view)) = self.experiments.get(index) else {
            refuse!("the lesson has no experiment {}; its last is {}", index + 1, self.experiments.len());
        };
        Ok((document.clone(), View { lesson: Some(self.packed()), ..view.clone() }))
    }

    /// Its goal, and the experiment that the goal is on.
    pub fn goal(&self) -> Option<(&Goal, &Document)> {
        self.goal.as_ref().map(|goal| (goal, &self.experiments[0].0))
    }
}

fn check_keys(object: &mut Value, path: &str, known: &[Key]) -> Result<(), Refusal> {
    let names = || either(known.iter().map(|key| key.0));
    let Some(given) = object.as_object_mut() else {
        let what = path.strip_suffix('.').map_or("a lesson".into(), |path| format!("the lesson's {path}"));
        refuse!("{what} must be an object, with keys such as {}", names());
    };
    given.retain(|_, value| !value.is_null());
    if let Some(key) = given.keys().find(|given| known.iter().all(|key| key.0 != *given)) {
        refuse!("the lesson's {path}{} is not known; the keys there are {}", clipped(key), names());
    }
    for &(key, shape, is_required) in known {
        match given.get(key) {
            // A try may change any number of settings.
            Some(Value::Array(_)) if key == "edits" => {}
            Some(value) => check_shape(value, &format!("{path}{key}"), shape)?,
            None if is_required => refuse!("the lesson needs {path}{key}"),
            None => {}
        }
    }
    Ok(())
}

fn check_shape(value: &Value, path: &str, shape: Shape) -> Result<(), Refusal> {
    let wanted = match (shape, value) {
        (Shape::Text, Value::String(text)) if text.chars().count() <= MAX_CHARACTERS => return Ok(()),
        (Shape::List, Value::Array(items)) if items.len() <= MAX_ITEMS => return Ok(()),
        (Shape::Number, Value::Number(_)) | (Shape::Object, Value::Object(_)) => return Ok(()),
        (Shape::Text, _) => format!("text, of at most {} characters", grouped(MAX_CHARACTERS)),
        (Shape::List, _) => format!("a list, of at most {MAX_ITEMS} items"),
        (Shape::Number, _) => "a number".into(),
        (Shape::Object, _) => "an object".into(),
    };
    refuse!("the lesson's {path} must be {wanted}")
}
