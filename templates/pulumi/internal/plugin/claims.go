package plugin

import (
	"crypto/rand"
	"slices"
	"sync"
)

// claims knows which objects this operation has put into the stack, or has found in the program.
//
// Pulumi deletes the old entry of a stack once a new one has taken its place, and assumes that the two are
// different objects. They are not if a singleton is replaced without a diff, as by --replace, or if get or
// import names a managed object by another id than Pulumi has for it.
type claims struct {
	lock sync.Mutex
	made map[object][]claim
}

type object struct {
	token, identity string
}

type claim struct {
	// stamp is stored with the new entry, to tell it from the old one.
	stamp string
	// urn and readID are those of a get or an import. A create, or an entry that stays, takes the object
	// from any other entry.
	urn, readID string
}

// add returns the stamp of the new entry.
func (c *claims) add(r resource, state any, made claim) string {
	made.stamp = rand.Text()
	c.note(r, state, made)
	return made.stamp
}

// keep notes an entry that the program still has. An earlier operation may have made it, and have been
// interrupted before it removed the entry that this one replaces.
func (c *claims) keep(r resource, kept stored) {
	c.note(r, kept.state, claim{stamp: kept.Stamp})
}

func (c *claims) note(r resource, state any, made claim) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if key := (object{inIndex(r.Name), r.ImportID(state)}); key.identity != "" {
		// Only an entry's latest claim counts.
		others := slices.DeleteFunc(c.made[key], func(earlier claim) bool { return earlier.stamp == made.stamp })
		c.made[key] = append(others, made)
	}
}

// isTakenOver reports whether the object of an entry now belongs to a newer one.
func (c *claims) isTakenOver(r resource, old stored, urn, id string) bool {
	c.lock.Lock()
	defer c.lock.Unlock()
	made := c.made[object{inIndex(r.Name), r.ImportID(old.state)}]
	own := slices.IndexFunc(made, func(each claim) bool { return each.stamp == old.Stamp })
	return slices.ContainsFunc(made[own+1:], func(newer claim) bool {
		return newer.urn == "" || newer.urn == urn && newer.readID != id
	})
}
