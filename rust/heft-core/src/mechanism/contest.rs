//! Friction, a detent and hands each want a rate, and have a bounded impulse to get it. They are
//! settled exactly: iterating would let a weak one beat a strong one on a light knob.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wish {
    pub rate: f32,
    pub impulse: f32,
}

pub(super) struct Contest<const COUNT: usize> {
    pub inertia: f32,
    /// The rate if nothing wished otherwise.
    pub free_rate: f32,
    pub wishes: [Wish; COUNT],
}

impl<const COUNT: usize> Contest<COUNT> {
    pub fn outcome(&self) -> f32 {
        let mut wishes = self.wishes;
        wishes.sort_unstable_by(|a, b| a.rate.total_cmp(&b.rate));
        let rate_above = |passed: usize| {
            let sum = |wishes: &[Wish]| wishes.iter().map(|wish| wish.impulse).sum::<f32>();
            self.free_rate + (sum(&wishes[passed..]) - sum(&wishes[..passed])) / self.inertia
        };
        (0..COUNT).rev().fold(rate_above(COUNT), |rate, index| {
            rate.max(wishes[index].rate).min(rate_above(index))
        })
    }

    /// The least and most impulse with which the wishes would answer a push away from `rate`.
    pub fn reserve(&self, rate: f32) -> [f32; 2] {
        let spent = self.inertia * (rate - self.free_rate);
        let [mut least, mut most] = [-spent; 2];
        for wish in &self.wishes {
            least += if wish.rate > rate {
                wish.impulse
            } else {
                -wish.impulse
            };
            most += if wish.rate < rate {
                -wish.impulse
            } else {
                wish.impulse
            };
        }
        [least.min(0.0), most.max(0.0)]
    }
}
