package wire

import (
	"testing"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

func TestAStringIsSentAsTheTypeThatItReadsAs(t *testing.T) {
	texts := []any{"80", "-1", "0.5", "true", "http", "007", "1.10", "1e3", "12345678901234567891", "NaN"}
	const asText = `"http","007","1.10","1e3","12345678901234567891","NaN"]`
	for kind, want := range map[string]string{
		"integer": `[80,-1,"0.5","true",`,
		"number":  `[80,-1,0.5,"true",`,
		"boolean": `["80","-1","0.5",true,`,
	} {
		a := api.Attribute{Type: api.List, Elements: []api.Type{api.String}, Unquoted: []string{kind}}
		sent := Encode(a, texts, api.Create)
		if got := value.JSON(sent); got != want+asText {
			t.Errorf("as %s: got %s", kind, got)
		}
		if back, err := Decode(a, sent); err != nil || !value.Equal(back, texts) {
			t.Errorf("as %s: it is read back as %v, %v", kind, back, err)
		}
	}
}
