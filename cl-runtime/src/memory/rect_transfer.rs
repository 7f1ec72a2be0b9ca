//! Reading, writing and copying rectangles of buffers.

use super::{Rect, Region, Slice};
use crate::driver::Strided;
use crate::error::Result;
use crate::profile::Work;
use crate::queue::{Mode, Queue};
use crate::types::ClType;

impl Queue {
    /// Waits for the work that writes `from`, and copies a rectangle of it into one of `to`, of the
    /// same size.
    pub fn read_rect<T: ClType>(
        &self,
        from: &Slice<T>,
        from_rect: Rect,
        to: &mut [T],
        to_rect: Rect,
    ) -> Result<()> {
        let (region, source) = self.locate(from, from_rect, from_rect)?;
        let target = to_rect.locate::<T>(from_rect.size(), to.len())?;
        let Some((size, access)) = byte_size::<T>(from_rect).zip(region.access(Mode::Read)) else {
            return Ok(());
        };
        let work = Work::transfer("read", size.iter().product());
        self.read_and_wait(work, access, |command| {
            let host = (to.as_mut_ptr().cast(), target);
            // SAFETY: the rectangle lies within `to`, which stays borrowed until the command has ended.
            unsafe { command.read_rect((&access.memory.handle, source), host, size) }
        })
    }

    /// Copies a rectangle of `from` into one of `to`, of the same size, and blocks until that is done.
    pub fn write_rect<T: ClType>(
        &self,
        to: &mut Slice<T>,
        to_rect: Rect,
        from: &[T],
        from_rect: Rect,
    ) -> Result<()> {
        let (region, target) = self.locate(to, to_rect, from_rect)?;
        let source = from_rect.locate::<T>(from_rect.size(), from.len())?;
        let Some((size, access)) = byte_size::<T>(to_rect).zip(region.access(Mode::Update)) else {
            return Ok(());
        };
        let work = Work::transfer("write", size.iter().product());
        self.submit_and_wait(work, &mut [access], |command| {
            let host = (from.as_ptr().cast(), source);
            // SAFETY: the rectangle lies within `from`, which stays borrowed until the command has ended.
            unsafe { command.write_rect((&access.memory.handle, target), host, size) }
        })
    }

    /// Queues a copy of a rectangle of `from` into one of `to`, of the same size.
    pub fn copy_rect<T: ClType>(
        &self,
        from: &Slice<T>,
        from_rect: Rect,
        to: &mut Slice<T>,
        to_rect: Rect,
    ) -> Result<()> {
        let (source, read) = self.locate(from, from_rect, from_rect)?;
        let (target, written) = self.locate(to, to_rect, from_rect)?;
        let accesses = source.access(Mode::Read).zip(target.access(Mode::Update));
        let Some((size, (input, output))) = byte_size::<T>(from_rect).zip(accesses) else {
            return Ok(());
        };
        if source.is_in_buffer_of(target) {
            // Within one buffer, drivers refuse pitches that differ and rectangles that overlap.
            let packed = Rect::new(from_rect.size());
            let mut copy = Region::zeroed(&self.shared, size.iter().product())?;
            self.copy_rect(from, from_rect, Slice::of_mut(&mut copy), packed)?;
            return self.copy_rect(Slice::of(&copy), packed, to, to_rect);
        }
        let work = Work::transfer("copy", size.iter().product());
        self.submit(work, &mut [input, output], |command| {
            let (from, to) = (&input.memory.handle, &output.memory.handle);
            command.copy_rect((from, read), (to, written), size)
        })
    }

    /// Where `rect`, which must be of the size of `like`, lies in the slice's buffer.
    fn locate<'a, T: ClType>(
        &self,
        slice: &'a Slice<T>,
        rect: Rect,
        like: Rect,
    ) -> Result<(&'a Region, Strided)> {
        let region = self.own(slice.region())?;
        let mut place = rect.locate::<T>(like.size(), slice.len())?;
        place.offset += region.offset;
        Ok((region, place))
    }
}

/// The size of a rectangle that has been located, with its width in bytes. `None` if it is empty.
fn byte_size<T>(rect: Rect) -> Option<[usize; 3]> {
    let [width, height, depth] = rect.size();
    (!rect.size().contains(&0)).then(|| [width * size_of::<T>(), height, depth])
}
