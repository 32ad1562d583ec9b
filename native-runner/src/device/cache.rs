//! Compiled kernels on disk, so that a second run starts without the driver's compiler.
//!
//! An entry is a file named by the hash of all that went into it, which holds a checksum and then the binary. It
//! appears by an atomic rename, so concurrent runs need no lock. A cache that cannot be read or written only costs time.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;
use tempfile::NamedTempFile;
use twox_hash::XxHash3_128;

/// Entries of another format lie in another folder.
const FORMAT: &str = "kernels-1";
const CAPACITY: u64 = 256 << 20;
/// Each shard is bounded alone, so that a write looks at few files.
const SHARDS: u64 = 16;

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    capacity: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Key(u128);

impl Key {
    pub(crate) fn of<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        let joined: String = parts.into_iter().map(|part| format!("{}:{part}", part.len())).collect();
        Self(XxHash3_128::oneshot(joined.as_bytes()))
    }

    fn checksum(self, binary: &[u8]) -> [u8; 16] {
        (XxHash3_128::oneshot(binary) ^ self.0).to_le_bytes()
    }
}

impl Cache {
    /// The cache in `MILLINER_CACHE`, or else in the user's cache folder. An empty `MILLINER_CACHE` means none.
    pub fn of_user() -> Option<Self> {
        let folder = match std::env::var_os("MILLINER_CACHE") {
            Some(folder) if folder.is_empty() => return None,
            Some(folder) => folder.into(),
            None => dirs::cache_dir()?.join("milliner"),
        };
        Some(Self::new(folder, CAPACITY))
    }

    pub fn new(folder: PathBuf, capacity: u64) -> Self {
        Self { folder: folder.join(FORMAT), capacity }
    }

    /// `None` also if the entry is damaged.
    pub(crate) fn get(&self, key: Key) -> Option<Vec<u8>> {
        let path = self.path(key);
        let entry = fs::read(&path).ok()?;
        let (checksum, binary) = entry.split_first_chunk()?;
        _ = File::options().append(true).open(&path).and_then(|file| file.set_modified(SystemTime::now()));
        (*checksum == key.checksum(binary)).then(|| binary.to_vec())
    }

    pub(crate) fn put(&self, key: Key, binary: &[u8]) {
        _ = self.write(key, binary).and_then(|()| self.evict(key));
    }

    /// Waits until no other process is timing a kernel, and keeps them waiting while the result lives.
    pub(crate) fn take_turn(&self) -> Option<File> {
        let file =
            fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join("timing.lock"))).ok()?;
        file.lock().ok().map(|()| file)
    }

    fn write(&self, key: Key, binary: &[u8]) -> io::Result<()> {
        fs::create_dir_all(self.shard(key))?;
        let mut file = NamedTempFile::new_in(self.shard(key))?;
        file.write_all(&[&key.checksum(binary), binary].concat())?;
        file.persist(self.path(key))?;
        Ok(())
    }

    /// Removes the entries of `key`'s shard that were used longest ago, until the rest fit.
    fn evict(&self, key: Key) -> io::Result<()> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok()?;
            let metadata = entry.metadata().ok()?;
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
        };
        let mut entries: Vec<_> = fs::read_dir(self.shard(key))?.filter_map(describe).collect();
        entries.sort();
        let mut kept = 0;
        for (_, size, path) in entries.into_iter().rev() {
            kept += size;
            if kept > self.capacity / SHARDS {
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn shard(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:x}", key.0 as u64 % SHARDS))
    }

    fn path(&self, key: Key) -> PathBuf {
        self.shard(key).join(format!("{:032x}", key.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    fn cache(capacity: u64) -> (tempfile::TempDir, Cache) {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path().into(), capacity);
        (folder, cache)
    }

    #[test]
    fn every_part_of_the_key_counts() {
        let (_folder, cache) = cache(CAPACITY);
        cache.put(Key::of(["ab", "c"]), b"binary");
        assert_eq!(cache.get(Key::of(["ab", "c"])).unwrap(), b"binary");
        assert_eq!(cache.get(Key::of(["a", "bc"])), None);
    }

    #[test]
    fn a_damaged_entry_is_a_miss_until_it_is_written_again() {
        let (_folder, cache) = cache(CAPACITY);
        let key = Key::of(["code"]);
        cache.put(key, b"binary");
        let whole = fs::read(cache.path(key)).unwrap();
        for damaged in [&whole[..0], &whole[..20], &[&whole[..21], b"!"].concat()] {
            fs::write(cache.path(key), damaged).unwrap();
            assert_eq!(cache.get(key), None);
        }
        cache.put(key, b"binary");
        assert_eq!(cache.get(key).unwrap(), b"binary");
    }

    #[test]
    fn the_entry_used_longest_ago_makes_room() {
        let (_folder, cache) = cache(SHARDS * 250);
        let [first, second, third] = [1, 2, 3].map(|index| Key(index * u128::from(SHARDS)));
        for (key, age) in [(first, 20), (second, 10)] {
            cache.put(key, &[0; 100]);
            File::open(cache.path(key)).unwrap().set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
        }
        cache.get(first);
        cache.put(third, &[0; 100]);
        assert_eq!([first, second, third].map(|key| cache.get(key).is_some()), [true, false, true]);
    }

    #[test]
    fn concurrent_writers_never_show_half_an_entry() {
        let (_folder, cache) = cache(CAPACITY);
        let key = Key::of(["code"]);
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let cache = &cache;
                scope.spawn(move || {
                    for _ in 0..20 {
                        cache.put(key, &[writer; 50_000]);
                        assert_eq!(cache.get(key).unwrap().len(), 50_000);
                    }
                });
            }
        });
    }
}
