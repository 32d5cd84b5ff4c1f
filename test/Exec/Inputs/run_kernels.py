"""Runs the kernels of a test on the simulator, driven by the Python in the test's comments.

The Python stands between a line `/* HOST` and a line `*/`, or after `HOST:` on any lines:

    // RUN: %exec %s -d bmg,pvc --variants
    /* HOST
    x, out = random(i32, 64), garbage(i32, 64)
    run("triple", 64, 16, out, x, i32(3))
    expect(out, 3 * x)
    */

It sees NumPy as np, the types i8 to u64 and f16 to f64, pyopencl as cl, and the public names of
Host. A test that checks nothing fails.
"""

import argparse
import ctypes
import os
import re
import struct
import subprocess
import sys
import tempfile
import textwrap
import traceback
import warnings
from pathlib import Path

import numpy as np
import pyopencl as cl

TYPES = {f"{k}{8 * n}": np.dtype(f"{k}{n}").type for k in "iuf" for n in (1, 2, 4, 8)
         if (k, n) != ("f", 1)}
VARIANTS = ["-O0", "-mllvm -gen-simd-width=16", "-mllvm -gen-simd-width=32"]
OCLOC_DEVICES = {"bmg": "bmg-g21", "lnl": "lnl-m", "ptl": "ptl-h", "pvc": "pvc"}


class Host:
    """What the Python of a test can use."""

    def __init__(self, args, device, options):
        self._args, self._options, self._checks, self._program = args, options, 0, None
        self.device = device
        self.rng = np.random.default_rng(args.seed)
        self.context = cl.Context(cl.get_platforms()[0].get_devices())
        self.queue = cl.CommandQueue(self.context)

    def build(self, source=None, options=""):
        """Makes `source`, or else the test itself, the program that `run` uses."""
        options = f"{self._args.flags} {self._options} {options}".strip()
        if source is None and self._args.binary:
            return self._load(self._args.binary.read_bytes(), options)
        if self._args.test.suffix == ".hlsl":
            return self._load(self._compile_shader(options), "")
        source = self._args.test.read_bytes() if source is None else source.encode()
        if self._args.intel:
            return self._load(self._compile_with_ocloc(source, options), options)
        if self._args.spirv:
            # Intel's front end takes none of Gen's own options.
            theirs = re.sub(r"-mllvm \S+", "", options).replace("-O0", "-cl-opt-disable")
            return self.build_spirv(self._compile_with_ocloc(source, theirs, "spv"), options)
        if "Gen" in self.context.devices[0].name:
            options += " -mllvm -verify-machineinstrs"
        self._program = cl.Program(self.context, source).build(options, cache_dir=False)
        return self._program

    def build_ir(self, text):
        """The same for LLVM IR, which gen-llc compiles."""
        options = [o for o in f"{self._args.flags} {self._options}".split() if o != "-mllvm"]
        command = ["gen-llc", f"-mcpu={self.device}", "-filetype=obj", "-verify-machineinstrs"]
        binary = subprocess.run(command + options, input=text.encode(), stdout=subprocess.PIPE,
                                check=True).stdout
        return self._load(binary, "")

    def build_container(self, container):
        """The same for a container of DXIL."""
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(container)
            return self._load(self._compile_shader(self._options, file.name), "")

    def build_spirv(self, module, options=None):
        """The same for a SPIR-V module."""
        options = f"{self._args.flags} {self._options}" if options is None else options
        command = ["gen-clang", f"-mcpu={self.device}", "-w", "-o", "-", "-"]
        command += ["-mllvm", "-verify-machineinstrs"]
        binary = subprocess.run(command + options.split(), input=module, stdout=subprocess.PIPE,
                                check=True).stdout
        return self._load(binary, " ".join(re.findall(r"-cl-\S+", options)))

    def _load(self, binary, options):
        self._program = cl.Program(self.context, self.context.devices, [binary]).build(options)
        return self._program

    def _compile_shader(self, options, path=None):
        command = ["gen-dxc", "-T", "cs_6_6", f"-mcpu={self.device}", "-Wno-conversion", "-Fo", "-"]
        command += ["-mllvm", "-verify-machineinstrs", *options.split(), path or self._args.test]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout

    def _compile_with_ocloc(self, source, options, suffix="bin"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "k.cl").write_bytes(source)
            command = ["ocloc", "compile", "-q", "-file", "k.cl", "-output_no_suffix"]
            command += ["-device", OCLOC_DEVICES[self.device], "-options", options or "-w"]
            subprocess.run(command + ["-spv_only"] * (suffix == "spv"), cwd=folder, check=True)
            return Path(folder, f"k.{suffix}").read_bytes()

    def run(self, kernel, global_size, local_size, *args, offset=None):
        """Arrays become buffers and are updated in place. Other arguments pass unchanged."""
        def sizes(size):
            return None if size is None else tuple(map(int, np.atleast_1d(size)))

        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        arrays = {id(a): a for a in args if isinstance(a, np.ndarray)}
        buffers = {key: cl.Buffer(self.context, flags, hostbuf=np.ascontiguousarray(a))
                   for key, a in arrays.items()}
        entry = cl.Kernel(self._program or self.build(), kernel)
        entry.set_args(*(buffers.get(id(a), a) for a in args))
        cl.enqueue_nd_range_kernel(self.queue, entry, sizes(global_size), sizes(local_size),
                                   sizes(offset))
        for key, array in arrays.items():
            if array.flags.writeable:
                result = np.empty(array.shape, array.dtype)
                cl.enqueue_copy(self.queue, result, buffers[key])
                array[...] = result

    def local(self, size):
        """An argument of `size` bytes of local memory."""
        return cl.LocalMemory(size)

    def image(self, kind, format, size, texels=None, levels=0, on=None):
        """An image of a kind such as "2d_array", whose `size` ends with its layers.

        pyopencl itself can make neither 1D arrays nor mip levels.
        """
        on = on or self.context
        flags = cl.mem_flags.READ_WRITE if texels is None else cl.mem_flags.COPY_HOST_PTR
        if kind == "1d_buffer":
            return cl.Image(on, 0, format, size, buffer=cl.Buffer(on, flags, hostbuf=texels))
        shape = [getattr(cl.mem_object_type, f"IMAGE{kind.upper()}"), *(*size, 1, 1)[:3], size[-1]]
        create = ctypes.CDLL("libOpenCL.so.1").clCreateImage
        create.restype, create.argtypes = ctypes.c_ssize_t, [ctypes.c_void_p] * 6
        handle = create(on.int_ptr, flags,
                        struct.pack("2I", format.channel_order, format.channel_data_type),
                        struct.pack("I6N2IP", *shape, 0, 0, levels, 0, 0),
                        None if texels is None else texels.tobytes(), None)
        if not handle:
            raise AssertionError(f"cannot create a {kind} image of {format}")
        return cl.Image.from_int_ptr(handle, retain=False)

    def random(self, dtype, shape, low=None, high=None):
        """Values in [low, high): by default any integer, or floats in [-1, 1)."""
        if np.dtype(dtype).kind == "f":
            span = (-1, 1) if low is None else (low, high)
            return self.rng.uniform(*span, shape).astype(dtype)
        span = (np.iinfo(dtype).min, np.iinfo(dtype).max + 1) if low is None else (low, high)
        return self.rng.integers(*span, shape, dtype=dtype)

    def garbage(self, dtype, shape):
        """An output whose bytes are all 0xCD, so that a missing store shows."""
        array = np.empty(shape, dtype)
        array.view(np.uint8)[...] = 0xCD
        return array

    def expect(self, got, want, rtol=0.0, atol=0.0, what=""):
        """Compares exactly, or within a tolerance. NaN equals NaN."""
        got = np.asarray(got)
        want = np.broadcast_to(want, got.shape)
        if not got.size:
            raise AssertionError(f"{what}: there is nothing to compare")
        right = (got == want) | ((got != got) & (want != want))
        if rtol or atol:
            right |= np.isclose(got, want, rtol, atol)
        if not right.all():
            wrong = [tuple(at) for at in np.argwhere(~right)]
            lines = [f"  {list(at)} is {got[at]!r}, not {want[at]!r}" for at in wrong[:8]]
            raise AssertionError("\n".join([f"{what} {len(wrong)} of {got.size} wrong", *lines]))
        self._checks += 1

    def expect_error(self, code, function, *args, **keywords):
        """The call must fail with this OpenCL error, such as "INVALID_VALUE"."""
        try:
            function(*args, **keywords)
            got = "SUCCESS"
        except cl.Error as error:
            got = cl.status_code.to_string(error.code)
        self.expect(got, code)


