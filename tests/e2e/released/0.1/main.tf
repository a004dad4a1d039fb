resource "demo_note" "created" {
  title    = "a"
  content  = "x"
  topics   = ["a", "b"]
  labels   = { k = "v" }
  layout   = jsonencode({ a = [1] })
  password = "not-a-real-one"
  readers  = [{ name = "ann" }]
}

resource "demo_note" "imported" {
  title = "b"
}

resource "demo_server" "it" {
  name = "a"
  zone = "north"
  size = "small"
}

resource "demo_banner" "it" {
  text = "hello"
}
