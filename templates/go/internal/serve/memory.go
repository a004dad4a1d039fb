package serve

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"providergen.invalid/terraform/internal/engine"
)

const memoryKey = "providergen"

type private interface {
	GetKey(context.Context, string) ([]byte, diag.Diagnostics)
	SetKey(context.Context, string, []byte) diag.Diagnostics
}

func loadMemory(ctx context.Context, p private) (m engine.Memory) {
	stored, _ := p.GetKey(ctx, memoryKey)
	_ = json.Unmarshal(stored, &m)
	return m
}

func storeMemory(ctx context.Context, p private, m engine.Memory) diag.Diagnostics {
	text, _ := json.Marshal(m)
	if string(text) == "{}" {
		text = nil
	}
	return p.SetKey(ctx, memoryKey, text)
}
