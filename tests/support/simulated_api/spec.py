"""The spec of a simulated API. It says nothing of most habits, and is wrong about others."""

from simulated_api.habits import KINDS, TIERS
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref

BOOLEAN = {"type": "boolean"}
MAP = {"type": "object", "additionalProperties": STRING}
OUTPUT = {"readOnly": True}


def spec_of(habits):
    keys, errors = habits.keys, habits.spec_errors
    inputs = _inputs(habits)
    required = [keys["name"], *([keys["note"]] if "note is required" in errors else [])]
    required += [habits.reference_key] if habits.reference else []
    shown = _outputs(habits) | {key: inputs[key] for key in inputs if key != keys["secret"]}
    if "motto is an output" in errors:
        del inputs[keys["owner_note"]]
    changeable = {key: schema for key, schema in inputs.items() if key != habits.reference_key}
    if habits.zone == "refused if sent":
        del changeable[keys["zone"]]
    if habits.update_needs == "name as noun":
        changeable[habits.noun] = STRING

    one = (
        ref("Shown") if "no response envelope" in errors else _inside(habits.envelope, ref("Shown"))
    )
    many = array(ref("Shown"))
    many = many if "no list envelope" in errors else _inside(habits.list_envelope, many)
    item = f"{habits.collection}/{{{habits.parameter}}}"
    method, other = ("PUT", "PATCH") if habits.update == "replaces" else ("PATCH", "PUT")
    operations = {
        f"POST {habits.collection}": op(ref("New"), one, "201"),
        f"GET {item}": op(gives=one),
        f"{method} {item}": op(ref("Change"), one),
        f"DELETE {item}": op(status="204"),
        "GET /version": op(gives=obj("version")),
    }
    if habits.other_method:
        operations[f"{other} {item}"] = op(ref("Change"), one)
    if "no list" not in errors:
        operations[f"GET {habits.collection}"] = op(gives=many)
    for kind in filter(None, (habits.parent, habits.reference)):
        switch = {habits.parent_switch: BOOLEAN} if habits.parent_switch else {}
        schema = obj("name", id=STRING | OUTPUT, required=["name"], **switch)
        operations |= crud(f"/{kind}s", schema, f"{kind}_id")
        operations[f"GET /{kind}s"] = op(gives=array(schema))
    schemas = {
        "New": {"type": "object", "properties": inputs, "required": required},
        "Change": {"type": "object", "properties": changeable},
        "Shown": {"type": "object", "properties": shown},
    }
    return openapi(operations, **schemas)


def _inputs(habits):
    default = TIERS[1] if "wrong default" in habits.spec_errors else TIERS[0]
    example = {"example": KINDS[0]} if habits.hidden_need == "in an example" else {}
    by_role = {
        **dict.fromkeys(("name", "note", "zone", "owner_note"), STRING),
        "size": INTEGER,
        "on": BOOLEAN,
        "tier": STRING | {"enum": list(TIERS), "default": default},
        "labels": MAP,
        "tags": array(STRING),
        "secret": STRING | {"format": "password"},
        "kind": STRING | example,
    }
    reference = {habits.reference_key: STRING} if habits.reference else {}
    return {habits.keys[role]: schema for role, schema in by_role.items()} | reference


def _outputs(habits):
    outputs = {habits.id_key: INTEGER if habits.has_number_id else STRING}
    outputs[habits.keys["stage"]] = STRING
    if habits.addressed_by in ("handle", "id for writes"):
        outputs[habits.handle_key] = STRING
    if habits.update_needs == "version":
        outputs[habits.keys["version"]] = INTEGER
    if habits.gone == "flag":
        outputs["archived"] = BOOLEAN
    return {key: schema | OUTPUT for key, schema in outputs.items()}


def _inside(envelope, schema):
    for key in reversed(envelope or ()):
        schema = {"type": "object", "properties": {key: schema}}
    return schema
