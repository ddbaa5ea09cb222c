//! Kernels that read a binary matrix's bits.

use super::Simd;
use crate::math::{BitMatrix, Block, Slabs};

#[inline(always)]
pub fn sum_by_fours<S: Simd>(
    cpu: S,
    starts: &[Block],
    matrix: Slabs,
    (bits, first): (&BitMatrix, usize),
    into: &mut [Block],
) {
    let (count, height) = (into.len() / matrix.count, bits.columns().next_multiple_of(8));
    // Where in a table each four bits point: it is the same in every slab.
    let mut entries: Vec<[[u8; 2]; 8]> = Vec::with_capacity(count * height.div_ceil(64));
    for word in 0..height.div_ceil(64) {
        entries.extend((first..first + count).map(|row| {
            let bytes = bits.row(row)[word].to_le_bytes();
            std::array::from_fn(|byte| {
                [bytes[byte] & 15, 16 + (bytes[byte] >> 4)].map(|it| it + 32 * byte as u8)
            })
        }));
    }
    let mut table = [Block::default(); 256];
    for (slab, into) in into.chunks_mut(count).enumerate() {
        into.fill(starts[slab]);
        let rows = &matrix.slab(slab)[..height];
        for (word, (near, entries)) in rows.chunks(64).zip(entries.chunks(count)).enumerate() {
            fill_table(cpu, near, &mut table);
            let ahead = match rows.get(64 * (word + 1)..) {
                Some([]) | None => matrix.slab((slab + 1) % matrix.count),
                Some(rest) => rest,
            };
            for (row, (sum, entries)) in into.iter_mut().zip(entries).enumerate() {
                ahead.get(row).into_iter().for_each(|block| cpu.prefetch(block));
                // A whole word's loop is unrolled.
                *sum = match near.len() {
                    64 => look_up(cpu, sum, &table, entries),
                    length => look_up(cpu, sum, &table, &entries[..length / 8]),
                };
            }
        }
    }
}

#[inline(always)]
fn fill_table<S: Simd>(cpu: S, rows: &[Block], table: &mut [Block; 256]) {
    for (sums, [a, b, c, d]) in table.as_chunks_mut::<16>().0.iter_mut().zip(rows.as_chunks().0) {
        let (a, b, c, d) = (cpu.load(a), cpu.load(b), cpu.load(c), cpu.load(d));
        for (subset, low) in [cpu.splat(0.0), a, b, cpu.add(a, b)].into_iter().enumerate() {
            sums[subset] = cpu.block(low);
            sums[subset + 4] = cpu.block(cpu.add(low, c));
            sums[subset + 8] = cpu.block(cpu.add(low, d));
            sums[subset + 12] = cpu.block(cpu.add(cpu.add(low, c), d));
        }
    }
}

#[inline(always)]
fn look_up<S: Simd>(cpu: S, sum: &Block, table: &[Block; 256], entries: &[[u8; 2]]) -> Block {
    let mut total = cpu.load(sum);
    for &[low, high] in entries {
        total =
            cpu.add(total, cpu.add(cpu.load(&table[usize::from(low)]), cpu.load(&table[usize::from(high)])));
    }
    cpu.block(total)
}
