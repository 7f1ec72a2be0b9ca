#define ck_static static
#define ck_inline static inline
#line 1 "bounds checks"
#pragma clang diagnostic ignored "-Wmissing-braces"
#pragma clang diagnostic ignored "-Wunused-value"
#pragma clang diagnostic ignored "-Wunused-function"
#pragma clang diagnostic ignored "-Wunused-label"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wunsequenced"
#pragma clang diagnostic ignored "-Wreturn-type"
#pragma clang diagnostic ignored "-Wincompatible-pointer-types-discards-qualifiers"
// A work-item's first fault. It is kept in registers, and reported when the kernel ends.
typedef struct {
    uint site;  // 0 for none; an image's further dimensions count from bit 30
    uint index, length, index_high, length_high;
    int2 further_index, further_length;
} ck_fault;

ck_inline bool ck_fail(private ck_fault *ck, uint site, long index, ulong length) {
    if (!ck->site) {
        ck->site = site + 1;
        ck->index = index;
        ck->length = length;
        ck->index_high = (ulong)index >> 32;
        ck->length_high = length >> 32;
    }
    return false;
}

// Gives `holds`. It leaves the high words alone, so most kernels need no registers for them.
ck_inline bool ck_test(private ck_fault *ck, bool holds, uint site, uint index, uint length) {
    if (__builtin_expect(!holds, 0) && !ck->site) {
        ck->site = site + 1;
        ck->index = index;
        ck->length = length;
    }
    return holds;
}

ck_inline bool ck_test_long(private ck_fault *ck, bool holds, uint site, long index, ulong length) {
    if (__builtin_expect(!holds, 0)) ck_fail(ck, site, index, length);
    return holds;
}

ck_inline bool ck_fail_image(private ck_fault *ck, uint site, uint dimensions, int4 at, int4 size) {
    if (!ck->site) {
        ck->further_index = at.yz;
        ck->further_length = size.yz;
    }
    return ck_fail(ck, site + ((dimensions - 1) << 30), at.x, size.x);
}

ck_inline void ck_report(private ck_fault *ck, global ulong *record, ulong tag) {
    if (!ck->site || atomic_cmpxchg((volatile global uint *)record, 0u, 1u)) return;
    record[1] = tag;
    record[2] = (ck->site & 0x3fffffff) - 1;
    record[3] = (ck->site >> 30) + 1;
    record[4] = upsample(ck->index_high, ck->index);
    record[5] = ck->further_index.x;
    record[6] = ck->further_index.y;
    record[7] = upsample(ck->length_high, ck->length);
    record[8] = ck->further_length.x;
    record[9] = ck->further_length.y;
    record[10] = get_global_id(0);
    record[11] = get_global_id(1);
    record[12] = get_global_id(2);
}

// Whether `count` elements from `start` lie within `length`.
ck_inline bool ck_spans(ulong start, ulong count, ulong length) {
    return (count <= length) & (start <= length - count);
}

// The elements that `count` steps of `stride` cover.
ck_inline ulong ck_strided(ulong count, ulong stride) {
    return !count ? 0 : mul_hi(count - 1, stride) ? ULONG_MAX : add_sat((count - 1) * stride, 1UL);
}

