//! Subscripts and pointers, in every address space.

use super::cases::{case, check};

#[test]
fn every_address_space_and_dimension_has_its_bounds() {
    let declarations = "
        constant int table[3] = {1, 2, 3};
        typedef struct { int before, member[2], after; } Record;
        int next(int* counter) { return (*counter)++; }";
    check(
        declarations,
        &[
            case("r = g[i];")
                .gives(0, 10)
                .gives(7, 17)
                .stops(8, "read g[8] of [8]")
                .stops(-1, "read g[-1] of [8]")
                .stops(1 << 32, "read g[4294967296] of [8]")
                .stops(1 << 62, "read g[4611686018427387904] of [8]"),
            case("g[i] = 99; r = g[7] == 99;")
                .gives(7, 1)
                .stops(8, "wrote g[8] of [8]")
                .stops(-1, "wrote g[-1] of [8]"),
            case("r = g[n] += 5;")
                .gives(7, 22)
                .stops_with(8, 5, "wrote g[8] of [8]"),
            case("r = n[g]++;")
                .gives(7, 17)
                .stops(-1, "wrote g[-1] of [8]"),
            case("r = c[i];").gives(7, 27).stops(8, "read c[8] of [8]"),
            case("r = table[i];")
                .gives(2, 3)
                .stops(3, "read table[3] of [3]"),
            case("r = \"ab\"[i];")
                .gives(1, 98)
                .gives(2, 0)
                .stops(3, "read \"ab\"[3] of [3]"),
            case("l[i] = 4; r = l[7];")
                .gives(7, 4)
                .stops(8, "wrote l[8] of [8]"),
            case("r = p[i];")
                .gives(7, 37)
                .stops(8, "read p[8] of [8]")
                .stops(-1, "read p[-1] of [8]"),
            case("p[i] = 0; r = p[0] + p[7] - 67;")
                .gives(7, -37)
                .stops(8, "wrote p[8] of [8]"),
            case("r = none[i];").stops(0, "read none[0] of [0]"),
            case("*none = 1;").stops(0, "wrote none[0] of [0]"),
            case("tile[0][i] = 1; r = tile[0][2] + tile[1][0];")
                .gives(2, 1)
                .stops(3, "wrote tile[0][3] of [3]"),
            case("tile[i][0] = 1; r = tile[1][0];")
                .gives(1, 1)
                .stops(2, "wrote tile[2] of [2]"),
            case("int a[2][2] = {{1, 2}, {3, 4}}; r = a[1][i];")
                .gives(1, 4)
                .stops(-1, "read a[1][-1] of [2]"),
            case("Record s = {1, {2, 3}, 4}; r = s.member[i];")
                .gives(1, 3)
                .stops(2, "read s.member[2] of [2]")
                .stops(-1, "read s.member[-1] of [2]"),
            case("global Record* s = (global Record*)g; s->member[i] = 0; r = g[2] - 12;")
                .gives(1, -12)
                .stops(2, "wrote s->member[2] of [2]"),
            case("global Record* s = (global Record*)g; Record copy = s[i]; r = copy.after;")
                .gives(1, 17)
                .stops(2, "read s[2] of [2]"),
            case("int4 v = (int4)(1, 2, 3, 4); r = v[n];")
                .gives(3, 4)
                .stops(4, "read v[4] of [4]"),
            case("int3 v = 0; v[n] = 5; r = v.x + v.y + v.z;")
                .gives(2, 5)
                .stops(3, "wrote v[3] of [3]"),
            case("global int4* q = (global int4*)g; q[1].wzyx[n] = 0; r = g[4] - 14;")
                .gives(3, -14)
                .stops(4, "wrote q[1].wzyx[4] of [4]"),
            case("int8 v = 0; v.odd.wx[n] += 5; r = v.s1 + 10 * v.s7;")
                .gives(0, 50)
                .gives(1, 5)
                .stops(2, "wrote v.odd.wx[2] of [2]"),
            case("int3 v = (int3)(1, 2, 3); r = v.hi[n];")
                .gives(0, 3)
                .stops(1, "read v[3] of [3]"),
            // Each index is evaluated once.
            case("int k = n; r = g[k++]; r = 100 * r + k;")
                .gives(7, 1708)
                .stops_with(8, 9, "read g[8] of [8]"),
            case("int k = n; g[next(&k)] += 1; r = k;")
                .gives(7, 8)
                .stops_with(8, 9, "wrote g[8] of [8]"),
            // An access that is not made is no fault.
            case("r = i < 8 && g[i]; r += i < 8 ? g[i] : sizeof g[i];")
                .gives(7, 18)
                .gives(8, 4),
        ],
    );
}

