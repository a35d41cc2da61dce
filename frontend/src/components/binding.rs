//! Connects a form field to the value that it edits.

use leptos::prelude::*;

/// A value that a field shows and sets: a signal, or a part of something larger.
pub struct Binding<T: Send + Sync + 'static> {
    getter: Callback<(), T>,
    setter: Callback<T>,
}

impl<T: Send + Sync> Clone for Binding<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Binding<T> {}

impl<T: Send + Sync> Binding<T> {
    pub fn new(get: impl Fn() -> T + Send + Sync + 'static, set: impl Fn(T) + Send + Sync + 'static) -> Self {
        Self { getter: Callback::new(move |()| get()), setter: Callback::new(set) }
    }

    pub fn get(self) -> T {
        self.getter.run(())
    }

    pub fn set(self, value: T) {
        self.setter.run(value);
    }

    pub fn update(self, change: impl FnOnce(&mut T)) {
        let mut value = untrack(|| self.get());
        change(&mut value);
        self.set(value);
    }
}

impl<T: Clone + Send + Sync> From<RwSignal<T>> for Binding<T> {
    fn from(signal: RwSignal<T>) -> Self {
        Self::new(move || signal.get(), move |value| signal.set(value))
    }
}

/// Binds one field of a struct that is in a signal or a [`Binding`], as in `bind_field!(plan.sample.seed)`.
macro_rules! bind_field {
    ($whole:ident $(.$path:ident)+) => {{
        let whole = $crate::components::Binding::from($whole);
        let get = move || whole.get()$(.$path)+;
        let set = move |value| whole.update(|whole| whole$(.$path)+ = value);
        $crate::components::Binding::new(get, set)
    }};
}
pub(crate) use bind_field;
