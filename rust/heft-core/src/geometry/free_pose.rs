//! Finds somewhere free for a body that a teleport would leave in a wall.

use glam::Vec3;

use super::collider::Collider;
use super::path::Path;
use super::sweep::{SKIN, are_within, free_share, ray_cast};
use crate::math::Pose;

/// Steps of about 10 cm over an arm's length. A sweep back then finds the exact place.
const STEPS_TO_PLAYER: usize = 8;
/// The distances tried in each direction. They grow as squares, to favour near ones.
const RINGS: usize = 6;

/// The pose nearest to `wanted` at which `body` is clear of the obstacles, and in sight of
/// `player` if there is one. `None` if there is no room within `range`.
pub fn find_free_pose<'a>(
    body: &Collider,
    wanted: &Pose,
    player: Option<Vec3>,
    range: f32,
    obstacles: impl Iterator<Item = (&'a Collider, Pose)> + Clone,
) -> Option<Pose> {
    let Some(bounds) = body.bounds() else {
        return Some(*wanted);
    };
    let middle = wanted.transform_point(bounds.center());
    let free_share = |mover: &Collider, path: Path| free_share(mover, &path, obstacles.clone());
    // Sight also rules out the hollow inside of a mesh, where nothing overlaps.
    let in_sight = |point: Vec3, from: Vec3| has_passage(0.0, [from, point], obstacles.clone());
    let is_clear = |shift: &Vec3| {
        let pose = wanted.append_translation(*shift);
        obstacles.clone().all(|(other, at)| {
            !are_within(body, &pose, other, &at, -SKIN / 2.0)
                && !is_pierced(body, &pose, other, &at)
        })
    };

    let to_player = player.map_or(Vec3::ZERO, |player| player - middle);
    let inward = (0..=STEPS_TO_PLAYER).map(|step| to_player * step as f32 / STEPS_TO_PLAYER as f32);
    let directions = [
        Vec3::Y,
        Vec3::X,
        Vec3::NEG_X,
        Vec3::Z,
        Vec3::NEG_Z,
        Vec3::NEG_Y,
    ];
    let around = (1..=RINGS).flat_map(|ring| {
        directions
            .map(|direction| to_player + direction * range * (ring as f32 / RINGS as f32).powi(2))
    });
    let shift = (inward.chain(around).filter(is_clear))
        .find(|shift| player.is_none_or(|player| in_sight(middle + shift, player)))?;
    let back = Path::shift(wanted.append_translation(shift), -shift);
    Some(back.at(free_share(body, back)))
}

/// Whether a ball of `radius` can go straight from one point to another.
pub fn has_passage<'a>(
    radius: f32,
    [from, to]: [Vec3; 2],
    obstacles: impl Iterator<Item = (&'a Collider, Pose)>,
) -> bool {
    let mut ball = Collider::default();
    ball.add_hull([Vec3::ZERO], radius);
    free_share(
        &ball,
        &Path::shift(Pose::from_translation(from), to - from),
        obstacles,
    ) == 1.0
}

/// A one-sided triangle does not overlap a body that is mostly behind it, so look along the body.
fn is_pierced(body: &Collider, pose: &Pose, other: &Collider, at: &Pose) -> bool {
    other.has_meshes()
        && body.spokes().any(|ends| {
            let [a, b] = ends.map(|end| pose.transform_point(end));
            ray_cast(a, b - a, other, at)
                .or_else(|| ray_cast(b, a - b, other, at))
                .is_some()
        })
}
