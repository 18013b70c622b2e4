//! Bodies of water, and which of them a point belongs to.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

/// The water above or below one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub height: f32,
    pub current: Vec3,
    pub density: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    /// With no waves.
    pub surface: Surface,
    to_local: Affine3A,
    half_size: Vec2,
}

impl Pool {
    /// A side of `size` that is zero is endless. `None` if `place` is flat or not finite.
    pub fn new(place: Affine3A, size: Vec2, current: Vec3, density: f32) -> Option<Self> {
        (place.is_finite() && place.matrix3.determinant().is_normal()).then(|| Self {
            surface: Surface {
                height: place.translation.y,
                current,
                density,
            },
            to_local: place.inverse(),
            half_size: Vec2::select(size.cmpgt(Vec2::ZERO), size / 2.0, Vec2::INFINITY),
        })
    }

    /// Whether `point` is over or under it.
    pub fn covers(&self, point: Vec3) -> bool {
        let local = self
            .to_local
            .transform_point3(point.with_y(self.surface.height));
        local.xz().abs().cmple(self.half_size).all()
    }
}

/// Of the pools that cover `point`, the one whose surface is nearest.
pub fn nearest_pool<'a, Key>(
    pools: impl Iterator<Item = (Key, &'a Pool)>,
    point: Vec3,
) -> Option<(Key, &'a Pool)> {
    let distance = |pool: &Pool| (pool.surface.height - point.y).abs();
    pools
        .filter(|(_, pool)| pool.covers(point))
        .min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)))
}
