"""What the encoders run on: the processor's cores, or a GPU where ONNX Runtime has one."""

import os
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"

# Unless this is set before it loads, ONNX Runtime keeps a device id and starts an uploader. Only
# this module loads it, so the setting holds for every command, page, program and Ray worker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def wants_gpu() -> bool:
    return os.environ.get("CLAIMDESK_DEVICE") != "cpu" and _has_gpu_build()


@cache
def _has_gpu_build() -> bool:
    return any(True for _ in distributions(name="onnxruntime-gpu"))


def cpu_session(graph: Path) -> Any:
    return _session(graph, [_CPU])


def gpu_session(graph: Path) -> Any | None:
    """None where the GPU or its driver is missing."""
    import onnxruntime

    if _CUDA not in onnxruntime.get_available_providers():
        return None
    onnxruntime.preload_dlls()
    try:
        session = _session(graph, [_CUDA, _CPU])
    except Exception:  # ONNX Runtime's errors share no narrower type.
        return None
    return session if _CUDA in session.get_providers() else None


def _session(graph: Path, providers: list[str]) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # One batch per core is faster than all cores on one batch, at these sizes.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(graph), options, providers=providers)
