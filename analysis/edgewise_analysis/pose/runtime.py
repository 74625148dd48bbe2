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
        self, path: Path, outputs: Sequence[str], value_range: tuple[float, float], parallel_calls: int
    ) -> None:
        core = ov.Core()
        whole = core.read_model(path)
        # Heads that nobody reads are dropped from the graph.
        model = ov.Model([whole.output(name) for name in outputs], whole.get_parameters())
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
        outputs = self._local.request.infer(image[np.newaxis], share_inputs=True, share_outputs=True)
        return [output[0] for output in outputs.to_tuple()]
