package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/value"
)

// Sought says how a later step can find an object that a write may have made or moved.
type Sought struct {
	// Values is JSON with the identity and the name that the object would have.
	Values string `json:"values,omitempty"`
	// Older holds the import identifiers of its namesakes from before the write.
	Older []string `json:"older,omitempty"`
	// CanList says that a namesake which is not among those is the object.
	CanList bool `json:"can_list,omitempty"`
	// IsUnlikely says that nothing suggests a move, so a namesake is a reason to stop, and not the object.
	IsUnlikely bool `json:"unlikely,omitempty"`
	// IsUnnamed says that the server may have given an id which Values lacks.
	IsUnnamed bool `json:"unnamed,omitempty"`
}

func (c caller) soughtAs(planned any) *Sought {
	var values any = value.Object{}
	for _, path := range slices.Concat(c.Identity, c.Wire.MatchBy) {
		if v := value.AtPath(planned, path); value.IsSet(v) {
			values = value.With(values, value.Steps(path), v)
		}
	}
	return &Sought{Values: value.JSON(values), CanList: c.listing() != nil && c.nameKeys(planned) != nil}
}

// sought describes what a create may have made.
func (c caller) sought(made *creation) *Sought {
	sought, keys := c.soughtAs(made.planned), c.nameKeys(made.planned)
	sought.CanList = sought.CanList && made.before.isListed
	for _, item := range made.before.items {
		if !c.showsAny(item, keys) {
			sought.CanList = false
		} else if c.agrees(item, keys, made.planned, true) {
			sought.Older = append(sought.Older, importID(c.Description, c.identityOf(item, made.planned)))
		}
	}
	if made.before.absent == nil && !c.Wire.Singleton && !c.Wire.AdoptExisting {
		values, _ := value.Parse([]byte(sought.Values))
		if values = c.withoutOwnKey(values); len(c.Identity) > 0 {
			sought.Values = value.JSON(value.Without(values, value.Steps(c.Identity[len(c.Identity)-1])))
		}
	}
	return sought
}

// resolve returns the state with the identity that the object has now, or ErrGone if there is proof that
// it has none. It also returns the read, if it had to make one.
func (c caller) resolve(ctx context.Context, state any) (any, remoteObject, error) {
	if c.result.Memory.Job != "" || c.result.Memory.Identifier != "" {
		return c.resolveByIdentifier(ctx, state)
	}
	sought := c.result.Memory.Sought
	isIdentified := len(missingIdentity(c.Description, state)) == 0
	if sought == nil && !isIdentified {
		return state, remoteObject{}, c.errUnidentified(state)
	}
	if sought == nil || c.Read == nil && isIdentified {
		return state, remoteObject{}, nil
	}
	c.anySpelling = true
	values, _ := value.Parse([]byte(sought.Values))
	for _, place := range []any{state, c.withIdentityOf(values, state)} {
		if c.Read == nil || len(missingIdentity(c.Description, place)) > 0 {
			continue
		}
		now, err := c.fetch(ctx, place)
		if errors.Is(err, ErrGone) {
			continue
		}
		if err != nil {
			return state, remoteObject{}, err
		}
		if c.Read.ReturnsList {
			place = c.identityOf(now.wire, place)
		}
		return c.settle(state, place), now, nil
	}
	place, err := c.findByName(ctx, sought, values, state)
	if err != nil {
		return state, remoteObject{}, err
	}
	return c.settle(state, place), remoteObject{}, nil
}

// findByName returns the identity of the one new namesake, if that must be the object.
func (c caller) findByName(ctx context.Context, sought *Sought, values, state any) (any, error) {
	found, err := []any(nil), errNoList
	if sought.CanList {
		found, err = c.namesakes(ctx, value.WithPathsOf(values, state, c.nameKeys(values)...))
	}
	if errors.Is(err, errNoList) || errors.Is(err, errUnkeyedList) {
		if !sought.IsUnnamed && len(missingIdentity(c.Description, values)) == 0 {
			return nil, ErrGone
		}
		return nil, fmt.Errorf("an earlier apply may have made or moved this %s, and no call shows where it is. It is "+
			"kept in state so that it is not created twice. Remove it from state, and import it if it exists", c.Name)
	}
	found = slices.DeleteFunc(found, func(object any) bool {
		return slices.Contains(sought.Older, importID(c.Description, object))
	})
	hasMoved := len(missingIdentity(c.Description, state)) == 0
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, ErrGone
	case len(found) == 1 && !sought.IsUnlikely &&
		(hasMoved || c.Read == nil || c.isPlanned(ctx, c.onlyInputs(state), found[0], nil)):
		return found[0], nil
	}
	return nil, fmt.Errorf("an earlier apply may have made or moved this %s, and what the API lists under its name "+
		"may be somebody else's. Remove it from state, and import it if it is yours:\n\n  %s",
		c.Name, c.commandToImport(found[0]))
}

// settle ends the search.
func (c caller) settle(state, place any) any {
	c.result.Memory.Sought = nil
	if !c.isSameObject(place, state) {
		state = withID(c.Description, c.withIdentityOf(place, state), nil)
	}
	c.result.Memory.noteSpellings(c.Description, state, c.asServerSpells(place))
	return state
}

// onlyInputs takes out of a state what the server fills in, which is null while the object is sought.
func (c caller) onlyInputs(state any) any {
	for _, a := range c.Attributes {
		if a.Flag != api.Optional && value.At(state, a.Name) == nil {
			state = value.With(state, []string{a.Name}, value.Unknown)
		}
	}
	return state
}
