/// Apart, so that a finger resting half-way does not chatter.
const PRESS_LEVEL: f32 = 0.6;
const RELEASE_LEVEL: f32 = 0.4;

/// Turns an analogue input into presses and releases.
#[derive(Default)]
pub struct Trigger {
    /// `None` before the first reading, which is no edge whatever it is.
    down: Option<bool>,
}

impl Trigger {
    /// `Some(true)` on a press, and `Some(false)` on a release. Without a level, nothing changes.
    pub fn edge(&mut self, level: Option<f32>) -> Option<bool> {
        let down = level?
            > if self.down == Some(true) {
                RELEASE_LEVEL
            } else {
                PRESS_LEVEL
            };
        (self.down.replace(down)? != down).then_some(down)
    }
}
