package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/value"
	"providergen.invalid/terraform/internal/wire"
)

// write is one of an update's calls, with its repeats.
type write struct {
	op *api.Operation
	// takes reports whether the call is the one that changes a top-level attribute.
	takes func(name string) bool
	// planned is the change that the plan showed, and change is what the next call sends.
	planned, change wire.Change
	// before is the read that the next call builds on. original is the first, with what others have set since.
	before, original remoteObject

	// reply is the last answer, decoded, if that is the object.
	reply any
	// isUnfinished says that the last answer was a 202.
	isUnfinished bool
	// isHarmlessToRepeat says that the last call got no clear answer, and would do no harm if it came twice.
	isHarmlessToRepeat bool

	wasAccepted  bool
	firstRefusal error
	// repeats counts the calls that were made again after a 412, or after no clear answer.
	repeats int
	// restored holds the paths of the erased inputs that have been sent again.
	restored []string
}

// apply makes one of the update's calls and reads the result. It calls again only with something new
// to say: a field that a refusal names, a fresh ETag, a value that was erased, the next way to clear a
// value, or what a call without an answer did not change.
func (u *updating) apply(ctx context.Context, op *api.Operation, change wire.Change) error {
	before, err := u.prepare(ctx, op, change)
	if err != nil {
		return err
	}
	w := &write{op: op, planned: change, change: change, before: before, original: before}
	w.takes = func(name string) bool { return u.changes(op, name) }
	w.change.Needed = u.alwaysSent(change)
	if err = u.mustTakeNoElement(change, before.decoded); err != nil {
		return err
	}
	checkSiblings, err := u.watchSiblings(ctx, op, change.Prior)
	if err != nil {
		return err
	}
	err = u.sendUntilSettled(ctx, w)
	return errors.Join(err, checkSiblings())
}

func (u *updating) sendUntilSettled(ctx context.Context, w *write) error {
	for {
		if u.isDone(w.op, w.change, w.before) {
			u.noteRead(w.before)
			u.advance(*w, nil)
			return nil
		}
		w.original = u.withNewer(w.original, w.before)
		resp, err := u.send(ctx, w.op, w.change, w.before)
		var again bool
		if err == nil || client.AsError(err).MayHaveHappened {
			again, err = u.afterWrite(ctx, w, resp, err)
		} else {
			again, err = u.afterRefusal(ctx, w, err)
		}
		if !again || err != nil {
			return err
		}
	}
}

// afterRefusal reports whether a call that the API did not carry out is to be made again.
func (u *updating) afterRefusal(ctx context.Context, w *write, refusal error) (again bool, err error) {
	failed := client.AsError(refusal)
	isConditional := u.Read != nil && u.isConditional(w.op, w.before)
	switch {
	case failed.Means == client.Outdated && isConditional && w.repeats < mostSends:
		w.repeats++
		w.before, err = u.readNewerVersion(ctx, w.op, w.before)
		return true, err
	case len(w.restored) > 0 && w.wasAccepted && failed.Status == http.StatusNotFound:
		// The object has just been read, so what is missing is something that a restored value names.
		u.acceptLossOfServersOwn(w, len(w.restored) == 1)
		return false, nil
	case !isRefusal(failed):
		return false, refusal
	}
	w.firstRefusal = cmp.Or(w.firstRefusal, refusal)
	if u.addNamedFields(w, failed) || u.dropNamedFields(w, failed) {
		return true, nil
	}
	if canClearAgain(u.Root(), w.op, w.change) {
		// What was dropped has not helped, and may be erased without it.
		w.change.Attempt, w.change.Refused = w.change.Attempt+1, nil
		return true, nil
	}
	if w.wasAccepted {
		// The update itself went through, and the check at the end reports what it left.
		u.acceptLossOfServersOwn(w, false)
		return false, nil
	}
	return false, w.firstRefusal
}

