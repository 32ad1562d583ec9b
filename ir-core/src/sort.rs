//! Stable sorting for the compiler. The standard sorts are compiled anew for each type and key, at 2 KB of the
//! playground's download each; these share one copy.

use alloc::vec::Vec;
use core::cmp::Ordering;

pub(crate) fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

pub(crate) fn by_key<T, Key: Ord>(items: &mut [T], key: impl Fn(&T) -> Key) {
    by(items, |one, other| key(one).cmp(&key(other)));
}

pub(crate) fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let swaps = swaps(items.len(), &|one, other| compare(&items[one], &items[other]));
    swaps.into_iter().enumerate().for_each(|(place, other)| items.swap(place, other));
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut wanted: Vec<usize> = (0..length).collect();
    let (mut place_of, mut item_at) = (wanted.clone(), wanted.clone());
    wanted.sort_by(|&one, &other| compare(one, other));
    for (place, wanted) in wanted.iter_mut().enumerate() {
        let (found, displaced) = (place_of[*wanted], item_at[place]);
        (place_of[displaced], item_at[found], *wanted) = (found, displaced, found);
    }
    wanted
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        for length in 0..100 {
            let mut items: Vec<(u32, u32)> = (0..length).map(|index| (index * index * length % 11, index)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::by_key(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
