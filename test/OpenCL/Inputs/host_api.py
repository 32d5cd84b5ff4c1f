"""Calls the OpenCL functions that pyopencl lacks."""

import ctypes

import numpy as np
import pyopencl as cl

LOADER = ctypes.CDLL("libOpenCL.so.1")
LOADER.clGetExtensionFunctionAddressForPlatform.restype = ctypes.c_void_p


def _word(value):
    """An integer, None, bytes, an array or an object of pyopencl, as one argument."""
    if isinstance(value, np.ndarray):
        value = value.ctypes.data
    return value if isinstance(value, bytes) else ctypes.c_void_p(getattr(value, "int_ptr", value))


def _call(name, result, args):
    platform = _word(cl.get_platforms()[0])
    address = LOADER.clGetExtensionFunctionAddressForPlatform(platform, name.encode())
    function = ctypes.CFUNCTYPE(result)(address or (name, LOADER))
    return function(*map(_word, args))


def _name(code):
    return cl.status_code.to_string(int(code), "%d")


def status(name, *args):
    """Returns the name of the function's error code."""
    return _name(_call(name, ctypes.c_int, args))


def call(name, *args):
    code = status(name, *args)
    assert code == "SUCCESS", f"{name} gives {code}"


def create(name, *args):
    """Returns the address that the function gives or, if it fails, the name of its error."""
    code = np.zeros(1, np.int32)
    return _call(name, ctypes.c_void_p, (*args, code)) or _name(code[0])


def query(name, dtype, *args):
    out = np.zeros(1, dtype)
    call(name, *args, out.nbytes, out, None)
    return out[0]


def view(address, dtype, count):
    """The host's memory at `address`."""
    return np.frombuffer((ctypes.c_char * (count * np.dtype(dtype).itemsize)).from_address(address),
                         dtype)


class Unified:
    """cl_intel_unified_shared_memory on one queue."""

    def __init__(self, queue):
        self.queue, self.context = queue, queue.context

    def allocate(self, kind, size, alignment=0, properties=None):
        device = [] if kind == "Host" else [self.queue.device]
        return create(f"cl{kind}MemAllocINTEL", self.context, *device, properties, size, alignment)

    def free(self, pointer):
        return status("clMemBlockingFreeINTEL", self.context, pointer)

    def copy(self, to, source, size):
        return status("clEnqueueMemcpyINTEL", self.queue, 1, to, source, size, 0, None, None)

    def fill(self, to, pattern, size):
        return status("clEnqueueMemFillINTEL", self.queue, to, pattern.tobytes(), pattern.nbytes,
                      size, 0, None, None)

    def read(self, pointer, dtype, count):
        out = np.empty(count, dtype)
        assert self.copy(out, pointer, out.nbytes) == "SUCCESS"
        return out

    def launch(self, kernel, size, *args):
        """Python's own integers are pointers."""
        for index, arg in enumerate(args):
            if type(arg) is int:
                call("clSetKernelArgMemPointerINTEL", kernel, index, arg)
            else:
                kernel.set_arg(index, arg)
        sizes = np.array([size], np.uintp)
        return status("clEnqueueNDRangeKernel", self.queue, kernel, 1, None, sizes, None, 0, None,
                      None)
