//! Where the held swords are, for those who must block them.

use glam::Vec3;
use godot::prelude::*;

use super::{Holding, Kind};
use crate::engine::Movers;

/// A held sword as a global line.
pub struct Blade {
    pub id: InstanceId,
    pub space: Rid,
    pub hilt: Vec3,
    pub tip: Vec3,
}

impl Holding {
    /// As the solved tick will leave them. A blade runs along its first hand's -Z.
    pub fn blades(&self, movers: &Movers, dt: f32) -> impl Iterator<Item = Blade> {
        let holds = self.holds.iter();
        let swords = holds.filter(|hold| matches!(hold.body.kind, Kind::Sword(_)));
        swords.filter_map(move |hold| {
            let body = movers.body(hold.ticket?)?;
            let (bounds, grip) = (body.collider.bounds()?, hold.grasp.offsets()[0]);
            let along = grip.rotation * Vec3::NEG_Z;
            let length = (bounds.center() - grip.translation).dot(along)
                + bounds.half_extents().dot(along.abs());
            let pose = body.end_pose(dt);
            Some(Blade {
                id: hold.id,
                space: hold.space,
                hilt: pose.transform_point(grip.translation),
                tip: pose.transform_point(grip.translation + along * length),
            })
        })
    }
}
