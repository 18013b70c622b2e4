//! Builds the search trees of large meshes on another thread, and frees them there.

use std::sync::{Arc, mpsc};
use std::thread::{Builder, JoinHandle};

use super::mesh::Mesh;

/// A mesh of this many triangles is indexed in a tenth of a millisecond.
const SMALL_MESH: usize = 500;

type Job = Box<dyn FnOnce() + Send>;

/// Its thread starts when the first large mesh comes.
#[derive(Default)]
pub struct MeshIndexer {
    worker: Option<(mpsc::Sender<Job>, JoinHandle<()>)>,
    /// Giving many megabytes back to the system can take a whole frame.
    large: Vec<Arc<Mesh>>,
}

impl MeshIndexer {
    pub fn index(&mut self, mesh: &Arc<Mesh>) {
        if mesh.triangle_count() <= SMALL_MESH {
            return mesh.index();
        }
        self.large.push(mesh.clone());
        let mesh = Arc::downgrade(mesh);
        self.run(Box::new(move || {
            mesh.upgrade().iter().for_each(|mesh| mesh.index())
        }));
    }

    /// Frees the large meshes that nothing else has any more.
    pub fn purge(&mut self) {
        let unused: Vec<_> = self
            .large
            .extract_if(.., |mesh| Arc::strong_count(mesh) == 1)
            .collect();
        if !unused.is_empty() {
            self.run(Box::new(move || drop(unused)));
        }
    }

    fn run(&mut self, job: Job) {
        if self.worker.is_none() {
            let (sender, jobs) = mpsc::channel::<Job>();
            let thread = Builder::new()
                .name("heft-meshes".into())
                .spawn(move || jobs.iter().for_each(|job| job()));
            self.worker = thread.ok().map(|thread| (sender, thread));
        }
        match &self.worker {
            Some((sender, _)) => sender.send(job).unwrap_or_else(|refused| refused.0()),
            None => job(),
        }
    }
}

impl Drop for MeshIndexer {
    /// The thread runs this library's code, so it must end before the library is unloaded.
    fn drop(&mut self) {
        self.large.clear();
        if let Some((sender, thread)) = self.worker.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}
