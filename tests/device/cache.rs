//! The caches of built programs.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use cl_runtime::DiskCache;
use cl_runtime::prelude::*;

use crate::support::{
    assert_passes, fails, fresh_context, is_rerun, rerun, rerun_as, with_environment,
};

const TEXT: &str = "kernel void store(global int* out) { out[get_global_id(0)] = VALUE; }";

fn stored_by(ctx: &Context, program: &Program) -> i32 {
    let mut out = Buffer::<i32>::zeroed(ctx, 1).unwrap();
    program
        .kernel("store")
        .unwrap()
        .launch(ctx.queue(), 1, (&mut out,))
        .unwrap();
    ctx.queue().read(&out).unwrap()[0]
}

/// Whether the program that stores `value` came from a cache.
fn is_cached(ctx: &Context, value: i32) -> bool {
    let generated = Cell::new(false);
    let generate = || {
        generated.set(true);
        TEXT.to_owned()
    };
    let program = Program::from_generator(
        ctx,
        "store",
        &BuildOptions::new().define("VALUE", value),
        generate,
    )
    .unwrap();
    assert_eq!(stored_by(ctx, &program), value);
    !generated.get()
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn a_context_builds_a_program_once() {
    let ctx = fresh_context(DiskCache::off());
    assert_eq!(
        [1, 1, 2, 1].map(|value| is_cached(&ctx, value)),
        [false, true, false, true]
    );
    assert!(!is_cached(&fresh_context(DiskCache::off()), 1));
}

#[test]
fn another_context_finds_it_on_disk_also_after_a_move() {
    let folder = tempfile::tempdir().unwrap();
    let (first, moved) = (
        folder.path().join("made/on demand"),
        folder.path().join("moved"),
    );
    assert!(!is_cached(&fresh_context(DiskCache::at(&first)), 1));
    fs::rename(first, &moved).unwrap();
    let ctx = fresh_context(DiskCache::at(&moved));
    assert_eq!([1, 2].map(|value| is_cached(&ctx, value)), [true, false]);

    fs::write(moved.join("notes.txt"), "mine").unwrap();
    ctx.disk_cache().clear().unwrap();
    assert_eq!(files(&moved), [moved.join("notes.txt")]);
}

#[test]
fn a_cached_program_is_still_checked() {
    let folder = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let ctx = fresh_context(DiskCache::at(folder.path()));
        let store = Program::from_source(&ctx, TEXT, &BuildOptions::new().define("VALUE", 1))
            .unwrap()
            .kernel("store")
            .unwrap();
        let mut out = Buffer::<i32>::zeroed(&ctx, 1).unwrap();
        store.launch(ctx.queue(), 2, (&mut out,)).unwrap();
        fails(ctx.queue().read(&out), &["`out[1]`", "<source>:1"]);
        fails(
            store.launch(ctx.queue(), 1, (&out,)),
            &["the kernel writes it"],
        );
    }
}

#[test]
fn a_header_that_changes_or_comes_to_exist_makes_a_new_program() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(
        "#if __has_include(\"value.h\")\n#include \"value.h\"\n#else\n#define VALUE 0\n#endif\n{TEXT}"
    );
    let options = BuildOptions::new().include(folder.path());
    let context = || fresh_context(DiskCache::at(folder.path()));
    let lasting = context();
    for value in [0, 1, 2] {
        if value > 0 {
            let header = format!("#define VALUE {value}");
            fs::write(folder.path().join("value.h"), header).unwrap();
        }
        for ctx in [&lasting, &context()] {
            for program in [
                Program::from_generator(ctx, "key", &options, || text.clone()),
                Program::from_source(ctx, &text, &options),
            ] {
                assert_eq!(stored_by(ctx, &program.unwrap()), value);
            }
        }
    }
}

