"""The operation graph: each schema's roles, and the resources that the operations form."""

from providergen.graph.discovery import Discovery
from providergen.graph.identifiers import identifier_of
from providergen.graph.identity import Identity, ParameterBinding, identify
from providergen.graph.lifecycle import Doubt, Lifecycle
from providergen.graph.operation_graph import OperationGraph, Role
from providergen.graph.payloads import Payload
from providergen.graph.references import ReferableResource, References
from providergen.graph.resource_names import name_all
from providergen.graph.routes import Route

__all__ = [
    "Discovery",
    "Doubt",
    "Identity",
    "Lifecycle",
    "OperationGraph",
    "ParameterBinding",
    "Payload",
    "ReferableResource",
    "References",
    "Role",
    "Route",
    "identifier_of",
    "identify",
    "name_all",
]
