package engine

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// Some objects are written as an element of an array, to their collection or to their parent. Such a
// call can reach their siblings.

// withSiblings makes a request for one element into one for the whole list, as a read has just shown it.
func (c caller) withSiblings(
	ctx context.Context, step api.Step, op *api.Operation, r *client.Request, values any,
) error {
	list := c.listing()
	if list == nil {
		return fmt.Errorf("nothing was sent. The call takes the whole list, and %w what else is in it", errNoList)
	}
	items, holder, err := c.itemsAndHolder(ctx, op, r, values)
	if err != nil {
		return fmt.Errorf("%w\n\nNothing was sent, since the call needs the rest of that list", err)
	}
	var own []any
	if len(missingIdentity(c.Description, values)) == 0 {
		if own, err = c.matching(list, items, values); err != nil {
			return err
		}
	}
	switch {
	case step == api.Create && len(own) > 0 && !c.Wire.AdoptExisting:
		return c.exists(values, "Nothing was sent")
	case step != api.Create && len(own) == 0:
		return ErrGone
	case len(own) > 1:
		return fmt.Errorf("nothing was sent, since the list has %d objects that could be this one", len(own))
	}
	ours, elements := value.Elements(value.At(r.Body, op.ArrayAt...)), []any{}
	if step == api.Delete {
		ours = nil
	}
	for _, item := range items {
		if len(own) == 1 && value.Equal(item, own[0]) {
			elements, ours = append(elements, ours...), nil
			continue
		}
		sibling, err := c.asSentBack(op, item)
		if err != nil {
			return err
		}
		elements = append(elements, sibling)
	}
	if r.Body = append(elements, ours...); len(op.ArrayAt) > 0 {
		r.Body = value.With(holder, op.ArrayAt, r.Body)
	}
	return nil
}

// itemsAndHolder reads the list. Where the call writes the object that holds it, the request becomes
// conditional on that object's version, and a PUT has to send back the rest of it.
func (c caller) itemsAndHolder(
	ctx context.Context, op *api.Operation, r *client.Request, values any,
) ([]any, any, error) {
	list := c.listing()
	if op.Path != list.Path || len(op.ArrayAt) == 0 || list.Paging.Style != "" {
		items, err := c.items(ctx, list, values)
		return items, nil, err
	}
	resp, err := c.do(ctx, api.Read, list, values)
	if err != nil {
		return nil, nil, err
	}
	// The response may have an envelope that the request lacks.
	outer := list.ResponseEnvelope[:max(0, len(list.ResponseEnvelope)-len(op.ArrayAt))]
	holder, items := value.At(resp.Body, outer...), value.At(resp.Body, list.ResponseEnvelope...)
	if value.IsBlank(holder) || items != nil && value.Elements(items) == nil {
		return nil, nil, fmt.Errorf("%s: %w", list, errBlank)
	}
	rest := value.JSON(value.Without(holder, op.ArrayAt))
	if op.Method == http.MethodPut && wire.HoldsMask(api.Attribute{Type: api.JSON}, rest) {
		return nil, nil, fmt.Errorf("%s shows a mask, which a PUT would write back", list)
	}
	ifMatch(op, r, remoteObject{wire: holder, response: resp})
	if op.Method != http.MethodPut {
		holder = nil
	}
	return value.Elements(items), holder, nil
}

// asSentBack is a sibling as the list shows it, less what no request takes.
func (c caller) asSentBack(op *api.Operation, item any) (any, error) {
	if c.Update != nil {
		op = c.Update
	}
	for _, path := range op.ReadOnly {
		isKey := slices.ContainsFunc(c.Identity, func(key string) bool { return c.Attribute(key).Wire == path })
		if !isKey {
			item = value.Without(item, value.Steps(path))
		}
	}
	decoded, _ := wire.Decode(c.Root(), item)
	c.client.Hide(wire.Secrets(c.Root(), decoded)...)
	if wire.HoldsMask(c.Root(), decoded) {
		return nil, fmt.Errorf("nothing was sent. The call takes every %s in the list, "+
			"and the API shows only a mask of another one's secret", c.Name)
	}
	return item, nil
}

// watchSiblings is for a PUT of an array of one, which an API may take for the whole collection. The
// function that it returns is to be called after the write.
func (c caller) watchSiblings(ctx context.Context, op *api.Operation, values any) (func() error, error) {
	if op.Method != http.MethodPut || !op.SendsArray() || op.WholeList || c.listing() == nil {
		return func() error { return nil }, nil
	}
	before, err := c.items(ctx, c.listing(), values)
	if err != nil && !isOwn404(err) {
		return nil, fmt.Errorf("%w\n\nNothing was sent, since that list was to show that the others stay", err)
	}
	return func() error {
		ctx, cancel := c.afterCancel(ctx)
		defer cancel()
		return c.restoreSiblings(ctx, op, values, before)
	}, nil
}

// restoreSiblings puts the others back if a write has taken them all. One or two may go for any reason.
func (c caller) restoreSiblings(ctx context.Context, op *api.Operation, values any, before []any) error {
	isAmong := func(items []any, identity any) bool {
		found, _ := c.matching(c.listing(), items, identity)
		return len(found) > 0
	}
	siblings := slices.DeleteFunc(slices.Clone(before), func(item any) bool {
		return len(missingIdentity(c.Description, values)) == 0 && isAmong([]any{item}, values)
	})
	if len(siblings) == 0 {
		return nil
	}
	after, err := c.items(ctx, c.listing(), values)
	if err != nil {
		return fmt.Errorf("%w\n\nThat list was to show that the write has left the others alone", err)
	}
	if slices.ContainsFunc(siblings, func(item any) bool { return isAmong(after, c.identityOf(item, values)) }) {
		return nil
	}
	outcome := "They have been put back as the list showed them. Check them"
	if err := c.sendAll(ctx, op, values, slices.Concat(siblings, after)); err != nil {
		outcome = fmt.Sprintf("They could not be put back: %s", err)
	}
	return fmt.Errorf("the API took this %s for the whole list, and dropped the %d others. %s.\n\n"+
		"In providergen's config, `whole_list: true` sends the others with it", c.Name, len(siblings), outcome)
}

func (c caller) sendAll(ctx context.Context, op *api.Operation, values any, items []any) error {
	r, err := c.addressed(op, c.asServerSpells(values))
	if err != nil {
		return err
	}
	for i := range items {
		if items[i], err = c.asSentBack(op, items[i]); err != nil {
			return err
		}
	}
	r.Body = wire.Wrap(items, op.ArrayAt)
	_, err = c.client.Do(ctx, r)
	return err
}
