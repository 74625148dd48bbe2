"""Running a TensorFlow Lite image network on the processor, through OpenVINO."""

import sys
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from edgewise_analysis.arrays import Floats, Image

# Importing OpenVINO's model converter sends usage telemetry. OpenVINO carries on without it when its import fails.
sys.modules["openvino.tools.ovc"] = None  # type: ignore[assignment]

import openvino as ov  # noqa: E402


class Network:
    """Each call runs on the calling thread alone: crops side by side use the cores better than one crop split up."""

    def __init__(
        self,
        path: Path,
        outputs: Sequence[str],
        value_range: tuple[float, float],
        parallel_calls: int,
        precise_outputs: Sequence[str] = (),
    ) -> None:
        """`precise_outputs` come after the others. Each is one last layer on the same features, kept in float32."""
        core = ov.Core()
        whole = core.read_model(path)
        layers = [_last_layer(core, whole.output(name)) for name in precise_outputs]
        self._last_layers = [(weights, bias) for _, weights, bias in layers]
        # Heads that nobody reads are dropped from the graph.
        kept = [whole.output(name) for name in outputs] + [features for features, _, _ in layers[:1]]
        model = ov.Model(kept, whole.get_parameters())
        low, high = value_range
        steps = ov.preprocess.PrePostProcessor(model)
        steps.input().tensor().set_element_type(ov.Type.u8)
        steps.input().preprocess().convert_element_type(ov.Type.f32).scale(255 / (high - low)).mean(-low)
        settings = {"NUM_STREAMS": parallel_calls, "INFERENCE_NUM_THREADS": parallel_calls, "ENABLE_CPU_PINNING": False}
        self._compiled = core.compile_model(steps.build(), "CPU", settings)
        self._local = threading.local()
        # OpenVINO's bindings set themselves up on the first call, and deadlock if two threads make it at once.
        self(np.zeros(tuple(self._compiled.input().shape)[1:], np.uint8))

    def __call__(self, image: Image) -> list[Floats]:
        """The outputs share memory with the network: they hold until this thread's next call."""
        if not hasattr(self._local, "request"):
            self._local.request = self._compiled.create_infer_request()
        answer = self._local.request.infer(image[np.newaxis], share_inputs=True, share_outputs=True)
        outputs = [output[0] for output in answer.to_tuple()]
        if not self._last_layers:
            return outputs
        features = outputs.pop().ravel()
        return outputs + [np.vecdot(weights, features) + bias for weights, bias in self._last_layers]


def _last_layer(core: ov.Core, output: ov.Output) -> tuple[ov.Output, Floats, Floats]:
    """The input, weights and bias of the convolution that ends in this output and spans all of its input."""
    add = output.get_node()
    while add.get_type_name() != "Add":
        add = add.input_value(0).get_node()
    features, weights = add.input_value(0).get_node().input_values()
    constants = ov.Model([weights, add.input_value(1)], [])
    weights, bias = core.compile_model(constants, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})([]).to_tuple()
    return features, weights.reshape(len(weights), -1), bias.ravel()