ck_inline uint ck_item(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

ck_inline uint ck_items(void) {
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

#line 1 "findings"
#define CK_ARENA 8
#define CK_ARENA_ALIGN 4
#define CK_OBJECTS 4
#define CK_VALUE 16
#define CK_VALUE_ALIGN 16
#define CK_RACES 1
#define CK_PTX 0
#define CK_SITE_BITS 5
#define CK_RECORD_BITS 21
#define CK_RACE_WORD 13
#define CK_FINDING_WORD 23
// A failed `assert`, or what the sanitizer has found. Sites count from 1 here, so that 0 is none.
typedef struct {
    uint site, object;
    ulong offset;
} ck_finding;

// An object with a shadow.
typedef struct {
    ulong start, size;
    global ulong *cells;
    uint site;
} ck_object;

// What one work-item keeps. It holds no pointer to private memory, which PoCL may move at a barrier.
typedef struct {
#if CK_ARENA
    // The variables that start unset, and for each byte that still is, its variable's site.
    uchar arena[CK_ARENA] __attribute__((aligned(CK_ARENA_ALIGN)));
    ushort unset[CK_ARENA];
#endif
    ck_finding finding;
#if CK_OBJECTS
    // What is about to be written. A CPU would keep each temporary whose address is taken, for a whole group.
    uchar value[CK_VALUE] __attribute__((aligned(CK_VALUE_ALIGN)));
    ck_finding race;
    ulong rival;
    ck_object objects[CK_OBJECTS];
    ulong position;  // the group's number, above the work-item's
    uint item_bits, clock_bits, step_bits, sub_group;
    bool has_even_sub_groups;
    // For global and for local memory: the barriers passed, and the sub-group barriers since the last.
    uint epochs[2], steps[2];
    uint copies, finished_copies;
#endif
} ck_watch;

// A negative site is that of a work-item which has faulted, or is asleep.
ck_inline void ck_find(private ck_watch *w, bool is_wrong, int site, uint object, ulong offset) {
    if (__builtin_expect(is_wrong, 0) && site >= 0 && !w->finding.site) {
        w->finding.site = site + 1;
        w->finding.object = object;
        w->finding.offset = offset;
    }
}

// Whether this work-item is the first to have anything for that part of the record.
ck_inline bool ck_publish(global ulong *part, ulong tag, private ck_finding *it, ulong rival) {
    if (!it->site || atomic_cmpxchg((volatile global uint *)part, 0u, 1u)) return false;
    part[1] = tag;
    part[2] = it->site | (it->object | rival << CK_RECORD_BITS) << CK_RECORD_BITS;
    part[3] = it->offset;
    part[4] = get_global_id(0);
    part[5] = get_global_id(1);
    part[6] = get_global_id(2);
    return true;
}

// A fault that comes after a finding is likely to follow from it.
ck_inline void ck_report_finding(private ck_watch *w, private ck_fault *ck, global ulong *record, ulong tag) {
    if (w->finding.site) ck->site = 0;
    ck_publish(record + CK_FINDING_WORD, tag, &w->finding, 0);
}
#define ck_address(p) ((ulong)(size_t)(p))
// PoCL is quicker to build one copy of a function, and leaves the loops in it alone.
// It is not `static`: PoCL crashes if its optimiser moves a local variable's address into one.
#define ck_apart __attribute__((noinline))

// The bits of an access's `action`. A shadow keeps the first three.
#define CK_KIND 3
#define CK_READ 0
#define CK_WRITE 1
#define CK_ATOMIC 2
#define CK_ATOMIC_READ 3
#define CK_COPY 4
#define CK_HAS_VALUE 8
#define CK_NEEDS_ALL 16  // every byte must have been written
#define CK_NEEDS_ANY 32  // some byte must have been
#define CK_LOCAL 64
ck_apart void ck_declare(private ck_watch *w, uint start, uint size, uint site) {
    for (uint i = start; i < start + size; i++) {
        w->arena[i] = 0;
        w->unset[i] = min(site + 1, (uint)USHRT_MAX);
    }
}

// An access to private memory, which may lie in the arena.
ck_apart void ck_private_access(private ck_watch *w, ulong address, uint size, uint action, int site) {
    ulong start = address - ck_address(w->arena);
    if (start >= CK_ARENA) return;
    uint end = min((ulong)CK_ARENA, start + size), first = end, set = 0;
    for (uint i = start; i < end; i++) {
        if (w->unset[i]) first = min(first, i); else set++;
    }
    if (first == end) return;
    if (action & CK_NEEDS_ALL || (action & CK_NEEDS_ANY && !set)) {
        uint object = w->unset[first];
        ck_find(w, true, site, object == USHRT_MAX ? 0 : object, first);
    }
    if ((action & CK_KIND) == CK_WRITE) {
        for (uint i = first; i < end; i++) w->unset[i] = 0;
    }
}
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

// An access is one word. From its lowest bit: the action, the site, a hash of the value that was
// written, the clock, and the position. The clock gets the bits that the launch's positions leave.
//
// A granule's cell holds three. The first is the latest access of one group. The second is one that
// is not in order with it, from as far away as any. Those two do not conflict, or there is a race,
// so the third has the last access that the first has replaced and would conflict with. An object's
// first accesses lie together, then its second and its third, as most granules need only the first.
#define CK_HASH_SHIFT (3 + CK_SITE_BITS)
#define CK_CLOCK_SHIFT (CK_HASH_SHIFT + 16)
#define ck_ones(bits) ((1UL << (bits)) - 1)

// One of the two layers of an access's code is inlined. NVIDIA's GPUs are much faster if that is the
// outer one, since a `ck_watch` whose address is never passed on stays in registers.
#if CK_PTX
#define ck_outer static inline __attribute__((always_inline))
#define ck_inner ck_apart
#else
#define ck_outer ck_apart
#define ck_inner ck_inline
#endif

// How far apart two work-items are. An access that is in order with another is no distance from it.
#define CK_IN_SUB_GROUP 1
#define CK_IN_GROUP 2
#define CK_IN_LAUNCH 3

ck_inline ulong ck_groups(void) { return (ulong)get_num_groups(0) * get_num_groups(1) * get_num_groups(2); }

ck_inline ulong ck_group_number(void) {
    return ((ulong)get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
}

// `sub_group` is their size, or 0 if no barrier is for one. `is_even` says that they span rows.
ck_inline void ck_start(private ck_watch *w, uint sub_group, bool is_even) {
    uint items = ck_items();
    w->item_bits = 32 - clz(items - 1);
    int position_bits = w->item_bits + 64 - (int)clz(ck_groups() - 1);
    w->clock_bits = clamp(64 - CK_CLOCK_SHIFT - max(position_bits, 1), 0, 31);
    w->step_bits = sub_group ? w->clock_bits * 2 / 5 : 0;
    w->position = (ck_group_number() << w->item_bits | ck_item()) & ck_ones(64 - CK_CLOCK_SHIFT);
    w->sub_group = sub_group;
    w->has_even_sub_groups = is_even | (items == get_local_size(0)) | (get_local_size(0) % max(sub_group, 1u) == 0);
}

// An object can start and end within a granule.
ck_inline ulong ck_cells(ulong whole_granules) { return whole_granules + 2; }

// Gives an object the cells from `used` on, and returns where the next one's start. If the buffer's
// `room` is too little, the object goes without.
ck_inline ulong ck_shade(private ck_object *object, global ulong *shadow, ulong room, ulong used,
                         ulong start, ulong size, uint granule, bool is_local, uint site) {
    ulong words = 3 * ck_cells(size / granule), end = used + words * (is_local ? ck_groups() : 1);
    object->start = start;
    object->size = end <= room ? size : 0;
    object->cells = shadow + used + (is_local ? words * ck_group_number() : 0);
    object->site = site + 1;
    return end;
}

// `spaces` has bit 0 for global memory and bit 1 for local.
ck_inline void ck_pass_barrier(private ck_watch *w, uint spaces) {
    w->epochs[0] = add_sat(w->epochs[0], spaces & 1);
    w->epochs[1] = add_sat(w->epochs[1], spaces >> 1);
    w->steps[0] *= ~spaces & 1;
    w->steps[1] *= ~spaces >> 1 & 1;
}

ck_inline void ck_pass_sub_group_barrier(private ck_watch *w, uint spaces) {
    w->steps[0] = add_sat(w->steps[0], spaces & 1);
    w->steps[1] = add_sat(w->steps[1], spaces >> 1);
}

// The parts of a `ck_watch` that say where and when an access is made, in one address space.
typedef struct {
    ulong position;
    uint item_bits, clock_bits, step_bits, sub_group, has_even_sub_groups, epoch, step, finished_copies;
} ck_moment;

ck_inline ck_moment ck_now(private ck_watch *w, uint action) {
    uint space = (action & CK_LOCAL) != 0;
    ck_moment now = {w->position, w->item_bits, w->clock_bits, w->step_bits, w->sub_group, w->has_even_sub_groups,
                     w->epochs[space], w->steps[space], w->finished_copies};
    return now;
}

ck_inline ulong ck_position(uint clock_bits, ulong access) { return access >> (CK_CLOCK_SHIFT + clock_bits); }

ck_inline uint ck_distance(private ck_moment *now, ulong a, ulong b) {
    if ((a ^ b) >> now->item_bits) return CK_IN_LAUNCH;
    if (a == b) return 0;
    uint size = now->sub_group, i = a & ck_ones(now->item_bits), j = b & ck_ones(now->item_bits);
    if (!size) return CK_IN_GROUP;
    bool is_near = now->has_even_sub_groups ? i / size == j / size : abs_diff(i, j) < size;
    return is_near ? CK_IN_SUB_GROUP : CK_IN_GROUP;
}

// The distance from `access` to what this work-item does now. A clock that has run out of bits puts
// everything in order.
ck_inline uint ck_disorder(private ck_moment *now, ulong access, uint action) {
    if (!access) return 0;
    uint distance = ck_distance(now, ck_position(now->clock_bits, access), now->position);
    if (distance == CK_IN_LAUNCH) return distance;
    uint clock = access >> CK_CLOCK_SHIFT & ck_ones(now->clock_bits), last_step = ck_ones(now->step_bits);
    // A copy has its number for a clock. Only a wait ends it, and any work-item may be making it.
    if (access & CK_COPY) return clock > now->finished_copies ? CK_IN_GROUP : 0;
    if (clock >> now->step_bits != now->epoch || now->epoch >= ck_ones(now->clock_bits - now->step_bits)) return 0;
    if (action & CK_COPY) return now->item_bits ? CK_IN_GROUP : 0;
    return distance == CK_IN_SUB_GROUP && ((clock & last_step) != now->step || now->step >= last_step) ? 0 : distance;
}

// Whether two accesses race, if they are not in order. The hash of a value that is not known is 0.
ck_inline bool ck_conflict(ulong a, ulong b) {
    uint first = a & CK_KIND, second = b & CK_KIND;
    if (first == CK_WRITE && second == CK_WRITE) {
        ushort x = a >> CK_HASH_SHIFT, y = b >> CK_HASH_SHIFT;
        return x && y && x != y;
    }
    return first == CK_WRITE || second == CK_WRITE || first + second == CK_READ + CK_ATOMIC;
}

ck_inline ulong ck_describe(private ck_watch *w, uint action, int site, uint value_offset, uint size) {
    uint space = (action & CK_LOCAL) != 0, hash = 0;
    if (action & CK_HAS_VALUE) {
        for (uint i = 0; i < size; i++) hash = (rotate(hash, 13u) + w->value[value_offset + i] + 1) * 0x9e3779b1u;
        hash = max(hash >> 16, 1u);
    }
    ulong epoch = min((ulong)w->epochs[space], ck_ones(w->clock_bits - w->step_bits));
    ulong clock = epoch << w->step_bits | min((ulong)w->steps[space], ck_ones(w->step_bits));
    if (action & CK_COPY) clock = w->copies <= ck_ones(w->clock_bits) ? w->copies : 0;
    return (w->position << w->clock_bits | clock) << CK_CLOCK_SHIFT | (ulong)hash << CK_HASH_SHIFT
        | (ulong)(site + 1) << 3 | (action & (CK_KIND | CK_COPY));
}

// How much a second access at this distance from the first is worth keeping. A copy outlasts barriers,
// and an atomic load conflicts with the least.
ck_inline uint ck_worth(ulong access, uint distance) {
    if (access & CK_COPY) return 4 * max(distance, (uint)CK_IN_GROUP) + 2;
    return 4 * distance + ((access & CK_KIND) != CK_ATOMIC_READ);
}

ck_inline bool ck_races(private ck_moment *now, ulong other, ulong own, uint action) {
    return ck_conflict(other, own) && ck_disorder(now, other, action);
}

// Adds `own` to a cell, whose words are `stride` apart, and gives an access that races with it, or 0.
// Each of two work-items looks only after its own exchange has ended, so at least one sees the other.
ck_inner ulong ck_visit(ck_moment now, volatile global ulong *cell, ulong stride, ulong first, ulong own, uint action) {
    // A granule's very first access need not look: any other comes later, and finds it.
    if (!first) first = atom_cmpxchg(cell, 0, own);
    if (!first) return 0;
    for (;;) {
        uint distance = ck_disorder(&now, first, action);
        bool conflicts = ck_conflict(first, own);
        if (distance && conflicts) return first;
        if (distance || (!conflicts && (own & CK_KIND) == CK_ATOMIC_READ && (first & CK_KIND) != CK_ATOMIC_READ)) {
            ulong second = cell[stride], position = ck_position(now.clock_bits, first);
            while (!ck_disorder(&now, second, action)
                   || ck_worth(second, ck_distance(&now, position, ck_position(now.clock_bits, second))) < ck_worth(own, distance)) {
                ulong seen = second == own ? own : atom_cmpxchg(cell + stride, second, own);
                if (seen == second) break;
                second = seen;
            }
            break;
        }
        if (!((first ^ own) & ~(ck_ones(CK_SITE_BITS) << 3))) break;
        ulong third = conflicts ? atom_xchg(cell + 2 * stride, first) : 0;
        if (ck_races(&now, third, own, action)) return third;
        ulong seen = atom_cmpxchg(cell, first, own);
        if (seen == first) break;
        first = seen;
    }
    // Loaded before any is tested, so that a GPU waits once.
    ulong a = cell[0], b = cell[stride], c = cell[2 * stride];
    return ck_races(&now, a, own, action) ? a : ck_races(&now, b, own, action) ? b : ck_races(&now, c, own, action) ? c : 0;
}

ck_inline bool ck_is_write(ulong access) { return (access & CK_KIND) == CK_WRITE || (access & CK_KIND) == CK_ATOMIC; }

// Whether a granule has ever been written. A plain load of the third access could be stale.
ck_inline bool ck_is_set(ulong first, volatile global ulong *third) {
    return ck_is_write(first) || (first && (ck_is_write(*third) || ck_is_write(atom_add(third, 0))));
}

ck_inline void ck_note_race(private ck_watch *w, ulong rival, int site, uint object, ulong offset) {
    if (!CK_RACES || !rival || w->rival) return;
    w->rival = rival;
    w->race.site = site + 1;
    w->race.object = object;
    w->race.offset = offset;
}

// An access to memory that may lie in one of the objects from `first` to before `end`.
ck_outer void ck_access(private ck_watch *w, uint first, uint end, uint granule_bits, ulong address, uint size,
                        uint action, int site, uint value_offset) {
    // Once this is inlined, `w` has only constant indexes, unless a value spans granules.
    ck_object object = w->objects[first];
    for (uint i = first + 1; i < end; i++) {
        if (address - object.start >= object.size) object = w->objects[i];
    }
    if (address - object.start >= object.size || site < 0) return;
    if ((address | size) & ck_ones(granule_bits)) action &= ~CK_HAS_VALUE;
    ulong stop = min(address + size, object.start + object.size), unset = ULONG_MAX;
    ulong stride = ck_cells(object.size >> granule_bits);
    bool needs_value = action & CK_LOCAL && action & (CK_NEEDS_ALL | CK_NEEDS_ANY), is_any_set = false;
    for (ulong at = address; at < stop; at = ((at >> granule_bits) + 1) << granule_bits) {
        volatile global ulong *cell = object.cells + ((at >> granule_bits) - (object.start >> granule_bits));
        uint granule = 1u << granule_bits, within = size > granule ? at - address : 0;
        ulong known = cell[0], own = ck_describe(w, action, site, value_offset + within, granule);
        if (!needs_value || ck_is_set(known, cell + 2 * stride)) is_any_set = true; else unset = min(unset, at - object.start);
        ck_note_race(w, ck_visit(ck_now(w, action), cell, stride, known, own, action), site, object.site, at - object.start);
    }
    ck_find(w, unset != ULONG_MAX && (action & CK_NEEDS_ALL || !is_any_set), site, object.site, unset);
}

// `number` is negative for an image with no shadow.
ck_outer void ck_pixel_access(private ck_watch *w, int number, int x, int y, int z, int width, int height,
                              uint action, int site, uint size) {
    if (number < 0 || site < 0) return;
    private ck_object *object = w->objects + number;
    ulong pixel = ((ulong)z * height + y) * width + x;
    if (pixel >= object->size) return;
    volatile global ulong *cell = object->cells + pixel;
    ulong own = ck_describe(w, action, site, 0, size);
    ulong rival = ck_visit(ck_now(w, action), cell, ck_cells(object->size), cell[0], own, action);
    ck_note_race(w, rival, site, object->site, (uint)x | (ulong)(ushort)y << 32 | (ulong)z << 48);
}

// The global id in one dimension, taken off the numbers of a group and of a work-item in it.
ck_inline ulong ck_take_id(uint dimension, private ulong *group, private ulong *item) {
    ulong groups = get_num_groups(dimension), items = get_local_size(dimension);
    ulong id = get_global_offset(dimension) + *group % groups * items + *item % items;
    *group /= groups;
    *item /= items;
    return id;
}

ck_inline void ck_report_race(private ck_watch *w, global ulong *record, ulong tag) {
    global ulong *part = record + CK_RACE_WORD;
    if (!ck_publish(part, tag, &w->race, w->rival >> 3 & ck_ones(CK_SITE_BITS))) return;
    ulong position = ck_position(w->clock_bits, w->rival);
    ulong group = position >> w->item_bits, item = position & ck_ones(w->item_bits);
    if (group != w->position >> w->item_bits) part[2] |= 1UL << 3 * CK_RECORD_BITS;
    part[7] = ck_take_id(0, &group, &item);
    part[8] = ck_take_id(1, &group, &item);
    part[9] = ck_take_id(2, &group, &item);
}


#line 3 "sanitized.cl"
ck_static void paint_c0(write_only image2d_t to_, int x_, float4 colour_, int ck_to_shadow, private ck_fault *ck, private ck_watch *ck_w) {
    int2 ck_t0; float4 ck_t1;
    {
#line 3 "sanitized.cl"
        ck_t0 = (int2)(x_, 0); ck_t1 = colour_; *(private float4 *)ck_w->value = ck_t1, ck_pixel_access(ck_w, ck_to_shadow, ck_t0.s0, ck_t0.s1, 0, get_image_width(to_), get_image_height(to_), CK_WRITE | CK_HAS_VALUE, ck->site ? -1 : 0, 16), write_imagef(to_, ck_t0, ck_t1);
    }
}


ck_inline int ck_float_to_int_sat(float x) { return convert_int_sat(x == x ? x : (float)0); }
ck_apart void ck_note_copy23_9(private ck_watch *ck_w, local float *to, global const float *from, size_t count, size_t to_stride, size_t from_stride, size_t first, size_t step, int from_site, int to_site) {
    ck_w->copies++;
    for (size_t i = first; i < count; i += step) {
        *(private float *)ck_w->value = from[i * from_stride];
        ck_access(ck_w, 2, 3, 2, ck_address(to + i * to_stride) + 0, 4, CK_WRITE | CK_COPY | CK_HAS_VALUE | CK_LOCAL, to_site, 0);
    }
}
ck_inline int ck_tested_add_int(private ck_watch *ck_w, int a, int b, int site0) {
    int r = as_int(as_uint(a) + as_uint(b));
    ck_find(ck_w, (((a ^ r) & (b ^ r)) < 0), site0, 0, 0);
    return r;
}
ck_inline int ck_tested_div_int(private ck_watch *ck_w, int a, int b, int site0, int site1) {
    int r = a / (b == (int)0 || (a == (int)(int)(-2147483647L - 1) && b == (int)-1) ? (int)1 : b);
    ck_find(ck_w, (b == (int)0), site0, 0, 0);
    ck_find(ck_w, (a == (int)(int)(-2147483647L - 1) && b == (int)-1), site1, 0, 0);
    return r;
}
ck_inline float ck_tested_float_to_int(private ck_watch *ck_w, float a, int site0) {
    float r = a; float whole = trunc(convert_float(a));
    ck_find(ck_w, (!(whole >= -2147483648.0f && whole < 2147483648.0f)), site0, 0, 0);
    return r;
}
ck_inline float ck_tested_mul_float(private ck_watch *ck_w, float a, float b, int site0) {
    float r = a * b;
    ck_find(ck_w, (isnan(r) && !isnan(a) && !isnan(b)), site0, 0, 0);
    return r;
}
#line 5 "sanitized.cl"
kernel void everything_entry(global const float *restrict in_, global float4 *out_, global uint *count_, write_only image2d_t picture_, int n_, ulong ck_in_offset, ulong ck_in_length, ulong ck_out_offset, ulong ck_out_length, ulong ck_count_offset, ulong ck_count_length, global ulong *ck_record, ulong ck_tag, global ulong *ck_shadow, ulong ck_shadow_words) {
    bool ck_unset12 = false; ulong ck_t1; size_t ck_t2; bool ck_t3; int ck_t4; int ck_t5;
    float ck_t6; int ck_t7; int ck_t8; int ck_t9; int ck_t10; int ck_t11;
    float ck_t12; float ck_t13; float ck_t14; float ck_t15; float ck_t16; float2 ck_t17;
    local float tile_v10[64] __attribute__((aligned(16)));
    ck_fault ck[1] = {0};
    for (uint ck_i = ck_item(); ck_i < 16; ck_i += ck_items()) ((local uint4 *)&tile_v10)[ck_i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    in_ = (global const float *)((global char *)in_ + ck_in_offset);
    out_ = (global float4 *)((global char *)out_ + ck_out_offset);
    count_ = (global uint *)((global char *)count_ + ck_count_offset);
    ck_watch ck_w[1] = {0};
    ck_start(ck_w, 0, true); ulong ck_used = 0;
    ck_used = ck_shade(ck_w->objects + 0, ck_shadow, ck_shadow_words, ck_used, ck_address(out_), ck_out_length * 16, 4, false, 22);
    ck_used = ck_shade(ck_w->objects + 1, ck_shadow, ck_shadow_words, ck_used, ck_address(count_), ck_count_length * 4, 4, false, 23);
    ck_used = ck_shade(ck_w->objects + 2, ck_shadow, ck_shadow_words, ck_used, ck_address(&tile_v10), 256, 4, true, 24);
    ck_used = ck_shade(ck_w->objects + 3, ck_shadow, ck_shadow_words, ck_used, 0, (ulong)get_image_width(picture_) * (ulong)get_image_height(picture_), 1, false, 25);
    {
#line 7 "sanitized.cl"
        int l_ = get_local_id(0); int steps_ = 0; ck_unset12 = true;
        ck_declare(ck_w, 0, 8, 1);
        event_t copied_ = (ck_t1 = 64, ck_t2 = (size_t)((ck_t1 == 0 || ck_test_long(ck, ck_spans(0, ck_t1, 64), 2, 0, ck->length)) && (ck_t1 == 0 || ck_test_long(ck, ck_spans(0, ck_t1, (uint)ck_in_length), 3, 0, ck->length)) ? ck_t1 : 0), ck_note_copy23_9(ck_w, tile_v10, in_, ck_t2, 1, 1, ck_item(), ck_items(), ck->site ? -1 : 4, ck->site ? -1 : 5), async_work_group_copy(tile_v10, in_, ck_t2, 0));
        wait_group_events((int)(1 == 0 || ck_test_long(ck, ck_spans(0, 1, 1), 6, 0, ck->length) ? 1 : 0), &copied_), barrier(CLK_GLOBAL_MEM_FENCE), (void)(ck_w->finished_copies = ck_w->copies);
        ck_t3 = n_ > 0, ck_find(ck_w, !ck_t3, ck->site ? -1 : 7, 0, 0);
        ck_t4 = l_, ck_t5 = n_, ck_t7 = ck_tested_div_int(ck_w, ck_t4, ck_t5, ck->site ? -1 : 8, ck->site ? -1 : 9), ck_t8 = ck_float_to_int_sat((ck_access(ck_w, 2, 3, 2, ck_address(&tile_v10[l_]) + 0, 4, CK_READ | CK_NEEDS_ALL | CK_LOCAL, ck->site ? -1 : 10, 0), ck_t6 = tile_v10[l_], ck_tested_float_to_int(ck_w, ck_t6, ck->site ? -1 : 11))); ck_t9 = ck_tested_add_int(ck_w, ck_t7, ck_t8, ck->site ? -1 : 12); if (true) ck_unset12 = false, steps_ = ck_t9;
        ck_t11 = 63 - l_, ck_access(ck_w, 2, 3, 2, ck_address(&tile_v10[ck_t11]) + 0, 4, CK_READ | CK_NEEDS_ALL | CK_LOCAL, ck->site ? -1 : 13, 0), ck_t12 = tile_v10[ck_t11], ck_t13 = sqrt(ck_t12), ck_find(ck_w, !isnan(ck_t12) && isnan(ck_t13), ck->site ? -1 : 14, 0, 0); ck_t14 = ck_t13; ck_t10 = l_ % 2; if (true) ck_private_access(ck_w, ck_address(&(*(private float (*)[2])(ck_w->arena + 0))[ck_t10]) + 0, 4, CK_WRITE, ck->site ? -1 : 15), (*(private float (*)[2])(ck_w->arena + 0))[ck_t10] = ck_t14;
        barrier(CLK_LOCAL_MEM_FENCE), (void)ck_pass_barrier(ck_w, 2);
        ck_private_access(ck_w, ck_address(&(*(private float (*)[2])(ck_w->arena + 0))[0]) + 0, 4, CK_READ | CK_NEEDS_ALL, ck->site ? -1 : 16), ck_t15 = (*(private float (*)[2])(ck_w->arena + 0))[0], ck_find(ck_w, ck_unset12, ck->site ? -1 : 17, 0, 0), ck_t16 = steps_; ck_t17 = ck_tested_mul_float(ck_w, ck_t15, ck_t16, ck->site ? -1 : 18); if (true) *(private float2 *)ck_w->value = ck_t17, ck_access(ck_w, 0, 2, 2, ck_address(&out_[l_]) + 8, 4, CK_WRITE | CK_HAS_VALUE, ck->site ? -1 : 19, 0), ck_access(ck_w, 0, 2, 2, ck_address(&out_[l_]) + 0, 4, CK_WRITE | CK_HAS_VALUE, ck->site ? -1 : 19, 4), out_[l_].zx = ck_t17;
        ck_access(ck_w, 0, 2, 2, ck_address(count_) + 0, 4, CK_ATOMIC | CK_NEEDS_ALL, ck->site ? -1 : 20, 0), atomic_inc(count_);
        paint_c0(picture_, l_, (ck_access(ck_w, 0, 2, 2, ck_address(&out_[l_]) + 0, 16, CK_READ | CK_NEEDS_ALL, ck->site ? -1 : 21, 0), out_[l_]), 3, ck, ck_w);
    }
    ck_done: if (ck->site) switch (ck->site - 1) { case 3: ck->length = (uint)ck_in_length; break; case 6: ck->length = 1; break; case 2: ck->length = 64; break; } ck_report_race(ck_w, ck_record, ck_tag); ck_report_finding(ck_w, ck, ck_record, ck_tag); ck_report(ck, ck_record, ck_tag);
}

