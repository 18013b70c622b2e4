//! The debug view of a blade's sample points: green under water, and red above it.

use glam::Vec3;
use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::InternalMode;
use godot::classes::{MultiMesh, MultiMeshInstance3D, SphereMesh, StandardMaterial3D};
use godot::prelude::*;
use heft_core::paddling::Surface;

use crate::engine;
use crate::nodes::PaddleBlade;

const DOT_RADIUS: f32 = 0.012;

/// An internal child of the blade.
#[derive(Clone)]
pub struct SampleView {
    root: InstanceId,
    wet: Gd<MultiMesh>,
    dry: Gd<MultiMesh>,
}

/// `samples` are global, and `water` is what lies at each.
pub(super) fn update(blade: &mut Gd<PaddleBlade>, samples: &[Vec3], water: &[Option<Surface>]) {
    if !blade.bind().show_samples.get() {
        return hide(blade);
    }
    let known = blade.bind().sample_view.clone();
    let view = known.filter(|view| view.root.lookup_validity());
    let view = view.unwrap_or_else(|| add_view(blade));
    let points = blade.bind().get_sample_points();
    for (mut dots, shows_wet) in [(view.wet, true), (view.dry, false)] {
        if dots.get_instance_count() != points.len() as i32 {
            dots.set_visible_instance_count(0);
            dots.set_instance_count(points.len() as i32);
        }
        let mut count = 0;
        for ((local, global), water) in points.as_slice().iter().zip(samples).zip(water) {
            if water.is_some_and(|water| global.y < water.height) == shows_wet {
                dots.set_instance_transform(count, Transform3D::new(Basis::IDENTITY, *local));
                count += 1;
            }
        }
        dots.set_visible_instance_count(count);
    }
}

pub(super) fn hide(blade: &mut Gd<PaddleBlade>) {
    let view = blade.bind_mut().sample_view.take();
    if let Some(mut root) = view.and_then(|view| engine::node::<Node>(view.root)) {
        root.queue_free();
    }
}

fn add_view(blade: &mut Gd<PaddleBlade>) -> SampleView {
    let mut root = Node3D::new_alloc();
    root.set_name("Samples");
    let view = SampleView {
        root: root.instance_id(),
        wet: add_dots(&mut root, "Wet", Color::GREEN),
        dry: add_dots(&mut root, "Dry", Color::RED),
    };
    blade
        .add_child_ex(&root)
        .internal(InternalMode::BACK)
        .done();
    blade.bind_mut().sample_view = Some(view.clone());
    view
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
