package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"providergen.invalid/terraform/internal/api"
)

// turns keeps writes to one parent and its children apart. A parent's body often holds its
// children, so two writes at once can undo each other.
type turns struct {
	lock    sync.Mutex
	running []*turn
}

func newTurns() *turns { return &turns{} }

// turn is one step's right to write.
type turn struct {
	among *turns
	// own and parent are paths that end in a slash. The parent is empty at the top.
	own, parent string
	ended       chan struct{}
}

func (t *turn) collidesWith(other *turn) bool {
	areSiblings := t.parent != "" && t.parent == other.parent
	return areSiblings || strings.HasPrefix(t.own, other.own) || strings.HasPrefix(other.own, t.own)
}

// takeTurn waits until no other step writes to the object, its parent, its siblings or its children.
// A new object that has no path yet goes by its name.
func (c caller) takeTurn(ctx context.Context, op *api.Operation, values any, name string) error {
	r, err := c.addressed(op, c.asServerSpells(values))
	if err != nil || c.turn.ended != nil {
		return err
	}
	c.turn.own = strings.TrimRight(r.Path, "/") + "/"
	template := strings.Split(strings.Trim(op.Path, "/"), "/")
	if name != "" {
		c.turn.own += "#" + name + "/"
	} else {
		template = template[:len(template)-1]
	}
	for i, segment := range template {
		if strings.Contains(segment, "{") {
			c.turn.parent = strings.Join(strings.SplitAfter(c.turn.own, "/")[:i+2], "")
		}
	}
	for ahead := c.turn.begin(); ahead != nil; ahead = c.turn.begin() {
		select {
		case <-ahead:
		case <-ctx.Done():
			return fmt.Errorf("nothing was sent, as another write to the same parent had not finished: %w",
				context.Cause(ctx))
		}
	}
	return nil
}

// begin returns nil, or what to wait for before another try.
func (t *turn) begin() <-chan struct{} {
	t.among.lock.Lock()
	defer t.among.lock.Unlock()
	if i := slices.IndexFunc(t.among.running, t.collidesWith); i >= 0 {
		return t.among.running[i].ended
	}
	t.ended = make(chan struct{})
	t.among.running = append(t.among.running, t)
	return nil
}

// end is also called before a long wait, once the API has the write.
func (t *turn) end() {
	if t.ended == nil {
		return
	}
	t.among.lock.Lock()
	defer t.among.lock.Unlock()
	t.among.running = slices.DeleteFunc(t.among.running, func(other *turn) bool { return other == t })
	close(t.ended)
	t.ended = nil
}
