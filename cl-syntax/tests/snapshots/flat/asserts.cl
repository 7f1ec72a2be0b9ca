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

// PoCL can abort on a barrier with a branch right after it. A true assumption stays between them.
#if defined POCL_DEVICE_ADDRESS_BITS && !defined barrier
#define barrier(flags) (barrier(flags), __builtin_assume(get_local_id(0) != ~(size_t)__COUNTER__))
#endif

#line 1 "findings"
#define CK_ARENA 0
#define CK_ARENA_ALIGN 0
#define CK_OBJECTS 0
#define CK_VALUE 1
#define CK_VALUE_ALIGN 1
#define CK_RACES 0
#define CK_PTX 0
#define CK_SITE_BITS 2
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


#line 1 "asserts.cl"
ck_static float root_c0(float x_, private ck_fault *ck, private ck_watch *ck_w) {
    bool ck_t0;
    {
#line 2 "asserts.cl"
        ck_t0 = x_ >= 0, ck_find(ck_w, !ck_t0, ck->site ? -1 : 0, 0, 0);
        return sqrt(x_);
    }
    return (float)0;
}


#line 1 "asserts.cl"
ck_static float root_(float x_) {
    {
#line 2 "asserts.cl"
        (void)0;
        return sqrt(x_);
    }
}


#line 6 "asserts.cl"
kernel void roots_entry(global float *x_, ulong ck_x_offset, ulong ck_size0, ulong ck_size1, ulong ck_size2, global ulong *ck_record, ulong ck_tag) {
    ck_fault ck[1] = {0};
    if ((get_global_id(0) - get_global_offset(0) >= ck_size0) | (get_global_id(1) - get_global_offset(1) >= ck_size1) | (get_global_id(2) - get_global_offset(2) >= ck_size2)) return;
    x_ = (global float *)((global char *)x_ + ck_x_offset);
    ck_watch ck_w[1] = {0};
    {
#line 6 "asserts.cl"
        x_[get_global_id(0)] = root_c0(x_[get_global_id(0)], ck, ck_w);
    }
    ck_done: ck_report_finding(ck_w, ck, ck_record, ck_tag); ck_report(ck, ck_record, ck_tag);
}


#line 8 "asserts.cl"
kernel void unchecked_roots_entry(global float *x_, ulong ck_x_offset, ulong ck_size0, ulong ck_size1, ulong ck_size2) {
    if ((get_global_id(0) - get_global_offset(0) >= ck_size0) | (get_global_id(1) - get_global_offset(1) >= ck_size1) | (get_global_id(2) - get_global_offset(2) >= ck_size2)) return;
    x_ = (global float *)((global char *)x_ + ck_x_offset);
    {
#line 8 "asserts.cl"
        x_[get_global_id(0)] = root_(x_[get_global_id(0)]);
    }
}

