//! What a learning rule is.

use super::Step;
use crate::model::{Diverged, Model};
use std::any::Any;

pub trait Rule<M: Model> {
    /// What the rule keeps between updates, such as its chains. It outlives a change of settings.
    type Memory: Clone + Default + 'static;

    /// Adds the rule's estimate of the gradient of the mean log-likelihood to `gradient`, which is zero.
    fn gradient(
        &self,
        step: &mut Step<M>,
        memory: &mut Self::Memory,
        gradient: &mut [f32],
    ) -> Result<(), Diverged>;

    /// The cost of one step of the chains, in sweeps of a full batch.
    fn sweeps_per_step(&self, batch: usize) -> f64;
}

/// Any rule's memory.
trait Memory: Any {
    fn duplicate(&self) -> Box<dyn Memory>;
}

impl<T: Clone + 'static> Memory for T {
    fn duplicate(&self) -> Box<dyn Memory> {
        Box::new(self.clone())
    }
}

/// What the last update's rule kept, under that rule's name.
#[derive(Default)]
pub struct AnyMemory(Option<(&'static str, Box<dyn Memory>)>);

impl Clone for AnyMemory {
    fn clone(&self) -> Self {
        Self(self.0.as_ref().map(|(owner, memory)| (*owner, Memory::duplicate(&**memory))))
    }
}

impl AnyMemory {
    /// A rule of another name starts afresh, even if it keeps the same type.
    fn of<T: Clone + Default + 'static>(&mut self, rule: &'static str) -> &mut T {
        self.0.take_if(|(owner, memory)| *owner != rule || !(&**memory as &dyn Any).is::<T>());
        let (_, memory) = self.0.get_or_insert_with(|| (rule, Box::new(T::default())));
        (&mut **memory as &mut dyn Any)
            .downcast_mut()
            .expect("a memory of another type has just been dropped")
    }
}

/// A [`Rule`] with its type of memory hidden, so that a run can change rule.
pub trait AnyRule<M: Model> {
    fn estimate(
        &self,
        name: &'static str,
        step: &mut Step<M>,
        memory: &mut AnyMemory,
        gradient: &mut [f32],
    ) -> Result<(), Diverged>;

    fn step_sweeps(&self, batch: usize) -> f64;
}

impl<M: Model, R: Rule<M>> AnyRule<M> for R {
    fn estimate(
        &self,
        name: &'static str,
        step: &mut Step<M>,
        memory: &mut AnyMemory,
        gradient: &mut [f32],
    ) -> Result<(), Diverged> {
        self.gradient(step, memory.of(name), gradient)
    }

    fn step_sweeps(&self, batch: usize) -> f64 {
        self.sweeps_per_step(batch)
    }
}
