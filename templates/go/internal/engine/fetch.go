package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// errBlank is a read that succeeds and returns nothing.
var errBlank = errors.New("the response does not hold the object that the spec describes")

// remoteObject is the resource as the server has it.
type remoteObject struct {
	wire, decoded any
	response      *client.Response
}

// fetch reads the resource, and returns ErrGone only with proof. If only an input's type is wrong, it
// returns the rest with the error.
func (c caller) fetch(ctx context.Context, values any) (remoteObject, error) {
	now, err := c.get(ctx, values)
	if seemsMissing(err) {
		return remoteObject{}, c.proveGone(ctx, err, values)
	}
	if err == nil && c.isHollow(now.decoded) && !c.isHollow(values) && c.isUnlisted(ctx, values) {
		return remoteObject{}, fmt.Errorf("%w: its read is empty, and the list lacks it", ErrGone)
	}
	// A time may also be that of a deletion which is only due.
	if err == nil && isTime(value.At(now.decoded, c.Wire.DeletedMark)) && c.isUnlisted(ctx, values) {
		return remoteObject{}, fmt.Errorf("%w: %s is set, and the list lacks it", ErrGone, c.Wire.DeletedMark)
	}
	return now, err
}

// isTime is false for the zeros that some APIs write for "never".
func isTime(v any) bool {
	return !value.IsZero(v) && !strings.HasPrefix(value.Text(v), "000") && !strings.HasPrefix(value.Text(v), "1970-")
}

// get makes the read, and does not ask what an answer without the object means.
func (c caller) get(ctx context.Context, values any) (remoteObject, error) {
	r, err := c.request(ctx, api.Read, c.Read, values, nil)
	if err != nil {
		return remoteObject{}, err
	}
	if c.needsETag {
		// A proxy that compresses a response weakens or changes its ETag.
		r.Header.Set("Accept-Encoding", "identity")
	}
	var found remoteObject
	if c.Read.ReturnsList {
		found.wire, err = c.pick(ctx, r, values)
	} else {
		found, err = c.getOne(ctx, r)
	}
	if client.AsError(err).Means == client.Gone {
		return remoteObject{}, fmt.Errorf("%w: %w", ErrGone, err)
	}
	if err != nil {
		return remoteObject{}, err
	}
	found.decoded, err = c.decode(ctx, c.Root(), found.wire)
	c.client.Hide(wire.Secrets(c.Root(), found.decoded)...)
	if value.At(found.decoded, c.Wire.DeletedMark) == true {
		return remoteObject{}, fmt.Errorf("%w: %s is true", ErrGone, c.Wire.DeletedMark)
	}
	if err == nil && c.lacksOurElements(values, found.decoded) {
		return remoteObject{}, fmt.Errorf("%w: %s has none of its elements", ErrGone, c.Wire.SharedList)
	}
	if c.isIn(c.States.Gone, found) {
		return remoteObject{}, fmt.Errorf("%w: %s is %q", ErrGone, c.States.Attribute, c.state(found))
	}
	return c.withKnownMasks(found), c.tolerate(err, values)
}

func (c caller) getOne(ctx context.Context, r *client.Request) (remoteObject, error) {
	r.SkipsBody = c.Read.ReturnsFile
	resp, err := c.client.Do(ctx, r)
	if err != nil {
		return remoteObject{}, err
	}
	if resp.Malformed != nil {
		return remoteObject{}, resp.Malformed
	}
	// Some reads only say, with 204, that the object exists. A download says no more.
	if resp.Status == http.StatusNoContent && c.Read.OnlyChecks || c.Read.ReturnsFile {
		return remoteObject{wire: value.Object{}, response: resp}, nil
	}
	object := only(value.At(resp.Body, c.Read.ResponseEnvelope...))
	return remoteObject{wire: value.Members(object), response: resp}, c.mustHoldFields(object, resp.Body)
}

// only is the element of a list of one, or else v.
func only(v any) any {
	if list := value.Elements(v); len(list) == 1 {
		return list[0]
	}
	return v
}

