//! Long computations that advance in slices.
//!
//! A browser cannot interrupt WebAssembly, so long work must return by itself. Written as an `async fn`
//! that reports to a [`Meter`], it reads as an ordinary loop and the compiler keeps its place.

use std::cell::Cell;
use std::future::{Future, poll_fn};
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

/// The arithmetic operations in one slice: a few milliseconds.
pub const SLICE: f64 = 2e7;

#[derive(Clone, Default)]
pub struct Meter(Rc<Readings>);

#[derive(Default)]
struct Readings {
    spent: Cell<f64>,
    fraction: Cell<f64>,
    /// The part of the job in hand, and how many parts there are.
    part: Cell<(usize, usize)>,
}

impl Meter {
    /// Records work, and pauses if the slice is used up.
    pub async fn spend(&self, operations: f64) {
        let spent = self.0.spent.get() + operations;
        let mut pause = spent >= SLICE;
        self.0.spent.set(if pause { 0.0 } else { spent });
        poll_fn(|_| if std::mem::take(&mut pause) { Poll::Pending } else { Poll::Ready(()) }).await;
    }

    /// Starts one of several equal parts of the job.
    pub fn cover(&self, part: usize, parts: usize) {
        self.0.part.set((part, parts));
        self.report(0.0);
    }

    /// Says how much of the part in hand is done, from 0 to 1.
    pub fn report(&self, fraction: f64) {
        let (part, parts) = self.0.part.get();
        self.0
            .fraction
            .set(self.0.fraction.get().max((part as f64 + fraction.min(1.0)) / parts.max(1) as f64));
    }
}

/// Runs metered work to its end.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(answer) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return answer;
        }
    }
}

/// Long work, done a few milliseconds at a time. Dropping it cancels it.
pub struct Job<T> {
    work: Pin<Box<dyn Future<Output = T>>>,
    meter: Meter,
    answer: Option<T>,
}

impl<T> Job<T> {
    pub fn new<F: Future<Output = T> + 'static>(work: impl FnOnce(Meter) -> F) -> Self {
        let meter = Meter::default();
        Self { work: Box::pin(work(meter.clone())), meter, answer: None }
    }

    /// Does one slice, and gives the answer once there is one.
    pub fn advance(&mut self) -> Option<&T> {
        if self.answer.is_none()
            && let Poll::Ready(answer) = self.work.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            self.answer = Some(answer);
        }
        self.answer.as_ref()
    }

    pub fn answer(&self) -> Option<&T> {
        self.answer.as_ref()
    }

    /// The operations done in the current slice.
    pub fn spent(&self) -> f64 {
        self.meter.0.spent.get()
    }

    pub fn fraction(&self) -> f64 {
        if self.answer.is_some() { 1.0 } else { self.meter.0.fraction.get() }
    }

    /// The same work, with its answer changed.
    pub fn map<U>(self, change: impl FnOnce(T) -> U + 'static) -> Job<U>
    where
        T: 'static,
    {
        let Self { work, meter, answer } = self;
        let work = async move {
            change(match answer {
                Some(answer) => answer,
                None => work.await,
            })
        };
        Job { work: Box::pin(work), meter, answer: None }
    }

    /// Does all that is left.
    pub fn finish(self) -> T {
        self.answer.unwrap_or_else(|| finish(self.work))
    }
}
