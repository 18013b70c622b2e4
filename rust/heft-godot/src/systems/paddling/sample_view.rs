//! The debug view of a blade's sample points: green under water, and red above it.

use glam::Vec3;
use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::InternalMode;
use godot::classes::{MultiMesh, MultiMeshInstance3D, SphereMesh, StandardMaterial3D};
use godot::prelude::*;
use heft_core::paddling::Surface;

use crate::engine;
use crate::engine::convert::vector3;

/// Large enough to see at a paddle's length, and small enough that the default 17 do not overlap.
const DOT_RADIUS: f32 = 0.012;

/// An internal child of the blade, which is freed when this is dropped.
pub(super) struct SampleView {
    root: InstanceId,
    wet: Gd<MultiMesh>,
    dry: Gd<MultiMesh>,
}

impl SampleView {
    pub fn add_to(blade: &Gd<Node3D>) -> Self {
        let mut root = Node3D::new_alloc();
        root.set_name("Samples");
        let view = Self {
            root: root.instance_id(),
            wet: add_dots(&mut root, "Wet", Color::GREEN),
            dry: add_dots(&mut root, "Dry", Color::RED),
        };
        blade
            .clone()
            .add_child_ex(&root)
            .internal(InternalMode::BACK)
            .done();
        view
    }

    pub fn is_freed(&self) -> bool {
        !self.root.lookup_validity()
    }

    /// `water` is what lies at each of the points.
    pub fn update(
        &mut self,
        local: impl Iterator<Item = Vec3>,
        global: &[Vec3],
        water: &[Option<Surface>],
    ) {
        let mut counts = [0; 2];
        let mut dots = [&mut self.dry, &mut self.wet];
        for dots in dots
            .iter_mut()
            .filter(|dots| dots.get_instance_count() != global.len() as i32)
        {
            dots.set_visible_instance_count(0);
            dots.set_instance_count(global.len() as i32);
        }
        for ((local, global), water) in local.zip(global).zip(water) {
            let side = usize::from(water.is_some_and(|water| global.y < water.height));
            dots[side].set_instance_transform(
                counts[side],
                Transform3D::new(Basis::IDENTITY, vector3(local)),
            );
            counts[side] += 1;
        }
        for (dots, count) in dots.into_iter().zip(counts) {
            dots.set_visible_instance_count(count);
        }
    }
}

impl Drop for SampleView {
    fn drop(&mut self) {
        if let Some(mut root) = engine::node::<Node>(self.root) {
            root.queue_free();
        }
    }
}

fn add_dots(root: &mut Gd<Node3D>, name: &str, color: Color) -> Gd<MultiMesh> {
    let mut dot = SphereMesh::new_gd();
    dot.set_radius(DOT_RADIUS);
    dot.set_height(2.0 * DOT_RADIUS);
    dot.set_radial_segments(8);
    dot.set_rings(3);
    let mut dots = MultiMesh::new_gd();
    dots.set_transform_format(TransformFormat::TRANSFORM_3D);
    dots.set_mesh(&dot);
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_albedo(color);
    // The points lie inside the blade's own mesh, and under the water's.
    material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
    let mut instance = MultiMeshInstance3D::new_alloc();
    instance.set_name(name);
    instance.set_multimesh(&dots);
    instance.set_material_override(&material);
    root.add_child(&instance);
    dots
}
