package engine

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// missingIdentity lists the parts of the identity that have no value.
func missingIdentity(r *api.Resource, state any) []string {
	return slices.DeleteFunc(slices.Clone(r.Identity), func(path string) bool {
		v := value.AtPath(state, path)
		return v != value.Unknown && !value.IsBlank(v)
	})
}

// withIdentityOf returns values with the whole identity of address.
func (r Resource) withIdentityOf(address, values any) any {
	return value.WithPathsOf(address, values, r.Identity...)
}

// fillIdentity returns values with the parts of the identity that they lack taken from known.
func fillIdentity(r *api.Resource, values, known any) any {
	return value.WithPathsOf(known, values, missingIdentity(r, values)...)
}

// withID returns state with the identity that it lacks taken from known, and with its id.
func withID(r *api.Resource, state, known any) any {
	for _, path := range missingIdentity(r, state) {
		if v := value.AtPath(known, path); value.IsSet(v) {
			state = value.With(state, value.Steps(path), v)
		}
	}
	if hasOwnID(r) && len(missingIdentity(r, state)) == 0 {
		state = value.With(state, []string{"id"}, importID(r, state))
	}
	return state
}

// hasOwnID reports whether id is the provider's, and not a field of the API.
func hasOwnID(r *api.Resource) bool {
	id, ok := r.Root().Member("id")
	return ok && id.Wire == "" && id.Flag == api.Computed && id.Type == api.String && !slices.Contains(r.Identity, "id")
}

func importID(r *api.Resource, state any) string {
	parts := make([]string, len(r.Identity))
	for i, path := range r.Identity {
		parts[i] = value.Text(value.AtPath(state, path))
		if len(parts) > 1 && !r.Wire.CloudControl {
			parts[i] = strings.NewReplacer("%", "%25", "/", "%2F").Replace(parts[i])
		}
	}
	if r.Wire.CloudControl {
		return strings.Join(parts, "|")
	}
	return cmp.Or(strings.Join(parts, "/"), "singleton")
}

// parseID returns the identity that an import identifier gives.
func parseID(r *api.Resource, id string) (any, error) {
	identity := value.Object{}
	parts := strings.SplitN(id, "/", len(r.Identity))
	if len(parts) != len(r.Identity) || slices.Contains(parts, "") {
		return nil, fmt.Errorf("the identifier must have the form %s", strings.Join(r.Identity, "/"))
	}
	for i, path := range r.Identity {
		if len(parts) > 1 {
			parts[i] = strings.NewReplacer("%25", "%", "%2F", "/", "%2f", "/").Replace(parts[i])
		}
		v := wire.Scalar(r.Attribute(path).Type, parts[i])
		if v == nil || r.Attribute(path).Type >= api.Object {
			return nil, fmt.Errorf("the identifier has the form %s, and %s must be %s",
				strings.Join(r.Identity, "/"), path, r.Attribute(path).Type)
		}
		identity = value.With(identity, value.Steps(path), v)
	}
	return identity, nil
}

// identityFromURL returns the identity in a URL that ends like the resource's own path, or nil.
func identityFromURL(r *api.Resource, location *url.URL) any {
	for _, op := range []*api.Operation{r.Read, r.Delete, r.Update} {
		if op != nil && location != nil && !op.ReturnsList {
			if identity, ok := matchPath(r, op, location); ok {
				return identity
			}
		}
	}
	return nil
}

func matchPath(r *api.Resource, op *api.Operation, location *url.URL) (value.Object, bool) {
	template := strings.Split(strings.Trim(op.Path, "/"), "/")
	actual := strings.Split(strings.Trim(location.EscapedPath(), "/"), "/")
	if len(actual) < len(template) {
		return nil, false
	}
	identity := value.Object{}
	for i, segment := range actual[len(actual)-len(template):] {
		text, _ := url.PathUnescape(segment)
		at := slices.IndexFunc(op.Arguments, func(a api.Argument) bool { return "{"+a.Name+"}" == template[i] })
		if at < 0 && !strings.EqualFold(text, template[i]) {
			return nil, false
		}
		if at >= 0 && op.Arguments[at].Attribute != "" {
			path := op.Arguments[at].Attribute
			identity = value.With(identity, value.Steps(path), wire.Scalar(r.Attribute(path).Type, text))
		}
	}
	return identity, true
}

// Upgrade fits stored state to the present schema. It also returns the paths of the values that
// cannot take their new type.
func (r Resource) Upgrade(stored any) (state any, lost []string) {
	state, lost = wire.Upgrade(r.Root(), stored)
	// A hand-written provider may have kept the identity, or its last part, in id alone.
	id, missing := value.Text(value.At(stored, "id")), missingIdentity(r.Description, state)
	// An id that users must set names something else, such as the parent.
	if id == "" || len(missing) == 0 || r.Attribute("id").Flag == api.Required {
		return state, lost
	}
	identity, err := parseID(r.Description, id)
	if err != nil && len(missing) == 1 {
		identity, _ = parseID(&api.Resource{Identity: missing, Attributes: r.Attributes}, id)
	}
	return fillIdentity(r.Description, state, identity), lost
}
