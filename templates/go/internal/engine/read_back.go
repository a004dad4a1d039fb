package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// readBack reads until the object shows a write, wherever that has moved it, or until reads have had time to.
func (u *updating) readBack(ctx context.Context, w write) error {
	if u.Read == nil {
		return nil
	}
	// A step that is cancelled now must still learn where the object is.
	reading, cancel := u.afterCancel(ctx)
	defer cancel()
	var found readAfter
	stopped := u.client.Poll(ctx, func() client.Again {
		found = u.look(reading, w)
		switch {
		case found.err != nil && !isAbsent(found.err), u.isIn(u.States.Failed, found.now):
			return client.Again{}
		case u.isBusy(found.now):
			return u.untilFinished(found.now)
		case found.now.decoded == nil, u.isStale(w, found) && u.expectsNews(w, found):
			return client.Again{Within: u.lag()}
		case found.showsWrite:
			return client.Again{}
		case u.hasNextTry(w, found) || u.repeatsReply(w, found.now):
			return client.Again{Within: min(briefWait, u.lag())}
		}
		return client.Again{Within: u.lag()}
	})
	u.result.Memory.Sought = nil
	if found.now.decoded == nil || u.isStale(w, found) {
		u.result.Memory.Sought = u.soughtAfter(w)
	}
	if found.now.decoded == nil {
		return fmt.Errorf("%w\n\nNo read shows this %s after the update. "+
			"It stays in state, and the next refresh looks again", found.err, u.Name)
	}
	u.applied = u.withIdentityOf(found.at, u.applied)
	address := u.asServerSpells(u.applied)
	if u.Read.ReturnsList {
		address = u.identityOf(found.now.wire, address)
	}
	u.result.Memory.noteSpellings(u.Description, u.applied, address)
	u.noteRead(u.noteMasks(w.reply, found.now))
	if stopped != nil {
		return u.unfinished(found.now, stopped)
	}
	return cmp.Or(found.err, u.reportedFailure(found.now))
}

// readAfter is one read of the object, at one of the addresses that it may have after a write.
type readAfter struct {
	at         any
	now        remoteObject
	showsWrite bool
	err        error
}

// isStale reports whether a read is the same as the one before the write, so that it may only be behind.
func (u *updating) isStale(w write, read readAfter) bool {
	return value.Equal(read.now.wire, w.before.wire)
}

// hasNextTry reports whether another call will follow if a write goes on not to show, so that the wait is brief.
func (u *updating) hasNextTry(w write, read readAfter) bool {
	if w.isHarmlessToRepeat || read.showsWrite || w.op == nil {
		return w.isHarmlessToRepeat && !read.showsWrite
	}
	left := wire.Change{Planned: w.change.Planned, Attempt: w.change.Attempt}
	for _, name := range u.compare(w.change, read.now.decoded).names() {
		left.Prior = value.With(left.Prior, []string{name}, value.At(w.change.Prior, name))
	}
	return canClearAgain(u.Root(), w.op, left)
}

// expectsNews reports whether a write may yet change the read, even if every planned value shows already.
func (u *updating) expectsNews(w write, read readAfter) bool {
	now := read.now
	if u.mayMove(w) {
		return true
	}
	if u.isHollow(w.reply) {
		return !u.hasNextTry(w, read)
	}
	inputs := slices.Concat(u.inputs(u.Root(), nil, w.reply), u.inputs(u.Root(), nil, now.decoded))
	return slices.ContainsFunc(inputs, func(in input) bool {
		return !in.Sensitive && !value.Equal(value.At(w.reply, in.path...), value.At(now.decoded, in.path...))
	})
}

// mayMove reports whether anything suggests that a write gives the object another address.
func (u *updating) mayMove(w write) bool {
	if !u.isSameObject(u.repliedIdentity(w, true), u.applied) {
		return true
	}
	return slices.ContainsFunc(u.Identity, func(path string) bool {
		a := u.Attribute(path)
		mayChange := !a.Stable || slices.Contains(u.result.Memory.Derived, path)
		return a.Flag == api.Computed && mayChange || u.followsName(w.change, value.At(u.applied, path))
	})
}

