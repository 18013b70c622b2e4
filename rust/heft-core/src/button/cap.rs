/// Depths are shares of the travel.
#[derive(Clone, Copy, Debug, Default)]
pub struct CapSettings {
    pub press_threshold: f32,
    pub release_threshold: f32,
    pub return_time: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Pressed,
    Released,
}

/// Goes down as fast as it is pushed, and comes up at its own pace.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cap {
    depth: f32,
    pressed: bool,
}

impl Cap {
    /// From 0 to 1.
    pub fn depth(&self) -> f32 {
        self.depth
    }

    pub fn is_pressed(&self) -> bool {
        self.pressed
    }

    /// `pushed` is the share of the travel that the deepest presser has reached.
    pub fn step(&mut self, pushed: f32, settings: &CapSettings, dt: f32) -> Option<Edge> {
        let rise = if settings.return_time > 0.0 {
            dt / settings.return_time
        } else {
            1.0
        };
        self.depth = (self.depth - rise).max(pushed).clamp(0.0, 1.0);
        let was_pressed = self.pressed;
        self.pressed = self.depth >= settings.press_threshold
            || (was_pressed && self.depth > settings.release_threshold);
        match (was_pressed, self.pressed) {
            (false, true) => Some(Edge::Pressed),
            (true, false) => Some(Edge::Released),
            _ => None,
        }
    }
}
