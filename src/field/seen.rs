use std::{collections::HashSet, hash::Hash};

const INLINE: usize = 16;

/// A set that allocates nothing for the short lists of real objects, and stays linear for long ones.
pub struct Seen<K> {
    first: [Option<K>; INLINE],
    rest: Option<HashSet<K>>,
}

impl<K> Default for Seen<K> {
    fn default() -> Self {
        Self { first: [const { None }; INLINE], rest: None }
    }
}

impl<K: Eq + Hash> Seen<K> {
    /// Adds the key, and tells whether it is new.
    pub fn insert(&mut self, key: K) -> bool {
        match self.first.iter_mut().find(|slot| slot.as_ref().is_none_or(|known| *known == key)) {
            Some(slot) => slot.replace(key).is_none(),
            None => self.rest.get_or_insert_default().insert(key),
        }
    }

    pub fn contains(&self, key: &K) -> bool {
        self.first.iter().map_while(Option::as_ref).any(|known| known == key)
            || self.rest.as_ref().is_some_and(|rest| rest.contains(key))
    }
}

impl<K: Eq + Hash> FromIterator<K> for Seen<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut seen = Self::default();
        for key in keys {
            seen.insert(key);
        }
        seen
    }
}
