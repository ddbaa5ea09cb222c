//! The rules that a run may name, grouped by what they need of a model.

mod cd;
mod describe;
mod exact;
mod expected_cd;
mod fast_pcd;
mod group;
mod pcd;
mod shared;
mod tempering;
mod variational;

pub use describe::{Build, Built, Chains, Context, DescribeRule};
pub(super) use exact::check_enumerable;
pub use shared::MAX_STEPS;

use super::capability::{ENUMERATION, EXACT_GRADIENT};
use crate::setting::{Capabilities, InLabel, Kind, Setting, setting};

group::rules! {
    Sampling(SamplingRule) needs Capabilities::NONE => {
        Cd(cd::Cd),
        Pcd(pcd::Pcd),
        FastPcd(fast_pcd::FastPcd),
        Tempering(tempering::ParallelTempering),
    }
    Enumerating(EnumeratingRule) needs ENUMERATION => {
        ExpectedCd(expected_cd::ExpectedCd),
        Variational(variational::VariationalCd),
    }
    Exact(ExactRule) needs EXACT_GRADIENT => {
        Exact(exact::ExactRule),
    }
}

pub const RULE: Setting =
    setting("rule", "Rule", Kind::Choice(RuleSpec::CHOICES), "Where the gradient's model term comes from.")
        .required("\"cd\"")
        .in_label(InLabel::Omitted);
