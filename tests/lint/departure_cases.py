"""For each rule about the running API: a spec, what was seen of it, and words of the finding."""

from small_specs import INTEGER, STRING, obj, op, openapi, ref, widgets

CREATE = "POST /widgets"
CALLS = ["POST /widgets 201", "GET /widgets/{id} 200"]


def seen(word, path=None, facts=(), settings=None):
    experiment = {"name": "least", "calls": CALLS, "shows": {word: [path] if path else []}}
    return {
        "format": 2,
        "resources": {CREATE: {path: [word, *facts]} if path and not settings else {}},
        "settings": {CREATE: settings or {}},
        "experiments": {CREATE: [experiment]},
    }


def setting(key, value):
    return seen(key, settings={key: value})


def apart():
    operations = {
        CREATE: op(ref("NewWidget"), ref("Widget"), "201"),
        "GET /widgets/{id}": op(gives=ref("Widget")),
        "DELETE /widgets/{id}": op(status="204"),
    }
    new = obj("name", "tier", required=["name", "tier"])
    return openapi(operations, NewWidget=new, Widget=obj("id", "name", "tier"))


def undescribed():
    spec = widgets()
    spec["paths"]["/widgets/{id}"]["get"] = op()
    return spec


DEPARTURES = {
    "needless-required": [(apart(), seen("omitted", "/tier"), "succeeded without it")],
    "wrong-default": [
        (
            widgets(size=INTEGER | {"default": 3}),
            seen("wrong_default", "/size", ["filled_in"]),
            "The default of `Widget.size`",
        )
    ],
    "never-returned": [
        (widgets(note=STRING), seen("never_returned", "/note"), "no read showed it"),
        (
            widgets(size=INTEGER),
            seen("read_path", "/size", settings={"/size": {"read_path": "limits.size"}}),
            "comes back in `limits.size`",
        ),
    ],
    "ignored-by-update": [
        (widgets(zone=STRING), seen(fact, "/zone", ["accepted"]), f"{verb} a change")
        for fact, verb in (("update_ignored", "ignored"), ("update_refused", "refused"))
    ],
    "undeclared-envelope": [
        (spec, setting("response_envelope", "data"), "inside `data`")
        for spec in (widgets(), undescribed())
    ],
    "undeclared-gone": [
        (widgets(), setting("gone", [{"status": 400, "words": "no widget"}]), "answers 400")
    ],
    "undeclared-overwrite": [
        (widgets(), setting("create_overwrites", True), "overwrites or returns it"),
        (widgets(), setting("whole_body", True), "needs the whole object"),
    ],
}
