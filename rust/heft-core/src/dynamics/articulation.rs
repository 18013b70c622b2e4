//! Joints in a scene's solve. The locked axes are met exactly, and every contact, limit and motor
//! then acts through them: an impulse on one link moves all the others as the joints demand.

use glam::Vec3;

use super::body::Body;
use super::cache::ContactCache;
use super::joint::{Axis, COORDINATES, Joint, JointEnd};
use super::linkage::{JointRow, Linkage, MobilityBlock, Wrench};
use super::motors::AxisMotor;
use crate::math::{Pose, Velocity};

/// In m/s and rad/s. A joint that is found open closes no faster, so that it flings nothing.
const MAX_CLOSING_SPEED: [f32; 2] = [2.0, 10.0];
/// The same for a limit, whose recovery is kept as velocity.
const MAX_LIMIT_RECOVERY: f32 = 0.3;
/// A joint that would end the tick further open than this is solved again.
const MAX_GAP: f32 = 0.002;
/// Newton's method doubles its digits in each step, once its steps are whole.
const MAX_CLOSINGS: usize = 8;
/// In radians. A longer step leaves the range in which the rows are nearly linear.
const LARGEST_CLOSING_TURN: f32 = 0.5;
/// The share of the inertia that tension adds to a link which damps it, so that a chain settles.
const TENSION_DAMPING: f32 = 0.1;

/// A body that has joints.
#[derive(Clone, Copy, Default)]
struct ArticulationLink {
    body: usize,
    /// `Σ |λ|·|arm|` over its joints.
    tension: f32,
    /// Where its blocks of the constrained `M⁻¹` start, if it has any.
    blocks: Option<usize>,
    /// Its velocity before the joints, with every impulse since but theirs.
    unjointed: Velocity,
}

/// A coordinate with a limit or a motor.
struct BoundedRow {
    row: JointRow,
    motor: AxisMotor,
    impulse: f32,
    /// Where its response starts. It is found only if the row comes into play.
    column: Option<usize>,
}

#[derive(Default)]
pub(super) struct Articulation {
    pub joints: Vec<Joint>,
    /// The link at each end of each joint.
    ends: Vec<[Option<usize>; 2]>,
    links: Vec<ArticulationLink>,
    linkage: Linkage,
    /// The same rows at the end of the tick.
    closer: Linkage,
    /// For each locked row, the value that it should end the tick at, and the rate that does that.
    goals: Vec<f32>,
    targets: Vec<f32>,
    bounded: Vec<BoundedRow>,
    /// Lists of one block, and of one velocity, for each link.
    blocks: Vec<MobilityBlock>,
    columns: Vec<Velocity>,
    velocities: Vec<Velocity>,
}

impl Articulation {
    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// Finds the links and the rows. A joint to a body that is not in the scene is left out.
    pub fn begin(&mut self, bodies: &mut [Body], cache: &ContactCache, dt: f32) {
        self.links.clear();
        self.ends.clear();
        self.linkage.rows.clear();
        self.goals.clear();
        self.bounded.clear();
        let is_present = |end: &JointEnd| {
            end.body()
                .is_none_or(|id| bodies.iter().any(|body| body.id == id))
        };
        self.joints
            .retain(|joint| joint.ends.iter().all(is_present));
        for index in 0..self.joints.len() {
            let ends = self.joints[index]
                .ends
                .map(|end| self.link_of(end, bodies, cache, dt));
            self.ends.push(ends);
            self.add_rows(index, bodies, dt);
        }
    }

    fn link_of(
        &mut self,
        end: JointEnd,
        bodies: &mut [Body],
        cache: &ContactCache,
        dt: f32,
    ) -> Option<usize> {
        let index = bodies.iter().position(|body| Some(body.id) == end.body())?;
        let body = &mut bodies[index];
        Some(*body.link.get_or_insert_with(|| {
            self.links.push(ArticulationLink {
                body: index,
                tension: cache.tension(body.id),
                ..ArticulationLink::default()
            });
            // The best guess is that it goes on as it was, held up by its joints.
            (body.touching, body.velocity) = (
                true,
                body.free_velocity - Velocity::new(body.gravity * dt, Vec3::ZERO),
            );
            self.links.len() - 1
        }))
    }

