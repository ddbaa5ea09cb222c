//! Products of a binary matrix, given as lists, with several slabs of a packed one.

use super::cpu::{has_avx2, return_with_avx2};
use super::{BLOCK, Block, Lists, Slabs, kernels, threads};

/// How many of so many slabs to give to [`sum`] at once. One stays in the cache, which suits four lanes.
pub fn slabs_at_once(slabs: usize) -> usize {
    if has_avx2() || threads::parts(usize::MAX) > 1 { slabs } else { 1 }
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
    return_with_avx2!(super::avx2::sums::sum(starts, matrix, (lists, first), into));
    for (slab, into) in into.chunks_mut(into.len() / matrix.count).enumerate() {
        kernels::sum_lists(&starts[slab], matrix.slab(slab), lists, first, into);
    }
}

/// Adds `scale` times the sum of each list's rows, from list `first` on, to a row of `width` numbers in `into`.
pub fn add((matrix, scale): (Slabs, f32), lists: (&Lists, usize), into: &mut [f32], width: usize) {
    return_with_avx2!(super::avx2::sums::add((matrix, scale), lists, into, width));
    for slab in 0..matrix.count {
        kernels::add_lists(
            (matrix.slab(slab), scale),
            lists,
            &mut into[BLOCK * slab..],
            (width, width - BLOCK * slab),
        );
    }
}
