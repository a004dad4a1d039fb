package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// candidate is an identity that the new object may have.
type candidate struct {
	identity any
	// isHint says that it counts only if a read finds it.
	isHint bool
}

// findCreated settles which object a successful create made. It reports whether state must hold the resource.
func (c caller) findCreated(ctx context.Context, made *creation) (exists bool, err error) {
	resp := made.response
	responses, hints, jobErr := c.created(ctx, made.planned, resp)
	made.responses = responses
	if c.Read == nil && c.Delete == nil && c.Update == nil {
		made.identity = wire.Fill(c.Root(), made.planned, responses...)
		return true, jobErr
	}
	candidates := c.candidates(made, hints)
	usesList := slices.Contains(c.Wire.IDFrom, "list") && (made.before.isListed || c.Wire.AdoptExisting)
	wait := c.lag()
	if jobErr != nil {
		wait = 0
	} else if resp.Status == http.StatusAccepted && !c.hasJob(resp) {
		wait = client.UntilTimeout
	}
	ctx, cancel := c.afterCancel(ctx)
	defer cancel()
	search := c.search(ctx, made, candidates, usesList, wait)

	switch {
	case made.identity == nil && search.older != nil:
		return false, c.exists(search.older, "The API answered the create with it, and may have changed it")
	case made.identity != nil && c.isNew(made.before, made.identity, resp):
		return true, errors.Join(jobErr, search.err)
	case made.identity != nil && c.Wire.CreatedStatus != 0:
		outcome := fmt.Sprintf("The API answered %d, where %d means new (see created_status in providergen's config)", resp.Status, c.Wire.CreatedStatus)
		return false, c.exists(made.identity, outcome)
	case made.identity != nil:
		found := made.identity
		made.identity, made.planned = nil, c.withoutOwnKey(made.planned)
		return true, fmt.Errorf("the API answered %d, and nothing shows whether it made this %s or had it already. State holds it without "+
			"its identifier, so that it is neither deleted nor created twice. If it is yours, remove it from state and import it:\n\n  %s\n\n"+
			"In providergen's config, `list` names a call that can tell, and `created_status: %d` says that this answer always means new",
			resp.Status, c.Name, c.commandToImport(found), resp.Status)
	case errors.Is(jobErr, client.ErrJobFailed) && search.isListed:
		return false, jobErr
	}
	// A later read may find it yet.
	c.result.Memory.Sought = c.sought(made)
	for _, each := range candidates {
		if !each.isHint && !slices.ContainsFunc(search.others, func(other any) bool { return value.Equal(other, each.identity) }) && c.isNew(made.before, each.identity, resp) {
			made.identity = each.identity
			return true, errors.Join(jobErr, fmt.Errorf("%w\n\nThe API created this %s, and does not show it. It is kept in state. In providergen's config, "+
				"id_from says where a create gives the id, aliases which field a path takes, and lag_seconds how long a read may trail a write", search.err, c.Name))
		}
	}
	return true, errors.Join(jobErr, resp.Malformed, c.errUnidentified(c.stateOf(made)))
}

// findUnanswered looks for what a create with no clear answer has made.
func (c caller) findUnanswered(ctx context.Context, made *creation, failure error) (exists bool, err error) {
	var candidates []candidate
	if len(missingIdentity(c.Description, made.planned)) == 0 && c.isNew(made.before, made.planned, nil) {
		candidates = []candidate{{made.planned, true}}
	}
	wait := c.lag()
	// A gateway gives up while the API works on. A 500 comes when the API has stopped.
	if client.AsError(failure).Status == http.StatusInternalServerError {
		wait = min(wait, 4*briefWait)
	}
	ctx, cancel := c.afterCancel(ctx)
	defer cancel()
	search := c.search(ctx, made, candidates, made.before.isListed && candidates == nil, wait)
	switch {
	case made.identity != nil:
		return true, search.err
	case candidates != nil && c.Read != nil && isAbsent(search.err) && client.AsError(failure).Status == http.StatusInternalServerError:
		if _, err := c.fetch(ctx, made.planned); errors.Is(err, ErrGone) {
			return false, failure
		}
	case search.isListed && !search.isAmbiguous && client.AsError(failure).Status == http.StatusInternalServerError:
		return false, failure
	}
	c.result.Memory.Sought = c.sought(made)
	if candidates != nil {
		made.identity = made.planned
	} else {
		made.planned = c.withoutOwnKey(made.planned)
	}
	if candidates != nil && c.Read != nil || c.result.Memory.Sought.CanList {
		return true, fmt.Errorf("%w\n\nThe API may have created it all the same, though it does not show it yet. It is kept in state, "+
			"and the next refresh looks again. Apply again when the API is back", failure)
	}
	return true, fmt.Errorf("%w\n\nThe API may have created it all the same, and no call can tell. It is kept in state so that it is not "+
		"created twice. Remove it from state, and import it if it exists", failure)
}

