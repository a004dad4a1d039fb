package client

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileThatChangesIsNeverSentToItsEnd(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "a.bin")}
	file.Digest, _ = File{Content: "planned"}.Sum()
	for content, isWhole := range map[string]bool{"planned": true, "altered": false, "": false} {
		if err := os.WriteFile(file.Path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		encoded, _ := (&Request{MediaType: "image/png", Body: file}).encode()
		body, err := encoded.open()
		if err != nil {
			t.Fatal(err)
		}
		sent, err := io.ReadAll(body)
		_ = body.Close()
		if (err == nil) != isWhole || (len(sent) > 0) != isWhole {
			t.Errorf("of %q, %q was sent, and the error is %v", content, sent, err)
		}
	}
}
