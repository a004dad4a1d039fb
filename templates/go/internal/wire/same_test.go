package wire

import (
	"os"
	"testing"

	"providergen.invalid/terraform/internal/value"
)

func TestIncludesIsWhatPythonCallsIncludes(t *testing.T) {
	text, err := os.ReadFile("testdata/same.json")
	examples, _ := value.Parse(text)
	for kind, want := range map[string]bool{"same": true, "different": false} {
		pairs := value.Elements(value.At(examples, kind))
		if err != nil || len(pairs) == 0 {
			t.Fatal("no examples", err)
		}
		for _, pair := range pairs {
			if includes(value.At(pair, "got"), value.At(pair, "sent")) != want {
				t.Errorf("%s should be %s", value.JSON(pair), kind)
			}
		}
	}
}