    fn add_rows(&mut self, index: usize, bodies: &[Body], dt: f32) {
        let (joint, frames) = (self.joints[index], self.frames(index, bodies, 0.0));
        let values = joint.measure(&frames);
        for (coordinate, value) in values.into_iter().enumerate().take(COORDINATES) {
            let motor = joint
                .motor
                .filter(|(axis, _)| *axis == coordinate)
                .map(|(_, motor)| motor);
            let axis = joint.axes.get(coordinate);
            if axis == Axis::Free && motor.is_none() {
                continue;
            }
            let row = self.row([index, coordinate], &frames, bodies, 0.0);
            if axis == Axis::Locked {
                let most = MAX_CLOSING_SPEED[usize::from(coordinate >= 3)] * dt;
                self.goals.push(value - value.clamp(-most, most));
                self.linkage.rows.push(row);
                continue;
            }
            let mut motor = motor.unwrap_or_default();
            if let Axis::Limited([lower, upper]) = axis {
                motor.rate_limits = [
                    ((lower - value) / dt).min(MAX_LIMIT_RECOVERY),
                    ((upper - value) / dt).max(-MAX_LIMIT_RECOVERY),
                ];
            }
            self.bounded.push(BoundedRow {
                row,
                motor,
                impulse: 0.0,
                column: None,
            });
        }
    }

