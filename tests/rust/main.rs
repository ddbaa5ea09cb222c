//! One binary, so that the library is linked once. Tests marked `wasm_bindgen_test` also run in a browser.

#![allow(clippy::disallowed_methods, reason = "an independent answer may use the platform's mathematics")]

#[cfg(not(target_arch = "wasm32"))]
mod any_input;
mod boltzmann;
#[cfg(not(target_arch = "wasm32"))]
mod captions;
mod checkpoints;
mod continuous;
mod corpus;
mod data_sets;
mod document;
mod draws;
#[cfg(not(target_arch = "wasm32"))]
mod edits;
mod exact;
mod extended;
mod figures;
mod files_arrival;
#[cfg(not(target_arch = "wasm32"))]
mod files_binary;
#[cfg(not(target_arch = "wasm32"))]
mod files_dialects;
mod files_import;
mod files_model;
mod files_readings;
mod files_text;
mod instruments;
mod kernels;
mod layout;
#[cfg(not(target_arch = "wasm32"))]
mod lesson_files;
mod lessons;
mod neural;
mod panels;
mod public;
mod replay;
mod rivals;
mod rules;
mod support;
mod trained;

mod variational;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
