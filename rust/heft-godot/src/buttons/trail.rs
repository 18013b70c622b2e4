use heft_core::math::Pose;

use super::Moment;

/// The last two global poses read from a button or a presser.
#[derive(Default)]
pub(super) struct Trail {
    pub now: Pose,
    before: Pose,
    read_at: u64,
    /// The length of its last move, which explains a long next one.
    pace: f32,
    pub jumped: bool,
    /// How many readings in a row have found it still.
    pub still_for: u32,
}

impl Trail {
    pub fn new(pose: Pose) -> Self {
        Self {
            now: pose,
            before: pose,
            ..Self::default()
        }
    }

    pub fn is_read(&self, moment: Moment) -> bool {
        self.read_at == moment.number
    }

    pub fn has_moved(&self, moment: Moment) -> bool {
        self.is_read(moment) && self.still_for == 0
    }

    pub fn has_jumped(&self, moment: Moment) -> bool {
        self.is_read(moment) && self.jumped
    }

    pub fn before(&self, moment: Moment) -> Pose {
        if self.is_read(moment) {
            self.before
        } else {
            self.now
        }
    }

    /// A move that is `leap` longer than its pace explains is a jump.
    pub fn record(&mut self, pose: Pose, leap: f32, moment: Moment) {
        let length = self.now.translation.distance(pose.translation);
        self.jumped = length > leap + 2.0 * self.pace;
        self.still_for = if pose == self.now {
            self.still_for.saturating_add(1)
        } else {
            0
        };
        // Where ticks and frames differ, a moving thing is still in some readings.
        if self.still_for == 0 || self.still_for > 3 {
            self.pace = length;
        }
        (self.before, self.now, self.read_at) = (self.now, pose, moment.number);
    }
}
