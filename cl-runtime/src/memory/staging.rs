//! Large uploads from ordinary memory, through pinned chunks on several threads.
//!
//! A driver does the same on one thread, whose `memcpy` is far slower than the bus.

use std::sync::Mutex;

use super::Pinned;
use crate::context::Context;
use crate::error::Result;
use crate::sync::lock;

const CHUNK_BYTES: usize = 4 << 20;
const MAX_THREADS: usize = 6;

/// The chunks that no upload is using.
#[derive(Default)]
pub(crate) struct Staging(Mutex<Vec<Pinned<u8>>>);

impl Staging {
    /// Says how many bytes it held.
    pub(crate) fn release(&self) -> usize {
        std::mem::take(&mut *lock(&self.0)).len() * CHUNK_BYTES
    }
}

pub(super) fn pays(device: &crate::Device, bytes: &[u8]) -> bool {
    // Oclgrind crashes if two threads call it.
    bytes.len() >= 2 * CHUNK_BYTES
        && !device.shares_host_memory()
        && !device.info().is_oclgrind()
        && !super::pinned::holds(bytes)
}

/// Calls `send` with each piece of `bytes` and its offset. `send` blocks until the piece has gone.
pub(super) fn upload(
    ctx: &Context,
    bytes: &[u8],
    send: impl Fn(usize, &[u8]) -> Result<()> + Sync,
) -> Result<()> {
    let pieces = Mutex::new(bytes.chunks(CHUNK_BYTES).enumerate());
    let spare = &ctx.shared().staging.0;
    let work = || {
        let kept = lock(spare).pop();
        let mut chunk = kept.map_or_else(|| Pinned::zeroed(ctx, CHUNK_BYTES), Ok)?;
        let next = || lock(&pieces).next();
        while let Some((index, piece)) = next() {
            chunk[..piece.len()].copy_from_slice(piece);
            send(index * CHUNK_BYTES, &chunk[..piece.len()])?;
        }
        let mut spare = lock(spare);
        if spare.len() < MAX_THREADS {
            spare.push(chunk);
        }
        Ok(())
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    // Two even on one core, so that one copies while the other waits.
    let threads = cores
        .clamp(2, MAX_THREADS)
        .min(bytes.len().div_ceil(CHUNK_BYTES));
    std::thread::scope(|scope| {
        // With no threads to be had, this one does it all.
        let helpers: Vec<_> = (1..threads)
            .flat_map(|_| std::thread::Builder::new().spawn_scoped(scope, work))
            .collect();
        let results = helpers.into_iter().map(|helper| {
            helper
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        results.fold(work(), Result::and)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn every_piece_is_sent_once_from_pinned_memory() {
        let ctx = Context::new().unwrap();
        let bytes: Vec<u8> = (0..3 * CHUNK_BYTES + 5)
            .map(|index| (index % 251) as u8)
            .collect();
        let sent = Mutex::new(Vec::new());
        let send = |offset, piece: &[u8]| {
            assert!(super::super::pinned::holds(piece) && piece == &bytes[offset..][..piece.len()]);
            lock(&sent).push((offset, piece.len()));
            Ok(())
        };
        upload(&ctx, &bytes, send).unwrap();
        lock(&sent).sort();
        let whole = |index| (index * CHUNK_BYTES, CHUNK_BYTES);
        assert_eq!(
            *lock(&sent),
            [whole(0), whole(1), whole(2), (3 * CHUNK_BYTES, 5)]
        );
        assert!(ctx.release_unused_memory() >= CHUNK_BYTES);

        let fail_last = |offset, _: &[u8]| {
            if offset < 3 * CHUNK_BYTES {
                Ok(())
            } else {
                Err(Error::NoPlatform)
            }
        };
        assert!(matches!(
            upload(&ctx, &bytes, fail_last),
            Err(Error::NoPlatform)
        ));
    }
}
