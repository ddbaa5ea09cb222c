//! The kernels' matrix layout.

use super::{BLOCK, Block};
use wide::f32x4;

/// Fills `blocks` from the front of every `stride` numbers, and from no more than `width` of them.
#[inline(never)]
fn fill(blocks: &mut [Block], numbers: &[f32], stride: usize, width: usize) {
    for (row, block) in blocks.iter_mut().enumerate() {
        let numbers = &numbers[row * stride..];
        *block = match numbers.first_chunk::<BLOCK>() {
            Some(full) if width >= BLOCK => Block::from_slice(full),
            _ => Block::from_slice(&numbers[..width]),
        };
    }
}

/// Transposes sixteen rows, given in fours.
fn turn(rows: &[[Block; 4]], into: &mut [Block]) {
    let Some(into) = into.as_chunks_mut::<4>().0.first_chunk_mut::<4>() else { return };
    let [first, second, third, fourth] = into;
    for (down, rows) in (0..4).zip(rows) {
        turn_four(rows, 0, first, down);
        turn_four(rows, 1, second, down);
        turn_four(rows, 2, third, down);
        turn_four(rows, 3, fourth, down);
    }
}

#[inline(always)]
fn turn_four([a, b, c, d]: &[Block; 4], across: usize, into: &mut [Block; 4], down: usize) {
    [into[0].0[down], into[1].0[down], into[2].0[down], into[3].0[down]] =
        f32x4::transpose([a.0[across], b.0[across], c.0[across], d.0[across]]);
}

/// Packs one slab of up to sixteen rows, and turns it while it is still in the cache.
#[inline(always)]
fn pack_tile((numbers, columns): (&[f32], usize), slab: usize, blocks: &mut [Block], turned: &mut [Block]) {
    fill(blocks, &numbers[slab * BLOCK..], columns, columns - slab * BLOCK);
    if blocks.len() == BLOCK {
        turn(blocks.as_chunks().0, turned);
    } else {
        let mut padded = [Block::default(); BLOCK];
        padded[..blocks.len()].copy_from_slice(blocks);
        turn(padded.as_chunks().0, turned);
    }
}

/// Some slabs of a [`Packed`], from some row on.
#[derive(Clone, Copy)]
pub struct Slabs<'a> {
    blocks: &'a [Block],
    stride: usize,
    pub count: usize,
}

impl<'a> Slabs<'a> {
    #[inline(always)]
    pub fn slab(self, slab: usize) -> &'a [Block] {
        let blocks = &self.blocks[slab * self.stride..];
        &blocks[..self.stride.min(blocks.len())]
    }

    #[must_use]
    pub fn part(self, slabs: std::ops::Range<usize>) -> Self {
        Self { blocks: &self.blocks[slabs.start * self.stride..], count: slabs.len(), ..self }
    }
}

/// Some rows of a [`Packed`], and the same columns of its transpose.
pub struct Band<'a> {
    slabs: Vec<&'a mut [Block]>,
    turned: &'a mut [Block],
}

impl Band<'_> {
    /// Replaces its rows from `first`, a multiple of sixteen, by `numbers`.
    pub fn pack(&mut self, first: usize, numbers: &[f32], columns: usize) {
        let height = self.slabs.len() * BLOCK;
        for (row, numbers) in (first..).step_by(BLOCK).zip(numbers.chunks(BLOCK * columns)) {
            let tiles = self.turned[row / BLOCK * height..].chunks_exact_mut(BLOCK);
            for (slab, (blocks, tile)) in self.slabs.iter_mut().zip(tiles).enumerate() {
                pack_tile((numbers, columns), slab, &mut blocks[row..][..numbers.len() / columns], tile);
            }
        }
    }
}

/// A matrix cut into slabs of sixteen columns, each stored contiguously so that it stays in the cache.
#[derive(Clone, Debug, Default)]
pub struct Packed {
    rows: usize,
    slabs: usize,
    blocks: Vec<Block>,
}

impl Packed {
    /// Takes this shape, with whatever numbers the allocation held.
    pub fn reshape(&mut self, rows: usize, columns: usize) {
        (self.rows, self.slabs) = (rows, columns.div_ceil(BLOCK));
        if self.blocks.len() != self.rows * self.slabs {
            self.blocks.resize(self.rows * self.slabs, Block::default());
        }
    }

    /// Becomes the matrix that `numbers` holds row by row.
    pub fn pack(&mut self, numbers: &[f32], columns: usize) {
        self.reshape(numbers.len() / columns, columns);
        for slab in 0..self.slabs {
            fill(self.slab_mut(slab), &numbers[slab * BLOCK..], columns, columns - slab * BLOCK);
        }
    }

    /// Packs `numbers`, and makes `turned` their transpose, with zeros as padding.
    pub fn pack_with_transpose(&mut self, numbers: &[f32], columns: usize, turned: &mut Self) {
        self.reshape(numbers.len() / columns, columns);
        turned.reshape(self.slabs * BLOCK, self.rows);
        for (band, numbers) in numbers.chunks(BLOCK * columns).enumerate() {
            let count = numbers.len() / columns;
            let tiles = turned.slab_mut(band).chunks_exact_mut(BLOCK);
            for (slab, (blocks, tile)) in self.blocks.chunks_exact_mut(self.rows).zip(tiles).enumerate() {
                pack_tile((numbers, columns), slab, &mut blocks[band * BLOCK..][..count], tile);
            }
        }
    }

    /// Cuts a matrix and its transpose into bands of so many rows, a multiple of sixteen.
    pub fn bands<'a>(&'a mut self, turned: &'a mut Self, rows: usize) -> Vec<Band<'a>> {
        let turned = turned.blocks.chunks_mut(rows * self.slabs);
        let mut bands: Vec<_> = turned.map(|turned| Band { slabs: Vec::new(), turned }).collect();
        for slab in self.blocks.chunks_mut(self.rows) {
            bands.iter_mut().zip(slab.chunks_mut(rows)).for_each(|(band, blocks)| band.slabs.push(blocks));
        }
        bands
    }

    /// As `clone_from`, keeping the allocation.
    pub fn copy_from(&mut self, other: &Self) {
        (self.rows, self.slabs) = (other.rows, other.slabs);
        self.blocks.clone_from(&other.blocks);
    }

    pub fn starting_at(&self, row: usize) -> Slabs<'_> {
        Slabs { blocks: &self.blocks[row..], stride: self.rows, count: self.slabs }
    }

    /// Slab after slab.
    pub fn blocks_mut(&mut self) -> &mut [Block] {
        &mut self.blocks
    }

    pub fn slabs(&self) -> usize {
        self.slabs
    }

    #[inline(always)]
    pub fn slab(&self, slab: usize) -> &[Block] {
        &self.blocks[slab * self.rows..][..self.rows]
    }

    #[inline(always)]
    pub fn slab_mut(&mut self, slab: usize) -> &mut [Block] {
        &mut self.blocks[slab * self.rows..][..self.rows]
    }

    pub fn get(&self, row: usize, column: usize) -> f32 {
        self.slab(column / BLOCK)[row].to_array()[column % BLOCK]
    }

    /// The blocks of a matrix of one row.
    pub fn as_row(&self) -> &[Block] {
        &self.blocks
    }
}
