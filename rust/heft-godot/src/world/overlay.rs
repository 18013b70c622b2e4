//! A see-through copy of a body's meshes. It borrows nothing from the body.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{MeshInstance3D, Shader, ShaderMaterial};
use godot::prelude::*;

use super::{Event, Events};
use crate::engine;

const RIM_SHADER: &str = "
void vertex() {
    VERTEX += NORMAL * 0.0015;
}
void fragment() {
    float rim = 1.0 - abs(dot(NORMAL, VIEW));
    ALBEDO = TINT;
    ALPHA = 0.2 + 0.6 * rim * rim;
}";

#[derive(Default)]
pub struct OverlayMaterials {
    ghost: Option<Gd<ShaderMaterial>>,
    highlight: Option<Gd<ShaderMaterial>>,
}

impl OverlayMaterials {
    /// A ghost is usually behind the wall that blocks its body, so it shows through walls.
    pub fn ghost(&mut self) -> Gd<ShaderMaterial> {
        self.ghost
            .get_or_insert_with(|| rim_material("depth_test_disabled", "0.45, 0.85, 1.0"))
            .clone()
    }

    pub fn highlight(&mut self) -> Gd<ShaderMaterial> {
        self.highlight
            .get_or_insert_with(|| rim_material("blend_add", "1.0, 0.85, 0.45"))
            .clone()
    }
}

fn rim_material(mode: &str, tint: &str) -> Gd<ShaderMaterial> {
    let mut shader = Shader::new_gd();
    shader.set_code(&format!("shader_type spatial;\nrender_mode unshaded, {mode};\nconst vec3 TINT = vec3({tint});{RIM_SHADER}"));
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    material
}

pub struct Overlay {
    name: &'static str,
    node: Option<Gd<Node3D>>,
    /// The body that it is showing.
    subject: Option<InstanceId>,
}

impl Overlay {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            node: None,
            subject: None,
        }
    }

    pub fn show(
        &mut self,
        hand: InstanceId,
        subject: InstanceId,
        at: Transform3D,
        material: impl FnOnce() -> Gd<ShaderMaterial>,
        events: &mut Events,
    ) {
        if self
            .node
            .take_if(|node| !node.is_instance_valid())
            .is_some()
        {
            self.subject = None;
        }
        let node = self.node.get_or_insert_with(|| {
            let mut node = Node3D::new_alloc();
            node.set_name(self.name);
            node.set_as_top_level(true);
            node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            node
        });
        node.set_transform(at);
        if self.subject.replace(subject) != Some(subject) {
            let material = material();
            events.push(
                node.instance_id(),
                Event::ShowOverlay {
                    parent: hand,
                    subject,
                    material,
                },
            );
        }
    }

    pub fn hide(&mut self, events: &mut Events) {
        if let (Some(_), Some(node)) = (self.subject.take(), &self.node) {
            events.push(node.instance_id_unchecked(), Event::HideOverlay);
        }
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        if let Some(node) = self.node.as_mut().filter(|node| node.is_instance_valid()) {
            node.queue_free();
        }
    }
}

/// Each change to the tree may run a game's handlers, which may free any of the three nodes.
pub fn attach_overlay(
    overlay: InstanceId,
    hand: InstanceId,
    body: InstanceId,
    material: &Gd<ShaderMaterial>,
) -> Option<()> {
    let find = engine::node::<Node3D>;
    let node = find(overlay)?;
    if let Some(mut parent) = node.get_parent() {
        parent.remove_child(&node);
    }
    let (mut node, mut hand, body) = (find(overlay)?, find(hand)?, find(body)?);
    node.get_children().iter_shared().for_each(Gd::free);
    copy_meshes(&body, Transform3D::IDENTITY, &mut node, material);
    node.show();
    hand.add_child_ex(&node).internal(InternalMode::BACK).done();
    Some(())
}

fn copy_meshes(
    from: &Node3D,
    place: Transform3D,
    into: &mut Gd<Node3D>,
    material: &Gd<ShaderMaterial>,
) {
    let children = from.get_children();
    let parts = children
        .iter_shared()
        .filter_map(|child| child.try_cast::<Node3D>().ok());
    for part in parts.filter(|part| part.is_visible() && !part.is_set_as_top_level()) {
        let place = place * part.get_transform();
        if let Some(mesh) = part
            .clone()
            .try_cast::<MeshInstance3D>()
            .ok()
            .and_then(|part| part.get_mesh())
        {
            let mut copy = MeshInstance3D::new_alloc();
            copy.set_mesh(&mesh);
            copy.set_transform(place);
            copy.set_material_override(material);
            copy.set_cast_shadows_setting(ShadowCastingSetting::OFF);
            into.add_child(&copy);
        }
        copy_meshes(&part, place, into, material);
    }
}
