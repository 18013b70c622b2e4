//! The arena of body records.

use godot::classes::RigidBody3D;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use slotmap::{DefaultKey, SlotMap};

use super::overrides::Override;
use super::record::{BodyRecord, Controller};
use crate::engine::{Movable, NodeRef, Placement};

/// A game's own bodies leave with no message. Looking at every record this rarely costs nothing.
const TICKS_BETWEEN_PURGES: u64 = 256;

/// Names a body until its node leaves the tree. It does not come back to life with the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BodyHandle {
    key: DefaultKey,
    pub id: InstanceId,
    pub rid: Rid,
}

#[derive(Default)]
pub struct Bodies {
    records: SlotMap<DefaultKey, BodyRecord>,
    handles: FxHashMap<InstanceId, BodyHandle>,
    retired: Vec<BodyHandle>,
}

impl Bodies {
    /// The handle of a body or an area in the tree, which gets a record if it has none.
    pub fn enter(&mut self, id: InstanceId) -> Option<BodyHandle> {
        if let Some(handle) = self.find(id) {
            return Some(handle);
        }
        let node = NodeRef::new(id)?;
        let old = (self.handles.remove(&id)).and_then(|handle| self.records.remove(handle.key));
        let record = BodyRecord::new(node, old)?;
        let handle = BodyHandle {
            id,
            rid: record.rid(),
            key: self.records.insert(record),
        };
        self.handles.insert(id, handle);
        Some(handle)
    }

    pub fn find(&self, id: InstanceId) -> Option<BodyHandle> {
        self.handles
            .get(&id)
            .copied()
            .filter(|handle| self.get(*handle).is_some())
    }

    /// Also answers for a body that has left the tree, while its record lasts.
    pub fn last_handle(&self, id: InstanceId) -> Option<BodyHandle> {
        self.handles.get(&id).copied()
    }

    pub fn get(&self, body: BodyHandle) -> Option<&BodyRecord> {
        self.records
            .get(body.key)
            .filter(|record| record.is_present())
    }

    pub fn get_mut(&mut self, body: BodyHandle) -> Option<&mut BodyRecord> {
        self.records
            .get_mut(body.key)
            .filter(|record| record.is_present())
    }

    /// The record of a node in the tree, if it has one.
    pub fn of_node(&self, id: InstanceId) -> Option<&BodyRecord> {
        self.get(*self.handles.get(&id)?)
    }

    /// The record of a body or an area in the tree, which gets one if it has none.
    pub fn entry(&mut self, id: InstanceId) -> Option<&mut BodyRecord> {
        self.enter(id).and_then(|body| self.get_mut(body))
    }

    /// Does nothing to a body that has left the tree.
    pub fn borrow(&mut self, body: BodyHandle, setting: Override) {
        if let Some(record) = self.get_mut(body) {
            record.overrides.set(setting);
        }
    }

    /// Draws a body somewhere. `None` if it has left the tree, which the move can bring about.
    pub fn show(&mut self, body: BodyHandle, placement: &Placement) -> Option<()> {
        self.get_mut(body)?.show(placement)
    }

    /// `None` unless it is a rigid body.
    pub fn node(&self, body: BodyHandle) -> Option<&Gd<RigidBody3D>> {
        self.records.get(body.key)?.rigid_node()
    }

    /// `None` unless the engine can simulate it.
    pub fn movable(&self, body: BodyHandle) -> Option<&Movable> {
        self.records.get(body.key)?.movable()
    }

    /// Where its node is.
    pub fn placement(&self, body: BodyHandle) -> Option<Placement> {
        Placement::of_node(self.get(body)?.node()?)
    }

    pub fn grabbables(&self) -> impl Iterator<Item = BodyHandle> {
        self.records
            .iter()
            .filter(|(_, record)| record.grab.is_some())
            .map(|(key, record)| BodyHandle {
                key,
                id: record.id(),
                rid: record.rid(),
            })
    }

    pub fn forget_grab(&mut self, id: InstanceId) {
        if let Some(record) = self
            .handles
            .get(&id)
            .and_then(|body| self.records.get_mut(body.key))
        {
            record.grab = None;
        }
    }

    /// Also answers for a body that has only just left, so that its controller can be told.
    pub fn controller(&self, id: InstanceId) -> Controller {
        let record = self
            .handles
            .get(&id)
            .and_then(|handle| self.records.get(handle.key));
        record.map_or(Controller::Engine, BodyRecord::controller)
    }

    /// Returns whether `controller` has the body afterwards.
    pub fn take_control(&mut self, body: BodyHandle, controller: Controller) -> bool {
        let Some(record) = self.get_mut(body) else {
            return false;
        };
        if controller.outranks(record.controller()) {
            record.set_controller(controller);
        }
        record.controller() == controller
    }

    /// Leaves the body to the engine, unless another controller has taken it since.
    pub fn give_up_control(&mut self, body: BodyHandle, controller: Controller) {
        if let Some(record) = self
            .records
            .get_mut(body.key)
            .filter(|record| record.controller() == controller)
        {
            record.set_controller(Controller::Engine);
        }
    }

    /// Ends overrides, even on a body that has left the tree.
    pub fn give_back(&mut self, body: BodyHandle, which: impl Fn(&Override) -> bool) {
        if let Some(record) = self.records.get_mut(body.key) {
            record.overrides.clear(which);
        }
    }

    /// Call when a Heft body has left, after every system has let go of it.
    pub fn retire(&mut self, id: InstanceId) {
        self.retired.extend(self.handles.get(&id));
    }

    /// Drops the records of bodies that have left and not come back.
    pub fn purge(&mut self, tick: u64) {
        if tick.is_multiple_of(TICKS_BETWEEN_PURGES) {
            self.retired.extend(self.handles.values());
        }
        for body in self.retired.drain(..) {
            if self
                .records
                .get(body.key)
                .is_some_and(|record| !record.is_present())
            {
                self.records.remove(body.key);
                self.handles.remove(&body.id);
            }
        }
    }
}
