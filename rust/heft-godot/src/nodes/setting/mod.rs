//! Properties that check what a game writes to them, so that no node needs a setter of its own.

mod limits;

use std::cell::Cell;
use std::fmt::Display;
use std::marker::PhantomData;

use std::rc::Rc;

use godot::classes::Engine;
use godot::meta::GodotType;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

pub use self::limits::check_vector;
use self::limits::{Check, Limits, Verdict};
use crate::engine::{self, report};
use crate::runtime::{self, Described, Update};

/// A type that a [`Setting`] can hold.
pub trait Value {
    /// The type in scripts. It is kept as given, so a script reads back exactly what it wrote.
    type Stored: GodotType + Clone + PartialEq + Display;

    fn from_stored(stored: &Self::Stored) -> Self;
    fn into_stored(self) -> Self::Stored;
}

macro_rules! stored_as {
    ($($value:ty => $stored:ty),*) => {$(
        impl Value for $value {
            type Stored = $stored;

            fn from_stored(stored: &$stored) -> Self {
                stored.clone() as Self
            }

            fn into_stored(self) -> $stored {
                self.into()
            }
        }
    )*};
}

stored_as!(f32 => f64, i32 => i64, u32 => i64, i64 => i64, bool => bool);
stored_as!(Vector2 => Vector2, Vector3 => Vector3, StringName => StringName, PackedStringArray => PackedStringArray);

/// The traits that let a type be an exported field, given its type in scripts and its accessors.
macro_rules! property {
    ([$($bounds:tt)*] $type:ty as $via:ty, |$field:ident| $get:expr, $set:expr) => {
        impl<$($bounds)*> GodotConvert for $type {
            type Via = $via;

            fn godot_shape() -> GodotShape {
                <$via>::godot_shape()
            }
        }

        impl<$($bounds)*> Var for $type {
            type PubType = $via;

            fn var_get($field: &Self) -> $via {
                $get
            }

            fn var_set(field: &mut Self, value: $via) {
                $set(field, value);
            }

            fn var_pub_get(field: &Self) -> $via {
                Self::var_get(field)
            }

            fn var_pub_set(field: &mut Self, value: $via) {
                Self::var_set(field, value);
            }
        }

        impl<$($bounds)*> Export for $type {}
    };
}

/// An exported property that is always finite and within its limits.
pub struct Setting<T: Value> {
    value: T::Stored,
    owner: Owner,
    name: &'static str,
    limits: Limits,
    check: Check<T::Stored>,
}

impl<T: Value> Setting<T> {
    pub fn get(&self) -> T {
        T::from_stored(&self.value)
    }

    /// Writes with no check, for a value that Heft itself chooses.
    pub fn put(&mut self, value: T) {
        self.value = value.into_stored();
        self.owner.announce_change();
    }

    pub fn set(&mut self, given: T::Stored) {
        if !runtime::may_change(self.owner.id) {
            return;
        }
        let name = self.name;
        match (self.check)(given.clone(), &self.limits) {
            Verdict::Accepted(value) => self.value = value,
            Verdict::Clamped(value) => {
                report::warn_about(self.owner.id, name, || {
                    let (low, high) = (self.limits.start(), self.limits.end());
                    format!("{name} = {given} is outside {low} to {high}, so {value} is used.")
                });
                self.value = value;
            }
            Verdict::Refused(demand) => {
                return report::warn_about(self.owner.id, name, || {
                    let kept = &self.value;
                    format!("{name} = {given} is refused: it must {demand}. It stays {kept}.")
                });
            }
        }
        self.owner.announce_change();
    }
}

property!([T: Value] Setting<T> as T::Stored, |field| field.value.clone(), Self::set);

/// A [`Setting`] that a system writes too, through a cell.
pub struct SharedSetting<T: Value> {
    setting: Setting<T>,
    pub cell: Rc<Cell<T::Stored>>,
}

impl<T: Value<Stored: Copy>> SharedSetting<T> {
    pub fn new(setting: Setting<T>) -> Self {
        Self {
            cell: Rc::new(Cell::new(setting.value)),
            setting,
        }
    }

    pub fn get(&self) -> T {
        T::from_stored(&self.cell.get())
    }

    pub fn set(&mut self, value: T::Stored) {
        self.setting.value = self.cell.get();
        self.setting.set(value);
        self.cell.set(self.setting.value);
    }
}

property!([T: Value<Stored: Copy>] SharedSetting<T> as T::Stored, |field| field.cell.get(), Self::set);

/// An exported reference to a node, which becomes empty when that node is freed.
pub struct Link<T> {
    target: Rc<Cell<Option<InstanceId>>>,
    owner: Owner,
    class: PhantomData<T>,
}

impl<T: Inherits<Node>> Link<T> {
    pub fn get(&self) -> Option<Gd<T>> {
        engine::node(self.target.get()?)
    }

    /// What was assigned, which may have been freed since. Makes no call to the engine.
    pub fn id(&self) -> Option<InstanceId> {
        self.target.get()
    }

    /// For a system that writes it too.
    pub fn share(&self) -> Rc<Cell<Option<InstanceId>>> {
        self.target.clone()
    }

    pub fn put(&mut self, node: Option<&Gd<T>>) {
        if runtime::may_change(self.owner.id) {
            self.target.set(node.map(Gd::instance_id_unchecked));
            self.owner.announce_change();
        }
    }
}

property!(
    [T: Inherits<Node>] Link<T> as Option<Gd<T>>,
    |field| field.get(),
    |field: &mut Self, node: Option<Gd<T>>| field.put(node.as_ref())
);

/// The node that settings belong to. It makes them, in that node's `init`.
#[derive(Clone, Copy)]
pub struct Owner {
    pub id: InstanceId,
    update: Update,
}

impl Owner {
    pub fn new<T: Described>(base: &Base<T::Base>) -> Self {
        Self {
            id: base.to_init_gd().instance_id(),
            update: runtime::update::<T>,
        }
    }

    pub fn link<T>(self) -> Link<T> {
        Link {
            target: Rc::default(),
            owner: self,
            class: PhantomData,
        }
    }

    fn announce_change(self) {
        if !Engine::singleton().is_editor_hint() {
            return runtime::changed(self.id, self.update);
        }
        let Ok(mut node) = Gd::<Node>::try_from_instance_id(self.id) else {
            return;
        };
        // Deferred, because both read the node, which is bound while its setter runs.
        if node.is_inside_tree() {
            node.call_deferred("update_configuration_warnings", &[]);
            if node.has_method("update_gizmos") {
                node.call_deferred("update_gizmos", &[]);
            }
        }
    }
}
