//! Binary states, as lists of the units that are on.

use super::bits::{BitMatrix, POSITIONS};
use super::dispatch::return_if_wide;
use std::ops::Range;
use wide::u16x8;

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
        self.spans.resize(bits.rows(), (0, 0));
        self.bound = self.fill_by_rows(bits);
    }

    /// Returns a bound on the items.
    fn fill_by_rows(&mut self, bits: &BitMatrix) -> usize {
        return_if_wide!(bits::list_rows(bits, &mut self.items, &mut self.spans));
        // Each byte writes eight items, of which the next overwrites those to spare.
        self.make_room(bits.words.iter().map(|word| word.count_ones() as usize).sum::<usize>() + 8);
        let bytes = bits.columns().div_ceil(8).max(1);
        let (items, mut end, mut last_bytes) = (&mut self.items[..], 0, 0);
        for (span, row) in self.spans.iter_mut().zip(bits.words.chunks_exact(bits.stride.max(1))) {
            let (start, mut first_column) = (end, u16x8::ZERO);
            let row = &bytemuck::cast_slice::<_, u8>(row)[..bytes];
            for &byte in row {
                let columns = POSITIONS[usize::from(byte)] + first_column;
                if let Some(room) = items.get_mut(end..).and_then(<[u16]>::first_chunk_mut) {
                    *room = columns.to_array();
                }
                end += byte.count_ones() as usize;
                first_column += const { u16x8::from_array([8; 8]) };
            }
            last_bytes |= row[bytes - 1];
            *span = (start as u32, end as u32);
        }
        8 * bytes - last_bytes.leading_zeros() as usize
    }

    /// Becomes one list for each column: which of `rows` hold it, counted from the first of them. One more
    /// list follows with all of them, as for a column that is always on.
    #[inline(never)]
    pub fn list_columns(&mut self, by_row: &Self, rows: Range<usize>, columns: usize) {
        let count = rows.len();
        assert!(by_row.bound <= columns);
        self.make_room((columns + 1) * count);
        self.bound = count;
        self.spans.clear();
        self.spans.extend((0..=columns).map(|column| ((column * count) as u32, (column * count) as u32)));
        let (items, spans) = (&mut self.items[..], &mut self.spans[..]);
        for (position, list) in by_row.starting_at(rows.start).take(count).enumerate() {
            for &column in list {
                let end = &mut spans[usize::from(column)].1;
                items[*end as usize] = position as u16;
                *end += 1;
            }
            items[columns * count + position] = position as u16;
        }
        self.spans[columns].1 += count as u32;
    }

    fn make_room(&mut self, items: usize) {
        if self.items.len() < items {
            self.items.resize(items, 0);
        }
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
