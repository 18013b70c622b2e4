//! Nodes describe themselves as plain profiles. This says which system each kind of profile is for.

use std::rc::Rc;

use godot::obj::WithBaseField;
use godot::prelude::*;

use crate::engine;
use crate::systems::Systems;
use crate::systems::bots::BotProfile;
use crate::systems::buttons::ButtonProfile;
use crate::systems::endurance::EnergyPool;
use crate::systems::fields::{ComponentProfile, GloveProfile, PearlProfile};
use crate::systems::holding::{
    ClimbableProfile, GrabComponentProfile, GrabPointProfile, HandBodyProfile, HandProfile,
};
use crate::systems::mechanisms::MechanismProfile;
use crate::systems::paddling::{BladeProfile, BoardProfile, WaterProfile};
use crate::systems::player::PlayerProfile;
use crate::systems::sockets::{PlugProfile, SocketProfile};
use crate::systems::stabbing::{StabbableProfile, TipProfile};
use crate::systems::strikers::StrikerProfile;
use crate::systems::usables::UsableProfile;
use crate::world::{GrabProfile, World};

/// A node class that takes part in the game.
pub trait Described: WithBaseField + Inherits<Node> {
    type Profile: Profile;

    fn profile(&self) -> Self::Profile;
}

pub trait Profile: Sized {
    /// The node is in the tree.
    fn enter(self, node: InstanceId, systems: &mut Systems, world: &mut World);
    /// The node may be unknown to the system, and outside the tree.
    fn update(self, node: InstanceId, systems: &mut Systems, world: &mut World);
    /// The node may be unknown to the system, and freed.
    fn leave(node: InstanceId, systems: &mut Systems, world: &mut World);
}

/// [`update`] for one class.
pub type Update = fn(&mut Systems, &mut World, InstanceId);

/// The message may have waited, and the node gone again.
pub(super) fn enter<T: Described>(systems: &mut Systems, world: &mut World, id: InstanceId) {
    if let Some(node) =
        engine::node::<T>(id).filter(|node| node.upcast_ref::<Node>().is_inside_tree())
    {
        let profile = node.bind().profile();
        profile.enter(id, systems, world);
    }
}

pub fn update<T: Described>(systems: &mut Systems, world: &mut World, id: InstanceId) {
    if let Some(profile) = engine::node::<T>(id).map(|node| node.bind().profile()) {
        profile.update(id, systems, world);
    }
}

pub(super) fn leave<T: Described>(systems: &mut Systems, world: &mut World, id: InstanceId) {
    T::Profile::leave(id, systems, world);
}

/// A node that no system keeps, and that is read when it is needed.
impl Profile for () {
    fn enter(self, _: InstanceId, _: &mut Systems, _: &mut World) {}

    fn update(self, _: InstanceId, _: &mut Systems, _: &mut World) {}

    fn leave(_: InstanceId, _: &mut Systems, _: &mut World) {}
}

/// A node that is two things, such as a grabbable and a mechanism.
impl<A: Profile, B: Profile> Profile for (A, B) {
    fn enter(self, node: InstanceId, systems: &mut Systems, world: &mut World) {
        self.0.enter(node, systems, world);
        self.1.enter(node, systems, world);
    }

    fn update(self, node: InstanceId, systems: &mut Systems, world: &mut World) {
        self.0.update(node, systems, world);
        self.1.update(node, systems, world);
    }

    fn leave(node: InstanceId, systems: &mut Systems, world: &mut World) {
        A::leave(node, systems, world);
        B::leave(node, systems, world);
    }
}

/// Each row names a profile, its system, and that system's methods for the three messages.
macro_rules! route {
    ($($profile:ty => $($system:ident).+ [$enter:ident, $update:ident, $leave:ident];)*) => {$(
        impl Profile for $profile {
            fn enter(self, node: InstanceId, systems: &mut Systems, world: &mut World) {
                systems.$($system).+.$enter(node, self, world);
            }

            fn update(self, node: InstanceId, systems: &mut Systems, world: &mut World) {
                systems.$($system).+.$update(node, self, world);
            }

            fn leave(node: InstanceId, systems: &mut Systems, world: &mut World) {
                systems.$($system).+.$leave(node, world);
            }
        }
    )*};
}

route! {
    HandProfile => control.holding [add_hand, update_hand, remove_hand];
    GrabProfile => control.holding [add_grabbable, update_grabbable, remove_grabbable];
    GrabComponentProfile => control.holding [add_component, update_component, remove_component];
    GrabPointProfile => control.holding.points [add, update, remove];
    ClimbableProfile => control.holding [add_climbable, update_climbable, remove_climbable];
    HandBodyProfile => control.holding [add_hand_body, update_hand_body, remove_hand_body];
    SocketProfile => control.sockets [add, update, remove];
    PlugProfile => control.sockets.plugs [update, update, remove];
    TipProfile => stabbing [add, update, remove];
    StabbableProfile => stabbing.stabbables [add, update, remove];
    StrikerProfile => strikers [add, update, remove];
    UsableProfile => usables [add, update, remove];
    PlayerProfile => players [add, update, remove];
    MechanismProfile => control.mechanisms [add, update, remove];
    GloveProfile => control.fields [add_glove, update_glove, remove_glove];
    PearlProfile => control.fields [add_pearl, update_pearl, remove_pearl];
    ComponentProfile => control.fields [add_component, update_component, remove_component];
    ButtonProfile => buttons [add, update, remove];
    BotProfile => bots [add, update, remove];
    Rc<EnergyPool> => endurance [add, add, remove];
    WaterProfile => paddling.waters [add, update, remove];
    BoardProfile => paddling [add_board, update_board, remove_board];
    BladeProfile => paddling [add_blade, update_blade, remove_blade];
}