// afterCancel gives a step that has been cancelled, or has timed out, a moment to find its object.
func (c caller) afterCancel(ctx context.Context) (context.Context, context.CancelFunc) {
	return client.Outliving(ctx, 4*briefWait)
}

// withoutOwnKey keeps state from addressing an object that is not known to be ours.
func (c caller) withoutOwnKey(planned any) any {
	if len(c.Identity) == 0 || len(missingIdentity(c.Description, planned)) > 0 {
		return planned
	}
	return value.With(planned, value.Steps(c.Identity[len(c.Identity)-1]), value.Unknown)
}

// candidates lists the identities that the plan and the answer give, the likeliest first.
func (c caller) candidates(made *creation, hints []any) (found []candidate) {
	add := func(isHint bool, sources ...any) {
		identity := any(value.Object{})
		for _, path := range c.Identity {
			for _, source := range slices.Backward(sources) {
				if v := value.At(source, value.Steps(path)...); value.IsSet(v) && !value.IsBlank(v) {
					identity = value.With(identity, value.Steps(path), v)
				}
			}
		}
		c.client.Hide(wire.Secrets(c.Root(), identity)...)
		isKnown := slices.ContainsFunc(found, func(other candidate) bool { return value.Equal(other.identity, identity) })
		if !isKnown && len(missingIdentity(c.Description, identity)) == 0 {
			found = append(found, candidate{identity, isHint})
		}
	}
	for _, source := range made.responses {
		add(false, slices.Concat([]any{made.planned, source}, made.responses)...)
	}
	add(false, made.planned)
	for _, source := range hints {
		add(true, slices.Concat([]any{made.planned, source}, made.responses)...)
	}
	// The server may have changed the name that it was given.
	for _, source := range made.responses {
		add(true, source, made.planned)
	}
	return found
}

// searchResult is what the last look for a new object saw, besides the object.
type searchResult struct {
	// older is an identity that the answer gave, and that was listed before the create.
	older any
	// others are identities that the answer gave, and that lead to something else.
	others []any
	// isListed says that the list answered, and isAmbiguous that it has new objects which may not be ours.
	isListed, isAmbiguous bool
	err                   error
}

// search reads until one of the candidates, or one new item of the list, is found. It fills in made.
func (c caller) search(ctx context.Context, made *creation, candidates []candidate, usesList bool, wait time.Duration) (s searchResult) {
	c.anySpelling = true
	stopped := c.client.Poll(ctx, func() client.Again {
		s = searchResult{}
		hasHope := false
		for _, each := range candidates {
			if c.existed(made.before, each.identity) && !c.Wire.AdoptExisting {
				if !each.isHint && s.older == nil {
					s.older = each.identity
				}
			} else if hasHope = true; c.try(ctx, made, each, &s) {
				return client.Again{}
			}
		}
		if usesList && c.tryList(ctx, made, &s) {
			return client.Again{}
		}
		if !hasHope && (!usesList || s.older != nil) {
			return client.Again{}
		}
		if wait == client.UntilTimeout {
			c.turn.end()
		}
		return client.Again{Within: wait}
	})
	if stopped != nil && made.identity == nil {
		s.err = c.unfinished(remoteObject{}, stopped)
	}
	if s.err == nil && made.identity == nil {
		s.err = ErrGone
	}
	return s
}

