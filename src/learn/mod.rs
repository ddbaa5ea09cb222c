//! Learning rules, and the loop that applies them.
//!
//! Every rule estimates one gradient, `data term - model term`. They differ in where the model term's
//! particles come from.

mod batches;
mod centring;
mod contrastive;
mod exact;
mod fast;
mod learner;
mod observer;
mod optimiser;
mod persistent;
mod rule;
mod step;
mod step_count;
mod tempering;
mod variational;

pub use centring::{Centred, Centring};
pub use contrastive::Contrastive;
pub use exact::{ExactGradient, ExpectedContrastive};
pub use fast::FastPersistent;
pub use learner::{Checkpoint, Learner, Plan, Stage};
pub use observer::Observer;
pub use optimiser::{Optimiser, Schedule};
pub use persistent::Persistent;
pub use rule::{AnyRule, Rule};
pub use step::Step;
pub use step_count::StepCount;
pub use tempering::Tempering;
pub use variational::Variational;
