//! The crate's one error.

/// Why an experiment, an edit or a file was refused, in words ready to show.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// Returns a [`Refusal`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Refusal(format!($($message)*))) };
}
pub(crate) use refuse;
