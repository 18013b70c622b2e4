//! What a paddle's blade and shaft touch.

use glam::{Vec2, Vec3};

use crate::dynamics::Body;
use crate::dynamics::BodyId;
use crate::geometry::{Collider, Path, first_touch, nearest};

/// A held paddle is stopped a skin short of a rock, and must still count as touching it.
const MARGIN: f32 = 0.01;
/// A contact lasts until the two are this much further apart, so that a scrape is one hit.
const PARTING: f32 = 0.01;

/// Makes `collider` a plate of `size` with a shaft along +Y.
pub fn paddle_collider(collider: &mut Collider, size: Vec2, shaft_length: f32, shaft_radius: f32) {
    collider.clear();
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
    collider.add_hull(
        corners.map(|at| (Vec2::from(at) * size).extend(0.0)),
        MARGIN,
    );
    if shaft_length > 0.0 {
        collider.add_hull([Vec3::ZERO, Vec3::Y * shaft_length], shaft_radius + MARGIN);
    }
}

/// Something near a paddle, and its motion over the same tick.
pub struct Obstacle<'a> {
    pub id: BodyId,
    pub collider: &'a Collider,
    pub path: Path,
}

#[derive(Clone, Copy, Debug)]
pub struct SurfaceHit {
    pub point: Vec3,
    pub speed: f32,
}

#[derive(Default)]
pub struct PaddleContacts {
    touching: Vec<BodyId>,
    touched: Vec<BodyId>,
    /// With its length in seconds.
    path: Option<(Path, f32)>,
    last_path: Option<(Path, f32)>,
}

impl PaddleContacts {
    pub fn is_touching(&self) -> bool {
        !self.touching.is_empty()
    }

    /// Starts a tick in which the paddle takes `path`. Then [`Self::meet`] each obstacle.
    pub fn begin(&mut self, path: Path, dt: f32) {
        std::mem::swap(&mut self.touching, &mut self.touched);
        self.touching.clear();
        self.last_path = self.path.replace((path, dt));
    }

    /// Returns a hit if a contact begins.
    pub fn meet(&mut self, paddle: &Collider, other: &Obstacle) -> Option<SurfaceHit> {
        let (path, dt) = self.path?;
        let hit = first_touch(paddle, &path, other.collider, &other.path);
        if self.touched.contains(&other.id) {
            let (end, other_end) = (path.at(1.0), other.path.at(1.0));
            if hit.is_some() || nearest(paddle, &end, other.collider, &other_end, PARTING).is_some()
            {
                self.touching.push(other.id);
            }
            return None;
        }
        let gap = hit?.gap;
        self.touching.push(other.id);
        let point = gap.point - gap.normal * gap.distance;
        let approach = |path: &Path, dt: f32| {
            let arm = point - path.start.transform_point(path.center);
            -path.step.at(arm).dot(gap.normal) / dt
        };
        // The tick in which a held paddle lands is cut short, so the one before may be truer.
        let before = self.last_path.map(|(path, dt)| approach(&path, dt));
        let own = approach(&path, dt).max(before.unwrap_or(f32::MIN));
        Some(SurfaceHit {
            point,
            speed: (own - approach(&other.path, dt)).max(0.0),
        })
    }
}

impl<'a> Obstacle<'a> {
    /// A body over this tick, or over the one before if `is_past`.
    pub fn of(body: &'a Body, is_past: bool, dt: f32) -> Self {
        let (center, seconds) = (body.center, if is_past { -dt } else { 0.0 });
        let path = Path {
            start: body.free_velocity.advance(&body.pose, center, seconds),
            center,
            step: body.free_velocity * dt,
        };
        Self {
            id: body.id,
            collider: &body.collider,
            path,
        }
    }
}
