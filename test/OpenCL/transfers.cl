// Buffers and images on the host's side: copies, fills, mappings and their errors.
// RUN: %exec %s

/* HOST
MF = cl.mem_flags
def buffer(array, flags=MF.READ_WRITE):
    return cl.Buffer(context, flags | MF.COPY_HOST_PTR, hostbuf=array)
def read(source, dtype=u8):
    out = np.empty(source.size, u8)
    cl.enqueue_copy(queue, out, source)
    return out.view(dtype)

data = random(u8, 1024)
whole = buffer(data)
expect(read(whole), data)

# A sub-buffer shares its parent's bytes and may only narrow its access.
part = whole.get_sub_region(256, 128)
cl.enqueue_fill_buffer(queue, part, u32(0x04030201), 8, 16)
data[264:280] = [1, 2, 3, 4] * 4
expect(read(whole), data)
expect(read(part), data[256:384])
expect_error("MISALIGNED_SUB_BUFFER_OFFSET", whole.get_sub_region, 4, 16)
expect_error("INVALID_VALUE", whole.get_sub_region, 896, 129)
expect_error("INVALID_MEM_OBJECT", part.get_sub_region, 0, 16)
expect_error("INVALID_VALUE", buffer(data, MF.READ_ONLY).get_sub_region, 0, 16, MF.READ_WRITE)
expect_error("INVALID_VALUE", cl.enqueue_fill_buffer, queue, whole, u32(0), 2, 16)
expect_error("INVALID_OPERATION", read, buffer(data, MF.HOST_NO_ACCESS))
expect_error("INVALID_BUFFER_SIZE", cl.Buffer, context, MF.READ_WRITE, 1 << 40)

cl.enqueue_copy(queue, whole, whole, src_offset=0, dst_offset=100, byte_count=100)
data[100:200] = data[:100]
expect(read(whole), data)
expect_error("MEM_COPY_OVERLAP", cl.enqueue_copy, queue, part, whole, src_offset=250, byte_count=7)
for offset in (1020, 2**64 - 4):
    expect_error("INVALID_VALUE", cl.enqueue_copy, queue, whole, data[:8], dst_offset=offset)

# Rectangles that interleave in one buffer do not overlap.
grid, pitches = data.reshape(4, 16, 16), (16, 256)
rectangle = dict(src_origin=(0, 1, 1), region=(8, 3, 2), src_pitches=pitches, dst_pitches=pitches)
cl.enqueue_copy(queue, whole, whole, dst_origin=(8, 1, 1), **rectangle)
grid[1:3, 1:4, 8:] = grid[1:3, 1:4, :8]
expect(read(whole), data)
expect_error("MEM_COPY_OVERLAP", cl.enqueue_copy, queue, whole, whole, dst_origin=(7, 3, 2), **rectangle)
# A copy is refused exactly if it reads a byte that it writes, also where rows wrap around.
for _ in range(500):
    region = rng.integers(1, 4, 3)
    row = int(region[0] + rng.integers(3))
    pitches_here = row, int(row * (region[1] + rng.integers(3)))
    origins = [tuple(map(int, rng.integers(0, 5, 3))) for _ in range(2)]
    read_at, write_at = (np.dot((1, *pitches_here), np.indices(region).reshape(3, -1) + np.c_[list(o)])
                         for o in origins)
    overlaps = np.intersect1d(read_at, write_at).size
    expect_error("MEM_COPY_OVERLAP" if overlaps else "SUCCESS", cl.enqueue_copy, queue, whole, whole,
                 src_origin=origins[0], dst_origin=origins[1], region=tuple(map(int, region)),
                 src_pitches=pitches_here, dst_pitches=pitches_here)
    if not overlaps:
        data[write_at] = data[read_at]
expect(read(whole), data)
host = np.zeros((2, 4, 6), u8)
cl.enqueue_copy(queue, host, whole, buffer_origin=(3, 2, 1), host_origin=(1, 1, 0), region=(5, 3, 2),
                buffer_pitches=pitches, host_pitches=(6, 24))
expect(host, np.pad(grid[1:3, 2:5, 3:8], ((0, 0), (1, 0), (1, 0))))

mapped, _ = cl.enqueue_map_buffer(queue, part, cl.map_flags.WRITE, 4, (4,), u8)
expect(part.map_count, 1)
mapped[:] = data[260:264] = 9
mapped.base.release(queue)
expect(part.map_count, 0)
expect(read(whole), data)

shared = np.zeros(16, u8)
cl.enqueue_copy(queue, cl.Buffer(context, MF.USE_HOST_PTR, hostbuf=shared), data[:16])
expect(shared, data[:16])

# An image made from padded rows, then filled, copied and read in part.
rgba8 = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNORM_INT8)
padded = random(u8, (3, 6, 8, 4))
texels = padded[:, :5, :7].copy()
for flag in (MF.COPY_HOST_PTR, MF.USE_HOST_PTR):
    image = cl.Image(context, flag, rgba8, (7, 5, 3), (32, 192), padded)
    expect([image.width, image.height, image.depth, image.element_size], [7, 5, 3, 4])
    cl.enqueue_fill_image(queue, image, f32([0.5, 2, -1, np.nan]), (1, 2, 1), (3, 2, 2))
    texels[1:3, 2:4, 1:4] = [128, 255, 0, 0]
    cl.enqueue_copy(queue, whole, image, offset=0, origin=(0, 0, 0), region=(7, 5, 3))
    expect(read(whole)[:420], texels.ravel())
flat = cl.Image(context, MF.READ_WRITE, rgba8, (4, 4))
cl.enqueue_copy(queue, flat, image, src_origin=(2, 1, 2), dest_origin=(0, 0), region=(4, 4, 1))
got = np.empty((4, 4, 4), u8)
cl.enqueue_copy(queue, got, flat, origin=(0, 0), region=(4, 4))
expect(got, texels[2, 1:5, 2:6])
expect_error("INVALID_VALUE", cl.enqueue_copy, queue, got, flat, origin=(1, 0), region=(4, 4))
expect_error("INVALID_IMAGE_SIZE", cl.Image, context, 0, rgba8, (1 << 20, 1))
packed = cl.ImageFormat(cl.channel_order.RGB, cl.channel_type.UNORM_SHORT_565)
expect_error("IMAGE_FORMAT_NOT_SUPPORTED", cl.Image, context, 0, packed, (4, 4))
*/