// afterWrite reads the result of a call, and reports whether another is needed. The failure is nil if the
// API has accepted the call, and else leaves that in doubt.
func (u *updating) afterWrite(ctx context.Context, w *write, resp *client.Response, failure error) (bool, error) {
	if failure == nil {
		w.wasAccepted, u.result.Memory.Needed = true, including(u.result.Memory.Needed, u.needed...)
	}
	if err := u.readResult(ctx, w, resp, failure); err != nil || u.Read == nil {
		return false, err
	}
	untrue := u.compare(w.change, u.last.decoded).names()
	untrue = slices.DeleteFunc(untrue, func(name string) bool { return !w.takes(name) })
	u.advance(*w, untrue)
	isRestoring := u.restore(w)
	w.before, w.change.Prior, w.change.Planned = u.last, u.applied, u.withServersIdentity(w.change.Planned)

	canClear := canClearAgain(u.Root(), w.op, w.change)
	switch {
	case failure != nil && len(untrue) > 0:
		if w.repeats++; w.repeats >= mostSends || ctx.Err() != nil {
			return false, fmt.Errorf("%w\n\nThe API does not show the change, and state holds what it has", failure)
		}
		// Some servers fail on a null.
		if canClear && client.AsError(failure).Status == http.StatusInternalServerError {
			w.change.Attempt++
		}
	case canClear:
		w.change.Attempt++
	case !isRestoring:
		return false, nil
	}
	// The next call has the whole change again, in case the API erases what is left out.
	for _, a := range u.Attributes {
		planned, prior := value.At(w.planned.Planned, a.Name), value.At(w.planned.Prior, a.Name)
		if w.op == u.Update && a.Carried(api.Update) && planned != nil && wire.Differs(a, planned, prior) {
			w.change.Needed = including(w.change.Needed, a.Name)
		}
		// A read may still show the mask of a secret that is being removed.
		if a.Sensitive && planned == nil && prior != nil {
			w.change.Prior = value.With(w.change.Prior, []string{a.Name}, prior)
		}
	}
	return true, u.takeTurn(ctx, w.op, u.applied, "")
}

func canClearAgain(root api.Attribute, op *api.Operation, change wire.Change) bool {
	return op.Encoding != "json_patch" && wire.HasNextClearMethod(root, change)
}

// alwaysSent lists the attributes that go with every update: those that an earlier one showed to be
// needed, and those that no read shows, whose loss nobody would see. A secret is sent only on proof,
// since to set one again may end sessions.
func (u *updating) alwaysSent(change wire.Change) []string {
	names := slices.Clone(u.result.Memory.Needed)
	for _, a := range u.Attributes {
		v := value.At(change.Planned, a.Name)
		isUnseen := u.Read != nil && a.Carried(api.Update) && !a.Carried(api.Read) && a.OnChange == api.Send
		if isUnseen && value.IsSet(v) && len(wire.Secrets(a, v)) == 0 &&
			!u.isTakenElsewhere(a.Name) && u.Update.FieldMask.Name == "" {
			names = including(names, a.Name)
		}
	}
	return names
}

// addNamedFields adds each unchanged attribute that a refusal names, and reports whether there is one.
func (u *updating) addNamedFields(w *write, refusal *client.Error) (added bool) {
	if w.op != u.Update || w.op.Encoding == "json_patch" {
		return false
	}
	change := w.change
	change.OnServer = w.before.wire
	sent := wire.UpdateBody(u.Root(), w.op, change)
	for _, a := range u.Attributes {
		keys := a.Key(api.Update)
		_, isSent := sent[keys[0]]
		isAllowed := a.Wire != "" && (a.Carried(api.Update) || slices.Contains(u.Identity, a.Name))
		hasValue := value.At(change.Prior, a.Name) != nil ||
			a.Type < api.Object && value.At(w.before.decoded, a.Name) != nil
		if isAllowed && hasValue && !isSent && !slices.Contains(change.Needed, a.Name) &&
			refusal.Says(keys[len(keys)-1]) {
			w.change.Needed, u.needed, added = including(w.change.Needed, a.Name), append(u.needed, a.Name), true
		}
	}
	return added
}

