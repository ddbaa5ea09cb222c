//! The one matrix product that the extended RBM needs. Zeros cost nothing, so binary layers stay cheap.

use crate::math::{BLOCK, Block, Packed};

/// The entries of a matrix that are not zero, row by row, each with its column.
pub struct Sparse {
    entries: Vec<(u32, f32)>,
    ends: Vec<usize>,
    are_ones: bool,
}

impl Sparse {
    /// Of the matrix whose entry (i, j) is `values[i * down + j * across]`.
    pub fn new(values: &[f32], (rows, down): (usize, usize), (columns, across): (usize, usize)) -> Self {
        let (mut entries, mut ends, mut end) = (Vec::new(), Vec::with_capacity(rows), 0);
        for row in 0..rows {
            entries.resize(entries.len().max(end + columns), (0, 0.0));
            for column in 0..columns {
                // Writing every entry, and stepping past only some, needs no branch.
                let value = values[row * down + column * across];
                entries[end] = (column as u32, value);
                end += usize::from(value != 0.0);
            }
            ends.push(end);
        }
        let are_ones = entries[..end].iter().all(|entry| entry.1 == 1.0);
        Self { entries, ends, are_ones }
    }

    /// Adds `scale` times this matrix times `other` to the first `width` of every `stride` numbers of `into`.
    /// Each sum runs over the entries in order, which defines its bits.
    pub fn multiply(&self, other: &Packed, scale: f32, into: &mut [f32], (width, stride): (usize, usize)) {
        for slab in 0..width.div_ceil(BLOCK) {
            let (rows, mut start) = (other.slab(slab), 0);
            for (&end, into) in self.ends.iter().zip(into.chunks_mut(stride)) {
                if end > start {
                    let (mut sum, mut entries) = (Block::default(), &self.entries[start..end]);
                    // Bits need no multiplying, which changes no result.
                    if self.are_ones {
                        while let [(first, _), (second, _), rest @ ..] = entries {
                            (sum, entries) = (sum + rows[*first as usize] + rows[*second as usize], rest);
                        }
                    }
                    for &(column, value) in entries {
                        sum = sum + rows[column as usize].scaled(value);
                    }
                    sum.scaled(scale).add_to(&mut into[BLOCK * slab..width]);
                }
                start = end;
            }
        }
    }
}