// mustHoldFields refuses a response in which the resource is not where the description says. To take
// that for an object with nothing in it would wipe the state.
func (c caller) mustHoldFields(object, body any) error {
	readable := slices.DeleteFunc(slices.Clone(c.Attributes), func(a api.Attribute) bool {
		return !a.Carried(api.Read)
	})
	fieldsIn := func(v any) (count int) {
		for _, a := range readable {
			if _, ok := value.Members(v)[a.Key(api.Read)[0]]; ok {
				count++
			}
		}
		return count
	}
	most := fieldsIn(object)
	advice := "response_envelope in providergen's config says where the object is, " +
		"and error_when what a failure looks like"
	for _, key := range value.Keys(object) {
		isField := slices.ContainsFunc(readable, func(a api.Attribute) bool { return a.Key(api.Read)[0] == key })
		// An envelope may share its name with a field, which then appears inside it again.
		isEnvelope := !isField || value.At(object, key, key) != nil && len(value.Keys(object)) > 2*fieldsIn(object)
		if count := fieldsIn(only(value.At(object, key))); count > most && isEnvelope {
			envelope := strings.Join(append(slices.Clip(c.Read.ResponseEnvelope), key), ".")
			most = count
			advice = fmt.Sprintf("It seems to be inside %q: set `response_envelope: %s` in providergen's config",
				key, envelope)
		}
	}
	call := c.Read.String()
	isAlwaysThere := func(a api.Attribute) bool { return a.Flag == api.Required || slices.Contains(c.Identity, a.Name) }
	switch {
	case len(readable) == 0 || most > 0 && most == fieldsIn(object):
		return nil
	case value.Members(object) != nil && value.IsBlank(object) && !slices.ContainsFunc(readable, isAlwaysThere):
		return nil
	case value.IsBlank(body), value.Elements(object) != nil && value.IsBlank(object):
		return fmt.Errorf("%s: %w", call, errBlank)
	}
	keys := cmp.Or(c.client.Quote(strings.Join(value.Keys(body), ", ")), "none")
	return fmt.Errorf("%s: the response does not hold the object that the spec describes. Its keys are: %s. %s",
		call, keys, advice)
}

// pick finds the resource in a list, by the part of its identity that is not in the request.
func (c caller) pick(ctx context.Context, r *client.Request, values any) (any, error) {
	items, err := c.client.List(ctx, c.Read, r)
	if err != nil {
		return nil, err
	}
	found, err := c.matching(c.Read, items, values)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", c.Read, err)
	case len(found) == 0:
		return nil, ErrGone
	case len(found) > 1:
		return nil, fmt.Errorf("%s lists %d objects that could be this one; "+
			"match_by in providergen's config says what tells them apart", c.Read, len(found))
	}
	return found[0], nil
}

func (c caller) decode(ctx context.Context, a api.Attribute, object any) (any, error) {
	if members := value.Members(object); members != nil && c.Hooks.Response != nil {
		if err := c.Hooks.Response(ctx, members); err != nil {
			return nil, err
		}
	}
	return wire.Decode(a, object)
}

var subscript = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)

// tolerate makes a warning of each value of the wrong type that the user has not set.
func (c caller) tolerate(err error, values any) error {
	mismatches := wire.Mismatches(err)
	if mismatches == nil {
		return err
	}
	var faults []error
	for _, mismatch := range mismatches {
		path := subscript.ReplaceAllString(mismatch.Path, "")
		flag, top := c.Attribute(path).Flag, value.At(values, value.Steps(path)[0])
		switch {
		case flag != api.Computed && value.IsSet(top):
			faults = append(faults,
				fmt.Errorf("%w; `type` or `read_back: false` in providergen's config settles that", mismatch))
		case flag != api.Optional || c.result.Memory.Imported:
			c.warn("A value has another type than the spec says",
				"In %s, %s. It is left null. `type` in providergen's config corrects that.",
				c.Name, subscript.ReplaceAllString(mismatch.Error(), ""))
		}
	}
	return errors.Join(faults...)
}

// reply decodes the answer to a create or an update, which specs describe less carefully than a
// read. A fault in it is left for the read to report.
func (c caller) reply(ctx context.Context, body any) any {
	for _, op := range []*api.Operation{c.Create, c.Read} {
		if op != nil && len(op.ResponseEnvelope) > 0 &&
			value.Members(only(value.At(body, op.ResponseEnvelope...))) != nil {
			object := only(value.At(body, op.ResponseEnvelope...))
			// A secret that is shown once often comes beside the envelope.
			for _, a := range c.Attributes {
				beside := value.At(body, a.Wire)
				if a.ReturnedOnce && beside != nil && value.At(object, a.Wire) == nil {
					object = value.With(object, []string{a.Wire}, beside)
				}
			}
			body = object
			break
		}
	}
	decoded, _ := c.decode(ctx, c.Root(), only(body))
	c.client.Hide(wire.Secrets(c.Root(), decoded)...)
	return decoded
}
