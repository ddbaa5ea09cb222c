//! The points on a line or in a plane that are generated on the spot.

use super::describe::DescribeData;
use crate::Refusal;
use crate::catalogue::capability::{LINE, PLANE};
use crate::data::{Dataset, points};
use crate::refusal::refuse;
use crate::setting::{Choice, Kind, choice, integer, real, setting};

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct Clusters {
    centres: Vec<f64>,
    counts: Vec<usize>,
    sd: f64,
}

impl Clusters {
    pub const CHOICE: Choice = choice(
        "clusters",
        "Clusters",
        &[
            setting(
                "centres",
                "Centres",
                Kind::List { item: &real(-1e9, 1e9), min: 1, max: 16 },
                "Where each cluster lies.",
            )
            .default("[-5, 0]"),
            setting(
                "counts",
                "Points",
                Kind::List { item: &integer(0, 10_000), min: 1, max: 16 },
                "How many each has; the last number repeats.",
            )
            .default("[80, 20]"),
            setting("sd", "Spread", real(0.0, 1e9).slider(0.0, 2.0), "Their standard deviation.")
                .default("0.5"),
        ],
    )
    .needs(LINE);
}

impl DescribeData for Clusters {
    fn load(&self, _: Option<&[u8]>) -> Result<Dataset, Refusal> {
        let mut counts = self.counts.clone();
        counts.resize(self.centres.len(), counts[counts.len() - 1]);
        if counts.iter().all(|&count| count == 0) {
            refuse!("data.counts gives no points; at least one cluster must have some");
        }
        Ok(points::clusters(&self.centres, &counts, self.sd))
    }
}

#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub struct Cross {
    count: usize,
}

impl Cross {
    pub const CHOICE: Choice = choice(
        "cross",
        "A cross",
        &[setting("count", "Points", integer(1, 10_000), "Half lie on each line.").default("200")],
    )
    .needs(PLANE);
}

impl DescribeData for Cross {
    fn load(&self, _: Option<&[u8]>) -> Result<Dataset, Refusal> {
        Ok(points::cross(self.count))
    }
}
