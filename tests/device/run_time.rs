//! Programs whose source is known only at run time.

use cl_runtime::prelude::*;
use cl_runtime::{Argument, Error, Sources};

use crate::support::{ctx, fails, output, queue, read, upload, zeroed};

const SAXPY: &str = "
kernel void saxpy(float a, global const float* x, global float* y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
}";

fn build(text: &str) -> cl_runtime::Result<Program> {
    Program::from_source(ctx(), text, &BuildOptions::new())
}

#[test]
fn a_kernel_is_found_by_name_and_launched() {
    let program = build(SAXPY).unwrap();
    assert_eq!(program.kernel_names().unwrap(), ["saxpy"]);
    fails(program.kernel("saxpi"), &["no kernel `saxpi`", "`saxpy`"]);
    fails(program.kernel("sax\0"), &["no kernel"]);

    let (saxpy, x, mut y) = (
        program.kernel("saxpy").unwrap(),
        upload(&[9f32, 1.0, 2.0]),
        upload(&[1f32; 2]),
    );
    saxpy
        .launch(queue(), 2, (2f32, &x.view(1..).unwrap(), &mut y))
        .unwrap();
    let listed: Vec<Box<dyn Argument>> = vec![Box::new(1f32), Box::new(&x), Box::new(&mut y)];
    saxpy.launch(queue(), 1, listed).unwrap();
    assert_eq!(read(&y), [12.0, 5.0]);
}

#[test]
fn arguments_are_checked_against_the_c() {
    let (saxpy, x, mut y) = (
        build(SAXPY).unwrap().kernel("saxpy").unwrap(),
        zeroed::<f32>(1),
        zeroed::<f32>(1),
    );
    fails(
        saxpy.launch(queue(), 1, (&x, &mut y)),
        &["takes 3 arguments, but 2"],
    );
    fails(
        saxpy.launch(queue(), 1, (2.0, &x, &mut y)),
        &["`a` is `float` in C", "`f64`"],
    );
    fails(
        saxpy.launch(queue(), 1, (2, &x, &mut y)),
        &["`a` is `float` in C", "`i32`"],
    );
    fails(
        saxpy.launch(queue(), 1, (2f32, &zeroed::<u32>(1), &mut y)),
        &["`x`", "`&[u32]`"],
    );
    fails(
        saxpy.launch(queue(), 1, (2f32, &x, &y)),
        &["`y`", "the kernel writes it"],
    );
    fails(
        saxpy.launch(queue(), 1, (2f32, 0u64, &mut y)),
        &["`x`", "`u64`"],
    );
    fails(
        saxpy.launch(queue(), 1, (2f32, Local::<f32>::new(1), &mut y)),
        &["`x`", "`Local<f32>`"],
    );
}

#[test]
fn a_struct_must_have_the_c_s_size_and_fields() {
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Padded(Float3, f32, [u8; 12]);
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct ByHand([f32; 3], f32);
    #[derive(Clone, Copy, ClType)]
    #[repr(C)]
    struct Integer(Float3, i32, [u8; 12]);

    let text = "typedef struct { float3 v; float w; } S; kernel void get(S s, global float* out) { *out = s.w; }";
    let get = build(text).unwrap().kernel("get").unwrap();
    assert_eq!(
        output::<f32>(1, |out| get.launch(
            queue(),
            1,
            (Padded(Float3::default(), 4.0, [0; 12]), out)
        )),
        [4.0]
    );
    let mut out = zeroed::<f32>(1);
    fails(
        get.launch(queue(), 1, (ByHand([0.0; 3], 0.0), &mut out)),
        &["32 bytes in C, and 16 in Rust"],
    );
    fails(
        get.launch(
            queue(),
            1,
            (Integer(Float3::default(), 0, [0; 12]), &mut out),
        ),
        &["at byte 16, `float` in C and `int` in Rust"],
    );
}

#[test]
fn an_image_must_be_of_the_shape_and_the_sample_class() {
    let text = "kernel void get(image2d_t image, global uint4* out) { *out = read_imageui(image, (int2)0); }";
    let (get, mut out) = (
        build(text).unwrap().kernel("get").unwrap(),
        zeroed::<Uint4>(1),
    );
    get.launch(
        queue(),
        1,
        (
            &Image2d::<Uchar4>::from_slice(ctx(), [1, 1], &[Uchar4::splat(7)]).unwrap(),
            &mut out,
        ),
    )
    .unwrap();
    assert_eq!(read(&out), [Uint4::splat(7)]);
    fails(
        get.launch(
            queue(),
            1,
            (&Image2d::<Float4>::zeroed(ctx(), [1, 1]).unwrap(), &mut out),
        ),
        &["pixels as `uint`"],
    );
    fails(
        get.launch(
            queue(),
            1,
            (&Image1d::<Uchar4>::zeroed(ctx(), 1).unwrap(), &mut out),
        ),
        &["Image1d"],
    );
}

