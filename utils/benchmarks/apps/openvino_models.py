"""Two small networks on OpenVINO's GPU plugin, against NumPy."""

import ctypes
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from cases import run, windows

library = ctypes.CDLL(str(next(Path(os.environ["OPENVINO_DIR"], "lib").glob("libopenvino_c.so.*"))))
rng = np.random.default_rng(1)


class Port(NamedTuple):
    layer: int
    number: int
    shape: tuple
    precision: str

    def xml(self, number: int) -> str:
        sizes = "".join(f"<dim>{size}</dim>" for size in self.shape)
        return f'<port id="{number}" precision="{self.precision}">{sizes}</port>'


class Network:
    """Writes OpenVINO's XML form, a layer at a time."""

    def __init__(self) -> None:
        self.layers: list[str] = []
        self.edges: list[str] = []
        self.weights = b""

    def add(self, kind: str, inputs: list[Port], dims: tuple, **data: Any) -> Port:
        opset, precision = data.pop("opset", 1), data.pop("precision", "FP32")
        output = Port(len(self.layers), len(inputs), dims, precision)
        text = f'<layer id="{output.layer}" name="n{output.layer}" type="{kind}"'
        text += f' version="opset{opset}">'
        text += "<data " + " ".join(f'{key}="{value}"' for key, value in data.items()) + "/>"
        ports = "".join(port.xml(n) for n, port in enumerate(inputs))
        text += f"<input>{ports}</input>" if inputs else ""
        text += f"<output>{output.xml(output.number)}</output>" if dims else ""
        self.layers.append(text + "</layer>")
        for n, port in enumerate(inputs):
            start = f'from-layer="{port.layer}" from-port="{port.number}"'
            self.edges.append(f'<edge {start} to-layer="{output.layer}" to-port="{n}"/>')
        return output

    def source(self, kind: str, array: np.ndarray, **data: Any) -> Port:
        precision, element = ("I64", "i64") if array.dtype == np.int64 else ("FP32", "f32")
        data |= {"element_type": element, "shape": ",".join(map(str, array.shape))}
        return self.add(kind, [], array.shape, precision=precision, **data)

    def constant(self, array: np.ndarray) -> Port:
        self.weights += array.tobytes()
        return self.source(
            "Const", array, offset=len(self.weights) - array.nbytes, size=array.nbytes
        )

    def times(self, port: Port, matrix: np.ndarray) -> Port:
        size = (*port.shape[:-1], matrix.shape[1])
        return self.add(
            "MatMul", [port, self.constant(matrix)], size, transpose_a="false", transpose_b="false"
        )

    def infer(self, last: Port, x: np.ndarray) -> np.ndarray:
        self.add("Result", [last], ())
        Path("net.bin").write_bytes(self.weights)
        graph = f"<layers>{''.join(self.layers)}</layers><edges>{''.join(self.edges)}</edges>"
        Path("net.xml").write_text(f'<net name="net" version="11">{graph}</net>')
        core = make("ov_core_create")
        model = make("ov_core_read_model", core, b"net.xml", b"net.bin")
        compiled = make("ov_core_compile_model", core, model, b"GPU", ctypes.c_size_t(0))
        request = make("ov_compiled_model_create_infer_request", compiled)
        argument = make("ov_tensor_data", make("ov_infer_request_get_input_tensor", request))
        ctypes.memmove(argument, x.ctypes.data, x.nbytes)
        assert library.ov_infer_request_infer(request) == 0, "the inference fails"
        result = make("ov_tensor_data", make("ov_infer_request_get_output_tensor", request))
        values = ctypes.string_at(result, 4 * int(np.prod(last.shape)))
        return np.frombuffer(values, np.float32).reshape(last.shape)


def make(function: str, *arguments: Any) -> ctypes.c_void_p:
    made = ctypes.c_void_p()
    assert getattr(library, function)(*arguments, ctypes.byref(made)) == 0, f"{function} fails"
    return made


def normal(scale: float, *shape: int) -> np.ndarray:
    return rng.normal(0, scale, shape).astype(np.float32)


def softmax(x: np.ndarray) -> np.ndarray:
    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)


def convolutional() -> bool:
    net, x = Network(), normal(1, 1, 16, 16, 16)
    filters, dense = normal(0.1, 32, 16, 3, 3), normal(0.5, 32, 10)
    unpadded = {"pads_begin": "0,0", "pads_end": "0,0", "auto_pad": "explicit"}
    y = net.add(
        "Convolution",
        [net.source("Parameter", x), net.constant(filters)],
        (1, 32, 14, 14),
        strides="1,1",
        dilations="1,1",
        **unpadded,
    )
    y = net.add(
        "MaxPool",
        [net.add("ReLU", [y], y.shape)],
        (1, 32, 7, 7),
        strides="2,2",
        kernel="2,2",
        rounding_type="floor",
        **unpadded,
    )
    y = net.times(
        net.add(
            "ReduceMean", [y, net.constant(np.array([2, 3], np.int64))], (1, 32), keep_dims="false"
        ),
        dense,
    )
    maps = np.einsum("nchwij,ocij->nohw", windows(x, 3), filters).clip(0)
    want = softmax(maps.reshape(1, 32, 7, 2, 7, 2).max((3, 5)).mean((2, 3)) @ dense)
    return np.allclose(net.infer(net.add("SoftMax", [y], y.shape, axis=1), x), want, atol=0.02)


def attention() -> bool:
    net, x, matrices = Network(), normal(1, 1, 2, 32, 64), [normal(0.12, 64, 64) for _ in range(3)]
    y = net.add(
        "MVN",
        [net.source("Parameter", x), net.constant(np.array([3], np.int64))],
        x.shape,
        opset=6,
        eps="1e-5",
        normalize_variance="true",
        eps_mode="inside_sqrt",
    )
    y = net.add(
        "ScaledDotProductAttention",
        [net.times(y, m) for m in matrices],
        x.shape,
        opset=13,
        causal="false",
    )
    q, k, v = (
        (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5) @ m
        for m in matrices
    )
    return np.allclose(
        net.infer(net.add("Tanh", [y], y.shape), x),
        np.tanh(softmax(q @ k.swapaxes(-1, -2) / 8) @ v),
        atol=0.02,
    )


run({"convolutional": convolutional, "attention": attention})
os._exit(0)  # the plugin's threads outlive the interpreter
