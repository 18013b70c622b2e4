use super::jump::JumpThreshold;
use crate::math::{Aabb, BoundingVolume, Pose};

/// Where ticks and frames differ, a moving thing is still in up to this many samples in a row.
const MAX_GAP: u32 = 3;

/// The last two poses of a thing that is read in some of a run of numbered samples.
#[derive(Default)]
pub struct PoseHistory {
    pub now: Pose,
    before: Pose,
    read_at: u64,
    /// The length of its last move, which explains a long next one.
    last_move: f32,
    pub jumped: bool,
    /// How many readings in a row have found it still.
    pub still_for: u32,
}

impl PoseHistory {
    pub fn new(pose: Pose) -> Self {
        Self {
            now: pose,
            before: pose,
            ..Self::default()
        }
    }

    pub fn is_read(&self, sample: u64) -> bool {
        self.read_at == sample
    }

    pub fn has_moved(&self, sample: u64) -> bool {
        self.is_read(sample) && self.still_for == 0
    }

    pub fn has_jumped(&self, sample: u64) -> bool {
        self.is_read(sample) && self.jumped
    }

    /// Where its move in this sample began.
    pub fn before(&self, sample: u64) -> Pose {
        if self.is_read(sample) {
            self.before
        } else {
            self.now
        }
    }

    /// Whether the two kept their places relative to each other in this sample, but for rounding.
    pub fn moved_with(&self, other: &Self, sample: u64) -> bool {
        let (before, now) = (
            other.before(sample).inv_mul(&self.before(sample)),
            other.now.inv_mul(&self.now),
        );
        let rounding = 1e-6 * (1.0 + self.now.translation.length() / 2.0);
        before.translation.abs_diff_eq(now.translation, rounding)
            && before.rotation.abs_diff_eq(now.rotation, 1e-6)
    }

    /// Holds the local box `bounds` all along its move in this sample.
    pub fn swept(&self, bounds: &Aabb, sample: u64) -> Aabb {
        let (before, now) = (self.before(sample), self.now);
        // The sagitta of the turn, `r·(1 - cos(θ/2))`.
        let reach = bounds.maxs.max(-bounds.mins).length();
        let bulge = reach * (1.0 - before.rotation.dot(now.rotation).abs()).max(0.0);
        let ends = bounds
            .transform_by(&before)
            .merged(&bounds.transform_by(&now));
        ends.loosened(bulge)
    }

    /// `travel` is how far its velocity can have taken it, if that is known.
    pub fn record(&mut self, pose: Pose, threshold: JumpThreshold, travel: f32, sample: u64) {
        let length = self.now.translation.distance(pose.translation);
        // Twice, since two ticks may fall between two samples.
        self.jumped = threshold.is_exceeded_by(length, 2.0 * (travel + self.last_move));
        self.still_for = if pose == self.now {
            self.still_for.saturating_add(1)
        } else {
            0
        };
        if self.still_for == 0 || self.still_for > MAX_GAP {
            self.last_move = length;
        }
        (self.before, self.now, self.read_at) = (self.now, pose, sample);
    }
}
