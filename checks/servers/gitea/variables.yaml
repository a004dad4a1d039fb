# What examples.py gives the examples' variables, by the end of their names. cases.yaml sets the objects up.
username: mark-joiner
user: mark-joiner
org: parent
owner: parent
repo: base
topic: example
password: local-test-only
data: local-test-only
path: example.txt
url: http://127.0.0.1/
content_type: json
# Made of 32 zero bytes, so nobody has its private key.
key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
