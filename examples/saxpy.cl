// y = a * x + y, four elements per work-item, in groups of 64 work-items.
// Every access is one base address plus a constant.
kernel void saxpy(global float *y, global const float *x, float a) {
  size_t i = get_group_id(0) * 256 + get_local_id(0);
#pragma unroll
  for (int k = 0; k < 256; k += 64)
    y[i + k] = a * x[i + k] + y[i + k];
}
