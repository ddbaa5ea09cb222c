//! A model with its parameters, to be asked about rows.

use super::Problem;
use crate::Refusal;
use crate::catalogue::data::DataSpec;
use crate::catalogue::data::own::OwnData;
use crate::catalogue::models::{Answer, Question};
use crate::catalogue::{Spec, Trainable};
use crate::data::read::{self, ReadingKeys};
use crate::data::{Dataset, RealMatrix, RowSet};
use crate::math::{Draws, Job, Purpose};
use crate::measure::scores::argmax;
use crate::refusal::refuse;
use crate::text::{counted, grouped};
use std::rc::Rc;

/// The rows of one question, times the model's units.
const MAX_CELLS: usize = 100_000_000;

type Asked = Job<Result<Answer, Refusal>>;

/// A [`Problem`] of any model, as a trained model needs it.
pub(super) trait Subject {
    fn parts(&self) -> (&Spec, &Dataset);

    fn units(&self) -> usize;

    fn answer(self: Rc<Self>, theta: Rc<[f64]>, question: Question, draws: Draws) -> Asked;
}

impl<M: Trainable> Subject for Problem<M> {
    fn parts(&self) -> (&Spec, &Dataset) {
        (&self.spec, &self.data)
    }

    fn units(&self) -> usize {
        self.model.units()
    }

    fn answer(self: Rc<Self>, theta: Rc<[f64]>, question: Question, draws: Draws) -> Asked {
        Job::new(|meter| async move { M::answer(&self, &theta, &question, draws, &meter).await })
    }
}

/// A model at one moment of a run. [`Run::trained`](super::Run::trained) gives one.
#[derive(Clone)]
pub struct Trained {
    subject: Rc<dyn Subject>,
    theta: Rc<[f64]>,
}

impl Trained {
    pub(super) fn new(subject: Rc<dyn Subject>, theta: Vec<f64>) -> Self {
        Self { subject, theta: theta.into() }
    }

    /// Any draws follow from `seed`, or else from the experiment's.
    pub fn ask(
        &self,
        question: Question,
        seed: Option<u32>,
    ) -> Result<Job<Result<Answer, Refusal>>, Refusal> {
        let (spec, data) = self.subject.parts();
        question.rows().map_or(Ok(()), |rows| self.check(rows))?;
        let count = if let Question::Sample(count) = question {
            count
        } else {
            question.rows().map_or(1, RowSet::count)
        };
        let max = MAX_CELLS / self.subject.units().max(20);
        if !(1..=max).contains(&count) {
            refuse!("this model takes from 1 to {} rows at once, and not {}", grouped(max), grouped(count));
        }
        let names = match question {
            Question::Sample(_) | Question::Fill(_) => {
                (0..data.training.columns()).map(|at| data.name(at)).collect()
            }
            Question::LogZ => vec!["log_z".into()],
            Question::Score(_) => vec!["log_probability".into()],
            Question::Transform(_) => Vec::new(),
            Question::Predict(_) => {
                data.labels.as_ref().map(|labels| labels.classes.clone()).unwrap_or_default()
            }
        };
        let (predicts, draws) = (
            matches!(question, Question::Predict(_)),
            Draws::new(seed.unwrap_or(spec.seed), 0, Purpose::Measure),
        );
        let job = self.subject.clone().answer(self.theta.clone(), question, draws);
        Ok(job.map(move |answer| answer.map(|answer| named(answer, names, count, predicts))))
    }

    pub(super) fn check(&self, rows: &RealMatrix) -> Result<(), Refusal> {
        let (spec, data) = self.subject.parts();
        let (columns, takes_bits) = (data.training.columns(), spec.model.takes_bits());
        if rows.columns != columns || !rows.values.len().is_multiple_of(columns) {
            refuse!("the rows have {}, and the model takes {columns}", counted(rows.columns, "column"));
        }
        let is_bad =
            |&cell: &f32| cell.is_infinite() || takes_bits && cell != 0.0 && cell != 1.0 && !cell.is_nan();
        match rows.values.iter().position(is_bad) {
            Some(at) => refuse!(
                "row {}, column {} is {}, but this model needs {}",
                at / columns + 1,
                at % columns + 1,
                rows.values[at],
                if takes_bits { "0 and 1" } else { "finite numbers" }
            ),
            None => Ok(()),
        }
    }

    /// The experiment's training rows, and then any held-out ones.
    pub fn own_rows(&self) -> RealMatrix {
        all_rows(self.subject.parts().1)
    }

    /// The rows of a file, read and binarised as the experiment's own data is.
    pub fn rows_in(&self, bytes: &[u8]) -> Result<RealMatrix, Refusal> {
        let (spec, data) = self.subject.parts();
        let own = if let DataSpec::Own(own) = &spec.data { (**own).clone() } else { OwnData::default() };
        let read =
            |keys: &ReadingKeys| read::read_with(bytes, keys).map_err(|error| Refusal(error.to_string()));
        // New rows often come without the labels, titles and identifiers of the first file.
        let table = match read(&own.reading) {
            Ok(table) if table.columns == data.training.columns() => table,
            first => read(&ReadingKeys::default()).or(first)?,
        };
        let settings = OwnData {
            binarise: own.binarise,
            full_scale: data.full_scale.map(f64::from),
            ..OwnData::default()
        };
        let as_bits = spec.model.takes_bits() && table.first_grey().is_none();
        Ok(all_rows(&settings.dataset(&table, spec.seed, as_bits)?))
    }
}

fn all_rows(data: &Dataset) -> RealMatrix {
    let parts = [&data.training].into_iter().chain(&data.test);
    let values = parts.flat_map(|rows| (0..rows.count()).flat_map(|row| rows.values(row))).collect();
    RealMatrix { columns: data.training.columns(), values }
}

/// Without `names`, the columns are hidden units.
fn named(mut answer: Answer, mut names: Vec<String>, rows: usize, predicts: bool) -> Answer {
    if names.is_empty() {
        names = (1..=answer.values.len() / rows).map(|unit| format!("hidden_{unit}")).collect();
    } else if predicts {
        let class =
            |shares: &[f64]| if shares[0].is_nan() { String::new() } else { names[argmax(shares)].clone() };
        answer.classes = answer.values.chunks(names.len()).map(class).collect();
    }
    Answer { columns: names, ..answer }
}