#[test]
fn strings_files_headers_and_folders_make_one_program() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        path
    };
    write("beside.h", "#define A 1");
    write("far away/far.h", "#define B 20");
    let file = write(
        "first.cl",
        "\u{feff}#include \"beside.h\"\r\n#include <far.h>\r\n#include \"given.h\"",
    );
    let sources = Sources::new()
        .file(file)
        .unwrap()
        .header("given.h", "#define C 300");
    let sources = sources.text(
        "second",
        "kernel void sum(global int* out) { *out = A + B + C + D; }",
    );
    let options = BuildOptions::new()
        .include(folder.path().join("far away"))
        .define("D", 4000);
    let sum = Program::from_sources(ctx(), &sources, &options)
        .unwrap()
        .kernel("sum")
        .unwrap();
    assert_eq!(
        output::<i32>(1, |out| sum.launch(queue(), 1, (out,))),
        [4321]
    );
    fails(
        Sources::new().file(folder.path().join("missing.cl")),
        &["cannot read", "missing.cl"],
    );
}

#[test]
fn errors_and_warnings_name_the_line() {
    let error = fails(
        build("kernel void k() {\n  nowhere = 1;\n}"),
        &["<source>:2:3", "nowhere"],
    );
    assert!(matches!(error, Error::Build { .. }));
    // SAFETY: it is never launched.
    let warned = unsafe {
        Program::verbatim(
            ctx(),
            &Sources::new().text("w.cl", "kernel void k() {}\n#warning look here"),
            &BuildOptions::new(),
        )
    };
    let log = warned.unwrap().build_log().to_owned();
    assert!(log.to_lowercase().contains("warning"), "{log}");
}

#[test]
fn what_cannot_be_checked_needs_the_unsafe_constructor() {
    let text =
        "kernel void k(global int* out) { *(global int*)(size_t)out = 5; } kernel void fine() {}";
    let program = build(text).unwrap();
    program
        .kernel("fine")
        .unwrap()
        .launch(queue(), 1, ())
        .unwrap();
    fails(
        program.kernel("k"),
        &["cannot be checked", "Program::unchecked", "<source>:1:"],
    );
    let fast = BuildOptions::new().flag("-cl-fast-relaxed-math");
    fails(
        Program::from_source(ctx(), text, &fast),
        &["-cl-fast-relaxed-math"],
    );

    // SAFETY: the one launch has an element to write.
    let kernel = unsafe { Program::unchecked(ctx(), &Sources::new().text("k.cl", text), &fast) }
        .unwrap()
        .kernel("k")
        .unwrap();
    assert_eq!(
        output::<i32>(1, |out| kernel.launch(queue(), 1, (out,))),
        [5]
    );
}

#[test]
fn the_local_size_follows_the_cap_and_the_local_memory() {
    let text = "kernel void k(local float* scratch, global float* out) { scratch[get_local_id(0)] = 1; *out = scratch[get_local_id(0)]; }";
    let (kernel, memory) = (
        build(text).unwrap().kernel("k").unwrap(),
        ctx().device().local_memory() as usize,
    );
    assert_eq!(kernel.local_size(queue(), 100, 4).unwrap(), 64);
    let size = kernel.local_size(queue(), 256, memory / 24).unwrap();
    assert_eq!(size, 16);
    let scratch = Local::<f32>::new(size * (memory / 24) / 4);
    assert_eq!(
        output::<f32>(1, |out| kernel.launch(
            queue(),
            NdRange::new(size).local(size),
            (scratch, out)
        )),
        [1.0]
    );
    fails(
        kernel.local_size(queue(), 256, memory + 1),
        &["local memory"],
    );
    fails(kernel.local_size(queue(), 0, 4), &["at most 0"]);
}

/// `kernel void store(global uint* out) { *out = 42; }`, for a 64-bit device.
fn spirv_module() -> Vec<u8> {
    let [uint, value, void, pointer, signature, function, out, block] = [1, 2, 3, 4, 5, 6, 7, 8];
    let name = [u32::from_le_bytes(*b"stor"), u32::from(b'e')];
    let instructions: [(u32, &[u32]); 15] = [
        (17, &[4]),                             // OpCapability Addresses
        (17, &[6]),                             // OpCapability Kernel
        (14, &[2, 2]),                          // OpMemoryModel Physical64 OpenCL
        (15, &[6, function, name[0], name[1]]), // OpEntryPoint Kernel
        (21, &[uint, 32, 0]),                   // OpTypeInt
        (43, &[uint, value, 42]),               // OpConstant
        (19, &[void]),                          // OpTypeVoid
        (32, &[pointer, 5, uint]),              // OpTypePointer CrossWorkgroup
        (33, &[signature, void, pointer]),      // OpTypeFunction
        (54, &[void, function, 0, signature]),  // OpFunction
        (55, &[pointer, out]),                  // OpFunctionParameter
        (248, &[block]),                        // OpLabel
        (62, &[out, value]),                    // OpStore
        (253, &[]),                             // OpReturn
        (56, &[]),                              // OpFunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, block + 1, 0];
    for (opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    }
    cl_runtime::bytemuck::cast_slice(&words).to_vec()
}

#[test]
fn spirv_runs_or_is_reported_as_unsupported() {
    // SAFETY: the module is valid, and the one launch has an element to write.
    let build = |module: &[u8]| unsafe { Program::from_spirv(ctx(), module, &BuildOptions::new()) };
    fails(build(b"kernel void k() {}  "), &["not a SPIR-V module"]);
    match build(&spirv_module()) {
        Ok(program) => assert_eq!(
            output::<u32>(2, |out| program.kernel("store")?.launch(
                queue(),
                1,
                (&mut out.view_mut(1..)?,)
            )),
            [0, 42]
        ),
        Err(error) => assert!(
            matches!(error, Error::Unsupported { .. })
                && !ctx().device().has_extension("cl_khr_il_program"),
            "{error}"
        ),
    }
}
