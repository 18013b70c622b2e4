//! Fades the view, and tells the other systems which hands are past a wall.

use godot::prelude::*;
use heft_core::player::{WallCrossing, view_fade};

use super::PlayerBody;
use crate::engine::convert::vec3;
use crate::systems::holding::Holding;
use crate::world::{PlayerPresence, World};

impl PlayerBody {
    /// Call in each tick and in each frame, since the head is newer than the last tick.
    pub fn update_fade(&mut self) -> Option<()> {
        let (rig, head) = self
            .read_head()
            .filter(|(rig, _)| Some(*rig) == self.left_at && !self.is_teleported)?;
        let (head, scale, terrain) = (
            vec3(rig * head),
            self.player.settings.scale,
            self.terrain.terrain(),
        );
        self.head.follow(head, self.player.neck(), terrain, scale);
        self.fade = if self.head.is_past {
            1.0
        } else {
            view_fade(head, terrain, scale)
        };
        Some(())
    }

    pub(super) fn publish(&mut self, space: Rid, mask: u32, holding: &Holding, world: &mut World) {
        let (neck, scale, last) = (
            self.player.neck(),
            self.player.settings.scale,
            std::mem::take(&mut self.hands),
        );
        let mut crossings = Vec::new();
        for hand in holding.hands_of(self.rig.id()) {
            let (reading, mut crossing) = (
                hand.tracker.read(),
                last.get(&hand.id())
                    .copied()
                    .unwrap_or(WallCrossing::new(neck)),
            );
            let point = reading.rig.transform_point(reading.local.translation);
            crossing.follow(point, neck, self.terrain.terrain(), scale);
            crossings.extend(crossing.is_past.then_some([point, crossing.last_clear]));
            self.hands.insert(hand.id(), crossing);
        }
        world.players.push(PlayerPresence {
            rig: self.rig.id(),
            character: self.character.id,
            space,
            mask,
            neck,
            scale,
            crossings,
        });
    }
}
