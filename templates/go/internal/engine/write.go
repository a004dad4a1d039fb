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

// write is one call of an update, and what came of it.
type write struct {
	change wire.Change
	// before is the read that the call is based on.
	before remoteObject
	// takes reports whether the call is the one that changes a top-level attribute.
	takes func(name string) bool
	// reply is the answer, decoded, if that is the object.
	reply any
	// isUnfinished says that the API has only accepted the call.
	isUnfinished bool
	// hasNextTry says that another call can follow if the change does not show, so the wait is brief.
	hasNextTry bool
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
	w := write{change: change, takes: func(name string) bool { return u.changes(op, name) }}
	w.change.Needed = u.alwaysSent(change)
	now, wasAccepted, repeats := before, false, 0
	var firstRefusal error
	for {
		w.before, before = now, u.withNewer(before, now)
		isConditional := u.Read != nil && etagOf(op, now) != "" && !u.result.Memory.IgnoresETag
		answer, err := u.send(ctx, op, w.change, now)
		failed := client.AsError(err)
		switch {
		case err == nil || failed.MayHaveHappened:
		case failed.Means == client.Outdated && isConditional && repeats < mostSends:
			repeats++
			if now, err = u.readNewerVersion(ctx, op, now); err != nil {
				return err
			}
			continue
		case isRefusal(failed) && u.revise(op, &w.change, failed, now):
			if firstRefusal == nil {
				firstRefusal = err
			}
			continue
		case isRefusal(failed) && wasAccepted:
			// The update itself went through, and the check at the end reports what it left.
			return nil
		case isRefusal(failed) && firstRefusal != nil:
			return firstRefusal
		default:
			return err
		}

		if err == nil {
			wasAccepted, u.result.Memory.Needed = true, including(u.result.Memory.Needed, u.asked...)
		}
		if err := u.readResult(ctx, op, &w, answer, err); err != nil || u.Read == nil {
			return err
		}
		now = u.last
		untrue := slices.DeleteFunc(u.compare(w.change, now.decoded).names(), func(name string) bool { return !w.takes(name) })
		u.advance(w, untrue)
		isRestoring := u.restore(op, &w, change, before)
		w.change.Prior = u.have
		w.change.Planned = u.withServersIdentity(w.change.Planned)
		canClear := canClearAgain(u.Root(), op, w.change)
		switch {
		case err != nil && len(untrue) > 0:
			if repeats++; repeats >= mostSends || ctx.Err() != nil {
				return fmt.Errorf("%w\n\nThe API does not show the change, and state holds what it has", err)
			}
			if canClear && failed.Status == http.StatusInternalServerError {
				w.change.Attempt++
			}
		case canClear:
			w.change.Attempt++
		case !isRestoring:
			return nil
		}
		// The next call has the whole change again, in case the API erases what is left out.
		for _, a := range u.Attributes {
			planned := value.At(change.Planned, a.Name)
			if op == u.Update && a.Carried(api.Update) && planned != nil && wire.Differs(a, planned, value.At(change.Prior, a.Name)) {
				w.change.Needed = including(w.change.Needed, a.Name)
			}
		}
		if err := u.takeTurn(ctx, op, u.have, ""); err != nil {
			return err
		}
	}
}

func canClearAgain(root api.Attribute, op *api.Operation, change wire.Change) bool {
	return op.Encoding != "json_patch" && wire.HasNextClearMethod(root, change)
}

