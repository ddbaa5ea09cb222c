//! Binary states, as lists of the units that are on.

use super::BitMatrix;
use std::ops::Range;
use wide::u16x8;

/// For each byte, the positions of its bits that are on, and their number. Listing by this table needs no branch on
/// the bits, and no instruction that the oldest x86-64 lacks.
static ONES: ([u16x8; 256], [u8; 256]) = {
    let (mut table, mut counts, mut byte) = ([u16x8::ZERO; 256], [0; 256], 0);
    while byte < 256 {
        let (mut positions, mut rest, mut count) = ([0; 8], byte as u8, 0);
        while rest != 0 {
            (positions[count], rest, count) = (rest.trailing_zeros() as u16, rest & (rest - 1), count + 1);
        }
        (table[byte], counts[byte]) = (u16x8::from_array(positions), count as u8);
        byte += 1;
    }
    (table, counts)
};

/// Ascending lists of indices, in one allocation.
#[derive(Clone, Debug, Default)]
pub struct Lists {
    items: Vec<u16>,
    spans: Vec<(u32, u32)>,
    /// Above every listed item. The kernels index without checks on the strength of this.
    bound: usize,
}

impl Lists {
    /// Becomes one list for each row: the columns that are on.
    pub fn list_rows(&mut self, bits: &BitMatrix) {
        self.spans.clear();
        self.spans.resize(bits.rows(), (0, 0));
        let bytes = bits.columns().div_ceil(8).max(1);
        let (mut end, mut last_bytes) = (0, 0);
        for (span, row) in self.spans.iter_mut().zip(bits.words.chunks_exact(bits.stride.max(1))) {
            // Each byte writes eight items, of which the next overwrites those to spare.
            if self.items.len() < end + 8 * bytes {
                self.items.resize(end + 8 * bytes, 0);
            }
            let (items, start, mut first_column) = (&mut self.items[..], end, u16x8::ZERO);
            let row = &bytemuck::cast_slice::<_, u8>(row)[..bytes];
            for &byte in row {
                let columns = ONES.0[usize::from(byte)] + first_column;
                if let Some(room) = items.get_mut(end..).and_then(<[u16]>::first_chunk_mut) {
                    *room = columns.to_array();
                }
                end += usize::from(ONES.1[usize::from(byte)]);
                first_column += const { u16x8::from_array([8; 8]) };
            }
            last_bytes |= row[bytes - 1];
            *span = (start as u32, end as u32);
        }
        self.bound = 8 * bytes - last_bytes.leading_zeros() as usize;
    }

    /// Becomes one list for each column: which of `rows` hold it, counted from the first of them. One more
    /// list follows with all of them, as for a column that is always on.
    pub fn list_columns(&mut self, bits: &BitMatrix, rows: Range<usize>) {
        self.list_rows(&bits.transposed(rows));
    }

    #[inline(always)]
    pub(super) fn bound(&self) -> usize {
        self.bound
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[u16] {
        let (start, end) = self.spans[index];
        &self.items[start as usize..end as usize]
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u16]> {
        self.starting_at(0)
    }

    #[inline(always)]
    pub(super) fn starting_at(&self, first: usize) -> impl ExactSizeIterator<Item = &[u16]> {
        let items = &self.items[..];
        self.spans[first..].iter().map(
            #[inline(always)]
            move |&(start, end)| &items[start as usize..end as usize],
        )
    }
}
