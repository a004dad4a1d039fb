package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

const (
	// graceAfterCancel is how long a create that is under way may go on, so that its object reaches state.
	graceAfterCancel = 2 * time.Minute
	// mostSends bounds the repeats of a write that got no clear answer.
	mostSends = 3
)

// create returns a state whenever the API may have made the resource, even with an error.
func (c caller) create(ctx context.Context, planned, config any) (any, error) {
	sent := withWriteOnly(c.Root(), wire.Change{Planned: planned}, config).Planned
	made := &creation{planned: c.withUnknownIdentity(planned)}
	err := c.takeTurn(ctx, c.Create, sent, c.nameOf(made.planned))
	if err == nil {
		made.before, err = c.lookBefore(ctx, made.planned)
	}
	if err != nil {
		return nil, err
	}
	if c.createsByUpdating(made.before.singleton) {
		return c.takeOverSingleton(ctx, made, sent, config)
	}
	checkSiblings, err := c.watchSiblings(ctx, c.Create, made.planned)
	if err != nil {
		return nil, err
	}
	exists, err := c.sendCreate(ctx, made, sent)
	if err = errors.Join(err, checkSiblings()); !exists {
		return nil, err
	}
	c.result.Memory.noteSpellings(c.Description, c.stateOf(made), made.identity)
	if err != nil {
		if made.identity != nil && made.read.decoded == nil && c.Read != nil && c.result.Memory.Sought == nil {
			c.result.Memory.Sought = c.sought(made)
		}
		return c.stateOf(made), err
	}
	now, err := c.waitUntilReady(ctx, made.identity, made.read)
	if err == nil {
		now, err = c.waitUntilCurrent(ctx, made, now)
	}
	now = c.noteMasks(wire.Fill(c.Root(), made.planned, made.responses...), now)
	if made.read = now; err != nil {
		return c.stateOf(made), err
	}
	if made.before.singleton.decoded != nil {
		c.noteDefaults(nil, made.before.singleton.decoded)
	} else {
		c.noteDefaults(sent, now.decoded)
	}
	return c.complete(ctx, made, sent, config)
}

// waitUntilCurrent reads again while the read may be behind, or still that of a deleted object at the same address.
func (c caller) waitUntilCurrent(ctx context.Context, made *creation, now remoteObject) (remoteObject, error) {
	reply := wire.Fill(c.Root(), value.Unknown, made.responses...)
	isBehind := func(d wire.Difference) bool {
		replied := value.At(reply, d.Path...)
		isContradicted := replied != nil && !value.Equal(replied, value.At(now.decoded, d.Path...))
		return isContradicted || replied == nil && d.Attribute.OnChange != api.Send
	}
	var err error
	isRead := true
	stopped := c.client.Poll(ctx, func() client.Again {
		if !isRead {
			now, err = c.waitUntilReady(ctx, made.identity, remoteObject{})
		}
		isRead = false
		created := wire.Change{Planned: c.asCreated(c.Root(), made.planned)}
		if err == nil && now.decoded != nil && slices.ContainsFunc(c.compare(created, now.decoded).untrue, isBehind) {
			return client.Again{Within: c.lag()}
		}
		return client.Again{}
	})
	return now, cmp.Or(err, stopped)
}

// createsByUpdating reports whether the create is the update of a singleton that has settings already.
func (c caller) createsByUpdating(singleton remoteObject) bool {
	isUpdate := c.Update != nil && c.Update.Method == c.Create.Method && c.Update.Path == c.Create.Path
	return isUpdate && singleton.decoded != nil && !c.isHollow(singleton.decoded)
}

