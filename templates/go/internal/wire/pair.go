package wire

import (
	"cmp"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Pair gives, for each of our elements, the index of the server's that is most like it, or -1.
func Pair(a api.Attribute, ours, theirs []any) []int {
	type candidate struct{ i, j, hits, misses int }
	var candidates []candidate
	element := a.Element()
	for i := range ours {
		for j := range theirs {
			hits, misses := likeness(element, ours[i], theirs[j])
			// An edited object is still that object, unless the server may have added it.
			mayBeIt := misses == 0 || element.Type == api.Object && (hits > 0 || !a.ServerAdds)
			if hasKey(a, ours[i]) {
				mayBeIt = HaveOneKey(a, ours[i], theirs[j])
			}
			if mayBeIt {
				candidates = append(candidates, candidate{i, j, hits, misses})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int {
		return cmp.Or(min(x.misses, 1)-min(y.misses, 1), y.hits-x.hits, max(x.i-x.j, x.j-x.i)-max(y.i-y.j, y.j-y.i))
	})
	partners, taken := slices.Repeat([]int{-1}, len(ours)), make([]bool, len(theirs))
	for _, c := range candidates {
		if partners[c.i] < 0 && !taken[c.j] {
			partners[c.i], taken[c.j] = c.j, true
		}
	}
	return partners
}

// likeness counts the values that we know on which the server agrees and disagrees.
func likeness(a api.Attribute, ours, theirs any) (hits, misses int) {
	if !value.IsSet(ours) {
		return 0, 0
	}
	if a.Type == api.Object {
		for _, m := range a.Members {
			if m.Carried(api.Read) && !m.Sensitive {
				h, n := likeness(m, value.At(ours, m.Name), value.At(theirs, m.Name))
				hits += h
				if m.Flag != api.Computed {
					misses += n
				}
			}
		}
		return hits, misses
	}
	a.Flag, a.OnChange = api.Required, api.Send
	if Differs(a, ours, Refresh(a, ours, theirs)) {
		return 0, 1
	}
	return 1, 0
}

// inOrderOf returns theirs in the order of ours, followed by those that we lack.
func inOrderOf(a api.Attribute, ours, theirs []any) []any {
	partners, sorted := Pair(a, ours, theirs), []any{}
	for _, j := range partners {
		if j >= 0 {
			sorted = append(sorted, theirs[j])
		}
	}
	for j, element := range theirs {
		if !slices.Contains(partners, j) {
			sorted = append(sorted, element)
		}
	}
	return sorted
}
