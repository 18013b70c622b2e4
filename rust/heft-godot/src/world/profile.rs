//! How a body behaves in the hand. Any class becomes grabbable by registering one of these.

use std::cell::Cell;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use heft_core::dynamics::Material;
use heft_core::grip::{BladePart, Coupling, HoldSettings};
use heft_core::math::Pose;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

/// What a blade tells of the hit that it is signalling.
#[derive(Clone, Copy, Default)]
pub struct BladeHit {
    pub impulse: f32,
    pub normal: Vec3,
    pub part: BladePart,
}

/// The signals that a body's impacts cause.
#[derive(Clone)]
pub enum HitReport {
    Silent,
    /// `struck`.
    Plain,
    /// `clashed` against another blade and `struck` otherwise, with the details in this cell.
    Blade(Rc<Cell<BladeHit>>),
}

#[derive(Clone)]
pub struct GrabProfile {
    /// The node that has its signals: the body, or a component.
    pub emitter: InstanceId,
    pub enabled: bool,
    pub show_ghost: bool,
    pub points_only: bool,
    pub hold: HoldSettings,
    /// Where a lone hand holds it if it has no grab point. With none, it is held as it was taken.
    pub handle: Option<Pose>,
    /// Its surface while it is held, unless its node has a physics material.
    pub material: Option<Material>,
    pub is_swept: bool,
    pub hits: HitReport,
}

impl GrabProfile {
    pub fn new(emitter: InstanceId, hold: HoldSettings) -> Self {
        Self {
            emitter,
            enabled: true,
            show_ghost: false,
            points_only: false,
            hold,
            handle: None,
            material: None,
            is_swept: true,
            hits: HitReport::Silent,
        }
    }

    pub fn coupling(&self) -> Coupling {
        self.hold.coupling
    }

    pub fn is_blade(&self) -> bool {
        matches!(self.hits, HitReport::Blade(_))
    }
}
