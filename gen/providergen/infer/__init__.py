"""Evidence about each field, and the model drawn from it."""

from providergen.infer.assembly import Inference, infer

__all__ = ["Inference", "infer"]
