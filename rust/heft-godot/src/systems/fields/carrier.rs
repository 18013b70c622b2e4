//! A field and its claimed bodies: what a glove and a pearl have in common.

use godot::classes::PhysicsBody3D;
use godot::prelude::*;
use heft_core::dynamics::BodyId;
use heft_core::field::{Field, FieldEvent, FieldMode};
use heft_core::geometry::Collider;
use heft_core::math::{Aabb, Pose};
use rustc_hash::FxHashMap;

use super::claim::Claim;

use super::query::FieldQuery;
use crate::engine::Search;
use crate::systems::holding::Holding;
use crate::world::{BodyHandle, Controller, Event, Solver, SolverKey, Surroundings, World};

pub struct Carrier {
    /// The glove or pearl.
    pub id: InstanceId,
    pub field: Field,
    /// The glove, or the hand that has the pearl, or else the pearl.
    pub(super) wearer: InstanceId,
    pub(super) space: Rid,
    pub(super) claims: FxHashMap<BodyId, Claim>,
    /// The bodies that cargo passes through: the player's, or the pearl.
    pub(super) companions: Vec<Gd<PhysicsBody3D>>,
    /// What the player stands on.
    pub(super) footing: Vec<Rid>,
    /// Whether something was picked up since the owner last took this.
    pub(super) has_caught: bool,
    /// The companions and the claimed bodies.
    pub(super) own: Vec<Rid>,
    key: Option<SolverKey>,
    has_stood_still: bool,
}

/// The owner's motion over a tick.
pub(super) struct Aim {
    pub start: Pose,
    pub end: Pose,
    pub teleported: bool,
    /// The layers of the bodies that it moves.
    pub mask: u32,
}

impl Carrier {
    pub(super) fn new(id: InstanceId) -> Self {
        Self {
            id,
            field: Field::default(),
            wearer: id,
            space: Rid::Invalid,
            claims: FxHashMap::default(),
            companions: Vec::new(),
            footing: Vec::new(),
            has_caught: false,
            own: Vec::new(),
            key: None,
            has_stood_still: false,
        }
    }

    /// The cargo, in the order that it arrived.
    pub fn carried(&self) -> impl Iterator<Item = BodyHandle> {
        (self.field.cargo.members()).filter_map(|(id, _)| Some(self.claims.get(&id)?.body))
    }

    pub fn set_mode(&mut self, mode: FieldMode, world: &mut World) {
        self.field.set_mode(mode);
        self.apply_events(world);
    }

    pub(super) fn remove(&mut self, body: InstanceId, world: &mut World) {
        if let Some(claim) = self.claims.values().find(|claim| claim.body.id == body) {
            self.field.remove(claim.body.rid.to_u64());
            self.apply_events(world);
        }
    }

    /// Acts on what the field has decided: welds, gives back and signals.
    pub(super) fn apply_events(&mut self, world: &mut World) {
        if self.field.events.is_empty() {
            return;
        }
        for event in self.field.events.drain(..) {
            match event {
                FieldEvent::PickedUp(id) => {
                    if let Some(claim) = self.claims.get_mut(&id) {
                        (claim.is_carried, self.has_caught) = (true, true);
                        world.events.push(self.id, Event::PickedUp(claim.body.id));
                    }
                }
                FieldEvent::Dropped(id, _) | FieldEvent::Abandoned(id) => {
                    let Some(mut claim) = self.claims.remove(&id) else {
                        continue;
                    };
                    if let FieldEvent::Dropped(_, velocity) = event {
                        claim.unweld(velocity, world);
                        world.events.push(self.id, Event::Dropped(claim.body.id));
                    }
                    world
                        .bodies
                        .give_up_control(claim.body, Controller::Field(self.id));
                    world.let_go(claim.body.id);
                }
                FieldEvent::Deactivated => world.events.push(self.id, Event::Deactivated),
            }
        }
        let (cargo, whole) = (&self.field.cargo, self.field.cargo.whole());
        for (id, place) in cargo.members() {
            match self.claims.get_mut(&id) {
                Some(claim) if cargo.is_welded() => claim.weld(whole.pose * place, world),
                Some(claim) => claim.unweld(whole.velocity, world),
                None => {}
            }
        }
    }

    /// One tick of a field that is on, up to the solve.
    pub(super) fn submit(
        &mut self,
        aim: &Aim,
        query: &mut FieldQuery,
        holding: &Holding,
        world: &mut World,
    ) {
        let dt = world.dt();
        if std::mem::take(&mut self.has_stood_still) && self.field.cargo.is_welded() {
            self.jump_cargo(world);
        }
        self.refresh(&query.components, &mut query.item, world);
        self.apply_events(world);
        self.list_own_bodies();
        if aim.teleported {
            self.teleport(&aim.start, &mut query.around, world);
        }
        self.field.aim(&aim.start, &aim.end, dt);
        query.act(self, aim.mask, holding, world);
        self.field.step(dt);
        self.apply_events(world);
        self.list_own_bodies();

        self.gather(self.field.lift_bounds(), &mut query.around, world);
        self.field
            .lift_over(obstacles(&query.around, &world.solver), dt);
        self.submit_pulled(world);
        self.key = self.submit_cargo(world);
    }

    /// In place of a tick, at a time scale of zero.
    pub(super) fn stand_still(&mut self, world: &mut World) {
        self.has_stood_still = true;
        self.claims
            .values()
            .for_each(|claim| claim.stand_still(world));
    }

