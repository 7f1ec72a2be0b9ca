//! Statements and declarations, in a kernel that has something of each sort to work with.
#![no_main]

use cl_syntax::{Device, Input, MemoryIncludes, Source, Target, Version};
use cl_syntax_fuzz::{check, words};

const START: &str = "typedef struct { float4 v; int a[2]; union { int u; char c; }; } S; \
    int f(global int* p) { return *p; } \
    kernel void k(global int* p, constant S* s, image2d_t m, int n, float4 v) {\n";

const VOCABULARY: &str = "p s m n v f k S T N a u xy hi int float char ulong bool void half double \
    float4 int2 size_t sampler_t event_t atomic_int image2d_t struct union enum typedef const global \
    local constant static extern kernel pipe write_only unsigned long if( else for( while( do switch( \
    case default: break; return goto sizeof( vec_step( typeof( asm( __attribute__(( aligned( packed \
    overloadable ext_vector_type( reqd_work_group_size( _Static_assert( _Alignas( __builtin_offsetof( \
    len( max( vload4( as_int( convert_int2( read_imagef( atomic_add( to_global( printf( shuffle( \
    NULL FLT_MAX true 0 1 4 1.5f 0xFFFFFFFFFFFFFFFF \"s\" -> ++ += << == && ... ={ }; ({ }) (int) \
    (float4)( (S){ [0] [1]= .a= ); \n#ifdef\tcl_a\n \n#else\n \n#endif\n";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&mode, bytes)) = bytes.split_first() else {
        return;
    };
    let text = [START, &words(bytes, VOCABULARY), "\n}"].concat();
    let mut input = Input::new([Source::new("root", text)]);
    if mode & 7 != 0 {
        input.target = Target::Device(Device::default());
        input.standard = (mode & 8 != 0).then_some(Version::V2_0);
    }
    if mode & 16 != 0 {
        input.opaque.types.push("T".into());
        input.opaque.constants.push("N".into());
        input.opaque.structs = mode & 32 != 0;
    }
    check(&input, &MemoryIncludes::new());
});
