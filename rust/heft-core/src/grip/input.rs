use crate::tracking::Trigger;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GripInput {
    Grab,
    Release,
}

/// Turns a controller's grip into orders to grab and to let go.
#[derive(Default)]
pub struct GripSwitch {
    trigger: Trigger,
    pending: Option<GripInput>,
}

impl GripSwitch {
    /// One that `toggles` lets go on the next press, and not when the grip opens.
    pub fn read(&mut self, level: Option<f32>, toggles: bool, is_holding: bool) {
        self.pending = match (self.trigger.edge(level), toggles) {
            (Some(true), true) if is_holding => Some(GripInput::Release),
            (Some(true), _) => Some(GripInput::Grab),
            (Some(false), false) => Some(GripInput::Release),
            _ => self.pending,
        };
    }

    pub fn is_closed(&self) -> bool {
        self.trigger.is_down()
    }

    /// For a hand that has closed further, as from a pinch to a fist.
    pub fn grab_again(&mut self) {
        self.pending = Some(GripInput::Grab);
    }

    /// Takes the next reading as no edge, so that a grip that has opened meanwhile lets go of nothing.
    pub fn ignore_until_pressed(&mut self) {
        *self = Self::default();
    }

    /// The order that has not been acted on. A grab is kept back unless `with_grabs`.
    pub fn take(&mut self, with_grabs: bool) -> Option<GripInput> {
        (self.pending).take_if(|input| with_grabs || *input == GripInput::Release)
    }
}
