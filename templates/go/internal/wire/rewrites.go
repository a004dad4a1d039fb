package wire

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Difference is one value that a refresh changes.
type Difference struct {
	// Path goes through objects and maps. It ends at a scalar, a list or JSON.
	Path         []string
	Attribute    api.Attribute
	Ours, Theirs any
	// IsKey says that the path ends in a map's key.
	IsKey bool
}

// Differences compares the inputs of a state with those of its refresh.
func Differences(a api.Attribute, ours, theirs any) (found []Difference) {
	below := func(key string, m api.Attribute) {
		for _, d := range Differences(m, value.At(ours, key), value.At(theirs, key)) {
			d.IsKey = d.IsKey || d.Path == nil && a.Type == api.Map
			d.Path = append([]string{key}, d.Path...)
			found = append(found, d)
		}
	}
	switch {
	case !Differs(a, ours, theirs):
	case a.Type == api.Object && ours != nil && theirs != nil:
		for _, m := range a.Members {
			// What the server has filled in where we set nothing is no change to ours.
			if value.At(ours, m.Name) != nil {
				below(m.Name, m)
			}
		}
	case a.Type == api.Map && ours != nil && theirs != nil:
		keys := slices.Concat(value.Keys(ours), value.Keys(theirs))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			below(key, a.Element())
		}
	default:
		found = []Difference{{Attribute: a, Ours: ours, Theirs: theirs}}
	}
	return found
}

// IsAddedKey reports whether a map has a key that we did not send.
func (d Difference) IsAddedKey() bool {
	return d.IsKey && d.Ours == nil
}

// IsRecognisable reports whether theirs is ours in another spelling or order, or with additions.
func (d Difference) IsRecognisable() bool {
	return d.IsAddedKey() || d.Theirs != nil && includes(d.encoded(d.Theirs), d.encoded(d.Ours)) || d.isTransformed()
}

// IsMask reports whether theirs is ours with secrets hidden, and otherwise the same.
func (d Difference) IsMask() bool {
	if d.Attribute.Sensitive && d.Attribute.Type < api.Object &&
		!isUsableSecret(d.Theirs) && !value.Equal(d.Ours, d.Theirs) {
		return true
	}
	if d.Theirs == nil {
		return len(Secrets(d.Attribute, d.Ours)) > 0
	}
	return d.Ours != nil && value.Equal(d.encoded(d.Ours), unmasked(d.encoded(d.Theirs), d.encoded(d.Ours)))
}

// IsUnmoved reports whether we changed the spelling or the order, and the server shows exactly the old one.
func (d Difference) IsUnmoved(prior any) bool {
	before := value.At(prior, d.Path...)
	// 3.1 and 3.10 are one number, but two versions.
	ours, theirs := value.Text(d.Ours), value.Text(d.Theirs)
	areNumbers := Scalar(api.Number, ours) != nil && Scalar(api.Number, theirs) != nil
	return value.Equal(before, d.Theirs) && (areNumbers || !haveOneMeaning(ours, theirs)) &&
		Differs(d.Attribute, d.Ours, before)
}

// IsIgnored reports whether we changed the value that the prior state has here, and the server did not.
func (d Difference) IsIgnored(prior any) bool {
	before := value.At(prior, d.Path...)
	switch {
	case d.IsAddedKey():
		return value.Equal(before, d.Theirs)
	case !Differs(d.Attribute, d.Ours, before):
		return false
	case d.IsRecognisable():
		return keepsRemoved(d.encoded(before), d.encoded(d.Ours), d.encoded(d.Theirs))
	}
	return before == nil || includes(d.encoded(d.Theirs), d.encoded(before))
}

func (d Difference) encoded(v any) any {
	return Encode(d.Attribute, v, api.Whole)
}

// keepsRemoved reports whether theirs still has a key or an element of prior that ours lacks.
func keepsRemoved(prior, ours, theirs any) bool {
	for key, before := range value.Members(prior) {
		wanted, onServer := value.At(ours, key), value.At(theirs, key)
		if wanted == nil && !value.IsBlank(onServer) && value.Equal(before, onServer) ||
			wanted != nil && keepsRemoved(before, wanted, onServer) {
			return true
		}
	}
	return slices.ContainsFunc(value.Elements(prior), func(before any) bool {
		isWanted := slices.ContainsFunc(value.Elements(ours), func(element any) bool {
			return includes(before, element)
		})
		return !isWanted && includes(theirs, []any{before})
	})
}

