//! Panels turn runs into figures. The page draws whichever the model offers, and knows none by name.

mod about;
mod binary;
mod boltzmann;
mod common;
mod continuous;
mod extended;
mod faults;
mod framework;
mod inspection;
mod offer;
mod picture;
mod rbm;
mod traces;

pub use about::About;
pub use faults::{IDS, faults, unknown_names};
pub use framework::{Panel, Query, Scope, overlay};
pub use inspection::Inspection;
pub use offer::{ask_data, ask_run, ask_traces, panels};
pub use picture::{Format, Picture, chosen_panel, picture};
