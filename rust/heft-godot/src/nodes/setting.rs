//! Properties that check what a game writes to them, so that no node needs a setter of its own.

use std::cell::Cell;
use std::fmt::Display;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::rc::Rc;

use godot::classes::Engine;
use godot::meta::GodotType;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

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
stored_as!(Vector2 => Vector2, Vector3 => Vector3, StringName => StringName);

/// What a setting makes of a value.
enum Verdict<T> {
    Accepted(T),
    Clamped(T),
    /// Completes the sentence "It must ...".
    Refused(&'static str),
}

type Limits = RangeInclusive<f64>;
type Check<T> = fn(T, &Limits) -> Verdict<T>;

const UNLIMITED: Limits = f64::MIN..=f64::MAX;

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

    fn set(&mut self, given: T::Stored) {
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

impl<T: Value> GodotConvert for Setting<T> {
    type Via = T::Stored;

    fn godot_shape() -> GodotShape {
        T::Stored::godot_shape()
    }
}

impl<T: Value> Var for Setting<T> {
    type PubType = T::Stored;

    fn var_get(field: &Self) -> T::Stored {
        field.value.clone()
    }

    fn var_set(field: &mut Self, value: T::Stored) {
        field.set(value);
    }

    fn var_pub_get(field: &Self) -> T::Stored {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: T::Stored) {
        Self::var_set(field, value);
    }
}

impl<T: Value> Export for Setting<T> {}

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
}

impl<T: Value> GodotConvert for SharedSetting<T> {
    type Via = T::Stored;

    fn godot_shape() -> GodotShape {
        T::Stored::godot_shape()
    }
}

impl<T: Value<Stored: Copy>> Var for SharedSetting<T> {
    type PubType = T::Stored;

    fn var_get(field: &Self) -> T::Stored {
        field.cell.get()
    }

    fn var_set(field: &mut Self, value: T::Stored) {
        field.setting.value = field.cell.get();
        field.setting.set(value);
        field.cell.set(field.setting.value);
    }

    fn var_pub_get(field: &Self) -> T::Stored {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: T::Stored) {
        Self::var_set(field, value);
    }
}

impl<T: Value<Stored: Copy>> Export for SharedSetting<T> {}

/// An exported reference to a node, which becomes empty when that node is freed.
pub struct Link<T> {
    target: Option<InstanceId>,
    owner: Owner,
    class: PhantomData<T>,
}

impl<T: Inherits<Node>> Link<T> {
    pub fn get(&self) -> Option<Gd<T>> {
        engine::node(self.target?)
    }

    /// What was assigned, which may have been freed since. Makes no call to the engine.
    pub fn id(&self) -> Option<InstanceId> {
        self.target
    }

    pub fn put(&mut self, node: Option<&Gd<T>>) {
        self.target = node.map(Gd::instance_id_unchecked);
        self.owner.announce_change();
    }
}

impl<T: Inherits<Node>> GodotConvert for Link<T> {
    type Via = Option<Gd<T>>;

    fn godot_shape() -> GodotShape {
        Option::<Gd<T>>::godot_shape()
    }
}

impl<T: Inherits<Node>> Var for Link<T> {
    type PubType = Option<Gd<T>>;

    fn var_get(field: &Self) -> Option<Gd<T>> {
        field.get()
    }

    fn var_set(field: &mut Self, node: Option<Gd<T>>) {
        field.put(node.as_ref());
    }

    fn var_pub_get(field: &Self) -> Option<Gd<T>> {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, node: Option<Gd<T>>) {
        Self::var_set(field, node);
    }
}

impl<T: Inherits<Node>> Export for Link<T> {}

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

    pub fn number(self, name: &'static str, default: f64, limits: Limits) -> Setting<f32> {
        self.setting(name, default, limits, |given: f64, limits| {
            let clamped = given.clamp(*limits.start(), *limits.end());
            judge(given, given.is_finite(), clamped)
        })
    }

    pub fn integer(
        self,
        name: &'static str,
        default: i64,
        limits: RangeInclusive<i32>,
    ) -> Setting<i32> {
        let limits = f64::from(*limits.start())..=f64::from(*limits.end());
        self.setting(name, default, limits, |given: i64, limits| {
            let clamped = given.clamp(*limits.start() as i64, *limits.end() as i64);
            judge(given, true, clamped)
        })
    }

    /// Keeps the low 32 bits as Godot's own masks do, so that -1 means every layer.
    pub fn mask(self, name: &'static str, default: u32) -> Setting<u32> {
        self.setting(name, default.into(), UNLIMITED, |given, _| {
            Verdict::Accepted((given as u32).into())
        })
    }

    pub fn flag(self, name: &'static str, default: bool) -> Setting<bool> {
        self.unchecked(name, default)
    }

    pub fn seed(self, name: &'static str, default: i64) -> Setting<i64> {
        self.unchecked(name, default)
    }

    pub fn action(self, name: &'static str, default: &str) -> Setting<StringName> {
        self.unchecked(name, StringName::from(default))
    }

    /// The limits hold for each component.
    pub fn vector2(self, name: &'static str, default: Vector2, limits: Limits) -> Setting<Vector2> {
        self.setting(name, default, limits, |given: Vector2, limits| {
            let low = Vector2::splat(*limits.start() as f32);
            let high = Vector2::splat(*limits.end() as f32);
            judge(given, given.is_finite(), given.clamp(low, high))
        })
    }

    /// The limits hold for each component.
    pub fn vector3(self, name: &'static str, default: Vector3, limits: Limits) -> Setting<Vector3> {
        self.setting(name, default, limits, |given: Vector3, limits| {
            let low = Vector3::splat(*limits.start() as f32);
            let high = Vector3::splat(*limits.end() as f32);
            judge(given, given.is_finite(), given.clamp(low, high))
        })
    }

    /// A vector that can always be normalised. It is not stored so, because the inspector
    /// edits one component at a time.
    pub fn axis(self, name: &'static str, default: Vector3) -> Setting<Vector3> {
        self.setting(name, default, UNLIMITED, |given: Vector3, _| {
            if (1e-4..=1e9).contains(&given.length()) {
                Verdict::Accepted(given)
            } else {
                Verdict::Refused("be a finite direction, not zero")
            }
        })
    }

    pub fn link<T>(self) -> Link<T> {
        Link {
            target: None,
            owner: self,
            class: PhantomData,
        }
    }

    fn unchecked<T: Value>(self, name: &'static str, default: T::Stored) -> Setting<T> {
        self.setting(name, default, UNLIMITED, |given, _| {
            Verdict::Accepted(given)
        })
    }

    fn setting<T: Value>(
        self,
        name: &'static str,
        value: T::Stored,
        limits: Limits,
        check: Check<T::Stored>,
    ) -> Setting<T> {
        Setting {
            value,
            owner: self,
            name,
            limits,
            check,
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

fn judge<T: PartialEq>(given: T, is_finite: bool, clamped: T) -> Verdict<T> {
    if !is_finite {
        Verdict::Refused("be finite")
    } else if clamped == given {
        Verdict::Accepted(given)
    } else {
        Verdict::Clamped(clamped)
    }
}