// try reports whether a candidate is the object.
func (c caller) try(ctx context.Context, made *creation, each candidate, s *searchResult) bool {
	var now remoteObject
	var err error
	if c.Read != nil {
		now, err = c.get(ctx, each.identity)
	} else if each.isHint {
		if found, _, _ := c.listed(ctx, each.identity); found == 0 {
			return false
		}
	}
	if isAbsent(err) || each.isHint && err != nil && now.decoded == nil {
		if s.err == nil {
			s.err = err
		}
		return false
	}
	if now.decoded != nil && c.isAnother(made, each.identity, now) {
		s.others = append(s.others, each.identity)
		return false
	}
	made.identity, made.read, s.err = each.identity, now, err
	if c.Read != nil && c.Read.ReturnsList && err == nil {
		made.identity = c.identityOf(now.wire, each.identity)
	}
	return true
}

// isAnother reports whether an id has led to an object that has nothing in common with ours, as a job's id may.
func (c caller) isAnother(made *creation, identity any, now remoteObject) bool {
	if made.response == nil {
		// With no answer, the object could be somebody else's of the same moment.
		return !c.Wire.AdoptExisting && made.before.absent == nil && !c.shows(c.asCreated(c.Root(), made.planned), now.decoded) || c.Wire.Singleton && !c.shows(made.planned, now.decoded)
	}
	isProven := made.before.isListed && len(c.listing().Filters) == 0 || made.before.absent != nil && c.isSameObject(made.before.absent, identity)
	if isProven || c.Wire.Singleton {
		return false
	}
	differs := false
	for _, in := range c.inputs(c.Root(), nil, made.planned) {
		shown, isText := value.At(now.decoded, in.path...).(string)
		if !isText || in.Sensitive || in.Default != "" || !in.Carried(api.Create) {
			continue
		}
		for _, source := range slices.Concat([]any{made.planned}, made.responses) {
			if wire.IsRespelt(value.Text(value.At(source, in.path...)), shown) {
				return false
			}
		}
		differs = true
	}
	return differs && len(c.nameKeys(made.planned))+len(missingIdentity(c.Description, made.planned)) > 0
}

// tryList reports whether exactly one object that the list did not have before can be ours.
func (c caller) tryList(ctx context.Context, made *creation, s *searchResult) bool {
	items, err := c.itemsByName(ctx, made.planned)
	if s.isListed = err == nil; err != nil {
		return false
	}
	keys := c.nameKeys(made.planned)
	var fresh, older []any
	for _, item := range items {
		identity := withIdentity(c.Description, c.identityOf(item, made.planned), wire.Fill(c.Root(), made.planned, made.responses...))
		isNamesake := c.showsAny(item, keys) && c.agrees(item, keys, made.planned, true)
		switch isOlder := c.existed(made.before, identity); {
		case len(missingIdentity(c.Description, identity)) > 0:
		case isNamesake && isOlder:
			older = append(older, identity)
		case isNamesake, !isOlder && made.before.isListed && !c.showsAny(item, keys) && c.isPlanned(ctx, made.planned, identity, item):
			fresh = append(fresh, identity)
		}
	}
	if len(fresh) == 0 && c.Wire.AdoptExisting && s.older == nil && made.response != nil && made.response.Status != http.StatusCreated {
		fresh = older
	}
	s.isAmbiguous = len(fresh) > 0
	return len(fresh) == 1 && c.try(ctx, made, candidate{fresh[0], c.Read != nil}, s)
}

// isPlanned reports whether an item without a name holds the planned values.
func (c caller) isPlanned(ctx context.Context, planned, identity, item any) bool {
	decoded, _ := wire.Decode(c.Root(), item)
	if c.Read != nil && (item == nil || !c.Read.ReturnsList) {
		now, _ := c.get(ctx, identity)
		decoded = now.decoded
	}
	return decoded != nil && c.shows(c.asCreated(c.Root(), planned), decoded)
}

func (c caller) errUnidentified(state any) error {
	return fmt.Errorf("the API may have created this %s, but its %s is not known. It is kept in state so that it is not "+
		"created twice. Remove it from state, and import it if it exists. id_from in providergen's config says where a create gives the id",
		c.Name, strings.Join(missingIdentity(c.Description, state), " and "))
}
