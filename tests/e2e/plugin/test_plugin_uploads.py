"""A file in a multipart form, through the plugin."""

import hashlib
from email import message_from_bytes

import pytest

from pulumi_rpc import Refused

pytestmark = pytest.mark.targets


def files_in(request):
    heading = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    parts = message_from_bytes(heading + request.content).get_payload()
    return {part.get_filename(): part.get_payload(decode=True) for part in parts}


def test_a_changed_file_replaces_the_resource(plugin, api, tmp_path):
    def keep(request):
        api.objects["/posters/1"] = {"id": "1"}
        return 201, {"id": "1"}

    api.on("POST", keep)
    file, poster = tmp_path / "a.png", plugin.resource("Poster")
    inputs = {"imagePath": str(file)}
    file.write_bytes(b"\x89one")
    assert poster.preview(inputs)["imageSha256"] == hashlib.sha256(b"\x89one").hexdigest()
    assert poster.settle(inputs) == "create"

    file.write_bytes(b"\x89two")
    assert poster.changes(inputs) == {"imageSha256": "UPDATE_REPLACE"}
    assert poster.settle(inputs) == "replace"
    sent = [files_in(request) for request in api.requests if request.method == "POST"]
    assert sent == [{"a.png": b"\x89one"}, {"a.png": b"\x89two"}]

    file.unlink()
    assert poster.action(inputs) == "same"
    with pytest.raises(Refused, match="The file cannot be read"):
        poster.diff(inputs | {"imageFilename": "b.png"})
