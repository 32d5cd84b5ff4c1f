// Image types, formats and sampler modes give the results that PoCL gives.
// images.cl covers what PoCL lacks or gets wrong.
// RUN: rm -rf %t && mkdir %t
// RUN: cp /etc/OpenCL/vendors/pocl.icd %build/etc/OpenCL/vendors/gen.icd %t
// RUN: env OCL_ICD_VENDORS=%t POCL_CACHE_DIR=%t/cache %exec %s
// RUN: %if intel-tools %{ env OCL_ICD_VENDORS=%t POCL_CACHE_DIR=%t/cache %exec %s --intel %}

/* HOST
import itertools
MF, ORDER, TYPE, MODE = cl.mem_flags, cl.channel_order, cl.channel_type, cl.addressing_mode
N = 32
SHAPES = {"1d": (8,), "1d_buffer": (8,), "1d_array": (8, 3), "2d": (8, 4), "2d_array": (8, 4, 3),
          "3d": (8, 4, 2)}
# The type of a stored channel, and whether it is read as float, int or uint.
TYPES = {TYPE.UNORM_INT8: (u8, 0), TYPE.UNORM_INT16: (u16, 0), TYPE.SNORM_INT8: (i8, 0),
         TYPE.SNORM_INT16: (i16, 0), TYPE.HALF_FLOAT: (f16, 0), TYPE.FLOAT: (f32, 0),
         TYPE.SIGNED_INT8: (i8, 1), TYPE.SIGNED_INT16: (i16, 1), TYPE.SIGNED_INT32: (i32, 1),
         TYPE.UNSIGNED_INT8: (u8, 2), TYPE.UNSIGNED_INT16: (u16, 2), TYPE.UNSIGNED_INT32: (u32, 2)}

class Side:
    def __init__(self, context, program):
        self.context, self.queue = context, cl.CommandQueue(context)
        self.kernels = {kernel.function_name: kernel for kernel in program.all_kernels()}

    def buffer(self, array):
        return cl.Buffer(self.context, MF.COPY_HOST_PTR, hostbuf=array)

    def read(self, kind, format, texels, mode, coords):
        source = image(kind, format, SHAPES[kind], texels, on=self.context)
        out, result = self.buffer(coords), coords.copy()
        sampler = cl.Sampler(self.context, *(mode or (False, MODE.NONE, cl.filter_mode.NEAREST)))
        element = TYPES[format.channel_data_type][1]
        self.kernels[f"read_{kind}"](self.queue, (N,), (N,), out, source, sampler, i32(element), i32(not mode))
        cl.enqueue_copy(self.queue, result, out)
        return result if element == 0 else result.view(i32)

    def write(self, kind, format, texels, values):
        target, result = image(kind, format, SHAPES[kind], texels, on=self.context), texels.copy()
        size = (*SHAPES[kind], 1, 1)[:3]
        element = TYPES[format.channel_data_type][1]
        source = self.buffer(values)
        self.kernels[f"write_{kind}"](self.queue, size, (8, 1, 1), source, target, i32(element))
        cl._cl._enqueue_read_image(self.queue, target, (0, 0, 0), size, result)
        return result

pocl = cl.Context(next(p for p in cl.get_platforms() if "Portable" in p.name).get_devices())
ours, theirs = Side(context, build()), Side(pocl, cl.Program(pocl, open(__file__).read()).build())
def both(method, *args, **tolerance):
    expect(method(ours, *args), method(theirs, *args), what=f"{args[:2]} {args[3]}"[:150], **tolerance)

formats = [cl.ImageFormat(ORDER.RGBA, type) for type in TYPES] + [cl.ImageFormat(ORDER.BGRA, TYPE.UNORM_INT8)]
formats += [cl.ImageFormat(order, type) for order in (ORDER.R, ORDER.A)
            for type in (TYPE.UNORM_INT8, TYPE.FLOAT)]
modes = [(normalized, address, filter) for normalized in (False, True)
         for address in (MODE.CLAMP_TO_EDGE, MODE.CLAMP, MODE.REPEAT, MODE.MIRRORED_REPEAT)[:2 + 2 * normalized]
         for filter in (cl.filter_mode.NEAREST, cl.filter_mode.LINEAR)]
for (kind, shape), format in itertools.product(SHAPES.items(), formats):
    stored, element = TYPES[format.channel_data_type]
    texels = random(stored, (*shape[::-1], format.channel_count))
    size = f32((*shape, 1, 1, 1)[:4])
    both(Side.read, kind, format, texels, None, np.floor(random(f32, (N, 4), 0, 1) * size), atol=1e-6 * (element == 0))
    for mode in modes * (kind != "1d_buffer"):
        if element and mode[2] == cl.filter_mode.LINEAR:
            continue
        # PoCL 3.1 scales a normalized layer, and gives an R image a transparent border.
        if (mode[0] and "array" in kind) or (format.channel_order, mode[1]) == (ORDER.R, MODE.CLAMP):
            continue
        coords = random(f32, (N, 4), -0.6, 1.6)
        both(Side.read, kind, format, texels, mode, coords if mode[0] else coords * size, atol=1e-5 * (element == 0))
    # Below -1, a signed normalized channel has two encodings to choose from.
    values = random(f32, (96, 4), -1, 1.2) if element == 0 else random(i32, (96, 4)) >> random(i32, (96, 4), 0, 32)
    both(Side.write, kind, format, texels, values)
*/

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

#define READ(...)                                                                                  \
  (element == 0   ? read_imagef(image, __VA_ARGS__)                                                \
   : element == 1 ? as_float4(read_imagei(image, __VA_ARGS__))                                     \
                  : as_float4(read_imageui(image, __VA_ARGS__)))

#define KERNELS(kind, axes, sample)                                                                \
  kernel void read_##kind(global float4 *data, read_only image##kind##_t image, sampler_t sampler, \
                          int element, int direct) {                                               \
    float4 at = data[get_global_id(0)];                                                            \
    data[get_global_id(0)] = direct ? READ(convert_int4(at).axes) : sample;                        \
  }                                                                                                \
  kernel void write_##kind(global float4 *data, write_only image##kind##_t image, int element) {   \
    int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);                     \
    float4 value = data[at.x + 8 * at.y + 32 * at.z];                                              \
    if (element == 0)                                                                              \
      write_imagef(image, at.axes, value);                                                         \
    else if (element == 1)                                                                         \
      write_imagei(image, at.axes, as_int4(value));                                                \
    else                                                                                           \
      write_imageui(image, at.axes, as_uint4(value));                                              \
  }

KERNELS(1d, x, READ(sampler, at.x))
KERNELS(1d_buffer, x, 0)
KERNELS(1d_array, xy, READ(sampler, at.xy))
KERNELS(2d, xy, READ(sampler, at.xy))
KERNELS(2d_array, xyzw, READ(sampler, at))
KERNELS(3d, xyzw, READ(sampler, at))