#[test]
fn pointers_carry_their_bounds() {
    let declarations = "
        int get(global const int* from, long at) { return from[at]; }
        void put(int* to, long at) { to[at] = 0; }
        global int* skip(global int* from, long by) { return from + by; }
        void advance(global int** cursor, long by) { *cursor += by; }
        typedef struct { global int* data; } Holder;
        typedef struct { int member[2], after; } Record;";
    check(
        declarations,
        &[
            case("r = *(g + i);")
                .gives(7, 17)
                .stops(8, "read g[8] of [8]"),
            case("global int* q = g + 4; r = q[i];")
                .gives(-4, 10)
                .gives(3, 17)
                .stops(4, "read q[8] of [8]")
                .stops(-5, "read q[-1] of [8]"),
            case("global int* q = g; q += i; q -= i - 1; r = *q;").gives(1000, 11),
            // In bytes, this step wraps round to the start.
            case("global int* q = g; q += i; r = *q;").stops(1 << 62, "read q[0] of [0]"),
            case("for (global int* q = g; q < g + i; q++) r += *q;")
                .gives(8, 108)
                .stops_with(9, 108, "read q[8] of [8]"),
            case("global int* q = &g[i]; r = q - g;").gives(8, 8),
            case("global int* q = i ? g : none; r = *q;")
                .gives(1, 10)
                .stops(0, "read q[0] of [0]"),
            case("global int* q = 0; if (i) q = g; r = *q;")
                .gives(1, 10)
                .stops(0, "read q[0] of [0]"),
            case("global int* q; if (i) q = g; *q = 1;").stops(0, "wrote q[0] of [0]"),
            case("r = get(g + 1, i);")
                .within("int get(")
                .gives(6, 17)
                .stops(7, "read from[8] of [8]"),
            case("put(p, i); r = p[7] - 37;")
                .within("void put(")
                .gives(7, -37)
                .stops(8, "wrote to[8] of [8]"),
            case("int x = 1, y = 1; put(&x, i); r = x - y;")
                .within("void put(")
                .gives(0, -1)
                .stops(1, "wrote to[1] of [1]"),
            case("Record s = {{1, 1}, 1}; put(s.member, i); r = s.member[1] - s.after;")
                .within("void put(")
                .gives(1, -1)
                .stops(2, "wrote to[2] of [2]"),
            case("r = *skip(g, i);")
                .gives(7, 17)
                .stops(8, "read skip(g, i)[8] of [8]"),
            case("global int* q = g; advance(&q, i); r = *q;")
                .gives(7, 17)
                .stops(8, "read q[8] of [8]"),
            case("Holder h = {g}, copy = h; r = copy.data[i];")
                .gives(7, 17)
                .stops(8, "read copy.data[8] of [8]"),
            case("global int* both[2] = {none, g}; r = both[i][0];")
                .gives(1, 10)
                .stops(0, "read both[i][0] of [0]")
                .stops(2, "read both[2] of [2]"),
            case("local int* q = tile[1]; q[i] = 1; r = tile[1][2] + tile[0][2];")
                .gives(2, 1)
                .stops(3, "wrote q[3] of [3]"),
            case("constant int* q = c + 7; r = q[-i];")
                .gives(7, 20)
                .stops(8, "read q[-1] of [8]"),
            case("r = ((global uchar*)g)[i];")
                .gives(28, 17)
                .stops(32, "read g[32] of [32]"),
            case("r = *(global int*)((global char*)g + i);")
                .gives(28, 17)
                .stops(30, "read g[8] of [8]")
                .stops(-2, "read g[-1] of [8]"),
            case("r = ((global int4*)g)[i].w;")
                .gives(1, 17)
                .stops(2, "read g[2] of [2]"),
            case("int a[3] = {1, 2, 3}; r = ((int2*)a)[i].x;")
                .gives(0, 1)
                .stops(1, "read a[1] of [1]"),
            case("r = ((global int4*)(g + i))->x;")
                .gives(4, 14)
                .stops(1, "made a misaligned read of g[0] of [2]"),
            case("*(global float4*)(g + i) = 0; r = g[7] - 17;")
                .gives(4, -17)
                .stops(1, "made a misaligned write to g[0] of [2]"),
        ],
    );
}