// takeOverSingleton sends the planned values as an update, which keeps the other settings.
func (c caller) takeOverSingleton(ctx context.Context, made *creation, sent, config any) (any, error) {
	made.identity, made.read = made.planned, made.before.singleton
	c.noteDefaults(nil, made.read.decoded)
	applied := c.withIdentityOf(made.planned, value.Object{})
	u := &updating{caller: c, applied: applied, freshRead: made.read, last: made.read}
	err := u.run(ctx, sent)
	if err != nil && len(u.responses) == 0 {
		return nil, err
	}
	made.read, made.responses = u.last, u.responses
	state := c.stateOf(made)
	shown := c.compare(wire.Change{Planned: state}, u.last.decoded)
	c.remember(shown, config)
	return c.trueState(state, shown), errors.Join(err, c.errUntrue(shown, "create", config), errErased(u.lost))
}

// creation is what is known of a create.
type creation struct {
	planned any
	before  beforeCreate
	// response is nil if the create got no clear answer.
	response *client.Response
	// responses are what the answer and its job say about the object.
	responses []any
	// identity is nil until the object is found and known to be ours.
	identity any
	read     remoteObject
}

func (c caller) stateOf(made *creation) any {
	state := wire.Fill(c.Root(), made.planned, slices.Concat([]any{made.read.decoded}, made.responses)...)
	for _, path := range c.Identity {
		keys := value.Steps(path)
		ours, theirs := value.At(made.planned, keys...), value.At(made.identity, keys...)
		isRespelt := value.IsSet(ours) && wire.IsRespelt(value.Text(ours), value.Text(theirs))
		if !isRespelt && (theirs != nil || !value.IsSet(ours)) {
			state = value.With(state, keys, theirs)
		}
	}
	if hasOwnID(c.Description) {
		state = value.With(state, []string{"id"}, nil)
	}
	return withID(c.Description, state, nil)
}

// nameOf tells a create from others in the same collection. It is empty if the create's path does.
func (c caller) nameOf(planned any) string {
	if c.Create.SendsArray() && c.Create.Method != http.MethodPost {
		// Such a call can reach the whole collection.
		return ""
	}
	if len(c.Identity) > 0 && slices.ContainsFunc(c.Create.Arguments, func(a api.Argument) bool {
		return a.In == "path" && a.Attribute == c.Identity[len(c.Identity)-1]
	}) {
		return ""
	}
	names := []any{}
	for _, path := range slices.Concat(c.Identity, c.Wire.MatchBy) {
		names = append(names, value.AtPath(planned, path))
	}
	return wire.Digest(names)
}

// sendCreate makes the call and finds the object. It reports whether state must hold the resource.
func (c caller) sendCreate(ctx context.Context, made *creation, sent any) (exists bool, err error) {
	r, err := c.createRequest(ctx, sent)
	if err != nil {
		return false, err
	}
	key := c.Create.IdempotencyKey
	for sends := 1; ; sends++ {
		made.response, err = c.client.Finishing(graceAfterCancel).Do(ctx, r)
		if err == nil {
			return c.findCreated(ctx, made)
		}
		if !client.AsError(err).MayHaveHappened && sends == 1 {
			return false, err
		}
		exists, err = c.findUnanswered(ctx, made, err)
		isSafeToRepeat := key != "" && made.identity == nil && ctx.Err() == nil
		if !isSafeToRepeat || sends == mostSends {
			return exists, err
		}
		c.result.Memory.Sought = nil
	}
}

func (c caller) createRequest(ctx context.Context, sent any) (*client.Request, error) {
	op, body, err := c.withListParts(c.Create, wire.Change{Planned: sent}, wire.Encode(c.Root(), sent, api.Create))
	if err != nil {
		return nil, err
	}
	r, err := c.request(ctx, api.Create, op, sent, body)
	if key := c.Create.IdempotencyKey; err == nil && key != "" && r.Header.Get(key) == "" {
		r.Header.Set(key, newUUID())
	}
	return r, err
}

