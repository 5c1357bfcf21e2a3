//! A list that forgets its oldest items, so that a session's state has a fixed size.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// The last `N` items, oldest first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Recent<T, const N: usize>(Vec<T>);

impl<T, const N: usize> Recent<T, N> {
    pub fn push(&mut self, item: T) {
        if self.0.len() >= N {
            self.0.remove(0);
        }
        self.0.push(item);
    }

    /// Makes `item` the newest, without listing it twice.
    pub fn insert(&mut self, item: T)
    where
        T: PartialEq,
    {
        self.0.retain(|known| *known != item);
        self.push(item);
    }

    /// Removes and returns the oldest item that is `wanted`.
    pub fn take(&mut self, wanted: impl Fn(&T) -> bool) -> Option<T> {
        self.0.iter().position(wanted).map(|index| self.0.remove(index))
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }

    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

/// A list of pairs serves as a small map.
impl<K: PartialEq, V, const N: usize> Recent<(K, V), N> {
    pub fn value_of(&self, key: K) -> Option<&V> {
        self.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
    }

    pub fn remove(&mut self, key: K) {
        self.retain(|(known, _)| *known != key);
    }
}

impl<T, const N: usize> Default for Recent<T, N> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T, const N: usize> Deref for Recent<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_item_unused_for_longest_goes_first() {
        let mut recent = Recent::<u8, 3>::default();
        [1, 2, 3, 1, 4].into_iter().for_each(|item| recent.insert(item));
        assert_eq!(*recent, [3, 1, 4]);
    }
}