def extract_python(test):
    """Keeps each line at its number, so that a traceback points into the test."""
    text = test.read_text(errors="replace")
    block = re.search(r"^/\* HOST\n(.*?)^\*/", text, re.M | re.S)
    if block:
        return "\n" * text.count("\n", 0, block.start(1)) + textwrap.dedent(block[1])
    return "\n".join(line.partition("HOST: ")[2] for line in text.splitlines())


def run_on_device(args, device):
    os.environ["GEN_SIM_DEVICE"] = device
    code = compile(extract_python(args.test), args.test, "exec")
    for options in (args.options or [""]) + (VARIANTS if args.variants else []):
        try:
            host = Host(args, device, options)
            names = {name: getattr(host, name) for name in dir(host) if name[0] != "_"}
            exec(code, {"__file__": args.test, "np": np, "cl": cl, **TYPES, **names})
            if not host._checks:
                raise AssertionError("the test expects nothing")
        except Exception:
            traceback.print_exc()
            print(f"FAILED on {device} with options '{options}'", file=sys.stderr)
            return 1
    return 0


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("test", type=Path)
    parser.add_argument("-d", "--devices", default="bmg", help="separated by commas")
    parser.add_argument("--flags", default="", help="build options of every run")
    parser.add_argument("--options", action="append", help="one run with these build options")
    parser.add_argument("--variants", action="store_true", help=f"also run with {VARIANTS}")
    parser.add_argument("--binary", type=Path, help="run this zebin instead of the source")
    parser.add_argument("--intel", action="store_true", help="compile with ocloc")
    parser.add_argument("--spirv", action="store_true", help="give Gen the SPIR-V that ocloc makes")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    warnings.simplefilter("ignore", cl.CompilerWarning)
    np.seterr(all="ignore")
    # The platform chooses its device once in each process.
    for device in args.devices.split(","):
        if os.fork() == 0:
            sys.exit(run_on_device(args, device))
        if status := os.waitstatus_to_exitcode(os.wait()[1]):
            sys.exit(f"exit status {status}")


if __name__ == "__main__":
    main()
