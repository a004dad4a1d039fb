package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Query asks for the objects of one type that exist, so that they can be imported. It only reads.
type Query struct {
	// Scope holds the attributes that address the list, such as the parent's.
	Scope any
	// WithState asks for each object's whole state, which costs a read for each.
	WithState bool
	// Limit is the most objects to give, or 0 for all.
	Limit int
}

// Listed is one object that a query found.
type Listed struct {
	// Title tells a person which it is.
	Title string
	// State is what an import would store or, without WithState, only the identity and the scope.
	State any
}

// Query gives each object to take, until that returns false.
func (c Connection) Query(ctx context.Context, r Resource, query Query, take func(Listed) bool) (Result, error) {
	return c.run(r, Result{}, []any{query.Scope}, func(c caller) error { return c.query(ctx, query, take) })
}

func (c caller) query(ctx context.Context, query Query, take func(Listed) bool) error {
	items, err := c.itemsByName(ctx, query.Scope)
	if err != nil {
		return c.explainList(err)
	}
	// Pages overlap when an object is added between two calls.
	seen := map[string]bool{}
	for _, item := range items {
		identity := c.identityOf(item, query.Scope)
		if missing := missingIdentity(c.Description, identity); len(missing) > 0 {
			return c.explainList(fmt.Errorf("%w: one has no %s", errUnkeyedList, strings.Join(missing, " or ")))
		}
		id := importID(c.Description, identity)
		if seen[id] {
			continue
		}
		if query.Limit > 0 && len(seen) == query.Limit {
			c.warn("The list is cut short", "The API lists %d objects of the type %s, and the limit is %d. "+
				"Set a higher limit to get the rest.", len(items), c.Name, query.Limit)
			break
		}
		state := c.withGiven(withID(c.Description, identity, nil), query.Scope)
		if query.WithState {
			state, err = c.stateOfItem(ctx, item, state)
		}
		if errors.Is(err, ErrGone) {
			continue
		}
		if err != nil {
			return err
		}
		seen[id] = true
		if !take(Listed{Title: c.client.Quote(c.title(item, id)), State: state}) {
			break
		}
	}
	return nil
}

// stateOfItem is the state after an import. Lists often show less than a read, so it makes one if it can.
func (c caller) stateOfItem(ctx context.Context, item, given any) (any, error) {
	if !c.Read.ReturnsList {
		now, err := c.fetch(ctx, given)
		return c.imported(now.decoded, given), err
	}
	decoded, err := c.decode(ctx, c.Root(), item)
	return c.imported(decoded, given), c.tolerate(err, given)
}

func (c caller) imported(decoded, given any) any {
	return withID(c.Description, c.withGiven(wire.Adopt(c.Root(), decoded), given), given)
}

// withGiven adds to an imported state the attributes that only the import could give, since no read shows them.
func (c caller) withGiven(state, given any) any {
	for _, a := range c.Attributes {
		v := value.At(given, a.Name)
		if v != nil && a.Flag != api.Computed && value.At(state, a.Name) == nil {
			state = value.With(state, []string{a.Name}, v)
		}
	}
	return state
}

func (c caller) title(item any, id string) string {
	if len(c.Wire.MatchBy) == 0 || c.Wire.HasNoName {
		return id
	}
	path := c.Wire.MatchBy[0]
	name := value.Text(c.shownAt(item, path))
	if name == "" || c.Attribute(path).Sensitive || slices.Contains(c.Identity, path) {
		return id
	}
	return name
}

// explainList words the errors that other steps take for "the list cannot tell".
func (c caller) explainList(err error) error {
	if !errors.Is(err, errUnkeyedList) {
		return err
	}
	return fmt.Errorf("%s: %w. read_path in providergen's config says where an attribute is read from",
		c.listing(), err)
}

// Scope lists the paths of the attributes that address the resource's list.
func (r Resource) Scope() (paths []string) {
	for _, argument := range r.listing().Arguments {
		if argument.Attribute != "" {
			paths = append(paths, argument.Attribute)
		}
	}
	return paths
}
