package serve

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

const inheritedKey = "providergen_inherited"

// inheritance tracks the values that an earlier provider stored and that nobody configured. SDKv2
// stores its own defaults, whole blocks that the server filled in, and "", 0 and false for null. Its
// schema shows none of that, so their absence from a configuration is no request to remove them.
type inheritance struct {
	// isSettled is false until this provider has written the resource. Any value may be inherited till then.
	isSettled bool
	paths     []string
}

func loadInheritance(ctx context.Context, p private) (in inheritance) {
	stored, _ := p.GetKey(ctx, inheritedKey)
	in.isSettled = json.Unmarshal(stored, &in.paths) == nil
	return in
}

func storeInheritance(ctx context.Context, p private, paths []string) diag.Diagnostics {
	text, _ := json.Marshal(append([]string{}, slices.Compact(slices.Sorted(slices.Values(paths)))...))
	return p.SetKey(ctx, inheritedKey, text)
}

// separation is a configuration and a state that agree on what is inherited.
type separation struct {
	// config has gained the inherited values, and state has lost those that stand for null.
	config, state any
	// paths lead to every inherited value, and kept to those that config has gained.
	paths, kept []string
	keepsZeros  bool
}

func (in inheritance) separate(root api.Attribute, config, state any) (s separation) {
	s.config, s.state = in.walk(&s, root, "", config, state)
	return s
}

// complete returns the configuration with every inherited value, as Terraform is to see it planned.
func (in inheritance) complete(root api.Attribute, config, state any) any {
	config, _ = in.walk(&separation{keepsZeros: true}, root, "", config, state)
	return config
}

func (in inheritance) walk(s *separation, a api.Attribute, prefix string, config, state any) (any, any) {
	if config == value.Unknown || !value.IsSet(state) || len(a.Members) == 0 {
		return config, state
	}
	if a.Type == api.List || a.Type == api.Set {
		wanted, kept := slices.Clone(value.Elements(config)), slices.Clone(value.Elements(state))
		if config == nil {
			for j := range kept {
				_, kept[j] = in.walk(s, a.Element(), prefix, nil, kept[j])
			}
			return nil, kept
		}
		for i, j := range wire.Pair(a, wanted, kept) {
			if j >= 0 {
				wanted[i], kept[j] = in.walk(s, a.Element(), prefix, wanted[i], kept[j])
			}
		}
		return wanted, kept
	}
	wanted, kept := value.Object{}, maps.Clone(value.Members(state))
	maps.Copy(wanted, value.Members(config))
	for name, stored := range kept {
		if m, ok := a.Member(name); a.Type == api.Object && ok && m.Flag != api.Computed {
			wanted[name], kept[name] = in.member(s, m, prefix+name, wanted[name], stored, config != nil)
		} else if a.Type == api.Map && wanted[name] != nil {
			wanted[name], kept[name] = in.walk(s, a.Element(), prefix, wanted[name], stored)
		}
	}
	if config == nil {
		return nil, kept
	}
	return wanted, kept
}

func (in inheritance) member(
	s *separation, m api.Attribute, path string, config, stored any, inConfigured bool,
) (any, any) {
	if config != nil {
		return in.walk(s, m, path+".", config, stored)
	}
	if !value.IsSet(stored) || in.isSettled && !slices.Contains(in.paths, path) {
		return nil, stored
	}
	s.paths = append(s.paths, path)
	if value.IsZero(stored) && m.Default == "" && m.Flag != api.Required {
		if s.keepsZeros {
			return stored, stored
		}
		return nil, nil
	}
	_, stored = in.walk(s, m, path+".", nil, stored)
	if !inConfigured || m.Flag == api.OptionalComputed && m.Default == "" {
		return nil, stored
	}
	if m.Default != value.JSON(stored) {
		s.kept = append(s.kept, path)
	}
	return stored, stored
}

// warn is for the one who has removed a value on purpose, and would see nothing happen.
func (in inheritance) warn(diags *diag.Diagnostics, name string, s separation) {
	if in.isSettled || len(s.kept) == 0 {
		return
	}
	paths := strings.Join(slices.Compact(slices.Sorted(slices.Values(s.kept))), ", ")
	diags.AddWarning("Values that the configuration omits are kept",
		fmt.Sprintf("The state of this %s, from an import or an earlier version of the provider, holds %s. They may "+
			"be defaults or the API's own, so they stay as they are. To remove one, configure it, apply any change to "+
			"the resource, and then take it out. This warning ends with the resource's next update.",
			name, paths))
}
