//! A field and its claimed bodies: what a glove and a pearl have in common.

use godot::classes::{PhysicsBody3D, PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use heft_core::dynamics::{BodyId, Scene};
use heft_core::field::{Field, FieldEvent, Item};
use heft_core::geometry::Collider;
use heft_core::math::{Aabb, Pose};
use rustc_hash::FxHashMap;

use super::body::{describe, describe_motion, socket};
use super::claim::Claim;
use super::reach::Reach;
use super::{Bodies, Tools};
use crate::engine::{Movers, Releases, Rigid, Search, Ticket};
use crate::runtime::signals::{self, Arg};

/// Welded members are checked for the game's changes in turns, since that is all they would cost.
const CHECKS_A_TICK: usize = 4;

pub struct Carrier {
    /// The glove or pearl.
    pub id: InstanceId,
    /// The glove, or the hand that has the pearl, or else the pearl.
    pub wearer: InstanceId,
    pub field: Field,
    pub space: Rid,
    pub claims: FxHashMap<BodyId, Claim>,
    /// The bodies that cargo passes through: the player's, or the pearl.
    pub companions: Vec<Gd<PhysicsBody3D>>,
    /// What the player stands on.
    pub footing: Vec<Rid>,
    /// Whether something was picked up since the owner last took this.
    pub has_caught: bool,
    /// The companions and the claimed bodies.
    own: Vec<Rid>,
    ticket: Option<Ticket>,
    has_stood_still: bool,
    turn: usize,
    lost: Vec<BodyId>,
}

/// The owner's motion over a tick.
pub struct Aim {
    pub start: Pose,
    pub end: Pose,
    pub teleported: bool,
    /// The layers of the bodies that it moves.
    pub mask: u32,
}

impl Carrier {
    pub fn new(id: InstanceId) -> Self {
        Self {
            id,
            wearer: id,
            field: Field::default(),
            space: Rid::Invalid,
            claims: FxHashMap::default(),
            companions: Vec::new(),
            footing: Vec::new(),
            has_caught: false,
            own: Vec::new(),
            ticket: None,
            has_stood_still: false,
            turn: 0,
            lost: Vec::new(),
        }
    }

    pub fn own_bodies(&self) -> &Vec<Rid> {
        &self.own
    }

    pub fn carried(&self) -> impl Iterator<Item = Gd<RigidBody3D>> {
        let claims = self
            .field
            .cargo
            .members()
            .filter_map(|(id, _)| self.claims.get(&id));
        claims
            .filter(|claim| claim.is_present())
            .map(|claim| claim.node.clone())
    }

    pub fn is_carrying(&self, body: InstanceId) -> bool {
        self.claims
            .values()
            .any(|claim| claim.id() == body && claim.is_carried)
    }

    pub fn remove(&mut self, body: InstanceId) {
        if let Some(claim) = self.claims.values().find(|claim| claim.id() == body) {
            self.field.remove(claim.rid.to_u64());
        }
    }

    /// Acts on what the field has decided: welds, gives back and signals.
    pub fn settle(&mut self, bodies: &mut Bodies, releases: &mut Releases) {
        if self.field.events.is_empty() {
            return;
        }
        for event in self.field.events.drain(..) {
            match event {
                FieldEvent::PickedUp(id) => {
                    if let Some(claim) = self.claims.get_mut(&id) {
                        (claim.is_carried, self.has_caught) = (true, true);
                        signals::emit(self.id, "picked_up", [Arg::node(claim.id())]);
                    }
                }
                FieldEvent::Dropped(id, _) | FieldEvent::Abandoned(id) => {
                    let Some(mut claim) = self.claims.remove(&id) else {
                        continue;
                    };
                    if let FieldEvent::Dropped(_, velocity) = event {
                        claim.unweld(velocity);
                        signals::emit(self.id, "dropped", [Arg::node(claim.id())]);
                    }
                    bodies.owners.remove(&claim.id());
                    releases.let_go(claim.id());
                }
                FieldEvent::Deactivated => signals::emit(self.id, "deactivated", []),
            }
        }
        let (cargo, whole) = (&self.field.cargo, self.field.cargo.whole());
        for (id, place) in cargo.members() {
            match self.claims.get_mut(&id) {
                Some(claim) if cargo.is_welded() => claim.weld(whole.pose * place),
                Some(claim) => claim.unweld(whole.velocity),
                None => {}
            }
        }
    }

    /// One tick of a field that is on, up to the solve.
    pub fn submit(&mut self, aim: &Aim, bodies: &mut Bodies, reach: &mut Reach, tools: &mut Tools) {
        let dt = tools.clock.dt();
        if std::mem::take(&mut self.has_stood_still) && self.field.cargo.is_welded() {
            self.jump_cargo();
        }
        self.refresh(bodies, &mut reach.item, tools);
        self.settle(bodies, tools.releases);
        self.list_own_bodies();
        if aim.teleported {
            self.teleport(&aim.start, &mut reach.scene, tools);
            self.settle(bodies, tools.releases);
        }
        self.field.aim(&aim.start, &aim.end, dt);
        reach.act(self, aim.mask, bodies, tools);
        self.field.step(dt);
        self.settle(bodies, tools.releases);
        self.list_own_bodies();

        reach.scene.clear();
        if let Some(bounds) = self.field.lift_bounds() {
            self.gather(&bounds, &mut reach.scene, tools);
        }
        self.field.lift_over(obstacles(&reach.scene, tools), dt);
        self.submit_pulled(tools);
        self.submit_cargo(tools);
    }

    /// In place of a tick, at a time scale of zero.
    pub fn stand_still(&mut self) {
        self.has_stood_still = true;
        let claims = self.claims.values().filter(|claim| claim.is_present());
        claims.for_each(Claim::stand_still);
    }

    pub fn finish(&mut self, movers: &Movers, dt: f32) {
        let Some(body) = self.ticket.and_then(|ticket| movers.body(ticket)) else {
            return;
        };
        let (cargo, pose) = (&mut self.field.cargo, body.end_pose(dt));
        if pose.is_finite() && body.velocity.is_finite() {
            cargo.set_motion(pose, body.velocity);
        }
        self.place_welded();
    }

    /// Sends welded members to the cargo's pose in the coming step, wherever a script has put them.
    pub fn place_welded(&mut self) {
        let cargo = &self.field.cargo;
        if cargo.is_welded() {
            let server = &mut PhysicsServer3D::singleton();
            for (id, place) in cargo.members() {
                if let Some(claim) = self.claims.get_mut(&id).filter(|claim| claim.is_present()) {
                    claim.node.force_update_transform();
                    claim.place(server, cargo.whole().pose * place);
                }
            }
        }
    }

    /// Shows the cargo where it would be for an owner at `owner`.
    pub fn draw(&mut self, owner: &Pose, movers: &mut Movers, dt: f32, lead: f32) {
        let Some(ticket) = self.ticket else { return };
        let Some(solved) = movers.body(ticket).map(|body| body.end_pose(dt)) else {
            return;
        };
        let wanted = self.field.carriage_to(owner) * solved;
        let Some(shown) = movers.draw_towards(ticket, wanted, lead) else {
            return;
        };
        // A handler may have taken members since the solve, and with them the cargo's frame.
        let frame = shown * solved.inv_mul(&self.field.cargo.whole().pose);
        for (id, place) in self.field.cargo.members() {
            if let Some(claim) = self.claims.get_mut(&id).filter(|claim| claim.is_present()) {
                claim.show(frame * place);
            }
        }
    }

    /// Reads the bodies that the engine moves, and lets go of those that cannot stay.
    fn refresh(&mut self, bodies: &Bodies, fresh: &mut Item, tools: &mut Tools) {
        for (id, claim) in &mut self.claims {
            if claim.is_present() && !tools.movers.has(claim.rid) {
                claim.puppet.ignore_parent();
            } else {
                self.lost.push(*id);
            }
        }
        self.lost.drain(..).for_each(|id| self.field.remove(id));
        let mut read = |claim: &mut Claim, item: &mut Item, with_shape: bool| {
            let component = claim.check().then(|| bodies.component_of(claim.id()))??;
            let rigid = Rigid::read(claim.rid)?;
            if with_shape {
                claim.placement = rigid.placement;
                describe(&claim.node, &rigid, tools.physics, item);
            } else {
                describe_motion(&claim.node, &rigid, item);
            }
            item.grip = socket(&component, &claim.node).unwrap_or(item.center);
            Some(())
        };
        for item in self.field.pulled_mut() {
            if self
                .claims
                .get_mut(&item.id)
                .and_then(|claim| read(claim, item, false))
                .is_none()
            {
                self.lost.push(item.id);
            }
        }
        let cargo = &mut self.field.cargo;
        for check in 0..cargo.len().min(CHECKS_A_TICK) {
            // Reading shapes costs more than the rest, so it has slower turns of its own.
            let index = if check == 0 {
                self.turn
            } else {
                self.turn * (CHECKS_A_TICK - 1) + check
            } % cargo.len();
            let Some((id, _)) = cargo.members().nth(index) else {
                break;
            };
            let Some(claim) = self.claims.get_mut(&id) else {
                continue;
            };
            let stays = if check == 0 {
                read(claim, fresh, true).is_some()
            } else {
                claim.check()
            };
            if !stays {
                self.lost.push(id);
            } else if check == 0 && (!cargo.is_welded() || cargo.is_stale(fresh)) {
                cargo.refresh(fresh);
            }
        }
        self.turn = (self.turn + 1) % (1 << 24);
        self.lost.drain(..).for_each(|id| self.field.remove(id));
    }

    fn list_own_bodies(&mut self) {
        self.companions.retain(Gd::is_instance_valid);
        self.own.clear();
        self.own
            .extend(self.companions.iter().map(|body| body.get_rid()));
        self.own.extend(self.claims.values().map(|claim| claim.rid));
    }

    /// The layers and masks of the claimed bodies that `wanted` picks, together.
    fn layers(&self, wanted: impl Fn(&Claim) -> bool) -> [u32; 2] {
        let claims = self.claims.values().filter(|claim| wanted(claim));
        claims.fold([0; 2], |all, claim| {
            [0, 1].map(|side| all[side] | claim.layers[side])
        })
    }

    fn gather(&self, bounds: &Aabb, scene: &mut Scene, tools: &mut Tools) {
        let oldest = self.claims.get(&self.field.cargo.whole().id);
        if let Some(claim) = oldest.or_else(|| self.claims.values().next()) {
            let search = Search::bodies(self.space, self.layers(|_| true)[1], &self.own);
            let (center, radius) = (bounds.center(), bounds.half_extents().length());
            tools
                .physics
                .gather(search, claim.id(), center, radius, tools.clock.dt(), scene);
        }
    }

    fn teleport(&mut self, owner: &Pose, scene: &mut Scene, tools: &mut Tools) {
        scene.clear();
        if !self.field.cargo.is_empty() {
            self.gather(&self.field.teleport_bounds(owner), scene, tools);
        }
        if self.field.teleport(owner, obstacles(scene, tools)) {
            self.jump_cargo();
        }
    }

    fn jump_cargo(&mut self) {
        let whole = self.field.cargo.whole();
        for (id, place) in self.field.cargo.members() {
            if let Some(claim) = self.claims.get_mut(&id).filter(|claim| claim.is_present()) {
                claim.jump(whole.pose * place, whole.velocity);
            }
        }
    }

    fn submit_pulled(&mut self, tools: &mut Tools) {
        let cargo = &self.field.cargo;
        for (item, drive) in self.field.pull_drives() {
            if let Some(claim) = self.claims.get(&item.id).filter(|claim| claim.is_present())
                && let Some(rigid) = Rigid::read(claim.rid)
            {
                let (_, body) = tools.movers.add_rigid(
                    tools.physics,
                    &claim.node,
                    self.space,
                    rigid,
                    tools.clock.dt(),
                );
                body.drive = Some(drive);
                let rules = &mut tools.movers.rules;
                rules.join_group(item.id, self.id.to_i64() as u64);
                if !cargo.is_empty() {
                    rules.forbid_push(item.id, cargo.whole().id);
                }
            }
        }
    }

    fn submit_cargo(&mut self, tools: &mut Tools) {
        self.ticket = None;
        let (cargo, whole) = (&self.field.cargo, self.field.cargo.whole());
        let oldest = self
            .claims
            .get(&whole.id)
            .filter(|claim| claim.is_present());
        let Some((drive, oldest)) = self.field.cargo_drive().zip(oldest) else {
            return;
        };
        if cargo.is_welded() {
            let (ticket, body) = tools.movers.add(&oldest.node, self.space);
            body.collider.copy_from(&whole.collider);
            (body.pose, body.center, body.mass) = (whole.pose, whole.center, whole.mass);
            (body.free_velocity, body.drive) = (whole.velocity, Some(drive));
            [body.layer, body.mask] = self.layers(|claim| claim.is_carried);
            for (id, _) in cargo.members() {
                tools.movers.include(ticket, Rid::new(id));
            }
            self.ticket = Some(ticket);
        } else if let Some(rigid) = Rigid::read(oldest.rid) {
            let (ticket, body) = tools.movers.add_rigid(
                tools.physics,
                &oldest.node,
                self.space,
                rigid,
                tools.clock.dt(),
            );
            body.drive = Some(drive);
            self.ticket = Some(ticket);
        }
    }
}

/// Cargo does not make way for what a hand or another field is bringing to it.
fn obstacles<'a>(
    scene: &'a Scene,
    tools: &'a Tools,
) -> impl Iterator<Item = (&'a Collider, Pose)> + Clone {
    let movers = &*tools.movers;
    let still = scene
        .bodies()
        .iter()
        .filter(move |body| !movers.has(Rid::new(body.id)));
    still.map(|body| (&body.collider, body.pose))
}
