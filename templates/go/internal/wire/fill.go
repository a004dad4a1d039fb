package wire

import (
	"maps"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Fill returns the state after an apply: the plan, with each unknown taken from the first source
// that has a value for it. Terraform lets nothing else in a plan change.
func Fill(a api.Attribute, planned any, sources ...any) any {
	return fill(a, planned, sources, false)
}

// FillFromRead is Fill with a read that has the last word. Earlier sources give only what it cannot show.
func FillFromRead(a api.Attribute, planned, read any, earlier ...any) any {
	return fill(a, planned, append([]any{read}, earlier...), true)
}

func fill(a api.Attribute, planned any, sources []any, isFirstARead bool) any {
	if planned == value.Unknown {
		found := firstValue(a, sources)
		if isFirstARead && a.Carried(api.Read) && found != nil {
			return Refresh(a, found, sources[0])
		}
		return found
	}
	if value.IsKnown(planned) {
		return planned
	}
	inner := make([]any, len(sources))
	switch planned := planned.(type) {
	case value.Object:
		state := maps.Clone(planned)
		for name := range planned {
			m, _ := a.Member(name)
			if a.Type == api.Map {
				m = a.Element()
			}
			for s, source := range sources {
				inner[s] = value.At(source, name)
			}
			state[name] = fill(m, planned[name], inner, isFirstARead)
		}
		return state
	case []any:
		partners := make([][]int, len(sources))
		for s, source := range sources {
			partners[s] = Pair(a, planned, value.Elements(source))
		}
		state := make([]any, len(planned))
		for i := range planned {
			for s, source := range sources {
				inner[s] = nil
				if j := partners[s][i]; j >= 0 {
					inner[s] = value.Elements(source)[j]
				}
			}
			state[i] = fill(a.Element(), planned[i], inner, isFirstARead)
		}
		return state
	}
	return planned
}

// firstValue also finds the secrets inside it that only a later source shows.
func firstValue(a api.Attribute, sources []any) any {
	var found any
	for s := len(sources) - 1; s >= 0; s-- {
		if value.IsSet(sources[s]) && !isWithheld(a, sources[s]) {
			if found == nil {
				found = sources[s]
			} else {
				found = Refresh(a, found, sources[s])
			}
		}
	}
	return found
}
