package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"providergen.invalid/terraform/internal/api"
	"providergen.invalid/terraform/internal/client"
	"providergen.invalid/terraform/internal/wire"
)

// prepare waits for the turn and reads the object. A rename must not land on another object.
func (u *updating) prepare(ctx context.Context, op *api.Operation, change wire.Change) (now remoteObject, err error) {
	own := op
	if u.Read != nil && !u.Read.ReturnsList && !op.SendsArray() {
		own = u.Read
	}
	if err = u.takeTurn(ctx, own, change.Prior, ""); err != nil {
		return now, err
	}
	if op == u.Update && !u.isSameObject(change.Planned, change.Prior) && !u.Wire.AdoptExisting {
		err = u.mustBeAbsent(ctx, change.Planned)
		if errors.As(err, new(existsError)) {
			return now, fmt.Errorf("another %s has the new name already, so nothing was sent. "+
				"Choose a name that is free",
				u.Name)
		}
		if err != nil && u.isOutage(ctx, err) {
			return now, err
		}
		err = nil
	}
	if op == u.Update && u.hasServersID() && u.mayMove(write{change: change}) {
		found, err := u.namesakes(ctx, change.Planned)
		if err != nil && u.isOutage(ctx, err) {
			return now, err
		}
		for _, namesake := range found {
			u.olderNamesakes = append(u.olderNamesakes, importID(u.Description, namesake))
		}
		u.isListed = err == nil
	}
	if now, u.freshRead = u.freshRead, now; now.decoded == nil {
		now, err = u.readForWrite(ctx)
	}
	if u.first.decoded == nil {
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
	now, err := reader.fetch(ctx, u.applied)
	if now.decoded == nil {
		return now, err
	}
	return now, nil
}

// readNewerVersion follows a 412. If the ETag never changes, it is not the API's own, and is dropped.
func (u *updating) readNewerVersion(
	ctx context.Context, op *api.Operation, refused remoteObject,
) (now remoteObject, err error) {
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
