package client

import (
	"context"
	"errors"
	"math"
	"net/http"
	"time"
)

const (
	firstPause   = 250 * time.Millisecond
	longestPause = 40 * firstPause
	// UntilTimeout is a wait that only the step's own deadline ends.
	UntilTimeout time.Duration = math.MaxInt64
)

var errNoTimeLeft = errors.New("the step would have timed out before the next try; its timeouts set the limit")

// Again asks Poll for another try. Its zero value ends the polling.
type Again struct {
	// Within is how long to go on, counted in the usual pauses since the first try.
	Within time.Duration
	// Header is that of the last response, which may say how long to pause.
	Header http.Header
}

// Poll is the provider's only loop that waits. It calls try, with growing pauses, for as long as
// try asks. It returns an error only if the step is cancelled or runs out of time.
func (c *Client) Poll(ctx context.Context, try func() Again) error {
	var waited time.Duration
	for usual := firstPause; ; usual = min(2*usual, longestPause) {
		again := try()
		if waited >= again.Within {
			return nil
		}
		waited += usual
		pause := c.Pause * (usual / firstPause)
		if asked, ok := askedWait(again.Header); ok {
			pause = max(pause, asked)
			if deadline, ok := ctx.Deadline(); ok && asked > time.Until(deadline) {
				return errNoTimeLeft
			}
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// Outliving returns a context that ends some time after its parent does.
func Outliving(parent context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		select {
		case <-time.After(grace):
			cancel(context.Cause(parent))
		case <-ctx.Done():
		}
	})
	return ctx, func() {
		stop()
		cancel(nil)
	}
}