#[test]
fn two_applications_may_give_their_generators_one_key() {
    if is_rerun() {
        return assert!(!is_cached(&Context::new().unwrap(), 1));
    }
    let folder = tempfile::tempdir().unwrap();
    assert!(!is_cached(&fresh_context(DiskCache::at(folder.path())), 1));
    let this = std::env::current_exe().unwrap();
    let beside = tempfile::tempdir_in(this.parent().unwrap()).unwrap();
    let other = beside.path().join(this.file_name().unwrap());
    fs::hard_link(&this, &other).unwrap();
    let variables = [
        ("CL_CACHE_DIR", folder.path().to_str().unwrap()),
        ("CL_NO_CACHE", ""),
    ];
    assert_passes(rerun_as(&other, &variables));
    assert_eq!(files(folder.path()).len(), 2);
}

#[test]
fn a_damaged_or_unknown_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!is_cached(&fresh_context(DiskCache::at(folder.path())), 1));
    let file = &files(folder.path())[0];
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| *bytes.last_mut().unwrap() ^= 1,
        |bytes| bytes[19] = b'9',
    ];
    for damage in damages {
        let mut bytes = fs::read(file).unwrap();
        damage(&mut bytes);
        fs::write(file, bytes).unwrap();
        assert_eq!(
            [(); 2].map(|()| is_cached(&fresh_context(DiskCache::at(folder.path())), 1)),
            [false, true]
        );
    }
}

#[test]
fn the_least_recently_used_programs_make_room() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!is_cached(&fresh_context(DiskCache::at(folder.path())), 1));
    let room_for_two = fs::metadata(&files(folder.path())[0]).unwrap().len() * 5 / 2;
    let is_cached = |value| {
        is_cached(
            &fresh_context(DiskCache::at(folder.path()).max_bytes(room_for_two)),
            value,
        )
    };
    assert_eq!(
        [2, 1, 3, 1, 2].map(is_cached),
        [false, true, false, true, false]
    );
    assert_eq!(files(folder.path()).len(), 2);
}

#[test]
fn a_program_that_is_larger_than_the_cache_pushes_out_no_other() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!is_cached(&fresh_context(DiskCache::at(folder.path())), 1));
    let before = files(folder.path());
    let room = fs::metadata(&before[0]).unwrap().len() + 100;
    let ctx = fresh_context(DiskCache::at(folder.path()).max_bytes(room));
    let longer = format!("{TEXT} {}", TEXT.replace("store", "another"));
    Program::from_source(&ctx, &longer, &BuildOptions::new().define("VALUE", 1)).unwrap();
    assert_eq!(files(folder.path()), before);
}

#[test]
fn an_empty_path_is_the_working_folder() {
    assert_eq!(DiskCache::at(""), DiskCache::at("."));
}

#[test]
fn a_folder_that_cannot_be_written_fails_no_build() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(!is_cached(
        &fresh_context(DiskCache::at(file.path().join("below a file"))),
        1
    ));
    let folder = tempfile::tempdir().unwrap();
    assert!(!is_cached(
        &fresh_context(DiskCache::at(folder.path()).max_bytes(1)),
        1
    ));
    assert!(files(folder.path()).is_empty());
}

#[test]
fn eight_processes_build_one_program_at_once() {
    if is_rerun() {
        let was_cached = is_cached(&Context::new().unwrap(), 1);
        return assert!(was_cached || std::env::var_os("IS_LATE").is_none());
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    let driver_caches: Vec<_> = (0..8).map(|_| tempfile::tempdir().unwrap()).collect();
    // Processes can collide in PoCL's own cache, which is not under test.
    let start = |own: &tempfile::TempDir, late: &str| {
        rerun(&[
            ("IS_LATE", late),
            ("CL_CACHE_DIR", path),
            ("CL_NO_CACHE", ""),
            ("POCL_CACHE_DIR", own.path().to_str().unwrap()),
        ])
    };
    let children: Vec<_> = driver_caches.iter().map(|own| start(own, "")).collect();
    children.into_iter().for_each(assert_passes);
    assert_eq!(files(folder.path()).len(), 1);
    assert_passes(start(&driver_caches[0], "1"));
}

#[test]
fn the_environment_turns_the_cache_off() {
    with_environment(&[("CL_NO_CACHE", "1"), ("CL_CACHE_DIR", "unused")], || {
        assert_eq!(Context::new().unwrap().disk_cache().folder(), None);
    });
}
