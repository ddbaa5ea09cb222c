//! What a panel is, how it is asked, and how the answers of several runs are joined. It knows no model.

mod instrument;
mod options;
mod overlay;
mod snapshot;

pub use instrument::{Instrument, Panel, Query, Scope};
pub use options::Options;
pub use overlay::overlay;
pub use snapshot::{SAMPLER_IS_SOUND, Snapshot};
