//! The bodies around a player, and what each means to them.

use glam::Vec3;

use super::body::PlayerSettings;
use crate::dynamics::Body;
use crate::geometry::{Collider, Hit, Path, ray_cast, sweep};
use crate::math::{Pose, Velocity};

/// A loose thing of at most this share of the player's mass is kicked: 10 kg, for 70.
const LIGHT_SHARE: f32 = 1.0 / 7.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Solidity {
    /// Light, and lower than a step. It is kicked aside, and never blocks.
    Clutter,
    /// Light but tall. It is kicked, and blocks where it cannot give way.
    Bulky,
    /// It blocks, and shares its momentum with a player whom it hits.
    Heavy,
    /// Jointed to the level, as a door is. It blocks, and never pushes.
    Anchored,
    /// It blocks, and pushes if it moves.
    Wall,
}

impl Solidity {
    /// `mass` is that of the body and all that is joined to it.
    pub fn of_loose(body: &Body, mass: f32, settings: &PlayerSettings) -> Self {
        let height = body
            .collider
            .bounds()
            .map_or(0.0, |bounds| bounds.transform_by(&body.pose).extents().y);
        match (
            mass > LIGHT_SHARE * settings.mass,
            height > settings.step_height,
        ) {
            (true, _) => Self::Heavy,
            (false, true) => Self::Bulky,
            (false, false) => Self::Clutter,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TerrainSurface {
    pub solidity: Solidity,
    /// The velocity that it gives what stands on it without moving itself, as a conveyor does.
    pub belt: Velocity,
}

/// Each body is where it is shown in this tick.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub bodies: &'a [Body],
    pub surfaces: &'a [TerrainSurface],
}

impl<'a> Terrain<'a> {
    pub(super) fn iter(self) -> impl Iterator<Item = (usize, &'a Body, Solidity)> {
        let both = self.bodies.iter().zip(self.surfaces).enumerate();
        both.map(|(index, (body, surface))| (index, body, surface.solidity))
    }

    /// The first of the `wanted` bodies that a shape hits on a straight path.
    pub(super) fn cast(
        self,
        shape: &Collider,
        from: Vec3,
        motion: Vec3,
        wanted: impl Fn(usize, Solidity) -> bool,
    ) -> Option<(usize, Hit)> {
        let path = Path::shift(Pose::from_translation(from), motion);
        let hits = self
            .iter()
            .filter(|(index, _, solidity)| wanted(*index, *solidity))
            .filter_map(|(index, body, _)| {
                Some((
                    index,
                    sweep(shape, &path, &body.collider, &Path::still(body.pose))?,
                ))
            });
        hits.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction))
    }

    /// The first point on a line that is in a body of at least the solidity `least`.
    pub(super) fn ray(self, from: Vec3, to: Vec3, least: Solidity) -> Option<Vec3> {
        let solid = self.iter().filter(|(.., solidity)| *solidity >= least);
        let hits =
            solid.filter_map(|(_, body, _)| ray_cast(from, to - from, &body.collider, &body.pose));
        hits.map(|hit| hit.fraction)
            .reduce(f32::min)
            .map(|fraction| from.lerp(to, fraction))
    }
}
