//! Binary states, as bits and as lists of the units that are on.

use super::cpu::on_widest;
use std::ops::Range;
use wide::u16x8;

#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct BitMatrix {
    rows: usize,
    columns: usize,
    stride: usize,
    /// Bits past the last column are 0.
    words: Vec<u64>,
}

impl BitMatrix {
    pub fn from_fn(rows: usize, columns: usize, mut is_on: impl FnMut(usize, usize) -> bool) -> Self {
        let mut matrix = Self::default();
        matrix.clear(rows, columns);
        for row in 0..rows {
            for column in 0..columns {
                matrix.words[row * matrix.stride + column / 64] |=
                    u64::from(is_on(row, column)) << (column % 64);
            }
        }
        matrix
    }

    /// Takes this shape with every bit off, keeping the allocation.
    pub fn clear(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns, self.stride) = (rows, columns, columns.div_ceil(64));
        self.words.clear();
        self.words.resize(rows * self.stride, 0);
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    #[inline]
    pub fn get(&self, row: usize, column: usize) -> bool {
        self.row(row)[column / 64] >> (column % 64) & 1 == 1
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride..][..self.stride]
    }

    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * self.stride..][..self.stride]
    }

    /// Sets the sixteen columns from `16 * block`. Those past the last column are dropped.
    pub fn set_block(&mut self, row: usize, block: usize, bits: u16) {
        let (inside, _, quarters) = self.quarters_mut(row, block);
        quarters[0] = bits & inside;
    }

    /// The sixteen columns from `16 * block`, for rows from `first` on: which of them are inside the matrix,
    /// the distance from one row's to the next, and all that follows the first row's.
    #[inline(always)]
    pub(super) fn quarters_mut(&mut self, first: usize, block: usize) -> (u16, usize, &mut [u16]) {
        let inside = u16::MAX >> (16 - (self.columns - 16 * block).min(16));
        let stride = 4 * self.stride;
        (inside, stride, &mut bytemuck::cast_slice_mut(&mut self.words)[first * stride + block..])
    }

    /// The columns that are on, ascending.
    pub fn ones(&self, row: usize) -> impl Iterator<Item = usize> + '_ {
        self.row(row).iter().enumerate().flat_map(|(index, &word)| {
            let remaining = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            remaining
                .take_while(|&word| word != 0)
                .map(move |word| 64 * index + word.trailing_zeros() as usize)
        })
    }

    /// Becomes the chosen rows of `source`.
    pub fn gather(&mut self, source: &Self, rows: &[u32]) {
        (self.rows, self.columns, self.stride) = (rows.len(), source.columns, source.stride);
        self.words.clear();
        match source.stride {
            // A call to copy one word would cost more than a small model's whole sweep of that row.
            1 => self.words.extend(rows.iter().map(|&row| source.words[row as usize])),
            _ => rows.iter().for_each(|&row| self.words.extend_from_slice(source.row(row as usize))),
        }
    }

    pub fn column_means(&self) -> Vec<f64> {
        let mut counts = vec![0.0; self.columns];
        (0..self.rows).flat_map(|row| self.ones(row)).for_each(|column| counts[column] += 1.0);
        counts.iter().map(|count| count / self.rows as f64).collect()
    }

    /// Each different row's first index and its count, in order of appearance.
    pub fn distinct_rows(&self) -> Vec<(usize, usize)> {
        let mut order: Vec<usize> = (0..self.rows).collect();
        order.sort_unstable_by_key(|&row| (self.row(row), row));
        let groups = order.chunk_by(|&a, &b| self.row(a) == self.row(b));
        let mut distinct: Vec<_> = groups.map(|group| (group[0], group.len())).collect();
        distinct.sort_unstable();
        distinct
    }
}

const _: () = assert!(cfg!(target_endian = "little"), "words are read as bytes, lowest first");

/// For each byte, the positions of its bits that are on. Listing by this table needs no branch on the bits.
static POSITIONS: [u16x8; 256] = {
    let (mut table, mut byte) = ([u16x8::ZERO; 256], 0);
    while byte < 256 {
        let (mut positions, mut rest, mut count) = ([0; 8], byte as u8, 0);
        while rest != 0 {
            (positions[count], rest, count) = (rest.trailing_zeros() as u16, rest & (rest - 1), count + 1);
        }
        table[byte] = u16x8::from_array(positions);
        byte += 1;
    }
    table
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
        // The oldest x86-64 has no instruction that counts bits.
        on_widest(
            #[inline(always)]
            || self.fill_by_rows(bits),
        );
    }

    #[inline(always)]
    fn fill_by_rows(&mut self, bits: &BitMatrix) {
        // Each byte writes eight items, of which the next overwrites those to spare.
        self.make_room(bits.words.iter().map(|word| word.count_ones() as usize).sum::<usize>() + 8);
        let bytes = bits.columns.div_ceil(8).max(1);
        let (items, mut end, mut last_bytes) = (&mut self.items[..], 0, 0);
        self.spans.resize(bits.rows, (0, 0));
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
        self.bound = 8 * bytes - last_bytes.leading_zeros() as usize;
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