// prepare waits for the turn and reads the object. A rename must not land on another object.
func (u *updating) prepare(ctx context.Context, op *api.Operation, change wire.Change) (now remoteObject, err error) {
	own := op
	if u.Read != nil && !u.Read.ReturnsList {
		own = u.Read
	}
	if err = u.takeTurn(ctx, own, change.Prior, ""); err != nil {
		return now, err
	}
	if op == u.Update && !u.isSameObject(change.Planned, change.Prior) && !u.Wire.AdoptExisting {
		err = u.mustBeAbsent(ctx, change.Planned)
		if errors.As(err, new(existsError)) {
			return now, fmt.Errorf("another %s has the new name already, so nothing was sent. Choose a name that is free", u.Name)
		}
		if err != nil && u.isOutage(ctx, err) {
			return now, err
		}
	}
	if op == u.Update && u.hasServersID() && u.mayMove(write{change: change}) {
		found, err := u.namesakes(ctx, change.Planned)
		if err != nil && u.isOutage(ctx, err) {
			return now, err
		}
		for _, each := range found {
			u.older = append(u.older, importID(u.Description, each))
		}
		u.isListed = err == nil
	}
	if now, err = u.readForWrite(ctx); u.first.decoded == nil {
		u.first = now
	}
	return now, err
}

// readForWrite reads what a write is based on.
func (u *updating) readForWrite(ctx context.Context) (remoteObject, error) {
	if u.Read == nil {
		return remoteObject{}, nil
	}
	reader := u.caller
	reader.needsETag = true
	now, err := reader.fetch(ctx, u.have)
	if now.decoded == nil {
		return now, err
	}
	return now, nil
}

// readNewerVersion follows a 412. If the ETag never changes, it is not the API's own, and is dropped.
func (u *updating) readNewerVersion(ctx context.Context, op *api.Operation, refused remoteObject) (now remoteObject, err error) {
	stopped := u.client.Poll(ctx, func() client.Again {
		if now, err = u.readForWrite(ctx); err == nil && etagOf(op, now) == etagOf(op, refused) {
			return client.Again{Within: u.lag()}
		}
		return client.Again{}
	})
	if stopped == nil && err == nil && !op.IfMatch && etagOf(op, now) == etagOf(op, refused) {
		u.result.Memory.IgnoresETag = true
	}
	return now, cmp.Or(stopped, err)
}

// alwaysSent lists the attributes that go with every update: those that an earlier one showed to be
// needed, and those that no read shows, whose loss nobody would see. A secret is sent only on proof,
// since to set one again may end sessions.
func (u *updating) alwaysSent(change wire.Change) []string {
	names := slices.Clone(u.result.Memory.Needed)
	for _, a := range u.Attributes {
		v := value.At(change.Planned, a.Name)
		isUnseen := u.Read != nil && a.Carried(api.Update) && !a.Carried(api.Read) && a.OnChange == api.Send
		if isUnseen && value.IsSet(v) && len(wire.Secrets(a, v)) == 0 && !u.isTakenElsewhere(a.Name) && u.Update.FieldMask.Name == "" {
			names = including(names, a.Name)
		}
	}
	return names
}

// revise answers a refusal, and reports whether there is anything new to send.
func (u *updating) revise(op *api.Operation, change *wire.Change, refusal *client.Error, now remoteObject) bool {
	if op.Encoding == "json_patch" {
		return false
	}
	known := len(change.Needed)
	sent := wire.UpdateBody(u.Root(), op, wire.Change{Planned: change.Planned, Prior: change.Prior, Held: now.wire, Needed: change.Needed})
	for _, a := range u.Attributes {
		isAllowed := op == u.Update && a.Wire != "" && (a.Carried(api.Update) || slices.Contains(u.Identity, a.Name))
		hasValue := value.At(change.Prior, a.Name) != nil || a.Type < api.Object && value.At(now.decoded, a.Name) != nil
		keys := a.Key(api.Update)
		if _, isSent := sent[keys[0]]; isAllowed && hasValue && !isSent && refusal.Says(keys[len(keys)-1]) {
			change.Needed, u.asked = including(change.Needed, a.Name), append(u.asked, a.Name)
		}
	}
	if len(change.Needed) > known {
		return true
	}
	change.Attempt++
	return wire.HasNextClearMethod(u.Root(), wire.Change{Planned: change.Planned, Prior: change.Prior, Attempt: change.Attempt - 1})
}

