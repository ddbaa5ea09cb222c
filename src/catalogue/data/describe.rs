//! What each built-in data set says about itself.

use crate::Refusal;
use crate::data::Dataset;

pub trait DescribeData {
    /// `bytes` are those of its file, if it has one.
    fn load(&self, bytes: Option<&[u8]>) -> Result<Dataset, Refusal>;

    /// Whether it ships as a file, which the caller must fetch.
    fn is_bundled(&self) -> bool {
        false
    }
}