// includes reports whether got has all that was sent.
func includes(got, sent any) bool {
	switch sent := sent.(type) {
	case value.Object:
		return !slices.ContainsFunc(value.Keys(sent), func(key string) bool {
			return !includes(value.At(got, key), sent[key])
		})
	case []any:
		return !slices.ContainsFunc(sent, func(element any) bool {
			return !slices.ContainsFunc(value.Elements(got), func(other any) bool { return includes(other, element) })
		})
	}
	if sent == nil || got == nil {
		return got == nil && value.IsZero(sent)
	}
	ours, theirs := value.Text(sent), value.Text(got)
	return value.Equal(sent, got) || IsRespelt(ours, theirs) || haveOneMeaning(ours, theirs) ||
		value.Equal(unmasked(got, sent), sent)
}

// Rewrites holds what the server made of our own writes: by a JSON Pointer to each value, a digest of
// the server's form of it. While a read shows that form, the value has not drifted.
type Rewrites map[string]string

// With also notes a difference as the server's doing.
func (r Rewrites) With(d Difference) Rewrites {
	more := Rewrites{}
	maps.Copy(more, r)
	more[pointer(d.Path)] = d.digest()
	return more
}

// Has reports whether a difference has been noted.
func (r Rewrites) Has(d Difference) bool {
	digest, ok := r[pointer(d.Path)]
	return ok && digest == d.digest()
}

// Keeping adds the older rewrites of each top-level attribute that a change leaves alone. A server that
// shuffles a list may have happened to give our own order after this write.
func (r Rewrites) Keeping(older Rewrites, root api.Attribute, c Change) Rewrites {
	kept := Rewrites{}
	for _, m := range root.Members {
		own := pointer([]string{m.Name})
		isUnchanged := !Differs(m, value.At(c.Planned, m.Name), value.At(c.Prior, m.Name))
		for at, digest := range older {
			if isUnchanged && (at == own || strings.HasPrefix(at, own+"/")) {
				kept[at] = digest
			}
		}
	}
	maps.Copy(kept, r)
	return kept
}

// Covers reports whether the server is known to rewrite the value at this place.
func (r Rewrites) Covers(d Difference) bool {
	_, ok := r[pointer(d.Path)]
	return ok
}

// digest leaves out the values of keys that the server adds, which are its own to change.
func (d Difference) digest() string {
	if d.IsAddedKey() {
		return ""
	}
	return Digest(inAnyOrder(withKeysOf(d.encoded(d.Ours), d.encoded(d.Theirs))))
}

// Digest stands for a value that need only be recognised again.
func Digest(v any) string {
	sum := sha256.Sum256([]byte(value.JSON(v)))
	return hex.EncodeToString(sum[:12])
}

// withKeysOf returns theirs without the keys that ours lacks, at any depth outside lists.
func withKeysOf(ours, theirs any) any {
	if value.Members(ours) == nil || value.Members(theirs) == nil {
		return theirs
	}
	kept := value.Object{}
	for key, member := range value.Members(theirs) {
		if wanted, ok := value.Members(ours)[key]; ok {
			kept[key] = withKeysOf(wanted, member)
		}
	}
	return kept
}

// inAnyOrder sorts a list, since a server that reorders one may not do so in the same way twice.
func inAnyOrder(v any) any {
	if value.Elements(v) == nil {
		return v
	}
	return slices.SortedFunc(slices.Values(value.Elements(v)), func(a, b any) int {
		return cmp.Compare(value.JSON(a), value.JSON(b))
	})
}

// Undo returns a refreshed state with the prior form of each value that only the server has rewritten.
func (r Rewrites) Undo(root api.Attribute, prior, refreshed any) any {
	for _, d := range Differences(root, prior, refreshed) {
		holder, last := d.Path[:len(d.Path)-1], d.Path[len(d.Path)-1:]
		switch {
		case !r.Has(d):
		case d.IsAddedKey():
			refreshed = value.With(refreshed, holder, value.Without(value.At(refreshed, holder...), last))
		default:
			refreshed = value.With(refreshed, d.Path, d.Ours)
		}
	}
	return refreshed
}
