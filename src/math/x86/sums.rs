//! Products with a binary matrix, which is given as lists of the entries that are 1.

use super::panel::{Panel, add_scaled, for_panels, load, store};
use super::{Simd, dense};
use crate::math::{BLOCK, Block, Lists, Slabs};
use std::ops::Range;

/// From this share of ones, and this many slabs, multiplying everything is quicker than following the lists.
const MIN_DENSITY: f64 = 0.6;
const MIN_DENSE_SLABS: usize = 8;

/// So many rows of a panel stay in the first cache while every list takes its share of them.
const TILE: usize = 96;
/// Below this share of ones a list has too few in a tile to pay for the visit, and many rows are never read.
const MAX_SPARSE_DENSITY: f64 = 0.25;
const SPARSE_TILE: usize = 256;
const MIN_LISTS_TILED: usize = 16;

fn density(lists: &Lists, range: Range<usize>) -> f64 {
    let ones: usize = lists.starting_at(range.start).take(range.len()).map(<[u16]>::len).sum();
    ones as f64 / (range.len().next_multiple_of(dense::TOGETHER) * lists.bound()) as f64
}

fn is_dense(matrix: Slabs, lists: &Lists, range: Range<usize>) -> bool {
    matrix.count >= MIN_DENSE_SLABS && density(lists, range) > MIN_DENSITY
}

#[inline(always)]
#[allow(unsafe_code)]
pub fn sum<S: Simd>(
    cpu: S,
    starts: &[Block],
    matrix: Slabs,
    (lists, first): (&Lists, usize),
    into: &mut [Block],
) {
    let count = into.len() / matrix.count;
    let range = first..first + count;
    if matrix.count == 1 {
        return sum_one_slab(cpu, &starts[0], matrix, (lists, first), into);
    }
    if is_dense(matrix, lists, range.clone()) {
        return dense::product(
            cpu,
            (starts, matrix),
            (lists, range),
            #[inline(always)]
            |slab, list, sum| into[slab * count + list - first] = cpu.block(sum),
        );
    }
    if count >= MIN_LISTS_TILED && lists.bound() > TILE {
        return sum_by_tiles(cpu, starts, matrix, (lists, range), into);
    }
    for_panels!(matrix.count, |slab, N| {
        let (panel, start) = (Panel::<N>::new(matrix, slab, lists), load(cpu, &starts[slab..], 1));
        for (list, rows) in lists.starting_at(first).take(count).enumerate() {
            // SAFETY: the rows are one of the panel's lists.
            store(cpu, unsafe { panel.add(cpu, start, rows) }, &mut into[slab * count + list..], count);
        }
    });
}

/// Tile after tile, the part of each list that lies in it.
fn cut(lists: &Lists, range: Range<usize>, height: usize) -> Vec<&[u16]> {
    let mut rests: Vec<&[u16]> = lists.starting_at(range.start).take(range.len()).collect();
    let mut parts = Vec::with_capacity(rests.len() * lists.bound().div_ceil(height));
    for top in (0..lists.bound()).step_by(height) {
        for rest in &mut rests {
            let (part, later) = rest.split_at(rest.partition_point(|&row| usize::from(row) < top + height));
            parts.push(part);
            *rest = later;
        }
    }
    parts
}

#[inline(always)]
#[allow(unsafe_code)]
fn sum_by_tiles<S: Simd>(
    cpu: S,
    starts: &[Block],
    matrix: Slabs,
    (lists, range): (&Lists, Range<usize>),
    into: &mut [Block],
) {
    let height = if density(lists, range.clone()) < MAX_SPARSE_DENSITY { SPARSE_TILE } else { TILE };
    let (count, parts) = (range.len(), cut(lists, range, height));
    let fetched = height.div_ceil(count);
    for_panels!(matrix.count, |slab, N| {
        let (panel, start) = (Panel::<N>::new(matrix, slab, lists), load(cpu, &starts[slab..], 1));
        for (tile, parts) in parts.chunks(count).enumerate() {
            let top = (tile + 1) * height;
            let (next_slab, top) = if top < lists.bound() { (slab, top) } else { (slab + N, 0) };
            let mut next: [&[Block]; N] = [&[]; N];
            for (rows, slab) in next.iter_mut().zip(next_slab..matrix.count) {
                *rows = &matrix.slab(slab)[top..lists.bound().min(top + height)];
            }
            for (list, rows) in parts.iter().enumerate() {
                // The next tile arrives a little at a time, during the sums.
                for row in list * fetched..(list + 1) * fetched {
                    next.iter().filter_map(|rows| rows.get(row)).for_each(|block| cpu.prefetch(block));
                }
                let sums = &mut into[slab * count + list..];
                let so_far = if tile == 0 { start } else { load(cpu, sums, count) };
                // SAFETY: the rows are part of one of the panel's lists.
                store(cpu, unsafe { panel.add(cpu, so_far, rows) }, sums, count);
            }
        }
    });
}

