//! Turns a solved body's new contacts into `struck` and `clashed`.

use glam::Vec3;
use heft_core::grip::BladePart;

use super::grabbable::{Grabbable, Kind};
use crate::engine::convert::vector3;
use crate::engine::{self, Movers, Ticket};
use crate::nodes::SpringSword;
use crate::runtime::signals::{self, Arg};

/// The closing speed, in m/s, that vibrates a hand most.
const HARDEST_HIT: f32 = 6.0;
const LIGHTEST_PULSE: f32 = 0.1;

/// What a sword tells of the hit that it is signalling.
#[derive(Clone, Copy, Default)]
pub struct LastHit {
    pub impulse: f32,
    pub normal: Vec3,
    pub part: BladePart,
}

/// Returns how hard a hand should feel it, if there was any. On a body's first tick, what it
/// already lay on is no impact.
pub(super) fn announce(
    body: &Grabbable,
    movers: &Movers,
    ticket: Ticket,
    is_first: bool,
) -> Option<f32> {
    let solved = movers.body(ticket)?;
    let mut hardest = None;
    for impact in movers
        .impacts(ticket)
        .filter(|impact| !(is_first && impact.resting))
    {
        let (id, other) = (
            body.node.instance_id_unchecked(),
            movers.node(impact.bodies[1]),
        );
        let args = [
            Arg::Node(other),
            Arg::value(vector3(impact.point)),
            Arg::value(impact.speed),
        ];
        match body.kind {
            Kind::Plain(_) => signals::emit(id, "struck", args),
            Kind::Sword(_) => {
                let size = solved
                    .collider
                    .bounds()
                    .map_or(Vec3::ONE, |bounds| bounds.extents());
                let part =
                    BladePart::facing(solved.pose.inverse_transform_vector(impact.normal), size);
                let hit = LastHit {
                    impulse: impact.impulse,
                    normal: impact.normal,
                    part,
                };
                signals::later(move || {
                    if let Some(mut sword) = engine::node::<SpringSword>(id) {
                        sword.bind_mut().last_hit = hit;
                    }
                });
                let is_clash = other.and_then(engine::node::<SpringSword>).is_some();
                signals::emit(id, if is_clash { "clashed" } else { "struck" }, args);
            }
            _ => {}
        }
        hardest = Some(impact.speed.max(hardest.unwrap_or(0.0)));
    }
    hardest
        .map(|speed: f32| LIGHTEST_PULSE + (1.0 - LIGHTEST_PULSE) * (speed / HARDEST_HIT).min(1.0))
}
