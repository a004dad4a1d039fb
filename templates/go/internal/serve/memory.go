package serve

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

const memoryKey = "providergen"

// memory is what a resource keeps in private state until its next update.
type memory struct {
	Imported bool `json:"imported,omitempty"`
	// Reads counts the stored reads since the import, up to 3.
	Reads int `json:"reads,omitempty"`
	// Unremoved holds the paths of values that the API kept when asked to remove them.
	Unremoved []string `json:"unremoved,omitempty"`
}

// isAdopting reports whether this is the first apply after an import. The import makes one read, and
// the plan another. A provider hears nothing of an apply with no changes but the read before it.
func (m memory) isAdopting() bool {
	return m.Imported && m.Reads <= 2
}

type private interface {
	GetKey(context.Context, string) ([]byte, diag.Diagnostics)
	SetKey(context.Context, string, []byte) diag.Diagnostics
}

func recall(ctx context.Context, p private) (m memory) {
	stored, _ := p.GetKey(ctx, memoryKey)
	_ = json.Unmarshal(stored, &m)
	return m
}

func (m memory) store(ctx context.Context, p private) diag.Diagnostics {
	text, _ := json.Marshal(m)
	if string(text) == "{}" {
		text = nil
	}
	return p.SetKey(ctx, memoryKey, text)
}
