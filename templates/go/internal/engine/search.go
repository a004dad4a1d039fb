package engine

import (
	"context"
	"net/http"
	"slices"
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
	// isAnother says that a read has found something else there.
	isAnother bool
}

// candidates lists the identities that the plan and the answer give, the likeliest first.
func (c caller) candidates(made *creation, hints []any) (found []*candidate) {
	// Each part of the identity comes from the first source that has it.
	add := func(isHint bool, sources ...any) {
		identity := any(value.Object{})
		for _, path := range c.Identity {
			for _, source := range slices.Backward(sources) {
				if v := value.AtPath(source, path); value.IsSet(v) && !value.IsBlank(v) {
					identity = value.With(identity, value.Steps(path), v)
				}
			}
		}
		c.client.Hide(wire.Secrets(c.Root(), identity)...)
		isKnown := slices.ContainsFunc(found, func(other *candidate) bool {
			return value.Equal(other.identity, identity)
		})
		if !isKnown && len(missingIdentity(c.Description, identity)) == 0 {
			found = append(found, &candidate{identity: identity, isHint: isHint})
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

// search looks for the object of a create, at each candidate and then in the list.
type search struct {
	caller
	made       *creation
	candidates []*candidate
	usesList   bool
	wait       time.Duration

	// What the last look saw, besides the object.

	// older is an identity that the answer gave, and that was listed before the create.
	older any
	// isListed says that the list answered, and hasNewItems that some of its items could be ours.
	isListed, hasNewItems bool
	err                   error
}

// run fills in the creation's identity and read, if it finds the object in time.
func (s *search) run(ctx context.Context) {
	ctx, cancel := s.afterCancel(ctx)
	defer cancel()
	s.anySpelling = true
	stopped := s.client.Poll(ctx, func() client.Again {
		if isOver := s.look(ctx); isOver {
			return client.Again{}
		}
		if s.wait == client.UntilTimeout {
			s.turn.end()
		}
		return client.Again{Within: s.wait}
	})
	if stopped != nil {
		s.err = s.unfinished(remoteObject{}, stopped)
	}
	if s.err == nil && s.made.identity == nil {
		s.err = ErrGone
	}
}

// look reports whether the object is found, or a later look could not find it either.
func (s *search) look(ctx context.Context) bool {
	s.older, s.err = nil, nil
	hasCandidate := false
	for _, possible := range s.candidates {
		if s.existed(s.made.before, possible.identity) && !s.Wire.AdoptExisting {
			if !possible.isHint && s.older == nil {
				s.older = possible.identity
			}
			continue
		}
		if hasCandidate = true; s.try(ctx, possible) {
			return true
		}
	}
	if s.usesList && s.tryList(ctx) {
		return true
	}
	return !hasCandidate && (!s.usesList || s.older != nil)
}

// try reports whether a candidate is the object.
func (s *search) try(ctx context.Context, possible *candidate) bool {
	var now remoteObject
	var err error
	if s.Read != nil {
		now, err = s.get(ctx, possible.identity)
	} else if possible.isHint {
		if found, _, _ := s.listed(ctx, possible.identity); found == 0 {
			return false
		}
	}
	if isAbsent(err) || possible.isHint && err != nil && now.decoded == nil {
		if s.err == nil {
			s.err = err
		}
		return false
	}
	if possible.isAnother = now.decoded != nil && s.isAnother(possible.identity, now); possible.isAnother {
		return false
	}
	s.made.identity, s.made.read, s.err = possible.identity, now, err
	if s.Read != nil && s.Read.ReturnsList && err == nil {
		s.made.identity = s.identityOf(now.wire, possible.identity)
	}
	return true
}

// isAnother reports whether an identity has led to some other object than the one that was created.
func (s *search) isAnother(identity any, now remoteObject) bool {
	made := s.made
	wasAbsent := made.before.absent != nil && s.isSameObject(made.before.absent, identity)
	if made.response == nil {
		// With no answer, only the planned values tell it from one that was there, or that somebody has just made.
		needsNoProof := !s.Wire.Singleton && (wasAbsent || s.Wire.AdoptExisting)
		return !needsNoProof && !s.shows(s.asCreated(s.Root(), made.planned), now.decoded)
	}
	wasUnlisted := made.before.isListed && len(s.listing().Filters) == 0
	isChosenByServer := len(missingIdentity(s.Description, made.planned)) > 0
	return !wasAbsent && !wasUnlisted && isChosenByServer && s.sharesNoText(now)
}

// sharesNoText reports whether an object has none of the texts that were sent, as when an id was a job's.
func (s *search) sharesNoText(now remoteObject) bool {
	differs := false
	for _, in := range s.inputs(s.Root(), nil, s.made.planned) {
		shown, isText := value.At(now.decoded, in.path...).(string)
		if !isText || in.Sensitive || in.Default != "" || !in.Carried(api.Create) {
			continue
		}
		for _, source := range slices.Concat([]any{s.made.planned}, s.made.responses) {
			if wire.IsRespelt(value.Text(value.At(source, in.path...)), shown) {
				return false
			}
		}
		differs = true
	}
	return differs
}

// tryList reports whether exactly one object that the list did not have before can be ours.
func (s *search) tryList(ctx context.Context) bool {
	made := s.made
	items, err := s.itemsByName(ctx, made.planned)
	if s.isListed = err == nil; err != nil {
		return false
	}
	keys, known := s.nameKeys(made.planned), wire.Fill(s.Root(), made.planned, made.responses...)
	var fresh, older []any
	for _, item := range items {
		identity := fillIdentity(s.Description, s.identityOf(item, made.planned), known)
		hasName, isOlder := s.showsAny(item, keys), s.existed(made.before, identity)
		switch {
		case len(missingIdentity(s.Description, identity)) > 0:
		case hasName && !s.agrees(item, keys, made.planned, true):
		case hasName && isOlder:
			older = append(older, identity)
		case hasName, !isOlder && made.before.isListed && s.isPlanned(ctx, made.planned, identity, item):
			fresh = append(fresh, identity)
		}
	}
	mayHaveAdopted := s.Wire.AdoptExisting && made.response != nil && made.response.Status != http.StatusCreated
	if len(fresh) == 0 && mayHaveAdopted {
		fresh = older
	}
	s.hasNewItems = len(fresh) > 0
	return len(fresh) == 1 && s.try(ctx, &candidate{identity: fresh[0], isHint: s.Read != nil})
}

// isPlanned reports whether an object holds the planned values. The item is its entry in the list, or nil.
func (c caller) isPlanned(ctx context.Context, planned, identity, item any) bool {
	decoded, _ := wire.Decode(c.Root(), item)
	if c.Read != nil && (item == nil || !c.Read.ReturnsList) {
		now, _ := c.get(ctx, identity)
		decoded = now.decoded
	}
	return decoded != nil && c.shows(c.asCreated(c.Root(), planned), decoded)
}
