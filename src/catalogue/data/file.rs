//! Reads the file that `data.file` or `data.hash` names.

use crate::Refusal;
use crate::data::read::{self, ReadingKeys, Table};
use crate::refusal::refuse;

/// The table whose hash is `wanted`. The hash settles every doubt, and the keys may be for the same table in
/// another format, so each reading that is in question is tried.
pub fn with_hash(bytes: &[u8], keys: &ReadingKeys, wanted: &str) -> Result<Table, Refusal> {
    const MAX_READINGS: usize = 12;
    let (mut readings, mut first_fault) = (vec![keys.clone()], None);
    for index in 0..MAX_READINGS {
        let Some(keys) = readings.get(index).cloned() else { break };
        let proposal = read::propose(bytes, &keys);
        let doubts = proposal.iter().flat_map(|proposal| &proposal.doubts);
        let others = doubts.flat_map(|doubt| &doubt.answers[1..]).map(|answer| keys.with(answer));
        for other in others.chain([ReadingKeys::default()]) {
            if !readings.contains(&other) {
                readings.push(other);
            }
        }
        let fault = match proposal.and_then(|proposal| proposal.table) {
            Ok(table) if table.labelled_hash() == wanted => return Ok(table),
            // The hash does not cover the labels, so with them the same link could give two results.
            Ok(mut table) if table.hash() == wanted => {
                table.labels = None;
                return Ok(table);
            }
            Ok(table) => format!("its hash is {}, and data.hash is {wanted}", table.hash()),
            Err(error) => error.to_string(),
        };
        first_fault.get_or_insert(fault);
    }
    refuse!("this is not the data of the experiment: {}", first_fault.unwrap_or_default())
}
