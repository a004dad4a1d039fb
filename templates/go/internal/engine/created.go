package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// findCreated settles which object a successful create made. It reports whether state must hold the resource.
func (c caller) findCreated(ctx context.Context, made *creation) (exists bool, err error) {
	if c.Wire.CloudControl {
		return c.followCreate(ctx, made)
	}
	resp := made.response
	responses, hints, jobErr := c.created(ctx, made.planned, resp)
	made.responses = responses
	if c.Read == nil && c.Delete == nil && c.Update == nil {
		made.identity = wire.Fill(c.Root(), made.planned, responses...)
		return true, jobErr
	}
	s := &search{caller: c, made: made, candidates: c.candidates(made, hints), wait: c.lag()}
	mayAdoptFromList := c.Wire.AdoptExisting && c.listing() != nil
	s.usesList = slices.Contains(c.Wire.IDFrom, "list") && (made.before.isListed || mayAdoptFromList)
	if jobErr != nil {
		s.wait = 0
	} else if resp.Status == http.StatusAccepted && !c.hasJob(resp) {
		s.wait = client.UntilTimeout
	}
	s.run(ctx)

	switch {
	case made.identity != nil && c.isNew(made.before, made.identity, resp):
		return true, errors.Join(jobErr, s.err)
	case made.identity != nil:
		return c.disown(made)
	case s.older != nil:
		return false, c.exists(s.older, "The API answered the create with it, and may have changed it")
	case errors.Is(jobErr, client.ErrJobFailed) && len(s.candidates) == 0 && !s.hasNewItems:
		return false, jobErr
	}
	// A later read may find it yet.
	c.result.Memory.Sought = c.sought(made)
	for _, possible := range s.candidates {
		if !possible.isHint && !possible.isAnother && c.isNew(made.before, possible.identity, resp) {
			made.identity = possible.identity
			return true, errors.Join(jobErr, fmt.Errorf("%w\n\nThe API created this %s, and does not show it. "+
				"It is kept in state.\n\nIn providergen's config, id_from says where a create gives the id, "+
				"aliases which field a path takes, and lag_seconds how long a read may trail a write", s.err, c.Name))
		}
	}
	return true, errors.Join(jobErr, resp.Malformed, c.errUnidentified(c.stateOf(made)))
}

// disown is for an object that the create's answer names, and that nothing shows to be new.
func (c caller) disown(made *creation) (exists bool, err error) {
	status, found := made.response.Status, made.identity
	if c.Wire.CreatedStatus != 0 {
		return false, c.exists(found, fmt.Sprintf("The API answered %d, where %d means new "+
			"(see created_status in providergen's config)", status, c.Wire.CreatedStatus))
	}
	made.identity, made.planned = nil, c.withoutOwnKey(made.planned)
	return true, fmt.Errorf("the API answered %d, and nothing shows whether it made this %s or had it already. "+
		"State holds it without its identifier, so that it is neither deleted nor created twice. If it is yours, "+
		"remove it from state and import it:\n\n  %s\n\nIn providergen's config, `list` names a call that can tell, "+
		"and `created_status: %d` says that this answer always means new",
		status, c.Name, c.commandToImport(found), status)
}

// findUnanswered looks for what a create with no clear answer has made.
func (c caller) findUnanswered(ctx context.Context, made *creation, failure error) (exists bool, err error) {
	isNamed := len(missingIdentity(c.Description, made.planned)) == 0 && c.isNew(made.before, made.planned, nil)
	s := &search{caller: c, made: made, usesList: made.before.isListed && !isNamed, wait: c.lag()}
	if isNamed {
		s.candidates = []*candidate{{identity: made.planned, isHint: true}}
	}
	// A gateway gives up while the API works on. A 500 comes when the API has stopped.
	hasStopped := client.AsError(failure).Status == http.StatusInternalServerError
	if hasStopped {
		s.wait = min(s.wait, 4*briefWait)
	}
	if s.run(ctx); made.identity != nil {
		return true, s.err
	}
	isUnlisted := s.isListed && !s.hasNewItems
	if hasStopped && (isUnlisted || isNamed && c.Read != nil && c.isGone(ctx, made.planned)) {
		return false, failure
	}

	c.result.Memory.Sought = c.sought(made)
	if isNamed {
		made.identity = made.planned
	} else {
		made.planned = c.withoutOwnKey(made.planned)
	}
	if isNamed && c.Read != nil || c.result.Memory.Sought.CanList {
		return true, fmt.Errorf("%w\n\nThe API may have created it all the same, though it does not show it yet. "+
			"It is kept in state, and the next refresh looks again. Apply again when the API is back", failure)
	}
	return true, fmt.Errorf("%w\n\nThe API may have created it all the same, and no call can tell. It is kept in "+
		"state so that it is not created twice. Remove it from state, and import it if it exists", failure)
}

// withoutOwnKey keeps state from addressing an object that is not known to be ours.
func (c caller) withoutOwnKey(planned any) any {
	if len(c.Identity) == 0 || len(missingIdentity(c.Description, planned)) > 0 {
		return planned
	}
	return value.With(planned, value.Steps(c.Identity[len(c.Identity)-1]), value.Unknown)
}

func (c caller) errUnidentified(state any) error {
	return fmt.Errorf("the API may have created this %s, but its %s is not known. It is kept in state so that it is "+
		"not created twice. Remove it from state, and import it if it exists.\n\nIn providergen's config, id_from "+
		"says where a create gives the id", c.Name, strings.Join(missingIdentity(c.Description, state), " and "))
}
