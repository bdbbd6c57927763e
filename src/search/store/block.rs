//! Blocks of raw memory, from the allocator or straight from the system.

use memmap2::MmapMut;

/// A page, so that a mapped block takes no more than is counted.
const SMALLEST: usize = 4 << 10;
/// From here on blocks are mapped, because an allocator may not hand freed memory back.
const MAPPED: usize = 128 << 10;
/// So are smaller ones, once a solver has this much from the allocator.
pub const MOST_ON_HEAP: usize = 2 << 20;
pub const HUGE_PAGE: usize = 2 << 20;

pub enum Block {
    Heap(Vec<u64>),
    Mapped(MmapMut),
}

impl Block {
    pub const NONE: Self = Self::Heap(Vec::new());

    /// `on_heap` counts the bytes that come from the allocator.
    pub fn new(size: usize, on_heap: &mut usize) -> Option<Self> {
        let is_mapped = size >= MAPPED || *on_heap >= MOST_ON_HEAP;
        // A process may have only so many maps.
        let Some(map) = is_mapped.then(|| MmapMut::map_anon(size).ok()).flatten() else {
            *on_heap += if size < MAPPED { size } else { return None };
            return Some(Self::Heap(vec![0; size / 8]));
        };
        #[cfg(target_os = "linux")]
        if size >= HUGE_PAGE {
            // Only a hint: without huge pages the search is slower, and as right.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Some(Self::Mapped(map))
    }

    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Heap(words) => bytemuck::cast_slice(words),
            Self::Mapped(map) => map,
        }
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(words) => bytemuck::cast_slice_mut(words),
            Self::Mapped(map) => map,
        }
    }

    /// Whether [`Self::extend`] can make it larger without a copy.
    pub fn can_extend(&self) -> bool {
        cfg!(target_os = "linux") && matches!(self, Self::Mapped(map) if map.len() >= HUGE_PAGE)
    }

    /// Makes it `size` bytes, and says whether that worked.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn extend(&mut self, size: usize) -> bool {
        match self {
            #[cfg(target_os = "linux")]
            #[allow(unsafe_code)]
            // SAFETY: remapping is unsound only past the end of a file, and this map has none.
            // Copying instead would hold both blocks at once, which halves the usable memory.
            Self::Mapped(map) => unsafe {
                map.remap(size, memmap2::RemapOptions::new().may_move(true)).is_ok()
            },
            _ => false,
        }
    }
}

/// Powers of two up to a huge page, which can be reused, and whole huge pages from there.
pub fn block_size(bytes: usize) -> usize {
    if bytes <= HUGE_PAGE {
        bytes.next_power_of_two().max(SMALLEST)
    } else {
        bytes.next_multiple_of(HUGE_PAGE)
    }
}