// newUUID is random, in the form that most APIs ask of an idempotency key.
func newUUID() string {
	b := make([]byte, 16)
	_, _ = rand.Read(b)
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

// complete sends what only an update takes, or the create has ignored, and checks the result.
func (c caller) complete(ctx context.Context, made *creation, sent, config any) (any, error) {
	root, state := c.Root(), c.stateOf(made)
	have := c.withIdentityOf(state, c.asCreated(root, wire.Fill(root, sent, state)))
	if c.Read != nil {
		shown := c.compare(wire.Change{Planned: have}, made.read.decoded)
		have = c.withIdentityOf(state, c.trueState(have, shown))
		c.result.Memory.Rewrites = shown.rewrites
	}
	u := &updating{caller: c, applied: have, last: made.read}
	err := u.run(ctx, fillIdentity(c.Description, sent, state))
	planned := c.withIdentityOf(u.applied, made.planned)
	state = withID(c.Description, wire.Fill(root, planned, append(u.responses, state)...), nil)
	var shown comparison
	if c.Read != nil {
		wanted := wire.Fill(root, fillIdentity(c.Description, made.planned, sent), state)
		shown = c.compare(wire.Change{Planned: wanted}, u.last.decoded)
	}
	c.remember(shown, config)
	if err == nil && made.response == nil {
		err = c.errLostSecrets(state)
	}
	return c.withIdentityOf(u.applied, c.trueState(state, shown)),
		errors.Join(err, c.errUntrue(shown, "create", config), errErased(u.lost))
}

// errLostSecrets fails a create whose answer was lost, if only that answer had one of its values.
func (c caller) errLostSecrets(state any) error {
	for _, a := range c.Attributes {
		if (a.ReturnedOnce || a.Sensitive && a.Flag == api.Computed) && value.At(state, a.Name) == nil {
			return fmt.Errorf("the API created this %s, and it is in state. But the answer was lost, and no read "+
				"shows %s. Replace the resource to get a new one", c.Name, a.Name)
		}
	}
	return nil
}

// withUnknownIdentity marks as unknown each id field that create does not send.
func (c caller) withUnknownIdentity(planned any) any {
	for _, path := range c.Identity {
		a, keys := c.Attribute(path), value.Steps(path)
		fills := func(a api.Argument) bool { return a.Attribute == path }
		isSent := a.Carried(api.Create) || slices.ContainsFunc(c.Create.Arguments, fills)
		if !isSent && a.Carried(api.Update) && value.At(planned, keys...) != nil {
			planned = value.With(planned, keys, value.Unknown)
		}
	}
	return planned
}

// asCreated returns a state without the inputs that the create did not send.
func (c caller) asCreated(a api.Attribute, state any) any {
	for _, m := range a.Members {
		switch member := value.At(state, m.Name); {
		case member == nil || m.Flag == api.Computed:
		case !m.Carried(api.Create) && (m.Carried(api.Update) || a.Name == "" && c.isNamedByAnUpdate(m.Name)):
			state = value.With(state, []string{m.Name}, nil)
		case m.Type == api.Object:
			state = value.With(state, []string{m.Name}, c.asCreated(m, member))
		}
	}
	return state
}

// blameDefault adds advice to a refusal that names a value which only the spec's default put in the request.
func (c caller) blameDefault(err error, config any) error {
	failed := client.AsError(err)
	if !isRefusal(failed) {
		return err
	}
	for _, a := range c.Attributes {
		if a.Default != "" && value.At(config, a.Name) == nil && failed.Says(a.Wire) {
			return fmt.Errorf("%w\n\n%s was sent with the spec's default. If the API refuses that, set a value, "+
				"or put `filled_in: %s` in providergen's config so that none is sent", err, a.Name, a.Name)
		}
	}
	return err
}

// isRefusal reports whether the API found fault with what a request holds. "Unknown field" reads like "not found".
func isRefusal(failed *client.Error) bool {
	return failed.Means == client.Refused || failed.Means == client.Missing && isInvalid(failed)
}

func isInvalid(failed *client.Error) bool {
	isBadRequest := failed.Status == http.StatusBadRequest || failed.Status == http.StatusUnprocessableEntity
	return isBadRequest && (failed.Means == client.Refused || failed.Means == client.Missing)
}
