// The window of `window.cl` for bytes on a GPU, four to a register.

#define WORDS (LANES / 4)

// Samples are compared two to a word, in its bytes 0 and 2. So each word of a row makes two.
#if LANES == 16
typedef uint4 bytes;
typedef uint8 levels;
#define AS_LEVELS as_uint8
#define AS_FLOATS as_float8
#define EACH_WORD(item) item(0), item(1), item(2), item(3)
#elif LANES == 8
typedef uint2 bytes;
typedef uint4 levels;
#define AS_LEVELS as_uint4
#define AS_FLOATS as_float4
#define EACH_WORD(item) item(0), item(1)
#else
typedef uint bytes;
typedef uint2 levels;
#define AS_LEVELS as_uint2
#define AS_FLOATS as_float2
#define EACH_WORD(item) item(0)
#endif

typedef struct {
    uint words[WINDOW_ROWS][(2 * BESIDE + 1) * WORDS];
} Window;

// The eight bytes that a run of pixels, all like the one at sample `i`, starts with.
ulong run_of_pixel(global const uint4* image, int i) {
    Pixel pixel = pixel_at(image, i);
    ulong run = 0;
    #pragma unroll
    for (int byte = 0; byte < 8; byte++) run |= (ulong)pixel.channel[byte % CHANNELS] << 8 * byte;
    return run;
}

// Overwrites what lies beyond the ends of row `j` with its outermost pixels.
INLINE void repeat_ends(Window* window, global const uint4* image, int width, int row, int s, int j) {
    ulong first = run_of_pixel(image, row), last = run_of_pixel(image, row + (width - 1) * CHANNELS);
    #pragma unroll
    for (int word = 0; word < (2 * BESIDE + 1) * WORDS; word++) {
        int at = s - BESIDE * LANES + 4 * word, inside = at < 0 ? 0 : width * CHANNELS - at;
        uint beyond = (at < 0 ? first : last) >> (CHANNELS == 3 ? (at + 48) % 3 * 8 : 0);
        uint keep = inside >= 4 ? ~0u : inside <= 0 ? 0u : (1u << 8 * inside) - 1;
        window->words[j][word] = (window->words[j][word] & keep) | (beyond & ~keep);
    }
}

// All the loads come before any branch, so that they wait for memory together.
INLINE void load_window(Window* window, global const uint4* image, int width, int height, int s, int top) {
    #pragma unroll
    for (int j = 0; j < WINDOW_ROWS; j++) {
        #pragma unroll
        for (int vector = 0; vector <= 2 * BESIDE; vector++) {
            int at = window_column(width, s, vector);
            uint i = (uint)window_row(width, height, top, j) / LANES + (uint)at / LANES;
#if LANES == 16
            vstore4(image[i], vector, window->words[j]);
#elif LANES == 8
            vstore2(((global const uint2*)image)[i], vector, window->words[j]);
#else
            window->words[j][vector] = ((global const uint*)image)[i];
#endif
        }
    }
    if (IS_NEAR_AN_END(width, s)) {
        #pragma unroll
        for (int j = 0; j < WINDOW_ROWS; j++) {
            repeat_ends(window, image, width, window_row(width, height, top, j), s, j);
        }
    }
}

// Bytes `i` and `i + 2` of row `j`, counted from the work-item's own first sample.
INLINE uint pair_at(const Window* window, int j, int i) {
    int byte = BESIDE * LANES + i;
    uint word = window->words[j][byte / 4] >> byte % 4 * 8;
    if (byte % 4 >= 2) word |= window->words[j][byte / 4 + 1] << (4 - byte % 4) * 8;
    return word & 0x00ff00ffu;
}

// `dx` for the even pixels and `odd_dx` for the odd ones, as far as the packing allows.
INLINE levels levels_by_turns(const Window* window, int j, int dx, int odd_dx) {
    #define TURN(word, second) \
        pair_at(window, j, ((CHANNELS == 1 ? second : word % 2) ? odd_dx : dx) * CHANNELS + 4 * word + second)
    #define TURNS(word) TURN(word, 0), TURN(word, 1)
    return (levels)(EACH_WORD(TURNS));
}

INLINE levels levels_at(const Window* window, int j, int dx) {
    return levels_by_turns(window, j, dx, dx);
}

#ifdef PAIRED_MINIMA

#define AS_PAIRS WIDE(as_ushort)

INLINE levels lesser(levels a, levels b) {
    return AS_LEVELS(min(AS_PAIRS(a), AS_PAIRS(b)));
}

INLINE levels greater(levels a, levels b) {
    return AS_LEVELS(max(AS_PAIRS(a), AS_PAIRS(b)));
}

#else

// Where `a` is less, the difference borrows, which fills the byte above with ones. A borrow that
// runs on into the upper sample only changes which of two equals is picked.
INLINE levels lesser(levels a, levels b) {
    levels is_less = (a - b) >> 8;
    return (a & is_less) | (b & ~is_less);
}

INLINE levels greater(levels a, levels b) {
    levels is_less = (a - b) >> 8;
    return (b & is_less) | (a & ~is_less);
}

#endif

// A GPU converts at a fraction of its speed, so one byte in four is put under an exponent instead.
INLINE float float_at(const Window* window, int j, int i) {
    int byte = BESIDE * LANES + i;
    uint word = window->words[j][byte / 4];
    switch (byte % 4) {
        case 0: return convert_float(as_uchar4(word).x);
        case 1: return as_float((word & 0xff00u) | as_uint(TWO_23 / 256)) - TWO_23 / 256;
        case 2: return convert_float(as_uchar4(word).z);
        default: return convert_float(word >> 24);
    }
}

INLINE floats floats_at(const Window* window, int j, int dx) {
    #define FLOAT_OF_LANE(lane) float_at(window, j, dx * CHANNELS + lane)
    return (floats)(EACH_LANE(FLOAT_OF_LANE));
}

INLINE void store_levels(global uint4* image, int i, levels v) {
    ((global bytes*)image)[(uint)i / LANES] = v.even + (v.odd << 8);
}

// Clamping to between 0 and 1 is free on a GPU.
INLINE void store_floats(global uint4* image, int i, floats v) {
    uints bits = WIDE(as_uint)(clamp(v * (1.0f / WHITE), 0.0f, 1.0f) * WHITE + TWO_23);
    levels halves = bits.even + (bits.odd << 8);
    ((global bytes*)image)[(uint)i / LANES] = halves.even + (halves.odd << 16) - as_uint(TWO_23);
}