    /// A row as the bodies are `seconds` into the tick, with its joint's `frames` then.
    fn row(
        &self,
        [joint, coordinate]: [usize; 2],
        frames: &[Pose; 2],
        bodies: &[Body],
        seconds: f32,
    ) -> JointRow {
        let mut row = JointRow {
            joint,
            coordinate,
            ..JointRow::default()
        };
        let jacobian = self.joints[joint].jacobian(coordinate, frames);
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let at = |origin: Vec3| {
                let arm = frames[1].translation - origin;
                Wrench::new(
                    jacobian.linear,
                    jacobian.angular + arm.cross(jacobian.linear),
                ) * sign
            };
            row.sides[side] = self.ends[joint][side].map(|link| {
                let body = &bodies[self.links[link].body];
                (
                    link,
                    at(body.center_position() + body.velocity.linear * seconds),
                )
            });
            if let JointEnd::Ground(frame, velocity) = self.joints[joint].ends[side] {
                row.ground_rate += at(frame.translation).dot(&velocity);
            }
        }
        row
    }

    /// A joint's global frames, `seconds` into the tick.
    fn frames(&self, joint: usize, bodies: &[Body], seconds: f32) -> [Pose; 2] {
        [0, 1].map(
            |side| match (self.joints[joint].ends[side], self.ends[joint][side]) {
                (JointEnd::Body(_, frame), Some(link)) if seconds == 0.0 => {
                    bodies[self.links[link].body].pose * frame
                }
                (JointEnd::Body(_, frame), Some(link)) => {
                    bodies[self.links[link].body].end_pose(seconds) * frame
                }
                (JointEnd::Ground(frame, velocity), _) => {
                    velocity.advance(&frame, Vec3::ZERO, seconds)
                }
                (JointEnd::Body(_, frame), None) => frame,
            },
        )
    }

    /// Aims each locked row so that its joint ends the tick closed, along the arcs that the present
    /// velocities give. Returns the widest gap that those velocities would leave.
    pub fn aim(&mut self, bodies: &[Body], dt: f32) -> f32 {
        self.read(bodies);
        self.targets.clear();
        let (mut widest, mut measured) = (0.0_f32, (usize::MAX, [0.0; COORDINATES]));
        for (row, goal) in self.linkage.rows.iter().zip(&self.goals) {
            if measured.0 != row.joint {
                measured = (
                    row.joint,
                    self.joints[row.joint].measure(&self.frames(row.joint, bodies, dt)),
                );
            }
            let gap = measured.1[row.coordinate] - goal;
            // An angle counts as the gap that it makes 10 cm away.
            widest = widest.max(gap.abs() * if row.coordinate < 3 { 1.0 } else { 0.1 });
            self.targets.push(row.rate(&self.velocities) - gap / dt);
        }
        widest
    }

    /// Call after the bodies are prepared. Makes them meet the locked axes, and gives those that
    /// `is_pushed` their mobility within the assembly.
    pub fn prepare(
        &mut self,
        bodies: &mut [Body],
        is_pushed: impl Fn(usize, &Body) -> bool,
        dt: f32,
    ) {
        self.linkage.mobilities.clear();
        for link in &mut self.links {
            // A light link under tension would flutter faster than a tick can follow. Its geometric
            // stiffness `k = tension / dt` is integrated implicitly, as the inertia `k·dt²`.
            let body = &bodies[link.body];
            let (mobility, added) = body
                .effective_mobility
                .with_least_inertia(link.tension * dt);
            let damping = mobility.response(
                Vec3::ZERO,
                body.velocity.angular * (-TENSION_DAMPING * added),
            );
            link.unjointed = body.velocity + damping;
            self.linkage.mobilities.push(mobility);
        }
        self.linkage.factor();
        self.project_unjointed();
        self.write(bodies);
        self.blocks.clear();
        self.columns.clear();
        for (index, link) in self.links.iter_mut().enumerate() {
            let body = &mut bodies[link.body];
            body.driven_velocity = body.velocity;
            link.blocks = is_pushed(link.body, body).then_some(self.blocks.len());
            if let Some(first) = link.blocks {
                self.linkage.append_blocks(index, &mut self.blocks);
                body.effective_mobility = self.blocks[first + index].to_mobility();
            }
        }
        self.bounded
            .iter_mut()
            .for_each(|row| (row.impulse, row.column) = (0.0, None));
    }

    /// Passes an impulse that one link has just taken on to all the others.
    pub fn spread(&mut self, bodies: &mut [Body], link: usize, wrench: Wrench) {
        let Some(first) = self.links[link].blocks else {
            return;
        };
        self.links[link].unjointed +=
            self.linkage.mobilities[link].response(wrench.linear, wrench.angular);
        let all = self.links.iter().zip(&self.blocks[first..]).enumerate();
        for (_, (other, block)) in all.filter(|(index, _)| *index != link) {
            bodies[other.body].velocity += block.response(wrench);
        }
    }

    /// One Gauss-Seidel step of each limit and motor. Returns how much their rates changed.
    pub fn solve_bounded(&mut self, bodies: &mut [Body]) -> f32 {
        if self.bounded.is_empty() {
            return 0.0;
        }
        self.read(bodies);
        let (count, mut most) = (self.links.len(), 0.0_f32);
        for bounded in &mut self.bounded {
            let (row, rate) = (
                &bounded.row,
                bounded.row.rate(&self.velocities) + bounded.row.ground_rate,
            );
            if bounded.impulse == 0.0 && bounded.motor.is_idle_at(rate) {
                continue;
            }
            let first = *bounded.column.get_or_insert_with(|| {
                self.linkage
                    .append_response(row.sides.into_iter().flatten(), &mut self.columns);
                self.columns.len() - count
            });
            let response = &self.columns[first..][..count];
            let inverse_mass = row.rate(response);
            if inverse_mass < 1e-7 {
                continue;
            }
            let wanted = bounded
                .motor
                .solve(inverse_mass.recip(), rate - bounded.impulse * inverse_mass);
            let change = (wanted - rate) / inverse_mass;
            bounded.impulse += change;
            self.velocities
                .iter_mut()
                .zip(response)
                .for_each(|(velocity, unit)| *velocity += *unit * change);
            for (link, jacobian) in row.sides.into_iter().flatten() {
                self.links[link].unjointed += self.linkage.mobilities[link]
                    .response(jacobian.linear, jacobian.angular)
                    * change;
            }
            most = most.max((wanted - rate).abs());
        }
        self.write(bodies);
        most
    }

    /// Call after a solve. Finds the tensions, and returns whether it is worth solving again.
    pub fn review(&mut self, bodies: &[Body], dt: f32) -> bool {
        self.project_unjointed();
        self.links.iter_mut().for_each(|link| link.tension = 0.0);
        let mut row = 0;
        for rows in self.linkage.rows.chunk_by(|a, b| a.joint == b.joint) {
            let impulses = rows
                .iter()
                .zip(&self.linkage.impulses[row..])
                .filter(|(row, _)| row.coordinate < 3);
            let impulse = impulses
                .map(|(_, impulse)| impulse * impulse)
                .sum::<f64>()
                .sqrt() as f32;
            row += rows.len();
            for (end, link) in self.joints[rows[0].joint]
                .ends
                .iter()
                .zip(self.ends[rows[0].joint])
            {
                if let (JointEnd::Body(_, frame), Some(link)) = (end, link) {
                    let link = &mut self.links[link];
                    link.tension += impulse * frame.translation.distance(bodies[link.body].center);
                }
            }
        }
        self.aim(bodies, dt) > MAX_GAP
    }

    /// In a whip's crack, links turn so far in a tick that aiming along their first tangents fails.
    /// This closes what is left by Newton's method at the tick's end, and keeps each of `pressed`,
    /// a link with the Jacobian of a contact, as it is.
    pub fn close(
        &mut self,
        bodies: &mut [Body],
        pressed: impl Iterator<Item = (usize, Wrench)>,
        dt: f32,
    ) {
        let mut closer = std::mem::take(&mut self.closer);
        closer.mobilities.clone_from(&self.linkage.mobilities);
        pressed.for_each(|(link, jacobian)| closer.mobilities[link].stiffen(jacobian));
        for _ in 0..MAX_CLOSINGS {
            if self.aim(bodies, dt) <= MAX_GAP {
                break;
            }
            closer.rows.clear();
            for rows in self.linkage.rows.chunk_by(|a, b| a.joint == b.joint) {
                let frames = self.frames(rows[0].joint, bodies, dt);
                closer.rows.extend(
                    rows.iter()
                        .map(|row| self.row([row.joint, row.coordinate], &frames, bodies, dt)),
                );
            }
            for (target, row) in self.targets.iter_mut().zip(&self.linkage.rows) {
                *target -= row.rate(&self.velocities);
            }
            self.velocities.fill(Velocity::ZERO);
            closer.factor();
            closer.project(&mut self.velocities, |row| self.targets[row]);
            let turns = self
                .velocities
                .iter()
                .map(|change| change.angular.length() * dt);
            let share = LARGEST_CLOSING_TURN / turns.fold(LARGEST_CLOSING_TURN, f32::max);
            for (link, change) in self.links.iter().zip(&self.velocities) {
                let body = &mut bodies[link.body];
                let end = change.advance(&body.end_pose(dt), body.center, dt * share);
                body.velocity = Velocity::between(&body.pose, &end, body.center, dt);
            }
        }
        self.closer = closer;
    }

    /// Stores the results, and finds the velocities that an engine's own joints will not change.
    pub fn finish(&mut self, bodies: &mut [Body], cache: &mut ContactCache, dt: f32) {
        for index in 0..self.joints.len() {
            if let Some((axis, _)) = self.joints[index].motor {
                let [start, end] = [0.0, dt].map(|seconds| {
                    self.joints[index].measure(&self.frames(index, bodies, seconds))[axis]
                });
                self.joints[index].travel = end - start;
            }
        }
        self.links
            .iter()
            .for_each(|link| cache.store_tension(bodies[link.body].id, link.tension));
        if !self.joints.iter().any(|joint| joint.is_solved_again) {
            return;
        }
        self.read(bodies);
        self.targets.clear();
        self.targets
            .extend(self.linkage.rows.iter().map(|row| -row.ground_rate));
        self.linkage
            .project(&mut self.velocities, |row| self.targets[row]);
        for (link, velocity) in self.links.iter().zip(&self.velocities) {
            bodies[link.body].tangent_velocity = Some(*velocity);
        }
    }

    /// Slows every link by the same share, which keeps the joints closed.
    pub fn slow(&self, bodies: &mut [Body], share: f32) {
        self.links
            .iter()
            .for_each(|link| bodies[link.body].velocity = bodies[link.body].velocity * share);
    }

    fn project_unjointed(&mut self) {
        self.velocities.clear();
        self.velocities
            .extend(self.links.iter().map(|link| link.unjointed));
        self.linkage
            .project(&mut self.velocities, |row| self.targets[row]);
    }

    fn read(&mut self, bodies: &[Body]) {
        self.velocities.clear();
        self.velocities
            .extend(self.links.iter().map(|link| bodies[link.body].velocity));
    }

    fn write(&self, bodies: &mut [Body]) {
        self.links
            .iter()
            .zip(&self.velocities)
            .for_each(|(link, velocity)| bodies[link.body].velocity = *velocity);
    }
}