    pub(super) fn review(&mut self, world: &mut World) {
        let Some(body) = self.key.and_then(|key| world.solver.body(key)) else {
            return;
        };
        let pose = body.end_pose(world.dt());
        if pose.is_finite() && body.velocity.is_finite() {
            self.field.cargo.set_motion(pose, body.velocity);
        }
        self.place_welded(world);
    }

    /// Sends welded members to the cargo's pose in the coming step, wherever a script has put them.
    pub(super) fn place_welded(&mut self, world: &World) {
        let cargo = &self.field.cargo;
        for (id, place) in cargo.members().filter(|_| cargo.is_welded()) {
            if let Some(claim) = self.claims.get(&id)
                && let Some(node) = world.bodies.node(claim.body)
            {
                node.clone().force_update_transform();
                claim.place(cargo.whole().pose * place, world);
            }
        }
    }

    /// Shows the cargo where it would be for an owner at `owner`.
    pub(super) fn draw(&mut self, owner: &Pose, world: &mut World) -> Option<()> {
        let solved = world.solver.body(self.key?)?.end_pose(world.dt());
        let wanted = self.field.carriage_to(owner) * solved;
        let shown = world
            .solver
            .draw_towards(self.key?, wanted, world.clock.lead())?;
        // A handler may have taken members since the solve, and with them the cargo's frame.
        let frame = shown * solved.inv_mul(&self.field.cargo.whole().pose);
        for (id, place) in self.field.cargo.members() {
            if let Some(claim) = self.claims.get(&id) {
                (world.bodies).show(claim.body, &claim.placement.at(frame * place));
            }
        }
        Some(())
    }

    fn list_own_bodies(&mut self) {
        self.companions.retain(Gd::is_instance_valid);
        self.own.clear();
        self.own
            .extend(self.companions.iter().map(|body| body.get_rid()));
        self.own
            .extend(self.claims.values().map(|claim| claim.body.rid));
    }

    /// The layers and masks of the claimed bodies that `wanted` picks, together.
    fn layers(&self, wanted: impl Fn(&Claim) -> bool) -> [u32; 2] {
        let claims = self.claims.values().filter(|claim| wanted(claim));
        claims.fold([0; 2], |all, claim| {
            [0, 1].map(|side| all[side] | claim.layers[side])
        })
    }

    fn gather(&self, bounds: Option<Aabb>, around: &mut Surroundings, world: &mut World) {
        around.clear();
        let oldest = self.claims.get(&self.field.cargo.whole().id);
        if let Some((bounds, claim)) = bounds.zip(oldest.or_else(|| self.claims.values().next())) {
            let search = Search::bodies(self.space, self.layers(|_| true)[1], &self.own);
            let sphere = (bounds.center(), bounds.half_extents().length());
            around.gather(search, claim.body.id, sphere, world.dt(), world);
        }
    }

    fn teleport(&mut self, owner: &Pose, around: &mut Surroundings, world: &mut World) {
        let bounds = (!self.field.cargo.is_empty()).then(|| self.field.teleport_bounds(owner));
        self.gather(bounds, around, world);
        if self.field.teleport(owner, obstacles(around, &world.solver)) {
            self.jump_cargo(world);
        }
        self.apply_events(world);
    }

    fn jump_cargo(&mut self, world: &mut World) {
        let whole = self.field.cargo.whole();
        for (id, place) in self.field.cargo.members() {
            if let Some(claim) = self.claims.get_mut(&id) {
                claim.jump(whole.pose * place, whole.velocity, world);
            }
        }
    }

    fn submit_pulled(&mut self, world: &mut World) {
        let cargo = &self.field.cargo;
        for (item, drive) in self.field.pull_drives() {
            if let Some(claim) = self.claims.get(&item.id)
                && let Some((_, body)) = world
                    .read(claim.body)
                    .and_then(|rigid| world.submit(claim.body, rigid))
            {
                body.drive = Some(drive);
                let rules = world.solver.rules();
                rules.join_group(item.id, self.id.to_i64().cast_unsigned());
                if !cargo.is_empty() {
                    rules.forbid_push(item.id, cargo.whole().id);
                }
            }
        }
    }

    fn submit_cargo(&self, world: &mut World) -> Option<SolverKey> {
        let (cargo, whole) = (&self.field.cargo, self.field.cargo.whole());
        let (drive, oldest) = (self.field.cargo_drive()?, self.claims.get(&whole.id)?.body);
        let tempo = world.clock.tempo();
        if !cargo.is_welded() {
            let (key, body) = world.submit(oldest, world.read(oldest)?)?;
            (body.drive, body.tempo) = (Some(drive), tempo);
            return Some(key);
        }
        world.bodies.get(oldest)?;
        let key = world.solver.add(oldest);
        let body = world.solver.staged(key);
        body.collider.copy_from(&whole.collider);
        (body.pose, body.center, body.mass) = (whole.pose, whole.center, whole.mass);
        (body.free_velocity, body.drive, body.tempo) = (whole.velocity, Some(drive), tempo);
        [body.layer, body.mask] = self.layers(|claim| claim.is_carried);
        cargo
            .members()
            .for_each(|(id, _)| world.solver.include(key, Rid::new(id)));
        Some(key)
    }
}

/// Cargo does not make way for what a hand or another field is bringing to it.
fn obstacles<'a>(
    around: &'a Surroundings,
    solver: &'a Solver,
) -> impl Iterator<Item = (&'a Collider, Pose)> + Clone {
    let still = around
        .bodies()
        .iter()
        .filter(|body| !solver.has(Rid::new(body.id)));
    still.map(|body| (&body.collider, body.pose))
}
