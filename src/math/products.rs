//! Products of a binary matrix, given as lists, with several slabs of a packed one.

use super::cpu::is_wide;
use super::dispatch::return_if_wide;
use super::{BLOCK, BitMatrix, Block, Lists, Slabs, kernels, threads};
use std::ops::Range;

/// So many rows of the result stay in the cache from slab to slab.
const ITEMS_PER_PASS: usize = 32;

/// How many of so many slabs to give to [`sum`] at once. One stays in the cache, which suits four lanes.
pub fn slabs_at_once(slabs: usize) -> usize {
    if is_wide() || threads::parts(usize::MAX) > 1 { slabs } else { 1 }
}

/// Fills `into`, slab after slab, with that slab's start plus the rows of each list from `first` on. Then applies
/// `finish` to all of it, in pieces.
pub fn sum(
    starts: &[Block],
    matrix: Slabs,
    (lists, first): (&Lists, usize),
    into: &mut [Block],
    finish: &(dyn Fn(&mut [Block]) + Sync),
) {
    if into.is_empty() {
        return;
    }
    let count = into.len() / matrix.count;
    let each = matrix.count.div_ceil(threads::parts((BLOCK * into.len()).saturating_mul(lists.bound())));
    threads::for_each(into.chunks_mut(each * count).enumerate(), |(part, into)| {
        let slabs = part * each..part * each + into.len() / count;
        sum_alone(&starts[slabs.clone()], matrix.part(slabs), (lists, first), into);
        finish(into);
    });
}

fn sum_alone(starts: &[Block], matrix: Slabs, (lists, first): (&Lists, usize), into: &mut [Block]) {
    return_if_wide!(sums::sum(starts, matrix, (lists, first), into));
    for (slab, into) in into.chunks_mut(into.len() / matrix.count).enumerate() {
        kernels::sum_lists(&starts[slab], matrix.slab(slab), lists, first, into);
    }
}

/// Adds `scale` times the sum of each list's rows, from list `first` on, to a row of `width` numbers in `into`.
pub fn add((matrix, scale): (Slabs, f32), lists: (&Lists, usize), into: &mut [f32], width: usize) {
    return_if_wide!(sums::add((matrix, scale), lists, into, width));
    for slab in 0..matrix.count {
        kernels::add_lists(
            (matrix.slab(slab), scale),
            lists,
            &mut into[BLOCK * slab..],
            (width, width - BLOCK * slab),
        );
    }
}

/// For each item, adds `scale` times the sum of the rows whose lists hold it to a row of `into`, and times their number
/// to `counts`. One more row of `into` takes all the rows. The ones are given both as bits and as lists, and the
/// matrix's first row goes with the range's first.
pub fn add_by_item(
    (matrix, scale): (Slabs, f32),
    (ones, range): ((&BitMatrix, &Lists), Range<usize>),
    (into, counts): (&mut [f32], &mut [f32]),
    room: (&mut Lists, &mut Vec<Block>),
) {
    if matrix.count == 1 {
        return_if_wide!(sums::scatter((matrix.slab(0), scale), (ones.1, range), (into, counts), room.1));
    }
    let (by_item, width) = (room.0, into.len() / (counts.len() + 1));
    by_item.list_columns(ones.0, range);
    for (group, rows) in into.chunks_mut(ITEMS_PER_PASS * width).enumerate() {
        if width >= 8 * BLOCK {
            kernels::fetch(rows.as_chunks::<BLOCK>().0.iter().map(|line| line[0]));
        }
        add((matrix, scale), (by_item, group * ITEMS_PER_PASS), rows, width);
    }
    for (count, rows) in counts.iter_mut().zip(by_item.iter()) {
        *count += rows.len() as f32 * scale;
    }
}

/// As [`sum`] for the rows of `bits`, by [`kernels::sum_by_fours`].
pub fn sum_by_fours(starts: &[Block], matrix: Slabs, (bits, first): (&BitMatrix, usize), into: &mut [Block]) {
    return_if_wide!(bits::sum_by_fours(starts, matrix, (bits, first), into));
    let mut table = [Block::default(); 256];
    for (slab, into) in into.chunks_mut(into.len() / matrix.count).enumerate() {
        kernels::sum_by_fours(&starts[slab], matrix.slab(slab), (bits, first), &mut table, into);
    }
}