// dropNamedFields stops sending back each field that a refusal names and that the spec's update lacks too.
// It reports whether there is one.
func (u *updating) dropNamedFields(w *write, refusal *client.Error) (dropped bool) {
	if w.op != u.Update || !w.op.SendBack || !isInvalid(refusal) {
		return false
	}
	change := w.change
	change.OnServer = w.before.wire
	for _, key := range value.Keys(wire.UpdateBody(u.Root(), w.op, change)) {
		isTaken := slices.ContainsFunc(u.Attributes, func(a api.Attribute) bool {
			isWanted := a.Carried(api.Update) || a.InEveryUpdate || slices.Contains(change.Needed, a.Name)
			return isWanted && a.Key(api.Update)[0] == key
		})
		if !isTaken && refusal.Says(key) {
			w.change.Refused, dropped = append(w.change.Refused, key), true
		}
	}
	return dropped
}

// readResult follows a call that may have taken effect. The failure is nil if the API has accepted it.
func (u *updating) readResult(ctx context.Context, w *write, resp *client.Response, failure error) error {
	op := w.op
	w.reply = nil
	if failure != nil && (u.Read == nil || !u.isReadable(*w)) {
		if op == u.Update {
			u.result.Memory.Sought = u.soughtAfter(*w)
		}
		return fmt.Errorf("%w\n\nThe API may have made the change, and no read can tell, "+
			"so the call was not repeated. "+
			"State holds the old values. Apply again to send it once more", failure)
	}
	setsPlainValues := op.Method != http.MethodPost && op.Encoding != "json_patch" &&
		u.isSameObject(w.change.Planned, u.applied)
	w.isHarmlessToRepeat = failure != nil && setsPlainValues
	if failure == nil && !u.isReadable(*w) {
		u.advance(*w, nil)
	}
	if resp != nil {
		job, err := u.await(ctx, "update", resp, w.change.Planned)
		if err != nil {
			return err
		}
		w.isUnfinished = job == nil && resp.Status == http.StatusAccepted
		if job == nil && resp.Job() == nil && op == u.Update {
			w.reply = u.reply(ctx, resp.Body)
			u.responses = slices.Insert(u.responses, 0, w.reply)
		}
	}
	if u.Read == nil {
		u.applied = u.withIdentityOf(u.repliedIdentity(*w, false), u.applied)
		return nil
	}
	err := u.readBack(ctx, *w)
	if err != nil && failure != nil {
		return fmt.Errorf("%w\n\nThe API may have made the change all the same: %w", failure, err)
	}
	return err
}

// isReadable reports whether a read shows every attribute that the write changes.
func (u *updating) isReadable(w write) bool {
	return u.Read != nil && !slices.ContainsFunc(u.Attributes, func(a api.Attribute) bool {
		isChanged := w.takes(a.Name) && a.OnChange == api.Send &&
			wire.Differs(a, value.At(w.change.Planned, a.Name), value.At(w.change.Prior, a.Name))
		isShown := a.Carried(api.Read) && !a.Sensitive || slices.Contains(u.Identity, a.Name)
		return isChanged && !isShown
	})
}

// advance takes the planned values of a write for what the object has, apart from those that it does not show.
func (u *updating) advance(w write, untrue []string) {
	have := u.applied
	done := wire.Fill(u.Root(), w.change.Planned, append(slices.Clip(u.responses), have)...)
	for _, a := range u.Attributes {
		if !w.takes(a.Name) {
			continue
		}
		v := value.At(done, a.Name)
		if slices.Contains(untrue, a.Name) {
			v = value.At(w.change.Prior, a.Name)
		}
		u.applied = value.With(u.applied, []string{a.Name}, v)
	}
	u.applied = u.withIdentityOf(have, u.applied)
}

// withServersIdentity keeps a later call from quoting an id that the server has replaced.
func (u *updating) withServersIdentity(planned any) any {
	for _, path := range u.Identity {
		if keys := value.Steps(path); u.Attribute(path).Flag == api.Computed {
			planned = value.With(planned, keys, value.At(u.applied, keys...))
		}
	}
	return planned
}
