//! The one matrix product that the extended RBM needs. Bits need no multiplying, so binary layers stay cheap.

use crate::math::{BLOCK, BitMatrix, Block, Lists, Packed, dense, products};

/// So many rows of the result stay in the cache from slab to slab.
const ROWS_PER_PASS: usize = 64;

/// A matrix whose rows start `stride` numbers apart.
#[derive(Clone, Copy)]
pub struct Strided<'a> {
    pub values: &'a [f32],
    pub rows: usize,
    pub columns: usize,
    pub stride: usize,
}

/// Where a product is added: to the first `width` of every `stride` numbers.
pub struct Target<'a> {
    pub values: &'a mut [f32],
    pub width: usize,
    pub stride: usize,
}

impl<'a> Target<'a> {
    pub fn whole(values: &'a mut [f32], width: usize) -> Self {
        Self { values, width, stride: width }
    }
}

/// Each sum runs over the entries in order, which defines its bits. Skipping a 0 changes none of them.
impl Strided<'_> {
    /// Adds this matrix times `other`.
    pub fn multiply(self, other: &Packed, into: Target) {
        match self.bits(&into) {
            Some(bits) => {
                let mut by_row = Lists::default();
                by_row.list_rows(&bits);
                add_rows(&by_row, (other, 1.0), into);
            }
            None => {
                let rows = self.values.chunks(self.stride).take(self.rows).map(|row| &row[..self.columns]);
                add_dense((&rows.collect::<Vec<_>>().concat(), self.columns), (other, 1.0), into);
            }
        }
    }

    /// Adds `scale` times this matrix's transpose times `other`.
    pub fn multiply_transposed(self, other: &Packed, scale: f32, into: Target) {
        match self.bits(&into) {
            Some(bits) => {
                let mut by_column = Lists::default();
                by_column.list_columns(&bits, 0..self.rows);
                add_rows(&by_column, (other, scale), into);
            }
            None => {
                let mut turned = Vec::with_capacity(self.rows * self.columns);
                for column in 0..self.columns {
                    turned.extend((0..self.rows).map(|row| self.values[row * self.stride + column]));
                }
                add_dense((&turned, self.rows), (other, scale), into);
            }
        }
    }

    /// `None` unless it is all 0 and 1, and the kernels for lists can take the product.
    fn bits(self, into: &Target) -> Option<BitMatrix> {
        if into.width != into.stride || self.rows.max(self.columns) > usize::from(u16::MAX) {
            return None;
        }
        let mut bits = BitMatrix::default();
        bits.clear(self.rows, self.columns);
        for (row, values) in self.values.chunks(self.stride).take(self.rows).enumerate() {
            for (block, values) in values[..self.columns].chunks(BLOCK).enumerate() {
                bits.set_block(row, block, Block::from_slice(values).as_bits()?);
            }
        }
        Some(bits)
    }
}

fn add_rows(lists: &Lists, (other, scale): (&Packed, f32), Target { values, width, .. }: Target) {
    let slabs = other.starting_at(0).part(0..width.div_ceil(BLOCK));
    for (pass, rows) in values.chunks_mut(ROWS_PER_PASS * width).enumerate() {
        products::add((slabs, scale), (lists, pass * ROWS_PER_PASS), rows, width);
    }
}

fn add_dense((factors, columns): (&[f32], usize), (other, scale): (&Packed, f32), into: Target) {
    if factors.is_empty() {
        return;
    }
    let mut sums = vec![Block::default(); factors.len() / columns];
    for slab in 0..into.width.div_ceil(BLOCK) {
        dense::multiply(factors, &[], &other.slab(slab)[..columns], &mut sums);
        for (sum, row) in sums.iter().zip(into.values.chunks_mut(into.stride)) {
            sum.scaled(scale).add_to(&mut row[BLOCK * slab..into.width]);
        }
    }
}
