/// Apart from the level of a release, so that a finger resting half-way does not chatter.
const PRESS_LEVEL: f32 = 0.6;
/// As far below the middle as a press is above it.
const RELEASE_LEVEL: f32 = 0.4;

/// A Schmitt trigger, which turns an analogue input into presses and releases.
#[derive(Default)]
pub struct Trigger {
    /// `None` before the first reading, which is no edge whatever it is.
    down: Option<bool>,
}

impl Trigger {
    pub fn is_down(&self) -> bool {
        self.down == Some(true)
    }

    /// `Some(true)` on a press, and `Some(false)` on a release. Without a level, nothing changes.
    pub fn edge(&mut self, level: Option<f32>) -> Option<bool> {
        let threshold = if self.down == Some(true) {
            RELEASE_LEVEL
        } else {
            PRESS_LEVEL
        };
        let down = level? > threshold;
        (self.down.replace(down)? != down).then_some(down)
    }
}
