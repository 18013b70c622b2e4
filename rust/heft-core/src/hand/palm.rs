//! Where a thing lies in an open hand. All is in the grip's space, in which the fingers point along
//! -Y, the thumb is towards -Z, and a right palm faces -X.

use glam::{Quat, Vec3};

use crate::geometry::{Collider, Path, are_within, nearest_to_point, sweep};
use crate::math::{Aabb, Pose};

/// For a right hand: the middle of the grasp on the palm's skin, and the box that the flat hand fills.
const GRASP: Vec3 = Vec3::new(0.02, -0.018, -0.003);
const FLAT_HAND: [Vec3; 2] = [
    Vec3::new(0.021, -0.135, -0.12),
    Vec3::new(0.047, 0.06, 0.06),
];
/// A thing is taken by a point this far inside it, so that a small one is centred.
const DEPTH: f32 = 0.05;
/// A thing that would have to move further stays, and the hand turns to it.
const LONGEST_SHIFT: f32 = 0.13;
/// The steps in which room for the hand is looked for.
const BACK_OFF: f32 = 0.02;
const MAX_BACK_OFFS: usize = 12;

pub struct PalmFit {
    /// The thing's, in the grip's space.
    pub pose: Pose,
    /// Whether the hand is to be shown there, and the thing left where it is.
    pub moves_hand: bool,
}

/// `None` if the thing is out of `reach`, or leaves no room for a hand.
pub fn fit_to_palm(
    collider: &Collider,
    pose: &Pose,
    (is_left, scale): (bool, f32),
    reach: f32,
    can_move: bool,
) -> Option<PalmFit> {
    let mirror = Vec3::new(if is_left { -1.0 } else { 1.0 }, 1.0, 1.0);
    let (grasp, outward) = (GRASP * mirror * scale, Vec3::NEG_X * mirror);
    let mut hand = Collider::default();
    hand.add_hull(
        Aabb::new(FLAT_HAND[0], FLAT_HAND[1])
            .vertices()
            .map(|corner| corner * mirror * scale),
        0.0,
    );
    let gap = nearest_to_point(grasp, collider, pose, reach)?;
    let surface = grasp - gap.normal * gap.distance;
    let lay = |pose: Pose| {
        let mut backed_off = (0..MAX_BACK_OFFS)
            .map(|step| pose.append_translation(outward * BACK_OFF * scale * step as f32));
        let start =
            backed_off.find(|pose| !are_within(&hand, &Pose::IDENTITY, collider, pose, 0.001))?;
        let path = Path::shift(start, -outward * 2.0 * DEPTH * scale);
        Some(path.at(sweep(&hand, &Path::still(Pose::IDENTITY), collider, &path)?.fraction))
    };
    let inside = surface.move_towards(
        pose.transform_point(collider.bounds()?.center()),
        DEPTH * scale,
    );
    let is_short = |moved: &Pose| {
        can_move
            && moved.translation.distance(pose.translation) < LONGEST_SHIFT * scale + gap.distance
    };
    if let Some(pose) = lay(pose.append_translation(grasp - inside)).filter(is_short) {
        return Some(PalmFit {
            pose,
            moves_hand: false,
        });
    }
    let turn = Quat::from_rotation_arc(gap.normal, -outward);
    lay(Pose::from_parts(grasp - turn * surface, turn) * *pose).map(|pose| PalmFit {
        pose,
        moves_hand: true,
    })
}