/// One slab's additions would wait for each other, so two lists go side by side.
#[inline(always)]
#[allow(unsafe_code)]
fn sum_one_slab<S: Simd>(
    cpu: S,
    start: &Block,
    matrix: Slabs,
    (lists, first): (&Lists, usize),
    into: &mut [Block],
) {
    let (panel, start) = (Panel::<1>::new(matrix, 0, lists), [cpu.load(start)]);
    for (list, into) in (first..).step_by(2).zip(into.chunks_mut(2)) {
        let last = into.len() - 1;
        let (above, below) = (lists.get(list), lists.get(list + last));
        let (mut upper, mut lower, shared) = (start, start, above.len().min(below.len()));
        // SAFETY: all the rows are from the panel's lists.
        unsafe {
            for (&above, &below) in above.iter().zip(below) {
                (upper, lower) = (panel.add(cpu, upper, &[above]), panel.add(cpu, lower, &[below]));
            }
            store(cpu, panel.add(cpu, upper, &above[shared..]), into, 0);
            store(cpu, panel.add(cpu, lower, &below[shared..]), &mut into[last..], 0);
        }
    }
}

#[inline(always)]
#[allow(unsafe_code)]
pub fn add<S: Simd>(
    cpu: S,
    (matrix, scale): (Slabs, f32),
    (lists, first): (&Lists, usize),
    into: &mut [f32],
    width: usize,
) {
    let range = first..first + into.len() / width;
    if is_dense(matrix, lists, range.clone()) {
        return dense::product(
            cpu,
            (&[], matrix),
            (lists, range),
            #[inline(always)]
            |slab, list, sum| {
                add_scaled(cpu, [sum], scale, &mut into[(list - first) * width..][BLOCK * slab..width]);
            },
        );
    }
    for_panels!(matrix.count, |slab, N| {
        let panel = Panel::<N>::new(matrix, slab, lists);
        for (numbers, rows) in into.chunks_mut(width).zip(lists.starting_at(first)) {
            if !rows.is_empty() {
                // SAFETY: the rows are one of the panel's lists.
                let sums = unsafe { panel.add(cpu, [cpu.splat(0.0); N], rows) };
                add_scaled(cpu, sums, scale, &mut numbers[BLOCK * slab..]);
            }
        }
    });
}

/// [`crate::math::products::add_by_item`] for one slab, whose lists of rows would be too short to pay for their
/// visits: each row goes to its items' running sums.
#[inline(always)]
pub fn scatter<S: Simd>(
    cpu: S,
    (rows, scale): (&[Block], f32),
    (lists, range): (&Lists, Range<usize>),
    (into, counts): (&mut [f32], &mut [f32]),
    sums: &mut Vec<Block>,
) {
    let (items, width) = (counts.len(), into.len() / (counts.len() + 1));
    let (mut tallies, mut total) = (vec![0_u32; items], cpu.splat(0.0));
    sums.clear();
    sums.resize(items, Block::default());
    for (row, list) in rows.iter().zip(lists.starting_at(range.start).take(range.len())) {
        let (row, sums) = (cpu.load(row), &mut sums[..items]);
        total = cpu.add(total, row);
        for item in list.iter().map(|&item| usize::from(item)) {
            tallies[item] += 1;
            sums[item] = cpu.block(cpu.add(cpu.load(&sums[item]), row));
        }
    }
    sums.push(cpu.block(total));
    for (numbers, sum) in into.chunks_exact_mut(width).zip(sums) {
        add_scaled(cpu, [cpu.load(sum)], scale, numbers);
    }
    for (count, tally) in counts.iter_mut().zip(tallies) {
        *count += tally as f32 * scale;
    }
}
