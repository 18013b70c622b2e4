//! Notices arrivals at limits and detents, once each however a hand trembles there.

use super::state::MechanismSettings;

/// A script can set a value that is a million notches away.
const MAX_NOTCHES: i64 = 32;
/// The share of the spacing within which it is at a notch.
const AT_NOTCH: f64 = 0.01;
/// Beyond this share it has left the notch, which is more than a hand trembles.
const OFF_NOTCH: f64 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub struct Arrivals {
    /// True for the upper one.
    pub limit: Option<bool>,
    last_notch: i64,
    notch_count: i64,
    direction: i64,
}

impl Arrivals {
    /// In the order that they were passed.
    pub fn notches(self) -> impl Iterator<Item = i64> {
        (0..self.notch_count)
            .rev()
            .map(move |back| self.last_notch - back * self.direction)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ArrivalDetector {
    value: f64,
    limit: Option<bool>,
    notch: Option<i64>,
}

impl ArrivalDetector {
    /// Whatever it starts at, it has not arrived at.
    pub fn new(settings: &MechanismSettings, value: f64) -> Self {
        let mut detector = Self {
            value,
            ..Self::default()
        };
        detector.pass(settings, value);
        detector
    }

    pub fn pass(&mut self, settings: &MechanismSettings, value: f64) -> Arrivals {
        let mut arrivals = self.pass_notches(settings.detent_spacing, value);
        arrivals.limit = self.pass_limits(settings, value);
        self.value = value;
        arrivals
    }

    fn pass_limits(&mut self, settings: &MechanismSettings, value: f64) -> Option<bool> {
        let [lower, upper] = settings.limits?;
        let away = |is_upper: bool| {
            if is_upper {
                upper - value
            } else {
                value - lower
            }
        };
        let leeway = settings.guide.tremor().min((upper - lower) / 4.0);
        self.limit = self.limit.filter(|is_upper| away(*is_upper) <= leeway);
        if self.limit.is_some() {
            return None;
        }
        // A hand that stops at the limit, or a spring that rests there, never quite gets to it.
        self.limit = [false, true]
            .into_iter()
            .find(|is_upper| away(*is_upper) <= leeway / 50.0);
        self.limit
    }

    fn pass_notches(&mut self, spacing: f64, value: f64) -> Arrivals {
        if spacing <= 0.0 {
            return Arrivals::default();
        }
        let direction = if value < self.value { -1 } else { 1 };
        let along = |value: f64| (value / spacing * direction as f64).clamp(-1e15, 1e15);
        let mut first = (along(self.value) - AT_NOTCH).ceil() as i64;
        let last = (along(value) + AT_NOTCH).floor() as i64;
        if self.notch == Some(first * direction) {
            first += 1;
        }
        if first <= last {
            self.notch = Some(last * direction);
        }
        self.notch = self
            .notch
            .filter(|notch| (value / spacing - *notch as f64).abs() < OFF_NOTCH);
        Arrivals {
            limit: None,
            last_notch: last * direction,
            notch_count: (last - first + 1).clamp(0, MAX_NOTCHES),
            direction,
        }
    }
}
