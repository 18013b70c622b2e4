//! Builds the search trees of large meshes on another thread.

use std::sync::{Arc, Weak, mpsc};
use std::thread::{Builder, JoinHandle};

use super::mesh::Mesh;

/// A mesh of this many triangles is indexed in a tenth of a millisecond.
const SMALL_MESH: usize = 500;

/// Its thread starts when the first large mesh comes.
#[derive(Default)]
pub struct MeshIndexer(Option<(mpsc::Sender<Weak<Mesh>>, JoinHandle<()>)>);

impl MeshIndexer {
    pub fn index(&mut self, mesh: &Arc<Mesh>) {
        let is_large = mesh.triangles_to_index() > SMALL_MESH;
        if is_large && self.0.is_none() {
            let (sender, meshes) = mpsc::channel::<Weak<Mesh>>();
            let work = move || {
                let alive = meshes.iter().filter_map(|mesh| mesh.upgrade());
                alive.for_each(|mesh| mesh.index());
            };
            let thread = Builder::new().name("heft-meshes".into()).spawn(work);
            self.0 = thread.ok().map(|thread| (sender, thread));
        }
        let worker = self.0.as_ref().filter(|_| is_large);
        if worker.is_none_or(|(sender, _)| sender.send(Arc::downgrade(mesh)).is_err()) {
            mesh.index();
        }
    }
}

impl Drop for MeshIndexer {
    /// The thread runs this library's code, so it must end before the library is unloaded.
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}
