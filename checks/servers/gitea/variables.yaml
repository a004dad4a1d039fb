# What examples.py gives the examples' variables, by the end of their names. cases.yaml sets these objects up.
username: mark-joiner
user: mark-joiner
org: parent
owner: parent
repo: base
password: local-test-only
path: example.txt
topic: example
