//! What each kind of setting makes of a value that a game writes to it.

use std::ops::RangeInclusive;

use godot::prelude::*;

use super::{Owner, Setting, Value};
use crate::engine::convert::vec3;
use crate::engine::report;

pub(super) enum Verdict<T> {
    Accepted(T),
    Clamped(T),
    /// Completes the sentence "It must ...".
    Refused(&'static str),
}

pub(super) type Limits = RangeInclusive<f64>;
pub(super) type Check<T> = fn(T, &Limits) -> Verdict<T>;

const UNLIMITED: Limits = f64::MIN..=f64::MAX;

impl Owner {
    pub fn number(self, name: &'static str, default: f64, limits: Limits) -> Setting<f32> {
        self.setting(name, default, limits, |given: f64, limits| {
            let clamped = given.clamp(*limits.start(), *limits.end());
            judge(given, given.is_finite(), clamped)
        })
    }

    pub fn integer(
        self,
        name: &'static str,
        default: i64,
        limits: RangeInclusive<i32>,
    ) -> Setting<i32> {
        let limits = f64::from(*limits.start())..=f64::from(*limits.end());
        self.setting(name, default, limits, |given: i64, limits| {
            let clamped = given.clamp(*limits.start() as i64, *limits.end() as i64);
            judge(given, true, clamped)
        })
    }

    /// Keeps the low 32 bits as Godot's own masks do, so that -1 means every layer.
    pub fn mask(self, name: &'static str, default: u32) -> Setting<u32> {
        self.setting(name, default.into(), UNLIMITED, |given, _| {
            Verdict::Accepted((given as u32).into())
        })
    }

    pub fn flag(self, name: &'static str, default: bool) -> Setting<bool> {
        self.unchecked(name, default)
    }

    pub fn seed(self, name: &'static str, default: i64) -> Setting<i64> {
        self.unchecked(name, default)
    }

    pub fn names(self, name: &'static str) -> Setting<PackedStringArray> {
        self.unchecked(name, PackedStringArray::new())
    }

    pub fn action(self, name: &'static str, default: &str) -> Setting<StringName> {
        self.unchecked(name, StringName::from(default))
    }

    /// The limits hold for each component.
    pub fn vector2(self, name: &'static str, default: Vector2, limits: Limits) -> Setting<Vector2> {
        self.setting(name, default, limits, |given: Vector2, limits| {
            let low = Vector2::splat(*limits.start() as f32);
            let high = Vector2::splat(*limits.end() as f32);
            judge(given, given.is_finite(), given.clamp(low, high))
        })
    }

    /// The limits hold for each component.
    pub fn vector3(self, name: &'static str, default: Vector3, limits: Limits) -> Setting<Vector3> {
        self.setting(name, default, limits, |given: Vector3, limits| {
            let low = Vector3::splat(*limits.start() as f32);
            let high = Vector3::splat(*limits.end() as f32);
            judge(given, given.is_finite(), given.clamp(low, high))
        })
    }

    /// A vector that can always be normalised. It is not stored so, because the inspector
    /// edits one component at a time.
    pub fn axis(self, name: &'static str, default: Vector3) -> Setting<Vector3> {
        self.setting(name, default, UNLIMITED, |given: Vector3, _| {
            if (1e-4..=1e9).contains(&given.length()) {
                Verdict::Accepted(given)
            } else {
                Verdict::Refused("be a finite direction, not zero")
            }
        })
    }

    fn unchecked<T: Value>(self, name: &'static str, default: T::Stored) -> Setting<T> {
        self.setting(name, default, UNLIMITED, |given, _| {
            Verdict::Accepted(given)
        })
    }

    fn setting<T: Value>(
        self,
        name: &'static str,
        value: T::Stored,
        limits: Limits,
        check: Check<T::Stored>,
    ) -> Setting<T> {
        Setting {
            value,
            owner: self,
            name,
            limits,
            check,
        }
    }
}

fn judge<T: PartialEq>(given: T, is_finite: bool, clamped: T) -> Verdict<T> {
    if !is_finite {
        Verdict::Refused("be finite")
    } else if clamped == given {
        Verdict::Accepted(given)
    } else {
        Verdict::Clamped(clamped)
    }
}

/// An argument of a method, unless it is not finite or is longer than `longest`, which is logged.
pub fn check_vector<T: Inherits<Node>>(
    node: &Gd<T>,
    method: &str,
    given: Vector3,
    longest: f32,
) -> Option<glam::Vec3> {
    let is_sound = given.length() <= longest;
    if !is_sound {
        report::warn_about(node.instance_id(), method, || {
            format!(
                "{method} is given {given}, which is not finite or is longer than {longest}. It does nothing."
            )
        });
    }
    is_sound.then(|| vec3(given))
}