// look tries each address that the object may have after a write. It prefers one that shows the write.
func (u *updating) look(ctx context.Context, w write) (best readAfter) {
	reader := u.caller
	reader.anySpelling = !u.isSameObject(w.change.Planned, u.applied)
	read := func(at any) readAfter {
		r := readAfter{at: at}
		if r.now, r.err = reader.get(ctx, at); r.now.decoded != nil {
			r.showsWrite = !slices.ContainsFunc(u.compare(w.change, r.now.decoded).names(), w.takes)
		}
		return r
	}
	// The id in the answer comes last if the plan keeps the old one, since it may be that of a revision or a job.
	expected, replied := u.repliedIdentity(w, false), u.repliedIdentity(w, true)
	var tried []string
	for _, at := range []any{expected, u.applied, replied} {
		id := importID(u.Description, at)
		if slices.Contains(tried, id) {
			continue
		}
		isExpected := id == importID(u.Description, expected) || id == importID(u.Description, u.applied)
		tried = append(tried, id)
		r := read(at)
		hasMoved := isExpected && r.now.decoded != nil && id != importID(u.Description, u.applied)
		hasFailed := isExpected && r.now.decoded == nil && !isAbsent(r.err)
		switch {
		case r.showsWrite && !u.isStale(w, r), hasMoved, hasFailed:
			return r
		case best.now.decoded == nil && (isExpected || r.now.decoded != nil && u.repeatsReply(w, r.now)):
			best = r
		}
	}
	if u.hasServersID() && (best.now.decoded == nil || !best.showsWrite && u.mayMove(w)) {
		// The old id may have gone, and the answer did not give the new one.
		found, _ := u.namesakes(ctx, w.change.Planned)
		found = slices.DeleteFunc(found, func(object any) bool {
			return slices.Contains(u.olderNamesakes, importID(u.Description, object))
		})
		if len(found) == 1 && len(missingIdentity(u.Description, found[0])) == 0 {
			r := read(u.withIdentityOf(found[0], u.applied))
			if r.showsWrite || r.now.decoded != nil && best.now.decoded == nil && u.isListed {
				return r
			}
		}
	}
	return best
}

func (c caller) hasServersID() bool {
	return slices.ContainsFunc(c.Identity, func(path string) bool { return c.Attribute(path).Flag == api.Computed })
}

// repliedIdentity is the planned identity, with the parts that the server sets as the write's answer has them.
func (u *updating) repliedIdentity(w write, evenIfStable bool) any {
	address := w.change.Planned
	for _, path := range u.Identity {
		a, keys := u.Attribute(path), value.Steps(path)
		if a.Flag != api.Computed {
			continue
		}
		v := value.At(w.reply, keys...)
		if value.IsBlank(v) || a.Stable && !evenIfStable {
			v = value.At(u.applied, keys...)
		}
		address = value.With(address, keys, v)
	}
	return address
}

// repeatsReply reports whether the write's own answer had what a read shows, so that the read is not behind.
func (u *updating) repeatsReply(w write, now remoteObject) bool {
	untrue := u.compare(w.change, now.decoded).untrue
	return w.reply != nil && !w.isUnfinished && !slices.ContainsFunc(untrue, func(d wire.Difference) bool {
		return !value.Equal(value.At(w.reply, d.Path...), value.At(now.decoded, d.Path...)) || u.isHollow(w.reply)
	})
}

// soughtAfter says where else to look for an object that no read has shown since a write. It is nil
// if the write cannot have moved the object.
func (u *updating) soughtAfter(w write) *Sought {
	replied := u.repliedIdentity(w, true)
	if u.isSameObject(replied, u.applied) && !u.hasServersID() {
		return nil
	}
	sought := u.soughtAs(replied)
	sought.Older, sought.IsUnlikely = u.olderNamesakes, !u.isListed
	sought.IsUnnamed = u.mayMove(w) && u.isSameObject(replied, u.applied)
	return sought
}