// readResult follows a call that may have taken effect. The failure is nil if the API has accepted it.
func (u *updating) readResult(ctx context.Context, op *api.Operation, w *write, resp *client.Response, failure error) error {
	w.reply = nil
	if failure != nil && (u.Read == nil || !u.isReadable(*w)) {
		if op == u.Update {
			u.result.Memory.Sought = u.soughtAfter(*w)
		}
		return fmt.Errorf("%w\n\nThe API may have made the change, and no read can tell, so the call was not repeated. "+
			"State holds the old values. Apply again to send it once more", failure)
	}
	// A PUT or a PATCH of plain values does no harm if it comes twice.
	isHarmless := op.Method != http.MethodPost && op.Encoding != "json_patch" && u.isSameObject(w.change.Planned, u.have)
	w.hasNextTry = failure != nil && isHarmless || failure == nil && canClearAgain(u.Root(), op, w.change)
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
		u.have = u.at(u.repliedIdentity(*w, false), u.have)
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
		isChanged := w.takes(a.Name) && a.OnChange == api.Send && wire.Differs(a, value.At(w.change.Planned, a.Name), value.At(w.change.Prior, a.Name))
		isShown := a.Carried(api.Read) && !a.Sensitive || slices.Contains(u.Identity, a.Name)
		return isChanged && !isShown
	})
}

// advance takes the planned values of a write for what the object has, apart from those that it does not show.
func (u *updating) advance(w write, untrue []string) {
	have := u.have
	done := wire.Fill(u.Root(), w.change.Planned, append(slices.Clip(u.responses), have)...)
	for _, a := range u.Attributes {
		if !w.takes(a.Name) {
			continue
		}
		v := value.At(done, a.Name)
		if slices.Contains(untrue, a.Name) {
			v = value.At(w.change.Prior, a.Name)
		}
		u.have = value.With(u.have, []string{a.Name}, v)
	}
	u.have = u.at(have, u.have)
}

// withServersIdentity keeps a later call from quoting an id that the server has replaced.
func (u *updating) withServersIdentity(planned any) any {
	for _, path := range u.Identity {
		if keys := value.Steps(path); u.Attribute(path).Flag == api.Computed {
			planned = value.With(planned, keys, value.At(u.have, keys...))
		}
	}
	return planned
}

// restore plans the old value of each input that the write has erased, and reports whether that is news.
// From then on, every update sends those along with all that is configured.
func (u *updating) restore(op *api.Operation, w *write, planned wire.Change, before remoteObject) bool {
	u.lost = slices.DeleteFunc(u.erased(planned, before.decoded, u.last.decoded), func(in input) bool {
		// If the write's own answer still had the value, somebody else has changed it since.
		return value.Equal(value.At(w.reply, in.path...), value.At(before.decoded, in.path...))
	})
	if op != u.Update || len(u.lost) == 0 {
		return false
	}
	isNews := false
	for _, in := range u.lost {
		old := value.At(before.decoded, in.path...)
		isManaged := value.IsSet(value.At(planned.Planned, in.path...))
		if slices.Contains(w.restored, in.name()) || !u.Attribute(in.path[0]).Carried(api.Update) || !isManaged && wire.HoldsMask(in.Attribute, old) {
			continue
		}
		if !isManaged {
			w.change.Planned = value.With(w.change.Planned, in.path, old)
		}
		u.have = value.With(u.have, in.path, value.At(u.last.decoded, in.path...))
		w.restored, w.change.Needed, isNews = append(w.restored, in.name()), including(w.change.Needed, in.path[0]), true
	}
	for _, a := range u.Attributes {
		isConfigured := a.Flag != api.Computed && value.IsSet(value.At(planned.Planned, a.Name))
		if isNews && isConfigured && a.Carried(api.Update) && a.OnChange == api.Send && w.takes(a.Name) {
			w.change.Needed = including(w.change.Needed, a.Name)
		}
	}
	if isNews {
		u.asked = including(u.asked, w.change.Needed...)
	}
	return isNews
}
