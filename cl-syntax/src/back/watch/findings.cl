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
