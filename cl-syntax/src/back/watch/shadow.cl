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
