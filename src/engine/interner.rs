//! One copy of what many clusters have alike, so that it is compiled and held once.

use std::{
    hash::Hash,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use foldhash::HashMap;

/// It keeps no value alive. A key must hold all that its value depends on.
pub struct Interner<K, T: ?Sized>(Mutex<Option<HashMap<K, Weak<T>>>>);

impl<K: Eq + Hash, T: ?Sized> Interner<K, T> {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// Exchanges a value for the one of this key that is still in use, if there is one.
    pub fn share(&self, key: K, value: &mut Arc<T>) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = known.get_or_insert_default();
        if let Some(earlier) = known.get(&key).and_then(Weak::upgrade) {
            *value = earlier;
            return;
        }
        // Before the table grows, so that the keys of dropped values cannot pile up.
        if known.len() == known.capacity() {
            known.retain(|_, value| value.strong_count() > 0);
            known.reserve(known.len());
        }
        known.insert(key, Arc::downgrade(value));
    }
}

#[test]
fn a_value_is_shared_while_it_is_in_use_and_then_forgotten() {
    let (interner, [mut first, mut second]) = (Interner::new(), [1, 2].map(Arc::new));
    interner.share(0, &mut first);
    interner.share(0, &mut second);
    assert!(Arc::ptr_eq(&first, &second));
    (1..1000).for_each(|key| interner.share(key, &mut Arc::new(key)));
    assert!(interner.0.lock().unwrap().as_ref().unwrap().len() < 10);
}
