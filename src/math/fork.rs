//! Spreads parts over the current pool, whose threads then wait awake for more.
//!
//! An update forks several times a millisecond. Rayon's threads would sleep in between, and be slow to wake. These give
//! way to any other thread while they wait, and the caller does the parts that nobody takes, so busy cores cost little.

use rayon::Yield;
use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_micros(500);

thread_local! {
    /// It is the thread that forks, or it is already waiting.
    static IS_AWAKE: Cell<bool> = const { Cell::new(false) };
}

pub fn for_each<T: Send>(parts: impl Iterator<Item = T>, work: &(impl Fn(T) + Sync)) {
    IS_AWAKE.set(true);
    // Each part holds a copy until it ends, even by a panic.
    let unfinished = Arc::new(());
    rayon::in_place_scope(|scope| {
        for part in parts {
            let copy = unfinished.clone();
            scope.spawn(move |_| {
                work(part);
                if !IS_AWAKE.get() {
                    rayon::spawn(wait_for_more);
                }
                drop(copy);
            });
        }
        wait_while(|| Arc::strong_count(&unfinished) > 1, rayon::yield_local);
    });
}

fn wait_for_more() {
    if !IS_AWAKE.replace(true) {
        wait_while(|| true, rayon::yield_now);
        IS_AWAKE.set(false);
    }
}

/// Does whatever `take_job` finds meanwhile, and gives up once it has found nothing for some time.
fn wait_while(goes_on: impl Fn() -> bool, take_job: fn() -> Option<Yield>) {
    let mut last_job = Instant::now();
    while goes_on() && last_job.elapsed() < PATIENCE {
        match take_job() {
            Some(Yield::Executed) => last_job = Instant::now(),
            _ => std::thread::yield_now(),
        }
    }
}
