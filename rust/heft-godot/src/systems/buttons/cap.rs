//! The node that shows a button's depth: the game's own, or a plain box.

use std::cell::Cell;

use godot::classes::node::InternalMode;
use godot::classes::{BoxMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use super::ButtonProfile;
use crate::engine::convert::{mat3, vec3, vector3};
use crate::engine::{self, Borrowed};
use crate::world::Overrides;

/// The red of a button that is meant to be pressed.
const PLAIN_COLOR: Color = Color::from_rgb(0.85, 0.25, 0.2);

thread_local! {
    /// Only plain caps keep it alive, so nothing is left at exit.
    static PLAIN_MESH: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

/// Makes, sizes or hides the button's plain cap. Returns the node that shows its depth.
pub fn fit_plain_cap(button: &Gd<Node3D>, profile: &ButtonProfile) -> Gd<Node3D> {
    let (size, travel) = (profile.size, profile.travel);
    let plain = profile
        .status
        .plain_cap
        .get()
        .and_then(engine::node::<MeshInstance3D>);
    if let Some(own) = profile.cap.and_then(engine::node) {
        plain.into_iter().for_each(|mut plain| plain.hide());
        return own;
    }
    let mut plain = plain.unwrap_or_else(|| {
        let mut plain = MeshInstance3D::new_alloc();
        plain.set_name("PlainCap");
        plain.set_mesh(&plain_mesh());
        profile.status.plain_cap.set(Some(plain.instance_id()));
        button
            .clone()
            .add_child_ex(&plain)
            .internal(InternalMode::BACK)
            .done();
        plain
    });
    let fit = Transform3D::new(
        Basis::from_scale(Vector3::new(size.x, travel, size.y)),
        Vector3::DOWN * travel / 2.0,
    );
    if plain.get_transform() != fit {
        plain.set_transform(fit);
    }
    plain.show();
    plain.upcast()
}

fn plain_mesh() -> Gd<BoxMesh> {
    PLAIN_MESH
        .get()
        .and_then(|id| Gd::try_from_instance_id(id).ok())
        .unwrap_or_else(|| {
            let mut material = StandardMaterial3D::new_gd();
            material.set_albedo(PLAIN_COLOR);
            let mut mesh = BoxMesh::new_gd();
            mesh.set_material(&material);
            PLAIN_MESH.set(Some(mesh.instance_id()));
            mesh
        })
}

/// The cap goes back up when this is dropped.
pub(super) struct CapNode {
    node: InstanceId,
    /// Known only while it is down, so that a game may move it at rest.
    rest: Option<Vector3>,
    overrides: Overrides,
}

impl CapNode {
    /// `None` for a cap that carries the button, which would run away from its presser.
    pub fn choose(button: &Gd<Node3D>, profile: &ButtonProfile) -> Option<Self> {
        let cap = fit_plain_cap(button, profile);
        let node = cap.instance_id();
        (!engine::contains(&cap, button)).then(|| Self {
            node,
            rest: None,
            overrides: Overrides::new(node, Rid::Invalid),
        })
    }

    /// Whether a presser moves with the cap, and so would hold it down.
    pub fn carries(&self, presser: Option<InstanceId>) -> bool {
        let nodes = self.get().zip(presser.and_then(engine::node::<Node>));
        nodes.is_some_and(|(cap, presser)| engine::contains(&cap, &presser))
    }

    /// `depth` is in the button's own units.
    pub fn show(&mut self, button: &Node3D, depth: f32) {
        let Some(mut cap) = self.get().filter(|cap| depth > 0.0 && cap.is_inside_tree()) else {
            return self.restore();
        };
        let mut shift = vec3(button.get_global_basis() * (Vector3::DOWN * depth));
        if let Some(parent) = cap.get_parent_node_3d() {
            shift = mat3(parent.get_global_basis()).inverse() * shift;
        }
        if shift.is_finite() {
            let rest = *self.rest.get_or_insert_with(|| cap.get_position());
            Borrowed::Position.remember(&mut cap);
            self.overrides.keep_uninterpolated(&cap);
            cap.set_position(rest + vector3(shift));
        }
    }

    fn restore(&mut self) {
        if let Some(mut cap) = self.rest.take().and(self.get()) {
            Borrowed::Position.restore(&mut cap);
        }
        self.overrides.clear(|_| true);
    }

    fn get(&self) -> Option<Gd<Node3D>> {
        engine::node(self.node)
    }
}

impl Drop for CapNode {
    fn drop(&mut self) {
        self.restore();
    }
}
