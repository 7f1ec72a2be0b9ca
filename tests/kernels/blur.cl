// The mean of each pixel and its two neighbours in the row.
kernel void blur(global const uchar4* src, global uchar4* dst, int width) {
    int x = get_global_id(0), row = get_global_id(1) * width;
    int4 sum = 0;
    for (int d = -1; d <= 1; d++) sum += convert_int4(src[row + clamp(x + d, 0, width - 1)]);
    dst[row + x] = convert_uchar4(sum / 3);
}
